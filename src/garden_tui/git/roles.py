"""What a file is for, as far as its name or its first lines tell."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal

Role = Literal["lock", "notes", "changelog", "test", "docs", "config", "asset", "code"]

# Kinds of folder, by name.
VENDORED = (
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "third-party",
    "thirdparty",
    "node_modules",
    "bower_components",
    "site-packages",
    "venv",
)
BUILT = ("dist", "target")
FIXTURES = (
    "fixture",
    "fixtures",
    "__fixtures__",
    "testdata",
    "test_data",
    "test-data",
    "__mocks__",
)
TESTS = ("test", "tests", "__test__", "__tests__", "testing", "spec", "e2e", *FIXTURES)
SAMPLES = (
    "example",
    "examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "playground",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
)

_TEST_CASES = r"(^|/)test_\w+\.py$|[._-](tests?|spec)\.\w+$|(?-i:[a-z]Tests?\.\w+$)"
_ROLES: dict[Role, str] = {
    "lock": r"[.-]lock(\.json|\.ya?ml|b|file)?$|(^|/)(go\.sum|npm-shrinkwrap\.json)$"
    rf"|(^|/)({'|'.join(VENDORED)})/",
    "notes": r"(^|/)expertise\.yaml$|(^|/)\.claude/(commands/experts|rules)/",
    "changelog": r"(^|/)(change(s|log)|history|news|rel(ease[-_]?)?notes)"
    r"(\.(md|markdown|rst|txt|adoc))?$"
    r"|(^|/)(changelog(\.d)?|\.changeset|newsfragments)/",
    "asset": r"\.(png|jpe?g|gif|svg|ico|pdf|woff2?|ttf|mp4|webp|zip|gz|map|snap)$",
    "test": rf"(^|/)({'|'.join(TESTS)})/|conftest|\.feature$"
    rf"|{_TEST_CASES}",
    "docs": r"\.(mdx?|markdown|rst|adoc)$"
    r"|(^|/)(docs?/.{0,300}\.txt|readme|license(\.txt)?|authors)$",
    "config": r"\.(json[c5]?|ya?ml|toml|ini|cfg|conf|xml|txt|in|mod|gemspec|properties)$"
    r"|(^|/)(\.[^/]+|[^/.]+)$",
}
_FOREIGN = frozenset((*VENDORED, *BUILT, *TESTS, *SAMPLES, "template", "templates"))
_PATTERNS = {role: re.compile(pattern, re.I) for role, pattern in _ROLES.items()}
_GENERATED = re.compile(
    r"(?im)do not (edit|modify)|@generated|(auto-?|is |was |code )generated"
    r'|^(#|//) ?line \d+ "'  # how a parser generator points at its grammar
)
CONTAINERS = frozenset(
    "src source sources lib libs pkg app apps internal packages crates modules main".split()  # noqa: SIM905
)
"""Folders whose names do not say what the code in them is about."""
_TEST_AFFIX = re.compile(r"^tests?_|[._-]?(tests?|spec)$")


@lru_cache(maxsize=100_000)
def role(path: str) -> Role:
    return next((role for role, pattern in _PATTERNS.items() if pattern.search(path)), "code")


def is_test(path: str) -> bool:
    return role(path) == "test"


def has_test_cases(path: str) -> bool:
    """Narrower than `is_test`, which also holds for fixtures and helpers."""
    return bool(re.search(_TEST_CASES, path, re.I))


def is_declaration(path: str) -> bool:
    """Whether it only states the types of code that stands elsewhere."""
    return path.endswith((".d.ts", ".d.mts", ".d.cts", ".pyi", ".rbs"))


def is_under(path: str, kinds: Collection[str]) -> bool:
    """Whether a folder above it has one of these names, such as `SAMPLES`."""
    return any(part in kinds for part in path.lower().split("/")[:-1])


def is_foreign(folder_name: str) -> bool:
    """Whether a folder is hidden, or holds vendored, built, test, sample or template code."""
    return folder_name.startswith(".") or folder_name.lower() in _FOREIGN


def is_generated(text: str) -> bool:
    return bool(_GENERATED.search(text[:500]))


def is_schema(text: str) -> bool:
    return "://json-schema.org/" in text[:500]


def folder(path: str) -> str:
    """With its closing slash; empty at the root."""
    return path[: path.rfind("/") + 1]


def folders(path: str) -> list[str]:
    """Every folder above it, outermost first, each with its closing slash."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]


def upwards(folder: str) -> list[str]:
    """A folder and all above it, without closing slashes. The last is the root, which is empty."""
    return [folder, *upwards(posixpath.dirname(folder))] if folder else [""]


def common_folder(folders: Iterable[str]) -> str:
    shared = posixpath.commonpath(list(folders))
    return f"{shared}/" if shared else ""


def name(path: str) -> str:
    return path[path.rfind("/") + 1 :]


def extension(path: str) -> str:
    """With its dot."""
    stem, dot, last = name(path).rpartition(".")
    return dot + last if stem else ""


@lru_cache(maxsize=20_000)
def stem(path: str) -> str:
    """What the file is about: `shop/cart/index.test.ts` is about `cart`."""
    own = _TEST_AFFIX.sub("", name(path).lstrip(".").partition(".")[0].lower())
    is_entry_point = own in ("index", "__init__", "mod", "lib", "main", "") and "/" in path
    return stem(folder(path)[:-1]) if is_entry_point else own

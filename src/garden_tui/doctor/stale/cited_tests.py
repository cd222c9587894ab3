"""Test ids such as `tests/test_cart.py::test_total` whose test has left its file."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.line_numbers import cited_file
from garden_tui.doctor.stale.sources import Source
from garden_tui.doctor.stale.versions import texts, versions

_ID = re.compile(r"(?<![\w./@+:~$}>-])(?P<path>[\w./@+-]++)(?P<names>(?:::\w++)++)(?![*<{])")


def check(sources: Sequence[Source], checkout: Checkout) -> Iterator[FalseClaim]:
    for source in sources:
        for number, text in enumerate(source.lines, 1):
            for found in _ID.finditer(text) if "::" in text else ():
                path = cited_file(found["path"], source, checkout)
                if not path or stance(source, number, found.start()) != "current":
                    continue
                has_it = partial(_has, found["names"].split("::")[1:])
                if has_it(checkout.read(path)):
                    continue
                past = versions(checkout, path)
                had = [n for n, old in enumerate(texts(checkout, past)) if has_it(old)]
                if had:
                    commit = [*(v.commit for v in past), checkout.uncommitted][had[-1] + 1]
                    truth = f"{found['names'][2:]} left {path} in {named(commit)}"
                    place = (source.path, number, *found.span())
                    cause = path + found["names"]
                    yield FalseClaim("stale-symbol", *place, found[0], truth, cause, commit)


def _has(names: list[str], text: str) -> bool:
    return set(names) <= set(re.findall(r"\w+", text))

import re
import runpy
from pathlib import Path

from garden_tui.store import config
from garden_tui.tui.keymap import KeyMap
from garden_tui.tui.keys import ACTIONS
from garden_tui.tui.themes import Look

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_key_and_command_references_are_true():
    for path, text in runpy.run_path(str(ROOT / "scripts/references.py"))["pages"]().items():
        assert path.read_text("utf-8") == text, "run scripts/references.py"


def test_every_link_leads_to_a_file_and_the_readme_lists_every_page():
    def links(page):
        return {
            (page.parent / to).resolve()
            for to in re.findall(r"\]\(([^):#]+)[#)]", page.read_text("utf-8"))
        }

    assert [link for page in PAGES for link in links(page) if not link.exists()] == []
    assert set(PAGES[1:]) <= links(PAGES[0])


def test_the_example_configuration_is_valid_and_has_every_setting():
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    example = config.parse(Path("config.yaml"), re.search(r"```yaml\n(.*?)```", page, re.S)[1])

    assert KeyMap(ACTIONS, example.keys).label("undo") == "u"
    assert Look(example.theme, example.themes).theme().primary == "#FFB86C"
    assert all(f"`{name}`" in page for name in config.Config.__dataclass_fields__)

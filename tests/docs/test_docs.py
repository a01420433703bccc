"""The docs' tables, links and examples."""

import re
import shlex

import pytest

import assay
from analysis.games import analysis_of
from assay.design.plans import plan_study
from assay.design.studies import open_study
from sim.games import find_game, game_names
from tests.docs.tables import DOCS, refreshed

ROOT = DOCS.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "reports/README.md",
    *sorted(DOCS.glob("*.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert text == refreshed(text), "run: python -m tests.docs.tables"


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    contents = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Manual")[2]
    listed = re.findall(r"\(docs/(.*?)\)", contents)
    assert sorted(listed) == sorted(page.name for page in DOCS.glob("*.md"))


@pytest.mark.parametrize("game", game_names())
def test_every_fault_is_explained(game):
    text = (DOCS / "method.md").read_text(encoding="utf-8")
    for fault in analysis_of(find_game(game)).all_faults:
        assert f"| {fault.name}, `{fault.id}` |" in text


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
def test_the_python_page_runs(folder):
    exec(blocks(DOCS / "python.md", "python")[0], {})
    assert (folder / "cards.html").exists()


def test_the_python_page_names_the_whole_api():
    page = DOCS / "python.md"
    attributes = [name for name in vars(assay.Results) if not name.startswith("_")]
    for name in [*assay.__all__, *attributes]:
        assert re.search(rf"`{name}[`(]", page.read_text(encoding="utf-8")), name
    assert all(getattr(assay, name) for name in assay.__all__)


def test_the_example_study_is_valid(cli, folder):
    cli("init", ".")
    (folder / "casino/example.toml").write_text(blocks(DOCS / "running.md", "toml")[0])
    assert len(plan_study(open_study("casino/example.toml")).arms) == 12


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training")
@pytest.mark.parametrize("page", ["tutorial.md", "own-game.md"])
def test_a_tutorial(page, cli, folder):
    """Runs its commands in order, after saving each file that it shows."""
    # What follows that heading is for reference, and its code is only parts of files.
    text, _, _ = (DOCS / page).read_text(encoding="utf-8").partition("\n## The kit\n")
    printed = ""
    for file, language, block in re.findall(
        r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", text, re.DOTALL
    ):
        if language == "sh":
            commands = [shlex.split(line) for line in block.splitlines()]
            assert all(command[0] == "assay" for command in commands)
            results = [cli(*command[1:], input="hint\nquit\n") for command in commands]
            printed = " ".join(" ".join(result.output for result in results).split())
        elif language == "text":
            for line in block.splitlines():
                parts = " ".join(line.split()).strip("… ").split("…")
                assert re.search(".{1,80}".join(map(re.escape, parts)), printed), line
        else:
            (folder / file).write_text(block, encoding="utf-8")
    assert assay.runs().height >= 2

"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import shlex
import shutil

import pytest
from markdown_it import MarkdownIt

from reportgen.documents.reference import reference
from reportgen.options import SPECS, flag_of
from tests.problems import ROOT, SAMPLES

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    """Each file to write, line of reportgen and block of Python, in order."""
    for block in MarkdownIt().parse(page.read_text("utf-8")):
        if name := re.search(r'title="(.+)"', block.info):
            yield name[1], block.content
        elif block.info == "python":
            yield "python", block.content
        elif block.info == "sh":
            lines = block.content.replace("\\\n", "").splitlines()
            yield from (("sh", line) for line in lines if line.startswith("reportgen "))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, cli, folder):
    shutil.copytree(SAMPLES, folder / "sample_data")
    namespace = {}
    for kind, text in examples(page):
        if kind == "sh":
            done = cli(*shlex.split(text, comments=True)[1:])
            assert done.exit_code == 0, f"{text}\n{done.stderr}"
        elif kind == "python":
            exec(text, namespace)
        else:
            (folder / kind).parent.mkdir(exist_ok=True)
            (folder / kind).write_text(text, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_every_option_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in SPECS if flag_of(name) not in manual] == []


def test_the_metric_reference_is_current():
    assert (ROOT / "docs/metrics.md").read_text("utf-8") == reference(), "run: make reference"

import random
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import asdict

from reportgen.documents.card.about import SECTIONS, About, about_template, load_about
from reportgen.documents.card.prose import prose_html, prose_markdown
from reportgen.documents.card.update import END
from reportgen.errors import InputError


@pytest.fixture
def load(tmp_path):
    def written_and_loaded(text, encoding="utf-8"):
        (tmp_path / "model.toml").write_bytes(text.encode(encoding))
        return load_about(tmp_path / "model.toml")

    return written_and_loaded


def test_the_untouched_template_says_nothing(load):
    assert load(about_template()) == About()


def test_the_filled_template_sets_every_field(load):
    about = load(
        about_template()
        .replace('""', '"x"')
        .replace("[]", '["en"]')
        .replace("'''\n'''", "'''\n\\*y\n'''")
    )
    assert asdict(about) == dict.fromkeys(asdict(About()), "x") | {
        "sections": dict.fromkeys(SECTIONS, "\\*y"),
        **dict.fromkeys(["language", "tags", "base_model"], ("en",)),
    }


def test_the_sample_loads():
    about = load_about(Path(__file__).parents[3] / "sample_data" / "model.toml")
    assert about.dataset_name == "Breast Cancer Wisconsin (Diagnostic)"
    assert set(SECTIONS) - set(about.sections) == {"analyses"}


def test_sections_are_ordered_and_dedented_in_a_file_from_windows(load):
    text = '[sections]\ncaveats = """\n    - a\n      - é\n    """\nethics = " "\ndetails = "b"\n'
    about = load(text.replace("\n", "\r\n"), "utf-8-sig")
    assert list(about.sections.items()) == [("details", "b"), ("caveats", "- a\n  - é")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nlicence = "mit"', "line 2: 'licence' is not a known key. Did you mean 'license'?"),
        ("[section]", "line 1: 'section' is not a known key. Did you mean 'sections'?"),
        ("[sections]\ndetails = '''\ncaveat = 1\n'''\ncaveat = '''\n'''", "line 5: 'sections.cav"),
        ('caveats = "x"', "Move it under [sections]."),
        ('[dataset]\ntask = "x"', "Move it above the first [table]."),
        ('[dataset]\nzzz = "x"', "The keys are 'name', 'id', 'config', 'split'."),
        ('language = "English"', "line 1: 'language' has 'English', which the Hub refuses"),
        ('base_model = ["my model"]', "Use a Hub id"),
        ("tags = [1]", "must be a list of texts"),
        ('name = "x"\nversion = 1.10', "line 2: 'version' must be one piece of text"),
        ('dataset = "iris"', "line 1: 'dataset' must be a table"),
        ("\nname = My model", "line 2"),
    ],
)
def test_mistakes_are_located_and_explained(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(text)


def test_an_unreadable_file_is_refused(load, tmp_path):
    with pytest.raises(InputError, match="reportgen init"):
        load_about(tmp_path / "absent.toml")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load('name = "é"', "utf-16")


HOST = MarkdownIt("commonmark").enable("table")


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("*a* <b>", "<em>a</em> &lt;b&gt;"),
        ("![a *plot*](p.png)", '<a href="p.png">a plot</a>'),
        ("![](p.png)", '<a href="p.png">p.png</a>'),
        ("[![badge](b.svg)](ci) ![a](b)", '<a href="ci">badge</a> <a href="b">a</a>'),
        ("![dot](data:image/png;base64,AA)", "dot"),
        ("[a](javascript:b)", "[a](javascript:b)"),
    ],
)
def test_html_holds_no_image_or_raw_tag(markdown, html):
    assert prose_html(markdown) == f"<p>{html}</p>\n"


@pytest.mark.parametrize("render", [prose_html, lambda text: HOST.render(prose_markdown(text))])
def test_headings_start_at_three_and_skip_no_level(render):
    html = render("## a\n# b\n#### c\n### d\n#### e\n##### f\n###### g\n\n> h\n> i\n> ===")
    assert re.findall(r"<h(\d)>[\w\s]+</h\1>", html) == list("33445663")


@pytest.mark.parametrize(
    "markdown",
    [
        "Use `<b>` where p < 0.5, or \\<i>.",
        "```html\n<b>\n# no heading\n```",
        "- a\n\n      <b>",
        "<https://example.org> or <team@example.org>",
        "| a |\n|---|\n| `<b>` |",
    ],
)
def test_harmless_markdown_is_unchanged(markdown):
    assert prose_markdown(markdown) == markdown


def test_tags_are_escaped_and_fences_closed():
    assert prose_markdown("<b>`<b>`\r\n~~~~\n<b>") == "&lt;b>`<b>`\n~~~~\n<b>\n~~~~"


def test_no_prose_disturbs_what_follows_it():
    pieces = [END, "<div>", "</b>", "<!--", "<?", "`", "```", "~~~", "\\", "# ", "> ", "- ", "a"]
    pieces += ["\n", "\n", "\n\n", "    ", "===", "---", "|", "[a](", ")", "<ab:c>", "[a]: ", "\r"]
    pieces += ["\xa0", "\n===\n"]
    generator = random.Random(0)
    for _ in range(1500):
        markdown = "".join(generator.choices(pieces, k=generator.randint(1, 14)))
        tokens = HOST.parse(f"{prose_markdown(markdown)}\n\n## Next")
        parts = [part for token in tokens for part in [token, *(token.children or [])]]
        assert not [part for part in parts if part.type.startswith("html")], markdown
        assert [part.tag for part in parts if part.tag in ("h1", "h2")] == ["h2", "h2"], markdown
        assert (tokens[-2].content, tokens[-1].level) == ("Next", 0), markdown

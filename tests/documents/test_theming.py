import io

import pypdf
import pytest
from PIL import Image

import reportgen


@pytest.fixture
def theme(folder):
    def write(name, text):
        path = folder / "theme" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return reportgen.evaluate("p.csv", templates="theme")

    return write


def test_one_partial_can_be_replaced(theme):
    page = theme("sections/header.html", "<h1>Team: {{ view.title }}</h1>").render(title="<A>")
    assert b"<h1>Team: &lt;A&gt;</h1>" in page
    assert b"Findings" in page


def test_a_template_can_build_on_ours(theme):
    result = theme(
        "base.html",
        '{% extends "reportgen/base.html" %}'
        "{% block footer %}<p>{{ result.rows.used }} rows, internal</p>{% endblock %}",
    )
    assert b"5 rows, internal" in result.render("md")


@pytest.mark.parametrize(
    "fault", ["{% if %}", "{{ view.nope }}", "{{ 1 / 0 }}", '{% include "../p.csv" %}']
)
def test_a_broken_template_gives_its_file_and_line(theme, fault):
    with pytest.raises(reportgen.OutputError, match=r"header\.html, line 2"):
        theme("sections/header.html", f"<h1>Title</h1>\n{fault}").render()


def test_a_logo_and_a_stylesheet_reach_html_and_pdf(folder):
    Image.new("RGB", (40, 20), "navy").save("logo.png")
    (folder / "team.css").write_text('h1::after { content: " by the team</style>" }')
    result = reportgen.evaluate("p.csv", logo="logo.png", css="team.css")
    assert b"team</style>" not in result.render()
    assert b"data:image/png" in result.render()
    first = pypdf.PdfReader(io.BytesIO(result.render("pdf"))).pages[0]
    assert "by the team" in first.extract_text()
    assert len(first.images) == 1


def test_a_logo_that_is_no_image_is_refused(folder):
    (folder / "logo.png").write_text("not an image")
    with pytest.raises(reportgen.OutputError, match="not a PNG"):
        reportgen.evaluate("p.csv", logo="logo.png").render()


@pytest.mark.parametrize("css", ["@import 'other.css';", "h1 { background: url(%s) }"])
def test_rendering_reads_no_file_that_was_not_named(folder, css):
    Image.new("RGB", (4, 4)).save("private.png")
    (folder / "other.css").write_text("h1 { color: red }")
    (folder / "team.css").write_text(css.replace("%s", (folder / "private.png").as_uri()))
    with pytest.raises(reportgen.OutputError, match="fetch nothing"):
        reportgen.evaluate("p.csv", css="team.css").render("pdf")


def test_a_comment_has_the_variables_of_every_document(theme):
    footer = "{% block footer %}<p>Logo: {{ logo }}</p>{% endblock %}"
    result = theme("base.html", '{% extends "reportgen/base.html" %}' + footer)
    assert b"Logo: None" in result.render("md", brief=True)

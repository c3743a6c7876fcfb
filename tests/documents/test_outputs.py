"""What the documents say, in each format."""

import html
import io
import json
import re
from xml.etree import ElementTree

import pypdf
import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from PIL import Image

import reportgen
from reportgen.documents.parts import formulas
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.json.encode import to_record
from reportgen.evaluation.model import Evaluation, Metrics
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import value_of
from reportgen.stats.metrics.of_counts import COUNT_METRICS
from reportgen.text.sentences import plain_writer
from tests.problems import SAMPLES, counted

AWKWARD = ["a|b", "`code`", "<img src=x>", "*b* [c](d)", "{{7*7}}", "$5-$10", "@me #1", "k: &v \\"]


def visible(page):
    text = re.sub(r"(?s)<(style|script)\b.*?</\1>|</?(b|bdi|wbr|strong|code)>", "", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


def from_markdown(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def shown(result, format, **look):
    content = result.render(format, **look)
    if format == "pdf":
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())
    return visible(content.decode() if format == "html" else from_markdown(content.decode()))


@pytest.mark.parametrize("format", ["html", "pdf", "md"])
def test_the_cheatsheet_has_its_nine_parts(format):
    text = shown(reportgen.example(), format, document="cheatsheet")
    for phrase in (
        "type II error",
        "P = TP + FN = 50",
        "Are we correct?",
        "positive predictive value",
        "95.8%",
        "77.8% 70.0%",
        "91.0% 0% undefined",
        "rarely cost the same",
        "Matthews correlation",
        "heavy diagonal",
        "harmonic mean",
    ):
        assert phrase in text
    assert [name for each in COUNT_METRICS for name in each.synonyms if name not in text] == []


def test_the_cheatsheet_takes_the_weakest_of_many_classes_and_says_so():
    result = counted([[9, 1, 0], [4, 5, 1], [0, 2, 8]], ["cat", "dog", "eel"])
    assert "Positive is dog, the weakest of 3" in shown(result, "html", document="cheatsheet")
    assert json.loads(result.render("json", document="cheatsheet"))["matrix"] == {
        "dog": {"dog": 5, "not dog": 5},
        "not dog": {"dog": 3, "not dog": 17},
    }


@pytest.mark.parametrize("metric", COUNT_METRICS, ids=lambda metric: metric.id)
def test_a_worked_formula_comes_to_the_metrics_value(metric):
    counts = Outcomes(70.0, 20.0, 30.0, 880.0)
    printed = formulas.as_text(metric.expression, lambda leaf: repr(float(value_of(leaf, counts))))
    python = re.sub(r"√([\d.]+)", r"sqrt(\1)", printed).replace(")(", ")*(")
    python = python.translate(str.maketrans({"×": "*", "−": "-", "√": "sqrt"}))
    worked = eval(python, {"sqrt": lambda number: number**0.5})
    assert worked == pytest.approx(value_of(metric.expression, counts))


def test_a_pdf_has_bookmarks_page_numbers_and_its_json():
    result = reportgen.evaluate(SAMPLES / "digits.csv")
    pdf = pypdf.PdfReader(io.BytesIO(result.render("pdf", paper="letter")))
    assert json.loads(pdf.attachments["results.json"][0]) == result.to_dict()
    assert "By class" in [mark.title for mark in pdf.outline[1] if not isinstance(mark, list)]
    assert f"2 of {len(pdf.pages)}" in pdf.pages[1].extract_text()
    assert [round(side) for side in pdf.pages[0].mediabox[2:]] == [612, 792]
    assert not any(page.images for page in pdf.pages)


@pytest.mark.parametrize("document", ["report", "cheatsheet", "card"])
@pytest.mark.parametrize("format", ["html", "md"])
def test_users_text_stays_text(document, format):
    result = reportgen.evaluate(
        actual=AWKWARD * 2,
        predicted=AWKWARD + AWKWARD[::-1],
        by={"<i>site</i>": AWKWARD * 2},
        title='</style><img src=y> "x',
    )
    page = result.render(format, document=document).decode()
    if format == "md":
        page = from_markdown(re.sub(r"(?s)\A---\n.*?\n---\n", "", page))
    assert not re.search(r"<(img|i|em)\b|href=\"d\"", page)
    assert '</style><img src=y> "x' in visible(page)
    if document != "cheatsheet":
        cells = {visible(cell) for cell in re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", page)}
        assert set(AWKWARD) <= cells


def test_other_columns_and_folders_reach_no_document(folder):
    (folder / "secret-folder").mkdir()
    path = folder / "secret-folder/p.csv"
    path.write_text("id,comment,actual,predicted\nsecret-1,secret-a,1,0\nsecret-2,secret-b,0,0\n")
    result = reportgen.evaluate(path, actual_file=path, id="id", actual="actual")
    for format in ("html", "md", "json"):
        assert b"secret" not in result.render(format)


def test_a_large_report_stays_short_and_says_what_it_leaves_out():
    labels = [f"class{index}" for index in range(300)]
    result = reportgen.evaluate(actual=labels * 3, predicted=labels * 2 + labels[::-1])
    assert "The others are left out here" in shown(result, "md")
    assert set(labels) <= set(shown(result, "html").split())


def test_markdown_links_to_figures_beside_it(folder):
    reportgen.example().save("docs/my report.md")
    text = (folder / "docs/my report.md").read_text("utf-8")
    links = re.findall(r'<img src="([^"]+)"', from_markdown(text))
    assert "my%20report_figures/roc.svg" in links
    assert all((folder / "docs" / link.replace("%20", " ")).is_file() for link in links)


def test_figures_are_saved_as_svg_and_png(folder):
    reportgen.example().save(figures="figures")
    svg = ElementTree.parse(folder / "figures/confusion-matrix.svg").getroot()
    assert "46" in [text.text for text in svg.findall(".//{*}text")]
    assert "predicted other: 4" in svg.find("{*}title").text
    with Image.open(folder / "figures/confusion-matrix.png") as image:
        assert image.width > 600


def test_a_card_loads_in_huggingface_hub_and_updates_in_place(folder):
    card = folder / "README.md"
    card.write_text("---\ntags: [mine] # kept\n---\nWritten by hand.\n")
    result = reportgen.evaluate(SAMPLES / "breast_cancer.csv", about=SAMPLES / "model.toml")
    result.save(card, document="card")
    first = card.read_bytes()
    result.save(card, document="card")
    assert card.read_bytes() == first
    assert b"tags: [mine] # kept\n" in first
    assert b"Written by hand.\n" in first
    results = {
        each.metric_type: each.metric_value for each in ModelCard.load(card).data.eval_results
    }
    assert results["recall"] == pytest.approx(result.metrics["recall"].value)


@pytest.mark.parametrize("format", ["pdf", "md"])
def test_a_character_with_no_font_is_refused_with_its_label(folder, format):
    result = counted([[3, 1], [1, 3]], ["odd\U0010fff0", "even"])
    with pytest.raises(reportgen.OutputError, match=r"U\+10FFF0.*'odd.*Install"):
        result.save(f"r.{format}")
    assert "U+10FFF0" in result.save("r.html")[0]


def test_a_card_is_not_replaced_by_a_report_and_tells_of_results_under_another_name(folder):
    result = reportgen.evaluate("p.csv")
    result.save("README.md", document="card", title="v1")
    notes = result.save("README.md", document="card", title="v2")
    assert any("'v1'" in note for note in notes)
    with pytest.raises(reportgen.OutputError, match="model card"):
        result.save("README.md")
    assert ModelCard.load(folder / "README.md").data.model_name == "v2"


def test_worked_counts_agree_with_the_class_table_when_some_have_no_answer():
    result = reportgen.evaluate(
        actual=list("aaabbcc"), predicted=[*"abbbbc", None], unanswered="wrong"
    )
    assert "1 / (1 + 0) = 100%" in shown(result, "md")


def test_options_that_add_results_show_in_the_documents():
    cancer = [SAMPLES / f"breast_cancer{model}.csv" for model in ("", "_forest")]
    compared = shown(reportgen.compare(*cancer, cost_fp=1, cost_fn=10, prevalence=0.02), "md")
    assert compared.count("the expected cost is") == compared.count("Where 2% of cases") == 2
    assert "F2 score" in shown(reportgen.evaluate(SAMPLES / "digits.csv", beta=2), "md")
    assert "0.123456 in use" in shown(reportgen.evaluate(cancer[0], threshold=0.123456), "md")
    sheet = shown(reportgen.evaluate(cancer[0], require="f1>0.99"), "md", document="cheatsheet")
    assert "FAILED: f1>0.99" in sheet


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
def test_json_refuses_a_number_that_it_would_write_as_undefined(number):
    result = reportgen.evaluate(tp=7, fn=2, fp=3, tn=8)
    broken = copied(result, Evaluation, metrics=Metrics({"accuracy": Estimate(0.5, 0.1, number)}))
    with pytest.raises(ValueError, match="no JSON form"):
        to_record(broken, plain_writer)


def test_classes_of_equal_counts_share_no_part_of_the_plain_data():
    labels = ["a", "b", "c"]
    classes = reportgen.evaluate(actual=labels, predicted=labels).to_dict()["classes"]
    assert classes["a"] == classes["b"]
    classes["a"]["metrics"]["recall"].clear()
    assert classes["b"]["metrics"]["recall"]["value"] == 1

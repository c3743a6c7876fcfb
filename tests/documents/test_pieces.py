import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

import reportgen
from reportgen.documents import pieces, registry
from reportgen.documents.backends.latex import escaped

SAMPLES = Path(__file__).parents[2] / "sample_data"
AWKWARD = ["=cat", "R&D_1", "50%", "[a]", "*b", "-1"]


@pytest.fixture(scope="module")
def scored():
    folds = [str(row % 3) for row in range(60)]
    scores = [(row * 7 % 60 + 0.5) / 60 for row in range(60)]
    actual = [int((score > 0.5) != (row % 5 == 0)) for row, score in enumerate(scores)]
    return reportgen.evaluate(actual, scores, by=["a", "b"] * 30, fold=folds)


@pytest.fixture(scope="module")
def compared():
    models = {"old": [1, 0, 0, 1] * 6, "new": [1, 1, 0, 1] * 6}
    return reportgen.compare(actual=[1, 1, 0, 0] * 6, predicted=models, fold=[1, 2, 3] * 8)


@pytest.fixture(scope="module")
def awkward():
    return reportgen.evaluate([*AWKWARD, "R&D_1"], [*AWKWARD, "=cat"])


@pytest.fixture(scope="module")
def entities():
    return reportgen.evaluate(SAMPLES / "entities.conll")


def page(result, **look):
    return result.render(**look).decode().partition("<body")[2]


def test_a_dropped_section_leaves_the_page_and_the_contents(scored):
    whole, shorter = page(scored), page(scored, without=["slices", "definitions"])
    for text in ('id="slices"', 'href="#slices"', "then correct?"):
        assert text in whole
        assert text not in shorter
    assert 'href="#folds"' in shorter


def test_a_figure_can_be_dropped_or_kept_without_its_section(scored):
    assert "ROC curve</text>" in page(scored)
    assert page(scored, without="roc").count("<svg") == page(scored).count("<svg") - 1
    assert "ROC curve</text>" not in page(scored, without="roc")
    kept = page(scored, only=["roc", "fold_means"])
    assert (kept.count("<svg"), kept.count("<table")) == (1, 1)
    assert "ROC curve</text>" in kept


@pytest.mark.parametrize(
    ("result", "table"), [("awkward", "confusions"), ("entities", "entity_errors")]
)
def test_a_table_can_be_dropped_from_its_section(request, result, table):
    result = request.getfixturevalue(result)
    assert page(result, without=table).count("<table") == page(result).count("<table") - 1


@pytest.mark.parametrize("document", ["report", "card", "cheatsheet"])
def test_an_unknown_name_lists_the_known_ones(scored, document):
    with pytest.raises(reportgen.OptionError, match=r"'rocc' names nothing.*\nSections: \w+, "):
        scored.render(document=document, without="rocc")


def test_a_section_that_the_results_lack_can_be_dropped_but_not_kept(awkward):
    assert page(awkward, without="slices") == page(awkward)
    with pytest.raises(reportgen.OptionError, match="'slices' names nothing"):
        awkward.render(only="slices")


def test_one_figure_goes_to_svg_png_and_a_cropped_pdf(awkward):
    svg = awkward.render("svg", only="matrix")
    width = float(ElementTree.fromstring(svg).attrib["width"].removesuffix("pt"))
    assert b"@font-face" in svg
    image = Image.open(io.BytesIO(awkward.render("png", only="matrix")))
    assert image.info["dpi"][0] >= 300
    assert image.width / image.info["dpi"][0] == pytest.approx(width / 72, abs=0.01)
    pdf = PdfReader(io.BytesIO(awkward.render("pdf", only="matrix")))
    (sheet,) = pdf.pages
    assert sheet.mediabox.width == pytest.approx(width, abs=0.01)
    assert "R&D_1" in sheet.extract_text()
    assert not pdf.attachments


def test_csv_has_a_row_per_class_and_no_formula(awkward):
    text = awkward.render("csv", only="classes").decode()
    rows = {row["class"]: row for row in csv.DictReader(io.StringIO(text))}
    assert sorted(rows) == sorted(["'=cat", *AWKWARD[1:]])
    assert float(rows["R&D_1"]["recall"]) == 0.5
    assert float(rows["R&D_1"]["recall_low"]) == pytest.approx(0.0945312)  # Wilson, 1 of 2


def test_latex_prints_values_with_their_intervals(awkward):
    lines = awkward.render("tex", only="classes").decode().splitlines()
    assert r"Class & Support & Recall & Precision & F1 score \\" in lines
    assert any(line.startswith(r"R\&D\_1 & 2 & 50.0\% (9.5--90.5) & ") for line in lines)
    assert not any(line.startswith(("[", "*")) for line in lines)


def test_latex_takes_no_text_for_a_command():
    assert escaped(r"\input{a}$#") == r"\textbackslash{}input\{a\}\$\#"
    assert escaped("a--b ~^") == r"a-{}-b \textasciitilde{}\textasciicircum{}"
    assert escaped("e\u0301") == "é"


def test_letters_that_pdflatex_lacks_get_a_note(folder):
    assert not reportgen.evaluate(["é", "b"], ["é", "b"]).save("t.tex", only="matrix")
    (note,) = reportgen.evaluate(["猫", "b"], ["猫", "b"]).save("t.tex", only="matrix")
    assert "XeLaTeX" in note


@pytest.mark.parametrize("result", ["scored", "compared", "awkward", "entities"])
def test_every_table_goes_to_csv_and_latex(request, result):
    result = request.getfixturevalue(result)
    figures = registry.figures(result, result.options)
    for name in registry.tables(result, result.options):
        assert name not in figures or name in pieces.DRAWN_TABLES
        rows = list(csv.reader(io.StringIO(result.render("csv", only=name).decode())))
        assert len(rows) > 1
        latex = result.render("tex", only=name).decode()
        columns = len(re.search(r"begin\{\w+\}\{(\w+)\}", latex)[1])
        assert {line.count(" & ") for line in latex.splitlines() if " & " in line} == {columns - 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o a.svg", "holds one figure"),
        ("-o a.png --only matrix --only roc", "holds one figure"),
        ("-o a.png --only classes", "is a table"),
        ("-o a.csv", "holds one table"),
        ("-o - --format tex --only roc", "holds one table"),
    ],
)
def test_a_format_that_does_not_fit_is_refused_before_reading(cli, arguments, message):
    done = cli("report", "absent.csv", *arguments.split())
    assert done.exit_code == 2
    assert message in done.stderr


def test_stored_results_give_the_same_table(cli, folder):
    cli("report", "p.csv", "--only", "metrics", "-o", "a.csv", "-o", "r.json")
    cli("report", "r.json", "--only", "metrics", "-o", "b.csv")
    assert (folder / "b.csv").read_text().startswith("metric,value,low,high\n")
    assert (folder / "a.csv").read_text() == (folder / "b.csv").read_text()


def test_a_threshold_above_every_score_is_named_in_latex():
    scores = [0.9, 0.8, 0.3, 0.2]
    result = reportgen.evaluate([0, 1, 0, 1], scores, threshold=0.5, cost_fp=100, cost_fn=1)
    assert b"above all &" in result.render("tex", only="thresholds")


def test_a_comparison_cites_the_methods_of_the_differences_that_it_shows():
    actual = [1] * 40 + [0] * 40
    weak = [(7 * at % 11 + 3 * label) / 14 for at, label in enumerate(actual)]
    fair = [(7 * at % 11 + 6 * label) / 17 for at, label in enumerate(actual)]
    scores = {"old": weak, "a": fair, "b": fair, "c": weak}
    result = reportgen.compare(actual=actual, score=scores, threshold=0.5)
    methods = [each.differences["roc_auc"].method for each in result.comparisons.values()]
    assert methods == ["paired_delong", "paired_delong", "paired_adjusted"]
    assert b"Paired DeLong interval" in result.render()

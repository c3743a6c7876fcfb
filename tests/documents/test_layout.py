"""Nothing overlaps or leaves the page, whatever the input."""

import io

import numpy as np
import polars as pl
import pypdf
import pytest

import reportgen
from reportgen.documents.backends.html import render_page
from reportgen.documents.backends.pdf import laid_out
from reportgen.documents.page import Page
from tests import geometry, problems, unit_problems

DOCUMENTS = ["report", "cheatsheet", "card", "compare"]
CLASSES = [2, 2, 3, 4, 7, 10, 11, 20, 24, 25, 50, 130]


def drawn_case(seed):
    rng = np.random.default_rng(seed)
    settings = {
        "classes": int(rng.choice(CLASSES)),
        "length": int(rng.choice([1, 6, 18, 60, 300])),
        "scale": [1, 900, 10**9, 0.002, 1e-7][rng.integers(5)],
        "undefined": bool(rng.random() < 0.3),
        "slices": int(rng.choice([0, 3, 40])),
        "scores": bool(rng.random() < 0.5),
    }
    look = {
        "rows": str(rng.choice(["actual", "predicted"])),
        "paper": str(rng.choice(["a4", "letter"])),
        "normalize": str(rng.choice(["actual", "predicted", "all"])),
        "title": "Quarterly review of the model " * int(rng.choice([1, 6])),
    }
    return settings, look


def written(document, seed, settings, look):
    result = problems.result_for(document, seed, **settings)
    return render_page(result, document, Page("pdf", result.options.updated(look)))


def assert_sound(document, page):
    with laid_out(page.html, page.resources) as printed:
        pages = printed.pages
    assert [fault for each in pages for fault in geometry.page_faults(each)] == []
    if document == "cheatsheet":
        assert len(pages) == 2
    if document in ("report", "compare"):
        assert min(map(geometry.filled, pages)) > 0.15
    return pages


@pytest.mark.parametrize("document", DOCUMENTS)
@pytest.mark.parametrize("seed", range(12))
def test_figures_keep_their_text_apart(document, seed):
    seed += 100 * DOCUMENTS.index(document)
    drawings = written(document, seed, *drawn_case(seed)).drawings.values()
    assert [fault for drawing in drawings for fault in geometry.drawing_faults(drawing)] == []


@pytest.mark.parametrize("document", DOCUMENTS)
@pytest.mark.parametrize("seed", range(3))
def test_pages_keep_their_text_apart(document, seed):
    seed += 1000 + 100 * DOCUMENTS.index(document)
    assert_sound(document, written(document, seed, *drawn_case(seed)))


@pytest.mark.parametrize(
    ("document", "task", "size", "length"),
    [
        ("report", "multilabel", 40, 60),
        ("report", "entities", 20, 18),
        ("card", "masks", 30, 300),
        ("cheatsheet", "entities", 12, 60),
        ("cheatsheet", "masks", 2, 6),
        ("compare", "entities", 1, 60),
    ],
)
def test_tasks_with_units_keep_their_text_apart(document, task, size, length):
    labels = tuple(problems.class_names(np.random.default_rng(size), size, length))
    make = unit_problems.unit_comparison if document == "compare" else unit_problems.unit_result
    result = make(task, size, labels=labels, thresholds={}, by=True)
    look = {"paper": "letter", "rows": "predicted" if size % 4 else "actual"}
    page = render_page(result, document, Page("pdf", result.options.updated(look)))
    assert [each for one in page.drawings.values() for each in geometry.drawing_faults(one)] == []
    assert_sound(document, page)


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("document", ["report", "cheatsheet"])
def test_two_classes_at_their_most_awkward(document, paper):
    settings = {"classes": 2, "length": 300, "scale": 10**9, "scores": True, "slices": 3}
    look = {"paper": paper, "title": "W" * 200, "rows": "predicted"}
    page = written(document, 7, settings | {"undefined": paper == "letter"}, look)
    assert_sound(document, page)


@pytest.mark.parametrize("rows", [[[0, 0], [0, 9]], [[9, 0], [0, 0]]])
def test_the_cheatsheet_has_room_to_say_why_metrics_are_undefined(rows):
    labels = problems.class_names(np.random.default_rng(0), 2, 60)
    result = problems.counted(rows, labels, positive=labels[0], paper="letter")
    assert_sound("cheatsheet", render_page(result, "cheatsheet", Page("pdf", result.options)))


@pytest.mark.parametrize("classes", [10, 24, 130])
def test_page_one_stands_alone(classes):
    settings = {"classes": classes, "length": 18, "scores": True}
    rules = [f"accuracy>=0.{digit}" for digit in range(1, 4 if classes == 24 else 8)]
    result = reportgen.evaluate(**problems.columns(3, **settings), require=rules)
    first = pypdf.PdfReader(io.BytesIO(result.render("pdf", paper="letter"))).pages[0]
    for text in ("Findings", "Confusion matrix", "Most frequent errors", "Shares are of all"):
        assert text in first.extract_text()


def with_newer_section(section, folder):
    names = problems.class_names(np.random.default_rng(0), 14, 60)
    rng = np.random.default_rng(1)
    actual, site = rng.integers(2, size=900), rng.integers(14, size=900)

    def guesses(error):
        return np.where(rng.random(900) < error, 1 - actual, actual)

    if section == "leaderboard":
        models = {name: guesses(0.1 + place / 50) for place, name in enumerate(names)}
        return reportgen.compare(actual=actual, predicted=models)
    data = {"actual": actual, "predicted": guesses(np.where(site < 3, 0.6, 0.05))}
    if section == "baseline":
        reportgen.evaluate(actual=actual[:500], predicted=guesses(0.3)[:500]).save(
            folder / "a.json"
        )
        return reportgen.evaluate(**data, baseline=folder / "a.json")
    column, options = {
        "folds": (np.array(names)[site], {"fold": "site"}),
        "slices": (np.array(names)[site], {"by": "auto"}),
        "trend": (np.datetime64("2021-01-04") + 7 * site, {"by": "site:week"}),
    }[section]
    return reportgen.evaluate(pl.DataFrame(data | {"site": column}), **options)


@pytest.mark.parametrize("section", ["folds", "trend", "slices", "baseline", "leaderboard"])
def test_folds_trends_segments_baselines_and_leaderboards(section, tmp_path):
    document = "compare" if section == "leaderboard" else "report"
    result = with_newer_section(section, tmp_path)
    page = render_page(result, document, Page("pdf", result.options.updated({"paper": "letter"})))
    assert any(section in each.name for each in page.view.sections)
    assert [each for one in page.drawings.values() for each in geometry.drawing_faults(one)] == []
    assert_sound(document, page)


@pytest.mark.parametrize(("paper", "by"), [("a4", ()), ("letter", "size")])
def test_two_classes_with_scores_take_three_pages_and_end_with_the_lessons(paper, by):
    result = reportgen.evaluate(problems.SAMPLES / "breast_cancer.csv", positive="malignant", by=by)
    pages = pypdf.PdfReader(io.BytesIO(result.render("pdf", paper=paper))).pages
    first, second, last = (page.extract_text() for page in pages)
    assert all(text in first for text in ("Findings", "NPV", "ROC curve"))
    assert "Most frequent errors" not in first
    assert "Fowlkes" in second
    assert all(text in second + last for text in ("worked out", "then correct?"))
    assert "Wilson (1927)" in last


@pytest.mark.parametrize(("classes", "length"), [(2, 6), (20, 40)])
def test_no_page_but_the_last_is_a_third_empty(classes, length):
    page = written("report", 1, {"classes": classes, "length": length, "scores": True}, {})
    assert min(map(geometry.filled, assert_sound("report", page)[:-1])) > 0.66


def test_one_class_against_the_rest_has_no_accuracy():
    result = problems.result_for("report", 0, 4)
    for format in ("html", "pdf"):
        cards = render_page(result, "report", Page(format, result.options)).view["worked"].cards
        assert cards
        assert not {"accuracy", "error_rate"} & {card.metric.id for card in cards}


def test_a_risk_score_leads_with_ranking_and_calibration():
    given = problems.columns(0, 2, scores=True)
    del given["predicted"]
    result = reportgen.evaluate(**given)
    tiles = render_page(result, "report", Page("md", result.options)).view["headline"].metrics
    assert [each.metric.id for each in tiles][:3] == ["roc_auc", "average_precision", "brier"]


def test_the_check_sees_overlap_and_overflow():
    html = """<p style="position: absolute; top: 0">first</p>
    <p style="position: absolute; top: 2px">second</p><p style="white-space: nowrap">%s</p>"""
    with laid_out(html % ("wide " * 200), {}) as printed:
        found = geometry.page_faults(printed.pages[0])
    assert any("'first' overlaps 'second'" in fault for fault in found)
    assert any(fault.endswith("is outside") for fault in found)

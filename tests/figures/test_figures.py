from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

import reportgen
from reportgen.figures import heatmaps, lettering, outcomes, overview, palette
from reportgen.figures.cell_roles import highlight_of, tone_of_metric
from reportgen.figures.chart import Scale
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Box, Drawing
from reportgen.figures.grid import Space
from reportgen.figures.painting import as_png, as_svg
from reportgen.stats.matrix import Matrix, Outcomes
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.stats.metrics.of_counts import COUNT_METRICS

MATRIX = Matrix.from_rows([[70, 20], [30, 880]])
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def heatmap(rows="actual", normalize="actual", labels=("yes", "no")):
    return heatmaps.heatmap("m", DenseMatrix.of(MATRIX, labels, rows, normalize), Space(326, 300))


def place(drawing, text):
    return next((each.x, each.y) for each in drawing.texts if each.text == text)


def test_rows_decide_where_the_errors_are():
    for rows, upper, lower in (("actual", "20", "30"), ("predicted", "30", "20")):
        drawing = heatmap(rows)
        (x0, y0), (x1, y1) = place(drawing, upper), place(drawing, lower)
        assert x0 > x1
        assert y0 < y1
        assert place(drawing, rows.upper())[0] < 10


@pytest.mark.parametrize(
    ("normalize", "share"), [("actual", "22.2%"), ("predicted", "2.2%"), ("all", "2.0%")]
)
def test_a_cell_shows_its_share_of_the_chosen_total(normalize, share):
    drawing = heatmap(normalize=normalize)
    assert place(drawing, share)[0] == place(drawing, "20")[0]


def test_a_part_of_a_matrix_keeps_the_whole_matrixs_margins():
    table = DenseMatrix.of(
        Matrix.from_rows([[5, 1, 4], [2, 6, 0], [3, 0, 7]]), "abc", "actual", classes=[1, 0]
    )
    assert table.count.tolist() == [[6, 2], [1, 5]]
    assert (table.rows.total.tolist(), table.columns.total.tolist()) == ([8, 10], [7, 10])


@pytest.mark.parametrize(
    ("metric_id", "numerator", "frames", "tone"),
    [
        ("recall", "TP", ["FN TP"], "violet"),
        ("false_positive_rate", "FP", ["FP TN"], "red"),
        ("npv", "TN", ["FN TN"], "blue"),
        ("accuracy", "TN TP", ["FN FP TN TP"], "slate"),
        ("f1", "TP", ["FN TP", "FP TP"], "slate"),
        ("balanced_accuracy", "TN TP", ["FN TP", "FP TN"], "slate"),
    ],
)
def test_highlights_follow_the_formula(metric_id, numerator, frames, tone):
    def names(cells):
        return " ".join(sorted(cell.name for cell in cells))

    highlight = highlight_of(CATALOGUE[metric_id])
    assert (names(highlight.numerator), sorted(map(names, highlight.frames))) == (numerator, frames)
    assert tone_of_metric(CATALOGUE[metric_id]) == tone


@pytest.mark.parametrize("metric", COUNT_METRICS, ids=lambda metric: metric.id)
def test_every_metric_has_a_highlight(metric):
    drawing = outcomes.highlight(metric, Outcomes(70, 20, 30, 880), ["yes", "no"], "actual")
    assert {"70", "20", "30", "880", "actual", "predicted"} <= {each.text for each in drawing.texts}
    assert any(shape.style.stroke for shape in drawing.shapes)


def test_the_overview_keeps_a_single_error_among_thousands_of_classes():
    classes = np.arange(20_000)
    matrix = Matrix.of(20_000, [*classes, 3], [*classes, 19_000], [*[1000] * 20_000, 1])
    drawing = overview.overview(matrix, list(map(str, classes)), classes, "actual", 326)
    (error,) = [box for box in drawing.shapes if isinstance(box, Box) and box.x > box.y + 100]
    assert error.width > 2
    assert palette.contrast(error.style.fill, palette.PAPER) > 1.9


def test_labels_stay_text_in_svg():
    labels = ["$5-$10 <b>&", "_a\x01$$"]
    texts = {
        "".join(each.itertext())
        for each in ElementTree.fromstring(as_svg(heatmap(labels=labels))).iter()
    }
    assert {"$5-$10 <b>&", "_a\\x01$$"} <= texts


def test_only_text_that_needs_shaping_becomes_outlines_for_print():
    drawing = Drawing("d", "", 100, 50)
    drawing.text(50, 20, ["שלום", "猫", "Кот"], 9)
    printed = as_svg(drawing, "shaped")
    assert [text in printed for text in ("שלום", "猫", "Кот")] == [False, True, True]
    assert "שלום" in as_svg(drawing)


def test_the_callers_style_does_not_reach_a_figure():
    before = as_svg(heatmap()), as_png(heatmap())
    style = {
        "svg.fonttype": "path",
        "svg.id": "x",
        "text.antialiased": False,
        "image.origin": "lower",
    }
    with matplotlib.rc_context(style):
        assert (as_svg(heatmap()), as_png(heatmap())) == before


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_colours_have_the_contrast_that_wcag_asks_for(scheme):
    colours = {name: getattr(colour, scheme) for name, colour in palette.THEME.items()}
    for name in ("ink", "muted", "violet", "red", "blue", "slate", "teal", "amber"):
        for ground in ("paper", "panel"):
            assert palette.contrast(colours[name], colours[ground]) >= 4.5
    for strength in np.linspace(0, 1, 11):
        for fill in (palette.heat(strength, correct=True), palette.heat(strength, correct=False)):
            assert palette.contrast(palette.ink_on(fill), fill) >= 4.5


@pytest.mark.parametrize("vision", VISION)
def test_right_and_wrong_differ_for_colour_blind_readers(vision):
    def seen(colour):
        linear = (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2
        return np.clip(VISION[vision] @ linear, 0, 1) ** (1 / 2.2)

    for strength in (0.5, 1):
        right, wrong = (seen(palette.heat(strength, correct=each)) for each in (True, False))
        assert np.linalg.norm(right - wrong) > 0.15


def test_lines_differ_without_colour():
    assert len(palette.DASHES) == len(palette.SERIES)
    assert all(first != second for first, second in combinations(palette.DASHES, 2))


@pytest.mark.parametrize(("room", "text"), [(100, "1,234,567"), (18, "1.23M")])
def test_counts_are_rounded_only_where_they_do_not_fit(room, text):
    texts, size, _ = lettering.fit_counts(lambda write: [write(1_234_567)], room, 9, 6)
    assert texts == [text]
    assert lettering.width(text, size) <= room


def test_ticks_close_to_100_percent_keep_their_digits():
    ticks = [text for _, text in Scale("", 0.9999, 1).ticks()]
    assert ticks == ["99.99%", "99.994%", "99.998%"]


@pytest.mark.parametrize(("stem", "has_shares"), [("c", True), ("Uninterruptedly", False)])
def test_the_caption_promises_shares_only_where_they_are_drawn(stem, has_shares):
    labels = [f"{stem}{index}" for index in range(10)]
    page = reportgen.evaluate(labels * 3, labels * 2 + labels[::-1]).render(only="matrix").decode()
    assert (">33.3%</text>" in page) == has_shares
    assert ("Under each count" in page) == has_shares

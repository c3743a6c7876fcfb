"""Check what the PDF back end assumes of WeasyPrint's internals, before its bound is raised."""

import io
import tempfile
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from pypdf import PdfReader

from reportgen.bundled import REGULAR_FONT
from reportgen.documents.backends.html import figure_page
from reportgen.documents.backends.pdf import as_pdf, laid_out
from reportgen.errors import OutputError
from reportgen.figures.drawing import Drawing, Style

PAGE = """<html lang="en"><title>-</title><style>
@font-face { font-family: own; src: url(reportgen:font) } * { font-family: own }
</style><p>%s</p>"""
FONT = {"reportgen:font": ("font/ttf", REGULAR_FONT.read_bytes())}


def test_both_standards_are_declared_in_one_rdf_element():
    pdf = PdfReader(io.BytesIO(as_pdf(PAGE % "words", FONT, b"{}", [])))
    xmp = ElementTree.fromstring(pdf.root_object["/Metadata"].get_data())
    (rdf,) = xmp.findall("{*}RDF")
    assert rdf.findtext(".//{http://www.aiim.org/pdfua/ns/id/}part") == "1"
    assert "3" in [each.get("{http://www.aiim.org/pdfa/ns/id/}part") for each in rdf]


def test_a_painted_figure_is_placed_and_scaled_as_its_image_and_its_text_can_be_copied():
    drawing = Drawing("d", "A figure", 100, 50)
    drawing.box(10, 10, 30, 20, Style("#ff0000"))
    drawing.text(70, 10, "Кот (é)", 9)
    drawing.text(70, 25, "1\\2 →", 9, bold=True)
    drawing.text(70, 40, "猫", 9)
    page = figure_page(drawing, "-")
    html = page.html.replace("width: 100%", "width: 50%; margin-left: 50%")
    content = as_pdf(html, page.resources, None, [], page.painted)
    text = PdfReader(io.BytesIO(content)).pages[0].extract_text()
    assert text.split("\n") == ["Кот (é)", "1\\2 →", "猫"]
    pixels = pypdfium2.PdfDocument(content)[0].render(scale=2).to_pil().convert("RGB")
    down, across = np.nonzero((np.asarray(pixels) == (255, 0, 0)).all(axis=2))
    assert (across.min(), down.min(), across.max(), down.max()) == pytest.approx(
        (110, 10, 139, 29), abs=1
    )


def test_a_character_that_no_font_has_is_reported():
    with pytest.raises(OutputError, match="10FFF0"):
        as_pdf(PAGE % "\U0010fff0", FONT, b"{}", [])


def test_temporary_fonts_are_removed_without_garbage_collection(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with laid_out(PAGE % "words", FONT) as document:
        assert list(tmp_path.iterdir())
    assert document.pages
    assert not list(tmp_path.iterdir())

"""Check what the PDF back end assumes of WeasyPrint's internals, before its bound is raised."""

import io
import tempfile
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from reportgen.bundled import REGULAR_FONT
from reportgen.documents.backends.pdf import as_pdf, laid_out
from reportgen.errors import OutputError

PAGE = """<html lang="en"><title>-</title><style>
@font-face { font-family: own; src: url(reportgen:font) } * { font-family: own }
</style><p>%s</p>"""
FONT = {"reportgen:font": ("font/ttf", REGULAR_FONT.read_bytes())}


def test_both_standards_are_declared_in_one_rdf_element():
    pdf = PdfReader(io.BytesIO(as_pdf(PAGE % "words", FONT, [], lambda: b"{}")))
    xmp = ElementTree.fromstring(pdf.root_object["/Metadata"].get_data())
    (rdf,) = xmp.findall("{*}RDF")
    assert rdf.findtext(".//{http://www.aiim.org/pdfua/ns/id/}part") == "1"
    assert "3" in [each.get("{http://www.aiim.org/pdfa/ns/id/}part") for each in rdf]


def test_a_character_that_no_font_has_is_reported():
    with pytest.raises(OutputError, match="10FFF0"):
        as_pdf(PAGE % "\U0010fff0", FONT, [], lambda: b"{}")


def test_temporary_fonts_are_removed_without_garbage_collection(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with laid_out(PAGE % "words", FONT) as document:
        assert list(tmp_path.iterdir())
    assert document.pages
    assert not list(tmp_path.iterdir())

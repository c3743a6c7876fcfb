"""Convert HTML to PDF/A-3a and PDF/UA-1. No other module imports WeasyPrint."""

import contextlib
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

from reportgen.bundled import REGULAR_FONT
from reportgen.documents.backends.glyphs import missing_font
from reportgen.documents.backends.page_one import check_page_one
from reportgen.errors import OutputError

# The media type and content at each address.
Resources = Mapping[str, tuple[str, bytes]]

_NO_PANGO = (
    "PDF needs the Pango library, which was not found. HTML, Markdown and JSON work without it.\n"
    "  Debian, Ubuntu: apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0\n"
    "  macOS:          brew install weasyprint\n"
    "  Windows:        install MSYS2, and in its UCRT64 shell run\n"
    "                  pacman -S mingw-w64-ucrt-x86_64-pango\n"
    "For other systems, or if it is installed and still not found, see\n"
    "https://doc.courtbouillon.org/weasyprint/stable/first_steps.html"
)
# A date would make equal inputs give different bytes.
_NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)
# WeasyPrint writes one standard's identifier. PDF/A allows another only with its schema described.
_PDF_UA_IDENTIFIER = b"""<rdf:Description rdf:about=""
 xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/"
 xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/"
 xmlns:pdfaSchema="http://www.aiim.org/pdfa/ns/schema#"
 xmlns:pdfaProperty="http://www.aiim.org/pdfa/ns/property#">
<pdfuaid:part>1</pdfuaid:part>
<pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>PDF/UA identification</pdfaSchema:schema>
<pdfaSchema:namespaceURI>http://www.aiim.org/pdfua/ns/id/</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>pdfuaid</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq><rdf:li rdf:parseType="Resource">
<pdfaProperty:name>part</pdfaProperty:name>
<pdfaProperty:valueType>Integer</pdfaProperty:valueType>
<pdfaProperty:category>internal</pdfaProperty:category>
<pdfaProperty:description>The part of ISO 14289 that the file meets</pdfaProperty:description>
</rdf:li></rdf:Seq></pdfaSchema:property>
</rdf:li></rdf:Bag></pdfaExtension:schemas>
</rdf:Description>"""
_OPTIONS = {"pdf_variant": "pdf/a-3a"}
# On attached results, WeasyPrint's level 9 takes many times as long for a slightly smaller file.
_ZLIB_LEVEL = 1
# It has a font of its own, because WeasyPrint crashes on a machine that has none.
_WARM_UP = """<html lang="en"><title>-</title><style>
@font-face { font-family: own; src: url(reportgen:font) } * { font-family: own }
</style><p>A few words</p>"""


@cache
def _weasyprint() -> Any:
    try:
        import weasyprint
    except OSError:
        raise OutputError(_NO_PANGO) from None
    return weasyprint


@contextlib.contextmanager
def laid_out(html: str, resources: Resources) -> Iterator[Any]:
    """Yield WeasyPrint's pages for this HTML. It may fetch only data: URLs and `resources`."""
    weasyprint = _weasyprint()
    refused: list[str] = []

    class EmbeddedOnly(weasyprint.URLFetcher):  # type: ignore[misc, name-defined]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in resources:
                media_type, content = resources[url]
                return weasyprint.urls.URLFetcherResponse(
                    url, content, {"Content-Type": media_type}
                )
            if not url.startswith("data:"):
                refused.append(url.removeprefix("file:///"))
            return super().fetch(url, headers)

    fetcher = EmbeddedOnly(allowed_protocols={"data"})
    # With a base, a relative address reaches the fetcher and is reported, not dropped in silence.
    source = weasyprint.HTML(string=html, base_url="file:///", url_fetcher=fetcher)
    fonts = weasyprint.text.fonts.FontConfiguration()
    try:
        document = source.render(font_config=fonts, **_OPTIONS)
        if refused:
            raise OutputError(
                f"A template or stylesheet asks for {refused[0]!r}, but documents fetch nothing. "
                "Embed it as a data: URL, or use --logo."
            )
        yield document
    finally:
        # Only this removes its temporary files, and the command turns garbage collection off.
        fonts.__del__()


def as_pdf(
    html: str, resources: Resources, names: Iterable[str], results: Callable[[], bytes | None]
) -> bytes:
    """Return the PDF with any `results` attached. `names` let an error say which lacks a font.

    The results are asked for only after the layout, so that another process can encode them.
    """
    with laid_out(html, resources) as document:
        check_page_one(document.pages)
        attached = [_attachment(json)] if (json := results()) else []
        content: bytes = document.write_pdf(attachments=attached, finisher=_finish, **_OPTIONS)
    if missing := {chr(code) for font in document.fonts.values() for code in font.missing}:
        raise OutputError(missing_font(missing, names))
    return content


def _attachment(results: bytes) -> Any:
    return _weasyprint().Attachment(
        string=results,
        name="results.json",
        description="The results in this document",
        created=_NO_DATE,
        modified=_NO_DATE,
        relationship="Data",
    )


def warm_up() -> None:
    """Load WeasyPrint and what it loads on its first page."""
    font = {"reportgen:font": ("font/ttf", REGULAR_FONT.read_bytes())}
    as_pdf(_WARM_UP, font, [], lambda: b"{}")


def _finish(_document: Any, pdf: Any) -> None:
    # PDF/A forbids smoothing images, and WeasyPrint asks for it on emoji.
    for each in pdf.objects:
        getattr(each, "extra", {}).pop("Interpolate", None)
        if getattr(each, "extra", {}).get("Type") == "/EmbeddedFile":
            each.stream = [zlib.compress(b"".join(each.stream), _ZLIB_LEVEL)]
            each.extra["Filter"], each.compress = "/FlateDecode", False
    # WeasyPrint's `xmp_metadata` option writes outside its rdf:RDF element, where veraPDF does not
    # find the PDF/UA identifier.
    metadata = pdf.objects[int(pdf.catalog["Metadata"].split()[0])]
    metadata.stream = [
        part.replace(b"</rdf:RDF>", _PDF_UA_IDENTIFIER + b"</rdf:RDF>") for part in metadata.stream
    ]

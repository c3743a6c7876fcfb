"""Fill a document's templates. PDF and Markdown are converted from this HTML too."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from markupsafe import Markup
from msgspec import Struct

from reportgen.documents.backends import embedding
from reportgen.documents.backends.environment import fill
from reportgen.documents.page import Page
from reportgen.documents.registry import document_for
from reportgen.documents.section import Document
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.figures.drawing import Drawing
from reportgen.figures.lettering import FAMILY
from reportgen.text.labels import abridged
from reportgen.text.language import language_for, speaking

# Which glyphs to embed is known only once the page is written. Users' text cannot hold a NUL.
_FONT_FACES = "\0font faces\0"


class RenderedPage(Struct, frozen=True):
    view: Any
    html: str
    drawings: dict[str, Drawing]
    resources: dict[str, tuple[str, bytes]]


def render_page(
    subject: Evaluation | Comparison, document: str, page: Page, figure_folder: str | None = None
) -> RenderedPage:
    return render_view(document_for(subject, document, page), document, figure_folder)


def render_view(
    view: Document[Any], document: str, figure_folder: str | None = None
) -> RenderedPage:
    """Fill the template of this kind of document."""
    subject, page = view.result, view.page
    options, resources = page.options, embedding.Resources()
    url_for = resources if page.format == "pdf" else embedding.data_url
    figures = embedding.Figures(page.format, url_for, figure_folder)
    if options.without:
        from reportgen.documents.selection import dropped_drawings

        figures.dropped = dropped_drawings(view)
    variables: dict[str, Any] = {
        "view": view,
        "result": subject,
        "inputs": _inputs(subject),
        "document": document,
        "format": page.format,
        "options": options,
        "figure": figures,
        "font_faces": Markup(_FONT_FACES),
        "logo": options.logo and embedding.logo_url(options.logo),
        "extra_css": options.css and embedding.stylesheet(options.css),
    }
    language = language_for(options.lang)
    with speaking(language):
        html = fill(
            f"{document}.html",
            variables | {"lang": language.tag, "han_font": language.han_font},
            options.templates,
        )
    html = figures.without_dropped(html)
    if _FONT_FACES in html:
        in_figures = "".join(text.text for each in figures.shown.values() for text in each.texts)
        html = html.replace(_FONT_FACES, embedding.font_faces(unescape(html) + in_figures, url_for))
    return RenderedPage(view, html, figures.shown, resources.by_address)


def figure_page(drawing: Drawing, title: str) -> RenderedPage:
    """Return a page for PDF that holds this drawing and nothing else."""
    resources = embedding.Resources()
    figures = embedding.Figures("pdf", resources)
    faces = embedding.font_faces("".join(text.text for text in drawing.texts), resources)
    variables = {"drawing": drawing, "title": title, "figure": figures, "family": FAMILY}
    html = fill("figure.html", variables | {"font_faces": Markup(faces)}, None)
    return RenderedPage(None, html, figures.shown, resources.by_address)


def _inputs(subject: Evaluation | Comparison) -> str:
    """Name the input, or the first models, to tell one browser tab from another."""
    if isinstance(subject, Comparison):
        return ", ".join(abridged(subject.models, 60)[:3]) + ", …" * (len(subject.models) > 3)
    return abridged([subject.source.name], 60)[0] if subject.source.sha256 else ""


def users_names(subject: Evaluation | Comparison) -> Iterator[str]:
    """Yield the user's own texts that a page may show."""
    if isinstance(subject, Comparison):
        yield from subject.models
        subject = subject.models[subject.baseline]
    yield from subject.labels
    yield subject.source.name
    if subject.baseline:
        yield subject.baseline.name
    for column, by in subject.slices.items():
        yield from (column, *by)
    for columns in subject.source.columns.values():
        yield from columns

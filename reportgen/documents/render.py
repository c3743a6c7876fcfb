"""Render a document as HTML, PDF or Markdown, and its figures as files."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from reportgen.copying import replace
from reportgen.documents import registry, worker
from reportgen.documents.backends import pdf
from reportgen.documents.backends.embedding import small_png, standalone_svg
from reportgen.documents.backends.glyphs import missing_font
from reportgen.documents.backends.html import RenderedPage, figure_page, render_page, users_names
from reportgen.documents.backends.page_one import PageOneOverflowError
from reportgen.documents.files import present_content
from reportgen.documents.page import Page
from reportgen.documents.registry import document_for
from reportgen.errors import OutputError
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.figures.drawing import Drawing
from reportgen.figures.lettering import needs_shaping, without_font
from reportgen.figures.painting import as_png, as_svg
from reportgen.options import Options
from reportgen.text.labels import printable
from reportgen.text.language import language_for, speaking

# Journals ask for at least 300 dpi, and a PNG would record 300 as 299.999.
_PRINT_DPI = 320
T = TypeVar("T")
_RENDERING = threading.RLock()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Make threads take turns: matplotlib's fonts and settings belong to the whole process."""
    with _RENDERING:
        yield


def warm_up(document: str) -> None:
    """Load what this kind of document needs, before there are results to show."""
    registry.kind_of(document)


def _in_its_language(method: Callable[..., T]) -> Callable[..., T]:
    """Keep the language while figures are painted, since it chooses the forms of their glyphs."""

    @wraps(method)
    def spoken(self: "Renderer", *arguments: Any) -> T:
        with speaking(language_for(self.options.lang)):
            return method(self, *arguments)

    return spoken


class Renderer(Struct, dict=True):
    """Renders one document in any format. It passes remarks for the user to `note`."""

    subject: Evaluation | Comparison
    document: str
    options: Options
    note: Callable[[str], None]

    @one_at_a_time()
    def html(self) -> bytes:
        translated = (forms[0] for forms in language_for(self.options.lang).messages.values())
        if missing := without_font("".join([*self._names, *translated])):
            self.note(f"{missing_font(missing, self._names)} Until then it shows as a box here.")
        return self._page("html").html.encode()

    @one_at_a_time()
    def pdf(self, attached: Callable[[], bytes]) -> bytes:
        page = self._page("pdf")
        self._check_glyphs(filter(needs_shaping, _texts(page.drawings.values())))
        try:
            return self._print(page, attached)
        except PageOneOverflowError as error:
            return self._print(self._page("pdf", overflow=error.args[0]), attached)

    @one_at_a_time()
    def has_figure(self, name: str) -> bool:
        return name in registry.figures(self.subject, self.options)

    @one_at_a_time()
    @_in_its_language
    def figure(self, name: str, format: str) -> bytes:
        """Return one figure as an SVG, PNG or PDF file of its own size."""
        drawing = registry.figure(self.subject, name, self.options)
        texts = _texts([drawing])
        self._check_glyphs(filter(needs_shaping, texts) if format == "pdf" else texts)
        if format == "svg":
            return standalone_svg(drawing).encode()
        if format == "png":
            return small_png(as_png(drawing.on_paper(), _PRINT_DPI))
        title = printable(self.options.title or name)
        return self._print(figure_page(drawing.on_paper(), title), lambda: None)

    def _print(self, page: RenderedPage, attached: Callable[[], bytes | None]) -> bytes:
        return worker.call(
            "pdf", pdf.as_pdf, page.html, page.resources, self._names, meanwhile=attached
        )

    @one_at_a_time()
    def markdown(self) -> bytes:
        if self.options.brief:
            return self._comment(None)
        return self._markdown(self._page("md"), None)

    @one_at_a_time()
    @_in_its_language
    def markdown_files(self, target: Path) -> dict[Path, bytes]:
        if self.options.brief:
            return {target: self._comment(target)}
        folder = target.with_name(f"{target.stem}_figures")
        if self.document == "card":
            view: Any = document_for(self.subject, "card", Page("md", self.options))
            folder /= view.entry.test_set.key
        page = self._page("md", folder.relative_to(target.parent).as_posix())
        self._check_glyphs(_texts(page.drawings.values()))
        figures = {
            folder / f"{name}.svg": as_svg(drawing.on_paper(), "all").encode()
            for name, drawing in page.drawings.items()
        }
        return figures | {target: self._markdown(page, target)}

    @one_at_a_time()
    @_in_its_language
    def figure_files(self, folder: Path) -> dict[Path, bytes]:
        whole = replace(self, options=replace(self.options, brief=False))
        drawings = [each for each in whole._page("html").drawings.values() if each.texts]
        self._check_glyphs(_texts(drawings))
        files = {}
        for drawing in drawings:
            files[folder / f"{drawing.name}.svg"] = standalone_svg(drawing).encode()
            files[folder / f"{drawing.name}.png"] = as_png(drawing.on_paper())
        return files

    def _page(
        self, format: str, figure_folder: str | None = None, overflow: float = 0
    ) -> RenderedPage:
        document = "brief" if self.options.brief else self.document
        page = render_page(
            self.subject, document, Page(format, self.options, overflow), figure_folder
        )
        if self.document == "card" and format != "md":
            self._note_left_out(page.view.left_out)
        return page

    def _comment(self, target: Path | None) -> bytes:
        from reportgen.documents.backends.comment import comment

        _refuse_to_replace_card(present_content(target) if target else None, target)
        return comment(self.subject, self.options).encode()

    def _note_left_out(self, headings: list[str]) -> None:
        if headings:
            self.note(f"Left out for want of text in --about: {'; '.join(headings)}.")

    def _markdown(self, page: RenderedPage, target: Path | None) -> bytes:
        # Only Markdown needs an HTML parser and a YAML library.
        from reportgen.documents.backends.markdown import as_markdown
        from reportgen.documents.card.update import updated_card

        body, view = as_markdown(page.html), page.view
        existing = present_content(target) if target else None
        if self.document != "card":
            _refuse_to_replace_card(existing, target)
            return body.encode()
        note = self.note if target else lambda _: None
        card = updated_card(existing, body, view.entry, view.about.license, str(target), note)
        self._note_left_out([each for each in view.left_out if f"## {each}".encode() not in card])
        return card

    @cached_property
    def _names(self) -> list[str]:
        return [self.options.title or "", *users_names(self.subject)]

    def _check_glyphs(self, outlined: Iterable[str]) -> None:
        """Refuse text that must become outlines and that no installed font can draw."""
        if missing := without_font("".join(outlined)):
            raise OutputError(missing_font(missing, self._names))


def _texts(drawings: Iterable[Drawing]) -> list[str]:
    return [text.text for drawing in drawings for text in drawing.texts]


def _refuse_to_replace_card(existing: bytes | None, target: Path | None) -> None:
    from reportgen.documents.card.update import START

    if existing and START.encode() in existing:
        raise OutputError(
            f"{str(target)!r} is a model card, and would be lost. "
            "Update it with reportgen card, or choose another path."
        )

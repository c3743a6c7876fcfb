"""Turn a result into the bytes of each file that was asked for."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field

from reportgen.documents import pieces, worker
from reportgen.documents.backends import json
from reportgen.documents.files import Update, present_content
from reportgen.errors import OptionError
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.json.encode import to_record
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.options import FORMATS, POSTER_PAPERS, Options
from reportgen.text.sentences import plain_writer

if TYPE_CHECKING:
    from reportgen.documents.render import Renderer


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        endings = ", ".join(f".{each}" for each in FORMATS)
        raise OptionError(
            f"Cannot tell the format of {str(path)!r}. End its name in one of {endings}."
        )
    return format


class Outputs(Struct, dict=True):
    """Makes one document in any format. `notes` gathers what its reader should be told."""

    subject: Evaluation | Comparison
    document: str
    options: Options
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.options.lang != "en" and self.document != "cheatsheet":
            raise OptionError("Only the cheatsheet is translated. Leave out --lang.")
        if self.options.brief and self.document in ("card", "cheatsheet"):
            raise OptionError(
                f"--brief shortens a report or a comparison, not a {self.document}. Leave it out."
            )
        if self.options.brief and (self.options.only or self.options.without):
            raise OptionError("--brief has no sections for --only or --without. Leave one out.")
        self._check_sheet_options()

    def _check_sheet_options(self) -> None:
        paper, is_sheet = self.options.paper, self.document == "cheatsheet"
        if self.options.exercise and not is_sheet:
            raise OptionError("--exercise is for the cheatsheet. Run reportgen cheatsheet.")
        if paper in POSTER_PAPERS and (self.options.exercise or not is_sheet):
            raise OptionError(
                f"--paper {paper} is only for the cheatsheet's poster. Use a4 or letter here."
            )

    def files(self, targets: list[Path]) -> dict[Path, bytes | Update]:
        """Return the targets, the figures that Markdown links to, and those for `--figures`."""
        files: dict[Path, bytes | Update] = {}
        for target in targets:
            if (format := format_of(target)) == "md":
                files |= self._markdown_files(target)
            else:
                files[target] = self.content(format)
        if self.options.figures:
            files |= self._pages.figure_files(self.options.figures)
        return files

    def content(self, format: str) -> bytes:
        """Return the document as one file. Markdown then has its tables but no figures."""
        pieces.check_format(format, self.document, self.options)
        if name := pieces.sole_name(self.options):
            if format in pieces.TABLE_FORMATS:
                return self._table(name, format)
            if pieces.needs_figure(format, self.document) or (
                format in ("pdf", "png") and self._pages.has_figure(name)
            ):
                return self._pages.figure(name, format)
        if format == "pdf":
            return self._pages.pdf(attached=lambda: self._json)
        if format == "png" and self.document == "cheatsheet":
            from reportgen.documents.backends.raster import pages_as_png
            from reportgen.documents.render import one_at_a_time

            with one_at_a_time():  # PDFium is not safe in threads either
                return pages_as_png(self.content("pdf"))
        if format == "html":
            subject = self.subject if self.options.templates else _plain(self.subject)
            page, notes = worker.call("html", _html, subject, self.document, self.options)
            self.notes += notes
            return page
        if format == "md":
            return self._pages.markdown()
        if format == "json":
            return json.readable(self._json)
        raise OptionError(f"A .{format} file holds one figure or table, not a {self.document}.")

    def _table(self, name: str, format: str) -> bytes:
        from reportgen.documents import registry
        from reportgen.documents.backends import frames, latex
        from reportgen.documents.parts.printed_table import printed_table

        records = registry.table(self.subject, name, self.options)
        if format == "csv":
            return frames.as_csv(records)
        text = latex.as_latex(printed_table(self.subject, name, records, self.options))
        if latex.needs_unicode_engine(text):
            self.notes.append(
                "pdfLaTeX lacks some of the table's letters: use XeLaTeX or LuaLaTeX."
            )
        return text.encode()

    def _markdown_files(self, target: Path) -> dict[Path, bytes | Update]:
        """Make the Markdown now, and again when it is written if the file has changed by then."""
        before = present_content(target)
        files = self._pages.markdown_files(target)

        def update(present: bytes | None) -> bytes:
            return (files if present == before else self._pages.markdown_files(target))[target]

        return {**files, target: update}

    @cached_property
    def _pages(self) -> "Renderer":
        # Here and not at the top, because JSON needs neither matplotlib nor Jinja.
        from reportgen.documents.render import Renderer

        return Renderer(self.subject, self.document, self.options, self.notes.append)

    @cached_property
    def _json(self) -> bytes:
        shown = self.subject
        if self.document == "cheatsheet" and isinstance(shown, Evaluation):
            shown = copied(shown.against_rest, Evaluation, requirements=shown.requirements)
        return json.compact(to_record(shown, plain_writer))


def _plain(subject: Evaluation | Comparison) -> Evaluation | Comparison:
    """Drop the API's methods, which our templates never call and a worker would have to load."""
    if isinstance(subject, Evaluation):
        return copied(subject, Evaluation)
    models = {name: _plain(model) for name, model in subject.models.items()}
    return copied(subject, Comparison, models=models)


def _html(
    subject: Evaluation | Comparison, document: str, options: Options
) -> tuple[bytes, list[str]]:
    """Return a page and its notes, in a form that a worker can send back."""
    outputs = Outputs(subject, document, options)
    return outputs._pages.html(), outputs.notes

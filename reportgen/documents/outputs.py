"""From a result to the bytes of each file that was asked for."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.documents import pdf
from reportgen.documents.glyphs import missing_font
from reportgen.documents.views.page import Page
from reportgen.errors import OptionError, OutputError, listing
from reportgen.evaluation.comparison import Comparison
from reportgen.evaluation.record import comparison_record, evaluation_record
from reportgen.evaluation.results import Evaluation
from reportgen.options import FORMATS, Options

if TYPE_CHECKING:
    from reportgen.documents.pages import Written
    from reportgen.figures.drawing import Drawing


# Indenting takes five times as long and doubles the size, for a file too long to read anyway.
_LARGEST_INDENTED_JSON = 500_000


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        endings = ", ".join(f".{each}" for each in FORMATS)
        raise OptionError(
            f"Cannot tell the format of {str(path)!r}. End its name in one of {endings}."
        )
    return format


@dataclass
class Outputs:
    """One document in any formats. `notes` gathers what its reader should be told."""

    subject: Evaluation | Comparison
    document: str
    options: Options
    notes: dict[str, None] = field(default_factory=dict)

    def files(self, targets: list[Path]) -> dict[Path, bytes]:
        """The targets, the figures that Markdown links to, and those for `--figures`."""
        files: dict[Path, bytes] = {}
        for target in targets:
            if (format := format_of(target)) == "md":
                files |= self._markdown_files(target)
            else:
                files[target] = self.content(format)
        if self.options.figures:
            files |= self._figure_files(self.options.figures)
        return files

    def content(self, format: str) -> bytes:
        """The document as one file. Markdown then has its tables but no figures."""
        if format == "json":
            if len(self._json) > _LARGEST_INDENTED_JSON:
                return self._json
            return (
                json.dumps(json.loads(self._json), indent=2, ensure_ascii=False) + "\n"
            ).encode()
        page = self._page(format)
        if format == "md":
            return self._markdown(page, None)
        if format == "pdf":
            self._check_glyphs(list(page.drawings.values()), shaped_only=True)
            return pdf.printer.get()(page.html, page.resources, self._json, self._names)
        if problem := self._font_problem("".join(self._names)):
            self.notes[f"{problem} Until then it shows as a box on this machine."] = None
        return page.html.encode()

    @cached_property
    def _json(self) -> bytes:
        text = json.dumps(
            self._record(), ensure_ascii=False, allow_nan=False, separators=(",", ":")
        )
        return (text + "\n").encode()

    def _record(self) -> dict[str, object]:
        if isinstance(self.subject, Comparison):
            return comparison_record(self.subject)
        if self.document != "cheatsheet":
            return evaluation_record(self.subject)
        return evaluation_record(self.subject.weakest_against_rest(), self.subject.requirements)

    @cached_property
    def _names(self) -> list[str]:
        from reportgen.documents.pages import users_names

        return list(users_names(self.subject, Page("html", self.options)))

    def _page(self, format: str, figure_folder: str | None = None) -> "Written":
        # Here and not at the top, because JSON needs neither matplotlib nor Jinja.
        from reportgen.documents.pages import write_page

        page = write_page(self.subject, self.document, Page(format, self.options), figure_folder)
        if self.document == "card" and page.view.left_out:
            left_out = "; ".join(page.view.left_out)
            self.notes[f"Left out for want of text in --about: {left_out}."] = None
        return page

    def _markdown(self, page: "Written", target: Path | None) -> bytes:
        from reportgen.documents.card.update import START, earlier_names, updated_card
        from reportgen.documents.markdown import as_markdown

        body, view = as_markdown(page.html), page.view
        existing = _existing(target)
        if self.document != "card":
            if existing and START.encode() in existing:
                raise OutputError(
                    f"{str(target)!r} is a model card, and would be lost. "
                    "Update it with reportgen card, or choose another path."
                )
            return body.encode()
        metadata = {"license": view.about.license} if view.about.license else {}
        card = updated_card(existing, body, view.entry, metadata, str(target))
        if names := earlier_names(card, view.entry):
            self.notes[
                f"The model-index also holds results written under {listing(names)}. Remove them "
                "if they are out of date, and keep one name with --about or --title."
            ] = None
        return card

    def _markdown_files(self, target: Path) -> dict[Path, bytes]:
        from reportgen.figures.painting import as_svg

        folder = target.with_name(f"{target.stem}_figures")
        page = self._page("md", folder.name)
        self._check_glyphs(list(page.drawings.values()))
        figures = {
            folder / f"{name}.svg": as_svg(drawing, "all", opaque=True).encode()
            for name, drawing in page.drawings.items()
        }
        return figures | {target: self._markdown(page, target)}

    def _figure_files(self, folder: Path) -> dict[Path, bytes]:
        from reportgen.documents.embedding import standalone_svg
        from reportgen.figures.painting import as_png

        drawings = [each for each in self._page("html").drawings.values() if each.texts]
        self._check_glyphs(drawings)
        files = {}
        for drawing in drawings:
            files[folder / f"{drawing.name}.svg"] = standalone_svg(drawing).encode()
            files[folder / f"{drawing.name}.png"] = as_png(drawing)
        return files

    def _check_glyphs(self, drawings: list["Drawing"], *, shaped_only: bool = False) -> None:
        """Text that becomes outlines is drawn with this machine's fonts."""
        from reportgen.figures.lettering import needs_shaping

        texts = (text.text for drawing in drawings for text in drawing.texts)
        outlined = filter(needs_shaping, texts) if shaped_only else texts
        if problem := self._font_problem("".join(outlined)):
            raise OutputError(problem)

    def _font_problem(self, text: str) -> str | None:
        from reportgen.figures.lettering import without_font

        missing = without_font(text)
        return missing_font(missing, self._names) if missing else None


def _existing(target: Path | None) -> bytes | None:
    try:
        return target.read_bytes() if target and target.exists() else None
    except OSError as error:
        raise OutputError(f"Cannot read {str(target)!r} to update it: {error.strerror}.") from None

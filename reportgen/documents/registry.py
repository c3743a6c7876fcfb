"""Find a kind of document, a figure or a table by its name."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any, TypeVar

from reportgen.documents.page import Page
from reportgen.documents.section import Document, NamedFigures, NamedTables, Records, Section
from reportgen.errors import OptionError
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.figures.drawing import Drawing
from reportgen.options import Options
from reportgen.text.labels import printable

T = TypeVar("T")
# A kind's modules load only when it is the one being written.
KINDS = {
    "report": "report:Report",
    "card": "card:ModelCard",
    "cheatsheet": "cheatsheet:Cheatsheet",
    "brief": "brief:Brief",
    "compare": "comparison:ComparisonReport",
}


def kind_of(name: str) -> type[Document[Any]]:
    kind: type[Document[Any]] = resolve_name(f"reportgen.documents.kinds.{KINDS[name]}")
    return kind


def document_for(result: Evaluation | Comparison, kind: str, page: Page) -> Document[Any]:
    return kind_of(kind)(result, page)


def figures(result: Evaluation | Comparison, options: Options) -> NamedFigures:
    """Return what draws each figure that these results have, by name."""
    sections = _sections(result, options)
    return {name: draw for each in sections for name, draw in each.named_figures().items()}


def tables(result: Evaluation | Comparison, options: Options) -> NamedTables:
    """Return what builds each table that these results have, by name."""
    sections = _sections(result, options)
    return {name: build for each in sections for name, build in each.named_tables().items()}


def figure(result: Evaluation | Comparison, name: str, options: Options) -> Drawing:
    return _make("figure", name, figures(result, options))


def table(result: Evaluation | Comparison, name: str, options: Options) -> Records:
    return _make("table", name, tables(result, options))


def _sections(result: Evaluation | Comparison, options: Options) -> list[Section[Any]]:
    kind = "compare" if isinstance(result, Comparison) else "report"
    return document_for(result, kind, Page("html", options)).available


def _make(noun: str, name: str, makers: Mapping[str, Callable[[], T]]) -> T:
    if not isinstance(name, str) or name not in makers:
        available = ", ".join(map(printable, makers))
        raise OptionError(f"These results have no {noun} {name!r}. Use one of: {available}.")
    return makers[name]()

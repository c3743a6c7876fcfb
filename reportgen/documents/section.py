"""Define what a section is, and a document as a list of sections.

To add a section, subclass `Section` in sections/, write its template, and list it in kinds/.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, Literal, TypeVar

from reportgen.documents.page import Page
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.figures.drawing import Drawing
from reportgen.options import FORMATS
from reportgen.task import Task
from reportgen.text import numbers
from reportgen.text.labels import printable
from reportgen.text.language import tr
from reportgen.text.nouns import Nouns, nouns_of

R = TypeVar("R", bound=Evaluation | Comparison)
# A table of raw numbers has one record for each row.
Records = list[dict[str, Any]]
# Figures and tables are listed by name, and made only when they are asked for.
NamedFigures = Mapping[str, Callable[[], Drawing]]
NamedTables = Mapping[str, Callable[[], Records]]
UNIT_TASKS = tuple(task for task in Task if task.has_units)
TASKS_WITH_TN = tuple(task for task in Task if task is not Task.ENTITIES)


def main_model(result: Evaluation | Comparison) -> Evaluation:
    """Return the one model, or a comparison's baseline, which has the same samples as the rest."""
    return result.models[result.baseline] if isinstance(result, Comparison) else result


@dataclass(frozen=True)
class Section(Generic[R]):
    """A subclass declares one section. Its instance is the view that the template reads."""

    # Templates find the view as `view.NAME`.
    name: ClassVar[str]
    # --only and --without also know it by this name, which sections on one subject share.
    topic: ClassVar[str] = ""
    # --without can drop these named tables and keep the rest of the section.
    optional_tables: ClassVar[tuple[str, ...]] = ()
    heading: ClassVar[str] = ""
    in_contents: ClassVar[bool] = True
    tasks: ClassVar[tuple[Task, ...]] = tuple(Task)
    formats: ClassVar[tuple[str, ...]] = tuple(FORMATS)
    # With a frame, the document writes the <section> of that CSS class and its heading.
    frame: ClassVar[Literal["panel", "whole", "flowing"] | None] = None

    result: R
    page: Page

    @property
    def template(self) -> str:
        return f"sections/{self.name}.html"

    @property
    def anchor(self) -> str:
        return self.name

    @property
    def short_heading(self) -> str:
        """Return the section's name in the table of contents."""
        return self.heading

    @property
    def has_content(self) -> bool:
        """Tell whether the results hold what the section shows."""
        return True

    @property
    def suits_results(self) -> bool:
        return self.result.task in self.tasks and self.has_content

    @property
    def applies(self) -> bool:
        return self.page.format in self.formats and self.suits_results

    @property
    def kind(self) -> "type[Section[Any]]":
        """Return the class under which a document lists the section."""
        return type(self)

    def shows(self, table: str) -> bool:
        return table not in self.page.options.without

    def named_figures(self) -> NamedFigures:
        return {}

    def named_tables(self) -> NamedTables:
        return {}


@dataclass(frozen=True)
class Document(Generic[R]):
    """A subclass lists the sections of one document. Templates know it as `view`."""

    section_types: ClassVar[tuple[type[Section[Any]], ...]]
    default_title: ClassVar[str]

    result: R
    page: Page

    @cached_property
    def _by_name(self) -> dict[str, Section[Any]]:
        return {each.name: each(self.result, self.page) for each in self.section_types}

    def __getitem__(self, name: str) -> Section[Any]:
        return self._by_name[name]

    @property
    def all_sections(self) -> list[Section[Any]]:
        return list(self._by_name.values())

    @cached_property
    def available(self) -> list[Section[Any]]:
        """Return the sections that apply, in order."""
        return [each for each in self.all_sections if each.applies]

    @cached_property
    def sections(self) -> list[Section[Any]]:
        """Return the available sections that --only and --without leave."""
        if not (self.page.options.only or self.page.options.without):
            return self.available
        from reportgen.documents.selection import chosen_sections

        return chosen_sections(self)

    def sections_among(self, types: tuple[type[Section[Any]], ...]) -> list[Section[Any]]:
        return [each for each in self.sections if each.kind in types]

    @property
    def contents(self) -> list[tuple[str, str]]:
        """Return the anchor and the text of each link in the table of contents."""
        listed = (each for each in self.sections if each.short_heading and each.in_contents)
        return [(each.anchor, each.short_heading) for each in listed]

    @property
    def title(self) -> str:
        return printable(self.page.options.title or tr(self.default_title))

    @property
    def level(self) -> str:
        return numbers.level(self.result.options.confidence)

    @property
    def nouns(self) -> Nouns:
        return nouns_of(self.result.task)

    @property
    def size_heading(self) -> str:
        return "Weight" if main_model(self.result).weighted else self.nouns.counted.capitalize()

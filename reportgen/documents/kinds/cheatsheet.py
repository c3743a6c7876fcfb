"""The cheatsheet teaches the metrics on one two-class problem, as a sheet, poster or exercise."""

import math
from functools import cached_property
from hashlib import sha256
from itertools import accumulate
from typing import Any

from reportgen.bundled import EXAMPLE
from reportgen.documents.section import Document, Section
from reportgen.documents.sections.definitions import Definitions
from reportgen.documents.sections.entity_lesson import EntityLesson
from reportgen.documents.sections.exercise import Answers, Questions
from reportgen.documents.sections.imbalance_lesson import AccuracyLesson
from reportgen.documents.sections.matrix_lesson import ReadingLesson
from reportgen.documents.sections.nine_metrics import NineMetrics
from reportgen.documents.sections.poster import PosterMetrics
from reportgen.documents.sections.prevalence_lesson import PrevalenceLesson
from reportgen.documents.sections.reference import Reference
from reportgen.documents.sections.roc_lesson import RocLesson
from reportgen.documents.sections.unit_matrix import SheetMatrix
from reportgen.evaluation.model import Evaluation
from reportgen.figures import lettering
from reportgen.text import results, titles
from reportgen.text.labels import plain
from reportgen.text.language import ENGLISH, local_labels, marked, speaking, tr

# The sections on one side of the sheet. Each layout below has a front and a back.
_Side = tuple[type[Section[Any]], ...]
# These two are set side by side.
_PAIR = (PrevalenceLesson, RocLesson)
_SHEET = (
    (Definitions, NineMetrics),
    (AccuracyLesson, ReadingLesson, *_PAIR, EntityLesson, SheetMatrix, Reference),
)
_POSTER = ((Definitions, PosterMetrics, *_PAIR, EntityLesson), ())
_EXERCISE = ((Questions,), (Answers,))
_TITLE_ROOM = 430
_CLASS_EMS = 14
_PROVENANCE_EMS = 330


class Cheatsheet(Document[Evaluation]):
    section_types = (Definitions, NineMetrics, PosterMetrics, *_SHEET[1], Questions, Answers)
    default_title = marked("Confusion matrix cheatsheet")

    @property
    def _sides(self) -> tuple[_Side, _Side]:
        if self.page.options.exercise:
            return _EXERCISE
        return _POSTER if self.page.is_poster else _SHEET

    @property
    def all_sections(self) -> list[Section[Any]]:
        front, back = self._sides
        return [each for each in super().all_sections if each.kind in (*front, *back)]

    @property
    def front(self) -> list[Section[Any]]:
        return self.sections_among(self._sides[0])

    @property
    def back(self) -> list[Section[Any]]:
        return self.sections_among(self._sides[1])

    @property
    def pair(self) -> list[Section[Any]]:
        return self.sections_among(_PAIR)

    @cached_property
    def is_example(self) -> bool:
        return self.result.source.sha256 == sha256(EXAMPLE.read_bytes()).hexdigest()

    @property
    def footer(self) -> str:
        source = None if self.is_example else self.result.source.name
        return titles.cheatsheet_footer(self.page.options.rows, source)

    @property
    def title(self) -> str:
        title, options = super().title, self.page.options
        if options.exercise and not options.title:
            title = tr("Confusion matrix exercise")
        # The sheet has room for one line of it, which shrinks before it is cut.
        return lettering.fitted([title], _TITLE_ROOM, 11)[0][0]

    @property
    def title_scale(self) -> float:
        return lettering.size_to_fit([self.title], _TITLE_ROOM, 22, bold=True) / 22

    @property
    def subtitle(self) -> str:
        labels = local_labels(self.result.against_rest.labels)
        positive = lettering.fitted(labels, _CLASS_EMS, 1)[0][0]
        if positive.endswith("…"):
            # Measuring every class would be slow, and only these could be mistaken for it.
            alike = [each for each in self.result.labels if each.startswith(positive[:-1])]
            names = list(dict.fromkeys([*labels, *alike]))
            positive = lettering.fitted(names, _CLASS_EMS, 1)[0][0]
        return titles.cheatsheet_subtitle(self.result, positive, is_example=self.is_example)

    @property
    @speaking(ENGLISH)
    def provenance(self) -> str:
        """State the requirements and the choices made in reading, as far as the sheet has room."""
        if self.is_example or self.page.is_poster or self.page.options.exercise:
            return ""
        checked = [f"{each}." for each in results.outcomes(self.result)]
        # The sheet shows no intervals, so it need not call them rough.
        notes = (note for note in self.result.notes if note.code != "rough")
        said = [*checked, *results.sentences(self.result, notes)]
        said += results.reading(self.result)
        room = _PROVENANCE_EMS if self.page.format == "pdf" else math.inf
        used = accumulate(lettering.width(plain(sentence) + " ", 1) for sentence in said)
        kept = [sentence for sentence, ems in zip(said, used, strict=True) if ems <= room]
        return " ".join(kept + ["More is in the attached JSON."] * (len(kept) < len(said)))

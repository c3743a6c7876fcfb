"""Show whether each `--require` rule holds."""

from functools import cached_property

from reportgen.documents.section import Section
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.text.short_names import ShortNames


class Requirements(Section[Evaluation | Comparison]):
    name = "requirements"

    @property
    def has_content(self) -> bool:
        return bool(self.result.requirements)

    @cached_property
    def names(self) -> ShortNames:
        return ShortNames(self.result)

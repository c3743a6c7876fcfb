"""Work out one metric on the counts: its formula, substitution, definition and figure."""

from collections.abc import Sequence
from functools import cached_property

from markupsafe import Markup

from reportgen.documents.parts import formulas
from reportgen.documents.parts.metric import MetricView
from reportgen.figures import lettering, outcomes
from reportgen.figures.cell_roles import tone_of_metric
from reportgen.figures.drawing import Drawing
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import why_undefined
from reportgen.stats.metrics.metric import CountMetric
from reportgen.text import numbers
from reportgen.text.labels import named
from reportgen.text.language import filled, tr

_NAME_ROOM = 6.4  # ems


def short_names(labels: Sequence[str]) -> list[str]:
    """Shorten class names to fit a card or a narrow column."""
    return [name for (name,) in lettering.fitted(labels, _NAME_ROOM, 1)]


def quoted(name: str) -> str:
    """Quote a class, so that one called other or 8 does not read as part of the sentence."""
    return tr("“{name}”", name=named(name))


class WorkedMetric(MetricView, frozen=True, kw_only=True, dict=True):
    metric: CountMetric
    # The metric's English name, where the page's language has another.
    english: str = ""
    outcomes: Outcomes[float]
    labels: Sequence[str]
    rows: str
    # The width that the substituted formula may take, in ems.
    room: float

    @property
    def tone(self) -> str:
        return tone_of_metric(self.metric)

    @property
    def definition(self) -> str:
        positive, negative = map(quoted, short_names(self.labels))
        return filled(self.metric.definition, {"positive": positive, "negative": negative})

    @property
    def synonyms(self) -> list[str]:
        """List the other names. Among masks, one of the usual ones has become the name."""
        return [name for name in self.metric.synonyms if name != self.metric.name]

    @property
    def names_on_card(self) -> int:
        """Say how many synonyms a card has room for, beside the English name if it has one."""
        return 1 if self.english else 3

    @property
    def formula(self) -> Markup:
        return formulas.as_html(self.metric.expression)

    @cached_property
    def _leaf(self) -> tuple[formulas.Leaf, float]:
        """Write whole counts if they fit at three quarters of the type size, else rounded ones."""
        _, size, write = lettering.fit_counts(
            lambda write: formulas.lines(
                self.metric.expression, formulas.by_count(self.outcomes, write)
            ),
            self.room * 10,
            10,
            7.5,
        )
        return formulas.by_count(self.outcomes, write), size / 10

    @property
    def substitution(self) -> Markup:
        if self.estimate.value is not None and why_undefined(self.metric.expression, self.outcomes):
            return Markup.escape(tr("over the one actual class"))
        leaf, scale = self._leaf
        worked = formulas.as_html(self.metric.expression, leaf)
        if scale == 1:
            return worked
        return Markup('<span style="font-size: {:.2f}em">{}</span>').format(scale, worked)

    @property
    def equals(self) -> str:
        """Return = if the printed value is exact, and ≈ if it is rounded."""
        thousandths = (self.estimate.value or 0) * 1000
        return "=" if abs(thousandths - round(thousandths)) < 1e-12 else "≈"

    @property
    def figure(self) -> Drawing:
        return outcomes.highlight(self.metric, self.outcomes, self.labels, self.rows)

    @property
    def glyph(self) -> Drawing:
        return outcomes.glyph(self.metric, self.outcomes, self.rows)

    @property
    def range(self) -> str:
        return numbers.span(self.metric)

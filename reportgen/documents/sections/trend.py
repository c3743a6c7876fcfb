"""Show the results over time, for each `--by` column of dates."""

from functools import cached_property, partial

from reportgen import periods
from reportgen.documents.page import WIDTH
from reportgen.documents.section import NamedFigures, Section
from reportgen.documents.sections.slices import SliceColumn
from reportgen.evaluation.model import Evaluation, Trend
from reportgen.figures.dots import Panel
from reportgen.figures.drawing import Drawing
from reportgen.figures.trend import trend


class PeriodColumn(SliceColumn, frozen=True):
    @property
    def trend(self) -> Trend:
        return self.evaluation.trends[self.column]

    def figure(self) -> Drawing:
        period, names = self.trend.period, self.trend.periods
        times = {name: periods.number_named(name, period) or 0 for name in names}
        shaded = {each.metric: (times[each.first], times[each.last]) for each in self.trend.shifts}
        ids = ["recall", "specificity"] if self.is_binary else [self.metrics[0].id, *shaded]
        panels = [
            (
                Panel(
                    self.evaluation.metric(id),
                    self.evaluation.metrics[id].value,
                    [self.parts[name].metrics[id] for name in names],
                ),
                shaded.get(id),
            )
            for id in dict.fromkeys(ids)
        ]
        name_of = partial(periods.name_of, period=period)
        return trend(f"trend-{self.number}", list(times.values()), name_of, panels, WIDTH)


class Trends(Section[Evaluation]):
    name = "trend"
    heading = "Trend"

    @property
    def has_content(self) -> bool:
        return bool(self.result.trends)

    def named_figures(self) -> NamedFigures:
        figures = {f"trend[{each.column}]": each.figure for each in self.columns}
        return {"trend": self.columns[0].figure, **figures}

    @cached_property
    def columns(self) -> list[PeriodColumn]:
        return [
            PeriodColumn(self.result, self.page, column, number)
            for number, column in enumerate(self.result.trends, 1)
        ]

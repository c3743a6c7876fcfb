"""Say what was read and how, and which method gave each interval."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from reportgen.documents.parts.contrast import ComparisonSection
from reportgen.documents.section import R, Section, main_model
from reportgen.documents.sections.classes import Classes
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.provenance import Source
from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.methods import METHODS, IntervalMethod
from reportgen.text import results
from reportgen.text.labels import printable

_MOST_NAMED = 5


class SourceSection(Section[R]):
    name = "source"
    heading = "What was read, and how"
    short_heading = "What was read"
    frame = "flowing"

    @property
    def units(self) -> str:
        """Name what the intervals take to be independent."""
        return results.independent_units(main_model(self.result))


class ModelSource(SourceSection[Evaluation]):
    @property
    def files(self) -> list[Source]:
        return _files(self.result)

    @property
    def reading(self) -> list[str]:
        return results.reading(self.result)

    @property
    def methods(self) -> list[tuple[str, str]]:
        of_class = next(iter(self.result.classes.values())).metrics
        per_class = {each.id: of_class[each.id] for each in Classes(self.result, self.page).metrics}
        return _methods(self.result, [per_class | dict(self.result.metrics)])

    @property
    def paired_methods(self) -> list[tuple[str, str]]:
        baseline = self.result.baseline
        return _methods(self.result, [baseline.differences]) if baseline else []


class ComparisonSource(SourceSection[Comparison]):
    @property
    def files(self) -> list[Source]:
        every = (each for model in self.result.models.values() for each in _files(model))
        return list({(each.name, each.sha256): each for each in every}.values())

    @property
    def reading(self) -> list[str]:
        return results.reading_models(self.result)

    @property
    def methods(self) -> list[tuple[str, str]]:
        models = self.result.models
        return _methods(models[self.result.baseline], (each.metrics for each in models.values()))

    @property
    def paired_methods(self) -> list[tuple[str, str]]:
        detailed = ComparisonSection(self.result, self.page).detailed
        shown = (self.result.comparisons[name].differences for name in detailed)
        return _methods(self.result.models[self.result.baseline], shown)


def _files(result: Evaluation) -> list[Source]:
    return [result.source, *filter(None, [result.source.actual_file])]


def _cited(method: IntervalMethod) -> str:
    return f"{method.name[0].upper()}{method.name[1:]}; {method.citation}"


def _methods(
    evaluation: Evaluation, of_each_model: Iterable[Mapping[str, Estimate]]
) -> list[tuple[str, str]]:
    """Return the metrics that each interval method served, and the method with its source."""
    served = defaultdict(list)
    uses = ((id, each.method) for estimates in of_each_model for id, each in estimates.items())
    for metric_id, method_id in dict.fromkeys(uses):
        if method_id:
            method = METHODS.get(method_id)
            cited = _cited(method) if method else printable(method_id)
            served[cited].append(evaluation.metric(metric_id).name)
    rows = {method: ", ".join(names) for method, names in served.items()}
    # The longest list goes last, as "all other metrics".
    widest = max(served, key=lambda method: len(served[method]), default="")
    if len(served[widest]) > _MOST_NAMED:
        del rows[widest]
        rows[widest] = "All other metrics" if rows else "All metrics"
    return [(names, method) for method, names in rows.items()]

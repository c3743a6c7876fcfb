"""Models against a baseline, on the same samples."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reportgen.evaluation.requirements import Requirement, class_index, estimate_for, judge
from reportgen.evaluation.results import Evaluation, Lazy, Metrics, frozen
from reportgen.evaluation.rules import Rule, parse_rules
from reportgen.options import Options
from reportgen.reading.tally import Models, Pairing
from reportgen.stats import paired
from reportgen.stats.joint import Joint
from reportgen.stats.matrix import Matrix


@dataclass(frozen=True)
class Contrast:
    """One model against the baseline. A difference is the model minus the baseline.

    The classes and the (column, value) slices are those that a test shows to have got worse.
    """

    fixed: float
    broken: float
    mcnemar_p: float
    differences: Metrics
    worse_classes: tuple[str, ...]
    worse_slices: tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Lazy):
    tallies: Models
    options: Options

    @property
    def baseline(self) -> str:
        return next(iter(self.tallies.tallies))

    @cached_property
    def models(self) -> Mapping[str, Evaluation]:
        options = self.options.updated({"require": ()})
        tallies = self.tallies.tallies
        return frozen({name: Evaluation(tally, options) for name, tally in tallies.items()})

    @cached_property
    def comparisons(self) -> Mapping[str, Contrast]:
        baseline = self.models[self.baseline]
        return frozen(
            {
                name: _contrast(pairing, baseline, self.models[name])
                for name, pairing in self.tallies.pairings.items()
            }
        )

    @cached_property
    def requirements(self) -> tuple[Requirement, ...]:
        """Each rule, for each model but the baseline."""
        sliced = bool(self.models[self.baseline].tally.slices)
        rules = parse_rules(self.options, comparing=True, sliced=sliced)
        return tuple(self._check(rule, name) for name in self.tallies.pairings for rule in rules)

    @property
    def passed(self) -> bool:
        """Whether every requirement holds."""
        return all(requirement.passed for requirement in self.requirements)

    def _check(self, rule: Rule, name: str) -> Requirement:
        model = self.models[name]
        if rule.scope != "delta":
            return model.check(rule, name)
        differences: Mapping[str, Any] = self.comparisons[name].differences
        index = class_index(rule, model.tally)
        if index is not None and (index > 0 or model.positive is None):
            joint = _against_rest(self.tallies.pairings[name].joint, index)
            differences = paired.differences(joint, model.settings)
        of_both = {
            key: each
            for key, each in model.metrics.items()
            if key in self.models[self.baseline].metrics
        }
        return judge(rule, {"": estimate_for(rule, differences, of_both)}, name)


def _against_rest(joint: Joint, index: int) -> Joint:
    """Merge the other classes. Both predictions share an axis, so that Matrix adds the cells."""
    baseline, model = (predicted != index for predicted in joint.predictions)
    cells = Matrix.of(4, joint.actual != index, 2 * baseline + model, joint.count, joint.square)
    return Joint(2, cells.actual, *divmod(cells.predicted, 2), cells.count, cells.square)


def _contrast(pairing: Pairing, baseline: Evaluation, model: Evaluation) -> Contrast:
    labels, settings = baseline.labels, baseline.settings
    by_score = paired.score_differences(pairing.scores, settings) if pairing.scores else {}
    of_both = baseline.metrics.keys() & model.metrics.keys()
    changes = paired.changes(pairing.joint)
    parts = {
        (column, name): joint for column, by in pairing.slices.items() for name, joint in by.items()
    }
    names = list(parts)
    return Contrast(
        changes.fixed,
        changes.broken,
        changes.mcnemar_p,
        Metrics(
            paired.differences(pairing.joint, settings),
            {name: estimate for name, estimate in by_score.items() if name in of_both},
        ),
        tuple(labels[index] for index in paired.worse_classes(pairing.joint, settings)),
        tuple(names[index] for index in paired.worse_slices(list(parts.values()), settings)),
    )

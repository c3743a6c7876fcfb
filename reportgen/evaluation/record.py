"""Results as plain data, in the form of the JSON output."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from reportgen.evaluation.comparison import Comparison
from reportgen.evaluation.consequences import consequences
from reportgen.evaluation.findings import findings
from reportgen.evaluation.names import plain
from reportgen.evaluation.notes import notes
from reportgen.evaluation.requirements import Requirement
from reportgen.evaluation.results import Evaluation
from reportgen.evaluation.verdicts import verdicts
from reportgen.options import LOOK, SPECS, Options
from reportgen.reading.tally import NO_ANSWER, Source
from reportgen.stats import curves
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Matrix
from reportgen.version import __version__

SCHEMA_VERSION = 1
Record = dict[str, Any]
_ESTIMATE_FIELDS = [part.name for part in fields(Estimate)]


def evaluation_record(evaluation: Evaluation, checked: Sequence[Requirement] = ()) -> Record:
    """`checked` are requirements that were judged on the evaluation that this one derives from."""
    tally, labels = evaluation.tally, evaluation.labels
    return {
        "schema_version": SCHEMA_VERSION,
        "rows": asdict(tally.rows),
        "labels": list(labels),
        "positive": evaluation.positive,
        "threshold": tally.threshold and asdict(tally.threshold),
        "matrix": _matrix(tally.matrix, labels),
        "metrics": _metrics(evaluation.metrics),
        "classes": {
            label: {"support": _count(result.support), "metrics": _metrics(result.metrics)}
            for label, result in evaluation.classes.items()
        },
        "slices": {
            column: {
                name: {
                    "rows": asdict(part.rows),
                    "matrix": _matrix(part.matrix, labels),
                    "metrics": _metrics(part.metrics),
                    "worse_in": list(part.worse_in),
                }
                for name, part in by.items()
            }
            for column, by in evaluation.slices.items()
        },
        "gaps": {
            column: {metric_id: gap.value for metric_id, gap in gaps.items()}
            for column, gaps in evaluation.gaps.items()
        },
        **_decisions(evaluation),
        "requirements": [
            _requirement(requirement) for requirement in (checked or evaluation.requirements)
        ],
        "findings": [
            plain(finding) for finding in (*findings(evaluation), *consequences(evaluation))
        ],
        "notes": [plain(note) for note in notes(evaluation)],
        "source": {
            **_source(tally.source),
            "choices": list(tally.choices),
            "options": _options(evaluation.options),
            "version": __version__,
        },
    }


def comparison_record(comparison: Comparison) -> Record:
    answers = verdicts(comparison)
    return {
        "schema_version": SCHEMA_VERSION,
        "baseline": comparison.baseline,
        "models": {name: evaluation_record(model) for name, model in comparison.models.items()},
        "comparisons": {
            name: {
                "verdict": plain(answers[name][0]),
                "fixed": _count(contrast.fixed),
                "broken": _count(contrast.broken),
                "mcnemar_p": contrast.mcnemar_p,
                "differences": _metrics(contrast.differences),
                "worse_classes": list(contrast.worse_classes),
                "worse_slices": [list(part) for part in contrast.worse_slices],
            }
            for name, contrast in comparison.comparisons.items()
        },
        "requirements": [_requirement(requirement) for requirement in comparison.requirements],
        "choices": list(comparison.tallies.choices),
    }


def _count(count: float) -> float:
    return int(count) if float(count).is_integer() else count


def _matrix(matrix: Matrix, labels: tuple[str, ...]) -> dict[str, dict[str, float]]:
    names = (*labels, NO_ANSWER)
    table: dict[str, dict[str, float]] = {}
    cells = matrix.actual.tolist(), matrix.predicted.tolist(), matrix.count.tolist()
    for actual, predicted, count in zip(*cells, strict=True):
        table.setdefault(names[actual], {})[names[predicted]] = _count(count)
    return table


def _estimate(estimate: Estimate) -> Record:
    return {
        name: part
        for name in _ESTIMATE_FIELDS
        if (part := getattr(estimate, name)) is not None or name == "value"
    }


def _metrics(metrics: Mapping[str, Estimate]) -> Record:
    return {metric_id: _estimate(estimate) for metric_id, estimate in metrics.items()}


def _decisions(evaluation: Evaluation) -> Record:
    record: Record = {}
    if evaluation.costs and evaluation.expected_cost:
        record["cost"] = {"per_sample": _estimate(evaluation.expected_cost)}
        if evaluation.ranking:
            cheapest = curves.cheapest_threshold(evaluation.ranking, *evaluation.costs)
            record["cost"]["cheapest_threshold"] = cheapest if math.isfinite(cheapest) else None
    if evaluation.at_prevalence:
        record["at_prevalence"] = _metrics(evaluation.at_prevalence)
    return record


def _requirement(requirement: Requirement) -> Record:
    record = asdict(requirement) | {"detail": plain(requirement.detail)}
    if requirement.model is None:
        del record["model"]
    return record


def _source(source: Source) -> Record:
    columns = {role: list(names) for role, names in source.columns.items()}
    record: Record = {"name": source.name, "sha256": source.sha256, "columns": columns}
    if source.actual_file:
        record["actual_file"] = _source(source.actual_file)
    return record


def _options(options: Options) -> Record:
    """Those that bear on the numbers. A file is named without its folder."""
    record = {}
    for name, value in options.changed().items():
        if SPECS[name].group != LOOK:
            shown = list(value) if isinstance(value, tuple) else value
            record[name] = shown.name if isinstance(shown, Path) else shown
    return record

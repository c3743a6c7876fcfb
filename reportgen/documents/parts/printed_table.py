"""Lay out a named table for publication, with few columns, rounded values and intervals."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reportgen.documents.page import Page
from reportgen.documents.parts.records import ESTIMATE_FIELDS, grouped_by_row
from reportgen.documents.section import Records, main_model
from reportgen.documents.sections.classes import Classes
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.options import Options
from reportgen.stats.estimate import Estimate
from reportgen.text import numbers
from reportgen.text.headline import headline_ids
from reportgen.text.labels import printable
from reportgen.text.notes import ABOVE_ALL, THRESHOLD_PURPOSES

_METRIC_COLUMNS = 3
_GRID_CLASSES = 12
# Any other number that is no metric is a count.
_WRITERS: dict[str, numbers.Writer] = {
    "threshold": numbers.score,
    "share": numbers.percent,
    "cost": numbers.decimal,
}
_CAPITALS = ("tp", "fn", "fp", "tn", "sd")


class PrintedTable(NamedTuple):
    """Holds plain text. The first `names` columns name the row, and the others are numbers."""

    headings: list[str]
    rows: list[list[str]]
    names: int
    note: str = ""


def printed_table(
    result: Evaluation | Comparison, name: str, records: Records, options: Options
) -> PrintedTable:
    model = main_model(result)
    if name == "matrix" and model is result and len(model.labels) <= _GRID_CLASSES:
        return _grid(records, model.labels, options.rows)
    if name == "thresholds":
        records = _threshold_estimates(records, model)
    write = _Cells(model, is_difference=name.endswith("differences"))
    if wanted := _metric_columns(name, records, model, options):
        rows = [
            write.plain(keys) | {model.metric(id).name: write.estimate(by.get(id)) for id in wanted}
            for keys, by in grouped_by_row(records)
        ]
    else:
        rows = list(map(write.record, records))
    first = records[0] if records else {}
    texts = [key for key, value in first.items() if isinstance(value, str)]
    names = len(texts) - bool(wanted) + ("threshold" in first)
    has_intervals = any(each.get("low") is not None for each in records)
    note = f"{numbers.level(model.options.confidence)} confidence intervals in parentheses."
    return PrintedTable(
        list(rows[0]) if rows else ["No rows"],
        [list(row.values()) for row in rows],
        names,
        note if has_intervals else "",
    )


def _metric_columns(name: str, records: Records, model: Evaluation, options: Options) -> list[str]:
    """Return the metrics that get a column each, or none where each has a row."""
    if name == "classes":
        return [each.id for each in Classes(model, Page("html", options)).metrics]
    if name not in ("slices", "folds", "models", "thresholds"):
        return []
    held = dict.fromkeys(each["metric"] for each in records)
    return ([id for id in headline_ids(model) if id in held] or list(held))[:_METRIC_COLUMNS]


def _threshold_estimates(records: Records, model: Evaluation) -> Records:
    """Give each threshold a record for each rate, as the other tables have."""
    return [
        {"threshold": each["threshold"], "why": _in_words(each["purposes"])}
        | {key: each[key] for key in each.keys() & {"cost"}}
        | {"metric": id, "value": each[id]}
        | {end: each.get(f"{id}_{end}") for end in ("low", "high")}
        for each in records
        for id in each
        if id in model.metrics and id != "cost"
    ]


def _in_words(purposes: str) -> str:
    return ", ".join(THRESHOLD_PURPOSES.get(each, each) for each in purposes.split(", "))


def _grid(records: Records, labels: Sequence[str], rows: str) -> PrintedTable:
    columns = "predicted" if rows == "actual" else "actual"
    counts = {(each[rows], each[columns]): each["count"] for each in records}
    # Entities and unanswered samples add a row or a column that is no class.
    down, across = (dict.fromkeys([*labels, *(cell[at] for cell in counts)]) for at in (0, 1))
    return PrintedTable(
        [rows.capitalize(), *map(printable, across)],
        [
            [printable(row), *(numbers.amount(counts.get((row, each), 0)) for each in across)]
            for row in down
        ],
        1,
        f"Columns are {columns} classes.",
    )


class _Cells(NamedTuple):
    """Writes a record's values under their headings."""

    model: Evaluation
    is_difference: bool

    def record(self, record: Mapping[str, Any]) -> dict[str, str]:
        if "metric" not in record:
            return self.plain(record)
        names = {key: value for key, value in record.items() if isinstance(value, str)}
        metric = self.model.metric(record["metric"])
        cells = self.plain(names | {"metric": metric.name})
        if "value" in record:
            return cells | {"Difference" if self.is_difference else "Value": self.estimate(record)}
        write = numbers.difference if self.is_difference else numbers.value
        return cells | {
            "Mean": write(metric, record["mean"]),
            "SD": numbers.value(metric, record["sd"]),
        }

    def estimate(self, record: Mapping[str, Any] | None) -> str:
        if record is None:
            return ""
        metric = self.model.metric(record["metric"])
        estimate = Estimate(*(record.get(field) for field in ESTIMATE_FIELDS))
        if self.is_difference:
            value = numbers.difference(metric, estimate.value)
            interval = numbers.difference_interval(metric, estimate)
        else:
            value, interval = numbers.estimated(metric, estimate)
            interval = interval.replace("% – ", "–").replace(" – ", "–").removesuffix("%")
        return f"{value} ({interval})" if interval else value

    def plain(self, record: Mapping[str, Any]) -> dict[str, str]:
        return {_heading(key): _plain(key, value) for key, value in record.items()}


def _heading(key: str) -> str:
    return key.upper() if key in _CAPITALS else key.replace("_", " ").capitalize()


def _plain(key: str, value: Any) -> str:
    if (key, value) == ("threshold", None):
        return ABOVE_ALL
    if value is None or isinstance(value, str):
        return printable(value or "")
    return _WRITERS.get(key, numbers.amount)(value)

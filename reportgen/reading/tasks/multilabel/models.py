"""Find the columns of each model in multilabel tables, and fetch their rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading.columns.assignments import rename_readings
from reportgen.reading.records import ReadingLog, Records
from reportgen.reading.several_models import HOW_TO_COMPARE, of_input
from reportgen.reading.table import ROW, Table
from reportgen.reading.tasks.inputs import Input
from reportgen.reading.tasks.multilabel import layout, remote, values
from reportgen.reading.tasks.multilabel.layout import OutputSides, Side
from reportgen.reading.tasks.multilabel.values import SideFrame
from reportgen.reading.tasks.unit_rows import Part, unit_rows
from reportgen.stats.arrays import Ints


class Model(Struct, frozen=True, eq=False):
    """A model's rows. `sides` has the keys actual and, where it has them, predicted and score."""

    records: Records
    sides: Mapping[str, SideFrame]
    places: Ints | None


def fetch_models(
    inputs: Mapping[str, Input], options: Options, compare: bool, log: ReadingLog
) -> tuple[dict[str, Model], Options, tuple[Any, ...]]:
    """Find each model's columns and fetch its rows. A remote table changes the options."""
    first = next(iter(inputs.values()))
    other = first.truth
    is_shared = compare and len(inputs) == 1 and options.model is None
    chosen = {old.casefold() for rule in options.rename for _, old, _ in rename_readings(rule)}
    chosen = {*chosen, *map(str.casefold, options.labels)} if options.labels else set()
    layouts: dict[str, dict[str, dict[str, Side]]] = {}
    parts, truth = {}, None
    for at, (name, given) in enumerate(inputs.items()):
        table = given.opened[0]
        actual = layout.require_actual(other or table, table, options)
        each = {name: (options.predicted, options.score)}
        if is_shared:
            each = layout.each_model(options, given.model_names)  # type: ignore[assignment]
        elif len(inputs) > 1:
            each = {name: (of_input(options.predicted, at), options.score)}
        if not each:
            raise OptionError(
                f"There are not two models to compare. {HOW_TO_COMPARE} {table.its_columns}"
            )
        layouts[name] = {}
        for model, (predicted, score) in each.items():
            own = replace(options, predicted=predicted, score=score)
            found = layout.outputs(table, own, actual, apart=bool(other), alone=not is_shared)
            found = _without_remote_scores(table, found, options, log)
            sides = {"actual": actual, "predicted": found.predicted, "score": found.scores}
            layouts[name][model] = {
                role: kept for role, side in sides.items() if (kept := layout.only(side, chosen))
            }
        parts[name] = _part(table, list(layouts[name].values()), bool(other), options)
        if other and not truth:
            truth = Part(other, {"actual": next(iter(layouts[name].values()))["actual"].columns})
        if table.remote and len(inputs) == 1 and not other and options.model is None:
            table, options = remote.grouped_rows(table, parts[name].columns, options)
            parts[name] = replace(parts[name], table=table)
    rows, choices = unit_rows(parts, truth, options)
    models, is_merged = {}, first.opened[0].remote
    for name, fetched in rows.items():
        part = name if name in parts and options.model is None else next(iter(parts))
        table, known = parts[part].table, None
        for model, columns in layouts[part].items():
            known = known or SideFrame(other or table, columns["actual"], fetched.truth)
            held = {role: SideFrame(table, side, fetched.cells) for role, side in columns.items()}
            source = fetched.records.source
            used = {r: c for r, c in source.columns.items() if r not in ("predicted", "score")}
            used |= {role: side.columns for role, side in columns.items()}
            records = replace(fetched.records, source=replace(source, columns=used))
            places = None if is_merged else fetched.cells[ROW].to_numpy().astype(np.int64)
            models[model if is_shared else name] = Model(records, held | {"actual": known}, places)
    return models, options, choices


def _part(table: Table, models: list[dict[str, Side]], apart: bool, options: Options) -> Part:
    roles: dict[str, tuple[str, ...]] = {}
    parse: dict[str, Any] = {}
    for role, side in (each for model in models for each in model.items()):
        if role != "actual" or not apart:
            roles[role] = tuple(dict.fromkeys((*roles.get(role, ()), *side.columns)))
        if role == "score":
            parse |= values.quick_numbers(table, side, options)
    return Part(table, roles, parse)


def _without_remote_scores(
    table: Table, found: OutputSides, options: Options, log: ReadingLog
) -> OutputSides:
    if not (table.remote and found.scores):
        return found
    if options.score or options.thresholds or not found.predicted:
        raise remote.cannot_rank(table)
    log.notes.append(message("scores_unusable", reason=str(remote.cannot_rank(table))))
    return replace(found, scores=None)

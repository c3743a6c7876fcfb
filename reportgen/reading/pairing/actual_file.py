"""Join the actual labels from a second file, for --actual-file."""

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.checks.default_threshold import refuse_default_cut
from reportgen.reading.checks.pooled_rows import refuse_pooling, refuse_splits
from reportgen.reading.columns import names
from reportgen.reading.columns.actual_finder import find_actual
from reportgen.reading.columns.column_pool import ColumnPool
from reportgen.reading.columns.confidence import refuse_lone_confidence
from reportgen.reading.columns.output_finder import find_outputs
from reportgen.reading.columns.shared_roles import with_shared_roles
from reportgen.reading.columns.where import applies_to, restricted
from reportgen.reading.pairing import alignment
from reportgen.reading.pairing.stacked_models import unstacked
from reportgen.reading.records import Column, Records
from reportgen.reading.reduce.single_pass import reduce
from reportgen.reading.sources import open_table
from reportgen.reading.table import Table


def with_actual_file(
    table: Table, options: Options, each_model: tuple[Options, ...], keys: tuple[str, ...]
) -> list[Records]:
    """Return each model's records, with the actual labels and other roles of the second file."""
    alignment.require_local(table)
    truth = open_table(options.actual_file, options)
    ours, theirs = options_for_each(table, truth, options)
    table, truth = restricted(table, ours), restricted(truth, theirs)
    for each in (table, truth):
        if not each.sample_size:
            raise InputError(f"{each.name!r} has no rows.")
    in_truth, in_table = ColumnPool(truth, theirs), ColumnPool(table, ours)
    actual = _lone_label_column(in_truth) or _answered(in_table, in_truth) or find_actual(in_truth)
    labels = in_truth.labels(actual)
    models = tuple(find_outputs(in_table, each, actual, labels, apart=True) for each in each_model)
    outputs = [name for model in models for name in (model.predicted, *model.scores)]
    if not options.no_header:
        _require_header(truth, actual, labels)
        _require_header(table, next(filter(None, outputs)), labels)
    checks = alignment.possible_ids(table, truth, [actual, *outputs])
    roles = with_shared_roles(in_table, models=models)
    roles = replace(roles, keys=roles.keys or tuple(dict.fromkeys((*keys, *checks))))
    truth_roles = with_shared_roles(in_truth, actual)
    truth_roles = replace(truth_roles, keys=truth_roles.keys or alignment.spelt_in(truth, checks))
    (labelled,) = reduce(truth, truth_roles, keep_rows=True, keep_unwanted=True)
    found = reduce(table, roles, keep_rows=True, keep_unwanted=True)
    refuse_pooling(found[0], options)
    whole = [joined(one, labelled, options) for each in found for one in unstacked(each, options)]
    for records in whole:
        refuse_lone_confidence(records, options)
        refuse_default_cut(records, options)
    return whole


def options_for_each(table: Table, truth: Table, options: Options) -> tuple[Options, Options]:
    """Return the options for INPUT and for the second file. A column that both have is INPUT's."""

    def only_there(name: str | None) -> bool:
        return name is not None and bool(truth.find(name)) and not table.find(name)

    there = tuple(each for each in options.where if applies_to(truth, each))
    ours = replace(
        options,
        actual=None,
        count="none" if only_there(options.count) else options.count,
        weight=None if only_there(options.weight) else options.weight,
        cluster="none" if only_there(options.cluster) else options.cluster,
        fold=tuple(name for name in options.fold if not only_there(name)),
        by=tuple(name for name in options.by if not only_there(truth.sliced_by(name))),
        where=tuple(each for each in options.where if applies_to(table, each) or each not in there),
    )
    theirs = Options(
        actual=options.actual,
        id=options.id,
        count=options.count if only_there(options.count) else "none",
        weight=options.weight if only_there(options.weight) else None,
        cluster=options.cluster if only_there(options.cluster) else options.cluster and "none",
        fold=tuple(name for name in options.fold if truth.find(name)),
        by=tuple(name for name in options.by if only_there(truth.sliced_by(name))),
        where=there,
        rename=options.rename,
    )
    return ours, theirs


def _lone_label_column(pool: ColumnPool) -> str | None:
    others = (*map(pool.table.sliced_by, pool.options.by), *pool.table.where)
    rest = [name for name in pool.free if name not in others and not names.is_id(name)]
    return rest[0] if len(rest) == 1 and pool.options.actual is None else None


def _answered(in_table: ColumnPool, in_truth: ColumnPool) -> str | None:
    """Return the second file's column that has the name of INPUT's only one, as on Kaggle."""
    name = _lone_label_column(in_table)
    if name is None or in_truth.options.actual or names.role_of(name):
        return None
    is_named = any(names.as_actual(each) >= names.Fit.VAGUE for each in in_truth.free)
    return None if is_named else in_truth.table.find(name)


def _require_header(table: Table, column: str, labels: set[str]) -> None:
    """Refuse a single column whose header looks like a label, since any name would be accepted."""
    is_data = spelling.is_number(column) or spelling.key_of(column) in labels
    if is_data and len(table.columns) == 1:
        raise InputError(
            f"The first row of {table.name!r} looks like data, not the name of a column. If "
            "neither file has a header, add --no-header."
        )


def _of_either(ours: tuple[Column, ...], theirs: tuple[Column, ...]) -> tuple[Column, ...]:
    taken = {column.name.casefold() for column in ours}
    return (*ours, *(column for column in theirs if column.name.casefold() not in taken))


def joined(records: Records, truth: Records, options: Options) -> Records:
    called = (repr(records.table.name), repr(truth.table.name))
    records, truth = alignment.paired(records, truth, options.id is not None, called, looks_up=True)
    # Only the rows that were paired count, so the second file's splits are judged now.
    refuse_splits(replace(truth, by={**records.by, **truth.by}), records.table.matched)
    key = None if options.id is None else next(iter(records.keys))
    weighted = truth if truth.weight is not None else records
    with_counts = truth if truth.samples is not None else records
    weight, squared_weight = weighted.weight, weighted.squared_weight
    if weight is not None and squared_weight is not None and with_counts is not weighted:
        scale = 1 if with_counts.samples is None else with_counts.samples
        weight, squared_weight = weight * scale, squared_weight * scale
    by = {**records.by, **truth.by}
    choices = (*records.choices, *truth.choices)
    columns = {**truth.source.columns, **records.source.columns}
    return replace(
        records,
        source=replace(records.source, columns=columns, actual_file=truth.source),
        actual=truth.actual,
        by={
            name: by[name]
            for name in (*map(records.table.sliced_by, options.by), *by)
            if name in by
        },
        clusters=_of_either(records.clusters, truth.clusters),
        folds=_of_either(records.folds, truth.folds),
        samples=with_counts.samples,
        weight=weight,
        squared_weight=squared_weight,
        choices=(
            *(each for at, each in enumerate(choices) if each not in choices[:at]),
            message(
                "actual_file_by_line" if key is None else "actual_file_by_id",
                file=truth.table.name,
                column=key,
            ),
        ),
        notes=(*records.notes, *truth.notes),
    )

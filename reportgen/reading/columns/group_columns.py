"""Choose the columns that may group rows into clusters or folds, to carry through the one pass."""

from collections.abc import Sequence

import narwhals as nw
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.options import Options
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.unassigned import UnassignedColumns
from reportgen.reading.limits import FEWEST_IDS
from reportgen.reading.table import Table

_LONGEST_FOLD_NAME = 40


def is_none(name: str | None) -> bool:
    return name is not None and name.casefold() == "none"


def named_cluster(options: Options) -> str | None:
    return None if is_none(options.cluster) else options.cluster


def named_folds(options: Options) -> tuple[str, ...]:
    if len(options.fold) > 1 and any(map(is_none, options.fold)):
        raise OptionError("Give --fold columns or --fold none, not both.")
    return tuple(name for name in options.fold if not is_none(name))


def within(table: Table, options: Options) -> Options:
    """Return the options for one of several files, which may lack --cluster and --fold."""
    cluster = named_cluster(options)
    return replace(
        options,
        cluster="none" if cluster and not table.find(cluster) else options.cluster,
        fold=tuple(name for name in options.fold if is_none(name) or table.find(name)),
    )


def propose_folds(table: Table, free: Sequence[str], options: Options) -> tuple[str, ...]:
    """Return the --fold columns, and any other that numbers folds, repeats or seeds.

    Even those that are not reported tell whether samples repeat, and pair repeated ids.
    """
    given = [table.column(name, "--fold") for name in named_folds(options)]
    named = [name for name in free if names.may_be_fold(name)]
    samples = UnassignedColumns(table, named, lambda _: True).samples if named else {}
    found = [name for name in named if name in samples and _holds_folds(table, samples[name])]
    return tuple(dict.fromkeys([*given, *found]))


def _holds_folds(table: Table, sample: pl.Series) -> bool:
    values = cells.tidy(sample.filter(cells.filled(sample))).unique()
    if values.is_empty() or (values.str.len_chars() > _LONGEST_FOLD_NAME).any():
        return False
    if not names.is_resampling(sample.name, values.to_list()):
        return False
    if not table.remote and len(values) == len(sample) >= FEWEST_IDS:
        return False
    # A `rep` may be a salesperson, and a `cv` a coefficient of variation.
    are_numbered = values.str.contains(r"\d|(^|[\W_])[A-Za-z]$").all()
    return are_numbered and not cells.has_fractions(values.cast(pl.Float64, strict=False))


def propose_clusters(
    table: Table, free: Sequence[str], options: Options
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the columns that may hold clusters, and those that may yet turn out to.

    The first are the --cluster column, or else the --id and subject columns whose values repeat.
    The second are distinct in the first rows, but may repeat further on.
    """
    if options.cluster is not None:
        given = named_cluster(options)
        return () if given is None else (table.column(given, "--cluster"),), ()
    key = options.id and table.find(options.id)
    named = [name for name in free if name == key or names.may_be_cluster(name)]
    if table.remote:
        return tuple(name for name in named if _repeats_remotely(table, name)), ()
    samples = UnassignedColumns(table, named).samples if named else {}
    named = [name for name in named if name in samples]
    repeating = tuple(name for name in named if _repeats(samples[name]))
    distinct = tuple(name for name in named if name not in repeating)
    return repeating, () if table.sample_is_whole else distinct


def _repeats(sample: pl.Series) -> bool:
    filled = sample.filter(cells.filled(sample))
    return filled.n_unique() < len(filled)


def _repeats_remotely(table: Table, name: str) -> bool:
    rows = table.rows([name]).select(value=nw.col(name))
    if rows.collect_schema()["value"].is_nested():
        return False
    counts = rows.drop_nulls().select(rows=nw.len(), values=nw.col("value").n_unique())
    total, distinct = table.fetch(counts).row(0)
    return bool(1 < (distinct or 0) < total)


def cannot_cluster(table: Table, column: str) -> InputError:
    return InputError(
        f"Rows that share a value of {column!r} are not independent, but the scores of a "
        f"{table.name} are binned where they live, which loses the clusters. Collect the rows into "
        "Polars or pandas, or leave the scores out. To take every row as independent, add "
        "--cluster none."
    )

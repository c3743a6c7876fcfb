"""Put the wrong samples in order, and fetch the input's columns for those rows alone."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from reportgen.errors import OptionError
from reportgen.reading.table import ROW, ROWS_PER_PART, Table, unique_names
from reportgen.reading.wrong_rows.mistakes import Mistakes, mistakes_of
from reportgen.stats.arrays import Bools, Floats, Ints
from reportgen.tally import Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitTally

_SAMPLE = "_sample"


def wrong_rows(tallies: Mapping[str, Tally | UnitTally]) -> pl.DataFrame:
    """Return one model's wrong rows, or those that later models fixed and broke."""
    first, *others = tallies.values()
    if first.trace.table.remote if isinstance(first, Tally) else first.places is None:
        raise OptionError(
            f"--errors needs row numbers, and a {first.source.name} has none. Collect the rows "
            "into Polars or pandas, or write them to Parquet."
        )
    baseline = mistakes_of(first)
    if others:
        _, *names = tallies
        added = pl.concat(
            (_changes(name, baseline, tallies[name]) for name in names), how="diagonal"
        )
    else:
        at = _in_order(baseline.wrong, baseline.rank)
        added = pl.DataFrame({_SAMPLE: at, **baseline.describe(at)})
    return _with_input(first, added)


def _in_order(listed: Bools, rank: Floats) -> Ints:
    at = np.flatnonzero(listed)
    return at[np.argsort(-rank[at], kind="stable")]


def _changes(name: str, old: Mistakes, tally: Tally | UnitTally) -> pl.DataFrame:
    new = mistakes_of(tally)
    if tally.task is Task.MASKS:  # Hardly any image is wholly right, so its IoU decides.
        loss = np.where(old.wrong | new.wrong, new.rank - old.rank, 0)
        found = {"worse": _in_order(loss > 0, loss), "better": _in_order(loss < 0, -loss)}
    else:
        found = {
            "broken": _in_order(new.wrong & ~old.wrong, new.rank),
            "fixed": _in_order(old.wrong & ~new.wrong, old.rank),
        }
    at = np.concatenate(list(found.values()))
    counts = [len(each) for each in found.values()]
    before = old.describe(at)
    truth = {key: before.pop(key) for key in ["actual_class"] if key in before}
    return pl.DataFrame(
        {
            _SAMPLE: at,
            "model": pl.repeat(name, len(at), dtype=pl.String, eager=True),
            "change": pl.Series(list(found)).gather(np.repeat([0, 1], counts)),
            **truth,
            **{f"baseline_{key}": values for key, values in before.items()},
            **new.describe(at),
        }
    )


def _with_input(tally: Tally | UnitTally, added: pl.DataFrame) -> pl.DataFrame:
    """Put each sample's place first, and the input's own columns last."""
    trace = tally.trace
    places = trace.row if isinstance(tally, Tally) else tally.places
    if tally.task is Task.MASKS:
        image = pl.Series("image", places).gather(added[_SAMPLE])
        return added.drop(_SAMPLE).insert_column(0, image)
    if tally.task is Task.ENTITIES:  # A sentence may span several rows.
        rows = pl.DataFrame({_SAMPLE: trace.sentence, ROW: trace.row}).cast(pl.Int64)
        rows = rows.filter(pl.col(_SAMPLE).is_in(added[_SAMPLE].implode()))
        added = added.join(rows.unique(maintain_order=True), _SAMPLE, maintain_order="left_right")
        row = added.drop_in_place(ROW)
    else:
        row = pl.Series(np.asarray(places)[added[_SAMPLE].to_numpy()]).cast(pl.Int64)
    table: Table = trace.table.original or trace.table
    place = {"file": _named_parts(table, row)} if table.parts else {}
    ours = {**place, "row": row % ROWS_PER_PART, **added.drop(_SAMPLE).to_dict()}
    names = unique_names([*table.columns, *ours])[len(table.columns) :]
    return pl.DataFrame(dict(zip(names, ours.values(), strict=True))).hstack(_fetched(table, row))


def _named_parts(table: Table, row: pl.Series) -> pl.Series:
    return pl.Series(table.parts).gather(row // ROWS_PER_PART)


def _fetched(table: Table, row: pl.Series) -> pl.DataFrame:
    """Stream the table, and keep these rows in this order."""
    with table.refusing():
        every = table.scan(table.columns).with_columns(pl.col(ROW).cast(pl.Int64))
        kept = table.fetch(every.filter(pl.col(ROW).is_in(row.implode())))
        return kept.select(table.columns)[kept[ROW].search_sorted(row)]

"""Lay out a model's tags token by token, each with its sentence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.group_columns import is_none, named_cluster
from reportgen.reading.records import Column, Records
from reportgen.reading.sources.conll import SENTENCE
from reportgen.reading.table import ROW, ROWS_PER_PART, Table
from reportgen.reading.tag_schemes import DOCUMENT_START, IGNORED
from reportgen.reading.tasks.entities.tag_columns import as_lists, bare, holds_lists
from reportgen.reading.tasks.unit_rows import Part, UnitRows
from reportgen.stats.arrays import Bools, Ints

_SENTENCE_WORDS = {"sentence", "sent", "sequence", "seq", "utterance", "sentenceid", "sentid"}
_NUMBER_WORDS = {"id", "idx", "index", "no", "num", "number", "nr"}
_TOKEN_NAMES = ("token", "tokens", "word", "words")
_HEAD_ROWS = 1_000


class Tokens(Struct, frozen=True, eq=False):
    """Each token has two tags, its position among `records`, and its sentence, counted from 0."""

    records: Records
    actual: Column
    predicted: Column
    record: Ints
    sentence: Ints
    truth_table: Table
    truth_row: Ints

    @property
    def opens_sentence(self) -> Bools:
        return _changes(self.sentence)

    @property
    def sentences(self) -> Records:
        """Return a record for each sentence, whose `row` is where it starts in the input."""
        return self.records.take(self.record[self.opens_sentence])

    def place(self, token: int, role: str = "predicted") -> str:
        if role == "actual":
            return self.truth_table.place(self.truth_row[self.record[token]])
        assert self.records.row is not None
        return self.records.table.place(self.records.row[self.record[token]])


def part_of(table: Table, roles: dict[str, tuple[str, ...]], options: Options) -> Part:
    """Add to the columns of tags those that mark sentences and the starts of documents."""
    if table.remote:
        raise InputError(
            f"Tags are not read from a {table.name}. Collect the rows into Polars or pandas, with "
            "each sentence's tokens in order."
        )
    for name in filter(None, map(table.find, _TOKEN_NAMES)):
        sample = table.sample(name)
        sample = sample.explode(empty_as_null=True) if sample.dtype.is_nested() else sample
        if sample.dtype == pl.String and sample.str.contains(DOCUMENT_START, literal=True).any():
            roles = {**roles, "token": (name,)}
    if holds_lists(table.sample(next(iter(roles.values()))[0])):
        return Part(table, roles)
    marker = next(filter(_names_sentence, table.columns), None)
    if marker is None and (table.head(table.columns[:1], _HEAD_ROWS)[ROW].diff() > 1).any():
        table, marker = _with_blank_lines(table), SENTENCE
    if marker is None and (cluster := named_cluster(options)):
        marker = table.find(cluster)
    return Part(table, {**roles, SENTENCE: (marker,)} if marker else roles)


def _names_sentence(name: str) -> bool:
    own = set(names.words(name)) - _NUMBER_WORDS
    return len(own) == 1 and own <= _SENTENCE_WORDS


def _with_blank_lines(table: Table) -> Table:
    """Add a column that numbers the runs of rows between blank lines."""

    def scan(wanted: Sequence[str]) -> pl.LazyFrame:
        own = [name for name in wanted if name != SENTENCE] or table.columns[:1]
        frame: pl.LazyFrame = table.scan(own)
        return frame.with_columns((pl.col(ROW).diff().fill_null(2) > 1).cum_sum().alias(SENTENCE))

    return replace(table, columns=(*table.columns, SENTENCE), scan=scan, scan_head=None)


def row_options(parts: Sequence[Part], options: Options) -> Options:
    """Return the options for fetching rows. The sentence is the unit, so it is no cluster."""
    markers = [name for part in parts for name in part.roles.get(SENTENCE, ())]
    is_spent = options.cluster is None or options.cluster.casefold() in map(str.casefold, markers)
    return replace(options, cluster="none") if markers and is_spent else options


def tokens_of(rows: UnitRows, own: Part, truth: Part, predicted: str, options: Options) -> Tokens:
    """Return the tokens of one model, without padding and the starts of documents."""
    tags = rows.truth[truth.roles["actual"][0]], rows.cells[predicted]
    sides = ((own, rows.cells), (truth, rows.truth))
    if any(holds_lists(each.head(_HEAD_ROWS)) for each in tags):
        record, tags = _unlisted(rows.records, *tags)
        sentence, at = record, np.arange(len(record))
    else:
        at, sentence = _sentences(rows.records, sides, options)
        record = at
    actual, called = (_encoded(each).take(at) for each in tags)
    kept = ~actual.has([IGNORED, DOCUMENT_START, *options.missing])
    for part, frame in sides:
        for name in part.roles.get("token", ()):
            words = frame[name]
            words = (
                words.cast(pl.List(pl.String)).list.join(" ") if words.dtype.is_nested() else words
            )
            is_start = words.str.contains(rf"^\W*{DOCUMENT_START}\W*$").fill_null(False)
            kept &= ~is_start.to_numpy()[record]
    if not kept.any():
        raise InputError(f"{own.table.name!r} has no tokens.")
    if not kept.all():
        actual, called = actual.take(kept), called.take(kept)
        record, sentence = record[kept], sentence[kept]
    numbered = _changes(sentence).cumsum() - 1
    truth_row = rows.truth[ROW].to_numpy()
    tokens = Tokens(rows.records, actual, called, record, numbered, truth.table, truth_row)
    _require_whole_sentences(tokens)
    return tokens


def _changes(values: NDArray[Any]) -> Bools:
    return np.append(True, values[1:] != values[:-1])


def _encoded(tags: pl.Series) -> Column:
    coded = tags.cast(pl.String).fill_null("").cast(pl.Categorical(pl.Categories.random()))
    codes = coded.to_physical().to_numpy()
    every = pl.int_range(int(codes.max(initial=0)) + bool(len(codes)), dtype=pl.UInt32, eager=True)
    values = pl.Series(map(bare, every.cat.to(coded.dtype)), dtype=pl.String)
    return Column(tags.name, values, codes)


def _unlisted(
    records: Records, actual: pl.Series, predicted: pl.Series
) -> tuple[Ints, tuple[pl.Series, pl.Series]]:
    """Return each token's record, and both columns with a tag to a cell."""
    lists = as_lists(actual), as_lists(predicted)
    ours, theirs = (each.list.len().fill_null(0).to_numpy() for each in lists)
    if (differs := ours != theirs).any():
        at = np.arange(records.size) == differs.argmax()
        raise InputError(
            f"The lists of tags differ in length in {records.place(at)}: {ours[at][0]:,} in "
            f"{actual.name!r} and {theirs[at][0]:,} in {predicted.name!r}. Give one predicted tag "
            f"for each actual one, with {IGNORED} as the actual tag of padding and subwords."
        )
    first, second = (each.filter(ours > 0).explode(empty_as_null=False) for each in lists)
    return np.repeat(np.arange(records.size), ours), (first, second)


def _sentences(
    records: Records, sides: Sequence[tuple[Part, pl.DataFrame]], options: Options
) -> tuple[Ints, Ints]:
    """Return the rows in the order of their sentences, and the sentence of each."""
    order = np.arange(records.size)
    marks = {id(f): f[name] for part, f in sides for name in part.roles.get(SENTENCE, ())}
    if not marks and is_none(options.cluster):
        return order, np.zeros_like(order)
    if not marks:
        raise InputError(
            f"{records.table.name!r} has entity tags, but nothing marks its sentences. Name the "
            "column that does with --cluster COL, or from Python pass a list of tags for each "
            "sentence. Add --cluster none to read one long sequence, which gives no intervals, or "
            "--task multiclass to score each token by itself."
        )
    first, *others = map(_filled_down, marks.values())
    runs = first.rle_id().to_numpy()
    for other in others:
        if (differs := runs != other.rle_id().to_numpy()).any():
            raise InputError(
                f"The sentences of {sides[1][0].table.name!r} end in other places, first at "
                f"{records.place(differs)}. Both files must hold the same sentences."
            )
    # A number that comes back after a whole sentence is a new sentence, as in a next document.
    if 2 * runs[-1] > len(runs) and first.n_unique() <= runs[-1]:
        number = first.rank("dense").to_numpy()
        order = np.argsort(number, kind="stable")
        return order, number[order].astype(np.int64)
    assert records.row is not None
    opens = _changes(runs) | _changes(records.row.astype(np.int64) // ROWS_PER_PART)
    for cluster in records.clusters:
        opens |= _changes(cluster.codes.astype(np.int64))
    return order, opens.cumsum()


def _filled_down(marks: pl.Series) -> pl.Series:
    """Give a sentence's name to all its rows, where only the first has it."""
    if marks.dtype.is_numeric():
        return marks.forward_fill().fill_null(-1)
    texts = cells.tidy(marks)
    return texts.replace("", None).forward_fill().fill_null("")


def _require_whole_sentences(tokens: Tokens) -> None:
    records, within = tokens.records, ~tokens.opens_sentence
    columns = (*records.by.values(), *records.folds)
    values = {f"The column {each.name!r}": each.codes for each in columns}
    amounts = {"The weight": records.weight, "The count": records.samples}
    for called, each in {**values, **amounts}.items():
        if each is None:
            continue
        own = np.nan_to_num(each[tokens.record], nan=-1)
        if (differs := _changes(own) & within).any():
            raise InputError(
                f"{called} changes within a sentence, in {tokens.place(int(differs.argmax()))}. "
                "Entities are counted by sentence, so give all its tokens the same value."
            )

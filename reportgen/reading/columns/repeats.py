"""Test whether the groups of a column hold the same samples."""

import math
import re
from collections.abc import Collection

import narwhals as nw
import numpy as np
import polars as pl

from reportgen.reading.records import Codes
from reportgen.reading.table import Table
from reportgen.stats.arrays import Floats

BEYOND_CHANCE = 13.0  # In bits: about one in 8,000.
_COMPARED_LABELS = 1_000
_COMPARED_GROUPS = 20
_WORTH_A_QUERY = 5_000  # In cells. Python numbers fewer before Polars has planned its query.


def codes_of(values: pl.Series) -> Codes:
    """Number the values from 0, in the order of their text."""
    if len(values) > _WORTH_A_QUERY:
        return values.cast(pl.String).fill_null("").rank("dense").to_numpy().astype(np.int64) - 1
    texts = [text or "" for text in values.cast(pl.String).to_list()]
    codes = {text: code for code, text in enumerate(sorted(set(texts)))}
    return np.fromiter(map(codes.get, texts), np.int64, len(texts))


def in_blocks(groups: Codes) -> bool:
    """Say whether each group's rows follow one another."""
    return bool(np.count_nonzero(np.diff(groups)) < np.count_nonzero(np.bincount(groups)))


def shared_sequence(groups: Codes, labels: Codes) -> float | None:
    """Return the evidence, in bits, that groups which start with the same labels are copies.

    It is None if they start differently.
    """
    present = np.flatnonzero(np.bincount(groups))[:_COMPARED_GROUPS]
    sequences = [labels[groups == group][:_COMPARED_LABELS] for group in present]
    if len(sequences) < 2:
        return None
    longest, *others = sorted(sequences, key=len, reverse=True)
    if any(not np.array_equal(each, longest[: len(each)]) for each in others):
        return None
    return sum(map(_irregularity, others))


def _irregularity(labels: Codes) -> float:
    """Measure a sequence in bits. One that is sorted or goes round in a cycle has none."""
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    counts = np.unique(labels, return_counts=True)[1]
    if len(starts) <= len(counts) + 1:
        return 0.0
    # The first and last runs of a cycle may be cut short.
    runs = list(zip(labels[starts].tolist(), np.diff(starts).tolist(), strict=False))[1:]
    periods = range(1, max(len(runs) // 2, len(counts)) + 1)
    if any(runs[period:] == runs[:-period] for period in periods):
        return 0.0
    entropy = -float(counts @ np.log2(counts / len(labels)))
    cuts = math.log2(math.comb(len(labels) - 1, len(starts) - 1))
    return min(entropy, cuts + len(starts) * math.log2(len(counts) - 1))


def equal_by_accident(counts: Floats, groups: int) -> float:
    """Return the evidence, in bits, that groups with these same counts of each class are copies.

    Round or equal counts give none, since a study may be designed to have them.
    """
    counts = np.sort(counts[counts >= 1])
    if len(counts) < 2 or np.gcd.reduce(counts.astype(np.int64)) >= min(5, counts[0]):
        return 0.0
    variances = counts[:-1] * (1 - counts[:-1] / counts.sum())
    return float((groups - 1) * np.log2(2 * np.pi * variances).sum() / 2)


def are_numbered(values: Collection[str]) -> bool:
    """Say whether values only count, as do 1, 2, 3 and A, B, C and part1, part2."""
    stems = {re.sub(r"[\d.]+$|(?<![^\W_])[A-Za-z]$", "", value) for value in values}
    return len(stems) == 1


def ids_repeat(
    table: Table, column: str, key: str, actual: str | None, sizes: Floats, mixed: float
) -> bool:
    """Say whether the groups share their ids, each as often and with the same actual label.

    `sizes` are the groups' rows, and `mixed` is the chance that two rows differ in their label.
    """
    rows = table.rows([column, key, *filter(None, [actual])]).select(
        part=nw.col(column),
        key=nw.col(key),
        label=nw.col(actual).cast(nw.String) if actual else nw.lit(""),
    )
    label, size, groups = nw.col("label"), nw.col("size"), nw.col("parts")
    in_group = rows.group_by("key", "part").agg(size=nw.len(), label=label.min())
    by_id = in_group.group_by("key").agg(
        parts=nw.len(), fewest=size.min(), most=size.max(), low=label.min(), high=label.max()
    )
    shared = by_id.filter((groups > 1) & (nw.col("fewest") == nw.col("most")))
    totals = shared.select(
        ids=nw.len(),
        pairs=(nw.col("most").cast(nw.Float64) * groups * (groups - 1) / 2).sum(),
        differing=(nw.col("low") != nw.col("high")).cast(nw.Int64).sum(),
    )
    ids, pairs, differing = (float(each or 0) for each in table.fetch(totals).row(0))
    possible = np.sort(sizes)[::-1] @ np.arange(len(sizes))
    # Rows that are numbered afresh in each group share their ids too, but not their labels.
    return bool(ids > 1 and pairs >= 0.8 * possible and differing <= 0.05 * mixed * ids)

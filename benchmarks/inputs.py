"""Seeded predictions files for the benchmarks, kept under work/ between runs."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

WORK = Path(__file__).resolve().parent / "work"
CHUNK_ROWS = 2_000_000


@dataclass(frozen=True)
class Shape:
    """What a file holds. Files that differ only in `model` predict the same samples."""

    rows: int
    classes: int = 2
    scores: bool = True
    slices: int = 0
    label_length: int = 0
    model: int = 0

    def label(self, index: int) -> str:
        """A number, or with `label_length` words that differ only at their end."""
        if not self.label_length:
            return str(index)
        return ("long label " * self.label_length)[: self.label_length - 6] + f"{index:_>6}"


def predictions_file(shape: Shape) -> Path:
    path = WORK / f"predictions-{'-'.join(str(int(part)) for part in astuple(shape))}.csv"
    if not path.exists():
        # A child's peak memory starts from its parent's, so the timing process must stay small.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(_write, shape, path).result()
    return path


def _write(shape: Shape, path: Path) -> None:
    WORK.mkdir(exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        for start in range(0, shape.rows, CHUNK_ROWS):
            _chunk(shape, start).write_csv(file, include_header=start == 0, float_precision=6)
    partial.replace(path)


def _chunk(shape: Shape, start: int) -> "pl.DataFrame":
    import numpy as np
    import polars as pl
    from scipy.special import expit

    rows = min(CHUNK_ROWS, shape.rows - start)
    samples = np.random.default_rng([0, start])
    model = np.random.default_rng([1, start, shape.model])
    columns = {}
    if shape.classes == 2:
        actual = (samples.random(rows) < 0.3).astype(np.int64)
        score = expit(model.normal(np.where(actual, 1.2, -2.8), 2)).round(6)
        predicted = (score >= 0.5).astype(np.int64)
        if shape.scores:
            columns["score"] = score
    else:
        actual = samples.integers(shape.classes, size=rows)
        # As with real models, most errors fall on a few similar classes.
        near, anywhere = model.integers(1, 4, rows), model.integers(shape.classes, size=rows)
        luck = model.random(rows)
        predicted = (actual + np.select([luck < 0.76, luck < 0.94], [0, near], anywhere)) % (
            shape.classes
        )
    if shape.slices:
        sites = np.array([f"site {index}" for index in range(shape.slices)])
        columns["site"] = sites[samples.integers(shape.slices, size=rows)]
    labels = pl.Series([shape.label(index) for index in range(shape.classes)])
    return pl.DataFrame({"actual": labels[actual], "predicted": labels[predicted], **columns})

"""The same samples give the same matrix in every format and shape."""

import gzip
import json
import random
from collections import Counter

import duckdb
import pandas as pd
import polars as pl
import pytest

from tests.reading.support import cells, tally_of

ALPHABETS = [
    ["0", "1"],
    ["2", "10", "33", "-4"],
    ["café", "thé", "猫", "big dog"],
    ['5" nail', "a,b", "x;y", "two\nlines", "<=50K", "it's"],
]


def samples(seed):
    chance = random.Random(seed)
    labels = ALPHABETS[seed % len(ALPHABETS)]
    pairs = [(label, label) for label in labels]
    # Some runs go past the rows that are sampled to find the columns.
    pairs += [tuple(chance.choices(labels, k=2)) for _ in range(chance.choice([12, 1500]))]
    chance.shuffle(pairs)
    return pl.DataFrame(pairs, ["actual", "predicted"], orient="row")


def saved(name, save):
    def form(frame, folder):
        save(frame, folder / name)
        return folder / name, {}

    return form


def as_json(shape):
    return saved("p.json", lambda frame, path: path.write_text(json.dumps(shape(frame))))


def as_pandas_json(orient):
    return saved("p.json", lambda frame, path: frame.to_pandas().to_json(path, orient=orient))


def as_csv(**dialect):
    return saved("p.csv", lambda frame, path: frame.write_csv(path, **dialect))


def as_parts(frame, folder):
    for index, part in enumerate(frame.iter_slices(len(frame) // 3)):
        part.write_parquet(folder / f"part-{index}.parquet")
    return folder, {}


def as_partitions(frame, folder):
    frame.write_parquet(folder, partition_by="actual")
    return folder, {}


def without_header(frame, folder):
    frame.write_csv(folder / "p.csv", include_header=False)
    return folder / "p.csv", {"no_header": True, "actual": 1, "predicted": 2}


def summed(role):
    def form(frame, folder):
        frame.group_by("actual", "predicted").len("k").write_csv(folder / "p.csv")
        return folder / "p.csv", {role: "k"}

    return form


def as_matrix(rows, columns, margins):
    def form(frame, folder):
        table = frame.to_pandas()
        pd.crosstab(table[rows], table[columns], margins=margins).to_csv(folder / "p.csv")
        return folder / "p.csv", {"matrix": rows}

    return form


def in_two_files(by_id):
    def form(frame, folder):
        frame = frame.with_row_index("id")
        truth = frame.sample(fraction=1, shuffle=by_id, seed=0) if by_id else frame
        truth.select("id", label="actual").write_parquet(folder / "t.parquet")
        frame.select("id", label="predicted").write_csv(folder / "p.csv")
        options = {"actual_file": folder / "t.parquet", "id": "id" if by_id else None}
        return folder / "p.csv", options

    return form


def among_other_rows(frame, folder):
    others = frame.with_columns(pl.col("predicted").reverse(), split=pl.lit("train"))
    pl.concat([others, frame.with_columns(split=pl.lit("test"))]).write_csv(folder / "p.csv")
    return folder / "p.csv", {"where": "split=test"}


FORMS = {
    "csv": as_csv(),
    "tsv": as_csv(separator="\t"),
    "windows": as_csv(separator=";", line_terminator="\r\n", include_bom=True),
    "old mac": as_csv(separator="|", line_terminator="\r"),
    "quoted": as_csv(separator=" ", quote_style="always"),
    "gzip": saved(
        "p.csv.gz", lambda f, path: path.write_bytes(gzip.compress(f.write_csv().encode()))
    ),
    "parquet": saved("p.parquet", pl.DataFrame.write_parquet),
    "arrow": saved("p.arrow", pl.DataFrame.write_ipc),
    "arrow stream": saved("p.arrow", pl.DataFrame.write_ipc_stream),
    "xlsx": saved("p.xlsx", pl.DataFrame.write_excel),
    "json lines": saved("p.jsonl", pl.DataFrame.write_ndjson),
    "json records": as_json(pl.DataFrame.to_dicts),
    "json lists": as_json(lambda frame: frame.to_dict(as_series=False)),
    "json under a key": as_json(lambda frame: {"tags": ["a"], "results": frame.to_dicts()}),
    **{f"json {each}": as_pandas_json(each) for each in ("columns", "index", "split", "table")},
    "parts": as_parts,
    "partitions": as_partitions,
    "no header": without_header,
    "count": summed("count"),
    "weight": summed("weight"),
    "matrix": as_matrix("actual", "predicted", margins=False),
    "turned matrix with totals": as_matrix("predicted", "actual", margins=True),
    "joined by id": in_two_files(by_id=True),
    "joined by line": in_two_files(by_id=False),
    "where": among_other_rows,
    "polars": lambda frame, _: (frame, {}),
    "lazy polars": lambda frame, _: (frame.lazy(), {}),
    "pandas": lambda frame, _: (frame.to_pandas(), {}),
    "pandas objects": lambda frame, _: (frame.to_pandas().astype(object), {}),
    "pandas categories": lambda frame, _: (frame.to_pandas().astype("category"), {}),
    "pyarrow": lambda frame, _: (frame.to_arrow(), {}),
    "duckdb": lambda frame, _: (duckdb.from_arrow(frame.to_arrow()), {}),
    "lists": lambda frame, _: (None, {"arrays": frame.to_dict(as_series=False)}),
    "numpy": lambda frame, _: (None, {"arrays": {each.name: each.to_numpy() for each in frame}}),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(8))
def test_the_matrix_is_the_same(form, seed, tmp_path):
    frame = samples(seed)
    data, options = FORMS[form](frame, tmp_path)
    assert cells(tally_of(data, **options)) == Counter(map(">".join, frame.rows()))

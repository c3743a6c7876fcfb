"""Write the seeded inputs that reading.py times."""

import gzip
import math
from functools import partial

import numpy as np
import polars as pl

UNUSED_COLUMNS = 200
MOST_CELLS = {"xlsx": 2_000_000, "json": 10_000_000, "jsonl": 10_000_000}
MOST_XLSX_ROWS = 100_000
FORMATS = ("csv", "csv.gz", "parquet", "arrow", "jsonl", "json", "xlsx", "folder")
CLASSES = ("anger", "fear", "joy", "love", "sadness")


def samples(rows):
    random = np.random.default_rng(0)
    is_spam = random.random(rows) < 0.3
    score = np.clip(random.normal(0.35 + 0.3 * is_spam, 0.2), 0, 1).round(6)
    labels = pl.Series(["legitimate mail", "unsolicited mail"])
    return pl.DataFrame(
        {
            "id": random.permutation(rows),
            "actual": labels.gather(is_spam.astype(int)),
            "predicted": labels.gather((score >= 0.5).astype(int)),
            "score": score,
            "n": random.integers(1, 9, rows),
            "w": random.random(rows).round(6),
            "site": "s" + pl.Series(random.integers(0, 100, rows)).cast(pl.String),
        }
    )


def save(frame, format, path):
    if format == "folder":
        path.mkdir()
        for at, part in enumerate(frame.iter_slices(len(frame) // 10)):
            part.write_csv(path / f"part-{at}.csv")
    elif format == "csv.gz":
        path.write_bytes(gzip.compress(frame.write_csv().encode(), 1))
    else:
        method = {"arrow": "ipc", "jsonl": "ndjson", "xlsx": "excel"}.get(format, format)
        getattr(frame, f"write_{method}")(path)
    return len(frame)


def labels(format, unused, rows, path):
    """Write two columns of labels, and fewer rows in the formats that are loaded whole."""
    rows = min(rows, MOST_CELLS.get(format, 10**12) // (2 + unused))
    frame = samples(min(rows, MOST_XLSX_ROWS) if format == "xlsx" else rows)
    others = (pl.col("n").alias(f"x{at}") for at in range(unused))
    return save(frame.select("actual", "predicted", *others), format, path)


def with_blank_lines(rows, path):
    """Write a wide file with an empty line in the middle and one at the end."""
    labels("csv", UNUSED_COLUMNS, rows, path)
    text = path.read_bytes()
    middle = text.index(b"\n", len(text) // 2)
    path.write_bytes(b"".join([text[:middle], b"\n", text[middle:], b"\n"]))
    return rows


def with_late_key(rows, path):
    """Write a JSON document whose last record has a key of its own."""
    rows = labels("json", 0, rows, path)
    path.write_bytes(path.read_bytes().removesuffix(b"}]") + b',"retried":true}]')
    return rows


def features(rows, path):
    """Write a fifth of the rows, with the labels behind 200 columns of fractions and text."""
    frame, random = samples(rows // 5), np.random.default_rng(1)
    numbers = pl.DataFrame(random.normal(size=(len(frame), UNUSED_COLUMNS - 1)).round(4))
    note = pl.format('seen at {}, "twice"', "site").alias("note")
    return save(numbers.hstack(frame.select(note, "actual", "predicted")), "csv", path)


def many_columns(rows, path):
    """Write 200 rows, with a column for every 50 rows that were asked for."""
    numbers = pl.DataFrame(np.random.default_rng(1).random((200, rows // 50)).round(4))
    return save(samples(200).select("actual", "predicted").hstack(numbers), "csv", path)


def matrix(rows, path):
    """Write a dense matrix of nine cells for each row asked for: a million make 3,000 classes."""
    size = 3 * math.isqrt(rows)
    counts = np.random.default_rng(0).integers(1, 20, (size, size)) + 5000 * np.eye(size, dtype=int)
    names = [f"class {at}" for at in range(size)]
    return save(pl.DataFrame(counts, names).insert_column(0, pl.Series("", names)), "csv", path)


def nested(shape, format, rows, path):
    """Write a fifth of the rows, with five classes whose scores share a cell."""
    random = np.random.default_rng(0)
    scores = random.dirichlet(np.ones(len(CLASSES)), rows // 5)
    actual = (scores * random.random(scores.shape)).argmax(axis=1)
    names, ranked = pl.Series(CLASSES), np.argsort(-scores)
    if shape == "one-hot":
        bits = np.eye(len(CLASSES), dtype=int)
        columns = {"actual": bits[actual], "predicted": bits[ranked[:, 0]]}
    elif shape == "lists":
        columns = {"actual": actual, "scores": scores}
    elif shape == "structs":
        columns = {"actual": names[actual], "scores": pl.DataFrame(scores, CLASSES).to_struct()}
    else:
        pairs = {"label": names[ranked.ravel()], "score": np.sort(scores)[:, ::-1].ravel()}
        output = pl.DataFrame(pairs).to_struct().reshape(scores.shape)
        columns = {"actual": names[actual], "prediction": output}
    frame = pl.DataFrame(columns).with_columns(pl.selectors.array().arr.to_list())
    if format == "csv":  # pandas writes such cells as Python prints them.
        frame = pl.DataFrame({each.name: list(map(str, each.to_list())) for each in frame})
    return save(frame, format, path)


def some_columns(names, rows, path):
    return save(samples(rows).select(names.split()), "csv", path)


def two_files(ours, theirs, ids, rows, path):
    """Write the input and `other.csv`, whose rows are in the same order only for `ordered` ids."""
    frame = samples(rows)
    if ids == "text":
        frame = frame.with_columns(id=pl.format("scans/{}/image_{}.png", "site", "id"))
    other = frame if ids == "ordered" else frame.sort("id")
    other.select(theirs.split()).write_csv(path.with_name("other.csv"))
    return save(frame.select(ours.split()), "csv", path)


# Each case's writer, which returns the rows that it wrote, and the options to read it with.
CASES = {
    **{format: (partial(labels, format, 0), {}) for format in FORMATS},
    **{f"wide.{format}": (partial(labels, format, UNUSED_COLUMNS), {}) for format in FORMATS},
    "wide-blank-lines.csv": (with_blank_lines, {}),
    "wide-features.csv": (features, {}),
    "many-columns": (many_columns, {}),
    "matrix": (matrix, {"matrix": "actual"}),
    **{
        f"{shape}.{format}": (partial(nested, shape, format), {})
        for shape in ("lists", "structs", "pipeline", "one-hot")
        for format in ("json", "jsonl", "parquet", "csv")
        if (shape, format) != ("structs", "csv")
    },
    "pipeline.python": (partial(nested, "pipeline", "json"), {}),
    "late-key.json": (with_late_key, {}),
    "scores": (partial(some_columns, "actual predicted score"), {}),
    "count": (partial(some_columns, "actual predicted n"), {"count": "n"}),
    "weight": (partial(some_columns, "actual predicted w"), {"weight": "w"}),
    "where": (partial(some_columns, "actual predicted site"), {"where": "site=s1"}),
    "by-site": (partial(some_columns, "actual predicted site"), {"by": "site"}),
    "by-number": (partial(some_columns, "actual predicted w"), {"by": "w"}),
    "join-by-line": (
        partial(two_files, "predicted", "id actual", "ordered"),
        {"actual_file": "other.csv"},
    ),
    **{
        f"{name}-{ids}-ids": (partial(two_files, ours, theirs, ids), {"id": "id", **options})
        for name, ours, theirs, options in (
            ("join", "id predicted", "id actual", {"actual_file": "other.csv"}),
            ("compare", "id actual predicted", "id actual predicted", {}),
        )
        for ids in ("ordered", "shuffled", "text")
    },
}

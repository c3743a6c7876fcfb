"""Time each feature against the plain report, through the command and Python, small and large."""

import argparse
import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from inputs import WORK
from timing import REPORTGEN, Command, in_turn, print_heading, print_row, run

API_SCRIPT = """
import json, sys, reportgen
document, output, options, *inputs = sys.argv[1:]
read = reportgen.compare if document == "compare" else reportgen.evaluate
read(*inputs, **json.loads(options)).save(output, document=document)
"""
OLD_RESULTS, ERRORS = str(WORK / "old.json"), str(WORK / "errors.csv")
# Each feature's command, and its options as Python keywords.
FEATURES = {
    "plain": ("report", {}),
    "--cluster": ("report", {"cluster": "household"}),
    "--fold": ("report", {"fold": "part"}),
    "--interval classic": ("report", {"interval": "classic"}),
    "a threshold for a target": ("report", {"threshold": "recall>=0.9"}),
    "--tune-on": ("report", {"threshold": "f1", "tune_on": "OTHER"}),
    "--by, 12 slices": ("report", {"by": "region"}),
    "--by a number": ("report", {"by": "income"}),
    "--by a date": ("report", {"by": "seen"}),
    "--by auto": ("report", {"by": "auto"}),
    "--where a range": ("report", {"where": "income>=30000"}),
    "--errors": ("report", {"errors": ERRORS}),
    "--baseline": ("report", {"baseline": OLD_RESULTS}),
    "--brief": ("report", {"brief": True}),
    "stored results": ("stored", {}),
    "compare by --id": ("compare", {"id": "key"}),
    "compare in clusters": ("compare", {"id": "key", "cluster": "household"}),
    "card": ("card", {}),
    "cheatsheet in German": ("cheatsheet", {"lang": "de"}),
}


def write_models(rows: int, paths: list[Path]) -> None:
    import numpy as np
    import polars as pl

    random = np.random.default_rng(rows)
    actual = random.random(rows) < 0.15
    samples = pl.DataFrame(
        {
            "key": random.permutation(rows),
            "actual": np.where(actual, "yes", "no"),
            "household": random.integers(rows // 10, size=rows),
            "part": random.integers(5, size=rows),
            "region": np.char.add("region ", random.integers(12, size=rows).astype(str)),
            "income": random.lognormal(10.5, 0.5, rows).round(2),
            "seen": np.datetime64("2024-01-01") + random.integers(700, size=rows),
        }
    )
    for gap, path in zip((3.0, 3.2), paths, strict=True):
        logit = random.normal(gap * actual - 3, 1.7)
        samples.with_columns(score=(1 / (1 + np.exp(-logit))).round(7)).write_csv(path)


def commands(feature: str, files: list[Path]) -> list[Command]:
    document, options = FEATURES[feature]
    options = {name: str(files[1]) if each == "OTHER" else each for name, each in options.items()}
    inputs = {"compare": files, "stored": [OLD_RESULTS]}.get(document, files[:1])
    document, output = document.replace("stored", "report"), WORK / "feature.html"
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    return [
        [REPORTGEN, document, *inputs, "-o", output, *flags],
        [sys.executable, "-c", API_SCRIPT, document, output, json.dumps(options), *inputs],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 1_000_000])
    parser.add_argument("--only", default="", help="keep the features with this text")
    parser.add_argument("--repeats", type=int, default=1)
    arguments = parser.parse_args()
    WORK.mkdir(exist_ok=True)
    print_heading(["Feature", "Rows", "Command", "Memory", "Python", "Memory"], arguments.repeats)
    for rows in arguments.rows:
        files = [WORK / f"features-{rows}-{model}.csv" for model in ("old", "new")]
        # A child's peak memory starts from its parent's, so this process must stay small.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(write_models, rows, files).result()
        run([REPORTGEN, "report", files[1], "-o", OLD_RESULTS])
        for feature in (each for each in FEATURES if arguments.only in each):
            command, python = in_turn(commands(feature, files), arguments.repeats)
            print_row([feature, f"{rows:,}", *command.cells(), *python.cells()])


if __name__ == "__main__":
    main()

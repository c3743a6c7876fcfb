"""Time reading alone, in each format and shape: python benchmarks/reading.py [ROWS]... [CASE]...

A CASE may be a pattern, such as 'wide*'. Each reading runs in a process of its own, after the
imports, and reports its peak memory. pandas reads the wide CSV files too, with `usecols`, and two
cases also go through the whole command.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from fnmatch import fnmatch
from functools import partial
from importlib import import_module
from pathlib import Path

from reading_inputs import CASES

from reportgen.options import Options
from reportgen.reading import read, read_models


def peak_megabytes():
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, ru_maxrss starts from the parent's peak.
        return int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 2**20


def readers_of(case):
    if case in ("matrix", "many-columns"):
        return ["reading", "command"]
    return ["reading", "pandas"] if fnmatch(case, "wide*.csv") else ["reading"]


def job_of(case, reader):
    name, options = f"input.{case}", Options().updated(CASES[case][1])
    if reader == "pandas":
        import pandas as pd

        return partial(pd.read_csv, name, usecols=["actual", "predicted"])
    if reader == "command":
        from reportgen.cli import main

        flags = (f"--{option}={value}" for option, value in CASES[case][1].items())
        sys.argv[1:] = ["report", name, "-o", "report.html", *flags]
        return main
    for module in ("comparison_pipeline", "tasks.masks", "tasks.entities", "tasks.multilabel"):
        import_module(f"reportgen.reading.{module}")
    if case.endswith(".python"):
        return partial(read, json.loads(Path(name).read_text()), options)
    if case.startswith("compare"):
        return partial(read_models, [name, "other.csv"], options)
    return partial(read, name, options)


def measure(case, reader):
    job = job_of(case, reader)
    start, start_cpu = time.perf_counter(), time.process_time()
    try:
        job()
    except SystemExit as stop:  # The command ends so.
        if stop.code:
            raise
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - start_cpu
    print(f"{seconds:.2f} | {cpu_seconds:.2f} | {peak_megabytes()}")


def main(arguments):
    sizes = [int(each) for each in arguments if each.isdigit()] or [1_000, 1_000_000]
    patterns = [each for each in arguments if not each.isdigit()] or ["*"]
    print("| input | rows | seconds | CPU seconds | peak MB |\n|---|--:|--:|--:|--:|")
    for case in (case for case in CASES if any(fnmatch(case, each) for each in patterns)):
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                rows = CASES[case][0](size, Path(folder, f"input.{case}"))
                for reader in readers_of(case):
                    command = [sys.executable, Path(__file__).resolve(), "--measure", case, reader]
                    output = subprocess.check_output(command, cwd=folder, text=True)
                    name = case if reader == "reading" else f"{case}, {reader}"
                    print(f"| {name} | {rows:,} | {output.splitlines()[-1]} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*sys.argv[2:])
    else:
        main(sys.argv[1:])

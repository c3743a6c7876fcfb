"""Timing whole processes, and printing the results as Markdown."""

import os
import platform
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

REPORTGEN = Path(sysconfig.get_path("scripts")) / "reportgen"
_ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def cells(self) -> list[str]:
        return [f"{self.seconds:.2f} s", f"{self.megabytes:,.0f} MB"]


def run(command: Command) -> Cost:
    """Wall time and peak resident memory. A command that fails ends the benchmark."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=log, stderr=log, env=_ENVIRONMENT) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if status:
            log.seek(0)
            code = os.waitstatus_to_exitcode(status)
            sys.exit(f"{' '.join(map(str, command))} ended with status {code}:\n{log.read()}")
    return Cost(seconds, usage.ru_maxrss * _MAXRSS_BYTES / 1e6)


def in_turn(commands: Sequence[Command], repeats: int) -> list[Cost]:
    """Each command's median time and highest peak. Taking turns spreads any drift evenly."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(
            statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)
        )
        for costs in zip(*rounds, strict=True)
    ]


def print_heading(columns: Sequence[str], repeats: int) -> None:
    print(
        f"\nMedian of {repeats}; Python {platform.python_version()} on {platform.system()} "
        f"{platform.machine()}, {os.cpu_count()} cores.\n"
    )
    print_row(columns)
    print_row(["---"] * len(columns))


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def against_target(target: str, met: bool) -> str:
    return f"{target}, {'met' if met else '**missed**'}"

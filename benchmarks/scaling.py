"""Time each command and output at a usual size and at ten times that, to find what grows."""

import argparse
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inputs import WORK, Shape, predictions_file
from timing import REPORTGEN, Command, against_target, in_turn, print_heading, print_row, run

from reportgen.copying import replace

COMMANDS = ["report", "cheatsheet", "card", "compare", "api"]
FORMATS = ["html", "pdf", "md", "json"]
API_SCRIPT = """
import sys, reportgen
source, output, *by = sys.argv[1:]
reportgen.evaluate(source, by=by).save(output)
"""
MEMORY_CASES = [
    ("labels only", Shape(100_000_000, scores=False), 600),
    ("one score column", Shape(10_000_000), 1000),
]


@dataclass(frozen=True)
class Job:
    shape: Shape
    models: int = 2

    def command(self, name: str, extension: str) -> Command:
        output = WORK / f"{name}.{extension}"
        by = ["site"] if self.shape.slices else []
        sources: list[Path] = [
            predictions_file(replace(self.shape, model=model))
            for model in range(self.models if name == "compare" else 1)
        ]
        if name == "api":
            return [sys.executable, "-c", API_SCRIPT, *sources, output, *by]
        return [REPORTGEN, name, *sources, "-o", output, *(f"--by={column}" for column in by)]


# Each dimension's usual size, and the job at a given size.
DIMENSIONS: dict[str, tuple[int, Callable[[int], Job]]] = {
    "rows": (100_000, lambda size: Job(Shape(size))),
    "classes": (100, lambda size: Job(Shape(50_000, classes=size))),
    "many-classes": (2_000, lambda size: Job(Shape(200_000, classes=size))),
    "slices": (10, lambda size: Job(Shape(100_000, slices=size))),
    "models": (2, lambda size: Job(Shape(10_000), models=size)),
    "label-length": (20, lambda size: Job(Shape(10_000, classes=10, label_length=size))),
}


def applies(dimension: str, command: str) -> bool:
    if dimension == "models":
        return command == "compare"
    return (dimension, command) != ("slices", "cheatsheet")


def print_growth(arguments: argparse.Namespace) -> None:
    columns = ["Dimension", "Command", "Output", "Time", "Memory", "Time at 10×", "Memory at 10×"]
    print_heading([*columns, "Growth"], arguments.repeats)
    cases = itertools.product(arguments.dimensions, arguments.commands, arguments.formats)
    for dimension, name, extension in cases:
        if applies(dimension, name):
            size, job = DIMENSIONS[dimension]
            commands = [job(size * factor).command(name, extension) for factor in (1, 10)]
            usual, large = in_turn(commands, arguments.repeats)
            case = [f"{dimension}, from {size:,}", name, extension]
            growth = f"{large.seconds / usual.seconds:.1f}×"
            print_row([*case, *usual.cells(), *large.cells(), growth])


def print_memory(repeats: int) -> None:
    print_heading(["Input", "Time", "Memory", "Target"], repeats)
    for name, shape, limit in MEMORY_CASES:
        (cost,) = in_turn([Job(shape).command("report", "html")], repeats)
        verdict = against_target(f"under {limit:,} MB", cost.megabytes < limit)
        print_row([f"{shape.rows:,} rows, {name}", *cost.cells(), verdict])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dimensions", nargs="+", choices=DIMENSIONS, default=list(DIMENSIONS))
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument(
        "--memory", action="store_true", help="run the memory cases instead (530 MB of input)"
    )
    arguments = parser.parse_args()
    # Untimed runs compile the bytecode and fill the font caches.
    for extension in arguments.formats:
        run(Job(Shape(600)).command("report", extension))
    if arguments.memory:
        print_memory(arguments.repeats)
    else:
        print_growth(arguments)


if __name__ == "__main__":
    main()

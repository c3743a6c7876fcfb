"""Time the command with and without each thing that it does only for speed."""

import sys

from inputs import WORK, Shape, predictions_file
from timing import in_turn, print_heading, print_row, run

REPEATS = 5
COMMAND = "{}\nfrom reportgen.cli import main\nmain()"
ONE_CORE = "import os; os.sched_getaffinity = lambda _: {0}"
# A new folder holds no compiled templates.
NO_CACHE = "import tempfile; tempfile.tempdir = (own := tempfile.TemporaryDirectory()).name"
COLLECTING = "import gc; gc.disable = gc.freeze = lambda: None"
# Each measure, the code that turns it off, and a job that it serves.
MEASURES = [
    ("a second process", ONE_CORE, Shape(600), "html"),
    ("a second process", ONE_CORE, Shape(600), "pdf"),
    ("compiled templates", NO_CACHE, Shape(600), "html"),
    ("no garbage collection", COLLECTING, Shape(600), "html"),
    ("no garbage collection", COLLECTING, Shape(600), "pdf"),
]


def main() -> None:
    print_heading(["Measure", "Job", "With", "Without", "Saved"], REPEATS)
    for name, off, shape, format in MEASURES:
        arguments = ["report", predictions_file(shape), "-o", WORK / f"measure.{format}"]
        commands = [[sys.executable, "-c", COMMAND.format(code), *arguments] for code in ("", off)]
        run(commands[0])
        on, without = (each.seconds for each in in_turn(commands, REPEATS))
        job = f"{shape.rows:,} rows, {format.upper()}"
        print_row([name, job, f"{on:.2f} s", f"{without:.2f} s", f"{1 - on / without:.0%}"])


if __name__ == "__main__":
    main()

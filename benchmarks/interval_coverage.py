"""How often nominal 95% intervals hold the true value, and how often a slice is wrongly named.

    python benchmarks/interval_coverage.py [--trials 300] [--detail] [--only TEXT] [part ...]

Prints Markdown tables. A case is one metric in one setting, and its coverage counts the trials
where the metric has an interval. Its width is the median width over that of the middle 95% of the
estimates themselves, so about 1 is as narrow as a valid interval can be.

Every coverage_*.py beside this file adds rows through its PARTS, which maps a part's name to a
function that yields Settings.
"""

import argparse
import importlib
import itertools
import math
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from coverage_settings import SETTINGS, class_shares, draw_joint, joint_cells

from reportgen.stats.slices import worse_than_rest
from reportgen.task import Task

PARTS = {
    name: part
    for path in sorted(Path(__file__).parent.glob("coverage_*.py"))
    for name, part in importlib.import_module(path.stem).PARTS.items()
}
TARGET = 0.92
# These standards are used as published, and get rows of their own.
SCORE_METHODS = {"wilson": "Wilson", "koopman": "Koopman", "tango": "Tango"}
# These are known to dip where about one sample is expected.
MAY_DIP = ("Wilson", "Koopman")
# A few hundred trials cannot tell 94% from 91%, so a setting in doubt gets more rounds.
IN_DOUBT = 0.93
MOST_ROUNDS = 8
# A metric that is nearly always undefined in a setting says nothing about coverage there.
FEWEST_INTERVALS = 0.2


@dataclass(frozen=True)
class Case:
    group: str
    metric: str
    setting: str
    score_method: str
    coverage: float
    defined: float
    width: float
    trials: int
    subset: str

    @property
    def is_settled(self):
        """Say whether the case clears the target, or misses it by three standard errors."""
        error = math.sqrt(TARGET * (1 - TARGET) / self.trials)
        return self.score_method in MAY_DIP or not TARGET - 3 * error < self.coverage < IN_DOUBT


def simulate(setting, trials):
    random = np.random.default_rng(list(f"{setting.group} {setting.name}".encode()))
    runs = []
    for _ in range(MOST_ROUNDS):
        runs += setting.run(random, trials)
        cases = list(judge(setting, runs))
        if all(case.is_settled for case in cases):
            break
    return cases


def judge(setting, runs):
    for metric, truth in setting.truth.items():
        found = [each for run in runs if (each := run[metric]).low is not None]
        defined = len(found) / len(runs)
        if truth.value is None or defined < FEWEST_INTERVALS:
            continue
        ends = np.array([(each.value, each.low, each.high) for each in found], float)
        # An infinite ratio has a lower limit alone.
        value, low, high = np.where(np.isnan(ends), sys.float_info.max, ends).T
        coverage = np.mean((low - 1e-12 <= truth.value) & (truth.value <= high + 1e-12))
        least, most = np.quantile(value, [0.025, 0.975])
        has_spread = 1e-12 < most - least < 1e100
        width = np.median(np.minimum(high - low, 1e100)) / (most - least) if has_spread else np.nan
        score_method = SCORE_METHODS.get(found[0].method, "")
        yield Case(
            setting.group,
            metric,
            setting.name,
            score_method,
            coverage,
            defined,
            width,
            len(found),
            setting.subset,
        )


def print_row(*columns):
    print("|", " | ".join(map(str, columns)), "|", flush=True)


def print_header(*columns):
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_coverage(cases, detail):
    groups = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.score_method):
        row = ", ".join(filter(None, [case.group, case.score_method]))
        groups[row].append(case)
        if case.subset:
            groups[f"{row}, {case.subset}"].append(case)
    for group, members in groups.items():
        worst = min(members, key=lambda case: case.coverage)
        widest = max(members, key=lambda case: np.nan_to_num(case.width))
        short = [case for case in members if case.coverage < TARGET]
        print_row(
            group,
            len(members),
            len(short),
            f"{np.median([case.coverage for case in members]):.1%}",
            f"{worst.coverage:.1%}",
            f"{np.nanmedian([case.width for case in members]):.2f}",
            f"{widest.width:.2f}",
            f"`{worst.metric}`: {worst.setting}",
            f"`{widest.metric}`: {widest.setting}",
        )
        for case in short if detail and worst.score_method not in MAY_DIP else ():
            print(
                f"  {case.coverage:.1%} {case.metric}: {case.setting}; {case.defined:.0%} defined"
            )


def print_metrics(cases):
    metrics = defaultdict(list)
    for case in cases:
        metrics[case.metric].append(case)
    for metric, members in metrics.items():
        lowest = min(case.coverage for case in members)
        width = np.nanmedian([case.width for case in members])
        print(f"  {metric}: lowest {lowest:.1%}, width {width:.2f}")


def print_false_alarms(trials):
    """Every slice comes from one population."""
    print_header("groups", "samples each", "accuracy", "slice")
    random = np.random.default_rng(0)
    for groups, samples, accuracy in itertools.product((2, 10, 100), (20, 2000), (0.6, 0.95)):
        by_slice = joint_cells(class_shares(2, 4), accuracy, 0).cumsum()
        alarms = 0
        for _ in range(trials):
            slices = [draw_joint(random, by_slice, 2, samples) for _ in range(groups)]
            matrices = [each.matrix(each.model) for each in slices]
            alarms += bool(worse_than_rest([matrices], Task.BINARY, SETTINGS))
        print_row(groups, samples, accuracy, f"{alarms / trials:.1%}")


def main():
    everything = [*PARTS, "false_alarms"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=everything, help=", ".join(everything))
    parser.add_argument("--trials", type=int, default=300, help="in each round")
    parser.add_argument("--detail", action="store_true", help="list each case under the target")
    parser.add_argument("--metrics", action="store_true", help="sum up each metric of a part")
    parser.add_argument("--only", default="", help="keep the rows or settings with this text")
    arguments = parser.parse_args()
    parts = [PARTS[name] for name in arguments.parts if name != "false_alarms"]
    if parts:
        numbers = "cases", "under 92%", "median", "lowest", "width", "worst width"
        print_header("intervals", *numbers, "lowest case", "widest case")
    for part in parts:
        start = time.process_time()
        chosen = (each for each in part() if arguments.only in f"{each.group}: {each.name}")
        cases = [case for setting in chosen for case in simulate(setting, arguments.trials)]
        print_coverage(cases, arguments.detail)
        if arguments.metrics:
            print_metrics(cases)
        print(f"{time.process_time() - start:.0f} CPU seconds", file=sys.stderr)
    if "false_alarms" in arguments.parts:
        print()
        print_false_alarms(arguments.trials)


if __name__ == "__main__":
    main()

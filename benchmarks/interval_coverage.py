"""How often nominal 95% intervals hold the true value, and how often a slice is wrongly named.

    python benchmarks/interval_coverage.py [--trials 1000] [--detail] [part ...]

Prints Markdown tables. A setting's coverage counts the trials where the metric has an interval.
Its width is the median width over that of the middle 95% of the estimates themselves, so about 1
is as narrow as a valid interval can be.
"""

import argparse
import itertools
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtri, softmax

from reportgen.stats.count_metrics import COUNT_METRICS
from reportgen.stats.decisions import at_prevalence, expected_cost
from reportgen.stats.joint import Joint, PairedScores
from reportgen.stats.matrix import Matrix
from reportgen.stats.measure import Settings, measure_scores, measure_slices
from reportgen.stats.paired import differences, score_differences, worse_classes, worse_slices
from reportgen.stats.ranking import many_class_scores, two_class_scores
from reportgen.stats.slices import worse_than_rest

SETTINGS = Settings(beta=2, ordinal=True)
TARGET = 0.92
SKEWS = (1, 50)
ACCURACIES = (0.6, 0.9, 0.99)
AUCS = (0.65, 0.9, 0.99)
SIZES = {2: (20, 50, 200, 1000, 10_000), 4: (40, 200, 10_000), 20: (200, 1000, 10_000)}
SIZES[100] = (1000, 2000, 10_000)
POPULATION = 1e15
LARGE_SAMPLE = 4_000_000
# A metric that is nearly always undefined in a setting says nothing about coverage there.
FEWEST_INTERVALS = 0.2


@dataclass(frozen=True)
class Result:
    group: str
    metric: str
    setting: str
    coverage: float
    too_low: float
    width: float


def class_shares(classes, skew):
    """Falling evenly on a log scale, with the rarest class first."""
    shares = np.geomspace(1, skew, classes)
    return shares / shares.sum()


def confusions(classes, accuracy):
    """P(predicted | actual). Classes differ in difficulty, and half the errors go next door."""
    error = (1 - accuracy) * np.linspace(1.25, 0.75, classes)
    same = np.eye(classes)
    next_door = same[[*range(1, classes), classes - 2]]
    wrong = (1 - same) / (classes - 1) / 2 + next_door / 2
    return same * (1 - error[:, None]) + wrong * error[:, None]


def generator(*names):
    return np.random.default_rng(list(" ".join(names).encode()))


def simulate(group, setting, truth, trial, trials):
    """Run one setting. `trial` takes a random generator and gives estimates by name."""
    random = generator(group, setting)
    return judge(group, setting, truth, [trial(random) for _ in range(trials)])


def judge(group, setting, truth, runs):
    for name, true in truth.items():
        found = [run[name] for run in runs if run[name].low is not None]
        if true.value is None or len(found) < FEWEST_INTERVALS * len(runs):
            continue
        value, low, high = np.array([(each.value, each.low, each.high) for each in found]).T
        needed = np.diff(np.quantile(value, [0.025, 0.975]))[0]
        too_low, too_high = high < true.value - 1e-12, low > true.value + 1e-12
        yield Result(
            group + (": Wilson" if found[0].method == "wilson" else ""),
            name,
            setting,
            1 - np.mean(too_low | too_high),
            np.mean(too_low),
            np.median(high - low) / needed if needed else np.nan,
        )


def count_settings():
    for classes, sizes in SIZES.items():
        for samples, skew, accuracy in itertools.product(sizes, SKEWS, ACCURACIES):
            setting = f"{classes} classes, n={samples}, 1:{skew}, accuracy {accuracy}"
            yield setting, classes, samples, class_shares(classes, skew), accuracy


def counts(trials):
    for setting, classes, samples, shares, accuracy in count_settings():
        cells = shares[:, None] * confusions(classes, accuracy)
        random = generator(setting)
        tables = (random.multinomial(samples, cells.ravel()) for _ in range(trials))
        matrices = [Matrix.from_rows(cells * POPULATION)]
        matrices += [Matrix.from_rows(table.reshape(cells.shape)) for table in tables]
        truth, *runs = measure_slices(matrices, SETTINGS)
        yield from judge(f"{classes} classes", setting, truth, runs)
        if classes > 2:
            truth, *runs = measure_slices([each.against_rest(0) for each in matrices], SETTINGS)
            own = {metric.id: truth[metric.id] for metric in COUNT_METRICS}
            yield from judge("rarest class", setting, own, runs)


def decisions(trials):
    def measure(table):
        matrix = Matrix.from_rows(table.reshape(2, 2))
        cost = expected_cost(matrix, 1, 10, SETTINGS)
        return {"expected_cost": cost, **at_prevalence(matrix, 0.01, SETTINGS)}

    for setting, classes, samples, shares, accuracy in count_settings():
        if classes == 2:
            cells = (shares[:, None] * confusions(2, accuracy)).ravel()
            runs = [
                measure(table) for table in generator(setting).multinomial(samples, cells, trials)
            ]
            yield from judge("cost, other prevalence", setting, measure(cells * POPULATION), runs)


def weights(trials):
    """Classes sampled equally often and weighted back to 1:50, and weights that are only noise."""
    for classes, samples, accuracy, kind in itertools.product(
        (2, 4), (200, 2000), ACCURACIES, ("by class", "log-normal")
    ):
        shares = class_shares(classes, 50 if kind == "by class" else 1)
        given = confusions(classes, accuracy)

        def trial(random, classes=classes, samples=samples, shares=shares, given=given, kind=kind):
            actual = random.integers(classes, size=samples)
            predicted = (random.random((samples, 1)) > given.cumsum(axis=1)[actual]).sum(axis=1)
            weight = shares[actual] if kind == "by class" else random.lognormal(0, 0.7, samples)
            return Matrix.of(classes, actual, predicted, weight, weight**2)

        setting = f"{classes} classes, n={samples}, {kind}, accuracy {accuracy}"
        everyone = Matrix.from_rows(shares[:, None] * given * POPULATION)
        random = generator(setting)
        truth, *runs = measure_slices([everyone, *(trial(random) for _ in range(trials))], SETTINGS)
        yield from judge("weighted", setting, truth, runs)


def joint_cells(shares, accuracy, fewer_errors):
    """P(actual, baseline, model). The model repeats 70% of the baseline's predictions."""
    classes = len(shares)
    baseline = confusions(classes, accuracy)
    fresh = confusions(classes, 1 - (1 - accuracy) * (1 - fewer_errors))
    follows = 0.7 * np.eye(classes)[None] + 0.3 * fresh[:, None, :]
    return shares[:, None, None] * baseline[:, :, None] * follows


def draw_joint(random, running, classes, samples):
    drawn = np.searchsorted(running, random.random(samples) * running[-1])
    cells, count = np.unique(drawn, return_counts=True)
    return Joint(classes, *np.unravel_index(cells, (classes,) * 3), count.astype(float))


def paired(trials):
    for setting, classes, samples, shares, accuracy in count_settings():
        cells = joint_cells(shares, accuracy, 0.8)
        running = cells.cumsum()

        def trial(random, running=running, classes=classes, samples=samples):
            return differences(draw_joint(random, running, classes, samples), SETTINGS)

        everyone = Joint(classes, *np.nonzero(cells), cells[cells > 0] * POPULATION)
        truth = differences(everyone, SETTINGS)
        yield from simulate(f"paired, {classes} classes", setting, truth, trial, trials)


def draw_scores(random, samples, prevalence, auc, boldness=1.0):
    """Normal scores as probabilities, for a baseline and a model that sees a little more."""
    is_positive = random.random(samples) < prevalence
    noise, other = random.standard_normal((2, samples))
    gap = np.sqrt(2) * ndtri(auc)
    prior = np.log(prevalence / (1 - prevalence))
    return is_positive, *(
        expit(boldness * (prior + apart * (error + apart * (is_positive - 0.5))))
        for apart, error in ((gap, noise), (1.15 * gap, 0.8 * noise + 0.6 * other))
    )


def score_settings():
    for skew, auc, boldness in itertools.product(SKEWS, AUCS, (1, 2)):
        kind = "calibrated" if boldness == 1 else "overconfident"
        yield f"1:{skew}, AUC {auc}, {kind}", (1 / (1 + skew), auc, boldness)


def scored(group, measure, trials):
    for setting, model in score_settings():
        truth = measure(*draw_scores(np.random.default_rng(0), LARGE_SAMPLE, *model))
        for samples in SIZES[2]:

            def trial(random, samples=samples, model=model):
                return measure(*draw_scores(random, samples, *model))

            yield from simulate(group, f"n={samples}, {setting}", truth, trial, trials)


def scores(trials):
    def measure(is_positive, score, _):
        return measure_scores(two_class_scores(score, is_positive, probabilities=True), SETTINGS)

    return scored("scores, 2 classes", measure, trials)


def paired_scores(trials):
    def measure(*rows):
        return score_differences(PairedScores(*rows), SETTINGS)

    return scored("paired scores", measure, trials)


def class_scores(trials):
    for classes, skew, auc in itertools.product((4, 20), SKEWS, AUCS):
        shares, gap = class_shares(classes, skew), np.sqrt(2) * ndtri(auc)

        def trial(random, samples, shares=shares, gap=gap):
            actual = random.choice(len(shares), samples, p=shares)
            signal = random.standard_normal((samples, len(shares)))
            signal[np.arange(samples), actual] += gap
            table = softmax(gap * signal + np.log(shares), axis=1)
            return measure_scores(many_class_scores(table, actual, probabilities=True), SETTINGS)

        truth = trial(np.random.default_rng(0), LARGE_SAMPLE // 4)
        for samples in (10 * classes, 100 * classes):
            setting = f"n={samples}, 1:{skew}, AUC {auc}"
            yield from simulate(
                f"scores, {classes} classes",
                setting,
                truth,
                lambda random, samples=samples, trial=trial: trial(random, samples),
                trials,
            )


def false_alarms(trials):
    print("| slices or classes | samples each | accuracy | slice | paired slice | paired class |")
    print("|---|---|---|---|---|---|")
    random = np.random.default_rng(0)
    shares = class_shares(2, 4)
    for slices, samples, accuracy in itertools.product((2, 10, 100), (20, 2000), (0.6, 0.95)):
        running = joint_cells(shares, accuracy, 0).cumsum()
        by_class = joint_cells(class_shares(slices, 1), accuracy, 0).cumsum()
        alarms = np.zeros(3)
        for _ in range(trials):
            joints = [draw_joint(random, running, 2, samples) for _ in range(slices)]
            alarms += [
                bool(worse_than_rest([[each.matrix(each.model) for each in joints]], SETTINGS)),
                bool(worse_slices(joints, SETTINGS)),
                bool(
                    worse_classes(draw_joint(random, by_class, slices, slices * samples), SETTINGS)
                ),
            ]
        rates = " | ".join(f"{rate:.1%}" for rate in alarms / trials)
        print(f"| {slices} | {samples} | {accuracy} | {rates} |", flush=True)


def summarise(results, detail):
    groups = defaultdict(list)
    for result in results:
        groups[result.group].append(result)
    for group, members in sorted(groups.items(), key=lambda item: "Wilson" in item[0]):
        members.sort(key=lambda result: result.coverage)
        worst = members[0]
        short = [result for result in members if result.coverage < TARGET]
        columns = (
            group,
            len(members),
            len(short),
            f"{np.median([result.coverage for result in members]):.1%}",
            f"{worst.coverage:.1%}",
            f"{np.nanmedian([result.width for result in members]):.2f}",
            f"`{worst.metric}`, {worst.setting}",
        )
        print("|", " | ".join(map(str, columns)), "|", flush=True)
        if detail and "Wilson" not in group:
            for result in short:
                print(f"  {result.coverage:.1%} {result.metric}, {result.setting}", end="; ")
                print(f"{result.too_low:.1%} of the intervals lay below the truth")


def main():
    parts = {
        part.__name__: part
        for part in (counts, decisions, weights, scores, class_scores, paired, paired_scores)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}, false_alarms")
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--detail", action="store_true", help="list each case under the target")
    arguments = parser.parse_args()
    chosen = arguments.parts or [*parts, "false_alarms"]
    if chosen != ["false_alarms"]:
        print("| intervals | cases | under 92% | median | lowest | width | lowest case |")
        print("|---|---|---|---|---|---|---|")
    for name in chosen:
        if name == "false_alarms":
            print()
            false_alarms(arguments.trials)
        else:
            summarise(parts[name](arguments.trials), arguments.detail)


if __name__ == "__main__":
    main()

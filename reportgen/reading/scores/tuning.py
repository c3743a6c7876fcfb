"""Carry thresholds from the data of --tune-on to the data that is evaluated."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, listing
from reportgen.options import Options
from reportgen.provenance import Source
from reportgen.stats import curves
from reportgen.tally import Tally

T = TypeVar("T")
# The choices that say what a lone score is, where it is not the positive class's own.
_OTHER_MEANINGS = ("score_complemented", "score_negated", "score_is_confidence")


def require_one_input(inputs: int) -> None:
    if inputs > 1:
        raise OptionError(
            "--tune-on needs every model's scores in one input. For several files, give "
            "--threshold X once for each model."
        )


def tuned_tallies(
    data: Any, options: Options, read: Callable[[Any, Options], Mapping[str, T]]
) -> Mapping[str, T]:
    """Read the tuning data with the options that bear on a threshold."""
    if not any(isinstance(rule, str) for rule in options.thresholds):
        raise OptionError(
            "--tune-on needs a rule to choose the threshold by. Add --threshold youden, f1, cost "
            "or a target such as 'recall>=0.95'."
        )
    own = replace(
        options, tune_on=None, actual_file=None, by=(), intersect=False, cluster="none", fold=()
    )
    try:
        return read(data, own)
    except (InputError, OptionError) as error:
        raise type(error)(f"In the data of --tune-on: {error}") from None


def with_cuts(options: Options, tuned: Mapping[str, Tally]) -> Options:
    """Put the chosen cuts in place of the rules."""
    cuts = [each.threshold for each in tuned.values() if each.threshold]
    rules = options.thresholds * (len(cuts) if len(options.thresholds) == 1 else 1)
    own = tuple(
        ChosenCut(cut.value) if cut.is_tuned else rule
        for cut, rule in zip(cuts, rules, strict=True)
    )
    return replace(options, tune_on=None, threshold=own if len(own) > 1 else own[0])


class ChosenCut(float):
    """A cut that was chosen among scores as they were read, so it needs no change of scale."""


def all_marked_as_tuned(
    tallies: Mapping[str, Tally], tuned: Mapping[str, Tally]
) -> dict[str, Tally]:
    if list(tallies) != list(tuned):
        raise InputError(
            f"--tune-on holds the models {listing(tuned)}, but the input holds {listing(tallies)}. "
            "Give the same ones, in the same order."
        )
    return {name: marked_as_tuned(tally, tuned[name]) for name, tally in tallies.items()}


def marked_as_tuned(tally: Tally, tuned: Tally) -> Tally:
    """Record where the threshold came from, once both inputs are seen to mean the same."""
    chosen, used = tuned.threshold, tally.threshold
    assert chosen
    assert used
    assert tuned.ranking
    if not chosen.is_tuned:
        return tally
    _require_alike(tally, tuned)
    rounded = min(curves.roundest_threshold(tuned.ranking, chosen.value), used.value)
    threshold = replace(used, rule=chosen.rule, rounded=rounded, tuned_on=tuned.source)
    return replace(tally, threshold=threshold)


def require_other_data(evaluated: Source, tuned: Source) -> None:
    if evaluated.sha256 and evaluated.sha256 == tuned.sha256:
        raise InputError(
            f"--tune-on {tuned.name!r} holds the very data that is evaluated. Give other samples, "
            "or leave --tune-on out."
        )


def _require_alike(tally: Tally, tuned: Tally) -> None:
    there, here = f"--tune-on {tuned.source.name!r}", repr(tally.source.name)
    require_other_data(tally.source, tuned.source)
    if set(tally.labels) != set(tuned.labels):
        raise InputError(
            f"{there} has the classes {listing(tuned.labels)}, but {here} has "
            f"{listing(tally.labels)}. Spell them alike, or merge them with --rename."
        )
    if tally.labels != tuned.labels:
        raise InputError(
            f"The positive class is {tuned.labels[0]!r} in {there}, but {tally.labels[0]!r} in "
            f"{here}. Name it with --positive."
        )
    if _meaning(tally) != _meaning(tuned):
        raise InputError(
            f"The scores in {there} are {_meaning(tuned)}, but those in {here} are "
            f"{_meaning(tally)}. A threshold carries over only between scores of one kind."
        )


def _meaning(tally: Tally) -> str:
    assert tally.scores
    kind = "probabilities" if tally.scores.probabilities else "unbounded scores"
    other = next((each.code for each in tally.choices if each.code in _OTHER_MEANINGS), None)
    whose = "positive" if not other else "predicted" if "confidence" in other else "negative"
    return f"{kind} of the {whose} class"

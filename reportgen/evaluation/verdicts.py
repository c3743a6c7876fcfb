"""Say whether a model is better than the baseline, and what it gains and loses."""

from collections.abc import Iterator, Sequence

from reportgen.evaluation.model import Side, slice_name
from reportgen.evaluation.outcome import Judgement, judge, rules_out_better
from reportgen.message import Message, message


def verdict(
    sides: Sequence[Side],
    alpha: float,
    model: str,
    baseline: str,
    *,
    metric: str | None,
    decider: Side | None,
    challengers: int = 1,
) -> tuple[Judgement, list[Message]]:
    """Judge the model, and return the answer followed by what supports or qualifies it.

    A `metric` decides alone. `decider` is its side, or None where it is undefined.
    """
    if metric is None:
        judged = judge(sides, alpha, challengers)
        return judged, _by_all_sides(judged, sides, alpha, model, baseline)
    judged = judge(sides, alpha, challengers, decider or Side(metric, 0, 0, None))
    return judged, _by_metric(judged, sides, alpha, model, baseline, metric, decider)


def _by_all_sides(
    judgement: Judgement, sides: Sequence[Side], alpha: float, model: str, baseline: str
) -> list[Message]:
    """Word an answer that names the main gain and the main loss."""
    gain = list(judgement.gains[:1])
    loss = []
    if judgement.outcome in ("worse", "trade_off"):
        loss = [min(judgement.against, key=lambda side: not side.is_overall)]
    alone = [side for side in sides if side.is_overall and _differs_alone(side, alpha)]
    is_unconfirmed = judgement.outcome == "no_difference" and alone
    answer = message(
        "is_unconfirmed" if is_unconfirmed else f"is_{judgement.outcome}",
        **({"moves": _moves(alone)} if is_unconfirmed else {}),
        model=model,
        baseline=baseline,
        gain=_moves(gain),
        loss=_moves(loss),
        sides=_metrics(sides),
    )
    tests = _tests(sides, [*judgement.gains, *judgement.losses], alpha)
    return [answer, *_support(judgement, sides, [*gain, *loss]), *tests]


def _by_metric(
    judgement: Judgement,
    sides: Sequence[Side],
    alpha: float,
    model: str,
    baseline: str,
    metric: str,
    decider: Side | None,
) -> list[Message]:
    names = {"model": model, "baseline": baseline, "metric": metric}
    if decider is None:
        tests = _tests(sides, [*judgement.gains, *judgement.losses], alpha)
        return [message("metric_undefined", **names), *_support(judgement, sides, []), *tests]
    other_losses = [side for side in judgement.against if side != decider]
    loss = [] if judgement.outcome == "worse" else other_losses[:1]
    code = f"{judgement.outcome}_by_metric" + "_with_loss" * bool(loss)
    answer = message(code, move=_moves([decider]), loss=_moves(loss), **names)
    every = [decider, *(side for side in sides if side != decider)]
    shown = [] if judgement.outcome == "no_difference" else [decider]
    # A loss in the deciding metric is for the answer alone to state.
    named = [*shown, *loss, *(side for side in judgement.losses if side == decider)]
    said = _support(judgement, sides, named)
    others = [side for side in (*judgement.gains, *judgement.losses) if side != decider]
    return [answer, *said, *_tests(every, [*shown, *others], alpha)]


def _support(
    judgement: Judgement, sides: Sequence[Side], named: Sequence[Side]
) -> Iterator[Message]:
    """Name the losses and large falls that the answer did not, worst first."""
    for code, every in (("also_loses", judgement.losses), ("falls_unshown", judgement.falls)):
        if rest := [side for side in every if side not in named]:
            yield message(code, moves=_moves(sorted(rest, key=lambda side: side.gain)))
    if any(side in named for side in filter(rules_out_better, judgement.falls)):
        yield message("ten_points" if judgement.outcome == "trade_off" else "fall_unshown")
    if judgement.outcome == "better" and not (judgement.losses or judgement.falls):
        sliced = any(side.slice for side in sides)
        by_class = [side for side in sides if side.label is not None]
        is_partial = by_class and not any(side.slice for side in by_class)
        in_slices = "no_loss_nor_of_slices" if is_partial else "no_loss_in_slices"
        yield message(in_slices if sliced else "no_loss", sides=_metrics(sides))


def _tests(sides: Sequence[Side], shown: Sequence[Side], alpha: float) -> Iterator[Message]:
    """Give each overall side's own test, and say so where it falls short only among many."""
    for side in sides:
        if side.is_overall and side.p is not None and side.gain:
            alone = _differs_alone(side, alpha) and side not in shown
            code = "side_test_alone" if alone else "side_test"
            yield message(code, metric=side.metric, change=side.after - side.before, p=side.p)


def _differs_alone(side: Side, alpha: float) -> bool:
    """Tell whether the side's own interval leaves out 0."""
    return side.p is not None and side.p < alpha and bool(side.gain)


def of_scores(auc: Side | None, alpha: float) -> Iterator[Message]:
    """Say how ROC AUC changed. It covers all thresholds, so the verdict does not weigh it."""
    if auc and auc.p is not None:
        way = "same" if auc.p >= alpha else "better" if auc.gain > 0 else "worse"
        change = auc.after - auc.before
        yield message(f"separates_{way}", metric=auc.metric, change=change, p=auc.p)


def _metrics(sides: Sequence[Side]) -> list[Message]:
    """Name what was tested overall."""
    names = [message("side_metric", metric=side.metric) for side in sides if side.is_overall]
    of_classes = {side.metric for side in sides if side.label is not None}
    return names + [message("side_classes" + f"_{id}" * (id != "recall")) for id in of_classes]


def _moves(sides: Sequence[Side]) -> list[Message]:
    return [_move(side) for side in sides]


def _move(side: Side) -> Message:
    code = "side_metric" + "_of_class" * (side.label is not None) + "_in_slice" * bool(side.slice)
    place = side.slice and slice_name(*side.slice)
    name = message(code, metric=side.metric, label=side.label, slice=place)
    way = "rises" if side.after > side.before else "falls" if side.after < side.before else "stays"
    return message(way, side=[name], metric=side.metric, before=side.before, after=side.after)

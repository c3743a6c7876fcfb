"""Decide from a list of sides whether a model is better, worse, a trade-off or none of these.

The rule knows nothing of the task, or of how each side was tested.
"""

from collections.abc import Sequence
from itertools import compress

from msgspec import Struct

from reportgen.evaluation.model import Outcome, Side
from reportgen.stats.significance import holm
from reportgen.task import Task

# The overall metrics that a verdict weighs. Of two classes, these are each class's recall.
MAIN_SIDES = {
    Task.BINARY: ("recall", "specificity"),
    Task.MULTICLASS: ("accuracy", "macro_f1"),
    Task.MULTILABEL: ("micro_f1", "macro_f1"),
    Task.ENTITIES: ("micro_f1", "macro_f1"),
    Task.MASKS: ("macro_jaccard", "accuracy"),
}
# The metric that it weighs for each class, where that is not recall.
CLASS_SIDES = {Task.MULTILABEL: "f1", Task.ENTITIES: "f1", Task.MASKS: "jaccard"}
# Ten points, less a hair, since 0.9 - 0.8 falls short of 0.1 in binary.
_LARGE_FALL = 0.1 - 1e-12
# Classes and slices share this part of the error rate. The overall metrics get the rest.
_ERROR_RATE_SHARE_OF_PARTS = 1 / 3
_OUTCOMES: dict[tuple[bool, bool], Outcome] = {
    (True, False): "better",
    (False, True): "worse",
    (True, True): "trade_off",
    (False, False): "no_difference",
}


class Judgement(Struct, frozen=True):
    """Each list has the overall sides first, and then the largest change first.

    `gains` and `losses` are shown by tests. `falls` are of ten points or more, but not shown.
    """

    outcome: Outcome
    gains: tuple[Side, ...]
    losses: tuple[Side, ...]
    falls: tuple[Side, ...]

    @property
    def against(self) -> list[Side]:
        """Return the sides that count against the model: its losses, and large overall falls."""
        return [*self.losses, *filter(rules_out_better, self.falls)]


def judge(
    sides: Sequence[Side], alpha: float, challengers: int = 1, decider: Side | None = None
) -> Judgement:
    """Weigh the sides, or let one decide. The challengers share the error rate `alpha`.

    First, one test over all sides asks whether the models differ at all. Only if they do are the
    gains and losses listed, at the full rate, so that many tests cannot hide a loss.
    """
    ordered = sorted(sides, key=lambda side: (not side.is_overall, -abs(side.gain)))
    overall = [side for side in ordered if side.is_overall]
    parts = [side for side in ordered if not side.is_overall]
    rate, share = alpha / challengers, _ERROR_RATE_SHARE_OF_PARTS * bool(parts)
    shown = []
    if decider or _shown(overall, rate * (1 - share)) or _shown(parts, rate * share):
        # Each overall side is now judged as its own interval is.
        shown = [side for side in overall if _shown([side], alpha)] + _shown(parts, alpha)
    gains = tuple(side for side in shown if side.gain > 0)
    losses = tuple(side for side in shown if side.gain < 0)
    lost = set(losses)
    falls = tuple(side for side in ordered if side.gain <= -_LARGE_FALL and side not in lost)
    if decider:
        gain = decider.gain if _shown([decider], rate) else 0
        return Judgement(_OUTCOMES[gain > 0, gain < 0], gains, losses, falls)
    barred = bool(gains) and any(map(rules_out_better, falls))
    return Judgement(_OUTCOMES[bool(gains), bool(losses) or barred], gains, losses, falls)


def rules_out_better(fall: Side) -> bool:
    """Tell whether a large fall on this side counts even where no test shows it."""
    return fall.is_overall


def _shown(sides: Sequence[Side], alpha: float) -> list[Side]:
    """Return the sides that differ, by Holm's method."""
    tested = [side for side in sides if side.p is not None]
    significant = holm([side.p or 0.0 for side in tested]) < alpha
    return [side for side in compress(tested, significant) if side.gain]

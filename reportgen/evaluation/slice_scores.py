"""Choose the metrics of scores that slices get."""

from collections.abc import Collection

from reportgen.evaluation.requirements.rules import parse_rules
from reportgen.options import Options
from reportgen.stats.slices import MOST_RANKINGS, SCORE_IDS
from reportgen.task import Task


def score_ids(available: Collection[str], rankings: int, options: Options, task: Task) -> list[str]:
    """Return the available metrics, or only those in a rule if ranking every slice is too slow."""
    ids = [id for id in SCORE_IDS if id in available]
    if rankings <= MOST_RANKINGS:
        return ids
    rules = parse_rules(options, comparing=True, sliced=True, task=task)
    return [id for id in ids if any(r.scope == "worst" and r.metric.id == id for r in rules)]

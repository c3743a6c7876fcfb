"""Parse the rules of `--require`, which needs no data."""

import math
import re

from msgspec import Struct

from reportgen.errors import OptionError, suggestion
from reportgen.options import Options
from reportgen.stats.metrics.catalogue import CATALOGUE, resolve
from reportgen.stats.metrics.metric import Metric
from reportgen.stats.metrics.of_matrix import ORDINAL_IDS
from reportgen.task import Task

_RULE = re.compile(
    r"""(?P<path>[^\[<>=]+)(?:\[(?P<label>.*)\](?P<after>\.\w+)?)?
        \s*(?P<operator>>=|<=|>|<)\s*
        (?P<limit>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(?P<percent>%?)\s*""",
    re.VERBOSE | re.IGNORECASE,
)
_SCOPES = ("worst", "delta")
_BOUNDS = ("low", "high")


class Rule(Struct, frozen=True):
    text: str
    metric: Metric
    scope: str | None
    label: str | None
    bound: str
    operator: str
    limit: float

    @property
    def wants_high(self) -> bool:
        return self.operator.startswith(">")

    def holds(self, value: float) -> bool:
        # 0.7 - 0.3 is not 0.4 in binary, and must not fail a rule for it.
        if math.isclose(value, self.limit, rel_tol=1e-13, abs_tol=1e-15):
            return self.operator.endswith("=")
        return (value > self.limit) == self.wants_high


def refusal(text: str, cause: str) -> OptionError:
    return OptionError(f"--require {text!r}: {cause}")


def parse_rules(
    options: Options, *, comparing: bool, sliced: bool, task: Task = Task.BINARY
) -> tuple[Rule, ...]:
    rules = tuple(_parse(text, task) for text in options.require)
    for rule in rules:
        if rule.scope == "delta" and not comparing:
            raise refusal(
                rule.text, "delta needs two models. Use reportgen compare, or --baseline."
            )
        if rule.scope == "worst" and not sliced:
            raise refusal(rule.text, "worst is taken over slices. Add --by COL.")
        if rule.metric.id == "fbeta" and options.beta is None:
            raise refusal(rule.text, "F-beta needs its weight. Add --beta B.")
        if rule.metric.id in ORDINAL_IDS and not options.ordinal:
            raise refusal(rule.text, "weighted kappa needs ordered classes. Add --ordinal.")
    return rules


def _parse(text: str, task: Task) -> Rule:
    found = _RULE.fullmatch(text)
    if not found:
        raise refusal(
            text,
            "a rule looks like 'recall>=0.9', 'recall.low>=0.85', 'recall[cat]>=0.8', "
            "'worst.recall>=0.8' or 'delta.accuracy>=0'. Quote it, or the shell takes the >.",
        )
    words = [word.strip() for word in (found["path"] + (found["after"] or "")).split(".", 2)]
    has_scope = len(words) == 3 or (
        len(words) == 2 and (words[0].casefold() in _SCOPES or resolve(words[1]))
    )
    scope = words.pop(0) if has_scope else None
    name, bound = words[0], words[1] if len(words) > 1 else None
    if name.casefold() in _SCOPES:
        raise refusal(text, "a rule takes worst or delta, not both.")
    metric = _metric(text, name, task)
    rule = Rule(
        text=text,
        metric=metric,
        scope=_word(text, scope, _SCOPES),
        label=found["label"] and found["label"].strip(),
        bound=_word(text, bound, _BOUNDS) or "value",
        operator=found["operator"],
        limit=float(found["limit"]) / (100 if found["percent"] else 1),
    )
    low, high = metric.difference_range if rule.scope == "delta" else metric.range
    if not low <= rule.limit <= high:
        raise refusal(text, f"that runs from {low:g} to {high:g}. Write a share as 0.9, or as 90%.")
    return rule


def _metric(text: str, name: str, task: Task) -> Metric:
    if metric_id := resolve(name, task):
        return CATALOGUE[metric_id]
    synonyms = [synonym for metric in CATALOGUE.values() for synonym in metric.synonyms]
    nearest = suggestion(name, [*synonyms, *CATALOGUE])
    raise refusal(text, f"there is no metric {name!r}.{nearest}")


def _word(text: str, word: str | None, known: tuple[str, ...]) -> str | None:
    if word is None:
        return None
    if word.casefold() not in known:
        raise refusal(text, f"{word!r} is not {' or '.join(known)}.{suggestion(word, known)}")
    return word.casefold()

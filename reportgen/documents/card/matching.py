"""Tell whose a result in `model-index` is, and whether two are for the same test set."""

import re
from typing import Any

from reportgen.documents.card.entry import Dataset
from reportgen.documents.card.hub import ANY_TASK, identifier

# Tells our metrics from the author's, so that one that no longer applies can be taken out.
SIGNATURE = {"written_by": "reportgen"}
_AVERAGES = re.compile("macro|micro|weighted")

Item = dict[str, Any]


def is_ours(metric: Item) -> bool:
    return bool(metric.get("args") == SIGNATURE)


def stands_for(old: Item, new: Item) -> bool:
    """Tell whether `old` is the same metric. An author's is not if it names another variant."""
    old_name, new_name = str(old.get("name", "")).lower(), f"{new['type']} {new['name']}".lower()
    other_average = any(word not in new_name for word in _AVERAGES.findall(old_name))
    qualified = other_average or old.get("args") or old.get("config") not in (None, "default")
    return str(old.get("type")).lower() == new["type"].lower() and (is_ours(old) or not qualified)


def has_our_metrics(result: Any) -> bool:
    match result:
        case {"metrics": list() as metrics}:
            return any(isinstance(metric, dict) and is_ours(metric) for metric in metrics)
    return False


def is_untouched(result: Item) -> bool:
    """Tell whether a result holds only what was generated."""
    return (
        has_our_metrics(result)
        and all(isinstance(metric, dict) and is_ours(metric) for metric in result["metrics"])
        and result.keys() == {"task", "dataset", "metrics"}
        and set(result["task"]) == {"type"}
        and set(result["dataset"]) <= {"type", "name", "config", "split"}
    )


def has_no_id(result: Item) -> bool:
    """Tell whether the data set's type was only made from its name."""
    return type_of(result, "dataset") == identifier(field_of(result, "dataset", "name"))


def _is_same_evaluation(old: Item, new: Item) -> bool:
    # An id may have been given since, in the about file or in the card itself.
    by_name = _is_ours_by_name(old, new) and (has_no_id(old) or has_no_id(new))
    return by_name or (type_of(old, "dataset") == type_of(new, "dataset") and _agree(old, new))


def _may_be_authors_entry(old: Item, new: Item) -> bool:
    """Tell whether an author's result differs only in what one of the two leaves unsaid."""
    theirs, ours = dataset_of(old), dataset_of(new)
    by_name = has_no_id(new) and theirs.name.casefold() == ours.name.casefold()
    return (
        not is_untouched(old)
        and (by_name or type_of(old, "dataset").lower() == type_of(new, "dataset").lower())
        and _is_same_task(old, new)
        and (theirs.config == ours.config or not (theirs.config and ours.config))
        and theirs.split in ("", ours.split or "test")
    )


def _is_same_task(old: Item, new: Item) -> bool:
    tasks = {type_of(old, "task"), type_of(new, "task")}
    return len(tasks) == 1 or ANY_TASK in tasks or is_untouched(old)


def _has_refused_id(old: Item, new: Item) -> bool:
    """Tell whether `old` is our result for this name, under an id that the Hub refuses."""
    return _is_ours_by_name(old, new) and type_of(old, "dataset") != field_of(
        old, "dataset", "type"
    )


def _is_ours_by_name(old: Item, new: Item) -> bool:
    return has_our_metrics(old) and _agree(old, new, "name")


def _agree(old: Item, new: Item, *also: str) -> bool:
    """Tell whether two results are for the same task and the same part of a data set."""
    return _is_same_task(old, new) and all(
        field_of(old, "dataset", key) == field_of(new, "dataset", key)
        for key in ("split", "config", "revision", *also)
    )


def type_of(result: Item, part: str) -> str:
    return identifier(field_of(result, part, "type"))


def field_of(result: Item, part: str, key: str) -> str:
    mapping = result.get(part)
    return str(mapping.get(key) or "") if isinstance(mapping, dict) else ""


def matching(results: list[Item], new: Item) -> list[int]:
    """Find the results for the same test set. A looser match counts only if it is the only one."""
    if same := [at for at, old in enumerate(results) if _is_same_evaluation(old, new)]:
        return same
    for is_alike in (_has_refused_id, _may_be_authors_entry):
        if len(alike := [at for at, old in enumerate(results) if is_alike(old, new)]) == 1:
            return alike
    return []


def dataset_of(result: Item) -> Dataset:
    return Dataset(
        *(field_of(result, "dataset", key) for key in ("name", "type", "config", "split"))
    )


def is_generated(model: Item) -> bool:
    match model:
        case {"results": [{"metrics": [dict() as first, *_]}, *_]}:
            return is_ours(first)
    return False

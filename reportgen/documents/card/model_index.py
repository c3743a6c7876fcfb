"""An evaluation's entry in the `model-index` of a card's front matter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from reportgen.documents.card.yaml_editor import Route, YamlEditor

# Tells our metrics from the author's, so that one that no longer applies can be taken out.
_SIGNATURE = {"written_by": "reportgen"}
_QUALIFIERS = ("args", "config", "verified", "verifyToken")

Item = dict[str, Any]


class IndexShapeError(Exception):
    """The key in `args[0]` should hold a list of mappings, and does not."""


@dataclass(frozen=True)
class CardEntry:
    """One model's results on one data set. Each metric is its id, its name and its value."""

    model: str
    task: str
    dataset: str
    dataset_id: str
    split: str | None
    metrics: Sequence[tuple[str, str, float]]


def record(editor: YamlEditor, entry: CardEntry) -> None:
    metrics = [
        {"type": metric_id, "name": name, "value": float(value), "args": _SIGNATURE}
        for metric_id, name, value in entry.metrics
        if math.isfinite(value)
    ]
    dataset = {"type": entry.dataset_id, "name": entry.dataset}
    if entry.split:
        dataset["split"] = entry.split
    result = {"task": {"type": entry.task}, "dataset": dataset, "metrics": metrics}
    model = {"name": entry.model, "results": [result]}

    models = _items(editor, [], "model-index")
    at = _find(models, lambda item: str(item.get("name")) == entry.model)
    if at is None:
        # huggingface_hub names the model after the last entry, so an author's stays last.
        place = len(models) if models and _is_generated(models[-1]) else 0
        _insert(editor, [], "model-index", place, [model])
        return
    route: Route = ["model-index", at]
    results = _items(editor, route, "results")
    at = _find(results, lambda item: _identity(item) == _identity(result))
    if at is None:
        _insert(editor, route, "results", len(results), [result])
    else:
        _update_metrics(editor, [*route, "results", at], metrics)


def earlier_models(editor: YamlEditor, entry: CardEntry) -> list[str]:
    """The other names under which results were generated."""
    models = filter(_is_generated, _items(editor, [], "model-index"))
    return [name for model in models if (name := str(model.get("name"))) != entry.model]


def _is_generated(model: Item) -> bool:
    match model:
        case {"results": [{"metrics": [dict() as first, *_]}, *_]}:
            return _is_ours(first)
    return False


def _update_metrics(editor: YamlEditor, result: Route, metrics: list[Item]) -> None:
    route = [*result, "metrics"]
    present = _items(editor, result, "metrics")
    unclaimed = dict(enumerate(present))
    added = []
    for metric in metrics:
        at = next((at for at, old in unclaimed.items() if _stands_for(old, metric)), None)
        if at is None:
            added.append(metric)
            continue
        if _is_ours(unclaimed.pop(at)):
            editor.put([*route, at], "name", metric["name"])
        editor.put([*route, at], "value", metric["value"])
    _insert(editor, result, "metrics", len(present), added)
    for at, old in reversed(unclaimed.items()):
        if _is_ours(old):
            editor.remove(route, at)


def _is_ours(metric: Item) -> bool:
    return bool(metric.get("args") == _SIGNATURE)


def _stands_for(old: Item, new: Item) -> bool:
    """An author's metric counts as the same one only if nothing about it says otherwise."""
    same_name = str(old.get("name", new["name"])).casefold() == new["name"].casefold()
    unqualified = same_name and not any(old.get(key) for key in _QUALIFIERS)
    return old.get("type") == new["type"] and (_is_ours(old) or unqualified)


def _identity(result: Item) -> list[str]:
    def field(part: str, key: str) -> str:
        mapping = result.get(part)
        return str(mapping.get(key) or "") if isinstance(mapping, dict) else ""

    dataset = [field("dataset", key) for key in ("type", "split", "config", "revision")]
    return [field("task", "type"), *dataset]


def _items(editor: YamlEditor, route: Route, key: str) -> list[Item]:
    items = editor.get(route).get(key)
    if items is None:
        return []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise IndexShapeError(key)
    return items


def _find(items: list[Item], matches: Callable[[Item], bool]) -> int | None:
    return next((at for at, item in enumerate(items) if matches(item)), None)


def _insert(editor: YamlEditor, route: Route, key: str, index: int, items: list[Item]) -> None:
    if editor.get(route).get(key) is None:
        editor.put(route, key, items)
    else:
        editor.insert([*route, key], index, items)

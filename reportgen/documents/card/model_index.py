"""Write an evaluation's entry in the `model-index` of a card's front matter."""

import math
from collections.abc import Callable, Iterator

from msgspec import Struct, field

from reportgen.copying import replace
from reportgen.documents.card.entry import CardEntry, Dataset
from reportgen.documents.card.hub import ANY_TASK, identifier
from reportgen.documents.card.matching import (
    SIGNATURE,
    Item,
    dataset_of,
    field_of,
    has_no_id,
    has_our_metrics,
    is_generated,
    is_ours,
    is_untouched,
    matching,
    stands_for,
    type_of,
)
from reportgen.documents.card.yaml_editor import Route, YamlEditor
from reportgen.errors import listing


class IndexShapeError(Exception):
    """The key in `args[0]` should hold a list of mappings, and does not."""


class Recorded(Struct):
    """The test set as the index has it, the keys that it had before, and what else changed."""

    test_set: Dataset
    former_keys: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def record(editor: YamlEditor, entry: CardEntry) -> Recorded:
    """Add or update the entry, and make every generated result valid for the Hub."""
    recorded = Recorded(entry.test_set)
    _put_entry(editor, entry, recorded)
    for route, result in _results(editor):
        for part in ("task", "dataset"):
            written = field_of(result, part, "type")
            if has_our_metrics(result) and written and identifier(written) != written:
                editor.put([*route, part], "type", identifier(written))
    return recorded


def test_sets(editor: YamlEditor) -> list[Dataset]:
    """List the test sets that hold generated metrics, or else all that there are."""
    results = [result for _, result in _results(editor)]
    return list(map(dataset_of, list(filter(has_our_metrics, results)) or results))


def rename_test_set(editor: YamlEditor, old: Dataset, name: str) -> Dataset:
    """Rename a test set, unless its author has added to its entry."""
    for route, result in _results(editor):
        if dataset_of(result) == old and is_untouched(result) and has_no_id(result):
            editor.put([*route, "dataset"], "name", name)
            editor.put([*route, "dataset"], "type", identifier(name))
            return replace(old, name=name, id=name)
    return old


def _results(editor: YamlEditor) -> Iterator[tuple[Route, Item]]:
    for model_at, model in enumerate(_items(editor, [], "model-index")):
        results = model.get("results")
        for at, result in enumerate(results if isinstance(results, list) else []):
            if isinstance(result, dict):
                yield ["model-index", model_at, "results", at], result


def _put_entry(editor: YamlEditor, entry: CardEntry, recorded: Recorded) -> None:
    metrics = [
        {"type": metric_id, "name": name, "value": float(value), "args": SIGNATURE}
        for metric_id, name, value in entry.metrics
        if math.isfinite(value)
    ]
    dataset = {"type": identifier(entry.dataset_id), "name": entry.dataset}
    if entry.config:
        dataset["config"] = entry.config
    if entry.split:
        dataset["split"] = entry.split
    result = {"task": {"type": identifier(entry.task)}, "dataset": dataset, "metrics": metrics}
    model = {"name": entry.model, "results": [result]}

    models = _items(editor, [], "model-index")
    at = _find(models, lambda item: str(item.get("name")) == entry.model)
    if at is None and models and (len(models) == 1 or not entry.is_named):
        # A card is about one model, whatever a training script called it.
        at = len(models) - 1
        if entry.is_named and all(
            map(is_untouched, _items(editor, ["model-index", at], "results") or [{}])
        ):
            recorded.notes.append(
                f"The model was called {models[at].get('name')!r}, and is now {entry.model!r}. "
                "If it is another model, rerun the card's other test sets too."
            )
            editor.put(["model-index", at], "name", entry.model)
    if at is None:
        # huggingface_hub names the model after the last entry, so an author's stays last.
        place = len(models) if models and is_generated(models[-1]) else 0
        _insert(editor, [], "model-index", place, [model])
        at = place
    else:
        _put_result(editor, ["model-index", at], result, recorded)
    others = _items(editor, [], "model-index")
    if names := [
        str(old.get("name")) for old in others if old is not others[at] and is_generated(old)
    ]:
        recorded.notes.append(
            f"The model-index also holds results written under {listing(names)}. Remove them "
            "if they are out of date, and keep one name with --about or --title."
        )


def _put_result(editor: YamlEditor, model: Route, result: Item, recorded: Recorded) -> None:
    results = _items(editor, model, "results")
    same = matching(results, result)
    if not same:
        _insert(editor, model, "results", len(results), [result])
        return
    spare = [at for at in same if is_untouched(results[at]) and has_no_id(results[at])]
    kept = next((at for at in same if at not in spare), same[0])
    route = [*model, "results", kept]
    if has_our_metrics(results[kept]) and not has_no_id(result):
        editor.put([*route, "dataset"], "type", result["dataset"]["type"])
    for key in ("config", "split"):
        if key in result["dataset"] and not field_of(results[kept], "dataset", key):
            editor.put([*route, "dataset"], key, result["dataset"][key])
    if is_untouched(results[kept]) and type_of(result, "task") != ANY_TASK:
        editor.put([*route, "task"], "type", type_of(result, "task"))
    for old in (dataset_of(results[at]) for at in same):
        recorded.former_keys += [old.key, replace(old, id=old.name).key]
    recorded.test_set = replace(dataset_of(editor.get(route)), name=recorded.test_set.name)
    recorded.notes += _update_metrics(editor, route, result["metrics"])
    for at in reversed(spare):
        if at != kept:
            editor.remove([*model, "results"], at)


def _update_metrics(editor: YamlEditor, result: Route, metrics: list[Item]) -> list[str]:
    """Return a note on each value of the author's that changed, or that could not."""
    route = [*result, "metrics"]
    present = _items(editor, result, "metrics")
    unclaimed = dict(enumerate(present))
    added, notes = [], []
    for metric in metrics:
        alike = [at for at, old in unclaimed.items() if stands_for(old, metric)]
        if not alike:
            added.append(metric)
            continue
        at = min(
            alike,
            key=lambda at: (not is_ours(present[at]), present[at].get("name") != metric["name"]),
        )
        old = unclaimed.pop(at)
        was = f"{metric['type']} of {old.get('value')!r}"
        if old.get("verified") or old.get("verifyToken"):
            notes.append(f"Kept the verified {was} in the model-index.")
            continue
        if is_ours(old):
            editor.put([*route, at], "name", metric["name"])
        elif old.get("value") != metric["value"]:
            notes.append(f"Replaced the {was} in the model-index with {metric['value']:.4g}.")
        editor.put([*route, at], "value", metric["value"])
    _insert(editor, result, "metrics", len(present), added)
    for at, old in reversed(unclaimed.items()):
        if is_ours(old):
            editor.remove(route, at)
    return notes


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

"""Putting a generated card into a Markdown file that its author also writes in.

The front matter is spliced, never dumped again, so its comments, quoting and layout stay.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode

from reportgen.documents.about import markdown_parser
from reportgen.errors import OutputError

Route = Sequence[str | int]

_PLAIN = re.compile(r"[A-Za-z][\w./-]*( [\w./-]+)*", re.ASCII)
# Text in YAML 1.2, but not in the YAML 1.1 that huggingface_hub reads.
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


class UnsafeEditError(Exception):
    """The spliced text would not mean what was asked, as when an alias shares the changed part."""


class YamlEditor:
    """A YAML mapping as text and as data. A route is the keys and indexes that lead to a value."""

    def __init__(self, text: str, newline: str) -> None:
        """`text` is empty or ends a line. Raises YAMLError or ValueError if it cannot be read."""
        self._text = text
        self._newline = newline
        loaded = _yaml().load(text)
        self.data = {} if loaded is None else loaded

    def get(self, route: Route) -> Any:
        value = self.data
        for step in route:
            value = value[step]
        return value

    def put(self, route: Route, key: str, value: Any) -> None:
        """Add a key to a mapping, or replace its scalar value."""
        mapping = self.get(route)
        if key not in mapping:
            self._add(self._node(route), len(mapping), {key: value})
        elif mapping[key] != value:
            key_node, old = _pair(self._node(route), key)
            if old.value == "" and not old.style:
                colon = self._text.index(":", key_node.end_mark.index) + 1
                self._splice(colon, colon, f" {_flow(value)}")
            else:
                self._splice(old.start_mark.index, old.end_mark.index, _flow(value))
        self.data = _changed(self.data, route, lambda old: {**old, key: value})

    def insert(self, route: Route, index: int, items: list[Any]) -> None:
        if items:
            self._add(self._node(route), index, items)
            self.data = _changed(self.data, route, lambda old: old[:index] + items + old[index:])

    def remove(self, route: Route, index: int) -> None:
        """Take an item out of a list that has others."""
        node = self._node(route)
        item = node.value[index]
        if not node.flow_style:
            start = self._dashes(node)[index].start()
            self._splice(start, self._end_of_content(start, self._item_limit(node, index)), "")
        elif index:
            self._splice(node.value[index - 1].end_mark.index, item.end_mark.index, "")
        else:
            self._splice(item.start_mark.index, node.value[1].start_mark.index, "")
        self.data = _changed(self.data, route, lambda old: old[:index] + old[index + 1 :])

    def text(self) -> str:
        """The edited text, once it is shown to hold the edited data and nothing else."""
        try:
            # Compared by repr, since NaN does not equal itself.
            if repr(_yaml().load(self._text)) == repr(self.data):
                return self._text
        except YAMLError as error:
            raise UnsafeEditError from error
        raise UnsafeEditError

    def _node(self, route: Route) -> Any:
        try:
            node = _yaml().compose(self._text)
        except YAMLError as error:
            raise UnsafeEditError from error
        for step in route:
            node = node.value[step] if isinstance(step, int) else _pair(node, step)[1]
        return node

    def _add(self, node: Any, index: int, addition: dict[str, Any] | list[Any]) -> None:
        if node is None:
            self._add_lines(len(self._text), 0, addition)
        elif node.flow_style:
            self._add_in_brackets(node, index, _flow(addition)[1:-1])
        elif isinstance(node, MappingNode):
            end = self._end_of_content(node.start_mark.index, node.end_mark.index)
            self._add_lines(end, node.value[0][0].start_mark.column, addition)
        else:
            dashes = self._dashes(node)
            start = dashes[max(index - 1, 0)].start()
            at = self._end_of_content(start, self._item_limit(node, index - 1)) if index else start
            self._add_lines(at, len(dashes[0][1]), addition)

    def _add_in_brackets(self, node: Any, index: int, inner: str) -> None:
        if not node.value:
            at = node.end_mark.index - 1
        elif isinstance(node, MappingNode):
            at, inner = node.value[-1][1].end_mark.index, f", {inner}"
        elif index:
            at, inner = node.value[index - 1].end_mark.index, f", {inner}"
        else:
            at, inner = node.value[0].start_mark.index, f"{inner}, "
        self._splice(at, at, inner)

    def _add_lines(self, at: int, indent: int, addition: Any) -> None:
        lines = [" " * indent + line + self._newline for line in _block(addition)]
        self._splice(at, at, "".join(lines))

    def _dashes(self, node: Any) -> list[re.Match[str]]:
        """Where each item of a block list starts. The items' own marks lie after the dash."""
        start = self._text.rfind("\n", 0, node.start_mark.index) + 1
        dash = re.compile(r"^( *)-(?=\s)", re.MULTILINE)
        found = list(dash.finditer(self._text, start, node.end_mark.index))
        dashes = [match for match in found if match[1] == found[0][1]]
        if len(dashes) != len(node.value):
            raise UnsafeEditError
        return dashes

    def _item_limit(self, node: Any, index: int) -> int:
        starts = [dash.start() for dash in self._dashes(node)]
        return int([*starts, node.end_mark.index][index + 1])

    def _end_of_content(self, start: int, limit: int) -> int:
        """The last line start up to `limit`, leaving trailing comments with what follows them."""
        lines = self._text[start:limit].split("\n")
        end = limit - len(lines.pop())
        # In a block scalar, a blank line or one starting with # may be content.
        if re.search(r"[|>][-+\d]*\s*(#.*)?$", self._text[start:limit], re.MULTILINE):
            return end
        while re.fullmatch(r"\s*(#.*)?", lines[-1]):
            end -= len(lines.pop()) + 1
        return end

    def _splice(self, start: int, end: int, replacement: str) -> None:
        self._text = self._text[:start] + replacement + self._text[end:]


def _yaml() -> YAML:
    return YAML(typ="safe", pure=True)


def _pair(mapping: Any, key: str) -> tuple[Any, Any]:
    for key_node, value_node in mapping.value:
        if key_node.value == key:
            return key_node, value_node
    raise UnsafeEditError


def _changed(data: Any, route: Route, change: Callable[[Any], Any]) -> Any:
    """A copy with one part changed. Parts that alias it keep the old value."""
    if not route:
        return change(data)
    copy = data.copy()
    copy[route[0]] = _changed(data[route[0]], route[1:], change)
    return copy


def _block(value: Any) -> list[str]:
    lines = []
    if isinstance(value, list):
        for item in value:
            first, *rest = _block(item)
            lines += [f"- {first}", *(f"  {line}" for line in rest)]
        return lines
    for key, item in value.items():
        if item and isinstance(item, list | dict):
            lines += [f"{_flow(key)}:", *(f"  {line}" for line in _block(item))]
        else:
            lines.append(f"{_flow(key)}: {_flow(item)}")
    return lines


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, float):
        # YAML 1.1 reads 1e-05 as text.
        return np.format_float_positional(value, trim="0")
    if _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS:
        return str(value)
    text = re.sub(r'["\\]', r"\\\g<0>", value)
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text) + '"'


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
        # huggingface_hub names the model after the last entry, so that one stays last.
        _insert(editor, [], "model-index", 0, [model])
        return
    route: Route = ["model-index", at]
    results = _items(editor, route, "results")
    at = _find(results, lambda item: _identity(item) == _identity(result))
    if at is None:
        _insert(editor, route, "results", len(results), [result])
    else:
        _update_metrics(editor, [*route, "results", at], metrics)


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


START = "<!-- reportgen:start -->"
END = "<!-- reportgen:end -->"

_BOM = "\ufeff"
_OPENING = re.compile(r"\s*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^---[ \t]*(\r?\n|\Z)", re.MULTILINE)
_MARKER = re.compile(r" {0,3}<!--\s*reportgen:(start|end)\s*-->\s*")
# Unlike str.splitlines, this ends lines only where Markdown does.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class _RefusalError(Exception):
    """The cause and the fix, still without the file's name."""


def updated_card(
    existing: bytes | None, body: str, entry: CardEntry, metadata: Mapping[str, str], name: str
) -> bytes:
    """The file with `body` between the markers and `entry` in its front matter.

    `metadata` is added where its keys are absent. All else in `existing` stays, byte for byte.
    """
    try:
        return _updated((existing or b"").decode(), body, entry, metadata).encode()
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text. Save it as UTF-8"
    except _RefusalError as error:
        problem = str(error)
    raise OutputError(f"Cannot update {name}: {problem}, or write the card to another file.")


def _updated(text: str, body: str, entry: CardEntry, metadata: Mapping[str, str]) -> str:
    bom = _BOM if text.startswith(_BOM) else ""
    text = text.removeprefix(bom)
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    if opened := _OPENING.match(text):
        closed = _CLOSING.search(text, opened.end())
        if not closed:
            raise _RefusalError("its front matter is never closed. End it with a line of ---")
        opening, closing = opened[0], closed[0] + ("" if closed[1] else newline)
        front, prose = text[opened.end() : closed.start()], text[closed.end() :]
    else:
        opening = closing = f"---{newline}"
        front, prose = "", text
    lines_above_prose = text.removesuffix(prose).count("\n")
    front = _with_entry(front, entry, metadata, newline, opening.count("\n"))
    return bom + opening + front + closing + _with_body(prose, body, newline, lines_above_prose)


def _with_entry(
    front: str, entry: CardEntry, metadata: Mapping[str, str], newline: str, lines_above: int
) -> str:
    editor = _editor(front, newline, lines_above)
    try:
        for key, value in metadata.items():
            if key not in editor.data:
                editor.put([], key, value)
        record(editor, entry)
        return editor.text()
    except IndexShapeError as error:
        raise _RefusalError(
            f"{error.args[0]!r} in its front matter is not a list of entries. Correct it"
        ) from None
    except UnsafeEditError:
        raise _RefusalError(
            "its model-index cannot be changed without changing something else. "
            "Write that as plain YAML, with no anchors, aliases or merge keys"
        ) from None


def _editor(front: str, newline: str, lines_above: int) -> YamlEditor:
    try:
        editor = YamlEditor(front, newline)
    except (YAMLError, ValueError) as error:
        detail = str(error).partition("\n")[0]
        if isinstance(error, MarkedYAMLError) and error.problem_mark:
            detail = f"line {lines_above + error.problem_mark.line + 1}: {error.problem}"
        raise _RefusalError(f"its front matter is not valid YAML ({detail}). Correct it") from None
    if not isinstance(editor.data, dict):
        raise _RefusalError("its front matter is not made of 'key: value' lines. Correct it")
    return editor


def _with_body(prose: str, body: str, newline: str, lines_above: int) -> str:
    lines = _LINE.findall(prose)
    markers = _markers(prose)
    generated = re.sub(r"\r\n?|\n", newline, "\n" + body.strip("\r\n") + "\n\n")
    if not markers:
        gap = newline if not prose or prose.endswith("\n") else newline * 2
        updated = prose + gap + START + newline + generated + END + newline
    elif _is_a_pair(markers):
        start, end = markers
        updated = "".join([*lines[: start + 1], generated, *lines[end:]])
    else:
        found = ", ".join(f"{kind} on line {lines_above + at + 1}" for at, kind in markers.items())
        raise _RefusalError(
            f"it needs one {START} and then one {END}, but has {found}. Restore the pair"
        )
    if not _is_a_pair(_markers(updated)):
        raise _RefusalError("a code fence that is never closed would swallow the card. Close it")
    return updated


def _markers(prose: str) -> dict[int, str]:
    """The kind of marker on each line that has one, outside code."""
    in_code = {
        line
        for token in markdown_parser(html=True).parse(prose)
        if token.type in ("fence", "code_block") and token.map
        for line in range(*token.map)
    }
    return {
        number: marker[1]
        for number, line in enumerate(_LINE.findall(prose))
        if number not in in_code and (marker := _MARKER.fullmatch(line))
    }


def _is_a_pair(markers: Mapping[int, str]) -> bool:
    return list(markers.values()) == ["start", "end"]

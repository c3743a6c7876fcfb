"""Edit YAML in place, so that its comments, quoting and layout stay."""

import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

# The import adds warning filters, and the caller's filters are not ours to change.
with warnings.catch_warnings():
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError
    from ruamel.yaml.nodes import MappingNode

Route = Sequence[str | int]

_PLAIN = re.compile(r"[A-Za-z][\w./-]*( [\w./-]+)*", re.ASCII)
# Text in YAML 1.2, but not in the YAML 1.1 that huggingface_hub reads.
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


class UnsafeEditError(Exception):
    """The spliced text would not mean what was asked, as when an alias shares the changed part."""


class UnreadableError(Exception):
    """Its arguments are the problem, and its line counted from 0 or None."""


class YamlEditor:
    """A YAML mapping as text and as data. A route is the keys and indexes that lead to a value."""

    def __init__(self, text: str, newline: str) -> None:
        """`text` is empty or ends a line. Raises UnreadableError if it is not YAML."""
        self._text = text
        self._newline = newline
        try:
            loaded = _yaml().load(text)
        except (YAMLError, ValueError) as error:
            if isinstance(error, MarkedYAMLError) and error.problem_mark:
                raise UnreadableError(error.problem, error.problem_mark.line) from None
            raise UnreadableError(str(error).partition("\n")[0], None) from None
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
        """Return the edited text, after checking that it parses to the edited data."""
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
        """Find where each item of a block list starts. The items' own marks lie after the dash."""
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
        """Find the line start after the last content before `limit`. Comments stay below it."""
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
    """Return a copy with one part changed. Parts that alias it keep the old value."""
    if not route:
        return change(data)
    copy = data.copy()
    copy[route[0]] = _changed(data[route[0]], route[1:], change)
    return copy


def _block(value: Any) -> list[str]:
    lines = []
    if isinstance(value, list):
        for item in value:
            first, *rest = _block(item) if isinstance(item, dict) else [_flow(item)]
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

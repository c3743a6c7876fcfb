"""Convert a document's HTML to GitHub's Markdown, so that all formats share the templates."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from msgspec import Struct, field

_VOID = {"br", "img", "meta", "link", "hr", "input", "col"}
_UNSEEN = {"head", "script", "style", "nav"}
_INLINE = {"a", "b", "strong", "em", "i", "bdi", "span", "small", "code", "img", "br"}
_SYNTAX = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|#(?= |$)")
_LINE_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=>#]))")
# GitHub turns these into mentions, references, emoji and links, escaped or not; code is left alone.
_ACTIVE = re.compile(r"((?:\w+://|www\.|[\w.+-]*@\w|(?:#|\b[Gg][Hh]-)\d|:[a-z_+-]+:)[^\s`\\]*)")


class _Element(Struct):
    tag: str
    attributes: dict[str, str | None]
    children: list["_Element | str"] = field(default_factory=list)

    def find(self, *tags: str) -> Iterator["_Element"]:
        for child in self.children:
            if isinstance(child, _Element):
                yield from [child] if child.tag in tags else child.find(*tags)

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def has_class(self, name: str) -> bool:
        return name in (self.attributes.get("class") or "").split()


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [_Element("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "wbr":
            return
        element = _Element(tag, dict(attrs))
        if tag not in _UNSEEN and not element.has_class("visual"):
            self.open[-1].children.append(element)
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if any(element.tag == tag for element in self.open):
            while self.open.pop().tag != tag:
                pass

    def handle_data(self, data: str) -> None:
        # A word is escaped whole. In pieces, a mention or an entity could span two of them.
        children = self.open[-1].children
        if children and isinstance(children[-1], str):
            children[-1] += data
        else:
            children.append(data)


def as_markdown(html: str) -> str:
    parser = _Parser()
    parser.feed(html)
    return "\n\n".join(_blocks(parser.open[0])) + "\n"


def _escaped(text: str) -> str:
    text = _SYNTAX.sub(r"\\\g<0>", text)
    text = re.sub(r"&(?=[#\w])", "&amp;", text)
    return re.sub(r"(?<! )>", "&gt;", re.sub(r"<(?! )", "&lt;", text))


def _text(text: str) -> str:
    pieces = _ACTIVE.split(text)
    return "".join(
        "`" + piece.replace("|", "\\|") + "`" if is_active % 2 else _escaped(piece)
        for is_active, piece in enumerate(pieces)
    )


def _line(nodes: list[_Element | str]) -> str:
    return " ".join("".join(map(_inline, nodes)).split())


def _inline(node: _Element | str) -> str:
    if isinstance(node, str):
        return _text(node)
    if node.attributes.get("role") == "math":
        return _escaped(node.attributes.get("aria-label") or "")
    if node.tag == "img":
        return f"![{_escaped(node.attributes.get('alt') or '')}]({node.attributes.get('src')})"
    if node.tag == "code":
        return f"`{node.text}`" if not re.search(r"[`|]", node.text) else _text(node.text)
    inner = _line(node.children)
    # Emphasis that starts or ends in punctuation is not always read as emphasis.
    if node.tag in ("b", "strong") and inner[:1].isalnum() and not inner.endswith("**"):
        return f"**{inner}**"
    if node.tag == "small" and inner:
        return f" ({inner})"
    if node.tag == "a" and not (address := node.attributes.get("href") or "#").startswith("#"):
        return f"[{inner}](<{address}>)"
    return inner if node.tag in _INLINE and node.tag != "br" else f" {inner} "


def _paragraph(nodes: list[_Element | str]) -> str:
    line = _line(nodes)
    return line and _LINE_START.sub(r"\1\\", line)


def _blocks(element: _Element) -> Iterator[str]:
    run: list[_Element | str] = []
    for child in element.children:
        if isinstance(child, str) or child.tag in _INLINE:
            run.append(child)
        else:
            yield from filter(None, [_paragraph(run), *_block(child)])
            run = []
    yield from filter(None, [_paragraph(run)])


def _block(element: _Element) -> Iterator[str]:
    if element.has_class("markdown"):
        yield element.text
    elif re.fullmatch("h[1-6]", element.tag):
        yield f"{'#' * int(element.tag[1])} {_line(element.children)}"
    elif element.tag in ("ul", "ol"):
        mark = "-" if element.tag == "ul" else "1."
        yield "\n".join(f"{mark} {_paragraph(item.children)}" for item in element.find("li"))
    elif element.tag == "table":
        yield _table(element)
    elif element.tag != "figure" or any(element.find("img")):
        yield from _blocks(element)


def _table(table: _Element) -> str:
    rows = [list(row.find("th", "td")) for row in table.find("tr")]
    lines = [
        [
            _line(cell.children) + " |" * (int(cell.attributes.get("colspan") or 1) - 1)
            for cell in row
        ]
        for row in rows
    ]
    lines.insert(1, ["--:" if cell.has_class("n") else "---" for cell in rows[0]])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)

"""Make the authors' Markdown fit to stand in a card."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from reportgen.documents.card.links import with_addresses_linked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_CARD_LEVEL = 2
# In characters: a table's width on paper, and the longest word that a cell keeps whole.
_TABLE_ROOM, _LONGEST_WORD = 100, 24
_QUOTE_AND_LIST_MARKS = re.compile(r"^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*")
_AUTOLINK = r"<[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*>|<[A-Za-z0-9][\w.+-]*@[\w.-]+>"
# Escapes and autolinks are matched only to be passed over.
_TAG_OPENING = re.compile(rf"\\.|{_AUTOLINK}|(?P<opening><)(?=[A-Za-z/!?])")


@cache
def markdown_parser(*, html: bool = False) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": html}).enable(["table", "strikethrough"])


def prose_html(markdown: str, on_paper: bool = False) -> Markup:
    """Return HTML that fetches nothing: raw HTML is shown as text, and images become links."""
    parser = markdown_parser()
    tokens = parser.parse(markdown)
    for index, level in _heading_levels(tokens):
        tokens[index].tag = tokens[index + 2].tag = f"h{level}"
    for token in tokens:
        if token.children:
            token.children = list(with_addresses_linked(_without_images(token.children)))
    if on_paper:
        tokens = list(_with_tables_split(tokens))
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def prose_markdown(markdown: str) -> str:
    """Return the Markdown, changed only where it could disturb the document around it."""
    text = re.sub(r"\r\n?", "\n", markdown).strip("\n")
    return _with_fence_closed(_with_headings_demoted(_with_html_escaped(text)))


def _heading_levels(tokens: Sequence["Token"]) -> Iterator[tuple[int, int]]:
    """Yield each heading's index and new level, one below the nearest heading that outranks it."""
    outline: list[str] = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            outline = [tag for tag in outline if tag < token.tag] + [token.tag]
            yield index, min(_CARD_LEVEL + len(outline), 6)


def _with_tables_split(tokens: Sequence["Token"]) -> Iterator["Token"]:
    rest = iter(tokens)
    for token in rest:
        if token.type != "table_open":
            yield token
            continue
        table = [token]
        while table[-1].type != "table_close":
            table.append(next(rest))
        yield from _in_parts(table)


def _in_parts(table: Sequence["Token"]) -> Iterator["Token"]:
    """Split a table that is too wide for paper into parts that repeat its first column."""
    placed: list[tuple[int | None, Token]] = []
    widths: dict[int, int] = {}
    column = 0
    for token in table:
        if token.type != "inline" and token.tag not in ("th", "td"):
            placed.append((None, token))
            column = 0
            continue
        placed.append((column, token))
        longest = min(max(map(len, token.content.split()), default=0), _LONGEST_WORD)
        widths[column] = max(widths.get(column, 0), longest + 2)
        column += token.nesting < 0
    parts = [[0]]
    for column in range(1, len(widths)):
        if sum(widths[each] for each in [*parts[-1], column]) > _TABLE_ROOM:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        yield from (token for place, token in placed if place is None or place in part)


def _without_images(tokens: Sequence["Token"], in_link: bool = False) -> Iterator["Token"]:
    from markdown_it.token import Token

    for token in tokens:
        if token.type != "image":
            in_link = token.type == "link_open" or (in_link and token.type != "link_close")
            yield token
            continue
        address = str(token.attrs["src"])
        embedded = address.startswith("data:")
        alt = _without_images(token.children or [], in_link=True)
        text = "".join(" " if part.type == "softbreak" else part.content for part in alt)
        label = Token("text", "", 0, content=text or ("" if embedded else address))
        if in_link or embedded or not address:
            yield label
        else:
            yield Token("link_open", "a", 1, attrs={"href": address})
            yield label
            yield Token("link_close", "a", -1)


def _with_headings_demoted(text: str) -> str:
    lines = text.split("\n")
    tokens = markdown_parser().parse(text)
    for index, level in reversed(list(_heading_levels(tokens))):
        heading, hashes = tokens[index], "#" * level
        assert heading.map
        first, end = heading.map
        if heading.markup.startswith("#"):
            lines[first] = lines[first].replace(heading.markup, hashes, 1)
        else:
            # Underlining has only two levels.
            words = [line.strip() for line in tokens[index + 1].content.split("\n")]
            prefix = _QUOTE_AND_LIST_MARKS.findall(lines[first])[0]
            lines[first:end] = [f"{prefix}{hashes} {' '.join(words)}"]
    return "\n".join(lines)


def _with_html_escaped(text: str) -> str:
    # Inline tokens have no positions, so number each "<" and see which numbers end up in code.
    numbered = _TAG_OPENING.sub(
        lambda match: f"<\x02{match.start()}\x03" if match["opening"] else match[0],
        re.sub("[\x02\x03]", "\ufffd", text),
    )
    tokens = markdown_parser().parse(numbered)
    in_blocks = _numbers_in([token for token in tokens if token.type in ("fence", "code_block")])
    in_spans = _numbers_in(
        [part for token in tokens for part in token.children or [] if part.type == "code_inline"]
    )

    def escaped(match: re.Match[str]) -> str:
        start = match.start()
        # At the start of a line, a tag opens an HTML block even in the middle of a code span.
        starts_line = not text[text.rfind("\n", 0, start) + 1 : start].strip(" \t>")
        is_code = start in in_blocks or (start in in_spans and not starts_line)
        return "&lt;" if match["opening"] and not is_code else match[0]

    return _TAG_OPENING.sub(escaped, text)


def _numbers_in(tokens: Sequence["Token"]) -> set[int]:
    return {int(number) for token in tokens for number in re.findall(r"\x02(\d+)", token.content)}


def _with_fence_closed(text: str) -> str:
    last = markdown_parser().parse(f"{text}\n\nwhatever follows")[-1]
    return f"{text}\n{last.markup}" if last.type == "fence" else text

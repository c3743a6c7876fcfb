"""The `--about` file: what a model's authors say about it, made fit to stand in a card."""

import re
import textwrap
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from reportgen.errors import InputError, listing, suggestion

# Section id: its heading, and the question that it answers.
_SECTIONS = {
    "details": ("Model details", "What kind of model is it, and what goes in and comes out?"),
    "intended_use": ("Intended use", "Who is meant to use it, and for what?"),
    "out_of_scope": ("Out-of-scope use", "What should it not be used for?"),
    "factors": ("Factors", "Which groups, devices or conditions may change how well it does?"),
    "metrics": ("Metrics", "Which errors matter most, and how was the threshold chosen?"),
    "evaluation_data": ("Evaluation data", "Where do the test samples and labels come from?"),
    "training_data": ("Training data", "What was it trained on, and how was that prepared?"),
    "analyses": ("Quantitative analyses", "What should a reader take from the results by slice?"),
    "ethics": ("Ethical considerations", "Whom could it harm, and what guards against that?"),
    "caveats": ("Caveats and recommendations", "What has not been tested? What do you advise?"),
}
SECTIONS = {section: heading for section, (heading, _) in _SECTIONS.items()}

# Every key, by table, with its comment in the template. The first table is the file's top level.
_KEYS = {
    "": {
        "name": "The model's name.",
        "version": 'The version that was evaluated, such as "1.2".',
        "developers": "Who made it.",
        "contact": "Where to send questions.",
        "license": 'A licence identifier, such as "mit" or "apache-2.0".',
        "task": 'A task identifier, such as "text-classification" or "tabular-classification".',
    },
    "dataset": {
        "name": "The name of the data set that the predictions were made on.",
        "id": "Its identifier on the Hugging Face Hub, if it has one.",
        "split": 'The part that was used, such as "test".',
    },
    "sections": {section: " - ".join(texts) for section, texts in _SECTIONS.items()},
}


@dataclass(frozen=True)
class About:
    """What is not given is None. `sections` holds only those with text, in the card's order."""

    name: str | None = None
    version: str | None = None
    developers: str | None = None
    contact: str | None = None
    license: str | None = None
    task: str | None = None
    dataset_name: str | None = None
    dataset_id: str | None = None
    dataset_split: str | None = None
    sections: Mapping[str, str] = field(default_factory=dict)


def about_template() -> str:
    """The file that `reportgen init` writes. Every value is empty, so none can reach a card."""
    paragraphs = [
        "# Fill in what you know, then run: reportgen card PREDICTIONS --about THIS_FILE\n"
        "# Whatever stays empty is left out of the card. Sections are Markdown, without raw HTML."
    ]
    for table, keys in _KEYS.items():
        if table:
            paragraphs.append(f"[{table}]")
        # Literal strings, so that Markdown's backslashes need no doubling.
        empty = "'''\n'''" if table == "sections" else '""'
        paragraphs += [f"# {comment}\n{key} = {empty}" for key, comment in keys.items()]
    return "\n\n".join(paragraphs) + "\n"


def load_about(path: Path) -> About:
    source = _Source(path)
    top = {key: value for key, value in source.data.items() if not key or key not in _KEYS}
    facts = source.texts("", top)
    dataset = source.texts("dataset", source.data.get("dataset", {}))
    facts |= {f"dataset_{key}": text for key, text in dataset.items()}
    return About(
        **{key: " ".join(text.split()) for key, text in facts.items()},
        sections=source.texts("sections", source.data.get("sections", {})),
    )


class _Source:
    """A parsed file that can say on which line a key is."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = path.read_text(encoding="utf-8-sig")
            self.data = tomllib.loads(self.text)
        except OSError as error:
            raise InputError(
                f"Cannot read the --about file {path}: {error.strerror}. "
                "Check the path, or create the file with reportgen init."
            ) from None
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise InputError(
                f"{path} is not valid TOML: {error}. Put text in quotes, "
                "and text with several lines or backslashes between ''' and '''."
            ) from None

    def texts(self, table: str, given: Any) -> dict[str, str]:
        """The table's values that are not blank, in the template's order."""
        if not isinstance(given, dict):
            keys = listing(_KEYS[table])
            raise self._refusal("", table, f"must be a table. Write [{table}] above {keys}.")
        for key, value in given.items():
            if key not in _KEYS[table]:
                raise self._refusal(table, key, f"is not a known key.{_advice(table, key)}")
            if not isinstance(value, str):
                raise self._refusal(table, key, "must be one piece of text. Put it in quotes.")
        # Text indented to look tidy in TOML would otherwise be a Markdown code block.
        texts = {key: textwrap.dedent(given.get(key, "")) for key in _KEYS[table]}
        return {key: text.strip("\n").rstrip() for key, text in texts.items() if text.strip()}

    def _refusal(self, table: str, key: str, problem: str) -> InputError:
        name = f"{table}.{key}" if table else key
        return InputError(f"{self.path}, line {self._line_of(table, key)}: {name!r} {problem}")

    def _line_of(self, table: str, key: str) -> int:
        """tomllib keeps no positions, so find the statement that first brings the key in."""
        lines = self.text.split("\n")
        complete = 0
        for count in range(1, len(lines) + 1):
            try:
                data = tomllib.loads("\n".join(lines[:count]))
            except tomllib.TOMLDecodeError:
                continue
            if key in (data.get(table, {}) if table else data):
                break
            complete = count
        return complete + 1


def _advice(table: str, key: str) -> str:
    for home, keys in _KEYS.items():
        if key in keys:
            return f" Move it under [{home}]." if home else " Move it above the first [table]."
    known = [*_KEYS[table], *([] if table else filter(None, _KEYS))]
    return suggestion(key, known) or f" The keys are {listing(known)}."


if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_CARD_LEVEL = 2
_QUOTE_AND_LIST_MARKS = re.compile(r"^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*")
_AUTOLINK = r"<[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*>|<[A-Za-z0-9][\w.+-]*@[\w.-]+>"
# Escapes and autolinks are matched only to be passed over.
_TAG_OPENING = re.compile(rf"\\.|{_AUTOLINK}|(?P<opening><)(?=[A-Za-z/!?])")


@cache
def markdown_parser(*, html: bool = False) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": html}).enable(["table", "strikethrough"])


def prose_html(markdown: str) -> Markup:
    """HTML that fetches nothing: raw HTML is shown as text, and images become links."""
    parser = markdown_parser()
    tokens = parser.parse(markdown)
    for index, level in _heading_levels(tokens):
        tokens[index].tag = tokens[index + 2].tag = f"h{level}"
    for token in tokens:
        if token.children:
            token.children = list(_without_images(token.children))
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def prose_markdown(markdown: str) -> str:
    """The same Markdown, changed only where it could disturb the document around it."""
    text = re.sub(r"\r\n?", "\n", markdown).strip("\n")
    return _with_fence_closed(_with_headings_demoted(_with_html_escaped(text)))


def _heading_levels(tokens: Sequence["Token"]) -> Iterator[tuple[int, int]]:
    """Each heading's index and new level: one below the nearest heading that outranks it."""
    outline: list[str] = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            outline = [tag for tag in outline if tag < token.tag] + [token.tag]
            yield index, min(_CARD_LEVEL + len(outline), 6)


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

"""Read the `--about` file, in which a model's authors describe it."""

import re
import textwrap
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from reportgen.documents.card.hub import is_identifier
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
        "license": 'The licence, such as "MIT" or "Apache 2.0".',
        "task": 'A task identifier, such as "text-classification" or "tabular-classification".',
        "language": 'The languages that it reads, as ISO 639 codes, such as ["en", "de"].',
        "tags": 'Words to find it by on the Hugging Face Hub, such as ["spam"].',
        "base_model": 'The Hub id of the model that it was tuned from, such as ["owner/name"].',
    },
    "dataset": {
        "name": "The name of the data set that the predictions were made on.",
        "id": "Its identifier on the Hugging Face Hub, if it has one.",
        "config": "Its configuration or subset, if it has several.",
        "split": 'The part that was used, such as "test".',
    },
    "sections": {section: " - ".join(texts) for section, texts in _SECTIONS.items()},
}
# The keys that take a list: a test of what the Hub accepts in it, and that in words.
_LISTS: dict[str, tuple[Callable[[str], object], str]] = {
    "language": (
        re.compile("[a-z]{2,3}|code|multilingual").fullmatch,
        'a lower-case ISO 639 code such as "en", or "multilingual"',
    ),
    "tags": (bool, "a word"),
    "base_model": (is_identifier, 'a Hub id such as "owner/name"'),
}


class About(Struct, frozen=True):
    """What is not given is None. `sections` holds only those with text, in the card's order."""

    name: str | None = None
    version: str | None = None
    developers: str | None = None
    contact: str | None = None
    license: str | None = None
    task: str | None = None
    language: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    base_model: tuple[str, ...] = ()
    dataset_name: str | None = None
    dataset_id: str | None = None
    dataset_config: str | None = None
    dataset_split: str | None = None
    sections: Mapping[str, str] = field(default_factory=dict)


def about_template() -> str:
    """Return the file that `reportgen init` writes, with every value empty."""
    paragraphs = [
        "# Fill in what you know, then run: reportgen card PREDICTIONS --about THIS_FILE\n"
        "# Whatever stays empty is left out of the card. Sections are Markdown, without raw HTML."
    ]
    for table, keys in _KEYS.items():
        if table:
            paragraphs.append(f"[{table}]")
        # Literal strings, so that Markdown's backslashes need no doubling.
        empty = "'''\n'''" if table == "sections" else '""'
        paragraphs += [
            f"# {comment}\n{key} = {'[]' if key in _LISTS else empty}"
            for key, comment in keys.items()
        ]
    return "\n\n".join(paragraphs) + "\n"


def load_about(path: Path) -> About:
    source = _Source(path)
    top = {key: value for key, value in source.data.items() if not key or key not in _KEYS}
    lists = {key: source.words(key, top.pop(key, [])) for key in _LISTS}
    facts = source.texts("", top)
    dataset = source.texts("dataset", source.data.get("dataset", {}))
    facts |= {f"dataset_{key}": text for key, text in dataset.items()}
    values: dict[str, Any] = {key: " ".join(text.split()) for key, text in facts.items()}
    values.update(lists)
    return About(
        **values,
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
        """Return the table's values that are not blank, in the template's order."""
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

    def words(self, key: str, given: Any) -> tuple[str, ...]:
        """Return the items of a list that are not blank. One piece of text is a list of one."""
        items = given if isinstance(given, list) else [given]
        if not all(isinstance(item, str) for item in items):
            raise self._refusal("", key, 'must be a list of texts, such as ["a", "b"].')
        words = tuple(dict.fromkeys(filter(None, (" ".join(item.split()) for item in items))))
        accepts, wanted = _LISTS[key]
        for word in words:
            if not accepts(word):
                raise self._refusal("", key, f"has {word!r}, which the Hub refuses. Use {wanted}.")
        return words

    def _refusal(self, table: str, key: str, problem: str) -> InputError:
        name = f"{table}.{key}" if table else key
        return InputError(f"{self.path}, line {self._line_of(table, key)}: {name!r} {problem}")

    def _line_of(self, table: str, key: str) -> int:
        """Find a key's line by parsing ever more lines, since tomllib keeps no positions."""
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

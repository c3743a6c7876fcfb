"""Translate the cheatsheet's text into the language of the page being written.

Mark text with `tr("… {name} …", name=value)`, or in a template with `{% trans %}` or `_("…")`.
`make messages` collects it. Outside `speaking`, everything is English.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, field

from reportgen.copying import replace
from reportgen.stats.metrics.metric import Metric

M = TypeVar("M", bound=Metric)
PLACEHOLDER = re.compile(r"\{(\w+)\}")
TAG = re.compile(r"(</?[a-z][^<>]*>)")
# A catalogue gives its number format by translating this number.
SAMPLE_NUMBER = "12,345.6"
SYNONYM_SEPARATOR = "; "
_HAN_FORMS = {"zh": "SC", "hant": "TC", "tw": "TC", "hk": "HK", "ja": "JP", "ko": "KR"}


class Language(Struct, frozen=True):
    """`messages` holds each plural form, and `separators` replaces English commas and points."""

    tag: str = "en"
    messages: Mapping[str, Sequence[str]] = field(default_factory=dict)
    plural_form: Callable[[int], int] = lambda count: int(count != 1)
    separators: Mapping[int, str] = field(default_factory=dict)

    @property
    def han_font(self) -> str | None:
        """Name the font with this language's forms of the characters that East Asia shares."""
        subtags = self.tag.casefold().split("-")
        region = next((_HAN_FORMS[each] for each in subtags[::-1] if each in _HAN_FORMS), None)
        return region and f"Noto Sans CJK {region}"


ENGLISH = Language()
_CURRENT = ContextVar("language", default=ENGLISH)


def current() -> Language:
    return _CURRENT.get()


def language_for(choice: str | Path) -> Language:
    """Return the language that --lang names."""
    if choice == ENGLISH.tag:
        return ENGLISH
    from reportgen.text.po import load  # English needs no Babel

    return load(choice)


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _CURRENT.set(language)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def marked(message: str) -> str:
    """Mark a constant for the catalogues. `tr` translates it where it is used."""
    return message


def filled(message: str, values: Mapping[str, object]) -> str:
    if not values:
        return message
    return PLACEHOLDER.sub(lambda found: str(values[found[1]]), message)


def tr(message: str, /, **values: object) -> str:
    """Translate a message, and fill in its {placeholders}."""
    return filled(current().messages.get(message, (message,))[0], values)


def tr_plural(one: str, many: str, count: float, /, **values: object) -> str:
    language = current()
    if forms := language.messages.get(one):
        return filled(forms[language.plural_form(int(count))], values)
    return filled(one if count == 1 else many, values)


def local_number(number: str) -> str:
    """Give a number, written the English way, this language's separators."""
    separators = current().separators
    return number.translate(separators) if separators else number


def local_metric(metric: M) -> M:
    """Translate a metric's name, other names and definition."""
    if current() is ENGLISH:
        return metric
    name = tr(metric.name)
    if metric.id == "fbeta":
        name = tr("F{beta} score", beta=local_number(metric.name[1:].split()[0]))
    synonyms = tr(SYNONYM_SEPARATOR.join(metric.synonyms)).split(SYNONYM_SEPARATOR.strip())
    return replace(
        metric,
        name=name,
        synonyms=tuple(filter(None, map(str.strip, synonyms))),
        definition=tr(metric.definition),
    )


def local_labels(labels: Sequence[str]) -> Sequence[str]:
    """Translate the two class names if they are ours, and not the user's."""
    if tuple(labels) == ("positive", "negative"):
        return tr("positive"), tr("negative")
    if labels[1] == f"not {labels[0]}":
        return labels[0], tr("not {label}", label=labels[0])
    return labels

"""Lay out a card's generated text as blocks: the model's chapters, and one for each test set."""

import re
from collections.abc import Collection
from html import escape
from itertools import pairwise

from msgspec import Struct, field

from reportgen.documents.backends.markdown import as_markdown
from reportgen.documents.card.about import SECTIONS
from reportgen.documents.card.outline import LINE, Passage, joined, marked_lines, passages
from reportgen.documents.sections.main_metrics import MainMetrics

_MARKER = re.compile(r" {0,3}<!--\s*reportgen:((?:model|results) [\w-]+)\s*-->\s*")
_BEFORE = ("title", "details", "intended_use", "out_of_scope", "factors", "metrics")
_AFTER = ("training_data", "ethics", "caveats")
_CHAPTERS = {SECTIONS[name]: name for name in ("details", *_BEFORE[2:-1], *_AFTER)}
_FACTS = re.compile(r"(?:^- \*\*[^*\n]+:\*\* .*\n?)*\Z", re.MULTILINE)


class Blocks(Struct):
    """Markdown by chapter id, and by the key of each test set."""

    model: dict[str, str] = field(default_factory=dict)
    results: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        def chapters(names: tuple[str, ...]) -> list[tuple[str, str]]:
            return [(f"model {name}", self.model[name]) for name in names if self.model.get(name)]

        results = [(f"results {key}", text) for key, text in self.results.items()]
        ordered = [*chapters(_BEFORE), *results, *chapters(_AFTER)]
        return joined(*(f"<!-- reportgen:{name} -->\n\n{text}" for name, text in ordered))

    def update_chapters(self, model: dict[str, str]) -> list[str]:
        """Take the chapters that are given and keep the rest. Return those that lost text."""
        before = dict(self.model)
        details = _merged_details(self.model.get("details", ""), model.get("details", ""))
        self.model |= {**model, "details": details}
        return [
            SECTIONS.get(name, "Title")
            for name, old in before.items()
            if not set(old.splitlines()) <= set(self.model[name].splitlines())
        ]


def read_blocks(markdown: str) -> Blocks | None:
    """Read the blocks, or return None if there are no markers, as in a card of 0.1.0."""
    lines, markers, blocks = LINE.findall(markdown), marked_lines(markdown, _MARKER), Blocks()
    for start, end in pairwise([*markers, len(lines)]):
        kind, name = markers[start].split()
        text = "".join(lines[start + 1 : end]).strip("\n")
        (blocks.model if kind == "model" else blocks.results)[name] = text
    return blocks if markers else None


def divided(card: str, on_metrics: str) -> tuple[dict[str, str], list[Passage]]:
    """Divide a whole card into the model's chapters and its test set's passages.

    `on_metrics` is the author's prose, which shares a chapter with the results.
    """
    model: dict[str, str] = {}
    results: list[Passage] = []
    opening = f"## {SECTIONS['metrics']}\n\n"
    if on_metrics and f"{opening}{on_metrics}\n" in card:
        model["metrics"] = opening + on_metrics
        card = card.replace(model["metrics"], opening, 1)
    chapter = None
    for passage in passages(card):
        if passage.level == 1 and "title" not in model:
            model["title"] = joined(*results, passage._replace(text=""))
            results = [Passage(0, "", passage.text)]
            continue
        if passage.level == 2:
            chapter = _CHAPTERS.get(passage.heading)
        if chapter:
            model[chapter] = joined(model.get(chapter, ""), passage)
        else:
            results.append(passage)
    return model, results


def results_block(results: list[Passage], label: str, above: str) -> str:
    """Put a test set's passages under one heading. One that `above` has too gets the label."""
    label = as_markdown(f"<h1>{escape(label)}</h1>").removeprefix("# ").strip()
    taken = {passage.heading.casefold() for passage in passages(above)}
    return joined(f"## Results on {label}", *(_nested(each, label, taken) for each in results))


def _nested(passage: Passage, label: str, taken: Collection[str]) -> str:
    level, heading, text = passage
    if heading == MainMetrics.heading:
        return joined(f"<details>\n<summary>{heading}</summary>", text, "</details>")
    if heading.casefold() in taken:
        heading = f"{heading}: {label}"
    return str(Passage(level and min(level + 1, 6), " ".join(heading.splitlines()), text))


def _merged_details(old: str, new: str) -> str:
    """Merge the prose and each fact apart, since an about file may give only some of them."""
    prose = ""
    facts: dict[str, str] = {}
    for chapter in filter(None, (old, new)):
        listed = _FACTS.findall(chapter)[0]
        text = chapter.removesuffix(listed).rstrip("\n")
        prose = text if "\n" in text or not prose else prose
        facts |= {line.partition(":**")[0]: line for line in listed.splitlines()}
    return joined(prose, "\n".join(facts.values()))

"""Put a generated card into a Markdown file that its author also writes in."""

import re
from collections.abc import Callable, Mapping, Sequence

from reportgen.documents.card.blocks import Blocks, divided, read_blocks, results_block
from reportgen.documents.card.entry import CardEntry
from reportgen.documents.card.first_release import test_set_of
from reportgen.documents.card.hub import license_fields, license_words, pipeline_tag
from reportgen.documents.card.model_index import IndexShapeError, Recorded, record
from reportgen.documents.card.outline import LINE, has_title, joined, marked_lines, passages
from reportgen.documents.card.yaml_editor import UnreadableError, UnsafeEditError, YamlEditor
from reportgen.errors import OutputError

START = "<!-- reportgen:start -->"
END = "<!-- reportgen:end -->"

_BOM = "\ufeff"
_OPENING = re.compile(r"\s*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^---[ \t]*(\r?\n|\Z)", re.MULTILINE)
_MARKER = re.compile(r" {0,3}<!--\s*reportgen:(start|end)\s*-->\s*")
_SHOWN_LICENSE = re.compile(r"reportgen:start.*?^- \*\*Licence:\*\* ([^\r\n]+)", re.M | re.S)


class _RefusalError(Exception):
    """Holds the cause and the fix, to which `updated_card` adds the file's name."""


def updated_card(
    existing: bytes | None,
    body: str,
    entry: CardEntry,
    license: str | None,
    name: str,
    note: Callable[[str], None] = lambda _: None,
) -> bytes:
    """Return the file with the card `body` among its blocks and `entry` in its front matter.

    The `license` is added if the file has none. What the author wrote in `existing` stays, byte
    for byte. `note` is told what was added or replaced.
    """
    try:
        return _updated((existing or b"").decode(), body, entry, license, note).encode()
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text. Save it as UTF-8"
    except IndexShapeError as error:
        problem = f"{error.args[0]!r} in its front matter is not a list of entries. Correct it"
    except UnsafeEditError:
        problem = (
            "its front matter cannot be changed without changing something else. "
            "Write that as plain YAML, with no anchors, aliases or merge keys"
        )
    except _RefusalError as error:
        problem = str(error)
    raise OutputError(f"Cannot update {name}: {problem}, or write the card to another file.")


def _updated(
    text: str, body: str, entry: CardEntry, license: str | None, note: Callable[[str], None]
) -> str:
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
    editor = _editor(front, newline, opening.count("\n"))
    above, generated, below = _around_markers(prose, newline, lines_above_prose)
    blocks = _present_blocks(re.sub(r"\r\n?", "\n", generated), editor, entry, note)
    _put_license(editor, license, _SHOWN_LICENSE.findall(prose))
    if (tag := pipeline_tag(entry.task)) and not editor.data.get("pipeline_tag"):
        editor.put([], "pipeline_tag", tag)
    for key, values in entry.lists.items():
        _extend(editor, key, values)
    recorded = record(editor, entry)
    for each in (_put_blocks(blocks, body, entry, recorded, above, below), *recorded.notes):
        note(each)
    prose = above + f"\n{blocks}\n\n".replace("\n", newline) + below
    if not _is_a_pair(marked_lines(prose, _MARKER)):
        raise _RefusalError("a code fence that is never closed would swallow the card. Close it")
    return bom + opening + editor.text() + closing + prose


def _present_blocks(
    generated: str, editor: YamlEditor, entry: CardEntry, note: Callable[[str], None]
) -> Blocks:
    if blocks := read_blocks(generated):
        return blocks
    if "| --" not in generated:  # Every card of 0.1.0 has a table.
        if generated.strip():
            note("Replaced the text between the markers, which held no results.")
        return Blocks()
    test_set = test_set_of(generated, editor, entry)
    model, results = divided(generated, entry.on_metrics)
    return Blocks(
        model, {test_set.key: results_block(results, test_set.label, joined(*model.values()))}
    )


def _put_blocks(
    blocks: Blocks, body: str, entry: CardEntry, recorded: Recorded, above: str, below: str
) -> str:
    """Put the run's text among the blocks, and return a sentence that says what became of it."""
    model, results = divided(body, entry.on_metrics)
    key, label = recorded.test_set.key, recorded.test_set.label
    same = {key, *recorded.former_keys} & blocks.results.keys()
    blocks.results = {key if old in same else old: text for old, text in blocks.results.items()}
    blocks.results[key] = ""
    others = len(blocks.results) - 1
    if not others:
        blocks.model = {}
    elif not entry.is_named and "title" in blocks.model:
        model.pop("title", None)
    rewritten = blocks.update_chapters(model)
    if has_title(above + below):
        blocks.model["title"] = passages(blocks.model.get("title", ""))[0].text
    earlier = list(blocks.results.values())[: list(blocks.results).index(key)]
    headed = joined(above, *blocks.model.values(), *earlier)
    blocks.results[key] = results_block(results, label, headed)
    kept = f", and kept {others} other test set{'s' * (others > 1)}" if others else ""
    also = f" Replaced the text of: {'; '.join(rewritten)}." if rewritten else ""
    return f"{'Replaced' if same else 'Added'} the results on {label!r}{kept}.{also}"


def _extend(editor: YamlEditor, key: str, values: Sequence[str]) -> None:
    """Add to a list, which the author may have written as its only item."""
    present = editor.data.get(key)
    items = present if isinstance(present, list) else [present] if present else []
    if not (added := [value for value in values if value not in items]):
        return
    if isinstance(present, list):
        editor.insert([key], len(present), added)
    elif isinstance(present, str | None):
        editor.put([], key, [*items, *added])
    else:
        raise _RefusalError(f"{key!r} in its front matter is neither text nor a list. Correct it")


def _put_license(editor: YamlEditor, given: str | None, shown: list[str]) -> None:
    """Add the licence, or respell one that is given now or that the generated block shows."""
    license = editor.data.get("license", given)
    ours = [license_words(text) for text in (given, *shown) if text]
    if isinstance(license, str) and license_words(license) in ours:
        for key, value in license_fields(license).items():
            if key == "license" or key not in editor.data:
                editor.put([], key, value)


def _editor(front: str, newline: str, lines_above: int) -> YamlEditor:
    try:
        editor = YamlEditor(front, newline)
    except UnreadableError as error:
        problem, line = error.args
        detail = problem if line is None else f"line {lines_above + line + 1}: {problem}"
        raise _RefusalError(f"its front matter is not valid YAML ({detail}). Correct it") from None
    if not isinstance(editor.data, dict):
        raise _RefusalError("its front matter is not made of 'key: value' lines. Correct it")
    return editor


def _around_markers(prose: str, newline: str, lines_above: int) -> tuple[str, str, str]:
    """Return the text through the start marker, that between the markers, and the rest."""
    markers = marked_lines(prose, _MARKER)
    if not markers:
        gap = newline if not prose or prose.endswith("\n") else newline * 2
        return prose + gap + START + newline, "", END + newline
    if not _is_a_pair(markers):
        found = ", ".join(f"{kind} on line {lines_above + at + 1}" for at, kind in markers.items())
        raise _RefusalError(
            f"it needs one {START} and then one {END}, but has {found}. Restore the pair"
        )
    lines, (start, end) = LINE.findall(prose), markers
    return "".join(lines[: start + 1]), "".join(lines[start + 1 : end]), "".join(lines[end:])


def _is_a_pair(markers: Mapping[int, str]) -> bool:
    return list(markers.values()) == ["start", "end"]

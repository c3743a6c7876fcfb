"""Find the test set of a block that 0.1.0 wrote, which carries no key."""

import re

from reportgen.documents.card.entry import CardEntry, Dataset, input_name
from reportgen.documents.card.model_index import rename_test_set, test_sets
from reportgen.documents.card.outline import plain
from reportgen.documents.card.yaml_editor import YamlEditor


def test_set_of(block: str, editor: YamlEditor, entry: CardEntry) -> Dataset:
    """Return the test set in the model-index that the block shows, or else what the block says."""

    def shown(pattern: str) -> str:
        found = re.search(pattern, block, re.MULTILINE)
        return plain(found[1]) if found else ""

    name, split = shown(r"^- \*\*Data set:\*\* (.+)"), shown(r"^- \*\*Split:\*\* (.+)")
    title, stem = shown(r"^# (.+)"), input_name(shown(r"^- (.+), SHA-256 "))
    candidates = [each for each in test_sets(editor) if each.split == split]
    names = [name] if name else [stem, title]
    named = [each for wanted in names for each in candidates if each.name == wanted]
    if not named:
        said = name or stem or "an earlier test set"
        return candidates[0] if len(candidates) == 1 else Dataset(said, said, split=split)
    found = named[0]
    # 0.1.0 called a test set after --title, and it is now called after the input.
    if not name and found.name == title and stem == entry.dataset != title:
        return rename_test_set(editor, found, stem)
    return found

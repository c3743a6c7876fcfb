import json
import random
import re

import numpy as np
import pytest
import yaml
from huggingface_hub import ModelCard

from reportgen.copying import replace
from reportgen.documents.card.entry import CardEntry
from reportgen.documents.card.update import END, START, updated_card
from reportgen.errors import OutputError

ENTRY = CardEntry(
    "Filter",
    "text-classification",
    "SMS",
    "sms",
    "test",
    [("accuracy", "Accuracy", 0.75), ("recall", "Recall", 0.5)],
)
BLOCK = f"<!-- reportgen:results {ENTRY.test_set.key} -->\n\n## Results on SMS (test)\n\nGenerated."
AUTHORS = """\
---
license: 'mit'   # agreed with legal
model-index:
-   name: "Filter"
    results:
    -   task: {type: text-classification}
        dataset: {type: sms, name: My SMS, split: test}
        metrics:
        -   type: accuracy   # checked twice
            value: 0.10  # in May
        -   {type: latency, value: 12}
        -   {type: recall, value: 0.2, config: macro}

    # The older run
    -   task: {type: text-classification}
        dataset: {type: sms, name: My SMS, split: validation}
        metrics: [{type: accuracy, value: 0.30}]
# What it is
tags: [a,   b]
---
# My filter
"""


def update(text, entry=ENTRY, body="Generated.", license=None):
    existing = None if text is None else text.encode()
    return updated_card(existing, body, entry, license, "README.md").decode()


def results(text):
    return [
        (result.dataset_split, result.metric_type, result.metric_value)
        for result in ModelCard(text.removeprefix("\ufeff")).data.eval_results
    ]


def only_adds(before, after):
    remaining = iter(after)
    return all(part in remaining for part in before)


def test_a_new_card_loads_in_huggingface_hub():
    text = update(None, license="mit")
    data = ModelCard(text).data
    assert (data.model_name, data.license) == ("Filter", "mit")
    assert results(text) == [("test", "accuracy", 0.75), ("test", "recall", 0.5)]
    assert text.endswith(f"---\n\n{START}\n\n{BLOCK}\n\n{END}\n")


@pytest.mark.parametrize(
    "word",
    ["yes", "No", "null", "1e3", "012", "1:30", "a: b # c", "a\n---\nb", '"\\', "猫😀\x85", "="],
)
def test_any_name_stays_text(word):
    entry = CardEntry(word, word, word, word, word, [(word, word, 1.0)])
    text = update(None, entry)
    data = ModelCard(text).data
    result = data.eval_results[0]
    assert {data.model_name, result.dataset_split, result.dataset_name, result.metric_name} == {
        word
    }
    assert update(text, entry) == text


@pytest.mark.parametrize("value", [1e-05, 1e22, -0.25, 1, np.float64(1 / 3)])
def test_any_value_stays_a_number(value):
    entry = replace(ENTRY, metrics=[("a", "A", value), ("b", "B", float("nan"))])
    assert results(update(None, entry)) == [("test", "a", value)]


def test_the_authors_entry_changes_in_one_value_and_gains_one_metric():
    added = "- type: recall\n  name: Recall\n  value: 0.5\n  args:\n    written_by: reportgen\n"
    indented = "".join(" " * 8 + line for line in added.splitlines(keepends=True))
    expected = AUTHORS.replace("0.10", "0.75").replace("macro}\n", "macro}\n" + indented)
    expected = expected.replace("b]\n", "b]\npipeline_tag: text-classification\n")
    assert update(AUTHORS, license="other") == f"{expected}\n{START}\n\n{BLOCK}\n\n{END}\n"


def test_a_metric_of_ours_that_no_longer_applies_is_taken_out():
    accuracy_only = replace(ENTRY, metrics=ENTRY.metrics[:1])
    assert update(update(AUTHORS), accuracy_only) == update(AUTHORS, accuracy_only)


def test_another_model_does_not_rename_the_authors():
    text = update(AUTHORS, replace(ENTRY, model="Other"))
    assert ModelCard(text).data.model_name == "Filter"
    assert results(text) == results(update(AUTHORS))


def test_only_the_block_between_the_markers_is_replaced():
    example = f"```\n{START}\n{END}\n```\n\n    {END}\n\nSee `{START}`.\x0c\u2028\n"
    text = update(f"{example}{START}  \nOld.\n{END}\nAfter, with no line end")
    assert text.endswith(f"---\n{example}{START}  \n\n{BLOCK}\n\n{END}\nAfter, with no line end")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No line end",
        "---\n---\n",
        "\n---\n# A comment\n---",
        "---\n  indented: 1\n---\n",
        "---\n{a: 1,}\n---\n",
        "---\nnote: |+\n  a\n  # b\n\n---\n",
        "---\na: &a [.nan]\nb: *a\n---\n",
        "---\nmodel-index:  # none yet\na: 1\n---\n",
        "---\nmodel-index: []\n---\n",
        "---\nmodel-index:\n- name: Filter\n  results: []\n---\n",
        "---\nmodel-index:\n- name: Filter\n---\n",
        "<div>\n```\n</div>\n",
    ],
)
def test_unusual_files_only_gain_text(text):
    updated = update(text, license="mit")
    assert only_adds(text, updated)
    assert results(updated) == results(update(None))
    assert update(updated, license="mit") == updated


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("---\na: 1\n", "never closed"),
        ("---\na: 1\nb: c: d\n---\n", "not valid YAML (line 3"),
        ("---\na: 1\na: 2\n---\n", "duplicate key"),
        ("---\na: 2024-13-01\n---\n", "not valid YAML"),
        ("---\na: \x01\n---\n", "not valid YAML"),
        ("---\n- a\n---\n", "'key: value'"),
        ("---\nmodel-index: 3\n---\n", "'model-index' in its front matter is not a list"),
        ("---\nmodel-index: [{name: Filter, results: [a]}]\n---\n", "'results'"),
        ("---\nmodel-index: &a []\nb: *a\n---\n", "aliases"),
        ("---\n<<: {model-index: []}\n---\n", "merge keys"),
        (f"---\na: 1\n---\n{START}\n", "has start on line 4"),
        (f"{END}\n{START}\n", "end on line 1, start on line 2"),
        (f"{START}\n{END}\n" * 2, "start on line 3"),
        ("```\ncode\n", "code fence"),
    ],
)
def test_a_broken_file_is_refused(text, message):
    with pytest.raises(OutputError, match=f"README.md.*{re.escape(message)}"):
        update(text)


def test_another_encoding_is_refused():
    with pytest.raises(OutputError, match="UTF-8"):
        updated_card("é".encode("latin-1"), "", ENTRY, None, "README.md")


def random_card(generator):
    def some(choices):
        return generator.sample(choices, generator.randint(1, len(choices)))

    def result(split):
        metrics = [{"type": kind, "value": 12} for kind in some(["latency", "bleu"])]
        dataset = {"type": "sms", "name": "Mes 😀 SMS", "split": split}
        return {"task": {"type": ENTRY.task}, "dataset": dataset, "metrics": metrics}

    index = [
        {"name": name, "results": [result(split) for split in some(["test", "dev"])]}
        for name in some(["Filter", "Other"])
    ]
    data = dict([*some([("tags", ["a", "b"]), ("language", "en")]), ("model-index", index)])
    style = generator.choice([False, False, None, True, "json"])
    front = (
        json.dumps(data, indent=1, ensure_ascii=False)
        if style == "json"
        else yaml.safe_dump(
            data, default_flow_style=style, indent=generator.choice([2, 4]), width=999
        )
    )
    endings = ["\n"] * 4 + ["  # why\n", "\n\n", "\n# note\n", "\n      # - deep\n"]
    front = "".join(line + generator.choice(endings) for line in front.splitlines())
    text = f"---\n{front}---\n# Title\n\nProse.\n".replace("\n", generator.choice(["\n", "\r\n"]))
    return generator.choice(["", "\ufeff"]) + text


@pytest.mark.parametrize("seed", range(40))
def test_the_authors_bytes_survive_any_layout(seed):
    original = random_card(random.Random(seed))
    later = replace(ENTRY, metrics=[("recall", "Sensitivity", 0.25), ("f1", "F1", 1e-05)])
    first = update(original)
    second = update(first, later, "Newer.")

    for text, entry in (first, ENTRY), (second, later):
        assert only_adds(original, text)
        ours = [("test", metric_id, value) for metric_id, _, value in entry.metrics]
        assert sorted(results(text)) == sorted(results(original) + ours)
        assert len(set(re.findall(r"\r?\n", text))) == 1
    assert second == update(original, later, "Newer.")
    assert update(second, later, "Newer.") == second

import random
import re

import pytest
from huggingface_hub import ModelCard

from reportgen.copying import replace
from reportgen.documents.card import hub
from reportgen.documents.card.entry import CardEntry
from reportgen.documents.card.update import updated_card

# The patterns that the Hub quotes when it refuses a card.
DATASET_TYPE = re.compile(r"(?:[\w-]+/)?[\w.-]+", re.ASCII)
LICENSE_NAME = re.compile(r"[a-z0-9.-]+")
ENTRY = CardEntry("M", "classification", "SMS Spam", "SMS Spam", None, [("f1", "F1", 0.5)])


def update(text, entry=ENTRY, license=None):
    return updated_card(text.encode(), "Generated.", entry, license, "README.md").decode()


def card_with(*types, extra=""):
    metrics = "[{type: f1, name: F1, value: 0.1, args: {written_by: reportgen}}]"
    results = "".join(
        f"  - task: {{type: classification}}\n    dataset: {{type: {each}, name: SMS Spam}}\n"
        f"    metrics: {metrics}\n{extra}"
        for each in types
    )
    return f"---\nmodel-index:\n- name: M\n  results:\n{results}---\n"


def results(text):
    return [(each.dataset_type, each.metric_value) for each in ModelCard(text).data.eval_results]


@pytest.mark.parametrize(
    ("spelling", "listed"),
    [
        ("MIT", "mit"),
        ("The MIT Licence", "mit"),
        ("Apache 2.0", "apache-2.0"),
        ("apache2", "apache-2.0"),
        ("Apache License, Version 2.0", "apache-2.0"),
        ("GPLv3", "gpl-3.0"),
        ("GPL-3.0-only", "gpl-3.0"),
        ("GNU Lesser General Public License v2.1", "lgpl-2.1"),
        ("GNU Affero General Public License v3.0", "agpl-3.0"),
        ("3-Clause BSD License", "bsd-3-clause"),
        ("CC0", "cc0-1.0"),
        ("CC BY-NC-SA 4.0", "cc-by-nc-sa-4.0"),
        ("Creative Commons Attribution-NonCommercial 4.0 International", "cc-by-nc-4.0"),
        ("Llama 3.1 Community License", "llama3.1"),
        ("OpenRAIL++", "openrail++"),
    ],
)
def test_common_spellings_become_the_hubs_ids(spelling, listed):
    assert hub.license_fields(spelling) == {"license": listed}


def test_no_listed_licence_is_taken_for_another():
    listed = hub._LICENSES.split()
    assert [hub.license_fields(each)["license"] for each in listed] == listed


@pytest.mark.parametrize(
    "text", ["Proprietary", "MIT-0", "MIT or Apache 2.0", "CC BY", "GPLv3+", "Apache 1.1", "MIT 改"]
)
def test_any_other_licence_is_named_and_never_guessed(text):
    card = update("", license=text)
    data = ModelCard(card).data
    assert data.license == "other"
    assert LICENSE_NAME.fullmatch(data.license_name)
    assert update(card, license=text) == card


@pytest.mark.parametrize(
    ("front", "given", "after"),
    [
        ("license: MIT  # agreed\n", "mit", "license: mit  # agreed\n"),
        ("license: In house\n", "In house", "license: other\nlicense_name: in-house\n"),
        ("license: Ours\nlicense_name: x\n", "Ours", "license: other\nlicense_name: x\n"),
        ("license: Theirs\n", "MIT", "license: Theirs\n"),
        ("license: [mit, isc]\n", "MIT", "license: [mit, isc]\n"),
        ("license: gemma\n", "In house", "license: gemma\n"),
    ],
)
def test_only_the_given_licence_is_respelt(front, given, after):
    assert update(f"---\n{front}---\n", license=given).startswith(f"---\n{after}model-index:")


def test_any_name_gives_a_type_that_the_hub_accepts():
    generator = random.Random(0)
    for _ in range(2000):
        name = "".join(generator.choices("aZ9 -_./()+#é猫\n", k=generator.randint(1, 8)))
        made = hub.identifier(name)
        assert DATASET_TYPE.fullmatch(made), name
        assert hub.identifier(made) == made


def test_names_that_differ_only_in_other_characters_keep_their_own_entries():
    card = ""
    for name in ("C++ code", "C# code", "C code", "数据一", "数据二"):
        card = update(card, replace(ENTRY, dataset=name, dataset_id=name))
    assert len(set(results(card))) == 5


@pytest.mark.parametrize(
    ("types", "given", "after"),
    [
        (["SMS Spam"], "SMS Spam", [("sms-spam", 0.5)]),
        (["SMS Spam"], "uci/sms", [("uci/sms", 0.5)]),
        (["uci / sms"], "uci/sms", [("uci/sms", 0.5)]),
        (["uci/sms"], "SMS Spam", [("uci/sms", 0.5)]),
        (["SMS Spam", "uci/sms"], "uci/sms", [("uci/sms", 0.5)]),
        (["uci/sms", "SMS Spam"], "SMS Spam", [("uci/sms", 0.5)]),
        (["uci/sms"], "uci/sms2", [("uci/sms", 0.1), ("uci/sms2", 0.5)]),
    ],
)
def test_a_data_set_keeps_one_entry_however_its_type_was_corrected(types, given, after):
    entry = replace(ENTRY, dataset_id=given)
    card = update(card_with(*types), entry)
    assert results(card) == after
    assert update(card, entry) == card


def test_a_repeated_entry_that_its_author_added_to_is_kept():
    source = "    source: {url: paper.pdf}\n"
    assert update(card_with("SMS Spam", "uci/sms", extra=source)).count(source) == 2

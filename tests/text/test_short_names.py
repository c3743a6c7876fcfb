"""Long names that begin alike must not read alike."""

import re

import pytest

import reportgen
from reportgen.copying import replace
from reportgen.errors import listing
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.model import Evaluation, Finding
from reportgen.text.short_names import ShortNames

START = "a long beginning that the names share, and which goes on and on and on: "
CLASSES = [START + name for name in ("cat", "dog", "fox")]


@pytest.fixture(scope="module")
def sliced():
    actual = [0, 1] * 300
    predicted = [1 - each if at < 400 and at % 5 < 2 else each for at, each in enumerate(actual)]
    sites = [START + name for name in ("north", "south", "east") for _ in range(200)]
    return reportgen.evaluate(actual, predicted, by=sites, require="worst.accuracy>=0.9")


@pytest.fixture(scope="module")
def weak_on_dogs():
    actual = CLASSES * 30
    predicted = [CLASSES[0] if at % 6 == 1 else each for at, each in enumerate(actual)]
    rules = [f"recall[{label}]>=0.9" for label in CLASSES]
    return reportgen.evaluate(actual, predicted, require=rules)


def test_findings_and_rules_tell_slices_apart(sliced):
    record = sliced.to_dict()
    for text in (
        record["findings"][0],
        record["requirements"][0]["detail"],
        sliced.requirements[0].detail,
        repr(sliced).splitlines()[-1],
    ):
        assert re.findall(r"…(\w+)", text) == ["north", "south"]


@pytest.mark.parametrize(
    "look", [{}, {"brief": True}, {"document": "card"}, {"document": "cheatsheet"}]
)
def test_a_rule_on_a_page_tells_slices_apart(sliced, look):
    page = re.sub("<[^>]+>", "", sliced.render(**look).decode())
    assert re.search(r"60.0% in by = [^%]*…north and 60.0% in by = [^%]*…south", page)


def test_segments_stay_apart(sliced):
    segments = [START * 2 + name for name in ("north", "south")]
    weak = Finding("weak_segment")
    findings = tuple(replace(weak, params={"segment": each}) for each in segments)
    names = ShortNames(copied(sliced, Evaluation, findings=findings))
    assert [names.of_segment(each)[-6:] for each in segments] == ["…north", "…south"]


def test_a_lesson_says_which_class_it_takes(weak_on_dogs):
    assert re.search("against the rest: <b><bdi>[^<]*…dog<", weak_on_dogs.render().decode())
    sheet = weak_on_dogs.render(document="cheatsheet").decode()
    assert re.search("Positive is <b><bdi>[^<]*…dog<", sheet)


def test_a_brief_tells_rules_apart(weak_on_dogs):
    brief = weak_on_dogs.render("md", brief=True).decode()
    assert sorted(re.findall(r"…(\w+)\W+=0.9", brief.replace("&gt;", ">"))) == ["cat", "dog", "fox"]


def test_a_printed_matrix_and_a_refusal_tell_classes_apart(weak_on_dogs):
    for text in (repr(weak_on_dogs.matrix).splitlines()[0], listing(CLASSES)):
        assert re.findall(r"…(\w+)", text) == ["cat", "dog", "fox"]
    assert listing(["a", "a"]) == "'a', 'a'"

"""Guess a column's role from its name, ignoring case, spaces and punctuation."""

import re
from collections.abc import Callable, Collection, Mapping
from enum import IntEnum
from functools import lru_cache
from itertools import combinations

Reader = Callable[[str], list[tuple[str, str]]]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ACTUAL = _set("actual actuals true truth gold gt groundtruth obs observed expected")
_ACTUAL |= {"reference", "references"}
_TARGET = _set("label labels target targets class answer y")
_PREDICTED = _set("pred preds predict predicted prediction predictions scored yhat")
_PROBABILITY = _set("prob probs proba probas probability probabilities softmax")
_CONFIDENCE = _set("confidence confidences conf")
_LOGIT = _set("logit logits")
_SCORE = _set("score scores") | _PROBABILITY | _CONFIDENCE | _LOGIT
_FILLER = _TARGET | _set("type category value values name ground test model final")
_VOCABULARY = _ACTUAL | _PREDICTED | _SCORE | _FILLER
_RUN_TOGETHER = re.compile(f"({'|'.join(sorted(_VOCABULARY, key=len, reverse=True))})")
_PHRASES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("y", "test"): ("y", "true"),
    ("y", "val"): ("y", "true"),
    ("decision", "function"): ("decision", "score"),
    ("y", "hat"): ("y", "pred"),
    ("correct", "answer"): ("true", "answer"),
    ("correct", "label"): ("true", "label"),
    ("model", "answer"): ("predicted", "answer"),
    ("model", "label"): ("predicted", "label"),
    ("model", "output"): ("predicted",),
}
_COUNT = _set("n count cnt freq frequency")
_MODEL = _set("model models classifier clf estimator learner checkpoint ckpt config wflow llm")
_VARIANT = _set("method algorithm algo run epoch experiment arch architecture system variant")
_TAG = _set("id name no num number version type key path tag")
_RESAMPLING = _set("fold folds kfold cv resample resamples resampling rep repeat repeats")
_RESAMPLING |= _set("repetition replicate seed bootstrap boot")
_SUBJECT = _set("patient subject participant user speaker recording person customer animal")
_REPEAT = _set("rep repeat repeats repetition replicate seed state")
_FOLD_TAG = _set("id idx index name no num number k outer inner random split test val")
_SAMPLE = _set("sample case example item instance question image doc document video study row")
_IDENTIFIER = _set("id idx index name no num number key code uuid")
_RUN_TOGETHER_IDS = {f"{noun}id" for noun in _SUBJECT | _SAMPLE}
_OCCASION = _set("visit session wave timepoint time date day week month year eye side view")
_OCCASION |= _set("slice frame window segment rater reader annotator")

_AFFIX = "|".join(
    sorted(_SCORE | _PREDICTED | {"p", "pr", "class", "distribution"}, key=len, reverse=True)
)
_CLASS_AFTER = re.compile(rf"(?i)(\.?(?:(?:y|{_AFFIX})[\s_.:]?)*?(?:{_AFFIX})[\s_.:=(\[]?)")
_ANY_SCORE = "|".join(_SCORE)
_CLASS_WITHIN = (
    re.compile(rf"(?i)(?:(?:class|label)[\s_.])?(.+?)[\s_.](?:{_ANY_SCORE})"),
    re.compile(rf"(?i)(?:.*[\s_.])?(?:{_ANY_SCORE})(?:[\s_.](?:of|for|class))*[\s_.]\"?(.+?)\"?"),
)
_LONGEST_CLASS_COLUMN = 12  # In words.


class Fit(IntEnum):
    """How well a name fits a role."""

    NONE = 0
    COMPOUND = 1  # predicted_sentiment
    VAGUE = 2  # label, score
    CLEAR = 3  # true_label, probability


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    found: list[str] = []
    for word in re.findall(r"[^\W\d_]+|\d+", spaced):
        pieces = _RUN_TOGETHER.findall(word)
        found += pieces if "".join(pieces) == word and "y" not in pieces[1:] else [word]
    return _PHRASES.get(tuple(found), tuple(found))


def squashed(name: str) -> str:
    """Return a name in lower case, without spaces or punctuation."""
    return "".join(words(name))


def _own_words(name: str) -> tuple[str, ...]:
    """Return the words that name no role, less the number that marks a repeated name."""
    return tuple(word for word in words(re.sub(r" \(\d+\)$", "", name)) if word not in _VOCABULARY)


def _has(name: str, any_of: frozenset[str]) -> bool:
    return not any_of.isdisjoint(words(name))


@lru_cache(maxsize=1 << 16)
def as_actual(name: str) -> Fit:
    if _has(name, _PREDICTED | _SCORE):
        return Fit.NONE
    if _has(name, _ACTUAL):
        return Fit.COMPOUND if _own_words(name) else Fit.CLEAR
    if _has(name, _TARGET) and not _own_words(name):
        return Fit.VAGUE
    return Fit.COMPOUND if _has(name, _TARGET - {"y"}) and len(words(name)) == 2 else Fit.NONE


@lru_cache(maxsize=1 << 16)
def as_predicted(name: str) -> Fit:
    if not _has(name, _PREDICTED) or _has(name, _SCORE):
        return Fit.NONE
    return Fit.COMPOUND if _own_words(name) else Fit.CLEAR


@lru_cache(maxsize=1 << 16)
def as_score(name: str) -> Fit:
    # A true_class_prob was looked up with the truth, and says nothing of the other classes.
    if not _has(name, _SCORE) or (_has(name, _ACTUAL) and _has(name, _set("class label"))):
        return Fit.NONE
    if _own_words(name) and not _has(name, _PROBABILITY):
        return Fit.COMPOUND
    return Fit.CLEAR if _has(name, _PROBABILITY) and not _own_words(name) else Fit.VAGUE


AS_ROLE = {"actual": as_actual, "predicted": as_predicted, "score": as_score}


@lru_cache(maxsize=1 << 16)
def role_of(name: str) -> str | None:
    return next((role for role, fit in AS_ROLE.items() if fit(name)), None)


def best_fitting(fits: Mapping[str, Fit]) -> list[str]:
    """Return the names that share the best fit, if any fits at all."""
    best = max(fits.values(), default=Fit.NONE)
    return [name for name, fit in fits.items() if fit and fit == best]


def is_one_role(text: str) -> bool:
    """Tell whether words such as `predicted label` are one column's name rather than two."""
    first, *others = text.split()
    vague = [word for word in others if squashed(word) in _FILLER]
    return role_of(first) is not None and as_actual(first) != Fit.VAGUE and vague == others


def subject(name: str) -> str:
    """Return what a column of predictions or scores is about: `churn` in `churn_pred`."""
    return "".join(word for word in words(name) if word not in _PREDICTED | _SCORE)


def class_readings(name: str) -> list[tuple[str, str]]:
    """Return the ways to read a name as a class's score, each as a pattern and a class.

    `P(cat)` gives `P(` and `cat`. The first reading is always the whole name, with no pattern.
    """
    readings = [("", name)]
    start = 0
    while (prefix := _CLASS_AFTER.match(name, start)) and prefix.end() < len(name):
        start = prefix.end()
        rest = name[start:]
        if prefix[0][-1] in "([":
            rest = re.sub(r"(?i)^(y|class)\s*=\s*", "", rest[:-1])
        readings.append((name[:start], rest))
    matches = filter(None, (pattern.fullmatch(name) for pattern in _CLASS_WITHIN))
    return readings + [_reading(name, *match.span(1)) for match in matches]


def loose_class_readings(name: str) -> list[tuple[str, str]]:
    """Read any run of words as the class, as in `P (churn=no)` or R's `X0`.

    Values must confirm it.
    """
    if re.fullmatch(r"X\d+", name):
        return [_reading(name, 1, len(name))]
    spans = [word.span() for word in re.finditer(r"[^\W_]+", name)]
    if len(spans) > _LONGEST_CLASS_COLUMN or not _has(name, _SCORE | _PREDICTED | {"p"}):
        return []
    runs = [*spans, *((first[0], last[1]) for first, last in combinations(spans, 2))]
    return [_reading(name, *run) for run in runs]


def affix_readings(name: str) -> list[tuple[str, str]]:
    """Read all before or after a mark as the class, as in `cats.dog`. Values must confirm it."""
    marks = list(re.finditer(r"[\W_]", name))[:_LONGEST_CLASS_COLUMN]
    runs = [run for mark in marks for run in ((mark.end(), len(name)), (0, mark.start()))]
    return [_reading(name, start, end) for start, end in runs if start < end]


def _reading(name: str, start: int, end: int) -> tuple[str, str]:
    return f"{name[:start]}*{name[end:]}", name[start:end]


def says_actual(name: str) -> bool:
    return _has(name, _set("actual true truth"))


def is_plain_label(name: str) -> bool:
    return words(name) in (("label",), ("labels",))


def may_be_predicted(name: str, actual: str) -> bool:
    """Tell whether a name such as mlr3's `response` means the prediction beside this truth."""
    beside_truth = as_actual(actual) is Fit.CLEAR and squashed(name) in ("response", "estimate")
    return beside_truth or is_plain_label(name)


def is_confidence(name: str) -> bool:
    return _has(name, _CONFIDENCE)


def is_logit(name: str) -> bool:
    return _has(name, _LOGIT)


def is_count(name: str) -> bool:
    return squashed(name) in _COUNT or name.casefold().startswith(("count(", "count_star("))


def as_model(name: str) -> Fit:
    """Grade a name as that of a model column: model_id is, run may be, and device_model is not."""
    own = {word.removesuffix("name") for word in words(name) if word not in _TAG}
    if not own or not own <= _MODEL | _VARIANT:
        return Fit.NONE
    return Fit.CLEAR if own & _MODEL else Fit.VAGUE


def is_resampling(name: str, values: Collection[str]) -> bool:
    """Say whether a column numbers folds, repeats or seeds, by its name or by its values."""
    if _has(name, _RESAMPLING) or squashed(name) == "randomstate":
        return True
    if squashed(name) in ("split", "iteration", "iter"):
        return all(value[-1:].isdigit() for value in values)
    return len(values) > 0 and all(_has(value, _RESAMPLING) for value in values)


def may_be_fold(name: str) -> bool:
    """Tell whether a name suits folds, repeats or seeds. `is_resampling` must confirm it."""
    if re.fullmatch(r"id\d?|split|iter|iteration|randomstate", squashed(name)):
        return True
    return _has(name, _RESAMPLING) and set(words(name)) <= _RESAMPLING | _FOLD_TAG


def is_repeat(name: str) -> bool:
    return _has(name, _REPEAT) and may_be_fold(name)


def may_be_cluster(name: str) -> bool:
    """Tell whether a name is that of a subject or a sample. A patient_type or a site_id is not."""
    own = set(words(name)) - _IDENTIFIER
    if not own:
        return squashed(name) in ("id", "uuid")
    if len(own) == 1 and own <= _SAMPLE:
        return is_id(name) or name == ".row"
    return (len(own) == 1 and own <= _SUBJECT) or squashed(name) in _RUN_TOGETHER_IDS


def is_subject(name: str) -> bool:
    return _has(name, _SUBJECT) and set(words(name)) <= _SUBJECT | _TAG


def is_occasion(name: str) -> bool:
    return _has(name, _OCCASION)


def is_sample_id(name: str) -> bool:
    """Tell whether a name is a sample's id.

    A bare index is not: it may restart in joined frames.
    """
    is_named = is_id(name) or is_subject(name) or words(name) in (("row",), ("sample",))
    return is_named and words(name) != ("index",) and not name.startswith("__")


def suggests_output(name: str) -> bool:
    return _has(name, _set("top best argmax output decision guess") | _PREDICTED)


def suggests_class(name: str) -> bool:
    """Say whether a name such as class_name or top1 would suit a column of predictions."""
    return suggests_output(name) or (as_actual(name) is Fit.VAGUE and words(name) != ("y",))


def is_id(name: str) -> bool:
    return _has(name, _set("id idx index key uuid"))

"""Seeded classification problems, for the tests of documents."""

from pathlib import Path

import numpy as np

import reportgen

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"
_WORDS = ["customer", "billing", "WOMBAT", "refund", "of", "international", "Wm", "escalation"]


def class_names(rng, classes, length):
    """Long names share their start, so that shortening has to work to keep them apart."""
    if length <= 2:
        return [str(index) for index in range(classes)]
    joint = rng.choice([" ", "_", ""])
    start = joint.join(rng.choice(_WORDS, 40))[:length]
    return [f"{start}{joint}{index}x" for index in range(classes)]


def columns(seed, classes, length=6, scale=1, undefined=False, slices=0, scores=False):
    """Arrays for `evaluate`. With `undefined` the first class is never predicted.

    `scale` multiplies the counts, or below 1 gives weights of that size.
    """
    rng = np.random.default_rng(seed)
    names = np.array(class_names(rng, classes, length))
    size = max(120, 12 * classes)
    actual = np.concatenate([np.arange(classes), rng.integers(classes, size=size - classes)])
    logits = rng.normal(size=(size, classes)) + np.eye(classes)[actual] * np.sqrt(
        3 * np.log(classes)
    )
    logits[:, 0] -= 50 * undefined
    given = {
        "actual": names[actual],
        "predicted": names[logits.argmax(axis=1)],
        "count": rng.integers(1, 3, size) * scale,
        "labels": list(names),
    }
    if scale < 1:
        given["weight"] = given.pop("count") * rng.random(size)
    if scores:
        given["score"] = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    if slices:
        given["by"] = {"site": rng.choice(class_names(rng, slices, length), size)}
    return given


def two_models(seed, classes, length=6, **settings):
    given = columns(seed, classes, length, **settings)
    rng = np.random.default_rng(seed + 1)
    old = given["predicted"]
    new = np.where(rng.random(len(old)) < 0.4, given["actual"], rng.permutation(old))
    names = class_names(rng, 2, max(length, 3))
    given.pop("score", None)
    return given | {"predicted": dict(zip(names, [old, new], strict=True))}


def result_for(document, seed, classes, **settings):
    if document == "compare":
        return reportgen.compare(**two_models(seed, classes, **settings))
    return reportgen.evaluate(**columns(seed, classes, **settings))


def counted(rows, labels, **options):
    """A result from a matrix whose rows are actual."""
    actual, predicted = np.nonzero(rows)
    names, counts = np.array(labels), np.array(rows)[actual, predicted]
    return reportgen.evaluate(
        actual=names[actual], predicted=names[predicted], count=counts, labels=labels, **options
    )

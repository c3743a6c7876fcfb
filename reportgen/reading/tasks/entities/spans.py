"""Find entities in runs of tags as conlleval does, and match the predicted to the actual."""

from typing import Self

import numpy as np
from msgspec import Struct

from reportgen.provenance import EntityErrors
from reportgen.reading.tag_schemes import Place
from reportgen.stats.arrays import Bools, Floats, Ints
from reportgen.stats.clusters.units import Units
from reportgen.stats.matrix import Matrix


class Spans(Struct, frozen=True, eq=False):
    """Entities in order, each with its first and last token and its type. None overlap."""

    first: Ints
    last: Ints
    kind: Ints

    @classmethod
    def of(cls, place: Ints, kind: Ints, opens_sentence: Bools) -> Self:
        """Read each token's place and type. A tag that cannot continue an entity starts one."""
        inside = place != Place.OUTSIDE
        continues = ((place == Place.INSIDE) | (place == Place.END)) & ~opens_sentence
        is_open = (place == Place.BEGIN) | (place == Place.INSIDE)
        continues[1:] &= is_open[:-1] & (kind[1:] == kind[:-1])
        first = np.flatnonzero(inside & ~continues)
        last = np.flatnonzero(inside & ~np.append(continues[1:], False))
        return cls(first, last, kind[first].astype(np.int64))

    def same_span_in(self, other: "Spans", none: int) -> Ints:
        """Return the type that `other` gives each of these very spans, or `none`."""
        at = np.searchsorted(other.first, self.first)
        first, last, kind = (
            np.append(each, -1)[at] for each in (other.first, other.last, other.kind)
        )
        return np.where((first == self.first) & (last == self.last), kind, none)

    def absent_from(self, other: "Spans") -> Ints:
        """Return the first tokens, last tokens and types of the entities that `other` lacks."""
        is_absent = self.same_span_in(other, -1) != self.kind
        return np.vstack([self.first, self.last, self.kind])[:, is_absent]

    def touches(self, other: "Spans") -> Bools:
        """Tell which of these share a token with one of `other`."""
        before = np.searchsorted(other.last, self.first)
        return np.asarray(np.searchsorted(other.first, self.last, "right") > before)

    def apart_by_type(self, tokens: int) -> "Spans":
        """Shift each type to its own range of tokens, where only that type's entities can touch."""
        shift = self.kind * tokens
        return Spans(self.first + shift, self.last + shift, self.kind)

    def in_order(self) -> "Spans":
        order = np.argsort(self.first, kind="stable")
        return Spans(self.first[order], self.last[order], self.kind[order])


def matched(
    actual: Spans,
    predicted: Spans,
    size: int,
    sentence: Ints,
    is_right: Bools,
    repeats: Floats | None,
    weight: Floats | None,
) -> tuple[Units, Matrix, EntityErrors]:
    """Count the outcomes. `sentence` and `is_right` are per token, and the rest per sentence."""
    lengths = np.bincount(sentence).astype(np.float64)
    times = np.ones(len(lengths)) if repeats is None else repeats
    each = times if weight is None else times * weight
    of_actual, of_predicted = sentence[actual.first], sentence[predicted.first]
    called, truly = actual.same_span_in(predicted, size), predicted.same_span_in(actual, size)
    found, false, unmatched = called == actual.kind, truly != predicted.kind, truly == size
    outcome = np.concatenate([~found, np.full(false.sum(), 2)])
    units = Units.of(
        size,
        np.concatenate([of_actual, of_predicted[false]]),
        np.concatenate([actual.kind, predicted.kind[false]]),
        outcome,
        np.ones(len(outcome)),
        lengths,
    )
    where = np.concatenate([of_actual, of_predicted[unmatched]])
    matrix = Matrix.of(
        size + 1,
        np.concatenate([actual.kind, truly[unmatched]]),
        np.concatenate([called, predicted.kind[unmatched]]),
        each[where],
        None if weight is None else (each * weight)[where],
    )
    tokens = len(sentence)
    touched = actual.touches(predicted)
    by_own_type = actual.apart_by_type(tokens).touches(predicted.apart_by_type(tokens).in_order())

    def total(chosen: Bools, where: Ints = of_actual) -> float:
        return float(each[where[chosen]].sum())

    errors = EntityErrors(
        correct=total(found),
        wrong_type=total(~found & (called != size)),
        wrong_boundary=total(~found & by_own_type),
        both=total((called == size) & touched & ~by_own_type),
        missed=total(~touched),
        spurious=total(~predicted.touches(actual), of_predicted),
        tokens=float(lengths @ each),
        correct_tokens=total(is_right, sentence),
    )
    return units, matrix, errors

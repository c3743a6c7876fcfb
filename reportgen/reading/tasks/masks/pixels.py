"""Turn one image's masks or scores into class codes, and count the pairs of codes."""

from typing import NamedTuple

import numpy as np

from reportgen.errors import InputError, OptionError
from reportgen.provenance import DEFAULT_THRESHOLD
from reportgen.reading.tasks.masks.files import Mask, grey_of
from reportgen.stats.arrays import Ints

MOST_CODES = 5_000
LARGEST_CODE = 2**30
_DARKEST_COLOUR = 64
_BLOCK = 2**20
_MOST_BINS = 2**18


class Decided(NamedTuple):
    """An image's predicted codes, and the cut or the number of channels that gave them."""

    codes: Mask
    cut: float | None = None
    channels: int = 0


def actual_codes(mask: Mask, called: str) -> Mask:
    mask = _numbers(mask, called)
    if (axis := _one_hot_axis(mask)) is not None:
        return np.asarray(mask.argmax(axis))
    # Small codes in three slices are a thin volume.
    if _is_picture(mask) and mask.max() >= _DARKEST_COLOUR:
        mask = grey_of(mask, called)
    if not _is_whole(mask):
        raise InputError(
            f"{called} holds fractions, but actual masks hold class codes. Check that the actual "
            "and predicted masks are not swapped, and resize masks by nearest neighbour."
        )
    return mask


def predicted_codes(
    mask: Mask, shape: tuple[int, ...], threshold: float | None, called: str
) -> Decided:
    """Return the codes. The caller checks that they have the `shape` of the actual mask."""
    mask = _numbers(mask, called)
    axes = [at for at in (0, -1) if tuple(np.delete(mask.shape, at)) == shape]
    if len(axes) == 2:
        raise InputError(
            f"{called} has the shape {mask.shape}, so its classes could be the first axis or the "
            "last. Take the argmax over the classes first."
        )
    if axes and _is_picture(mask) and _one_hot_axis(mask) is None:
        mask = grey_of(mask, called)
    elif axes:
        channels = mask.shape[axes[0]]
        if threshold is None:
            return Decided(mask.argmax(axes[0]), channels=channels)
        if channels > 2:
            raise OptionError(f"--threshold needs two classes, but {called} scores {channels}.")
        if mask.min() < 0 or mask.max() > 1:  # Either logit alone says nothing.
            raise OptionError(
                f"{called} has two scores a pixel, which are no probabilities for --threshold to "
                "cut. Apply softmax, or leave --threshold out to take the higher one."
            )
        mask = mask.take(1, axes[0])
    if threshold is None and not _is_whole(mask):
        if mask.min() < 0 or mask.max() > 1:
            raise InputError(
                f"{called} holds fractions outside 0 to 1, which are neither class codes nor "
                "probabilities. If they are logits, add --threshold 0."
            )
        threshold = DEFAULT_THRESHOLD
    return Decided(mask) if threshold is None else Decided(mask >= threshold, threshold)


def _numbers(mask: Mask, called: str) -> Mask:
    """Check the values, and drop the axes of length 1."""
    if mask.dtype.kind not in "biuf" or mask.ndim < 2 or not mask.size:
        raise InputError(
            f"{called} has the shape {mask.shape} and the type {mask.dtype}, but a mask has rows "
            "and columns of numbers."
        )
    if mask.dtype.kind == "f" and np.isnan(mask.min()):
        raise InputError(
            f"{called} holds NaN. Give void pixels a code, and name it with --missing."
        )
    while mask.ndim > 2 and 1 in mask.shape:
        mask = mask.squeeze(mask.shape.index(1))
    return mask


def _is_whole(mask: Mask) -> bool:
    return mask.dtype.kind != "f" or bool((np.floor(mask) == mask).all())


def _is_picture(mask: Mask) -> bool:
    """Tell whether an array has the shape and the type of an RGB image."""
    is_shaped = mask.ndim == 3 and mask.shape[2] in (3, 4) and min(mask.shape[:2]) > 4
    return is_shaped and mask.dtype.kind in "iu"


def _one_hot_axis(mask: Mask) -> int | None:
    if mask.ndim < 3 or mask.min() != 0 or mask.max() != 1 or not _is_whole(mask):
        return None
    return next((at for at in (0, -1) if (mask.sum(at) == 1).all()), None)


def count_pairs(actual: Mask, predicted: Mask, called: str) -> Ints:
    """Return rows of actual codes, predicted codes and their pixels. A pair may repeat."""
    actual, predicted = actual.ravel(), predicted.ravel()
    blocks = (slice(at, at + _BLOCK) for at in range(0, len(actual), _BLOCK))
    return np.hstack([_count_block(actual[each], predicted[each], called) for each in blocks])


def _count_block(actual: Mask, predicted: Mask, called: str) -> Ints:
    changes = actual[1:] != actual[:-1]
    changes |= predicted[1:] != predicted[:-1]
    lengths = None
    # Masks are mostly long runs of one pair, which are far fewer than the pixels.
    if np.count_nonzero(changes) < len(actual) // 6:
        ends = np.append(np.flatnonzero(changes), len(changes))
        actual, predicted, lengths = actual[ends], predicted[ends], np.diff(ends, prepend=-1)
    lows = [each.min().item() for each in (actual, predicted)]
    highs = [each.max().item() for each in (actual, predicted)]
    if max(-min(lows), *highs) >= LARGEST_CODE:
        raise InputError(f"{called} hold a number past {LARGEST_CODE:,}, which is no class code.")
    height, width = (int(high - low) + 1 for low, high in zip(lows, highs, strict=True))
    is_dense = height * width <= _MOST_BINS
    kind = np.int32 if is_dense else np.int64
    keys: Mask = actual.astype(kind)
    keys -= int(lows[0])
    keys *= width
    keys -= int(lows[1])
    np.add(keys, predicted, out=keys, dtype=kind, casting="unsafe")
    if is_dense:
        pixels = np.bincount(keys, lengths)
        pairs = np.flatnonzero(pixels)
        pixels = pixels[pairs]
    else:
        pairs, pair_of = np.unique(keys, return_inverse=True)
        pixels = np.bincount(pair_of, lengths)
    cells = np.array([pairs // width + lows[0], pairs % width + lows[1], pixels], np.int64)
    if len(pairs) > MOST_CODES:
        require_few(len(np.unique(cells[:2])), called)
    return cells


def require_few(codes: int, called: str) -> None:
    if codes > MOST_CODES:
        raise InputError(
            f"{called} hold more than {MOST_CODES:,} classes. They may be photographs, depths or "
            "instance ids: give masks with one code for each class."
        )

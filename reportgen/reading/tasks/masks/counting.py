"""Count every model's pixels against the actual masks, in one pass over the images."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Self

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.reading.tasks.masks.files import Mask
from reportgen.reading.tasks.masks.pixels import actual_codes, count_pairs, predicted_codes
from reportgen.reading.tasks.masks.stacks import Stack
from reportgen.stats.arrays import Ints

_THREADS = 2
_Counted = tuple[Ints, float | None, int, int]


class PixelCounts(Struct, frozen=True, eq=False):
    """One model's pixels for each image and pair of codes, and how scores became the codes."""

    name: str
    image: Ints
    actual: Ints
    predicted: Ints
    pixels: Ints
    cut: float | None
    channels: int
    axes: int

    def of_images(self, indices: Ints) -> Self:
        """Keep the images at these ascending indices, and number them from 0."""
        kept = np.isin(self.image, indices)
        return replace(
            self,
            image=np.searchsorted(indices, self.image[kept]),
            actual=self.actual[kept],
            predicted=self.predicted[kept],
            pixels=self.pixels[kept],
        )


def count_cells(
    truth: Stack, models: Sequence[Stack], thresholds: Sequence[float | None]
) -> list[PixelCounts]:
    stopped = threading.Event()

    def count_run(run: range) -> list[list[_Counted]]:
        found = []
        readers = (stack.read(run) for stack in (truth, *models))
        for at, mask, *outputs in zip(run, *readers, strict=True):
            if stopped.is_set():
                break
            actual = actual_codes(mask, truth.called(at))
            each = zip(models, outputs, thresholds, strict=True)
            found.append([_count_image(at, truth, actual, *model) for model in each])
        return found

    # Each thread takes a run of images, as an archive can only be read forwards.
    edges = [truth.count * part // _THREADS for part in range(_THREADS + 1)]
    with ThreadPoolExecutor(_THREADS) as pool:
        try:
            images = list(chain(*pool.map(count_run, (range(*each) for each in pairwise(edges)))))
        finally:
            stopped.set()
    return [_joined(stack, [each[at] for each in images]) for at, stack in enumerate(models)]


def _count_image(
    at: int, truth: Stack, actual: Mask, model: Stack, output: Mask, threshold: float | None
) -> _Counted:
    called, true_called = model.called(at), truth.called(at).replace("The ", "the ", 1)
    codes, cut, channels = predicted_codes(output, actual.shape, threshold, called)
    if codes.shape != actual.shape:
        raise InputError(
            f"{called} has the shape {output.shape}, but {true_called} has {actual.shape}. Resize "
            "the prediction to the actual mask, by nearest neighbour."
        )
    return count_pairs(actual, codes, f"{called} and {true_called}"), cut, channels, actual.ndim


def _joined(stack: Stack, images: Sequence[_Counted]) -> PixelCounts:
    cells, cuts, channels, axes = zip(*images, strict=True)
    if odd := next((at for at, each in enumerate(channels) if each != channels[0]), None):
        raise InputError(
            f"{stack.called(odd)} has scores for {channels[odd]} classes, but the first has for "
            f"{channels[0]}. Give every image in the same form."
        )
    image = np.repeat(np.arange(len(cells)), [each.shape[1] for each in cells])
    cut = next((each for each in cuts if each is not None), None)
    actual, predicted, pixels = np.hstack(cells)
    return PixelCounts(stack.name, image, actual, predicted, pixels, cut, channels[0], max(axes))

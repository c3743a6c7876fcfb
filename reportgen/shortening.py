"""Shorten names so that they stay distinct."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence

Fits = Callable[[str], bool]


def cut_apart(whole: Sequence[str], fits: Fits) -> list[str]:
    """Cut each name until it fits. Names that would then look alike keep the part that differs."""
    short = [_cut(name, fits) for name in whole]
    for alike in _look_alikes(short):
        shared = os.path.commonprefix([whole[index] for index in alike])  # noqa: RUF071
        word_start = max(map(shared.rfind, " _./-:")) + 1
        for start in (word_start, max(len(shared) - 2, 0), len(shared)):
            for index in alike:
                short[index] = _cut_middle(whole[index], start, fits)
            if len({short[index] for index in alike}) == len(alike):
                break
    for alike in _look_alikes(short):
        for index in alike:
            short[index] = _cut(whole[index], fits, f"#{index + 1}")
    return short


def _look_alikes(names: Sequence[str]) -> list[list[int]]:
    places = defaultdict(list)
    for index, name in enumerate(names):
        places[name].append(index)
    return [alike for alike in places.values() if len(alike) > 1]


def _cut(name: str, fits: Fits, ending: str = "") -> str:
    if fits(name + ending):
        return name + ending
    low, high = 1, min(len(name), 400)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(f"{name[:middle]}…{ending}") else (low, middle - 1)
    while low > 1 and low < len(name) and unicodedata.category(name[low]).startswith("M"):
        low -= 1
    return f"{name[:low].rstrip(' .') or name[:low]}…{ending}"


def _cut_middle(name: str, start: int, fits: Fits) -> str:
    ending = name[start:]
    if start == 0 or fits(name):
        return _cut(name, fits)
    if fits(f"{name[:1]}…{ending}"):
        return _cut(name[:start], lambda text: "…" in text and fits(text), ending)
    return _cut("…" + ending, fits)

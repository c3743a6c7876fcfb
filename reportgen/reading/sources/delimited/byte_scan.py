"""Check at the speed of the disk whether Polars can be left to split a text into rows.

Polars takes every quotation mark for the start or the end of a quoted field, and fills short rows
with nulls, both in silence. It does refuse a long row, so one total of separators shows short ones.
It misses a long row when it parses only some columns, so for that each row is counted by itself.
"""

from typing import IO

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from reportgen.stats.arrays import Bools

Bytes = NDArray[np.uint8]
Bits = NDArray[np.uint64]

_BLOCK = 1 << 19  # A block and its masks stay in the processor's cache.
_MOST_BLANK_ROWS = 10_000
_QUOTE, _LINE_FEED, _RETURN, _BACKSLASH = b'"\n\r\\'


class ByteScan(Struct):
    """A quick check of a delimited text, block by block.

    For each record that spans lines, `_first_full` and `_last_full` say whether its first and its
    last line have as many separators as a row. `is_regular`, if it starts true, stays so while
    every single row has all its fields or holds nothing. `blank_rows` numbers the latter from 0.
    """

    separator: int
    width: int
    is_regular: bool = False
    has_quotes: bool = False
    has_escapes: bool = False
    blank_rows: list[int] = field(default_factory=list)
    _rows: int = 0
    _is_open: bool = False
    _lacking: int = 0
    _first_full: list[bool] = field(default_factory=list)
    _last_full: list[bool] = field(default_factory=list)

    def passes(self, stream: IO[bytes], quoted: bool) -> bool:
        """Tell whether the rest of the stream has only full rows, quoted as RFC 4180 says."""
        while block := stream.read(_BLOCK) + stream.readline():
            block += b"" if block.endswith(b"\n") else b"\n"
            if not (self._is_open or (quoted and b'"' in block)):
                self._count_plain(np.frombuffer(block, np.uint8))
            elif not self._count_quoted(block):
                return False
            if self._lacking and not self._is_open:
                return False
        if self._is_open:
            return False
        like_rows = sum(map(min, self._first_full, self._last_full))
        return not may_hide_rows(like_rows, len(self._first_full))

    def _count_plain(self, text: Bytes) -> None:
        if self.is_regular:
            self._check_each_row(text, _bits(text, self.separator), _bits(text, _LINE_FEED))
            if self.is_regular:
                return
        ends = text == _LINE_FEED
        self._lacking += int(np.count_nonzero(ends)) * (self.width - 1)
        self._lacking -= int(np.count_nonzero(text == self.separator))
        if self._lacking:
            self._excuse_blank_lines(text, np.flatnonzero(ends))

    def _count_quoted(self, block: bytes) -> bool:
        text = np.frombuffer(block, np.uint8)
        quotes, separators, ends = (_bits(text, at) for at in (_QUOTE, self.separator, _LINE_FEED))
        inside = _inside(quotes, self._is_open)
        edges = quotes | separators | ends
        before_opening = quotes & inside & _following(~edges)
        after_closing = _following(quotes & ~inside) & ~edges
        if before_opening.any() or (
            after_closing.any() and (after_closing & ~_bits(text, _RETURN)).any()
        ):
            return False
        self.has_quotes = True
        if b"\\" in block and (_following(_bits(text, _BACKSLASH)) & quotes).any():
            self.has_escapes = True
        outside = ~inside
        field_ends, row_ends = separators & outside, ends & outside
        if self.is_regular:
            self._check_each_row(text, field_ends, row_ends)
        self._lacking += _count(row_ends) * (self.width - 1) - _count(field_ends)
        if self._lacking or self._is_open or (ends & inside).any():
            line_ends = np.flatnonzero(text == _LINE_FEED)
            is_open = _unpacked(inside)[line_ends]
            self._excuse_blank_lines(text, line_ends, is_open)
            self._note_spans(text, line_ends, is_open)
        return True

    def _check_each_row(self, text: Bytes, separators: Bits, ends: Bits) -> None:
        at = _positions(ends)
        last = at - (text[at - 1] == _RETURN)
        tail = np.maximum(last - (self.width - 1), 0)
        before_last, before_tail = _count_before(separators, np.array([last, tail]))
        # What is lacking so far is minus the separators of a row that began in an earlier block.
        counts = before_last - np.concatenate([[self._lacking], before_last[:-1]])
        is_full = counts == self.width - 1
        is_hollow = before_last - before_tail == counts  # Nothing stands between its separators.
        self.is_regular = bool(is_full.all() and not is_hollow.any())
        if not self.is_regular:
            lengths = last - np.append(0, at[:-1] + 1)
            is_blank = (lengths == 0) | (is_full & (lengths == counts))
            is_blank[0] &= not self._is_open
            self.blank_rows += (self._rows + np.flatnonzero(is_blank)).tolist()
            is_usual = is_blank | (is_full & ~is_hollow)
            self.is_regular = bool(is_usual.all()) and len(self.blank_rows) <= _MOST_BLANK_ROWS
        self._rows += len(at)

    def _excuse_blank_lines(
        self, text: Bytes, ends: NDArray[np.intp], is_open: Bools | None = None
    ) -> None:
        is_blank = np.diff(ends, prepend=-1) == 1 + (text[ends - 1] == _RETURN)
        count = np.count_nonzero(is_blank if is_open is None else is_blank & ~is_open)
        self._lacking -= int(count) * (self.width - 1)

    def _note_spans(self, text: Bytes, ends: NDArray[np.intp], is_open: Bools) -> None:
        separators_before = np.searchsorted(np.flatnonzero(text == self.separator), ends)
        is_full = np.diff(separators_before, prepend=0) == self.width - 1
        was_open = np.append(self._is_open, is_open[:-1])
        self._first_full += is_full[is_open & ~was_open].tolist()
        self._last_full += is_full[was_open & ~is_open].tolist()
        self._is_open = bool(is_open[-1])


def may_hide_rows(like_rows: int, spanning: int) -> bool:
    """Tell whether at least half of the records that span lines begin and end like rows."""
    return 2 * like_rows >= spanning > 0


def _bits(text: Bytes, byte: int) -> Bits:
    """Return a bit for each byte of the text, set where it is this byte."""
    packed = np.packbits(text == byte, bitorder="little")
    return np.concatenate([packed, np.zeros(-len(packed) % 8, np.uint8)]).view("<u8")


def _unpacked(bits: Bits) -> Bools:
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(np.bool_)


def _positions(bits: Bits) -> NDArray[np.intp]:
    """Return where the set bits are. It is quick where most words have none."""
    (words,) = (bits != 0).nonzero()
    (within,) = _unpacked(bits[words]).nonzero()
    positions: NDArray[np.intp] = (words[within >> 6] << 6) + (within & 63)
    return positions


def _count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())


def _count_before(bits: Bits, positions: NDArray[np.intp]) -> NDArray[np.int64]:
    """Count the set bits before each position."""
    word, bit = positions >> 6, (positions & 63).astype(np.uint64)
    through_word = np.cumsum(np.bitwise_count(bits), dtype=np.int64)
    before: NDArray[np.int64] = through_word[word] - np.bitwise_count(bits[word] >> bit)
    return before


def _following(bits: Bits) -> Bits:
    """Return the bytes that come right after these."""
    moved = bits << np.uint64(1)
    moved[1:] |= bits[:-1] >> np.uint64(63)
    return moved


def _inside(quotes: Bits, starts_inside: bool) -> Bits:
    """Return the bytes up to which the number of quotation marks is odd."""
    odd = quotes.copy()
    for step in (1, 2, 4, 8, 16, 32):
        odd ^= odd << np.uint64(step)
    own = odd >> np.uint64(63)
    earlier = np.bitwise_xor.accumulate(own) ^ own ^ np.uint64(starts_inside)
    odd ^= -earlier
    return odd

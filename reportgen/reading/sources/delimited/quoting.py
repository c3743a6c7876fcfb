"""Split lines into records, in each of the ways that writers use quotation marks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct


class Record(NamedTuple):
    """The fields of one row, and the lines that they came from."""

    fields: list[str]
    lines: list[str]


class QuoteError(Exception):
    """A quoted field goes on after its closing mark, or is still open where the lines end."""

    def __init__(self, open_lines: int = 0) -> None:
        self.open_lines = open_lines


class Quoting(Struct, frozen=True):
    """One way of quoting fields. `option` is the value of --quotes that asks for this reading.

    `inside` matches a quoted field's text up to its closing mark, with SEP for the separator.
    `escape` finds the escapes in that text, and its group is the character that each stands for.
    """

    option: str
    inside: str = ""
    escape: str = ""
    spans_lines: bool = True

    def records(self, lines: Iterable[str], separator: str) -> Iterator[Record]:
        inside = re.compile(self.inside.replace("SEP", re.escape(separator)), re.DOTALL)
        escape, opening, rest = re.compile(self.escape), separator + '"', iter(lines)
        for line in rest:
            if not self.inside or not (line.startswith('"') or opening in line):
                yield Record(line.rstrip("\r\n").split(separator), [line])
            else:
                yield self._quoted_record(line, rest, separator, inside, escape)

    def _quoted_record(
        self,
        line: str,
        rest: Iterator[str],
        separator: str,
        inside: re.Pattern[str],
        escape: re.Pattern[str],
    ) -> Record:
        fields: list[str] = []
        lines, at = [line], 0
        while True:
            if not line.startswith('"', at):
                end = line.find(separator + '"', at)
                if end < 0:
                    return Record(fields + line[at:].rstrip("\r\n").split(separator), lines)
                fields += line[at:end].split(separator)
                at = end + 1
            text, at = [], at + 1
            while not (found := inside.match(line, at)):
                text.append(line[at:])
                if not self.spans_lines or not (line := next(rest, "")):
                    raise QuoteError(len(lines) if self.spans_lines else 0)
                lines.append(line)
                at = 0
            at = found.end()
            fields.append(escape.sub(_escaped, "".join(text) + found[0][:-1]))
            if not line.startswith(separator, at):
                if line[at:].strip("\r\n"):
                    raise QuoteError
                return Record(fields, lines)
            at += 1


def _escaped(escape: re.Match[str]) -> str:
    return escape[1]


DOUBLED = Quoting("double", r'(?:[^"]++|"")*+"', '"(")')
# Spark escapes the backslash too.
BACKSLASH = Quoting("backslash", r'(?:[^"\\]++|\\.)*+"', r'\\(["\\])')
# R's write.table does not.
BACKSLASH_OF_R = Quoting("backslash", r'(?:[^"\\]++|\\"?+)*+"', r'\\(")')
# Where its text ends in a backslash, only what follows tells that from an escape.
FINAL_BACKSLASH = Quoting(
    "backslash",
    r'(?:[^"\\]++|\\"(?![\r\n]|$|SEP(?:"[^\r\nSEP]|""|-?\d|NA\b|TRUE\b|FALSE\b))|\\)*+"',
    r'\\(")',
)
NONE = Quoting("none")
# A script may put marks around its text and leave those within as they are.
UNESCAPED = Quoting("double", r'.*?"(?=SEP|[\r\n]*$)', '"(")', spans_lines=False)


def quotings(option: str | None) -> list[Quoting]:
    """Return the readings that --quotes leaves open, the most usual first."""
    every = (DOUBLED, BACKSLASH, BACKSLASH_OF_R, FINAL_BACKSLASH, NONE, UNESCAPED)
    return [quoting for quoting in every if option in (None, quoting.option)]

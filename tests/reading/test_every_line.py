"""Each line of a delimited text is a row, or is said to be none, or stops the run."""

import gzip
import io
import os
import random
import sys

import polars as pl
import pytest

from reportgen.options import Options
from reportgen.reading.sources import open_table
from reportgen.reading.sources.delimited import byte_scan, reader
from tests.reading.support import cells, refusal, tally_of, worded

ROWS = "a,a,x\nb,a,y\nb,b,z\n" * 50
TOP = "actual,predicted,text\n" + ROWS
EXPECTED = {"a>a": 50, "b>a": 50, "b>b": 50}
SPARK = TOP + 'a,b,"a 5\\" nail, bent"\na,b,C:\\dir\\\na,b,"7\\" \\\\"\n'
TWO_WAYS = TOP + 'a,b,"it began\na,b,plain\na,b,and ended"\n'


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        (SPARK, 3),
        (TOP + 'a,b,"ends in \\"\na,b,"so, too \\"\n', 2),
        (TOP + 'a,b,5" nail\na,b,"first\nprivate,private,end"\n', 2),
        (TOP + 'a,b,"it began\na,b,"Well" she said\n', 2),
        (TOP + 'a,b,"she said "no" and, left"\n', 1),
        (TWO_WAYS.replace(",", "\t"), 3),
        (TOP.replace(",", " ") + 'a b "\n\na b word\na b "\n', 3),
        (TOP + "a,b\na,b,x\na,b\n", 3),
        ("actual,predicted,text\n" + ROWS.replace(",x", "").replace(",y", "") + "a,b", 1),
        ((TOP + 'a,b,"x, y"\n').replace("\n", "\r\r\n"), 1),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_no_row_is_lost_or_made_up(write, text, extra):
    tally = tally_of(write(text))
    assert (cells(tally), tally.rows.skipped) == ({**EXPECTED, "a>b": extra}, 0)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TOP + "# run 2\n# a, b, c, d\n", "2 lines starting with #"),
        (TOP.replace("\n", "\n# seed 1\n", 1), "1 line starting with #"),
        (TOP + "(150 rows)\n", "1 line of text below the table"),
        (TOP + "\naccuracy,0.67", "1 line of text below the table"),
    ],
    ids=lambda value: value[-20:],
)
def test_comments_and_footers_are_passed_over_and_counted(write, text, said):
    tally = tally_of(write(text))
    assert (cells(tally), tally.rows.skipped) == (EXPECTED, 0)
    assert said in worded(tally.choices)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TOP + "a,b,first\nprivate words\n" + ROWS, "Row 153 of 'p.csv' has only 1"),
        (TOP + "a,b,first\nprivate, words\n", "Row 153 of 'p.csv' has only 2"),
        (TOP + "a,b", "cut off"),
        (TOP + 'a,b,"private', "cut off"),
        (TOP + 'a,b,"private\nwords', "cut off"),
        (TWO_WAYS, "--quotes none"),
        (TOP + 'a,b,"x\\"\na,b,y"\n', "--quotes"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_doubtful_line_is_named_but_not_quoted(write, text, said):
    message = refusal(write(text), unanswered="wrong")
    assert said in message
    assert "private" not in message


@pytest.mark.parametrize(("quotes", "rows"), [("double", 1), ("backslash", 1), ("none", 3)])
def test_the_option_settles_it(write, quotes, rows):
    assert cells(tally_of(write(TWO_WAYS), quotes=quotes))["a>b"] == rows


def test_escapes_in_labels_are_undone(write):
    text = 'actual,predicted\n"5\\" nail","a\\\\b,"\n"a\\\\b,","a\\\\b,"\n'
    assert set(tally_of(write(text)).labels) == {'5" nail', "a\\b,"}


def test_every_source_of_text_is_checked(write, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SPARK.encode())))
    write(TOP, "out/part-0.csv")
    for data, options in [
        ("-", {}),
        (write(gzip.compress(SPARK.encode()), "p.csv.gz"), {}),
        (write(SPARK.encode("utf-16")), {"encoding": "utf-16"}),
        (write(SPARK, "out/part-1.csv").parent, {}),
    ]:
        assert cells(tally_of(data, **options))["a>b"] == 3


@pytest.mark.parametrize("block", [1, 7, 64, 100, 1000])
@pytest.mark.parametrize(
    ("last", "is_clean"),
    [('"a","b",""', True), ('a,b,5" x"', False), ('a,"b"c,d', False), ("a,b", False)],
)
def test_the_quick_check_does_not_depend_on_its_blocks(monkeypatch, block, last, is_clean):
    monkeypatch.setattr(byte_scan, "_BLOCK", block)
    text = 'a,b,"one, ""two""\n\nthree"\r\n\r\n"a",b,\n\n' * 40 + last
    assert (
        byte_scan.ByteScan(ord(","), 3).passes(io.BytesIO(text.encode()), quoted=True) == is_clean
    )


@pytest.mark.parametrize("block", [1, 64, 1000])
@pytest.mark.parametrize("usual", ["a,,c\n", '"a,",b,"c\n,d"\r\n'])
@pytest.mark.parametrize(
    ("odd", "is_regular"),
    [
        (",,c\n,b,\n", True),
        ("a,b,c,d\na,b\n", False),
        ("a,b\na,b,c,d\n", False),
        ('a,"b,c"\n"a",b,c,d\n', False),
        (",,\n", True),
        ("  ,,\r\n", False),
        ("\n", True),
        (" \n", False),
    ],
)
def test_the_quick_check_counts_each_row(monkeypatch, block, usual, odd, is_regular):
    monkeypatch.setattr(byte_scan, "_BLOCK", block)
    scan = byte_scan.ByteScan(ord(","), 3, is_regular=True)
    passes = scan.passes(io.BytesIO((usual * 40 + odd + usual * 40).encode()), quoted=True)
    assert (passes and scan.is_regular) == is_regular


@pytest.mark.parametrize("block", [1, 64, 1000])
@pytest.mark.parametrize("usual", ["a,,c\n", '"a,",b,"c\n\n,,\n"\r\n'])
def test_the_quick_check_lists_the_blank_rows(monkeypatch, block, usual):
    monkeypatch.setattr(byte_scan, "_BLOCK", block)
    rows = random.Random(block).choices([usual, "\n", "\r\n", ",,\n"], [9, 1, 1, 1], k=300)
    scan = byte_scan.ByteScan(ord(","), 3, is_regular=True)
    assert scan.passes(io.BytesIO("".join(rows).encode()), quoted=True)
    assert scan.is_regular
    assert scan.blank_rows == [at for at, row in enumerate(rows) if row != usual]


def wide(*rows):
    """Return a table of 22 columns, with these rows far below the ones that are sampled."""
    header = ",".join(f"x{at}" for at in range(20))
    usual = ["7," * 20 + pair for pair in ("a,a", "b,b")] * 1500
    return "\n".join([f"{header},actual,predicted", *usual, *rows, *usual, ""])


def test_a_long_and_a_short_row_do_not_cancel_out_in_a_wide_file(write):
    assert "Row 3002" in refusal(write(wide("7," * 20 + "a,a,b", "7," * 19 + "a,b")))


def test_blank_lines_hide_no_long_row_in_a_wide_file(write):
    assert "Row 3003" in refusal(write(wide("", "7," * 41 + "a,b", "")))


def test_a_head_that_is_parsed_in_parts_keeps_its_rows_together(write, monkeypatch):
    monkeypatch.setattr(reader, "_PARSED_AT_ONCE", 4)
    rows = [[f"{column}_{row}" for column in range(15)] for row in range(4)]
    lines = [",".join(row) for row in rows]
    table = open_table(write("\n".join([*lines[:2], "", *lines[2:], ""])), Options())
    assert table.head(table.columns, 9).rows() == [(2, *rows[1]), (4, *rows[2]), (5, *rows[3])]


@pytest.mark.parametrize(("row", "skipped"), [("7," * 20 + ",", 1), ("," * 21, 0), ("", 0)])
def test_a_wide_file_tells_blank_rows_from_rows_without_labels(write, row, skipped):
    tally = tally_of(write(wide(row)))
    assert (cells(tally), tally.rows.skipped) == ({"a>a": 3000, "b>b": 3000}, skipped)


def test_reading_leaves_the_environment_alone(write, monkeypatch):
    seen, collect = [], pl.LazyFrame.collect

    def watched(*arguments, **options):
        seen.append(dict(os.environ))
        return collect(*arguments, **options)

    monkeypatch.setattr(pl.LazyFrame, "collect", watched)
    before = dict(os.environ)
    tally_of(write(TOP))
    assert seen
    assert all(during == before for during in seen)


@pytest.mark.parametrize("unused", [0, 20])
def test_blank_lines_do_not_pass_the_first_rows_off_as_the_whole_file(write, unused):
    header = "patient_id,actual,predicted" + "".join(f",x{at}" for at in range(unused))
    rows = [f"{at % 1200},{'ab'[at % 2]},a" + ",7" * unused for at in range(1500)]
    tally = tally_of(write("\n\n\n".join([header, *rows])))
    assert tally.clustered.clusters.count == 1200

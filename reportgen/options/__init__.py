"""Every option, declared once for the command line, `--config` files and Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import OptionError, suggestion
from reportgen.options import values

POSTER_PAPERS = ("a3", "a2", "a1")
FORMATS = ("html", "pdf", "md", "json", "svg", "png", "csv", "tex")

COLUMNS = "Columns"
CLASSES = "Classes"
FILES = "Files and rows"
METRICS = "Metrics"
REVIEW = "Slices and requirements"
LOOK = "Presentation"


class Spec(Struct, frozen=True):
    """Describes an option. From Python, a `per_sample` one takes values as well as a name."""

    group: str
    metavar: str
    convert: Callable[[Any], Any]
    help: str
    per_sample: bool = False


def _option(
    group: str, metavar: str, convert: Callable[[Any], Any], help: str, default: Any = None
) -> Any:
    return field(default=default, metadata={"spec": Spec(group, metavar, convert, help)})


def _column(group: str, help: str, *, several: bool = False) -> Any:
    spec = Spec(group, "COL", values.texts if several else values.text, help, per_sample=True)
    return field(default=() if several else None, metadata={"spec": spec})


def _choice(group: str, choices: str, help: str, default: str | None = None) -> Any:
    return _option(group, choices, values.one_of(*choices.split("|")), help, default)


@dataclass(frozen=True)
class Options:
    """Holds checked options. After adding one, run `make reference` to update the type stub."""

    actual: str | None = _column(COLUMNS, "The true labels.")
    predicted: tuple[str, ...] = _column(
        COLUMNS, "The predicted labels. For compare, one per model.", several=True
    )
    score: tuple[str, ...] = _column(
        COLUMNS, "Scores. One per class, or for compare one per model.", several=True
    )
    count: str | None = _column(COLUMNS, "How many samples each row stands for, or 'none'.")
    weight: str | None = _column(COLUMNS, "Sample weights.")
    id: str | None = _column(COLUMNS, "Pairs the rows of two files or models.")
    cluster: str | None = _column(
        COLUMNS, "Rows that share a value, as a patient's do, are not independent. Or 'none'."
    )
    fold: tuple[str, ...] = _column(
        COLUMNS, "Folds, repeats or seeds, for a mean and SD. Or 'none'. Repeatable.", several=True
    )
    model: str | None = _option(COLUMNS, "COL", values.text, "Names the models stacked in a file.")

    task: str | None = _choice(
        CLASSES,
        "binary|multiclass|multilabel|entities|masks",
        "The kind of problem, where the data does not settle it.",
    )
    positive: str | None = _option(
        CLASSES, "LABEL", values.text, "The positive class. Among many, it stands against the rest."
    )
    labels: tuple[str, ...] | None = _option(
        CLASSES, "A,B,C", values.csv_row, "The classes in order, as one CSV row."
    )
    rename: tuple[str, ...] = _option(
        CLASSES,
        "OLD=NEW",
        values.assignments,
        "Rename or merge classes. Start with actual: or predicted: for one column. Repeatable.",
        (),
    )
    missing: tuple[str, ...] = _option(
        CLASSES, "TEXT", values.texts, "A spelling of an empty cell. Repeatable.", ()
    )
    case: str | None = _choice(CLASSES, "fold|keep", "Whether letter case tells classes apart.")
    unanswered: str | None = _choice(
        CLASSES, "skip|wrong", "Leave out rows with no prediction, or count them as errors."
    )
    stray: str | None = _choice(
        CLASSES, "wrong|skip|keep", "What to do with predictions that are no actual class."
    )

    matrix: str | None = _choice(
        FILES, "actual|predicted", "INPUT is a counted matrix, and its rows are this."
    )
    tp: int | None = _option(FILES, "N", values.count, "True positives, in place of INPUT.")
    fn: int | None = _option(FILES, "N", values.count, "False negatives.")
    fp: int | None = _option(FILES, "N", values.count, "False positives.")
    tn: int | None = _option(FILES, "N", values.count, "True negatives.")
    actual_file: Path | None = _option(
        FILES, "FILE", values.path, "A second file with the true labels, joined by --id or by line."
    )
    where: tuple[str, ...] = _option(
        FILES,
        "COL=VALUE",
        values.conditions,
        "Keep only these rows. Also !=, <, <=, >, >=. Repeatable.",
        (),
    )
    date_order: str | None = _choice(FILES, "dmy|mdy|ymd", "How to read dates such as 01/02/03.")
    encoding: str | None = _option(FILES, "NAME", values.text, "Text encoding, if not UTF-8.")
    separator: str | None = _option(FILES, "CHAR", values.text, "The character between fields.")
    quotes: str | None = _choice(
        FILES, "double|backslash|none", "How a quotation mark is escaped in a quoted field."
    )
    sheet: str | None = _option(FILES, "NAME", values.text, "The workbook's sheet.")
    no_header: bool = _option(
        FILES, "", values.flag, "The file has no header; columns are 1, 2, ...", False
    )

    threshold: float | str | tuple[float | str, ...] | None = _option(
        METRICS,
        "X|RULE",
        values.threshold,
        "Predict positive where the score is at least X, or choose X by youden, f1, cost or a "
        "target such as 'recall>=0.95'. For compare, one for all or one per model.",
    )
    tune_on: Path | None = _option(
        METRICS, "FILE", values.path, "Choose the threshold on this file's samples."
    )
    confidence: float = _option(METRICS, "P", values.confidence, "Level of the intervals.", 0.95)
    interval: str = _choice(
        METRICS,
        "wilson|exact|classic",
        "Wilson or exact intervals for proportions, or the textbook methods throughout.",
        "wilson",
    )
    beta: float | None = _option(
        METRICS, "B", values.beta, "Add F-beta with this weight on recall."
    )
    ordinal: bool = _option(
        METRICS, "", values.flag, "The classes have an order: add weighted kappa.", False
    )
    prevalence: float | None = _option(
        METRICS, "P", values.share, "Give PPV and NPV where this share is positive."
    )
    cost_fp: float | None = _option(METRICS, "X", values.cost, "The cost of a false positive.")
    cost_fn: float | None = _option(METRICS, "X", values.cost, "The cost of a false negative.")

    by: tuple[str, ...] = _column(
        REVIEW,
        "Evaluate each slice of this column, or each period of dates, as in COL:month. "
        "auto finds weak segments. Repeatable.",
        several=True,
    )
    intersect: bool = _option(REVIEW, "", values.flag, "Cross the --by columns too.", False)
    baseline: Path | None = _option(
        REVIEW, "FILE", values.path, "Stored results of other samples to compare with, unpaired."
    )
    metric: str | None = _option(
        REVIEW, "ID", values.text, "The metric that decides the verdict of compare or --baseline."
    )
    require: tuple[str, ...] = _option(
        REVIEW, "RULE", values.texts, "Exit 1 unless it holds, as 'recall>=0.9'. Repeatable.", ()
    )

    title: str | None = _option(LOOK, "TEXT", values.text, "The document's title.")
    brief: bool = _option(
        LOOK, "", values.flag, "Only the verdict, headline, rules and findings.", False
    )
    only: tuple[str, ...] = _option(
        LOOK, "NAME", values.texts, "Keep only this section, figure or table. Repeatable.", ()
    )
    without: tuple[str, ...] = _option(
        LOOK, "NAME", values.texts, "Drop this section, figure or table. Repeatable.", ()
    )
    # A code or a Path. msgspec, which reads stored results, refuses that union.
    lang: Any = _option(
        LOOK,
        "LANG",
        values.language,
        "The cheatsheet's language: en, es, de, fr, zh or a .po file.",
        "en",
    )
    paper: str = _choice(
        LOOK, "a4|letter|a3|a2|a1", "Paper size. From a3 up, the cheatsheet is a poster.", "a4"
    )
    exercise: bool = _option(
        LOOK, "", values.flag, "The cheatsheet as an exercise, with answers on the back.", False
    )
    rows: str = _choice(LOOK, "actual|predicted", "What the matrix's rows are.", "actual")
    normalize: str = _choice(
        LOOK, "actual|predicted|all", "The total that a cell is shown as a share of.", "actual"
    )
    about: Path | None = _option(LOOK, "FILE", values.path, "The card's prose: see reportgen init.")
    logo: Path | None = _option(LOOK, "FILE", values.path, "A PNG, JPEG or SVG beside the title.")
    css: Path | None = _option(LOOK, "FILE", values.path, "A stylesheet to apply after ours.")
    templates: Path | None = _option(LOOK, "DIR", values.path, "Templates that replace ours.")
    figures: Path | None = _option(LOOK, "DIR", values.path, "Also save figures as SVG and PNG.")
    errors: Path | None = _option(
        LOOK, "FILE", values.path, "Also save the wrong rows, as .csv, .parquet or .jsonl."
    )

    @property
    def costs(self) -> tuple[float, float] | None:
        """Return the cost of a false positive and of a false negative, if both are given."""
        return (
            None if self.cost_fp is None or self.cost_fn is None else (self.cost_fp, self.cost_fn)
        )

    @property
    def thresholds(self) -> tuple[float | str, ...]:
        """Return every value of --threshold."""
        given = self.threshold
        return given if isinstance(given, tuple) else () if given is None else (given,)

    def updated(self, given: Mapping[str, Any]) -> Self:
        """Return a copy with these values, checked. None leaves an option as it is."""
        checked = {}
        for name, value in given.items():
            if name not in SPECS:
                raise OptionError(f"There is no option {name!r}.{suggestion(name, SPECS)}")
            if value is not None:
                try:
                    checked[name] = SPECS[name].convert(value)
                except ValueError as error:
                    raise OptionError(f"{flag_of(name)} {error}, not {value!r:.80}.") from None
        return replace(self, **checked)

    def changed(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        return {
            option.name: getattr(self, option.name)
            for option in fields(self)
            if getattr(self, option.name) != option.default
        }


SPECS: dict[str, Spec] = {option.name: option.metadata["spec"] for option in fields(Options)}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")

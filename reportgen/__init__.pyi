# Generated from reportgen/options by `make reference`. Do not edit.
# mypy: disable-error-code="override"

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from matplotlib.axes import Axes

from reportgen.api import results
from reportgen.api.keywords import Data, Label, StrPath, Values
from reportgen.errors import InputError as InputError
from reportgen.errors import OptionError as OptionError
from reportgen.errors import OutputError as OutputError
from reportgen.errors import ReportgenError as ReportgenError
from reportgen.version import __version__ as __version__

__all__ = ['ComparisonResult', 'InputError', 'OptionError', 'OutputError', 'ReportgenError', 'Result', '__version__', 'compare', 'evaluate', 'example', 'init', 'load']

class ComparisonResult(results.ComparisonResult):
    """Holds a comparison's `models`, `comparisons`, `requirements` and `passed`."""

    models: Mapping[str, Result]

    def plot(
        self,
        name: str = 'matrix',
        ax: Axes | None = None,
        *,
        title: str | None = None,
        brief: bool | None = False,
        only: Label | Iterable[Label] | None = None,
        without: Label | Iterable[Label] | None = None,
        lang: StrPath | None = 'en',
        paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
        exercise: bool | None = False,
        rows: Literal['actual', 'predicted'] | None = 'actual',
        normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
        about: StrPath | None = None,
        logo: StrPath | None = None,
        css: StrPath | None = None,
        templates: StrPath | None = None,
        figures: StrPath | None = None,
        errors: StrPath | None = None,
    ) -> Axes:
        """Draw one figure on `ax`, or on a new matplotlib figure, and return the Axes.

        `name` is "matrix", "roc", "precision_recall", "slices", a metric's id, and so on. The error
        for an unknown name lists those that these results have.

        Parameters
        ----------
        title : str
            The document's title.
        brief : bool
            Only the verdict, headline, rules and findings.
        only : Label | Iterable[Label]
            Keep only this section, figure or table. Takes one or several.
        without : Label | Iterable[Label]
            Drop this section, figure or table. Takes one or several.
        lang : StrPath
            The cheatsheet's language: en, es, de, fr, zh or a .po file.
        paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
            Paper size. From a3 up, the cheatsheet is a poster.
        exercise : bool
            The cheatsheet as an exercise, with answers on the back.
        rows : Literal['actual', 'predicted']
            What the matrix's rows are.
        normalize : Literal['actual', 'predicted', 'all']
            The total that a cell is shown as a share of.
        about : StrPath
            The card's prose: see reportgen init.
        logo : StrPath
            A PNG, JPEG or SVG beside the title.
        css : StrPath
            A stylesheet to apply after ours.
        templates : StrPath
            Templates that replace ours.
        figures : StrPath
            Also save figures as SVG and PNG.
        errors : StrPath
            Also save the wrong rows, as .csv, .parquet or .jsonl.
        """

    def render(
        self,
        format: str = 'html',
        *,
        document: str | None = None,
        title: str | None = None,
        brief: bool | None = False,
        only: Label | Iterable[Label] | None = None,
        without: Label | Iterable[Label] | None = None,
        lang: StrPath | None = 'en',
        paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
        exercise: bool | None = False,
        rows: Literal['actual', 'predicted'] | None = 'actual',
        normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
        about: StrPath | None = None,
        logo: StrPath | None = None,
        css: StrPath | None = None,
        templates: StrPath | None = None,
        figures: StrPath | None = None,
        errors: StrPath | None = None,
    ) -> bytes:
        """Return the bytes that `save` would write, as "html", "pdf", "md" or "json".

        Markdown comes without its figures. With `only`, a figure also comes as "svg" or "png",
        and a table as "csv" or "tex".

        Parameters
        ----------
        title : str
            The document's title.
        brief : bool
            Only the verdict, headline, rules and findings.
        only : Label | Iterable[Label]
            Keep only this section, figure or table. Takes one or several.
        without : Label | Iterable[Label]
            Drop this section, figure or table. Takes one or several.
        lang : StrPath
            The cheatsheet's language: en, es, de, fr, zh or a .po file.
        paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
            Paper size. From a3 up, the cheatsheet is a poster.
        exercise : bool
            The cheatsheet as an exercise, with answers on the back.
        rows : Literal['actual', 'predicted']
            What the matrix's rows are.
        normalize : Literal['actual', 'predicted', 'all']
            The total that a cell is shown as a share of.
        about : StrPath
            The card's prose: see reportgen init.
        logo : StrPath
            A PNG, JPEG or SVG beside the title.
        css : StrPath
            A stylesheet to apply after ours.
        templates : StrPath
            Templates that replace ours.
        figures : StrPath
            Also save figures as SVG and PNG.
        errors : StrPath
            Also save the wrong rows, as .csv, .parquet or .jsonl.
        """

    def save(
        self,
        *paths: StrPath,
        document: str | None = None,
        title: str | None = None,
        brief: bool | None = False,
        only: Label | Iterable[Label] | None = None,
        without: Label | Iterable[Label] | None = None,
        lang: StrPath | None = 'en',
        paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
        exercise: bool | None = False,
        rows: Literal['actual', 'predicted'] | None = 'actual',
        normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
        about: StrPath | None = None,
        logo: StrPath | None = None,
        css: StrPath | None = None,
        templates: StrPath | None = None,
        figures: StrPath | None = None,
        errors: StrPath | None = None,
    ) -> tuple[str, ...]:
        """Write the document to each path, in the format of its extension: all files or none.

        `document` is "report" (the default), "cheatsheet" or "card". Returns notes on the
        document, such as the sections that a card leaves out.

        Parameters
        ----------
        title : str
            The document's title.
        brief : bool
            Only the verdict, headline, rules and findings.
        only : Label | Iterable[Label]
            Keep only this section, figure or table. Takes one or several.
        without : Label | Iterable[Label]
            Drop this section, figure or table. Takes one or several.
        lang : StrPath
            The cheatsheet's language: en, es, de, fr, zh or a .po file.
        paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
            Paper size. From a3 up, the cheatsheet is a poster.
        exercise : bool
            The cheatsheet as an exercise, with answers on the back.
        rows : Literal['actual', 'predicted']
            What the matrix's rows are.
        normalize : Literal['actual', 'predicted', 'all']
            The total that a cell is shown as a share of.
        about : StrPath
            The card's prose: see reportgen init.
        logo : StrPath
            A PNG, JPEG or SVG beside the title.
        css : StrPath
            A stylesheet to apply after ours.
        templates : StrPath
            Templates that replace ours.
        figures : StrPath
            Also save figures as SVG and PNG.
        errors : StrPath
            Also save the wrong rows, as .csv, .parquet or .jsonl.
        """

class Result(results.Result):
    """Holds one model's `metrics`, `classes`, `slices`, `requirements` and `passed`."""

    def plot(
        self,
        name: str = 'matrix',
        ax: Axes | None = None,
        *,
        title: str | None = None,
        brief: bool | None = False,
        only: Label | Iterable[Label] | None = None,
        without: Label | Iterable[Label] | None = None,
        lang: StrPath | None = 'en',
        paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
        exercise: bool | None = False,
        rows: Literal['actual', 'predicted'] | None = 'actual',
        normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
        about: StrPath | None = None,
        logo: StrPath | None = None,
        css: StrPath | None = None,
        templates: StrPath | None = None,
        figures: StrPath | None = None,
        errors: StrPath | None = None,
    ) -> Axes:
        """Draw one figure on `ax`, or on a new matplotlib figure, and return the Axes.

        `name` is "matrix", "roc", "precision_recall", "slices", a metric's id, and so on. The error
        for an unknown name lists those that these results have.

        Parameters
        ----------
        title : str
            The document's title.
        brief : bool
            Only the verdict, headline, rules and findings.
        only : Label | Iterable[Label]
            Keep only this section, figure or table. Takes one or several.
        without : Label | Iterable[Label]
            Drop this section, figure or table. Takes one or several.
        lang : StrPath
            The cheatsheet's language: en, es, de, fr, zh or a .po file.
        paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
            Paper size. From a3 up, the cheatsheet is a poster.
        exercise : bool
            The cheatsheet as an exercise, with answers on the back.
        rows : Literal['actual', 'predicted']
            What the matrix's rows are.
        normalize : Literal['actual', 'predicted', 'all']
            The total that a cell is shown as a share of.
        about : StrPath
            The card's prose: see reportgen init.
        logo : StrPath
            A PNG, JPEG or SVG beside the title.
        css : StrPath
            A stylesheet to apply after ours.
        templates : StrPath
            Templates that replace ours.
        figures : StrPath
            Also save figures as SVG and PNG.
        errors : StrPath
            Also save the wrong rows, as .csv, .parquet or .jsonl.
        """

    def render(
        self,
        format: str = 'html',
        *,
        document: str | None = None,
        title: str | None = None,
        brief: bool | None = False,
        only: Label | Iterable[Label] | None = None,
        without: Label | Iterable[Label] | None = None,
        lang: StrPath | None = 'en',
        paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
        exercise: bool | None = False,
        rows: Literal['actual', 'predicted'] | None = 'actual',
        normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
        about: StrPath | None = None,
        logo: StrPath | None = None,
        css: StrPath | None = None,
        templates: StrPath | None = None,
        figures: StrPath | None = None,
        errors: StrPath | None = None,
    ) -> bytes:
        """Return the bytes that `save` would write, as "html", "pdf", "md" or "json".

        Markdown comes without its figures. With `only`, a figure also comes as "svg" or "png",
        and a table as "csv" or "tex".

        Parameters
        ----------
        title : str
            The document's title.
        brief : bool
            Only the verdict, headline, rules and findings.
        only : Label | Iterable[Label]
            Keep only this section, figure or table. Takes one or several.
        without : Label | Iterable[Label]
            Drop this section, figure or table. Takes one or several.
        lang : StrPath
            The cheatsheet's language: en, es, de, fr, zh or a .po file.
        paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
            Paper size. From a3 up, the cheatsheet is a poster.
        exercise : bool
            The cheatsheet as an exercise, with answers on the back.
        rows : Literal['actual', 'predicted']
            What the matrix's rows are.
        normalize : Literal['actual', 'predicted', 'all']
            The total that a cell is shown as a share of.
        about : StrPath
            The card's prose: see reportgen init.
        logo : StrPath
            A PNG, JPEG or SVG beside the title.
        css : StrPath
            A stylesheet to apply after ours.
        templates : StrPath
            Templates that replace ours.
        figures : StrPath
            Also save figures as SVG and PNG.
        errors : StrPath
            Also save the wrong rows, as .csv, .parquet or .jsonl.
        """

    def save(
        self,
        *paths: StrPath,
        document: str | None = None,
        title: str | None = None,
        brief: bool | None = False,
        only: Label | Iterable[Label] | None = None,
        without: Label | Iterable[Label] | None = None,
        lang: StrPath | None = 'en',
        paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
        exercise: bool | None = False,
        rows: Literal['actual', 'predicted'] | None = 'actual',
        normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
        about: StrPath | None = None,
        logo: StrPath | None = None,
        css: StrPath | None = None,
        templates: StrPath | None = None,
        figures: StrPath | None = None,
        errors: StrPath | None = None,
    ) -> tuple[str, ...]:
        """Write the document to each path, in the format of its extension: all files or none.

        `document` is "report" (the default), "cheatsheet" or "card". Returns notes on the
        document, such as the sections that a card leaves out.

        Parameters
        ----------
        title : str
            The document's title.
        brief : bool
            Only the verdict, headline, rules and findings.
        only : Label | Iterable[Label]
            Keep only this section, figure or table. Takes one or several.
        without : Label | Iterable[Label]
            Drop this section, figure or table. Takes one or several.
        lang : StrPath
            The cheatsheet's language: en, es, de, fr, zh or a .po file.
        paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
            Paper size. From a3 up, the cheatsheet is a poster.
        exercise : bool
            The cheatsheet as an exercise, with answers on the back.
        rows : Literal['actual', 'predicted']
            What the matrix's rows are.
        normalize : Literal['actual', 'predicted', 'all']
            The total that a cell is shown as a share of.
        about : StrPath
            The card's prose: see reportgen init.
        logo : StrPath
            A PNG, JPEG or SVG beside the title.
        css : StrPath
            A stylesheet to apply after ours.
        templates : StrPath
            Templates that replace ours.
        figures : StrPath
            Also save figures as SVG and PNG.
        errors : StrPath
            Also save the wrong rows, as .csv, .parquet or .jsonl.
        """

def compare(
    *data: Data,
    config: StrPath | None = None,
    actual: Values | None = None,
    predicted: Values | None = None,
    score: Values | None = None,
    count: Values | None = None,
    weight: Values | None = None,
    id: Values | None = None,
    cluster: Values | None = None,
    fold: Values | None = None,
    model: str | None = None,
    task: Literal['binary', 'multiclass', 'multilabel', 'entities', 'masks'] | None = None,
    positive: Label | None = None,
    labels: str | Iterable[Label] | None = None,
    rename: str | Iterable[str] | Mapping[Any, Any] | None = None,
    missing: Label | Iterable[Label] | None = None,
    case: Literal['fold', 'keep'] | None = None,
    unanswered: Literal['skip', 'wrong'] | None = None,
    stray: Literal['wrong', 'skip', 'keep'] | None = None,
    matrix: Literal['actual', 'predicted'] | None = None,
    tp: int | None = None,
    fn: int | None = None,
    fp: int | None = None,
    tn: int | None = None,
    actual_file: StrPath | None = None,
    where: str | Iterable[str] | Mapping[Any, Any] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    quotes: Literal['double', 'backslash', 'none'] | None = None,
    sheet: str | None = None,
    no_header: bool | None = False,
    threshold: float | str | Iterable[float | str] | None = None,
    tune_on: Data | None = None,
    confidence: float | None = 0.95,
    interval: Literal['wilson', 'exact', 'classic'] | None = 'wilson',
    beta: float | None = None,
    ordinal: bool | None = False,
    prevalence: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    by: Values | None = None,
    intersect: bool | None = False,
    baseline: StrPath | results.Result | None = None,
    metric: str | None = None,
    require: Label | Iterable[Label] | None = None,
    title: str | None = None,
    brief: bool | None = False,
    only: Label | Iterable[Label] | None = None,
    without: Label | Iterable[Label] | None = None,
    lang: StrPath | None = 'en',
    paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
    exercise: bool | None = False,
    rows: Literal['actual', 'predicted'] | None = 'actual',
    normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
    about: StrPath | None = None,
    logo: StrPath | None = None,
    css: StrPath | None = None,
    templates: StrPath | None = None,
    figures: StrPath | None = None,
    errors: StrPath | None = None,
    y_true: Values | None = None,
    y_pred: Values | None = None,
    y_score: Values | None = None,
    sample_weight: Values | None = None,
    pos_label: Label | None = None,
) -> ComparisonResult:
    """Compare models on the same samples. The first is the baseline.

    `predicted` and `score` also take a dict of each model's values.

    Parameters
    ----------
    *data
        Several paths or tables, a dict of them by name, or one that holds every model.
    config
        A TOML file of options. Keywords override it.
    actual : Values
        The true labels.
    predicted : Values
        The predicted labels. For compare, one per model.
    score : Values
        Scores. One per class, or for compare one per model.
    count : Values
        How many samples each row stands for, or 'none'.
    weight : Values
        Sample weights.
    id : Values
        Pairs the rows of two files or models.
    cluster : Values
        Rows that share a value, as a patient's do, are not independent. Or 'none'.
    fold : Values
        Folds, repeats or seeds, for a mean and SD. Or 'none'. Takes one or several.
    model : str
        Names the models stacked in a file.
    task : Literal['binary', 'multiclass', 'multilabel', 'entities', 'masks']
        The kind of problem, where the data does not settle it.
    positive : Label
        The positive class. Among many, it stands against the rest.
    labels : str | Iterable[Label]
        The classes in order, as one CSV row.
    rename : str | Iterable[str] | Mapping[Any, Any]
        Rename or merge classes. Start with actual: or predicted: for one column. Takes one or several.
    missing : Label | Iterable[Label]
        A spelling of an empty cell. Takes one or several.
    case : Literal['fold', 'keep']
        Whether letter case tells classes apart.
    unanswered : Literal['skip', 'wrong']
        Leave out rows with no prediction, or count them as errors.
    stray : Literal['wrong', 'skip', 'keep']
        What to do with predictions that are no actual class.
    matrix : Literal['actual', 'predicted']
        INPUT is a counted matrix, and its rows are this.
    tp : int
        True positives, in place of INPUT.
    fn : int
        False negatives.
    fp : int
        False positives.
    tn : int
        True negatives.
    actual_file : StrPath
        A second file with the true labels, joined by --id or by line.
    where : str | Iterable[str] | Mapping[Any, Any]
        Keep only these rows. Also !=, <, <=, >, >=. Takes one or several.
    date_order : Literal['dmy', 'mdy', 'ymd']
        How to read dates such as 01/02/03.
    encoding : str
        Text encoding, if not UTF-8.
    separator : str
        The character between fields.
    quotes : Literal['double', 'backslash', 'none']
        How a quotation mark is escaped in a quoted field.
    sheet : str
        The workbook's sheet.
    no_header : bool
        The file has no header; columns are 1, 2, ...
    threshold : float | str | Iterable[float | str]
        Predict positive where the score is at least X, or choose X by youden, f1, cost or a target such as 'recall>=0.95'. For compare, one for all or one per model.
    tune_on : Data
        Choose the threshold on this file's samples.
    confidence : float
        Level of the intervals.
    interval : Literal['wilson', 'exact', 'classic']
        Wilson or exact intervals for proportions, or the textbook methods throughout.
    beta : float
        Add F-beta with this weight on recall.
    ordinal : bool
        The classes have an order: add weighted kappa.
    prevalence : float
        Give PPV and NPV where this share is positive.
    cost_fp : float
        The cost of a false positive.
    cost_fn : float
        The cost of a false negative.
    by : Values
        Evaluate each slice of this column, or each period of dates, as in COL:month. auto finds weak segments. Takes one or several.
    intersect : bool
        Cross the --by columns too.
    baseline : StrPath | results.Result
        Stored results of other samples to compare with, unpaired.
    metric : str
        The metric that decides the verdict of compare or --baseline.
    require : Label | Iterable[Label]
        Exit 1 unless it holds, as 'recall>=0.9'. Takes one or several.
    title : str
        The document's title.
    brief : bool
        Only the verdict, headline, rules and findings.
    only : Label | Iterable[Label]
        Keep only this section, figure or table. Takes one or several.
    without : Label | Iterable[Label]
        Drop this section, figure or table. Takes one or several.
    lang : StrPath
        The cheatsheet's language: en, es, de, fr, zh or a .po file.
    paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
        Paper size. From a3 up, the cheatsheet is a poster.
    exercise : bool
        The cheatsheet as an exercise, with answers on the back.
    rows : Literal['actual', 'predicted']
        What the matrix's rows are.
    normalize : Literal['actual', 'predicted', 'all']
        The total that a cell is shown as a share of.
    about : StrPath
        The card's prose: see reportgen init.
    logo : StrPath
        A PNG, JPEG or SVG beside the title.
    css : StrPath
        A stylesheet to apply after ours.
    templates : StrPath
        Templates that replace ours.
    figures : StrPath
        Also save figures as SVG and PNG.
    errors : StrPath
        Also save the wrong rows, as .csv, .parquet or .jsonl.
    y_true : Values
        Another name for `actual`.
    y_pred : Values
        Another name for `predicted`.
    y_score : Values
        Another name for `score`.
    sample_weight : Values
        Another name for `weight`.
    pos_label : Label
        Another name for `positive`.
    """

def evaluate(
    data: Data | None = None,
    y_pred: Values | None = None,
    *,
    config: StrPath | None = None,
    actual: Values | None = None,
    predicted: Values | None = None,
    score: Values | None = None,
    count: Values | None = None,
    weight: Values | None = None,
    id: Values | None = None,
    cluster: Values | None = None,
    fold: Values | None = None,
    model: str | None = None,
    task: Literal['binary', 'multiclass', 'multilabel', 'entities', 'masks'] | None = None,
    positive: Label | None = None,
    labels: str | Iterable[Label] | None = None,
    rename: str | Iterable[str] | Mapping[Any, Any] | None = None,
    missing: Label | Iterable[Label] | None = None,
    case: Literal['fold', 'keep'] | None = None,
    unanswered: Literal['skip', 'wrong'] | None = None,
    stray: Literal['wrong', 'skip', 'keep'] | None = None,
    matrix: Literal['actual', 'predicted'] | None = None,
    tp: int | None = None,
    fn: int | None = None,
    fp: int | None = None,
    tn: int | None = None,
    actual_file: StrPath | None = None,
    where: str | Iterable[str] | Mapping[Any, Any] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    quotes: Literal['double', 'backslash', 'none'] | None = None,
    sheet: str | None = None,
    no_header: bool | None = False,
    threshold: float | str | Iterable[float | str] | None = None,
    tune_on: Data | None = None,
    confidence: float | None = 0.95,
    interval: Literal['wilson', 'exact', 'classic'] | None = 'wilson',
    beta: float | None = None,
    ordinal: bool | None = False,
    prevalence: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    by: Values | None = None,
    intersect: bool | None = False,
    baseline: StrPath | results.Result | None = None,
    metric: str | None = None,
    require: Label | Iterable[Label] | None = None,
    title: str | None = None,
    brief: bool | None = False,
    only: Label | Iterable[Label] | None = None,
    without: Label | Iterable[Label] | None = None,
    lang: StrPath | None = 'en',
    paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
    exercise: bool | None = False,
    rows: Literal['actual', 'predicted'] | None = 'actual',
    normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
    about: StrPath | None = None,
    logo: StrPath | None = None,
    css: StrPath | None = None,
    templates: StrPath | None = None,
    figures: StrPath | None = None,
    errors: StrPath | None = None,
    y_true: Values | None = None,
    y_score: Values | None = None,
    sample_weight: Values | None = None,
    pos_label: Label | None = None,
) -> Result:
    """Evaluate one model, as `evaluate(y_true, y_pred)`, `evaluate(frame)` or `evaluate(path)`.

    The keywords are the command line's options, with _ for -. Those of type `Values` take a
    column's name, or a list, array or Series with one value per sample.

    Parameters
    ----------
    data
        The true labels; a path to predictions or to stored results; or a pandas, Polars,
        PyArrow, DuckDB or Spark table.
    y_pred
        The predicted labels, a score per sample, or a score per sample and class.
    config
        A TOML file of options. Keywords override it.
    actual : Values
        The true labels.
    predicted : Values
        The predicted labels. For compare, one per model.
    score : Values
        Scores. One per class, or for compare one per model.
    count : Values
        How many samples each row stands for, or 'none'.
    weight : Values
        Sample weights.
    id : Values
        Pairs the rows of two files or models.
    cluster : Values
        Rows that share a value, as a patient's do, are not independent. Or 'none'.
    fold : Values
        Folds, repeats or seeds, for a mean and SD. Or 'none'. Takes one or several.
    model : str
        Names the models stacked in a file.
    task : Literal['binary', 'multiclass', 'multilabel', 'entities', 'masks']
        The kind of problem, where the data does not settle it.
    positive : Label
        The positive class. Among many, it stands against the rest.
    labels : str | Iterable[Label]
        The classes in order, as one CSV row.
    rename : str | Iterable[str] | Mapping[Any, Any]
        Rename or merge classes. Start with actual: or predicted: for one column. Takes one or several.
    missing : Label | Iterable[Label]
        A spelling of an empty cell. Takes one or several.
    case : Literal['fold', 'keep']
        Whether letter case tells classes apart.
    unanswered : Literal['skip', 'wrong']
        Leave out rows with no prediction, or count them as errors.
    stray : Literal['wrong', 'skip', 'keep']
        What to do with predictions that are no actual class.
    matrix : Literal['actual', 'predicted']
        INPUT is a counted matrix, and its rows are this.
    tp : int
        True positives, in place of INPUT.
    fn : int
        False negatives.
    fp : int
        False positives.
    tn : int
        True negatives.
    actual_file : StrPath
        A second file with the true labels, joined by --id or by line.
    where : str | Iterable[str] | Mapping[Any, Any]
        Keep only these rows. Also !=, <, <=, >, >=. Takes one or several.
    date_order : Literal['dmy', 'mdy', 'ymd']
        How to read dates such as 01/02/03.
    encoding : str
        Text encoding, if not UTF-8.
    separator : str
        The character between fields.
    quotes : Literal['double', 'backslash', 'none']
        How a quotation mark is escaped in a quoted field.
    sheet : str
        The workbook's sheet.
    no_header : bool
        The file has no header; columns are 1, 2, ...
    threshold : float | str | Iterable[float | str]
        Predict positive where the score is at least X, or choose X by youden, f1, cost or a target such as 'recall>=0.95'. For compare, one for all or one per model.
    tune_on : Data
        Choose the threshold on this file's samples.
    confidence : float
        Level of the intervals.
    interval : Literal['wilson', 'exact', 'classic']
        Wilson or exact intervals for proportions, or the textbook methods throughout.
    beta : float
        Add F-beta with this weight on recall.
    ordinal : bool
        The classes have an order: add weighted kappa.
    prevalence : float
        Give PPV and NPV where this share is positive.
    cost_fp : float
        The cost of a false positive.
    cost_fn : float
        The cost of a false negative.
    by : Values
        Evaluate each slice of this column, or each period of dates, as in COL:month. auto finds weak segments. Takes one or several.
    intersect : bool
        Cross the --by columns too.
    baseline : StrPath | results.Result
        Stored results of other samples to compare with, unpaired.
    metric : str
        The metric that decides the verdict of compare or --baseline.
    require : Label | Iterable[Label]
        Exit 1 unless it holds, as 'recall>=0.9'. Takes one or several.
    title : str
        The document's title.
    brief : bool
        Only the verdict, headline, rules and findings.
    only : Label | Iterable[Label]
        Keep only this section, figure or table. Takes one or several.
    without : Label | Iterable[Label]
        Drop this section, figure or table. Takes one or several.
    lang : StrPath
        The cheatsheet's language: en, es, de, fr, zh or a .po file.
    paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
        Paper size. From a3 up, the cheatsheet is a poster.
    exercise : bool
        The cheatsheet as an exercise, with answers on the back.
    rows : Literal['actual', 'predicted']
        What the matrix's rows are.
    normalize : Literal['actual', 'predicted', 'all']
        The total that a cell is shown as a share of.
    about : StrPath
        The card's prose: see reportgen init.
    logo : StrPath
        A PNG, JPEG or SVG beside the title.
    css : StrPath
        A stylesheet to apply after ours.
    templates : StrPath
        Templates that replace ours.
    figures : StrPath
        Also save figures as SVG and PNG.
    errors : StrPath
        Also save the wrong rows, as .csv, .parquet or .jsonl.
    y_true : Values
        Another name for `actual`.
    y_score : Values
        Another name for `score`.
    sample_weight : Values
        Another name for `weight`.
    pos_label : Label
        Another name for `positive`.
    """

def example(
    *,
    actual: Values | None = None,
    predicted: Values | None = None,
    score: Values | None = None,
    count: Values | None = None,
    weight: Values | None = None,
    id: Values | None = None,
    cluster: Values | None = None,
    fold: Values | None = None,
    model: str | None = None,
    task: Literal['binary', 'multiclass', 'multilabel', 'entities', 'masks'] | None = None,
    positive: Label | None = None,
    labels: str | Iterable[Label] | None = None,
    rename: str | Iterable[str] | Mapping[Any, Any] | None = None,
    missing: Label | Iterable[Label] | None = None,
    case: Literal['fold', 'keep'] | None = None,
    unanswered: Literal['skip', 'wrong'] | None = None,
    stray: Literal['wrong', 'skip', 'keep'] | None = None,
    matrix: Literal['actual', 'predicted'] | None = None,
    tp: int | None = None,
    fn: int | None = None,
    fp: int | None = None,
    tn: int | None = None,
    actual_file: StrPath | None = None,
    where: str | Iterable[str] | Mapping[Any, Any] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    quotes: Literal['double', 'backslash', 'none'] | None = None,
    sheet: str | None = None,
    no_header: bool | None = False,
    threshold: float | str | Iterable[float | str] | None = None,
    tune_on: Data | None = None,
    confidence: float | None = 0.95,
    interval: Literal['wilson', 'exact', 'classic'] | None = 'wilson',
    beta: float | None = None,
    ordinal: bool | None = False,
    prevalence: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    by: Values | None = None,
    intersect: bool | None = False,
    baseline: StrPath | results.Result | None = None,
    metric: str | None = None,
    require: Label | Iterable[Label] | None = None,
    title: str | None = None,
    brief: bool | None = False,
    only: Label | Iterable[Label] | None = None,
    without: Label | Iterable[Label] | None = None,
    lang: StrPath | None = 'en',
    paper: Literal['a4', 'letter', 'a3', 'a2', 'a1'] | None = 'a4',
    exercise: bool | None = False,
    rows: Literal['actual', 'predicted'] | None = 'actual',
    normalize: Literal['actual', 'predicted', 'all'] | None = 'actual',
    about: StrPath | None = None,
    logo: StrPath | None = None,
    css: StrPath | None = None,
    templates: StrPath | None = None,
    figures: StrPath | None = None,
    errors: StrPath | None = None,
) -> Result:
    """Evaluate the iris example, which the cheatsheet shows when it has no input.

    Parameters
    ----------
    actual : Values
        The true labels.
    predicted : Values
        The predicted labels. For compare, one per model.
    score : Values
        Scores. One per class, or for compare one per model.
    count : Values
        How many samples each row stands for, or 'none'.
    weight : Values
        Sample weights.
    id : Values
        Pairs the rows of two files or models.
    cluster : Values
        Rows that share a value, as a patient's do, are not independent. Or 'none'.
    fold : Values
        Folds, repeats or seeds, for a mean and SD. Or 'none'. Takes one or several.
    model : str
        Names the models stacked in a file.
    task : Literal['binary', 'multiclass', 'multilabel', 'entities', 'masks']
        The kind of problem, where the data does not settle it.
    positive : Label
        The positive class. Among many, it stands against the rest.
    labels : str | Iterable[Label]
        The classes in order, as one CSV row.
    rename : str | Iterable[str] | Mapping[Any, Any]
        Rename or merge classes. Start with actual: or predicted: for one column. Takes one or several.
    missing : Label | Iterable[Label]
        A spelling of an empty cell. Takes one or several.
    case : Literal['fold', 'keep']
        Whether letter case tells classes apart.
    unanswered : Literal['skip', 'wrong']
        Leave out rows with no prediction, or count them as errors.
    stray : Literal['wrong', 'skip', 'keep']
        What to do with predictions that are no actual class.
    matrix : Literal['actual', 'predicted']
        INPUT is a counted matrix, and its rows are this.
    tp : int
        True positives, in place of INPUT.
    fn : int
        False negatives.
    fp : int
        False positives.
    tn : int
        True negatives.
    actual_file : StrPath
        A second file with the true labels, joined by --id or by line.
    where : str | Iterable[str] | Mapping[Any, Any]
        Keep only these rows. Also !=, <, <=, >, >=. Takes one or several.
    date_order : Literal['dmy', 'mdy', 'ymd']
        How to read dates such as 01/02/03.
    encoding : str
        Text encoding, if not UTF-8.
    separator : str
        The character between fields.
    quotes : Literal['double', 'backslash', 'none']
        How a quotation mark is escaped in a quoted field.
    sheet : str
        The workbook's sheet.
    no_header : bool
        The file has no header; columns are 1, 2, ...
    threshold : float | str | Iterable[float | str]
        Predict positive where the score is at least X, or choose X by youden, f1, cost or a target such as 'recall>=0.95'. For compare, one for all or one per model.
    tune_on : Data
        Choose the threshold on this file's samples.
    confidence : float
        Level of the intervals.
    interval : Literal['wilson', 'exact', 'classic']
        Wilson or exact intervals for proportions, or the textbook methods throughout.
    beta : float
        Add F-beta with this weight on recall.
    ordinal : bool
        The classes have an order: add weighted kappa.
    prevalence : float
        Give PPV and NPV where this share is positive.
    cost_fp : float
        The cost of a false positive.
    cost_fn : float
        The cost of a false negative.
    by : Values
        Evaluate each slice of this column, or each period of dates, as in COL:month. auto finds weak segments. Takes one or several.
    intersect : bool
        Cross the --by columns too.
    baseline : StrPath | results.Result
        Stored results of other samples to compare with, unpaired.
    metric : str
        The metric that decides the verdict of compare or --baseline.
    require : Label | Iterable[Label]
        Exit 1 unless it holds, as 'recall>=0.9'. Takes one or several.
    title : str
        The document's title.
    brief : bool
        Only the verdict, headline, rules and findings.
    only : Label | Iterable[Label]
        Keep only this section, figure or table. Takes one or several.
    without : Label | Iterable[Label]
        Drop this section, figure or table. Takes one or several.
    lang : StrPath
        The cheatsheet's language: en, es, de, fr, zh or a .po file.
    paper : Literal['a4', 'letter', 'a3', 'a2', 'a1']
        Paper size. From a3 up, the cheatsheet is a poster.
    exercise : bool
        The cheatsheet as an exercise, with answers on the back.
    rows : Literal['actual', 'predicted']
        What the matrix's rows are.
    normalize : Literal['actual', 'predicted', 'all']
        The total that a cell is shown as a share of.
    about : StrPath
        The card's prose: see reportgen init.
    logo : StrPath
        A PNG, JPEG or SVG beside the title.
    css : StrPath
        A stylesheet to apply after ours.
    templates : StrPath
        Templates that replace ours.
    figures : StrPath
        Also save figures as SVG and PNG.
    errors : StrPath
        Also save the wrong rows, as .csv, .parquet or .jsonl.
    """

def init(
    path: StrPath = 'model.toml',
) -> None:
    """Write a commented file for `about`, never over an existing one.
    """

def load(
    path: StrPath,
) -> Result | ComparisonResult:
    """Open the JSON results that this release or an earlier one wrote.

    Where you know which kind the file holds, `evaluate(path)` and `compare(path)` open it too,
    and refuse the other kind.
    """

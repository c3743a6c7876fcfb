"""The results that callers get, and how they are saved."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from reportgen.api import error_rows
from reportgen.api.error_rows import ErrorRows
from reportgen.api.flat import flatten
from reportgen.api.keywords import StrPath, takes_options
from reportgen.bundled import TEMPLATES
from reportgen.copying import replace
from reportgen.documents.backends.notebook import cell_output
from reportgen.documents.files import Streamed, Update, write_all
from reportgen.documents.write import Outputs
from reportgen.errors import OptionError, listing
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.json.encode import to_unshared_record
from reportgen.evaluation.model import Comparison, Evaluation, Requirement
from reportgen.options import FORMATS, LOOK, SPECS, Options
from reportgen.text import terminal
from reportgen.text.sentences import plain_writer

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from polars import DataFrame


class _Saveable:
    """Holds the methods that one model's results and a comparison share."""

    documents: ClassVar[tuple[str, ...]]
    options: Options
    inputs: tuple[Path, ...]
    _rows: ErrorRows | None

    @takes_options(group=LOOK)
    def save(self, *paths: StrPath, document: str | None = None, **look: Any) -> tuple[str, ...]:
        """Write the document to each path, in the format of its extension: all files or none.

        `document` is "report" (the default), "cheatsheet" or "card". Returns notes on the
        document, such as the sections that a card leaves out.
        """
        if not paths and not (look.get("figures") or look.get("errors") or self.options.errors):
            raise OptionError("Name a file to save, such as 'report.html'.")
        return write(self, [Path(path) for path in paths], document, look)

    @takes_options(group=LOOK)
    def render(self, format: str = "html", *, document: str | None = None, **look: Any) -> bytes:
        """Return the bytes that `save` would write, as "html", "pdf", "md" or "json".

        Markdown comes without its figures. With `only`, a figure also comes as "svg" or "png",
        and a table as "csv" or "tex".
        """
        if format not in FORMATS:
            raise OptionError(f"There is no format {format!r}. Use one of {listing(FORMATS)}.")
        return _outputs(self, document, look).content(format)

    @takes_options(group=LOOK)
    def plot(self, name: str = "matrix", ax: Axes | None = None, **look: Any) -> Axes:
        """Draw one figure on `ax`, or on a new matplotlib figure, and return the Axes.

        `name` is "matrix", "roc", "precision_recall", "slices", a metric's id, and so on. The error
        for an unknown name lists those that these results have.
        """
        from reportgen.documents.backends.axes import plot

        outputs = _outputs(self, None, look)
        return plot(outputs.subject, name, ax, outputs.options)

    def table(self, name: str = "classes") -> DataFrame:
        """Return one table as a Polars data frame of unrounded numbers.

        `name` is "classes", "metrics", "matrix", "confusions", "slices", "differences", and so on.
        The error for an unknown name lists those that these results have.
        """
        from reportgen.documents.backends.frames import data_frame

        assert isinstance(self, Evaluation | Comparison)
        return data_frame(self, name)

    def errors(self) -> DataFrame:
        """Return the wrong rows with all their columns as a Polars data frame, surest first.

        A comparison gives the rows that each model broke and fixed. The input is read again, and
        must not have changed.
        """
        return error_rows.required(self._rows).frame()

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON output as plain data."""
        assert isinstance(self, Evaluation | Comparison)
        return to_unshared_record(self, plain_writer)

    def flat(
        self,
        *,
        intervals: bool = False,
        classes: bool = False,
        slices: bool = False,
        prefix: str = "",
    ) -> dict[str, float]:
        """Return the overall metrics as plain floats, for `mlflow.log_metrics` or `wandb.log`.

        `intervals` adds keys such as `recall_low`, `classes` adds `class/cat/recall`, and `slices`
        adds `slice/site/north/recall`. Every key starts with `prefix`, such as "val/". Undefined
        metrics are left out. A comparison gives `MODEL/recall` and `MODEL/delta/recall`.
        """
        assert isinstance(self, Evaluation | Comparison)
        return flatten(self, prefix, intervals=intervals, classes=classes, slices=slices)

    def _repr_html_(self) -> str:
        return cell_output(self.render().decode(), f"reportgen {self.documents[0]}", repr(self))


@dataclass(frozen=True, eq=False, repr=False)
class Result(Evaluation, _Saveable):
    """Holds one model's `metrics`, `classes`, `slices`, `requirements` and `passed`."""

    documents = ("report", "cheatsheet", "card")
    inputs: tuple[Path, ...] = field(default=(), metadata={"stored": False})
    _rows: ErrorRows | None = field(default=None, metadata={"stored": False})

    def __repr__(self) -> str:
        return terminal.of_evaluation(self)


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonResult(Comparison, _Saveable):
    """Holds a comparison's `models`, `comparisons`, `requirements` and `passed`."""

    documents = ("compare",)
    inputs: tuple[Path, ...] = field(default=(), metadata={"stored": False})
    _rows: ErrorRows | None = field(default=None, metadata={"stored": False})

    def __repr__(self) -> str:
        return terminal.of_comparison(self)


def as_result(
    evaluation: Evaluation, files: tuple[Path, ...], rows: ErrorRows | None = None
) -> Result:
    # The rules are judged here, so that one that cannot apply is refused at once.
    return copied(
        evaluation,
        Result,
        inputs=files,
        _rows=rows,
        requirements=_worded_requirements(evaluation),
    )


def as_comparison(
    comparison: Comparison, files: tuple[Path, ...], rows: ErrorRows | None = None
) -> ComparisonResult:
    return copied(
        comparison,
        ComparisonResult,
        inputs=files,
        _rows=rows,
        models={
            name: as_result(model, files, rows and replace(rows, only=name))
            for name, model in comparison.models.items()
        },
        requirements=_worded_requirements(comparison),
    )


def _worded_requirements(result: Evaluation | Comparison) -> tuple[Requirement, ...]:
    say = plain_writer(result)
    return tuple(replace(each, detail=say(each.message)) for each in result.requirements)


def write(
    result: _Saveable,
    paths: list[Path],
    document: str | None,
    look: Mapping[str, Any] | None = None,
    stream: tuple[str, Callable[[bytes], None]] | None = None,
) -> tuple[str, ...]:
    """Save the document. `stream` names a format, and a function that also gets those bytes."""
    outputs = _outputs(result, document, look or {})
    files: dict[Path, bytes | Streamed | Update] = {**outputs.files(paths)}
    if path := outputs.options.errors:
        if path in files:
            raise OptionError(f"--errors names {str(path)!r}, as another output does. Rename one.")
        files[path] = error_rows.as_file(result._rows, path)
    if stream:
        format, send = stream
        send(outputs.content(format))
    write_all(files, [*result.inputs, *named_files(outputs.options)])
    return tuple(dict.fromkeys(outputs.notes))


def _outputs(result: _Saveable, document: str | None, look: Mapping[str, Any]) -> Outputs:
    if document is not None and document not in result.documents:
        raise OptionError(f"There is no document {document!r}. Use {listing(result.documents)}.")
    options = result.options.updated(look)
    if too_late := [name for name in look if SPECS[name].group != LOOK]:
        raise OptionError(f"{too_late[0]} changes the results. Give it when you evaluate.")
    assert isinstance(result, Evaluation | Comparison)
    return Outputs(result, document or result.documents[0], options)


def named_files(options: Options) -> list[Path]:
    named = [path for path in (options.about, options.css, options.logo) if path]
    if options.templates:
        ours = (path.relative_to(TEMPLATES) for path in TEMPLATES.rglob("*.*"))
        named += [path for name in ours if (path := options.templates / name).exists()]
    return named

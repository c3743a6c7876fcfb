"""Say which formats hold one figure or one table, and refuse those that `--only` does not fit."""

from reportgen.errors import OptionError
from reportgen.options import Options

TABLE_FORMATS = ("csv", "tex")
# The registry needs results. These lists let a wrong format be refused before the input is read.
DRAWN_TABLES = ("matrix", "slices", "thresholds")
TABLES = (
    "classes",
    "metrics",
    *DRAWN_TABLES,
    "confusions",
    "entity_errors",
    "folds",
    "fold_means",
    "models",
    "differences",
    "fold_differences",
)


def sole_name(options: Options) -> str | None:
    """Return the name that `--only` gives, if it gives just one."""
    names = {*options.only} - {*options.without}
    return names.pop() if len(names) == 1 else None


def needs_figure(format: str, document: str) -> bool:
    """Tell whether the format can hold only a figure. A cheatsheet goes to PNG whole."""
    return format == "svg" or (format == "png" and document != "cheatsheet")


def check_format(format: str, document: str, options: Options) -> None:
    name = sole_name(options)
    if format in TABLE_FORMATS and name not in TABLES:
        raise OptionError(
            f"A .{format} file holds one table. Give --only once, with one of: {', '.join(TABLES)}."
        )
    if needs_figure(format, document):
        if name is None:
            raise OptionError(
                f"A .{format} file holds one figure. Give --only once, as in --only matrix."
            )
        if name in TABLES and name not in DRAWN_TABLES:
            raise OptionError(
                f"A .{format} file holds a figure, and {name!r} is a table. Use .csv or .tex."
            )

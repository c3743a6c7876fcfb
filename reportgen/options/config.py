"""Read options from a TOML file."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from reportgen.copying import replace
from reportgen.errors import OptionError, suggestion
from reportgen.options import POSTER_PAPERS, SPECS, Options, values
from reportgen.options.repeats import only_value

# Keys that say where a command reads and writes. Python callers pass those themselves.
CALL_KEYS = ("input", "output", "format")


def load_config(path: Path) -> tuple[Options, dict[str, tuple[str, ...]]]:
    """Read the file's options and CALL_KEYS. Its paths are relative to its own folder."""
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise OptionError(f"Cannot read --config {str(path)!r}: {error.strerror}.") from None
    except ValueError as error:
        raise OptionError(f"--config {str(path)!r} is not valid TOML in UTF-8: {error}.") from None
    # TOML refuses a repeated key, but takes cost-fp and cost_fp for two.
    spellings: dict[str, list[Any]] = {}
    for key, value in given.items():
        spellings.setdefault(_known(key, [*SPECS, *CALL_KEYS], path), []).append(value)
    try:
        call = {key: values.texts(*spellings.pop(key)) for key in CALL_KEYS if key in spellings}
    except ValueError:
        raise OptionError(
            f"In {str(path)!r}: input and output take names, or a list of them."
        ) from None
    for key in call.keys() - {"format"}:
        call[key] = tuple(name if name == "-" else str(path.parent / name) for name in call[key])
    try:
        only_value("format", call.get("format", ()))
        options = Options().updated({name: only_value(name, spellings[name]) for name in spellings})
    except OptionError as error:
        raise OptionError(f"In {str(path)!r}: {error}") from None
    paths: dict[str, Any] = {
        name: path.parent / value
        for name, value in options.changed().items()
        if isinstance(value, Path)
    }
    return options.updated(paths), call


def for_command(options: Options, command: str, *, has_baseline: bool) -> Options:
    """Pass over a file's options that only other commands use, so that commands can share it.

    "evaluate" stands for the Python function, whose result may become a cheatsheet later.
    """
    is_sheet = command in ("cheatsheet", "evaluate")
    applies = {
        "lang": is_sheet,
        "exercise": is_sheet,
        "paper": is_sheet or options.paper not in POSTER_PAPERS,
        "brief": command not in ("card", "cheatsheet"),
        "baseline": command != "compare",
        "metric": command == "compare" or has_baseline or options.baseline is not None,
    }
    unused = {name: getattr(Options, name) for name, is_used in applies.items() if not is_used}
    return replace(options, **unused)


def _known(key: str, known: Collection[str], path: Path) -> str:
    if (name := key.replace("-", "_")) not in known:
        raise OptionError(f"In {str(path)!r}: there is no option {key!r}.{suggestion(name, known)}")
    return name

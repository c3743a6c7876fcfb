"""Run one command: merge its options, evaluate, write the files and print the summary."""

import atexit
import io
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from reportgen.bundled import EXAMPLE
from reportgen.cli.progress import Progress
from reportgen.cli.signals import exiting_cleanly
from reportgen.documents import worker
from reportgen.documents.backends import pdf
from reportgen.errors import OptionError
from reportgen.options import FORMATS, Options, values
from reportgen.options.config import for_command, load_config

STANDARD_OUTPUT = "-"
REQUIREMENT_FAILED = 1
_LARGE_INPUT_BYTES = 1_000_000


def run(document: str, inputs: Sequence[str], given: dict[str, Any]) -> None:
    given = {name: value for name, value in given.items() if value not in (None, ())}
    config = given.pop("config", None)
    configured, call = load_config(Path(config)) if config else (Options(), {})
    if given.get("output") and STANDARD_OUTPUT not in given["output"]:
        call.pop("format", None)
    outputs, format = _outputs(
        document,
        given.pop("output", None) or call.get("output", ()),
        given.pop("format", None) or next(iter(call.get("format", ())), None),
    )
    options = for_command(configured, document, has_baseline="baseline" in given).updated(given)
    inputs = _inputs(document, inputs or call.get("input", ()), options)
    files = [Path(name) for name in outputs if name != STANDARD_OUTPUT]

    formats = {format, *(path.suffix.lower().removeprefix(".") for path in files)}
    send = partial(click.echo, file=sys.stdout, nl=False)
    # Only documents may go to standard output, but WeasyPrint prints there if Pango is missing.
    with (
        redirect_stdout(io.StringIO()),
        _worker(document, formats, inputs, options),
        Progress("Reading") as progress,
    ):
        from reportgen import api
        from reportgen.documents.pieces import check_format
        from reportgen.documents.write import format_of

        for each in filter(None, [format, *map(format_of, files)]):
            check_format(each, document, options)
        api.check_outputs(files, [*inputs, config], options)
        result = (api.compare if document == "compare" else api.evaluate)(
            *inputs, **{name: getattr(options, name) for name in (*options.changed(), *given)}
        )
        progress.stage = "Measuring"
        summary = repr(result)
        progress.stage = "Writing"
        with exiting_cleanly():
            notes = api.write(result, files, document, stream=(format, send) if format else None)
    click.echo("\n".join([summary, *(f"Note: {note}" for note in notes)]), err=True)
    if files := [*files, *filter(None, [options.errors])]:
        click.echo(f"Wrote {', '.join(map(click.format_filename, files))}", err=True)
    if not result.passed:
        sys.exit(REQUIREMENT_FAILED)


def _worker(
    document: str, formats: set[str | None], inputs: Sequence[str], options: Options
) -> AbstractContextManager[None]:
    """Start a second process for the step whose libraries take longest to load."""
    if "pdf" in formats:
        return worker.started("pdf", _load_weasyprint)
    # Sending results computes all their metrics, and a page shows few of those of the slices.
    is_slow_to_send = options.by and not _is_small(inputs)
    # Users' templates may ask for the rows, which a worker does not get.
    draws_here = options.figures or options.templates or formats - {"html", "json", None}
    if "html" not in formats or draws_here or is_slow_to_send:
        return nullcontext()
    return worker.started("html", partial(_load_renderer, "brief" if options.brief else document))


def _is_small(inputs: Sequence[str]) -> bool:
    """Tell whether the inputs are known to be small, which a pipe or a folder is not."""
    # Unlike Path.is_file, this raises nothing for a bad name, which reading will explain.
    are_files = all(map(os.path.isfile, inputs))
    return are_files and sum(map(os.path.getsize, inputs)) <= _LARGE_INPUT_BYTES


def _load_weasyprint() -> None:
    import shutil
    import tempfile

    # WeasyPrint unpacks fonts while it lays out, and the worker may be stopped meanwhile.
    tempfile.tempdir = tempfile.mkdtemp(prefix="reportgen-")
    atexit.register(shutil.rmtree, tempfile.tempdir)
    pdf.warm_up()


def _load_renderer(document: str) -> None:
    import_module("reportgen.documents.write")
    from reportgen.documents import render

    render.warm_up(document)


def _outputs(
    document: str, names: Sequence[str], format: str | None
) -> tuple[list[str], str | None]:
    """Return the outputs, and the format for standard output if that is among them."""
    try:
        format = format and values.one_of(*FORMATS)(format)
    except ValueError as error:
        raise OptionError(f"--format {error}, not {format!r}.") from None
    outputs = list(dict.fromkeys(names)) or [f"{document}.{format or 'html'}"]
    if STANDARD_OUTPUT not in outputs:
        if format and not any(name.lower().endswith(f".{format}") for name in outputs):
            raise OptionError(f"--format is for -o -. For a file, end its name in .{format}.")
        return outputs, None
    if not format:
        raise OptionError("Standard output has no extension. Add --format json, md, html or pdf.")
    return outputs, format


def _inputs(document: str, inputs: Sequence[str], options: Options) -> Sequence[str]:
    has_counts = (options.tp, options.fn, options.fp, options.tn) != (None,) * 4
    if len(inputs) > 1 and document != "compare":
        raise OptionError(f"{document} takes one input. For several models, use reportgen compare.")
    if inputs or has_counts:
        return inputs
    if document != "cheatsheet":
        raise OptionError(f"Name a predictions file, as in: reportgen {document} predictions.csv")
    return [str(EXAMPLE)]

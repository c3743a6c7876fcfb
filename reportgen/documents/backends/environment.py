"""Set up Jinja, and let users override its templates."""

import hashlib
import re
import traceback
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from reportgen.bundled import TEMPLATES
from reportgen.documents.backends import translating
from reportgen.documents.card.links import with_headings_linked
from reportgen.documents.card.prose import prose_html, prose_markdown
from reportgen.errors import OutputError
from reportgen.figures.palette import THEME
from reportgen.text import numbers
from reportgen.text.labels import CLOSE, OPEN, printable
from reportgen.text.language import tr
from reportgen.text.sentences import say
from reportgen.version import __version__

# WeasyPrint's own overflow-wrap also breaks short words that follow a tag.
_LONG_WORD = re.compile(r"[!-~]{25,}")
_PIECE = re.compile(r"[^_./]{1,16}[_./]*(?=.)")
_NAMED = re.compile(f"{OPEN}(.*?){CLOSE}")


def sentence(text: str, tag: str = "b") -> Markup:
    """Set the text's names apart, so that a right-to-left one cannot reorder its neighbours.

    A long word gets places to break.
    """
    isolated = f"<{tag}><bdi>\\1</bdi></{tag}>" if tag else "<bdi>\\1</bdi>"
    breakable = _LONG_WORD.sub(lambda word: _PIECE.sub("\\g<0>\u200b", word[0]), text)
    return Markup(_NAMED.sub(isolated, str(escape(breakable))).replace("\u200b", "<wbr>"))


def names_as_code(text: str) -> Markup:
    return Markup(_NAMED.sub("<code>\\1</code>", str(escape(text))))


def named_counts(cells: Iterable[tuple[str, str]]) -> Markup:
    """List pairs of a name and a count. A template's loop would take seconds over a large table."""
    # One pass escapes them all. Names are printable, so they hold neither of these two marks.
    text = str(escape("\x01".join(map("\x00".join, cells))))
    return Markup("<bdi>" + text.replace("\x00", "</bdi>: ").replace("\x01", "; <bdi>"))


def css_string(text: str) -> Markup:
    return Markup('"' + re.sub(r'["\\<>&]', lambda found: f"\\{ord(found[0]):06x}", text) + '"')


def _new_environment(loader: jinja2.BaseLoader) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    environment.globals.update(gettext=translating.gettext, ngettext=translating.ngettext)
    environment.filters.update(
        sentence=sentence,
        names_as_code=names_as_code,
        say=say,
        tr=tr,
        printable=printable,
        named_counts=named_counts,
        css_string=css_string,
        amount=numbers.amount,
        p_value=numbers.p_value,
        prose_html=prose_html,
        with_headings_linked=with_headings_linked,
        prose_markdown=prose_markdown,
    )
    environment.globals.update(theme=THEME, version=__version__)
    return environment


class _CompiledTemplates(jinja2.BytecodeCache):
    """Keeps our own templates compiled, which saves a seventh of a small run.

    Jinja would run a damaged file as it stands, so each starts with a digest of the rest.
    """

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError, RuntimeError):
            digest, _, code = self._file(bucket).read_bytes().partition(b"\n")
            if digest == self._digest(code):
                bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        code = bucket.bytecode_to_string()
        with suppress(OSError, RuntimeError):
            self._file(bucket).write_bytes(self._digest(code) + b"\n" + code)

    def _digest(self, code: bytes) -> bytes:
        return hashlib.sha256(code).hexdigest().encode()

    def _file(self, bucket: jinja2.bccache.Bucket) -> Path:
        # Jinja raises RuntimeError unless the folder is this user's alone. It is asked each time,
        # because a temporary folder can be cleared and made again by someone else.
        folder = jinja2.FileSystemBytecodeCache().directory
        return Path(folder, f"reportgen-{__version__}-{jinja2.__version__}-{bucket.key}.cache")


@cache
def _own_environment() -> jinja2.Environment:
    environment = _new_environment(jinja2.FileSystemLoader(TEMPLATES))
    environment.bytecode_cache = _CompiledTemplates()
    return environment


def fill(template: str, variables: Mapping[str, Any], overrides: Path | None) -> str:
    if overrides is None:
        return _own_environment().get_template(template).render(variables)
    if not overrides.is_dir():
        raise OutputError(f"--templates takes a folder, and {str(overrides)!r} is none.")
    ours = jinja2.FileSystemLoader(TEMPLATES)
    loaders = [jinja2.FileSystemLoader(overrides), ours, jinja2.PrefixLoader({"reportgen": ours})]
    try:
        return (
            _new_environment(jinja2.ChoiceLoader(loaders)).get_template(template).render(variables)
        )
    except Exception as error:  # a template can raise anything
        raise OutputError(_blame(error, overrides)) from error


def _blame(error: Exception, overrides: Path) -> str:
    frames = [
        f"{frame.filename}, line {frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).resolve().is_relative_to(overrides.resolve())
        and not frame.filename.endswith(".py")
    ]
    problem = str(error)
    if isinstance(error, jinja2.TemplateNotFound):
        problem = f"there is no template {error.name!r}"
    elif isinstance(error, UnicodeDecodeError):
        problem = "a file is not UTF-8 text"
    elif isinstance(error, RecursionError):
        problem = "it refers to itself. To build on ours, put reportgen/ before its name"
    return f"Broken template in {frames[-1] if frames else overrides}: {problem.rstrip('.')}."

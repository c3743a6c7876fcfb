"""Fit the brief into a comment for a pull request."""

from bisect import bisect_left

from reportgen.documents.backends.html import render_view
from reportgen.documents.backends.markdown import as_markdown
from reportgen.documents.kinds.brief import Brief
from reportgen.documents.page import Page
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.options import Options

BYTES = 2_000
_MOST_LINES = 100  # More could never fit.


def comment(subject: Evaluation | Comparison, options: Options) -> str:
    """Return Markdown with as many of the brief's lines as stay under the limit."""
    page = Page("md", options)

    def markdown(kept: int | None) -> str:
        return as_markdown(render_view(Brief(subject, page, kept), "brief").html)

    def is_too_long(text: str) -> bool:
        return len(text.encode()) >= BYTES

    if not is_too_long(whole := markdown(None)):
        return whole
    counts = range(1, _MOST_LINES)
    return markdown(bisect_left(counts, True, key=lambda kept: is_too_long(markdown(kept))))

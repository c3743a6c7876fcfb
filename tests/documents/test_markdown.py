"""Users' text stays text in Markdown, wherever the HTML lets a long word break."""

import pytest

from reportgen.documents.backends.environment import sentence
from reportgen.documents.backends.markdown import as_markdown


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("@octocat", "`@octocat`"),
        ("#123", "`#123`"),
        (":tada:", "`:tada:`"),
        ("https://a.example/b", "`https://a.example/b`"),
        ("&copy;", "&amp;copy;"),
    ],
)
def test_a_long_word_is_escaped_whole(text, written):
    for length in range(25, 41):
        start = "a" * length + "("
        assert as_markdown(f"<p>{sentence(start + text)}</p>") == f"{start}{written}\n"

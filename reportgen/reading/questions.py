"""Gather everything that an input leaves open into one refusal."""

from collections.abc import Callable
from typing import Any, TypeVar

from reportgen.copying import replace
from reportgen.errors import InputError, ReportgenError
from reportgen.options import Options

T = TypeVar("T")
_MOST_QUESTIONS = 8


class Question(InputError):  # noqa: N818
    """A refusal that an option settles.

    `assume` holds options that stand in for the answer, so that reading can go on and find what
    else is open. Give them only where any answer would lead to the same further questions. A
    tuple is added to what the option already holds.
    """

    def __init__(self, message: str, **assume: Any) -> None:
        super().__init__(message)
        self.assume = assume

    def assumed_in(self, options: Options) -> Options:
        changes: dict[str, Any] = {
            name: (*(getattr(options, name) or ()), *value) if isinstance(value, tuple) else value
            for name, value in self.assume.items()
        }
        return replace(options, **changes)


def asking_at_once(attempt: Callable[[Options], T], options: Options) -> T:
    """Return what `attempt` reads, or raise one error with all its questions.

    A result that rests on an assumed answer is never returned.
    """
    messages: list[str] = []
    while len(messages) < _MOST_QUESTIONS:
        try:
            result = attempt(options)
        except Question as question:
            if str(question) in messages:
                break
            messages.append(str(question))
            if not question.assume:
                break
            options = question.assumed_in(options)
        except ReportgenError as error:
            if not messages:
                raise
            messages.append(str(error))
            break
        else:
            if not messages:
                return result
            break
    raise InputError(numbered(messages))


def numbered(messages: list[str]) -> str:
    """Join several refusals into a list. A single one stays as it is."""
    if len(messages) == 1:
        return messages[0]
    items = (f"{number}. {message}" for number, message in enumerate(messages, start=1))
    return "\n".join([f"There are {len(messages)} things to settle:", *items])

"""Show the declared options as typed, documented keywords of the functions that take them."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import Field, fields
from typing import Any, Protocol, TypeAlias, TypeVar

from reportgen.options import SPECS, Options, values

F = TypeVar("F", bound=Callable[..., Any])


class _Array(Protocol):
    def __array__(self) -> Any: ...


class _Table(Protocol):
    @property
    def columns(self) -> Any: ...


class _ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> Any: ...


StrPath: TypeAlias = str | os.PathLike[str]
Label: TypeAlias = str | float | _Array  # NumPy's scalars are arrays to a type checker.
Values: TypeAlias = str | int | Iterable[Any] | _Array
Data: TypeAlias = StrPath | Iterable[Any] | _Array | _Table | _ArrowStream

SCIKIT_LEARN_NAMES = {
    "y_true": "actual",
    "y_pred": "predicted",
    "y_score": "score",
    "sample_weight": "weight",
    "pos_label": "positive",
}

# What callers may pass, where that is more than the type that `Options` keeps.
_ACCEPTED: dict[Callable[[Any], Any], str] = {
    values.texts: "Label | Iterable[Label]",
    values.csv_row: "str | Iterable[Label]",
    values.assignments: "str | Iterable[str] | Mapping[Any, Any]",
    values.conditions: "str | Iterable[str] | Mapping[Any, Any]",
    values.path: "StrPath",
    values.language: "StrPath",
    values.threshold: "float | str | Iterable[float | str]",
}


def takes_options(group: str | None = None, *, aliases: bool = False) -> Callable[[F], F]:
    """List every option, or one group's, in a function's signature and docstring.

    The function is not wrapped, so a call costs no more. `aliases` adds scikit-learn's names.
    """

    def describe(function: F) -> F:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        added = {
            each.name: (_keyword(each), SPECS[each.name].help)
            for each in fields(Options)
            if group in (None, SPECS[each.name].group)
        }
        for alias, name in SCIKIT_LEARN_NAMES.items():
            if aliases and alias not in signature.parameters:
                added[alias] = added[name][0].replace(name=alias), f"Another name for `{name}`."
        keywords = [keyword for keyword, _ in added.values()]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords])
        lines = [inspect.getdoc(function) or ""]
        if "\nParameters\n" not in lines[0]:
            lines.append("\nParameters\n----------")
        for keyword, help in added.values():
            lines.append(f"{keyword.name} : {keyword.annotation.removesuffix(' | None')}")
            lines.append(f"    {help.replace(' Repeatable.', ' Takes one or several.')}")
        function.__doc__ = "\n".join(lines)
        return function

    return describe


def _keyword(option: Field[Any]) -> inspect.Parameter:
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if option.default == () else option.default,
        annotation=f"{_accepted_type(option)} | None",
    )


def _accepted_type(option: Field[Any]) -> str:
    spec = SPECS[option.name]
    if spec.per_sample:
        return "Values"
    if option.name == "baseline":
        return "StrPath | results.Result"
    if option.name == "tune_on":
        return "Data"
    if spec.convert in _ACCEPTED:
        return _ACCEPTED[spec.convert]
    if "|" in spec.metavar:
        return f"Literal{spec.metavar.split('|')}"
    if spec.metavar == "LABEL":
        return "Label"
    return inspect.formatannotation(option.type).removesuffix(" | None")

"""Shorten the names in a result's sentences, keeping each apart from the others of its kind."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.text.labels import SENTENCE_NAME_LENGTH, abridged, printable

_SLICE_LENGTH = 60
_SEGMENT_LENGTH = 120


class ShortNames(Struct, frozen=True, dict=True):
    """Looks at the result only when it meets a long name. Without one, it cuts each name alone."""

    result: Evaluation | Comparison | None = None

    def of_class_or_model(self, name: str) -> str:
        if len(printable(name)) <= SENTENCE_NAME_LENGTH:
            return name
        return self._classes_and_models.get(name) or abridged([name])[0]

    def of_slice(self, name: str) -> str:
        """Shorten a name such as `site = north`."""
        if len(printable(name)) <= _SLICE_LENGTH:
            return name
        return self._slices.get(name) or abridged([name], _SLICE_LENGTH)[0]

    def of_segment(self, name: str) -> str:
        if len(printable(name)) <= _SEGMENT_LENGTH:
            return name
        return self._segments.get(name) or abridged([name], _SEGMENT_LENGTH)[0]

    @property
    def _model(self) -> Evaluation | None:
        result = self.result
        return result.models[result.baseline] if isinstance(result, Comparison) else result

    @cached_property
    def _classes_and_models(self) -> dict[str, str]:
        models = self.result.models if isinstance(self.result, Comparison) else ()
        labels = self._model.labels if self._model else ()
        return _by_name([*models, *labels], SENTENCE_NAME_LENGTH)

    @cached_property
    def _slices(self) -> dict[str, str]:
        return _by_name(self._model.named_slices if self._model else (), _SLICE_LENGTH)

    @cached_property
    def _segments(self) -> dict[str, str]:
        findings = self._model.findings if self._model else ()
        names = (each.params["segment"] for each in findings if "segment" in each.params)
        return _by_name(names, _SEGMENT_LENGTH)


def _by_name(names: Iterable[str], length: int) -> dict[str, str]:
    distinct = list(dict.fromkeys(names))
    return dict(zip(distinct, abridged(distinct, length), strict=True))

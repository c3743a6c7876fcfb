"""Say what one run puts in a card, and tell its test set from the others."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from msgspec import Struct, field

from reportgen.documents.card.hub import identifier


class Dataset(Struct, frozen=True):
    """A test set. What is not known is empty."""

    name: str
    id: str
    config: str = ""
    split: str = ""

    @property
    def label(self) -> str:
        part = ", ".join(filter(None, (self.config, self.split)))
        return f"{self.name} ({part})" if part else self.name

    @property
    def key(self) -> str:
        """Name its block and its folder. The digest keeps similar names apart."""
        fields = (identifier(self.id), self.config, self.split)
        words = "-".join(re.findall(r"[a-z0-9]+", " ".join(fields).lower()))[:40].rstrip("-")
        digest = hashlib.sha256(ascii(fields).encode()).hexdigest()[:8]
        return f"{words or 'set'}-{digest}"


class CardEntry(Struct, frozen=True):
    """One model's results on one test set. Each metric is its id, its name and its value.

    `is_named` is false where the model is only called after the input file. `on_metrics` is the
    author's prose on the metrics, and `lists` holds the front matter's tags, languages and so on.
    """

    model: str
    task: str
    dataset: str
    dataset_id: str
    split: str | None
    metrics: Sequence[tuple[str, str, float]]
    config: str | None = None
    is_named: bool = True
    on_metrics: str = ""
    lists: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def test_set(self) -> Dataset:
        return Dataset(self.dataset, self.dataset_id, self.config or "", self.split or "")


def input_name(file: str) -> str:
    return PurePath(file.removesuffix(".gz")).stem

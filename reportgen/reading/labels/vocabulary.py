"""Map label texts to classes, by cleaning, --rename, letter case and --labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set

import numpy as np
from msgspec import Struct

from reportgen.errors import InputError, OptionError, listing
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns.assignments import LABEL_ROLES, rename_readings
from reportgen.reading.labels.matching import matched
from reportgen.reading.labels.missing import samples_in
from reportgen.reading.questions import Question
from reportgen.reading.records import Column, ReadingLog, Records
from reportgen.stats.arrays import Bools
from reportgen.stats.matrix import NO_ANSWER


class LabelColumn(Struct, eq=False):
    """One column's texts, each as it is once cleaned (`written`) and as its class (`classes`)."""

    role: str
    records: Records
    column: Column
    written: dict[str, str]
    classes: dict[str, str]

    @property
    def labels(self) -> set[str]:
        return set(self.classes.values())

    @property
    def conventional_positive(self) -> str | None:
        """Return the class of the label that is 1, yes or the like as it was written."""
        classes = {self.written[text]: label for text, label in self.classes.items()}
        return classes.get(spelling.conventional_positive(classes) or "")

    def has(self, labels: Set[str]) -> Bools:
        """Flag the records that have one of these labels."""
        return self.column.has([text for text, label in self.classes.items() if label in labels])

    def place(self, *labels: str) -> str:
        return self.records.place(self.has(set(labels)))

    def samples_of(self, labels: Set[str]) -> int:
        return samples_in(self.records, self.has(labels))

    def most_samples_of(self, labels: Set[str]) -> float:
        """Count the samples of the commonest of these labels."""
        flagged, samples = self.has(labels), self.records.samples
        counts = np.bincount(
            self.column.codes[flagged], None if samples is None else samples[flagged]
        )
        return float(counts.max(initial=0))


class Vocabulary:
    """The classes of the actual column and of every model's predicted column."""

    def __init__(
        self, models: Sequence[Records], empty: Iterable[str], options: Options, log: ReadingLog
    ) -> None:
        self._options, self._log, self.models = options, log, models
        self.declared = [spelling.clean(label) for label in options.labels or ()]
        if len(set(self.declared)) < len(self.declared) or "" in self.declared:
            raise OptionError(f"--labels must name each class once: {listing(self.declared)}.")
        no_label = set(empty)
        self.actual = _label_column("actual", models[0], models[0].truth, no_label)
        self.predicted = {
            records: _label_column("predicted", records, records.predicted, no_label)
            for records in models
            if records.predicted is not None
        }
        self.columns = [self.actual, *self.predicted.values()]
        self._case_matters = options.case == "keep"
        self._rename()
        self._merge_spellings()
        self._match_predictions()
        if NO_ANSWER in self.present:
            raise InputError(
                f"The label {NO_ANSWER!r} is kept for rows with no prediction. Add --missing "
                f"{NO_ANSWER!r} if that is what it means, or give it another name with --rename."
            )

    @property
    def present(self) -> set[str]:
        return {label for each in self.columns for label in each.labels}

    @property
    def classes(self) -> set[str]:
        """Return the classes that stand whatever is predicted: the actual and declared ones."""
        return set(spelling.with_opposite(self.actual.labels | set(self.declared)))

    def keep(self, strays: Set[str]) -> None:
        """Make classes of these predicted labels."""
        if self.declared:
            self.declared += spelling.natural_order(strays)

    def discard(self, strays: Mapping[LabelColumn, Set[str]]) -> None:
        """Treat these predicted labels as no answer."""
        for each, labels in strays.items():
            each.classes = {t: label for t, label in each.classes.items() if label not in labels}

    def narrow_to(self, models: Sequence[Records]) -> None:
        """Go on with some of each model's records, and the same classes."""
        self.actual.records, self.actual.column = models[0], models[0].truth
        predicted = {}
        for old, new in zip(self.models, models, strict=True):
            if new.predicted is not None:
                predicted[new] = each = self.predicted[old]
                each.records, each.column = new, new.predicted
        self.models, self.predicted = models, predicted

    def key(self, label: str) -> str:
        """Return a key that all spellings of one class share."""
        key = spelling.loose(label)
        return label if self._case_matters and key == label.casefold() else key

    def find(self, text: str, among: Iterable[str]) -> str | None:
        """Return the class that an option's text names."""
        label, classes = spelling.clean(text), list(among)
        if label in classes:
            return label
        alike = [each for each in classes if self.key(each) == self.key(label)]
        return alike[0] if len(alike) == 1 else None

    def _rename(self) -> None:
        mixed = self._options.case != "fold" and any(map(_clashes, self.columns))
        key = str if mixed or self._case_matters else spelling.loose
        known = {role: set[str]() for role in LABEL_ROLES}
        for each in self.columns:
            known[each.role] |= set(map(key, each.labels))
        renames: dict[str, dict[str, str]] = {role: {} for role in LABEL_ROLES}
        for rule in self._options.rename:
            readings = rename_readings(rule)
            present = [r for r in readings if any(key(r[1]) in known[role] for role in r[0])]
            roles, old, new = (present or readings[-1:])[0]
            if not new:
                raise OptionError(
                    f"--rename {rule!r} gives no new name. To drop it, use --missing."
                )
            if not present:
                self._log.notes.append(message("rename_unused", old=old))
                continue
            for role in roles:
                if renames[role].setdefault(key(old), new) != new:
                    raise OptionError(f"--rename gives {old!r} two new names.")
            self._log.choices.append(
                message(
                    "renamed_in_role" if len(roles) == 1 else "renamed",
                    old=old,
                    new=new,
                    roles=list(roles),
                )
            )
        for each in self.columns:
            if new_names := renames[each.role]:
                each.classes = {t: new_names.get(key(old), old) for t, old in each.classes.items()}

    def _merge_spellings(self) -> None:
        clashes = [(each, group) for each in self.columns for group in _clashes(each)]
        apart = {spelling.loose(group[0]) for _, group in clashes if "." in group[0]}
        apart = set(filter(spelling.is_number, apart))  # Versions 1.1 and 1.10.
        cased = [(each, group) for each, group in clashes if spelling.loose(group[0]) not in apart]
        declared = set(self.declared)
        if self._options.case is None:
            for each, group in cased:
                if len(group[0]) > 1 and not declared >= set(group):
                    raise Question(
                        f"The column {each.column.name!r} has {listing(group)}, which differ only "
                        f"in letter case; {group[0]!r} is first in {each.place(group[0])}. Add "
                        "--case fold if they are one class, or --case keep if they are not.",
                        case="fold",
                    )
            if cased or len(set(map(str.casefold, declared))) < len(declared):
                self._case_matters = True
                self._log.choices.append(message("case_kept"))
        groups: dict[str, dict[str, None]] = defaultdict(dict)
        for labels in (self.declared, *(sorted(each.labels) for each in self.columns)):
            for label in labels:
                groups[label if self.key(label) in apart else self.key(label)][label] = None
        merged = {label: next(iter(group)) for group in groups.values() for label in group}
        if changed := sorted(label for label, shown in merged.items() if label != shown):
            self._log.choices.append(
                message(
                    "spellings_merged",
                    spellings=excerpt(changed, 5),
                    labels=excerpt((merged[label] for label in changed), 5),
                )
            )
            for each in self.columns:
                each.classes = {text: merged[label] for text, label in each.classes.items()}

    def _match_predictions(self) -> None:
        classes = self.actual.labels | set(self.declared)
        for each in self.predicted.values():
            if matches := matched(each.labels, classes, self.key):
                each.classes = {t: matches.get(label, label) for t, label in each.classes.items()}
                shown = spelling.natural_order(each for each in matches if matches[each] in classes)
                self._log.choices.append(
                    message(
                        "predictions_matched",
                        predicted=excerpt(shown, 5),
                        labels=excerpt((matches[label] for label in shown), 5),
                    )
                )


def _label_column(role: str, records: Records, column: Column, empty: set[str]) -> LabelColumn:
    written = {text: spelling.clean(text) for text in column.texts if text not in empty}
    return LabelColumn(role, records, column, written, dict(written))


def _clashes(spellings: LabelColumn) -> list[list[str]]:
    """Return labels in one column that differ only in letter case or in trailing zeros."""
    groups = defaultdict(list)
    for label in spellings.labels:
        groups[spelling.loose(label) if "." in label else label.casefold()].append(label)
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)

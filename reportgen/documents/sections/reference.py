"""List every metric that has no card, and the metrics' other names."""

from reportgen.documents.parts import formulas
from reportgen.documents.parts.worked_example import Lesson
from reportgen.documents.parts.worked_metric import WorkedMetric
from reportgen.text.language import marked


class Reference(Lesson):
    name = "reference"
    heading = marked("Every other metric")

    @property
    def other_metrics(self) -> list[list[WorkedMetric]]:
        """Split the metrics into two columns, with the long formulas in the second."""
        others = self.example.others

        def length(each: WorkedMetric) -> int:
            return max(map(len, formulas.lines(each.metric.expression, formulas.by_name)))

        short = sorted(others, key=length)[: (len(others) + 1) // 2]
        return [[each for each in others if (each in short) == wanted] for wanted in (True, False)]

    @property
    def other_names(self) -> list[tuple[str, list[str]]]:
        """List each metric with those of its other names that no card shows."""
        example = self.example
        left = [(each.metric.name, each.synonyms[each.names_on_card :]) for each in example.cards]
        left += [(each.metric.name, each.synonyms) for each in example.others]
        return [(name, synonyms) for name, synonyms in left if synonyms]

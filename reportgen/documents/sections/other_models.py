"""Give the verdict on each model that has no section of its own."""

from reportgen.documents.parts.contrast import ComparisonSection
from reportgen.text import results


class OtherModels(ComparisonSection):
    name = "other_models"
    heading = "The other models"
    frame = "flowing"

    @property
    def has_content(self) -> bool:
        return len(self.detailed) < len(self.result.comparisons)

    @property
    def answers(self) -> list[str]:
        in_full = {self.result.baseline, *self.detailed}
        others = (name for name in self.result.ranking if name not in in_full)
        return [results.verdict(self.result, name)[0] for name in others]

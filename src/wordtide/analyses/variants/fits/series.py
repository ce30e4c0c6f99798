"""One binary choice in one context, with the shape that it takes or the reason why it has none."""

from dataclasses import dataclass

from wordtide.analyses.variants.variant_set import WHOLE, BinaryChoice, VariantSet
from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.shapes import Shape, find_shape


@dataclass(frozen=True)
class Series:
    choice: BinaryChoice
    context: str
    sample: FormCounts  # of the two sides of the choice
    status: str  # "ok", or why nothing was fitted
    shape: Shape | None

    def key(self, data: VariantSet) -> dict[str, str]:
        """The columns that say which series a row of results is about."""
        choice = self.choice
        return {
            "context": self.context,
            "form": data.label(choice.newer),
            "against": data.label(choice.older),
        }


def follow(sample: FormCounts, choice: BinaryChoice, context: str = WHOLE, tests: int = 1) -> Series:
    """`tests` is how many series share the 5% risk of a false change."""
    binary = sample.choice(choice.older, choice.newer)
    if obstacle := binary.obstacle():
        return Series(choice, context, binary, obstacle, None)
    return Series(choice, context, binary, "ok", find_shape(binary, 0.05 / tests))

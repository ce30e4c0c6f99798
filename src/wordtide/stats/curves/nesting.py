"""Three or more forms as a tree of binary choices, each within its own envelope of variation."""

from collections.abc import Iterator
from itertools import combinations

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.fitting import Curve, fit_curve
from wordtide.stats.curves.models import LOGISTIC

Tree = int | tuple["Tree", "Tree"]  # a leaf is a form's position
FormSplit = tuple[tuple[int, ...], tuple[int, ...]]


def leaves(tree: Tree) -> tuple[int, ...]:
    """The forms in a tree, oldest first."""
    return (tree,) if isinstance(tree, int) else tuple(sorted(leaves(tree[0]) + leaves(tree[1])))


def splits(tree: Tree) -> list[FormSplit]:
    """Each choice, from the root down. The side with the oldest form comes first."""
    if isinstance(tree, int):
        return []
    older, newer = sorted(tree, key=leaves)
    return [(leaves(older), leaves(newer)), *splits(older), *splits(newer)]


def all_trees(forms: tuple[int, ...]) -> Iterator[Tree]:
    """Each way of nesting the forms in pairs, once."""
    if len(forms) == 1:
        yield forms[0]
    for size in range(1, len(forms)):
        for newer in combinations(forms[1:], size):
            older = tuple(form for form in forms if form not in newer)
            yield from ((left, right) for left in all_trees(older) for right in all_trees(newer))


def fit_trees(sample: FormCounts, trees: list[Tree]) -> list[list[Curve]]:
    """A logistic for each choice of each tree. A tree's log-likelihood, their sum, is a multinomial one."""
    cells = sample.cells
    pooled = FormCounts(
        cells.time, cells.period, cells.context, cells.stratum, (), cells.counts, gain=cells.gain
    )
    choices = {split: pooled.choice(*split) for split in {split for tree in trees for split in splits(tree)}}
    fits = {split: fit_curve(choice, LOGISTIC) for split, choice in choices.items() if len(choice.time)}
    return [[fits[split] for split in splits(tree) if split in fits] for tree in trees]

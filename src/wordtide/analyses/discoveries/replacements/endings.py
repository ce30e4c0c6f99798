"""Remarks for words that trade places with themselves under another ending, such as "engi" and "enginn".

The search for replacements passes over such pairs, as it does over any inflection.
"""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from wordtide.analyses.discoveries.contexts.forms import Forms
from wordtide.analyses.discoveries.replacements.likeness import likeness
from wordtide.analyses.discoveries.replacements.remarks import CHANGES
from wordtide.analyses.spellings import COMMON, FEWEST_SHARED
from wordtide.phrasing import number, quoted
from wordtide.stats.scan.ends import end_labels, end_periods
from wordtide.stats.scan.rows import MILLION, ratio

AT_AN_END = 1 / 4  # of the eras
LEAST_OFFSET = 1 / 2  # of a word's change, by the other form's
LEAST_LIKENESS = 1 / 2


def ending_remarks(forms: Forms, verdicts: pd.Series) -> dict[str, str]:
    """Sentences by token. One of two forms had most of their uses at the start, and the other at the end."""
    names, verdict = forms.names, verdicts.reindex(forms.names, fill_value="").to_numpy(str)
    old, new = _pairs(names, forms.words[np.isin(verdict[forms.words], [*CHANGES, "mix"])])
    eras = np.arange(len(forms.era_tokens))
    ends = [each[: max(1, int(AT_AN_END * len(eras)))] for each in (eras, eras[::-1])]
    rates = np.array([ratio(forms.by_era[:, end].sum(axis=1), forms.era_tokens[end].sum()) for end in ends])
    (early, late), change = ratio(rates[:, new], rates[:, old] + rates[:, new]), rates[1] - rates[0]
    traded = (early < COMMON) & (late > 1 - COMMON) & (change[old] < 0) & (change[new] > 0)
    old, new = old[traded], new[traded]
    alike = likeness(forms.sample, forms.era, old, new) >= LEAST_LIKENESS
    pairs = [*zip(old[alike], new[alike], strict=True), *zip(new[alike], old[alike], strict=True)]
    return {
        names[word]: (
            f"This may be a change of ending: {quoted(names[other])} went {_rates(forms, other)}. "
            "If the two are one word, list both under trends.concepts."
        )
        for word, other in sorted(pairs, key=lambda pair: abs(change[pair[1]]))
        if verdict[word] in CHANGES and abs(change[other]) >= LEAST_OFFSET * abs(change[word])
    }


def _pairs(names: list[str], forms: np.ndarray) -> np.ndarray:
    """2 x pairs, each way round: a form, and the same with one more letter, single or doubled."""
    by_stem = defaultdict(list)
    for form in forms:
        if found := re.fullmatch(rf"(.{{{FEWEST_SHARED + 1},}}?)([^\W\d])\2?", names[form]):
            by_stem[found[1]].append(form)
    pairs = [(form, longer) for form in forms for longer in by_stem.get(names[form], ())]
    return np.array(pairs + [pair[::-1] for pair in pairs], np.int64).reshape(-1, 2).T


def _rates(forms: Forms, form: int) -> str:
    """As observed, with any repeated text, over the early and late dates of the table of trends."""
    design = forms.design
    counts = design.by_period.pool(forms.by_document(np.array([form]))[0].T)[0]
    early, late = (
        number(MILLION * counts[end].sum() / design.tokens[end].sum())
        for end in end_periods(design.years, design.tokens)
    )
    first, last = end_labels(design)
    return f"from {early} per million in {first} to {late} in {last}"

"""The caution for a term that is also written with other accents, wherever its findings stand."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

from scipy import sparse

from wordtide.phrasing import plural, quoted
from wordtide.section import Finding


def other_accents(
    terms: list[str], names: Iterable[str], counts: Callable[[list[str]], sparse.csc_array]
) -> dict[str, list[Finding]]:
    """For each term, a caution where typists who dropped or added an accent may hide a tenth or more of it."""
    spellings, cautions = defaultdict(list), {}
    for name in names if terms else ():
        spellings[_bare(name)].append(name)
    for term in terms:
        others = [name for name in spellings[_bare(term)] if name != term]
        own, *totals = counts([term, *others]).sum(axis=0).tolist() if others else [0]
        cautions[term] = [
            Finding(
                "caution",
                f"{quoted(other)} occurs {plural(count, 'time')}, and differs from {quoted(term)} only in accents. "
                "It is not counted here. If it is the same word, list both under trends.concepts.",
                gravity=2 if count >= own / 2 else 1,
            )
            for other, count in zip(others, totals, strict=True)
            if count >= max(own / 10, 1)
        ]
    return cautions


def _bare(token: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", token))

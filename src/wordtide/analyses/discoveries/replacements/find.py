"""From the sampled contexts to the table of replacements, with its examples."""

import json
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wordtide.analyses.discoveries.contexts.forms import Forms
from wordtide.analyses.discoveries.replacements.curves import ends, fit_s_curves, heyday
from wordtide.analyses.discoveries.replacements.handover import EraCounts, Handover
from wordtide.analyses.discoveries.replacements.links import link
from wordtide.analyses.discoveries.replacements.pairing import ranked_pairs
from wordtide.analyses.discoveries.replacements.remarks import spelling_remarks
from wordtide.analyses.discoveries.replacements.support import Support
from wordtide.analyses.spellings import Edit, kind_of, rules
from wordtide.corpus.kinds.names import NAME
from wordtide.corpus.queries.concordance import spread
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.significance.trend import LEVEL
from wordtide.stats.scan.spans import PeriodRuns

WITH_LINES, LINES_A_FORM = 40, 3  # the first pairs of each kind
FEWEST_BEFORE = 10  # uses, for a share of those that came before the old form


class Replacements(NamedTuple):
    """`saved` has the `table` and each pair's `curves`, and the `years` and `periods` of the curves' counts."""

    saved: dict[str, Any]
    lines: dict[str, Any]
    remarks: dict[str, str]  # for the findings of words whose course is in part their spelling's
    respelt: dict[int, int]  # old spellings' successors, as numbers of forms


def support_for(forms: Forms, verdicts: pd.Series) -> Support:
    """`verdicts` are the scan's, by token. A split has none: its whole word's decides."""
    whole_words = np.arange(len(forms.names)) < len(forms.text.names)
    by_form = verdicts.reindex(forms.names, fill_value="").to_numpy(str)
    is_name = np.zeros(len(forms.names), bool)
    is_name[forms.words] = forms.corpus.kinds[forms.text.tokens] == NAME
    return Support(forms.names, EraCounts(forms.by_era, forms.era_tokens), by_form, whole_words, is_name)


def find_replacements(forms: Forms, verdicts: pd.Series, threads: int = 1) -> Replacements:
    """Pairs the forms, and describes each pair from the counts as they are, with any repeated text."""
    support, spans = support_for(forms, verdicts), PeriodRuns(forms.design)
    pairs = ranked_pairs(link(forms.sample, forms.era, threads), support, forms.names)
    if pairs.empty:
        return Replacements({"table": {}, "compared": len(support.forms)}, {}, {}, {})
    used, columns = np.unique(pairs[["old", "new"]], return_inverse=True)
    by_document = forms.by_document(used)
    by_span = spans.pool(forms.design.by_period.pool(by_document[0].T))
    old, new = by_span[columns.reshape(-1, 2).T]
    old_forms, new_forms = pairs[["old", "new"]].to_numpy().T.copy()
    first_era = Handover(support.counts, old_forms, new_forms, late_start=True).first
    compared = _from_its_height(
        old, new, forms.era_of_period[spans.starts] >= (first_era * pairs["is_spelling"].to_numpy())[:, None]
    )
    curves = pd.DataFrame(fit_s_curves(spans.years, old * compared, new * compared))
    curves = curves.assign(old=old.tolist(), new=new.tolist(), start=compared.argmax(axis=1))
    names = [
        (forms.names[one], forms.names[other]) for one, other in zip(pairs["old"], pairs["new"], strict=True)
    ]
    before = ((old + new) * ~compared).sum(axis=1)
    is_slight = [Edit.of(*pair).is_slight for pair in names]
    table = pd.DataFrame(
        [
            ends(spans, *counts) | heyday(spans, *counts)
            for counts in zip(old * compared, new * compared, strict=True)
        ]
    ).assign(
        **pairs[["score", "q", "similarity"]],
        **pd.DataFrame(names, columns=["old", "new"]),
        kind=lambda t: list(map(kind_of, t.old, t.new, is_slight, t.early_share, t.late_share)),
        midpoint=curves["midpoint"].round(2),
        before_share=ratio((new * ~compared).sum(axis=1), before * (before >= FEWEST_BEFORE), np.nan),
        usual=_usual_spellings(names, forms.names, forms.by_era.sum(axis=1)),
        old_count=old.sum(axis=1),
        new_count=new.sum(axis=1),
        config=[_variant_set(forms, *pair) for pair in zip(pairs["old"], pairs["new"], strict=True)],
    )
    kept = table["late_share"] > table["early_share"]
    table, curves, pairs = (frame[kept].reset_index(drop=True) for frame in (table, curves, pairs))
    is_spelling = table["kind"] == "spelling"
    table["rule"] = pd.Series(
        rules(table.loc[is_spelling, ["old", "new"]].to_numpy()), table.index[is_spelling], object
    )
    saved = {
        "table": table.fillna({"rule": ""}).to_dict("list"),
        "curves": curves.to_dict("list"),
        "years": spans.years.tolist(),
        "periods": [spans.dates(at, at) for at in range(len(spans.years))],
        "compared": len(support.forms),
    }
    # Neighbours that differ only by a hyphen are one word, even if they are too rare to pass the test.
    is_sure = (table["q"] < LEVEL) | (table["old"].str.replace("-", "") == table["new"].str.replace("-", ""))
    shown, respelt = table.groupby("kind").head(WITH_LINES), pairs[is_spelling & is_sure]
    lines = forms.lines(
        [_examples(forms, pair) for pair in pairs.loc[shown.index, ["old", "new"]].to_numpy()]
    )
    return Replacements(
        saved,
        {f"{row.old} > {row.new}": lines[at] for at, row in enumerate(shown.itertuples())},
        spelling_remarks(forms, respelt, table.loc[respelt.index], verdicts, used, by_document),
        dict(zip(respelt["old"][::-1], respelt["new"][::-1], strict=True)),
    )


def _usual_spellings(pairs: list[tuple[str, str]], names: list[str], uses: np.ndarray) -> list[str]:
    """For each pair that differs only by a hyphen or a space, any third such form with most of the uses; or ''."""

    def joined(form: str) -> str:
        return form.replace("-", "").replace(" ", "")

    spellings = defaultdict[str, Counter[str]](Counter)
    for name, count in zip(names, uses.tolist(), strict=True):
        spellings[joined(name)][name] += count

    def usual(old: str, new: str) -> str:
        [(form, count)] = (alike := spellings[joined(old)]).most_common(1)
        return form if new in alike and form not in (old, new) and count > alike.total() / 2 else ""

    return [usual(*pair) for pair in pairs]


def _from_its_height(old: np.ndarray, new: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Pairs x dates: which are compared. The dates before `later` are passed over only if the old form came in then."""

    def share(dates: np.ndarray) -> np.ndarray:
        return (old * dates).sum(axis=1) / np.maximum(((old + new) * dates).sum(axis=1), 1)

    passed_over = ((old + new) * ~later).sum(axis=1)
    return later | ((share(~later) > share(later)) | (passed_over == 0))[:, None]


def _examples(forms: Forms, pair: np.ndarray) -> np.ndarray:
    """Rows of the sample for both forms, each spread over its periods."""
    rows = [np.arange(*forms.sample.starts[form : form + 2]) for form in pair]
    group, row = np.repeat([0, 1], list(map(len, rows))), np.concatenate(rows)
    return row[spread(group, forms.design.documents.period[forms.sample.document[row]], LINES_A_FORM)]


def _variant_set(forms: Forms, old: int, new: int) -> str:
    """One line of YAML, to stand under `variants:`."""
    queries = {forms.names[form]: [forms.query(form)] for form in (old, new)}
    name, settings = " or ".join(queries), {"forms": queries}
    return ": ".join(json.dumps(part, ensure_ascii=False) for part in (name, settings))

"""Forms whose hits the corpus's own tags show to be different words, as Icelandic "er" is "who" and "is"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.phrasing import listing, percent, quoted

TAGS = "match.tags"
CLASS = 2  # letters of a tag that give its word class: VBD and VBZ are one
LEAST_SHARE, FEWEST_HITS = 0.2, 20  # of a form, in other classes than the commonest of each of its wordings


def split_forms(hits: pa.Table, counted: np.ndarray) -> list[str]:
    """A clause for each such form, from the rows of hits.csv that are `counted`."""
    if TAGS not in hits.column_names:
        return []
    columns = {
        "form": hits["form"].cast(pa.large_string()),
        "match": pc.utf8_lower(hits["match"]),
        "tags": hits[TAGS],
    }
    counts = (
        pa.table(columns).filter(counted).group_by(list(columns)).aggregate([([], "count_all")]).to_pandas()
    )
    counts["kind"] = counts["tags"].str.replace(rf"(\S{{{CLASS}}})\S*", r"\1", regex=True)
    clauses = []
    for form, rows in counts[counts["tags"] != ""].groupby("form"):
        total, by_kind = rows["count_all"].sum(), rows.groupby(["match", "kind"])["count_all"].sum()
        if total - by_kind.groupby("match").max().sum() >= max(LEAST_SHARE * total, FEWEST_HITS):
            tags = rows.groupby("tags")["count_all"].sum().nlargest(3)
            tags = tags[tags >= total / 100]
            shares = listing(f"{tag} in {percent(count / total)}" for tag, count in tags.items())
            clauses.append(f"{quoted(str(form))} as {shares} of its hits")
    return clauses

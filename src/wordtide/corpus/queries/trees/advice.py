"""Why a tree pattern has no hits."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from wordtide.corpus.model import RELATION
from wordtide.corpus.queries.patterns.grammar import TreePattern
from wordtide.corpus.queries.patterns.labels import NodeTest, each_part
from wordtide.corpus.queries.tokens import as_typed
from wordtide.corpus.queries.trees.matching import TreeSearch


def why_no_nodes(pattern: TreePattern, shards: Iterable[TreeSearch]) -> str:
    """A sentence, with a space before it, on the first thing that the pattern names and no tree has; or nothing."""
    parts, relations = list(each_part(pattern.test)), list[str]()
    absent = [part for part in parts if part.kind in ("name", "expression", "token", "relation")]
    if any(part.kind == "token" for part in absent):  # in tgrep, {lemma} is also tried as a name
        absent = [part for part in absent if not (part.kind == "name" and part.value[0].startswith("{"))]
    for trees in shards:
        absent = [part for part in absent if not trees.has(part)]
        relations = trees.lexicon.labels.get(RELATION, [])
    if absent:
        return _on_absent(absent[0], relations)
    if pattern.kind == "tgrep" and re.match(r"\s*tgrep:\s*(?:\{|/?\^?[a-z])", pattern.text):
        return " A leaf has no relations of its own, so start from its tag, as in `(* < word)`."
    return ""


def _on_absent(test: NodeTest, relations: list[str]) -> str:
    if test.kind == "expression":
        return f" No label or leaf matches /{test.value[0]}/."
    if test.kind == "name":
        name = test.value[0]
        return (
            f" No label or leaf is exactly {name}. Write /^{name.rstrip('*')}/ for all that start so, and {{lemma}} "
            "for a word: in the trees, a leaf may have its lemma joined to it."
        )
    if test.kind == "relation":
        near = get_close_matches(test.value[0], relations, n=3)
        return f" No token has the relation {as_typed(test.value[0])}." + (
            f" Near ones in the corpus: {', '.join(near)}." if near else ""
        )
    form, lemma, tag, _, expression, features, *_ = test.value[0]
    word = f"{{{lemma}}}" if lemma else f"/{expression}/" if expression else form or "*"
    word += f"_{tag}" * bool(tag) + f"[{','.join(features)}]" * bool(features)
    return f" No token is {as_typed(word)}."

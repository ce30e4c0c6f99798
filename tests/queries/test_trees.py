"""Tree patterns against NLTK's tgrep and spaCy's DependencyMatcher."""

import random
import re

import numpy as np
import pytest

from wordtide import UserError
from wordtide.config.tokens import TokenSettings
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.concordance import as_text
from wordtide.corpus.queries.syntax import parse
from wordtide.corpus.tokens.tokenizers import Tokenizer

TGREP = "< > <, >, <1 >1 <2 >2 <3 <' >' <- >- <-1 <-2 >-2 <: >: "
TGREP += " << >> <<, <<1 >>, <<' >>' <<: >>: . , .. ,, $ % $. %. $, %, $.. %.. $,, %,,"
DEP = "< > << >> . .* ; ;* $+ $- $++ $-- >+ >- >++ >-- <+ <- <++ <--"
NAMES = [
    "A",
    "B",
    "C",
    "*",
    "__",
    "/[AB]/",
    r"/^\w$/",
    "A|C",
    '"B"',
    'i@"a"',
    "i@/b/",
    "/^w/",
    "/1$/",
    "N(0,)",
    "N(1,0)",
]
CELLS = ["abc", ["NOUN", "VERB"], ["Case=Acc", "Case=Nom"]]
CLAUSES = """
( (IP-MAT (NP-SBJ (PRO He-he)) (HVD has-have) (NP-OB1-1 (PRO it-it)) (VBN seen-see) (. .-.)) (ID T,1))
( (IP-MAT (NP-SBJ (N men-man) (CP-REL (C that-that) (IP-SUB (NP-OB1 *T*-1) (NP-SBJ (PRO we-we)) (VBD saw-see))))
    (VBD saw-see) (NP-OB1 (D the-the) (, ,-,) (N sea-sea)) (NP-OB2 *)) (ID T,2))
"""
GIVING = """# sent_id = s1
1 She she PRON _ Case=Nom 2 nsubj _ _
2 gave give VERB _ Tense=Past 0 root _ _
3 him he PRON _ Case=Dat,Acc 2 iobj _ _
4 old old ADJ _ _ 5 amod _ _
5 books book NOUN _ Case=Acc|Number=Plur 2 obj _ _
6 . . PUNCT _ _ 2 punct _ _

# sent_id = s2
1 Give give VERB _ _ 0 root _ _
2 it it PRON _ _ 1 obj _ _
"""


def as_conllu(text):
    return re.sub(r"(?m)^\d.*", lambda line: line[0].replace(" ", "\t"), text)


@pytest.fixture
def streams_of(workspace):
    def read(suffix, *texts):
        workspace.write({f"texts/{1900 + at}.{suffix}": text for at, text in enumerate(texts)})
        workspace.perform({"corpus": {"path": "texts"}}, "catalogue")
        return Corpus(workspace.results, TokenSettings()).streams

    return read


def matches(streams, *queries):
    return as_text(streams, streams.matched(streams.find([[query] for query in queries]))).to_pylist()


def random_tree(draw, words, depth=0):
    """No two leaves are alike, since NLTK's >>, and >>' take equal subtrees for the same one."""
    if depth == 4 or (depth and draw.random() < 0.35):
        return f"({draw.choice('ABC')} {draw.choice('www*')}{next(words)})"
    children = [random_tree(draw, words, depth + 1) for _ in range(draw.choice([1, 1, 2, 2, 3]))]
    return f"({draw.choice('ABC')} {' '.join(children)})"


def random_relations(draw, depth):
    def relation():
        if depth and draw.random() < 0.15:
            return f"{draw.choice(['', '!'])}[{random_relations(draw, depth - 1)}]"
        node = draw.choice(NAMES)
        node = f"({node} {random_relations(draw, depth - 1)})" if depth and draw.random() < 0.3 else node
        return f"{draw.choice(['', '', '!'])}{draw.choice(TGREP.split())} {node}"

    return relation() + (draw.choice([" ", " & ", " | "]) + relation() if draw.random() < 0.4 else "")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_hits_are_those_of_nltk_for_random_trees_and_patterns(streams_of):
    from nltk.tgrep import tgrep_positions
    from nltk.tree import ParentedTree

    draw, words = random.Random(0), iter(range(10**6))
    texts = [random_tree(draw, words) for _ in range(12)]
    streams = streams_of("psd", "\n".join(texts[:5]), "\n".join(texts[5:]))
    trees = [ParentedTree.fromstring(text) for text in texts]
    number = {
        node: at
        for at, node in enumerate((n, p) for n, tree in enumerate(trees) for p in tree.treepositions())
    }
    patterns = [f"* {operator} {name}" for operator in TGREP.split() for name in ("A", "/^w.*[1-5]$/")]
    patterns += [f"{draw.choice(NAMES)} {random_relations(draw, 2)}" for _ in range(80)]
    patterns += [f"A=a << (B {operator} =a)" for operator in (">", ">1", ">>,", "!>")]
    patterns += [
        "@ X /[AB]/; @X < @X",
        "A < B; C > A;",
        "A=a < B : =a < C",
        "* < (A=x $ (* $. =x))",
        "A !< (B=x $ (C , =x))",
    ]
    with_hits = 0
    # NLTK can give a label only to a macro.
    for written in patterns:
        pattern = "@ A A; @ B B; " + re.sub(r"(\w=)", r"@\1", written) if "=" in written else written
        found = tgrep_positions(pattern, trees)
        expected = [number[n, place] for n, places in enumerate(found) for place in places]
        assert sorted(streams.find([[f"tgrep: {pattern}"]]).node) == expected, pattern
        with_hits += bool(expected)
    assert with_hits > 0.7 * len(patterns)


def test_dependency_hits_are_those_of_spacy_for_random_trees_and_patterns(streams_of):
    pytest.importorskip("spacy")
    from spacy.matcher import DependencyMatcher
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    draw, vocab, docs, lines = random.Random(0), Vocab(), [], []
    for _ in range(40):
        order = draw.sample(range(size := draw.randint(1, 7)), size)
        heads = {token: draw.choice(order[:at] or [token]) for at, token in enumerate(order)}
        rows = [
            (*map(draw.choice, CELLS), heads[at], "root" if heads[at] == at else draw.choice(["obj", "obl"]))
            for at in range(size)
        ]
        words, tags, features, heads, relations = map(list, zip(*rows, strict=True))
        doc = Doc(vocab, words, pos=tags, morphs=features, heads=heads, deps=relations)
        if (doc[order[0]].left_edge.i, doc[order[0]].right_edge.i) != (0, size - 1):
            # Where many arcs cross, spaCy mistakes the edges of the sentence.
            continue
        docs.append(doc)
        for at, (word, tag, feature, head, relation) in enumerate(rows):
            lines.append(
                f"{at + 1} {word} {word} {tag} _ {feature} {(head + 1) * (head != at)} {relation} _ _"
            )
        lines.append("")
    streams = streams_of("conllu", as_conllu("\n".join(lines)))
    firsts = np.cumsum([1, *map(len, docs)])
    nodes = {"*": {}, "a": {"ORTH": "a"}, "!a": {"ORTH": {"NOT_IN": ["a"]}}, "*_NOUN": {"POS": "NOUN"}}
    nodes["*[Case=Acc]"] = {"MORPH": {"IS_SUPERSET": ["Case=Acc"]}}

    def link(pattern, left, operator, depth):
        name, id = draw.choice(list(nodes)), str(len(pattern))
        attributes, relation = dict(nodes[name]), ""
        if operator[0] == ">" and draw.random() < 0.5:
            attributes["DEP"] = relation = draw.choice(["obj", "obl"])
        if operator[0] == "$":  # spaCy takes a root for a sister of its dependents
            pattern[int(left)]["RIGHT_ATTRS"].setdefault("DEP", {"NOT_IN": ["root"]})
        pattern.append({"LEFT_ID": left, "REL_OP": operator, "RIGHT_ID": id, "RIGHT_ATTRS": attributes})
        if depth and draw.random() < 0.5:
            name = f"({name} {link(pattern, id, draw.choice(DEP.split()), depth - 1)})"
        return f"{operator}{relation} {name}"

    with_hits = 0
    for at, operator in enumerate(DEP.split() * 6):
        first = draw.choice(list(nodes))
        pattern = [{"RIGHT_ID": "0", "RIGHT_ATTRS": dict(nodes[first])}]
        operators = [operator, draw.choice(DEP.split())][: 1 + (at >= 80)]
        query = " ".join([first, *(link(pattern, "0", each, at // 40) for each in operators)])
        (matcher := DependencyMatcher(vocab)).add("pattern", [pattern])
        expected = {firsts[n] + tokens[0] for n, doc in enumerate(docs) for _, tokens in matcher(doc)}
        assert streams.find([[f"dep: {query}"]]).start.tolist() == sorted(expected), query
        with_hits += bool(expected)
    assert with_hits > 80


def test_constituents_as_hits_and_contexts(streams_of):
    streams = streams_of("psd", CLAUSES)
    objects = streams.find([["tgrep: /^NP-OB/"]])
    assert matches(streams, "tgrep: /^NP-OB/") == ["it", "", "the, sea", ""]
    assert streams.sentence_ids(objects.start) == ["T,1", "T,2", "T,2", "T,2"]
    assert matches(streams, "tgrep: NP-SBJ") == ["He", "men that we saw", "we"]
    assert matches(streams, "tgrep: /^VB/ < {see} $ (NP-SBJ < PRO)") == ["seen", "saw"]
    assert streams.find([["it"], ["tgrep: /^NP-OB1/"], ["tgrep: /^NP-OB/"]]).group.tolist() == [0, 1, 1, 2]
    for context in (
        "tgrep: _ > IP-SUB",
        "tgrep: IP-SUB < _",
        "tgrep: * > IP-SUB",
        "tgrep: VBD $,, (_ $. NP-SBJ)",
    ):
        assert streams.fits(objects, [context]).tolist() == [False, True, False, False]
    assert streams.fits(streams.find([["saw"]]), ["tgrep: _ > IP-SUB"]).tolist() == [True, False]
    # A label is tried on every node that can take it, where NLTK keeps to the first.
    assert matches(streams, "tgrep: IP-MAT < /^NP/=n < VBN=v : =n $. =v") == ["He has it seen."]
    assert "No token has the tag VVN. The nearest in the corpus: VBN" in streams.why_no_hits(["it *_VVN"])
    assert "/^VB/" in streams.why_no_hits(["tgrep: NP-SBJ $ VB*"])
    with pytest.raises(UserError, match="use `tgrep:`"):
        streams.find([["dep: * >obj *"]])


def test_dependencies_as_hits_and_contexts(streams_of):
    streams = streams_of("conllu", as_conllu(GIVING))
    for query, expected in {
        "dep: {give} >obj *_NOUN": ["gave"],
        "dep: {give} !>iobj *": ["Give"],
        "dep: * <obj|iobj {give}": ["him", "books", "it"],
        "dep: * <*obj (* >nsubj she) [ >amod * | . old ]": ["him", "books"],
        "dep: * [>amod old]": ["books"],
        "dep: * >punct *": ["gave"],
        "*[Case=Acc]": ["him", "books"],
        "*_NOUN[case=acc,Number=Plur]": ["books"],
        "!*_PRON|{give}": ["old", "books"],
        ". give": [],
        "books ~3 give": [],
    }.items():
        assert matches(streams, query) == expected, query
    pronouns = streams.find([["*_PRON"]])
    assert streams.fits(pronouns, ["dep: {give} >obj _"]).tolist() == [False, False, True]
    assert not streams.fits(streams.find([["give"]]), [". _", "_ ~3 books"]).any()
    assert "obj" in streams.why_no_hits(["dep: * >dobj *"]).partition("Near")[2]


def test_damaged_heads_end_the_search(streams_of):
    text = "1 a a X _ _ 2 x _ _\n2 b b X _ _ 1 x _ _\n3 c c X _ _ 4 x _ _\n\n1 d d X _ _ 0 root _ _\n"
    streams = streams_of("conllu", as_conllu(text))
    assert matches(streams, "dep: * << *") == ["a", "b"]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("tgrep: NP < ", "(VB $ N", "no partner"),
        ("tgrep: NP ", "<<< VB", "not an operator"),
        ("tgrep: NP ", "VB", "operator"),
        ("tgrep: NP <", "", "node is missing"),
        ("tgrep: NP < ", "/^VB", "no partner"),
        ("tgrep: /a(b", "/ < N", "regular expression"),
        ("tgrep: NP < ", "=x", "no node has the label"),
        ("tgrep: @ A B < ", "@A; @A", "by itself"),
        ("tgrep: A !< ", "B=x < =x", "under a !"),
        ("tgrep: " + "(" * 30, "(" * 500, "nested"),
        ("tgrep: __import__", "('os').getcwd()", "operator"),
        ("tgrep: ", "_ < N", "stands for the hit"),
        ("dep: give >obj", "", "node is missing"),
        ("dep: give ", "obj it", "operator"),
        ("dep: give ", ">>>obj it", "not an operator"),
        ("dep: give >obj ", "{it", "lemma"),
    ],
)
def test_a_malformed_pattern_has_its_place_marked(before, after, cause):
    with pytest.raises(UserError, match=re.escape(cause)) as error:
        parse(before + after, Tokenizer("words"))
    assert str(error.value).splitlines()[-1] == "    " + " " * len(before) + "^"


def test_patterns_that_would_run_for_ever_are_stopped(streams_of):
    macros = "".join(f"@ M{n + 1} @M{n} < @M{n}; " for n in range(40))
    streams = streams_of("psd", f"(S {'(A w) ' * 3000})")
    with pytest.raises(UserError, match="parts, the limit"):
        streams.find([[f"tgrep: @ M0 A; {macros} @M40"]])
    with pytest.raises(UserError, match="was stopped"):
        streams.find([["tgrep: S << *=a << *=b << *=c << (* .. =a .. =b .. =c)"]])

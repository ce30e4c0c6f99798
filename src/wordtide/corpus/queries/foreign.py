"""Other tools' query syntax, and how to write the same here."""

import re
from collections.abc import Callable

LONGEST = 500  # characters. Nobody types more in another tool's syntax
_TEST = r"""([\w.]+)\s*(!?=)\s*(?:"([^"]*)"|'([^']*)'|([^\s\]&|]+))\s*(?:%\w+)?"""
_CQL = re.compile(r"""\[[\s(!]*(?:[\w.]+\s*!?=\s*["']|(?:word|lemma|pos|tag|upos)\s*!?=)|(?<!\S)\[\]\{\d""")
_CQL_TOKEN = re.compile(
    r"""(?:\[((?:"[^"]*"|'[^']*'|[^\]"'])*)\]|"([^"]*)"(?:\s*%\w+)?)([?*+]|\{[\d, ]+\})?"""
)
_FORMS, _LEMMAS = {"word", "lc", "form", "norm"}, {"lemma", "lemma_lc", "hw", "lex"}
_COCA_TAG = r"(?:[a-z]{1,3}\d?\*|(?:nn|vv|vb|vh|vd|vm|jj|rr|np|pp)[a-z\d?]{0,2})"
_CLASSES = "NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT"
_REGULAR = r"\.[*+]|\\[wdb]|\w\[[\w-]+\]|\w\+$|\w\$$|\w\(\w*\|"
_TREE = re.compile(r"\s!?(?:<<?|>>?|\$)[.,:']{0,2}\s")
_RELATIONS = {
    **{"idoms": "<", "idominates": "<", "doms": "<<", "dominates": "<<", "idomsonly": "<:"},
    **{"idomsfirst": "<,", "idomslast": "<-", "precedes": "..", "iprecedes": ".", "hassister": "$"},
}


def is_cql(query: str) -> bool:
    """Whether this can only be the Corpus Query Language of CWB, Sketch Engine, Korp and the like."""
    return not re.match(r"\s*(?:tgrep|dep):", query) and bool(_CQL.search(query[:LONGEST]))


def translation(query: str) -> str:
    """A sentence, with a space before it, that gives the query in wordtide's syntax; or nothing."""
    query = query.strip()
    if len(query) > LONGEST or re.match(r"(?:tgrep|dep):", query):
        return ""
    if is_cql(query):
        return f" It looks like CQL. Here, write: {_from_cql(query)}"
    tools: list[str] = []
    for tool, written, ours in _RULES:
        if (changed := re.sub(written, ours, query)) != query:
            query, tools = changed, [*tools, tool]
            if query.startswith(("tgrep:", "dep:")):
                break
    return f" It looks like {tools[0]}. Here, write: {query}" if tools else ""


def _from_cql(query: str) -> str:
    query = re.sub(r"\s*(?:within\s+<?s\b.*)?;?\s*$", "", query, count=1)
    return " ".join(_CQL_TOKEN.sub(lambda token: f" {_cql_token(*token.groups(''))} ", query).split())


def _cql_token(tests: str, word: str, count: str) -> str:
    choices = []
    for choice in re.findall(r"""(?:"[^"]*"|'[^']*'|[^|"'])+""", tests or f'word="{word or ".*"}"'):
        words, tags, negated = ["*"], [""], False
        for attribute, sign, *values in re.findall(_TEST, choice):
            value, negated = "".join(values), negated or sign == "!="
            if attribute.lower() in _FORMS:
                words = _wildcards(value) or [f"/{value}/"]
            elif attribute.lower() in _LEMMAS:
                words = [f"{{{lemma}}}" for lemma in _wildcards(value) or [value]]
            else:
                tags = [f"_{tag}" for tag in _wildcards(value) or [value]]
        choices.append("!" * negated + "|".join(word + tag for word in words for tag in tags))
    token = "|".join(choices)
    bounded = {"*": "{0,5}", "+": "{1,5}"}.get(count, count.replace(" ", ""))
    return f"({token})" if count == "?" else token + bounded


def _wildcards(expression: str) -> list[str]:
    """A regular expression as choices with * and ?, if it is simple enough."""
    expression = re.sub(r"^\((.*)\)$", r"\1", expression)
    if sign := re.search(r"\[(\w+)\]", expression):
        ways = [_wildcards(expression.replace(sign[0], letter, 1)) for letter in sign[1]]
        return [way for each in ways for way in each] if expression.count("[") < 3 and all(ways) else []
    if not re.fullmatch(r"(?:[\w'|-]|\.[*+?]?)+", expression):
        return []
    signs = {".*": "*", ".?": "*", ".+": "?*", ".": "?"}
    return re.sub(r"\.[*+?]?", lambda dot: signs[dot[0]], expression).split("|")


def _from_corpussearch(call: re.Match[str]) -> str:
    first, second = (f"/^({name.replace('*', '.*')})$/" for name in (call[1], call[3]))
    return f"tgrep: {first} {_RELATIONS[call[2].lower()]} {second}"


def _as_choices(words: re.Match[str]) -> str:
    return "|".join(re.findall(r"\w+", words[0]))


def _from_cqpweb(word: re.Match[str]) -> str:
    return "|".join(word[1] + way + word[3] for way in word[2].split(","))


# The tool, what it writes, and what stands for that here. These are also queries of ours, if odd ones, so they
# are tried only where a query fails or has no hits.
_RULES: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    ("CorpusSearch", rf"(?i)^(?:query:\s*)?\(?(\S+) +({'|'.join(_RELATIONS)}) +([^\s)]+)\)?$", _from_corpussearch),
    ("a tree pattern", rf"^(?=.*\S{_TREE.pattern}\S)", "tgrep: "),
    ("a dependency pattern", r"^(?=\S+ +!?[<>][a-z:]+ +\S)", "dep: "),
    ("the Ngram Viewer's syntax", r"^(\S+?)\s*=>\s*(\S+)$", r"dep: \1 > \2"),
    ("the Ngram Viewer's syntax", r"(\w+)_INF(?![^\W_])", r"{\1}"),
    ("the Ngram Viewer's syntax", rf"(?<!\S)_({_CLASSES})_(?!\S)", r"*_\1"),
    ("the Ngram Viewer's syntax", r"(?<=\w):[a-z]{3}(?:_[a-z]+)?_20\d\d\b|\s*_(?:START|END)_\s*", ""),
    ("the Ngram Viewer's syntax", r"^\(?(\w+(?:\s*\+\s*\w+)+)\)?$", _as_choices),
    ("a list of words", r"^\w+(?:,\s*\w+)+$", _as_choices),
    ("COCA's syntax", rf"(?<!\S)\[({_COCA_TAG})\]", r"*_\1"),
    ("COCA's syntax", r"(?<!\S)_(?=[A-Za-z][\w?*]{0,4}(?<!_)(?!\S))", "*_"),
    ("COCA's syntax", r"(?<!\S)\[(\w+)\]", r"{\1}"),
    ("COCA's syntax", rf"\.\[({_COCA_TAG})\]", r"_\1"),
    ("COCA's syntax", rf"(?<!\S)({_CLASSES})\+?(?!\S)", r"*_\1"),
    ("COCA's syntax", r"(?<!\S)-(?=[^\W\d])", "!"),
    ("CQPweb's simple syntax", r"\{(\w+)/(\w+)\}", r"{\1}_\2*"),
    ("CQPweb's simple syntax", r"(\w*)\[(\w*(?:,\w*)+)\](\w*)", _from_cqpweb),
    ("CQPweb's simple syntax", r"(?<=\s)(?:<<|>>)(\d+)(?:>>|<<)(?=\s)", r"~\1"),
    ("CQPweb's or AntConc's syntax", r"(?<=\w )[+#](?= \w)", "*"),
    ("a search engine's syntax", r'^"(\S+) (\S+)"~(\d+)$', r"\1 ~\3 \2"),
    ("a search engine's syntax", r"(?i)(?<=\s)(?:near/?|w/|n/?|/|around\(|~ )(\d+)\)?(?=\s)", r"~\1"),
    ("a search engine's syntax", r"(?<=\s)(?:NEAR|AND|~)(?=\s)", "~10"),
    ("a search engine's syntax", r"\s+OR\s+", "|"),
    ("a search engine's syntax", r"(?<=\s)NOT\s+", "!"),
    ("a phrase in quotes, which needs none", r'["“]([^"“”]+)["”]', r"\1"),
    ("a gap", r"(?<=\s)(?:\*\s+|\.|\[\])?(\{\d*,\d+\})(?=\s)", r"*\1"),
    ("a gap", r"(?<=\s)\[\](?=\s)", "*"),
    ("a gap", r"(?<=\s)(?:\.\.\.|…)(?=\s)", "*{0,5}"),
    ("a regular expression", rf"(?<!\S)(?![/!=(])(?=\S*(?:{_REGULAR})|\^\w)\S+", r"/\g<0>/"),
    ("a regular expression", r"^(?=\w+\?\w*\??$).+", r"/\g<0>/"),
    ("SQL's wildcard", r"(?<=[^\W\d])%|%(?=[^\W\d])", "*"),
]  # fmt: skip

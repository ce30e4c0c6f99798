"""The kinds that tags stand for: those of a corpus, or of the dictionary that cuts Chinese or Japanese into words."""

from collections.abc import Sequence

import numpy as np
import regex

from wordtide.corpus.kinds.names import CONTENT, FUNCTION, KINDS, NAME, NUMBER

# Universal Dependencies, the Penn Treebank and its historical corpora, Brown, CLAWS and STTS.
ADVERB = len(KINDS)  # no kind: the commonest are function words, and the rest content words
TAGS = {
    ADVERB: r"ADV[RS]?|RB",
    NAME: r"PROPN|NNPS?|NPRS?|NPS?|NP[012]|NE",
    NUMBER: r"NUM|CD|OD|CARD|CRD|ORD|MC\w*",
    FUNCTION: r"ADP|AUX|[CS]?CONJ|DET|PART|PRON"
    r"|CC|DT\w?|EX|IN|MD|PDT|POS|PRP|RP|TO|W(DT|P|RB|PRO|ADV|Q|D)"
    r"|C|D|P|PRO|NEG|Q|(BE|HV)\w{0,2}|MD\w{1,2}"
    r"|AT\w?|CS\w?|CJ\w|I[IFOW]|PP\w*|PN\w*|DD\w*|APPGE|VM\w*|XX0?"
    r"|ART|APPR\w*|KO\w+|P(DS|DAT|IS|IAT|IDAT|OSAT|RELS|RF|WS|WAV|AV|TK\w+)|VA\w+",
}
SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭"
SURNAMES += "曾肖田董袁潘蒋蔡杜叶苏魏吕丁沈姚卢姜崔谭陆毛江习温华"
JIEBA = {
    "r": FUNCTION,
    "p": FUNCTION,
    "c": FUNCTION,
    "u": FUNCTION,
    "y": FUNCTION,
    "f": FUNCTION,
    "m": NUMBER,
}
UNIDIC = {
    "助詞": FUNCTION,
    "助動詞": FUNCTION,
    "代名詞": FUNCTION,
    "接続詞": FUNCTION,
    "固有名詞": NAME,
    "数詞": NUMBER,
}


def kinds_of_tags(tags: Sequence[str]) -> np.ndarray:
    """The kind that each tag marks, or ADVERB, by its first letters. A tag that is not known marks content."""
    heads = [regex.split(r"[^A-Z0-9]", tag.upper())[0] for tag in tags]
    kinds = [next((k for k, known in TAGS.items() if regex.fullmatch(known, h)), CONTENT) for h in heads]
    return np.array(kinds, np.uint8)


def kinds_in_dictionary(words: Sequence[str], segmenter: str) -> list[int]:
    """The kinds of Chinese or Japanese words, each taken alone."""
    if segmenter == "zh":
        import rjieba

        return [_chinese(word, rjieba.tag(word)) for word in words]
    import fugashi

    tagger = fugashi.Tagger()
    features = (tagger(word)[0].feature for word in words)
    return [UNIDIC.get(each.pos1, UNIDIC.get(each.pos2, CONTENT)) for each in features]


def _chinese(word: str, parts: list[tuple[str, str]]) -> int:
    tag = parts[0][1] if len(parts) == 1 else "n"
    # jieba takes many common words and idioms for people's names, which are mostly a surname and two more signs.
    is_name = tag in ("ns", "nt") or (tag.startswith("nr") and len(word) == 3 and word[0] in SURNAMES)
    kind = JIEBA.get(tag[0], CONTENT)
    return NAME if is_name else CONTENT if kind == NUMBER and not any(map(str.isnumeric, word)) else kind

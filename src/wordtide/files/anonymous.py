"""The values that name nobody. Two texts by “Anon.” are no more by one writer than any other two."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# Without case, accents or punctuation. A word that is also a usual name (Nemo, Nil, Nan, Guest) is not here.
_UNKNOWN = (
    r"anon|anon[iy]+m(?:ous|e|es|a|o|os|i|us|er|en|t|ni|ny|owy|ul)?|anoniem|un(?:known|identified|named|signed)"
    r"|un(?:attributed|specified|credited|certain|recorded)|not (?:known|given|stated|available|applicable|recorded)"
    r"|various|divers|diverse|varios|vari|multiple|none|null|missing|deleted|removed|redacted|unk|n a|n ?n|s n"
    r"|inconnue?|unbekannte?r?|desconocid[oa]|desconhecid[oa]|desconegut|sconosciut[oa]|ignot[oa]|ignotus|incertus"
    r"|onbekende?|okand|ukendt|ukjent|oþekktur|okunnur|nafnlaus|tuntematon|nimeton|teadmata|tundmatu|ismeretlen"
    r"|nevtelen|nieznany|neznamy|neznan[i]?|nepoznat[i]?|necunoscut|nezinomas|nezinams|bilinmiyor|bilinmeyen"
    r"|аноним(?:ныи)?|неизвест(?:ен|но|ныи)|невідомии|анонім|ανωνυμοσ|αγνωστοσ|مجهول|ناشناس|אנונימי|לא ידוע"
    r"|佚名|匿名|无名氏|無名氏|未知|不详|不詳|不明|未詳|未详|अजञत"
)
_AUTHOR = (
    r"authors?|writers?|speakers?|users?|account|artist|name|auteurs?|autor(?:e|es|en|in|i)?|auctor|verfasser"
    r"|forfatter|forfattare|hofundur|szerzo|yazar|автор|作者|著者"
)
_NOBODY = re.compile(
    rf"(?:(?:{_AUTHOR}) ?)?(?:{_UNKNOWN})(?: ?(?:{_AUTHOR}))?|(?:no|sans|sin|ohne|kein) (?:{_AUTHOR})"
)
_KOREAN = {"익명", "미상", "작자 미상"}  # apart, as taking accents off takes syllables apart
_MISSING_NUMBER = {"nan", "NaN", "na", "NA", "<NA>"}  # Nan and Na are names
LONGEST_CODE = 3  # letters, as in ISO's codes for countries and languages


def anonymous(values: Iterable[str]) -> set[str]:
    """Those of a column's values that name no one: blanks, `?`, `Anon.`, `[deleted]`, `unbekannt` and so on.

    Among codes of two or three capitals, `NA` and its like are codes too: it is Namibia's.
    """
    distinct = set(values)
    found = {value for value in distinct if _names_nobody(value)}
    lengths = Counter(len(value) for value in distinct - found if _is_code(value))
    return {v for v in found if not (_is_code(v) and 2 * lengths[len(v)] > len(distinct) - len(found))}


def _is_code(value: str) -> bool:
    return len(value) <= LONGEST_CODE and value.isalpha() and value.isupper()


def _names_nobody(value: str) -> bool:
    if value in _KOREAN or value in _MISSING_NUMBER:
        return True
    text = value.casefold()
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c)[0] != "M")
    # A number tells anonymous people apart, so “Anonymous 4” is somebody.
    words = " ".join(re.findall(r"[^\W_]+", text))
    return bool(_NOBODY.fullmatch(words)) if words else not value.strip(" \t?-–—_.*/[]()<>？")

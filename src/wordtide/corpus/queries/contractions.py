"""The verb within an English contraction, which is one token: *we're* is a form of *be*."""

import re

_ENDINGS = {"re": "be", "m": "be", "ve": "have", "ll": "will"}
# After these, 's is a verb and no possessive. It is taken for *is*, though it may be *has*.
_SUBJECTS = {"he", "she", "it", "that", "there", "here", "what", "who", "where", "how"}
_NEGATED = {
    **dict.fromkeys(["is", "are", "was", "were", "ai"], "be"),
    **dict.fromkeys(["have", "has", "had"], "have"),
    **dict.fromkeys(["do", "does", "did"], "do"),
    **{"wo": "will", "ca": "can", "sha": "shall"},
}
_CONTRACTION = re.compile(r"([a-z]+?)(?:n['’](t)|['’]([a-z]+))")


def contracted_verb(form: str) -> str:
    """The lemma of the verb in this word, if it is a contraction that shows which; or else nothing."""
    if not (("'" in form or "’" in form) and (parts := _CONTRACTION.fullmatch(form.lower()))):
        return ""
    host, negation, ending = parts.groups()
    if negation:
        return _NEGATED.get(host, host)
    return "be" if ending == "s" and host in _SUBJECTS else _ENDINGS.get(ending, "")

"""From a tree pattern's text to a NodeTest. `tgrep:` follows NLTK's grammar, and `dep:` has spaCy's operators."""

import re
from typing import NamedTuple

from wordtide.corpus.queries import expressions
from wordtide.corpus.queries.expressions import Mistake
from wordtide.corpus.queries.patterns.labels import HIT, MOST_PARTS, NodeTest, joined, resolved, with_segment
from wordtide.corpus.queries.tokens import ANY_RUN, SLOT, read_slot, with_wildcards
from wordtide.corpus.tokens.tokenizers import Tokenizer

PREFIX = re.compile(r"\s*(tgrep|dep):(?=\s*[^\s|])")
DEEPEST = 30  # brackets
_NAME = r"[^\][\s;:.,&|<>()$!@%'^=]+"
_SPACE = re.compile(r"(?:\s|#.*)*+")
# NLTK's other spellings. A % is a $, and a number picks a child, from the end if it is negative.
_SYNONYMS = {"<,": "<1", ">,": ">1", "<'": "<-1", "<-": "<-1", ">'": ">-1", ">-": ">-1", "<<1": "<<,"}
_TGREP_OPERATOR = re.compile(r"[<>](?:-?\d{1,6}|:)?|(?:<<|>>)[,':]?|\$?(?:\.\.?|,,?)|\$")
_DEP_OPERATOR = re.compile(r"[<>](?:\+\+?|--?)?|<<|>>|[.;]\*?|\$(?:\+\+?|--?)")


class TreePattern(NamedTuple):
    """A pattern on trees. Its hit is the node that passes the test."""

    kind: str  # tgrep or dep
    test: NodeTest
    text: str


def read_pattern(text: str, tokenizer: Tokenizer, is_context: bool) -> TreePattern:
    """The pattern in a query that starts with PREFIX. In a context, _ is the hit. Raises a Mistake."""
    kind, _, rest = text.partition(":")
    reader = _TgrepReader if kind.strip() == "tgrep" else _DependencyReader
    return TreePattern(kind.strip(), reader(text, len(text) - len(rest), tokenizer, is_context).whole(), text)


class _Reader:
    """What the two grammars share: a node, and its relations to others."""

    def __init__(self, text: str, at: int, tokenizer: Tokenizer, is_context: bool) -> None:
        self.text, self.at, self.tokenizer, self.is_context = text, at, tokenizer, is_context
        self._depth = self._nodes = 0

    def skip_space(self) -> None:
        self.at = len(self.text) - len(self.text[self.at :].lstrip())

    def sees(self, pattern: str) -> re.Match[str] | None:
        self.skip_space()
        return re.compile(pattern).match(self.text, self.at)

    def takes(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def ended(self, test: NodeTest) -> NodeTest:
        if not self.sees(r"\Z"):
            problem = (
                "this bracket has no partner" if self.sees(r"[)\]]") else "an operator, such as <, is missing"
            )
            raise Mistake(problem, self.at)
        return test

    def expression(self) -> NodeTest:
        node = self.node()
        return joined("all", [node, self.relations()]) if self.sees_relation() else node

    def node(self) -> NodeTest:
        self._nodes += 1
        if self._nodes > MOST_PARTS:
            raise Mistake(f"it has over {MOST_PARTS} parts, the limit", self.at)
        if opening := self.takes(r"\("):
            return self._closed(opening, r"\)")
        return self.name()

    def relations(self) -> NodeTest:
        choices = [[self._relation()]]
        while True:
            if self.takes(r"\|"):
                choices.append([])
            elif not (self.takes("&") or self.sees_relation()):
                return joined("any", [joined("all", choice) for choice in choices])
            choices[-1].append(self._relation())

    def hit(self, at: int) -> NodeTest:
        if not self.is_context:
            raise Mistake("_ stands for the hit, in contexts, exclusions and columns. Any node is *", at)
        return NodeTest("is", HIT, at=at)

    def no_node(self) -> Mistake:
        return Mistake("a node is missing. Write its name, or * for any", self.at)

    def _relation(self) -> NodeTest:
        is_negated = self.takes("!")
        opening = self.takes(r"\[")
        test = self._closed(opening, r"\]") if opening else self.related()
        return NodeTest("not", parts=(test,)) if is_negated else test

    def _closed(self, opening: re.Match[str], closing: str) -> NodeTest:
        self._depth += 1
        if self._depth > DEEPEST:
            raise Mistake(f"brackets are nested over {DEEPEST} deep, the limit", opening.start())
        test = self.expression() if opening[0] == "(" else self.relations()
        if not self.takes(closing):
            if self.sees(r"\Z"):
                raise Mistake("this bracket has no partner", opening.start())
            raise Mistake(f"an operator or {closing[1]} is missing", self.at)
        self._depth -= 1
        return test

    def whole(self) -> NodeTest:
        raise NotImplementedError

    def sees_relation(self) -> bool:
        raise NotImplementedError

    def related(self) -> NodeTest:
        raise NotImplementedError

    def name(self) -> NodeTest:
        raise NotImplementedError


class _TgrepReader(_Reader):
    def skip_space(self) -> None:
        if space := _SPACE.match(self.text, self.at):
            self.at = space.end()

    def whole(self) -> NodeTest:
        macros, tests = {}, []
        while True:
            macro, test = self.takes(rf"@\s+({_NAME})"), self.expression()
            while self.takes(":"):
                if not (label := self.takes(r"=([A-Za-z0-9]+)")):
                    raise Mistake("a label must follow a colon, as in `: =verb`", self.at)
                relations = self.relations() if self.sees_relation() else NodeTest("all")
                test = with_segment(test, NodeTest("is", label[1], at=label.start()), relations)
            if macro:
                macros[macro[1]] = test
            else:
                tests.append(test)
            if not self.takes(r";[;\s]*") or self.sees(r"\Z"):
                break
        if not tests:
            raise self.no_node()
        return self.ended(joined("any", [resolved(test, macros) for test in tests]))

    def sees_relation(self) -> bool:
        return bool(self.sees(r"[!\[$%,.<>]"))

    def related(self) -> NodeTest:
        if not (written := self.takes(r"[$%,.<>][%,.<>0-9':-]*")):
            raise Mistake("an operator, such as <, is missing", self.at)
        operator = _SYNONYMS.get(written[0], written[0].replace("%", "$"))
        if not _TGREP_OPERATOR.fullmatch(operator):
            raise Mistake(f"{written[0]} is not an operator of tgrep", written.start())
        return NodeTest("related", operator, (self.node(),))

    def name(self) -> NodeTest:
        self.takes("'")
        at, names = self.at, [self._one_name()]
        label = re.compile("=([A-Za-z0-9]+)").match(self.text, self.at)
        self.at = label.end() if label else self.at
        while self.takes(r"\|(?!\s*[!\[$%,.<>])"):
            names.append(self._one_name())
        return NodeTest("binds", label[1], (joined("any", names),), at) if label else joined("any", names)

    def _one_name(self) -> NodeTest:
        if found := self.takes(rf"=([A-Za-z0-9]+)|@({_NAME})"):
            return NodeTest("is" if found[1] else "macro", found[1] or found[2], at=found.start())
        if found := self.takes(r"N\(((?:\s*\d{1,6}\s*,)*(?:\s*\d{1,6})?)\s*\)"):
            return NodeTest("place", tuple(map(int, re.findall(r"\d+", found[1]))))
        if found := self.takes(r'(i@)?"((?:\\.|[^"\\])*+)"'):
            return NodeTest("name", (found[2].replace('\\"', '"').replace("\\\\", "\\"), bool(found[1])))
        if found := self.takes(r"(i@)?/((?:\\.|[^/\\])*+)/"):
            expressions.check(found[2], found.start(2))
            return NodeTest("expression", (found[2], bool(found[1])))
        if self.sees(r'(?:i@)?["/]'):
            raise Mistake("this slash or quotation mark has no partner", self.at)
        if self.takes(r"\*"):
            return NodeTest("all")
        if not (found := self.takes(_NAME)):
            raise self.no_node()
        if found[0] in (HIT, "__"):
            return self.hit(found.start()) if found[0] == HIT else NodeTest("all")
        name = NodeTest("name", (found[0], False))
        if not re.fullmatch(r"\{[^{}]+\}", found[0]):
            return name
        return joined("any", [name, NodeTest("token", read_slot(found[0], found.start(), self.tokenizer))])


class _DependencyReader(_Reader):
    def whole(self) -> NodeTest:
        return self.ended(resolved(self.expression(), {}))

    def sees_relation(self) -> bool:
        return bool(self.sees(r"!?[\[<>.;$]"))

    def related(self) -> NodeTest:
        if not (written := self.takes(r"([.;]\*?|[<>$][<>+-]*)((?:[\w:*?]+(?:\|(?=\w))?)*+)")):
            raise Mistake("an operator, such as >obj, is missing", self.at)
        operator, relations = written.groups()
        if not _DEP_OPERATOR.fullmatch(operator):
            raise Mistake(f"{operator} is not an operator of dependency patterns", written.start())
        if not relations:
            return NodeTest("related", operator, (self.node(),))
        if operator[0] in ".;" or operator == "<<":
            raise Mistake(f"{operator} takes no relation. Put a space after it", written.start(2))
        relation = NodeTest(
            "relation", tuple(with_wildcards(name, written.start(2)) for name in relations.split("|"))
        )
        if operator[0] == "<":  # a relation belongs to the dependent
            return joined("all", [relation, NodeTest("related", operator, (self.node(),))])
        return NodeTest("related", operator, (joined("all", [relation, self.node()]),))

    def name(self) -> NodeTest:
        if self.sees(r"!?[<>\[\]]") or not (found := self.sees(SLOT)):
            raise self.no_node()
        text = re.split(r"\s+\|\s*(?=!?[\[<>.;$])", found[0])[0]  # such a | parts relations
        text = text[: len(text) - min(text.count("]") - text.count("["), len(text) - len(text.rstrip("]")))]
        self.at += len(text)
        if text == HIT:
            return self.hit(found.start())
        # In a tree, * is any token, punctuation too.
        slot = read_slot(text, found.start(), self.tokenizer)
        return NodeTest(
            "token", tuple(each._replace(form="") if each.form == ANY_RUN else each for each in slot)
        )

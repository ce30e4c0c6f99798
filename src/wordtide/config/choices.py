"""Settings that variant sets and grammars share: a user's table of choices between forms."""

from wordtide.config.base import OneOrMore, Settings, Where


class ChoiceTableSettings(Settings):
    table: str | None = None
    counts: OneOrMore[str] = []
    outcome: str | None = None
    time: OneOrMore[str] = []
    where: Where = {}
    recode: dict[str, dict[str, str]] = {}
    cluster: str | None = None

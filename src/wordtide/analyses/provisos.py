"""What bears on all the findings of a set, a grammar or a model, and so must stand with the first."""

from dataclasses import replace

from wordtide.config.base import Where
from wordtide.files.where import described
from wordtide.section import Finding


def limited(findings: list[Finding], where: Where) -> list[Finding]:
    """With any `where` in the first finding and in every headline, which may be read apart from the rest."""
    if not (where and findings):
        return findings
    only = f"only for {described(where)}"
    first, *rest = (
        replace(
            each, headline=each.headline and replace(each.headline, text=f"{each.headline.text} ({only})")
        )
        for each in findings
    )
    return [replace(first, text=f"{first.text} This is {only}."), *rest]


def qualified(findings: list[Finding], proviso: str) -> list[Finding]:
    """With a `proviso` that bears on them all at the end of the first, and as the caution of its headline."""
    if not (proviso and findings):
        return findings
    first, *rest = findings
    headline = first.headline and replace(first.headline, caution=proviso)
    return [replace(first, text=f"{first.text} {proviso}", headline=headline), *rest]

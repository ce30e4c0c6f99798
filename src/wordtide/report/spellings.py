"""Adds to words' findings what the search for replacements learnt of their spelling. The trends never wait for it."""

from collections.abc import Mapping
from typing import Any

from wordtide.phrasing import listing, quoted


def with_spelling(finding: dict[str, Any], remarks: Mapping[str, str]) -> dict[str, Any]:
    """A saved finding, with the remark on its word; or, if it tells of several, saying which have one."""
    words = finding.get("words", [])
    if not (respelt := [word for word in words if word in remarks]):
        return finding
    several = f"The change in {listing(map(quoted, respelt))} may be in part a matter of spelling or ending."
    remark = several if len(words) > 1 else remarks[words[0]]
    headline = finding["headline"] and finding["headline"] | {"caution": remark}
    return finding | {"text": f"{finding['text']} {remark}", "headline": headline}

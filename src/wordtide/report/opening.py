"""Chooses the findings and the caution that the report opens with."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from wordtide.report.contents import Contents, Saved, chapter_of
from wordtide.section import GRAVE

FEWEST, MOST = 3, 5
UNASKED = ("corpus", "trends", "discoveries")  # the chapters that every corpus gets
SHOWN = ("change", "no change", "result")
# The chapters take turns. Those that the study asked for start, and come round twice as often.
ASKED_STRIDE, UNASKED_START, UNSHOWN_DELAY = 0.5, 0.75, 1.5


@dataclass(frozen=True, eq=False)
class Lead:
    """A finding with a headline, its section, and the caution to read with it."""

    finding: dict[str, Any]
    section: Saved
    caution: str

    @property
    def headline(self) -> dict[str, Any]:
        """The finding's own."""
        return self.finding["headline"]

    @property
    def needs_its_caution(self) -> bool:
        """Whether the caution must stand beside the headline even in a brief list."""
        return any(
            each["text"] == self.caution and each["gravity"] >= GRAVE for each in _cautions(self.section)
        )


def ranked_leads(contents: Contents) -> tuple[list[Lead], list[Lead]]:
    """Those that open the report, best first, and the other major ones. A minor one unasked for only makes up three."""
    distinct: dict[str, Lead] = {}  # a term may also be the leading riser
    for _, lead in sorted(_turns(contents), key=lambda turn: turn[0]):
        distinct.setdefault(lead.headline["text"], lead)
    leads = list(distinct.values())
    major = [lead for lead in leads if not lead.headline["is_minor"]]
    wanted = [lead for lead in leads if lead in major or chapter_of(lead.section) not in UNASKED]
    return (wanted if len(wanted) >= FEWEST else leads[:FEWEST])[:MOST], major[MOST:]


def gravest_caution(contents: Contents) -> tuple[dict[str, Any], Saved] | None:
    """The one that matters most for the whole corpus, with its section."""
    cautions = [
        (each, section)
        for section in (contents.corpus, contents.trends)
        if section
        for each in _cautions(section)
    ]
    return max(cautions, key=lambda pair: pair[0]["gravity"], default=None)


def _turns(contents: Contents) -> Iterator[tuple[tuple[bool, float], Lead]]:
    for chapter, sections in groupby(contents.sections, chapter_of):
        is_asked = chapter not in UNASKED
        leads = [
            Lead(finding, section, _caution(finding, section) if is_asked else finding["headline"]["caution"])
            for section in sections
            for finding in section["findings"]
            if finding["headline"]
        ]
        leads.sort(key=lambda lead: (lead.headline["is_minor"], not _is_shown(lead), -lead.headline["size"]))
        for place, lead in enumerate(leads):
            turn = ASKED_STRIDE * place if is_asked else UNASKED_START + place
            # With nothing to draw, there is least to tell.
            delay = UNSHOWN_DELAY * ((not _is_shown(lead)) + (not lead.headline["sketch"]))
            yield (lead.headline["is_minor"], turn + delay), lead


def _is_shown(lead: Lead) -> bool:
    return lead.finding["verdict"] in SHOWN


def _cautions(section: Saved) -> list[dict[str, Any]]:
    return [each for each in section["findings"] if each["verdict"] == "caution" and not each["headline"]]


def _caution(finding: dict[str, Any], section: Saved) -> str:
    """The gravest of a section on one subject; or else the headline's own."""
    gravest = max(_cautions(section), key=lambda each: each["gravity"], default=None)
    return gravest["text"] if gravest and gravest["gravity"] else finding["headline"]["caution"]

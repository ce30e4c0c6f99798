"""What the report is made from."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

Saved = dict[str, Any]  # a section, as pipeline/publish.py saves it


@dataclass
class Contents:
    """All that the page shows."""

    title: str
    summary: str = ""
    credit: str = ""
    skipped_note: str = ""
    skipped: Saved | None = None
    corpus: Saved | None = None
    trends: Saved | None = None
    explorer: dict[str, Any] | None = None
    chapters: dict[str, list[Saved]] = field(default_factory=dict)  # the other sections, by title
    methods: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    @property
    def sections(self) -> list[Saved]:
        """In the report's order."""
        return list(filter(None, [self.corpus, self.trends, *chain(*self.chapters.values())]))


def chapter_of(section: Saved) -> str:
    """A chapter's short name, from a section's folder: "corpus", "variants/NAME" or "trends/terms/NAME"."""
    return str(section["folder"].split("/")[-2:][0])

"""Lays saved sections out as one HTML file. Templates escape everything but the report's own styles and scripts."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from wordtide.phrasing import number

TEMPLATES = Path(__file__).parent / "templates"
FIGURE_BYTES = 9_000_000  # past this, the figures of least weight are only named
DATES = re.compile("year(_low|_high)?$|time|midpoint|peak|turn")  # in the name of a column or parameter
IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)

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
        """In the order in which their findings open the report."""
        return list(filter(None, [self.trends, *chain(*self.chapters.values()), self.corpus]))


def chapter_of(section: Saved) -> str:
    """A chapter's short name, from a section's folder: "corpus", "variants/NAME" or "trends/terms/NAME"."""
    return str(section["folder"].split("/")[-2:][0])


def render(contents: Contents) -> str:
    """The whole page, as HTML."""
    chapters: list[dict[str, Any]] = [
        {"anchor": chapter_of(sections[0]), "title": title, "sections": sections}
        for title, sections in contents.chapters.items()
        if sections
    ]
    for chapter in chapters:
        for place, section in enumerate(chapter["sections"], 1):
            section["anchor"] = f"{chapter['anchor']}-{place}"
    for anchor in ("corpus", "trends"):
        (getattr(contents, anchor) or {})["anchor"] = anchor
    _keep_within_size(contents.sections)

    # A term may also be the leading riser, with the same sentence.
    headlines = {
        f["text"]: (f, s)
        for s in contents.sections
        for f in s["findings"]
        if (f["headline"] and not f["headline"]["is_minor"]) or f["gravity"] > 1
    }
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=_prose, image_url=_image_url, rows=_rows)
    environment.tests["numeric"] = lambda cells: any(map(_is_number, cells))
    return environment.get_template("report.html").render(
        vars(contents),
        headlines=headlines.values(),
        chapters=chapters,
        asset=lambda name: Markup((TEMPLATES / name).read_text("utf-8")),
        script=_script,
    )


def _script(name: str) -> Markup:
    """A module after all that it imports, as one script: a page that is one file has nothing to import from."""
    sources: dict[str, str] = {}

    def add(module: str) -> None:
        source = (TEMPLATES / module).read_text("utf-8")
        for imported in IMPORT.findall(source):
            add(imported)
        sources.setdefault(module, IMPORT.sub("", source))

    add(name)
    return Markup("".join(sources.values()))


def _keep_within_size(sections: list[Saved]) -> None:
    """Every section's first figure is kept before any section's second."""
    charts = [
        (not chart["prominent"], place, chart) for s in sections for place, chart in enumerate(s["charts"])
    ]
    used = 0
    for *_, chart in sorted(charts, key=lambda entry: entry[:2]):
        used += len(chart["svg"])
        if used > FIGURE_BYTES:
            chart["svg"] = ""


def _prose(text: str) -> Markup:
    """Sets the `names` of settings and columns as code."""
    return Markup(re.sub(r"`([\w.: ]+)`", r"<code>\1</code>", str(escape(text))))


def _image_url(svg: str) -> Markup:
    return Markup("data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode())


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _rows(columns: dict[str, list[Any]]) -> Iterator[list[tuple[str, bool]]]:
    """Each cell as text, and whether it is a number."""
    for values in zip(*columns.values(), strict=True):
        row = dict(zip(columns, values, strict=True))
        of_date = DATES.search(str(row.get("parameter"))) is not None
        yield [
            (_text(cell, of_date or bool(DATES.search(name))), _is_number(cell)) for name, cell in row.items()
        ]


def _text(cell: Any, is_date: bool) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if not _is_number(cell):
        return cell or ""
    if cell != cell:
        return ""
    # A date takes no comma, and keeps its decimals.
    return f"{cell:.6g}" if is_date and 100 < abs(cell) < 10_000 else number(cell)

"""Lays saved sections out as one HTML file. Templates escape everything but the report's own styles and scripts."""

import base64
import re
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from wordtide.report.contents import Contents, Saved, chapter_of
from wordtide.report.opening import gravest_caution, ranked_leads
from wordtide.report.sketches import laid_out
from wordtide.report.tables import LONG_TEXT, as_grid

TEMPLATES = Path(__file__).parent / "templates"
FIGURE_BYTES = (
    8_000_000  # with their data, before encoding. Past this, the figures of least weight are only named
)
IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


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
    leads, other_leads = ranked_leads(contents)

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(prose=_prose, image_url=_image_url, laid_out=laid_out, as_grid=as_grid)
    environment.policies["json.dumps_kwargs"] = {
        "default": Future.result
    }  # for data that is still being made
    environment.globals["LONG_TEXT"] = LONG_TEXT
    return environment.get_template("report.html").render(
        vars(contents),
        leads=leads,
        other_leads=other_leads,
        caution=gravest_caution(contents),
        chapters=chapters,
        figure_data={chart["stem"]: chart["data"] for chart in _kept_within_size(contents.sections)},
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


def _kept_within_size(sections: list[Saved]) -> list[dict[str, Any]]:
    """The charts that fit; the others lose their pictures. Every section's first comes before any's second."""
    charts = [
        (not chart["prominent"], place, chart) for s in sections for place, chart in enumerate(s["charts"])
    ]
    room, kept = FIGURE_BYTES, []
    for *_, chart in sorted(charts, key=lambda entry: entry[:2]):
        if (size := len(chart["svg"]) + len(chart["data"]["data"])) <= room:
            room -= size
            kept.append(chart)
        else:
            chart["svg"] = ""
    return kept


def _prose(text: str) -> Markup:
    """Sets the `names` of settings and columns as code."""
    return Markup(re.sub(r"`([\w.: ]+)`", r"<code>\1</code>", str(escape(text))))


def _image_url(svg: str) -> Markup:
    return Markup("data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode())

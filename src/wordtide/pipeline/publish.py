"""Saves an analysis: its tables, its figures with their data, and what the report shows of it."""

import io
from dataclasses import asdict
from typing import Any

import pandas as pd

from wordtide import layout
from wordtide.figures.render import as_bytes, as_figure, undrawable
from wordtide.files.output import as_arrow, safe_name, write_csv, write_json
from wordtide.job import Job
from wordtide.parallel import forked_map
from wordtide.section import Chart, ResultTable, Section

ROWS_SHOWN = 60  # of each table in the report, to keep it small. The CSV has all


def warm() -> None:
    """Loads the fonts and the writers, which each task would otherwise load for itself."""
    chart = Chart("", "", pd.DataFrame({"x": ["x"]}), lambda figure: figure.subplots().set_title("x"))
    as_bytes(as_figure(chart), "svg")
    write_csv(io.BytesIO(), as_arrow(chart.data))


def publish(job: Job, sections: dict[str, Section]) -> None:
    """Each section goes into the folder that is its key."""
    formats = job.config.report.formats
    charts = [(folder, chart) for folder, section in sections.items() for chart in section.charts]

    def save_chart(placed: tuple[str, Chart]) -> dict[str, Any]:
        folder, chart = placed
        stem = f"{folder}/figures/{safe_name(chart.name)}"
        figure = as_figure(chart, job.config.tokens.language)
        images = {format: as_bytes(figure, format) for format in dict.fromkeys(["svg", *formats])}
        for format in formats:
            job.new(f"{stem}.{format}").write_bytes(images[format])
        write_csv(job.new(f"{stem}.csv"), as_arrow(chart.data))
        shown = {"caption": chart.caption, "size": chart.size, "prominent": chart.prominent, "stem": stem}
        return {"files": f"{stem}.{', .'.join([*formats, 'csv'])}", "svg": images["svg"].decode(), **shown}

    drawn = iter(list(forked_map(save_chart, charts, job.threads)))
    if set(formats) - {"svg"} and (signs := {sign for _, chart in charts for sign in undrawable(chart)}):
        job.note(
            f"No font here has {' '.join(sorted(signs)[:5])}, so PNG and PDF figures show boxes for them. "
            "Use the SVG format, or install a font for the script, such as one of the Noto family."
        )
    shown = [
        {
            "folder": folder,
            "title": section.title,
            "findings": [asdict(finding) for finding in section.findings],
            "tables": [_save_table(job, folder, table) for table in section.tables],
            "charts": [next(drawn) for _ in section.charts],
            "methods": section.methods,
            "scope": section.scope,
        }
        for folder, section in sections.items()
    ]
    write_json(job.new(layout.sections(job.task.id)), shown)


def _save_table(job: Job, folder: str, table: ResultTable) -> dict[str, Any]:
    file, cells = f"{folder}/{safe_name(table.name)}.csv", as_arrow(table.frame)
    job.save_table(file, cells)
    return {
        "file": file,
        "title": table.title,
        "note": table.note,
        "prominent": table.prominent,
        "length": len(cells),
        "columns": cells.slice(0, ROWS_SHOWN).to_pydict(),
    }

"""From a chart to a matplotlib figure and to the bytes of a file."""

import io
import re
import warnings
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from wordtide.figures import style
from wordtide.figures.chart import Chart
from wordtide.figures.fonts import fallbacks

# On top of matplotlib's defaults. The user's matplotlibrc is set aside: it may ask for LaTeX, say.
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 4,
    "hatch.linewidth": 0.5,
    "savefig.dpi": 300,
    "text.parse_math": False,  # a token such as $x^$ is text
    "svg.fonttype": "none",
    "svg.hashsalt": "wordtide",
    "pdf.fonttype": 42,
}
NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
SAVING: dict[str, Any] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}


def as_figure(chart: Chart, language: str = "") -> Figure:
    """The chart, drawn in wordtide's style. The language chooses among fonts."""
    families = ["sans-serif", *fallbacks(_signs(chart), language)[0]]
    with matplotlib.style.context(STYLE | {"font.family": families}, after_reset=True):
        figure = Figure(figsize=chart.size, layout="constrained")
        chart.draw(figure)
        _mark_events(figure, chart.marks)
    return figure


def _mark_events(figure: Figure, marks: dict[str, float]) -> None:
    """A line on each pair of axes that reaches the date. The first of them carries the name."""
    for name, year in marks.items():
        reached = [axes for axes in figure.axes if axes.get_xlim()[0] < year < axes.get_xlim()[1]]
        for axes in reached:
            axes.axvline(year, **style.EVENT)
        for axes in reached[:1]:
            place: dict[str, Any] = {
                "xycoords": axes.get_xaxis_transform(),
                "textcoords": "offset points",
                "ha": "right",
                "va": "top",
            }
            axes.annotate(
                style.short(name, 20), (year, 1), (-2, 0), rotation=90, size=7, color=style.GREY, **place
            )


def as_bytes(figure: Figure, format: str) -> bytes:
    """The figure as an svg, png or pdf file, which is the same in every run."""
    buffer = io.BytesIO()
    with matplotlib.style.context(STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            if not axis.get_label_text():
                axis.set_label_coords(0, 0)  # or every tick is measured again and again, to place it
        if layout := figure.get_layout_engine():
            # Left in place, the engine would have each format drawn twice.
            layout.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(buffer, format=format, **SAVING[format])
    return NOT_XML.sub(b"", buffer.getvalue()) if format == "svg" else buffer.getvalue()


def undrawable(chart: Chart) -> frozenset[str]:
    """Signs that no font here has. An SVG still shows them, with its viewer's fonts."""
    return fallbacks(_signs(chart))[1]


def _signs(chart: Chart) -> frozenset[str]:
    texts = [chart.caption, *chart.marks, *map(str, chart.data.columns)]
    texts += [
        str(cell) for _, cells in chart.data.items() if cells.dtype.kind == "O" for cell in cells.unique()
    ]
    return frozenset(sign for text in texts if not text.isascii() for sign in text if not sign.isascii())

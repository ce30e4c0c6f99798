"""From a chart to a matplotlib figure and to the bytes of a file."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from wordtide.section import Chart

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 4,
    "hatch.linewidth": 0.5,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 300,
    "text.parse_math": False,  # a token such as $x^$ is text
    "svg.fonttype": "none",
    "svg.hashsalt": "wordtide",
    "pdf.fonttype": 42,
}
UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def as_figure(chart: Chart) -> Figure:
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=chart.size)
        chart.draw(figure)
    return figure


def as_bytes(figure: Figure, format: str) -> bytes:
    buffer = io.BytesIO()
    with matplotlib.rc_context(STYLE):
        figure.savefig(buffer, format=format, metadata=UNDATED[format])
    return buffer.getvalue()

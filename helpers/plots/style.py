"""One look for every figure in the course."""

import base64
import html
import io
import re
import textwrap

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers.setting import unattended

# Okabe and Ito's colour-blind-safe palette. A thing keeps its colour in every lesson.
MODEL = "#0072B2"  # the model, and whatever is measured on held-out rows
BASELINE = "#E69F00"  # the 28-day average
ACTUAL = "#222222"  # what really sold, or the simulator's truth
HIGHLIGHT = "#D55E00"  # the one thing to look at
REMEDY = "#009E73"  # a rule, a fix or a refitted model
OTHER = "#CC79A7"  # one more series: training rows, an LLM
MUTED = "#A0A0A0"  # context
MARKERS = "os^Dvx"  # so that series differ by more than colour

STYLE = {
    "axes.axisbelow": True,
    "axes.prop_cycle": plt.cycler(color=[MODEL, BASELINE, REMEDY, OTHER, HIGHLIGHT, ACTUAL]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "legend.frameon": False,
}
plt.style.use(STYLE)


def no_formula(text: str) -> str:
    """Matplotlib would read whatever lies between two dollar signs as a formula."""
    return re.sub(r"\\?\$", r"\\$", text)


def chart(title: str, *, x: str = "", y: str = "", size: tuple[float, float] = (7.5, 3.8)) -> Axes:
    """Empty axes under a title that states the figure's message, with the labels `x` and `y`."""
    figure, axes = plt.subplots(figsize=size)
    figure.suptitle(no_formula(textwrap.fill(title, int(9.5 * size[0]))), x=0.01, ha="left")
    axes.set(xlabel=no_formula(x), ylabel=no_formula(y))
    return axes


def chart_of_names(title: str, names: list[str], x: str, height: float) -> Axes:
    """Axes with a line for each name, at 0, 1, 2 and so on from the top."""
    axes = chart(title, x=x, size=(7.5, height))
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return axes


def right_column(axes: Axes, texts: list[str]) -> list[Text]:
    """A text to the right of each line."""
    column = axes.secondary_yaxis("right")
    column.set_ticks(range(len(texts)), texts)
    column.tick_params(length=0)
    column.spines[:].set_visible(False)
    return column.get_yticklabels()


def as_png(figure: Figure, dpi: int) -> str:
    """The figure on white, as a PNG in base64, which a notebook or a page can hold."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, facecolor="white", bbox_inches="tight")
    return base64.b64encode(png.getvalue()).decode()


def show(alt: str) -> None:
    """Display the current figure, with `alt` as its description for readers who can't see it."""
    figure = plt.gcf()
    picture = as_png(figure, dpi=100)
    plt.close(figure)
    if unattended():
        bundle = {"image/png": picture}
    else:  # JupyterLab ignores a PNG's alt text, but keeps that of an HTML image
        bundle = {"text/html": f'<img alt="{html.escape(alt)}" src="data:image/png;base64,{picture}">'}
    display({**bundle, "text/plain": alt}, metadata={"image/png": {"alt": alt}}, raw=True)

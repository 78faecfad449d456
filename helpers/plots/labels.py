"""Names and values as they are written in a figure, and set out along its axes."""

import textwrap
from numbers import Real

import numpy as np
import pandas as pd
from matplotlib.axis import Axis, XAxis

from helpers.plots.style import no_formula

FORECAST = "forecast (units)"
MOST_TICKS = 40


def literal(name: object) -> str:
    """A name as a label."""
    return no_formula(textwrap.fill(str(name), 40))


def brief(value: object) -> str:
    """A feature's value in a few characters."""
    if pd.isna(value):
        return "missing"
    if not isinstance(value, Real):
        return literal(value)
    number = float(value)
    if abs(number) >= 100:
        return f"{number:,.0f}"
    return np.format_float_positional(number, precision=3, fractional=False, trim="-")


def quantity(table: pd.DataFrame) -> str:
    """What a table from `explain` describes: the forecast, or a class's probability, log-odds or score."""
    label, scale = table.attrs.get("label"), table["scale"].iloc[0] if "scale" in table else "identity"
    name = {"logit": "log-odds", "score": "score"}.get(scale, FORECAST if label is None else "probability")
    return name if label is None else f"{name} of class {literal(label)}"


def capital(words: str) -> str:
    return words[0].upper() + words[1:]


def is_numeric(values: pd.Series) -> bool:
    """False of a category, even one of whole numbers. Beside labels, numbers are floats, or from a CSV file "2.0"."""
    numbers = pd.to_numeric(values.dropna(), errors="coerce")
    are_floats = numbers.empty or (numbers.dtype.kind == "f" and numbers.notna().all())
    return are_floats or pd.api.types.is_numeric_dtype(values)


def evenly(count: int, most: int) -> np.ndarray:
    """The positions of at most `most` of `count` things, evenly spaced."""
    return np.unique(np.linspace(0, count - 1, most).round()).astype(int)


def name_ticks(axis: Axis, values: np.ndarray, most: int = MOST_TICKS, room: int = 70) -> np.ndarray:
    """Stand the values one apart along an axis, and give their places. `most` are named, aslant past `room` letters."""
    places, every = np.arange(len(values)), -(-len(values) // most)
    names = [brief(value) for value in values[::every]]
    is_crowded = isinstance(axis, XAxis) and len("  ".join(names)) > room
    slant: dict = {"rotation": 45, "ha": "right"} if is_crowded else {}
    axis.set_ticks(places[::every], names, **slant)
    return places

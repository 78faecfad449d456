"""A memo's facts, read as people type them."""

import re
from collections.abc import Callable
from dataclasses import field
from enum import Enum
from typing import Any

import numpy as np

from helpers.files.typed_numbers import read_number

# The default of a fact. A lesson's form names each of its facts, so only a form without them leaves them out.
LEFT_OUT = Enum("Fact", "LEFT_OUT").LEFT_OUT  # type: ignore[attr-defined]

_SCAFFOLD = re.compile(r"###.*SOLUTION|(\.\.\.)?\s*# your answer goes here|^\.\.\.$")
_UNITS = re.compile(r"^(about|~)|[€$£%％]|(per ?cent|points?|weeks?|(in|per) 100)$", re.IGNORECASE)


def fact(label: str, read: Callable[[Any], Any], unit: str = "") -> Any:
    """Declare a field of a memo as a fact. `read` tidies what was typed, or raises a ValueError that says why not."""
    return field(default=LEFT_OUT, metadata={"label": label, "read": read, "unit": unit})


def is_unfilled(typed: object) -> bool:
    """True of what a form has before anything is typed into it."""
    if isinstance(typed, list | tuple):
        return all(map(is_unfilled, typed))
    if isinstance(typed, str):
        return not as_text(typed)
    return typed is None or typed is ... or typed is LEFT_OUT


def as_text(typed: object) -> str:
    """Text without its indentation, or the lines that the form came with. A list is joined by commas."""
    if np.iterable(typed) and not isinstance(typed, str):
        return ", ".join(as_text(item) for item in typed if not is_unfilled(item))
    return "\n".join(_SCAFFOLD.sub("", line.strip()) for line in str(typed).splitlines()).strip()


def as_names(typed: object) -> tuple[str, ...]:
    """Names, from a list or from one text such as "discount and lag_7"."""
    names = (name.strip(" .'\"`[]()") for name in re.split(r"[,;+&\n]|\sand\s", as_text(typed)))
    return tuple(dict.fromkeys(filter(None, names)))


def as_number(typed: object) -> float:
    """A number, from 24, "23.9%", "23,9" or "1,500"."""
    if isinstance(typed, float) and np.isfinite(typed):
        return float(typed)
    number = read_number(_UNITS.sub("", as_text(typed)))
    if number is None:
        raise ValueError("Give one number, such as 12.5.")
    return number


def in_words(value: object) -> str:
    """A fact as a page prints it: a number to three figures, or whole if it is larger."""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value + 0:.3g}"
    return as_text(value)

"""Judging a reading exercise: a dict of names and numbers, taken off a chart or table and typed by hand."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

from helpers.files.typed_numbers import read_number

from .authoring import NotStarted, Wrong
from .comparing import Mistake


@dataclass(frozen=True)
class Number:
    """A blank that takes a number. It may be typed as text, with a sign, a decimal comma or a unit."""

    right: float
    otherwise: str
    mistakes: Sequence[Mistake] = ()
    tolerance: float = 0.15  # a difference of two figures that were each printed to one decimal

    def read(self, key: str, typed: object) -> float:
        if isinstance(typed, Real):
            return float(typed)
        text = re.sub("[−–]", "-", _tidied(typed, between=""))
        found = re.fullmatch(r"(?:about|week|store)?€?([-+]?[\d.,]+)[a-z% ]*\.?", text)
        if not found or (number := read_number(found[1])) is None:
            raise Wrong("not-a-number", f"`{key}` should be one number, such as 12.5 or -3.")
        return number

    def agrees(self, value: object, other: object) -> bool:
        return abs(value - other) <= self.tolerance  # type: ignore[operator]


@dataclass(frozen=True)
class Name:
    """A blank that takes one of `choices`, in any letter case. A start that fits only one choice will do."""

    right: str
    choices: Sequence[str]
    otherwise: str
    mistakes: Sequence[Mistake] = ()

    def read(self, key: str, typed: object) -> str:
        text = _tidied(typed).strip(".`'\" ")
        fits = [name for name in self.choices if text == _tidied(name)] or [
            name
            for name in self.choices
            # "Sat" for Saturday, or "Saturdays", "small stores" and "lag_7 = 12" for what they begin with.
            if (len(text) >= 3 and _tidied(name).startswith(text))
            or (re.fullmatch(rf"{re.escape(_tidied(name))}s?( stores?| ?= ?[-\d.]+)?", text))
        ]
        if len(fits) != 1:
            raise Wrong(
                "not-a-choice", f"`{key}` should be one of these, in quotes: {', '.join(self.choices)}."
            )
        return fits[0]

    def agrees(self, value: object, other: object) -> bool:
        return value == other


def expect_reading(given: object, **blanks: Number | Name) -> None:
    """Pass if `given` fills each blank rightly. If not, raise about the first one that it doesn't."""
    if not isinstance(given, Mapping) or not set(blanks) <= set(given):
        raise Wrong("shape", f"Keep the dict as the lesson gave it, with the keys {', '.join(blanks)}.")
    empty = [key for key in blanks if given[key] is ...]
    if len(empty) == len(blanks):
        raise NotStarted("Replace each set of three dots with your answer, run that cell, then run this one.")
    if empty:
        raise Wrong("unfinished", f"`{empty[0]}` is still empty.")
    for key, blank in blanks.items():
        value = blank.read(key, given[key])
        if blank.agrees(value, blank.right):
            continue
        for mistake in blank.mistakes:
            if blank.agrees(value, mistake.value):
                raise Wrong(mistake.diagnosis, f"`{key}`: {mistake.message}")
        raise Wrong("other", f"`{key}`: {blank.otherwise}")


def _tidied(typed: object, between: str = " ") -> str:
    return between.join(str(typed).casefold().replace("_", " ").split())

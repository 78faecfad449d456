"""Scoring rival tools on the same cases: checking orders, and sorting notes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.arguments import require_table
from helpers.requests import DESKS, UNSORTED
from helpers.totals import numbers


def score_calls(
    orders: pd.DataFrame, tools: Mapping[Any, ArrayLike], *, call_price: float, loaf_price: float
) -> pd.DataFrame:
    """One row for each tool: its `calls`, the mistakes `caught` and `missed`, and the cost of calls and misses.

    `tools` maps a name to one True or False for each order. A call costs `call_price` and puts the order
    right. Without one, each loaf between `quantity` and `intended` costs `loaf_price`.
    """
    loaves_off = np.abs(numbers(orders, "quantity") - numbers(orders, "intended"))
    scores = {}
    for name, choices in tools.items():
        phoned = _one_for_each(choices, orders.index, name)
        if not phoned.isin([True, False]).all():
            raise ValueError(f"{name!r} must give True or False for each order, as score > limit does.")
        phoned = phoned.astype(bool)
        scores[name] = {
            "calls": phoned.sum(),
            "caught": (loaves_off[phoned] > 0).sum(),
            "missed": (loaves_off[~phoned] > 0).sum(),
            "calls_cost": call_price * phoned.sum(),
            "mistakes_cost": loaf_price * loaves_off[~phoned].sum(),
        }
    return pd.DataFrame.from_dict(scores, orient="index")


def score_sorting(notes: pd.DataFrame, tools: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """One row for each tool: the percentage of `notes` that it got `right`, got `wrong` and left `unsorted`.

    `tools` maps a name to one answer for each note. Anything but the exact name of a desk in `notes` or
    in `DESKS` is unsorted, since the note can't be sent there.
    """
    require_table(notes, ["desk"], "the notes")
    scores = {}
    for name, given in tools.items():
        answers = _one_for_each(given, notes.index, name).astype(object)
        sent = answers.isin({*DESKS, *notes["desk"]})
        right = answers.where(sent, UNSORTED) == notes["desk"]
        scores[name] = {"right": right.mean(), "wrong": (sent & ~right).mean(), UNSORTED: (~sent).mean()}
    return 100 * pd.DataFrame.from_dict(scores, orient="index")


def _one_for_each(answers: ArrayLike, cases: pd.Index, name: object) -> pd.Series:
    """A Series is matched to the cases by its labels, and anything else by position."""
    if isinstance(answers, pd.Series) and not answers.index.equals(cases):
        if answers.index.has_duplicates or not cases.isin(answers.index).all():
            raise ValueError(f"{name!r} doesn't have one answer for each row. Was it run on other rows?")
        return answers.reindex(cases)
    if np.shape(answers) != (len(cases),):
        raise ValueError(f"{name!r} must give {len(cases):,} answers, but has the shape {np.shape(answers)}.")
    return pd.Series(answers, index=cases)

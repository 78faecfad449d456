"""Any library's trees as tables of nodes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

# A leaf has a `value`, and -1 for `left`. A split sends a row left if its `column` is at most `threshold`.
# A split on categories has `codes` > 0 instead: code c goes left if its tree's `members[first + c]` is true.
# `weight` is how much of the training data came this way. A parent stands before its children.
NODE = np.dtype(
    [(name, "i4") for name in ("left", "right", "column", "first", "codes", "missing_left")]
    + [(name, "f8") for name in ("threshold", "value", "weight")]
)


class Unreadable(Exception):
    """This model is not a sum of trees that can be read here. Every method can still use its `predict`."""


class Tree(NamedTuple):
    nodes: np.ndarray
    members: np.ndarray


@dataclass(frozen=True)
class Ensemble:
    """What a library's reader returns: a sum of trees, or one for each class, on some `scale`."""

    sums: list[list[Tree]]
    scale: str
    encode: Callable[[Any], np.ndarray]  # from what the model is given to the numbers that its trees test
    column_order: np.ndarray | slice  # which of the given columns each of those is
    precision: float = 1e-7  # of the library's own predictions


def make_tree(members: Iterable = (), **fields: Any) -> Tree:
    """A tree from an array for each field of `NODE`. Those left out are zero."""
    nodes = np.zeros(np.size(fields["left"]), NODE)
    for name, values in fields.items():
        nodes[name] = values
    return Tree(nodes, np.array(members, dtype=bool))


def constant(value: float) -> Tree:
    """A model's starting value, as a tree of one leaf."""
    return make_tree(left=-1, value=value)


def with_codes(data: Any, categories: Iterable) -> np.ndarray:
    """`data` as floats. Each category column is numbered by the next of the model's lists of `categories`."""
    known, columns = iter(categories), []
    for _, column in pd.DataFrame(data).items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes = column.cat.set_categories(next(known, column.cat.categories)).cat.codes
            column = codes.where(codes >= 0)
        columns.append(column.to_numpy(dtype=float, na_value=np.nan))
    return np.array(columns).T

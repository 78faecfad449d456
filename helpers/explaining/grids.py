"""The values at which a curve is worked out. They are values that occur, in the column's own dtype."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from helpers.arguments import holds_numbers
from helpers.estimators import category_positions, steps_of
from helpers.models import Model
from helpers.trees.pipelines import trace

MOST_LABELS = 1_000


def label_columns(model: Model) -> set[Hashable]:
    """The features that have no order: by their dtype, or by how the model treats them."""
    *before, final = steps_of(model.estimator)
    treated: set[int] = set()
    if (owners := trace(before, list(range(model.X.shape[1])), treated)) is not None:
        treated.update(owners[position] for position in category_positions(final))
    return {
        name
        for position, (name, column) in enumerate(model.X.items())
        if not (getattr(column.dtype, "ordered", False) or column.dtype.kind in "bmM")
        and (position in treated or not holds_numbers(column))
    }


def why_no_curve(column: pd.Series, is_label: bool, method: str) -> str | None:
    """The reason, if there is one, why `method` can't choose a grid for this column."""
    if method == "ale" and is_label:
        return (
            f"{column.name!r} is a category with no order, and ALE adds up steps from each value to the next. "
            'Use method="pdp", or make it an ordered pandas category if it does have an order.'
        )
    if not observed(column).any():
        return f"{column.name!r} is missing in every row, so there is no curve to draw."
    if is_label and column.nunique() > MOST_LABELS:
        return (
            f"{column.name!r} has {column.nunique():,} labels, and a curve takes at most {MOST_LABELS:,}. "
            "Choose some with grid=[...]."
        )
    return None


def observed(column: pd.Series) -> np.ndarray:
    """Which rows have a value that can go on an axis."""
    if column.dtype.kind == "f":
        return np.isfinite(column.to_numpy(dtype=float, na_value=np.nan))
    return column.notna().to_numpy()


def ranked(column: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """The distinct observed values in order, and each row's place among them, or -1 if it has none."""
    seen, places = observed(column), np.full(len(column), -1)
    places[seen], distinct = pd.factorize(column[seen], sort=True)
    return pd.Series(distinct, name=column.name, dtype=column.dtype), places


def spread_out(places: np.ndarray, size: int, *, ends: bool) -> np.ndarray:
    """At most `size` of the places, with about as many rows between each and the next.

    With `ends` they include the lowest and the highest. Without, a rare extreme can't stretch the axis.
    """
    rows_up_to = np.cumsum(np.bincount(places[places >= 0]))
    if len(rows_up_to) <= size:
        return np.arange(len(rows_up_to))
    steps = np.arange(size) * rows_up_to[-1]
    wanted = steps / (size - 1) if ends else (steps + rows_up_to[-1] / 2) / size
    chosen = np.unique(np.searchsorted(rows_up_to, wanted))
    # Where most rows share a value, such as no discount, most quantiles do too. Fill up from the rest.
    rest, lacking = np.setdiff1d(np.arange(len(rows_up_to)), chosen), size - len(chosen)
    return np.union1d(chosen, rest[((np.arange(lacking) + 0.5) * len(rest) / max(lacking, 1)).astype(int)])


def on_axis(distinct: pd.Series) -> np.ndarray:
    """Where the distinct values stand on an axis: numbers at themselves, and anything else one apart."""
    return distinct.to_numpy(dtype=float) if holds_numbers(distinct) else np.arange(len(distinct))


def as_shown(values: pd.Series) -> np.ndarray:
    """A feature's values for a result's `value` column: floats if they are numbers, or else as they are."""
    return values.to_numpy(float, na_value=np.nan) if holds_numbers(values) else values.to_numpy(object)


def nearest_shares(distinct: pd.Series, places: np.ndarray, chosen: np.ndarray) -> list[tuple]:
    """For the strip under a plot: each chosen value, with the share of the rows that are nearest to it."""
    axis = on_axis(distinct)
    nearest = np.searchsorted((axis[chosen[1:]] + axis[chosen[:-1]]) / 2, axis)[places[places >= 0]]
    shares = np.bincount(nearest, minlength=len(chosen)) / len(nearest)
    return list(zip(as_shown(distinct.iloc[chosen]).tolist(), shares.tolist(), strict=True))


def given_grid(column: pd.Series, values: list, is_label: bool) -> pd.Series:
    """The caller's own values, in the column's dtype where that loses nothing."""
    grid = pd.Series(values, name=column.name).drop_duplicates().reset_index(drop=True)
    if len(grid) == 0 or not observed(grid).all():
        raise ValueError("grid must hold at least one value, and none that is missing or infinite.")
    if is_label or not holds_numbers(column):
        known = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column.unique()
        if len(unknown := grid[~grid.isin(known)]):
            raise ValueError(f"grid holds {unknown.tolist()[0]!r}, which is not a value of {column.name!r}.")
        return grid.astype(column.dtype)
    if not pd.api.types.is_numeric_dtype(grid):
        raise ValueError(f"{column.name!r} holds numbers, so its grid must hold numbers too.")
    try:
        kept = grid.astype(column.dtype)
    except (TypeError, ValueError):
        return grid.astype(float)
    return kept if (kept == grid).all() else grid.astype(float)

"""The values at which a curve is worked out. They are values that occur, in the column's own dtype."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import holds_numbers, require_count
from helpers.models import Model
from helpers.trees.pipelines import unordered_columns

MOST_LABELS = 1_000


def choose(model: Model, X: pd.DataFrame, method: str, grid: Any, most: int | None) -> tuple[dict, dict]:
    """Each column's grid, and the share of the rows nearest to each of its values, for a plot's strip.

    With `most`, the columns are only candidates: the first that can have a curve are taken.
    """
    labels = unordered_columns(model.estimator, model.X)
    if isinstance(grid, Iterable) and not isinstance(grid, str):
        if method == "ale":
            raise ValueError("ALE places its own intervals where the rows are. Give grid as a number.")
        given = grid if isinstance(grid, dict) else {X.columns[0]: grid}
        if set(given) != set(X):
            raise ValueError("A list in grid is for one feature. For more, give a dict of one for each.")
        return {name: _given(X[name], given[name], name in labels).to_frame() for name in X}, {}
    require_count(grid, "grid", least=2)
    grids, shares, reasons = {}, {}, []
    for name, column in X.reset_index(drop=True).items():
        if name in labels and method == "ale":
            reasons.append(
                f"{name!r} is a category with no order, and ALE adds up steps from each value to the next. "
                'Use method="pdp", or make it an ordered pandas category if it does have an order.'
            )
        elif name in labels and (count := column.nunique()) > MOST_LABELS:
            reasons.append(f"{name!r} has {count:,} labels, over {MOST_LABELS:,}. Name some with grid=[...].")
        elif np.isnan(on_axis(column)).all():
            reasons.append(f"{name!r} is missing in every row, so there is no curve to draw.")
        else:
            grids[name], shares[name] = _spread_out(column, MOST_LABELS if name in labels else grid, method)
            if len(grids) == most:
                break
    if reasons and not (most and grids):
        raise ValueError(reasons[0])
    if reasons and method != "ale":
        warnings.warn(f"Left out: {' '.join(reasons)}", stacklevel=4)
    return grids, shares


def on_axis(column: pd.Series) -> np.ndarray:
    """Where each row stands on an axis: a number at itself, anything else at its rank, and no value at NaN."""
    if holds_numbers(column):
        return np.where(np.isfinite(numbers := as_shown(column)), numbers, np.nan)
    return np.where(column.notna(), pd.factorize(column, sort=True)[0], np.nan)


def as_shown(values: pd.Series) -> np.ndarray:
    """A feature's values for a result's `value` column: floats if they are numbers, or else as they are."""
    return values.to_numpy(float, na_value=np.nan) if holds_numbers(values) else values.to_numpy(object)


def _spread_out(column: pd.Series, size: int, method: str) -> tuple[pd.DataFrame, list[tuple]]:
    """At most `size` of the column's rows, with about as many rows between each and the next."""
    axis = on_axis(column)
    ordered = np.sort(axis[~np.isnan(axis)])
    # ALE must reach every row. The others stop short of the ends, so a rare extreme can't stretch the axis.
    steps = np.arange(size) * len(ordered)
    ranks = steps / (size - 1) if method == "ale" else (steps + len(ordered) / 2) / size
    chosen = np.unique(ordered[np.ceil(ranks).astype(int).clip(1) - 1])
    # Where most rows share a value, such as no discount, most quantiles do too. Fill up from the rest.
    rest, lacking = np.setdiff1d(np.unique(ordered), chosen, assume_unique=True), size - len(chosen)
    places = (np.arange(lacking if len(rest) else 0) + 0.5) * len(rest) / max(lacking, 1)
    chosen = np.union1d(chosen, rest[places.astype(int)])
    values = column.iloc[[np.argmax(axis == value) for value in chosen]]
    counts = np.diff([0, *ordered.searchsorted((chosen[1:] + chosen[:-1]) / 2, "right"), len(ordered)])
    return values.to_frame(), list(zip(as_shown(values).tolist(), counts / len(ordered), strict=True))


def _given(column: pd.Series, values: Any, is_label: bool) -> pd.Series:
    """The caller's own values, in the column's dtype where that loses nothing."""
    listed = list(values) if pd.api.types.is_list_like(values) else [values]
    grid = pd.Series(listed, name=column.name).drop_duplicates()
    if len(grid) == 0 or np.isnan(on_axis(grid)).any():
        raise ValueError("grid must hold at least one value, and none that is missing or infinite.")
    if is_label or not holds_numbers(column):
        known = column.cat.categories if column.dtype == "category" else column.unique()
        if len(unknown := grid[~grid.isin(known)]):
            raise ValueError(f"grid holds {unknown.tolist()[0]!r}, which is not a value of {column.name!r}.")
        return grid.astype(column.dtype)
    if not holds_numbers(grid):
        raise ValueError(f"{column.name!r} holds numbers, so its grid must hold numbers too.")
    with suppress(TypeError, ValueError):
        if ((kept := grid.astype(column.dtype)) == grid).all():
            return kept
    return grid.astype(float)

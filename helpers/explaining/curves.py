"""The shape of an effect: ICE curves, their average (the PDP), and accumulated local effects (ALE)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from helpers.explaining import grids
from helpers.explaining.what_if import Predict, progress_bar, what_if
from helpers.models import Model


def ice(predict: Predict, grid: pd.DataFrame, rows: int) -> Iterator[np.ndarray]:
    """For each point of the grid, give every row that value, and predict."""
    return predict(grid, np.broadcast_to(np.arange(len(grid))[:, None], (len(grid), rows)))


def pdp(predict: Predict, grid: pd.DataFrame, rows: int) -> list[float]:
    """The average of the ICE curves."""
    return [forecasts.mean() for forecasts in ice(predict, grid, rows)]


def ale(predict: Predict, distinct: pd.Series, places: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Move each row only across its own interval of the grid, and add up the average steps."""
    if len(edges) == 1:
        return np.zeros(1)
    # An interval includes its upper edge, and the first includes its lower edge too.
    interval = np.maximum(np.searchsorted(edges, np.arange(len(distinct))) - 1, 0)[places]
    low, high = predict(distinct.iloc[edges].to_frame(), np.array([interval, interval + 1]))
    seen = places >= 0  # a row with no value is in no interval
    steps = np.bincount(interval[seen], (high - low)[seen]) / np.bincount(interval[seen])
    effect, axis = np.append(0, np.cumsum(steps)), grids.on_axis(distinct)
    return effect - np.interp(axis, axis[edges], effect)[places[seen]].mean()


def dependence_table(
    model: Model, rows: pd.DataFrame, groups: list[tuple], grid: dict, labels: set, *, average: bool
) -> pd.DataFrame:
    """The PDP or ICE of each feature, or the PDP of each pair of features."""
    axes, shares, points = {}, {}, []
    for name, wanted in grid.items():
        if isinstance(wanted, list):
            axes[name] = grids.given_grid(model.X[name], wanted, name in labels)
        else:
            distinct, places = grids.ranked(model.X[name])
            chosen = grids.spread_out(places, len(distinct) if name in labels else wanted, ends=False)
            axes[name], shares[name] = distinct.iloc[chosen], grids.nearest_shares(distinct, places, chosen)
    for first, *second in groups:
        points.append(axes[first].to_frame())
        if second:
            points[-1] = points[-1].merge(axes[second[0]], how="cross")

    table, copies = _table(points), sum(map(len, points))
    with progress_bar("Predicting", copies * len(rows)) as advance:
        predict = what_if(model.estimator, model.label, rows, copies, advance)
        if average:
            table["effect"] = [effect for one in points for effect in pdp(predict, one, len(rows))]
        else:
            curves = (forecasts for one in points for forecasts in ice(predict, one, len(rows)))
            effect = np.fromiter(curves, (float, (len(rows),)), copies).T.ravel()
            columns = {
                **for_each_row(rows, table["feature"].tolist()),
                "value": np.tile(table["value"], len(rows)),
            }
            table = pd.DataFrame({**columns, "effect": effect}, copy=False)
    table.attrs["shares"] = shares
    return table


def ale_table(model: Model, rows: pd.DataFrame, grid: dict) -> pd.DataFrame:
    """The ALE of each feature, on a grid of at most the size that `grid` gives for it."""
    points, effects, shares = [], [], {}
    with progress_bar("Predicting", 2 * len(grid) * len(rows)) as advance:
        predict = what_if(model.estimator, model.label, rows, 2 * len(grid), advance)
        for name, size in grid.items():
            distinct, places = grids.ranked(rows[name])
            edges = grids.spread_out(places, size, ends=True)
            points.append(distinct.iloc[edges].to_frame())
            effects.append(ale(predict, distinct, places, edges))
            shares[name] = grids.nearest_shares(distinct, places, edges)
    table = _table(points).assign(effect=np.concatenate(effects))
    table.attrs["shares"] = shares
    return table


def for_each_row(rows: pd.DataFrame, features: list) -> dict:
    """The columns `row` and `feature` of a table with the same lines for each of the rows."""
    # pandas joins pieces of text without copying them, so one piece serves many times.
    pieces = [pd.Series(features * min(len(rows), 1000))] * -(-len(rows) // 1000)
    feature = pd.concat(pieces, ignore_index=True).head(len(features) * len(rows))
    return {"row": rows.index.to_flat_index().repeat(len(features)), "feature": feature}


def _table(points: list[pd.DataFrame]) -> pd.DataFrame:
    """One line for each point of each grid."""
    table = pd.DataFrame()
    for position, end in enumerate(["", "_2"][: points[0].shape[1]]):
        table[f"feature{end}"] = [name for one in points for name in [one.columns[position]] * len(one)]
        table[f"value{end}"] = np.concatenate([grids.as_shown(one.iloc[:, position]) for one in points])
    return table

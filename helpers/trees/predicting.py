"""Predict rows with some columns replaced, from the tables of nodes."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.trees import loops
from helpers.trees.nodes import NODE, Tree, Unreadable
from helpers.trees.reading import FROM_SCALE, TRIAL_ROWS, Trees
from helpers.trees.threads import on_threads

MOST_WORDS = 8  # of 64 leaves, in an average tree: larger ones are quicker to walk
MOST_CELLS = 30_000_000  # in the encoded rows, and in a table of bits


def fast_route(trees: Trees, rows: pd.DataFrame) -> Callable:
    """A route for `what_if` that encodes the rows once, and then changes the matrix instead of the rows."""
    every_tree, every_column = sum(trees.sums, []), np.arange(len(trees.owners))
    if len(rows) * len(every_column) > MOST_CELLS:
        raise Unreadable
    tops = _range_tops(every_tree, every_column) if _words(every_tree).mean() <= MOST_WORDS else []
    starts = np.cumsum([0, *map(len, tops)])
    by_bits = 0 < starts[-1] * _words(every_tree).sum() <= MOST_CELLS
    sums = [_tabulate(one, tops, starts) if by_bits else partial(_walk, one) for one in trees.sums]

    def prepare(frame: pd.DataFrame, columns: ndarray) -> ndarray:
        matrix = trees.encode(frame)
        if not by_bits or not len(columns):
            return matrix.take(columns, axis=1).astype(np.int64 if by_bits else float)
        ranges = on_threads(lambda c: starts[c] + tops[c].searchsorted(matrix[:, c]), columns)
        return np.stack(list(ranges), axis=1)

    def route(values: pd.DataFrame) -> Callable:
        columns = np.flatnonzero(np.isin(trees.owners, rows.columns.get_indexer(values.columns)))
        if values.equals(rows[values.columns]):
            new = prepared.take(columns, axis=1)
        else:  # only whole rows can be encoded
            carriers = rows.iloc[np.zeros(len(values), int)].set_axis(values.index)
            carriers[values.columns] = values
            new = prepare(carriers, columns)
        to_units = FROM_SCALE[trees.scale]
        return lambda run, picks: to_units([one(prepared[run], columns, new, picks) for one in sums])[0]

    prepared, sample = prepare(rows, every_column), np.linspace(0, len(rows) - 1, TRIAL_ROWS, dtype=np.int64)
    totals = [one(prepared[:1], every_column, prepared, sample.reshape(-1, 1))[:, 0] for one in sums]
    if not trees.reproduces(totals, rows.iloc[sample]):
        raise Unreadable
    return route


def _walk(trees: list[Tree], rows: ndarray, columns: ndarray, new: ndarray, picks: ndarray) -> ndarray:
    """The sum of the trees for each copy of each row, with `columns` replaced by the picks from `new`."""
    place, totals = np.full(rows.shape[1], -1, np.int64), np.zeros(picks.shape)
    place[columns] = range(len(columns))
    for nodes, members in trees:
        loops.walk(nodes, members, rows, place, new, picks, totals)
    return totals


def _words(trees: list[Tree]) -> ndarray:
    return np.array([-(-np.count_nonzero(nodes["left"] < 0) // 64) for nodes, _ in trees])


def _range_tops(trees: list[Tree], columns: ndarray) -> list[ndarray]:
    """For each column, the top of each range of values that the trees tell apart, with NaN last."""
    nodes, tops = np.frombuffer(b"".join(nodes.tobytes() for nodes, _ in trees), NODE), []
    for splits in (nodes[(nodes["left"] >= 0) & (nodes["column"] == column)] for column in columns):
        codes = splits["codes"].max(initial=0)
        edges = np.nextafter(np.arange(codes + 1), -1) if codes else splits["threshold"]
        tops.append(np.unique(np.append(edges, [np.inf, np.nan])))
    return tops


def _tabulate(trees: list[Tree], tops: list[ndarray], starts: ndarray) -> Callable:
    """A function like `_walk`, for rows of ranges, that looks the leaves up in a table of bits."""
    ends, every_top = _words(trees).cumsum(), np.concatenate(tops)
    bits, leaves = np.full((ends[-1], starts[-1]), -1, np.int64), np.zeros((ends[-1], 65))
    for (nodes, members), words in zip(trees, map(slice, [0, *ends], ends), strict=True):
        loops.tabulate(nodes, members, every_top, starts, bits[words], leaves[words])
    bits = bits.T.copy()

    def look_up(rows: ndarray, columns: ndarray, new: ndarray, picks: ndarray) -> ndarray:
        totals = np.empty(picks.shape)
        loops.sum_leaves(bits, leaves, np.delete(rows, columns, axis=1).copy(), new, picks, totals)
        return totals

    return look_up

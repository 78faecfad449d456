"""Predict rows with some columns replaced, from the tables of nodes."""

from collections.abc import Callable

import numpy as np

from helpers.trees import loops
from helpers.trees.nodes import Tree
from helpers.trees.threads import on_threads

MOST_WORDS = 8  # of 64 leaves, in an average tree: larger ones are quicker to walk
MOST_BITS = 2e9

# Takes the replaced columns and values for them (None for the rows' own). Gives a function from a run of the rows, and
# `picks` among those values (copies by rows), to the sum of the trees for each pick.
Replacing = Callable[[np.ndarray, np.ndarray | None], Callable[[slice, np.ndarray], np.ndarray]]


def sum_of(trees: list[Tree], matrix: np.ndarray) -> Replacing:
    """The quicker way to add up these trees for changed copies of `matrix`."""
    words = np.array([-(-(len(tree.nodes) + 1) // 128) for tree in trees])
    if words.mean() <= MOST_WORDS:
        tops = _range_tops(trees, matrix.shape[1])
        if 64 * words.sum() * sum(map(len, tops)) <= MOST_BITS:
            return _by_bits(trees, matrix, words, tops)
    return _by_walking(trees, matrix)


def _by_walking(trees: list[Tree], matrix: np.ndarray) -> Replacing:
    def replacing(columns: np.ndarray, values: np.ndarray | None) -> Callable:
        new = matrix[:, columns] if values is None else values

        def totals(run: slice, picks: np.ndarray) -> np.ndarray:
            copies, total = (
                matrix[run].astype(float, order="C").repeat(len(picks), axis=0),
                np.zeros(picks.size),
            )
            copies[:, columns] = new[picks.T.ravel()]  # a row's copies go nearly the same way down a tree
            for tree in trees:
                loops.add_leaves(*tree, copies, total)
            return total.reshape(-1, len(picks)).T

        return totals

    return replacing


def _range_tops(trees: list[Tree], width: int) -> list[np.ndarray]:
    """For each column, the top of each range of values that the trees tell apart, with NaN last."""
    nodes = np.concatenate([tree.nodes.view(np.uint8) for tree in trees]).view(trees[0].nodes.dtype)
    tested, tops = np.where(nodes["left"] < 0, -1, nodes["column"]), []
    for splits in (nodes[tested == column] for column in range(width)):
        codes = splits["codes"].max(initial=0)
        edges = np.nextafter(np.arange(codes + 1), -1) if codes else splits["threshold"]
        tops.append(np.unique(np.append(edges, [np.inf, np.nan])))
    return tops


def _by_bits(trees: list[Tree], matrix: np.ndarray, words: np.ndarray, tops: list[np.ndarray]) -> Replacing:
    starts, all_tops = np.cumsum([0, *map(len, tops)]), np.concatenate(tops)
    bits, leaves = np.full((starts[-1], words.sum()), ~np.uint64(0)), np.zeros((words.sum(), 65))
    for tree, start, stop in zip(trees, words.cumsum() - words, words.cumsum(), strict=True):
        loops.tabulate(*tree, all_tops, starts, bits[:, start:stop], leaves[start:stop])

    def ranges_of(columns: np.ndarray, values: np.ndarray, each: Callable) -> np.ndarray:
        found = each(
            lambda i: starts[columns[i]] + tops[columns[i]].searchsorted(values[:, i]), range(len(columns))
        )
        return np.array(list(found), np.int32).reshape(values.T.shape).T.copy()

    ranges = ranges_of(np.arange(len(tops)), matrix, on_threads)

    def replacing(columns: np.ndarray, values: np.ndarray | None) -> Callable:
        kept = np.setdiff1d(np.arange(len(tops)), columns)
        new = ranges.take(columns, axis=1) if values is None else ranges_of(columns, values, map)

        def totals(run: slice, picks: np.ndarray) -> np.ndarray:
            total = np.empty(picks.shape)
            loops.sum_leaves(bits, leaves, ranges[run], kept, new, picks, total)
            return total

        return totals

    return replacing

"""Exact, path-dependent SHAP values from the tables of nodes."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from helpers.trees import loops
from helpers.trees.nodes import Tree
from helpers.trees.threads import on_threads, slices

BLOCK = 128  # rows that go through a node together: few enough for the processor's cache
ROWS_AT_ONCE, NODES_AT_ONCE = 2048, 50_000  # for a thread, which can't be interrupted meanwhile


def tree_shap(
    trees: list[Tree], owners: np.ndarray, width: int, matrix: np.ndarray, advance: Callable
) -> tuple[np.ndarray, float]:
    """A value for each row of `matrix` and each of `width` features, and the base value."""

    def explain_part(part: tuple[slice, slice]) -> tuple[np.ndarray, float]:
        rows, base = matrix[part[0]], 0.0
        size = min(BLOCK, len(rows))
        padded = np.resize(rows, (-(-len(rows) // size), size, rows.shape[1]))
        blocks, shap = (
            padded.transpose(0, 2, 1).astype(float, order="C"),
            np.zeros((len(padded), width, size)),
        )
        for nodes, members in trees[part[1]]:
            places, share = np.zeros((len(nodes), 3), np.int64), np.zeros(len(nodes))
            features, mean = loops.trace_paths(nodes, owners, places, share)
            loops.add_shap(nodes, members, owners, places, share, _points(features), blocks, shap)
            base += mean
        return shap.transpose(0, 2, 1).reshape(-1, width)[: len(rows)], base

    groups = slices(len(trees), NODES_AT_ONCE // max(len(tree.nodes) for tree in trees))
    parts = list(product(slices(len(matrix), ROWS_AT_ONCE), groups))
    values, base = np.zeros((len(matrix), width)), 0.0
    for (run, _), (found, mean) in zip(parts, on_threads(explain_part, parts), strict=True):
        values[run] += found
        base += mean if run.start == 0 else 0
        advance(len(found) / len(groups))
    return values, base


@cache
def _points(features: int) -> np.ndarray:
    """Places between 0 and 1, and their weights, that integrate a polynomial of degree `features` - 1."""
    places, weights = np.polynomial.legendre.leggauss(max(1, (features + 1) // 2))
    return np.column_stack([(places + 1) / 2, weights / 2])

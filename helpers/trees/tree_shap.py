"""Exact, path-dependent SHAP values from the tables of nodes."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from helpers.trees import loops
from helpers.trees.reading import Trees
from helpers.trees.threads import CELLS_AT_ONCE, on_threads, slices

BLOCK = 128  # rows that go through a node together: few enough for the processor's cache
ROWS_AT_ONCE, NODES_AT_ONCE = 2048, 50_000  # for a thread, which can't be interrupted meanwhile


def tree_shap(trees: Trees, rows: pd.DataFrame, advance: Callable) -> tuple[np.ndarray, float, str]:
    """A value for each row and feature, their base and their scale. Every row is compared with `predict`."""
    values = np.empty(rows.shape)
    for run in slices(len(rows), CELLS_AT_ONCE // len(trees.owners) // len(trees.sums)):
        found = _explain(trees, trees.encode(rows.iloc[run]), rows.shape[1], advance)
        values[run], base = found[0, :, :-1], found[0, 0, -1]
        size = np.abs(found).max() if trees.scale == "identity" else 0
        if not trees.reproduces(found.sum(axis=2), rows.iloc[run], size):
            raise ValueError(
                "These SHAP values don't add up to the model's own predictions, so its trees were misread. "
                "With reference=some_rows, SHAP needs only predict."
            )
    return values, base, trees.scale


def _explain(trees: Trees, matrix: np.ndarray, width: int, advance: Callable) -> np.ndarray:
    """Sums by rows by features, with the base value after the last feature."""

    def explain_part(run: slice, which: int, group: slice) -> tuple:
        rows, size = matrix[run], min(BLOCK, run.stop - run.start)
        blocks = np.resize(rows, (-(-len(rows) // size), size, rows.shape[1])).mT.astype(float, order="C")
        shap = np.zeros((len(blocks), width + 1, size))
        for nodes, members in trees.sums[which][group]:
            paths = np.zeros(len(nodes), loops.PATH)
            shap[:, -1] += loops.trace_paths(nodes, trees.owners, paths)
            points, slots = _points(paths["features"].max()), paths["slot"].max() + 2
            flow, passes = np.ones((slots, len(points), size)), np.ones((slots, size))
            loops.add_shap(nodes, members, trees.owners, paths, points, blocks, flow, passes, shap)
        return run, which, shap.mT.reshape(-1, width + 1)[: len(rows)]

    groups = slices(len(trees.sums[0]), NODES_AT_ONCE // max(len(nodes) for nodes, _ in trees.sums[0]))
    parts = list(product(slices(len(matrix), ROWS_AT_ONCE), range(len(trees.sums)), groups))
    values = np.zeros((len(trees.sums), len(matrix), width + 1))
    for run, which, found in on_threads(explain_part, *zip(*parts, strict=True)):
        values[which, run] += found
        advance(len(matrix) / len(parts))
    return values


@cache
def _points(features: int) -> np.ndarray:
    """Places between 0 and 1, and their weights, that integrate a polynomial of degree `features` - 1."""
    places, weights = np.polynomial.legendre.leggauss(max(1, (features + 1) // 2))
    return np.column_stack([(places + 1) / 2, weights / 2])

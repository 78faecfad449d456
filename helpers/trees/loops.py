"""The compiled loops. Importing this module compiles them, or loads them from numba's cache."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import boolean, float64, int32, int64, uint64
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import ndarray

from helpers.trees.nodes import NODE

TREE = numba.from_dtype(NODE)[::1], boolean[::1]
FLOATS, MATRIX, CUBE, WHOLE = float64[::1], float64[:, ::1], float64[:, :, ::1], int64[::1]


def compiled(*types: Any) -> Callable[[Callable], Callable]:
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "arcp"}}

    def compile(loop: Callable) -> Callable:
        try:
            return numba.njit(types, cache=True, **options)(loop)
        except (RuntimeError, OSError):  # there is nowhere to write the cache
            return numba.njit(types, **options)(loop)

    return compile


@numba.njit(inline="always")
def goes_left(node: Any, members: ndarray, x: float) -> bool:
    if node.codes > 0 and x == x:
        return 0 <= x < node.codes and members[node.first + int(x)]
    return (x <= node.threshold) | ((x != x) & (node.missing_left != 0))


@compiled(*TREE, MATRIX, FLOATS)
def add_leaves(nodes: ndarray, members: ndarray, matrix: ndarray, total: ndarray) -> None:
    """Add a deep tree's predictions. Many rows go down a level in turn, so none waits for memory."""
    at, rows = np.empty(256, np.uint32), np.empty(256, np.uint32)
    for start in range(0, len(matrix), 256):
        going = min(256, len(matrix) - start)
        for i in range(going):
            at[i], rows[i] = 0, start + i
        while going:
            going, before = 0, going
            for i in range(before):
                node, row = nodes[at[i]], rows[i]
                is_split = node.left >= 0
                x = matrix[row, np.uint32(node.column * is_split)]
                total[row] += node.value * (not is_split)
                at[going] = node.right + (node.left - node.right) * goes_left(node, members, x)
                rows[going] = row
                going += is_split


@compiled(*TREE, FLOATS, WHOLE, uint64[:, :], MATRIX)
def tabulate(
    nodes: ndarray, members: ndarray, tops: ndarray, starts: ndarray, bits: ndarray, values: ndarray
) -> None:
    """Give each leaf a bit and note its value. For each range of each column, clear the leaves that it rules out."""
    below = np.empty(len(nodes), np.uint64)
    for word in range(len(values)):
        leaf = -64 * word
        for n in range(len(nodes) - 1, -1, -1):
            node, below[n] = nodes[n], 0
            if node.left >= 0:
                below[n] = below[node.left] | below[node.right]
                for b in range(starts[node.column], starts[node.column + 1] if below[n] else 0):
                    bits[b, word] &= ~below[node.right if goes_left(node, members, tops[b]) else node.left]
            else:
                if 0 <= leaf < 64:
                    below[n], values[word, leaf] = 1 << leaf, node.value
                leaf += 1
        for b in range(starts[1]):  # pruning can leave behind leaves to which no path leads
            bits[b, word] &= below[0]


@compiled(uint64[:, ::1], MATRIX, int32[:, ::1], WHOLE, int32[:, ::1], int64[:, ::1], MATRIX)
def sum_leaves(
    bits: ndarray,
    values: ndarray,
    ranges: ndarray,
    kept: ndarray,
    new: ndarray,
    picks: ndarray,
    totals: ndarray,
) -> None:
    """Predict with small trees: AND the bits of a row's ranges, and one leaf of each tree is left.

    The `kept` columns are done once for all the copies of a row. The idea is QuickScorer's (Lucchese and others, 2015).
    """
    possible, reached = np.empty(len(values), np.uint64), np.empty(len(values), np.uint64)
    for row in range(len(ranges)):
        for word in range(len(values)):
            possible[word] = -1
        for column in kept:
            b = ranges[row, column]
            for word in range(len(values)):
                possible[word] &= bits[b, word]
        for copy in range(len(picks)):
            for word in range(len(values)):
                reached[word] = possible[word]
            for column in range(new.shape[1]):
                b = new[picks[copy, row], column]
                for word in range(len(values)):
                    reached[word] &= bits[b, word]
            total = 0.0
            for word in range(len(values)):
                total += values[word, trailing_zeros(reached[word])]  # 64 if no bit is left
            totals[copy, row] = total


@compiled(TREE[0], WHOLE, int64[:, ::1], FLOATS)
def trace_paths(nodes: ndarray, owners: ndarray, places: ndarray, share: ndarray) -> tuple[int, float]:
    """Prepare a tree for `add_shap`. Give the most features on any path, and the tree's mean value.

    A node's `places` are its slot (two a level), its parent, and the last node on its path that was entered by
    a test of the feature that it tests itself, or else the root. Its `share` is the part of the training
    data that passes its path's tests of the feature that it was entered by.
    """
    features, reach, most, mean = np.zeros(len(nodes), np.int64), np.zeros(len(nodes)), 0, 0.0
    reach[0] = share[0] = 1
    for n in range(len(nodes)):
        node, above = nodes[n], n
        if node.left < 0:
            most, mean = max(most, features[n]), mean + reach[n] * node.value
            continue
        while above and owners[nodes[places[above, 1]].column] != owners[node.column]:
            above = places[above, 1]
        places[n, 2], weight = above, nodes[node.left].weight + nodes[node.right].weight
        for side, child in enumerate((node.left, node.right)):
            part = nodes[child].weight / weight if weight else 0.5
            places[child, 0], places[child, 1] = places[n, 0] // 2 * 2 + 2 + side, n
            share[child], reach[child], features[child] = (
                share[above] * part,
                reach[n] * part,
                features[n] + (above == 0),
            )
    return most, mean


@compiled(*TREE, WHOLE, int64[:, ::1], FLOATS, MATRIX, CUBE, CUBE)
def add_shap(
    nodes: ndarray,
    members: ndarray,
    owners: ndarray,
    places: ndarray,
    share: ndarray,
    points: ndarray,
    blocks: ndarray,
    shap: ndarray,
) -> None:
    """Add one tree's SHAP values. `blocks` and `shap` are blocks by columns (or features) by rows.

    Let each feature be known with probability q, and otherwise follow the training data. A Shapley value is
    the integral over q of what knowing that feature adds, which a few Gauss-Legendre `points` give exactly.
    Going down, `flow` is the chance of reaching a node. Coming up, it is that times the value to expect there.
    """
    slots, rows = places[:, 0].max() + 1, blocks.shape[2]
    flow, passes, stack = (
        np.ones((slots, len(points), rows)),
        np.ones((slots, rows)),
        np.zeros(slots + 1, np.int64),
    )
    for block in range(len(blocks)):
        for i in range(len(points)):
            for r in range(rows):
                flow[0, i, r] = 1
        stack[0], height = 0, int(nodes[0].left >= 0)
        while height:
            height -= 1
            n = stack[height] if stack[height] >= 0 else ~stack[height]  # ~n stands for the way back up
            node, here, above = nodes[n], places[n, 0], places[places[n, 2], 0]
            left, right, z = places[node.left, 0], places[node.right, 0], share[places[n, 2]]
            z_left, z_right = share[node.left], share[node.right]
            if stack[height] >= 0:
                column, threshold, missing_left = node.column, node.threshold, node.missing_left != 0
                if node.codes > 0:
                    for r in range(rows):
                        passes[left, r] = passes[above, r] * goes_left(
                            node, members, blocks[block, column, r]
                        )
                else:  # the same test, in a form that compiles to vector instructions
                    for r in range(rows):
                        x = blocks[block, column, r]
                        passes[left, r] = (
                            passes[above, r] if (x <= threshold) | ((x != x) & missing_left) else 0.0
                        )
                for r in range(rows):
                    passes[right, r] = passes[above, r] - passes[left, r]
                unknown = z_left / z if z else 0.0
                for i in range(len(points)):
                    known = points[i, 0] / (z + (1 - z) * points[i, 0])  # given that the row got this far
                    for r in range(rows):
                        whole = flow[here, i, r]
                        part = whole * (unknown + known * (passes[left, r] - unknown * passes[above, r]))
                        flow[left, i, r], flow[right, i, r] = part, whole - part
                stack[height] = ~n
                height += 1
                for child in (node.left, node.right):
                    stack[height] = child
                    height += nodes[child].left >= 0
            else:
                feature = owners[node.column]
                v_left = nodes[node.left].value if nodes[node.left].left < 0 else 1.0
                v_right = nodes[node.right].value if nodes[node.right].left < 0 else 1.0
                for i in range(len(points)):
                    q, weight = points[i, 0], points[i, 1] / (1 - points[i, 0])
                    old = weight / (z + (1 - z) * q)
                    new_left, new_right = (
                        weight / (z_left + (1 - z_left) * q),
                        weight / (z_right + (1 - z_right) * q),
                    )
                    for r in range(rows):
                        one, other = v_left * flow[left, i, r], v_right * flow[right, i, r]
                        flow[here, i, r] = one + other
                        shap[block, feature, r] += passes[left, r] * (
                            one * new_left - (one + other) * old
                        ) + passes[right, r] * (other * new_right - (one + other) * old)

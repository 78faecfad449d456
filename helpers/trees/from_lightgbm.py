"""Read a LightGBM model from its text form, which stops at the best iteration as `predict` does."""

from typing import Any

import numpy as np

from helpers.estimators import booster_of, lightgbm_header
from helpers.trees.nodes import Reading, Tree, Unreadable, make_tree, with_codes

SCALES = {"poisson": "log", "gamma": "log", "tweedie": "log", "multiclass": "score"}
SCALES |= {"binary": "logit", "multiclassova": "logit", "cross_entropy": "logit"}


def read(model: Any, position: int) -> Reading:
    booster = booster_of(model)
    header, text = lightgbm_header(booster), booster.model_to_string().partition("end of trees")[0]
    objective, *options = header.get("objective", "custom").split()
    if "sqrt" in options or objective == "cross_entropy_lambda" or "\nis_linear=1" in text:
        raise Unreadable
    blocks, outputs = text.split("\nTree=")[1:], int(header["num_tree_per_iteration"])
    factor = float(dict(option.split(":") for option in options).get("sigmoid", 1))
    factor /= len(blocks) / outputs if "average_output" in header else 1
    zero_is_missing: set[int] = set()
    trees = [_tree(block, factor, zero_is_missing) for block in blocks]

    def encode(data: Any) -> np.ndarray:
        matrix = with_codes(data, booster.pandas_categorical or [])
        for column in zero_is_missing:
            matrix[np.abs(matrix[:, column]) <= 1e-35, column] = np.nan
        return matrix

    return [trees[k::outputs] for k in range(outputs)], SCALES.get(objective, "identity"), encode


def _tree(block: str, factor: float, zero_is_missing: set[int]) -> Tree:
    fields = dict(line.split("=") for line in block.strip().splitlines()[1:])

    def numbers(name: str, dtype: Any = int) -> np.ndarray:
        return np.fromstring(fields.get(name, ""), dtype, sep=" ")

    kind, threshold, column = numbers("decision_type"), numbers("threshold", float), numbers("split_feature")
    is_category, missing = (
        kind & 1 == 1,
        kind >> 2,
    )  # missing is 0 if NaN counts as zero, 1 if zero is missing
    zero_is_missing.update(column[(missing == 1) & ~is_category])
    bounds = 32 * np.append(numbers("cat_boundaries"), [0, 0])
    which = np.where(is_category, threshold, 0).astype(int)
    splits = {"column": column, "threshold": threshold, "first": bounds[which]}
    splits["codes"] = np.diff(bounds)[which] * is_category
    splits["missing_left"] = ~is_category & np.where(missing == 0, threshold >= 0, kind & 2 == 2)
    for side in ("left", "right"):  # its leaves are numbered -1, -2 and so on. Here they follow the splits.
        splits[side] = np.where((child := numbers(f"{side}_child")) < 0, len(kind) + ~child, child)
    return make_tree(
        np.unpackbits(numbers("cat_threshold", "<u4").view(np.uint8), bitorder="little"),
        **{name: np.append(values, np.full(len(kind) + 1, -1)) for name, values in splits.items()},
        value=np.append(np.zeros(len(kind)), factor * numbers("leaf_value", float)),
        weight=np.append(numbers("internal_count"), numbers("leaf_count")) if len(kind) else 1,
    )

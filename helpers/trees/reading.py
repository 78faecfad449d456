"""Open a tree model, and express it in the caller's columns and for the class that is explained."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from helpers.estimators import classes_of, predict, steps_of
from helpers.trees import from_lightgbm, from_sklearn, from_xgboost
from helpers.trees.nodes import Tree, Unreadable
from helpers.trees.pipelines import trace, transform
from helpers.trees.threads import CELLS_AT_ONCE, slices

TRIAL_ROWS = 200
READERS = {"sklearn": from_sklearn.read, "lightgbm": from_lightgbm.read, "xgboost": from_xgboost.read}
FROM_SCALE = {"identity": np.asarray, "log": np.exp, "logit": expit, "score": lambda x: softmax(x, axis=0)}


@dataclass(frozen=True)
class Trees:
    """A model as two parts: `encode` turns rows into a matrix of numbers, and trees test the matrix."""

    encode: Callable[[pd.DataFrame], np.ndarray]
    owners: np.ndarray  # for each column of the matrix, the position of the caller's column behind it
    sums: list[list[Tree]]  # one sum of trees, or on the scale "score" one a class, the explained class first
    scale: str
    reproduces: Callable  # whether some totals of the sums give what the model predicts for some rows


def mixed(rows: pd.DataFrame, sources: np.ndarray) -> pd.DataFrame:
    """New rows, whose column j comes from the rows at the positions `sources[j]`. Dtypes are kept."""
    columns = [rows.iloc[:, j].iloc[source].reset_index(drop=True) for j, source in enumerate(sources)]
    return pd.concat(columns, axis=1)


def read_trees(estimator: Any, label: Hashable, X: pd.DataFrame) -> Trees:
    """The trees of an estimator that takes rows like `X`."""
    *steps, final = steps_of(estimator)
    # A subclass with a `predict` of its own may do anything after asking its trees.
    library = str(getattr(getattr(final, "predict_proba", final.predict), "__module__", "")).split(".")[0]
    if library not in READERS or (owners := trace(steps, list(range(X.shape[1])), set())) is None:
        raise Unreadable
    position = (classes_of(estimator) or [None]).index(label)
    try:
        sums, scale, encode_last = READERS[library](final, position)
    except (AttributeError, LookupError) as error:  # a model or a version that the reader doesn't know
        raise Unreadable from error
    if len(sums) > 1:
        sums = sums[position:] + sums[:position] if scale == "score" else [sums[position]]
    elif scale == "logit" and label is not None and position == 0:
        for nodes, _ in sums[0]:  # the trees give the log-odds of the second class
            nodes["value"] *= -1
    # XGBoost takes what a sparse matrix leaves out for missing, and adds up in 32 bits.
    absent, precision = (np.nan, 2e-5) if library == "xgboost" else (0.0, 1e-7)

    def encode(rows: pd.DataFrame) -> np.ndarray:
        runs = slices(len(rows), CELLS_AT_ONCE // len(owners))
        return np.vstack([encode_last(transform(estimator, rows.iloc[run], absent)) for run in runs])

    def reproduces(totals: list[np.ndarray], rows: pd.DataFrame, size: float = 0) -> bool:
        ours, theirs = FROM_SCALE[scale](totals)[0], predict(estimator, rows, label)
        return np.allclose(ours, theirs, rtol=0, atol=precision * max(size, np.abs(theirs).max()))

    # Swapped columns would still add up. So mix each column differently, and see that its numbers follow it.
    sample = X.iloc[np.linspace(0, len(X) - 1, TRIAL_ROWS, dtype=int)]
    sources = np.random.RandomState(0).randint(TRIAL_ROWS, size=sample.shape)
    expected = np.take_along_axis(encode(sample), sources[:, owners], axis=0)
    if not np.allclose(encode(mixed(sample, sources.T)), expected, equal_nan=True):
        raise Unreadable
    return Trees(encode, np.array(owners), sums, scale, reproduces)

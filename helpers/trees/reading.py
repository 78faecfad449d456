"""Open a tree model, and express it in the caller's columns and for the class that is explained."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from helpers.estimators import classes_of, predict, steps_of
from helpers.trees import from_lightgbm, from_sklearn, from_xgboost
from helpers.trees.nodes import Ensemble, Unreadable
from helpers.trees.pipelines import trace, transform
from helpers.trees.threads import CELLS_AT_ONCE, slices

TRIAL_ROWS = 200
MOST_CELLS = 40_000_000  # rows times encoded columns
READERS = {"sklearn": from_sklearn.read, "lightgbm": from_lightgbm.read, "xgboost": from_xgboost.read}
# For each scale, the way from totals (sums by rows) to predictions. The class that is explained comes first.
TO_PREDICTION = {
    "identity": lambda totals: totals[0],
    "log": lambda totals: np.exp(totals[0]),
    "logit": lambda totals: expit(totals[0]),
    "score": lambda totals: softmax(totals, axis=0)[0],
}


@dataclass(frozen=True)
class Trees:
    """A model as two parts: steps that turn rows into a matrix of numbers, and trees that test the matrix."""

    estimator: Any
    label: Hashable
    ensemble: Ensemble
    owners: np.ndarray  # for each column of the matrix, the position of the caller's column behind it

    def encode(self, rows: pd.DataFrame) -> np.ndarray:
        runs = slices(len(rows), CELLS_AT_ONCE // len(self.owners))
        return np.vstack([self.ensemble.encode(transform(self.estimator, rows.iloc[run])) for run in runs])

    def predicting(self, rows: pd.DataFrame) -> Callable:
        """A route for `what_if`: encode the rows once, and change the matrix instead of the rows."""
        from helpers.trees.predicting import sum_of  # loads numba

        if len(rows) * len(self.owners) > MOST_CELLS:
            raise Unreadable
        matrix = self.encode(rows)
        sums = [sum_of(trees, matrix) for trees in self.ensemble.sums]

        def route(values: pd.DataFrame) -> Callable:
            columns, new = (
                np.flatnonzero(np.isin(self.owners, rows.columns.get_indexer(values.columns))),
                None,
            )
            if not values.equals(rows[values.columns]):
                carriers = rows.iloc[np.zeros(len(values), int)].set_axis(
                    values.index
                )  # only whole rows can be encoded
                carriers[values.columns] = values
                new = self.encode(carriers)[:, columns]
            totals = [replacing(columns, new) for replacing in sums]
            return lambda run, picks: TO_PREDICTION[self.ensemble.scale]([one(run, picks) for one in totals])

        sample = np.linspace(0, len(rows) - 1, TRIAL_ROWS).astype(int)
        ours = route(rows)(slice(0, 1), sample[:, None]).ravel()
        if not agrees(ours, predict(self.estimator, rows.iloc[sample], self.label), self.ensemble.precision):
            raise Unreadable
        return route

    def shap(self, rows: pd.DataFrame, advance: Callable) -> tuple[np.ndarray, float, str]:
        """Each row's SHAP values, their base and their scale. Every row is compared with `predict`."""
        from helpers.trees.tree_shap import tree_shap  # loads numba

        values, sums, scale = np.empty(rows.shape), self.ensemble.sums, self.ensemble.scale
        for run in slices(len(rows), CELLS_AT_ONCE // len(self.owners) // len(sums)):
            matrix = self.encode(rows.iloc[run])
            found = [
                tree_shap(trees, self.owners, rows.shape[1], matrix, lambda done: advance(done / len(sums)))
                for trees in sums
            ]
            values[run], base = found[0]
            ours = TO_PREDICTION[scale]([start + parts.sum(axis=1) for parts, start in found])
            size = abs(base) + np.abs(values[run]).max() if scale == "identity" else 0
            if not agrees(
                ours, predict(self.estimator, rows.iloc[run], self.label), self.ensemble.precision, size
            ):
                raise ValueError(
                    "These SHAP values don't add up to the model's own predictions, so its trees were misread. "
                    "With reference=some_rows, SHAP needs only predict."
                )
        return values, base, scale


def agrees(ours: np.ndarray, theirs: np.ndarray, precision: float, size: float = 0) -> bool:
    """Whether two sets of predictions differ by no more than rounding, in sums of terms of that size."""
    return np.allclose(ours, theirs, rtol=0, atol=precision * max(size, np.abs(theirs).max()))


def read_trees(estimator: Any, label: Hashable, X: pd.DataFrame) -> Trees:
    """The trees of an estimator that takes rows like `X`."""
    *steps, final = steps_of(estimator)
    # A subclass with a `predict` of its own may do anything after asking its trees.
    method = getattr(final, "predict_proba", final.predict)
    reader, owners = (
        READERS.get(str(getattr(method, "__module__", "")).split(".")[0]),
        trace(steps, list(range(X.shape[1])), set()),
    )
    if reader is None or owners is None:
        raise Unreadable
    position = (classes_of(estimator) or [None]).index(label)
    try:
        ensemble = reader(final, position)
    except (AttributeError, LookupError) as error:  # the library has changed what it keeps private
        raise Unreadable from error
    if ensemble.scale not in TO_PREDICTION:
        raise Unreadable
    if len(ensemble.sums) > 1:
        sums = ensemble.sums[position:] + ensemble.sums[:position]
        ensemble = replace(ensemble, sums=sums if ensemble.scale == "score" else sums[:1])
    elif ensemble.scale == "logit" and label is not None and position == 0:
        for tree in ensemble.sums[0]:  # the trees give the log-odds of the second class
            tree.nodes["value"] *= -1
    trees = Trees(estimator, label, ensemble, np.array(owners)[ensemble.column_order])

    # Swapped columns would still add up. So mix each column differently, and see that its numbers follow it.
    sample = X.iloc[np.linspace(0, len(X) - 1, TRIAL_ROWS).astype(int)]
    sources = np.random.RandomState(0).randint(TRIAL_ROWS, size=sample.shape)
    mixed = {name: sample[name].iloc[sources[:, i]].reset_index(drop=True) for i, name in enumerate(X)}
    expected = np.take_along_axis(trees.encode(sample), sources[:, trees.owners], axis=0)
    if not np.allclose(trees.encode(pd.DataFrame(mixed)), expected, rtol=1e-6, atol=0, equal_nan=True):
        raise Unreadable
    return trees

"""A model together with rows that it has not seen, which is what an honest explanation needs."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.model_selection import KFold
from sklearn.utils.validation import check_is_fitted

from helpers.algorithms import make_estimator
from helpers.arguments import as_column, as_dates, as_numbers, as_pandas, holds_numbers, require_count, select
from helpers.estimators import classes_of, each_warning_once, fitted_columns, predict

Period = tuple[pd.Timestamp, pd.Timestamp]
UNKNOWN = (pd.NaT, pd.NaT)


@dataclass(frozen=True, eq=False, repr=False)
class Fold:
    """A fitted estimator and the rows `X`, `y` held out from it. Each period is a first and a last date."""

    estimator: BaseEstimator
    X: pd.DataFrame
    y: np.ndarray
    trained: Period | None = None
    held_out: Period | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `explain` takes. Make one with `train_model` or `holdout`.

    Curves and SHAP describe `estimator`, by default on the rows `X`. Importance is measured on `folds`.
    For a classifier, `label` is the class whose probability is explained, and a fold's `y` is 1 for that class.
    """

    estimator: BaseEstimator
    X: pd.DataFrame
    folds: tuple[Fold, ...]
    label: Hashable | None = None

    @property
    def features(self) -> list[Hashable]:
        """The columns that the estimator takes, in its order."""
        return list(self.X.columns)

    def select(self, rows: pd.DataFrame, what: str = "rows") -> pd.DataFrame:
        """The model's columns of `rows`, found by name."""
        return select(rows, self.features, what)

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's forecast, or probability of `label`. Columns are found by name, and others ignored."""
        return predict(self.estimator, self.select(rows), self.label)

    def fold_dates(self) -> pd.DataFrame:
        """One row a fold, numbered from 1: the dates it was trained on and those held out, ends included."""
        dates = [(*(f.trained or UNKNOWN), *(f.held_out or UNKNOWN), len(f.X)) for f in self.folds]
        columns = ["train_start", "train_end", "held_out_start", "held_out_end", "held_out_rows"]
        return pd.DataFrame(dates, pd.RangeIndex(1, len(dates) + 1, name="fold"), columns).reset_index()

    def __repr__(self) -> str:
        name = type(self.estimator).__name__ + ("" if self.label is None else f", label={self.label!r}")
        return f"Model({name}, rows={len(self.X):,}, features={self.X.shape[1]}, folds={len(self.folds)})"


def holdout(estimator: BaseEstimator, X: pd.DataFrame, y: ArrayLike, *, label: Hashable = None) -> Model:
    """Pair a fitted estimator with rows `X` that it has not seen, and their actual values `y`.

    The estimator is never refitted. If it was fitted on a DataFrame, its columns are found in `X` by name.
    Of a classifier, what is explained is the probability of `label`: by default its second class.
    """
    _require_estimator(estimator)
    if isinstance(estimator, BaseEstimator):
        check_is_fitted(estimator, msg="The estimator is not fitted. Call its fit first, or use train_model.")
    X = as_pandas(X)
    names = fitted_columns(estimator, list(getattr(X, "columns", [])))
    if isinstance(X, np.ndarray) and names is None:  # rows without labels can only go by position
        X, y = pd.DataFrame(X).add_prefix("x"), np.asarray(y)
    X = select(X, names or list(getattr(X, "columns", [])), "X").copy()
    label, actual = _target(classes_of(estimator), label, y, "The target y")
    predict(estimator, X.head(2), label)  # a model that can't take these rows should say so now
    if len(actual) != len(X):
        raise ValueError(f"X and y have unequal lengths, {len(X):,} and {len(actual):,}. Use the same rows.")
    index = y.index if isinstance(y, pd.Series | pd.DataFrame) else X.index
    if not index.equals(X.index) and index.to_flat_index().isin(X.index.to_flat_index()).all():
        raise ValueError(
            "X and y have the same index labels in different orders. Pass y.loc[X.index] to match them by "
            "label, or y.to_numpy() to match them by position."
        )
    return Model(estimator, X, (Fold(estimator, X, actual),), label)


@each_warning_once()
def train_model(
    data: pd.DataFrame,
    target: str,
    features: Iterable[str],
    *,
    algorithm: str | BaseEstimator = "boosting",
    k: int = 3,
    time: str | None = "date",
    horizon: int = 7,
    label: Hashable | None = None,
) -> Model:
    """Fit a model of `target` on all of `data`, and once more for each of `k` folds.

    algorithm
        "boosting" (Poisson loss unless a target is negative), "forest" or "linear", each of which takes
        text columns and missing values; or any scikit-learn estimator, which is cloned.
    time
        The column of dates. They are cut into k + 1 blocks, and each block but the first is held out from
        a model trained on earlier days. With `None`, the folds are shuffled with a fixed seed.
    horizon
        How many days ahead forecasts are made. That many days are left out before each held-out block.
    label
        For a classifier, the class whose probability is explained, as in `holdout`.
    """
    features = [features] if isinstance(features, str) else list(features)
    X, what = select(data := as_pandas(data), features, "the data").copy(), f"The target {target!r}"
    actual = select(data, [target], "the data")[target]
    require_count(k, "k", least=2 if time is None else 1)
    require_count(horizon, "horizon", least=0)
    if not features:
        raise ValueError("features is empty. Name at least one column to predict from.")
    if target in features:
        raise ValueError(f"The target {target!r} is among the features, which leaks the answer. Remove it.")
    classifies = isinstance(algorithm, BaseEstimator) and is_classifier(algorithm)
    classes = np.unique(as_column(actual, what)).tolist() if classifies else None
    label, y = _target(classes, label, actual, what)
    if X.columns.has_duplicates:
        raise ValueError(f"features names {X.columns[X.columns.duplicated()][0]!r} more than once.")
    unfitted = make_estimator(algorithm, X, y) if isinstance(algorithm, str) else algorithm
    _require_estimator(unfitted)

    def fit(rows: np.ndarray | slice, which: str) -> BaseEstimator:
        if not y[rows].any():
            value = f"other than {label!r}" if classifies else "zero"
            raise ValueError(f"{what} is {value} in {which}, so there is nothing to learn.")
        seen = X.iloc[rows].copy()
        if algorithm == "boosting":  # it refuses a column with no number at all, such as a lag early on
            seen[[name for name in features if holds_numbers(X[name]) and seen[name].isna().all()]] = 0.0
        return clone(unfitted).fit(seen, actual.iloc[rows] if classifies else y[rows])

    splits = list(_shuffled(X, k) if time is None else _in_time(data, time, k, horizon))
    estimator, folds = fit(slice(None), "every row"), []
    for number, (seen, unseen, *periods) in enumerate(splits, start=1):
        fitted = fit(seen, f"every training row of fold {number}")
        folds.append(Fold(fitted, X.iloc[unseen], y[unseen], *periods))
    return Model(estimator, X, tuple(folds), label)


def _shuffled(X: pd.DataFrame, k: int) -> Iterator[tuple]:
    if k > len(X):
        raise ValueError(f"{len(X)} rows are too few for {k} folds. Lower k, or use more rows.")
    return KFold(k, shuffle=True, random_state=0).split(X)


def _in_time(data: pd.DataFrame, time: str, k: int, horizon: int) -> Iterator[tuple]:
    """Each fold's training and held-out rows, and the period of each. A day is never split between the two."""
    otherwise = "or pass time=None if the rows have no order in time."
    if time not in data.columns:
        raise ValueError(f"There is no column {time!r}. Name the column of dates with time=..., {otherwise}")
    dates = as_dates(select(data, [time], "the data")[time]).dt.tz_localize(None).dt.normalize()
    days = pd.DatetimeIndex(dates.unique()).sort_values()
    block = len(days) // (k + 1)
    for start in len(days) - block * np.arange(k, 0, -1):
        if not block or not len(seen := days[days < days[start] - pd.Timedelta(days=horizon)]):
            raise ValueError(
                f"{len(days)} different dates are too few for {k} folds with a gap of {horizon} days. "
                f"Use a longer period or a lower k, {otherwise}"
            )
        periods = [(seen[0], seen[-1]), (days[start], days[start + block - 1])]
        yield *(np.flatnonzero(dates.between(*period)) for period in periods), *periods


def _target(classes: list | None, label: Hashable, y: ArrayLike, what: str) -> tuple[Hashable, np.ndarray]:
    """The class to explain, if any, and `y` as numbers: for a classifier, 1 where it is that class."""
    if classes is None:
        if label is not None:
            raise ValueError("label names one of a classifier's classes, but this estimator is a regressor.")
        return None, as_numbers(y, what).copy()
    if len(classes) < 2 or np.ndim(classes[0]):
        raise ValueError("The classifier must have one output, with at least two classes.")
    label = classes[1] if label is None else label
    if label not in classes:
        raise ValueError(f"The classifier has no class {label!r}. Its classes are {classes}.")
    actual = as_column(y, what).tolist()
    if unknown := set(actual) - set(classes):
        raise ValueError(f"{what} holds {unknown.pop()!r}, but the classifier's classes are {classes}.")
    return label, np.array([one == label for one in actual], dtype=float)


def _require_estimator(estimator: object) -> None:
    if isinstance(estimator, Model):
        raise TypeError("Expected an estimator, but got a Model. Pass its .estimator.")
    if isinstance(estimator, type):
        raise TypeError(f"{estimator.__name__} is a class. Make one with {estimator.__name__}().")
    if not hasattr(estimator, "predict"):
        raise TypeError(f"Expected an estimator with a predict method, but got {type(estimator).__name__}.")
    classifies = isinstance(estimator, BaseEstimator) and is_classifier(estimator)
    if classifies and not hasattr(estimator, "predict_proba"):
        raise TypeError(
            f"This {type(estimator).__name__} gives no probabilities, which are what is explained. "
            "Wrap it in scikit-learn's CalibratedClassifierCV."
        )

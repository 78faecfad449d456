"""Permutation importance: how much worse the forecasts of held-out rows get when a column is shuffled."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from helpers.explaining.what_if import MOST_HELD, Predict, progress_bar, what_if
from helpers.metrics import Metric, checked_loss
from helpers.models import Model

_rankings: WeakKeyDictionary[Model, tuple[tuple, list[Hashable]]] = WeakKeyDictionary()


def shuffle_costs(
    predict: Predict, X: pd.DataFrame, loss: Callable, groups: list[tuple], orders: np.ndarray
) -> Iterator[tuple[tuple, float]]:
    """The loop of lesson 02: score the rows as they are, then again with each column in each new order."""
    (forecast,) = predict(X[[]], orders[:1])  # with no column replaced
    before = loss(forecast)
    for columns in groups:
        for forecast in predict(X[list(columns)], orders):
            after = loss(forecast)
            yield columns, after - before


def shuffles(rows: int, seed: int) -> Iterator[np.ndarray]:
    """New orders for the rows, as positions: those that scikit-learn makes from the same seed."""
    random = np.random.RandomState(np.random.RandomState(seed).randint(2**31, dtype=np.int64))
    order, step = np.arange(rows), np.arange(rows)
    while True:
        random.shuffle(step)
        order = order[step]
        yield order


def single_scores(model: Model, groups: list[tuple], n_perm: int, metric: Metric, seed: int) -> pd.DataFrame:
    """The rise in `metric` for each fold, group of columns and shuffle."""
    scores, copies = [], len(groups) * n_perm
    with progress_bar("Shuffling", copies * sum(len(fold.X) for fold in model.folds)) as advance:
        for number, fold in enumerate(model.folds, start=1):
            predict = what_if(fold.estimator, model.label, fold.X, copies, advance)
            loss, orders = (
                checked_loss(metric, fold.y, f"fold {number}"),
                islice(shuffles(len(fold.X), seed), n_perm),
            )
            costs: dict[tuple, list[float]] = {group: [] for group in groups}
            while some := list(islice(orders, 1 + MOST_HELD // len(fold.X))):  # as many as fit in memory
                for group, cost in shuffle_costs(predict, fold.X, loss, groups, np.array(some)):
                    costs[group].append(cost)
            for group in groups:
                name = group[0] if len(group) == 1 else " + ".join(map(str, group))
                scores += [(name, number, i, cost) for i, cost in enumerate(costs[group], start=1)]
    return pd.DataFrame(scores, columns=["feature", "fold", "shuffle", "importance"])


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """The mean and standard deviation of each feature's scores, largest first."""
    by_feature = scores.groupby("feature", sort=False)["importance"]
    table = pd.DataFrame({"importance": by_feature.mean(), "sd": by_feature.std(ddof=0)})
    return table.sort_values("importance", ascending=False, kind="stable").reset_index()


def ranking(model: Model, n_perm: int, metric: Metric, seed: int) -> list[Hashable]:
    """The features, most important first. The last ranking is kept, as each curve and SHAP chooses by it."""
    # A few predictions tell if the estimator was refitted in between.
    settings = (n_perm, metric, seed, model.predict(model.X.head(20)).round(9).tolist())
    if model not in _rankings or _rankings[model][0] != settings:
        scores = single_scores(model, [(name,) for name in model.features], n_perm, metric, seed)
        _rankings[model] = settings, summarise(scores)["feature"].tolist()
    return _rankings[model][1]

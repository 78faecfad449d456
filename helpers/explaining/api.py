"""`explain`: five ways to ask what a model does."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from helpers.arguments import require_choice, require_columns, require_count
from helpers.estimators import each_warning_once
from helpers.explaining import curves, grids, importance
from helpers.explaining.shapley import shap_table
from helpers.metrics import Metric, log_loss, require_loss, wape
from helpers.models import Model
from helpers.trees.threads import safe_after_fork

METHODS = ("importance", "pdp", "ice", "ale", "shap")
DEFAULT_FEATURES = 5
SAMPLE = 500  # rows, for ICE and SHAP


@each_warning_once()
@safe_after_fork()
def explain(
    model: Model,
    method: str = "importance",
    features: Iterable | None = None,
    n_perm: int = 5,
    grid: int | Iterable = 20,
    *,
    rows: pd.DataFrame | None = None,
    reference: pd.DataFrame | None = None,
    metric: Metric | None = None,
    random_state: int = 0,
    detail: bool = False,
) -> pd.DataFrame:
    """Describe a model from `train_model` or `holdout`. Every method is about the model, not about causes.

    method
        "importance": the rise in `metric` when a feature is shuffled among held-out rows, largest first,
            with its standard deviation over folds and shuffles. Columns: feature, importance, sd.
        "pdp": the average prediction with a feature set to each value. Columns: feature, value, effect.
        "ice": the same for each row by itself. Columns: row, feature, value, effect.
        "ale": the average steps between neighbouring values, added up and centred on zero over the rows.
            Columns: feature, value, effect.
        "shap": each feature's part in each prediction. Columns: row, feature, value, shap, base, scale.
            A row's `base + shap.sum()` is its prediction on that `scale`, such as "log" or "logit".
    features
        By default all of them for importance, and the five most important for the rest. A tuple in the list
        is a group to shuffle together, or a pair for the PDP. SHAP sums those left out in a line "(others)".
    n_perm
        How many times each feature is shuffled in each fold.
    grid
        The most values on a curve; a category gets all of its own. PDP and ICE also take a list of values,
        or a dict with a list for each feature.
    rows
        The rows to explain, whose index labels go in `row`. By default the model's own rows, of which ICE
        and SHAP take a sample of 500.
    reference
        For SHAP, the rows to compare with. The values are then in the prediction's own units.
    metric
        A function of (actual, forecast) that is lower when better: by default WAPE, or a classifier's log loss.
    random_state
        The seed of the shuffles and of the sample.
    detail
        For importance, give every single score. Columns: feature, fold, shuffle, importance.
    """
    if not isinstance(model, Model):
        raise TypeError(
            f"explain takes a Model, but got {type(model).__name__}. For a fitted estimator, pass "
            "holdout(estimator, X, y), with rows that it has not seen."
        )
    require_choice(method, METHODS, "method")
    require_count(n_perm, "n_perm")
    require_count(random_state, "random_state", least=0)
    metric = metric if metric is not None else wape if model.label is None else log_loss
    require_loss(metric, model.folds[0].y, is_classifier=model.label is not None)
    groups = _groups(model, features, method)
    if method != "importance" and detail:
        raise ValueError(f'detail=True is for method="importance", not {method!r}.')
    if method != "shap" and reference is not None:
        raise ValueError(f'reference is for method="shap", not {method!r}.')
    if method == "importance" and rows is not None:
        raise ValueError("Importance takes no rows. Explain holdout(model.estimator, unseen_rows, actual).")

    if method == "importance":
        return importance.importance_table(model, groups, n_perm, metric, random_state, detail=detail)
    names, most = list(dict.fromkeys(sum(groups, ()))), DEFAULT_FEATURES if features is None else None
    if most and len(names) > most:
        names = importance.ranking(model, n_perm, metric, random_state)
    if rows is None and method in ("ice", "shap"):
        rows = model.X.iloc[np.sort(np.random.RandomState(random_state).permutation(len(model.X))[:SAMPLE])]
    rows = model.X if rows is None else model.select(rows)
    if method == "shap":
        return shap_table(model, rows, names[:most], reference, random_state)
    values, shares = grids.choose(model, (rows if method == "ale" else model.X)[names], method, grid, most)
    table = curves.curve_table(model, rows, method, [(name,) for name in values] if most else groups, values)
    table.attrs = {"shares": shares, "label": model.label}
    return table


def _groups(model: Model, features: Iterable | None, method: str) -> list[tuple]:
    """Each entry of `features` as a tuple of the model's columns, without repeats."""
    if features is None:
        return [(name,) for name in model.features]
    entries = [features] if isinstance(features, str | int) else features
    groups = [tuple(dict.fromkeys(one)) if isinstance(one, tuple | list) else (one,) for one in entries]
    if not groups or not all(groups):
        raise ValueError("features is empty, or holds an empty group. Name a feature, or leave it out.")
    require_columns(model.X, sum(groups, ()), "the model's features")
    if method != "importance" and set(map(len, groups)) not in ([{1}, {2}] if method == "pdp" else [{1}]):
        raise ValueError('A tuple in features is a group for importance, or one of the pairs for "pdp".')
    return list(dict.fromkeys(groups))

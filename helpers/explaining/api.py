"""`explain`: five ways to ask what a model does."""

import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd

from helpers.arguments import as_pandas, require_choice, require_columns, require_count, require_rows
from helpers.explaining import curves, grids, importance
from helpers.explaining.shapley import shap_table
from helpers.metrics import Metric, log_loss, require_loss, wape
from helpers.models import Model
from helpers.trees.threads import safe_after_fork
from helpers.warning import each_warning_once

METHODS = ("importance", "pdp", "ice", "ale", "shap")
DEFAULT_FEATURES = 5
DEFAULT_ROWS = 500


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
    groups = _groups(model, features)
    if method == "importance" and rows is not None:
        raise ValueError(
            "Importance takes no rows: it is measured on the model's held-out rows. For other rows that "
            "the estimator has not seen, explain holdout(model.estimator, rows, actual)."
        )
    if method != "importance" and detail:
        raise ValueError(f'detail=True is for method="importance", not {method!r}.')
    if method != "shap" and reference is not None:
        raise ValueError(f'reference is for method="shap", not {method!r}.')
    if method != "importance" and set(map(len, groups)) not in ([{1}, {2}] if method == "pdp" else [{1}]):
        raise ValueError('A tuple in features is a group for importance, or one of the pairs for "pdp".')
    rows, named = _rows(model, rows, method, random_state), features is not None
    reference = None if reference is None else _by_name(model, reference, "reference")
    names = list(dict.fromkeys(name for group in groups for name in group))
    if not named and method != "importance" and len(names) > DEFAULT_FEATURES:
        names = importance.ranking(model, n_perm, metric, random_state)

    if method == "importance":
        table = importance.single_scores(model, groups, n_perm, metric, random_state)
        table = table if detail else importance.summarise(table)
        table.attrs["metric"] = getattr(metric, "__name__", "")
    elif method == "shap":
        table = shap_table(model, rows, names if named else names[:DEFAULT_FEATURES], reference, random_state)
    else:
        labels = grids.label_columns(model)
        sizes = _grids((rows if method == "ale" else model.X)[names], labels, grid, method, named)
        groups = groups if named else [(name,) for name in sizes]
        if method == "ale":
            table = curves.ale_table(model, rows, sizes)
        else:
            table = curves.dependence_table(model, rows, groups, sizes, labels, average=method == "pdp")
    table.attrs["label"] = model.label
    return table


def _groups(model: Model, features: Iterable | None) -> list[tuple]:
    """Each entry of `features` as a tuple of the model's columns, without repeats."""
    if features is None:
        return [(name,) for name in model.features]
    entries = [features] if isinstance(features, str | int) else list(features)
    groups = [tuple(dict.fromkeys(one)) if isinstance(one, tuple | list) else (one,) for one in entries]
    if not groups or not all(groups):
        raise ValueError("features is empty, or holds an empty group. Name a feature, or leave it out.")
    require_columns(model.X, [name for group in groups for name in group], "the model's features")
    return list(dict.fromkeys(groups))


def _rows(model: Model, rows: pd.DataFrame | None, method: str, seed: int) -> pd.DataFrame:
    if rows is not None:
        return _by_name(model, rows, "rows")
    if method not in ("ice", "shap") or len(model.X) <= DEFAULT_ROWS:
        return model.X
    return model.X.iloc[np.sort(np.random.RandomState(seed).permutation(len(model.X))[:DEFAULT_ROWS])]


def _by_name(model: Model, rows: pd.DataFrame, what: str) -> pd.DataFrame:
    if isinstance(rows := as_pandas(rows), pd.Series):
        raise TypeError(f"{what} must be a DataFrame. For one row, use double brackets: data.loc[[label]].")
    require_columns(rows, model.features, what)
    require_rows(rows, what)
    return rows[model.features]


def _grids(X: pd.DataFrame, labels: set, grid: int | Iterable, method: str, named: bool) -> dict:
    """The columns of `X` that get a curve, each with its grid's size or values."""
    if isinstance(grid, Iterable) and not isinstance(grid, str):
        if method == "ale":
            raise ValueError("ALE places its own intervals where the rows are. Give grid as a number.")
        given = grid if isinstance(grid, dict) else {X.columns[0]: grid}
        if set(given) != set(X):
            raise ValueError(
                "A list of grid values is for one feature. For more, give a dict of one for each."
            )
        return {name: list(given[name]) for name in X}
    require_count(grid, "grid", least=2)
    drawn, reasons = [], []
    for name in X:
        if reason := grids.why_no_curve(X[name], name in labels, method):
            reasons.append(reason)
        else:
            drawn.append(name)
        if not named and len(drawn) == DEFAULT_FEATURES:
            break
    if reasons and (named or not drawn):
        raise ValueError(reasons[0])
    if reasons and method != "ale":
        warnings.warn(f"Left out: {' '.join(reasons)}", stacklevel=4)
    return dict.fromkeys(drawn, int(grid))

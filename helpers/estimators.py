"""Ask a fitted estimator for its columns, its classes and its predictions, whichever library it is from."""

import json
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from helpers.arguments import as_numbers


def steps_of(estimator: Any) -> Iterator[Any]:
    """The steps that rows go through, with nested pipelines and searches such as GridSearchCV opened."""
    if hasattr(estimator, "best_estimator_"):
        yield from steps_of(estimator.best_estimator_)
    elif isinstance(estimator, Pipeline):
        for _, step in estimator.steps:
            yield from steps_of(step)
    elif estimator is not None and not isinstance(estimator, str):  # not "passthrough"
        yield estimator


def is_lightgbm_booster(estimator: Any) -> bool:
    """Whether it is from `lightgbm.train`. Neither booster's library is imported: both are optional."""
    return hasattr(estimator, "model_to_string")


def is_xgboost_booster(estimator: Any) -> bool:
    """Whether it is from `xgboost.train`."""
    return hasattr(estimator, "save_config")


def booster_of(estimator: Any) -> Any:
    """The Booster inside either library's scikit-learn wrapper. Anything else stays as it is."""
    return (
        estimator.get_booster()
        if hasattr(estimator, "get_booster")
        else getattr(estimator, "booster_", estimator)
    )


def lightgbm_header(booster: Any) -> dict[str, str]:
    """The settings at the top of a LightGBM model file."""
    lines = booster.model_to_string(num_iteration=1).partition("\n\n")[0].splitlines()
    return dict(line.partition("=")[::2] for line in lines)


def fitted_columns(estimator: Any, columns: list[Hashable]) -> list[Hashable] | None:
    """The estimator's columns in its own order, spelled as in `columns`. None if it saw only an array."""
    if is_lightgbm_booster(estimator):
        names = estimator.feature_name()
    else:
        names = getattr(
            estimator, "feature_names" if is_xgboost_booster(estimator) else "feature_names_in_", None
        )
    if names is None or (
        list(names) == [f"Column_{n}" for n in range(len(names))] and names[0] not in columns
    ):
        return None
    # Both libraries turn names into text, and LightGBM also turns spaces into underscores.
    spelled = {str(name).replace(" ", "_"): name for name in columns} | {str(name): name for name in columns}
    return [spelled.get(name, name) for name in map(str, names)]


def classes_of(estimator: Any) -> list | None:
    """A classifier's labels, in the order of its probabilities. None for a regressor."""
    if is_lightgbm_booster(estimator):
        settings = lightgbm_header(estimator)
        objective, count = settings.get("objective", ""), settings["num_class"]
    elif is_xgboost_booster(estimator):
        settings = json.loads(estimator.save_config())["learner"]
        objective, count = settings["objective"]["name"], settings["learner_model_param"]["num_class"]
    else:
        return [np.asarray(one).tolist() for one in getattr(estimator, "classes_", [])] or None
    if objective in ("binary:hinge", "binary:logitraw", "multi:softmax"):
        raise ValueError(
            f"With {objective}, a Booster gives no probabilities. Use binary:logistic or multi:softprob."
        )
    return list(range(max(2, int(count)))) if objective.startswith(("binary", "multi")) else None


def category_positions(estimator: Any) -> np.ndarray:
    """Which of its columns the estimator treats as categories, even if they hold numbers."""
    booster = booster_of(estimator)
    if is_lightgbm_booster(booster):  # a number has its range there, and a category its codes
        return np.flatnonzero(
            [info[0] not in "[n" for info in lightgbm_header(booster)["feature_infos"].split()]
        )
    if is_xgboost_booster(booster):
        return np.flatnonzero([kind == "c" for kind in booster.feature_types or []])
    return np.flatnonzero(np.asarray(getattr(estimator, "is_categorical_", None), dtype=bool))


def as_fitted(estimator: Any, X: pd.DataFrame) -> pd.DataFrame | np.ndarray:
    """`X` as the estimator expects it: one that was fitted on an array warns when given column names."""
    saw_an_array = hasattr(estimator, "n_features_in_") and not hasattr(estimator, "feature_names_in_")
    return X.to_numpy() if saw_an_array and all(isinstance(name, str) for name in X.columns) else X


def predict(estimator: Any, X: pd.DataFrame, label: Hashable | None = None) -> np.ndarray:
    """One number for each row of `X`: the forecast, or a classifier's probability of `label`."""
    data = as_fitted(estimator, X)
    if is_xgboost_booster(estimator):
        found = estimator.inplace_predict(data)
    elif label is None or is_lightgbm_booster(estimator):
        found = np.asarray(estimator.predict(data))
    else:
        found = np.asarray(estimator.predict_proba(data))
    if label is not None:
        found = _probability(found, classes_of(estimator) or [], label)
    if found.size != len(X):
        raise ValueError(
            f"The model has several outputs ({found.size // len(X)} a row), and only one can be "
            "explained at a time. Fit one model for each target."
        )
    return as_numbers(found.ravel(), "The model's prediction")


def _probability(found: np.ndarray, classes: list, label: Hashable) -> np.ndarray:
    if found.ndim == 1:  # a binary Booster gives only the second class's
        found = np.column_stack([1 - found, found])
    if found.shape[1:] != (len(classes),) or found.min() < 0 or found.max() > 1:
        raise ValueError("The classifier doesn't give one probability, from 0 to 1, for each class.")
    return found[:, classes.index(label)]

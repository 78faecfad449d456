"""Ask a fitted estimator for its columns, its classes and its predictions, whichever library it is from."""

import json
import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from helpers.arguments import as_numbers


def steps_of(estimator: Any) -> list:
    """The steps that rows go through, with nested pipelines and searches such as GridSearchCV opened."""
    if hasattr(estimator, "best_estimator_"):
        return steps_of(estimator.best_estimator_)
    if isinstance(estimator, Pipeline):
        return [step for _, part in estimator.steps for step in steps_of(part)]
    return [] if estimator is None or isinstance(estimator, str) else [estimator]  # text is "passthrough"


def booster_of(estimator: Any) -> Any:
    """The Booster inside LightGBM's or XGBoost's scikit-learn wrapper. Anything else stays as it is."""
    if hasattr(estimator, "get_booster"):
        return estimator.get_booster()
    return getattr(estimator, "booster_", estimator)


def settings_of(booster: Any) -> dict[str, Any]:
    """What a Booster records about itself, or {} for anything else. Neither library need be installed."""
    if hasattr(booster, "model_to_string"):  # LightGBM
        lines = booster.model_to_string(num_iteration=1).partition("\n\n")[0].splitlines()
        header = dict(line.partition("=")[::2] for line in lines)
        # A number's info is a range, such as "[0:9]", and an unused column's is "none".
        is_category = [info[0] not in "[n" for info in header["feature_infos"].split()]
        return {"objective": "custom", **header, "names": booster.feature_name(), "is_category": is_category}
    if hasattr(booster, "save_config"):  # XGBoost
        learner = json.loads(booster.save_config())["learner"]
        settings = learner["learner_model_param"] | learner["learner_train_param"]
        is_category = [kind == "c" for kind in booster.feature_types or []]
        return settings | {"names": booster.feature_names, "is_category": is_category}
    return {}


def fitted_columns(estimator: Any, columns: list[Hashable]) -> list[Hashable] | None:
    """The estimator's columns in its own order, spelled as in `columns`. None if it saw only an array."""
    names = getattr(estimator, "feature_names_in_", settings_of(estimator).get("names"))
    if names is None or all(name == f"Column_{n}" and name not in columns for n, name in enumerate(names)):
        return None
    # LightGBM and XGBoost turn names into text, and LightGBM also turns spaces into underscores.
    spelled = {str(name).replace(" ", "_"): name for name in columns} | {str(name): name for name in columns}
    return [spelled.get(name, name) for name in map(str, names)]


def classes_of(estimator: Any) -> list | None:
    """A classifier's labels, in the order of its probabilities. None for a regressor."""
    if not (settings := settings_of(estimator)):
        return [np.asarray(one).tolist() for one in getattr(estimator, "classes_", [])] or None
    objective, count = settings["objective"], max(2, int(settings["num_class"]))
    if objective in ("binary:hinge", "binary:logitraw", "multi:softmax"):
        raise ValueError(f"{objective} gives no probabilities. Train with binary:logistic or multi:softprob.")
    return list(range(count)) if objective.startswith(("binary", "multi")) else None


def category_positions(estimator: Any) -> np.ndarray:
    """Which of its columns the estimator treats as categories, even if they hold numbers."""
    flags = settings_of(booster_of(estimator)).get("is_category", getattr(estimator, "is_categorical_", None))
    return np.flatnonzero(np.asarray(flags))


def as_fitted(estimator: Any, X: pd.DataFrame) -> pd.DataFrame | np.ndarray:
    """`X` as the estimator expects it: one that was fitted on an array warns when given column names."""
    saw_an_array = hasattr(estimator, "n_features_in_") and not hasattr(estimator, "feature_names_in_")
    return X.to_numpy() if saw_an_array and all(isinstance(name, str) for name in X.columns) else X


def predict(estimator: Any, X: pd.DataFrame, label: Hashable | None = None) -> np.ndarray:
    """One number for each row of `X`: the forecast, or a classifier's probability of `label`."""
    ask = estimator.predict if label is None else getattr(estimator, "predict_proba", estimator.predict)
    ask = getattr(estimator, "inplace_predict", ask)  # the `predict` of XGBoost's Booster takes no DataFrame
    found = np.asarray(ask(as_fitted(estimator, X)))
    if label is not None:
        classes = classes_of(estimator) or []
        if found.ndim == 1:  # a binary Booster gives only the second class's
            found = np.column_stack([1 - found, found])
        if found.shape[1:] != (len(classes),) or found.min() < 0 or found.max() > 1:
            raise ValueError("The classifier doesn't give one probability, from 0 to 1, for each class.")
        found = found[:, classes.index(label)]
    if found.size != len(X):
        raise ValueError("The model has several outputs. Fit and explain one model for each target.")
    return as_numbers(found.ravel(), "The model's prediction")


@contextmanager
def each_warning_once() -> Iterator[None]:
    """Hold warnings back, then give each once: an estimator would repeat it for every fold and shuffle."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    finally:
        for one in {(one.category, str(one.message)): one for one in caught}.values():
            warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)

"""Follow the caller's columns through a Pipeline, to the columns that its last step sees."""

import copy
import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.utils import _safe_indexing

from helpers.algorithms import as_floats, as_text
from helpers.estimators import as_fitted, steps_of

# For each column at some point in a pipeline, the position of the caller's column that it was made from.
# None in place of the list means that a step mixed columns, or may have.
Owners = list[int] | None

# The steps in these modules make each output from one input, and name it after that input. All but `MIXING`.
BY_COLUMN = ("sklearn.preprocessing", "sklearn.feature_selection", "sklearn.impute._base")
MIXING = (preprocessing.KernelCenterer, preprocessing.Normalizer, preprocessing.PolynomialFeatures)


def transform(estimator: Any, rows: pd.DataFrame, absent: float = 0.0) -> Any:
    """What the last step is given. In place of a sparse matrix, an array with `absent` where it has no entry."""
    data: Any = as_fitted(estimator, rows)
    for step in list(steps_of(estimator))[:-1]:
        data = step.transform(data)
    if sparse.issparse(data):
        entries, data = data.tocoo(), np.full(data.shape, absent)
        data[entries.row, entries.col] = entries.data
    return data


def trace(steps: list, owners: Owners, labels: set[int]) -> Owners:
    """The owners of what comes out of `steps`. Those that a step treats as unordered go into `labels`."""
    for step in steps:
        if owners is None:
            break
        if isinstance(step, preprocessing.OneHotEncoder | preprocessing.TargetEncoder):
            labels.update(owners)
        if isinstance(step, ColumnTransformer):
            owners = _through_branches(step, owners, labels)
        elif isinstance(step, preprocessing.FunctionTransformer):
            owners = (
                owners if step.func in (None, as_floats, as_text) or isinstance(step.func, np.ufunc) else None
            )
        elif type(step).__module__.startswith(BY_COLUMN) and not isinstance(step, MIXING):
            nameless = copy.copy(step)  # a fitted step accepts only the names that it was fitted with
            vars(nameless).pop("feature_names_in_", None)
            names = nameless.get_feature_names_out([f"<{position}>" for position in range(len(owners))])
            owners = [owners[int(re.findall(r"<(\d+)>", name)[0])] for name in names]
        else:
            owners = None
    return owners


def _through_branches(step: ColumnTransformer, owners: list[int], labels: set[int]) -> Owners:
    selectable = pd.DataFrame([owners], columns=getattr(step, "feature_names_in_", None))
    outputs: list[Owners] = []
    for name, branch, selection in step.transformers_:
        width = step.output_indices_[name].stop - step.output_indices_[name].start
        if width:
            inputs = np.ravel(_safe_indexing(selectable, selection, axis=1)).tolist()
            traced = trace(list(steps_of(branch)), inputs, labels)
            # Whatever is done to a single column, the result belongs to that column.
            outputs.append(inputs[:1] * width if len(set(inputs)) == 1 else traced)
    return None if None in outputs else [owner for output in outputs for owner in output or []]

"""SHAP values: how far each feature moves one prediction away from a base value."""

import warnings
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.arguments import require_columns, require_rows
from helpers.estimators import steps_of
from helpers.explaining.coalitions import shapley_values
from helpers.explaining.curves import for_each_row
from helpers.explaining.grids import as_shown
from helpers.explaining.what_if import progress_bar
from helpers.models import Model
from helpers.trees.from_sklearn import SCALES
from helpers.trees.nodes import Unreadable
from helpers.trees.pipelines import trace, transform
from helpers.trees.reading import FROM_SCALE, read_trees
from helpers.trees.threads import CELLS_AT_ONCE, slices

if TYPE_CHECKING:
    import shap

OTHERS = "(others)"
REFERENCE_ROWS = 100


def shap_table(
    model: Model, rows: pd.DataFrame, features: list[Hashable], reference: pd.DataFrame | None, seed: int
) -> pd.DataFrame:
    """One line for each row and feature, and one for the features left out, so that each row adds up."""
    with progress_bar("SHAP", len(rows)) as advance:
        values, base, scale, exact = _values(model, rows, reference, seed, advance)
    if not exact:
        warnings.warn(
            f"These SHAP values are sampled, not exact: {rows.shape[1]} features make too many coalitions to "
            "try. Each row still adds up. Another random_state shows how much they vary.",
            stacklevel=4,
        )
    kept = rows.columns.get_indexer(features)
    names, shown, parts = list(features), [as_shown(rows[name]) for name in features], values[:, kept]
    if len(kept) < rows.shape[1]:
        names.append(OTHERS)
        shown.append(np.full(len(rows), np.nan))
        parts = np.column_stack([parts, np.delete(values, kept, axis=1).sum(axis=1)])
    columns = {"value": np.column_stack(shown).ravel(), "shap": parts.ravel(), "base": base}
    columns["scale"] = for_each_row(rows, [scale] * len(names))["feature"]
    if scale == "score":  # one class's score doesn't tell its probability, which depends on the others' too
        columns["probability"] = model.predict(rows).repeat(len(names))
    table = pd.DataFrame(for_each_row(rows, names) | columns, copy=False)
    table.attrs["exact"] = exact
    return table


def _values(model: Model, rows: pd.DataFrame, reference: Any, seed: int, advance: Callable) -> tuple:
    """The values, their base and scale, and whether they are exact, by the first route that suits the model."""
    with suppress(Unreadable):
        if reference is None:
            trees = read_trees(model.estimator, model.label, model.X)
            from helpers.trees.tree_shap import tree_shap  # loads numba

            return *tree_shap(trees, rows, advance), True
    with suppress(Unreadable):
        return *_linear(model, rows, reference), True
    if reference is None:
        reference = model.X.sample(min(len(model.X), REFERENCE_ROWS), random_state=seed)
    values, base, exact = shapley_values(model, rows, reference, seed, advance)
    return values, base, "identity", exact


def _linear(model: Model, rows: pd.DataFrame, reference: pd.DataFrame | None) -> tuple:
    """A linear model's are its coefficients, times each column's distance from its mean in the reference."""
    *steps, final = steps_of(model.estimator)
    owners = trace(steps, list(range(rows.shape[1])), set())
    link = type(final._base_loss.link).__name__ if hasattr(final, "_base_loss") else "IdentityLink"
    scale = SCALES[link] if model.label is None else "logit"
    is_linear = type(final).__module__.startswith("sklearn.linear_model") and hasattr(final, "coef_")
    in_units_if_asked = reference is None or scale == "identity"
    if not (is_linear and in_units_if_asked and owners and np.size(final.coef_) == len(owners)):
        raise Unreadable
    sign = -1 if model.label is not None and model.label == final.classes_[0] else 1
    slopes = sign * np.ravel(final.coef_)[:, None] * np.eye(rows.shape[1])[owners]

    def terms(frame: pd.DataFrame) -> np.ndarray:
        parts = (frame.iloc[run] for run in slices(len(frame), CELLS_AT_ONCE // len(slopes)))
        return np.vstack([np.asarray(transform(model.estimator, part), float) @ slopes for part in parts])

    means = terms(model.X if reference is None else reference).mean(axis=0)
    values, base = terms(rows) - means, sign * np.ravel(final.intercept_)[0] + means.sum()
    rebuilt = FROM_SCALE[scale](base + values.sum(axis=1))
    if not np.allclose(rebuilt, model.predict(rows), atol=1e-6 * np.abs(rebuilt).max()):
        raise Unreadable
    return values, base, scale


def to_explanation(table: pd.DataFrame) -> "shap.Explanation":
    """A SHAP table from `explain` as a `shap.Explanation`, for the shap library's own plots.

    It has one row for each row explained, in the table's order, so one waterfall is
    `shap.plots.waterfall(to_explanation(table)[0])`. Those plots don't say what the `scale` is.
    """
    import shap

    require_columns(table, ["row", "feature", "value", "shap", "base"], "the SHAP table")
    require_rows(table, "the SHAP table")
    feature, names = pd.factorize(table["feature"])
    # Rows may share an index label: the second line for a label and feature belongs to the second such row.
    label = pd.factorize(table["row"], use_na_sentinel=False)[0]
    row = pd.factorize(label * len(table) + table.groupby([label, feature]).cumcount().to_numpy())[0]
    if len(table) != (row.max() + 1) * len(names):
        raise ValueError("Some rows of the SHAP table lack a feature. Filter it by row, or by feature.")
    lines = np.lexsort([feature, row]).reshape(-1, len(names))
    return shap.Explanation(
        values=table["shap"].to_numpy()[lines],
        base_values=table["base"].to_numpy()[lines[:, 0]],
        data=table["value"].to_numpy()[lines],
        feature_names=[str(name) for name in names],
    )

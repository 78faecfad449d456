"""SHAP values: how far each feature moves one prediction away from a base value."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import require_table
from helpers.estimators import steps_of
from helpers.explaining.curves import for_each_row
from helpers.explaining.grids import as_shown
from helpers.explaining.what_if import AT_ONCE, progress_bar
from helpers.models import Model
from helpers.trees.from_sklearn import SCALES
from helpers.trees.nodes import Unreadable
from helpers.trees.pipelines import mixed, owners_of, transform
from helpers.trees.reading import FROM_SCALE, Trees
from helpers.trees.threads import CELLS_AT_ONCE, slices

REFERENCE_ROWS = 100
MOST_PREDICTIONS = 250_000  # for one row: past this, the coalitions of features are sampled
SAMPLED = 512  # how many coalitions then, besides two for each feature


def shap_table(model: Model, rows: pd.DataFrame, features: list, reference: Any, seed: int) -> pd.DataFrame:
    """One line for each row and feature, and one for the features left out, so that each row adds up."""
    reference = None if reference is None else model.select(reference, "reference")
    with progress_bar("SHAP", len(rows)) as advance:
        values, base, scale, exact = _values(model, rows, reference, seed, advance)
    if not exact:
        warnings.warn(
            f"These SHAP values are sampled, not exact: {rows.shape[1]} features make too many coalitions to "
            "try. Each row still adds up. Another random_state shows how much they vary.",
            stacklevel=4,
        )
    kept = rows.columns.get_indexer(features)
    shown, parts = [as_shown(rows[name]) for name in features], values[:, kept]
    if len(kept) < rows.shape[1]:
        features, shown = [*features, "(others)"], [*shown, np.full(len(rows), np.nan)]
        parts = np.column_stack([parts, np.delete(values, kept, axis=1).sum(axis=1)])
    table = for_each_row(rows, pd.DataFrame({"feature": features, "base": base, "scale": scale}))
    table.insert(2, "value", np.column_stack(shown).ravel())
    table.insert(3, "shap", parts.ravel())
    if scale == "score":  # one class's score doesn't tell its probability, which depends on the others' too
        table["probability"] = model.predict(rows).repeat(len(features))
    table.attrs = {"exact": exact, "label": model.label}
    return table


def _values(model: Model, rows: pd.DataFrame, reference: Any, seed: int, advance: Callable) -> tuple:
    """The values, their base and scale, and whether they are exact, by the first route that suits the model."""
    with suppress(Unreadable):
        if reference is None:
            trees = Trees(model.estimator, model.label, model.X)
            from helpers.trees.tree_shap import tree_shap  # loads numba

            return *tree_shap(trees, rows, advance), True
    with suppress(Unreadable):
        return *_by_coefficients(model, rows, reference), True
    usual = model.X.sample(min(len(model.X), REFERENCE_ROWS), random_state=seed)
    return _by_predictions(model, rows, usual if reference is None else reference, seed, advance)


def _by_predictions(model: Model, rows: pd.DataFrame, reference: Any, seed: int, advance: Callable) -> tuple:
    """Any model's, from the shap library. It sees only coalitions, as 0s and 1s, so any dtype will do."""
    from shap import KernelExplainer  # its exact and permutation explainers compile anew in each process

    def worth(coalitions: np.ndarray) -> np.ndarray:
        """The mean prediction of the reference rows, once they have the row's values for each coalition."""
        means = []
        for run in slices(len(coalitions), min(AT_ONCE, CELLS_AT_ONCE // width) // count):
            sources = np.where(coalitions[run].T[:, :, None], count + position, np.arange(count))
            means += list(model.predict(mixed(both, sources.reshape(width, -1))).reshape(-1, count).mean(1))
        return np.array(means)

    # Where the two list different categories, joining them gives plain text, which a model may not take.
    both = pd.concat([reference, rows]).astype(dict.fromkeys(rows.select_dtypes("category"), "category"))
    varies = np.array([not column.array[1:].equals(column.array[:-1]) for _, column in both.items()], float)
    (count, width), state = reference.shape, np.random.get_state()
    exact = bool(varies.sum() <= np.log2(max(SAMPLED, MOST_PREDICTIONS / count)))
    position, values, tries = 0, np.zeros(rows.shape), 2**width if exact else SAMPLED + 2 * width
    explainer = KernelExplainer(worth, np.zeros((1, width)))
    try:
        np.random.seed(seed)  # shap draws from numpy's global generator, which the caller may be using
        for position in range(len(rows)):
            values[position] = explainer.shap_values(varies, nsamples=tries, l1_reg=False)
            advance(1)
    finally:
        np.random.set_state(state)
    return values, explainer.expected_value, "identity", exact


def _by_coefficients(model: Model, rows: pd.DataFrame, reference: pd.DataFrame | None) -> tuple:
    """A linear model's are its coefficients, times each column's distance from its mean in the reference."""
    final, owners = steps_of(model.estimator)[-1], owners_of(model.estimator, rows)
    link = type(final._base_loss.link).__name__ if hasattr(final, "_base_loss") else "IdentityLink"
    scale = SCALES[link] if model.label is None else "logit"
    is_linear = type(final).__module__.startswith("sklearn.linear_model") and hasattr(final, "coef_")
    in_units_if_asked = reference is None or scale == "identity"
    if not (is_linear and in_units_if_asked and np.size(final.coef_) == len(owners)):
        raise Unreadable
    sign = -1 if model.label is not None and model.label == final.classes_[0] else 1
    slopes = sign * np.ravel(final.coef_)[:, None] * np.eye(rows.shape[1])[owners]

    def terms(frame: pd.DataFrame) -> np.ndarray:
        runs = slices(len(frame), CELLS_AT_ONCE // len(owners))
        return np.vstack([transform(model.estimator, frame.iloc[run]) @ slopes for run in runs]).astype(float)

    means = terms(model.X if reference is None else reference).mean(axis=0)
    values, base = terms(rows) - means, sign * np.ravel(final.intercept_)[0] + means.sum()
    rebuilt = FROM_SCALE[scale](base + values.sum(axis=1))
    if not np.allclose(rebuilt, model.predict(rows), atol=1e-6 * np.abs(rebuilt).max()):
        raise Unreadable
    return values, base, scale


def to_explanation(table: pd.DataFrame) -> Any:
    """A SHAP table from `explain` as a `shap.Explanation`, for the shap library's own plots.

    It has one row for each row explained, in the table's order, so one waterfall is
    `shap.plots.waterfall(to_explanation(table)[0])`. Those plots don't say what the `scale` is.
    """
    import shap

    require_table(table, ["row", "feature", "value", "shap", "base"], "the SHAP table")
    feature, names = pd.factorize(table["feature"])
    # Rows may share an index label: the second line for a label and feature belongs to the second such row.
    label = pd.factorize(table["row"], use_na_sentinel=False)[0]
    row = pd.factorize(label * len(table) + table.groupby([label, feature]).cumcount().to_numpy())[0]
    if len(table) != (row.max() + 1) * len(names):
        raise ValueError("Some rows of the SHAP table lack a feature. Filter it by row, or by feature.")
    lines = np.lexsort([feature, row]).reshape(-1, len(names))
    values, base, data = (table[name].to_numpy()[lines] for name in ("shap", "base", "value"))
    return shap.Explanation(values, base[:, 0], data, feature_names=[str(name) for name in names])

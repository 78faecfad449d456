"""Shapley values from their definition, for any model: what a feature adds on joining a coalition of others."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import comb

from helpers.explaining.what_if import AT_ONCE
from helpers.models import Model
from helpers.trees.reading import mixed
from helpers.trees.threads import CELLS_AT_ONCE, slices

MOST_PREDICTIONS = 250_000  # for one row: past this, the coalitions are sampled
SAMPLED = 512  # about how many coalitions then


def worth(model: Model, row: pd.DataFrame, reference: pd.DataFrame, coalitions: np.ndarray) -> np.ndarray:
    """For each coalition, the mean prediction of the reference rows once they have `row`'s values for it."""
    # Where the two list different categories, joining them gives plain text, which a model may not take.
    both = pd.concat([reference, row]).astype(dict.fromkeys(row.select_dtypes("category"), "category"))
    count, means = len(reference), []
    for run in slices(len(coalitions), min(AT_ONCE, CELLS_AT_ONCE // row.size) // count):
        sources = np.where(coalitions[run].T[:, :, None], count, np.arange(count)).reshape(row.size, -1)
        means.append(model.predict(mixed(both, sources)).reshape(-1, count).mean(axis=1))
    return np.concatenate(means)


def shapley_values(
    model: Model, rows: pd.DataFrame, reference: pd.DataFrame, seed: int, advance: Callable
) -> tuple[np.ndarray, float, bool]:
    """A value for each row and feature, the base value, and whether every coalition was tried."""
    n, values = rows.shape[1], np.zeros(rows.shape)
    if exact := 2**n <= max(SAMPLED, MOST_PREDICTIONS / len(reference)):
        coalitions = np.arange(2**n)[:, None] >> np.arange(n) & 1 == 1
        without = np.array([np.flatnonzero(~members) for members in coalitions.T])
        joined = without + 2 ** np.arange(n)[:, None]
        # The share of all the orders of the features in which this one joins just that coalition.
        weights = 1 / (n * comb(n - 1, coalitions.sum(axis=1)[without]))
    else:  # a few orders, and the reverse of each
        turns = np.random.RandomState(seed).rand(max(2, SAMPLED // (2 * n)), n).argsort(axis=1)
        turns = np.vstack([turns, n - 1 - turns])
        coalitions = (turns[:, None] < np.arange(n + 1)[:, None]).reshape(-1, n)
        without = turns.T + (n + 1) * np.arange(len(turns))
        joined, weights = without + 1, 1 / len(turns)
    for position in range(len(rows)):
        worths = worth(model, rows.iloc[[position]], reference, coalitions)
        values[position] = (weights * (worths[joined] - worths[without])).sum(axis=1)
        advance(1)
    return values, worths[0], exact

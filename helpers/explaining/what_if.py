"""Predict some rows with some columns replaced. Importance, PDP, ICE and ALE all rest on this."""

import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from helpers import estimators
from helpers.setting import unattended
from helpers.trees.nodes import Unreadable
from helpers.trees.reading import read_trees
from helpers.trees.threads import CELLS_AT_ONCE, on_threads, slices, thread_count

# `predict(values, picks)` gives the predictions for several copies of the rows, one copy after another.
# In copy k, row i has `values.iloc[picks[k, i]]` in place of what it had in those columns.
Predict = Callable[[pd.DataFrame, np.ndarray], Iterator[np.ndarray]]

WORTH_READING = 50_000  # predictions: for fewer, it is quicker to ask the model than to read its trees
AT_ONCE, MOST_HELD = 50_000, 5_000_000  # predictions in one call, and in memory
PATIENCE = 1.0  # seconds of work before a bar appears


def what_if(estimator: Any, label: Hashable, rows: pd.DataFrame, copies: int, advance: Callable) -> Predict:
    """The `predict` for these rows, of which about `copies` copies will be asked for in all."""

    def ask_the_model(values: pd.DataFrame) -> Callable:
        def predict_run(run: slice, picks: np.ndarray) -> np.ndarray:
            changed = rows.iloc[np.arange(run.start, run.stop).repeat(len(picks))].reset_index(drop=True)
            for name, column in values.iloc[picks.T.ravel()].reset_index(drop=True).items():
                changed[name] = column
            return estimators.predict(estimator, changed, label).reshape(-1, len(picks)).T

        return predict_run

    each: Callable = map  # there is no knowing whether an estimator can be called from two threads
    route, threads, at_once = ask_the_model, 1, min(AT_ONCE, CELLS_AT_ONCE // rows.shape[1])
    if len(rows) * copies >= WORTH_READING:
        with suppress(Unreadable):
            trees = read_trees(estimator, label, rows)
            from helpers.trees.predicting import fast_route  # loads numba

            route, each, threads, at_once = fast_route(trees, rows), on_threads, thread_count(), 4 * AT_ONCE

    def predict(values: pd.DataFrame, picks: np.ndarray) -> Iterator[np.ndarray]:
        predict_run = route(values)
        for batch in slices(len(picks), MOST_HELD // len(rows)):
            forecasts = np.empty(picks[batch].shape)
            runs = slices(len(rows), at_once // len(forecasts), threads)
            parts = [picks[batch, run].astype(np.int64, order="C") for run in runs]
            for run, found in zip(runs, each(predict_run, runs, parts), strict=True):
                forecasts[:, run] = found
                advance(found.size)
            yield from forecasts

    return predict


@contextmanager
def progress_bar(name: str, total: float) -> Iterator[Callable]:
    """Give a function to call with each amount of work done. The bar is text, and erases itself."""
    in_notebook = type(sys.stdout).__name__ == "OutStream"  # where stderr looks like a warning
    stream = sys.stdout if in_notebook else sys.stderr
    look = {"desc": name, "bar_format": "{l_bar}{bar}| {remaining} left", "leave": False, "file": stream}
    with tqdm(total=total, delay=PATIENCE, disable=unattended(), **look) as bar:
        yield lambda amount: bar.update(min(amount, total - bar.n))

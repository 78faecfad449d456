"""The segment tables beside fairlearn, on the jobs that take long enough to wait for."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame

from benchmarks.timing import Result, race, seconds
from helpers import by_segment, load_demand, worst_slices

SLICED_BY = ["store", "product", "city_name", "category_name", "is_new", "day_of_week"]


def _fairlearn(rows: pd.DataFrame, by: list[str]) -> MetricFrame:
    """Only the WAPE, in bare NumPy and with no interval: a small part of what `by_segment` works out."""
    return MetricFrame(
        metrics=lambda sold, forecast: 100 * np.abs(np.subtract(sold, forecast)).sum() / np.sum(sold),
        y_true=rows["units"],
        y_pred=rows["forecast"],
        sensitive_features=rows[by],
    )


def measure() -> Iterator[Result]:
    valid = load_demand().query("split == 'valid'")
    valid = valid.assign(forecast=valid["lag_7"])
    large = pd.concat([valid] * 15, ignore_index=True)
    yield race(
        f"by_segment with intervals, {len(large):,} rows by store and product",
        seconds(lambda: by_segment(large, ["store", "product"])),
        "fairlearn MetricFrame, no intervals",
        seconds(lambda: _fairlearn(large, ["store", "product"])),
        2,
    )
    cuts = [*combinations(SLICED_BY, 1), *combinations(SLICED_BY, 2)]
    yield race(
        f"worst_slices, {len(valid):,} rows, {len(SLICED_BY)} columns and their pairs",
        seconds(lambda: worst_slices(valid, SLICED_BY)),
        "fairlearn MetricFrame for each cut, no intervals",
        seconds(lambda: [_fairlearn(valid, list(cut)) for cut in cuts]),
        2,
    )

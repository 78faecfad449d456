"""Columns of past sales, as a forecaster knew them a week before each day."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.arguments import as_dates, as_numbers, require_columns
from helpers.totals import column_names, group_numbers

HORIZON = 7  # days between making a forecast and the day it is for
WINDOW = 28
HISTORY = ["avg_last_28", "lag_7", "lag_14"]


def add_history(sales: pd.DataFrame, *, by: str | Sequence[str] = ("store", "product")) -> pd.DataFrame:
    """The same rows, in the same order and with the same index, plus three columns of past sales.

    `lag_7` and `lag_14` are the units sold 7 and 14 calendar days earlier. `avg_last_28` is the mean over
    the 28 days that end 7 days earlier. A day with no row, or with no value for `units`, is unknown rather
    than zero: its lag is NaN, and the mean is taken over the other days.

    `sales` needs `date`, `units` and the `by` columns, which tell one series from another and may hold any
    labels. Pass `by=[]` for a single series.
    """
    by = column_names(by)
    require_columns(sales, ["date", "units", *by])
    if sales.empty:
        return sales.assign(lag_7=np.nan, lag_14=np.nan, avg_last_28=np.nan)
    sold = units_by_day(sales, by)
    lags = {f"lag_{days}": sold.reindex(sold.index - days).to_numpy() for days in (7, 14)}

    known = sold.dropna().sort_index()
    start = known.index.searchsorted(sold.index - HORIZON - WINDOW, "right")
    stop = known.index.searchsorted(sold.index - HORIZON, "right")
    # Each window is summed afresh. A running total would carry rounding error from one series to the next.
    total = np.add.reduceat(np.append(known, 0), np.column_stack([start, stop]).ravel())[::2]
    return sales.assign(**lags, avg_last_28=total / np.where(stop > start, stop - start, np.nan))


def units_by_day(sales: pd.DataFrame, by: list[str]) -> pd.Series:
    """Each row's units, indexed by its day on one line of days along which the series lie, well apart."""
    local = pd.DatetimeIndex(as_dates(sales["date"])).tz_localize(None)
    day = local.to_numpy().astype("datetime64[D]").astype(np.int64)
    is_known, units = sales["units"].notna().to_numpy(), np.full(len(sales), np.nan)
    units[is_known] = as_numbers(sales["units"][is_known], "The 'units' column")
    sold = pd.Series(units, day + group_numbers(sales, by) * (np.ptp(day) + HORIZON + WINDOW))
    if (repeats := sold.index.duplicated()).any():
        example = ", ".join(f"{name} {sales[name].iloc[repeats.argmax()]}" for name in [*by, "date"])
        raise ValueError(
            f"A date is repeated within a series: {example} (repeats in all: {repeats.sum():,}). "
            "add_history needs one row a day. Add up each day's units, drop the duplicates, "
            "or name the columns that tell the series apart in `by`."
        )
    return sold

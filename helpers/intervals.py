"""How far a figure might move in other weeks like these.

Rows of one week share their weather, festivals and discounts, so the week is what gets resampled.
With only 4 to 10 of them, the usual bootstrap's "95%" interval misses up to a quarter of the time.
Leaving out one week at a time (the jackknife), with Student's t, stays close to what it claims.
"""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from helpers.arguments import as_dates

MIN_WEEKS = 4


def week_numbers(dates: pd.Series) -> np.ndarray:
    """Each row's week, counted from the first date. A last few days join the week before them."""
    position, distinct = pd.factorize(as_dates(dates), sort=True)
    days = pd.DatetimeIndex(distinct).tz_localize(None).normalize()
    week = pd.factorize((days - days[0]).days // 7)[0]
    length = np.bincount(week)
    if length[-1] < length.max() / 2:
        week = np.minimum(week, week[-1] - 1)
    return week[position]


def weekly_interval(
    part: np.ndarray, whole: np.ndarray, week: np.ndarray, level: float
) -> tuple[float, float]:
    """The interval for sum(part) as a percentage of sum(whole). NaN with under four weeks."""
    part, whole = np.bincount(week, part), np.bincount(week, whole)  # each week's totals
    weeks = np.count_nonzero(whole)
    if weeks < MIN_WEEKS:
        return np.nan, np.nan
    figure = 100 * part.sum() / whole.sum()
    without_each_week = 100 * (part.sum() - part) / (whole.sum() - whole)
    # The textbook jackknife shrinks this by (n - 1) / n, which covers too little when weeks differ in size.
    standard_error = np.sqrt(np.sum((without_each_week - figure) ** 2))
    reach = standard_error * stdtrit(weeks - 1, (1 + level) / 2)
    return figure - reach, figure + reach

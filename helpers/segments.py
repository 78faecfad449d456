"""Where a forecast goes wrong, and for whom."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from helpers.arguments import require_choice, require_columns, require_count
from helpers.intervals import MIN_WEEKS, week_numbers, weekly_interval
from helpers.metrics import wape
from helpers.totals import By, by_group, column_names, find_groups, numbers

SOLD_NOTHING, TOO_SMALL = "sold nothing", "too small to judge"
NO_DATES, FEW_WEEKS = "no interval: no dates", f"no interval: under {MIN_WEEKS} weeks"
SCORES = ["wape", "baseline_wape", "benefit", "benefit_low", "benefit_high", "bias", "error_share"]
# What a ranking can go by, and whether its worst value is its lowest.
WORST_IS_LOWEST = {"wape": False, "benefit": True, "error_share": False}


def by_segment(
    data: pd.DataFrame,
    by: By,
    *,
    actual: str = "units",
    forecast: str = "forecast",
    baseline: str | None = "avg_last_28",
    time: str | None = "date",
    min_rows: int = 20,
    level: float = 0.95,
) -> pd.DataFrame:
    """Score a forecast in each group of rows, highest WAPE first.

    `by` is a column's name, a list of names, or None for all the rows as one group. `benefit` is the
    baseline's WAPE minus the forecast's, and its interval at `level` comes from leaving out whole weeks.
    A group that sold nothing, or has sales on fewer than `min_rows` rows, gets a `note` and comes last.
    """
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    table = by_group(data, by, _scorer(data, time, actual, forecast, baseline, min_rows, level))
    judged = table["wape"].where(can_be_judged(table))
    return table.loc[judged.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)


def can_be_judged(table: pd.DataFrame) -> pd.Series:
    """Which rows of a table of segments have enough sales to be ranked."""
    return ~table["note"].isin([SOLD_NOTHING, TOO_SMALL])


def worst_slices(
    data: pd.DataFrame,
    columns: By,
    *,
    rank: str = "wape",
    pairs: bool = True,
    top: int | None = 10,
    later: pd.DataFrame | None = None,
    actual: str = "units",
    forecast: str = "forecast",
    baseline: str | None = "avg_last_28",
    time: str | None = "date",
    min_rows: int = 20,
) -> pd.DataFrame:
    """The `top` worst slices (all, if None), over each of `columns` and each pair of them.

    Worst is the highest "wape", the lowest "benefit" or the largest "error_share", as `rank` says. Among
    many slices one is always worst, so pass rows from `later` weeks to score the same slices again.
    Slices too small to judge are left out, and rows that go by several names are listed under the first.
    """
    names = column_names(columns)
    if not names:
        raise ValueError("Name at least one column to slice by.")
    require_choice(rank, WORST_IS_LOWEST, "rank")
    if rank == "benefit" and baseline is None:
        raise ValueError("Ranking by benefit needs a baseline column.")
    if top is not None:
        require_count(top, "top")
    cuts = [[name] for name in names] + [list(pair) for pair in combinations(names, 2) if pairs]

    def scored(rows: pd.DataFrame, time: str | None, *, once: bool) -> pd.DataFrame:
        score = _scorer(rows, time, actual, forecast, baseline, min_rows, level=0.95)
        require_columns(rows, names)
        labels = rows[names].astype("category")  # sorts out text labels once for all the cuts
        lines, seen = {}, set()
        for cut in cuts:
            groups, members = find_groups(labels, cut)
            for values, own in zip(groups.itertuples(index=False), members, strict=True):
                words = [f"{name} = {label(value)}" for name, value in zip(cut, values, strict=True)]
                if not (once and own.tobytes() in seen):
                    lines[" & ".join(words)] = score(own)
                seen.add(own.tobytes())
        return pd.DataFrame.from_dict(lines, orient="index").rename_axis("slice").loc[can_be_judged]

    table = scored(data, time, once=True).sort_values(rank, ascending=WORST_IS_LOWEST[rank], kind="stable")
    if later is not None:
        table = table.join(scored(later, None, once=False)[["wape", "benefit"]].add_prefix("later_"))
    return table.iloc[:top].reset_index()


def poisson_wape(mean: ArrayLike) -> np.ndarray:
    """The WAPE of a forecast that knows the true `mean` of Poisson sales: 54 at 2 units a day, 11 at 50."""
    mean = np.asarray(mean, dtype=float)
    if (mean < 0).any():
        raise ValueError("Mean sales can't be negative.")
    # On average a Poisson count misses its mean by 2 * mean * P(count = floor(mean)).
    count = np.floor(mean)
    return 200 * np.exp(xlogy(count, mean) - mean - gammaln(count + 1))


def noise_floor(
    data: pd.DataFrame, by: By = None, *, actual: str = "units", forecast: str = "forecast"
) -> pd.DataFrame:
    """How much of each group's WAPE is the luck of counting customers, smallest sellers first.

    `floor` is the WAPE to expect of a forecast that knew each row's true mean, if customers buy one unit
    at a time. True means are unknown, so the forecasts stand in for them, scaled to the group's sales.
    """
    sold, predicted = numbers(data, actual), numbers(data, forecast)

    def score(rows: np.ndarray) -> dict:
        units, miss, floor = np.abs(sold[rows]).mean(), np.nan, np.nan
        if units > 0:
            shape = predicted[rows].clip(min=1e-9)  # a group forecast at zero throughout gets an even spread
            mean = units * shape / shape.mean()
            miss, floor = wape(sold[rows], predicted[rows]), np.average(poisson_wape(mean), weights=mean)
        return {"rows": len(rows), "mean_units": units, "wape": miss, "floor": floor, "excess": miss - floor}

    return by_group(data, by, score).sort_values("mean_units", kind="stable", ignore_index=True)


def label(value: object) -> str:
    """A group's value as a reader would write it."""
    if pd.isna(value):
        return "(missing)"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _scorer(
    data: pd.DataFrame,
    time: str | None,
    actual: str,
    forecast: str,
    baseline: str | None,
    min_rows: int,
    level: float,
) -> Callable[[np.ndarray], dict]:
    """A function from some rows' positions to their figures. One that can't be worked out is NaN."""
    sold, predicted = numbers(data, actual), numbers(data, forecast)
    rival = numbers(data, baseline) if baseline else None
    if time not in (None, "date"):
        require_columns(data, [time])
    week = week_numbers(data[time]) if baseline and time in data else None
    size = np.abs(sold)  # as in `wape`: a return counts as trade, and doesn't cancel a sale
    miss = np.abs(predicted - sold)
    all_missed = miss.sum() or np.nan

    def score(rows: np.ndarray) -> dict:
        line = {"rows": len(rows), "units": sold[rows].sum(), **dict.fromkeys(SCORES, np.nan), "note": ""}
        line["error_share"] = 100 * miss[rows].sum() / all_missed
        if not size[rows].any():
            return line | {"note": SOLD_NOTHING}
        line["wape"] = wape(sold[rows], predicted[rows])
        line["bias"] = 100 * (predicted[rows] - sold[rows]).sum() / size[rows].sum()
        if rival is not None:
            line["baseline_wape"], line["note"] = wape(sold[rows], rival[rows]), NO_DATES
            line["benefit"] = line["baseline_wape"] - line["wape"]
            if week is not None:
                saved = np.abs(rival[rows] - sold[rows]) - miss[rows]
                low, high = weekly_interval(saved, size[rows], week[rows], level)
                line.update(benefit_low=low, benefit_high=high, note=FEW_WEEKS if np.isnan(low) else "")
        if np.count_nonzero(size[rows]) < min_rows:
            line["note"] = TOO_SMALL
        return line

    return score

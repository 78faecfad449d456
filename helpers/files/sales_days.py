"""The days of a sales file: repeated, negative or missing ones, and weeks or months in their place."""

import pandas as pd

from helpers.files.tables import TableError

KEYS = ["date", "store", "product"]
MAX_FILLED_ROWS = 20_000_000
MONTH = 365.25 / 12
PERIODS = {7: "weekly", 10: "ten-day", 14: "fortnightly", 30: "monthly", 91: "quarterly", 365: "yearly"}


def settle_repeats(sales: pd.DataFrame, repeats: str | None, notes: list[str]) -> pd.DataFrame:
    """One row for each date, store and product. `sales` is indexed by row number."""
    again = sales.duplicated(KEYS, keep="last" if repeats == "last" else "first")
    if repeats is None and again.any():
        row = sales.loc[again.idxmax()]
        first = (sales[KEYS] == row[KEYS]).all(axis="columns").idxmax()
        raise TableError(
            f"rows {first} and {row.name}: the date {row['date']:%Y-%m-%d} is repeated for "
            f"store {row['store']!r} and product {row['product']!r} (repeats in all: {again.sum():,}). "
            "Pass repeats='sum' if each row is part of the day's sales, or 'first' or 'last' if they are "
            "copies. If another column tells them apart, name it with store=... or product=..."
        )
    if repeats == "sum":
        by_day = sales.groupby(KEYS)
        sales = sales.assign(units=by_day["units"].transform("sum"))
        for column in sales.columns.drop([*KEYS, "units"]):
            if (varies := by_day[column].transform("nunique", dropna=False) > 1).any():
                sales[column] = sales[column].mask(varies)
                notes.append(f"{column!r} is blank where the rows that were summed disagree about it.")
    return sales[~again]


def settle_returns(sales: pd.DataFrame, returns: str | None, notes: list[str]) -> pd.DataFrame:
    if returns is None and (negative := sales["units"] < 0).any():
        notes.append(
            f"Negative units, first in row {negative.idxmax()} ({negative.sum():,} in all), are kept as "
            "returns (returns='keep'). Pass returns='zero' to count those days as selling nothing."
        )
    return sales.assign(units=sales["units"].clip(lower=0)) if returns == "zero" else sales


def settle_days(sales: pd.DataFrame, missing: str | None, min_days: int, notes: list[str]) -> pd.DataFrame:
    """A day is missing if it lies between a series' first and last rows and has no row of its own."""
    dates = sales["date"]
    if (dates.max() - dates.min()).days + 1 < min_days:
        notes.append(
            f"There is too little history: from {dates.min():%Y-%m-%d} (row {dates.idxmin()}) to "
            f"{dates.max():%Y-%m-%d} (row {dates.idxmax()}) is less than min_days={min_days}. "
            "Export a longer period, or lower min_days."
        )
    if missing == "unknown":
        return sales
    series = sales[KEYS].assign(row=sales.index).sort_values("date").groupby(["store", "product"])
    steps = series["date"].diff().dt.days.dropna().astype(int)
    _refuse_longer_periods(steps, dates[steps.index])
    gaps = steps[steps > 1] - 1
    if gaps.empty:
        return sales
    found = (
        f"Days with no row for their store and product: {gaps.sum():,}. The longest gap, of {gaps.max():,}, "
        f"is between rows {series['row'].shift()[gaps.idxmax()]:.0f} and {gaps.idxmax()}."
    )
    if missing is None:
        notes.append(
            f"{found} These missing days count as unknown (missing_days='unknown'). If your till leaves "
            "out the days on which nothing sold, pass missing_days='zero'."
        )
        return sales
    if gaps.sum() > MAX_FILLED_ROWS:
        raise TableError(f"{found} No more than {MAX_FILLED_ROWS:,} can be filled in.")
    after = sales.loc[gaps.index.repeat(gaps), KEYS]
    days_before = pd.to_timedelta(after.groupby(level=0).cumcount().to_numpy() + 1, unit="D")
    filled = after.assign(date=after["date"] - days_before, units=0.0)
    return pd.concat([sales, filled]).sort_values("date", kind="stable")


def _refuse_longer_periods(steps: pd.Series, dates: pd.Series) -> None:
    """`steps` are the days since the row before. Daily sales with gaps don't keep to whole weeks or months."""
    half_months = (steps > 12) & ((steps + 3) % (MONTH / 2) < 6)
    at_months_end = dates.dt.is_month_start | dates.dt.is_month_end | (dates.dt.day - steps).isin([0, 1])
    weeks = (steps % 7 == 0) | at_months_end & steps.between(2, 6)  # some reports cut a week short there
    if len(steps) > 2 and (weeks | steps.between(10, 11) | half_months).mean() > 0.8:
        period = PERIODS[min(PERIODS, key=lambda days: abs(days - steps.median()))]
        raise TableError(
            f"it holds {period} sales: its rows are usually {steps.median():.0f} days apart. The forecasts "
            "here need daily sales, so export one row for each day. If each row really is a single day, as "
            "at a weekly market, pass missing_days='unknown'."
        )

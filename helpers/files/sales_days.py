"""The second half of `read_sales`: repeated days, missing days, and rows that are not days at all."""

import pandas as pd

from helpers.files.tables import TableError

KEYS = ["date", "store", "product"]
MAX_FILLED_ROWS = 20_000_000
MONTH = 365.25 / 12
PERIODS = {7: "weekly", 14: "fortnightly", 30: "monthly", 91: "quarterly", 365: "yearly"}


def settle_repeats(sales: pd.DataFrame, name: str, repeats: str | None, notes: list[str]) -> pd.DataFrame:
    """One row for each date, store and product. `sales` is indexed by its rows in the file `name`."""
    again = sales.duplicated(KEYS, keep="last" if repeats == "last" else "first")
    if repeats is None and again.any():
        row = sales.loc[again.idxmax()]
        first = (sales[KEYS] == row[KEYS]).all(axis="columns").idxmax()
        raise TableError(
            f"{name}, rows {first} and {row.name}: the date {row['date']:%Y-%m-%d} is repeated for "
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


def settle_missing_days(sales: pd.DataFrame, name: str, fill: bool, notes: list[str]) -> pd.DataFrame:
    """A day is missing if it lies between a series' first and last rows and has no row of its own."""
    series = sales[KEYS].assign(row=sales.index).sort_values("date").groupby(["store", "product"])
    steps = series["date"].diff().dt.days.dropna().astype(int)
    _refuse_longer_periods(steps, name)
    gaps = steps[steps > 1] - 1
    if gaps.empty:
        return sales
    found = (
        f"Days with no row for their store and product: {gaps.sum():,}. The longest gap, of {gaps.max():,}, "
        f"is between rows {series['row'].shift()[gaps.idxmax()]:.0f} and {gaps.idxmax()}."
    )
    if not fill:
        notes.append(
            f"{found} These missing days count as unknown (missing_days='unknown'). If your till leaves "
            "out the days on which nothing sold, pass missing_days='zero'."
        )
        return sales
    if gaps.sum() > MAX_FILLED_ROWS:
        raise TableError(f"{name}: {found} No more than {MAX_FILLED_ROWS:,} can be filled in.")
    after = sales.loc[gaps.index.repeat(gaps), KEYS]
    days_before = pd.to_timedelta(after.groupby(level=0).cumcount().to_numpy() + 1, unit="D")
    filled = after.assign(date=after["date"] - days_before, units=0.0)
    return pd.concat([sales, filled]).sort_values("date", kind="stable")


def _refuse_longer_periods(steps: pd.Series, name: str) -> None:
    """`steps` are the days between a series' rows. Daily sales with gaps don't keep to whole weeks or months."""
    half_months = (steps > 12) & ((steps + 3) % (MONTH / 2) < 6)
    if len(steps) > 2 and ((steps % 7 == 0) | half_months).mean() > 0.8:
        period = PERIODS[min(PERIODS, key=lambda days: abs(days - steps.median()))]
        raise TableError(
            f"{name} holds {period} sales: its rows are usually {steps.median():.0f} days apart. The forecasts "
            "here need daily sales, so export one row for each day. If each row really is a single day, as "
            "at a weekly market, pass missing_days='unknown'."
        )

"""The course's data: Tomás's simulated chain, and a real bakery. `datasets/README.md` describes both."""

import numpy as np
import pandas as pd

from helpers.history import HISTORY, add_history
from helpers.setting import DATASETS

# The dates of Tomás's data. Days are counted from the first.
FIRST_DATE = np.datetime64("2025-01-06", "us")  # a Monday
TRAIN = 35  # the first training day; the five weeks before it only supply history
VALID, TEST, DAYS = (TRAIN + 7 * weeks for weeks in (16, 26, 36))
SETTLING_DAYS = 35  # how long a product counts as new

ABOUT_THE_DAY = ["days_to_festival", "discount", "day_of_week", "rain_forecast"]
FEATURES = [*HISTORY, *ABOUT_THE_DAY, "category", "size_band", "city", "store_article_key"]
LABELS = ["split", "week", "city_name", "size_name", "category_name", "is_new", "price", "cost"]
TRUTH = ["true_mean", "is_bulk", "market_day", "rain", "true_elasticity"]

# The bakery's rain and temperature are what happened, which nobody knew a week ahead, so they are left out.
HOLIDAYS = ["is_holiday", "is_holiday_next2days", "is_schoolholiday"]
BAKERY_FEATURES = [*HISTORY, "day_of_week", *HOLIDAYS, "promotion_currentweek"]
BAKERY_TRAIN, BAKERY_VALID = pd.Timestamp("2018-03-07"), pd.Timestamp("2019-03-06")


def load_demand(truth: bool = False) -> pd.DataFrame:
    """Tomás's simulated sales: one row for each store, product and day, over 36 weeks.

    `split` says whether a row is in the "train", "valid" or "test" weeks. `truth=True` adds what only the
    simulator knows: the `TRUTH` columns.
    """
    return demand_table(pd.read_parquet(DATASETS / "demand.parquet"), truth=truth)


def load_stores() -> pd.DataFrame:
    """The chain's 20 fictional stores, with their city, size band and opening date."""
    return pd.read_csv(DATASETS / "stores.csv", parse_dates=["opened"], encoding="utf-8")


def load_products() -> pd.DataFrame:
    """The chain's 50 fictional products, with their category, price, cost and launch date."""
    return pd.read_csv(DATASETS / "products.csv", parse_dates=["launched"], encoding="utf-8")


def demand_table(records: pd.DataFrame, *, truth: bool = False) -> pd.DataFrame:
    """Turn the simulator's numbered records into the rows of `load_demand`, with dates, names and history."""
    rows = add_history(records.assign(date=FIRST_DATE + records["day"].to_numpy().astype("timedelta64[D]")))
    # The first five weeks only supply history, as does the first week of a new store or product.
    rows = rows[(rows["day"] >= TRAIN) & rows["avg_last_28"].notna()].reset_index(drop=True)
    day = rows["day"].to_numpy(dtype=np.int64)
    stores = load_stores().take(rows["store"]).reset_index(drop=True)
    products = load_products().take(rows["product"]).reset_index(drop=True)
    rows = rows.assign(
        **stores,
        **products,
        day_of_week=day % 7,
        week=(day - TRAIN) // 7,
        split=pd.Series(["train", "valid", "test"]).array.take(np.digitize(day, [VALID, TEST])),
        is_new=rows["date"] - products["launched"] < pd.Timedelta(days=SETTLING_DAYS),
    )
    rows = rows.astype(dict.fromkeys(["units", *FEATURES, "staff_rostered", "true_mean"], float))
    columns = ["date", "store", "product", "units", *FEATURES, *LABELS, "staff_rostered"]
    return rows.reindex(columns=columns + TRUTH if truth else columns)


def load_bakery() -> pd.DataFrame:
    """Real daily sales of 3 products in a bakery chain's 35 stores, as published, flaws included."""
    return pd.read_parquet(DATASETS / "bakery.parquet")


def was_open(sales: pd.DataFrame) -> pd.Series:
    """True for each row whose store sold something that day. It is hindsight, so never a feature."""
    return sales["units"].ne(0).groupby([sales["date"], sales["store"]]).transform("any")


def load_credit() -> pd.DataFrame:
    """30,000 real holders of a credit card, in Taiwan in 2005. The target is `defaulted`, 0 or 1."""
    return pd.read_parquet(DATASETS / "credit.parquet")


def bakery_weeks() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The real bakery's last 8 weeks and the 52 before, as `(train, valid)`, ready for `BAKERY_FEATURES`."""
    sales = load_bakery()
    rows = add_history(sales[sales["date"] >= BAKERY_TRAIN - pd.Timedelta(weeks=5)])
    # The source's `weekday` is a day behind its date.
    rows = rows.drop(columns="weekday").assign(day_of_week=rows["date"].dt.day_of_week)
    rows = rows[rows["date"] >= BAKERY_TRAIN].astype(dict.fromkeys(BAKERY_FEATURES, float))
    rows = rows.reset_index(drop=True)
    return rows[rows["date"] < BAKERY_VALID].copy(), rows[rows["date"] >= BAKERY_VALID].copy()

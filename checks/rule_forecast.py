"""The real bakery under a simple rule, for lessons 07 and 08: no model is fitted, so no library can move a figure."""

import pandas as pd

from helpers.data import bakery_weeks


def bakery_by_rule() -> pd.DataFrame:
    """The validation weeks, with the mean of the two lags as `forecast`, and each store's size `band`."""
    train, rows = bakery_weeks()
    bands = pd.qcut(train.groupby("store")["units"].mean(), 3, labels=["small", "medium", "large"])
    return rows.assign(
        forecast=(rows["lag_7"] + rows["lag_14"]) / 2,
        is_open=rows.groupby(["store", "date"])["units"].transform("sum") > 0,
        band=rows["store"].map(bands),
    )

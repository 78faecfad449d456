"""A forecast that a planner could keep in a spreadsheet: the model's strongest simple rival."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.arguments import require_columns
from helpers.history import HISTORY, add_history

INPUTS = [*HISTORY, "discount", "days_to_festival"]


@dataclass(frozen=True)
class Rule:
    """Usual sales, times an uplift for the discount, times another in a festival week. Call it on rows."""

    discount_uplift: dict[float, float]  # any other discount gets an uplift from its neighbours
    festival_uplift: float

    def __call__(self, rows: pd.DataFrame) -> pd.Series:
        require_columns(rows, INPUTS)
        depths, uplifts = zip(*sorted(self.discount_uplift.items()), strict=True)
        for_discount = np.interp(rows["discount"], depths, uplifts)
        for_festival = np.where(rows["days_to_festival"] < 7, self.festival_uplift, 1)
        return (usual_sales(rows) * for_discount * for_festival).rename("rule")


def usual_sales(rows: pd.DataFrame) -> pd.Series:
    """The middle one of the three history columns, which one stock-out or one wedding cannot drag."""
    require_columns(rows, HISTORY)
    return rows[HISTORY].astype(float).median(axis="columns")


def fit_rule(train: pd.DataFrame, quantile: float = 0.5) -> Rule:
    """The `Rule` that aims at this quantile of `train`'s `units`. The median, 0.5, suits WAPE."""
    require_columns(train, ["units", *INPUTS])
    rows = train.assign(usual=usual_sales(train)).dropna(subset=["units", "discount"]).query("usual > 0")
    if rows.empty:
        raise ValueError("No row has both `units` and earlier sales, so the rule has nothing to learn from.")

    def uplift(rows: pd.DataFrame, times: float | np.ndarray) -> float:
        """What `usual * times` must be multiplied by: a quantile of the ratios, in which big sellers count more."""
        base = (rows["usual"] * times).to_numpy()
        units, base = rows["units"].to_numpy()[base > 0], base[base > 0]
        if not len(base):
            return 1
        return float(np.quantile(units / base, quantile, weights=base, method="inverted_cdf"))

    # Most discounts fall in festival weeks, so the festival is measured on rows that share one discount.
    alike = rows[rows["discount"] == rows["discount"].mode()[0]]
    festival = uplift(alike.query("days_to_festival < 7"), uplift(alike.query("days_to_festival >= 7"), 1))
    discounts = {
        float(depth): uplift(own, np.where(own["days_to_festival"] < 7, festival, 1))
        for depth, own in rows.groupby("discount")
    }
    return Rule(discounts, festival)


def fair_rule(demand: pd.DataFrame, quantile: float = 0.5) -> pd.Series:
    """A forecast for each row of `load_demand()`, from ordinary days' history and each category's own rule."""
    ordinary = (demand["discount"] == 0) & (demand["days_to_festival"] >= 7)
    history = add_history(demand.assign(units=demand["units"].where(ordinary)))[HISTORY]
    # Where no ordinary day is on record yet, the plain average stands in.
    rows = demand.assign(**history.fillna({"avg_last_28": demand["avg_last_28"]}))
    categories = [own for _, own in rows.groupby("category")]
    forecasts = [fit_rule(own.query("split == 'train'"), quantile)(own) for own in categories]
    return pd.concat(forecasts).reindex(demand.index)

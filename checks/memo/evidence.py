"""Tomás's evidence, measured afresh: what lesson 10 shows, and what its memo is marked against."""

from functools import cache

import pandas as pd

from helpers.algorithms import make_boosting
from helpers.data import FEATURES, TRUTH, load_demand
from helpers.explaining.api import explain
from helpers.models import holdout
from helpers.rule import fair_rule, fit_rule

KIOSK = "Alvora Station kiosk"
LAGS = ("lag_7", "lag_14")
QUANTILE = 0.4  # lesson 09's: a typical margin, as a share of the price


def gather_evidence() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The validation and test rows with each option's forecast, and the model's permutation importance.

    forecast    Tomás's model, as lessons 01 to 08 examined it
    mended      that model refitted with `market_day`, and the kiosk on the 28-day average
    plan        the same two remedies, with the model trained for the cheapest quantile
    rule        lesson 09's first rule
    fair_rule   that rule given a fair chance, and aimed at the same quantile
    paid        the price after any discount
    """
    rows, importance = _measured()
    return rows.copy(), importance.copy()


@cache
def _measured() -> tuple[pd.DataFrame, pd.DataFrame]:
    demand = load_demand(truth=True).drop(columns=[name for name in TRUTH if name != "market_day"])
    train, rows = demand[demand["split"] == "train"], demand[demand["split"] != "train"]
    model = make_boosting().fit(train[FEATURES], train["units"])

    def mend(**settings: object) -> pd.Series:
        features = [*FEATURES, "market_day"]
        refitted = make_boosting().set_params(**settings).fit(train[features], train["units"])
        return rows["avg_last_28"].where(rows["store"] == KIOSK, refitted.predict(rows[features]))

    rows = rows.assign(
        forecast=model.predict(rows[FEATURES]),
        mended=mend(),
        plan=mend(loss="quantile", quantile=QUANTILE),
        rule=fit_rule(train)(rows),
        fair_rule=fair_rule(demand, QUANTILE),
        paid=rows["price"] * (1 - rows["discount"]),
    )
    sample = rows[rows["split"] == "valid"].sample(20_000, random_state=0)
    features: list[str | tuple[str, ...]] = [*FEATURES, LAGS, ("avg_last_28", *LAGS)]
    return rows, explain(holdout(model, sample, sample["units"]), features=features, n_perm=3)

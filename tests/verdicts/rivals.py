"""Lesson 09's rival forecasts, in any world."""

import functools

import pandas as pd

from helpers import FEATURES, forecast_cost, make_boosting
from helpers.exercises.memo.evidence import QUANTILE
from helpers.rule import fair_rule, fit_rule
from tests.verdicts.trials import world


@functools.cache
def rivals(seed):
    """The validation and the test rows of `world(seed)`, with each rival's forecast and the price `paid`."""
    rows = pd.concat(world(seed)[:3])
    train = world(seed)[0]

    def trained_for(quantile):
        model = make_boosting().set_params(loss="quantile", quantile=quantile)
        return model.fit(train[FEATURES], train["units"]).predict(rows[FEATURES])

    rows = rows.assign(
        paid=rows["price"] * (1 - rows["discount"]),
        rule=fit_rule(train)(rows),
        fair_rule=fair_rule(rows),
        low_rule=fair_rule(rows, QUANTILE),
        median_model=trained_for(0.5),
        low_model=trained_for(QUANTILE),
    )
    return [rows[rows["split"] == split] for split in ["valid", "test"]]


def yearly(rows, forecast):
    """The waste and lost margin of ordering `forecast`, in euros a year."""
    return (
        52
        * forecast_cost(rows, forecast=forecast, price="paid")["total_cost"].item()
        / rows["week"].nunique()
    )

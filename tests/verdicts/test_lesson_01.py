"""Lesson 01's conclusions, in other worlds and other bakery weeks."""

import pandas as pd
import pytest

from helpers import FEATURES, make_boosting, wape
from tests.verdicts.trials import SEEDS, WINDOWS, bakery_window, open_days, world

pytestmark = pytest.mark.extended


@pytest.mark.parametrize("seed", SEEDS)
def test_the_model_wins_every_week_and_most_in_its_worst(seed):
    weeks = world(seed)[1].groupby("week")
    model, baseline = (
        pd.Series({week: wape(rows["units"], rows[name]) for week, rows in weeks})
        for name in ("forecast", "avg_last_28")
    )
    benefit = baseline - model
    assert benefit.min() > 0
    assert benefit.idxmax() == model.idxmax() == 25
    assert benefit.loc[21:24].mean() < benefit.loc[17:19].mean() / 3


@pytest.mark.parametrize("seed", SEEDS[1:4])
def test_a_random_split_and_a_leak_both_look_too_good(seed):
    train, valid, _, model = world(seed)
    demand = pd.concat([train, valid]).sort_index()
    held_out = demand.sample(frac=0.3, random_state=seed)
    rest, festival = demand.drop(held_out.index), held_out.query("week == 25")
    mixed = make_boosting().fit(rest[FEATURES], rest["units"])
    assert (
        wape(festival["units"], mixed.predict(festival[FEATURES]))
        < wape(festival["units"], festival["forecast"]) - 1
    )
    # The cause is the festival's own rows, and not that the random rows are more, or newer.
    before = rest[rest["week"] < 25]
    fair = make_boosting().fit(before[FEATURES], before["units"])
    fair_error, mixed_error = (wape(festival["units"], m.predict(festival[FEATURES])) for m in (fair, mixed))
    assert mixed_error < fair_error - 2

    yesterday = demand.groupby(["store", "product"])["units"].shift(1)
    leaky = make_boosting().fit(train[FEATURES].assign(yesterday=yesterday), train["units"])
    on_records, in_use = (
        wape(valid["units"], leaky.predict(valid[FEATURES].assign(yesterday=known)))
        for known in (yesterday, valid["lag_7"])
    )
    assert on_records < wape(valid["units"], valid["forecast"]) < in_use


def test_the_bakerys_model_beats_both_baselines_on_open_days_in_every_window():
    for number in WINDOWS:
        rows = open_days(bakery_window(number)[1])
        best = min(wape(rows["units"], rows[name]) for name in ("avg_last_28", "lag_7"))
        assert wape(rows["units"], rows["forecast"]) < best, number

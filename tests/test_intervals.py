"""by_segment's intervals hold the true benefit about as often as they claim, with only a few weeks."""

import numpy as np
import pandas as pd
import pytest

from helpers import by_segment
from tests.verdicts.trials import SEEDS, world


def simulated_shops(rng, shops, weeks, *, level, swing, festivals):
    """Independent shops of one kind. A week's days share a swing, which the model half foresees."""

    def weekly(values):
        return values.repeat(7, axis=1).ravel()

    festive = weekly(np.where(rng.random((shops, weeks)) < festivals, 1.6, 1))
    foreseen, unforeseen = (weekly(rng.lognormal(0, swing, (shops, weeks))) for _ in range(2))
    forecast = level * foreseen * festive
    return pd.DataFrame(
        {
            "shop": np.arange(shops).repeat(7 * weeks),
            "date": np.tile(pd.date_range("2025-01-01", periods=7 * weeks), shops),
            "units": rng.poisson(forecast * unforeseen),
            "forecast": forecast,
            "avg_last_28": level,
        }
    )


def coverage(weeks, claimed=0.95, **kind):
    rng = np.random.default_rng(weeks)
    many = simulated_shops(rng, 4000, 10, **kind)
    gain = (many.units - many.avg_last_28).abs() - (many.units - many.forecast).abs()
    truth = 100 * gain.sum() / many.units.sum()
    table = by_segment(simulated_shops(rng, 3000, weeks, **kind), "shop", level=claimed)
    assert table.benefit_low.notna().all()
    return np.mean((table.benefit_low <= truth) & (truth <= table.benefit_high))


KINDS = {
    "a kiosk": {"level": 3, "swing": 0.1, "festivals": 0},
    "weeks that swing": {"level": 60, "swing": 0.2, "festivals": 0},
    "festivals": {"level": 60, "swing": 0.2, "festivals": 0.1},
}


@pytest.mark.parametrize("weeks", [4, 6, 10])
@pytest.mark.parametrize("kind", ["weeks that swing", "festivals"])
def test_coverage_is_near_95_percent(kind, weeks):
    assert 0.925 <= coverage(weeks, **KINDS[kind]) <= 0.975


@pytest.mark.parametrize("weeks", [4, 6, 10])
def test_a_tiny_sellers_interval_errs_on_the_wide_side(weeks):
    assert 0.95 <= coverage(weeks, **KINDS["a kiosk"]) <= 0.99


def test_another_level_is_honoured():
    assert coverage(8, 0.8, **KINDS["weeks that swing"]) == pytest.approx(0.8, abs=0.04)


def test_more_rows_from_the_same_weeks_do_not_narrow_the_interval():
    rows = simulated_shops(np.random.default_rng(0), 3, 6, **KINDS["festivals"])
    once, tenfold = (
        by_segment(r, "shop")[["benefit_low", "benefit_high"]] for r in (rows, pd.concat([rows] * 10))
    )
    pd.testing.assert_frame_equal(once, tenfold)


def chain_coverage(rows, weeks, draws=500):
    """How often, in percent, the interval from `weeks` of a store's weeks holds its benefit over them all."""
    gain = (rows["units"] - rows["avg_last_28"]).abs() - (rows["units"] - rows["forecast"]).abs()
    weekly = rows.assign(gain=gain).groupby(["store", "week"])[["gain", "units"]].sum()
    rng, held = np.random.default_rng(0), []
    for _, store in weekly.groupby("store"):
        # One row stands for a week, with misses that reproduce the week's gain.
        drawn = store.sample(draws * weeks, replace=True, random_state=rng)
        drawn = drawn.assign(
            draw=np.arange(draws).repeat(weeks),
            date=np.tile(pd.date_range("2025-01-06", periods=weeks, freq="7D"), draws),
            forecast=drawn["units"] + (-drawn["gain"]).clip(lower=0),
            avg_last_28=drawn["units"] + drawn["gain"].clip(lower=0),
        )
        table, truth = by_segment(drawn, "draw"), 100 * store["gain"].sum() / store["units"].sum()
        held.append((table["benefit_low"] <= truth) & (truth <= table["benefit_high"]))
    return float(100 * np.mean(held))


@pytest.mark.extended
@pytest.mark.parametrize("weeks", [4, 6, 10])
def test_coverage_on_the_chains_own_weeks(weeks):
    _, valid, test, _ = world(SEEDS[0])
    assert chain_coverage(pd.concat([valid, test]), weeks) >= 90

import numpy as np
import pandas as pd
import pytest

from helpers import load_demand
from helpers.history import HISTORY
from helpers.rule import Rule, fair_rule, fit_rule, usual_sales


@pytest.fixture
def rows():
    """Sales that follow a known rule, with discounts commoner in festival weeks, and a few bulk orders."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.uniform(20, 100, (2000, 3)), columns=HISTORY)
    festive = rng.random(2000) < 0.3
    discounted = rng.random(2000) < np.where(festive, 0.4, 0.1)
    units = rows.median(axis=1) * np.where(discounted, 1.5, 0.9) * np.where(festive, 1.3, 1)
    units[::50] *= 20
    return rows.assign(units=units, discount=0.2 * discounted, days_to_festival=np.where(festive, 6, 7))


def test_it_recovers_known_uplifts_despite_bulk_orders(rows):
    rule = fit_rule(rows)
    assert rule.discount_uplift == pytest.approx({0: 0.9, 0.2: 1.5})
    assert rule.festival_uplift == pytest.approx(1.3)


def test_gaps_zero_history_and_repeated_labels_do_not_disturb_the_fit(rows):
    untidy = pd.concat([rows, rows.assign(units=np.nan), rows.assign(**dict.fromkeys(HISTORY, 0.0))])
    assert fit_rule(untidy) == fit_rule(rows)


def test_no_festival_in_training_means_no_uplift(rows):
    assert fit_rule(rows.query("days_to_festival == 7")).festival_uplift == 1


def test_a_rule_is_enough_on_the_share_of_days_that_it_aims_at(rows):
    noisy = rows.assign(units=rows["units"] * np.random.default_rng(2).lognormal(0, 0.3, len(rows)))
    assert (noisy["units"] <= fit_rule(noisy, 0.3)(noisy)).mean() == pytest.approx(0.3, abs=0.02)


def test_sales_that_are_mostly_zero_give_a_forecast_of_zero(rows):
    assert fit_rule(rows.assign(units=0.0))(rows).eq(0).all()


def test_the_fair_rule_ignores_festival_sales_and_never_looks_ahead():
    demand = load_demand().query("store == 'Alvora Central'")
    forecast = fair_rule(demand)
    assert forecast.index.equals(demand.index) and forecast.notna().all()

    def with_more_sold(when):
        return fair_rule(demand.assign(units=demand["units"].mask(when, 999)))

    old = demand["date"] - demand.groupby("product")["date"].transform("min") > pd.Timedelta(weeks=5)
    assert with_more_sold(demand["week"] == 25)[old].equals(forecast[old])
    changed = with_more_sold(demand["week"] >= 20) != forecast
    assert demand["week"][changed].min() == 21


def test_usual_sales_is_the_median_of_what_is_known(rows):
    history = rows[HISTORY].mask(np.random.default_rng(1).random((2000, 3)) < 0.3).set_axis([5] * 2000)
    pd.testing.assert_series_equal(usual_sales(history), history.median(axis=1))


def test_an_unseen_discount_gets_an_uplift_from_its_neighbours():
    rows = pd.DataFrame({"discount": [0.1, 0.9], "days_to_festival": [7, 0]} | dict.fromkeys(HISTORY, 10))
    assert Rule({0.2: 2, 0: 1}, 3)(rows).tolist() == [15, 60]


def test_bad_input_is_named(rows):
    with pytest.raises(ValueError, match="no column 'discount'"):
        fit_rule(rows.drop(columns="discount"))
    with pytest.raises(ValueError, match="nothing to learn"):
        fit_rule(rows.head(0))

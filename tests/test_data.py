import numpy as np
import pandas as pd
import pytest

from helpers import (
    BAKERY_FEATURES,
    FEATURES,
    add_history,
    bakery_weeks,
    load_bakery,
    load_demand,
    load_products,
    load_stores,
    make_boosting,
    wape,
)
from helpers.data import FIRST_DATE, TRUTH, VALID, demand_table, was_open
from helpers.history import HISTORY, HORIZON
from helpers.setting import DATASETS
from helpers.simulator import chain
from helpers.simulator.experiments import rerun
from helpers.simulator.world import records, simulate


@pytest.fixture(scope="module")
def demand():
    return load_demand(truth=True)


@pytest.fixture(scope="module")
def valid(demand):
    return demand[demand["split"] == "valid"]


def test_the_shipped_file_is_what_the_simulator_gives():
    shipped, fresh = pd.read_parquet(DATASETS / "demand.parquet"), records(simulate())
    pd.testing.assert_frame_equal(shipped, fresh, rtol=1e-6)
    assert shipped["units"].equals(fresh["units"])


def test_another_seed_gives_other_sales():
    assert (simulate(1).units != simulate().units).mean() > 0.9


def test_the_default_columns_hide_the_truth_and_suit_any_library(demand):
    rows = load_demand()
    pd.testing.assert_frame_equal(rows, demand.drop(columns=TRUTH))
    assert (rows[FEATURES].dtypes == "float64").all()
    assert rows.index.equals(pd.RangeIndex(232_624))
    assert list(rows.columns[rows.isna().any()]) == ["lag_14"]


def test_dates_weeks_and_splits_agree(demand):
    assert (demand["date"].dt.day_of_week == demand["day_of_week"]).all()
    assert ((demand["date"] - pd.Timestamp("2025-02-10")).dt.days // 7 == demand["week"]).all()
    weeks = demand.groupby("split")["week"].agg(["min", "max"])
    assert weeks.T.to_dict("list") == {"train": [0, 15], "valid": [16, 25], "test": [26, 35]}


def test_the_stores_and_products_are_the_simulators(demand):
    stores, products = load_stores(), load_products()
    assert stores["store"].is_unique and products["product"].is_unique
    assert np.array_equal(stores["city"].take(chain.STORE), chain.CITY)
    assert np.array_equal(products["category"].take(chain.PRODUCT), chain.CATEGORY)
    assert np.array_equal(stores["store"].str.contains("kiosk").take(chain.STORE), chain.KIOSK)
    first = np.maximum(
        stores["opened"].to_numpy()[chain.STORE], products["launched"].to_numpy()[chain.PRODUCT]
    )
    assert np.array_equal(FIRST_DATE + chain.DAY.astype("timedelta64[D]") >= first[:, None], chain.ON_SALE)
    assert products["cost"].between(0.4 * products["price"], 0.8 * products["price"]).all()
    assert demand.groupby("size_name")["true_mean"].mean().idxmax() == "large"
    assert set(demand.loc[demand["market_day"], "city_name"]) == {"Corvela"}


def test_changing_sales_after_the_forecast_day_changes_no_feature(demand):
    today = VALID + 10
    changed = pd.read_parquet(DATASETS / "demand.parquet")
    changed.loc[changed["day"] > today, "units"] += 1000
    after = demand_table(changed)
    ahead = (demand["date"] - FIRST_DATE).dt.days - today
    pd.testing.assert_frame_equal(
        after.loc[ahead <= HORIZON, FEATURES], demand.loc[ahead <= HORIZON, FEATURES], check_exact=True
    )
    assert (after["avg_last_28"] > demand["avg_last_28"])[ahead == HORIZON + 1].all()


def test_a_different_roster_changes_no_sale(valid):
    doubled = 2 * valid["staff_rostered"]
    pd.testing.assert_frame_equal(rerun(valid, staff_rostered=doubled), valid.assign(staff_rostered=doubled))


def test_a_discount_has_its_true_effect_and_only_where_it_is_given(valid):
    rows = valid.sample(frac=1, random_state=0).set_axis([0] * len(valid))
    treated = (rows["city"] == 1).to_numpy()
    after = rerun(rows, discount=np.where(treated, 0.2, rows["discount"]))
    pd.testing.assert_frame_equal(after[~treated], rows[~treated])
    rest = rows.columns.drop(["units", "true_mean", "discount", *HISTORY])
    pd.testing.assert_frame_equal(after[rest], rows[rest])

    deeper = after["discount"] - rows["discount"]
    expected = rows["true_mean"] * np.exp(rows["true_elasticity"] * deeper)
    np.testing.assert_allclose(after["true_mean"], expected, rtol=1e-6)
    assert ((after["units"] - rows["units"]) * deeper >= 0).all()
    for moved in (deeper > 0, deeper < 0):
        ordinary = after[moved & ~after["is_bulk"]]
        residual = (ordinary["units"] - ordinary["true_mean"]) / np.sqrt(ordinary["true_mean"])
        assert (residual.mean(), residual.std()) == pytest.approx((0, 1), abs=0.1)  # still Poisson

    late = (after["week"] == 25).to_numpy()  # by then, all of the history lies within these rows
    np.testing.assert_allclose(add_history(after)[HISTORY][late], after[HISTORY][late])


@pytest.mark.parametrize(
    ("spoil", "change", "message"),
    [
        ({}, {"discount": 20}, "0.2 means 20% off"),
        ({}, {"discount": [0.1, 0.2]}, "one for each of the 3 rows"),
        ({}, {"discount": np.nan}, "missing"),
        ({}, {"staff_rostered": -1}, "negative"),
        ({"store": "Elsewhere"}, {}, "Only the simulated chain"),
        ({"date": pd.Timestamp("2024-12-01")}, {}, "Only the simulated chain"),
        ({"date": pd.Timestamp("2025-01-07")}, {}, "doesn't have"),
    ],
)
def test_rerun_names_bad_input(valid, spoil, change, message):
    with pytest.raises(ValueError, match=message):
        rerun(valid.head(3).assign(**spoil), **change)


def test_rerun_refuses_two_decisions_for_one_day(valid):
    with pytest.raises(ValueError, match="different values"):
        rerun(valid.iloc[[0, 0]], discount=[0.1, 0.2])


def test_the_bakery_is_whole_with_the_flaws_that_its_card_lists():
    bakery = load_bakery()
    assert (len(bakery), bakery["store"].nunique(), bakery["product"].nunique()) == (127_575, 35, 3)
    assert list(bakery["date"].agg(["min", "max"])) == list(pd.to_datetime(["2016-01-02", "2019-04-30"]))
    day_before = (bakery["date"] - pd.Timedelta(days=1)).dt.day_name().str[:3].str.upper()
    assert (bakery["weekday"] == day_before).all()
    assert round(100 * (bakery["units"] == 0).mean()) == 12
    assert (bakery["units"] % 1 != 0).sum() == 42


def test_bakery_weeks_are_ready_to_fit():
    train, valid = bakery_weeks()
    assert train["date"].max() < valid["date"].min() == pd.Timestamp("2019-03-06")
    assert (valid["day_of_week"] == valid["date"].dt.day_of_week).all()
    whole = add_history(load_bakery()).merge(train[["date", "store", "product"]])
    np.testing.assert_array_equal(train[HISTORY], whole[HISTORY])
    model = make_boosting().fit(train[BAKERY_FEATURES], train["units"])
    assert wape(valid["units"], model.predict(valid[BAKERY_FEATURES])) == pytest.approx(21.5, abs=1)
    assert wape(valid["units"], valid["avg_last_28"]) == pytest.approx(37.6, abs=0.1)


def test_a_store_was_open_if_any_product_sold_or_came_back():
    sales = pd.DataFrame(
        {"date": [1, 1, 1, 1, 2, 2], "store": list("aabbaa"), "units": [0, 3, 0, 0, 2, -2]}, list("uvwxyz")
    )
    assert list(sales[was_open(sales)].index) == list("uvyz")

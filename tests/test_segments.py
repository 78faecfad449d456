"""by_segment, worst_slices and noise_floor: right figures, on clean tables and on users' own."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame
from scipy.stats import poisson

from helpers import by_segment, noise_floor, wape, worst_slices
from helpers.segments import poisson_wape

FIGURES = [
    *["rows", "units", "wape", "baseline_wape", "benefit", "benefit_low", "benefit_high"],
    *["bias", "error_share", "note"],
]


def sales(days=56, seed=0):
    """Three shops and two products, from a Wednesday. The forecast is poor for cake in shop c alone."""
    rng = np.random.default_rng(seed)
    levels = [pd.date_range("2025-01-01", periods=days), ["a", "b", "c"], ["bread", "cake"]]
    rows = pd.MultiIndex.from_product(levels, names=["date", "shop", "product"]).to_frame(index=False)
    mean = rng.uniform(20, 60, len(rows))
    poor = (rows["shop"] == "c") & (rows["product"] == "cake")
    return rows.assign(units=rng.poisson(mean), forecast=mean * np.where(poor, 1.8, 1), avg_last_28=40.0)


@pytest.mark.parametrize("by", [["shop"], ["shop", "product"]])
def test_agrees_with_fairlearn(by):
    rows = sales()
    metrics = {
        "rows": lambda y, f: len(y),
        "units": lambda y, f: y.sum(),
        "wape": wape,
        "bias": lambda y, f: 100 * (f.sum() / y.sum() - 1),
        "error_share": lambda y, f: 100 * np.abs(y - f).sum() / (rows.units - rows.forecast).abs().sum(),
    }
    model, baseline = (
        MetricFrame(
            metrics=metrics, y_true=rows.units, y_pred=rows[name], sensitive_features=rows[by]
        ).by_group
        for name in ("forecast", "avg_last_28")
    )
    theirs = model.assign(baseline_wape=baseline.wape, benefit=baseline.wape - model.wape)
    ours = by_segment(rows, by)
    assert list(ours) == by + FIGURES
    assert ours.wape.is_monotonic_decreasing
    pd.testing.assert_frame_equal(ours.set_index(by).sort_index()[list(theirs)], theirs, check_dtype=False)


def test_a_column_may_be_named_by_a_number():
    assert worst_slices(sales().rename(columns={"shop": 0}), 0).slice[0] == "0 = c"
    assert list(by_segment(sales().rename(columns={"shop": 0}), 0)[0]) == list(
        by_segment(sales(), "shop").shop
    )


def test_no_columns_means_all_the_rows():
    rows = sales()
    (only,) = by_segment(rows, None).itertuples()
    assert (only.wape, only.error_share) == pytest.approx((wape(rows.units, rows.forecast), 100))


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_missing_group_is_a_group(dtype):
    rows = sales()
    clean = by_segment(rows, ["shop", "product"])
    table = by_segment(rows.assign(shop=rows.shop.mask(rows.shop == "c").astype(dtype)), ["shop", "product"])
    assert list(table.shop.isna()) == list(clean.shop == "c")
    pd.testing.assert_frame_equal(table[FIGURES], clean[FIGURES])


UNTIDY = {
    "unused categories": lambda r: r.assign(shop=pd.Categorical(r.shop, ["z", "c", "b", "a"])),
    "nullable numbers": lambda r: r.convert_dtypes(),
    "arrow columns": lambda r: r.convert_dtypes(dtype_backend="pyarrow"),
    "unsigned units": lambda r: r.astype({"units": "uint8"}),
    "dates as text": lambda r: r.assign(date=r.date.dt.strftime("%Y-%m-%d")),
    "dates as categories": lambda r: r.astype({"date": "category"}),
    "date objects": lambda r: r.assign(date=r.date.dt.date),
    "times of day": lambda r: r.assign(date=r.date + pd.to_timedelta((20 - r.index) % 24, "h")),
    "a time zone": lambda r: r.assign(date=r.date.dt.tz_localize("Europe/Berlin")),
    "shuffled rows": lambda r: r.sample(frac=1, random_state=0),
    "repeated labels": lambda r: r.set_index("shop", drop=False),
}


@pytest.mark.parametrize("untidy", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_table_gives_the_same_figures(untidy):
    rows = untidy(sales())
    before = rows.copy()
    pd.testing.assert_frame_equal(by_segment(rows, "shop")[FIGURES], by_segment(sales(), "shop")[FIGURES])
    columns = ["shop", "product"]
    pd.testing.assert_frame_equal(worst_slices(rows, columns), worst_slices(sales(), columns))
    pd.testing.assert_frame_equal(rows, before)


def with_hopeless_shops():
    rows = sales()
    shut = rows[rows.shop == "a"].assign(shop="shut", units=0)
    rare = shut.assign(shop="rare", units=(np.arange(len(shut)) == 3).astype(int))
    return pd.concat([shut, rare, rows.head(3).assign(shop="pop-up", forecast=900), rows])


def test_groups_that_cannot_be_judged_are_noted_and_never_worst():
    table = by_segment(with_hopeless_shops(), "shop").set_index("shop")
    assert table.index[0] == "c"
    assert table.note[3:].to_dict() == {
        "pop-up": "too small to judge",
        "rare": "too small to judge",
        "shut": "sold nothing",
    }
    assert table.loc["shut", ["wape", "benefit", "bias"]].isna().all()
    assert table.error_share["shut"] > 0
    assert table.error_share.sum() == pytest.approx(100)
    slices = worst_slices(with_hopeless_shops(), ["shop", "product"], top=None).slice
    assert not slices.str.contains("shut|rare|pop-up").any()


@pytest.mark.parametrize(("days", "has_interval"), [(14, False), (21, False), (23, False), (28, True)])
def test_an_interval_needs_four_weeks(days, has_interval):
    table = by_segment(sales(days), "shop")
    assert list(table.benefit_low.notna()) == [has_interval] * 3
    assert set(table.note) == {"" if has_interval else "no interval: under 4 weeks"}


def test_weeks_are_counted_for_each_group():
    rows = sales().query("shop != 'a' or date < '2025-01-22'")
    table = by_segment(rows, "shop").set_index("shop")
    assert table.benefit_high.isna().to_dict() == {"a": True, "b": False, "c": False}


def test_without_dates_or_a_baseline():
    rows = sales()
    undated = by_segment(rows.drop(columns="date"), "shop")
    assert undated.benefit_low.isna().all()
    assert set(undated.note) == {"no interval: no dates"}
    alone = by_segment(rows.drop(columns="avg_last_28"), "shop", baseline=None)
    assert alone.benefit.isna().all()
    assert list(alone.wape) == list(undated.wape) == list(by_segment(rows, "shop").wape)


def test_returns_count_as_in_wape():
    rows = sales().assign(units=lambda r: r.units.mask(r.index % 10 == 0, -5))
    assert by_segment(rows, None).wape[0] == pytest.approx(wape(rows.units, rows.forecast))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: by_segment(r, "shops"), "Did you mean 'shop'"),
        (lambda r: by_segment(r.drop(columns="forecast"), "shop"), "no column 'forecast'"),
        (lambda r: by_segment(r, r.shop), "name, not by its values"),
        (lambda r: by_segment(r.head(0), "shop"), "no rows"),
        (
            lambda r: by_segment(r.assign(avg_last_28=r.units.shift(7)), "shop"),
            "'avg_last_28' is missing in 7",
        ),
        (lambda r: by_segment(r.assign(date="03/04/2025"), "shop"), "must hold dates"),
        (lambda r: by_segment(r, "shop", time="day"), "no column 'day'"),
        (lambda r: by_segment(r, "shop", level=95), "between 0 and 1"),
        (lambda r: by_segment(r.assign(note="x"), "note"), "Rename"),
        (lambda r: worst_slices(r, []), "at least one column"),
        (lambda r: worst_slices(r, "shop", rank="mae"), "Unknown rank"),
        (lambda r: worst_slices(r, "shop", rank="benefit", baseline=None), "needs a baseline"),
        (lambda r: worst_slices(r, "shop", top=0), "at least 1"),
        (lambda r: poisson_wape(-1), "negative"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(sales())


def test_worst_slices_finds_a_fault_that_only_a_pair_shows():
    rows = sales()
    table = worst_slices(rows, ["shop", "product"], top=None)
    poor = rows.query("shop == 'c' and product == 'cake'")
    assert len(table) == 3 + 2 + 6
    assert (table.slice[0], table.wape[0]) == (
        "shop = c & product = cake",
        pytest.approx(wape(poor.units, poor.forecast)),
    )
    assert worst_slices(rows, ["shop", "product"], pairs=False).slice[0] == "shop = c"
    assert worst_slices(rows, ["shop", "product"], rank="benefit").slice[0] == table.slice[0]
    assert worst_slices(rows, ["shop", "product"], rank="error_share").slice[0] == "product = cake"


def test_the_same_rows_are_listed_once():
    rows = sales().assign(town=lambda r: r.shop.map({"a": "X", "b": "X", "c": "Y"}))
    slices = worst_slices(rows, ["shop", "town"], top=None).slice
    assert set(slices) == {"shop = a", "shop = b", "shop = c", "town = X"}


def test_later_weeks_are_scored_but_do_not_rank():
    rows, later = sales(), sales(seed=1).query("shop != 'c'")
    table = worst_slices(rows, "shop", later=later).set_index("slice")
    pd.testing.assert_frame_equal(table[FIGURES], worst_slices(rows, "shop").set_index("slice"))
    shop = later[later.shop == "a"]
    assert table.later_wape["shop = a"] == pytest.approx(wape(shop.units, shop.forecast))
    assert np.isnan(table.later_wape["shop = c"])


@pytest.mark.parametrize("mean", [0.3, 1, 2, 4.7, 10, 50, 3000])
def test_poisson_wape_is_the_sum_over_every_count(mean):
    counts = np.arange(5000)
    assert poisson_wape(mean) == pytest.approx(100 * poisson.pmf(counts, mean) @ np.abs(counts - mean) / mean)


def test_a_perfect_forecast_sits_on_the_floor_and_a_biased_one_above_it():
    rng = np.random.default_rng(0)
    size = np.repeat([2, 10, 50], 20_000)
    mean = size * rng.lognormal(0, 0.6, len(size))
    rows = pd.DataFrame({"size": size, "units": rng.poisson(mean), "forecast": mean})
    perfect, biased = noise_floor(rows, "size"), noise_floor(rows.assign(forecast=1.5 * mean), "size")
    assert list(perfect["size"]) == [2, 10, 50]
    assert (perfect.excess.abs() < 0.02 * perfect.floor).all()
    assert list(biased.floor) == pytest.approx(list(perfect.floor))
    assert (biased.excess > 15).all()


def test_noise_floor_with_zeros():
    rows = pd.DataFrame({"shop": ["a", "a", "b", "b"], "units": [0, 0, 1, 3], "forecast": [1, 2, 0, -1]})
    table = noise_floor(rows, "shop").set_index("shop")
    assert np.isnan(table.floor["a"])
    assert table.floor["b"] == pytest.approx(54.1, abs=0.1)


def test_returns_that_cancel_the_sales_still_have_the_one_wape():
    rows = pd.DataFrame({"units": [5, -5], "forecast": [4, -2]})
    assert by_segment(rows, None, baseline=None).wape[0] == wape(rows.units, rows.forecast) == 40

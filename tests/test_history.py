import numpy as np
import pandas as pd
import pytest

from helpers import add_history
from helpers.history import HISTORY


def ragged_sales(seed=0):
    """Shuffled rows with missing days, unknown and fractional units, and a repeated index."""
    rng = np.random.default_rng(seed)
    days = pd.date_range("2024-02-01", periods=90)
    grid = pd.MultiIndex.from_product([days, ["a", "b"], [1, 2]], names=["date", "store", "product"])
    sales = grid.to_frame(index=False).sample(frac=[0.9, 0.5, 0.1][seed % 3], random_state=seed)
    units = np.where(rng.random(len(sales)) < 0.1, np.nan, rng.gamma(2, 10, len(sales)))
    return sales.assign(units=units).set_axis(rng.integers(20, size=len(sales)))


def by_definition(sales):
    sold = {(r.store, r.product, r.date): r.units for r in sales.dropna().itertuples()}
    history = []
    for row in sales.itertuples():
        ago = {n: sold.get((row.store, row.product, row.date - pd.Timedelta(days=n))) for n in range(7, 35)}
        known = [units for units in ago.values() if units is not None]
        history.append([np.mean(known) if known else None, ago[7], ago[14]])
    return np.array(history, dtype=float)


@pytest.mark.parametrize("seed", range(6))
def test_history_goes_by_the_calendar_and_keeps_the_rows(seed):
    sales = ragged_sales(seed)
    result = add_history(sales)
    np.testing.assert_allclose(result[HISTORY], by_definition(sales), rtol=1e-12)
    pd.testing.assert_frame_equal(result.drop(columns=HISTORY), ragged_sales(seed))
    pd.testing.assert_frame_equal(sales, ragged_sales(seed))


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda s: s.assign(date=s["date"].dt.strftime("%Y-%m-%d")),
        lambda s: s.assign(date=s["date"].dt.date),
        lambda s: s.assign(date=s["date"].astype("datetime64[s]")),
        lambda s: s.assign(date=s["date"].astype("timestamp[us][pyarrow]")),
        lambda s: s.assign(date=s["date"].astype("date32[pyarrow]")),
        lambda s: s.assign(date=s["date"] + pd.to_timedelta(np.arange(len(s)) % 24, unit="h")),
        lambda s: s.assign(date=s["date"].dt.tz_localize("Europe/London")),  # the clocks change on 31 March
        lambda s: s.assign(date=s["date"] - pd.Timedelta(days=19_800)),  # either side of 1970
        lambda s: s.assign(store=pd.Categorical(s["store"], ["unused", "b", "a"])),
        lambda s: s.assign(store=s["store"].replace("a", None)),
        lambda s: s.assign(store=[7 if store == "a" else "7" for store in s["store"]]),
        lambda s: s.assign(units=s["units"].astype("Float64")),
        lambda s: s.assign(units=s["units"].astype(object)),
        lambda s: s.set_index(["store", "date"], drop=False),
        lambda s: s.assign(lag_7="stale"),
    ],
)
def test_types_and_labels_make_no_difference(saved_as):
    sales = ragged_sales()
    np.testing.assert_array_equal(add_history(saved_as(sales))[HISTORY], add_history(sales)[HISTORY])


def test_series_can_be_told_apart_by_other_columns_or_none():
    sales = ragged_sales().query("product == 1")
    renamed = sales.drop(columns="product").rename(columns={"store": "shop"})
    np.testing.assert_allclose(add_history(renamed, by="shop")[HISTORY], by_definition(sales))
    single = sales.query("store == 'a'")
    np.testing.assert_allclose(add_history(single[["date", "units"]], by=[])[HISTORY], by_definition(single))


def test_a_huge_sale_does_not_blur_other_windows():
    days = pd.date_range("2024-01-01", periods=100)
    result = add_history(pd.DataFrame({"date": days, "units": [1e18] + [0.25] * 99}), by=[])
    assert (result["avg_last_28"][35:] == 0.25).all()


def test_many_short_series_over_centuries_need_no_grid():
    first = np.datetime64("1800-01-01") + np.arange(50_000) * 2
    sales = pd.DataFrame({"date": np.r_[first, first + 7], "units": np.arange(100_000)})
    sales["store"] = sales["product"] = sales["units"] % 50_000
    np.testing.assert_array_equal(add_history(sales)["lag_7"], np.r_[[np.nan] * 50_000, np.arange(50_000)])


def test_no_rows_or_no_known_sales_give_no_history():
    assert set(HISTORY) <= set(add_history(ragged_sales().head(0)))
    assert add_history(ragged_sales().assign(units=np.nan))[HISTORY].isna().all(axis=None)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: pd.concat([s, s.query("store == 'b'").head(1)]), "repeated.*store b, product"),
        (lambda s: pd.concat([s, s.assign(date=s["date"] + pd.Timedelta(hours=1))]), "repeated"),
        (lambda s: s.drop(columns="store"), "no column 'store'"),
        (lambda s: s.rename(columns={"units": "Units"}), "Did you mean 'Units'"),
        (lambda s: s.assign(date=s["date"].dt.strftime("%d/%m/%Y")), "dates like 2025-03-31"),
        (lambda s: s.assign(date=45_000), "holds numbers"),
        (lambda s: s.assign(date=s["date"].where(s["store"] == "a")), "has no date"),
        (lambda s: s.assign(units="a few"), "must hold numbers.*a few"),
        (lambda s: s.assign(units=s["date"]), "must hold plain numbers"),
        (lambda s: s.assign(units=np.inf), "infinite"),
    ],
)
def test_bad_input_is_named(spoil, message):
    with pytest.raises(ValueError, match=message):
        add_history(spoil(ragged_sales()))

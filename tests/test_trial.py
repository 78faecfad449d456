"""Lesson 11's last section runs on other people's files when only its path is changed."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from course.notebooks.masters import read_source
from helpers import read_sales
from helpers.setting import DATASETS, SOLUTIONS
from helpers.trial import add_rule, run_trial, scoreboard

pytestmark = pytest.mark.filterwarnings("error", "ignore::helpers.files.sales.SalesNote")

CELLS = read_source(SOLUTIONS / "src" / "11_a_real_bakery.py").cells
CODE = [cell.source for cell in CELLS if cell.cell_type == "code"]
SAMPLE = 'PATH = DATASETS / "sample_sales.csv"'


def made_up(days, stores=1, products=1):
    rng = np.random.default_rng(0)
    levels = [[f"{n:03}" for n in range(stores)], [f"bun {n}" for n in range(products)]]
    index = pd.MultiIndex.from_product([pd.date_range("2024-01-01", periods=days), *levels])
    sales = index.to_frame(index=False, name=["date", "store", "product"])
    usual = np.where(sales["date"].dt.day_of_week == 5, 90, 30)
    return sales.assign(units=rng.poisson(usual).astype(float))


@pytest.fixture
def own_sales(tmp_path):
    """Run the section on `sales`, with the set-up cell's imports and none of the bakery's data."""

    def own_sales(sales):
        path = tmp_path / "mine.csv"
        sales.to_csv(path, index=False)
        names = {}
        exec(CODE[0].partition("sales = load_bakery")[0], names)
        names |= {"show": lambda alt: plt.close(), "progress": lambda lesson: None}
        (start,) = (at for at, source in enumerate(CODE) if source.startswith(SAMPLE))
        for source in CODE[start:]:
            exec(source.replace(SAMPLE, f"PATH = {str(path)!r}"), names)
        return names

    return own_sales


def test_one_store_and_one_product(own_sales):
    found = own_sales(made_up(200)[["date", "units"]])
    assert len(found["my_valid"]) == 49
    assert scoreboard(found["my_valid"])["lead_low"]["28-day average"] > 0
    assert found["my_importance"]["feature"][0] in {"day_of_week", "lag_7", "lag_14"}


def test_the_shortest_file(own_sales):
    found = own_sales(made_up(56))
    assert len(found["my_valid"]) == 14
    assert scoreboard(found["my_valid"])["lead_low"].isna().all()


@pytest.mark.parametrize("days", [3, 55])
def test_a_file_that_is_too_short(own_sales, days):
    with pytest.raises(ValueError, match="too little history.*8 weeks.*2024-01-01"):
        own_sales(made_up(days))


def test_many_stores_with_text_columns_gaps_and_returns(own_sales):
    sales = made_up(100, stores=70, products=2).sample(frac=0.9, random_state=0)
    sales["Manager"], sales["Forecast"] = "Zoë " + sales["store"], "sunny"
    sales["Revenue"] = 2 * sales["units"]
    sales.loc[sales.index[:30], "units"] = -3
    sales.loc[sales["store"] == "007", "units"] = 0
    found = own_sales(sales)
    assert found["my_model"].features == ["avg_last_28", "lag_7", "lag_14", "day_of_week"]
    assert found["my_valid"]["store"].nunique() == 70
    assert scoreboard(found["my_valid"])["lead"]["28-day average"] > 10


def test_the_sample_gains_from_its_offers():
    sales = read_sales(DATASETS / "sample_sales.csv")
    without, with_offers = (scoreboard(run_trial(sales, known)[1]) for known in ([], ["Offer"]))
    assert (with_offers["model_wape"] < without["model_wape"] - 5).all()


def test_no_forecast_depends_on_the_week_before_it():
    sales = made_up(120, stores=3)
    _, valid = run_trial(sales)
    first = valid["date"] == valid["date"].min()
    unknown = sales["date"] > valid["date"].min() - pd.Timedelta(days=7)
    _, changed = run_trial(sales.assign(units=sales["units"].mask(unknown, 500)))
    pd.testing.assert_frame_equal(changed[first][["forecast", "rule"]], valid[first][["forecast", "rule"]])


def test_the_rule_goes_by_dates():
    sales = made_up(29).assign(units=np.arange(29.0)).drop(index=[3, 14])
    assert add_rule(sales)["rule"][28] == pytest.approx((0 + 7 + 21) / 3)


@pytest.mark.parametrize(
    ("units", "known", "cause"),
    [(1, ["units"], "out of known_ahead"), (1, "pric", "no column"), (0, [], "Nothing was")],
)
def test_trials_that_cannot_be_run(units, known, cause):
    with pytest.raises(ValueError, match=cause):
        run_trial(made_up(80).assign(units=units), known)

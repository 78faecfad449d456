"""wape, train_model and holdout."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers import holdout, make_boosting, train_model, wape


@pytest.fixture
def sales():
    """Four stores over 16 weeks, out of date order. A store in the north sells ten more."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"date": pd.date_range("2025-01-01", periods=112).repeat(4)})
    rows = rows.assign(lag=rng.uniform(0, 10, len(rows)), area=["north", "south", "east", "north"] * 112)
    return rows.assign(units=3 * rows["lag"] + 10 * (rows["area"] == "north")).sample(frac=1, random_state=0)


def test_wape_is_total_miss_over_total_sold():
    assert wape([10, 30], [12, 22]) == 25
    assert wape([10, -10, 20], [10, 0, 20]) == 25
    assert wape([5, -5], [5, 0]) == 50


def test_wape_goes_by_position_whatever_the_container():
    actual = pd.Series([10, 30], index=[1, 0], dtype="Int64")
    assert wape(actual, pd.Series([12, 22])) == wape(actual.to_frame(), np.array([12, 22])) == 25
    assert wape(np.array([10, 30], dtype=np.uint8), np.array([12, 22], dtype=np.uint8)) == 25


@pytest.mark.parametrize(
    ("actual", "forecast", "cause"),
    [
        ([1, 2], [1], "unequal lengths, 2 and 1"),
        ([0, 0], [1, 2], "all zero"),
        ([], [], "empty"),
        ([1, None], [1, 2], "actual is missing in 1 of 2"),
        ([1, 2], pd.array([1, None], dtype="Int64"), "forecast is missing"),
        ([1, 2], [1, np.inf], "infinite"),
        (["a", "b"], [1, 2], "must hold numbers"),
        ([[1, 2], [3, 4]], [1, 2], "one column"),
        ("units", "forecast", "Pass the values themselves"),
    ],
)
def test_wape_names_what_is_wrong(actual, forecast, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        wape(actual, forecast)


def test_folds_expand_and_leave_a_week_out(sales):
    model = train_model(sales, "units", ["lag"], algorithm="linear")
    days = model.fold_dates().drop(columns=["fold", "held_out_rows"]) - pd.Timestamp("2025-01-01")
    assert days.apply(lambda column: column.dt.days).to_numpy().tolist() == [
        [0, 20, 28, 55],
        [0, 48, 56, 83],
        [0, 76, 84, 111],
    ]
    for fold in model.folds:
        seen = sales[sales["date"] <= fold.trained[1]]
        assert sales.loc[fold.X.index, "date"].between(*fold.held_out).sum() == len(fold.X) == 112
        assert fold.y == pytest.approx(sales.loc[fold.X.index, "units"])
        expected = LinearRegression().fit(seen[["lag"]], seen["units"]).predict(fold.X)
        assert fold.estimator.predict(fold.X) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "spell",
    [
        lambda dates: dates.astype(str),
        lambda dates: dates.dt.date,
        lambda dates: dates.dt.tz_localize("Europe/Lisbon"),
        lambda dates: dates + pd.to_timedelta(np.arange(len(dates)) % 24, unit="h"),
    ],
)
def test_dates_in_any_form_give_the_same_folds(sales, spell):
    def folds(rows):
        return train_model(rows, "units", ["lag"], algorithm=LinearRegression()).fold_dates().to_dict()

    assert folds(sales.assign(date=spell(sales["date"]))) == folds(sales)


def test_shuffled_folds_are_seeded_and_hold_each_row_out_once(sales):
    first, second = (train_model(sales, "units", ["lag"], algorithm="linear", time=None) for _ in range(2))
    held_out = [label for fold in first.folds for label in fold.X.index]
    assert sorted(held_out) == sorted(sales.index)
    assert held_out == [label for fold in second.folds for label in fold.X.index]


@pytest.mark.parametrize("algorithm", ["boosting", "forest", "linear"])
def test_each_algorithm_takes_text_and_missing_values(sales, algorithm):
    sales = sales.assign(
        shelf=pd.array([1, None, 2, 3] * 112, dtype="Int64"),
        note=["a", None, 7, np.nan] * 112,
        lag=sales["lag"].astype(object).mask(np.arange(448) == 0, None),  # numbers, though of dtype object
    )
    model = train_model(sales, "units", ["lag", "area", "shelf", "note"], algorithm=algorithm, k=1)
    assert wape(sales["units"], model.predict(sales)) < 15
    assert np.isfinite(model.predict(sales.assign(area="west", lag=np.nan))).all()


@pytest.mark.parametrize("algorithm", ["boosting", "forest", "linear"])
def test_a_feature_may_be_missing_throughout_an_early_fold(sales, algorithm):
    sales["late"] = sales["lag"].where(sales["date"] >= "2025-03-01")
    model = train_model(sales, "units", ["late", "lag"], algorithm=algorithm, k=1)
    fold = model.folds[0]
    assert fold.estimator.predict(fold.X) == pytest.approx(fold.estimator.predict(fold.X.assign(late=99.0)))
    assert model.X["late"].equals(sales["late"])


def test_boosting_takes_more_labels_than_it_has_bins(sales):
    sales["key"] = [f"k{number}" for number in range(len(sales))]
    model = train_model(sales, "units", ["key", "lag", "area"], k=1)
    assert wape(sales["units"], model.predict(sales)) < 5


def test_boosting_uses_poisson_loss_unless_a_target_is_negative(sales):
    assert train_model(sales, "units", ["lag"], k=1).estimator.get_params() == make_boosting().get_params()
    returns = sales.assign(units=sales["units"] - 1)
    assert train_model(returns, "units", ["lag"], k=1).estimator.loss == "squared_error"


def test_an_estimator_is_cloned_and_warns_once(sales):
    class Grumbling(LinearRegression):
        def fit(self, X, y):
            warnings.warn("slow to converge", stacklevel=1)
            return super().fit(X, y)

    mine = Grumbling()
    with pytest.warns(UserWarning) as given:
        train_model(sales, "units", ["lag"], algorithm=mine)
    assert len(given) == 1
    assert not hasattr(mine, "coef_")


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({}, {"features": ["Lag"]}, "no column 'Lag'.*Did you mean 'lag'"),
        ({}, {"target": "sold"}, "no column 'sold'"),
        ({}, {"features": ["lag", "units"]}, "leaks"),
        ({}, {"features": ["lag", "lag"]}, "more than once"),
        ({}, {"features": []}, "empty"),
        ({}, {"features": ["date"]}, "holds dates"),
        ({}, {"time": "day"}, "time=None"),
        ({}, {"time": "lag"}, "must hold dates"),
        ({}, {"horizon": 40}, "too few for 3 folds with a gap of 40"),
        ({}, {"time": None, "k": 100_000}, "too few for 100000 folds"),
        ({}, {"k": 0}, "k must be"),
        ({}, {"algorithm": "xgboost"}, "Unknown algorithm"),
        ({}, {"label": 1}, "is a regressor"),
        ({}, {"algorithm": LinearRegression}, "is a class"),
        ({"units": np.nan}, {}, "target 'units' is missing in 448"),
        ({"units": 0}, {}, "zero in every row"),
        ({"date": "03/04/2025"}, {}, "dates like 2025-03-31"),
        ({"date": pd.NaT}, {}, "no date in 448 rows"),
    ],
)
def test_train_model_names_what_is_wrong(sales, change, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        train_model(sales.assign(**change), **{"target": "units", "features": ["lag"]} | options)


def test_holdout_never_refits_and_goes_by_name(sales):
    X = sales[["lag"]].assign(north=sales["area"] == "north")
    fitted = LinearRegression().fit(X, sales["units"])
    model = holdout(fitted, X.assign(extra=1).iloc[:, ::-1], 2 * sales["units"])
    assert model.estimator is fitted
    assert model.features == ["lag", "north"]
    assert model.predict(X.iloc[:, ::-1]) == pytest.approx(sales["units"])


def test_holdout_goes_by_position_when_the_indexes_are_unrelated(sales):
    X, y = sales[["lag"]], sales.set_index(["date", "area"])["units"]
    assert holdout(LinearRegression().fit(X, y), X, y).folds[0].y == pytest.approx(sales["units"])


def test_holdout_keeps_its_own_copy_of_the_rows(sales):
    X, y = sales[["lag"]].copy(), sales["units"].to_numpy(copy=True)
    model = holdout(LinearRegression().fit(X, y), X, y)
    X.iloc[:], y[:] = 0.0, 0.0
    assert model.X["lag"].equals(sales["lag"])
    assert model.folds[0].y == pytest.approx(sales["units"])


@pytest.mark.filterwarnings("error")
def test_holdout_takes_an_estimator_fitted_on_an_array(sales):
    X = sales[["lag"]].to_numpy()
    fitted = LinearRegression().fit(X, sales["units"])
    assert holdout(fitted, X, sales["units"]).features == ["x0"]
    assert holdout(fitted, sales[["lag"]], sales["units"]).predict(sales) == pytest.approx(fitted.predict(X))


def test_holdout_names_what_is_wrong(sales):
    X, y = sales[["lag"]], sales["units"]
    fitted = LinearRegression().fit(X, y)
    classifier = make_pipeline(make_column_transformer(("passthrough", ["lag"])), LogisticRegression())
    for arguments, cause in [
        ((LinearRegression(), X, y), "not fitted"),
        ((classifier.fit(X, y > 20), X, y), "classifier's classes"),
        ((LinearRegression().fit(X, np.column_stack([y, y])), X, y), "several outputs"),
        ((fitted, sales[["area"]], y), "no column 'lag'"),
        ((fitted, sales[["lag", "lag"]], y), "more than one column 'lag'"),
        ((fitted, X, y[1:]), "unequal lengths"),
        ((fitted, X, y.sort_index()), "different orders"),
        ((fitted, X, y.shift()), "missing in 1 of"),
        ((fitted, X[:0], y[:0]), "no rows"),
        ((fitted, X.to_numpy(), y), "DataFrame"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            holdout(*arguments)

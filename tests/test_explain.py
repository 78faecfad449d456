"""Importance and the curves against values worked out without `explain`, and what it refuses."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.metrics import make_scorer, mean_poisson_deviance, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from helpers import explain, holdout, train_model, wape


class Formula:
    """A model whose every effect is known."""

    def __init__(self, formula):
        self.predict = formula


def known(formula, **columns):
    X = pd.DataFrame(columns)
    return holdout(Formula(formula), X, formula(X))


@pytest.fixture(scope="module", params=["squared_error", "poisson"])
def boosted(request):
    """The category is the last column, which the model moves first."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"lag": rng.uniform(0, 10, 2000), "noise": rng.random(2000)})
    X["store"] = pd.Categorical(rng.integers(1, 6, 2000))
    y = 3 * X["lag"] + 5 * X["store"].isin([2, 4])
    estimator = HistGradientBoostingRegressor(loss=request.param, max_iter=25, learning_rate=0.3)
    return holdout(estimator.fit(X, y), X, y)


@pytest.fixture(scope="module")
def wide():
    """Seven features, each twice as important as the one before."""
    X = pd.DataFrame(np.random.default_rng(0).random((600, 7)), columns=list("abcdefg"))
    y = X @ 2 ** np.arange(7)
    return holdout(LinearRegression().fit(X, y), X, y)


def test_importance_is_scikit_learns_with_the_right_sign(boosted):
    scorer = make_scorer(wape, greater_is_better=False)
    peer = permutation_importance(
        boosted.estimator, boosted.X, boosted.folds[0].y, scoring=scorer, random_state=3
    )
    table = explain(boosted, random_state=3)
    assert table.columns.tolist() == ["feature", "importance", "sd"]
    assert table["feature"].tolist() == ["lag", "store", "noise"]
    assert table["importance"].tolist() == pytest.approx(peer.importances_mean[[0, 2, 1]], abs=1e-9)
    assert table["sd"].tolist() == pytest.approx(peer.importances_std[[0, 2, 1]], abs=1e-9)


@pytest.mark.parametrize("index", [range(4000), np.zeros(4000), np.arange(4000)[::-1]])
def test_the_index_cannot_undo_a_shuffle(index):
    # Two uniform draws on 0-1 differ by a third on average, and their mean is a half.
    model = known(lambda X: X["a"], a=pd.Series(np.linspace(0, 1, 4000), index))
    assert explain(model)["importance"].item() == pytest.approx(100 * (1 / 3) / (1 / 2), abs=1.5)


def test_a_group_shares_one_shuffle():
    twins = np.linspace(0, 1, 500)
    model = known(lambda X: 1 + X["a"] - X["b"], a=twins, b=twins)
    scores = explain(model, features=["a", ("a", "b")]).set_index("feature")["importance"]
    assert scores["a"] > 25
    assert scores["a + b"] == pytest.approx(0)


def test_each_fold_is_scored_by_its_own_model_on_its_own_rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"date": pd.date_range("2025-01-01", periods=120).repeat(5), "fair": rng.random(600)})
    rows["units"] = 10 + 10 * rows["fair"] * (rows.index >= 300)  # fairs matter in the second half only
    model = train_model(rows, "units", ["fair"], algorithm="linear")
    scores = explain(model, n_perm=4, detail=True)
    assert scores.columns.tolist() == ["feature", "fold", "shuffle", "importance"]
    assert scores[["fold", "shuffle"]].to_numpy().tolist() == [
        [f, s] for f in (1, 2, 3) for s in (1, 2, 3, 4)
    ]
    assert scores.query("fold < 3")["importance"].abs().max() < 1e-6
    assert scores.query("fold == 3")["importance"].min() > 0.1
    assert explain(model, n_perm=4)["importance"].item() == pytest.approx(scores["importance"].mean())


def test_another_loss_can_be_used():
    model = known(lambda X: X["a"], a=np.linspace(1, 2, 3000))
    squared = explain(model, metric=lambda actual, forecast: np.mean((actual - forecast) ** 2))
    assert squared["importance"].item() == pytest.approx(2 / 12, rel=0.05)  # twice the variance
    assert explain(model, metric=mean_poisson_deviance)["importance"].item() > 0


@pytest.mark.parametrize("feature", ["lag", "store"])
def test_pdp_is_the_mean_of_real_predictions_in_units(boosted, feature):
    table = explain(boosted, "pdp", [feature], grid=6)
    assert table.columns.tolist() == ["feature", "value", "effect"]
    expected = [boosted.estimator.predict(boosted.X.assign(**{feature: v})).mean() for v in table["value"]]
    assert table["effect"].tolist() == pytest.approx(expected)
    truth = 3 * table["value"] + 2 if feature == "lag" else 15 + 5 * table["value"].isin([2, 4])
    assert table["effect"].tolist() == pytest.approx(truth.tolist(), abs=0.5)


@pytest.mark.parametrize("grid", [3, {"lag": [1, 4, 9], "store": [1, 2, 3, 4, 5]}])
def test_a_pairs_pdp_has_a_line_for_each_pair_of_values(boosted, grid):
    table = explain(boosted, "pdp", [("lag", "store")], grid=grid)
    assert table.columns.tolist() == ["feature", "value", "feature_2", "value_2", "effect"]
    assert table["value_2"].tolist() == [1, 2, 3, 4, 5] * 3
    pairs = zip(table["value"], table["value_2"], strict=True)
    expected = [boosted.predict(boosted.X.assign(lag=lag, store=store)).mean() for lag, store in pairs]
    assert table["effect"].tolist() == pytest.approx(expected)


def test_a_default_feature_with_too_many_labels_is_left_out_with_a_word():
    model = known(lambda X: X["key"].str[1:].astype(int) + X["a"], a=1, key=[f"k{n}" for n in range(1001)])
    with pytest.warns(UserWarning, match="Left out: 'key' has 1,001 labels"):
        assert set(explain(model, "pdp")["feature"]) == {"a"}


def test_ice_is_each_rows_prediction_whatever_the_order_of_columns(boosted):
    rows = boosted.X.iloc[[7, 3, 7]].iloc[:, ::-1].assign(extra="x")
    table = explain(boosted, "ice", ["lag"], grid=[1, 9], rows=rows)
    assert table.columns.tolist() == ["row", "feature", "value", "effect"]
    assert table["row"].tolist() == [7, 7, 3, 3, 7, 7]
    assert table["effect"].tolist() == pytest.approx(
        boosted.predict(rows.iloc[[0, 0, 1, 1, 2, 2]].assign(lag=[1, 9] * 3))
    )


def test_one_row_gets_a_whole_curve_on_the_pdps_grid(wide):
    curve = explain(wide, "ice", ["a"], rows=wide.X[:1])
    assert curve["value"].tolist() == explain(wide, "pdp", ["a"])["value"].tolist()
    assert len(curve) == 20


def test_ale_recovers_a_curve_among_correlated_columns():
    rng = np.random.default_rng(0)
    a = rng.uniform(0, 2, 3000)
    model = known(lambda X: X["a"] ** 2 + 50 * X["b"], a=a, b=a + rng.normal(0, 0.01, 3000))
    table = explain(model, "ale", ["a"])
    assert table["value"].iloc[[0, -1]].tolist() == [a.min(), a.max()]
    assert table["effect"].tolist() == pytest.approx(
        (table["value"] ** 2 - (a**2).mean()).tolist(), abs=0.005
    )


def test_ale_steps_are_local_where_the_pdp_is_not():
    a = np.tile(np.arange(4), 25)
    model = known(lambda X: 1 + X["a"] * X["b"], a=a, b=a)
    # The steps are the mean b of the rows in [0, 1], (1, 2] and (2, 3].
    curve = np.cumsum([0, 0.5, 2, 3])
    assert explain(model, "ale", ["a"])["effect"].tolist() == pytest.approx(curve - curve.mean())


@pytest.mark.parametrize("hole", [np.nan, np.inf])
def test_rows_without_a_value_give_no_grid_point_and_no_cliff(hole):
    a = np.where(np.arange(900) % 3, np.linspace(0, 1, 900), hole)
    model = known(lambda X: (2 * X["a"]).where(np.isfinite(X["a"]), 1000), a=a)
    pdp, ale = explain(model, "pdp", ["a"]), explain(model, "ale", ["a"])
    assert len(pdp) == len(ale) == 20
    assert pdp["effect"].tolist() == pytest.approx((2 * pdp["value"]).tolist())
    assert ale["effect"].tolist() == pytest.approx((2 * (ale["value"] - a[np.isfinite(a)].mean())).tolist())


@pytest.mark.parametrize("method", ["pdp", "ice", "ale"])
@pytest.mark.parametrize(
    ("column", "points"),
    [
        (pd.Series(range(100)), 20),
        (pd.Series([1, 2, None, 5] * 25, dtype="Int64"), 3),
        (pd.Series([True, False] * 50), 2),
        (pd.Series([0.0] * 96 + [0.1, 0.2, 0.3, 0.4]), 5),
        (pd.Series(np.append(np.zeros(960), np.arange(1, 41))), 20),
        (pd.Series([3.5] * 10), 1),
    ],
)
def test_a_grid_is_distinct_observed_values_in_the_columns_dtype(method, column, points):
    def formula(X):
        assert X["a"].dtype == column.dtype
        return 1 + 2 * X["a"].astype(float).fillna(0)

    table = explain(known(formula, a=column), method).drop_duplicates("value")
    assert table["value"].dtype == float
    assert len(table) == points
    assert table["value"].is_monotonic_increasing
    assert table["value"].isin(column.dropna().astype(float)).all()
    assert np.diff(table["effect"]) == pytest.approx(2 * np.diff(table["value"]))


def test_a_grid_may_give_a_feature_one_value(boosted):
    table = explain(boosted, "pdp", ["lag"], grid={"lag": 4})
    pd.testing.assert_frame_equal(table, explain(boosted, "pdp", ["lag"], grid=[4]))


def test_a_given_grid_is_not_rounded_to_an_integer_columns_dtype():
    table = explain(known(lambda X: 2 * X["a"], a=[1, 2, 3]), "pdp", ["a"], grid=[1.5, 300])
    assert table["effect"].tolist() == [3, 600]


def test_a_category_gets_all_its_values_and_an_ordered_one_gets_ale():
    sizes = pd.Categorical(["large", "small", "medium"] * 10, ["small", "medium", "large"], ordered=True)
    model = known(lambda X: 1 + 10 * X["size"].cat.codes, size=sizes, shop=[f"s{n}" for n in range(30)])
    assert len(explain(model, "pdp", ["shop"], grid=5)) == 30
    ale = explain(model, "ale")
    assert ale["value"].tolist() == ["small", "medium", "large"]
    assert ale["effect"].tolist() == pytest.approx([-10, 0, 10])


def test_ale_refuses_whatever_has_no_order(boosted):
    X, y = boosted.X.astype({"store": int}), boosted.folds[0].y
    one_hot = make_column_transformer((OneHotEncoder(), ["store"]), remainder="passthrough")
    for model in (
        boosted,
        holdout(HistGradientBoostingRegressor(max_iter=2, categorical_features=["store"]).fit(X, y), X, y),
        holdout(make_pipeline(one_hot, LinearRegression()).fit(X, y), X, y),
    ):
        with pytest.raises(ValueError, match="'store' is a category with no order.*pdp"):
            explain(model, "ale", ["lag", "store"])
        assert set(explain(model, "ale")["feature"]) == {"lag", "noise"}


@pytest.mark.parametrize("method", ["pdp", "ice", "ale"])
def test_the_default_features_are_the_five_most_important(wide, method):
    assert explain(wide, method)["feature"].unique().tolist() == list("gfedc")


def test_the_default_features_follow_a_refit(wide):
    X, y = wide.X, wide.folds[0].y
    model = holdout(LinearRegression().fit(X, y), X, y)
    before = explain(model, "pdp")["feature"].unique().tolist()
    model.estimator.fit(X, y - 64 * (X["g"] - 0.5))
    after = explain(model, "pdp")["feature"].unique().tolist()
    assert before != after == explain(model)["feature"].head(5).tolist()


def test_ice_samples_by_seed_unless_given_rows(wide):
    def explained(**options):
        return explain(wide, "ice", ["a"], grid=2, **options)["row"].unique().tolist()

    assert len(explained()) == 500
    assert explained() == explained() != explained(random_state=1)
    assert explained(rows=wide.X) == list(range(600))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "lime"}, "Unknown method 'lime'"),
        ({"features": ["a", ("b", "G")]}, "no column 'G' in the model's features. Did you mean 'g'"),
        ({"features": []}, "empty"),
        ({"n_perm": 0}, "n_perm must be"),
        ({"random_state": None}, "random_state must be"),
        ({"rows": pd.DataFrame()}, "Importance takes no rows"),
        ({"metric": make_scorer(wape)}, "scorer"),
        ({"metric": "neg_mean_absolute_error"}, "Pass a loss"),
        ({"metric": r2_score}, "perfect forecast a higher number"),
        ({"metric": lambda actual, forecast: -wape(actual, forecast)}, "perfect forecast a higher number"),
        ({"metric": lambda actual, forecast: np.nan}, "one finite number"),
        ({"metric": lambda actual, forecast: abs(actual - forecast)}, "one finite number"),
        ({"method": "ale", "features": [("a", "b")]}, "group"),
        ({"method": "pdp", "features": [("a", "b", "c")]}, "pair"),
        ({"method": "pdp", "features": ["c", ("a", "b")]}, "one of the pairs"),
        ({"method": "pdp", "features": [("a", "b")], "grid": {"a": [1]}}, "one for each"),
        ({"method": "pdp", "detail": True}, "detail=True is for"),
        ({"method": "pdp", "grid": 1}, "grid must be"),
        ({"method": "pdp", "grid": [1, 2]}, "for one feature"),
        ({"method": "pdp", "features": "a", "grid": ["low"]}, "must hold numbers"),
        ({"method": "pdp", "features": "a", "grid": [np.nan]}, "missing"),
        ({"method": "ale", "features": "a", "grid": [1, 2]}, "its own intervals"),
        ({"method": "ice", "rows": pd.Series({"a": 1})}, "double brackets"),
        ({"method": "ice", "rows": pd.DataFrame({"a": [1]})}, "no column 'b' in rows"),
        ({"method": "ice", "rows": pd.DataFrame(columns=list("abcdefg"))}, "no rows"),
        ({"method": "pdp", "reference": pd.DataFrame()}, "reference is for"),
        ({"method": "shap", "reference": pd.DataFrame({"a": [1]})}, "no column 'b' in reference"),
    ],
)
def test_bad_arguments_are_named(wide, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        explain(wide, **options)


def test_doubtful_numbers_are_errors(wide):
    with pytest.raises(TypeError, match="holdout"):
        explain(wide.estimator)
    with pytest.raises(ValueError, match="fold 1 .* all zero"):
        explain(holdout(wide.estimator, wide.X, np.zeros(600)))
    with pytest.raises(ValueError, match="prediction is missing"):
        explain(known(lambda X: X["a"].where(X["a"] == X["b"]), a=[1, 2], b=[1, 2]), "pdp")
    with pytest.raises(ValueError, match="missing in every row"):
        explain(known(lambda X: X["a"], a=[1, 2], b=np.nan), "pdp", ["b"])
    with pytest.raises(ValueError, match="1,001 labels"):
        explain(known(lambda X: X["a"], a=1, b=[f"k{n}" for n in range(1001)]), "pdp", ["b"])

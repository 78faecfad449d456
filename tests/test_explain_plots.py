"""What the plots of `explain`'s tables draw."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_squared_error

from helpers import (
    explain,
    holdout,
    plot_ale,
    plot_importance,
    plot_pdp,
    plot_shap_dependence,
    plot_shap_summary,
    plot_waterfall,
)
from helpers.plots.style import HIGHLIGHT, MODEL

IMPORTANCE = pd.DataFrame({"feature": ["key", "$ off_$^"], "importance": [-0.02, 6], "sd": [0.1, 0.5]})


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def model():
    X = pd.DataFrame({"promo": [0, 0, 0, 1] * 10, "lag": [*range(39), 5000]}, index=[0, 1] * 20)
    y = 1 + 5 * X["promo"] + X["lag"]
    return holdout(LinearRegression().fit(X, y), X, y)


def shap_table(base, steps, scale):
    columns = {"feature": ["discount", "fair", "rain"], "value": [0.1, "school", np.nan], "shap": steps}
    return pd.DataFrame({"row": 7, **columns, "base": base, "scale": scale})


def names(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def test_importance_is_sorted_highlighted_and_keeps_names_as_text():
    axes = plot_importance(IMPORTANCE, highlight="key")
    axes.figure.canvas.draw()  # the name would be a broken formula
    assert [bar.get_width() for bar in axes.patches] == [6, -0.02]
    assert [bar.get_facecolor() for bar in axes.patches] == [to_rgba(MODEL), to_rgba(HIGHLIGHT)]
    assert [text.get_text() for text in axes.texts] == ["6.0", "0.0"]
    assert axes.collections[0].get_segments()[0][:, 0].tolist() == [5.5, 6.5]


def test_titles_and_axis_labels_with_dollars_stay_text(model):
    words = "Save $5 on 10% of $20"  # a broken formula
    pair = explain(model, "pdp", [("promo", "lag")])
    for axes in (
        plot_importance(IMPORTANCE, title=words, x=words),
        plot_pdp(explain(model, "pdp"), title=words, y=words),
        plot_pdp(pair, title=words, y=words),
    ):
        axes.figure.canvas.draw()
        assert axes.figure.get_suptitle() == r"Save \$5 on 10% of \$20"


def test_numbered_categories_stand_in_the_order_of_their_numbers():
    lines = {"row": range(4), "feature": "shop", "value": pd.Series([17, None, 3, 950], dtype=object)}
    table = pd.DataFrame({**lines, "shap": [1.0, 2, 3, 4], "base": 0, "scale": "identity"})
    ticks = plot_shap_dependence(table, "shop").get_xticklabels()
    assert [tick.get_text() for tick in ticks] == ["3", "17", "950", "missing"]


def test_single_scores_are_dots_over_their_mean():
    axes = plot_importance(pd.DataFrame({"feature": ["a", "b", "a", "b"], "importance": [1, 4, 3, 6]}))
    assert names(axes) == ["b", "a"]
    assert [bar.get_width() for bar in axes.patches] == [5, 2]
    assert axes.collections[0].get_offsets().tolist() == [[1, 1], [4, 0], [3, 1], [6, 0]]


def test_a_pdp_lies_over_one_curve_a_row_and_a_strip_of_the_data(model):
    ice = explain(model, "ice", ["promo"])
    for axes in (plot_pdp(explain(model, "pdp", ["promo"]), ice), plot_pdp(ice)):
        curves = np.array(axes.collections[0].get_segments())
        assert curves.shape == (40, 2, 2)  # though the rows have only two index labels
        assert axes.lines[0].get_ydata() == pytest.approx(curves[:, :, 1].mean(axis=0))
        heights = [mark[1, 1] for mark in axes.child_axes[0].collections[0].get_segments()]
        assert heights == pytest.approx([1, 1 / 3])


def test_categories_are_named_and_not_joined_up():
    axes = plot_pdp(pd.DataFrame({"feature": "city", "value": ["Porto", "Faro"], "effect": [3, 5]}))
    assert [label.get_text() for label in axes.get_xticklabels()] == ["Porto", "Faro"]
    assert axes.lines[0].get_linestyle() == "None"


def test_a_category_of_whole_numbers_is_not_joined_up_either():
    X = pd.DataFrame({"shop": pd.Categorical([3, 17, 950] * 4), "lag": range(12)})
    shops = holdout(DummyRegressor().fit(X, X["lag"]), X, X["lag"])
    for method in ("pdp", "ice"):
        curve = plot_pdp(explain(shops, method, ["shop"])).lines[0]
        assert (list(curve.get_xdata()), curve.get_linestyle()) == ([0, 1, 2], "None")
    by_hand = plot_pdp(pd.DataFrame({"feature": "lag", "value": [3, 17, 950], "effect": 1})).lines[0]
    assert (list(by_hand.get_xdata()), by_hand.get_linestyle()) == ([3, 17, 950], "-")


def test_numbers_beside_labels_are_still_numbers_after_a_csv_file(tmp_path):
    table = pd.concat([shap_table(0, [1, 2, 3], "identity")] * 3, ignore_index=True)
    table.loc[table["feature"] == "discount", "value"] = [100.0, 20.0, 3.0]
    table.assign(effect=1).to_csv(tmp_path / "table.csv")
    read = pd.read_csv(tmp_path / "table.csv")
    assert list(plot_shap_dependence(read, "discount").collections[0].get_offsets()[:, 0]) == [100, 20, 3]
    assert list(plot_pdp(read.drop(columns="row")).lines[0].get_xdata()) == [100, 20, 3]


def test_the_legend_names_ice_curves_in_any_panel(model):
    (legend,) = plot_pdp(explain(model, "pdp"), explain(model, "ice", ["lag"])).figure.legends
    assert [text.get_text() for text in legend.texts] == ["Average (PDP)", "One row (ICE)"]


def test_ale_has_a_panel_a_feature_and_says_when_it_cuts_a_tail(model):
    promo, lag = plot_ale(explain(model, "ale")).figure.axes
    assert promo.lines[0].get_ydata() == pytest.approx([-1.25, 3.75])
    assert lag.get_xlim()[1] < 50
    assert "5,000" in lag.texts[0].get_text()


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (shap_table(100, [10, 100, -42], "identity"), ["+100.0", "−42.0", "+10.0"]),
        (shap_table(np.log(100), np.log([1.05, 2, 0.8]), "log"), ["× 2.00", "× 0.80", "× 1.05"]),
    ],
)
def test_a_waterfall_ends_at_the_forecast_in_units(table, words):
    axes = plot_waterfall(table)
    assert names(axes) == ["Base value", "fair = school", "rain = missing", "discount = 0.1", "Forecast"]
    assert [text.get_text() for text in axes.texts][:3] == words
    assert axes.lines[0].get_xdata() == pytest.approx([100, 168])
    folded = plot_waterfall(pd.concat([table, table.assign(row=8, shap=0.0)]), row=7, top=1)
    assert names(folded) == ["Base value", "fair = school", "(others)", "Forecast"]
    assert folded.lines[0].get_xdata() == pytest.approx([100, 168])


def test_a_summary_ranks_features_and_shows_multipliers_on_the_log_scale():
    table = shap_table(0, np.log([1.05, 2, 0.8]), "log")
    axes = plot_shap_summary(pd.concat([table, table.assign(row=8)]))
    assert names(axes) == ["fair", "rain", "discount"]
    assert axes.collections[0].get_offsets()[:, 0].tolist() == pytest.approx([2, 2])


def test_axes_name_the_metric_and_the_class(model):
    assert plot_importance(explain(model)).get_xlabel() == "WAPE points lost when shuffled"
    squared = explain(model, metric=mean_squared_error).head(1)
    assert plot_importance(squared).get_xlabel() == "Rise in mean squared error when shuffled"
    X, y = model.X[["promo"]], np.where(model.X["promo"], "sale", "none")
    classifier = holdout(LogisticRegression().fit(X, y), X, y)
    assert plot_importance(explain(classifier)).get_xlabel() == "Rise in log loss when shuffled"
    assert plot_pdp(explain(classifier, "ice")).get_ylabel() == "Probability of class sale"
    assert plot_shap_summary(explain(classifier, "shap")).get_xlabel() == "Adds to the log-odds of class sale"


def test_a_classifiers_waterfall_shows_the_probability():
    axes = plot_waterfall(shap_table(0, np.log([1, 9, 1 / 3]), "logit"))
    assert names(axes.child_axes[0]) == ["50.0%", "90.0%", "75.0%", "75.0%", "75.0%"]
    axes = plot_waterfall(shap_table(0, [1, 2, 3], "score").assign(probability=0.25))
    assert names(axes)[-1] == "Prediction (probability 25.0%)"


def test_a_pair_is_curves_or_a_heat_map(model):
    few = plot_pdp(explain(model, "pdp", [("lag", "promo")], grid={"lag": [0, 10], "promo": [0, 1]}))
    assert np.array([line.get_ydata() for line in few.lines]) == pytest.approx(np.array([[1, 11], [6, 16]]))
    many = plot_pdp(explain(model, "pdp", [("promo", "lag")], grid={"lag": range(7), "promo": [0, 1]}))
    assert many.images[0].get_array().data == pytest.approx(np.arange(7)[:, None] + [1, 6])


def test_a_dependence_plot_has_a_dot_a_row_split_by_another_feature(model):
    table = explain(model, "shap")
    without, with_promo = plot_shap_dependence(table, "lag", colour="promo").collections
    assert len(without.get_offsets()) == 30
    lag = model.X["lag"].to_numpy()
    assert with_promo.get_offsets().data == pytest.approx(np.column_stack([lag, lag - lag.mean()])[3::4])
    few = table.assign(value=table["value"].mask(table["feature"] == "lag", table["value"] % 3))
    left, right = (
        dots.get_offsets()[:, 0] for dots in plot_shap_dependence(few, "lag", colour="promo").collections
    )
    assert set(left.round(2)) == {-0.15, 0.85, 1.85} and set(right.round(2)) == {0.15, 1.15, 2.15}
    words = shap_table(0, np.log([1.05, 2, 0.8]), "log")
    assert plot_shap_dependence(words, "fair").collections[0].get_offsets()[0, 1] == pytest.approx(2)
    assert plot_shap_dependence(words, "rain").lines[0].get_label() == "rain missing"


def test_the_wrong_table_or_name_is_an_error(model):
    two_rows = pd.concat([shap_table(1, [1, 2, 3], "log")] * 2)
    for draw, cause in [
        (lambda: plot_importance(IMPORTANCE, highlight=["kee"]), "Did you mean 'key'"),
        (lambda: plot_pdp(IMPORTANCE), "no column 'value'"),
        (lambda: plot_ale(explain(model, "ice")), "plot_pdp"),
        (lambda: plot_ale(explain(model, "pdp", [("lag", "promo")])), "plot_pdp"),
        (lambda: plot_waterfall(two_rows), "for one row"),
        (lambda: plot_waterfall(two_rows, row=0), "no row 0"),
        (lambda: plot_shap_dependence(two_rows, "rian"), "Did you mean 'rain'"),
        (lambda: plot_shap_summary(two_rows[:0]), "no rows"),
    ]:
        with pytest.raises(ValueError, match=cause):
            draw()

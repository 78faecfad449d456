"""The segment plots draw what their tables say."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import by_segment, forecast_cost, noise_floor, worst_slices

ROWS = pd.DataFrame(
    {
        "shop": np.repeat(["$1 shop or $_", None, "shut"], 35),
        "date": np.tile(pd.date_range("2025-01-01", periods=35), 3),
        "units": np.r_[np.arange(35) + 20, np.arange(35) + 40, np.zeros(35)],
        "forecast": 60.0,
        "avg_last_28": 40.0,
    }
)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def marks(axes, name):
    return next(list(line.get_xdata()) for line in axes.lines if line.get_label() == name)


def test_a_columns_name_with_dollars_stays_text():
    axes = helpers.plot_segments(by_segment(ROWS.assign(**{"$ off_$": 5}), "$ off_$"))
    axes.figure.canvas.draw()
    assert axes.get_ylabel() == r"\$ off_\$"


def test_wape_beside_the_baseline_and_a_note_for_the_unjudged():
    table = by_segment(ROWS, "shop")
    axes = helpers.plot_segments(table)
    axes.figure.canvas.draw()  # a name read as a formula would fail here
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["$1 shop or $_", "(missing)", "shut"]
    assert marks(axes, "Model") == list(table.wape[:2])
    assert marks(axes, "Baseline") == list(table.baseline_wape[:2])
    assert [text.get_text() for text in axes.texts] == ["sold nothing"]


def test_benefit_has_its_interval():
    table = by_segment(ROWS, "shop")
    spans = helpers.plot_segments(table, "benefit").collections[0].get_segments()
    assert [list(span[:, 0]) for span in spans] == table[["benefit_low", "benefit_high"]][
        :2
    ].to_numpy().tolist()


@pytest.mark.parametrize("measure", ["bias", "error_share"])
def test_bars(measure):
    table = by_segment(ROWS.drop(columns="date"), "shop", baseline=None)
    widths = [bar.get_width() for bar in helpers.plot_segments(table, measure).patches]
    assert widths == list(table[measure].dropna())


def test_slices_show_later_weeks_within_the_axes():
    table = worst_slices(ROWS, "shop", later=ROWS.assign(forecast=200))
    axes = helpers.plot_slices(table)
    assert marks(axes, "Model, later weeks") == list(table.later_wape)
    assert axes.get_xlim()[1] > table.later_wape.max()
    assert len(axes.figure.legends) == 1


def test_bars_end_at_their_totals():
    def ends(axes):
        return [bar.get_x() + bar.get_width() for bar in axes.containers[1]]

    rows = ROWS[ROWS.shop != "shut"]
    floor, cost = noise_floor(rows, "shop"), forecast_cost(rows, "shop", price=3, cost=1)
    assert ends(helpers.plot_noise_floor(floor)) == pytest.approx(list(floor.wape))
    assert {bar.get_x() for bar in helpers.plot_noise_floor(floor).patches} == {0}  # errors don't add up
    assert ends(helpers.plot_cost(cost)) == pytest.approx(list(cost.total_cost))
    assert ends(helpers.plot_cost(cost, share=True)) == pytest.approx(list(cost.cost_share))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: helpers.plot_segments(by_segment(ROWS, ["shop", "date"])), "too many"),
        (lambda: helpers.plot_segments(by_segment(ROWS, "shop"), "mae"), "Unknown measure"),
        (lambda: helpers.plot_segments(by_segment(ROWS, "shop", baseline=None), "benefit"), "no benefit"),
        (lambda: helpers.plot_slices(worst_slices(ROWS.head(5), "shop")), "enough sales"),
        (lambda: helpers.plot_cost(ROWS), "no column 'waste_cost'"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()

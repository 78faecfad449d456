import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence

from helpers import FEATURES
from tests.answers import equivalent, right, wrong


def at(model, rows, column, value):
    return model.predict(rows.assign(**{column: value}))


@right("5.1")
def as_a_series(model, rows, column, values):
    return pd.Series({value: at(model, rows[FEATURES], column, value).mean() for value in values}).round(1)


@right("5.1")
def one_copy_overwritten(model, rows, column, values):
    rows, means = rows.copy(), np.zeros(len(values))
    for place, value in enumerate(values):
        rows.loc[:, column] = value
        means[place] = np.mean(model.predict(rows.to_numpy()))
    return means


@right("5.1")
def with_scikit_learn(model, rows, column, values):
    if "custom_values" not in inspect.signature(partial_dependence).parameters:  # before scikit-learn 1.7
        pytest.skip("This scikit-learn takes no values of our own.")
    result = partial_dependence(model, rows, [column], custom_values={column: values}, method="brute")
    return result["average"][0]


@wrong("5.1", "filters")
def rows_that_have_the_value(model, rows, column, values):
    return [model.predict(rows[rows[column] == value]).mean() for value in values]


@wrong("5.1", "average-row")
def of_the_mean_row(model, rows, column, values):
    return [at(model, rows.mean().to_frame().T, column, value)[0] for value in values]


@wrong("5.1", "sums")
def totals(model, rows, column, values):
    return [at(model, rows, column, value).sum() for value in values]


@wrong("5.1", "unchanged")
def a_column_called_column(model, rows, column, values):
    return [model.predict(rows.assign(column=value)).mean() for value in values]


@wrong("5.1", "not-averaged")
def every_forecast(model, rows, column, values):
    return [at(model, rows, column, value) for value in values]


@wrong("5.1", "changes-input")
def without_a_copy(model, rows, column, values):
    means = []
    for value in values:
        rows[column] = value
        means.append(model.predict(rows).mean())
    return means


@wrong("5.1", "other")
def always_the_discount(model, rows, column, values):
    return [at(model, rows, "discount", value).mean() for value in values]


def ends(model, rows):
    return (pd.Series(at(model, rows, "discount", depth), rows.index) for depth in (0.4, 0))


def grouped(combine):
    return lambda model, rows, by: combine(*ends(model, rows)).groupby(rows[by]).mean()


@right("5.2")
def group_by_group(model, rows, by):
    return {int(name): np.divide(*ends(model, part)).mean() for name, part in rows.groupby(by)}


wrong("5.2", "difference")(grouped(lambda deep, none: deep - none))
wrong("5.2", "upside-down")(grouped(lambda deep, none: none / deep))
wrong("5.2", "percent")(grouped(lambda deep, none: 100 * (deep / none - 1)))
wrong("5.2", "not-grouped")(lambda model, rows, by: np.divide(*ends(model, rows)).mean())


@wrong("5.2", "own-discount")
def against_the_forecast_as_it_is(model, rows, by):
    return (next(ends(model, rows)) / model.predict(rows)).groupby(rows[by]).mean()


@wrong("5.2", "ratio-of-means")
def averaged_first(model, rows, by):
    return np.divide(*(end.groupby(rows[by]).mean() for end in ends(model, rows)))


@wrong("5.2", "lost-index")
def with_a_fresh_index(model, rows, by):
    uplift = pd.Series(at(model, rows, "discount", 0.4) / at(model, rows, "discount", 0))
    return rows.assign(uplift=uplift).groupby(by)["uplift"].mean()


@wrong("5.2", "lost-index")
def grouped_by_other_labels(model, rows, by):
    return pd.Series(np.divide(*ends(model, rows)).to_numpy()).groupby(rows[by]).mean()


def slopes(*by_category, level=100):
    return lambda rows: level + np.take(by_category, rows["category"].astype(int)) * rows["rain_forecast"]


right("5.3")(slopes(0, 0, -40, 40))
right("5.3")(lambda rows: [50 + 25 * (r > 0.4) * (-1) ** (c + 1) for c, r in rows.to_numpy()])
wrong("5.3", "too-small")(slopes(0, 0, 0, 0))
wrong("5.3", "too-small")(slopes(7, 7, -21, 7))
wrong("5.3", "nothing-cancels")(slopes(0, 0, -60, 0))
wrong("5.3", "unbalanced")(slopes(60, 60, -60, 60))
wrong("5.3", "impossible-sales")(slopes(20, 20, -60, 20, level=0))
wrong("5.3", "random")(lambda rows: np.random.default_rng(0).poisson(100, len(rows)))
wrong("5.3", "shape")(lambda rows: rows.assign(units=100))


def steps(model, rows, column, edges, everyone=False, inclusive="right"):
    found = []
    for low, high in zip(edges[:-1], edges[1:], strict=True):
        inside = rows if everyone else rows[rows[column].between(low, high, inclusive)]
        found.append(at(model, inside, column, high).mean() - at(model, inside, column, low).mean())
    return found


right("5.4")(lambda *inputs: np.cumsum([0, *steps(*inputs)]))
right("5.4")(lambda *inputs: pd.Series([0, *steps(*inputs)], index=inputs[-1]).cumsum().round(1))
wrong("5.4", "all-rows")(lambda *inputs: np.cumsum([0, *steps(*inputs, everyone=True)]))
wrong("5.4", "not-accumulated")(lambda *inputs: [0, *steps(*inputs)])
wrong("5.4", "not-accumulated")(steps)
wrong("5.4", "no-start")(lambda *inputs: np.cumsum(steps(*inputs)))
wrong("5.4", "backwards")(lambda *inputs: -np.cumsum([0, *steps(*inputs)]))


@wrong("5.4", "bin-means")
def mean_forecast_in_each_bin(model, rows, column, edges):
    return [
        model.predict(part).mean() for _, part in rows.groupby(pd.cut(rows[column], edges), observed=True)
    ]


right("5.2")(lambda *inputs: grouped(np.divide)(*inputs).round(1))
wrong("5.2", "whole-numbers")(lambda *inputs: grouped(np.divide)(*inputs).round())
wrong("5.4", "both-edges")(lambda *inputs: np.cumsum([0, *steps(*inputs, inclusive="both")]))
wrong("5.4", "other-edge")(lambda *inputs: np.cumsum([0, *steps(*inputs, inclusive="left")]))

READ = {
    "rises_most": "Snacks",
    "rise": "+22 units",
    "falls": "staple",
    "pdp_rise": 13.5,
    "interaction": "Yes",
}
right("5.5")(READ)
wrong("5.5", "level-for-rise")(READ | {"rise": 95})
wrong("5.5", "percent-for-units")(READ | {"rise": "33%"})
wrong("5.5", "adds-the-lines")(READ | {"pdp_rise": 48})
wrong("5.5", "only-the-risers")(READ | {"pdp_rise": 17})
wrong("5.5", "one-line")(READ | {"pdp_rise": 24})
wrong("5.5", "other")(READ | {"interaction": "no"})

equivalent("5.2", "abs of the result", because="A ratio of two forecasts of sales is never negative.")
equivalent(
    "5.3",
    "-60 -> -59",
    "-60 -> -61",
    "np.where(is_drink, -60, 20) -> np.where(is_drink, -60, 19)",
    "np.where(is_drink, -60, 20) -> np.where(is_drink, -60, 21)",
    "100 + slope * rows['rain_for -> 101 + slope * rows['rain_for",
    "100 + slope * rows['rain_for -> 99 + slope * rows['rain_for",
    "abs of the result",
    because="The task has many answers, and these sales meet its three conditions too.",
)

"""Checks for lesson 05: effect curves."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from helpers.data import FEATURES

from .authoring import Answer, Wrong, exercise, quick_check, written
from .comparing import Mistake, expect
from .readings import Name, Number, expect_reading
from .simple_models import planner_pdp

DISCOUNTS = [0.0, 0.1, 0.2, 0.3, 0.4]
RAIN = [0.1, 0.3, 0.5, 0.8]


@dataclass(frozen=True)
class Formula(RegressorMixin, BaseEstimator):
    """A stand-in for a fitted model, simple enough that its curves are known from algebra."""

    weight: float

    # These two let an answer pass it to scikit-learn's `partial_dependence`.
    def fit(self, rows: pd.DataFrame, units: pd.Series) -> "Formula":
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        rows = pd.DataFrame(rows, columns=FEATURES)
        return (self.level(rows) * (1 + self.response(rows) * rows["discount"])).to_numpy()

    def level(self, rows: pd.DataFrame) -> pd.Series:
        return self.weight * rows["avg_last_28"] * rows["lag_7"]

    def response(self, rows: pd.DataFrame) -> pd.Series:
        return 0.5 + rows["category"] + rows["lag_14"] / 8


def _case(rng: np.random.Generator) -> tuple[Formula, pd.DataFrame]:
    """A model, and rows whose history columns are correlated and whose index is out of order."""
    count = 240
    rows = pd.DataFrame(
        {name: rng.permutation(count) % 4 for name in FEATURES}, index=rng.permutation(count) + 1000
    ).astype(float)
    # Whole numbers, mostly small: so some lie on a bin's edge, and a median is far from a mean.
    usual = rng.permutation(np.geomspace(5, 110, count).round())
    history = {name: (usual * rng.uniform(0.8, 1.2, count)).round() for name in ("lag_7", "lag_14")}
    deepest_for_big_sellers = pd.qcut(usual * rng.uniform(0.5, 1.5, count), 5, labels=False)
    rows = rows.assign(avg_last_28=usual, discount=np.take(DISCOUNTS, deepest_for_big_sellers), **history)
    return Formula(rng.uniform(0.01, 0.02)), rows


@exercise(
    "5.1",
    "A partial dependence curve",
    hints=[
        "You need one number for each value, and every row takes part in each of those numbers.",
        "Write `for value in values:`. Inside it, `predict_at(model, rows, column, value)` gives an array.",
        "Append that array's `.mean()` to `means`. Put `return means` after the loop, not inside it.",
    ],
)
def average_curve(answer: Answer, rng: np.random.Generator) -> str:
    model, rows = _case(rng)
    level, response = model.level(rows), model.response(rows)
    values, average = np.array(DISCOUNTS), rows.mean().to_frame().T
    right = level.mean() + values * (level * response).mean()
    as_they_are = pd.Series(model.predict(rows), rows.index)
    got = answer(model, rows, "discount", DISCOUNTS)
    if isinstance(got, list) and got and isinstance(got[0], np.ndarray) and got[0].size == len(rows):
        raise Wrong(
            "not-averaged",
            "You kept every row's forecast. A PDP has just one number for each value.",
        )
    expect(
        got,
        right,
        Mistake(
            "filters",
            as_they_are.groupby(rows["discount"]).mean().to_numpy(),
            "You averaged the rows that already have each value. Those groups differ in other ways too, so "
            "the curve mixes up several columns. Keep every row, and change the value.",
        ),
        Mistake(
            "average-row",
            model.level(average).item() * (1 + values * model.response(average).item()),
            "That is the forecast for one average row, which may be like no real one. Predict first, "
            "then average.",
        ),
        Mistake("sums", right * len(rows), "Those are totals, so they grow with the number of rows."),
        Mistake(
            "unchanged",
            np.full(len(values), as_they_are.mean()),
            "Every value gives the same number, so the model isn't seeing your change. Do you predict on the "
            "changed rows? And `assign(column=value)` makes a new column that is called 'column'.",
        ),
        otherwise="For each value, all the rows should have it in `column`, with their other columns as they "
        "were. Then take the mean forecast.",
    )
    per_unit = as_they_are / rows["lag_7"]
    expect(
        answer(model, rows, "lag_7", [20.0, 70.0]),
        np.array([20, 70]) * per_unit.mean(),
        otherwise="That works for the discount, but not for another column. Use `column` and `values`.",
    )
    return "Set one column for every row, predict, average: that is all a partial dependence plot is."


@exercise(
    "5.2",
    "Who responds to a discount?",
    hints=[
        "Each row needs two forecasts, and neither should use the discount that the row really had.",
        '`predict_at(model, rows, "discount", 0.4)` is the first array of forecasts. Divide it by the second.',
        'Put the ratios beside the rows with `rows.assign(uplift=...)`, then `groupby(by)["uplift"]`.',
    ],
)
def uplift_by(answer: Answer, rng: np.random.Generator) -> str:
    model, rows = _case(rng)
    level, response = model.level(rows), model.response(rows)
    ratio = 1 + 0.4 * response
    for by in ("category", "city"):

        def mean(values: pd.Series, by: str = by) -> pd.Series:
            return values.groupby(rows[by]).mean()

        got = answer(model, rows, by)
        if isinstance(got, pd.Series) and got.isna().all():  # NaN for each group, or no groups at all
            raise Wrong(
                "lost-index",
                "Your means are missing. A new Series is numbered from 0, and pandas matches it to `rows` by "
                "label. Keep the ratios as an array, or give the Series `index=rows.index`.",
            )
        expect(
            got,
            mean(ratio),
            Mistake(
                "difference",
                mean(level * (ratio - 1)),
                "That is the gain in units, which is larger for whatever sells more. A ratio puts large and "
                "small sellers on one scale.",
            ),
            Mistake("upside-down", mean(1 / ratio), "Your ratios are below 1. Which forecast goes on top?"),
            Mistake(
                "own-discount",
                mean(ratio / (1 + response * rows["discount"])),
                "You divide by each row's forecast as it stands, but some rows already have a discount. "
                "What should they be compared with?",
            ),
            Mistake(
                "ratio-of-means",
                mean(level * ratio) / mean(level),
                "You averaged first and divided afterwards, so the big sellers count for more. Here each row "
                "gets its own ratio, from its own curve.",
            ),
            Mistake(
                "whole-numbers",
                mean(ratio).round(),
                "Rounding to whole numbers loses too much. Keep a decimal.",
            ),
            Mistake("percent", 100 * (mean(ratio) - 1), "Give a ratio: 1.5 for a rise of 50%."),
            Mistake(
                "not-grouped", ratio.mean(), "That is the mean of all the rows. Give one for each group."
            ),
            otherwise="Divide each row's forecast at a discount of 0.4 by its forecast at 0. Then average "
            "those ratios within each value of the column that `by` names.",
        )
    return "When the groups' ratios differ, the model has learned an interaction with that column."


@exercise(
    "5.5",
    "Read a two-feature PDP",
    function=False,
    hints=[
        "Follow one line at a time. Read its height on Monday and on Saturday.",
        "A rise is the Saturday value minus the Monday value. A PDP of the weekday alone is the lines' mean.",
        "Average the four lines' changes, counting a fall as negative. Without an interaction, lines are parallel.",
    ],
)
def reading(given: object, rng: np.random.Generator) -> str:
    lines = planner_pdp().pivot(index="value_2", columns="value", values="effect")
    monday, saturday = lines[0], lines[5]
    rise, names, off = saturday - monday, list(lines.index), 2.5  # 2, and half a unit for rounding
    most = rise.idxmax()
    expect_reading(
        given,
        rises_most=Name(most, names, "Compare each line's height on Saturday with its height on Monday."),
        rise=Number(
            rise[most],
            "Take that line's value on Saturday minus its value on Monday.",
            [
                Mistake(
                    "level-for-rise", saturday[most], "That is the forecast itself. How much did it change?"
                ),
                Mistake(
                    "percent-for-units", 100 * rise[most] / monday[most], "That is in percent. Give units."
                ),
            ],
            off,
        ),
        falls=Name(rise.idxmin(), names, "Look for a line that is lower on Saturday than on Monday."),
        pdp_rise=Number(
            rise.mean(),
            "A PDP of the weekday alone is the mean of the four lines.",
            [
                Mistake("adds-the-lines", rise.sum(), "You added the four changes. A PDP is a mean."),
                Mistake("only-the-risers", rise[rise > 0].mean(), "The line that falls counts too."),
                Mistake("one-line", rise[most], "That is one category's rise. A PDP averages over all rows."),
            ],
            off,
        ),
        interaction=Name(
            "yes" if np.ptp(rise) > off else "no",
            ["yes", "no"],
            "Without an interaction, the weekday would change every line by the same amount. Does it?",
        ),
    )
    return "The one-feature PDP would be too low for one category, and point the wrong way for another."


quick_check(
    "5.a",
    "A nearly flat curve",
    right=3,
    options=[
        "That would give a flat curve, but it isn't the only thing that would. The curve is an average: "
        "what else averages to no change?",
        "The curve never looks at what was sold. It is made of the model's forecasts alone.",
        "A PDP is an average over rows, and that is all it shows. Single rows may stay still, or move a "
        "long way in opposite directions.",
        "Whether a column can go is answered by refitting without it and scoring on later weeks, as in "
        "lesson 04. A curve measures no error at all.",
    ],
)


@exercise(
    "5.3",
    "Hide an effect",
    hints=[
        "Let rain push some categories down and others up. `np.where(condition, a, b)` picks a value by row.",
        "Use a level of 100. From 0.1 to 0.8, sales change by 0.7 times the slope.",
        "The PDP's slope is the mean of the rows' slopes. One row in four is a cold drink: if its slope is "
        "-90, what must each of the other three have?",
    ],
)
def made_up_sales(answer: Answer, rng: np.random.Generator) -> str:
    grid = pd.MultiIndex.from_product([[0.0, 1, 2, 3], RAIN], names=["category", "rain_forecast"])
    rows = pd.concat([grid.to_frame(index=False)] * int(rng.integers(3, 9)), ignore_index=True)
    rows = rows.iloc[rng.permutation(len(rows))].reset_index(drop=True)
    got = answer(rows)
    if np.shape(got) != (len(rows),):
        raise Wrong("shape", "Return one number for each of the rows, as a Series or an array.")
    sales = pd.Series(pd.to_numeric(np.asarray(got), errors="coerce"), dtype=float)
    if not np.isfinite(sales).all() or (sales < 0).any():
        raise Wrong(
            "impossible-sales", "Some of your sales are negative or missing. Start from a higher level."
        )
    cells = sales.groupby([rows["category"], rows["rain_forecast"]])
    if (cells.max() - cells.min()).max() > 1e-6:
        raise Wrong(
            "random",
            "Rows with the same category and chance of rain get different sales. Use those two columns "
            "alone, with nothing random.",
        )
    curves = cells.mean().unstack()
    change = curves[RAIN[-1]] - curves[RAIN[0]]
    if change[2] > -20 + 1e-6:
        raise Wrong(
            "too-small",
            f"From a chance of 0.1 to one of 0.8, your cold drinks change by {change[2]:+z.1f} units. They "
            "should fall by at least 20: the curve has to be flat although rain matters.",
        )
    if (gap := np.ptp(curves.mean().to_numpy())) > 1:
        if change.max() <= 0:
            raise Wrong(
                "nothing-cancels",
                f"Cold drinks fall and nothing rises, so the average moves by {gap:.1f} units. What would "
                "make up for them?",
            )
        raise Wrong(
            "unbalanced",
            f"The effects pull both ways, but the average still moves by {gap:.1f} units. How many other "
            "rows are there for each cold drink? They must cancel at every chance of rain.",
        )
    return "Rain matters a great deal in your chain, and its PDP is flat. Always look at the groups too."


@exercise(
    "5.4",
    "Accumulated local effects",
    hints=[
        "It is like exercise 5.1, but each bin uses only its own rows, and gives a step rather than a level.",
        "A bin's rows are `rows[(rows[column] > low) & (rows[column] <= high)]`. Give only those to `predict_at`.",
        "The step is the mean forecast at `high` minus the mean at `low`. Append `totals[-1]` plus the step.",
    ],
)
def local_curve(answer: Answer, rng: np.random.Generator) -> str:
    model, rows = _case(rng)
    for column, edges in [
        ("avg_last_28", [0.0, 20.0, 50.0, 70.0, 100.0]),
        ("discount", [0.0, 0.1, 0.3, 0.4]),
    ]:
        # The formula is a straight line in each of these, so a bin's step is its width times a slope.
        forecast, bins = pd.Series(model.predict(rows), rows.index), pd.cut(rows[column], edges)
        slope = model.level(rows) * model.response(rows) if column == "discount" else forecast / rows[column]
        steps, left, both, neither = (
            np.diff(edges) * [slope[rows[column].between(*ends, kept)].mean() for ends in pairwise(edges)]
            for kept in ["right", "left", "both", "neither"]
        )
        right, everyone = np.cumsum([0, *steps]), np.array(edges) * slope.mean()
        each_step = "Those are the bins' own steps. The curve is their running total."
        expect(
            answer(model, rows, column, edges),
            right,
            Mistake(
                "all-rows",
                everyone,
                "That is the PDP again: every row was moved across every bin. Which rows belong in a bin?",
            ),
            Mistake(
                "both-edges",
                np.cumsum([0, *both]),
                "A row that is exactly on an edge is in two of your bins. Note that `between` includes both ends.",
            ),
            *(
                Mistake(
                    "other-edge",
                    np.cumsum([0, *others]),
                    "A row that is exactly on an edge belongs to the bin whose `high` it equals.",
                )
                for others in (left, neither)
            ),
            Mistake("not-accumulated", np.append(0, steps), each_step),
            Mistake("not-accumulated", steps, each_step),
            Mistake("no-start", right[1:], "Nearly. There is one value for each edge, and the first is 0."),
            Mistake("backwards", -right, "The curve is upside down. A step goes from `low` up to `high`."),
            Mistake(
                "bin-means",
                forecast.groupby(bins, observed=True).mean().to_numpy(),
                "Those are the bins' mean forecasts, which also differ because the other columns do. "
                "Compare each row with itself, at the two edges of its bin.",
            ),
            otherwise="In each bin, take the rows whose `column` lies in it, and the mean of their forecast "
            "at `high` minus their forecast at `low`. Add those steps up, starting from 0.",
        )
    return "No row was moved further than the edges of its own bin, yet the steps join into a whole curve."


quick_check(
    "5.b",
    "Pick the method",
    right=4,
    options=[
        "Importance says how much the error rises when the column is shuffled. It has no direction or shape.",
        "A PDP would give the shape, but it would pair the kiosk's other columns with a large store's "
        "lag_14. Which method avoids most such rows?",
        "ICE curves are the lines that a PDP averages, so they are made of the same impossible rows.",
        "The question is about shape, and lag_14 moves with the other history columns. ALE moves each row "
        "only within its own bin, so it makes far fewer rows that could never occur.",
    ],
)


written(
    "5.w",
    "Reply about the rain forecast",
    points=[
        "The curve is flat because it is an average: forecasts for cold drinks fall with the chance of rain, "
        "while those for some other categories rise.",
        "So the model does use the column, and a drinks order depends on it more than the chain's total.",
        "Whether it is worth paying for is another question: refit without it and compare errors on later "
        "weeks, for cold drinks as well as overall.",
    ],
)

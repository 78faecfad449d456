"""Checks for lesson 05: effect curves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

from helpers.data import FEATURES
from helpers.exercises.authoring import Answer, Wrong, exercise, quick_check, written
from helpers.exercises.comparing import Mistake, expect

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
        return 0.5 + rows["category"] + rows["lag_14"] / 40


def _case(rng: np.random.Generator) -> tuple[Formula, pd.DataFrame]:
    """A model, and rows whose history columns are correlated and whose index is out of order."""
    count = 240
    rows = pd.DataFrame(
        {name: rng.permutation(count) % 4 for name in FEATURES}, index=rng.permutation(count) + 1000
    ).astype(float)
    usual = rng.permutation(np.linspace(5.01, 99.01, count))  # never exactly on a bin's edge
    history = {name: usual * rng.uniform(0.8, 1.2, count) for name in ("lag_7", "lag_14")}
    rows = rows.assign(avg_last_28=usual, discount=rng.permutation(np.resize(DISCOUNTS, count)), **history)
    return Formula(rng.uniform(0.01, 0.02)), rows


@exercise(
    "5.1",
    "A partial dependence curve",
    hints=[
        "You need one number for each value, and every row takes part in each of those numbers.",
        "Loop over `values`. Each time, start from `changed = rows.copy()` and overwrite one whole column.",
        "After `changed[column] = value`, the number to keep is the mean of `model.predict(changed)`.",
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
        "`rows.assign(discount=0.4)` is a copy with that discount in every row. Divide one array of "
        "forecasts by the other.",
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
                "You averaged first and divided afterwards, which lets the big sellers decide. Here each row "
                "gets its own ratio, from its own curve.",
            ),
            Mistake("percent", 100 * (mean(ratio) - 1), "Give a ratio: 1.5 for a rise of 50%."),
            Mistake(
                "not-grouped", ratio.mean(), "That is the mean of all the rows. Give one for each group."
            ),
            otherwise="Divide each row's forecast at a discount of 0.4 by its forecast at 0. Then average "
            "those ratios within each value of the column that `by` names.",
            tolerance=0.0051,
        )
    return "When the groups' ratios differ, the model has learned an interaction with that column."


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
        "Try sales = 100 + slope * rain_forecast, with a slope that depends on the category.",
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
    return "Rain matters a great deal in your chain, and its PDP is flat. Always look under the average."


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


@exercise(
    "5.4",
    "Accumulated local effects",
    hints=[
        "It is like exercise 5.1, but each bin uses only its own rows, and gives a step rather than a level.",
        "`zip(edges[:-1], edges[1:])` gives each bin's `low` and `high`. Its rows are "
        "`rows[(rows[column] > low) & (rows[column] <= high)]`.",
        "Start with `curve = [0]`. For each bin, predict its rows at `high` and at `low`, and append "
        "`curve[-1]` plus the mean difference.",
    ],
)
def local_curve(answer: Answer, rng: np.random.Generator) -> str:
    model, rows = _case(rng)
    for column, edges in [("avg_last_28", [0.0, 20.0, 50.0, 70.0, 100.0]), ("lag_7", [0.0, 40.0, 125.0])]:
        # The formula is a straight line in each history column, so a bin's step is its width times a slope.
        forecast, bins = pd.Series(model.predict(rows), rows.index), pd.cut(rows[column], edges)
        slope = forecast / rows[column]
        steps = np.diff(edges) * slope.groupby(bins, observed=True).mean().to_numpy()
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
        "The question is about shape, and lag_14 moves with the other history columns. ALE nudges each row "
        "only within its own bin, so it makes far fewer rows that could never occur.",
    ],
)

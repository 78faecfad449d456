"""Checks for lesson 02: impurity against permutation."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeRegressor

from helpers.exercises.authoring import Answer, Wrong, exercise, quick_check, written
from helpers.exercises.comparing import Mistake, expect, same
from helpers.explaining.api import explain
from helpers.metrics import wape
from helpers.models import holdout

from .samples import require_shuffled, shop

COLUMNS = ["shelf", "offer", "usual"]


class Watched(RegressorMixin, BaseEstimator):
    """A fixed formula for the units of `shop` rows, which remembers what it was asked to do."""

    def __init__(self) -> None:
        self.asked: list[pd.DataFrame] = []
        self.refitted = False
        self.feature_names_in_ = np.array(COLUMNS)

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.refitted = True
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        self.asked.append(pd.DataFrame(X, columns=COLUMNS).copy())
        return self.asked[-1].to_numpy() @ [0, 50, 1]


@exercise(
    "2.1",
    "Shuffle one column",
    hints=[
        "Three lines will do: copy the table, replace one column of the copy, return the copy.",
        "`rows[column].to_numpy()` gives the column's values without their index labels.",
        "Pass those values to `rng.permutation`, and assign what it returns to the column of your copy.",
    ],
)
def shuffled(answer: Answer, rng: np.random.Generator) -> str:
    for column in ("offer", "usual"):
        require_shuffled(answer, shop(rng, 40), column, rng)
    return "The column looks just as it did, and no longer says anything about its row."


@exercise(
    "2.2",
    "Permutation importance by hand",
    hints=[
        "The score before any shuffling is `wape(y, model.predict(X))`. Each repeat needs one more like it.",
        "Start an empty list. In a `for` loop, copy `X`, shuffle the column as in 2.1, and append the score.",
        "After the loop, return `np.mean` of the list, minus the score before shuffling.",
    ],
)
def shuffle_cost(answer: Answer, rng: np.random.Generator) -> str:
    for column, repeats in [("offer", 10), ("usual", 14)]:
        rows, model = shop(rng, 1500), Watched()
        X, y = rows[COLUMNS], rows["units"]
        got = answer(model, X, y, column, rng, repeats=repeats)
        if model.refitted:
            raise Wrong("refits", "You fitted the model again. We want to know what *this* model relies on.")
        orders = {
            order.tobytes()
            for asked in model.asked
            for order in np.array_split(asked[column].to_numpy(), max(1, len(asked) // len(X)))
        } - {X[column].to_numpy().tobytes()}
        if model.asked and not orders:
            raise Wrong(
                "realigned",
                "The model only ever saw the column in its original order. Did you predict from the shuffled "
                "copy? And was it shuffled as plain values, which pandas can't put back by their labels?",
            )
        shown = [asked for asked in model.asked if len(asked) == len(X)]
        before = wape(y, model.predict(X))
        singles = [wape(y, model.predict(asked)) - before for asked in shown]
        if len(orders) > 1 and any(same(got, single, tolerance=1e-9) for single in singles if single):
            raise Wrong(
                "no-mean",
                "You made several shuffles, but returned the cost of just one. Keep every score, and take their "
                "mean after the loop has ended.",
            )
        # Wherever the answer's own shuffles fell, their mean is close to that of many others.
        rise = explain(holdout(model, X, y), features=[column], n_perm=20)["importance"].item()
        expect(
            got,
            rise,
            Mistake(
                "no-subtraction",
                before + rise,
                "That is the WAPE after shuffling. The model wasn't perfect before it: how much did it *rise*?",
            ),
            Mistake(
                "sign", -rise, "The size is right, but a column that matters should have a positive cost."
            ),
            otherwise="Check the three parts: `wape(y, ...)` before, the same on each shuffled copy, and the "
            "mean of all `repeats` of those, minus the first.",
            tolerance=1.2,
        )
        if len(orders) < repeats:
            raise Wrong(
                "too-few-shuffles",
                f"Asked for {repeats} repeats, you showed the model {len(orders)} different shuffles. "
                "Draw a new order from `rng` each time round the loop.",
            )
    return "That is permutation importance, whole. It needs nothing from a model but its forecasts."


@exercise(
    "2.3",
    "The same from scikit-learn",
    hints=[
        "Two things need thought: is a greater WAPE better, and which rows has the model never seen?",
        "`make_scorer(wape, greater_is_better=False)` goes in as `scoring=`. `X` is the features of `valid`.",
        "Wrap `result.importances_mean` in `pd.Series(..., index=features)`, then sort it with "
        "`.sort_values(ascending=False)`.",
    ],
)
def reliance(answer: Answer, rng: np.random.Generator) -> str:
    train, valid = shop(rng, 600), shop(rng, 1500)
    train["units"] += 100 * (train["shelf"] - 0.5) + 50  # a quirk of the training rows alone
    valid["units"] += 50
    model = DecisionTreeRegressor(random_state=0).fit(train[COLUMNS], train["units"])

    def costs(rows: pd.DataFrame, **options: object) -> dict[str, float]:
        table = explain(holdout(model, rows, rows["units"]), n_perm=10, **options)  # type: ignore[arg-type]
        return dict(zip(table["feature"], table["importance"], strict=True))

    got, right = answer(model, train, valid, COLUMNS), costs(valid)
    if same(got, costs(valid, metric=lambda y, forecast: 1 - r2_score(y, forecast)), tolerance=0.1):
        raise Wrong(
            "r-squared", "Those are in scikit-learn's default score, R². Pass your scorer as `scoring=`."
        )
    expect(
        got,
        right,
        Mistake(
            "training-rows",
            costs(train),
            "Your numbers match what the *training* rows give. A model can recite those, so shuffling any column "
            "that it memorised will hurt. Which rows has it never seen?",
        ),
        Mistake(
            "all-rows",
            costs(pd.concat([train, valid], ignore_index=True)),
            "You shuffled `train` and `valid` together. The rows that the model can recite spoil the result.",
        ),
        Mistake(
            "scorer-sign",
            {name: -cost for name, cost in right.items()},
            "Every sign is flipped. Your scorer believes that a higher WAPE is a better one.",
        ),
        otherwise="Label `importances_mean` with `features` in the order of the columns, and only then sort.",
        tolerance=0.6,
    )
    if not pd.Series(got.squeeze() if isinstance(got, pd.DataFrame) else got).is_monotonic_decreasing:
        raise Wrong("order", "The scores are right. Now sort them, so that the largest comes first.")
    return "Held-out rows, and a scorer that knows which way is up. You can now do this in any project."


quick_check(
    "2.a",
    "High on training rows, zero on validation rows",
    right=1,
    options=[
        "The gap between the two scores is the mark of memorising, or *overfitting*.",
        "If the model ignored it, shuffling it would change nothing in the training rows either.",
        "The two scores answer different questions, so their average means nothing. Forecasts are for new rows.",
        "A leak is present in the validation rows too, so it scores high in both. That is its danger.",
    ],
)


@exercise(
    "2.4",
    "The best cut",
    hints=[
        "Write a small inner function for the impurity of an array. You will use it three times.",
        "For one threshold, the two groups are `units[values <= threshold]` and `units[values > threshold]`.",
        "Collect `impurity(units) - impurity(left) - impurity(right)` for every threshold, and return the `max`.",
    ],
)
def best_gain(answer: Answer, rng: np.random.Generator) -> str:
    for distinct, step in [(12, 1), (9, 7), (5, 0)]:
        values = rng.permutation(np.resize(np.arange(distinct), 60))
        units = rng.poisson(40 + 30 * (values > step)).astype(float)
        # A tree of depth one makes exactly this search. It stores each group's variance, not its sum of squares.
        stump = DecisionTreeRegressor(max_depth=1).fit(values[:, None], units).tree_
        whole, *halves = stump.impurity * stump.n_node_samples
        gain = whole - sum(halves)
        cuts = [(units[values <= at], units[values > at]) for at in range(distinct - 1)]
        variances = "Those are variances, which are *means* of squares, so a group of two rows counts for as "
        variances += "much as one of fifty. Impurity here is the *sum* of the squared distances."
        expect(
            answer(values, units),
            gain,
            Mistake(
                "left-over",
                sum(halves),
                "That is the impurity left after the best cut. How much did it remove?",
            ),
            Mistake("threshold", step, "That is where to cut. Return how much the cut gains."),
            Mistake("variances", gain / len(units), variances),
            *(
                Mistake(
                    "variances",
                    max(units.var(ddof=d) - a.var(ddof=d) - b.var(ddof=d) for a, b in cuts),
                    variances,
                )
                for d in (0, 1)
            ),
            *(
                Mistake(
                    "one-cut",
                    whole - len(a) * a.var() - len(b) * b.var(),
                    "That is the gain of one cut, but another gains more. Try every threshold before you return.",
                )
                for a, b in cuts
            ),
            otherwise="For `values` 1, 1, 2, 2 and `units` 0, 2, 10, 12 the whole has an impurity of 104 and "
            "each half has 2, so the gain is 100. What does your function give?",
        )
    return "A tree keeps the best of all its tries, and a column with more values gets more tries."


quick_check(
    "2.b",
    "What a score of 5 points means",
    right=4,
    options=[
        "The points are points of forecast error, not of sales, and they describe the model, not the shoppers.",
        "It may be so, but importance has no direction. A column that lowered the forecast could score the same.",
        "Importances aren't shares of anything. Add them all up, and they come to far more than the benefit.",
        "One model, one set of weeks, and the damage done by wrong values: that is all it says.",
    ],
)

written(
    "2.w",
    "The slide with the stock number",
    points=[
        "Impurity importance is tallied on training rows, so memorising counts.",
        "It favours columns with many distinct values, even random ones.",
        "Shuffling the key on held-out weeks costs next to nothing: show that chart.",
    ],
)

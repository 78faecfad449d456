"""Checks for lesson 02: impurity against permutation."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeRegressor

from helpers.explaining.api import explain
from helpers.metrics import wape
from helpers.models import holdout

from .authoring import Answer, Wrong, exercise, quick_check, written
from .bakery_tables import forest_scores
from .comparing import Mistake, expect, same
from .readings import Name, Number, expect_reading
from .samples import records, require_shuffled, shop

COLUMNS = ["shelf", "offer", "usual"]


class Watched(RegressorMixin, BaseEstimator):
    """A formula for the units of `shop` rows, too high and wrong about `shelf`. It remembers its calls."""

    def __init__(self) -> None:
        self.asked: list[pd.DataFrame] = []
        self.refitted = False
        self.feature_names_in_ = np.array(COLUMNS)

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.refitted = True
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        self.asked.append(pd.DataFrame(X, columns=COLUMNS).copy())
        return self.asked[-1].to_numpy() @ [-40, 50, 1.2]


@exercise(
    "2.1",
    "Shuffle one column",
    hints=[
        "Three lines will do: copy the table, replace one column of the copy, return the copy.",
        "`column` holds the column's name, so write `rows[column]`, with no quotes.",
        "Pass that to `rng.permutation`, and assign what it returns to the same column of your copy.",
    ],
)
def shuffled(answer: Answer, rng: np.random.Generator) -> str:
    for column in ("offer", "shelf", "lag"):
        require_shuffled(answer, records(rng, 40), column, rng)
    return "The column has the same values as before, but they no longer say anything about their rows."


@exercise(
    "2.2",
    "Permutation importance by hand",
    hints=[
        "The score before any shuffling is `wape(y, model.predict(X))`. Each repeat needs one more like it.",
        "In the loop, shuffle the copy's column as in 2.1. Then append `wape(y, ...)` of the copy's forecasts.",
        "After the loop, return `np.mean` of the list, minus the score before shuffling.",
    ],
)
def shuffle_cost(answer: Answer, rng: np.random.Generator) -> str:
    for column, repeats in [("offer", 10), ("usual", 14), ("shelf", 5), ("usual", 3)]:
        rows, model = shop(rng, 40), Watched()
        X, y = rows[COLUMNS], rows["units"] + 80 * rows["shelf"] + 10
        got = answer(model, X, y, column, rng, repeats=repeats)
        if model.refitted:
            raise Wrong("refits", "You fitted the model again. We want to know what *this* model relies on.")
        # The right answer is the mean cost of the very shuffles that the model was shown.
        copies = _shuffles_shown(model, X, column)
        before = wape(y, model.predict(X))
        singles = [wape(y, model.predict(copy)) - before for copy in copies]
        rise = float(np.mean(singles))
        if len(copies) < repeats:
            raise Wrong(
                "too-few-shuffles",
                f"Asked for {repeats} repeats, you showed the model {len(copies)} different shuffles. "
                "Draw a new order from `rng` each time round the loop, and return only after the loop.",
            )
        expect(
            got,
            rise,
            Mistake(
                "no-subtraction",
                before + rise,
                "That is the WAPE after shuffling. The model wasn't perfect before it: how much did it *rise*?",
            ),
            Mistake(
                "sign",
                -rise,
                "The size is right, but not the sign. The cost is positive when a shuffle raises the error, "
                "and negative when it lowers it.",
            ),
            *(
                Mistake("no-mean", single, "That is the cost of one shuffle. Return the mean of them all.")
                for single in singles
            ),
            otherwise="Check the three parts: `wape(y, ...)` before, the same on each shuffled copy, and the "
            "mean of all `repeats` of those, minus the first.",
            tolerance=0.11,
        )
    return "That is the whole method. The libraries do just the same."


def _shuffles_shown(model: Watched, X: pd.DataFrame, column: str) -> list[pd.DataFrame]:
    """The different copies of `X` that the model was asked about, if only `column` was shuffled in them."""
    # However the rows were batched, each is known by an unshuffled column, and its nth visit is in copy n.
    known_by = X.columns.drop(column)[0]
    asked = pd.concat([X, *(rows for rows in model.asked if len(rows) >= len(X))], ignore_index=True)
    visit = asked.groupby(known_by, dropna=False).cumcount().to_numpy()
    row = pd.Index(X[known_by]).get_indexer(pd.Index(asked[known_by]))
    tables = np.full((visit.max() + 1, *X.shape), np.nan)
    tables[visit[row >= 0], row[row >= 0]] = asked.to_numpy(dtype=float)[row >= 0]
    original, changing = X.to_numpy(), X.columns == column
    copies = {table.tobytes(): table for table in tables if not np.array_equal(table, original)}
    if not copies:
        raise Wrong(
            "realigned",
            "The model never saw the column in another order. Did you predict from the shuffled copy? And did "
            "you assign plain values? pandas puts a shuffled Series back in order, by its labels.",
        )
    for copy in copies.values():
        others_stay = np.array_equal(copy[:, ~changing], original[:, ~changing])
        if not others_stay or not np.array_equal(np.sort(copy[:, changing].ravel()), np.sort(X[column])):
            raise Wrong(
                "not-a-shuffle",
                "In each copy, `column` should hold its own values in a new order, and no other column should change.",
            )
    return [pd.DataFrame(copy, columns=COLUMNS) for copy in copies.values()]


@exercise(
    "2.3",
    "The same from scikit-learn",
    hints=[
        "Decide two things: is a greater WAPE better, and which rows has the model never seen?",
        "`make_scorer(wape, greater_is_better=False)` goes in as `scoring=`. `X` is the features of `valid`.",
        "Wrap `result.importances_mean` in `pd.Series(..., index=features)`, then sort it with "
        "`.sort_values(ascending=False)`.",
    ],
)
def reliance(answer: Answer, rng: np.random.Generator) -> str:
    train, valid = shop(rng, 600), shop(rng, 1500)
    # What the tree learns about `shelf` is wrong for the later rows, so its importance there is negative.
    train["units"] += 50 + 60 * train["shelf"]
    valid["units"] += 50 - 30 * valid["shelf"]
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
            "Your numbers match what the *training* rows give. A model can memorise those, so shuffling any "
            "column that it used raises the error. Which rows has it never seen?",
        ),
        Mistake(
            "all-rows",
            costs(pd.concat([train, valid], ignore_index=True)),
            "You shuffled `train` and `valid` together. The rows that the model has memorised spoil the result.",
        ),
        Mistake(
            "scorer-sign",
            {name: -cost for name, cost in right.items()},
            "Every sign is flipped. Your scorer believes that a higher WAPE is a better one.",
        ),
        Mistake(
            "absolute",
            {name: abs(cost) for name, cost in right.items()},
            "You removed the signs. A negative score is real: the model did better with that column shuffled. "
            "If all your signs were reversed, correct the scorer instead.",
        ),
        otherwise="Label `importances_mean` with `features` in the order of the columns, and only then sort.",
        tolerance=1.2,  # the answer's shuffles are its own, and there may be few of them
    )
    if not pd.Series(got.squeeze() if isinstance(got, pd.DataFrame) else got).is_monotonic_decreasing:
        raise Wrong("order", "The scores are right. Now sort them, so that the largest comes first.")
    return "You used held-out rows, and a scorer that knows that lower is better. You can now do this in any project."


quick_check(
    "2.a",
    "High on training rows, zero on validation rows",
    right=1,
    options=[
        "The gap between the two scores is the sign of overfitting.",
        "If the model ignored it, shuffling it would change nothing in the training rows either.",
        "The two scores answer different questions, so their average means nothing. Forecasts are for new rows.",
        "A leak is present in the validation rows too, so it scores high in both. That is its danger.",
    ],
)


@exercise(
    "2.4",
    "The best cut",
    hints=[
        "`group - group.mean()` gives each row's distance from the mean. Square those, then add them up.",
        "A gain uses three impurities: that of all the `units`, and those of the two groups.",
        "Collect `impurity(units) - impurity(left) - impurity(right)` for every threshold, and return the `max`.",
    ],
)
def best_gain(answer: Answer, rng: np.random.Generator) -> str:
    for values, step in [
        (rng.permutation(np.resize(np.arange(12), 60)), 1),
        (rng.permutation(np.resize(np.arange(9) / 8, 60)), 7 / 8),
        (np.r_[rng.integers(0, 5, 59), -3], -3),  # the best cut separates one row
    ]:
        units = rng.poisson(np.where(values > step, 40, 150)).astype(float)
        # A tree of depth one makes exactly this search. It stores each group's variance, not its sum of squares.
        stump = DecisionTreeRegressor(max_depth=1).fit(values[:, None], units).tree_
        whole, *halves = stump.impurity * stump.n_node_samples
        gain = whole - sum(halves)
        cuts = [(units[values <= at], units[values > at]) for at in np.unique(values)[:-1]]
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


@exercise(
    "2.5",
    "Read the bakery's chart",
    function=False,
    hints=[
        "One panel is measured on training rows, and the other on unseen rows. Which shows what forecasts rely on?",
        "A column of random numbers knows nothing about new rows. What should it cost to shuffle one?",
        "Take all three answers from the right-hand panel.",
    ],
)
def read_the_chart(answer: object, rng: np.random.Generator) -> str:
    table = forest_scores()
    shuffled, names = table["shuffled"], list(table.index)
    random, other = shuffled[["id_a", "id_b"]].sort_values().index
    wrong_panel = (
        "That comes from impurity importance, which is measured on training rows. Read the other panel."
    )
    expect_reading(
        answer,
        relies_most_on=Name(
            shuffled.idxmax(),
            names,
            "Which column raises the error most when it has wrong values?",
            [Mistake("impurity", name, wrong_panel) for name in (random, other)],
        ),
        random_id=Name(
            random,
            ["id_a", "id_b"],
            "Which ID can have wrong values at no cost?",
            [
                Mistake(
                    "useful-id", other, "Shuffling that ID raises the error. Could random numbers do that?"
                )
            ],
        ),
        other_id_points=Number(
            shuffled[other],
            "Read the number beside the other ID's bar, in the panel that shows points of WAPE.",
            [
                Mistake("impurity", table["impurity"][other], wrong_panel),
                Mistake("random-id", shuffled[random], "That is the random ID's score. Read the other ID's."),
            ],
            tolerance=0.6,  # the forest differs a little between versions of scikit-learn
        ),
    )
    return (
        "Here the real ID helps a little: it tells the forest something that the other columns miss. Impurity "
        "importance also rewards the random ID, so it cannot tell you whether an ID is useful. A shuffle can."
    )


written(
    "2.w",
    "The slide with the stock number",
    points=[
        "Impurity importance is measured on training rows, so memorising counts.",
        "It favours columns with many distinct values, even random ones.",
        "Shuffling the key on held-out weeks costs almost nothing: show that chart.",
    ],
)

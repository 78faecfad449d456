"""Checks for lesson 04: correlated lags."""

from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from helpers.metrics import wape

from .authoring import Answer, Wrong, exercise, quick_check, written
from .bakery_tables import history_costs
from .comparing import Mistake, expect, same
from .readings import Name, Number, expect_reading
from .samples import alike, jumbled, records, require_shuffled, shop


@exercise(
    "4.1",
    "Shuffle a group",
    hints=[
        "How many times should your function call `rng.permutation`?",
        "Once, before any loop: `order = rng.permutation(len(rows))`.",
        "For each column, take its plain values with `.to_numpy()`, pick them with `[order]`, and assign them.",
    ],
)
def shuffled_together(answer: Answer, rng: np.random.Generator) -> str:
    for columns in (["usual", "offer"], ["shelf", "usual", "lag"]):
        rows = records(rng, 40)
        got = require_shuffled(answer, rows, columns, rng)
        if not alike(got[columns].sort_values("usual"), rows[columns].sort_values("usual")):
            raise Wrong(
                "separate-orders",
                "Each column has a different order, which makes combinations that never occurred. "
                "How many random orders did you draw?",
            )
    return "The group still makes sense in itself. Only its link with the rest of the row is gone."


quick_check(
    "4.a",
    "What a shuffled model does",
    right=2,
    options=[
        "A fitted model can't notice or adapt. Only fitting it again could move its reliance.",
        "A shuffle changes the values, and never the model's rules. Only a new fit changes those.",
        "Then its score would be zero. It is small, but far above the controls of lesson 03.",
        "Shuffled values are ordinary numbers. The model can't tell that they came from another row.",
    ],
)


@exercise(
    "4.2",
    "Find the correlated pairs",
    hints=[
        "Look at the two scatter plots. Which correlation still saw that the lags agree?",
        '`X[a].corr(X[b], method="spearman")` is one pair\'s correlation, and `abs(...)` gives its size.',
        "If that size is `>= strength`, append `(a, b)` to your list. Mind the two sets of brackets.",
    ],
)
def twins(answer: Answer, rng: np.random.Generator) -> str:
    a, b, c, d, e, f, g = (f"column_{number}" for number in rng.choice(90, 7, replace=False))
    first, second, third, *noise = rng.normal(size=(7, 400))
    X = pd.DataFrame({a: first, b: first + 0.2 * noise[0], c: second, d: 0.2 * noise[1] - second})
    X = X.assign(**{e: third, f: third + 1.1 * noise[2], g: noise[3].round()})
    X.loc[0, a] = X.loc[1, b] = 500  # two huge orders
    unrelated = pd.DataFrame({a: [1, 2, 3, 4], b: [2, 4, 1, 3]})  # exactly 0, however it is worked out
    for rows, strength in [(X, 0.8), (X, 0.4), (X, 0.58), (unrelated, 0)]:
        got, right = answer(jumbled(rows, rng), strength), _pairs(rows.corr("spearman").abs() >= strength)
        if same(got, _pairs(rows.corr("kendall").abs() >= strength)):  # a rank correlation too
            continue
        pearson = "You missed a pair that agrees in all but two huge values. Which correlation uses ranks?"
        expect(
            got,
            right,
            Mistake(
                "strictly-above",
                _pairs(rows.corr("spearman").abs() > strength),
                'You missed a pair whose correlation is exactly `strength`. "At least" includes that.',
            ),
            Mistake("pearson", _pairs(rows.corr().abs() >= strength), pearson),
            Mistake("pearson", _pairs(rows.corr() >= strength), pearson),
            Mistake(
                "signed",
                _pairs(rows.corr("spearman") >= strength),
                "You missed a pair in which one column falls as the other rises.",
            ),
            Mistake(
                "itself",
                right | {frozenset([name]) for name in rows},
                "Every column is perfectly correlated with itself. Leave those out.",
            ),
            otherwise=f"Return a list of pairs of names, those with a rank correlation of {strength} or more in size.",
        )
    return "Those are the columns to shuffle together. Their single scores can mislead."


def _pairs(strong: pd.DataFrame) -> set[frozenset[str]]:
    return {frozenset(pair) for pair in combinations(strong, 2) if strong.loc[pair]}


@exercise(
    "4.3",
    "Drop and refit",
    hints=[
        "Begin with the list of features that remain. The new model must use it for both fitting and predicting.",
        '`clone(model).fit(train[kept], train["units"])` is the new model.',
        "Score the new model on `valid[kept]` and the old one on `valid[features]`. Return new minus old.",
    ],
)
def refit_cost(answer: Answer, rng: np.random.Generator) -> str:
    features = ["usual", "offer", "shelf", "twin"]
    for dropped in (["usual"], ["offer", "usual"], ["shelf"]):
        rows = shop(rng, 600)
        rows["twin"] = rows["usual"] + rng.normal(0, np.repeat([10, 22], 300))
        train, valid = rows.iloc[:300], rows.iloc[300:].assign(units=rows["units"].iloc[300:] + 8)
        if dropped == ["shelf"]:  # it misleads the model, which is better without it
            train = train.assign(units=train["units"] + 60 * train["shelf"])
        model = LinearRegression().fit(train[features], train["units"])
        weights = model.coef_.copy()
        try:
            got = answer(model, train, valid, features, dropped)
        finally:
            if not np.array_equal(model.coef_, weights):
                raise Wrong(
                    "overwrites-model",
                    "You fitted `model` itself again, and the original is lost. Fit a `clone` of it. "
                    "Run the set-up cell again too, to get Tomás's model back.",
                )
        kept = train[features].columns.drop(dropped)
        rivals = [model, *(LinearRegression().fit(part[kept], part["units"]) for part in (train, valid))]
        (old, new, peeked), (old_seen, new_seen, _) = (
            [wape(part["units"], rival.predict(part[rival.feature_names_in_])) for rival in rivals]
            for part in (valid, train)
        )
        blanked = [
            valid[features].assign(**dict.fromkeys(dropped, 0.0)),
            valid[features].assign(**train[dropped].mean()),
        ]
        expect(
            got,
            new - old,
            Mistake(
                "sign",
                old - new,
                "The size is right, but not the sign. The cost is positive when the new model is worse, and "
                "negative when it is better.",
            ),
            Mistake(
                "no-subtraction",
                new,
                "That is the new model's WAPE. How much worse is it than the old one's?",
            ),
            Mistake(
                "training-rows",
                new_seen - old_seen,
                "You scored on the rows that both models were fitted on.",
            ),
            Mistake(
                "target-leaks",
                -old,
                "Your new model is perfect, because `units` is among its columns. Start from `features`, not "
                "from all the columns of `train`.",
            ),
            Mistake(
                "nothing-dropped",
                0,
                "Your two models score the same. `dropped` is a list: is every name in it left out of the new fit?",
            ),
            Mistake(
                "fits-on-valid", peeked - old, "Your new model was fitted on the rows that it is scored on."
            ),
            *(
                Mistake(
                    "no-refit",
                    wape(valid["units"], model.predict(X)) - old,
                    "You blanked the columns and asked the old model, which can't adapt. Fit a new one without them.",
                )
                for X in blanked
            ),
            otherwise="The check brings a model of its own, so fit a `clone` of the one you are given. Leave out "
            "every one of the `dropped` columns, and score both models on `valid`.",
        )
    return 'That experiment answers "can we remove it?". It needs one new fit for every question.'


@exercise(
    "4.4",
    "Which columns can really go?",
    hints=[
        "`error_with` is a function. Give it a list of the columns to keep, and it returns a WAPE.",
        "The highest acceptable error is `error_with(features) + allowance`. Work it out once, before the loop.",
        "For each feature, call `error_with` on the columns that would stay. If the result is `<=` the limit, "
        "append the feature to your list.",
    ],
)
def can_go(answer: Answer, rng: np.random.Generator) -> str:
    for allowance, share in [
        (0.5, 0.75),
        (2.0, 1.0),
    ]:  # the second time, a slight loss is exactly the allowance
        features = [f"feature_{number}" for number in rng.choice(90, 7, replace=False)]
        useless, twin, vital, other_twin, slight, also_slight, harmful = features

        def error_with(
            columns: list[str], features: list[str] = features, unit: float = allowance, share: float = share
        ) -> float:
            _, twin, vital, other_twin, slight, also_slight, harmful = (
                name not in columns for name in features
            )
            return 20 + unit * (
                9 * vital + 7 * (twin and other_twin) + share * (slight + also_slight) - 3 * harmful
            )

        right = {useless, twin, slight, harmful}
        expect(
            answer(error_with, features, allowance),
            right,
            Mistake(
                "each-alone",
                set(features) - {vital},
                "You removed two columns that replace each other. Each can go only while the other stays. "
                "Does each try also leave out what has already gone?",
            ),
            Mistake(
                "creeping",
                right | {also_slight},
                "Two small losses have added up to more than the allowance. Which error do you compare each try with?",
            ),
            Mistake(
                "kept", set(features) - right, "Those are the features that stay. Return the ones that go."
            ),
            Mistake(
                "no-allowance" if share < 1 else "strictly-below",
                right - {slight},
                "You kept a feature whose loss is within the allowance. A small rise in error is acceptable."
                if share < 1
                else 'You kept a feature whose loss is exactly the allowance. "At most" includes that.',
            ),
            Mistake(
                "absolute",
                right - {harmful},
                "You kept a feature that the model is *better* without, as Tomás's is without the key. Only a "
                "rise in error counts against the allowance.",
            ),
            Mistake(
                "none-go",
                set(),
                "Nothing went, though some features are useless. Do you give `error_with` the columns that stay? "
                "And do you compare its result with the first error *plus* the allowance?",
            ),
            otherwise="Try every feature once, in the order given, and don't stop at the first that stays. If "
            "you remove items from a list while you loop over that same list, Python skips some.",
        )
    return "Everything on that list can go at once, because you measured it that way."


quick_check(
    "4.b",
    "A low score, in true words",
    right=1,
    options=[
        "It is about this model and its other columns, which is all that a shuffle can see.",
        "Two correlated columns can each score near zero, and matter a lot as a pair. Refit without them all first.",
        "Its information may matter greatly, and reach the model through a correlated column.",
        "We tested one model. One fitted without the correlated columns might rely on it strongly.",
    ],
)


@exercise(
    "4.5",
    "Read the bakery's two experiments",
    function=False,
    hints=[
        "For each question, decide first which experiment answers it: the shuffle, or the refit.",
        '"Relies on" is about this model as it is. "Remove" means that a new model is fitted.',
        "Only the first answer is in the column `shuffled`. The pair of lags has a row of its own.",
    ],
)
def read_the_table(answer: object, rng: np.random.Generator) -> str:
    table, allowance = history_costs(), 5
    pair, singles = table.loc["lag_7 + lag_14"], table.drop("lag_7 + lag_14")
    shuffled, refitted, names = singles["shuffled"], singles["refitted"], list(singles.index)
    same_model = (
        "That comes from the shuffle, which keeps the same model. After a removal, there is a new one."
    )
    expect_reading(
        answer,
        relies_most_on=Name(
            shuffled.idxmax(),
            names,
            "Which single column raises this model's error most when it has wrong values?",
            [Mistake("refit", refitted.idxmax(), "That comes from the refit, which tests a *new* model.")],
        ),
        its_removal_points=Number(
            refitted[shuffled.idxmax()],
            "Stay in that column's row, and read the experiment that removes a column.",
            [Mistake("shuffle", shuffled.max(), same_model)],
        ),
        both_lags_points=Number(
            pair["refitted"],
            "Find the row for the pair, and the experiment that removes columns.",
            [
                Mistake("shuffle", pair["shuffled"], same_model),
                *(
                    Mistake("added", total, "You added the two lags' scores. Costs do not add up.")
                    for total in singles.loc[["lag_7", "lag_14"]].sum()
                ),
            ],
            tolerance=0.5,
        ),
        lags_that_can_go=Number(
            sum(table["refitted"][["lag_7", "lag_7 + lag_14"]] <= allowance),
            "Compare the cost of removing one lag, and of removing both, with what the bakery accepts.",
            [
                Mistake("shuffle", 0, same_model),
                Mistake(
                    "added", 2, "Each lag is cheap to remove alone. What does it cost to remove the pair?"
                ),
            ],
        ),
    )
    return (
        "A model can rely heavily on a column that is cheap to remove, because a new model uses the others. "
        "Here each lag is cheap to remove only while the other stays. For another model, measure again."
    )


written(
    "4.w",
    "Rewrite the team's draft",
    points=[
        "A low score is about this model, given its other columns. It isn't about what affects demand.",
        "The model uses the lags together: shuffled as a pair, they cost far more than their two scores.",
        "To know whether they can go, refit without both. That made the forecasts of sales worse.",
        "About half of their help is forecasting empty shelves, which makes the orders worse.",
    ],
)

"""Checks for lesson 04: correlated lags."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from helpers.exercises.authoring import Answer, Wrong, exercise, quick_check, written
from helpers.exercises.comparing import Mistake, expect
from helpers.metrics import wape
from helpers.models import holdout

from .samples import jumbled, require_shuffled, shop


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
    for columns in (["usual", "offer"], ["shelf", "usual", "offer"]):
        rows = shop(rng, 40)
        got = require_shuffled(answer, rows, columns, rng)
        if not np.array_equal(got[columns].sort_values("usual"), rows[columns].sort_values("usual")):
            raise Wrong(
                "separate-orders",
                "Each column has gone its own way, which makes combinations that never occurred. "
                "How many random orders did you draw?",
            )
    return "The group still makes sense in itself. Only its link with the rest of the row is gone."


quick_check(
    "4.a",
    "What a shuffled model does",
    right=2,
    options=[
        "A fitted model can't notice or adapt. Only fitting it again could move its reliance.",
        "Training shared the job between the columns, so one shuffle damages only that column's share.",
        "Then its score would be zero. It is small, but far above the random columns of lesson 03.",
        "Shuffled values are ordinary numbers. The model can't tell that they came from another row.",
    ],
)


@exercise(
    "4.2",
    "Find the twins",
    hints=[
        "Make the table of correlations first, and look at it. What is on its diagonal?",
        '`X.corr(method="spearman").abs()` gives the sizes, and `.loc[a, b]` reads one of them.',
        "Loop over the column names twice, one loop inside the other. Keep `(a, b)` if they differ and it is strong.",
    ],
)
def twins(answer: Answer, rng: np.random.Generator) -> str:
    a, b, c, d, e, f, g = (f"column_{number}" for number in rng.choice(90, 7, replace=False))
    first, second, third, *noise = rng.normal(size=(7, 400))
    X = pd.DataFrame({a: first, b: first + 0.2 * noise[0], c: second, d: 0.2 * noise[1] - second})
    X = X.assign(**{e: third, f: third + 1.1 * noise[2], g: noise[3]})
    X.loc[0, a] = X.loc[1, b] = 500  # two huge orders
    for strength, weak in [(0.85, set()), (0.45, {frozenset((e, f))})]:
        alike, opposed = frozenset((a, b)), frozenset((c, d))
        right = {alike, opposed} | weak
        selves = {frozenset([name]) for name in X}
        pearson = (
            "You missed a pair that agrees in all but two huge values. Which correlation does `corr` use?"
        )
        expect(
            answer(jumbled(X, rng), strength),
            right,
            *(Mistake("pearson", pairs | weak, pearson) for pairs in ({opposed}, set())),
            Mistake(
                "signed", right - {opposed}, "You missed a pair in which one column falls as the other rises."
            ),
            Mistake(
                "itself", right | selves, "Every column is perfectly correlated with itself. Leave those out."
            ),
            otherwise=f"Return a list of pairs of names, those with a rank correlation of {strength} or more in size.",
        )
    return "Those are the columns to shuffle together, and to be wary of judging alone."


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
    for dropped in (["usual"], ["offer", "usual"]):
        rows = shop(rng, 600)
        rows["twin"] = rows["usual"] + rng.normal(0, np.repeat([10, 22], 300))
        train, valid = rows.iloc[:300], rows.iloc[300:].assign(units=rows["units"].iloc[300:] + 8)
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
            [wape(part["units"], holdout(rival, part, part["units"]).predict(part)) for rival in rivals]
            for part in (valid, train)
        )
        blanked = [
            valid[features].assign(**dict.fromkeys(dropped, 0.0)),
            valid[features].assign(**train[dropped].mean()),
        ]
        expect(
            got,
            new - old,
            Mistake("sign", old - new, "The size is right, but a worse model should give a positive cost."),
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
    return 'That is the experiment which answers "can it go?". It costs one fit for every question you ask.'


@exercise(
    "4.4",
    "Which columns can really go?",
    hints=[
        "Keep a list of the features that have gone so far. It starts empty, and it changes what you try next.",
        "Work out the highest acceptable error once, before the loop.",
        "For each feature, call `error_with` on the features that are neither this one nor already gone. If the "
        "result is within the limit, append the feature to your list.",
    ],
)
def can_go(answer: Answer, rng: np.random.Generator) -> str:
    for allowance in (0.5, 2.0):
        features = [f"feature_{number}" for number in rng.choice(90, 7, replace=False)]
        useless, twin, vital, other_twin, slight, also_slight, harmful = features

        def error_with(columns: list[str], features: list[str] = features, unit: float = allowance) -> float:
            _, twin, vital, other_twin, slight, also_slight, harmful = (
                name not in columns for name in features
            )
            return 20 + unit * (
                9 * vital + 7 * (twin and other_twin) + 0.7 * (slight + also_slight) - 3 * harmful
            )

        right = {useless, twin, slight, harmful}
        expect(
            answer(error_with, features, allowance),
            right,
            Mistake(
                "each-alone",
                set(features) - {vital},
                "You let both of a pair of twins go: each is spare only while the other stays. "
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
                "no-allowance",
                right - {slight},
                "You kept a feature whose loss is within the allowance. A small rise in error is acceptable.",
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
        "It names the model and the company that the column keeps, which is all that a shuffle can see.",
        "Two twins can each score near zero, and be vital as a pair. Refit without the whole set first.",
        "Its information may matter greatly, and reach the model through a twin.",
        "We tested one model. One fitted without this column's twins might lean on it heavily.",
    ],
)

written(
    "4.w",
    "Rewrite the team's draft",
    points=[
        "A low score is about this model, given its other columns. It isn't about what affects demand.",
        "The lags share a job, and shuffled together they cost far more than their two scores.",
        "Whether they can go is settled by refitting without both, which made the forecasts worse.",
    ],
)

"""Checks for lesson 03: the random-column check."""

import numpy as np
import pandas as pd

from .authoring import Answer, Wrong, exercise, quick_check, written
from .bakery_tables import weekly_scores
from .comparing import Mistake, expect, same
from .readings import Name, Number, expect_reading
from .samples import jumbled, records, require_copy_of, shop


class Uncopied(pd.DataFrame):
    """A table that reaches the answer as itself, so that columns added to it can be seen afterwards."""

    def __deepcopy__(self, memo: object = None) -> "Uncopied":
        return self


@exercise(
    "3.1",
    "Add random columns",
    hints=[
        "A new column needs one number for each row. How many rows are there?",
        "`rng.random(len(rows))` draws that many numbers.",
        "Inside the loop, assign that to the copy's new column. Its name is in a variable, so it needs no quotes.",
    ],
)
def with_random_columns(answer: Answer, rng: np.random.Generator) -> str:
    for count in (2, int(rng.integers(3, 7))):
        rows = records(rng, 300)
        given = Uncopied(rows.copy())
        got = require_copy_of(answer(given, count, rng), rows, changing=[])
        if len(given.columns) > len(rows.columns):
            raise Wrong("no-copy", "You added the columns to `rows` itself. Add them to a copy.")
        names, added = [f"random_{n + 1}" for n in range(count)], [name for name in got if name not in rows]
        if set(added) != set(names):
            raise Wrong(
                "names", f"With a count of {count}, the new columns should be {names}. Yours are {added}."
            )
        if got[names].isna().any(axis=None):
            raise Wrong(
                "lost-labels",
                "The new columns have gaps. A new Series is labelled 0, 1, 2, ..., and this table's rows aren't. "
                "Assign the plain array.",
            )
        if (got[names].nunique() == 1).any():
            raise Wrong(
                "constant",
                "Every row has the same number. A tree can't cut on that, so it would score exactly zero, and "
                "tell us nothing about luck. How many numbers does each column need?",
            )
        if (got[names].corrwith(got[names[0]]).abs() > 0.5).sum() > 1:
            raise Wrong(
                "one-draw", "Your columns are copies of one draw, so they are one control, not several."
            )
    return "These columns know nothing about sales, so whatever they score is luck."


@exercise(
    "3.2",
    "Which features are above the threshold?",
    hints=[
        "First find one number, the threshold. Then compare every score with it.",
        "`importance[random_columns]` is the random columns' scores. Which of them is the hardest to beat?",
        "Filter with `importance[importance > threshold]`. The names are in its `.index`.",
    ],
)
def above_noise(answer: Answer, rng: np.random.Generator) -> str:
    for controls, shift in [(["random_1", "random_2", "random_3"], 0), (["dice", "coin", "cards"], -4)]:
        names = [f"feature_{number}" for number in rng.choice(90, 9, replace=False)]
        scores = pd.Series([40, 9, 3.4, 3, 2.5, 1.2, 0.3, -1, -6, 2, 3, -3.5], [*names, *controls])
        scores = (scores + shift) * rng.uniform(
            0.05, 0.2
        )  # the second time, even the best control is below zero
        real, luck = scores[names], scores[controls]
        got = answer(scores.sample(frac=1, random_state=rng), controls)
        got = list(got.index) if isinstance(got, pd.Series) and got.dtype == float else got
        signs = "Keep the signs. A score far below zero does not show a useful column."
        mistakes = {
            "first-random": (
                scores > luck.iloc[0],
                "A control beats part of your list. Set the threshold by all of them.",
            ),
            "average-bar": (
                scores > luck.mean(),
                "Your threshold is the controls' average, which a useless feature beats half the time. "
                "How well did the luckiest of them do?",
            ),
            "above-zero": (scores > 0, "Your threshold is zero. Let the controls set it."),
            "lowest-bar": (
                scores > luck.min(),
                "Your threshold is the worst control's score. Which is the hardest to beat?",
            ),
            "equals-bar": (
                scores >= luck.max(),
                "A feature has to score above the threshold. An equal score is not enough.",
            ),
        }
        expect(
            got,
            set(real.index[real > luck.max()]),
            *(
                Mistake(diagnosis, set(scores.index[chosen]) - left_out, message)
                for diagnosis, (chosen, message) in mistakes.items()
                for left_out in (set(), set(controls))
            ),
            *(
                Mistake("absolute", set(real.index[side > threshold]), signs)
                for side in (real, real.abs())
                for threshold in (luck.max(), luck.abs().max())
            ),
            otherwise="Return the names, not the scores, of the features that score above every random column.",
        )
    return "Those features beat every control. The others are not proven, which is not the same as useless."


quick_check(
    "3.a",
    "A feature that fails the check",
    right=3,
    options=[
        "That is a claim about the world, and we measured a model. Lesson 08 has more to say about the cities.",
        "Another model, or one with different columns, might find it useful.",
        "It says what was measured, on which model and when, and no more.",
        "Then its score would be exactly zero in every week. The trees do cut on it.",
    ],
)


@exercise(
    "3.3",
    "Two kinds of variation",
    hints=[
        "Both numbers start from the same grouping. Which column says that two scores come from the same rows?",
        '`scores.groupby("week")["importance"]` has both `.std()` and `.mean()`, each with one value a week.',
        "One answer is `.std()` followed by `.mean()`. The other is the same two steps the other way round.",
    ],
)
def wobbles(answer: Answer, rng: np.random.Generator) -> str:
    table = rng.uniform(2, 4) * (rng.permutation([1, 2, 3, 5, 8, 13])[:, None] + rng.normal(-4, 0.8, (6, 4)))
    week, shuffle = np.indices(table.shape).reshape(2, -1)
    scores = pd.DataFrame({"week": week + 16, "shuffle": shuffle + 1, "importance": table.ravel()})
    got = answer(jumbled(scores, rng))

    def both(table: np.ndarray, ddof: int = 1) -> dict[str, float]:
        return {"shuffles": table.std(axis=1, ddof=ddof).mean(), "weeks": table.mean(axis=1).std(ddof=ddof)}

    right = both(table)
    if isinstance(got, dict) and any(np.size(value) > 1 for value in got.values()):
        raise Wrong(
            "not-one-number",
            "Each value should be one number. Did you pick the `importance` column after grouping, and then "
            "take both steps?",
        )
    by_numpy = both(table, ddof=0)  # NumPy's standard deviation is as good as pandas', for either figure
    if not any(
        same(got, right | {name: by_numpy[name] for name in names})
        for names in (["shuffles"], ["weeks"], right)
    ):
        grouped = (
            "You grouped by shuffle. Shuffle 1 of one week has nothing to do with shuffle 1 of the next."
        )
        pooled = "One figure is the spread of all the scores at once, which mixes the two kinds. Group first."
        expect(
            got,
            right,
            Mistake(
                "swapped",
                {"shuffles": right["weeks"], "weeks": right["shuffles"]},
                "Both numbers are right, under each other's names. Within one week, what is it that varies?",
            ),
            *(Mistake("pooled", right | {name: table.std(ddof=1)}, pooled) for name in right),
            *(
                Mistake("by-shuffle", right | {"shuffles": value}, grouped)
                for value in both(table.T).values()
            ),
            Mistake("by-shuffle", both(table.T), grouped),
            otherwise="Group the scores by week. Each week then has a mean and a standard deviation.",
        )
    return "More shuffles reduce the effect of the first kind. Only more weeks can tell you about the second."


@exercise(
    "3.4",
    "Folds that respect time",
    hints=[
        "Try one fold on paper. With a start of 8 and a length of 4, which weeks are held out, and which skipped?",
        "Weeks 8 to 11 are held out, week 7 is skipped, and weeks 0 to 6 are for training.",
        'Filter `rows` twice for each start: `rows["week"] < start - 1`, and `rows["week"].between(...)`, which '
        "includes both its ends. Append the two as a pair.",
    ],
)
def forward_folds(answer: Answer, rng: np.random.Generator) -> str:
    for length in (3, int(rng.integers(4, 6))):
        starts = [int(start) for start in rng.integers(3, 6) + np.array([0, 2, 11])]
        rows = shop(rng, 150).assign(week=rng.permutation(np.repeat(np.arange(30), 5)))
        got = answer(rows, starts, length)
        try:
            folds = [(seen["week"], held_out["week"]) for seen, held_out in got]
        except (TypeError, ValueError, LookupError):
            folds = []
        if len(folds) != len(starts):
            raise Wrong(
                "shape", "Return a list with one `(seen, held_out)` pair of DataFrames for each start."
            )
        for start, (seen, held_out) in zip(starts, folds, strict=True):
            fold = f"For a start of {start} and a length of {length}"
            if seen.min() > held_out.max() or held_out.min() == 0 < seen.min():
                raise Wrong("swapped", "Each pair is the wrong way round: the rows to train on come first.")
            if sorted(held_out) != sorted(5 * list(range(start, start + length))):
                raise Wrong(
                    "held-out-weeks",
                    f"{fold}, you hold out the weeks {sorted(set(held_out))}. It should be every row of {length} "
                    "weeks, beginning with the start.",
                )
            if seen.max() >= start:
                raise Wrong(
                    "sees-the-future", f"{fold}, you train on week {seen.max()}, which hasn't happened yet."
                )
            if seen.max() == start - 1:
                raise Wrong(
                    "no-gap",
                    f"{fold}, you train on week {start - 1}. Would Tomás have those sales, a week before the "
                    "first held-out day?",
                )
            if len(seen) != 5 * (start - 1):
                raise Wrong(
                    "history-lost",
                    f"{fold}, you train on the weeks {sorted(set(seen))}. Skip just one, and keep all before it.",
                )
    return "Each fold now repeats a forecast that Tomás could really have made."


quick_check(
    "3.b",
    "One Christmas",
    right=4,
    options=[
        "They agree for one reason: none of their models was trained on a Christmas.",
        "The zero is already exact. More shuffles can't show a model something that it never learnt.",
        "It would score, but by learning from the days on either side. That is lesson 01's first mistake.",
        "A fold can test a feature only if the feature varies in both its training and its held-out rows.",
    ],
)


@exercise(
    "3.5",
    "Read the bakery's weekly scores",
    function=False,
    hints=[
        "The controls are never exactly zero. Why would a real feature score exactly zero in a week?",
        "In a week with no holiday, `is_holiday` is 0 in every row. What does a shuffle do to such a column?",
        "Judge `is_holiday` only by the weeks in which its score is not exactly zero.",
    ],
)
def read_the_table(answer: object, rng: np.random.Generator) -> str:
    table = weekly_scores()
    threshold, holiday = table.filter(like="random", axis="index").max(), table.loc["is_holiday"]
    tested = holiday[holiday != 0]
    expect_reading(
        answer,
        steady_feature=Name(
            (table > threshold).sum(axis="columns").idxmax(),
            list(table.index),
            "Look for a row that is above all three controls in each of the eight columns.",
            [
                Mistake("largest", name, "Its score is high at times, but in how many weeks?")
                for name in table.index[(table == 0).any(axis="columns")]
            ],
        ),
        holiday_weeks=Number(
            len(tested),
            "Count the weeks in which the shuffle changed the forecasts at all.",
            [
                Mistake("zeros-count", weeks, "A score of exactly zero means that the shuffle changed nothing. "
                        "Was the feature really tested in such a week?")
                for weeks in (len(holiday), len(holiday) - len(tested))
            ],
        ),
        holiday_points=Number(
            tested.mean(),
            "Read the row for `is_holiday`, and use only the weeks that could test it.",
            [Mistake("mean-of-all", holiday.mean(), "That mean includes the weeks that could not test it.")],
            tolerance=1,  # the model differs a little between versions of scikit-learn
        ),
        relies_on_holiday=Name(
            "yes" if (tested > threshold[tested.index]).all() else "no",
            ["yes", "no", "cannot tell"],
            "Compare it with the controls, where it could be tested.",
            [
                Mistake("zeros-count", "no", "The zeros are no evidence against it. What happened when it was tested?"),
                Mistake("too-careful", "cannot tell", "There is little evidence, but how does it compare with the "
                        "controls? Could luck give that score?"),
            ],
        ),
    )  # fmt: skip
    return (
        "The model uses the day of the week all the time, and the holiday only rarely. A mean over all eight "
        "weeks would make the holiday look small, although it clearly mattered in the week that tested it. "
        "`is_schoolholiday` matters in week 8, but week 7 cannot test it: there it is 1 in every row."
    )


written(
    "3.w",
    "Is the rain forecast real?",
    points=[
        "It beats all the controls, and is above zero in almost every week, so the reliance is probably real.",
        "It is small and close to the threshold, and it was measured on one model and ten weeks.",
        "Its worth depends on how a model fitted without it does, and on what that difference costs.",
    ],
)

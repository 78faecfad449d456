"""Checks for lesson 03: the random-column check."""

import numpy as np
import pandas as pd

from helpers.exercises.authoring import Answer, Wrong, exercise, quick_check, written
from helpers.exercises.comparing import Mistake, expect, same

from .samples import jumbled, require_copy_of, shop


@exercise(
    "3.1",
    "Add random columns",
    hints=[
        "Loop over the numbers from 1 to `count`, and add one column to your copy each time round.",
        '`range(1, count + 1)` gives those numbers, and `f"random_{number}"` gives the name.',
        "Inside the loop, assign `rng.random(len(rows))` to the new column, so that each has a draw of its own.",
    ],
)
def with_random_columns(answer: Answer, rng: np.random.Generator) -> str:
    for count in (2, int(rng.integers(3, 7))):
        rows = shop(rng, 300)
        got = require_copy_of(answer(rows, count, rng), rows, changing=[])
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
                "one-draw", "Your columns are copies of one draw, so they are one sugar pill, not several."
            )
    return "Several columns that know nothing, each lucky or unlucky in its own way."


@exercise(
    "3.2",
    "Which features clear the bar?",
    hints=[
        "First find one number, the bar. Then compare every score with it.",
        "`importance[random_columns]` is the random columns' scores. Which of them is the hardest to beat?",
        "Filter with `importance[importance > bar]`. The names are in its `.index`.",
    ],
)
def above_noise(answer: Answer, rng: np.random.Generator) -> str:
    for pills in (["random_1", "random_2", "random_3"], ["dice", "coin", "cards"]):
        names = [f"feature_{number}" for number in rng.choice(90, 8, replace=False)]
        scale = rng.uniform(0.05, 0.2)
        real = pd.Series(scale * np.array([40, 9, 3.4, 2.5, 1.2, 0.3, -1, -6]), names)
        luck = pd.Series(scale * np.array([2, 3, -3.5]), pills)
        got = answer(pd.concat([real, luck]).sample(frac=1, random_state=rng), pills)
        got = list(got.index) if isinstance(got, pd.Series) and got.dtype == float else got
        expect(
            got,
            set(names[:3]),
            Mistake(
                "first-random",
                set(names[:4]),
                "One feature on your list loses to a random column. Use them all.",
            ),
            Mistake(
                "first-random",
                {*names[:4], pills[1]},
                "A random column clears your bar. Set it by all of them.",
            ),
            *(
                Mistake(
                    "average-bar",
                    {*names[:5], *extra},
                    "Your bar is the random columns' average, which a useless feature beats half the time. "
                    "How well did the luckiest of them do?",
                )
                for extra in ([], pills[:2])
            ),
            *(
                Mistake(
                    "above-zero",
                    {*names[:6], *extra},
                    "Your bar is zero, but luck alone can score above zero.",
                )
                for extra in ([], pills[:2])
            ),
            *(
                Mistake(
                    "lowest-bar",
                    {*names[:7], *extra},
                    "Your bar is the worst random column's score. Which of their scores is the hardest to beat?",
                )
                for extra in ([], pills[:2])
            ),
            Mistake(
                "random-included",
                {*names[:3], pills[1]},
                "The best random column is on your list. A feature has to score above the bar, not just reach it.",
            ),
            *(
                Mistake(
                    "absolute",
                    chosen,
                    "Keep the signs. A score far below zero is no sign of a useful column.",
                )
                for chosen in ({*names[:2]}, {*names[:2], names[-1]}, {*names[:3], names[-1]})
            ),
            otherwise="Return the names, not the scores, of the features that score above every random column.",
        )
    return "Those features have beaten luck's best effort. The rest are unproven, which isn't the same as useless."


quick_check(
    "3.a",
    "Below the random columns",
    right=3,
    options=[
        "That is a claim about the world, and we measured a model. Lesson 08 has more to say about the cities.",
        "Another model, or this one with other columns beside it, might put it to good use.",
        "It says what was measured, on which model and when, and no more.",
        "Then its score would be exactly zero. The trees do cut on it, to no benefit that we can detect.",
    ],
)


@exercise(
    "3.3",
    "Put a number on each wobble",
    hints=[
        "Both numbers start from the same grouping. Which column says that two scores come from the same rows?",
        '`scores.groupby("week")["importance"]` has both `.std()` and `.mean()`, each with one value a week.',
        "One answer is `.std()` followed by `.mean()`. The other is the same two steps the other way round.",
    ],
)
def wobbles(answer: Answer, rng: np.random.Generator) -> str:
    table = rng.uniform(2, 4) * (rng.permutation([1, 2, 3, 5, 8, 13])[:, None] + rng.normal(0, 0.8, (6, 4)))
    week, shuffle = np.indices(table.shape).reshape(2, -1)
    scores = pd.DataFrame({"week": week + 16, "shuffle": shuffle + 1, "importance": table.ravel()})
    got = answer(jumbled(scores, rng))

    def both(table: np.ndarray, ddof: int = 1) -> dict[str, float]:
        return {"shuffles": table.std(axis=1, ddof=ddof).mean(), "weeks": table.mean(axis=1).std(ddof=ddof)}

    right = both(table)
    if isinstance(got, dict) and any(np.size(value) > 1 for value in got.values()):
        raise Wrong(
            "not-one-number",
            "Each wobble should be one number. Did you pick the `importance` column after grouping, and then "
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
        pooled = (
            "One figure is the spread of all the scores at once, which mixes the two wobbles. Group first."
        )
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
    return "More shuffles can tame the first number. Only more weeks can tell you about the second."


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
        starts = [int(start) for start in rng.integers(5, 8) + length * np.arange(3)]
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
    return "Each fold now replays a forecast that Tomás could really have made."


quick_check(
    "3.b",
    "One Christmas",
    right=4,
    options=[
        "They agree because they share a blind spot: none of their models was trained on a Christmas.",
        "The zero is already exact. More shuffles can't show a model something that it never learnt.",
        "It would score, but by learning from the days on either side: the flattery of lesson 01.",
        "A fold can value a feature only if the feature varies in both its training and its held-out rows.",
    ],
)

written(
    "3.w",
    "Is the rain forecast real?",
    points=[
        "It scores above all the random columns, and above zero in most weeks, so the reliance looks real.",
        "It is small, and it was measured on one model and ten weeks.",
        "Its worth depends on how a model fitted without it does, and on what that difference costs.",
    ],
)

"""Checks for lesson 01: beat the baseline."""

from unittest.mock import patch

import numpy as np
import pandas as pd

from helpers import metrics
from helpers.arguments import as_numbers
from helpers.metrics import wape

from .authoring import Answer, Wrong, exercise, quick_check, written
from .bakery_tables import weekly_wapes
from .comparing import Mistake, expect, same
from .readings import Name, Number, expect_reading
from .samples import jumbled

DAY = pd.Timedelta(days=1)


@exercise(
    "1.1",
    "WAPE by hand",
    hints=[
        "You need two totals: the units missed and the units sold. Divide only once, at the end.",
        "Subtracting one Series from the other gives each row's error. `.abs()` drops the signs.",
        "Take `.abs().sum()` of the errors, divide by the sum of `actual`, and multiply by 100.",
    ],
)
def wape_by_hand(answer: Answer, rng: np.random.Generator) -> str:
    for low, high, least in [(0.8, 1.6, 1), (0.5, 1.2, 0)]:
        actual = pd.Series(np.r_[rng.integers(40, 300, 10), least, 2], rng.permutation(36)[:12], dtype=float)
        forecast = actual * rng.permutation(np.linspace(low, high, 12)) + 9
        error = forecast - actual
        cancels = "Forecasts that are too high are cancelling those that are too low. Both are misses."
        # `wape` reads its inputs with `as_numbers`, under whatever name the learner calls it.
        with patch.object(metrics, "as_numbers", wraps=as_numbers) as borrowed:
            got = answer(actual, forecast)
        if borrowed.called:
            raise Wrong("calls-wape", "That calls `wape`. Just this once, do its arithmetic yourself.")
        for top, bottom in [("mean", "sum"), ("sum", "mean")]:
            ratio = error.abs().agg(top) / actual.agg(bottom)
            if any(same(got, scale * ratio, tolerance=0.03 * scale * ratio) for scale in (1, 100)):
                raise Wrong(
                    "mean-and-sum",
                    f"You divided the {top} of the misses by the {bottom} of the sales, so the result changes "
                    "with the number of rows. Compare a total with a total.",
                )
        expect(
            got,
            wape(actual, forecast),
            *(
                Mistake(
                    "row-percentages",
                    scale * (error.abs() / actual).mean(),
                    "That is the mean of the row percentages, in which one extra cake counts for more than "
                    "200 rolls. When should the division happen?",
                )
                for scale in (1, 100)
            ),
            *(Mistake("cancels", sign * 100 * error.sum() / actual.sum(), cancels) for sign in (1, -1)),
            Mistake(
                "over-forecast",
                wape(forecast, actual),
                "You divided by the total forecast, so a forecaster could improve the score just by "
                "forecasting more. What should the misses be a percentage of?",
            ),
            Mistake(
                "in-units",
                error.abs().mean(),
                "That is the average miss in units. WAPE sets the misses against how much was sold.",
            ),
            otherwise="For actuals of 10 and 30, and forecasts of 12 and 22, the WAPE is 25.0. What does your "
            "function give for those?",
        )
    return "Every unit missed counts the same, and a day that sold nothing does no harm."


quick_check(
    "1.a",
    "What a WAPE says",
    right=3,
    options=[
        "WAPE doesn't count wrong forecasts. Nearly all are a little wrong: it measures by how much.",
        "WAPE drops the signs, so it can't tell too much from too little. That is bias, in lesson 07.",
        "WAPE is the total missed over the total sold, with no direction.",
        "Big sellers dominate the totals. A slow product can be wrong by 100% and change the WAPE very little.",
    ],
)


@exercise(
    "1.2",
    "A split by time",
    hints=[
        "Work with the dates, not with row numbers. Which date is the last one in the training part?",
        '`rows["date"].max()` minus `pd.Timedelta(days=days)` is the last date *before* the held-out days.',
        "Compare the `date` column with that date to get a True/False mask. Return `rows[mask], rows[~mask]`.",
    ],
)
def split_by_time(answer: Answer, rng: np.random.Generator) -> str:
    for days, closed in [(int(rng.integers(5, 12)), 0), (int(rng.integers(12, 20)), 2)]:
        dates = pd.date_range("2025-01-06", periods=rng.integers(40, 60)) + int(rng.integers(200)) * DAY
        dates = dates.delete(slice(-3 - closed, -3))
        rows = pd.DataFrame({"store": np.repeat(["A", "B", "C"], len(dates)), "date": np.tile(dates, 3)})
        rows = jumbled(rows.assign(units=rng.poisson(30, len(rows))), rng)
        parts = answer(rows, days)
        if not isinstance(parts, tuple | list) or [type(part) for part in parts] != [pd.DataFrame] * 2:
            raise Wrong("shape", "Return two DataFrames, with a comma between them: the earlier rows first.")
        earlier, held_out = parts
        if not all(set(rows.columns) <= set(part.columns) for part in parts):
            raise Wrong("shape", "Both parts should keep all the columns of `rows`.")
        if len(earlier) + len(held_out) != len(rows):
            raise Wrong(
                "overlap" if len(earlier) + len(held_out) > len(rows) else "rows-lost",
                f"The check gave you {len(rows)} rows, and your two parts hold {len(earlier) + len(held_out)}. "
                "Each row belongs to exactly one part. Where do the rows on the boundary date go?",
            )
        if earlier["date"].min() > held_out["date"].max():
            raise Wrong("swapped", "The parts are the wrong way round: return the earlier rows first.")
        if earlier["date"].max() >= held_out["date"].min():
            raise Wrong(
                "not-by-date",
                "Some training rows are as late as held-out ones, so the model would see the future. "
                "There are many rows to a date, in any order: cut by date, not by row number or at random.",
            )
        span = (dates.max() - held_out["date"].min()) / DAY + 1
        if span == 1:
            raise Wrong(
                "one-day",
                f"Asked for {days} days, you held out only the last. Without `days=` inside its brackets, "
                "`pd.Timedelta` counts in billionths of a second.",
            )
        if span > days + closed + 1 and held_out["date"].min() == rows["date"].iloc[-1] - (days - 1) * DAY:
            raise Wrong(
                "last-row", "You counted back from the date in the last row. Is that always the latest date?"
            )
        if span != days:
            raise Wrong(
                "off-by-one" if abs(span - days) == 1 else "wrong-span",
                f"Asked for {days} days, you held out {np.nan_to_num(span):.0f}, from the first to the last. "
                "Count calendar days, with the last date as one of them, even if some have no rows.",
            )
    return "Everything that the model learns from now comes before everything it is judged on."


@exercise(
    "1.3",
    "The benefit, in festival weeks and in others",
    hints=[
        "Each part needs two WAPEs. Both compare a forecast with the same column: what was really sold.",
        'The baseline\'s WAPE is `wape(part["units"], part["avg_last_28"])`. The model\'s uses `forecast`.',
        "Subtract the model's WAPE from the baseline's, and store that under the part's name.",
    ],
)
def benefits(answer: Answer, rng: np.random.Generator) -> str:
    for model_level in (0.9, 0.72):  # the second model loses to the baseline in ordinary weeks
        _judge_benefits(answer, rng, model_level)
    return "The model helps in both kinds of week, and much more in a festival week."


def _judge_benefits(answer: Answer, rng: np.random.Generator, model_level: float) -> None:
    countdown = np.tile(np.arange(15), 12)
    usual = rng.uniform(20, 90, len(countdown))
    units = usual * np.where(countdown <= 7, rng.uniform(1.3, 1.6) + 0.1 * countdown, 1)
    rows = pd.DataFrame({"units": rng.poisson(units), "forecast": units * model_level, "avg_last_28": usual})
    rows = jumbled(rows.assign(days_to_festival=countdown), rng)
    days = rows["days_to_festival"]

    def scores(column: str, festival: pd.Series, ordinary: pd.Series, swap: bool = False) -> pd.Series:
        pair = [rows[column], rows["units"]] if swap else [rows["units"], rows[column]]
        masks = {"festival": festival, "ordinary": ordinary}
        return pd.Series({name: wape(*(side[mask] for side in pair)) for name, mask in masks.items()})

    def lead(festival: pd.Series, ordinary: pd.Series, swap: bool = False) -> dict[str, float]:
        return dict(
            scores("avg_last_28", festival, ordinary, swap) - scores("forecast", festival, ordinary, swap)
        )

    boundary = "The festival week is seven days long: 0 to 6 days before it. Where did you put days 6 and 7?"
    expect(
        answer(rows),
        lead(days < 7, days >= 7),
        Mistake(
            "sign",
            {name: -points for name, points in lead(days < 7, days >= 7).items()},
            "The sizes are right, but a better model should have a positive benefit. Which WAPE is larger?",
        ),
        *(
            Mistake("boundary", lead(days < last, days >= first), boundary)
            for last, first in [(8, 8), (6, 6), (7, 8), (6, 7)]
        ),
        Mistake(
            "absolute",
            {name: abs(points) for name, points in lead(days < 7, days >= 7).items()},
            "Keep the sign. When the model is worse than the baseline, its benefit is negative.",
        ),
        Mistake(
            "all-rows",
            lead(days < 7, days >= 0),
            'Your "ordinary" figure is for all the rows, the festival week among them. Leave that week out.',
        ),
        Mistake(
            "model-only",
            dict(scores("forecast", days < 7, days >= 7)),
            "Those are the model's own WAPEs. A benefit compares them with the baseline's on the same rows.",
        ),
        Mistake(
            "arguments-swapped",
            lead(days < 7, days >= 7, swap=True),
            "Your errors are percentages of the forecasts. Which column does `wape` take first?",
        ),
        otherwise="In each part, score `avg_last_28` and `forecast` against `units`, then take the difference.",
    )


@exercise(
    "1.4",
    "An average that doesn't leak",
    hints=[
        "How many days before `day` are the newest sales that Tomás knows? And the oldest of the 28?",
        "The newest are 7 days before `day`. With both ends included, the oldest are 27 days before those.",
        "Filter `sales` to the rows that are 7 to 34 days before `day`, and take the mean of their `units`.",
    ],
)
def known_average(answer: Answer, rng: np.random.Generator) -> str:
    day = pd.Timestamp("2025-05-01") + int(rng.integers(100)) * DAY
    for missing in ([], rng.choice(np.arange(10, 30), 4, replace=False), [7, 8, 33]):
        ago = np.setdiff1d(np.arange(-5, 60), missing)[::-1]
        units = rng.integers(0, 10, len(ago)) + (60 - ago) ** 2 // 9 + rng.integers(20, 60)
        units[np.isin(ago, [9, 31])] = 0
        sales = pd.DataFrame({"date": day - ago * DAY, "units": units})
        mean = {
            (a, b): units[(ago >= a) & (ago <= b)].mean()
            for a in range(9)
            for b in (*range(a + 26, a + 29), 34, 35, 99)
        }
        got = answer(sales, day)
        if isinstance(got, float) and np.isnan(got):
            raise Wrong(
                "no-rows",
                "You got `nan`, which is the mean of no rows. `days_before` is positive for past days, and "
                "`between` needs the smaller number first.",
            )
        expect(
            got,
            mean[7, 34],
            *(
                Mistake("leaks", value, "Your window takes in days that are less than a week before `day`. "
                        "Tomás doesn't have those sales yet when he makes the forecast.")
                for (newest, _), value in mean.items()
                if newest < 7
            ),
            *(
                Mistake("window-ends", mean[ends], "Your window is wrong by one day. It should hold 28 dates, and "
                        "the newest is exactly 7 days before `day`. Count both of its ends.")
                for ends in [(7, 35), (7, 33), (8, 35), (8, 34), (8, 36)]
            ),
            Mistake("all-history", mean[7, 99], "Nothing leaks, but that is all of the past, not 28 days of it."),
            Mistake(
                "counts-rows",
                units[ago >= 7][-28:].mean(),
                "You took the last 28 rows. When dates are missing, those reach further back than 28 days.",
            ),
            Mistake(
                "missing-as-zero",
                units[(ago >= 7) & (ago <= 34)].sum() / 28,
                "You divided by 28, which counts a date with no record as a day when nothing sold.",
            ),
            Mistake(
                "zeros-dropped",
                units[(ago >= 7) & (ago <= 34) & (units > 0)].mean(),
                "You left out the days that sold nothing. Those days have a row, so they count.",
            ),
            otherwise="Print the first and last dates that you keep. To forecast 5 March 2025, "
            "they should be 30 January and 26 February.",
        )  # fmt: skip
    return "Tomás knew every number in that average on the day when he made the forecast."


quick_check(
    "1.b",
    "Which column leaks",
    right=2,
    options=[
        "It describes the day itself, but it is decided long before, so Tomás knows it in time.",
        "Nobody knows a week ahead what rain will fall. It is in the records only because they were made later.",
        "It is often wrong, but it is known in time. The model learns how far to trust it.",
        "Last year's sales were known long ago. They may not help much, but they don't leak.",
    ],
)


@exercise(
    "1.5",
    "Read the bakery's table",
    function=False,
    hints=[
        "Each number is an error, so lower is better. Compare forecasts within one week's column.",
        "In week 8, find the lower of the two baselines' WAPEs. Subtract the model's WAPE from it.",
        "The hardest week has the highest number in the model's row. Then find the lowest number in that column.",
    ],
)
def read_the_table(answer: object, rng: np.random.Generator) -> str:
    table = weekly_wapes()
    baselines, model, names = table.drop("model"), table.loc["model"], list(table.index)
    usual, hardest = baselines.idxmin().mode()[0], model.idxmax()
    benefit = baselines[8].min() - model[8]
    expect_reading(
        answer,
        usual_baseline=Name(
            usual,
            names,
            "WAPE is an error, so lower is better. Count the weeks in which each baseline is lower.",
            [Mistake("not-a-baseline", "model", "The model is not a baseline. Compare the other two rows.")],
        ),
        benefit_in_week_8=Number(
            benefit,
            "Use two numbers from week 8: the better baseline's WAPE, and the model's.",
            [
                Mistake(
                    "weak-baseline",
                    baselines[8].max() - model[8],
                    "That is the benefit over the worse baseline. Which baseline is better in this week?",
                ),
                Mistake("sign", -benefit, "A model that is better than the baseline has a positive benefit."),
                Mistake("model-only", model[8], "That is the model's WAPE. A benefit is a difference."),
            ],
            tolerance=1.5,  # the model differs a little between versions of scikit-learn
        ),
        hardest_week=Number(
            hardest,
            "Give the number of the week with the highest WAPE in the model's row.",
            [
                Mistake("lowest", model.idxmin(), "The model's WAPE is low in that week, and low is good."),
                Mistake(
                    "other-row",
                    table.max().idxmax(),
                    "A baseline is very wrong in that week. Read the model's row.",
                ),
            ],
        ),
        use_in_hardest_week=Name(
            table[hardest].idxmin(),
            names,
            "Compare the three numbers in that week's column.",
            [
                Mistake(
                    "hard-week", name, "The model is at its worst in that week. Is this baseline any better?"
                )
                for name in baselines.index
            ],
        ),
    )
    return (
        "Week 7 is Easter, which is hard for every forecast. In week 8, `lag_7` copies Easter's closed days, so "
        "the model looks far better against it than against the average. Always say which baseline you used."
    )


written(
    "1.w",
    "Switch it off for festivals?",
    points=[
        "Switching the model off means using something else: compare the two on the same week.",
        "The baseline is far worse in the festival week, so that is where the model's benefit is largest.",
        "A high WAPE can mean that the week is hard, not that the model is bad.",
    ],
)

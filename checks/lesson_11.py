"""Checks for lesson 11: a real bakery."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.algorithms import make_boosting
from helpers.arguments import as_numbers
from helpers.data import BAKERY_FEATURES, bakery_weeks, was_open
from helpers.exercises.feedback import ForAPerson
from helpers.exercises.memo import Memo, as_number, fact, review
from helpers.metrics import wape
from helpers.segments import by_segment
from helpers.trial import add_rule

from . import memo_marks as marks
from .authoring import Answer, Wrong, exercise, quick_check, written
from .comparing import Mistake, by_row, expect

DAYS = np.array(["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"])
FLAGS = [
    "is_holiday",
    "is_holiday_next2days",
    "is_schoolholiday",
    "promotion_currentweek",
    "promotion_lastweek",
]
TOOLS = {**marks.TOOLS, "rule_wape": "rule"}
OWN_ROWS = "Use the `rows` that your function is given, not the lesson's tables."


def _sales(rng: np.random.Generator, days: int, stores: int = 3) -> pd.DataFrame:
    """Every day of some stores and three products, with the file's columns, and each series in date order."""
    dates = pd.date_range(pd.Timestamp("2018-01-01") + pd.Timedelta(days=rng.integers(300)), periods=days)
    levels = [range(2, 2 + stores), [101, 109, 110], dates]
    rows = pd.MultiIndex.from_product(levels, names=["store", "product", "date"]).to_frame(index=False)
    rows = rows.assign(
        units=rng.integers(5, 200, len(rows)).astype(float),
        weekday=DAYS[rows["date"].dt.day_of_week - 1],  # a day behind, as in the file
        month=rows["date"].dt.month_name().str[:3].str.upper(),
        year=rows["date"].dt.year,
        **{name: rng.binomial(1, 0.1, len(rows)).astype(float) for name in FLAGS},
        rain=rng.gamma(1, 2, len(rows)),
        temperature=rng.normal(10, 8, len(rows)),
    )
    return rows.set_axis(rows.index + 1000)


def _with_zeros(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Close one store on Sundays and all on one other day, and let some open days sell none of one product."""
    is_sunday = rows["date"].dt.day_of_week == 6
    closed = (is_sunday & (rows["store"] == 3)) | (rows["date"] == rows["date"][~is_sunday].iloc[-9])
    quiet = (rows["product"] == 109) & (rng.random(len(rows)) < 0.3)
    return rows.assign(units=rows["units"].mask(closed | quiet, 0))


def _results(rng: np.random.Generator) -> pd.DataFrame:
    """Four weeks with the columns of the lesson's `results`. No forecast knows the zeros."""
    rows = _sales(rng, 28)
    rows["week"] = rows["date"].dt.to_period("W").dt.start_time
    rows["day_of_week"] = rows["date"].dt.day_of_week
    for name, scatter in {
        "forecast": 0.2,
        "rule": 0.3,
        "avg_last_28": 0.5,
        "lag_7": 0.4,
        "lag_14": 0.4,
    }.items():
        rows[name] = rows["units"] * rng.lognormal(0, scatter, len(rows))
    return _with_zeros(rows, rng).assign(closed=lambda rows: ~was_open(rows))


@exercise(
    "11.1",
    "Check a label against the calendar",
    hints=[
        "Each row has two numbers from 0 to 6: one from the date, and one from the label.",
        "A Tuesday labelled MON has the numbers 1 and 0. A Monday labelled SUN has 0 and 6. Both must give 1.",
        "Subtract the label's number from the date's. Put that in brackets, and take `% 7`: `-6 % 7` is 1.",
    ],
)
def days_behind(answer: Answer, rng: np.random.Generator) -> str:
    rows = _sales(rng, 10, stores=1)
    behind = pd.Series(rng.permutation(len(rows)) % 7, rows.index)
    real = rows["date"].dt.day_of_week
    rows["weekday"] = DAYS[(real - behind) % 7]
    gap = real - (real - behind) % 7
    unwrapped = "The week is a circle: a Monday labelled SUN is 1 behind. Where do the brackets and `% 7` go?"
    expect(
        answer(rows),
        behind,
        Mistake("wrong-way", -behind % 7, "That is how far the label is *ahead*. Which is taken from which?"),
        *(Mistake("no-wrap", value, unwrapped) for value in (gap, -gap, gap.abs())),
        Mistake("yes-or-no", behind > 0, "That says whether a label is wrong. By how many days?"),
        otherwise=f"Both numberings should start from 0 for Monday. {OWN_ROWS}",
    )
    return "Two columns that should agree are the cheapest test of a file."


quick_check(
    "11.a",
    "What a wrong label breaks",
    right=2,
    options=[
        "The label is wrong in the same way in training and in use. The model learns that 'FRI' is busy, and "
        "meets 'FRI' again on every Saturday.",
        "To a model a label is only a name, so no score would have caught this. People act on names.",
        "The column would still tell the seven days apart, so the model would rely on it as much.",
    ],
)


@exercise(
    "11.2",
    "Closed, or just quiet?",
    hints=[
        "Which rows belong together, when you ask whether one store was open on one day?",
        "Group by two columns, and give each row its group's total of `units`.",
        '`rows.groupby([..., ...])["units"].transform("sum")`, then compare that with 0.',
    ],
)
def was_closed(answer: Answer, rng: np.random.Generator) -> str:
    rows = _sales(rng, 12)
    days = rng.permutation(rows["date"].unique())
    closed = (rows["date"] == days[0]) | (rows["date"].isin(days[1:4]) & (rows["store"] == 3))
    quiet = rows["date"].isin(days[4:6]) & (rows["product"] == 109) & (rows["store"] == 2)
    almost = rows["date"].isin(days[6:8]) & (rows["store"] == 4)  # open, and sold almost nothing
    quiet |= almost & (rows["product"] != 101)
    rows.loc[almost, "units"] = np.where(rows["date"][almost] == days[6], 1, 0.4)
    rows.loc[closed | quiet, "units"] = 0
    whole_chain = "That marks only the days when *every* store was closed. Stores close on different days."
    expect(
        answer(rows),
        closed,
        Mistake(
            "any-zero",
            closed | quiet,
            "That marks every row that sold nothing, even where the store sold another product that day.",
        ),
        Mistake(
            "one-product",
            closed | almost | (rows["date"].isin(days[4:6]) & (rows["store"] == 2)),
            "One product's zero is closing the whole store. How many of them must sell nothing?",
        ),
        Mistake("whole-chain", rows["date"] == days[0], whole_chain),
        Mistake("never", closed & False, "No row is marked. Is each group one store on one *day*?"),
        Mistake(
            "open", ~closed, "That is True when the store was open. It should be True when it was closed."
        ),
        otherwise=f"Give True or False for every row, by its store's total for that day. {OWN_ROWS}",
    )
    return "It is an inference, and only the bakery can confirm it: a day of lost records looks the same."


quick_check(
    "11.b",
    "What to do with closed days",
    right=3,
    options=[
        "`was_closed` is worked out from that day's own sales, so it is a leak: next week's is unknown.",
        "That also deletes the days when an open store sold none of one product. Those zeros are real sales "
        "figures, and the model must learn from them and be scored on them.",
        "The bakery knows its opening days in advance. With that calendar, a closed day needs no model.",
    ],
)


def _bakery_like(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows with the bakery's columns, and the three parts of their sales that nobody knew in advance."""
    rows = _sales(rng, 170, stores=4)
    size = len(rows)
    unknown = pd.DataFrame(rng.normal(size=(size, 3)), rows.index, ["luck", "rain", "temperature"])
    day = rows["date"].dt.day_of_week
    level = np.repeat(rng.uniform(40, 160, 12), 170)
    usual = level * np.array([0.5, 0.6, 0.7, 0.9, 1.1, 1.5, 1.7])[day]
    rows = rows.drop(columns="weekday").assign(
        units=(usual * np.exp(0.12 * unknown.sum(axis="columns"))).round(),
        rain=8 + 2 * unknown["rain"],
        temperature=10 + 5 * unknown["temperature"],
        **{lag: (usual * rng.lognormal(0, 0.15, size)).round() for lag in ("lag_7", "lag_14")},
        avg_last_28=level * rng.lognormal(0, 0.03, size),
        day_of_week=day.astype(float),
    )
    return rows, unknown.assign(usual=usual)


@exercise(
    "11.3",
    "Forecast a week ahead",
    hints=[
        "Go through the columns one by one. Could the bakery have filled in this one a week before the day?",
        "History, the calendar and planned promotions are known. Two of the file's columns are not.",
        'With your list `features`: `make_boosting().fit(train[features], train["units"])`, then `.predict`.',
    ],
)
def forecast_ahead(answer: Answer, rng: np.random.Generator) -> str:
    rows, unknown = _bakery_like(rng)
    later = rows["date"] >= rows["date"].min() + pd.Timedelta(days=100)
    valid, unknown = rows[later], unknown[later]
    result = answer(rows[~later], valid)
    try:
        forecast = as_numbers(result, "Your forecast")
    except (TypeError, ValueError) as problem:
        raise Wrong("shape", f"Return one number for each row of `valid`. {problem}") from None
    if len(forecast) != len(valid):
        raise Wrong("shape", f"`valid` has {len(valid)} rows here, and you return {len(forecast)} forecasts.")

    # An honest forecast can't be correlated with these. Among 840 rows, chance alone stays well under 0.2.
    surprise = (forecast / unknown.pop("usual")).rank(method="first")
    knows = unknown.corrwith(surprise) > 0.2
    if knows["luck"]:
        raise Wrong(
            "saw-the-answers",
            "Your forecasts know what sold in `valid`. Is `units` a feature, or is the model fitted "
            "on rows of `valid`?",
        )
    if knows.any():
        raise Wrong(
            "weather",
            "Your forecasts follow something that nobody knew a week before. Read what each of your columns "
            "means: when was its value written down?",
        )
    ours, theirs = wape(valid["units"], forecast), wape(valid["units"], valid["avg_last_28"])
    if ours > 0.9 * theirs:
        raise Wrong(
            "no-better",
            f"On the check's rows your WAPE is {ours:.0f} and the 28-day average's is {theirs:.0f}. Do your "
            "features tell the model both how much this product usually sells, and what kind of day it is?",
        )
    return "It beats the baseline, and it doesn't use the weather, which nobody knew a week before."


@exercise(
    "11.4",
    "The baker's rule",
    hints=[
        "With no day missing, 7 days earlier is 7 rows earlier, if you stay in one store and product.",
        '`units = rows.groupby(["store", "product"])["units"]`. Then `units.shift(7)` is one of the four.',
        "Add up the four shifted Series, and divide by 4.",
    ],
)
def bakers_rule(answer: Answer, rng: np.random.Generator) -> str:
    rows = _with_zeros(_sales(rng, 40), rng).sort_values("date", kind="stable")
    judged = rows["date"] >= rows["date"].min() + pd.Timedelta(days=28)

    def mean_of(lags: list[int], by: list[str]) -> pd.Series:
        units = rows.groupby(by)["units"] if by else rows["units"]
        return pd.concat([units.shift(lag) for lag in lags], axis="columns").mean(axis="columns")[judged]

    got = answer(rows)
    if np.ndim(got) != 1 or len(got) != len(rows):
        raise Wrong(
            "shape", f"Return one value for each of the {len(rows)} rows, with NaN where it is unknown."
        )
    series, weeks, right = ["store", "product"], [7, 14, 21, 28], add_rule(rows)["rule"][judged]
    mixed = "It looks back into other stores' or products' rows. Which two columns make one series?"
    expect(
        by_row(got, rows)[judged],
        right,
        *(Mistake("mixed-series", mean_of(weeks, by), mixed) for by in ([], ["store"], ["product"])),
        Mistake(
            "includes-today",
            mean_of([0, 7, 14, 21], series),
            "One of your four days is the day being forecast, which is a leak. Start a week earlier.",
        ),
        Mistake(
            "days-not-weeks",
            mean_of([1, 2, 3, 4], series),
            "Those are the last four *days*. A row is a day, so how many rows is a week?",
        ),
        Mistake("total", 4 * right, "That is the four days' total. The rule takes their mean."),
        otherwise=f"Average the units from 7, 14, 21 and 28 rows back in the same series. {OWN_ROWS}",
    )
    return "A baseline should be the best simple thing that people would really do, not the easiest to beat."


@exercise(
    "11.5",
    "Where does the benefit come from?",
    hints=[
        "A miss is the distance between a forecast and `units`, whichever is the larger.",
        "For each row, take the model's miss from the rule's.",
        'Group that Series by `rows["week"]`, and sum it.',
    ],
)
def units_saved(answer: Answer, rng: np.random.Generator) -> str:
    rows = _results(rng)
    rows.loc[rows["week"] == rows["week"].iloc[10], "forecast"] *= 2  # a week that the model loses
    errors = rows[["forecast", "rule", "avg_last_28"]].sub(rows["units"], axis="index")
    missed, net = errors.abs().groupby(rows["week"]).sum(), errors.groupby(rows["week"]).sum()
    right, weeks = missed["rule"] - missed["forecast"], rows.groupby("week")
    cancelled = [net["rule"] - net["forecast"], net["forecast"] - net["rule"]]
    cancelled.append(net["rule"].abs() - net["forecast"].abs())
    cancels = "Too much on one row is cancelling too little on another. Make each row's miss positive first."
    expect(
        answer(rows),
        right,
        Mistake(
            "wrong-way", -right, "The sign is reversed. A week is positive when the model misses by less."
        ),
        *(Mistake("cancels", value, cancels) for value in cancelled),
        Mistake("per-row", right / weeks.size(), "That is the mean for a row. Give each week's total."),
        Mistake("points", 100 * right / weeks["units"].sum(), "Those are WAPE points. Give units this time."),
        Mistake(
            "old-baseline",
            missed["avg_last_28"] - missed["forecast"],
            "That is the saving over the 28-day average. The rival is now `rule`.",
        ),
        otherwise=f"For each week, add up the rule's misses and take away the model's. {OWN_ROWS}",
    )
    return "Now look at your result for the bakery. Which week stands out, and what happened in it?"


quick_check(
    "11.g",
    "Score the days that matter",
    right=4,
    options=[
        'Keep the open days, with `results[~results["closed"]]`, and read `benefit` in the rule\'s line.',
        'Are the closed days still in? Give `against_rivals` only `results[~results["closed"]]`.',
        "The benefit is a little below zero, but look at its interval. Does it include zero?",
        "The difference is under one point, and its interval includes zero. Nearly all of the Easter saving "
        "was on closed days.",
    ],
)

quick_check(
    "11.f",
    "Who is better off without it?",
    right=3,
    options=[
        "Compare this store's `benefit_low` with its `benefit_high`. How far apart are they?",
        "How many stores have a benefit that is clearly below zero?",
        "It sells the least of all the stores, so its figures vary a lot from week to week. It also lost in "
        "most of the earlier periods.",
    ],
)


@dataclass(frozen=True, kw_only=True)
class BakeryMemo(Memo):
    """A memo with one more fact: the WAPE of the baker's rule."""

    rule_wape: Any = fact("The error of the baker's rule", as_number, "%")


@cache
def _bakery() -> tuple[pd.DataFrame, pd.DataFrame, int]:
    """The lesson's `results` and `open_days`, and the store that gains least, worked out afresh."""
    train, valid = bakery_weeks()
    model = make_boosting().fit(train[BAKERY_FEATURES], train["units"])
    valid = add_rule(pd.concat([train, valid])).loc[valid.index]
    results = valid.assign(forecast=model.predict(valid[BAKERY_FEATURES]))
    open_days = results[was_open(results)]
    return (
        results,
        open_days,
        by_segment(open_days, "store", time=None).set_index("store")["benefit"].idxmin(),
    )


def review_memo(memo: object, *, for_marker: bool = False) -> None:
    """Show the memo's facts beside its prose. A learner sees the true values once the check passes."""
    results, open_days, harmed = _bakery()
    truth: dict[str, object] = {"fails_at": f"store {harmed}"}
    for name, tool in TOOLS.items():
        fair, whole = (wape(rows["units"], rows[tool]) for rows in (open_days, results))
        truth[name] = f"{fair:.1f}% on open days ({whole:.1f}% on all days)"
    return review(memo, truth) if for_marker else marks.self_check(memo, truth, "11.6")


@exercise(
    "11.6",
    "A short memo",
    hints=[
        "The lesson has two tables of rivals. Which one leaves out the days when no bread was baked?",
        "`against_rivals(open_days)` has all three WAPEs: one in `model_wape`, and two in `its_wape`.",
        'For `fails_at`, take the first store of `by_segment(open_days, "store").sort_values("benefit")`.',
    ],
    function=False,
)
def short_memo(answer: Memo, rng: np.random.Generator) -> str:
    marks.mark_parts(answer, ("decision", "evidence", "failure", "trigger", "owner"))
    if not answer.facts:
        raise ForAPerson(
            "This memo has no typed facts, and no program reads prose. A person must give this mark."
        )
    results, open_days, harmed = _bakery()
    marks.mark_wapes(
        answer, open_days, "the open days", tools=TOOLS, other_rows={"all days, closed ones too": results}
    )
    marks.mark_failure(answer, open_days, harmed)
    why_not = {
        "model": "On open days it is no clear gain over the rule, so your prose should say why it is worth running.",
        "mix": "Take care with 'the model for holidays': nearly all of its Easter saving was on closed days.",
        "nothing": "The rule needs no model, and misses by far less than the average.",
        "llm": "Nothing here has tested one, and this job is about numbers, not text.",
    }
    choice = marks.mark_choice(answer, ["rule", "mix", "model"], why_not)
    return (
        f"The three WAPEs and the store agree with the open days, and each part has something in it. {choice}"
    )


quick_check(
    "11.c",
    "What does it rely on?",
    right=1,
    options=[
        "Shuffling the weekday costs most of the three, though far less than shuffling recent sales. "
        "`explain(held_out, features=BAKERY_FEATURES)` shows it.",
        "A holiday changes a day enormously, but importance is taken over all rows, and few are holidays.",
        "The promotion has the lowest importance of all. That is about this model, and not what it causes.",
    ],
)
quick_check(
    "11.d",
    "The shape of an effect",
    right=3,
    options=[
        "That is what anyone would expect. Draw the ALE curve of `lag_7`, and look at the far left.",
        "The curve is climbing there. Give `explain` only the rows with `lag_7` up to 60, to see its start.",
        'The curve of `explain(held_out, "ale", ["lag_7"], rows=valid[valid["lag_7"] <= 60])` dips just above '
        "zero. A zero usually means a closed store, which says little about its customers.",
    ],
)
quick_check(
    "11.e",
    "Why this number?",
    right=2,
    options=[
        "Pick out that one row of `valid`, and draw its waterfall. Which step is the largest?",
        "`is_holiday` is the largest step down in the waterfall. The model can't be sure: stores open on some "
        "holidays and close on others, and the column is 1 for them all.",
        "It is the history columns that raise this forecast. Which way does the step for `is_holiday` go?",
    ],
)
written(
    "11.w",
    "Who gains depends on the score",
    points=[
        "A benefit is a difference, so a bad baseline makes it large just as a good model does.",
        "The 28-day average forecasts sales for closed Sundays, and those errors cost nothing.",
        "On open days nearly all of the gap is gone, and against the baker's rule neither group gains here.",
    ],
)

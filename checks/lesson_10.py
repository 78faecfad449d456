"""Checks for lesson 10: a trigger that can be measured, and the memo."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.data import FEATURES
from helpers.exercises.memo import review
from helpers.exercises.memo.evidence import KIOSK, gather_evidence
from helpers.metrics import wape
from helpers.money import forecast_cost

from . import memo_marks as marks
from .authoring import Answer, Wrong, exercise, quick_check, written
from .comparing import Mistake, expect

written(
    "10.w",
    "The faults of a first draft",
    points=[
        "The evidence has no baseline, so 24% could be good or bad. And the festival figure is wrong.",
        "`store_article_key` only looks important, on training rows. Shuffling it costs almost nothing.",
        "Importance is read as a cause: it doesn't say that more discounts would pay.",
        "The kiosk is left out, and it is the one store that the model harms.",
        "The rule is rejected for being simple, although it is cheaper than this version of the model.",
        "Nobody is named to watch it, no line is given, and there is no fallback while it is retrained.",
        "It is written in the analyst's words, for a reader who doesn't know them.",
    ],
)

quick_check(
    "10.b",
    "What a trigger should watch",
    right=2,
    options=[
        "The chain's benefit stayed above zero through all these weeks, while the kiosk lost in every one.",
        "The baseline faces the same hard weeks as the model, and no store is hidden in an average.",
        "Every store crosses that line in hard weeks. A high WAPE doesn't say that the average would do better.",
        "Importance describes the model, which doesn't change when the world does. Watch the misses.",
    ],
)


def _weekly(rng: np.random.Generator) -> pd.Series:
    """Benefits with a lone bad week, a deep dip beside a good week, a week right on zero, and a long run."""
    shape = np.array([4, -2, 5, -9, 1, 6, -1, 0, -3, 7, -2, -4, -3, -5, 3, 8], dtype=float)
    return _by_week((shape * rng.uniform(0.8, 1.2, len(shape))).round(2), rng)


def _by_week(benefits: ArrayLike, rng: np.random.Generator) -> pd.Series:
    weekly = pd.Series(benefits, dtype=float, name="benefit").rename_axis("week")
    return weekly.set_axis(weekly.index + int(rng.integers(20, 40)))


def _streaks(bad: pd.Series) -> pd.Series:
    """For each week, how many bad weeks in a row end with it."""
    return bad.groupby((~bad).cumsum()).cumsum()


def _as_weeks(got: Any, weekly: pd.Series) -> set[Any]:
    """The weeks meant, whether they are listed, or marked True, or label their own benefits."""
    if not pd.api.types.is_list_like(got) or isinstance(got, pd.DataFrame):
        raise Wrong("shape", "Return a list of every week in which the trigger fires, even if there is one.")
    if len(got) == len(weekly) and np.asarray(got).dtype == bool:
        return set(weekly.index[np.asarray(got)])
    if isinstance(got, pd.Series) and got.equals(weekly.reindex(got.index)):
        return set(got.index)
    return set(got)


@exercise(
    "10.1",
    "When does the trigger fire?",
    hints=[
        "First mark each week as bad or not. Then, for each week, look at it and the weeks just before it.",
        "`series.rolling(run).sum()` adds up each value and the `run - 1` before it. True counts as 1.",
        "The trigger fires where that sum of bad weeks equals `run`. Keep those labels of `benefit.index`.",
    ],
)
def fires(answer: Answer, rng: np.random.Generator) -> str:
    settings = (0, 2), (0, 3), (int(rng.integers(2, 6)), 2), (0, 1), (-20, 2), (-1.5, 4), (20, 3)
    cases = [(_weekly(rng), line, run) for line, run in settings]
    # Bad from the first week and up to the last, with ties on a line that isn't zero.
    cases.append((_by_week([-3, -3, -3, 1.5, 1.5, 1.5, 1.4, -0.1, 1.4], rng), 1.5, 3))
    for weekly, line, run in cases:
        bad = weekly < line
        streak = _streaks(bad)
        mistakes = {
            "wrong-side": (
                _streaks(weekly > line) >= run,
                "It fires in good weeks. A benefit is bad when it is *below* the line.",
            ),
            "any-bad-week": (bad, "It fires in every bad week, even a lone one. Where does `run` come in?"),
            "on-the-line": (
                _streaks(weekly <= line) >= run,
                "A week exactly on the line is counted as bad. Only those below it are.",
            ),
            "averaged": (
                weekly.rolling(run).mean() < line,
                "It fires when the weeks' *average* is low, so one very bad week is enough.",
            ),
            "not-in-a-row": (
                bad & (bad.cumsum() >= run),
                "Bad weeks are counted across good ones. What should a good week do to the count?",
            ),
            "too-early": (
                streak.shift(1 - run) >= run,
                "It fires in the first week of a bad run, when nobody can yet know that a run has begun.",
            ),
            "short-start": (
                weekly.rolling(run, min_periods=1).max() < line,
                "It fires in the first weeks, before there have been `run` weeks at all.",
            ),
            "fires-once": (streak == run, "It fires once, then stays silent while the bad weeks go on."),
        }
        expect(
            _as_weeks(answer(weekly, line, run), weekly),
            set(weekly.index[streak >= run]),
            *(Mistake(name, set(weekly.index[when]), text) for name, (when, text) in mistakes.items()),
            Mistake(
                "positions",
                set(np.flatnonzero(streak >= run).tolist()),
                "Those are positions, counted from 0. The weeks' own numbers are in `benefit.index`.",
            ),
            otherwise="Try it on a few weeks by hand. It should fire when a week and the `run - 1` weeks "
            "before it are all below `line`.",
        )
    return "A trigger that you can code is one that two people can't disagree about."


@exercise(
    "10.2",
    "How tight can the line be?",
    hints=[
        "Take one stretch of `run` weeks. Which of its weeks decides whether they are *all* below a line?",
        "A stretch stays quiet as long as its best week isn't below the line. Every stretch must stay quiet.",
        "`benefit.rolling(run).max()` gives each stretch's best week. Which does a rising line meet first?",
    ],
)
def tightest_line(answer: Answer, rng: np.random.Generator) -> str:
    cases = [(_weekly(rng) + shift, run) for shift, run in [(10, 2), (10, 3), (10, 1), (0, 3), (-1, 5)]]
    # The worst stretch comes first, then last. It has a tie, and begins with the worst week.
    edge = np.array([-8, -2.5, -2.5, 6, 1, 9, 4]) * rng.uniform(0.8, 1.2)
    cases += [(_by_week(benefits, rng), 3) for benefits in (edge, edge[::-1])]
    for weekly, run in cases:
        stretches = np.lib.stride_tricks.sliding_window_view(weekly.to_numpy(), run)
        quiet = [line for line in weekly if not (stretches < line).all(axis=1).any()]
        expect(
            answer(weekly, run),
            max(quiet),
            Mistake(
                "worst-week",
                weekly.min(),
                "That is the worst single week. It is a quiet line, but one bad week alone fires nothing, so "
                "the line can be higher.",
            ),
            Mistake(
                "averaged",
                stretches.mean(axis=1).min(),
                "That is the worst stretch's average. The trigger needs each week below the line.",
            ),
            Mistake(
                "best-stretch",
                stretches.min(axis=1).max(),
                "That comes from the best stretch of weeks. A rising line meets the worst stretch first.",
            ),
            Mistake(
                "best-week",
                weekly.max(),
                "That is the best week of all. Step 1 may be right, but which stretch is the first to fire?",
            ),
            otherwise="Imagine the line rising from far below. It must stop just before some `run` weeks in "
            "a row are all below it.",
        )
    return (
        "That line only just kept quiet in weeks that you have already seen, so new weeks will cross it by "
        "chance. Leave some room below it."
    )


NEEDED = 1  # the WAPE points that a column must cost when shuffled, to count as relied on
MAJOR = 3  # and what one of the columns, or a group of them, must cost
LONGEST_WAIT = 6  # the weeks of harm after which an alarm must have fired
ALLOWED = ["mix", "model", "rule"]
AGAINST = {
    "model": "Your prose should say what happens to the store that it harms.",
    "rule": "It needs a good argument: the rule is cheaper than the first model, but costs more than `plan` by "
    "many times the upkeep that lesson 09 assumed.",
    "llm": "How did the language model's forecasts compare with the 28-day average in lesson 09?",
    "nothing": "Doing nothing keeps the 28-day average. Compare its cost with the other options'. One "
    "store's trouble is a reason to treat that store differently.",
}


def _evidence() -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    """The validation rows, the test rows, and the importance of each single column."""
    rows, importance = gather_evidence()
    points = importance.set_index("feature")["importance"]
    return rows[rows["split"] == "valid"], rows[rows["split"] == "test"], points[points.index.isin(FEATURES)]


def _groups(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The groups besides the stores that a memo might name."""
    groups = {"whole chain": rows, "festival week": rows[rows["days_to_festival"] < 7]}
    groups["new products"] = rows[rows["is_new"]]
    for names in rows["city_name"], rows["size_name"] + " stores", rows["category_name"], rows["product"]:
        groups |= dict(list(rows.groupby(names)))
    return groups


@exercise("10.3", "The memo's parts", hints=marks.HINTS["parts"], function=False)
def parts(answer: object, rng: np.random.Generator) -> str:
    return marks.mark_parts(answer)


@exercise("10.4", "The memo's figures", hints=marks.HINTS["figures"], function=False)
def figures(answer: object, rng: np.random.Generator) -> str:
    valid, test, _ = _evidence()
    return marks.mark_wapes(
        answer,
        test,
        "the test weeks",
        other_rows={"the validation weeks": valid},
        other_tools={f"`{option}`": option for option in ("plan", "mended", "fair_rule", "rule")},
        groups=["size_name", "city_name", "is_new", "week", "store"],
    )


@exercise("10.5", "What the model relies on", hints=marks.HINTS["reliance"], function=False)
def reliance(answer: object, rng: np.random.Generator) -> str:
    decoy = (
        "Lesson 02's forest used it to memorise training rows. What does shuffling it cost on unseen weeks?"
    )
    points = _evidence()[2]
    found = marks.mark_reliance(answer, points, needed=NEEDED, decoys={"store_article_key": decoy})
    named, importance = set(marks.named_columns(answer, points.index)), gather_evidence()[1]
    major = importance.loc[importance["importance"] >= MAJOR, "feature"]
    if not any(named >= set(group.split(" + ")) for group in major):
        raise Wrong(
            "minor", "The model relies on that only a little. Add a column from near the top of the table."
        )
    return found


@exercise("10.6", "Where it fails", hints=marks.HINTS["failure"], function=False)
def failure(answer: object, rng: np.random.Generator) -> str:
    _, test, _ = _evidence()
    return marks.mark_failure(answer, test, KIOSK, others=_groups(test))


@exercise("10.7", "The memo's alarm", hints=marks.HINTS["trigger"], function=False)
def trigger(answer: object, rng: np.random.Generator) -> str:
    rows = gather_evidence()[0]
    found = marks.mark_alarm(answer, rows, KIOSK)
    (alarm,) = marks.given(answer, "alarm")
    waited = alarm.trial(rows)[KIOSK].argmax() + 1
    if waited > LONGEST_WAIT:
        raise Wrong(
            "too-late",
            f"It finds the harmed store only after {waited} weeks, and the store pays for each. "
            f"Wait for fewer weeks, or move the line, so that it fires within {LONGEST_WAIT}.",
        )
    if alarm.measure != "benefit":
        return f"{found} But only the benefit says whether the average would do better. Look at it too."
    return found


@exercise("10.8", "The decision", hints=marks.HINTS["decision"], function=False)
def decision(answer: object, rng: np.random.Generator) -> str:
    return marks.mark_choice(answer, ALLOWED, AGAINST)


quick_check(
    "10.a",
    "A sentence that the evidence supports",
    right=3,
    options=[
        "That is a claim about what sales would do. Shuffling only measured what the forecasts do.",
        "The points are WAPE lost, not a share of anything, and importances don't add up to a whole.",
        "It says what the model needs, in the team's words, and gives them something to do about it.",
        "A low score means that this model barely uses the column. Rain can still matter to sales.",
    ],
)


@cache
def _truth() -> dict[str, object]:
    _, test, points = _evidence()
    kiosk = test[test["store"] == KIOSK]
    model, average = (wape(kiosk["units"], kiosk[column]) for column in marks.TOOLS.values())
    truth: dict[str, object] = {
        fact: wape(test["units"], test[column]) for fact, column in marks.TOOLS.items()
    }
    truth |= {
        "choice": f"Any of: {', '.join(ALLOWED)}",
        "relies_on": [f"{name} ({lost:.1f})" for name, lost in points[points >= NEEDED].items()],
        "fails_at": f"{KIOSK} (WAPE {model:.1f}, against the average's {average:.1f})",
    }
    for option in "avg_last_28", "fair_rule", "forecast", "mended", "plan":
        cost = (
            forecast_cost(test, forecast=option, price="paid")["total_cost"].item() / test["week"].nunique()
        )
        truth[f"{option}, test weeks"] = (
            f"WAPE {wape(test['units'], test[option]):.1f}, €{round(cost, -3):,.0f} a week"
        )
    return truth


def show_marker(memo: object) -> None:
    """Display the memo's facts, their true values and its prose, for the person who marks it."""
    review(memo, _truth())


def self_check(memo: object) -> None:
    """Display the same view for a learner. The true values appear once the facts' checks pass."""
    marks.self_check(memo, _truth(), "10.4", "10.5", "10.6", "10.8")

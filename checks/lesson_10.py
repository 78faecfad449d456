"""Checks for lesson 10: a trigger that can be measured, and the memo."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.exercises import memo
from helpers.exercises.authoring import Answer, Wrong, exercise, quick_check, written
from helpers.exercises.comparing import Mistake, expect
from helpers.exercises.memo.tomas import tomas_facts

written(
    "10.w",
    "The faults of a first draft",
    points=[
        "The evidence has no baseline, so 24% could be good or bad. And the festival figure is wrong.",
        "`store_article_key` only looks important, on training rows. Shuffling it costs next to nothing.",
        "Importance is read as a cause: it doesn't say that more discounts would pay.",
        "The kiosk is left out, and it is the one store that the model harms.",
        "The rule is turned down for being simple, not for what it would cost.",
        "Nobody owns the watching, no line is drawn, and retraining orders no bread on the day.",
        "It is written in the analyst's words, for a reader who doesn't know them.",
    ],
)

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

quick_check(
    "10.b",
    "What a trigger should watch",
    right=2,
    options=[
        "The chain's benefit stayed above zero through all these weeks, while the kiosk lost in every one.",
        "The baseline faces the same hard weeks as the model, and no store is hidden in an average.",
        "That line fires in festival weeks and at small stores, where the model may be the best there is.",
        "Importance describes the model, which doesn't change when the world does. Watch the misses.",
    ],
)


def _weekly(rng: np.random.Generator) -> pd.Series:
    """Benefits with a lone bad week, a deep dip beside a good week, a week right on zero, and a long run."""
    shape = np.array([4, -2, 5, -9, 1, 6, -1, 0, -3, 7, -2, -4, -3, -5, 3, 8], dtype=float)
    first = int(rng.integers(20, 40))
    weeks = pd.RangeIndex(first, first + len(shape), name="week")
    return pd.Series((shape * rng.uniform(0.8, 1.2, len(shape))).round(2), weeks, name="benefit")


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
    for line, run in (0, 2), (0, 3), (int(rng.integers(2, 6)), 2), (0, 1), (-20, 2):
        weekly = _weekly(rng)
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
                "It fires when the weeks' *average* is low, so one dreadful week is enough.",
            ),
            "not-in-a-row": (
                bad & (bad.cumsum() >= run),
                "Bad weeks are counted across good ones. What should a good week do to the count?",
            ),
            "too-early": (
                streak.shift(1 - run) >= run,
                "It fires in the first week of a bad run, when nobody can yet know that a run has begun.",
            ),
            "fires-once": (streak == run, "It fires once, then falls silent while the bad weeks go on."),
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
    for run in 2, 3, 1:
        weekly = _weekly(rng) + 10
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
            otherwise="Raise the line in your head from far below. It stops just as some `run` weeks in a "
            "row are about to be all below it.",
        )
    return (
        "That line only just kept quiet in weeks that you have already seen, so new weeks will cross it by "
        "chance. Leave some room below it."
    )


@exercise("10.3", "The memo's parts", hints=memo.HINTS["parts"], function=False)
def parts(answer: object, rng: np.random.Generator) -> str:
    return memo.mark_parts(answer)


@exercise("10.4", "The memo's figures", hints=memo.HINTS["figures"], function=False)
def figures(answer: object, rng: np.random.Generator) -> str:
    return memo.mark_figures(answer, tomas_facts())


@exercise("10.5", "What the model relies on", hints=memo.HINTS["reliance"], function=False)
def reliance(answer: object, rng: np.random.Generator) -> str:
    return memo.mark_reliance(answer, tomas_facts())


@exercise("10.6", "Where it fails", hints=memo.HINTS["failure"], function=False)
def failure(answer: object, rng: np.random.Generator) -> str:
    return memo.mark_failure(answer, tomas_facts())


@exercise("10.7", "The memo's trigger", hints=memo.HINTS["trigger"], function=False)
def trigger(answer: object, rng: np.random.Generator) -> str:
    return memo.mark_trigger(answer)


@exercise("10.8", "The decision", hints=memo.HINTS["decision"], function=False)
def decision(answer: object, rng: np.random.Generator) -> str:
    return memo.mark_decision(answer, tomas_facts())

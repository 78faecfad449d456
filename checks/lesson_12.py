"""Lesson 12. These checks see only that an answer is well formed: the marks come at grading."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from helpers.exercises.checking import judge
from helpers.exercises.feedback import Feedback, ForAPerson, NotStarted, Wrong, say
from helpers.region import PRODUCTS, REGION_FEATURES, SIGNALS, STORES
from helpers.student_id import EXAMPLE_ID, read_id

from . import memo_marks
from .authoring import exercise, quick_check, written
from .region_tasks import (
    CAUSES,
    DECISIONS,
    UPKEEP,
    compare_group,
    manager_requests,
    read_decision,
    read_names,
    read_replies,
    read_wapes,
)

__all__ = ["UPKEEP", "compare_group", "manager_requests", "show_alarm", "verdict"]

Reader = Callable[[object], str]  # says back what an answer was understood to be, or raises


def finding(id: str, title: str, read: Reader, *hints: str) -> None:
    """Declare an exercise whose check only reads the answer back."""
    exercise(id, title, hints=hints, function=False, sealed=True)(
        lambda answer, rng: f"{read(answer)} Whether it is right, you will learn when it is marked."
    )


@exercise(
    "12.1",
    "Your region",
    hints=[
        "Use the ID that your instructor knows you by. If you are studying alone, use your name.",
        'Replace the three dots with the ID in quotes, as in "s1234567", and run that cell.',
        "After any change to the ID, run every cell below it again: the region is another one.",
    ],
    function=False,
    sealed=True,
)
def student_id(answer: object, rng: object) -> str:
    try:
        name = read_id(answer)
    except TypeError as error:
        raise Wrong("not-text", str(error)) from None
    except ValueError as error:
        raise Wrong("too-long", str(error)) from None
    if not name:
        raise NotStarted("Type your student ID between the quotes, and run that cell.")
    if name == EXAMPLE_ID:
        return "This is the worked example's region. Its answers are public, so it earns no marks in a class."
    return "You have a region of your own. Look once more for a typing mistake: another ID is another region."


def _memo_figures(memo: object) -> str:
    asked = "title", "decision", "evidence", "reliance", "failure", "rejected", "trigger"
    parts = memo_marks.mark_parts(memo, asked)
    if min(memo_marks.given(memo, "model_wape", "baseline_wape")) < 2:
        raise Wrong("fraction", "One of the two WAPEs looks like a fraction. Give percent: 24.0, not 0.24.")
    return f"{parts} The memo gives two WAPEs."


def _memo_findings(memo: object) -> str:
    memo_marks.mark_choice(memo, DECISIONS, {"llm": "No language model is on offer here."})
    memo_marks.named_group(memo, STORES + PRODUCTS)
    if len(memo_marks.named_columns(memo, REGION_FEATURES)) != 2:
        raise Wrong(
            "two-columns",
            "Give two names in `relies_on`: the most important column, and the most important signal.",
        )
    return "The memo makes a choice, and names a group and two columns."


finding(
    "12.2",
    "Three tools",
    lambda answer: f"You have WAPEs for: {', '.join(read_wapes(answer))}.",
    "All three tools are scored on the same rows, against the same `units`.",
    "The average and the model are columns of `valid`. The cell has made `rule` for those rows.",
    'The dict may hold the calls themselves: `{"average": wape(valid["units"], valid["avg_last_28"]), ...}`.',
)
finding(
    "12.3",
    "The decoy",
    lambda answer: f"Your decoy is `{read_names(answer, SIGNALS, 1)[0]}`.",
    "A column can move with sales, yet tell the model nothing new. How did lesson 02 find out?",
    "Shuffle each signal in weeks that the model has never seen, and see how far its WAPE rises.",
    '`explain(holdout(model, valid, valid["units"]), features=SIGNALS)` does that. Which rise is zero?',
)
finding(
    "12.4",
    "The twins",
    lambda answer: "Your twins are `{}` and `{}`.".format(*read_names(answer, SIGNALS, 2)),
    "Twins put the rows in nearly the same order. A few huge readings shouldn't decide it.",
    "Lesson 04 used a correlation of ranks, which a few extreme rows can't change much.",
    '`valid[SIGNALS].corr("spearman")` has every pair. Look away from the diagonal.',
)
finding(
    "12.5",
    "The failed group",
    lambda answer: f"Your failed group is {read_names(answer, STORES + PRODUCTS, 1)[0]}.",
    "The stores differ a great deal in size. What would a perfect forecast score in the smallest?",
    "Lesson 08 compared each group's WAPE with its floor. Look at the products too.",
    'Find the largest `excess` across `noise_floor(valid, "store")` and `noise_floor(valid, "product")`.',
)
finding(
    "12.6",
    "The cause",
    lambda answer: f"Your cause is {read_names(answer, CAUSES, 1)[0]}.",
    "For each cause, ask which row of the table it would change. A ratio near 1 means no change.",
    "Chance alone gives a faint trace of some causes. Which figure is far from the rest of the region's?",
    """Look for these signs in the failed group's rows.

| Cause | Its sign |
|:--|:--|
| `"never-seen"` | It has no rows in `train` |
| `"broken-signal"` | One signal's median reading is several times what it was in `train` |
| `"missing-column"` | On one `DIARY` column's days, its sales per unit forecast are about twice the other days' |
| `"bulk-orders"` | The worst 5% of its rows hold around half of the units missed |""",
)
finding(
    "12.7",
    "The decision",
    lambda answer: f"Your decision is '{read_decision(answer)}'.",
    "Go back to the team's standard, with your three WAPEs beside you.",
    "Add each tool's upkeep to its WAPE. If the lowest total isn't the model's, you are done.",
    "If it is, look in the cell's table for a `benefit` below zero.",
)
finding("12.8", "The memo's figures", _memo_figures, *memo_marks.HINTS["figures"])
finding(
    "12.9",
    "The memo's findings",
    _memo_findings,
    "The team reads only the memo. Does it hold what you found above?",
    "Set `choice` to your decision, and `fails_at` to your failed group.",
    "For `relies_on`, shuffle all of `FEATURES`. Take the one that costs most, and the one of `SIGNALS` that does.",
)
finding(
    "12.10",
    "The memo's alarm",
    lambda memo: f"{memo_marks.given(memo, 'alarm')[0]}.",
    "Is your failed group a store or a product? Set `per` to match.",
    "`show_alarm` says where it fires. Lower a WAPE line if it misses your group, and raise it if many others fire.",
    "Small stores have a high WAPE every week. If they crowd your group out, try `benefit` or `bias`.",
)
finding(
    "12.11",
    "Three managers",
    lambda answer: f"You have replies for {', '.join(read_replies(answer))}.",
    "Other weeks would give each store another loss. How far could it move?",
    "Compare each saving with the 95% interval of that store's loss, and not only with the loss itself.",
    "Is the saving below `loss_low`, above `loss_high`, or between them?",
)

quick_check(
    "12.b",
    "Failed, or only small?",
    right=3,
    options=[
        "It has the highest WAPE, but a perfect forecast would score 60. It could improve by only 4 points.",
        "It has the most error because it sells the most. It is only 5 points above its floor.",
        "It is 20 points above its floor, against 4 and 5 for the others.",
    ],
)

quick_check(
    "12.a",
    "The team's standard",
    right=2,
    options=[
        "The average costs nothing to keep, but its total is 40, and another tool's is lower.",
        "The totals are 40, 31 and 35. The model is the most accurate, but its 6 points over the rule don't "
        "cover the 10 more that it costs.",
        "The model has the lowest WAPE, but the team compares totals. Add each tool's upkeep first.",
        "A fallback is a way to use the model, so it only comes up if the model's total is lowest.",
    ],
)

quick_check(
    "12.c",
    "A close call",
    right=3,
    options=[
        "9 is only these weeks' loss. The interval says that the true loss could be 14, which is more than 12.",
        "The store would surely lose something. The question is whether it would lose more than it saves.",
        "The saving is inside the interval, so these weeks can't decide. More weeks could.",
    ],
)

written(
    "12.w",
    "What would change your mind",
    points=[
        "It names the runner-up, and how many points behind it is.",
        "It says how far an upkeep would have to move for the decision to change.",
        "It treats the upkeep as an assumption, which someone could check.",
    ],
)


def show_alarm(memo: object, valid: pd.DataFrame, test: pd.DataFrame) -> None:
    """Say where the memo's alarm would have fired in these weeks, but not whether that is right."""
    try:
        (alarm,) = memo_marks.given(memo, "alarm")
    except Feedback as unfinished:
        return say(unfinished.message)
    fired = alarm.trial(pd.concat([valid, test])).any()
    names = ", ".join(fired.index[fired]) or "none"
    return say(
        f"In the validation and test weeks, your alarm fires for {fired.sum()} of {len(fired)}: {names}."
    )


def verdict(
    student_id: str, term: str, *findings: object, memo: object, replies: object = None, final_for: str = ""
) -> None:
    """For a learner studying alone: mark the answers, and show the key.

    `findings` answer 12.2 to 12.7. `final_for` repeats the ID, so that a new ID is sealed again until asked for.
    """
    if term:
        return say("This notebook belongs to a class, so the verdict comes from your instructor.")
    if not read_id(final_for) or read_id(final_for) != read_id(student_id):
        return say('**No verdict yet.** When your answers for this ID are final, give `final_for="your ID"`.')
    try:
        from . import region_key
    except (ImportError, OSError):
        return say(
            "The key is withheld from this copy of the course. The verdict comes from your instructor."
        )
    answers = dict(zip(region_key.MARKED, [*findings, memo, memo, memo, replies], strict=True))
    if replies is None:  # a copy of the lesson that ends at 12.9
        del answers["12.10"], answers["12.11"]
    for id, answer in {"12.1": student_id, **answers}.items():
        try:
            with suppress(ForAPerson):
                judge(id, answer)
        except (NotStarted, Wrong) as unfinished:
            return say(f"**No verdict yet**, since it would give {id} away. {unfinished.message}")
    return region_key.show_verdict(student_id, answers)

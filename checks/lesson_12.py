"""Lesson 12. These checks see only that an answer is well formed: the marks come at grading."""

from contextlib import suppress

import numpy as np

from helpers.exercises.authoring import exercise, quick_check, written
from helpers.exercises.checking import judge
from helpers.exercises.feedback import ForAPerson, NotStarted, Wrong, say
from helpers.region import PRODUCTS, REGION_FEATURES, SIGNALS, STORES
from helpers.student_id import EXAMPLE_ID, read_id

from . import memo_marks
from .region_tasks import (
    CAUSES,
    DECISIONS,
    UPKEEP,
    manager_requests,
    read_decision,
    read_names,
    read_replies,
    read_wapes,
)

__all__ = ["UPKEEP", "manager_requests", "verdict"]

LATER = "Whether it is right, you will learn when it is marked."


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
def student_id(answer: object, rng: np.random.Generator) -> str:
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


@exercise(
    "12.2",
    "Three tools",
    hints=[
        "The average and the model are already columns of `valid`. Only the rule has to be built.",
        "Divide one column of `totals` by the other. That gives both factors, labelled 0 and 1.",
        '`valid["on_offer"].map(factors)` gives each row its factor. Multiply that by its average.',
    ],
    function=False,
    sealed=True,
)
def three_tools(answer: object, rng: np.random.Generator) -> str:
    read_wapes(answer)
    return f"Three WAPEs, in percent. {LATER}"


@exercise(
    "12.3",
    "The decoy",
    hints=[
        "A column can move with sales, yet tell the model nothing new. How did lesson 02 find out?",
        "Shuffle each signal in weeks that the model has never seen, and see how far its WAPE rises.",
        '`explain(holdout(model, valid, valid["units"]), features=SIGNALS)` does that. Which rise is zero?',
    ],
    function=False,
    sealed=True,
)
def decoy(answer: object, rng: np.random.Generator) -> str:
    return f"Your decoy is `{read_names(answer, SIGNALS, 1)[0]}`. {LATER}"


@exercise(
    "12.4",
    "The twins",
    hints=[
        "Twins put the rows in nearly the same order. A few huge readings shouldn't decide it.",
        "Lesson 04 used a correlation of ranks, which a few extreme rows can't change much.",
        '`valid[SIGNALS].corr(method="spearman")` has every pair. Look away from the diagonal.',
    ],
    function=False,
    sealed=True,
)
def twins(answer: object, rng: np.random.Generator) -> str:
    return "Your twins are `{}` and `{}`. {}".format(*read_names(answer, SIGNALS, 2), LATER)


@exercise(
    "12.5",
    "The failed group",
    hints=[
        "The stores differ a great deal in size. What would a perfect forecast score in the smallest?",
        "Lesson 08 split each group's WAPE into a floor and an excess. Look at the products too.",
        'Find the largest `excess` across `noise_floor(valid, "store")` and `noise_floor(valid, "product")`.',
    ],
    function=False,
    sealed=True,
)
def failed_group(answer: object, rng: np.random.Generator) -> str:
    return f"Your failed group is {read_names(answer, STORES + PRODUCTS, 1)[0]}. {LATER}"


@exercise(
    "12.6",
    "The cause",
    hints=[
        "Each cause leaves its own sign. Look for all four, because chance alone gives a faint trace of some.",
        """Look for these signs in the failed group's rows.

| Cause | Its sign |
|:--|:--|
| `"never-seen"` | It has no rows in `train` |
| `"broken-signal"` | One signal's median reading is several times what it was in `train` |
| `"missing-column"` | On one `DIARY` column's days, its sales per unit forecast are about twice the other days' |
| `"bulk-orders"` | The worst 5% of its rows hold around half of the units missed |""",
        "Take `rows_of(name, train)` and `rows_of(name, valid)`, and compare their `[SIGNALS].median()`. Group "
        "the validation rows by a diary column, and divide total `units` by total `forecast`. Last, use "
        "`nlargest` on the absolute misses, and compare that sum with the sum of them all.",
    ],
    function=False,
    sealed=True,
)
def cause(answer: object, rng: np.random.Generator) -> str:
    return f"Your cause is {read_names(answer, CAUSES, 1)[0]}. {LATER}"


@exercise(
    "12.7",
    "The decision",
    hints=[
        "Go back to the team's standard, with your three WAPEs beside you.",
        "Add each tool's upkeep to its WAPE. If the lowest total isn't the model's, you are done.",
        "If it is, look in `by_segment`, for stores and for products, for a `benefit` below zero.",
    ],
    function=False,
    sealed=True,
)
def decision(answer: object, rng: np.random.Generator) -> str:
    return f"Your decision is '{read_decision(answer)}'. {LATER}"


@exercise("12.8", "The memo's figures", hints=memo_marks.HINTS["figures"], function=False, sealed=True)
def memo_figures(answer: object, rng: np.random.Generator) -> str:
    parts = memo_marks.mark_parts(answer)
    if min(memo_marks.given(answer, "model_wape", "baseline_wape")) < 2:
        raise Wrong("fraction", "One of the two WAPEs looks like a fraction. Give percent: 24.0, not 0.24.")
    return f"{parts} Both WAPEs are numbers. Whether they are right, you will learn when it is marked."


@exercise(
    "12.9",
    "The memo's findings",
    hints=[
        "The team reads only the memo. Does it hold what you found above?",
        "Set `choice` to your decision, and `fails_at` to your failed group.",
        "For `relies_on`, shuffle all of `FEATURES`, and list the two or three that cost the most points.",
    ],
    function=False,
    sealed=True,
)
def memo_findings(answer: object, rng: np.random.Generator) -> str:
    memo_marks.mark_choice(answer, DECISIONS, {"llm": "No language model is on offer here."})
    memo_marks.named_group(answer, STORES + PRODUCTS)
    memo_marks.named_columns(answer, REGION_FEATURES)
    return f"The memo makes a choice, and names a group and its columns. {LATER}"


@exercise(
    "12.10",
    "The memo's alarm",
    hints=[
        "Lesson 10's alarm watched the benefit. Does your failed group's benefit ever stay below zero?",
        "If the average fails there too, watch `wape` or `bias`. Is your group a store or a product?",
        "`memo.alarm.trial(pd.concat([valid, test])).sum()` counts each group's alarms. Start with a line a little "
        "below your group's WAPE, and move it until few others fire.",
    ],
    function=False,
    sealed=True,
)
def memo_alarm(answer: object, rng: np.random.Generator) -> str:
    return f"{memo_marks.given(answer, 'alarm')[0]}. {LATER}"


@exercise(
    "12.11",
    "Three managers",
    hints=[
        "Other weeks would give each store another loss. How far could it move?",
        "Compare each saving with the 95% interval of that store's loss, and not only with the loss itself.",
        'In `by_segment`, set `forecast="avg_last_28"` and `baseline="lag_7"`. The benefit is then what a store '
        "would lose by switching. Is the saving below its interval, inside it or above it?",
    ],
    function=False,
    sealed=True,
)
def three_managers(answer: object, rng: np.random.Generator) -> str:
    return f"You have replies for {', '.join(read_replies(answer))}. {LATER}"


quick_check(
    "12.b",
    "Failed, or only small?",
    right=3,
    options=[
        "It has the highest WAPE, but a perfect forecast would score 55. Only 3 points could be won back.",
        "It has the most error because it sells the most. It is only 4 points above its floor.",
        "It is 24 points above its floor, against 3 and 4 for the others.",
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

written(
    "12.w",
    "What would change your mind",
    points=[
        "It names the runner-up, and how many points behind it is.",
        "It says how far an upkeep would have to move for the decision to change.",
        "It treats the upkeep as an assumption, which someone could check.",
    ],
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

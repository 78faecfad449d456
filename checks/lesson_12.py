"""Lesson 12. These checks see only that an answer is well formed: the marks come at grading."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd

from helpers.exercises.authoring import NotStarted, Wrong, exercise, quick_check, written
from helpers.exercises.checking import judge
from helpers.exercises.feedback import Feedback, say
from helpers.exercises.memo import HINTS, Facts, Memo, Topic, mark_decision, mark_parts, mark_trigger
from helpers.exercises.memo.facts import among
from helpers.exercises.memo.gate import readable
from helpers.region import EXAMPLE_ID, PRODUCTS, REGION_FEATURES, SIGNALS, STORES, read_id

UPKEEP = {"average": 0, "rule": 5, "model": 15}  # the team's standard, in WAPE points
CAUSES = ["never-seen", "broken-signal", "missing-column", "bulk-orders"]
DECISIONS = ["nothing", "rule", "model", "mix"]
ALIASES = {
    "avg_last_28": [
        "recent sales",
        "past sales",
        "usual sales",
        "usually sells",
        "history",
        "28-day average",
        "monthly average",
        "sales average",
        "average sales",
        "last 28 days",
        "last four weeks",
        "last 4 weeks",
    ],
    "lag_7": ["last week"],
    "on_offer": ["offers", "promotions"],
}
LATER = "Whether it is right, you will learn when it is marked."


def read_names(answer: object, known: Sequence[str], count: int) -> list[str]:
    """The `count` different names in an answer, spelled as in `known`."""
    if isinstance(answer, str):
        answer = re.split(r"[,+&]| and ", answer)
    given = list(answer) if isinstance(answer, Iterable) else [answer]
    if all(name is ... or str(name).strip() == "" for name in given):
        raise NotStarted("Put your answer in place of the three dots, in quotes, and run that cell.")
    spelled = {_letters(name): name for name in known}
    # `worst_slices` writes a group as "store = Elm".
    names = [spelled.get(_letters(str(name).rpartition("=")[2])) for name in given]
    if None in names:
        unknown = str(given[names.index(None)])[:40]
        raise Wrong("unknown-name", f"{unknown!r} is not one of the choices: {', '.join(known)}.")
    if len(different := sorted({name for name in names if name})) != count:
        wanted = "one name" if count == 1 else f"{count} different names"
        raise Wrong("how-many", f"Give exactly {wanted}. Your answer has {len(different)}.")
    return different


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()).removesuffix("s")


def read_wapes(answer: object) -> dict[str, float]:
    """The three tools' WAPEs."""
    form = 'Give a dict with three keys, as in {"average": 50.1, "rule": 40.2, "model": 30.3}.'
    if not isinstance(answer, Mapping | pd.Series):
        raise Wrong("three-tools", form)
    wapes = {str(tool).strip().casefold(): value for tool, value in answer.items()}
    if set(wapes) != set(UPKEEP):
        raise Wrong("three-tools", form)
    for tool, value in wapes.items():
        if not isinstance(value, Real) or not 0 < float(value) < np.inf:
            raise Wrong("not-a-number", f"The {tool}'s WAPE should be one number above zero, without quotes.")
        if float(value) < 2:
            raise Wrong("fraction", f"The {tool}'s WAPE looks like a fraction. Give percent: 24.0, not 0.24.")
    return {tool: float(wapes[tool]) for tool in UPKEEP}


def read_decision(answer: object) -> str:
    """One of `DECISIONS`, in any wording that a memo's `choice` may have."""
    if isinstance(answer, str):
        answer = {"fallback": "mix", "average": "nothing"}.get(_letters(answer), answer)
        answer = Memo(choice=answer).chosen or answer
    return read_names(answer, DECISIONS, 1)[0]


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
        "Group `train` by `on_offer`, and add up `units` and `avg_last_28`. Their ratio gives both factors.",
        '`valid["on_offer"].map(factors)` gives each row its factor. Multiply that by its average.',
    ],
    function=False,
    sealed=True,
)
def three_tools(answer: object, rng: np.random.Generator) -> str:
    read_wapes(answer)
    return f"Three WAPEs, in percent. {LATER}"


quick_check(
    "12.a",
    "The team's standard",
    right=2,
    options=[
        "The average costs nothing to keep, but its total is 40, and another tool's is lower.",
        "The totals are 40, 31 and 35. The model is the most accurate, but its 6 points over the rule don't "
        "cover the 10 more that it costs.",
        "The model has the lowest WAPE, but the team compares totals. Add each tool's upkeep first.",
        "A fallback is a way to ship the model, so it only comes up if the model's total is lowest.",
    ],
)


@exercise(
    "12.3",
    "The decoy",
    hints=[
        "A column can move with sales, yet tell the model nothing new. How did lesson 02 find out?",
        "Shuffle each signal in weeks that the model has never seen, and see how far its WAPE rises.",
        '`explain(holdout(model, valid, valid["units"]), features=SIGNALS)` does that. Which rise is nil?',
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
        "Lesson 04 used a correlation of ranks, which a handful of rows can't sway.",
        '`valid[SIGNALS].corr(method="spearman")` has every pair. Look away from the diagonal.',
    ],
    function=False,
    sealed=True,
)
def twins(answer: object, rng: np.random.Generator) -> str:
    return "Your twins are `{}` and `{}`. {}".format(*read_names(answer, SIGNALS, 2), LATER)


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
        "Take the group's rows from `train` and from `valid`, and look for each of the four signs in turn.",
        "Count its training rows. Then compare `[SIGNALS].median()` between its two sets of rows.",
        "For each diary column, group its validation rows by that column, and divide total `units` by total "
        "`forecast`. Last, sort its absolute misses, and see what share the largest twentieth of them hold.",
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


written(
    "12.w",
    "What would change your mind",
    points=[
        "It names the runner-up, and how many points behind it is.",
        "It says how far an upkeep would have to move for the decision to change.",
        "It treats the upkeep as an assumption, which someone could check.",
    ],
)


@exercise("12.8", "The memo's figures", hints=HINTS["figures"], function=False, sealed=True)
def memo_form(answer: object, rng: np.random.Generator) -> str:
    return f"{mark_parts(answer)} {mark_trigger(answer)} The figures are checked when it is marked."


@exercise(
    "12.9",
    "The memo's findings",
    hints=[
        "The team reads only the memo. Does it hold what you found above?",
        "Set `choice` to your decision, and name your failed group in `failure`, as the tables spell it.",
        "In `reliance`, name the columns that cost the most points when shuffled.",
    ],
    function=False,
    sealed=True,
)
def memo_findings(answer: object, rng: np.random.Generator) -> str:
    memo = readable(answer, "decision", "reliance", "failure")
    mark_decision(memo, Facts(model=[], baseline=[], choices=DECISIONS, why_not={"llm": "None is on offer."}))
    if not among([Topic(name) for name in STORES + PRODUCTS], memo.failure):
        raise Wrong("no-group", "`failure` names no store or product. Use the name that the tables use.")
    columns = [Topic(name, ALIASES.get(name, [])) for name in REGION_FEATURES]
    named = [column.name for column in among(columns, memo.reliance)]
    # A lone name may be only the decoy's, and the learner should hear of that before the marks do.
    if len(named) < 2 and named != ["avg_last_28"]:
        raise Wrong(
            "no-column",
            "`reliance` should name the two or three columns that the model relies on most. If you use the "
            "team's words for one, add its name in brackets.",
        )
    return f"The memo makes a choice, and names a group and a column. {LATER}"


def verdict(student_id: str, term: str, *findings: object, memo: Memo) -> None:
    """For a learner studying alone: mark the answers to 12.2 to 12.7 and the memo, and show the key."""
    if term:
        return say("This notebook belongs to a class, so the verdict comes from your instructor.")
    try:
        from . import region_key
    except (ImportError, OSError):
        return say(
            "The key is withheld from this copy of the course. The verdict comes from your instructor."
        )
    answers = dict(zip(region_key.MARKED, [*findings, memo, memo], strict=True))
    for id, answer in {"12.1": student_id, **answers}.items():
        try:
            judge(id, answer)
        except Feedback as unfinished:
            return say(f"**No verdict yet**, since it would give {id} away. {unfinished.message}")
    return region_key.show_verdict(student_id, answers)

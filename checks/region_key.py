"""Lesson 12's marks, given against each student's own region. The handout leaves this module out."""

import os
from collections.abc import Mapping
from contextlib import suppress

import pandas as pd

from helpers.exercises.checking import judge
from helpers.exercises.comparing import same
from helpers.exercises.feedback import ForAPerson, NotStarted, Wrong, say
from helpers.exercises.memo import Memo, review
from helpers.exercises.tasks import find
from helpers.region import PRODUCTS, SIGNALS, STORES
from helpers.student_id import EXAMPLE_ID, read_id

from . import memo_marks
from .findings_key import Key, keys, requests_of, tool_wapes
from .region_tasks import CAUSES, REPLIES, UPKEEP, read_decision, read_names, read_replies, read_wapes

# In WAPE points. A model that a learner fits with `make_boosting` itself is up to 0.85 from the key's.
TOLERANCE = {"average": 0.5, "rule": 0.5, "model": 1.4}
MARK_EXAMPLE = "COURSE_MARK_EXAMPLE"  # set by whoever autogrades the solution itself, to test it


def _mark_wapes(answer: object, key: Key, later: Key) -> None:
    given = read_wapes(answer)
    if not (off := [tool for tool in given if abs(given[tool] - key.wapes[tool]) > TOLERANCE[tool]]):
        return
    mistakes = {
        "training-weeks": (
            tool_wapes(key.train),
            "are from the training weeks, which the model has already seen",
        ),
        "test-weeks": (later.wapes, "are from the test weeks. Choose on the validation weeks, then confirm"),
        "with-upkeep": ({t: key.wapes[t] + UPKEEP[t] for t in UPKEEP}, "have the upkeep added already"),
    }
    for diagnosis, (wapes, message) in mistakes.items():
        if same(given, wapes, tolerance=0.15):  # tight, since the two periods can be close
            raise Wrong(diagnosis, f"Your figures {message}.")
    if off == ["rule"]:
        raise Wrong(
            "rule", "Only the rule's WAPE is off. It has two factors, each a ratio of training totals."
        )
    raise Wrong("other-figures", "These aren't your region's validation WAPEs. Did you change your ID?")


def _mark_decoy(answer: object, key: Key, later: Key) -> None:
    (signal,) = read_names(answer, SIGNALS, 1)
    if signal in key.findings["decoy"].accepted:
        return
    cost = f"Shuffling {signal} in the validation weeks costs {key.importance[signal]:.1f} points"
    if signal in key.findings["twins"].best.split(" + "):
        raise Wrong(
            "a-twin", f"{cost}. It is a twin: the model spreads its reliance over both, and uses each."
        )
    raise Wrong(
        "relied-on", f"{cost}, so the model relies on it. A weak correlation with sales can't tell you."
    )


def _mark_twins(answer: object, key: Key, later: Key) -> None:
    first, second = read_names(answer, SIGNALS, 2)
    twins, pair = key.findings["twins"], f"{first} + {second}"
    if pair in twins.accepted:
        return
    found = f"The rank correlation of {first} and {second} is {twins.evidence[pair]:z.2f}."
    if key.train[first].corr(key.train[second]) > 0.5:
        raise Wrong("pearson", f"{found} Their Pearson correlation comes from a few huge readings.")
    raise Wrong("unrelated", f"{found} Two columns can matter equally, and still tell different things.")


def _mark_failed(answer: object, key: Key, later: Key) -> None:
    (group,) = read_names(answer, STORES + PRODUCTS, 1)
    failed, figures = key.findings["failed"], key.groups.loc[group]
    if group in failed.accepted:
        return
    found = f"The WAPE for {group} is {figures['wape']:.1f}, and its floor is {figures['floor']:.1f}."
    if figures["floor"] > 30:
        raise Wrong(
            "counting-noise", f"{found} It sells so little that even a perfect forecast scores badly."
        )
    if group == key.groups["error_share"].idxmax():
        raise Wrong("largest-share", f"{found} It has the most error because it sells so much.")
    if (group in STORES) != (failed.best in STORES):
        raise Wrong(
            "one-column",
            f"{found} Another group is further above its floor: compare the stores and the products together.",
        )
    raise Wrong(
        "not-furthest", f"{found} Another group is further above its floor: rank the groups by `excess`."
    )


def _mark_cause(answer: object, key: Key, later: Key) -> None:
    (cause,) = read_names(answer, CAUSES, 1)
    against = {
        "never-seen": "The failed group has rows in the training weeks, so the model has seen it.",
        "broken-signal": "None of the failed group's signals changed its scale after the training weeks.",
        "missing-column": "No column of the diary accounts for the failed group's misses.",
        "bulk-orders": "The failed group's misses are spread over many rows, not heaped on a few.",
    }
    if cause not in key.findings["cause"].accepted:
        raise Wrong(f"not-{cause}", f"{against[cause]} Look for all four signs before you choose.")


def _objection(choice: str, key: Key) -> tuple[str, str]:
    """The diagnosis of a wrong decision, and its message."""
    right = key.findings["decision"].best
    if {choice, right} == {"model", "mix"}:
        if choice == "model":
            return "no-fallback", "The model is worth its upkeep, but one group does better with the average."
        return "needless-fallback", "Even the failed group does better with the model than with the average."
    tool = {"nothing": "average", "mix": "model"}.get(choice, choice)
    found = f"With upkeep, the {tool} comes to {key.wapes[tool] + UPKEEP[tool]:.1f}, which isn't the lowest total."
    if right == "nothing" or (tool, right) == ("model", "rule"):
        return "upkeep", f"{found} What it gains doesn't cover what it costs."
    return "too-cautious", f"{found} Here a costlier tool gains more than it costs."


def _mark_decision(answer: object, key: Key, later: Key) -> None:
    if (choice := read_decision(answer)) not in key.findings["decision"].accepted:
        raise Wrong(*_objection(choice, key))


def _mark_memo_figures(memo: object, key: Key, later: Key) -> None:
    memo_marks.mark_wapes(
        memo,
        key.rows,
        "the validation weeks",
        other_rows={"the test weeks": later.rows, "the training weeks": key.train},
        other_tools={"the rule": "rule"},
        groups=("store", "product"),
        tolerance=0.5,
    )


def _mark_memo_findings(memo: object, key: Key, later: Key) -> None:
    _mark_decision(memo_marks.begun(memo).chosen, key, later)
    _mark_failed(memo_marks.named_group(memo, STORES + PRODUCTS), key, later)
    decoy = {key.findings["decoy"].best: "It moves with sales, but shuffling it costs almost nothing."}
    memo_marks.mark_reliance(memo, key.importance, needed=key.importance.nlargest(4).min() / 2, decoys=decoy)
    named = memo_marks.named_columns(memo, key.importance.index)
    if key.importance.idxmax() not in named:
        raise Wrong(
            "not-the-most", "`relies_on` leaves out the column that costs most. Shuffle all of `FEATURES`."
        )
    if set(named).isdisjoint(key.top_signal.accepted):
        raise Wrong(
            "not-the-top-signal", "`relies_on` leaves out the one of `SIGNALS` that costs most when shuffled."
        )


def _mark_alarm(memo: object, key: Key, later: Key) -> str:
    failed = key.findings["failed"].best
    per = "store" if failed in STORES else "product"
    return memo_marks.mark_alarm(memo, pd.concat([key.rows, later.rows]), failed, per=per)


def _mark_replies(answer: object, key: Key, later: Key) -> None:
    replies, requests = read_replies(answer), requests_of(key.rows)
    if set(replies) != set(requests.index):
        raise Wrong("other-stores", "These aren't the three stores that asked. Did you change your ID?")
    for store, request in requests.iterrows():
        if (reply := replies[str(store)]) == request["reply"]:
            continue
        found = "would lose {loss:.1f} points ({loss_low:.1f} to {loss_high:.1f}) and save {saving}."
        found = f"{store} {found.format_map(request)}"
        if request["reply"] == REPLIES[2]:
            raise Wrong(
                "too-sure", f"{found} The saving is inside the interval, so these weeks can't decide."
            )
        if reply == REPLIES[2]:
            raise Wrong(
                "too-unsure", f"{found} The saving is outside the interval, so these weeks do decide."
            )
        raise Wrong("wrong-way", f"{found} Switch only when the saving is above the whole interval.")


MARKED = {
    "12.2": _mark_wapes,
    "12.3": _mark_decoy,
    "12.4": _mark_twins,
    "12.5": _mark_failed,
    "12.6": _mark_cause,
    "12.7": _mark_decision,
    "12.8": _mark_memo_figures,
    "12.9": _mark_memo_findings,
    "12.10": _mark_alarm,
    "12.11": _mark_replies,
}


def mark(id: str, answer: object, student_id: object, term: str = "") -> None:
    """Pass if `answer` is right for this student's region, and raise `Wrong` or `NotStarted` if not."""
    judge(id, answer)
    if not read_id(student_id):
        raise NotStarted(
            "There is no student ID in exercise 12.1, so there is no region to mark this against."
        )
    autograding = os.environ.get("NBGRADER_EXECUTION") == "autograde" and not os.environ.get(MARK_EXAMPLE)
    if (term or autograding) and read_id(student_id) == EXAMPLE_ID:
        raise Wrong("example-id", "The worked example's ID earns no marks in a class. Use your own.")
    MARKED[id](answer, *keys(read_id(student_id), term))


def _in_words(key: Key) -> dict[str, str]:
    right = {finding: " or ".join(found.accepted) for finding, found in key.findings.items()}
    group = key.groups.loc[key.findings["failed"].best]
    needed = key.importance.nlargest(4)
    figures = "model {wape:.0f}, average {baseline_wape:.0f}, floor {floor:.0f}, bias {bias:+.0f}"
    return {
        "WAPE": ", ".join(f"{tool} {figure:.1f}" for tool, figure in key.wapes.items()),
        "With upkeep": ", ".join(f"{tool} {key.wapes[tool] + cost:.1f}" for tool, cost in UPKEEP.items()),
        "Relies on": ", ".join(f"{name} {cost:.1f}" for name, cost in needed.items()),
        "Decoy": right["decoy"],
        "Twins": right["twins"],
        "Failed group": f"{right['failed']} ({figures.format_map(group)})",
        "Cause": right["cause"],
        "Decision": right["decision"],
        "Managers": ", ".join(f"{store} {reply}" for store, reply in requests_of(key.rows)["reply"].items()),
    }


def print_key(student_id: object, term: str = "") -> None:
    """Print a region's answers, for whoever marks its memo. `course grade` reads the first line's ID."""
    if not (name := read_id(student_id)):
        print("No student ID was entered, so there is no key.")
        return
    key, _ = keys(name, term)
    lines = _in_words(key)
    print(f"Key for student ID {name}", *(f"  {label:<14}{text}" for label, text in lines.items()), sep="\n")


def show_memo(memo: object, student_id: object, term: str = "") -> None:
    """Display the memo for whoever marks it: its facts beside the region's own, and its prose."""
    if not (isinstance(memo, Memo) and (name := read_id(student_id))):
        return
    key, later = keys(name, term)
    truth = {
        "choice": " or ".join(Memo.choices[choice] for choice in key.findings["decision"].accepted),
        "model_wape": key.wapes["model"],
        "baseline_wape": key.wapes["average"],
        "relies_on": [key.importance.idxmax(), " or ".join(key.top_signal.accepted)],
        "fails_at": key.findings["failed"].accepted,
    }
    found = _in_words(key)  # the prose speaks of these too, and a marker's page has nothing but this display
    truth |= {label: found[label] for label in ("With upkeep", "Decoy", "Twins", "Failed group", "Cause")}
    with suppress(ForAPerson, NotStarted):
        try:
            truth["alarm"] = _mark_alarm(memo, key, later).removesuffix(memo_marks.UNREAD)
        except Wrong as wrong:
            truth["alarm"] = wrong.message
    review(memo, truth)


print_unconfirmed = show_memo  # as the hidden tests of a classroom's older master name it


def show_verdict(student_id: str, answers: Mapping[str, object]) -> None:
    """Tell a learner which of their answers are right and why the others aren't. Then show what a marker sees."""
    lines = []
    for id, answer in answers.items():
        try:
            mark(id, answer, student_id)
            lines.append(f"- ✓ **{id} {find(id).title}.** Right.")
        except (Wrong, ForAPerson) as verdict:
            lines.append(
                f"- {'✗' if isinstance(verdict, Wrong) else '?'} **{id} {find(id).title}.** {verdict.message}"
            )
    right = sum("✓" in line[:3] for line in lines)
    say(
        f"**{right} of {len(lines)} right.** For a new region, add a number to your ID.\n\n"
        + "\n".join(lines)
    )
    print_key(student_id)
    show_memo(answers["12.8"], student_id)

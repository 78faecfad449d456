"""Lesson 12's key and marking. The handout leaves this module out.

The simulator is never asked what it planted: each answer is measured on the region's rows.
"""

import io
import textwrap
from collections.abc import Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from helpers import by_segment, explain, holdout, make_boosting, noise_floor
from helpers.exercises.authoring import NotStarted, Wrong, find
from helpers.exercises.checking import judge
from helpers.exercises.comparing import same
from helpers.exercises.feedback import say
from helpers.exercises.memo import (
    Facts,
    Memo,
    Topic,
    mark_decision,
    mark_failure,
    mark_reliance,
)
from helpers.exercises.memo.facts import among
from helpers.exercises.memo.gate import readable
from helpers.region import DIARY, EXAMPLE_ID, PRODUCTS, REGION_FEATURES, SIGNALS, STORES, load_region, read_id

from .lesson_12 import CAUSES, DECISIONS, UPKEEP, read_decision, read_names, read_wapes
from .region_claims import mark_claims, unconfirmed
from .region_figures import (
    Period,
    column_topic,
    group_topic,
    overall_figures,
    rows_of,
    tool_wapes,
    worst_share,
)

TOLERANCE = 0.5  # WAPE points: covers rounding, and another release of scikit-learn


@dataclass(frozen=True)
class Finding:
    """The evidence for each possible answer, and the lead by which the best is `clear` of the next."""

    evidence: pd.Series
    clear: float

    @property
    def best(self) -> str:
        return self.evidence.idxmax()

    @property
    def margin(self) -> float:
        first, second = self.evidence.nlargest(2)
        return first - second

    @property
    def accepted(self) -> list[str]:
        """The best answer, and any too close to it to be called wrong."""
        ranked = self.evidence.sort_values(ascending=False)
        return list(ranked.index[ranked > ranked.iloc[0] - self.clear])


@dataclass(frozen=True, eq=False)
class Key(Period):
    """What one period's rows say about a region."""

    train: pd.DataFrame
    findings: dict[str, Finding]  # decoy, twins, failed, cause, decision


@lru_cache(maxsize=4)
def keys(student_id: str, term: str = "") -> tuple[Key, Key]:
    """The key, from the validation weeks, and the same measurements on the test weeks."""
    region = load_region(student_id, term)
    train = region[region["split"] == "train"]
    model = make_boosting().fit(train[REGION_FEATURES], train["units"])
    totals = train.groupby("on_offer")[["units", "avg_last_28"]].sum()
    region = region.assign(
        forecast=model.predict(region[REGION_FEATURES]),
        rule=region["avg_last_28"] * region["on_offer"].map(totals["units"] / totals["avg_last_28"]),
    )
    train, valid, test = (region[region["split"] == split] for split in ("train", "valid", "test"))
    with redirect_stderr(io.StringIO()):  # a progress bar there would cost the marks under stock nbgrader
        return _measure(model, train, valid), _measure(model, train, test)


def _measure(model: object, train: pd.DataFrame, rows: pd.DataFrame) -> Key:
    wapes = tool_wapes(rows)
    ranks = rows[SIGNALS].corr(method="spearman")
    twins = Finding(pd.Series({f"{a} + {b}": ranks[a][b] for a, b in combinations(SIGNALS, 2)}), 0.3)
    shuffled: list[str | tuple[str, ...]] = [*REGION_FEATURES, tuple(twins.best.split(" + "))]
    importance = explain(holdout(model, rows, rows["units"]), features=shuffled).set_index("feature")
    groups = pd.concat(
        by_segment(rows, by).set_index(by).join(noise_floor(rows, by).set_index(by)[["floor", "excess"]])
        for by in ("store", "product")
    )
    failed = Finding(groups["excess"], 4)
    total = {tool: wapes[tool] + upkeep for tool, upkeep in UPKEEP.items()}
    # Of "model" and "mix", the wrong one trails by the least-helped group's distance from breaking even.
    least = groups["benefit"].min()
    costs = {
        "nothing": total["average"],
        "rule": total["rule"],
        "model": total["model"] + max(0, -least),
        "mix": total["model"] + max(0, least),
    }
    findings = {
        "decoy": Finding(-importance["importance"][SIGNALS], 0.3),
        "twins": twins,
        "failed": failed,
        "cause": Finding(_signs(rows_of(failed.best, train), rows_of(failed.best, rows)), 0.25),
        "decision": Finding(-pd.Series(costs), 1.5),
    }
    return Key(rows, groups, importance, train, findings)


def _signs(before: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    """How strongly a group shows each cause's sign, on scales where about 1 parts absent from present."""
    moved = 0 if before.empty else np.log2(rows[SIGNALS].median() / before[SIGNALS].median()).abs().max()
    days = [rows.groupby(column)[["units", "forecast"]].sum() for column in DIARY]
    surprise = max(np.ptp(np.log(sums["units"] / sums["forecast"])) for sums in days)
    return pd.Series([2 * before.empty, moved, surprise / np.log(1.6), worst_share(rows) / 35], CAUSES)


def _mark_wapes(answer: object, key: Key, later: Key) -> None:
    given = read_wapes(answer)
    if not (off := [tool for tool in given if abs(given[tool] - key.wapes[tool]) > TOLERANCE]):
        return
    mistakes = {
        "training-weeks": (tool_wapes(key.train), "are from the training weeks, which the model can recite"),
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
    cost = (
        f"Shuffling {signal} in the validation weeks costs {key.importance['importance'][signal]:.1f} points"
    )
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
    found = f"The WAPE for {group} is only {figures['excess']:z.1f} points above its floor."
    if figures["floor"] > 30:
        raise Wrong(
            "counting-noise", f"{found} It sells so little that even a perfect forecast scores badly."
        )
    if group == key.groups["error_share"].idxmax():
        raise Wrong("largest-share", f"{found} It has the most error because it sells so much.")
    if (group in STORES) != (failed.best in STORES):
        raise Wrong(
            "one-column", f"{found} Another group is further: compare the stores and the products together."
        )
    raise Wrong("not-furthest", f"{found} Another group is further: rank the groups by `excess`.")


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
            return "no-fallback", "The model earns its upkeep, but one group does better with the average."
        return "needless-fallback", "Even the failed group does better with the model than with the average."
    tool = {"nothing": "average", "mix": "model"}.get(choice, choice)
    found = f"With upkeep, the {tool} comes to {key.wapes[tool] + UPKEEP[tool]:.1f}, which isn't the lowest total."
    if right == "nothing" or (tool, right) == ("model", "rule"):
        return "upkeep", f"{found} What it gains doesn't cover what it costs."
    return "too-cautious", f"{found} Here a costlier tool more than earns its upkeep."


def _mark_decision(answer: object, key: Key, later: Key) -> None:
    if (choice := read_decision(answer)) not in key.findings["decision"].accepted:
        raise Wrong(*_objection(choice, key))


@lru_cache(maxsize=1)
def _facts(key: Key, later: Key) -> Facts:
    """What a memo is marked against. It may cite either period.

    The decoy isn't listed as one: exercise 12.3 marks that, without having to read a sentence's meaning.
    """
    failed, decoys, decision = (key.findings[name].accepted for name in ("failed", "decoy", "decision"))
    columns = [column_topic(name, (key, later)) for name in REGION_FEATURES]
    groups = [group_topic(name, (key, later), closely=name in failed) for name in key.groups.index]
    needed = [column for column in columns if column.name not in decoys and column.figures[0] > 0.3]
    return Facts(
        model=[key.wapes["model"], later.wapes["model"]],
        baseline=[key.wapes["average"], later.wapes["average"]],
        figures=[*UPKEEP.values(), *(p.wapes[tool] + UPKEEP[tool] for p in (key, later) for tool in UPKEEP)],
        also=overall_figures((key, later), failed[0]),
        failed=[group for group in groups if group.name in failed],
        groups=[group for group in groups if group.name not in failed],
        relied_on=needed,
        others=[
            Topic("rule", ["spreadsheet"], [key.wapes["rule"], later.wapes["rule"]]),
            *(column for column in columns if column not in needed),
        ],
        choices=decision,
        why_not={choice: _objection(choice, key)[1] for choice in DECISIONS},
    )


def _mark_memo_figures(memo: object, key: Key, later: Key) -> None:
    mark_claims(readable(memo), _facts(key, later))


def _mark_memo_findings(memo: object, key: Key, later: Key) -> None:
    facts = _facts(key, later)
    mark_decision(memo, facts)
    try:
        if among(facts.groups, readable(memo).failure):  # else it names the failed group, and no other
            mark_failure(memo, facts)
    except Wrong as wrong:  # its own message has lesson 10's meaning of "failed"
        raise Wrong(
            wrong.diagnosis, "`failure` doesn't single out the group furthest above its floor."
        ) from None
    mark_reliance(memo, facts)


MARKED = {
    "12.2": _mark_wapes,
    "12.3": _mark_decoy,
    "12.4": _mark_twins,
    "12.5": _mark_failed,
    "12.6": _mark_cause,
    "12.7": _mark_decision,
    "12.8": _mark_memo_figures,
    "12.9": _mark_memo_findings,
}


def mark(id: str, answer: object, student_id: object, term: str = "") -> None:
    """Pass if `answer` is right for this student's region, and raise `Wrong` or `NotStarted` if not."""
    judge(id, answer)
    if not read_id(student_id):
        raise NotStarted(
            "There is no student ID in exercise 12.1, so there is no region to mark this against."
        )
    if term and read_id(student_id) == EXAMPLE_ID:
        raise Wrong("example-id", "The worked example's ID earns no marks in a class. Use your own.")
    MARKED[id](answer, *keys(read_id(student_id), term))


def print_key(student_id: object, term: str = "") -> None:
    """Print a region's answers, for whoever marks its memo. `course grade` reads the first line's ID."""
    if not (name := read_id(student_id)):
        print("No student ID was entered, so there is no key.")
        return
    key, _ = keys(name, term)
    right = {finding: " or ".join(found.accepted) for finding, found in key.findings.items()}
    group = key.groups.loc[key.findings["failed"].best]
    needed = key.importance["importance"][REGION_FEATURES].nlargest(3)
    figures = "model {wape:.0f}, average {baseline_wape:.0f}, floor {floor:.0f}, bias {bias:+.0f}"
    lines = {
        "WAPE": ", ".join(f"{tool} {figure:.1f}" for tool, figure in key.wapes.items()),
        "With upkeep": ", ".join(f"{tool} {key.wapes[tool] + cost:.1f}" for tool, cost in UPKEEP.items()),
        "Relies on": ", ".join(f"{name} {cost:.1f}" for name, cost in needed.items()),
        "Decoy": right["decoy"],
        "Twins": right["twins"],
        "Failed group": f"{right['failed']} ({figures.format_map(group)})",
        "Cause": right["cause"],
        "Decision": right["decision"],
    }
    print(f"Key for student ID {name}", *(f"  {label:<14}{text}" for label, text in lines.items()), sep="\n")


def print_unconfirmed(memo: object, student_id: object, term: str = "") -> None:
    """Print the memo's figures that the key couldn't match, for a person to judge."""
    if not (isinstance(memo, Memo) and (name := read_id(student_id))):
        return
    if figures := unconfirmed(memo, _facts(*keys(name, term))):
        print("Unconfirmed figures. They may be true; a false one counts against reasoning.")
        print(
            *(textwrap.fill(line, 90, initial_indent="  ", subsequent_indent="    ") for line in figures),
            sep="\n",
        )


def show_verdict(student_id: str, answers: Mapping[str, object]) -> None:
    """Tell a learner which of their answers are right, why the others aren't, and then the key."""
    lines = []
    for id, answer in answers.items():
        try:
            mark(id, answer, student_id)
            lines.append(f"- ✓ **{id} {find(id).title}.** Right.")
        except Wrong as wrong:
            lines.append(f"- ✗ **{id} {find(id).title}.** {wrong.message}")
    right = sum("✓" in line[:3] for line in lines)
    say(
        f"**{right} of {len(lines)} right.** For a fresh case, add a number to your ID.\n\n"
        + "\n".join(lines)
    )
    print_key(student_id)
    print_unconfirmed(answers["12.8"], student_id)

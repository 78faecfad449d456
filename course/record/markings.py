"""The marks that an attempt gets: from its result, from other attempts with the same answer, from its group."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from course.notebooks.outcomes import FOR_A_PERSON, RIGHT, exercise_of
from course.record.facts import Marking, Result

# What the instructor may decide, once for a lesson, that the marks which no program can give are to get.
FULL, ZERO, PRO_RATA = "full", "zero", "pro-rata"

Marked = tuple[Marking, Result]


def automatic(result: Result, points: dict[str, float], ruling: str) -> dict[str, float | None]:
    """A test earns all its points or none. One that was left for a person is blank, unless there is a ruling."""
    tests = {cell: most for cell, most in points.items() if not cell.startswith("manual-")}
    earned = {
        cell: tests[cell] if outcome.verdict == RIGHT else 0.0
        for cell, outcome in result.outcomes.items()
        if cell in tests and outcome.verdict != FOR_A_PERSON
    }
    possible = sum(tests[cell] for cell in earned)
    share = {FULL: 1.0, ZERO: 0.0, PRO_RATA: sum(earned.values()) / possible if possible else None}.get(
        ruling
    )
    ruled = {cell: None if share is None else round(share * most, 2) for cell, most in tests.items()}
    return dict.fromkeys(points) | ruled | earned


def carried(own: Marking, result: Result, others: Iterable[Marked]) -> Marking:
    """Fill an attempt's blanks from the student's other attempts, the first that has each.

    Where the answer is the same, its mark and comment hold. Where it isn't, the mark awaits confirmation,
    and the comment stays behind.
    """
    marking = copy.deepcopy(own)
    for theirs, their_result in others:
        for cell, mark in theirs.marks.items():
            same = _same_answer(cell, result, their_result)
            if same or mark.score is not None or mark.extra:
                marking.marks.setdefault(cell, mark if same else replace(mark, unconfirmed=True))
        for cell, comment in theirs.comments.items():
            if _same_answer(cell, result, their_result):
                marking.comments.setdefault(cell, comment)
        marking.extension = marking.extension or theirs.extension
    return marking


def left_behind(result: Result, others: Iterable[Marked]) -> dict[str, list[str]]:
    """The comments on answers that have since changed, by exercise."""
    comments: dict[str, list[str]] = defaultdict(list)
    for theirs, their_result in others:
        for cell, comment in theirs.comments.items():
            if not _same_answer(cell, result, their_result) and comment not in comments[exercise_of(cell)]:
                comments[exercise_of(cell)].append(comment)
    return dict(comments)


def share(group: list[Marking]) -> bool:
    """Give a group's members what any of their copies was given, unless they have their own.

    Returns whether their marks then agree.
    """
    for marking in group:
        for other in group:
            marking.comments = other.comments | marking.comments
            for cell, mark in other.marks.items():
                own = marking.marks.get(cell)
                if own is None or own.unconfirmed and not mark.unconfirmed:
                    marking.marks[cell] = mark
    return all(marking.marks == group[0].marks for marking in group)


def _same_answer(cell: str, one: Result, other: Result) -> bool:
    return one is other or cell in one.answers and one.answers[cell] == other.answers.get(cell)

"""What the class report and `course marks` say about shared marking."""

from dataclasses import dataclass
from itertools import groupby

from course.marking.agreement import Agreement, agreement
from course.marking.cases import Case, cases
from course.marking.ledger import Ledger
from course.record.store import Record

DISPUTED = (
    "Marks that differ. Choose with `course marks --use NAME` or `--use mean`, or type one in Formgrader:"
)
STALE = "Kept but not entered, since another answer has been handed in. `course sheets` deals the new one:"


@dataclass(frozen=True)
class Overview:
    held: dict[str, list[Case]]  # by what to do about them
    agreement: dict[str, Agreement]  # by lesson


def overview(record: Record) -> Overview:
    everything = cases(Ledger(record))
    held = {
        DISPUTED: [case for case in everything if case.disputed],
        STALE: [case for case in everything if case.stale],
    }
    lessons = groupby(everything, key=lambda case: case.question.lesson)
    return Overview(
        {advice: listed for advice, listed in held.items() if listed},
        {lesson: agreement(list(theirs)) for lesson, theirs in lessons},
    )

"""`course decide`: the instructor's word, once for a lesson, on the marks that no check can give."""

import argparse
from pathlib import Path

from course.classroom.editing import editing, publish
from course.lms.names import lesson_meant
from course.notebooks.outcomes import FOR_A_PERSON
from course.record import sheets
from course.record.markings import FULL, PRO_RATA, ZERO
from course.record.summary import news

BY_HAND = "by-hand"
RULINGS = {
    FULL: "get all their points",
    ZERO: "get no points",
    PRO_RATA: "get the share that the student earned in the lesson's other checks",
    BY_HAND: "stay blank until you type them in Formgrader",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lesson", metavar="LESSON", help="such as 10")
    add("ruling", choices=RULINGS, help="; ".join(f"{name}: they {what}" for name, what in RULINGS.items()))
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")


def run(arguments: argparse.Namespace) -> int:
    with editing(arguments.classroom) as record:
        lesson, ruling = lesson_meant(arguments.lesson, sheets.lessons(record.db)), arguments.ruling
        record.rulings[lesson] = "" if ruling == BY_HAND else ruling
        settled = publish(record, f"you decided that the marks which no check can give {RULINGS[ruling]}")
        marks = [mark for one in settled.everyone if one.lesson == lesson for mark in one.marks]
        count = sum(mark.outcome.verdict == FOR_A_PERSON for mark in marks)
        print(*news(record, settled.changes), sep="\n")
    print(
        f"In {lesson}, the marks that no check can give ({count} now) {RULINGS[ruling]}. Any that you typed stand."
    )
    return 0

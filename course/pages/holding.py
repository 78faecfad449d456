"""A sealed lesson's checks give no verdict before grading, so its feedback would help a second attempt."""

import json
from datetime import UTC, datetime
from pathlib import Path

from course.notebooks.term import term_of
from course.record import sheets
from course.record.deadlines import Deadlines
from course.record.standing import Submission
from course.record.store import Record
from course.record.term_file import number_of


def is_sealed(master: Path) -> bool:
    """The sealed lessons are those that give each student their own case."""
    cells = json.loads(master.read_bytes())["cells"] if master.is_file() else []
    return term_of({"cells": [cell | {"source": "".join(cell["source"])} for cell in cells]}) is not None


def held_back(record: Record, everyone: list[Submission]) -> dict[tuple[str, str], str]:
    """Until when, by student and lesson. A student with an extension waits for their own deadline."""
    deadlines, marked, held = Deadlines(record), sheets.read(record.db), {}
    for lesson in {one.lesson for one in everyone}:
        if not is_sealed(record.classroom / "source" / lesson / f"{lesson}.ipynb"):
            continue
        for student in (one.student for one in everyone if one.lesson == lesson):
            due = deadlines.due(student, lesson, marked.get((student, lesson), sheets.Sheet()).marking)
            if due and due > datetime.now(UTC):
                held[student, lesson] = f"until its deadline, {record.term.in_words(due)}"
            elif not due and number_of(lesson) not in record.term.return_now or deadlines.doubts(lesson):
                held[student, lesson] = "until the instructor gives it back"
    return held

"""The grades as they now stand.

Scores and comments are in nbgrader's own tables, where Formgrader edits them. What nbgrader has no column
for is a `Record`, in one more table of the same database, so that both change in one transaction.
"""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from course.notebooks.outcomes import Note, Outcome, exercise_of, sentence
from course.notebooks.term import id_notes
from course.terminal import Refusal

if TYPE_CHECKING:
    import pandas as pd

GRADED, NEEDS_MARKING, NOT_GRADED = "graded", "needs marking", "not graded"
COLUMNS = ["student", "lesson", "status", "auto_score", "auto_max", "manual_score", "manual_max", "notes"]

_SUBMITTED = """
    JOIN base_cell AS cell ON cell.id = cell_id
    JOIN submitted_notebook AS notebook ON notebook.id = entry.notebook_id
    JOIN submitted_assignment AS submission ON submission.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id"""
_GRADES = f"""
    SELECT student_id, assignment.name, cell.name, auto_score, manual_score, extra_credit, needs_manual_grade
    FROM grade AS entry {_SUBMITTED}"""
_COMMENTS = (
    f"SELECT student_id, assignment.name, cell.name, manual_comment FROM comment AS entry {_SUBMITTED}"
)
_POINTS = """
    SELECT assignment.name, cell.name, max_score FROM grade_cells JOIN base_cell AS cell USING (id)
    JOIN notebook ON notebook.id = notebook_id JOIN assignment ON assignment.id = assignment_id"""


@dataclass
class Record:
    """What `course grade` found for one student and lesson. With a `reason`, it was not graded."""

    student: str
    lesson: str
    name: str = ""
    lms: str = "folder"
    attempt: str = ""
    file_notes: list[Note] = field(default_factory=list)
    reason: str = ""
    notes: list[Note] = field(default_factory=list)
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by test cell
    answers: dict[str, str] = field(default_factory=dict)  # a digest of the work behind each marked cell
    outdated: dict[str, float] = field(default_factory=dict)  # hand marks given to an earlier answer
    marked_id: str = ""
    digest: str = ""  # of all that decides the scores: while it holds, there is nothing to grade again
    stopped_by: str = ""  # the limits, if any cell ran into them

    @classmethod
    def from_json(cls, text: str) -> "Record":
        stored = json.loads(text)
        stored["outcomes"] = {cell: Outcome(**outcome) for cell, outcome in stored["outcomes"].items()}
        for notes in ("file_notes", "notes"):
            stored[notes] = [Note(**note) for note in stored[notes]]
        return cls(**stored)


@dataclass(frozen=True)
class Mark:
    """One exercise of one submission. `score` is None while it awaits marking or if it was not graded."""

    exercise: str
    manual: bool
    points: float
    score: float | None
    outcome: Outcome
    comment: str
    review: bool  # marked by hand, but the answer has changed since


@dataclass(frozen=True)
class Submission:
    """One student's lesson. `notes` may be shown to the student; `attention` is for the instructor."""

    student: str
    name: str
    lms: str
    lesson: str
    status: str
    marks: list[Mark]
    notes: list[str]
    attention: list[str]

    def score(self, *, manual: bool) -> float | None:
        scores = [mark.score for mark in self.marks if mark.manual == manual]
        known = [score for score in scores if score is not None]
        return None if self.status == NOT_GRADED or known != scores else float(sum(known))

    def points(self, *, manual: bool) -> float | None:
        return float(sum(mark.points for mark in self.marks if mark.manual == manual)) if self.marks else None

    def row(self) -> tuple[str | float | None, ...]:
        """The values of COLUMNS."""
        auto = self.score(manual=False), self.points(manual=False)
        manual = self.score(manual=True), self.points(manual=True)
        notes = " ".join(dict.fromkeys(self.attention + self.notes))
        return self.student, self.lesson, self.status, *auto, *manual, notes


def in_order(cell: str) -> list[str]:
    """A sort key that puts exercise 1.10 after 1.9, and a lettered one last."""
    return [part.zfill(4) if part.isdigit() else part for part in exercise_of(cell).split(".")]


def _select(classroom: Path, query: str) -> list[tuple]:
    # Plain SQL, since importing nbgrader takes longer than the whole of `course export`.
    if not (classroom / "gradebook.db").is_file():
        raise Refusal(f"{classroom} has no gradebook.db. Run `course grade` first, or give --classroom.")
    try:
        with closing(sqlite3.connect(classroom / "gradebook.db", timeout=30)) as database:
            return database.execute(query).fetchall()
    except sqlite3.DatabaseError as error:
        raise Refusal(f"{classroom / 'gradebook.db'} can't be read: {error}.") from error


def records(classroom: Path) -> dict[tuple[str, str], Record]:
    """Every stored record, by student and lesson."""
    if not _select(classroom, "SELECT 1 FROM sqlite_master WHERE name = 'course_record'"):
        return {}
    stored = (Record.from_json(text) for (text,) in _select(classroom, "SELECT record FROM course_record"))
    return {(record.student, record.lesson): record for record in stored}


def points(classroom: Path) -> dict[str, dict[str, float]]:
    """The points of each lesson's marked cells."""
    lessons: dict[str, dict[str, float]] = defaultdict(dict)
    for lesson, cell, most in sorted(_select(classroom, _POINTS), key=lambda row: in_order(row[1])):
        lessons[lesson][cell] = most
    return lessons


def submissions(classroom: Path) -> list[Submission]:
    """Every submission, by lesson and student, including any that stock nbgrader graded."""
    found, cells = records(classroom), points(classroom)
    grades, comments = {}, {}
    for student, lesson, cell, *grade in _select(classroom, _GRADES):
        found.setdefault((student, lesson), Record(student, lesson))
        grades[student, lesson, cell] = grade
    for student, lesson, cell, comment in _select(classroom, _COMMENTS):
        comments[student, lesson, exercise_of(cell)] = comment or ""

    def mark(record: Record, cell: str) -> Mark:
        key, exercise = (record.student, record.lesson), exercise_of(cell)
        auto, by_hand, extra, flagged = grades.get((*key, cell), (None,) * 4)
        score = auto if by_hand is None else by_hand
        return Mark(
            exercise,
            manual=cell.startswith("manual-"),
            points=cells[record.lesson][cell],
            score=None if score is None or record.reason else score + (extra or 0),
            outcome=record.outcomes.get(cell, Outcome()),
            comment=comments.get((*key, exercise), ""),
            review=bool(flagged) and by_hand is not None and by_hand == record.outdated.get(cell),
        )

    everyone = []
    for lesson in sorted({lesson for _, lesson in found}):
        handed_in = [found[key] for key in sorted(found) if key[1] == lesson]
        shared = id_notes({record.student: record.marked_id for record in handed_in if record.marked_id})
        for record in handed_in:
            marks = [mark(record, cell) for cell in cells[lesson]]
            everyone.append(_as_it_stands(record, marks, shared.get(record.student, "")))
    return everyone


def _as_it_stands(record: Record, marks: list[Mark], shared_id: str) -> Submission:
    reason = record.reason
    if not reason and any(mark.score is None and not mark.manual for mark in marks):
        reason = "Some of its tests have no score: run `course grade` on it again."
    notes = [Note(reason, urgent=True)] * bool(reason) + record.file_notes + record.notes
    attention = [note.text for note in notes if note.urgent] + [sentence(shared_id)] * bool(shared_id)
    attention += [
        f"The answer to {mark.exercise} changed after it was marked by hand: confirm the mark in Formgrader."
        for mark in marks
        if mark.review
    ]
    waiting = any(mark.score is None or mark.review for mark in marks)
    status = NOT_GRADED if reason else NEEDS_MARKING if waiting else GRADED
    texts = [note.text for note in notes]
    if record.marked_id:  # so that a mistyped ID can be seen
        texts.append(f"It was marked for the student ID {record.marked_id}.")
    return Submission(record.student, record.name, record.lms, record.lesson, status, marks, texts, attention)


def current_grades(classroom: Path) -> "pd.DataFrame":
    """The rows of grades.csv, with the manual marks as they now stand. A blank score is NaN."""
    import pandas as pd

    table = pd.DataFrame([submission.row() for submission in submissions(classroom)], columns=COLUMNS)
    return table.astype(dict.fromkeys(COLUMNS[3:7], float))

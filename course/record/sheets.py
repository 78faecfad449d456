"""nbgrader's own tables, where Formgrader shows and edits each submission's marks.

In plain SQL, since nbgrader's classes commit after every step, and a mark must move in one.
"""

import sqlite3
import uuid
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime

from course.notebooks.outcomes import exercise_of
from course.record.facts import HandMark, Marking, Person

_OF_SUBMISSION = """
    JOIN submitted_assignment AS submission ON submission.id = notebook.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id"""
_OF_CELL = f"""AS entry JOIN base_cell AS cell ON cell.id = cell_id
    JOIN submitted_notebook AS notebook ON notebook.id = entry.notebook_id {_OF_SUBMISSION}"""
_OF_LESSON = "JOIN notebook ON notebook.id = notebook_id JOIN assignment ON assignment.id = assignment_id"
_WHO = "SELECT student_id, assignment.name"


@dataclass
class Sheet:
    """One student's rows for one lesson."""

    auto: dict[str, float | None] = field(default_factory=dict)
    marking: Marking = field(default_factory=Marking)
    timestamp: str | None = None


def in_order(cell: str) -> list[str]:
    """A sort key that puts exercise 1.10 after 1.9, and a lettered one last."""
    return [part.zfill(4) if part.isdigit() else part for part in exercise_of(cell).split(".")]


def points(db: sqlite3.Connection) -> dict[str, dict[str, float]]:
    """The points of each assignment's marked cells."""
    query = f"""SELECT assignment.name, cell.name, max_score
        FROM grade_cells JOIN base_cell AS cell USING (id) {_OF_LESSON}"""
    lessons: dict[str, dict[str, float]] = defaultdict(dict)
    for lesson, cell, most in sorted(db.execute(query), key=lambda row: in_order(row[1])):
        lessons[lesson][cell] = most
    return lessons


def lessons(db: sqlite3.Connection) -> set[str]:
    """The assignments that are the course's. An instructor may have others, for stock nbgrader."""
    query = f"SELECT assignment.name FROM source_cell AS cell {_OF_LESSON} WHERE cell.name = 'setup'"
    return {name for (name,) in db.execute(query)}


def read(db: sqlite3.Connection) -> dict[tuple[str, str], Sheet]:
    """Every sheet, by student and lesson."""
    sheets: dict[tuple[str, str], Sheet] = {}
    columns = "timestamp, late_submission_penalty, flagged, extension"
    for student, lesson, time, penalty, flagged, extension in db.execute(
        f"{_WHO}, {columns} FROM submitted_notebook AS notebook {_OF_SUBMISSION}"
    ):
        sheet = sheets.setdefault((student, lesson), Sheet(timestamp=time))
        sheet.marking.penalty = (sheet.marking.penalty or 0) + (penalty or 0) or None
        sheet.marking.flagged, sheet.marking.extension = sheet.marking.flagged or bool(flagged), extension
    columns = "cell.name, auto_score, manual_score, extra_credit, needs_manual_grade"
    for student, lesson, cell, auto, score, extra, needs in db.execute(
        f"{_WHO}, {columns} FROM grade {_OF_CELL}"
    ):
        sheet = sheets[student, lesson]
        sheet.auto[cell] = auto
        mark = HandMark(score, extra, unconfirmed=bool(needs) and (score, auto) != (None, None))
        if mark != HandMark():
            sheet.marking.marks[cell] = mark
    query = f"{_WHO}, cell.name, manual_comment FROM comment {_OF_CELL} WHERE manual_comment != ''"
    for student, lesson, cell, comment in db.execute(query):
        sheets[student, lesson].marking.comments[cell] = comment
    return sheets


def timestamp(handed_in: str) -> str | None:
    """A time as nbgrader keeps it: in UTC, or as it was given if its zone wasn't."""
    if not handed_in:
        return None
    time = datetime.fromisoformat(handed_in)
    return (time.astimezone(UTC) if time.tzinfo else time).strftime("%Y-%m-%d %H:%M:%S.%f")


def write(db: sqlite3.Connection, person: Person, lesson: str, sheet: Sheet) -> None:
    """Rows that exist keep their ids, so that a marker's open page still saves."""
    marking = sheet.marking
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [person.key])
    name(db, person)
    query = "SELECT assignment_id, notebook.id FROM notebook JOIN assignment ON assignment.id = assignment_id"
    assignment, master = db.execute(f"{query} WHERE assignment.name = ?", [lesson]).fetchone()
    whose = {"assignment_id": assignment, "student_id": person.key}
    submission = _put(
        db, "submitted_assignment", whose, timestamp=sheet.timestamp, extension=marking.extension
    )
    which = {"notebook_id": master, "assignment_id": submission}
    notebook = _put(
        db, "submitted_notebook", which, flagged=marking.flagged, late_submission_penalty=marking.penalty
    )
    for id, cell, kind in db.execute("SELECT id, name, type FROM base_cell WHERE notebook_id = ?", [master]):
        where = {"cell_id": id, "notebook_id": notebook}
        if kind != "SolutionCell":
            mark, auto = marking.marks.get(cell, HandMark()), sheet.auto.get(cell)
            needs = mark.unconfirmed or (mark.score, auto) == (None, None)
            scores = {"auto_score": auto, "manual_score": mark.score, "extra_credit": mark.extra}
            _put(db, "grade", where, needs_manual_grade=needs, **scores)
        if kind != "GradeCell":
            _put(db, "comment", where, manual_comment=marking.comments.get(cell))


def name(db: sqlite3.Connection, person: Person) -> None:
    if person.name:
        first, _, last = (
            person.name.replace("<", "‹").replace(">", "›").rpartition(" ")
        )  # Formgrader doesn't escape
        db.execute("UPDATE student SET first_name = ?, last_name = ? WHERE id = ?", [first, last, person.key])


def remove(db: sqlite3.Connection, student: str, lesson: str) -> None:
    query = f"SELECT notebook.id, submission.id FROM submitted_notebook AS notebook {_OF_SUBMISSION}"
    found = db.execute(f"{query} WHERE student_id = ? AND assignment.name = ?", [student, lesson]).fetchall()
    for notebook, submission in found:
        db.execute("DELETE FROM grade WHERE notebook_id = ?", [notebook])
        db.execute("DELETE FROM comment WHERE notebook_id = ?", [notebook])
        db.execute("DELETE FROM submitted_notebook WHERE id = ?", [notebook])
        db.execute("DELETE FROM submitted_assignment WHERE id = ?", [submission])


def forget(db: sqlite3.Connection, student: str) -> None:
    """Take a student off nbgrader's list, unless it has work of theirs."""
    in_use = "SELECT student_id FROM submitted_assignment"
    db.execute(f"DELETE FROM student WHERE id = ? AND id NOT IN ({in_use})", [student])


def _put(db: sqlite3.Connection, table: str, unique: dict[str, str], **values: object) -> str:
    """Insert or update the row with those unique columns, and return its id."""
    row = {"id": uuid.uuid4().hex, **unique, **values}
    db.execute(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(f':{column}' for column in row)}) "
        f"ON CONFLICT ({', '.join(unique)}) DO UPDATE SET {', '.join(f'{column} = :{column}' for column in values)}",
        row,
    )
    where = " AND ".join(f"{column} = :{column}" for column in unique)
    return db.execute(f"SELECT id FROM {table} WHERE {where}", unique).fetchone()[0]

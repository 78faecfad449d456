"""Take into the record what it didn't write: an earlier release's rows, and work graded by stock nbgrader."""

import json
import re
from datetime import datetime

from course.lms.archive import Entry, Unreadable
from course.lms.folders import TIMESTAMP, time_in
from course.lms.sender import BLACKBOARD, CANVAS, FOLDER, MOODLE, ONE_ASSIGNMENT, Claim
from course.notebooks.files import write
from course.notebooks.lesson import WORK, kind_of, trimmed
from course.notebooks.outcomes import RIGHT, WRONG, Note, Outcome
from course.notebooks.reading import read_notebook
from course.record import copies, markings, sheets
from course.record.facts import Attempt, Decision, Result, Seat, Sighting, short_digest
from course.record.ids import GIVEN, same_id
from course.record.people import Directory
from course.record.sheets import Sheet
from course.record.store import Record, seat_key

UNSEEN = "unseen "  # with the lesson, it stands for the download of such an attempt, until that is graded
STOCK = "stock"  # `Result.tests` of a result that has no diagnoses


def is_format_1(record: Record) -> bool:
    return record.has_table("course_record")


def adopt(record: Record) -> None:
    """Make an attempt, and give it its seat, for each submission that has none."""
    rows = record.db.execute("SELECT record FROM course_record").fetchall() if is_format_1(record) else []
    old = {(row["student"], row["lesson"]): row for row in (json.loads(text) for (text,) in rows)}
    marked, ours, points = sheets.read(record.db), sheets.lessons(record.db), sheets.points(record.db)
    claims = {}
    for student, lesson in sorted(old.keys() | marked.keys()):
        seat = record.seats.get(seat_key(student, lesson))
        row, sheet = old.get((student, lesson), {}), marked.get((student, lesson))
        if lesson in ours | {""} and (not seat or sheet and _is_anothers(record, seat, sheet)):
            claims[_adopt(record, student, lesson, row, sheet, points[lesson])] = student
    if claims:
        _keep_with_their_students(record, claims)
    record.db.execute("DROP TABLE IF EXISTS course_record")


def _is_anothers(record: Record, seat: Seat, sheet: Sheet) -> bool:
    """Whether stock nbgrader has since graded some other attempt in that seat."""
    return bool(seat.reason) or sheet.timestamp not in (
        None,
        seat.timestamp,
        sheets.timestamp(record.attempts[seat.attempt].handed_in),
    )


def _adopt(
    record: Record, student: str, lesson: str, row: dict, sheet: Sheet | None, points: dict[str, float]
) -> Claim:
    lms, order = row.get("lms", FOLDER), row.get("attempt", "")
    scope = lesson or ONE_ASSIGNMENT if lms == MOODLE or lms == CANVAS and student.startswith("anon_") else ""
    claim = Claim(lms, student, row.get("name", ""), scope)
    sequence = int(order or 0) if lms == CANVAS else 0
    time = datetime.strptime(order, "%Y-%m-%d-%H-%M-%S").isoformat() if lms == BLACKBOARD else ""
    submitted = copies.in_nbgrader(record.classroom, "submitted", student, lesson)
    shown = copies.in_nbgrader(record.classroom, "autograded", student, lesson)
    notes = [Note(**note) for note in row.get("file_notes", []) if TIMESTAMP not in note["text"]]
    saved = max((path.stat().st_mtime for path in (submitted, shown) if path.exists()), default=86_400 * 2)
    seen = Sighting("an earlier grading", f"{student}/{lesson}", datetime.fromtimestamp(saved).isoformat())
    seen.late = any(note.text.startswith("Late,") for note in notes)
    seen.notes = [note for note in notes if not note.text.startswith("Late,")]

    if row.get("reason"):
        found = re.fullmatch(r'"(.*?)" (.*)\.', row["reason"])
        file, fault = found.groups() if found else (submitted.name, f"was not graded: {row['reason'][:-1]}")
        failed = Attempt(claim, lesson, file, "", sequence, time, fault, seen={UNSEEN + lesson: seen})
        record.attempts[failed.id] = failed
        sequence, time = 0, ""  # any sheet and file that are left belong to an earlier attempt
    if not sheet:
        return claim

    data = submitted.read_bytes() if submitted.is_file() else b""
    stamp = submitted.with_name(TIMESTAMP)
    if shown.is_file() and not _same_answers(data, shown.read_bytes()):
        data = b""  # a later file has been collected, and has not been graded
    elif lms == FOLDER and stamp.is_file():
        time = time_in(Entry((TIMESTAMP,), load=stamp.read_bytes))
    digest = copies.digest(data or repr((claim, lesson)).encode())
    worked = not any("as it was handed out" in note.text for note in notes)
    attempt = Attempt(
        claim, lesson, submitted.name, digest, sequence, time, "", worked, {UNSEEN + lesson: seen}
    )
    record.attempts.setdefault(attempt.id, attempt)
    if data:
        write(copies.original(record.classroom, attempt), data)
    earlier = record.seats.get(seat_key(student, lesson))
    seat = Seat(student, lesson, attempt.id, attempt.id, scores=earlier.scores if earlier else {})
    if any(score is not None for score in sheet.auto.values()) or row.get("outcomes"):
        result = record.results.setdefault(attempt.notebook, _result(row, sheet, points))
        seat.run, seat.auto = result.run, markings.automatic(result, points, record.rulings.get(lesson, ""))
        if shown.is_file() and not copies.graded(record.classroom, attempt).exists():
            write(copies.graded(record.classroom, attempt), shown.read_bytes())
    record.seats[seat_key(student, lesson)] = seat
    return claim


def _result(row: dict, sheet: Sheet, points: dict[str, float]) -> Result:
    run = short_digest(row, sheet.auto)
    if not row.get("outcomes"):
        scored = {
            cell: score for cell, score in sheet.auto.items() if score is not None and kind_of(cell) == "test"
        }
        outcomes = {
            cell: Outcome(RIGHT if score >= points[cell] else WRONG) for cell, score in scored.items()
        }
        return Result(outcomes, tests=STOCK, run=run)
    outcomes = {cell: Outcome(**outcome) for cell, outcome in row["outcomes"].items()}
    return Result(
        outcomes, row["answers"], [Note(**note) for note in row["notes"]], row["marked_id"], run=run
    )


def _same_answers(submitted: bytes, graded: bytes) -> bool:
    try:
        theirs, ours = (read_notebook(data).cells for data in (submitted, graded))
    except Unreadable:
        return False
    written = {trimmed(cell.source) for cell in theirs}
    answers = [
        cell for cell in ours if kind_of(cell.metadata.nbgrader.grade_id) in WORK and cell.cell_type == "code"
    ]
    return all(
        trimmed(cell.source) in written or "was not in the notebook" in cell.source for cell in answers
    )


def _keep_with_their_students(record: Record, claims: dict[Claim, str]) -> None:
    """A mark that has been given stands, even where today's rules would have held its file."""
    directory = Directory(record.attempts.values(), record.roster.values(), record.decisions.values())
    for attempt in record.attempts.values():
        claim = attempt.claim
        if claim in claims and isinstance(directory.students(attempt), str):
            known = [
                one
                for one in directory.people
                if not claim.scope and any(same_id(claim, theirs) for theirs in one.claims)
            ]
            student = known[0].claims[0] if len(known) == 1 else Claim(GIVEN, claims[claim], claim.name)
            record.decisions[short_digest(claim)] = Decision(claim, [student])

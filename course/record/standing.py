"""The marks as they now stand: nbgrader's scores and comments, beside what the record knows of each."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from course.notebooks.outcomes import FOR_A_PERSON, OLDER_COPY, RIGHT, Note, Outcome, exercise_of, sentence
from course.notebooks.term import id_notes
from course.record import sheets
from course.record.facts import Attempt, HandMark, Result, Seat
from course.record.sheets import Sheet
from course.record.store import Record, opened, seat_key

if TYPE_CHECKING:
    import pandas as pd

GRADED, NEEDS_MARKING, NOT_GRADED = "graded", "needs marking", "not graded"
COLUMNS = [
    "student",
    "lesson",
    "status",
    "auto_score",
    "auto_max",
    "manual_score",
    "manual_max",
    "notes",
    "name",
]
NOT_IN_COPY = Outcome(FOR_A_PERSON, OLDER_COPY, "This exercise was added after your notebook was graded.")


@dataclass(frozen=True)
class Mark:
    """One exercise of one submission. `score` is None while it awaits marking or if it was not graded."""

    exercise: str
    manual: bool
    points: float
    score: float | None
    outcome: Outcome
    review: bool = False  # it awaits a person's confirmation


@dataclass(frozen=True)
class Submission:
    """One student's lesson. `notes` may be shown to the student; `attention` is for the instructor."""

    student: str
    name: str
    lesson: str
    status: str
    marks: list[Mark]
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)  # by exercise, with marks or without
    earlier_comments: dict[str, list[str]] = field(default_factory=dict)  # on attempts that don't count
    penalty: float = 0
    flagged: bool = False
    attempt: Attempt | None = None  # None if only stock nbgrader knows of it

    @property
    def who(self) -> str:
        return f"{self.student} ({self.name})" if self.name not in ("", self.student) else self.student

    def score(self, *, manual: bool) -> float | None:
        scores = [mark.score for mark in self.marks if mark.manual == manual]
        known = [score for score in scores if score is not None]
        return None if self.status == NOT_GRADED or known != scores else float(sum(known))

    def points(self, *, manual: bool) -> float | None:
        return float(sum(mark.points for mark in self.marks if mark.manual == manual)) if self.marks else None

    @property
    def total(self) -> float:
        """The marks given so far, less any penalty."""
        return max(0, sum(mark.score or 0 for mark in self.marks) - self.penalty)

    @property
    def most(self) -> float:
        return sum(mark.points for mark in self.marks)

    def row(self) -> tuple[str | float | None, ...]:
        """The values of COLUMNS."""
        auto = self.score(manual=False), self.points(manual=False)
        manual = self.score(manual=True), self.points(manual=True)
        notes = " ".join(dict.fromkeys(self.attention + self.notes))
        return self.student, self.lesson, self.status, *auto, *manual, notes, self.name


def submissions(classroom: Path) -> list[Submission]:
    """Every submission, by lesson and student, including any that only stock nbgrader has graded."""
    with opened(classroom) as record:
        return standing(record)


def standing(record: Record) -> list[Submission]:
    points, marked = sheets.points(record.db), sheets.read(record.db)
    seats = {key: Seat(*key, attempt="", marking="") for key in marked}
    seats |= {(seat.student, seat.lesson): seat for seat in record.seats.values()}
    by_lesson = defaultdict(list)
    for key in sorted(seats):
        by_lesson[key[1]].append(seats[key])
    everyone = []
    for lesson, theirs in sorted(by_lesson.items()):
        shared = _shared_ids(record, theirs)
        for seat in theirs:
            sheet = marked.get((seat.student, lesson), Sheet())
            everyone.append(_as_it_stands(record, seat, sheet, points[lesson], shared.get(seat.student, "")))
    return everyone


def _result(record: Record, seat: Seat) -> Result:
    return seat.attempt and record.results.get(record.attempts[seat.attempt].notebook) or Result()


def _shared_ids(record: Record, seats: list[Seat]) -> dict[str, str]:
    """A group rightly shares one student ID, so only its first member stands for it."""
    first = {
        record.attempts[seat.attempt].last_seen.entry + seat.run: seat for seat in reversed(seats) if seat.run
    }
    return id_notes({seat.student: _result(record, seat).marked_id for seat in first.values()})


def _mark(cell: str, points: float, seat: Seat, sheet: Sheet, result: Result) -> Mark:
    auto, hand = sheet.auto.get(cell), sheet.marking.marks.get(cell, HandMark())
    given, manual = auto if hand.score is None else hand.score, cell.startswith("manual-")
    outcome = result.outcomes.get(cell, NOT_IN_COPY if seat.run and not manual else Outcome())
    if (
        auto is not None
        and outcome.verdict != FOR_A_PERSON
        and points
        and (auto == points) != (outcome.verdict == RIGHT)
    ):
        outcome = Outcome()  # stock nbgrader has graded it since, and keeps no diagnosis
    score = None if given is None or seat.reason else given + (hand.extra or 0)
    return Mark(exercise_of(cell), manual, points, score, outcome, hand.unconfirmed and score is not None)


def _as_it_stands(
    record: Record, seat: Seat, sheet: Sheet, points: dict[str, float], shared_id: str
) -> Submission:
    result, marking = _result(record, seat), sheet.marking
    marks = [_mark(cell, most, seat, sheet, result) for cell, most in points.items()]
    blank = [mark for mark in marks if mark.score is None and not mark.manual]
    reason = seat.reason
    if not reason and any(mark.outcome.verdict != FOR_A_PERSON for mark in blank):
        reason = "Some of its tests have no score: run `course grade --force` on it."
    notes = [Note(reason, urgent=True)] * bool(reason) + seat.notes + result.notes
    if result.marked_id:  # so that a mistyped ID can be seen
        notes.append(Note(f"It was marked for the student ID {result.marked_id}."))
    if marking.penalty:
        notes.append(Note(f"A late penalty of {marking.penalty:g} comes off these marks."))

    attention = [note.text for note in notes if note.urgent] + seat.attention
    attention += [sentence(shared_id)] * bool(shared_id) + ["It is flagged in Formgrader."] * marking.flagged
    attention += [
        f"The answer to {mark.exercise} changed after it was marked by hand, or stock nbgrader regraded it: "
        "in Formgrader, press Resolve to confirm the mark, or type another."
        for mark in marks
        if mark.review
    ]
    waiting = seat.in_doubt or any(mark.score is None or mark.review for mark in marks)
    person = record.people.get(seat.student)
    return Submission(
        seat.student,
        person.name if person else "",
        seat.lesson,
        NOT_GRADED if reason else NEEDS_MARKING if waiting else GRADED,
        marks,
        [note.text for note in notes]
        + [f"{mark.exercise} awaits a person's mark." for mark in blank if not reason],
        attention,
        {exercise_of(cell): comment for cell, comment in marking.comments.items()},
        seat.earlier_comments,
        marking.penalty or 0,
        marking.flagged,
        record.attempts.get(seat.attempt),
    )


def absent(record: Record, lesson: str) -> list[str]:
    """The keys of those on the roster who have handed in nothing that is known to be theirs."""
    enrolled = [person.key for person in record.people.values() if person.enrolled]
    return [student for student in enrolled if seat_key(student, lesson) not in record.seats]


def current_grades(classroom: Path) -> "pd.DataFrame":
    """The rows of grades.csv, with the manual marks as they now stand. A blank score is NaN."""
    import pandas as pd

    table = pd.DataFrame([submission.row() for submission in submissions(classroom)], columns=COLUMNS)
    return table.astype(dict.fromkeys(COLUMNS[3:7], float))

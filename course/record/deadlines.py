"""The term's deadlines, extensions and late policy, as nbgrader's own due dates, extensions and penalties."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from course.notebooks.outcomes import Note, exercise_of
from course.record import sheets
from course.record.facts import Attempt, Marking, Seat
from course.record.ids import find_for_good
from course.record.store import Record
from course.record.term_file import number_of
from course.terminal import Refusal

EPOCH = datetime(1970, 1, 1)  # nbgrader keeps an extension as the time that long after this
Value = TypeVar("Value")


def require_followed(record: Record) -> None:
    """Refuse a term file that names what the classroom lacks, or whose lessons and points it hasn't taken."""
    term, points = record.term, sheets.points(record.db)
    lessons = {number_of(lesson): lesson for lesson in sorted(sheets.lessons(record.db))}
    if term.lessons and term.lessons != list(lessons):
        raise Refusal(
            f"{term.at('lessons')}: the classroom has {', '.join(lessons)}. Run `course classroom`."
        )
    named = [(keys, keys[-1]) for keys in term.lines if keys[0] in ("deadlines", "weights") and keys[1:]]
    named += [(keys, keys[2]) for keys in term.lines if keys[2:]]
    for keys, number in named + [(("return now",), number) for number in term.return_now]:
        if number not in lessons:
            raise Refusal(f"{term.at(*keys)}: {number} is not among the lessons set: {', '.join(lessons)}.")
    if term.weights and (lacking := sorted(lessons.keys() - term.weights.keys())):
        raise Refusal(f"{term.at('weights')}: give a weight to {', '.join(lacking)} too. It may be 0.")
    if term.weights and not any(term.weights.values()):
        raise Refusal(f"{term.at('weights')}: every weight is 0.")
    marked = {exercise_of(cell): most for one in lessons.values() for cell, most in points[one].items()}
    for exercise, wanted in term.points.items():
        if exercise not in marked:
            raise Refusal(f"{term.at('points', exercise)}: no lesson set has a marked exercise {exercise}.")
        if marked[exercise] != wanted:
            raise Refusal(
                f"{term.at('points', exercise)}: the classroom has {exercise} out of {marked[exercise]:g}. "
                "Run `course classroom`. If you have edited that lesson in source/, change its points there."
            )


def write_due_dates(record: Record) -> None:
    """A due date that was typed in Formgrader stands, unless the file gives one."""
    for lesson in sheets.lessons(record.db):
        due, written = record.term.deadlines.get(number_of(lesson)), record.about.pop(f"due {lesson}", None)
        where = "UPDATE assignment SET duedate = ? WHERE name = ?"
        record.db.execute(f"{where} AND duedate = ?", [None, lesson, written])
        if due:
            record.about[f"due {lesson}"] = stamp = str(sheets.timestamp(due.isoformat()))
            record.db.execute(where, [stamp, lesson])
    if record.term.daily:
        record.about["late policy"] = "once set"


def is_settled(record: Record) -> bool:
    """False once there has been a late policy, whose penalties may be behind the file or nbgrader's extensions."""
    return not record.term.daily and not record.about.get("late policy")


class Deadlines:
    """Who must hand in what by when. Students go by their keys, and lessons by their names."""

    def __init__(self, record: Record) -> None:
        self.record, self.term = record, record.term
        dates = record.db.execute("SELECT name, duedate FROM assignment WHERE duedate IS NOT NULL")
        self.dates = {lesson: datetime.fromisoformat(due).replace(tzinfo=UTC) for lesson, due in dates}
        self.mistakes: list[tuple[str, str]] = []  # a lesson's number, and a line that can't be followed
        self.extensions = dict(self._placed("extensions", self.term.extensions))
        self.days_late = dict(self._placed("days late", self.term.days_late))

    def _placed(
        self, setting: str, by_word: dict[str, dict[str, Value]]
    ) -> Iterator[tuple[tuple[str, str], Value]]:
        """No refusal: the student may be one who has yet to hand anything in."""
        seen: dict[str, str] = {}
        for word, theirs in by_word.items():
            try:
                student = find_for_good(list(self.record.people.values()), word).key
                if seen.setdefault(student, word) != word:
                    raise Refusal(f"{word!r} is the same student as {seen[student]!r}. Give them once.")
            except Refusal as fault:
                self.mistakes += [(number, f"{self.term.at(setting, word)}: {fault}") for number in theirs]
            else:
                yield from (((student, number), value) for number, value in theirs.items())

    def doubts(self, lesson: str = "") -> list[str]:
        lines = [line for number, line in self.mistakes if not lesson or number == number_of(lesson)]
        return list(dict.fromkeys(lines))

    def excused(self, student: str, lesson: str) -> bool:
        return self.extensions.get((student, number_of(lesson)), EPOCH) is None

    def due(self, student: str, lesson: str, marking: Marking | None = None) -> datetime | None:
        """By the file's extension, or else by one that was given in nbgrader."""
        if own := self.extensions.get((student, number_of(lesson))):
            return own
        due = self.dates.get(lesson)
        if due and marking and marking.extension:
            return due + (datetime.fromisoformat(marking.extension) - EPOCH)
        return due

    def handed_in(self, attempt: Attempt) -> datetime | None:
        """None unless the download gave a time, and its zone is known."""
        time = datetime.fromisoformat(attempt.handed_in) if attempt.handed_in else None
        zone = time and (time.tzinfo or self.term.zone)
        return time.replace(tzinfo=zone).astimezone(UTC) if time and zone else None

    def _days(self, attempt: Attempt, due: datetime | None) -> int | None:
        if not due or not (time := self.handed_in(attempt)):
            return None
        time, zone = time.replace(microsecond=0), self.term.zone or UTC
        if time - due <= timedelta(minutes=self.term.grace):
            return 0
        by_the_clock = time.astimezone(zone) - due.astimezone(zone)  # so a day of 25 hours is still one
        return max(1, math.ceil(by_the_clock / timedelta(days=1)))

    def apply(self, seat: Seat, marking: Marking, attempts: list[Attempt], most: float) -> None:
        """Add the term's extension and penalty to a seat's marking. One that nbgrader stored stands."""
        term, attempt = self.term, self.record.attempts[seat.attempt]
        time = self.handed_in(attempt)
        seat.timestamp = sheets.timestamp(time.isoformat() if time else attempt.handed_in)
        if seat.reason or self.excused(seat.student, seat.lesson):
            return
        due, usual = self.due(seat.student, seat.lesson, marking), self.dates.get(seat.lesson)
        if due and usual and (seat.student, number_of(seat.lesson)) in self.extensions:
            marking.extension = seat.extension = sheets.timestamp((EPOCH + (due - usual)).isoformat())
        days = self.days_late.get((seat.student, number_of(seat.lesson)), self._days(attempt, due))
        seat.untimed = bool(due) and days is None
        if seat.untimed and attempt.last_seen.late and term.daily:
            seat.attention.append(
                "The LMS flags it as late, but not by how much: give its `days late`, or 0."
            )
        if not days:
            return
        share = min(days * term.daily, term.at_most)
        told = f"It was {days:g} day{'s' * (days != 1)} late" + (
            f": it was due {term.in_words(due)}." if due else "."
        )
        if share and not marking.penalty:
            marking.penalty = seat.penalty = round(most * share / 100, 2) or None
            told += f" That costs {share:g}% of the lesson's {most:g} points."
            if any(
                self._days(other, due) == 0 and other.worked for other in attempts if other is not attempt
            ):
                seat.attention.append("It is late, but `course attempts` can pick one that was on time.")
            if doubts := self.doubts(seat.lesson):
                seat.in_doubt = True
                seat.attention.append(f"Its late penalty is in doubt until you mend {doubts[0]}")
        seat.notes.append(Note(told))


def untimed(record: Record, lesson: str) -> str:
    """What to tell the instructor of work that has a deadline, and no time."""
    count = sum(seat.untimed for seat in record.seats.values() if seat.lesson == lesson)
    return f"For {count}, the download doesn't say when the work came, so no penalty is worked out." * bool(
        count
    )

"""Each student's final mark, with its working. While any part of it is blank, so is the mark."""

from dataclasses import dataclass
from datetime import UTC, datetime

from course.record import sheets
from course.record.deadlines import Deadlines
from course.record.facts import STRAY
from course.record.standing import GRADED, Submission
from course.record.store import Record, seat_key
from course.record.term_file import number_of
from course.record.waiting import held


@dataclass(frozen=True)
class Part:
    """One lesson of one student's. With no `score`, the `remark` says why."""

    lesson: str
    weight: float
    most: float
    score: float | None
    remark: str = ""

    @property
    def earned(self) -> float | None:
        """Its share of its weight."""
        return None if self.score is None else self.weight * self.score / self.most

    def __str__(self) -> str:
        sum_ = "" if self.score is None else f"{round(self.score, 2):g}/{self.most:g} x {self.weight:g}"
        return f"{number_of(self.lesson)}: " + ", ".join(filter(None, [sum_, self.remark]))


@dataclass(frozen=True)
class Final:
    student: str
    name: str
    parts: list[Part]

    @property
    def weight(self) -> float:
        return sum(part.weight for part in self.parts)

    @property
    def earned(self) -> float:
        return sum(part.earned or 0 for part in self.parts)

    @property
    def percent(self) -> float | None:
        if not self.weight or any(part.weight and part.score is None for part in self.parts):
            return None
        return round(100 * self.earned / self.weight, 2)

    @property
    def working(self) -> str:
        total = f"{round(self.earned, 2):g} of {self.weight:g}"
        return "; ".join([*map(str, self.parts), *[f"in all {total}"] * (self.percent is not None)])


def finals(record: Record, everyone: list[Submission]) -> dict[str, Final]:
    """For everyone who has handed something in, or is on the roster."""
    term, points, deadlines = record.term, sheets.points(record.db), Deadlines(record)
    work = {(one.student, one.lesson): one for one in everyone}
    # A stray may have come weeks early, so it is no sign that its lesson has been collected.
    begun = {one.lesson for one in everyone if not one.attempt or one.attempt.fit != STRAY}
    unowned = {attempt.lesson for attempts in held(record) for attempt in attempts}

    def missing(student: str, lesson: str) -> tuple[float | None, str]:
        due = deadlines.due(student, lesson)
        if lesson not in begun:
            return None, "not graded yet"
        if (student, "") in work:
            return None, "a file that could not be read may be this lesson"
        if unowned & {lesson, ""} or deadlines.doubts(lesson):
            return None, "none found, but the instructor has a file or an extension to settle"
        if due and due > datetime.now(UTC):
            return None, "not due yet"
        return (0, "not handed in, which counts as 0") if term.missing_is_zero else (None, "not handed in")

    def part(student: str, lesson: str) -> Part:
        most = sum(points[lesson].values())
        weight, one = term.weights.get(number_of(lesson), most), work.get((student, lesson))
        if deadlines.excused(student, lesson) or not most or not weight:
            return Part(lesson, 0, most, None, "excused" if most and weight else "doesn't count")
        if term.weights and number_of(lesson) not in term.weights:  # it has just been added
            return Part(lesson, weight, most, None, "has no weight yet")
        if not one:
            return Part(lesson, weight, most, *missing(student, lesson))
        if one.status != GRADED:
            return Part(lesson, weight, most, None, one.status)
        seat = record.seats.get(seat_key(student, lesson))
        remark = "flagged late, with no penalty" if one.attempt and one.attempt.last_seen.late else ""
        remark = (
            f"after a late penalty of {one.penalty:g}"
            if one.penalty
            else remark * bool(seat and seat.untimed)
        )
        return Part(lesson, weight, most, one.total, remark)

    names = {key: person.name for key, person in record.people.items() if person.enrolled}
    names |= {one.student: one.name for one in everyone}
    lessons = sorted(sheets.lessons(record.db))
    return {key: Final(key, names[key], [part(key, lesson) for lesson in lessons]) for key in sorted(names)}

"""What the record keeps about shared marking. A verdict is never changed or removed."""

from collections import defaultdict
from dataclasses import dataclass, field

from course.record.facts import Seat, short_digest
from course.record.store import Record, Table, seat_key


@dataclass
class Team:
    markers: list[str] = field(default_factory=list)
    shared: int = 4  # memos that go to all of them


@dataclass
class Question:
    """One mark that a person is asked for. Its label is random, so a page says nothing of whose it is."""

    lesson: str
    cell: str
    attempts: list[str]  # more than one for a group
    answer: str  # the digest of the work that the markers were shown
    rubric: dict[str, int] = field(default_factory=dict)  # each criterion's top level
    markers: list[str] = field(default_factory=list)
    shared: bool = False


@dataclass
class Verdict:
    label: str
    marker: str
    levels: dict[str, int]
    tops: dict[str, int]
    comment: str
    time: int  # of the marker's last change to it, in milliseconds

    @property
    def key(self) -> str:
        return short_digest(self.label, self.marker, sorted(self.levels.items()), self.comment, self.time)

    def score(self, points: float) -> float:
        return round(points * sum(self.levels.values()) / max(sum(self.tops.values()), 1), 2)


@dataclass
class Entry:
    """A question's place in the gradebook as it was last seen, by which a change in Formgrader is known."""

    scores: list[float] = field(default_factory=list)  # none if blank; several if a group's members differ
    comment: str = ""  # the part of it that came from the markers
    decided: bool = False  # by the instructor, who then knew of the verdicts that are `weighed`
    weighed: list[str] = field(default_factory=list)


class Ledger:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.questions = Table(record, "question", Question)  # by label
        self.verdicts = Table(record, "verdict", Verdict)  # by key
        self.entries = Table(record, "entry", Entry)  # by label
        self.teams = Table(record, "team", Team)  # by lesson

    def latest(self) -> dict[str, dict[str, Verdict]]:
        """Each marker's last word, by label and then by marker, whatever order their files came in."""
        latest: dict[str, dict[str, Verdict]] = defaultdict(dict)
        for verdict in sorted(self.verdicts.values(), key=lambda one: (one.marker, one.time, one.key)):
            latest[verdict.label][verdict.marker] = verdict
        return latest

    def seats(self, question: Question) -> list[Seat]:
        """The seats of whoever's work it is now, whichever attempt they hold."""
        students = {student for id in question.attempts for student in self.record.owners.get(id, [])}
        found = (self.record.seats.get(seat_key(student, question.lesson)) for student in sorted(students))
        return [seat for seat in found if seat and not seat.reason]

    def answer(self, seat: Seat, cell: str) -> str:
        attempt = self.record.attempts[seat.attempt]
        return self.record.results[attempt.notebook].answers.get(cell, attempt.digest)

    def current(self, question: Question) -> list[Seat]:
        """Those of its seats that still hold the answer which the markers were shown."""
        return [seat for seat in self.seats(question) if self.answer(seat, question.cell) == question.answer]

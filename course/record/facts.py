"""What the record keeps."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime

from course.lms.sender import Claim
from course.notebooks.outcomes import Note, Outcome

# How a notebook's lesson fits the assignment that it came with.
STRAY, SHARED, OWN = 0, 1, 2


def short_digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode(errors="replace")).hexdigest()[:16]


@dataclass
class Sighting:
    """One appearance of an attempt in a download."""

    source: str  # the download's name
    entry: str  # the file's path in it
    saved: str  # the file's time there, which needn't be when it was handed in
    fetched: tuple[str, float] = ("", 0)  # the download's own age: its newest file's time, then its own
    fit: int = OWN
    late: bool = False  # by the LMS's flag
    notes: list[Note] = field(default_factory=list)


@dataclass
class Attempt:
    """One file, handed in for one lesson. With a `fault` it can't be graded, and `lesson` may be ""."""

    claim: Claim
    lesson: str
    file: str
    digest: str  # of its bytes; "" if there are none to keep
    sequence: int = 0
    handed_in: str = ""  # as in `Sender`: "" unless the download says when
    fault: str = ""
    worked: bool = False
    seen: dict[str, Sighting] = field(default_factory=dict)  # by the download's digest

    @property
    def id(self) -> str:
        claim = self.claim
        who = claim.lms, claim.id, claim.name, claim.scope
        return short_digest(who, self.lesson, self.digest or self.file, self.sequence, self.handed_in)

    @property
    def label(self) -> str:
        """As much of its id as the instructor has to type."""
        return self.id[:6]

    @property
    def notebook(self) -> str:
        """The key of its result. Identical files share one."""
        return f"{self.lesson}-{self.digest[:32]}"

    @property
    def last_seen(self) -> Sighting:
        return max(
            self.seen.values(), key=lambda sighting: (sighting.saved, sighting.fetched, sighting.entry)
        )

    @property
    def fit(self) -> int:
        return max(sighting.fit for sighting in self.seen.values())

    @property
    def when(self) -> datetime:
        """The best evidence of its time, on this machine's clock. Only for putting attempts in order."""
        time = datetime.fromisoformat(self.handed_in or self.last_seen.saved)
        return time.astimezone().replace(tzinfo=None) if time.tzinfo else time


@dataclass
class Result:
    """What running a notebook found. With a `reason` it was not graded."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by test cell
    answers: dict[str, str] = field(default_factory=dict)  # a digest of the work behind each cell
    notes: list[Note] = field(default_factory=list)
    marked_id: str = ""
    reason: str = ""
    refused: bool = False  # the reason lies in the notebook, so it is as good as unreadable
    tests: str = ""  # a digest of the tests that ran; "" if the result stands whatever they now are
    stopped_by: str = ""  # the limits, if any cell ran into them
    run: str = ""  # differs each time that the notebook is run


@dataclass(frozen=True)
class HandMark:
    score: float | None = None
    extra: float | None = None
    unconfirmed: bool = False


@dataclass
class Marking:
    """What people and nbgrader's own commands have added to an attempt, by cell."""

    marks: dict[str, HandMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float | None = None
    flagged: bool = False
    extension: str | None = None  # as nbgrader stores it


@dataclass
class Person:
    """A student. `key` is their id in grades.csv and nbgrader, and `claims[0]` what first made them known."""

    claims: list[Claim]
    name: str = ""
    key: str = ""
    groups: list[tuple[str, str]] = field(default_factory=list)  # the lesson ("" for all), and its name
    listed: bool = False  # on a roster
    enrolled: bool = False  # on the newest one


@dataclass
class Decision:
    """The instructor's word on whose a claim's files are. With no `students`, they are set aside."""

    claim: Claim
    students: list[Claim]
    attempt: str = ""  # the id of the only attempt that it is about, if it isn't about them all


@dataclass
class Pick:
    """The instructor's word that an attempt counts, given when there were these."""

    among: list[str]


@dataclass
class Seat:
    """The attempt that counts for a student and lesson, as it was last put before Formgrader."""

    student: str
    lesson: str
    attempt: str
    marking: str  # the key under which its `Marking` is kept
    run: str = ""
    auto: dict[str, float | None] = field(default_factory=dict)  # the automatic scores that were written
    reason: str = ""  # why it is not graded
    notes: list[Note] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)  # for the instructor alone
    in_doubt: bool = False  # its mark may not be exported until the instructor picks an attempt
    earlier_comments: dict[str, list[str]] = field(default_factory=dict)  # on other attempts, by exercise
    scores: dict[str, float | None] = field(default_factory=dict)  # as last reported, by exercise
    timestamp: str | None = None  # these three are what nbgrader was given by the term's settings
    extension: str | None = None
    penalty: float | None = None
    untimed: bool = False  # it has a deadline, but nothing says when it came


@dataclass(frozen=True)
class Change:
    time: str
    who: str
    lesson: str
    old: str
    new: str
    reason: str

    def __str__(self) -> str:
        return f"{self.who}, {self.lesson}: {self.old} -> {self.new}, since {self.reason}."

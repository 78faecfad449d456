"""The class as a whole: what awaits the instructor, what to teach again, and how each exercise went."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from course.marking.copying import copied
from course.marking.overview import overview
from course.notebooks.outcomes import NOT_STARTED, STOPPED
from course.pages.feedback import line_for
from course.pages.notebooks import Titles
from course.pages.rendering import render
from course.record.deadlines import Deadlines, untimed
from course.record.final import Final
from course.record.ids import called
from course.record.standing import GRADED, NEEDS_MARKING, NOT_GRADED, Mark, Submission, absent
from course.record.store import Record
from course.record.waiting import held_files, waiting_for

# Diagnoses that any exercise can give. They say that the code went wrong, not which idea did.
SLIPS = {"other", "error", "shape", "no-return", "not-a-function", "changes-input"}


@dataclass(frozen=True)
class Misconception:
    """The students who were given one diagnosis in one exercise, and what most of them were told."""

    exercise: str
    diagnosis: str
    message: str
    students: list[str]
    out_of: int
    is_slip: bool


@dataclass(frozen=True)
class Tally:
    """One exercise across the submissions that were graded."""

    exercise: str
    manual: bool
    points: float
    mean: float | None
    counts: Counter[str]  # "full", "lost", "blank" and "waiting"
    misconceptions: list[Misconception]


@dataclass(frozen=True)
class LessonReport:
    stem: str
    handed_in: list[Submission]
    graded: list[Submission]
    tallies: list[Tally]
    absent: list[str]

    @property
    def waiting(self) -> dict[str, list[Submission]]:
        return waiting_for(self.handed_in)

    @property
    def mean(self) -> float | None:
        scores = [
            score for submission in self.graded if (score := submission.score(manual=False)) is not None
        ]
        return mean(scores) if scores else None


def lesson_report(stem: str, handed_in: list[Submission], absent: Sequence[str] = ()) -> LessonReport:
    """A submission that was not graded counts towards nothing: it is no zero."""
    graded = [submission for submission in handed_in if submission.status in (GRADED, NEEDS_MARKING)]
    names = [submission.name or submission.student for submission in graded]
    by_exercise = zip(*(submission.marks for submission in graded), strict=True)
    return LessonReport(
        stem, handed_in, graded, [_tally(marks, names) for marks in by_exercise], list(absent)
    )


def _tally(marks: tuple[Mark, ...], names: list[str]) -> Tally:
    first, standings = marks[0], list(map(_standing, marks))
    told = defaultdict(list)
    for name, mark, standing in zip(names, marks, standings, strict=True):
        if standing == "lost" and mark.outcome.diagnosis:
            told[mark.outcome.diagnosis].append((name, mark.outcome))
    misconceptions = [
        Misconception(
            first.exercise,
            diagnosis,
            Counter(outcome.message for _, outcome in cases).most_common(1)[0][0],
            [name for name, _ in cases],
            len(marks),
            is_slip=diagnosis in SLIPS or cases[0][1].verdict == STOPPED,
        )
        for diagnosis, cases in sorted(told.items(), key=lambda item: -len(item[1]))
    ]
    scores = [mark.score for mark in marks if mark.score is not None and not mark.review]
    average = mean(scores) if scores else None
    return Tally(first.exercise, first.manual, first.points, average, Counter(standings), misconceptions)


def _standing(mark: Mark) -> str:
    if mark.score is None or mark.review:
        return "waiting"
    if line_for(mark).tone == "right":
        return "full"
    return "blank" if mark.outcome.verdict == NOT_STARTED else "lost"


def to_teach_again(lessons: list[LessonReport]) -> list[tuple[str, Misconception]]:
    """The misconceptions that two or more students share, with their lessons, the most widely held first."""
    shared = [
        (lesson.stem, found)
        for lesson in lessons
        for tally in lesson.tallies
        for found in tally.misconceptions
        if not found.is_slip and len(found.students) > 1
    ]
    return sorted(shared, key=lambda pair: -len(pair[1].students) / pair[1].out_of)


def report_page(
    record: Record, everyone: list[Submission], titles: dict[str, Titles], finals: dict[str, Final]
) -> str:
    by_lesson = defaultdict(list)
    for submission in everyone:
        by_lesson[submission.lesson].append(submission)
    lessons = [
        lesson_report(stem, handed_in, [called(record.people[student]) for student in absent(record, stem)])
        for stem, handed_in in by_lesson.items()
        if stem
    ]
    flagged = [submission for submission in everyone if submission.attention]
    deadlines = Deadlines(record)
    return render(
        "report.html",
        flagged=sorted(flagged, key=lambda submission: submission.status != NOT_GRADED),
        held=held_files(record),
        changes=list(record.changes.values())[::-1],
        marking=overview(record),
        copied=copied(record),
        teach=to_teach_again(lessons),
        lessons=lessons,
        titles=titles,
        unfollowed=deadlines.doubts(),
        due={stem: record.term.in_words(time) for stem, time in deadlines.dates.items()},
        untimed={lesson.stem: untimed(record, lesson.stem) for lesson in lessons},
        finals=list(finals.values()),
    )

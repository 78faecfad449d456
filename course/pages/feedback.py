"""One student's page: each mark, why it was lost, and what the instructor said."""

from dataclasses import dataclass
from pathlib import Path

from course.notebooks.outcomes import NOT_STARTED, RIGHT, STOPPED
from course.pages.notebooks import Titles, answers
from course.pages.rendering import render
from course.record.standing import NOT_GRADED, Mark, Submission


@dataclass(frozen=True)
class Line:
    """One exercise. `tone` is "right", "wrong" or "waiting"."""

    mark: Mark
    tone: str
    verdict: str
    message: str = ""


def line_for(mark: Mark) -> Line:
    """What to say of a mark. Where a person has changed a test's score, the person's word stands."""
    if mark.score is None:
        return Line(mark, "waiting", "Not marked yet")
    if mark.review:
        return Line(mark, "waiting", "To be confirmed", "Your answer changed after this was marked.")
    full, verdict = mark.score >= mark.points, mark.outcome.verdict
    tone = "right" if full else "wrong"
    if mark.manual:
        return Line(mark, "right" if full else "waiting", "Marked by hand")
    if not verdict:  # stock nbgrader keeps no diagnosis
        return Line(mark, tone, "Right" if full else "Not right")
    if mark.points and full != (verdict == RIGHT):
        return Line(mark, tone, "Changed by your marker")
    if verdict == RIGHT:
        return Line(mark, "right", "Right", mark.outcome.message)
    if verdict == NOT_STARTED:
        return Line(mark, "wrong", "Not started")
    return Line(mark, "wrong", "Stopped" if verdict == STOPPED else "Not right", mark.outcome.message)


def feedback_page(classroom: Path, work: list[Submission], titles: dict[str, Titles]) -> str:
    """The page of the student whose submissions these are."""
    lessons = []
    for submission in work:
        lines = [] if submission.status == NOT_GRADED else list(map(line_for, submission.marks))
        shown = {line.mark.exercise for line in lines if _worth_showing(line)}
        written = answers(classroom, submission.student, submission.lesson) if shown else {}
        lessons.append((submission, lines, {name: text for name, text in written.items() if name in shown}))
    name = next((submission.name for submission in work if submission.name), work[0].student)
    return render("feedback.html", name=name, lessons=lessons, titles=titles)


def _worth_showing(line: Line) -> bool:
    """Whether the student would want their answer beside this line."""
    mark = line.mark
    return mark.manual or bool(mark.comment) or (line.tone != "right" and mark.outcome.verdict != NOT_STARTED)

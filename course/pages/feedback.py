"""One student's page: each mark, why it was lost, and what the instructor said."""

from dataclasses import dataclass
from pathlib import Path

from nbformat import v4

from course.notebooks.outcomes import FOR_A_PERSON, NOT_STARTED, RIGHT, STOPPED
from course.pages.notebooks import Titles, answers
from course.pages.rendering import render
from course.record.final import Final
from course.record.sheets import in_order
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
        return Line(mark, "waiting", "Not marked yet", mark.outcome.message)
    if mark.review:
        return Line(mark, "waiting", "To be confirmed", "Your marker has yet to confirm this mark.")
    full, verdict = mark.score >= mark.points, mark.outcome.verdict
    tone = "right" if full else "wrong"
    if mark.manual or verdict == FOR_A_PERSON:
        return Line(mark, "right" if full else "waiting", "Marked by hand")
    if not verdict:  # stock nbgrader keeps no diagnosis
        return Line(mark, tone, "Right" if full else "Partly right" if mark.score else "Not right")
    if mark.score != (mark.points if verdict == RIGHT else 0):
        return Line(mark, "right" if full else "waiting", "Changed by your marker")
    if verdict == RIGHT:
        return Line(mark, "right", "Right", mark.outcome.message)
    if verdict == NOT_STARTED:
        return Line(mark, "wrong", "Not started")
    return Line(mark, "wrong", "Stopped" if verdict == STOPPED else "Not right", mark.outcome.message)


def feedback_page(
    classroom: Path,
    work: list[Submission],
    titles: dict[str, Titles],
    final: Final | None = None,
    held: dict[str, str] | None = None,
) -> str:
    """The page of the student whose submissions these are. `held` says until when a lesson stays back."""
    lessons = []
    for submission in work:
        lines = [] if submission.status == NOT_GRADED else list(map(line_for, submission.marks))
        commented = submission.comments.keys() | submission.earlier_comments.keys()
        unmarked = sorted(
            commented - {line.mark.exercise for line in lines}, key=lambda name: in_order(f"-{name}")
        )
        shown = {line.mark.exercise for line in lines if _worth_showing(line)} | submission.comments.keys()
        written = answers(classroom, submission.student, submission.lesson) if shown else {}
        lessons.append(
            (submission, lines, unmarked, {name: written[name] for name in shown & written.keys()})
        )
    return render(
        "feedback.html",
        name=work[0].name or work[0].student,
        lessons=lessons,
        titles=titles,
        final=final,
        held=held or {},
    )


def as_notebook(page: str) -> str:
    """The page as one line of HTML in a Markdown cell, so that nothing in it is read as Markdown or maths."""
    body = page.partition("<main>")[2].rpartition("</main>")[0]
    body = body.replace('<div class="line', '<hr><div class="line')  # a notebook takes no style sheet
    line = body.translate({ord(letter): f"&#{ord(letter)};" for letter in "\n\r$\\`@"})
    cells = [
        v4.new_markdown_cell("*This is your feedback. Do not save it over your own notebook.*", id="note"),
        v4.new_markdown_cell(f'<div class="tex2jax_ignore mathjax_ignore">{line}</div>', id="feedback"),
    ]
    return v4.writes(v4.new_notebook(cells=cells))


def _worth_showing(line: Line) -> bool:
    """Whether the student would want their answer beside this line."""
    mark = line.mark
    return mark.manual or (line.tone != "right" and mark.outcome.verdict != NOT_STARTED)

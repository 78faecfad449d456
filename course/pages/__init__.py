"""What a grading run leaves for people to read: a feedback page for each student, and a class report."""

from collections import defaultdict
from pathlib import Path

from course.lms.folders import SECRET, TIMESTAMP
from course.notebooks.files import write
from course.pages.feedback import feedback_page
from course.pages.notebooks import Titles, titles
from course.pages.report import report_page
from course.record.copies import in_nbgrader
from course.record.standing import Submission
from course.record.store import Record


def write_pages(record: Record, everyone: list[Submission]) -> None:
    """Write `report.html` and `feedback/<student>.html`."""
    classroom = record.classroom
    names = {lesson: titles(classroom, lesson) for lesson in {entry.lesson for entry in everyone}}
    by_student: dict[str, list[Submission]] = defaultdict(list)
    for submission in everyone:
        by_student[submission.student].append(submission)
        _for_the_exchange(classroom, submission, names)
    for page in classroom.glob("feedback/*.html"):
        if page.stem not in by_student and b"<title>Feedback for" in page.read_bytes():
            page.unlink()  # its work is now someone else's, or nobody's
    for student, work in by_student.items():
        write(classroom / "feedback" / f"{student}.html", feedback_page(classroom, work, names))
    write(classroom / "report.html", report_page(record, everyone, names))


def _for_the_exchange(classroom: Path, submission: Submission, names: dict[str, Titles]) -> None:
    """One lesson's page, where nbgrader's Release Feedback looks for it, with what tells it where to go."""
    collected = in_nbgrader(classroom, "submitted", submission.student, submission.lesson).parent
    if submission.attempt and (collected / SECRET).is_file() and (collected / TIMESTAMP).is_file():
        page = in_nbgrader(classroom, "feedback", submission.student, submission.lesson).with_suffix(".html")
        write(page, feedback_page(classroom, [submission], names))
        for name in (SECRET, TIMESTAMP):
            write(page.with_name(name), (collected / name).read_bytes())

"""What a grading run leaves for people to read: a feedback page for each student, and a class report."""

from collections import defaultdict
from pathlib import Path

from course.notebooks.files import write
from course.pages.feedback import feedback_page
from course.pages.notebooks import titles
from course.pages.report import report_page
from course.record.standing import Submission, submissions


def write_pages(classroom: Path) -> None:
    """Write `report.html` and `feedback/<student>.html`, with the marks and comments as they now stand."""
    everyone = submissions(classroom)
    names = {lesson: titles(classroom, lesson) for lesson in {entry.lesson for entry in everyone}}
    by_student: dict[str, list[Submission]] = defaultdict(list)
    for submission in everyone:
        by_student[submission.student].append(submission)
    for student, work in by_student.items():
        write(classroom / "feedback" / f"{student}.html", feedback_page(classroom, work, names))
    write(classroom / "report.html", report_page(everyone, names))

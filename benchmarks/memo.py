"""Marking and printing a memo, writing a class's pages, and making the handout."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.timing import Result, seconds, within
from course.commands.handout import handout
from course.notebooks.outcomes import WRONG, Outcome
from course.pages.feedback import feedback_page
from course.pages.report import report_page
from course.record.standing import GRADED, Mark, Submission
from helpers import chart
from helpers.exercises.checking import judge
from helpers.exercises.memo import Memo, memo_html
from helpers.exercises.memo.tomas import tomas_facts

SHORT = Memo(
    title="Use the model, except at the kiosk",
    choice="mix",
    decision="Order from the model, and keep the kiosk on the average.",
    evidence="The model's WAPE is 24% and the baseline's is 34%.",
    reliance="It relies on recent sales.",
    failure="At the kiosk the model's WAPE is 45%, against 40% for the average.",
    rejected="The rule gets 27%.",
    fallback="Go back to the average.",
    owner="The demand planner.",
    trigger="A store's benefit is below 0 for 3 weeks.",
)
FULL_PAGE = replace(SHORT, failure=" ".join([SHORT.failure] * 30))


def _mark(memo: Memo) -> None:
    for number in range(3, 9):
        judge(f"10.{number}", memo)


def _pages(students: int, folder: Path) -> None:
    marks = [Mark(f"1.{n}", False, 2, 0, Outcome(WRONG, f"slip-{n}", "Not so."), "", False) for n in range(6)]
    titles = {f"{lesson:02}": {"": "A lesson"} for lesson in range(12)}
    everyone = []
    for student in map(str, range(students)):
        work = [Submission(student, "", "folder", lesson, GRADED, marks, [], []) for lesson in titles]
        feedback_page(folder, work, titles)
        everyone += work
    report_page(everyone, titles)


def measure() -> Iterator[Result]:
    yield Result("Measure lesson 10's facts, once a kernel", seconds(tomas_facts, repeats=1))
    for name, memo in {"short": SHORT, "full-page": FULL_PAGE}.items():
        yield within(f"All six marks of a {name} memo", seconds(partial(_mark, memo)), 1)
    figure = chart("A figure")
    yield within("A memo's page, with its figure", seconds(lambda: memo_html(FULL_PAGE, figure=figure)), 1)
    with tempfile.TemporaryDirectory() as folder:
        for students in 30, 300:
            task = f"Render the pages of {students} students and 12 lessons, files aside"
            yield Result(task, seconds(partial(_pages, students, Path(folder))))
    yield Result("course handout", seconds(handout))

"""`course export` beside `nbgrader export`, which writes its own table and fills in no gradebook."""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nbgrader.api import Gradebook

from benchmarks.timing import Result, race, seconds
from course.commands.classroom import make_classroom
from helpers.setting import SOLUTIONS

LESSON = "01_beat_the_baseline"


def graded_class(folder: Path, students: int) -> None:
    """A classroom in which every student has made-up marks for one lesson, and an empty Canvas gradebook."""
    make_classroom(folder, [SOLUTIONS / f"{LESSON}.ipynb"])
    # nbgrader's add_submission sets off harmless warnings in SQLAlchemy.
    with warnings.catch_warnings(action="ignore"), Gradebook(f"sqlite:///{folder}/gradebook.db") as gradebook:
        for student in range(1, students + 1):
            gradebook.add_student(str(student))
            for grade in gradebook.add_submission(LESSON, str(student)).notebooks[0].grades:
                grade.auto_score, grade.needs_manual_grade = student % 2, False
        gradebook.db.commit()
    rows = "".join(f"Student {student},{student},\n" for student in range(1, students + 1))
    (folder / "canvas.csv").write_text(f"Student,ID,Lesson 1 (501)\n{rows}", encoding="utf-8")


def measure() -> Iterator[Result]:
    for students in (30, 1000):
        with tempfile.TemporaryDirectory() as folder:
            graded_class(Path(folder), students)
            run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
            ours = partial(run, [sys.executable, "-m", "course", "export", "canvas.csv", "--classroom", "."])
            theirs = partial(run, [sys.executable, "-m", "nbgrader", "export"])
            task = f"course export, {students:,} students"
            yield race(task, seconds(ours), "nbgrader export", seconds(theirs), 2)

"""`course grade`: from an LMS download to grades, feedback and a class report."""

import argparse
import math
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from course.lms import archive
from course.notebooks.lesson import Lesson, kind_of
from course.pages import write_pages
from course.record import standing
from course.record.batch import Batch
from course.record.intake import take_in
from course.record.summary import summary, write_files, write_grades
from course.running import isolation
from course.running.kernels import Conditions
from course.running.options import add_limits, positive
from course.running.workers import local_workers
from course.terminal import Refusal

NO_ISOLATION = """This system can't isolate students' code, which takes Linux 5.13 or later with Landlock.
Their code would run as you: it could read, change or delete any of your files, the solutions and the
gradebook among them, and use the network. docs/grading.md shows how to grade in WSL or a container."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", type=Path, help="an LMS zip, or a folder of <student>/<any name>.ipynb")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="made if there is none")
    add("--force", action="store_true", help="grade unchanged submissions too; manual marks are kept")
    add_limits(parser)
    add("--workers", type=positive, metavar="N", help="how many to run at once (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run the notebooks on this Dask cluster")
    add("--no-isolation", action="store_true", help="let students' code reach your files and the network")
    add("--no-fork", action="store_true", help="start each kernel anew, as on macOS and Windows")


def run(arguments: argparse.Namespace) -> int:
    download, classroom = arguments.submissions, arguments.classroom
    if classroom.resolve().is_relative_to(download.resolve()):
        raise Refusal(f"The classroom would be inside {download}. Give --classroom a folder outside it.")
    if download.resolve().is_relative_to(classroom.resolve() / "autograded"):
        raise Refusal(f"{download} holds the grader's own copies. Give the notebooks as they were handed in.")
    conditions = Conditions(
        arguments.timeout,
        arguments.memory,
        isolate=_isolate(arguments),
        fork=not arguments.no_fork,
        private=(str(classroom.resolve()), str(download.resolve())),
    )
    with archive.entries(download) as entries:
        if all(entry.litter for entry in entries):
            raise Refusal(f"{download} holds no submissions.")
        with _lock(classroom):
            lessons = _lessons(classroom)
            intake = take_in(entries, "" if download.is_dir() else download.stem, lessons)
            workers = math.ceil(arguments.workers or local_workers(conditions))
            batch = Batch(classroom, download, lessons, conditions)
            fresh = batch.grade(intake, workers, arguments.scheduler, arguments.force)
            everyone = standing.submissions(classroom)
            write_grades(classroom, everyone)
            write_files(classroom, intake)
            write_pages(classroom)
    print(summary(classroom, everyone, intake, fresh))
    return 0


def _isolate(arguments: argparse.Namespace) -> bool:
    if arguments.no_isolation:
        return False
    if arguments.scheduler or isolation.landlock_version():  # each worker of a cluster checks for itself
        return True
    if not sys.stdin.isatty():
        raise Refusal(f"{NO_ISOLATION}\nTo grade here all the same, add --no-isolation.")
    try:
        agreed = input(f"{NO_ISOLATION}\nGrade here all the same? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        agreed = False
    if not agreed:
        raise Refusal("Nothing was graded.")
    return False


def _lock(classroom: Path) -> AbstractContextManager:
    """The operating system lets go of the lock if the run is killed."""
    classroom.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(classroom / ".grade.lock").acquire(timeout=0)
    except Timeout as error:
        raise Refusal(f"Another `course grade` is working in {classroom}. Wait for it to end.") from error


def _lessons(classroom: Path) -> dict[str, Lesson]:
    unfinished = classroom / ".unfinished"
    if unfinished.exists() or not (classroom / "gradebook.db").exists():
        from course.commands.classroom import make_classroom

        unfinished.touch()
        make_classroom(classroom)
        unfinished.unlink()
    lessons = {}
    for stem, points in standing.points(classroom).items():
        paths = [classroom / folder / stem / f"{stem}.ipynb" for folder in ("source", "release")]
        if not all(path.is_file() for path in paths):
            raise Refusal(f"{classroom} lacks the source or release of {stem}. Run `course classroom` again.")
        lesson = Lesson.load(*paths)
        if "setup" not in lesson.cells:  # one of the instructor's own assignments, for stock nbgrader
            continue
        marked = {name for name in lesson.cells if kind_of(name) in ("test", "manual")}
        if marked != points.keys() or {name for name in marked if kind_of(name) == "test"} != {*lesson.tests}:
            raise Refusal(f"{paths[0]} has changed its exercises: run `nbgrader generate_assignment` on it.")
        lessons[stem] = lesson
    return lessons

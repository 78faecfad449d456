"""`course grade`: from an LMS download to grades, feedback and a class report."""

import argparse
import math
import sys
from contextlib import ExitStack
from pathlib import Path

from course.classroom.editing import publish
from course.classroom.folder import lock
from course.classroom.migration import migrate
from course.lms import archive
from course.lms.sender import FOLDER
from course.notebooks.lesson import Lesson, kind_of
from course.record import sheets
from course.record.batch import Batch, keep
from course.record.deadlines import require_followed
from course.record.intake import NO_LESSON, Intake, take_in
from course.record.store import Record
from course.record.summary import summary, write_files
from course.record.upkeep import up_to_date
from course.running import isolation
from course.running.kernels import Conditions
from course.running.options import add_limits, positive
from course.running.workers import local_workers
from course.terminal import Refusal

NO_ISOLATION = """This system can't isolate students' code, which takes Linux 5.13 or later with Landlock.
Their code would run as you: it could read, change or delete any of your files, the solutions and the
gradebook among them, and use the network. docs/running.md shows how to grade in WSL or a container."""
OUTPUTS = {
    "grades.csv": "scores, and every repair",
    "final.csv": "final marks, with their working",
    "files.csv": "what became of each file of the latest download",
    "report.html": "the class as a whole",
    "feedback": "a page for each student",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "submissions",
        nargs="?",
        type=Path,
        help="an LMS zip, or a folder of <student>/<any name>.ipynb; leave it out to take in only new hand marks",
    )
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="made if there is none")
    add("--force", action="store_true", help="grade unchanged submissions too; manual marks are kept")
    add_limits(parser)
    add("--workers", type=positive, metavar="N", help="how many to run at once (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run the notebooks on this Dask cluster")
    add("--no-isolation", action="store_true", help="let students' code reach your files and the network")
    add("--no-fork", action="store_true", help="start each kernel anew, as on macOS and Windows")


def run(arguments: argparse.Namespace) -> int:
    download, classroom = arguments.submissions, arguments.classroom
    _check_places(download, classroom)
    with ExitStack() as stack:
        entries = stack.enter_context(archive.entries(download)) if download else []
        if download and all(entry.litter for entry in entries):
            raise Refusal(f"{download} holds no submissions.")
        conditions = _conditions(arguments) if download else None  # it may ask, so before anything is made
        stack.enter_context(lock(classroom))
        _prepare(classroom)
        record = stack.enter_context(up_to_date(classroom))
        require_followed(record)
        lessons = lessons_of(record)
        intake = take_in(entries, download or classroom, lessons)
        _refuse_another_lesson(intake, download or classroom, lessons)
        ids, new = keep(record, intake, download or classroom)
        asked = {id for theirs in ids.values() for id in theirs} if download else set(record.attempts)
        batch = Batch(record, lessons, limits=f"{arguments.timeout:g} s, {arguments.memory:g} GB")
        if due := batch.due(asked, arguments.force):
            conditions = conditions or _conditions(arguments)
            batch.grade(
                due,
                conditions,
                math.ceil(arguments.workers or local_workers(conditions)),
                arguments.scheduler,
            )
        settled = publish(record)
        if download:
            write_files(record, entries, intake, ids)
        attempts = [record.attempts[id] for id in asked]
        print(*summary(record, settled.everyone, settled.changes, attempts, intake.unclaimed), sep="\n")
    if old := len(intake.attempts) - len(ids):
        print(f"{old} ignored, as handed in for an earlier term.")
    fresh = sum(attempt.id in new or attempt.notebook in batch.changed for attempt in attempts)
    print(f"{fresh} new or changed, {len(attempts) - fresh} unchanged.\n")
    for name, what in OUTPUTS.items():
        print(f"{classroom / name!s:{len(str(classroom / 'report.html'))}}  {what}")
    return 0


def _check_places(download: Path | None, classroom: Path) -> None:
    if download is None:
        if not (classroom / "gradebook.db").is_file():
            raise Refusal(f"{classroom} is not a classroom yet. Give the download to grade, or --classroom.")
    elif classroom.resolve().is_relative_to(download.resolve()):
        raise Refusal(f"The classroom would be inside {download}. Give --classroom a folder outside it.")
    elif any(
        download.resolve().is_relative_to(classroom.resolve() / own) for own in ("autograded", "attempts")
    ):
        raise Refusal(f"{download} holds the grader's own copies. Give the notebooks as they were handed in.")


def _refuse_another_lesson(intake: Intake, download: Path, lessons: dict[str, Lesson]) -> None:
    """Or one earlier notebook among them would make it that lesson's assignment, and replace a mark."""
    attempts = [one for theirs in intake.attempts.values() for one in theirs if one.claim.lms != FOLDER]
    known = {one.claim for one in attempts if not one.fault}
    unknown = {one.claim for one in attempts if one.fault == NO_LESSON} - known
    if len(unknown) > max(len(known), 2):
        raise Refusal(
            f"Most notebooks in {download} are for none of this classroom's lessons: {', '.join(sorted(lessons))}. "
            "If it is the right download, add its lesson to term.yaml, and run `course classroom`. "
            "Nothing was graded."
        )


def _conditions(arguments: argparse.Namespace) -> Conditions:
    private = tuple(str(path.resolve()) for path in (arguments.classroom, arguments.submissions) if path)
    isolate, fork = _isolate(arguments), not arguments.no_fork
    return Conditions(arguments.timeout, arguments.memory, isolate=isolate, fork=fork, private=private)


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


def _prepare(classroom: Path) -> None:
    unfinished = classroom / ".unfinished"
    if unfinished.exists() or not (classroom / "gradebook.db").exists():
        from course.commands.classroom import make_classroom

        unfinished.touch()
        make_classroom(classroom)
        unfinished.unlink()
    for note in migrate(classroom):
        print(note)


def lessons_of(record: Record) -> dict[str, Lesson]:
    classroom, lessons = record.classroom, {}
    for stem, points in sheets.points(record.db).items():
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

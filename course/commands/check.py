"""`course check`: run a learner's notebook as the grader will, with the visible tests only."""

import argparse
import textwrap
from datetime import datetime
from pathlib import Path

from course.lms.archive import Unreadable
from course.notebooks.files import graded, located
from course.notebooks.lesson import Lesson, kind_of, recognise
from course.notebooks.outcomes import (
    FOR_A_PERSON,
    NOT_STARTED,
    OLDER_COPY,
    RIGHT,
    WRONG,
    exercise_of,
    sentence,
)
from course.notebooks.reading import read_notebook
from course.notebooks.rebuild import Rebuilt, rebuild
from course.notebooks.term import objection
from course.running import isolation
from course.running.kernels import Conditions
from course.running.options import add_limits
from course.running.submission import Run, job_for
from course.running.workers import local_workers, run_all
from course.terminal import Refusal, printable
from helpers import setting

WORDS = {WRONG: "Not yet", FOR_A_PERSON: "Not checked"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks", nargs="+", type=Path, metavar="NOTEBOOK", help="a saved file, or a lesson's number"
    )
    add_limits(parser)


def run(arguments: argparse.Namespace) -> int:
    lessons = [Lesson.load(path, path) for path in graded(setting.LESSONS)]
    conditions = Conditions(arguments.timeout, arguments.memory, isolate=bool(isolation.landlock_version()))
    read = {path: found for path in map(located, arguments.notebooks) if (found := _read(path, lessons))}
    if not read:
        raise Refusal("There is nothing to check. Give the notebook of a lesson that you worked in.")
    jobs = [(path, job_for(rebuilt.cells, lesson)) for path, (lesson, rebuilt, _) in read.items()]
    with run_all(jobs, conditions, local_workers(conditions)) as results:
        runs = dict(results)
    passed = [_report(path, *read[path], runs[path]) for path in read]
    return 0 if all(passed) else 1


def _read(path: Path, lessons: list[Lesson]) -> tuple[Lesson, Rebuilt, str] | None:
    try:
        notebook = read_notebook(path.read_bytes())
    except Unreadable as fault:
        raise Refusal(f"{path} {fault}.") from fault
    if not (found := recognise(notebook, lessons)):
        print(f"{printable(str(path))} has no graded exercise of this course.\n")
        return None
    return found[0], rebuild(notebook, found[0]), objection(notebook, found[0].master)


def _report(path: Path, lesson: Lesson, rebuilt: Rebuilt, objected: str, run: Run) -> bool:
    saved = datetime.fromtimestamp(path.stat().st_mtime)
    print(f"{printable(str(path))}, as saved at {saved:%H:%M on %d %B}. Changes since then are not checked.")
    if run.reason:
        _line("", run.reason)
        return False
    right = 0
    for test in lesson.tests:
        outcome = run.outcomes[test]
        right += outcome.verdict == RIGHT
        verdict = WORDS.get(outcome.verdict, outcome.verdict.capitalize())
        if outcome.verdict == RIGHT and test in run.sealed:
            verdict = "Recorded: it has the right form, and is marked when you hand it in"
        explained = outcome.verdict not in (RIGHT, NOT_STARTED)
        _line(exercise_of(test), f"{verdict}. {outcome.message if explained else ''}")
    for name in lesson.work:
        if kind_of(name) == "manual":
            _line(exercise_of(name), "A person marks this one.")
    for note in rebuilt.notes + run.notes:
        _line("Note", note.text)
    if any(outcome.diagnosis == OLDER_COPY for outcome in run.outcomes.values()):
        _line("Note", "`course repair` adds the new exercises to it, and keeps your answers.")
    if objected:
        _line("Note", f"A class's grader would not grade it. {sentence(objected)}")
    print(f"  {right} of {len(lesson.tests)} pass.\n")
    return right == len(lesson.tests)


def _line(label: str, text: str) -> None:
    print(textwrap.fill(printable(text), 100, initial_indent=f"  {label:6}", subsequent_indent=" " * 8))

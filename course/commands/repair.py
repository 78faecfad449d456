"""`course repair`: put the lesson's own cells back, in their newest form, around the learner's work."""

import argparse
from pathlib import Path

from course.lms.archive import Unreadable
from course.notebooks.files import located
from course.notebooks.lesson import Lesson
from course.notebooks.reading import read_notebook
from course.notebooks.repairing import lesson_of, repair
from course.terminal import Refusal, printable
from helpers import setting


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks", nargs="+", type=Path, metavar="NOTEBOOK", help="a saved file, or a lesson's number"
    )


def run(arguments: argparse.Namespace) -> int:
    lessons = [Lesson.load(path, path) for path in sorted(setting.LESSONS.glob("*.ipynb"))]
    left = []
    for path in list(map(located, arguments.notebooks)):
        if path.resolve().parent in (setting.LESSONS, setting.SOLUTIONS):
            left.append(f"{path} is the course's own copy, which `course build` makes.")
            continue
        try:
            lesson = lesson_of(read_notebook(path.read_bytes()), lessons)
        except Unreadable as fault:
            left.append(f"{path} {fault}, so it is left as it is.")
        else:
            print(*map(printable, repair(path, lesson)), sep="\n")
    if len(left) < len(arguments.notebooks):
        print("If it is open in JupyterLab, choose File > Reload Notebook from Disk.")
    if left:
        raise Refusal("\n".join(map(printable, left)))
    return 0

"""`course classroom`: a standard nbgrader course folder, on which stock nbgrader and Formgrader work."""

import argparse
import contextlib
import logging
from pathlib import Path

import nbformat
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

from course.notebooks.files import graded, require_solutions, write
from course.notebooks.term import set_term, term_of
from course.terminal import Refusal
from helpers.exercises.authoring import PLACEHOLDER
from helpers.setting import SOLUTIONS

CONFIG = f'''\
"""nbgrader's settings for this class. `course classroom` never overwrites this file."""

import os

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "explaining-models"
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
c.ClearSolutions.code_stub = {{"python": "{PLACEHOLDER}"}}
c.ClearSolutions.text_stub = "*Your answer goes here.*"
c.Execute.timeout = 180  # seconds a cell: a slow answer can still be right
'''


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default="classroom", type=Path, metavar="DIR", help="default: classroom"
    )
    parser.add_argument(
        "--term", metavar="NAME", help="a name, such as spring-2027, that changes every case in lesson 12"
    )


def run(arguments: argparse.Namespace) -> int:
    added = make_classroom(arguments.folder)
    if arguments.term is not None:
        change_term(arguments.folder.expanduser().resolve(), arguments.term)
    print(f"{arguments.folder} is ready: {len(added)} lessons added. Run nbgrader from inside that folder.")
    return 0


def change_term(folder: Path, term: str) -> None:
    """Set the term of each lesson that has one, unless work has already been graded under another."""
    for source in sorted(folder.glob("source/*/*.ipynb")):
        master = nbformat.read(source, 4)
        if term_of(master) in (None, term):
            continue
        if any(folder.glob(f"autograded/*/{source.stem}")):
            raise Refusal(
                f"{source.stem} has been graded under another term. Make a new classroom for {term}."
            )
        set_term(master, term)
        (folder / "release" / source.stem / source.name).unlink(missing_ok=True)
        write(source, nbformat.writes(master) + "\n")
        release(folder, source.stem)


def make_classroom(folder: Path, masters: list[Path] | None = None) -> list[str]:
    """Add each lesson that the folder lacks, and return their names. Nothing already there is changed."""
    if masters is None:
        require_solutions(SOLUTIONS)
        masters = graded(SOLUTIONS)
    folder = folder.expanduser().resolve()
    if not (folder / "nbgrader_config.py").exists():
        write(folder / "nbgrader_config.py", CONFIG)
    (folder / "submitted").mkdir(exist_ok=True)
    added = []
    for master in masters:
        source = folder / "source" / master.stem / master.name
        if not source.exists():
            write(source, master.read_text(encoding="utf-8"))
        if not (folder / "release" / master.stem / master.name).exists():
            release(folder, master.stem)
            added.append(master.stem)
    return added


def nbgrader_for(folder: Path) -> NbGraderAPI:
    """nbgrader's API, with this classroom's settings."""
    config = PyFileConfigLoader("nbgrader_config.py", str(folder)).load_config()
    return NbGraderAPI(CourseDirectory(config=config), config=config, log_level=logging.ERROR)


def release(folder: Path, lesson: str) -> None:
    """`nbgrader generate_assignment`: enter a lesson's master in the gradebook, and write its release."""
    with contextlib.chdir(folder):
        result = nbgrader_for(folder).generate_assignment(lesson)
    if not result["success"]:
        raise Refusal(f"nbgrader could not release {lesson}:\n{result.get('log') or result['error']}")

"""`nbgrader generate_assignment`, made to work on a lesson that already has marks."""

import logging
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from nbformat import NotebookNode, v4
from nbgrader.api import BaseCell, Comment, Grade
from nbgrader.apps import NbGraderAPI
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import capture_log
from traitlets.config import Config, PyFileConfigLoader

from course.classroom.settings import place, read_master
from course.notebooks.files import stamp, write
from course.terminal import Refusal


def nbgrader_for(classroom: Path) -> NbGraderAPI:
    """nbgrader's API, with this classroom's settings."""
    config = _config(classroom)
    return NbGraderAPI(CourseDirectory(config=config), config=config, log_level=logging.ERROR)


def release(classroom: Path, stem: str) -> None:
    """Enter a lesson's master in the gradebook, and write the copy that students get."""
    config = _config(classroom)
    generate = _Generate(CourseDirectory(config=config, assignment_id=stem), config=config, force=True)
    generate.log = logging.Logger("release", logging.ERROR)
    generate.preprocessors = [_KeepMarks if step is SaveCells else step for step in generate.preprocessors]
    if not (result := capture_log(generate))["success"]:
        cause = result.get("log", result["error"]).strip().splitlines()
        said = "\n".join(line for line in cause if not line.startswith((" ", "Traceback")))
        raise Refusal(f"nbgrader could not release {stem}:\n{said}")
    path = place(classroom, "release", stem)
    lesson = read_master(path)
    stamp(lesson)
    write(path, v4.writes(lesson) + "\n")


def _config(classroom: Path) -> Config:
    return PyFileConfigLoader("nbgrader_config.py", str(classroom)).load_config()


def start_gradebook(classroom: Path) -> None:
    """Give a new gradebook its version. nbgrader would run `alembic` for it, which may not be on PATH."""
    with closing(sqlite3.connect(classroom / "gradebook.db", timeout=30)) as database, database:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            database.execute("BEGIN")
            database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
            database.execute("INSERT INTO alembic_version VALUES (?)", [version])


class _Generate(GenerateAssignment):
    def init_notebooks(self) -> None:
        """nbgrader would take the classroom's path for a pattern, and find nothing in `Stats [2027]`."""
        folder = self._format_source(self.coursedir.assignment_id, ".")
        found = sorted(f"{folder}{os.sep}{path.name}" for path in Path(folder).glob("*.ipynb"))
        self.assignments = {folder: found}


class _KeepMarks(SaveCells):
    """nbgrader refuses to add or remove a cell once there are submissions, so that is done for it first."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        gradebook, where = self.gradebook, (self.notebook_id, self.assignment_id)
        for notebook in gradebook.find_assignment(self.assignment_id).notebooks:
            if notebook.name != self.notebook_id or not notebook.submissions:
                continue
            for cell in notebook.solution_cells:
                if cell.name not in self.new_solution_cells:
                    if any(comment.comment for comment in cell.comments):
                        self.new_solution_cells[cell.name] = {}  # it stays in the gradebook, for its comments
                    else:
                        for row in [*cell.comments, cell]:
                            gradebook.db.delete(row)
            for cell in notebook.source_cells:
                if cell.name not in self.new_source_cells:
                    gradebook.db.delete(cell)
            for name, about in self.new_source_cells.items():
                gradebook.update_or_create_source_cell(name, *where, **about)
            for name, about in self.new_solution_cells.items():
                self._give_each(Comment, gradebook.update_or_create_solution_cell(name, *where, **about))
            for name, about in self.new_grade_cells.items():
                self._give_each(Grade, gradebook.update_or_create_grade_cell(name, *where, **about))
        super()._create_notebook(nb)

    def _give_each(self, kind: type, cell: BaseCell) -> None:
        """Give every submission a blank grade or comment for this cell, unless it has one."""
        database = self.gradebook.db
        has_one = {row.notebook_id for row in (cell.grades if kind is Grade else cell.comments)}
        lacking = [entry.id for entry in cell.notebook.submissions if entry.id not in has_one]
        database.add_all([kind(cell_id=cell.id, notebook_id=entry) for entry in lacking])
        database.commit()

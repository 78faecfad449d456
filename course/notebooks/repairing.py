"""Repair a learner's notebook: the lesson's cells in their newest form, around the learner's own.

`rebuild` tells which cell is which, as it does for the grader. The grader keeps the learner's order and
runs the result. Here the lesson's order is restored, and the result is a notebook to go on working in.
"""

import ast
import copy
import json
import re
import uuid
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from course.lms.archive import Unreadable
from course.notebooks.colab import first_cell_of, for_colab
from course.notebooks.files import GLOSSARY, GOES_ON, back_up, stamp, write
from course.notebooks.lesson import LOCKED, MARKER, WORK, Lesson, kind_of, recognise
from course.notebooks.names import defined, statements
from course.notebooks.ordering import working_order
from course.notebooks.outcomes import exercise_of
from course.notebooks.reading import id_of, read_notebook
from course.notebooks.rebuild import Cell, rebuild
from course.notebooks.term import set_term, term_of
from helpers.setting import LESSONS

Stored = dict[str, Any]  # a cell or a notebook, as its file has it

LEARNERS = (*WORK, "practice")  # the kinds of cell that a learner is meant to write in
YOURS = "Your version of the cell above. Delete it if you do not need it."
VALID_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
LESSONS_ID = re.compile(r"setup$|(answer|test|manual|practice)-\d|[a-z-]+-[0-9a-f]{8}(-\d+)?$")


def lesson_of(notebook: NotebookNode, lessons: list[Lesson]) -> Lesson:
    """The lesson to repair this notebook from. One that names no term takes the notebook's.

    A notebook for Colab stays one, with the first cell that it has.
    """
    named = [lesson for lesson in lessons if lesson.stem == notebook.metadata.course.lesson]
    if not (found := recognise(notebook, lessons) or named):
        raise Unreadable("is not a copy of a lesson")
    lesson, term = found[0], term_of(notebook)
    if term and term_of(lesson.release) == "":
        release = copy.deepcopy(lesson.release)
        set_term(release, term)
        stamp(release)
        lesson = replace(lesson, master=release, release=release)
    if first_cell := first_cell_of(notebook):
        release = for_colab(lesson.release, first_cell, (LESSONS / GLOSSARY).read_text(encoding="utf-8"))
        lesson = replace(lesson, master=release, release=release, made_from=lesson.fingerprint)
    return lesson


def repair(path: Path, lesson: Lesson) -> list[str]:
    """Repair the file, keep a backup if it changes, and return what to tell the learner."""
    data = path.read_bytes()
    stored = json.loads(data)
    work = _Repair(stored["cells"], read_notebook(data), lesson)
    cells = work.arranged()
    before = stored.get("metadata") if isinstance(stored.get("metadata"), dict) else {}
    metadata = lesson.release.metadata | before | {"course": lesson.release.metadata.course}
    if metadata == before and _essence(cells) == _essence(stored["cells"]):
        return [f"{path.name} needs no repair.", *(f"  {note}" for note in work.notes)]
    backup = back_up(path, path.parent)
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    write(path, json.dumps(notebook, indent=1) + "\n")
    return [
        f"{path.name} has been {'updated' if work.outdated else 'repaired'}. Your answers and cells are kept.",
        *(f"  {note}" for note in work.notes),
        f"  The notebook as it was is {backup.relative_to(path.parent)}",
    ]


class _Repair:
    def __init__(self, stored: list[Stored], notebook: NotebookNode, lesson: Lesson) -> None:
        self.stored, self.notebook, self.lesson, self.notes = stored, notebook, lesson, list[str]()
        self.ids = set(lesson.cells)
        rebuilt = rebuild(notebook, lesson).cells
        self.cells = [cell for cell in rebuilt if cell.origin is not None or not (cell.name and cell.given)]
        if fingerprint := notebook.metadata.course.fingerprint:
            self.outdated = fingerprint != lesson.fingerprint
        else:
            self.outdated = any(cell.given and not cell.name for cell in rebuilt)
        self.learners = [cell for cell in self.cells if not cell.given and cell.cell_type == "code"]
        self.defined = frozenset().union(*(defined(cell.source) for cell in self.learners))
        # Of the copies of a cell, the one with its id stands for it. Answers keep their order, so the first does.
        self.found: dict[str, Cell] = {}
        for cell in self.cells:
            has_id = cell.kind not in WORK and id_of(self._stored(cell)) == cell.name
            if cell.name and (has_id or cell.name not in self.found):
                self.found[cell.name] = cell
        self.new = [
            exercise_of(cell.name) for cell in rebuilt if not cell.printed and cell.name in lesson.work
        ]
        if self.new:
            self.notes.append(f"New for you to do: {', '.join(self.new)}.")
        if self.outdated and lesson.made_from:
            self.notes.append("For Colab, replace its first cell with that of one of the newer notebooks.")
        if term_of(notebook) not in (None, term_of(lesson.release)):
            self.notes.append(
                "It is now for another term, so your case has changed. Look at each answer again."
            )

    def arranged(self) -> list[Stored]:
        before, after = self._own_cells()
        planned, fixed = [], {}
        for name, newest in self.lesson.cells.items():
            cell = self.found.get(name) or Cell(name, newest.cell_type, newest.source, given=True)
            is_supplied = newest.cell_type == "code" and (cell.given or cell.kind not in LEARNERS)
            fixed[cell] = newest.source if is_supplied else ""
            planned += [*before[name], cell, *after[name]]
        planned += before[""]
        earlier = {cell for cell in self.cells if cell.given or self._was_a_demonstration(cell)}
        order = working_order(planned, self.cells, fixed, earlier)
        if len(order) > len(planned):
            self.notes.append("Your code uses some that the lesson no longer has there, so that is kept too.")
        if [cell for cell in order if cell in planned] != planned:
            self.notes.append("Some of your cells have moved, so that each follows the code that it needs.")
        cells = []
        for cell in order:
            cells += self._lessons_cell(cell.name) if cell in fixed else [self._own(cell)]
            cells += self._typed_into(cell.name) if cell in fixed and cell.kind in LOCKED else []
        if not self.outdated and (missing := len(self.lesson.cells.keys() - self.found.keys())):
            self.notes.append(f"Cells of the lesson that were missing, and are back: {missing}.")
        return cells

    def _stored(self, cell: Cell) -> Stored:
        return {} if cell.origin is None else self.stored[cell.origin]

    def _was_a_demonstration(self, cell: Cell) -> bool:
        return self.outdated and kind_of(id_of(self._stored(cell))) == "demo"

    def _own_cells(self) -> tuple[dict[str, list[Cell]], dict[str, list[Cell]]]:
        """The learner's own cells, by the lesson's cell that they go before or after.

        They stay above an answer, which may need them. Otherwise they follow the cell that they followed, or
        if the lesson no longer has it, precede the next that it has.
        """
        before, after = (defaultdict[str, list[Cell]](list) for _ in range(2))
        previous, waiting = "", list[Cell]()
        for cell in self.cells:
            retired = cell.given and not cell.name
            if self.found.get(cell.name) is cell or retired:
                if previous and cell.kind not in WORK:
                    after[previous] += waiting
                    waiting = []
                if not retired:
                    before[cell.name], waiting = waiting, []
                previous = cell.name
            elif cell.kind not in LOCKED:
                waiting.append(cell)
        (after if previous else before)[previous] += waiting
        return before, after

    def _typed_into(self, name: str) -> list[Stored]:
        """The learner's versions of a locked cell, if they hold more than the code that `rebuild` took out."""
        kept = [self.lesson.cells[name].source, *(cell.source for cell in self.learners)]
        lines = {line.strip() for source in kept for line in source.splitlines()}
        copies = [cell for cell in self.notebook.cells if self.lesson.identify(cell) == name]
        edited = [MARKER.sub("", cell.source) for cell in copies if not cell.pristine]
        if versions := [text for text in edited if set(map(str.strip, text.splitlines())) - lines - {""}]:
            self.notes.append(f"What you typed in {_called(name).lower()} is in the next cell.")
        return [_like({}, "raw", f"{YOURS}\n\n{text}") for text in versions]

    def _own(self, cell: Cell) -> Stored:
        """A cell that is the learner's from now on, whatever it began as."""
        stored = self._stored(cell)
        name, cell_type = id_of(stored), cell.cell_type
        own = _like(stored, cell_type, stored.get("source", cell.source))
        if name.startswith("practice-") and not cell.name:  # as code, it would only raise
            own = _like({}, "raw", f"The lesson no longer has this question.\n\n{cell.source}")
        elif VALID_ID.fullmatch(name) and not LESSONS_ID.match(name) and name not in self.ids:
            own["id"] = name
        for key in ("nbgrader", "deletable", "editable", "id"):
            own["metadata"].pop(key, None)
        # A name may mean something else in the new lesson. If this cell fails for that, Run All goes on.
        if cell_type == "code" and (cell.origin is None or self.outdated):
            tags = own["metadata"].get("tags")
            own["metadata"]["tags"] = sorted({*map(str, tags if isinstance(tags, list) else []), GOES_ON})
        self.ids.add(own["id"])
        return own

    def _lessons_cell(self, name: str) -> list[Stored]:
        """The lesson's cell as the learner should now have it, and any cell that must go beneath it."""
        newest, cell = self.lesson.cells[name], self.found.get(name)
        if cell is None:
            return [self._missing(name)]
        stored = self._stored(cell)
        answered = cell.kind in LEARNERS and not cell.given and not self._lost_its_skeleton(cell)
        if answered or stored.get("cell_type") == newest.cell_type and _text(stored) == newest.source:
            kept = _like(stored, newest.cell_type, stored.get("source", cell.source))  # with its outputs
            kept |= {"id": newest.id, "metadata": kept["metadata"] | newest.metadata}
            return [kept, *(self._new_blanks(cell) if answered else [])]
        if cell.given:
            if not self.outdated:
                self.notes.append(f"{_called(name)} had been changed, and is back as it was.")
            return [dict(newest)]
        what = "had lost its starting code, which is back" if cell.kind in LEARNERS else "is back as it was"
        if not (typed := MARKER.sub("", cell.source).strip("\n")).strip():
            self.notes.append(f"{_called(name)} {what}.")
            return [dict(newest)]
        self.notes.append(f"{_called(name)} {what}. What you typed in it is in the next cell.")
        label = f"# {YOURS}" if cell.cell_type == "code" else f"*{YOURS}*\n"
        return [dict(newest), self._own(Cell("", cell.cell_type, f"{label}\n{typed}"))]

    def _missing(self, name: str) -> Stored:
        """A cell that was gone. If its answer is in another cell, its code is made comments, or it would override."""
        newest, asked = self.lesson.cells[name], self.lesson.asked_of(name)
        if not asked or not asked <= self.defined or exercise_of(name) in self.new:
            return dict(newest)
        self.notes.append(f"{_called(name)} is answered in another cell. You may move that into its own.")
        return dict(newest, source=re.sub(r"(?m)^(?=[^#\n])", "# ", newest.source))

    def _lost_its_skeleton(self, cell: Cell) -> bool:
        """Whether the answer lacks what its check needs: a `def` line, a name, or the call to the check."""
        if cell.kind == "practice":
            return exercise_of(cell.name) not in cell.source.lower()
        if not self.lesson.asked_of(cell.name) <= self.defined:
            return True
        theirs = _functions(cell.source)
        for name, given in _functions(self.lesson.cells[cell.name].source).items():
            if name in theirs and len(theirs[name].args.args) != len(given.args.args):
                line = f"def {name}({ast.unparse(given.args)}):"
                self.notes.append(f"{_called(cell.name)} has another `def` line than the lesson's: {line}")
        return False

    def _new_blanks(self, cell: Cell) -> list[Stored]:
        """The new starting code, if it has named blanks that an answer from another release lacks."""
        source = self.lesson.cells[cell.name].source
        blanks = [
            node.arg
            for statement in statements(source)
            for node in ast.walk(statement)
            if isinstance(node, ast.keyword) and "..." in ast.unparse(node.value)
        ]
        lacking = [blank for blank in blanks if not re.search(rf"\b{blank}\s*=", cell.source)]
        if not self.outdated or not lacking or cell.kind == "practice":
            return []
        self.notes.append(f"{_called(cell.name)} now also asks for {', '.join(map(str, lacking))}.")
        advice = (
            "The cell above now starts like this. Add the new parts to your answer, then delete this cell."
        )
        return [_like({}, "markdown", f"*{advice}*\n\n```python\n{MARKER.sub('', source).strip()}\n```")]


def _like(stored: Stored, cell_type: str, source: str | list[str]) -> Stored:
    """A whole cell of this type with a new id, keeping what it can of one that was stored."""
    metadata = stored.get("metadata")
    cell: Stored = {"cell_type": cell_type, "id": uuid.uuid4().hex[:12], "source": source}
    cell["metadata"] = dict(metadata) if isinstance(metadata, dict) else {}
    if cell_type == "code":
        return cell | {"execution_count": stored.get("execution_count"), "outputs": stored.get("outputs", [])}
    return cell | ({"attachments": stored["attachments"]} if stored.get("attachments") else {})


def _text(stored: Stored) -> str:
    return "".join(map(str, stored.get("source") or ""))


def _essence(cells: list[Stored]) -> list[tuple]:
    marked = (isinstance(cell.get("metadata"), dict) and cell["metadata"].get("nbgrader") for cell in cells)
    return [(id_of(c), c["cell_type"], _text(c), m) for c, m in zip(cells, marked, strict=True)]


def _functions(source: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in statements(source) if isinstance(node, ast.FunctionDef)}


def _called(name: str) -> str:
    if kind_of(name) in (*LEARNERS, "test"):
        return f"{'The check of' if kind_of(name) == 'test' else 'Exercise'} {exercise_of(name)}"
    return "The set-up cell" if name == "setup" else "One of the lesson's cells"

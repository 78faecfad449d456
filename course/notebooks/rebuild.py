"""Rebuild a submission: the student's own cells in their order, with the master's set-up and tests."""

import ast
import hashlib
from dataclasses import dataclass

from nbformat import NotebookNode

from course.notebooks.lesson import WORK, Lesson, kind_of, plain
from course.notebooks.names import names, statements
from course.notebooks.outcomes import Note, exercise_of

MISSING = "# This cell was not in the notebook that was handed in."


@dataclass(eq=False)
class Cell:
    """`name` is the lesson's cell that this is a copy of, or "". `given` means that it is as handed out."""

    name: str
    cell_type: str
    source: str
    given: bool = False

    @property
    def kind(self) -> str:
        return kind_of(self.name)


@dataclass(frozen=True)
class Rebuilt:
    cells: list[Cell]
    notes: list[Note]
    answers: dict[str, str]


def rebuild(notebook: NotebookNode, lesson: Lesson) -> Rebuilt:
    notes: list[Note] = []
    cells = [part for cell in notebook.cells for part in _restored(cell, lesson, notes)]
    if notebook.metadata.course.fingerprint not in ("", lesson.fingerprint):
        notes.append(Note("It was made from another release of the lesson, and graded by exercise."))
    labels = {cell.metadata.nbgrader.grade_id for cell in notebook.cells}
    if any(cell.name in lesson.work and cell.name not in labels for cell in cells):
        notes.append(Note("Its cells had lost their metadata, and were matched by id or by text."))
    if not any(cell.kind == "setup" for cell in cells):
        cells.insert(0, Cell("setup", "code", lesson.cells["setup"].source, given=True))
        notes.append(Note("The set-up cell was missing, and was put back."))
    for name in lesson.work:
        _mend_answer(name, cells, lesson, notes)
    for name in lesson.tests:
        _place_test(name, cells, lesson, notes)

    def digest(*wanted: str) -> str:
        work = [plain(cell.source) for cell in cells if cell.name in wanted]
        return hashlib.sha256(repr(work).encode()).hexdigest()

    answers = {name: digest(name) for name in lesson.work}
    answers |= {name: digest(*owners.values()) for name, owners in lesson.tested.items()}
    return Rebuilt(cells, list(dict.fromkeys(notes)), answers)


def _restored(cell: NotebookNode, lesson: Lesson, notes: list[Note]) -> list[Cell]:
    """A locked cell becomes the master's. What a student added to it runs as a cell of their own."""
    name = lesson.identify(cell)
    given = lesson.unchanged(name, cell)
    if kind_of(name) not in ("setup", "test"):
        return [Cell(name, cell.cell_type, cell.source, given)]
    locked = Cell(name, "code", lesson.tests.get(name, lesson.cells[name].source), given=True)
    if given:
        return [locked]
    what = "The set-up cell" if name == "setup" else f"The test of {exercise_of(name)}"
    notes.append(Note(f"{what} was not the lesson's own, and was put back."))
    original = {ast.dump(statement) for statement in statements(lesson.cells[name].source)}
    try:
        added = [ast.unparse(line) for line in statements(cell.source) if ast.dump(line) not in original]
    except RecursionError:
        added = []
    own = [Cell("", "code", source) for source in added if cell.cell_type == "code"]
    return [locked, *own] if name == "setup" else [*own, locked]


def _mend_answer(name: str, cells: list[Cell], lesson: Lesson, notes: list[Note]) -> None:
    exercise, cell_type = exercise_of(name), lesson.cells[name].cell_type
    copies = [cell for cell in cells if cell.name == name]
    if not copies:
        wanted = {
            used for owners in lesson.tested.values() for used, owner in owners.items() if owner == name
        }
        copies = [cell for cell in cells if not cell.name and _defines(cell, wanted)][-1:]
        for cell in copies:
            cell.name = name
            notes.append(Note(f"The answer to {exercise} was found in another cell."))
    if not copies:
        later = list(lesson.cells)[list(lesson.cells).index(name) :]
        place = next((at for at, cell in enumerate(cells) if cell.name in later), len(cells))
        cells.insert(place, Cell(name, cell_type, MISSING, given=True))
        notes.append(Note(f"The cell for {exercise} is missing.", urgent=True))
    elif all(cell.cell_type != cell_type for cell in copies):
        copies[-1].cell_type = cell_type
        notes.append(Note(f"The cell for {exercise} had changed type, and was changed back."))
    running = [cell for cell in copies if cell.cell_type == cell_type]
    for cell in copies:
        cell.name = name if cell in running else ""
    if len(running) > 1:
        differ = len({plain(cell.source) for cell in running}) > 1
        text = (
            f"The cell for {exercise} appears {len(running)} times, and was graded as it runs top to bottom."
        )
        notes.append(Note(text, urgent=differ))


def _defines(cell: Cell, wanted: set[str]) -> bool:
    return cell.cell_type == "code" and not wanted.isdisjoint(names(cell.source).binds)


def _place_test(name: str, cells: list[Cell], lesson: Lesson, notes: list[Note]) -> None:
    """A test runs once: where its last copy is, unless the answer comes only after that."""
    exercise = exercise_of(name)
    copies = [cell for cell in cells if cell.name == name]
    if len(copies) > 1:
        notes.append(Note(f"The test of {exercise} appears {len(copies)} times: the last one counts."))
    for cell in copies[:-1]:
        cells.remove(cell)
    here = cells.index(copies[-1]) if copies else -1

    below = []  # the answers that the test must be moved past
    for used, owner in lesson.tested[name].items():
        own = [at for at, cell in enumerate(cells) if cell.name == owner]
        worked = [at for at in own if not cells[at].given]
        elsewhere = [
            at
            for at, cell in enumerate(cells)
            if not cell.given and cell.kind not in WORK and _defines(cell, {used})
        ]
        if worked and worked[0] < here or not worked and any(at < here for at in elsewhere):
            continue
        below.append((worked or elsewhere or own)[-1])
    after = max(below, default=-1)
    if copies and after < here:
        return
    if not below and not copies:  # a test that takes nothing from the student
        after = len(cells)
    # The student's own cells that follow an answer may belong to it.
    place = next((at for at in range(after + 1, len(cells)) if cells[at].name), len(cells))
    cells.insert(place, Cell(name, "code", lesson.tests[name], given=True))
    if copies:
        cells.remove(copies[-1])
        notes.append(Note(f"The answer to {exercise} was below its test, so the test was moved after it."))
    else:
        notes.append(Note(f"The test of {exercise} was missing, and was put back."))

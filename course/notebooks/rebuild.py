"""Rebuild a submission: the student's own cells in their order, with the master's set-up and tests."""

import ast
import hashlib
from dataclasses import dataclass

from nbformat import NotebookNode

from course.notebooks import format_1
from course.notebooks.lesson import LOCKED, WORK, Lesson, kind_of, trimmed
from course.notebooks.names import defined, names, statements
from course.notebooks.outcomes import Note, exercise_of

MISSING = "# This cell was not in the notebook that was handed in."


@dataclass(eq=False)
class Cell:
    """`name` is the lesson's cell that this is a copy of, or "". `given` means that it is as handed out.

    So a cell that is given and has no name came with another release. `origin` is its place in the notebook
    that was read. A test is not `printed` if that notebook never set its task.
    """

    name: str
    cell_type: str
    source: str
    given: bool = False
    origin: int | None = None
    printed: bool = True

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
    cells = [part for at, cell in enumerate(notebook.cells) for part in _restored(cell, at, lesson, notes)]
    if notebook.metadata.course.fingerprint not in ("", lesson.fingerprint):
        notes.append(Note("It was made from another release of the lesson, and graded by exercise."))
    labels = {cell.metadata.nbgrader.grade_id for cell in notebook.cells}
    if any(cell.name in lesson.work and cell.name not in labels for cell in cells):
        notes.append(Note("Its cells had lost their metadata, and were matched by id or by text."))
    if not any(cell.kind == "setup" for cell in cells):
        cells.insert(0, Cell("setup", "code", lesson.cells["setup"].source, given=True))
        notes.append(Note("The set-up cell was missing, and was put back."))
    unprinted = _never_printed(notebook, lesson)
    for name in lesson.work:
        _mend_answer(name, cells, lesson, [] if exercise_of(name) in unprinted else notes)
    for name in lesson.tests:
        _place_test(name, cells, lesson, [] if exercise_of(name) in unprinted else notes)
    for cell in cells:
        cell.printed = exercise_of(cell.name) not in unprinted
    if unprinted:
        notes.append(Note(f"It is an older copy, which did not set {', '.join(unprinted)}."))
    if extra := [name for name in notebook.metadata.course.exercises.split() if name not in lesson.exercises]:
        notes.append(Note(f"It also sets {', '.join(extra)}, which this release doesn't mark.", urgent=True))

    def digest(*wanted: str) -> str:
        work = [trimmed(cell.source) for cell in cells if cell.name in wanted]
        return hashlib.sha256(repr(work).encode()).hexdigest()

    answers = {name: digest(name) for name in lesson.work}
    answers |= {name: digest(*owners.values()) for name, owners in lesson.tested.items()}
    return Rebuilt(cells, list(dict.fromkeys(notes)), answers)


def _never_printed(notebook: NotebookNode, lesson: Lesson) -> list[str]:
    """The lesson's exercises that this copy did not set. One whose cells were deleted is not among them."""
    about = notebook.metadata.course
    if about.fingerprint == lesson.fingerprint:
        return []
    had = about.exercises.split() or format_1.exercises(lesson.stem)
    found = {lesson.identify(cell): cell for cell in notebook.cells}

    def printed(exercise: str) -> bool:
        own = [name for name in found if kind_of(name) in (*WORK, "test") and exercise_of(name) == exercise]
        for test in lesson.tests.keys() & own:  # under the same id, it may have asked for another function
            asked = lesson.tested[test].keys() & names(lesson.cells[test].source).reads
            if found[test].pristine and not asked <= names(found[test].source).reads:
                return False
        return bool(own) or exercise in had

    return [exercise for exercise in lesson.exercises if not printed(exercise)]


def _restored(cell: NotebookNode, at: int, lesson: Lesson, notes: list[Note]) -> list[Cell]:
    """A locked cell becomes the master's. What a student added to it runs as a cell of their own."""
    name = lesson.identify(cell)
    if kind_of(name) not in LOCKED:
        # `pristine` is the cell's own word, so it never passes for this release's prose or demonstrations.
        earlier = cell.pristine and kind_of(name) in ("", "practice", *WORK)
        return [Cell(name, cell.cell_type, cell.source, earlier or lesson.unchanged(name, cell), at)]
    locked = Cell(name, "code", lesson.tests.get(name, lesson.cells[name].source), True, at)
    if lesson.unchanged(name, cell) or cell.pristine and name != "setup":
        return [locked]
    original = {ast.dump(statement) for statement in statements(lesson.cells[name].source)}
    try:
        lines = [(ast.unparse(line), ast.dump(line) not in original) for line in statements(cell.source)]
    except RecursionError:
        lines = []
    added = [Cell("", "code", line, cell.pristine) for line, new in lines if new and cell.cell_type == "code"]
    if cell.pristine:  # another release's set-up, of which an answer may need a line
        known = names(locked.source).binds
        return [locked, *(own for own in added if not _only_imports(own.source, known))]
    what = "The set-up cell" if name == "setup" else f"The test of {exercise_of(name)}"
    notes.append(Note(f"{what} was not the lesson's own, and was put back."))
    if name != "setup":
        return [*added, locked]
    last = max((place for place, (_, new) in enumerate(lines) if not new), default=0)
    if added and any(new and not names(line).imports for line, new in lines[:last]):
        return [locked, Cell("", "code", cell.source)]  # its lines bear on those below, as `%reset` does
    return [locked, *added]


def _only_imports(line: str, known: frozenset[str]) -> bool:
    return bool(names(line).imports) and names(line).binds <= known


def _mend_answer(name: str, cells: list[Cell], lesson: Lesson, notes: list[Note]) -> None:
    exercise, cell_type = exercise_of(name), lesson.cells[name].cell_type
    copies = [cell for cell in cells if cell.name == name]
    if all(cell.cell_type != cell_type for cell in copies):  # deleted, or parked as text
        own = [cell for cell in cells if not cell.name and not cell.given]
        for cell in [cell for cell in own if _defines(cell, lesson.asked_of(name))][-1:]:
            cell.name = name
            copies.append(cell)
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
        differ = len({trimmed(cell.source) for cell in running}) > 1
        text = (
            f"The cell for {exercise} appears {len(running)} times, and was graded as it runs top to bottom."
        )
        notes.append(Note(text, urgent=differ))


def _defines(cell: Cell, wanted: set[str]) -> bool:
    return cell.cell_type == "code" and not wanted.isdisjoint(defined(cell.source))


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
    cells.insert(place, Cell(name, "code", lesson.tests[name], True, copies[-1].origin if copies else None))
    if copies:
        cells.remove(copies[-1])
        notes.append(Note(f"The answer to {exercise} was below its test, so the test was moved after it."))
    else:
        notes.append(Note(f"The test of {exercise} was missing, and was put back."))

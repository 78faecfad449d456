"""From a lesson's Jupytext source to its nbgrader master, and from the master to the learner's copy."""

import copy
from collections import Counter
from pathlib import Path

import jupytext
from nbformat import NotebookNode, from_dict, v4
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

import helpers
from course.notebooks.files import FORMAT, GOES_ON, digest_of, exercises, fingerprint
from helpers.exercises.tasks import PLACEHOLDER

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
FOLDED = "# Run this cell to draw the figure. You do not need to read its code."
#                     grade  solution locked
ROLES = {
    "setup": (False, False, True),
    "answer": (False, True, False),
    "test": (True, False, True),
    "practice": (False, True, False),
    "manual": (True, True, False),
}


def read_source(path: Path) -> NotebookNode:
    """The master, not yet run, with its claim cells still in."""
    cells = jupytext.read(path, fmt="py:percent").cells
    seen: Counter[str] = Counter()
    for cell in cells:
        _label(cell)
        seen[cell.id] += 1
        if seen[cell.id] > 1:
            if "nbgrader" in cell.metadata:
                raise ValueError(f"{path.name} has two cells for {cell.id}.")
            cell.id += f"-{seen[cell.id]}"
    course = {"lesson": path.stem, "format": FORMAT, "exercises": exercises(cells)}
    about = {"course": course, "kernelspec": KERNEL, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=from_dict(about))


def is_claim(cell: NotebookNode) -> bool:
    """Whether the cell only asserts what the prose says, and so belongs in neither notebook."""
    return cell.id.startswith("claim-")


def without_claims(master: NotebookNode) -> NotebookNode:
    """The master as it is published, with its cells numbered as if the claims had never run."""
    master = copy.deepcopy(master)
    master.cells = [cell for cell in master.cells if not is_claim(cell)]
    for count, cell in enumerate((cell for cell in master.cells if cell.get("execution_count")), 1):
        for numbered in (cell, *cell.outputs):
            if "execution_count" in numbered:
                numbered.execution_count = count
    return master


def learners_copy(master: NotebookNode) -> NotebookNode:
    """The lesson with no answers, hidden tests or outputs, by the steps that nbgrader itself takes."""
    lesson = copy.deepcopy(master)
    blank = ClearSolutions(code_stub={"python": PLACEHOLDER}, text_stub="*Your answer goes here.*")
    for step in (LockCells(), blank, ClearOutput(), ClearHiddenTests(), ComputeChecksums()):
        lesson, _ = step.preprocess(lesson, {})
    lesson.metadata.course.fingerprint = fingerprint(lesson)
    return lesson


def _label(cell: NotebookNode) -> None:
    """Turn a cell's header, such as `test="1.1" points=2`, into a permanent id and nbgrader's metadata."""
    header = cell.metadata
    if "include" in header:
        cell.source = (
            (Path(helpers.__file__).parents[1] / header["include"]).read_text(encoding="utf-8").strip()
        )
    role = header.get("role") or next((name for name in ROLES if name in header), None)
    cell.metadata = from_dict({key: header[key] for key in ("tags", "jupyter", "alt") if key in header})
    if role == "figure":  # code that only draws is folded away
        cell.metadata.jupyter = from_dict({"source_hidden": True})
        cell.source = f"{FOLDED}\n{cell.source}"
    if role not in ROLES:
        kind = role or ("demo" if cell.cell_type == "code" else "text")
        cell.id = f"{kind}-{digest_of(cell.source)}"
        return
    task = header.get(role)
    cell.id = f"{role}-{task.replace('.', '-')}" if task else role
    grade, solution, locked = ROLES[role]
    marks = {"points": header["points"]} if grade else {}
    cell.metadata.nbgrader = from_dict(
        {"grade": grade, "grade_id": cell.id, "locked": locked, **marks}
        | {"schema_version": 3, "solution": solution, "task": False}
    )
    if role in ("answer", "manual") and cell.cell_type == "code":
        cell.source = f"# Exercise {task}\n{cell.source}"  # survives an editor that strips metadata
    if role != "setup" and cell.cell_type == "code":  # "Run All" carries on past unfinished work
        cell.metadata.tags = [*cell.metadata.get("tags", []), GOES_ON]

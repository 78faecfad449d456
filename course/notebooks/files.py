"""The course's notebooks as files: finding them, running them, and telling whether one was worked in."""

import hashlib
import json
from pathlib import Path
from typing import Any

from course.notebooks.outcomes import exercise_of
from course.terminal import Refusal

WELCOME = "00_welcome"
GLOSSARY = "glossary.md"  # lessons link to it, so it goes wherever they go
FORMAT = 2  # of notebooks and classrooms. Those that name none are format 1


def graded(folder: Path) -> list[Path]:
    """The notebooks in `folder` that carry marks: all but the welcome page."""
    return sorted(path for path in folder.glob("[0-9][0-9]_*.ipynb") if path.stem != WELCOME)


def fingerprint(notebook: dict[str, Any]) -> str:
    """A digest of what the cells say, whichever editor saved them."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def exercises(cells: list[Any]) -> str:
    """The marked exercises, as "1.1 1.2". A copy carries this, to tell a deleted one from one it never had."""
    marks = (cell["metadata"].get("nbgrader", {}) for cell in cells)
    return " ".join(exercise_of(mark["grade_id"]) for mark in marks if mark.get("grade"))


def untouched(path: Path) -> bool:
    """Whether `path` is a lesson just as some release made it: never edited, and never run."""
    try:
        notebook = json.loads(path.read_bytes())
        same = notebook["metadata"]["course"]["fingerprint"] == fingerprint(notebook)
        return same and not any(cell.get("outputs") for cell in notebook["cells"])
    except (ValueError, LookupError, TypeError):  # whatever this file is, it isn't ours to replace
        return False


def write(path: Path, text: str) -> bool:
    """Replace the file in one step, so that an interruption can't leave half of it. True if it changed."""
    if path.exists() and path.read_bytes() == text.encode():
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(text.encode())
    partial.replace(path)
    return True


def require_solutions(folder: Path) -> None:
    """Refuse an instructor's or author's command in a copy that was handed out."""
    if not folder.is_dir():
        raise Refusal("This copy of the course has no solutions. Use a full clone for this command.")

"""What a classroom remembers of how it was made, in `editions.json`. The instructor's settings are `term.yaml`."""

import copy
import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4

from course.notebooks import format_1
from course.notebooks.files import FORMAT, write
from course.notebooks.outcomes import exercise_of
from course.notebooks.term import set_term, term_of
from course.terminal import Refusal

FILE = "editions.json"


@dataclass
class Settings:
    """`origins` and `released` hold each master's `edition`: as the course supplied it, and as last released."""

    format: int = FORMAT
    term: str = ""
    origins: dict[str, str] = field(default_factory=dict)
    released: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, classroom: Path) -> "Settings":
        if not (classroom / FILE).exists():  # new, or of format 1
            held = masters(classroom)
            term = next(filter(None, map(term_of, held.values())), "")
            return cls(term=term, origins={stem: format_1.edition(stem) for stem in held})
        try:
            stored = json.loads((classroom / FILE).read_bytes())
            if stored["format"] > FORMAT:
                raise Refusal(f"{classroom} was made by a later release of the course. Install that one.")
            return cls(**stored)
        except (ValueError, LookupError, TypeError) as fault:
            raise Refusal(f"{classroom / FILE} is damaged ({fault}). Restore it from your backup.") from fault

    def save(self, classroom: Path) -> None:
        write(classroom / FILE, json.dumps(asdict(self), indent=1) + "\n")


def place(classroom: Path, step: str, stem: str) -> Path:
    """Where nbgrader keeps a lesson's "source" or "release"."""
    return classroom / step / stem / f"{stem}.ipynb"


def read_master(path: Path) -> NotebookNode:
    try:
        return v4.reads(path.read_bytes())
    except (ValueError, AttributeError, TypeError) as fault:
        raise Refusal(f"{path} can't be read as a notebook ({fault}).") from fault


def with_points(master: NotebookNode, points: dict[str, float]) -> NotebookNode:
    """Give these exercises those points, in place."""
    for about in (cell.metadata.get("nbgrader", {}) for cell in master.cells):
        if about.get("grade"):
            about["points"] = points.get(exercise_of(about["grade_id"]), about["points"])
    return master


def masters(classroom: Path) -> dict[str, NotebookNode]:
    """The course's lessons in a classroom. An instructor's own assignments are left to nbgrader."""
    paths = [path for path in sorted(classroom.glob("source/*/*.ipynb")) if path.stem == path.parent.name]
    read = {path.stem: read_master(path) for path in paths}
    return {stem: master for stem, master in read.items() if "course" in master.metadata}


def edition(master: NotebookNode) -> str:
    """A digest of a master's text and points, whatever its term and its outputs."""
    master = copy.deepcopy(master)
    set_term(master, "")
    marks = [cell.metadata.get("nbgrader", {}) for cell in master.cells]
    held = [(mark.get("grade_id"), float(mark.get("points") or 0)) for mark in marks]
    return hashlib.sha256(json.dumps([held, [cell.source for cell in master.cells]]).encode()).hexdigest()[
        :16
    ]

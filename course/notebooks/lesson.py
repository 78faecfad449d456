"""A lesson as the grader knows it, and how a student's cells are recognised as its cells."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode, v4

from course.notebooks.files import exercises, fingerprint
from course.notebooks.names import names

MARKER = re.compile(r"^ *#+ *Exercise +(\d+)\.(\w+) *$", re.MULTILINE | re.IGNORECASE)
WORK = ("answer", "manual")
LOCKED = ("setup", "test")


def kind_of(cell: str) -> str:
    """setup, answer, test, manual, practice, demo or text; "" for a student's own cell."""
    return cell.partition("-")[0]


def trimmed(source: str) -> str:
    """A cell's text without the blank space that editors trim or add."""
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())


@dataclass(frozen=True)
class Lesson:
    """`release` is what students were given. Only the tests are taken from `master`, never an answer."""

    stem: str
    master: NotebookNode
    release: NotebookNode
    digest: str
    made_from: str = ""  # if `release` is an edition for Colab, the fingerprint of the lesson itself

    @classmethod
    def load(cls, master: Path, release: Path) -> "Lesson":
        stored = master.read_bytes(), release.read_bytes()
        digest = hashlib.sha256(b"".join(stored)).hexdigest()
        return cls(master.stem, _notebook(stored[0]), _notebook(stored[1]), digest)

    @cached_property
    def cells(self) -> dict[str, NotebookNode]:
        return {_name(cell): cell for cell in self.release.cells}

    @cached_property
    def fingerprint(self) -> str:
        return self.made_from or fingerprint(self.release)

    @cached_property
    def tests(self) -> dict[str, str]:
        return {_name(cell): cell.source for cell in self.master.cells if kind_of(_name(cell)) == "test"}

    @cached_property
    def work(self) -> list[str]:
        """The cells that a student writes for marks."""
        return [name for name in self.cells if kind_of(name) in WORK]

    @cached_property
    def tested(self) -> dict[str, dict[str, str]]:
        """For each test, the names that it takes from the student, and the cell that should define each."""
        defined_in: dict[str, str] = {}
        tested = {}
        for name, cell in self.cells.items():
            if name in self.work and cell.cell_type == "code":
                defined_in |= dict.fromkeys(names(cell.source).binds, name)
            elif name in self.tests:
                tested[name] = {
                    used: defined_in[used] for used in names(self.tests[name]).reads & {*defined_in}
                }
        return tested

    @cached_property
    def exercises(self) -> list[str]:
        return exercises(self.release.cells).split()

    def asked_of(self, answer: str) -> set[str]:
        """The names that the tests take from this cell."""
        return {used for owners in self.tested.values() for used, owner in owners.items() if owner == answer}

    @cached_property
    def _by_text(self) -> dict[str, str]:
        return {trimmed(cell.source): name for name, cell in self.cells.items() if trimmed(cell.source)}

    def identify(self, cell: NotebookNode) -> str:
        """Which of the lesson's cells this is, by nbgrader's metadata, its id, or failing those its text."""
        labels = [cell.metadata.nbgrader.grade_id, cell.id]
        if cell.cell_type != "markdown":  # a heading reads like a marker
            for lesson, part in MARKER.findall(cell.source)[:1]:
                labels += [f"{kind}-{lesson}-{part}" for kind in WORK]
        same_text = self._by_text.get(trimmed(cell.source), "")
        return next((label for label in labels if label in self.cells), same_text)

    def unchanged(self, name: str, cell: NotebookNode) -> bool:
        return name in self.cells and trimmed(cell.source) == trimmed(self.cells[name].source)


def _notebook(data: bytes) -> NotebookNode:
    return v4.reads(data)  # nbformat.reads would also validate it, which takes far longer


def _name(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id") or cell.id


def recognise(notebook: NotebookNode, lessons: Iterable[Lesson]) -> list[Lesson]:
    """The lessons whose exercises a notebook holds, likeliest first. Its file name plays no part."""
    found, named = [], notebook.metadata.course.lesson
    for lesson in lessons:
        kinds = Counter(
            map(kind_of, {lesson.identify(cell) for cell in notebook.cells if cell.source.strip()})
        )
        exercises = sum(kinds[kind] for kind in WORK)
        if exercises or kinds["test"] or lesson.stem == named and kinds[""]:
            found.append(((exercises, kinds["test"], lesson.stem == named), lesson))
    return [lesson for _, lesson in sorted(found, key=lambda pair: pair[0], reverse=True)]

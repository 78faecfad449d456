"""Which recorded marks a new master would move. Nothing is run again: a right answer stays right."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook

from course.classroom.folder import db_url
from course.notebooks.outcomes import RIGHT, exercise_of
from course.record import standing

MOST_NAMED = 10


class Marks(Gradebook):
    def __init__(self, classroom: Path) -> None:
        super().__init__(db_url(classroom))
        self.classroom = classroom
        self.entered = {entry.name: entry for entry in self.assignments}

    def handed_in(self, stem: str) -> list:
        """The lesson's submitted notebooks."""
        notebooks = self.entered[stem].notebooks if stem in self.entered else []
        return [entry for notebook in notebooks if notebook.name == stem for entry in notebook.submissions]

    def dropped(self, stem: str, master: NotebookNode) -> list[str]:
        """The exercises that have marks, and that this master lacks."""
        marked = {grade.name for entry in self.handed_in(stem)[:1] for grade in entry.grades}
        return sorted(map(exercise_of, marked - _points(master).keys()))

    def retested(self, stem: str, master: NotebookNode) -> list[str]:
        """The exercises that have marks, and whose test in this master is another."""
        before = {c.name: c.source for entry in self.handed_in(stem)[:1] for c in entry.notebook.source_cells}
        tests = {_name(cell): cell.source for cell in master.cells if _name(cell).startswith("test-")}
        return [exercise_of(name) for name, test in tests.items() if before.get(name, test) != test]

    def moving(self, stem: str, master: NotebookNode) -> list[str]:
        """A line for each way in which marks would move, with whose they are."""
        grades = {one.student.id: {grade.name: grade for grade in one.grades} for one in self.handed_in(stem)}
        moves = defaultdict(list)
        for name, points in _points(master).items():
            for student, own in sorted(grades.items()):
                if name not in own:
                    moves[name, f"is new, out of {points:g}, and missing from the work of"].append(student)
                elif change := self._change(own[name], points, (student, stem, exercise_of(name))):
                    moves[name, f"{change}, for"].append(student)
        return [f"{exercise_of(name)} {how} {_named(students)}" for (name, how), students in moves.items()]

    def _change(self, grade: Grade, points: float, whose: tuple[str, str, str]) -> str:
        right = grade.auto_score or grade.auto_score == 0 == grade.max_score and whose in self._right
        auto = points if right else grade.auto_score
        if (auto, points) == (grade.auto_score, grade.max_score):
            return ""
        by_hand = grade.manual_score is not None
        old, new = (grade.manual_score,) * 2 if by_hand else (grade.auto_score, auto)
        return (
            f"goes from {_mark(old, grade.max_score)} to {_mark(new, points)}"
            + ", as marked by hand" * by_hand
        )

    @cached_property
    def _right(self) -> set[tuple[str, str, str]]:
        """Each right answer. Where an exercise has no points, its score doesn't tell."""
        return {
            (submission.student, submission.lesson, mark.exercise)
            for submission in standing.submissions(self.classroom)
            for mark in submission.marks
            if mark.outcome.verdict == RIGHT
        }


def _name(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _points(master: NotebookNode) -> dict[str, float]:
    marked = [cell for cell in master.cells if cell.metadata.get("nbgrader", {}).get("grade")]
    return {_name(cell): float(cell.metadata.nbgrader.get("points") or 0) for cell in marked}


def _mark(score: float | None, points: float) -> str:
    return f"{'blank' if score is None else f'{score:g}'} out of {points:g}"


def _named(students: list[str]) -> str:
    more = f" and {len(students) - MOST_NAMED} more" if len(students) > MOST_NAMED else ""
    return ", ".join(students[:MOST_NAMED]) + more

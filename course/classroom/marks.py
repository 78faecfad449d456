"""Which recorded marks a new master would move. Nothing is run again: a right answer stays right."""

from collections import defaultdict
from collections.abc import Iterator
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
        moves = defaultdict(list)
        for student, name, points, grade, auto in self._rescored(stem, master):
            if grade is None:
                moves[name, f"is new, so its mark out of {points:g} is blank until you decide"].append(
                    student
                )
            elif (auto, points) != (grade.auto_score, grade.max_score):
                by_hand = grade.manual_score is not None
                old, new = (grade.manual_score,) * 2 if by_hand else (grade.auto_score, auto)
                change = f"goes from {_mark(old, grade.max_score)} to {_mark(new, points)}"
                moves[name, change + ", as marked by hand" * by_hand].append(student)
        return [f"{exercise_of(name)} {how}: {_named(students)}" for (name, how), students in moves.items()]

    def rescore(self, stem: str, master: NotebookNode) -> None:
        """Give each right answer its exercise's new points. A mark given by hand is left as it is."""
        for _, _, _, grade, auto in list(self._rescored(stem, master)):
            if grade is not None:
                grade.auto_score = auto
        self.db.commit()

    def _rescored(
        self, stem: str, master: NotebookNode
    ) -> Iterator[tuple[str, str, float, Grade | None, float | None]]:
        if not (entries := self.handed_in(stem)):
            return
        right = {
            (submission.student, mark.exercise)  # where there were no points, the score doesn't tell
            for submission in standing.submissions(self.classroom)
            if submission.lesson == stem
            for mark in submission.marks
            if mark.outcome.verdict == RIGHT
        }
        grades = {entry.student.id: {grade.name: grade for grade in entry.grades} for entry in entries}
        for name, points in _points(master).items():
            for student, own in sorted(grades.items()):
                auto = own[name].auto_score if name in own else None
                if auto or auto == 0 and not own[name].max_score and (student, exercise_of(name)) in right:
                    auto = points
                yield student, name, points, own.get(name), auto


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

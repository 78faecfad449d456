"""Write results to nbgrader's gradebook. Manual marks and comments are never written, so never lost."""

import json
from dataclasses import asdict
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment
from sqlalchemy import text

from course.notebooks.outcomes import RIGHT
from course.record.standing import Record

TABLE = "CREATE TABLE IF NOT EXISTS course_record (student, lesson, record, PRIMARY KEY (student, lesson))"


class Writer(Gradebook):
    def __init__(self, classroom: Path) -> None:
        super().__init__(f"sqlite:///{classroom / 'gradebook.db'}")
        self._commit(TABLE)

    def _commit(self, statement: str, **values: str) -> None:
        self.db.execute(text(statement), values)
        self.db.commit()

    def save_record(self, record: Record) -> None:
        """Commit the record, together with any scores that have been set."""
        row = {"student": record.student, "lesson": record.lesson, "record": json.dumps(asdict(record))}
        self._commit("REPLACE INTO course_record VALUES (:student, :lesson, :record)", **row)

    def forget_unplaced(self, student: str) -> None:
        """Drop the row of a file whose lesson could not be told."""
        self._commit("DELETE FROM course_record WHERE student = :student AND lesson = ''", student=student)

    def save_scores(self, record: Record, earlier: Record | None) -> None:
        """Replace a submission's automatic scores. If it was not graded, they become blank."""
        before, record.outdated = (earlier.answers, earlier.outdated) if earlier else ({}, {})
        if record.reason:
            record.answers = before  # what any manual marks were given for
        submission = self._submission(record)
        for notebook in submission.notebooks if submission else []:
            points = {cell.id: (cell.name, cell.max_score) for cell in notebook.notebook.grade_cells}
            for grade in notebook.grades:
                cell, most = points[grade.cell_id]
                outcome = record.outcomes.get(cell)
                grade.auto_score = None if outcome is None else most if outcome.verdict == RIGHT else 0
                if grade.manual_score is None:
                    grade.needs_manual_grade = outcome is None
                elif cell in before and before[cell] != record.answers.get(cell):
                    grade.needs_manual_grade = True  # Formgrader highlights it until the mark is saved again
                    record.outdated[cell] = grade.manual_score
        self.save_record(record)

    def _submission(self, record: Record) -> SubmittedAssignment | None:
        try:
            return self.find_submission(record.lesson, record.student)
        except MissingEntry:
            if record.reason:
                return None
        try:
            self.find_student(record.student)
        except MissingEntry:
            name = record.name.replace("<", "‹").replace(">", "›")  # Formgrader doesn't escape a name
            first, _, last = name.rpartition(" ")
            self.add_student(record.student, first_name=first, last_name=last or None)
        with self.db.no_autoflush:  # or SQLAlchemy warns of the order in which nbgrader adds its rows
            return self.add_submission(record.lesson, record.student)

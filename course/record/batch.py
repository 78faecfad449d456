"""Grade what is new in a download, saving each submission as soon as it is done."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from course.lms.archive import Unreadable
from course.notebooks.files import write
from course.notebooks.lesson import Lesson
from course.notebooks.outcomes import sentence
from course.notebooks.reading import read_notebook
from course.notebooks.rebuild import Rebuilt, rebuild
from course.notebooks.term import marked_id, objection
from course.record.intake import Handed, Intake
from course.record.standing import Record, records
from course.running.kernels import Conditions
from course.running.submission import Job, Run, job_for
from course.running.workers import course_digest, run_all
from helpers.setting import unattended

if TYPE_CHECKING:
    from course.record.gradebook import Writer


@dataclass
class Batch:
    classroom: Path
    download: Path
    lessons: dict[str, Lesson]
    conditions: Conditions

    def __post_init__(self) -> None:
        self.earlier = records(self.classroom)
        self.cleanup = ExitStack()

    @cached_property
    def gradebook(self) -> "Writer":
        from course.record.gradebook import Writer  # nbgrader is imported while the first kernels start

        return self.cleanup.enter_context(Writer(self.classroom))

    def grade(self, intake: Intake, workers: int, scheduler: str | None, force: bool) -> int:
        """Returns how many submissions were new or changed."""
        with self.cleanup:
            fresh = [pair for pair in intake.chosen if self._is_fresh(*pair, intake, force)]
            if fresh:
                hidden = unattended() or None  # None leaves it to whether there is a terminal
                bar = self.cleanup.enter_context(tqdm(total=len(fresh), unit="notebook", disable=hidden))
                with run_all(self._jobs(fresh, bar), self.conditions, workers, scheduler) as results:
                    _ = self.gradebook
                    for (record, rebuilt), run in results:
                        self._finish(record, rebuilt, run)
                        bar.update()
            placed = {record.student for _, record in fresh if record.lesson}
            placed -= {record.student for _, record in intake.chosen if not record.lesson}
            for student in placed:
                if (student, "") in self.earlier:
                    self.gradebook.forget_unplaced(student)
        return len(fresh)

    def _is_fresh(self, file: Handed, record: Record, intake: Intake, force: bool) -> bool:
        lesson = "" if record.reason else self.lessons[record.lesson].digest + course_digest()
        record.digest = hashlib.sha256(f"{file.digest}{record.reason}{lesson}".encode()).hexdigest()
        if not (earlier := self.earlier.get((record.student, record.lesson))):
            return True
        if record.lms == earlier.lms and record.attempt < earlier.attempt and not force:
            intake.fates[file.entry] = record.student, "ignored: a later attempt has been graded"
            return False
        if force or earlier.digest != record.digest or earlier.stopped_by not in ("", self._limits()):
            return True
        if not earlier.reason and not self._path("autograded", record).exists():
            return True
        same = replace(earlier, name=record.name, attempt=record.attempt, file_notes=record.file_notes)
        if same != earlier:
            self.gradebook.save_record(same)
        return False

    def _limits(self) -> str:
        return f"{self.conditions.seconds:g} s, {self.conditions.gigabytes:g} GB"

    def _path(self, folder: str, record: Record) -> Path:
        return self.classroom / folder / record.student / record.lesson / f"{record.lesson}.ipynb"

    def _jobs(
        self, fresh: list[tuple[Handed, Record]], bar: tqdm
    ) -> Iterator[tuple[tuple[Record, Rebuilt], Job]]:
        for file, record in fresh:
            try:
                if not record.reason:
                    lesson, data = self.lessons[record.lesson], file.entry.read()
                    notebook = read_notebook(data)
                    if words := objection(notebook, lesson.master):
                        record.reason = sentence(words)
                    else:
                        self._keep_original(record, data)
                        rebuilt = rebuild(notebook, lesson)
                        yield (record, rebuilt), job_for(rebuilt.cells, lesson)
                        continue
            except (Unreadable, OSError) as fault:
                record.reason, record.digest = f"It could not be graded: {fault}.", ""
            self._save_blank(record)
            bar.update()

    def _keep_original(self, record: Record, data: bytes) -> None:
        path = self._path("submitted", record)
        if not path.resolve().is_relative_to(self.download.resolve()):  # as after `nbgrader collect`
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # nbgrader leaves files read-only
            path.write_bytes(data)

    def _save_blank(self, record: Record) -> None:
        self.gradebook.save_scores(record, self.earlier.get((record.student, record.lesson)))
        if record.lesson and (shown := self._path("autograded", record)).exists():
            shown.unlink()

    def _finish(self, record: Record, rebuilt: Rebuilt, run: Run) -> None:
        from course.record.sanitising import for_formgrader

        if run.reason:
            record.reason, record.digest = run.reason, ""  # the next run tries again
            return self._save_blank(record)
        shown = for_formgrader(rebuilt.cells, run.outputs, self.lessons[record.lesson])
        write(self._path("autograded", record), json.dumps(shown, indent=1))
        record.notes, record.answers = rebuilt.notes + run.notes, rebuilt.answers
        record.outcomes, record.marked_id = run.outcomes, marked_id(shown)
        record.stopped_by = self._limits() if run.stopped else ""
        return self.gradebook.save_scores(record, self.earlier.get((record.student, record.lesson)))

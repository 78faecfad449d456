"""Keep a download's attempts, and run the notebooks that need it, saving each result as soon as it comes."""

import json
import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from course.lms.archive import Entry, Unreadable
from course.lms.sender import FOLDER
from course.notebooks.files import write
from course.notebooks.lesson import Lesson, trimmed
from course.notebooks.outcomes import FOR_A_PERSON, Note, sentence
from course.notebooks.reading import read_notebook
from course.notebooks.rebuild import Rebuilt, rebuild
from course.notebooks.term import marked_id, objection
from course.record import copies
from course.record.facts import Attempt, Result, short_digest
from course.record.intake import Intake
from course.record.migration import STOCK, UNSEEN
from course.record.store import Record, seat_key
from course.running.kernels import Conditions
from course.running.submission import Job, Run, job_for
from course.running.workers import run_all
from helpers.setting import unattended


def keep(record: Record, intake: Intake, download: Path) -> tuple[dict[Entry, list[str]], set[str]]:
    """Store the attempts. Returns each entry's, by id, and which of them are new."""
    record.begin()
    ids: dict[Entry, list[str]] = {}
    known = set(record.attempts)
    ours = download.resolve().is_relative_to(record.classroom.resolve() / "submitted")
    for entry, attempts in intake.attempts.items():
        for attempt in attempts:
            if ours and (shown := _copy_of(record, attempt)):
                ids[entry] = [shown]
            elif term := record.past.get(attempt.id):
                intake.ignored[entry] = f"it was handed in for an earlier term, {term}"
            else:
                if attempt.digest and not (path := copies.original(record.classroom, attempt)).exists():
                    write(path, entry.read())
                record.attempts[attempt.id] = _merged(record.attempts.get(attempt.id), attempt)
                ids.setdefault(entry, []).append(attempt.id)
    record.db.commit()
    return ids, record.attempts.keys() - known


def _copy_of(record: Record, attempt: Attempt) -> str:
    """The attempt of which this file in `submitted/` is only the grader's own copy."""
    seat = record.seats.get(seat_key(attempt.last_seen.entry.partition("/")[0], attempt.lesson))
    if not seat or (counted := record.attempts[seat.attempt]).digest != attempt.digest:
        return ""
    collected = attempt.handed_in and counted.claim.lms == FOLDER and counted.handed_in != attempt.handed_in
    return "" if collected else seat.attempt


def _merged(known: Attempt | None, attempt: Attempt) -> Attempt:
    """A download that is graded again, even as a fresh copy, is no newer than it was."""
    seen = {
        download: sighting
        for download, sighting in (known.seen if known else {}).items()
        if not download.startswith(UNSEEN)
    }
    for download, sighting in attempt.seen.items():
        earlier = seen.get(download, sighting)
        seen[download] = replace(
            sighting, saved=min(sighting.saved, earlier.saved), fetched=min(sighting.fetched, earlier.fetched)
        )
    return replace(
        attempt, seen=seen, claim=min(attempt.claim, (known or attempt).claim)
    )  # with the least doubt


def tests_digest(lesson: Lesson) -> str:
    """Changes when the instructor edits a test, but not when a release moves what it imports."""
    return short_digest(
        [trimmed(re.sub(r"(?m)^(?:from|import) .*", "", test)) for test in lesson.tests.values()]
    )


@dataclass
class Batch:
    record: Record
    lessons: dict[str, Lesson]
    limits: str  # in words. A notebook that met other limits is run again

    def __post_init__(self) -> None:
        self.tests = {stem: tests_digest(lesson) for stem, lesson in self.lessons.items()}
        self.changed: set[str] = set()  # the notebooks whose results this run has changed

    def due(self, asked: set[str], force: bool) -> list[Attempt]:
        """One attempt for each notebook to run: of those `asked` for, and any with no result or a stale one."""
        attempts = sorted(self.record.attempts.values(), key=lambda one: (one.lesson, one.last_seen.entry))
        return list(
            {one.notebook: one for one in attempts if self._is_due(one, one.id in asked, force)}.values()
        )

    def grade(self, due: list[Attempt], conditions: Conditions, workers: int, scheduler: str | None) -> None:
        hidden = unattended() or None  # None leaves it to whether there is a terminal
        with (
            tqdm(total=len(due), unit="notebook", disable=hidden) as bar,
            run_all(self._jobs(due, bar), conditions, workers, scheduler) as results,
        ):
            for (attempt, rebuilt), run in results:
                self._save(attempt, self._result(attempt, rebuilt, run))
                bar.update()

    def _is_due(self, attempt: Attempt, asked: bool, force: bool) -> bool:
        if attempt.fault or attempt.lesson not in self.lessons:
            return False
        if not (result := self.record.results.get(attempt.notebook)):
            return True
        if not copies.original(self.record.classroom, attempt).exists():
            return False
        if result.tests not in ("", STOCK, self.tests[attempt.lesson]):
            return True
        unfinished = result.reason or result.tests == STOCK or result.stopped_by not in ("", self.limits)
        return asked and bool(force or unfinished)

    def _jobs(self, due: list[Attempt], bar: tqdm) -> Iterator[tuple[tuple[Attempt, Rebuilt], Job]]:
        for attempt in due:
            lesson = self.lessons[attempt.lesson]
            try:
                notebook = read_notebook(copies.original(self.record.classroom, attempt).read_bytes())
                if not (words := objection(notebook, lesson.master)):
                    rebuilt = rebuild(notebook, lesson)
                    yield (attempt, rebuilt), job_for(rebuilt.cells, lesson)
                    continue
                self._save(attempt, Result(reason=sentence(words), refused=True))
            except (Unreadable, FileNotFoundError) as fault:
                self._save(attempt, Result(reason=f"It could not be graded: {fault}.", refused=True))
            bar.update()

    def _result(self, attempt: Attempt, rebuilt: Rebuilt, run: Run) -> Result:
        from course.record.sanitising import (
            for_formgrader,
        )  # slow to import, so after the kernels have started

        earlier = self.record.results.get(attempt.notebook, Result())
        if (
            run.reason and earlier.outcomes
        ):  # a broken worker takes no mark away, and the next run tries again
            note = Note(f"{run.reason} Its earlier result stands.", urgent=True)
            return replace(
                earlier, notes=list(dict.fromkeys([*earlier.notes, note])), tests="to be run again"
            )
        if run.reason:
            return Result(reason=run.reason)
        shown = for_formgrader(rebuilt.cells, run.outputs, self.lessons[attempt.lesson])
        write(copies.graded(self.record.classroom, attempt), json.dumps(shown, indent=1).encode())
        outcomes = {
            cell: earlier.outcomes.get(cell, outcome) if outcome.verdict == FOR_A_PERSON else outcome
            for cell, outcome in run.outcomes.items()
        }
        unmarked = {
            cell.name: short_digest(trimmed(cell.source)) for cell in rebuilt.cells if cell.kind == "practice"
        }
        return Result(
            outcomes,
            rebuilt.answers | unmarked,
            rebuilt.notes + run.notes,
            marked_id(shown),
            tests=self.tests[attempt.lesson],
            stopped_by=self.limits if run.stopped else "",
            run=uuid.uuid4().hex[:8],
        )

    def _save(self, attempt: Attempt, result: Result) -> None:
        if result != self.record.results.get(attempt.notebook):
            self.changed.add(attempt.notebook)
            self.record.results[attempt.notebook] = result
            self.record.db.commit()

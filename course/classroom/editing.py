"""How a command changes a classroom's record: under the lock, and with the pages rewritten afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from course.classroom.folder import lock
from course.pages import Pages
from course.record import migration
from course.record.deadlines import require_followed, write_due_dates
from course.record.store import Record, require
from course.record.summary import news, write_finals, write_grades
from course.record.upkeep import FORMGRADER, Settled, settle, up_to_date
from course.terminal import printable


@contextmanager
def editing(classroom: Path) -> Iterator[Record]:
    """The record of a classroom that exists, up to date and locked, and with no mistake in its term."""
    require(classroom)
    with lock(classroom), up_to_date(classroom) as record:
        require_followed(record)
        yield record


def publish(record: Record, cause: str = "", outside: str = FORMGRADER) -> Settled:
    """Settle the marks, and write grades.csv, final.csv and the pages."""
    settled = settle(record, cause, outside)
    pages = Pages(record, settled.everyone)
    pages.write()
    write_grades(record.classroom, settled.everyone)
    write_finals(record.classroom, list(pages.finals.values()))
    return settled


def follow_term(classroom: Path) -> list[str]:
    """Check the term's file against the classroom, and bring the marks into line with it. Hold the lock."""
    with up_to_date(classroom) as record:
        require_followed(record)
        write_due_dates(record)
        return news(record, publish(record).changes) if record.attempts else []


def refresh(classroom: Path, reason: str = "") -> list[str]:
    """Publish the marks after the masters have been updated, and list those that moved. Hold the lock.

    With a `reason`, the results stand as they are, however the tests have changed.
    """
    with up_to_date(classroom) as record:
        if not record.attempts:
            return []
        for notebook, result in record.results.items():
            if reason and result.tests not in ("", migration.STOCK):
                record.results[notebook] = replace(result, tests="")
        outside = f"{reason}, or {FORMGRADER}" if reason else FORMGRADER
        return [printable(str(change)) for change in publish(record, reason, outside).changes]

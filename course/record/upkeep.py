"""What every command does around a change to the record. Call these while holding the classroom's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from course.record import migration
from course.record.backups import back_up
from course.record.changes import Watch
from course.record.facts import Change
from course.record.people import Directory
from course.record.seating import copy_files, save_markings, seat_everyone
from course.record.standing import Submission, standing
from course.record.store import Record, opened
from course.record.summary import listed

FORMGRADER = "it was changed in Formgrader or by nbgrader"


@dataclass(frozen=True)
class Settled:
    everyone: list[Submission]
    changes: list[Change]


def is_current(record: Record) -> bool:
    """False until a migration has ended."""
    return not migration.is_format_1(record) and all(
        seat.attempt in record.owners for seat in record.seats.values()
    )


@contextmanager
def up_to_date(classroom: Path) -> Iterator[Record]:
    """The record, in today's format, and with whatever stock nbgrader has graded."""
    with opened(classroom) as record:
        if migration.is_format_1(record):
            backup = back_up(record, classroom / "backups" / "format-1")
            print(
                f"This classroom is from an earlier release. Its record is copied to {backup}, and updated."
            )
        record.begin()
        migration.adopt(record)
        record.db.commit()  # before any file moves, since adopting reads them where they were
        if not is_current(record) and (changes := settle(record).changes):
            print(*listed("Marks that changed:", changes), sep="\n")
        copy_files(record)
        yield record


def settle(record: Record, cause: str = "", outside: str = FORMGRADER) -> Settled:
    """Work out again who has which mark, and commit that together with any facts just set.

    `cause` is what the instructor has just done, in words that can follow "since".
    """
    record.begin()
    save_markings(record)
    watch = Watch(record, standing(record))
    directory = Directory(record.attempts.values(), record.roster.values(), record.decisions.values())
    seat_everyone(record, directory)
    everyone = standing(record)
    changes = watch.changes(everyone, directory, cause, outside)
    record.db.commit()
    copy_files(record)
    return Settled(everyone, changes)

"""Where the record is kept: one more table in nbgrader's database, so that both change in one transaction."""

import json
import sqlite3
from collections.abc import Iterator, MutableMapping
from contextlib import closing, contextmanager
from dataclasses import is_dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from course.record.facts import Attempt, Change, Decision, Marking, Person, Pick, Result, Seat
from course.record.term_file import Term, read_term
from course.terminal import Refusal

FORMAT = "2"  # format 1 had a table `course_record`, of each student's latest file
PATIENCE = 30  # seconds to wait for another program to let go of the database

Value = TypeVar("Value")


class Table(MutableMapping[str, Value], Generic[Value]):
    """A dict whose changes go to the database. A value that is changed in place must be set again."""

    def __init__(self, record: "Record", name: str, kind: type[Value]) -> None:
        self.record, self.name, self.kind = record, name, kind

    @cached_property
    def _values(self) -> dict[str, Value]:
        if not self.record.has_table("course_facts"):
            return {}
        rows = self.record.db.execute("SELECT key, value FROM course_facts WHERE kind = ?", [self.name])
        return {key: _revive(self.kind, json.loads(value)) for key, value in rows}

    def __getitem__(self, key: str) -> Value:
        return self._values[key]

    def __setitem__(self, key: str, value: Value) -> None:
        self._values[key] = value
        row = self.name, key, json.dumps(value, default=vars)
        self.record.db.execute("REPLACE INTO course_facts VALUES (?, ?, ?)", row)

    def __delitem__(self, key: str) -> None:
        del self._values[key]
        self.record.db.execute("DELETE FROM course_facts WHERE kind = ? AND key = ?", [self.name, key])

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def become(self, values: dict[str, Value]) -> None:
        for key in self.keys() - values.keys():
            del self[key]
        self.update({key: value for key, value in values.items() if self.get(key) != value})


class Record:
    def __init__(self, classroom: Path, db: sqlite3.Connection) -> None:
        self.classroom, self.db = classroom, db
        # Facts.
        self.about = Table(self, "about", str)
        self.attempts = Table(self, "attempt", Attempt)  # by id
        self.results = Table(self, "result", Result)  # by `Attempt.notebook`
        self.markings = Table(self, "marking", Marking)  # by `Seat.marking`
        self.roster = Table(self, "roster", Person)
        self.decisions = Table(self, "decision", Decision)
        self.picks = Table(self, "pick", Pick)  # by the attempt's id
        self.rulings = Table(self, "ruling", str)  # by lesson: what the marks that need a person get
        self.past = Table(self, "past", str)  # the term of each attempt that an earlier one recorded
        self.changes = Table(self, "change", Change)
        # What followed from them when they last changed.
        self.people = Table(self, "person", Person)  # by key
        self.owners: Table[list[str]] = Table(self, "owners", list[str])  # each attempt's students
        self.held = Table(self, "held", str)  # why an attempt has none
        self.seats = Table(self, "seat", Seat)  # by `seat_key`
        self.to_copy = Table(self, "to copy", str)  # the students of seats whose files have yet to follow

    @cached_property
    def term(self) -> Term:
        return read_term(self.classroom)

    def has_table(self, name: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone())

    def begin(self) -> None:
        """Keep other programs from writing until the next commit."""
        if not self.db.in_transaction:
            self.db.execute("BEGIN IMMEDIATE")
        self.db.execute("CREATE TABLE IF NOT EXISTS course_facts (kind, key, value, PRIMARY KEY (kind, key))")
        self.about.setdefault("format", FORMAT)


def seat_key(student: str, lesson: str) -> str:
    return f"{lesson}/{student}"


def require(classroom: Path) -> Path:
    if not (path := classroom / "gradebook.db").is_file():
        raise Refusal(f"{classroom} has no gradebook.db. Run `course classroom` first, or give --classroom.")
    return path


@contextmanager
def opened(classroom: Path) -> Iterator[Record]:
    """The record. What has not been committed when the block fails is undone."""
    path = require(classroom)
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE)) as db, db:
            record = Record(classroom, db)
            if record.about.get("format", FORMAT) != FORMAT:
                raise Refusal(f"{classroom} was made by a later release of the course. Install that one.")
            yield record
    except sqlite3.DatabaseError as error:
        advice = {
            "SQLITE_BUSY": "Another program, such as a database viewer, is using it: close that and run again.",
            "SQLITE_FULL": "Make room on the disk and run again.",
        }.get(getattr(error, "sqlite_errorname", ""), "Check the disk and the file, and run again.")
        raise Refusal(f"{path} can't be used: {error}. {advice} No recorded mark was lost.") from error


def results_in(classroom: Path) -> int:
    """How many notebooks have been run."""
    with opened(classroom) as record:
        return len(record.results)


_fields = cache(get_type_hints)


def _revive(kind: Any, value: Any) -> Any:
    """A value of that type, from its JSON."""
    if not isinstance(value, dict | list):
        return value
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        return kind(**{name: _revive(_fields(kind)[name], inner) for name, inner in value.items()})
    if isinstance(value, dict):
        return {key: _revive(get_args(kind)[1], inner) for key, inner in value.items()}
    return tuple(value) if get_origin(kind) is tuple else [_revive(get_args(kind)[0], item) for item in value]

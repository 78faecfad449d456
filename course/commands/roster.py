"""`course roster`: who is in the class, and in which groups."""

import argparse
from pathlib import Path

from course.classroom.editing import editing, publish
from course.lms.class_list import read_class_list
from course.lms.names import lesson_meant
from course.record import sheets
from course.record.ids import called
from course.record.roster import enrol
from course.record.store import Record
from course.record.summary import news
from course.terminal import Refusal, printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lists", nargs="*", type=Path, metavar="CSV", help="the whole class, in one or more files")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")
    add("--lesson", help="the list's groups, and Moodle's participant ids, are this lesson's")
    add("--clear", action="store_true", help="forget the earlier lists")
    add("--encoding", help="the files' encoding, if not UTF-8, UTF-16 or Windows-1252")


def run(arguments: argparse.Namespace) -> int:
    if arguments.lesson and not arguments.lists:
        raise Refusal("--lesson goes with a list of students.")
    rows = [row for path in arguments.lists for row in read_class_list(path, arguments.encoding)]
    with editing(arguments.classroom) as record:
        if not rows and not arguments.clear:
            print(*map(printable, _everyone(record)), sep="\n")
            return 0
        if arguments.clear:
            record.roster.become({})
        enrol(
            record,
            rows,
            lesson_meant(arguments.lesson, sheets.lessons(record.db)) if arguments.lesson else "",
        )
        print(*news(record, publish(record, "the roster changed").changes), _count(record), sep="\n")
    return 0


def _count(record: Record) -> str:
    enrolled = [person for person in record.roster.values() if person.enrolled]
    groups = len({group for person in enrolled for group in person.groups})
    left = len(record.roster) - len(enrolled)
    line = f"Students on the roster: {len(enrolled)}." + f" Groups: {groups}." * bool(groups)
    return line + f" No longer listed, but with their marks kept: {left}." * bool(left)


def _everyone(record: Record) -> list[str]:
    lines = []
    for person in record.people.values():
        ids = [text + f" in {one.scope}" * bool(one.scope) for one in person.claims if (text := one.id)]
        ids += [claim.email for claim in person.claims if claim.email]
        about = [*dict.fromkeys(id for id in ids if id != person.key), *(group for _, group in person.groups)]
        about += ["no longer listed"] * (person.listed and not person.enrolled)
        lines.append(called(person) + f": {'; '.join(about)}" * bool(about))
    return [*lines, _count(record)]

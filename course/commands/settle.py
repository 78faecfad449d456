"""`course settle`: the instructor's word on whose a file is."""

import argparse
from pathlib import Path

from course.classroom.editing import editing, publish
from course.lms.sender import Claim
from course.record.facts import Decision, short_digest
from course.record.ids import GIVEN, called, find, labelled
from course.record.store import Record
from course.record.summary import news
from course.record.waiting import held_files
from course.terminal import Refusal, printable

HOW = """
Give a file's label, and say whose it is. That holds for all that comes under the same id and name.
  course settle {label} STUDENT           by id or name; `course roster` lists them
  course settle {label} STUDENT STUDENT   a group's members
  course settle {label} --new ID          someone who is not known yet
  course settle {label} --ignore          nobody's: set it aside
Or give the class list, with a Group column if there are groups: course roster gradebook.csv
If a class's folder was not understood, put each student's work in a folder of their own, and grade that."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("label", nargs="?", metavar="LABEL", help="a file's label, from this command or `course attempts`")
    add("students", nargs="*", metavar="STUDENT", help="an id or a name; several for a group")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")
    add("--new", action="append", default=[], metavar="ID", help="a student who is not known yet")
    add(
        "--always", action="store_true", help="for a file that isn't held: move all that comes under its name"
    )
    add("--ignore", action="store_true", help="set the file aside")
    add("--undo", action="store_true", help="take back what you said of it")


def run(arguments: argparse.Namespace) -> int:
    answers = bool(arguments.students or arguments.new) + arguments.ignore + arguments.undo
    if answers != bool(arguments.label):
        raise Refusal(
            "Give a file's label and one of: its students, --ignore, --undo. Give nothing for a list."
        )
    with editing(arguments.classroom) as record:
        if not arguments.label:
            held = held_files(record)
            print(
                *map(printable, held),
                HOW.format(label=held[0].split()[0]) if held else "No file is held.",
                sep="\n",
            )
            return 0
        attempt = labelled(record.attempts.values(), arguments.label)
        key = short_digest(attempt.claim)
        # A file that has a student is moved alone. For a held one, the question is who that name is.
        for_all = attempt.id in record.held or key in record.decisions or arguments.always
        only = attempt.id if attempt.id in record.decisions or not for_all else ""
        if not arguments.undo:
            record.decisions[only or key] = Decision(
                attempt.claim, _students(record, attempt.claim, arguments, only), only
            )
        elif not record.decisions.pop(only or key, None):
            raise Refusal(f"You have said nothing of {attempt.label}.")
        changes = publish(record, "you said whose it is").changes
        whose = " and ".join(called(record.people[student]) for student in record.owners.get(attempt.id, []))
        now = "held" if attempt.id in record.held else f"given to {whose}" if whose else "set aside"
        what = attempt.last_seen.entry if only else f"What comes from {attempt.claim}"
        print(*news(record, changes), printable(f"{what} is now {now}."), sep="\n")
    return 0


def _students(record: Record, claim: Claim, arguments: argparse.Namespace, only: str) -> list[Claim]:
    """Each by the claim that first made them known, since a key can change."""
    people = list(record.people.values())
    for id in arguments.new:
        if not id.strip() or id.casefold() in (person.key.casefold() for person in people):
            raise Refusal(f"--new needs an id that no student has, and {id!r} isn't one.")
    name = claim.name if len(arguments.new) == 1 and not arguments.students and not only else ""
    known = [find(people, word).claims[0] for word in arguments.students]
    if claim in known and not only:
        raise Refusal(f"{claim} can't be given to itself. To take back what you said, use --undo.")
    return list(dict.fromkeys([*known, *(Claim(GIVEN, id.strip(), name) for id in arguments.new)]))

"""`course sheets`: a page for each person who marks a lesson's memos."""

import argparse
import re
import unicodedata
from pathlib import Path

from course.classroom.editing import editing, publish
from course.commands.marks import MEAN, MINE
from course.lms.names import lesson_meant
from course.marking.dealing import deal
from course.marking.ledger import Ledger, Team
from course.notebooks.files import write
from course.pages.sheet import sheet_page
from course.record import sheets
from course.terminal import Refusal

NAME = re.compile(r"\w[\w .'-]{0,39}")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lesson", metavar="LESSON", help="such as 10")
    add("markers", nargs="*", metavar="NAME", help="everyone who marks it (default: as last time)")
    add(
        "--shared",
        type=int,
        metavar="N",
        help=f"memos for everyone (default: as last time, or {Team.shared})",
    )
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")


def run(arguments: argparse.Namespace) -> int:
    with editing(arguments.classroom) as record:
        lesson, ledger = lesson_meant(arguments.lesson, sheets.lessons(record.db)), Ledger(record)
        record.begin()
        last = ledger.teams.get(lesson, Team())
        team = _names(arguments.markers or last.markers, ledger)
        shared = last.shared if arguments.shared is None else arguments.shared
        ledger.teams[lesson] = Team(team, shared)
        dealt = deal(ledger, lesson, team, shared)
        pages = {marker: sheet_page(ledger, lesson, marker, dealt.papers) for marker in team}
        publish(record)
    if not dealt.papers:
        print(f"Nothing in {lesson} awaits a marker. Memos are dealt once `course grade` has graded them.")
    for marker, page in pages.items() if dealt.papers else []:
        write(path := arguments.classroom / "marking" / f"{lesson}-{marker}.html", page)
        print(f"{path}  {sum(marker in paper.markers for paper in dealt.papers)} to read")
    if shared := sum(paper.shared for paper in dealt.papers):
        print(f"{shared} of them are on every page, which doesn't say which.")
    if dealt.moved:
        print(
            f"{dealt.moved} went to another marker, so send everyone their new page. The old ones still work."
        )
    if dealt.never_set:
        print(
            f"{dealt.never_set} marks are for exercises that a copy lacked: see `course decide {lesson[:2]}`."
        )
    if dealt.papers:
        print("Send each marker their page, and no student: it has the true facts.")
        print("Give the files that they send back to `course marks`.")
    return 0


def _names(typed: list[str], ledger: Ledger) -> list[str]:
    """A marker's name keeps its first spelling, so that "ana" doesn't become a second Ana."""
    known = {name.casefold(): name for question in ledger.questions.values() for name in question.markers}
    names = [unicodedata.normalize("NFC", name.strip()) for words in typed for name in words.split(",")]
    if not (names := [name for name in names if name]):
        raise Refusal("Say who marks it, as in `course sheets 10 Ana Bo`.")
    for name in names:
        if not NAME.fullmatch(name) or name.casefold() in (MEAN, MINE):
            raise Refusal(f"{name!r} can't be a marker's name. Use letters, digits, spaces and hyphens.")
    if len({name.casefold() for name in names}) < len(names):
        raise Refusal("Two markers have one name. Add an initial to tell them apart.")
    return [known.get(name.casefold(), name) for name in names]

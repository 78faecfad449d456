"""`course attempts`: all that a student has handed in, and the instructor's word on which counts."""

import argparse
from pathlib import Path

from course.classroom.editing import editing, publish
from course.lms.names import lesson_meant
from course.record import markings, sheets
from course.record.counting import latest
from course.record.facts import STRAY, Attempt, Pick, Result
from course.record.ids import called, find, labelled
from course.record.store import Record, seat_key
from course.record.summary import news
from course.terminal import Refusal, printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("student", metavar="STUDENT", help="an id or a name")
    add("lesson", nargs="?", metavar="LESSON", help="only this lesson, such as 01")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")
    choice = parser.add_mutually_exclusive_group().add_argument
    choice("--pick", metavar="LABEL", help="this attempt counts, whatever comes later")
    choice("--latest", action="store_true", help="take back your pick for the lesson")


def run(arguments: argparse.Namespace) -> int:
    if arguments.latest and not arguments.lesson:
        raise Refusal("--latest needs a lesson, as in: course attempts STUDENT 01 --latest")
    with editing(arguments.classroom) as record:
        person = find(list(record.people.values()), arguments.student)
        theirs = [record.attempts[id] for id, students in record.owners.items() if person.key in students]
        lesson = arguments.lesson and lesson_meant(arguments.lesson, sheets.lessons(record.db))
        picked = labelled(theirs, arguments.pick) if arguments.pick else None
        if picked and lesson not in (None, picked.lesson):
            raise Refusal(f"{picked.label} is an attempt at {picked.lesson}, not at {lesson}.")
        lesson = picked.lesson if picked else lesson
        theirs = [attempt for attempt in theirs if lesson in (None, attempt.lesson)]
        lines = []
        if picked or arguments.latest:
            for attempt in theirs:
                record.picks.pop(attempt.id, None)
            if picked:
                record.picks[picked.id] = Pick([attempt.id for attempt in theirs])
            lines = news(record, publish(record, "you picked another attempt").changes)
        lines.append(called(person) + " has handed in nothing." * (not theirs))
        for stem in sorted({attempt.lesson for attempt in theirs}):
            seat = record.seats.get(seat_key(person.key, stem))
            lines.append(stem or "lesson unknown")
            for attempt in _in_order([attempt for attempt in theirs if attempt.lesson == stem]):
                counts = seat and seat.attempt == attempt.id
                role = ("picked" if attempt.id in record.picks else "counts") if counts else ""
                lines.append(f"  {attempt.label}  {role:6}  {_described(record, attempt)}")
    print(*map(printable, lines), sep="\n")
    return 0


def _in_order(attempts: list[Attempt]) -> list[Attempt]:
    if not attempts:
        return []
    last = latest(attempts)
    return [*_in_order([attempt for attempt in attempts if attempt is not last]), last]


def _described(record: Record, attempt: Attempt) -> str:
    seen, result = attempt.last_seen, record.results.get(attempt.notebook) or Result(reason="not run yet")
    if attempt.fault or result.reason:
        outcome = f"it {attempt.fault}" if attempt.fault else result.reason.rstrip(".")
    else:
        scores = markings.automatic(result, sheets.points(record.db)[attempt.lesson], "").values()
        outcome = f"{sum(score or 0 for score in scores):g} from the checks"
    time = (
        f"handed in {attempt.handed_in}"
        if attempt.handed_in
        else f"time unknown, file dated {seen.saved[:16]}"
    )
    remarks = [f"student ID {result.marked_id}"] * bool(result.marked_id) + ["late"] * seen.late
    remarks += ["a stray"] * (attempt.fit == STRAY) + ["not worked on"] * (
        not attempt.worked and not attempt.fault
    )
    return "; ".join([outcome, *remarks, time.replace("T", " "), f"{seen.entry} in {seen.source}"])

"""Give each student's seat in nbgrader, one a lesson, to the attempt that counts."""

from collections import defaultdict
from dataclasses import dataclass

from course.notebooks.outcomes import Note
from course.record import copies, markings, sheets
from course.record.counting import SAME_TIME, choose
from course.record.deadlines import Deadlines, write_due_dates
from course.record.facts import Attempt, Marking, Person, Result, Seat, short_digest
from course.record.people import Directory
from course.record.sheets import Sheet
from course.record.store import Record, seat_key

NOT_RUN = Result(reason="It has not been run yet: run `course grade`.")


@dataclass
class Plan:
    """A seat, and what nbgrader is to hold for it."""

    seat: Seat
    person: Person
    attempt: Attempt
    marking: Marking


def save_markings(record: Record) -> None:
    """Keep whatever has been typed in Formgrader with the attempt that it showed."""
    for (student, lesson), sheet in sheets.read(record.db).items():
        seat = record.seats.get(seat_key(student, lesson))
        if not seat or seat.reason:
            continue
        typed, kept = sheet.marking, record.markings.get(seat.marking, Marking())
        if seat.penalty and typed.penalty == seat.penalty:  # the term's are worked out afresh each time
            typed.penalty = None
        if seat.extension and typed.extension == seat.extension:
            typed.extension = kept.extension
        if typed != kept:
            record.markings[seat.marking] = typed


def seat_everyone(record: Record, directory: Directory) -> None:
    """Call `save_markings` first, in the same transaction, and `copy_files` after it."""
    whose = {id: directory.students(attempt) for id, attempt in record.attempts.items()}
    owners = {id: [person.key for person in found] for id, found in whose.items() if isinstance(found, list)}
    record.owners.become(owners)
    record.held.become({id: found for id, found in whose.items() if isinstance(found, str)})
    gone = record.people.keys() - {person.key for person in directory.people}
    record.people.become({person.key: person for person in directory.people})

    work: dict[str, dict[str, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
    for id, students in owners.items():
        for student in students:
            work[student][record.attempts[id].lesson].append(record.attempts[id])
    points = sheets.points(record.db)
    plans = {
        seat_key(student, lesson): _plan(record, record.people[student], attempts, points[lesson])
        for student, lessons in work.items()
        for lesson, attempts in lessons.items()
        if lesson or not _made_good(attempts, lessons)
    }
    _share_within_groups(list(plans.values()))
    write_due_dates(record)
    deadlines = Deadlines(record)
    for plan in plans.values():
        student, lesson = plan.seat.student, plan.seat.lesson
        deadlines.apply(plan.seat, plan.marking, work[student][lesson], sum(points[lesson].values()))

    marked = sheets.read(record.db)
    for key, seat in record.seats.items():
        if seat.lesson and not seat.reason and (key not in plans or plans[key].seat.reason):
            sheets.remove(record.db, seat.student, seat.lesson)
            record.to_copy[key] = seat.student
    for key, plan in plans.items():
        if not plan.seat.reason:
            _show(record, plan, record.seats.get(key), marked.get((plan.seat.student, plan.seat.lesson)))
    for student in gone:
        sheets.forget(record.db, student)
    record.seats.become({key: plan.seat for key, plan in plans.items()})


def copy_files(record: Record) -> None:
    """Make nbgrader's folders follow the seats. If this is interrupted, the next command finishes it."""
    for key, student in record.to_copy.items():
        if (seat := record.seats.get(key)) and not seat.reason:
            copies.show(record.classroom, seat, record.attempts[seat.attempt])
        else:
            copies.hide(record.classroom, student, key.partition("/")[0])
    record.to_copy.become({})
    record.db.commit()


def _made_good(unplaced: list[Attempt], lessons: dict[str, list[Attempt]]) -> bool:
    """Whether a notebook has come since the files whose lesson could not be told."""
    since = max(attempt.when for attempt in unplaced)
    notebooks = [attempt for attempts in lessons.values() for attempt in attempts if not attempt.fault]
    return any(since - attempt.when < SAME_TIME for attempt in notebooks)


def _plan(record: Record, person: Person, attempts: list[Attempt], points: dict[str, float]) -> Plan:
    def marking_key(attempt: Attempt) -> str:
        """Each member of a group has their own."""
        return attempt.id + f"-{short_digest(person.claims[0])}" * (len(record.owners[attempt.id]) > 1)

    def marked(attempt: Attempt) -> markings.Marked:
        marking = record.markings.get(marking_key(attempt)) or record.markings.get(attempt.id) or Marking()
        return marking, record.results.get(attempt.notebook) or NOT_RUN

    choice = choose(attempts, record.results, record.picks)
    attempt, seen = choice.attempt, choice.attempt.last_seen
    marking, result = marked(attempt)
    others = [
        marked(other)
        for other in sorted(attempts, key=lambda one: one.when, reverse=True)
        if other is not attempt
    ]
    earlier = record.seats.get(seat_key(person.key, attempt.lesson))
    is_new = (
        not earlier or earlier.attempt != attempt.id or earlier.reason
    )  # or a mark that was cleared would return
    reason = f'"{attempt.file}" {attempt.fault}.' if attempt.fault else result.reason
    seat = Seat(
        person.key,
        attempt.lesson,
        attempt.id,
        marking_key(attempt),
        run="" if reason else result.run,
        auto={} if reason else markings.automatic(result, points, record.rulings.get(attempt.lesson, "")),
        reason=reason,
        notes=choice.notes + [Note("Late, by the LMS's flag.")] * seen.late + seen.notes,
        attention=choice.attention,
        in_doubt=choice.in_doubt,
        earlier_comments=markings.left_behind(result, others),
        scores=earlier.scores if earlier else {},
    )
    return Plan(seat, person, attempt, markings.carried(marking, result, others if is_new else []))


def _share_within_groups(plans: list[Plan]) -> None:
    groups = defaultdict(list)
    for plan in plans:
        attempt = plan.attempt
        groups[attempt.notebook, attempt.last_seen.entry, *sorted(attempt.seen)].append(plan)
    for members in groups.values():
        if len(members) > 1:
            agreed = markings.share([plan.marking for plan in members])
            for plan in members:
                plan.seat.notes.append(Note(f"It is the work of a group of {len(members)}."))
                plan.seat.attention += ["Its group's members have different marks."] * (not agreed)


def _show(record: Record, plan: Plan, earlier: Seat | None, sheet: Sheet | None) -> None:
    """Write only what has changed, so that a stock regrade's scores stand until this seat's do change."""
    seat = plan.seat
    same = earlier and (earlier.attempt, earlier.run, earlier.auto) == (seat.attempt, seat.run, seat.auto)
    wanted = Sheet(sheet.auto if sheet and same else seat.auto, plan.marking, seat.timestamp)
    if not same or wanted != sheet:
        sheets.write(record.db, plan.person, seat.lesson, wanted)
    sheets.name(record.db, plan.person)
    if not same or not copies.is_shown(record.classroom, seat):
        record.to_copy[seat_key(seat.student, seat.lesson)] = seat.student

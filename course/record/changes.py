"""Say of each mark that has changed what it was, what it is, and why."""

from dataclasses import replace
from datetime import datetime

from course.record.facts import Change, Person, Seat
from course.record.ids import called
from course.record.people import Directory
from course.record.standing import Submission
from course.record.store import Record, seat_key

Scores = dict[str, float | None]  # by exercise
PENALTY = "penalty"


def scores_of(submission: Submission) -> Scores:
    return {mark.exercise: mark.score for mark in submission.marks} | {PENALTY: -submission.penalty}


def in_words(scores: Scores) -> str:
    marks = [score for exercise, score in scores.items() if exercise != PENALTY]
    if all(score is None for score in marks):
        return "blank"
    total = max(0, sum(score or 0 for score in scores.values()))
    return f"{round(total, 2):g}" + " so far" * (None in marks)


class Watch:
    """Made before the seats are given out again, and asked afterwards."""

    def __init__(self, record: Record, before: list[Submission]) -> None:
        self.record, self.seats, self.people = record, dict(record.seats), dict(record.people)
        self.scores = {seat_key(one.student, one.lesson): scores_of(one) for one in before}

    def changes(
        self, after: list[Submission], directory: Directory, cause: str, outside: str
    ) -> list[Change]:
        """Log them too. `cause` explains what no attempt does, and `outside` what changed between commands."""
        record, time = self.record, datetime.now().isoformat(" ", "minutes")
        now = {seat_key(one.student, one.lesson): scores_of(one) for one in after}
        found = []
        for key, seat in self.seats.items():
            if not seat.run and not seat.reason:  # it has just been adopted, and was never graded
                continue
            was, person = self.people.get(seat.student), self._successor(seat, directory)
            scores, new_key = self.scores[key], seat_key(person.key, seat.lesson) if person else ""
            steps = []
            if any(old not in (None, scores.get(exercise)) for exercise, old in seat.scores.items()):
                steps.append((seat.scores, scores, outside))
            if in_words(scores) != in_words(now.get(new_key, {})):
                steps.append(
                    (scores, now.get(new_key, {}), self._why(seat, record.seats.get(new_key), cause))
                )
            elif person and person.key != seat.student:
                steps.append((scores, scores, f"their id is now {person.key}, which was {seat.student}"))
            found += [
                Change(
                    time,
                    called(person or was or Person([], key=seat.student)),
                    seat.lesson,
                    in_words(old),
                    in_words(new),
                    why,
                )
                for old, new, why in steps
            ]
        for change in found:
            record.changes[f"{len(record.changes):08}"] = change
        record.seats.become({key: replace(seat, scores=now[key]) for key, seat in record.seats.items()})
        return found

    def _successor(self, seat: Seat, directory: Directory) -> Person | None:
        """The person whose seat this was, under whatever key they now have."""
        if was := self.people.get(seat.student):
            return next(filter(None, map(directory.who_is, was.claims)), None)  # a roster's may have gone
        return directory.who_is(self.record.attempts[seat.attempt].claim)  # it has just been adopted

    def _why(self, old: Seat, new: Seat | None, cause: str) -> str:
        record = self.record
        if old.attempt in record.held:
            return f"its file is now held: {record.held[old.attempt]}"
        if not new or new.student not in record.owners[old.attempt]:
            owners = [called(record.people[student]) for student in record.owners[old.attempt]]
            return f"its file is now {' and '.join(owners)}'s" if owners else "you set its file aside"
        attempt = record.attempts[new.attempt]
        if new.attempt != old.attempt:
            how = "you picked" if new.attempt in record.picks else "the attempt that now counts is"
            return f'{how} "{attempt.file}", from {attempt.last_seen.source}'
        if new.run != old.run:
            return "it was graded again" if old.run else "it has now been graded"
        if new.penalty != old.penalty:
            return f"the term's late penalty for it is now {new.penalty or 0:g}"
        return cause or "its group's work was marked"

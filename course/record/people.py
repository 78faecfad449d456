"""Whose each attempt is. A claim goes to a person on evidence or on the instructor's word, or it is held."""

import copy
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from course.lms.names import agree, in_any_order, like_a_group, run_together
from course.lms.sender import CANVAS, FOLDER, Claim
from course.record.facts import Attempt, Decision, Person
from course.record.ids import GIVEN, give_keys, has_lasting_id, same_id

GROUP_WORK = "it looks like a group's work, and no roster says who is in that group"


class Directory:
    """Everyone, given the attempts, the roster and the decisions. Their order makes no difference."""

    def __init__(self, attempts: Iterable[Attempt], roster: Iterable[Person], decisions: Iterable[Decision]):
        self.people: list[Person] = []
        self._found: dict[Claim, list[Person] | str] = {}
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        self._by_group: dict[tuple[str, str], list[Person]] = defaultdict(list)
        decisions = list(decisions)
        self._decided = {decision.claim: decision.students for decision in decisions if not decision.attempt}
        self._moved = {decision.attempt: decision.students for decision in decisions if decision.attempt}
        for listed in roster:
            self._enter(copy.deepcopy(listed))
        self._has_roster = bool(self.people)
        given = sorted({one for decision in decisions for one in decision.students if one.lms == GIVEN})
        for claim in given:  # known by their id alone: the instructor made them to tell them from a namesake
            self.people.append(Person([claim], claim.name))
            self._by_id[claim.id.casefold()].append(self.people[-1])
        self._given_names = {in_any_order(claim.name) for claim in given}

        attempts = sorted(attempts, key=_surest_first)
        self._two_names, self._twins = _clashes(attempts)
        self._carry_decisions({attempt.claim for attempt in attempts})
        for attempt in attempts:
            if (
                attempt.claim not in self._found
                and attempt.claim not in self._decided
                and not self._group(attempt)
            ):
                self._place(attempt.claim)
        own = [(claim, person) for claim in (*given, *self._found) if (person := self.who_is(claim))]
        for claim in sorted(self._decided):
            self._obey(claim)
        give_keys(self.people, own)

    def students(self, attempt: Attempt) -> list[Person] | str:
        """Whose the attempt is, or why that can't be told."""
        if attempt.id in self._moved:
            return self._meant(self._moved[attempt.id])
        return self._group(attempt) or self._found[attempt.claim]

    def who_is(self, claim: Claim) -> Person | None:
        """The one person for whom a claim stands."""
        known = self._by_id[claim.id.casefold()] if claim.id else self._by_name[in_any_order(claim.name)]
        found = self._found.get(claim, [person for person in known if claim in person.claims])
        return found[0] if isinstance(found, list) and len(found) == 1 else None

    def _group(self, attempt: Attempt) -> list[Person]:
        if attempt.claim in self._decided:
            return []
        group = run_together(attempt.claim.name or attempt.claim.id)
        return self._by_group[attempt.lesson, group] or self._by_group["", group]

    def _enter(self, person: Person) -> Person:
        self.people.append(person)
        for claim in person.claims:
            self._learn(person, claim)
        for lesson, group in person.groups:
            self._by_group[lesson, run_together(group)].append(person)
        return person

    def _learn(self, person: Person, claim: Claim) -> None:
        if claim not in person.claims:
            person.claims.append(claim)
        person.name = person.name or claim.name
        ids = [(self._by_id, text.casefold()) for text in (claim.id, claim.email)]
        for index, text in (*ids, (self._by_name, in_any_order(claim.name))):
            if text and not any(known is person for known in index[text]):
                index[text].append(person)

    def _place(self, claim: Claim) -> None:
        found = self._by_its_id(claim) or self._by_its_name(claim)
        if not isinstance(found, Person):
            numbered = claim.lms == CANVAS and re.search(r"_\d+$", claim.name)
            as_a_group = GROUP_WORK if numbered or like_a_group(claim.name or claim.id) else ""
            found = claim.doubt or as_a_group or found or self._enter(Person([claim]))
        if isinstance(found, Person):
            self._learn(found, claim)
        self._found[claim] = [found] if isinstance(found, Person) else found

    def _by_its_id(self, claim: Claim) -> Person | str | None:
        """The claim's person, or why it must be held, or None if its id settles nothing."""
        known = self._by_id[claim.id.casefold()] or self._by_id[claim.email.casefold()]
        known = [person for person in known if any(same_id(claim, one) for one in person.claims)]
        # Letter case counts only if it has to: between two folders, or two ids of an LMS.
        exact = [person for person in known if any(one.id == claim.id for one in person.claims)]
        known = exact or [person for person in known if person.claims[0].lms != FOLDER]
        fitting = [person for person in known if answers_to(person, claim.name)]
        if len(fitting) == 1:
            return fitting[0]
        if len(known) > 1:
            return f"more than one student has the id {claim.id}"
        if known:
            return f"the id {claim.id} is {known[0].name}'s"
        return (
            f"the download gives the id {claim.id} more than one name" if claim in self._two_names else None
        )

    def _by_its_name(self, claim: Claim) -> Person | str | None:
        """As `_by_its_id`, with None for someone new."""
        name = claim.id if claim.lms == FOLDER else claim.name
        namesakes = [
            person
            for person in self._by_name[in_any_order(name)]
            if person.listed or any(run_together(name) == run_together(one.name) for one in person.claims)
        ]
        theirs = [one for person in namesakes for one in person.claims if one.id and claim.id]
        other_id = any((one.lms, one.scope) == (claim.lms, claim.scope) != (FOLDER, "") for one in theirs)
        if other_id and has_lasting_id(claim) and not self._has_roster:
            return None  # the LMS itself tells them apart
        if len(namesakes) + (in_any_order(name) in self._given_names) > 1 or self._is_twin(claim):
            return f"more than one student is called {name}"
        if other_id:
            return f"{name} has another id, so this may be someone else of that name"
        if namesakes:
            return namesakes[0]
        if self._has_roster:
            return "the roster has nobody of that name or id"
        if claim.lms == FOLDER and any(one.scope for person in self._by_id[name] for one in person.claims):
            return f"{claim.id} is an id that an LMS gave out for one assignment only"
        return None

    def _is_twin(self, claim: Claim) -> bool:
        return not has_lasting_id(claim) and run_together(claim.name) in self._twins

    def _carry_decisions(self, claims: set[Claim]) -> None:
        """An id that lasts for one assignment is new each time, so there a decision goes with the name."""
        ids = Counter((claim.name, claim.scope) for claim in claims if claim.scope)
        shared = {name for (name, _), count in ids.items() if count > 1}
        by_name = defaultdict(set)
        for claim, students in self._decided.items():
            if claim.scope and claim.name and claim.name not in shared:
                by_name[claim.lms, claim.name].add(tuple(students))
        anchors = {student for students in self._decided.values() for student in students}
        for claim in claims - anchors:
            if len(said := by_name[claim.lms, claim.name]) == 1 and () not in said:
                self._decided.setdefault(claim, list(*said))

    def _obey(self, claim: Claim) -> None:
        self._found[claim] = found = self._meant(self._decided[claim])
        if isinstance(found, list) and len(found) == 1:
            self._learn(found[0], claim)

    def _meant(self, students: list[Claim]) -> list[Person] | str:
        found = [person for student in students if (person := self.who_is(student))]
        return (
            found
            if len(found) == len(students)
            else "you gave it to a student who can no longer be told apart"
        )


def answers_to(person: Person, name: str) -> bool:
    """Whether the name agrees with one of theirs. With none on either side, nothing disagrees."""
    theirs = [claim.name for claim in person.claims if claim.name]
    return not theirs or any(agree(name, known) for known in theirs)


def _surest_first(attempt: Attempt) -> tuple:
    """Claims that say more come first, so that the others can be checked against them. Then the earliest."""
    claim = attempt.claim
    return (
        bool(claim.doubt),
        claim.lms == FOLDER,
        not claim.id,
        bool(claim.scope),
        attempt.lesson or "~",
        attempt.sequence,
        attempt.when,
        attempt.id,
    )


def _clashes(attempts: list[Attempt]) -> tuple[set[Claim], set[str]]:
    """Within any one download: the claims whose id has two names, and the names that have two ids."""
    by_id, by_name = defaultdict(set), defaultdict(set)
    for attempt in attempts:
        claim = attempt.claim
        for download in attempt.seen if claim.id and claim.name else ():
            by_id[download, claim.lms, claim.scope, claim.id].add(run_together(claim.name))
            by_name[download, claim.lms, claim.scope, run_together(claim.name)].add(claim.id)
    first = {attempt.claim: attempt for attempt in reversed(attempts)}  # a later clash can't unseat a claim
    two_names = {
        claim
        for claim, attempt in first.items()
        if any(len(by_id[download, claim.lms, claim.scope, claim.id]) > 1 for download in attempt.seen)
    }
    return two_names, {name for (*_, name), ids in by_name.items() if len(ids) > 1}

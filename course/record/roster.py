"""The roster: who is in the class, from the lists that the LMS exports."""

from collections import Counter, defaultdict
from dataclasses import replace

from course.lms.class_list import Row
from course.lms.names import in_any_order
from course.lms.sender import MOODLE, Claim
from course.record.facts import Person
from course.record.ids import same_id
from course.record.store import Record


def enrol(record: Record, rows: list[Row], lesson: str = "") -> None:
    """Take `rows` as the class, or with a `lesson`, as that assignment's ids and groups.

    Someone who has left stays known, so that their marks do too, but is no longer expected to hand in.
    """
    people = {key: replace(person, claims=[*person.claims]) for key, person in record.roster.items()}
    names = Counter(in_any_order(row.claims[0].name) for row in rows)
    index: dict[str, list[str]] = defaultdict(list)  # so that a row is compared with few people
    for key, person in people.items():
        _index(index, key, person.claims)
    grouped, met = any(row.groups for row in rows), set[str]()
    for row in rows:
        claims = [_scoped(claim, lesson) for claim in row.claims]
        near = {key: people[key] for text in _texts(claims[0]) for key in index[text]}
        key = _known(near, claims[0], met, names) or f"{len(people):06}"
        person = people.setdefault(key, Person([], listed=True))
        person.claims += [claim for claim in claims if claim not in person.claims]
        person.name, person.enrolled = claims[0].name or person.name, True
        if grouped and key not in met:
            person.groups = [group for group in person.groups if group[0] != lesson]
        person.groups = [*person.groups, *((lesson, group) for group in row.groups)]
        met.add(key)
        _index(index, key, claims)
    for key in people.keys() - met:
        people[key].enrolled = people[key].enrolled and bool(lesson)
        people[key].groups = [group for group in people[key].groups if not grouped or group[0] != lesson]
    record.roster.become(people)


def _scoped(claim: Claim, lesson: str) -> Claim:
    """A Moodle worksheet's ids are one assignment's, so they are of no use unless it is known which."""
    if claim.lms != MOODLE:
        return claim
    return replace(claim, scope=lesson) if lesson else replace(claim, id="")


def _texts(claim: Claim) -> list[str]:
    return [text for text in (claim.id.casefold(), claim.email.casefold(), in_any_order(claim.name)) if text]


def _index(index: dict[str, list[str]], key: str, claims: list[Claim]) -> None:
    for text in {text for claim in claims for text in _texts(claim)}:
        index[text].append(key)


def _known(people: dict[str, Person], own: Claim, met: set[str], names: Counter[str]) -> str | None:
    """The key of the person whom an earlier list or row has made known."""
    name, namesakes = in_any_order(own.name), []
    # A lasting id survives a change of name. One assignment's may have been given with the wrong lesson.
    by_id = replace(own, id="") if own.scope else own
    for key, person in people.items():
        if any(same_id(by_id, theirs) or theirs == own and own.id for theirs in person.claims):
            return key
        if key not in met and name and person.name and name == in_any_order(person.name):
            differ = (_differ(own, theirs) for theirs in person.claims)
            namesakes += [key] * (not any(differ))
    # Namesakes with no id at all are as good as one another, and none of them gets a file without asking.
    return namesakes[0] if namesakes and (len(namesakes) == names[name] == 1 or not own.id) else None


def _differ(one: Claim, other: Claim) -> bool:
    """Whether claims that share no id have ids or addresses of the same kind."""
    return bool(
        one.email and other.email or one.id and other.id and (one.lms, one.scope) == (other.lms, other.scope)
    )

"""Students' ids: when two are one, and which of a person's goes in grades.csv and in folders' names."""

import re
import sys
from collections.abc import Iterable
from itertools import chain, count

from course.lms.names import in_any_order
from course.lms.sender import BLACKBOARD, BRIGHTSPACE, FOLDER, GRADESCOPE, ROSTER, Claim
from course.record.facts import Attempt, Person
from course.terminal import Refusal

GIVEN = "given"  # the `lms` of an id that the instructor gave to a new student
# The ids that a school or an instructor chose hold on any system. Another LMS's numbers hold only there.
CHOSEN = {FOLDER, GIVEN, ROSTER}
USERNAMES = {BLACKBOARD, GRADESCOPE}
# What a folder's name can't hold, or Formgrader's pages, which don't escape it.
NOT_ON_WINDOWS = r"|[:|?*]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))."
UNSAFE = re.compile(r'(?i)[<>"/\\\x00-\x1f]|^\.+$' + NOT_ON_WINDOWS * (sys.platform == "win32"))
LONGEST_KEY = 80  # bytes


def has_lasting_id(claim: Claim) -> bool:
    return bool(claim.id) and not claim.scope


def same_id(one: Claim, other: Claim) -> bool:
    ours, theirs = ({claim.id.casefold(), claim.email.casefold()} - {""} for claim in (one, other))
    if any("@" in address for address in ours & theirs):
        return True
    systems = {one.lms, other.lms}
    if systems == {BRIGHTSPACE, ROSTER}:  # its downloads' numbers are in none of its lists
        return False
    comparable = len(systems) == 1 or systems == USERNAMES or not systems.isdisjoint(CHOSEN)
    return comparable and one.scope == other.scope and bool(ours & theirs)


def give_keys(people: list[Person], own: list[tuple[Claim, Person]]) -> None:
    """A person's key is the id in the first of their `own` claims. Of two with one id, the first keeps it."""
    taken: set[str] = set()
    for claim, person in (*own, *((person.claims[0], person) for person in people)):
        if not person.key:
            wanted = (claim.id or claim.name).encode()[:LONGEST_KEY].decode(errors="ignore")
            named = [f"{wanted}-{person.name[:30]}"] if claim.id and person.name else []
            options = chain([wanted, *named], (f"{wanted}-{number}" for number in count(2)))
            safe = (UNSAFE.sub(_escaped, option) for option in options)
            person.key = next(key for key in safe if key.casefold() not in taken)  # as on Windows and macOS
            taken.add(person.key.casefold())


def _escaped(unsafe: re.Match[str]) -> str:
    return "".join(f"%{ord(letter):02X}" for letter in unsafe[0])


def called(person: Person) -> str:
    return f"{person.key} ({person.name})" if person.name not in ("", person.key) else person.key


def find(people: list[Person], word: str) -> Person:
    """The student whom the instructor means by a key, a lasting id, an e-mail address or a name."""

    def fits(claim: Claim) -> bool:
        named = bool(claim.name) and in_any_order(claim.name) == in_any_order(word)
        return named or same_id(Claim(GIVEN, word), claim)

    found = [person for person in people if person.key == word]
    found = found or [person for person in people if any(map(fits, person.claims))]
    if len(found) > 1:
        raise Refusal(f"{word!r} could be {' or '.join(map(called, found))}. Give the id.")
    if not found:
        raise Refusal(f"No student has the id or name {word!r}. `course roster` lists them.")
    return found[0]


def find_for_good(people: list[Person], word: str) -> Person:
    """As `find`, for a word that is kept. On Moodle, a key can pass to another who has had that number."""
    found = find(people, word)

    def has_had_it(person: Person) -> bool:
        return any(claim.scope and claim.id == word for claim in person.claims)

    if has_had_it(found) and len(holders := list(filter(has_had_it, people))) > 1:
        raise Refusal(
            f"{word!r} has been the id of {' and '.join(map(called, holders))}, in different assignments. "
            "Give a name or an e-mail address."
        )
    return found


def labelled(attempts: Iterable[Attempt], label: str) -> Attempt:
    """The attempt that the instructor means by the start of its id."""
    found = [attempt for attempt in attempts if len(label) >= 4 and attempt.id.startswith(label.lower())]
    if len(found) > 1:
        raise Refusal(
            f"{label} could be {' or '.join(f'{one.id} ({one.last_seen.entry})' for one in found)}."
        )
    if not found:
        raise Refusal(
            f"No such file has the label {label!r}. `course settle` and `course attempts` show labels."
        )
    return found[0]

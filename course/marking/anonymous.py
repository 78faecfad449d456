"""Take a student's name and ids out of what a marker reads."""

import re
from collections.abc import Callable, Iterable

from course.lms.names import words
from course.record.facts import Person

HIDDEN = "[hidden]"
SHORTEST_NUMBER = 6  # a shorter id could as well be one of the memo's figures
_AUTHOR = re.compile(r"""(?s)\bauthor\s*=\s*\(?\s*\w{0,2}("{3}|'{3}|"|').*?\1""")
_WORD = re.compile(r"[\w.+-]{1,64}@[\w.-]+\w|[^\W_]+(?:['’](?!s\b)[^\W_]+)?")


def hider(people: Iterable[Person], student_id: str, ordinary: set[str]) -> Callable[[str], str]:
    """An `ordinary` word stays unless it is part of a whole name, or Will's memo would lose each "will"."""
    names = {student_id}
    for person in people:
        names |= {person.key, person.name}
        names |= {text for claim in person.claims for text in (claim.id, claim.name, claim.email)}
    names = {name for name in names if len(name) >= (SHORTEST_NUMBER if name.isdigit() else 2)}
    parts = {part for name in names for part in words(name) if part.isalpha() and len(part) > 1} - ordinary
    whole = [
        re.escape(name) for name in sorted(names, key=len, reverse=True) if name.casefold() not in ordinary
    ]
    exactly = re.compile(rf"(?i)(?<![a-z\d])(?:{'|'.join(whole) or '(?!)'})(?![a-z\d])")

    def part(word: re.Match[str]) -> str:
        is_particle = word[0].islower() and len(word[0]) <= 3  # such as "de", in a memo in Spanish
        return HIDDEN if "@" in word[0] or parts & {*words(word[0])} and not is_particle else word[0]

    return lambda text: _WORD.sub(part, exactly.sub(HIDDEN, _AUTHOR.sub(f'author="{HIDDEN}"', text)))

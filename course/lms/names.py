"""What a name says: whether two spellings can be one person's, and whether it is a group's or a lesson's."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from course.terminal import Refusal

GROUP = re.compile(r"(?:^|[\W_])(?:team|group|groep|grupp?[eo]|[eé]quip[eo])|(?:team|group)\d*$", re.I)


def words(name: str) -> list[str]:
    """A name's parts, without the case, accents and punctuation that an LMS may drop from a file's name."""
    letters = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters).split()


def run_together(name: str) -> str:
    return "".join(words(name))


def in_any_order(name: str) -> str:
    """The same text for "Lee, Ann" as for "Ann Lee"."""
    return " ".join(sorted(words(name)))


def agree(one: str, other: str) -> bool:
    """Whether one name is made of the other's parts, as Canvas's "leeann" is of "Ann Marie Lee"."""

    def made_of(text: str, parts: list[str]) -> bool:
        return not text or any(
            text.startswith(part) and made_of(text.removeprefix(part), parts[:at] + parts[at + 1 :])
            for at, part in enumerate(parts)
            if part not in parts[:at]
        )

    return made_of(run_together(one), words(other)) or made_of(run_together(other), words(one))


def like_a_group(name: str) -> bool:
    """Only ever a reason to ask: a download doesn't say whether a name is a group's."""
    return bool(GROUP.search(name))


def is_for(title: str, lesson: str) -> bool:
    """Whether `title` is the lesson's number or name and nothing else: "Lesson 1 quiz" is something else."""

    def tidy(text: str) -> str:
        return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", text.lower()))

    numbered = tidy(lesson)
    digits, _, name = numbered.partition(" ")
    return tidy(title).removesuffix(" ipynb") in {f"lesson {digits}", f"lesson {numbered}", numbered, name}


def lesson_meant(word: str, lessons: Collection[str]) -> str:
    """The lesson that the instructor means by a word such as 01."""
    for lesson in lessons:
        if is_for(word, lesson) or is_for(f"lesson {word}", lesson):
            return lesson
    raise Refusal(f"No lesson {word!r} is among these: {', '.join(sorted(lessons))}.")


def lesson_named(text: str, lessons: Iterable[str]) -> str:
    """The one lesson that a title or a file's name mentions, as "Lesson 1" or by its own name; or ""."""
    numbers = {int(number) for number in re.findall(r"lesson[\W_]*(\d{1,2})(?!\d)", text, re.I)}
    named = [
        lesson
        for lesson in lessons
        if run_together(lesson) in run_together(text) or lesson[:2].isdigit() and int(lesson[:2]) in numbers
    ]
    return named[0] if len(named) == 1 else ""

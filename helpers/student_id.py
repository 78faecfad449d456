"""Student IDs and terms, as people type them. The grader reads them too, so this imports nothing heavy."""

import unicodedata

EXAMPLE_ID = "worked-example"
LONGEST_ID = 100


def tidy(name: str) -> str:
    """An ID or a term without its letter case, spaces or the invisible characters that come with a paste."""
    text = unicodedata.normalize("NFKC", name).casefold()
    return "".join(letter for letter in text if unicodedata.category(letter)[0] not in "CZ")


def read_id(student_id: object) -> str:
    """What was typed as a student ID, tidied. It is "" until something has been typed."""
    if student_id is ... or student_id is None:
        return ""
    if isinstance(student_id, bool) or not isinstance(student_id, str | int):
        raise TypeError('Write your student ID as text in quotes, such as "s1234567".')
    if len(str(student_id)) > LONGEST_ID:
        raise ValueError(f"A student ID can have {LONGEST_ID} characters at most.")
    return tidy(str(student_id))

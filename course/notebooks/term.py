"""A lesson that gives each student their own case: the term's name, and the student IDs that need a look.

Each function may be given any lesson's notebook, and finds nothing to do in the others.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from course.terminal import Refusal
from helpers.student_id import EXAMPLE_ID, tidy

Notebook = Mapping[str, Any]

LONGEST_TERM = 60
# The set-up cell and every hidden test have this line, so a student's own TERM never reaches the marking.
TERM_LINE = re.compile(r"""^TERM = ("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')""", re.MULTILINE)
TYPED_ID = re.compile(r"""^STUDENT_ID\s*=(?:[\s(]|#[^\n]*\n)*["']([^"'\n]{1,100})["']""", re.MULTILINE)
KEY_HEADING = re.compile(r"^Key for student ID (\S+)$", re.MULTILINE)
MOST_NAMED = 5


def set_term(notebook: Notebook, term: str) -> None:
    """Write the term's name into a master or a lesson, in place."""
    if len(term) > LONGEST_TERM or not term.isprintable():
        raise Refusal(f"A term's name is one line of {LONGEST_TERM} characters at most, such as spring-2027.")
    line = f"TERM = {term!r}" if term else 'TERM = ""'  # with no term, just as the lesson has it
    for cell in _code_cells(notebook):
        cell["source"] = TERM_LINE.sub(lambda _: line, cell["source"])


def term_of(notebook: Notebook) -> str | None:
    """The term that a notebook was made for: "" if none was set, and None if its lesson has no terms."""
    for cell in _code_cells(notebook):
        if line := TERM_LINE.search(cell["source"]):
            try:
                return ast.literal_eval(line[1])
            except (SyntaxError, ValueError):
                return line[1]
    return None


def objection(submitted: Notebook, master: Notebook) -> str:
    """Why marks for this submission would be wrong, or "" if it can be graded."""
    term, theirs = term_of(master), term_of(submitted)
    if term is None:
        return ""
    if theirs is not None and tidy(theirs) != tidy(term):
        return (
            f"made for {_in_words(theirs)}, but this classroom has {_in_words(term)}, so its answers are "
            "about another region. Check that the handout and the classroom have the same term"
        )
    typed = [found for cell in _code_cells(submitted) for found in TYPED_ID.findall(cell["source"])]
    if typed and tidy(typed[-1]) == EXAMPLE_ID:
        return "has the worked example's student ID, whose answers are public. Ask for their own region"
    return ""


def marked_id(executed: Notebook) -> str:
    """The student ID whose key a graded notebook was marked against, or "" if there is none."""
    for cell in _code_cells(executed):
        is_test = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "").startswith("test-")
        if is_test and "print_key(" in cell["source"]:
            printed = "".join(output.get("text", "") for output in cell.get("outputs", []))
            if heading := KEY_HEADING.search(printed):
                return heading[1]
    return ""


def id_notes(ids: Mapping[str, str]) -> dict[str, str]:
    """Given each student's `marked_id`, a note for those whose ID is not theirs alone."""
    users = defaultdict(list)
    for student, student_id in sorted(ids.items()):
        if student_id:
            users[student_id].append(student)
    notes = dict.fromkeys(users.pop(EXAMPLE_ID, []), "marked under the worked example's public student ID")
    for students in users.values():
        for student in students if len(students) > 1 else []:
            others = [other for other in students if other != student]
            more = f" and {len(others) - MOST_NAMED} more" if len(others) > MOST_NAMED else ""
            notes[student] = f"entered the same student ID as {', '.join(others[:MOST_NAMED])}{more}"
    return notes


def _code_cells(notebook: Notebook) -> list[Any]:
    return [cell for cell in notebook["cells"] if cell.get("cell_type") == "code" and "source" in cell]


def _in_words(term: str) -> str:
    return f"the term {term[:LONGEST_TERM]!r}" if term else "no term"

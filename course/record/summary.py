"""What the instructor is told: grades.csv, the list of files, and the lines that end a run."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from course.notebooks.files import write
from course.record.intake import Intake
from course.record.standing import COLUMNS, NEEDS_MARKING, NOT_GRADED, Submission
from course.terminal import printable

MAX_LISTED = 40
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _write_table(path: Path, header: list[str], rows: Iterable[Sequence]) -> None:
    def field(value: str | float | None) -> str:
        if isinstance(value, str):  # an apostrophe tells a spreadsheet that what follows is text
            return "'" + value if value.lstrip(" ").startswith(FORMULA_STARTS) else value
        return "" if value is None else f"{value:g}"

    table = io.StringIO()
    csv.writer(table).writerows([header, *(map(field, row) for row in rows)])
    text = table.getvalue()
    # Without the byte-order mark Excel garbles accents, and with it some programs misread the first heading.
    write(path, text if text.isascii() else "\ufeff" + text)


def write_grades(classroom: Path, everyone: list[Submission]) -> None:
    _write_table(classroom / "grades.csv", COLUMNS, (submission.row() for submission in everyone))


def write_files(classroom: Path, intake: Intake) -> None:
    rows = ((entry.path, *fate) for entry, fate in intake.fates.items())
    _write_table(classroom / "files.csv", ["file", "student", "outcome"], rows)


def summary(classroom: Path, everyone: list[Submission], intake: Intake, fresh: int) -> str:
    """Whatever needs the instructor comes first. It covers the lessons of this download."""
    lessons = sorted({record.lesson for _, record in intake.chosen})
    current = [submission for submission in everyone if submission.lesson in lessons]
    urgent = [
        _for_attention(submission)
        for submission in sorted(current, key=lambda submission: submission.status != NOT_GRADED)
        if submission.attention
    ]
    urgent += [f"{entry.path}: not used, since its name doesn't say whose it is." for entry in intake.strays]
    if len(urgent) > MAX_LISTED:
        urgent[MAX_LISTED:] = [f"... and {len(urgent) - MAX_LISTED} more, in grades.csv and files.csv."]
    waiting = Counter(submission.lesson for submission in current if submission.status == NEEDS_MARKING)
    urgent += [f"{lesson}: {count} to mark in Formgrader." for lesson, count in waiting.items()]
    lines = ["Needs your attention:" if urgent else "Nothing needs your attention."]
    lines += [f"  {printable(line)}" for line in urgent] + [""]

    for lesson in filter(None, lessons):
        theirs = [submission for submission in current if submission.lesson == lesson]
        scores = [score for submission in theirs if (score := submission.score(manual=False)) is not None]
        line = f"{lesson}: {len(scores)} of {len(theirs)} graded"
        if scores:
            line += f", mean {sum(scores) / len(scores):.1f} of {theirs[0].points(manual=False):g}"
        noted = sum(bool(submission.notes) for submission in theirs)
        lines.append(line + (f"; {noted} with notes." if noted else "."))
    late = sum(file.sender.late for file, _ in intake.chosen)
    lines += [f"{late} flagged late by the LMS; no penalty was applied."] * bool(late)
    lines += [f"{fresh} new or changed, {len(intake.chosen) - fresh} unchanged.", ""]
    outputs = {
        "grades.csv": "scores, and every repair",
        "files.csv": f"what became of each of the {len(intake.fates)} files",
        "report.html": "the class as a whole",
        "feedback": "a page for each student",
    }
    width = len(str(classroom / "report.html"))
    return "\n".join(lines + [f"{classroom / name!s:{width}}  {what}" for name, what in outputs.items()])


def _for_attention(submission: Submission) -> str:
    name = f" ({submission.name})" if submission.name else ""
    texts = ["NOT GRADED."] * (submission.status == NOT_GRADED) + submission.attention
    return f"{submission.student}{name}, {submission.lesson or 'lesson unknown'}: {' '.join(texts)}"

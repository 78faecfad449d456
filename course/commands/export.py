"""`course export`: the marks as they now stand, in a copy of the gradebook that the LMS exported."""

import argparse
import re
from collections import defaultdict
from itertools import count
from pathlib import Path

import pandas as pd

from course.lms.gradebook import MOODLE, Column, Gradebook, read_gradebook
from course.record.standing import GRADED, NEEDS_MARKING, current_grades
from course.terminal import Refusal, printable
from helpers.files.tables import plain
from helpers.files.typed_numbers import read_number

NO_GRADE = {"", "-", "needs grading", "in progress"}  # what an LMS puts where there is no grade yet
EXCUSED = {"ex", "excused", "exempt", "n/a"}

# The report's headings, in the order in which they need the instructor.
NO_COLUMN = "No column is plainly this lesson's. Name one with --column LESSON=COLUMN"
KEPT = "Already has a different grade, which was kept. To replace these, add --overwrite"
REPLACED = "Had a different grade, which was replaced"
UNMATCHED = "Handed in, but not matched to one row of the gradebook"
UNFINISHED = "Marking is unfinished, so nothing was written. Finish it in Formgrader"
UNGRADED = "Not graded, so nothing was written"
ABOVE = "Written, but above the column's maximum"
LEFT = "Excused or not assigned, so left as it was"
ABSENT = "Nothing handed in, so left as it was"
HEADINGS = [NO_COLUMN, KEPT, REPLACED, UNMATCHED, UNFINISHED, UNGRADED, ABOVE, LEFT, ABSENT]

Report = dict[str, list[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gradebook", type=Path, help="the CSV file from Canvas, Moodle or Blackboard; it is never changed")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")
    add("--output", type=Path, metavar="FILE", help="default: beside the gradebook, with -filled in its name")
    add("--lesson", action="append", default=[], help="export only this lesson, such as 01; may be repeated")
    add(
        "--column",
        action="append",
        default=[],
        metavar="LESSON=COLUMN",
        help="a lesson's column, by its title or id, as in 01='Homework 1'; may be repeated",
    )
    add(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="where a column is out of another total: scale the marks to it, or write them as they are",
    )
    add("--overwrite", action="store_true", help="replace the grades that differ, and list them")
    add("--id-column", metavar="HEADER", help="the column of students' ids, if not the LMS's usual one")
    add("--encoding", help="the file's encoding, if not UTF-8, UTF-16 or Windows-1252")


def run(arguments: argparse.Namespace) -> int:
    book = read_gradebook(arguments.gradebook, encoding=arguments.encoding, id_column=arguments.id_column)
    grades = current_grades(arguments.classroom)
    if grades.empty:
        raise Refusal(f"Nothing has been graded in {arguments.classroom}. Run `course grade` first.")
    grades["row"] = _rows(grades["student"], book)
    if grades["row"].isna().all():
        raise Refusal(
            f"None of the graded students (such as {grades['student'].iloc[0]!r}) has a row in this "
            f"{book.lms} file, whose ids are like {book.students.iloc[0]!r}. Is it for this class and "
            "assignment? If another column holds their ids, name it with --id-column."
        )

    report: Report = defaultdict(list)
    changes: dict[tuple[int, int], str] = {}
    summary = []
    for lesson, column in _columns(book, grades, arguments, report).items():
        marks = grades[grades["lesson"] == lesson]
        factor = _factor(marks, column, arguments.scale)
        new = _fill(book, column, marks, factor, arguments.overwrite, report)
        changes |= {(row, column.position): text for row, text in new.items()}
        scaled = "" if factor == 1 else f", scaled to {column.points:g} points"
        summary.append(f"{lesson} -> {column.header!r}: {len(new)} written{scaled}")
    for mark in grades[grades["lesson"] == ""].itertuples():
        report[UNGRADED].append(f"{mark.student}: {mark.notes}")

    output = _save(book.filled(changes), arguments.gradebook, arguments.output)
    for heading in HEADINGS:
        if lines := report[heading]:
            print(f"{heading} ({len(lines)}):", *map(printable, lines), sep="\n  ", end="\n\n")
    print(*summary, f"Upload {output} to {book.lms}.", sep="\n")
    return 0


def _rows(students: pd.Series, book: Gradebook) -> pd.Series:
    """Each student's row, where one row alone has their id. Letter case counts only if it has to."""
    rows = pd.Series(float("nan"), students.index)
    for spelling in (str, plain):
        ids, keys = book.students.map(spelling).drop_duplicates(keep=False), students.map(spelling)
        alone = students.groupby(keys).transform("nunique") == 1
        rows = rows.fillna(keys.map(pd.Series(ids.index, ids)).where(alone))
    return rows


def _columns(
    book: Gradebook, grades: pd.DataFrame, arguments: argparse.Namespace, report: Report
) -> dict[str, Column]:
    """The column of each lesson to export."""
    graded = sorted(set(grades["lesson"]) - {""})
    chosen = {}
    for choice in arguments.column:
        word, equals, name = choice.partition("=")
        if not equals or (lesson := _lesson(word, graded)) in chosen:
            raise Refusal(f"--column {choice}: give each lesson once, as in --column 01='Homework 1'.")
        chosen[lesson] = _named_column(name, book)
    lessons = sorted({*(_lesson(word, graded) for word in arguments.lesson), *chosen})

    if book.lms == MOODLE:  # a worksheet is one assignment's, and so are its participant ids
        lessons = lessons or sorted(set(grades["lesson"][grades["row"].notna()]) - {""})
        if len(lessons) != 1:
            raise Refusal(f"A worksheet takes one lesson. Choose from {lessons or graded} with --lesson.")
    elif not arguments.lesson:
        lessons = graded
    for lesson in lessons:
        fits = [column for column in book.columns if book.lms == MOODLE or _is_for(column.title, lesson)]
        if lesson not in chosen and len(fits) == 1 and fits[0] not in chosen.values():
            chosen[lesson] = fits[0]
        elif lesson not in chosen:
            report[NO_COLUMN].append(lesson)
    if not chosen:
        raise Refusal(
            f"No column is plainly the one for {', '.join(lessons) or 'any lesson'}. Name it, as in "
            f"--column {(lessons or ['01'])[0][:2]}='Homework 1'. {_on_offer(book)}"
        )
    if len({column.position for column in chosen.values()}) < len(chosen):
        raise Refusal("Two lessons were given the same --column.")
    return dict(sorted(chosen.items()))


def _words(title: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", plain(title)))


def _is_for(title: str, lesson: str) -> bool:
    """Whether `title` is the lesson's number or name and nothing else: "Lesson 1 quiz" is something else."""
    numbered = _words(lesson)
    digits, _, name = numbered.partition(" ")
    return _words(title).removesuffix(" ipynb") in {f"lesson {digits}", f"lesson {numbered}", numbered, name}


def _lesson(word: str, graded: list[str]) -> str:
    for lesson in graded:
        if _is_for(word, lesson) or _is_for(f"lesson {word}", lesson):
            return lesson
    raise Refusal(f"No lesson {word!r} has been graded. These have: {', '.join(graded)}.")


def _named_column(name: str, book: Gradebook) -> Column:
    columns = book.columns
    if book.lms == MOODLE and not columns:  # its language hid the grade column, so any may be named
        columns = [Column(at, header, "") for at, header in enumerate(book.table.header)]
    fits = [one for one in columns if plain(name) in {plain(one.header), plain(one.title), one.id} - {""}]
    if len(fits) != 1:
        raise Refusal(f"{len(fits) or 'No'} columns of grades are called {name!r}. {_on_offer(book)}")
    return fits[0]


def _on_offer(book: Gradebook) -> str:
    if book.columns:
        return f"The columns that take grades are {[column.header for column in book.columns]}."
    return f"None of its columns looks like an assignment's: {book.table.header}."


def _factor(marks: pd.DataFrame, column: Column, scale: bool | None) -> float:
    """What a mark is multiplied by, to be out of the column's total."""
    if column.obstacle:
        raise Refusal(f"The column {column.header!r} {column.obstacle}, and export the gradebook again.")
    lesson, most = marks["lesson"].iloc[0], (marks["auto_max"] + marks["manual_max"]).max()
    if scale and not column.points:
        raise Refusal(f"--scale needs a total, and the file gives none for {column.header!r}.")
    if column.points is None or column.points == most or scale is False or pd.isna(most):
        return 1
    if scale is None:
        raise Refusal(
            f"{lesson} is out of {most:g}, but the column {column.header!r} is out of {column.points:g}. "
            "Add --scale to scale the marks to it, or --no-scale to write them as they are."
        )
    return column.points / most


def _fill(
    book: Gradebook, column: Column, marks: pd.DataFrame, factor: float, overwrite: bool, report: Report
) -> dict[int, str]:
    """The new text for `column`, by row. Everyone who doesn't simply get their mark goes in the report."""
    lesson, new = marks["lesson"].iloc[0], {}
    cells = book.table.cells[column.position]
    near = book.students.groupby(book.students.map(_loosely)).groups

    def who(student: str, row: float) -> str:
        return f"{lesson}: {student} {book.names.get(row, '')}".strip()

    for mark in marks.itertuples():
        if pd.isna(mark.row):
            report[UNMATCHED].append(who(mark.student, mark.row) + _near_miss(mark.student, near, book))
            continue
        row = int(mark.row)
        student, old = who(mark.student, row), cells[row]
        if mark.status != GRADED:
            heading = UNFINISHED if mark.status == NEEDS_MARKING else UNGRADED
            report[heading].append(f"{student}. {mark.notes}".strip())
            continue
        score = round((mark.auto_score + mark.manual_score) * factor, 2)
        text = f"{score:.2f}".rstrip("0").rstrip(".").replace(".", book.decimal)
        if plain(old) in EXCUSED:
            report[LEFT].append(f"{student} has {old}, and earned {text}")
        elif (there := read_number(old, book.decimal + ".,")) is None or round(there, 2) != score:
            if plain(old) not in NO_GRADE:
                report[REPLACED if overwrite else KEPT].append(f"{student}: {old} there, {text} here")
            if overwrite or plain(old) in NO_GRADE:
                new[row] = text
                if column.points and score > column.points:
                    report[ABOVE].append(f"{student}: {text}")
    absent = book.students[~book.students.index.isin(marks["row"]) & ~book.students.isin(marks["student"])]
    report[ABSENT] += [who(student, row) for row, student in absent.items()]
    return new


def _loosely(student: str) -> str:
    return plain(student).lstrip("0")


def _near_miss(student: str, near: dict[str, pd.Index], book: Gradebook) -> str:
    rows = [int(row) for row in near.get(_loosely(student), [])]
    if len(rows) == 1 and plain(theirs := book.students[rows[0]]) != plain(student):
        return f" (row {rows[0]} has {theirs}: a spreadsheet may have dropped leading zeros)"
    return f" (see rows {rows})" if rows else ""


def _save(content: bytes, gradebook: Path, output: Path | None) -> Path:
    """Write a new file. An earlier copy may have been edited by hand, so none is ever replaced."""
    for copy in count(1):
        path = output or gradebook.with_stem(f"{gradebook.stem}-filled{f'-{copy}' if copy > 1 else ''}")
        if not path.exists():
            path.write_bytes(content)
        if path.read_bytes() == content:
            break
        if output:
            raise Refusal(f"{output} exists already. Give --output a new name.")
    return path

"""The gradebook that Canvas, Moodle or Blackboard exports: its students, its columns, and a filled copy."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from course.terminal import Refusal
from helpers.files.tables import NoHeader, Rows, Table, TableError, Text, plain, read_table
from helpers.files.typed_numbers import decimal_marks, read_number
from helpers.files.workbooks import is_workbook

CANVAS, MOODLE, BLACKBOARD = "Canvas", "Moodle", "Blackboard"
CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.S)
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<details>[^\[]*)\])?\s*\|\s*(?P<id>\d+)", re.S)
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t|]*(\d+)")  # "Participant 17", in the instructor's language
QUOTED = r'"[^"]*(?:""[^"]*)*"'
BYTE_ORDER_MARKS = {BOM_UTF8: "utf_8", BOM_UTF16_LE: "utf_16_le", BOM_UTF16_BE: "utf_16_be"}
NAMES = ["student", "full name", "last name", "lastname", "first name", "firstname"]


@dataclass(frozen=True)
class Column:
    """A column that takes grades. `points` is what it is out of, if the file says."""

    position: int
    header: str
    title: str
    id: str = ""
    points: float | None = None
    obstacle: str = ""  # why a number of points can't be written in it


@dataclass(frozen=True)
class Gradebook:
    """`students` and `names` are indexed by row number, like `table.cells`."""

    lms: str
    table: Table
    text: Text
    students: pd.Series
    names: pd.Series
    columns: list[Column]
    decimal: str
    byte_order_mark: bytes

    def filled(self, changes: dict[tuple[int, int], str]) -> bytes:
        """The file with new text in some cells, by row number and position, and nothing else changed."""
        separator = self.text.separator
        cell = re.compile(
            rf"( *)({QUOTED}[^{separator}\r\n]*|[^{separator}\r\n]*)([{separator}]|\r\n?|\n|\Z)"
        )
        last = dict(sorted(changes))  # each row's last position to change
        pieces, row, position = [], 1, 0
        for space, old, end in cell.findall(self.text.content):
            while True:
                new = changes.get((row, position))
                quoted = new is not None and (old.startswith('"') or separator in new)
                pieces.append(space + (old if new is None else f'"{new}"' if quoted else new))
                position += 1
                if end == separator or position > last.get(row, -1):
                    break
                space, old = separator, ""  # a spreadsheet may leave off a row's last, empty cells
            pieces.append(end)
            if end != separator:
                row, position = row + 1, 0
        encoding = BYTE_ORDER_MARKS.get(self.byte_order_mark, self.text.encoding)
        return self.byte_order_mark + "".join(pieces).encode(encoding)


def read_gradebook(path: Path, *, encoding: str | None, id_column: str | None) -> Gradebook:
    """Read `path`, and tell from its header which LMS made it."""
    if is_workbook(path):
        raise Refusal(f"{path.name} is a workbook or a zip. Give the CSV file that your LMS exported.")
    try:
        table = read_table(path, _find_header, encoding=encoding)
    except NoHeader as problem:
        raise Refusal(
            f"{problem} Expected a Canvas gradebook (Student, ID, ...), a Moodle grading worksheet "
            "(Identifier, ..., Grade) or a Blackboard download (Username, and columns ending in |123)."
        ) from None
    except TableError as problem:
        raise Refusal(str(problem)) from None
    assert table.text is not None
    header, cells = [plain(name) for name in table.header], table.cells.astype(str)
    lms = _lms(table.header) or MOODLE

    wanted = plain(id_column or {CANVAS: "id", MOODLE: "identifier", BLACKBOARD: "username"}[lms])
    if header.count(wanted) == 1:
        students = cells[header.index(wanted)]
    elif lms == MOODLE and not id_column:
        students = cells[next(at for at, name in enumerate(header) if name)]
    else:
        raise Refusal(
            f"{path.name} needs one column {wanted!r}, and has {table.header[:8]}. "
            "Name the one that holds the students' ids with --id-column."
        )
    if lms == MOODLE and not id_column:
        students = students.map(lambda text: match[1] if (match := PARTICIPANT.fullmatch(text)) else "")
    students = students[students != ""]
    if students.empty:
        raise Refusal(f"{path.name} lists no students.")

    named = [at for at, name in enumerate(header) if name in NAMES]
    names = pd.Series([" ".join(row) for row in cells[named].to_numpy()], cells.index)
    decimal = "," if table.text.separator == ";" else "."
    if lms == MOODLE:
        columns = _moodle_columns(table.header, cells.loc[students.index], decimal)
    elif lms == CANVAS:
        columns = _canvas_columns(table.header, cells, decimal)
    else:
        columns = _blackboard_columns(table.header, decimal)
    # Marks are written as the file's own are, if it has any. Left of them, a section may be called "1,2".
    totals = [at for at, name in enumerate(table.header) if BLACKBOARD_COLUMN.fullmatch(name)]
    figures = cells.iloc[:, min([column.position for column in columns] + totals, default=0) :]
    if len(marks := decimal_marks(figures.to_numpy().ravel())) == 1:
        decimal = min(marks)
    byte_order_mark = next(filter(path.read_bytes().startswith, BYTE_ORDER_MARKS), b"")
    return Gradebook(lms, table, table.text, students, names, columns, decimal, byte_order_mark)


def _lms(header: list[str]) -> str | None:
    names = set(map(plain, header))
    if "id" in names and names & {"student", "lastname"}:
        return CANVAS
    if len(header) > 1 and any(BLACKBOARD_COLUMN.fullmatch(name) for name in header):
        return BLACKBOARD
    return MOODLE if {"identifier", "grade"} <= names else None


def _find_header(rows: Rows) -> int | None:
    filled = [(at, [cell for cell in row if cell]) for at, row in enumerate(rows) if any(row)]
    for at, cells in filled:
        # A Blackboard header split at the wrong separator still ends in |123, but has no rows to match.
        if _lms(cells) and not any(re.search("[;\t]", cell) for cell in cells[:1]):
            return at
    for (at, cells), (_, below) in zip(filled, filled[1:], strict=False):  # Moodle, in another language
        if len(cells) >= len(below) > 3 and PARTICIPANT.fullmatch(below[0]):
            return at
    return None


def _number(text: str, decimal: str) -> float | None:
    """The number in a cell, if it holds one."""
    return read_number(text, decimal + ".,")


def _canvas_columns(header: list[str], cells: pd.DataFrame, decimal: str) -> list[Column]:
    top = cells.head(3)
    points = top[top.map(plain).eq("points possible").any(axis="columns")]
    columns = []
    for at, name in enumerate(header):
        if match := CANVAS_COLUMN.fullmatch(name):
            stated = points[at].iloc[0] if len(points) else ""
            if not stated.startswith("("):  # "(read only)"
                columns.append(Column(at, name, match["title"], match["id"], _number(stated, decimal)))
    return columns


def _blackboard_columns(header: list[str], decimal: str) -> list[Column]:
    columns = []
    for at, name in enumerate(header):
        match = BLACKBOARD_COLUMN.fullmatch(name)
        if not match or "up to" in (details := plain(match["details"] or "")):  # a total, which is calculated
            continue
        stated = re.search(r"\d+(?:[.,]\d+)*", details)
        points = _number(stated[0], decimal) if stated else None
        shown = re.search("letter|text|complete" + ("" if points == 100 else "|percentage"), details)
        obstacle = f"is shown as {shown[0]!r}. Set its primary display to Score" if shown else ""
        columns.append(Column(at, name, match["title"], match["id"], points, obstacle))
    return columns


def _moodle_columns(header: list[str], cells: pd.DataFrame, decimal: str) -> list[Column]:
    """The grade column. In any language, the maximum comes next, and is the same number on every row."""
    names = [plain(name) for name in header]

    def constant(at: int) -> float | None:
        return _number(cells[at].iloc[0], decimal) if at in cells and cells[at].nunique() == 1 else None

    def holds_grades(at: int) -> bool:
        return all(read_number(text) is not None for text in cells[at].unique() if text)

    if "grade" in names:
        points = constant(names.index("maximum grade")) if "maximum grade" in names else None
        obstacle = "takes a scale. Set the assignment's grade type to Point" if "scale" in names else ""
        return [Column(names.index("grade"), header[names.index("grade")], "", "", points, obstacle)]
    return [
        Column(at, name, "", "", constant(at + 1))
        for at, name in enumerate(header)
        if constant(at + 1) and not constant(at + 2) and holds_grades(at)
    ]

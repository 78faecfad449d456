"""A CSV or Excel file as a table of cells, with the row numbers that a spreadsheet would show.

Nothing is interpreted here, so "007" and "NA" stay as they were typed.
"""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from helpers.arguments import suggestion

MAX_MEGABYTES, MAX_UNPACKED_MEGABYTES = 600, 1000
TOP_ROWS = 50  # the header is looked for this far down
# A few accented names can't tell one 8-bit code page from another, so the rest must be asked for by name.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

Rows = list[list[str]]
FindHeader = Callable[[Rows], int | None]


class TableError(ValueError):
    """A file can't be used without guessing. The message names the cause and what settles it."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this alone: the fault is in the file, so a traceback would only hide it."""
        return [f"{type(self).__name__}: {self}"]


@dataclass(frozen=True)
class Table:
    """The rows below a header, by row number and position. Cells are text, but for a workbook's fractions."""

    name: str
    header: list[str]
    cells: pd.DataFrame
    encoding: str = ""  # blank for a workbook, as is the separator
    separator: str = ""
    short_rows: Sequence[int] = ()  # their last cells were missing, and are now blank


def plain(name: str) -> str:
    """A name in lower case and without stray spaces, for comparing."""
    return " ".join(unicodedata.normalize("NFC", name).lower().split())


def first_of(cells: pd.Series) -> str:
    """Where a message should send its reader, as in: row 3 ('closed')."""
    return f"row {cells.index[0]} ({repr(str(cells.iloc[0])[:40]) if cells.iloc[0] else 'blank'})"


def refuse(cells: pd.Series, cause: str) -> None:
    """Stop if there are any such `cells`."""
    if len(cells):
        more = f" There are {len(cells):,} such rows." if len(cells) > 1 else ""
        raise TableError(f"{first_of(cells)} {cause}.{more}")


def header_with(names: Iterable[str]) -> FindHeader:
    """Finds the first row that has all these `plain` names."""
    return lambda top: next((at for at, row in enumerate(top) if {*names} <= {*map(plain, row)}), None)


def is_workbook(path: Path) -> bool:
    """Judged by the content, since tills and LMSs often give a text file the name .xls."""
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: str | Path,
    find_header: FindHeader,
    advice: Callable[[list[str]], str],
    encoding: str | None = None,
    sheet: str | None = None,
    skip: Sequence[int] = (),
) -> Table:
    """Read the table in `path`. Given the top rows, `find_header` returns the header's position, or None.

    If there is no header, `advice` is given the row that looks most like one, and says what to do.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        files = [file.name for file in path.parent.glob("*") if file.is_file()]
        instead = suggestion(path.name, files) if files else "Put it there, or give its whole path."
        raise TableError(f"There is no file {path.name!r} in {path.parent.resolve()}. {instead}")
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise TableError(f"{path.name} is too large: the limit is {MAX_MEGABYTES} MB. Export fewer rows.")

    def headers(candidates: Mapping[str, Iterable]) -> dict[str, int]:
        """Where the header is, under each sheet or separator that gives one."""
        tops = {
            key: [[str(_tidy(cell)) for cell in row] for row in islice(rows, TOP_ROWS)]
            for key, rows in candidates.items()
        }
        if found := {key: at for key, top in tops.items() if (at := find_header(top)) is not None}:
            return found
        widest = max(([*filter(None, row)] for top in tops.values() for row in top), key=len, default=[])
        shown = ", ".join(repr(cell[:40]) for cell in widest[:20])
        has = f"has the columns {shown}. {advice(widest)}" if widest else "is empty."
        raise TableError(f"{path.name} {has}")

    if is_workbook(path):
        found = headers(sheets := _sheets(path, sheet))
        (sheet, at), *others = found.items()
        if others:
            raise TableError(f"{path.name} has a table on each of {list(found)}. Pick one: sheet={sheet!r}.")
        return _below(at, skip, pd.DataFrame(sheets[sheet], dtype=object).map(_tidy), path.name)
    text, encoding = _decode(path, encoding)
    start = text[: csv.field_size_limit()]
    (separator, at), *_ = headers({mark: _reader(start, mark) for mark in ",;\t|"}).items()
    return _split(text, separator, at, skip, path.name, encoding)


def _sheets(path: Path, only: str | None) -> dict[str, list]:
    try:
        entries = zipfile.ZipFile(path).infolist() if zipfile.is_zipfile(path) else []
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_MEGABYTES * 1e6:
            raise TableError(f"{path.name} unpacks to over {MAX_UNPACKED_MEGABYTES:,} MB. Save it as CSV.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        if only is not None and only not in book.sheet_names:
            raise TableError(f"{path.name} has no sheet {only!r}. Its sheets are {book.sheet_names}.")
        names = book.sheet_names if only is None else [only]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TableError(
            f"{path.name} can't be opened as a workbook ({error}). If it is a zip, unpack it. Otherwise copy "
            "the table alone into a new workbook, with no password."
        ) from error
    return {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}


def _decode(path: Path, encoding: str | None) -> tuple[str, str]:
    allowed = [re.sub("(?i).sig$", "", encoding)] if encoding else ENCODINGS
    # Codes and figures aren't prose, so "looks like a language" would mislead. With nothing sampled to
    # judge by, the answer is the encoding that the whole file is valid in, UTF-8 before Windows.
    decoded = charset_normalizer.from_path(
        path, cp_isolation=allowed, steps=1, chunk_size=1, threshold=float("inf"), preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in str(decoded)[:20]:
        raise TableError(
            f"{path.name} is not an Excel file, nor text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as CSV UTF-8, or name its encoding."
        )
    return str(decoded), decoded.encoding


def _reader(text: str, separator: str, strict: bool = False) -> Any:
    lines = io.StringIO(text + "\n\n", newline="")  # so that a quote left open always spans lines
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _widths(text: str, separator: str, name: str, strict: bool = False) -> list[int]:
    """How many cells each row has, which pandas doesn't tell."""
    reader = _reader(text, separator, strict)
    widths: list[int] = []
    try:
        widths.extend(map(len, reader))
    except csv.Error as error:
        cause = 'a cell opens with a quotation mark (") and does not end with one'
        raise TableError(f"{name}, row {len(widths) + 1}: {cause}.") from error
    spans_lines = reader.line_num > len(widths)  # such a cell may have swallowed rows
    return _widths(text, separator, name, strict=True) if spans_lines and not strict else widths


def _split(text: str, separator: str, at: int, skip: Sequence[int], name: str, encoding: str) -> Table:
    """The table whose header is at position `at`, unless a stray separator has moved some cells."""
    widths = pd.Series(_widths(text, separator, name), dtype=int)
    rows = pd.read_csv(
        io.BytesIO(text.replace("\0", "\u200b").encode()),  # pandas cuts a cell at a NUL
        sep=separator,
        names=range(widths.max()),
        dtype="category",  # so that each different text is tidied once
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    rows = rows.apply(lambda column: column.cat.categories.map(_tidy).take(column.cat.codes))
    table, width = _below(at, skip, rows, name), widths[at]
    widths = widths.take(table.cells.index - 1).set_axis(table.cells.index)
    usual = max([width, *widths.mode().head(1)])  # every row but the header may end with a separator
    if (long := (widths > usual) | table.cells.iloc[:, width:].ne("").any(axis="columns")).any():
        raise TableError(
            f"{name}, row {long.idxmax()}: there are more cells than the header's {width}. "
            f"A name or number with {separator!r} in it needs quotes around it."
        )
    short_rows = list(widths.index[widths < usual])
    return Table(name, table.header[:width], table.cells.iloc[:, :width], encoding, separator, short_rows)


def _below(at: int, skip: Sequence[int], rows: pd.DataFrame, name: str) -> Table:
    """The table whose header is at position `at`, without its empty rows and those numbered in `skip`."""
    cells = rows.set_axis(rows.index + 1).iloc[at + 1 :].drop(index=list(skip), errors="ignore")
    return Table(name, list(map(str, rows.iloc[at])), cells[cells.ne("").any(axis="columns")])


def _tidy(cell: object) -> str | float:
    """Trim a cell, and spell each accent one way (macOS stores é as e and a separate accent)."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else cell  # as text, 1.234 could be misread
    text = str(cell).removesuffix(" 00:00:00") if isinstance(cell, date) else str(cell)
    return unicodedata.normalize("NFC", text.strip("\0\ufeff\u200b").strip())

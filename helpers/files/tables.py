"""A CSV or Excel file as a table of text, with the row numbers that a spreadsheet would show.

Nothing is interpreted here, so "007" and "NA" stay as they were typed.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from statistics import mode

import charset_normalizer
import numpy as np
import pandas as pd

from helpers.files.workbooks import is_workbook, read_sheets

MAX_MEGABYTES = 600
TOP_ROWS = 50  # the header is looked for this far down
SEPARATORS = ",;\t|"
# A few accented names can't tell one 8-bit code page from another, so the rest must be asked for by name.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

Rows = list[list[str]]
FindHeader = Callable[[Rows], int | None]


class TableError(ValueError):
    """A file can't be used without guessing. The message names the cause and what settles it."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this alone: the fault is in the file, so a traceback would only hide it."""
        return [f"{type(self).__name__}: {self}"]


class NoHeader(TableError):
    """No row is the header that was asked for. `widest` is the row that looks most like one."""

    def __init__(self, name: str, rows: Rows) -> None:
        self.widest = max(([cell for cell in row if cell] for row in rows), key=len, default=[])
        shown = ", ".join(repr(cell[:40]) for cell in self.widest[:20])
        super().__init__(f"{name} has the columns {shown}." if shown else f"{name} is empty.")


@dataclass(frozen=True)
class Text:
    """A text file's content, and how it was saved."""

    content: str
    encoding: str
    separator: str


@dataclass(frozen=True)
class Table:
    """The rows below a header. `cells` has the columns 0, 1, 2..., and is indexed by row number."""

    name: str
    header: list[str]
    cells: pd.DataFrame
    text: Text | None = None  # None for a workbook
    short_rows: list[int] = field(default_factory=list)  # their last cells were missing, and are now blank
    fractions: set[str] = field(default_factory=set)  # what a workbook stored as numbers, written as 1.234


def plain(name: str) -> str:
    """A name in lower case and without stray spaces, for comparing."""
    return " ".join(unicodedata.normalize("NFC", name).lower().split())


def read_table(
    path: str | Path, find_header: FindHeader, *, encoding: str | None = None, sheet: str | None = None
) -> Table:
    """Read the table in `path`. Given the top rows, `find_header` returns the header's position, or None."""
    path = Path(path).expanduser()
    if not path.is_file():
        close = get_close_matches(
            path.name, [file.name for file in path.parent.glob("*") if file.is_file()], n=1
        )
        advice = f"Did you mean {close[0]!r}?" if close else "Put it there, or give its whole path."
        raise TableError(f"There is no file {path.name!r} in {path.parent.resolve()}. {advice}")
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise TableError(f"{path.name} is too large: the limit is {MAX_MEGABYTES} MB. Export fewer rows.")
    if is_workbook(path):
        return _from_workbook(path, find_header, sheet)
    return _from_text(path, find_header, encoding)


def _from_workbook(path: Path, find_header: FindHeader, sheet: str | None) -> Table:
    try:
        sheets = read_sheets(path, sheet)
    except ValueError as problem:
        raise TableError(f"{path.name} {problem}") from problem
    tops = {name: cells.head(TOP_ROWS).map(_tidy).to_numpy().tolist() for name, cells in sheets.items()}
    found = {name: at for name, top in tops.items() if (at := find_header(top)) is not None}
    if not found:
        raise NoHeader(path.name, [row for top in tops.values() for row in top])
    (name, at), *others = found.items()
    if others:
        raise TableError(
            f"{path.name} has such a table on each of {list(found)}. Choose one: sheet={name!r}."
        )
    fractions = {str(cell) for cell in set(sheets[name].to_numpy().flat) if isinstance(cell, float)}
    return Table(path.name, tops[name][at], _below(sheets[name], at), fractions=fractions)


def _from_text(path: Path, find_header: FindHeader, encoding: str | None) -> Table:
    decoded = charset_normalizer.from_bytes(
        path.read_bytes(),
        cp_isolation=[re.sub("(?i).sig$", "", encoding)] if encoding else ENCODINGS,
        # Codes and figures aren't prose, so "looks like a language" would mislead. With nothing sampled
        # to judge by, the answer is the encoding that the whole file is valid in, UTF-8 before Windows.
        steps=1,
        chunk_size=1,
        threshold=np.inf,
        preemptive_behaviour=False,
    ).best()
    if decoded is None or "\0" in str(decoded)[:20]:
        raise TableError(
            f"{path.name} is not an Excel file, nor text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as CSV UTF-8, or name its encoding."
        )
    content, seen = str(decoded), []
    for separator in SEPARATORS:  # the right one is the one that gives the header
        start = io.StringIO(content[: csv.field_size_limit()], newline="")
        top = list(islice(csv.reader(start, delimiter=separator, skipinitialspace=True), TOP_ROWS))
        top = [list(map(_tidy, row)) for row in top]
        if (at := find_header(top)) is not None:
            return _split(path.name, Text(content, decoded.encoding, separator), top, at)
        seen += top
    raise NoHeader(path.name, seen)


def _split(name: str, text: Text, top: Rows, at: int) -> Table:
    """The cells below the header `top[at]`, unless a stray separator or quotation mark has moved some."""
    header, utf8 = (
        top[at],
        text.content.replace("\0", "\u200b").encode("utf-8"),
    )  # pandas cuts a cell at a NUL
    widths = _widths(name, utf8, text.separator)
    try:
        rows = pd.read_csv(
            io.BytesIO(utf8),
            sep=text.separator,
            names=range(widths.max()),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise TableError(
            f"{name} can't be split into rows. Is a quotation mark left open? {error}"
        ) from error
    cells = _below(rows, at)
    widths = widths[cells.index - 1]
    # Some programs end every row but the header with a separator.
    usual = max(len(header), mode([len(row) for row in top[at + 1 :] if any(row)] or [0]))
    if (long := (cells.iloc[:, len(header) :] != "").any(axis="columns") | (widths > usual)).any():
        raise TableError(
            f"{name}, row {long.idxmax()}: there are more cells than the header's {len(header)}. "
            f"A name or number with {text.separator!r} in it needs quotes around it."
        )
    return Table(name, header, cells.iloc[:, : len(header)], text, list(cells.index[widths < usual]))


def _widths(name: str, utf8: bytes, separator: str, strict: bool = False) -> np.ndarray:
    """How many cells each row has, which pandas doesn't tell."""
    lines = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    widths: list[int] = []
    try:
        widths.extend(map(len, rows))
    except csv.Error as error:
        raise TableError(
            f'{name}, row {len(widths) + 1}: a cell opens with a quotation mark (") and does not end with one.'
        ) from error
    if rows.line_num > len(widths) and not strict:  # a cell of several lines may have swallowed rows
        return _widths(name, utf8, separator, strict=True)
    return np.array(widths)


def _below(rows: pd.DataFrame, at: int) -> pd.DataFrame:
    """The rows after the one at position `at`, as tidy text, numbered from the file's top. No empty ones."""
    body = rows.set_axis(rows.index + 1).iloc[at + 1 :]
    columns = (pd.factorize(body[position]) for position in body)
    tidied = (pd.Index(map(_tidy, distinct), dtype=str).take(codes) for codes, distinct in columns)
    cells = pd.DataFrame(dict(enumerate(tidied)), body.index)
    return cells[(cells != "").any(axis="columns")]


def _tidy(cell: object) -> str:
    """Trim a cell, and spell each accent one way (macOS stores é as e and a separate accent)."""
    text = str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
    text = text.removesuffix(" 00:00:00") if isinstance(cell, date) else text
    return unicodedata.normalize("NFC", text.strip("\0\ufeff\u200b").strip())

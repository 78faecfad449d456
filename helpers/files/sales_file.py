"""The first half of `read_sales`: from a file's text to dates, names and numbers."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.files.sales_totals import find_totals
from helpers.files.tables import NoHeader, Rows, Table, TableError, plain, read_table
from helpers.files.typed_dates import read_dates
from helpers.files.typed_numbers import OTHER, marks_shown, read_number, readings

ROLES = ["date", "store", "product", "units"]
ONLY_ONE = "all"  # the store or product of a file that has no such column
BLANKS = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"]  # in a column of numbers only
CODE = re.compile(r"0[0-9]+|[0-9]{16,}")  # as a number, this would lose its zeros or its last digits


class SalesFile:
    """A sales file's cells under the course's column names, and the notes made while reading them."""

    def __init__(
        self, path: str | Path, names: dict[str, str | None], encoding: str | None, sheet: str | None
    ) -> None:
        wanted = {role: plain(str(name)) for role, name in names.items() if name is not None}
        # A file may have no store or no product, but a column that was asked for by name must be there.
        needed = {role: name for role, name in wanted.items() if name != role or role in ("date", "units")}

        def find_header(rows: Rows) -> int | None:
            fits = (at for at, row in enumerate(rows) if set(needed.values()) <= set(map(plain, row)))
            return next(fits, None)

        try:
            self.table = read_table(path, find_header, encoding=encoding, sheet=sheet)
        except NoHeader as problem:
            absent = {role: names[role] for role in needed if needed[role] not in map(plain, problem.widest)}
            raise TableError(f"{problem} {_what_is_missing(problem.widest, absent)}".strip()) from None
        self.name, self.cells, text = self.table.name, _named_columns(self.table, wanted), self.table.text
        self.notes: list[str] = []
        for role in ("store", "product"):
            if role in wanted and role not in self.cells:
                self.notes.append(
                    f"There is no {role} column, so every row is given the {role} {ONLY_ONE!r}. "
                    f"Name the column with {role}=..., or pass {role}=None if there is only one."
                )
            self.cells[role] = self.cells.get(role, ONLY_ONE)
        if text and text.encoding == "cp1252" and not encoding and not text.content.isascii():
            self.notes.append(
                "It was read as Western European Windows text (encoding='cp1252'). If names look garbled, "
                "pass the right encoding, such as 'cp1250' (Central European) or 'cp1251' (Cyrillic)."
            )

    def keep_daily_rows(
        self, skip_rows: list[int], dayfirst: bool | None, date_format: str | None, totals: str | None
    ) -> None:
        """Make sure that every row is one day's sales of one product in one store."""

        def skip(rows: pd.Series) -> str:
            numbers = [*map(int, skip_rows), *rows.index[rows][:11].tolist()]
            return f"skip_rows={numbers}" if rows.sum() <= 10 else f"skip_rows=[{numbers[0]}, ...]"

        cells = self.cells.drop(index=skip_rows, errors="ignore")
        dates = read_dates(cells["date"], self.name, dayfirst, date_format)
        if totals != "keep":
            is_total, namesakes = find_totals(cells, dates)
            if totals is None and is_total.any():
                advice = "Pass totals='drop' to leave such rows out, or totals='keep' if that is a real name"
                raise self._refusal(
                    is_total, "this looks like a totals row, which would count sales twice", advice
                )
            self.notes += [
                f"{name!r} is not the sum of other rows, so it is kept as a name." for name in namesakes
            ]
            cells, dates = cells[~is_total], dates[~is_total]
        if (undated := dates.isna()).any():
            raise self._refusal(
                undated,
                f"{_first(cells['date'], undated)} is not a date",
                "Each row must be one day, not a week or a month. Mend it, or give its spelling, as in "
                f"date_format='%d.%m.%Y'. If it is a totals row or a remark, pass {skip(undated)}",
            )
        for role in ("store", "product"):
            if (blank := cells[role] == "").any():
                advice = f"Fill it in (a merged cell fills only its first row), or pass {skip(blank)}"
                raise self._refusal(blank, f"the {role} is blank", advice)
        self.cells = cells.assign(date=dates)

    def read_values(self, decimal: str | None, unreadable_units: str | None) -> pd.DataFrame:
        """The sales, indexed by row number."""
        units = readings(self.cells["units"])
        unreadable = units.isna().all(axis="columns")
        if unreadable.any() and unreadable_units is None:
            raise self._refusal(
                unreadable,
                f"{_first(self.cells['units'], unreadable)} among the units is not a number",
                "Mend it, or pass unreadable_units='drop' (those days are unknown) or 'zero' (nothing sold)",
            )
        cells = self.cells[~unreadable] if unreadable_units == "drop" else self.cells
        if cells.empty:
            raise TableError(f"{self.name} has no rows of sales below its header.")
        if len(short := cells.index.intersection(self.table.short_rows)):
            self.notes.append(f"{_rows(short).capitalize()}: the last cells are missing.")

        others = [name for name in cells if name not in ROLES]
        sales = cells[ROLES].join(cells[others].mask(cells[others] == ""))
        numeric = {"units": units.loc[cells.index]}
        numeric |= {name: readings(cells[name]) for name in others if _holds_numbers(cells[name])}
        for name, read in numeric.items():
            read.loc[cells[name].isin(self.table.fractions), ","] = np.nan
        in_file = set().union(*map(marks_shown, numeric.values()))
        for name, read in numeric.items():
            sales[name] = self._numbers(cells[name], read, decimal, in_file)
        return sales.fillna({"units": 0.0})

    def _numbers(
        self, column: pd.Series, read: pd.DataFrame, decimal: str | None, in_file: set[str]
    ) -> pd.Series:
        """One of a column's two readings. `in_file` are the decimal marks that the whole file shows."""
        doubtful = (read["."] - read[","]).abs() > 0
        if decimal:
            trouble = read[decimal].isna() & read[OTHER[decimal]].notna() & ~column.isin(self.table.fractions)
            if not trouble.any() or (column.name != "units" and not doubtful.any()):
                return read[decimal].fillna(read[OTHER[decimal]])
            mark, advice = None, "Mend it, or pass the other decimal mark"
            cause = f"{_first(column, trouble)} in {column.name} is not a number with decimal={decimal!r}"
        else:
            in_csv = {"."} if self.table.text and self.table.text.separator == "," else set()
            marks, trouble = (own := marks_shown(read)) or in_file or in_csv, doubtful
            mark = min(marks) if len(marks) == 1 else None
            if not doubtful.any() or (mark and own == in_file == {mark}):
                return read[mark or "."].fillna(read[OTHER[mark or "."]])
            point, comma = read[doubtful].iloc[0]
            cause = f"{_first(column, doubtful)} in {column.name} could be {point:g} or {comma:g}"
            advice = "Pass decimal='.' or decimal=',' to say which is the decimal mark"
        if not mark and column.name == "units":
            raise self._refusal(trouble, cause, advice)
        done = f"It was read as {read[mark][trouble].iloc[0]:g}" if mark else "The column was left as text"
        self.notes.append(f"Row {trouble.idxmax()}: {cause}. {done}. {advice}.")
        return read[mark] if mark else column.mask(column == "")

    def _refusal(self, rows: pd.Series, cause: str, advice: str) -> TableError:
        return TableError(f"{self.name}, {_rows(rows.index[rows])}: {cause}. {advice}.")


def _what_is_missing(header: list[str], absent: dict[str, str | None]) -> str:
    """What to do about a file whose header lacks the `absent` columns."""
    reshape = "Sales need one row for each day, store and product: use Unpivot in Excel, or melt in pandas."
    with suppress(TableError):
        days = max(
            read_dates(pd.Series(header, dtype=str), "", order, None).count() for order in (True, False)
        )
        if days > 2:
            return f"This is a wide sheet, with one column a day. {reshape}"
    advice = (
        f"There is no {' and no '.join(map(repr, absent.values()))}. "
        f"Say which of your columns to use: {', '.join(f'{role}=...' for role in absent)}"
    )
    if "units" in absent and len(header) > 2 and not {"store", "product"} <= set(map(plain, header)):
        advice += f"\nOr is this a wide sheet, with one column a product or a store? {reshape}"
    return advice if header else ""


def _named_columns(table: Table, wanted: dict[str, str]) -> pd.DataFrame:
    """The cells, with the `wanted` columns named for their roles and the rest in lower case."""
    header = [plain(name) for name in table.header]
    roles = {name: role for role, name in wanted.items() if name in header}
    for role, name in wanted.items():
        if header.count(name) > 1:
            raise TableError(f"{table.name} has more than one column {name!r}. Rename all but the {role}.")
        if roles.get(name, role) != role:
            raise TableError(f"The column {name!r} can't be both the {role} and the {roles[name]}.")
    columns: dict[str, pd.Series] = {}
    for position, name in enumerate(header):
        if name in roles:
            columns[roles[name]] = table.cells[position]
        elif name or (table.cells[position] != "").any():
            taken = not name or name in columns or name in ROLES
            columns[f"{name or 'column'}_{position + 1}" if taken else name] = table.cells[position]
    return pd.DataFrame(columns)


def _holds_numbers(texts: pd.Series) -> bool:
    """Whether all but the blanks are numbers, and none is a code."""
    filled = [text for text in texts.unique().tolist() if text.lower() not in BLANKS]
    return bool(filled) and all(read_number(text) is not None and not CODE.fullmatch(text) for text in filled)


def _first(column: pd.Series, rows: pd.Series) -> str:
    text = column[rows.idxmax()]
    return repr(text[:40]) if text else "a blank or error cell"


def _rows(numbers: pd.Index) -> str:
    return f"row {numbers[0]}" + (f" (and {len(numbers) - 1:,} more)" if len(numbers) > 1 else "")

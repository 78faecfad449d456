"""The columns of a sales file: which is which, and which hold numbers."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd

from helpers.files.tables import Table, TableError, first_of, header_with, plain, read_table, refuse
from helpers.files.typed_dates import read_dates
from helpers.files.typed_numbers import OTHER, marks_shown, read_number, readings

ROLES = ["date", "store", "product", "units"]
BLANKS = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"]  # in a column of numbers only
CODE = re.compile(r"0[0-9]+|[0-9]{16,}")  # as a number, this would lose its zeros or its last digits


def read_columns(
    path: str | Path, names: dict[str, str | None], encoding: str | None, sheet: str | None, skip: list[int]
) -> tuple[Table, pd.DataFrame, list[str]]:
    """The file; its cells, with the `names` changed for their roles and the rest in lower case; and notes."""
    wanted = {role: plain(str(name)) for role, name in names.items() if name is not None}
    # A file may have no store or no product, but a column that was asked for by name must be there.
    needed = {role: name for role, name in wanted.items() if name != role or role in ("date", "units")}
    table = read_table(path, header_with(needed.values()), partial(_advice, needed), encoding, sheet, skip)

    header, notes = [plain(name) for name in table.header], []
    roles = {name: role for role, name in wanted.items() if name in header}
    for role, name in wanted.items():
        if header.count(name) > 1:
            raise TableError(f"{table.name} has more than one column {name!r}. Rename all but the {role}.")
        if name not in header:
            notes.append(
                f"There is no {role} column, so every row is given the {role} 'all'. "
                f"Name the column with {role}=..., or pass {role}=None if there is only one."
            )
        elif roles[name] != role:
            raise TableError(f"The column {name!r} can't be both the {role} and the {roles[name]}.")
    columns: dict[str, pd.Series | str] = dict.fromkeys(ROLES, "all")
    for position, name in enumerate(header):
        if name in roles:
            columns[roles[name]] = table.cells[position]
        elif name or table.cells[position].ne("").any():
            while not name or name in columns:
                name = f"{name or 'column'}_{position + 1}"
            columns[name] = table.cells[position]
    if table.encoding == "cp1252" and not encoding:
        notes.append(
            "It was read as Western European Windows text (encoding='cp1252'). If names look garbled, "
            "pass the right encoding, such as 'cp1250' (Central European) or 'cp1251' (Cyrillic)."
        )
    return table, pd.DataFrame(columns).astype({"date": str, "store": str, "product": str}), notes


def _advice(needed: dict[str, str], header: list[str]) -> str:
    """What to do about a file whose header lacks some `needed` columns."""
    names = set(map(plain, header))
    absent = {role: name for role, name in needed.items() if name not in names}
    reshape = "Sales need one row for each day, store and product: use Unpivot in Excel, or melt in pandas."
    with suppress(TableError):
        days = pd.Series([*header, *(f"{name} 2000" for name in header)])  # 1-Jan has no year
        if max(read_dates(days, dayfirst).count() for dayfirst in (True, False)) > 2:
            return f"This is a wide sheet, with one column a day. {reshape}"
    advice = (
        f"There is no {' and no '.join(map(repr, absent.values()))}. "
        f"Say which of your columns to use: {', '.join(f'{role}=...' for role in absent)}"
    )
    if "units" in absent and len(header) > 2 and not {"store", "product"} <= names:
        advice += f"\nOr is this a wide sheet, with one column a product or a store? {reshape}"
    return advice


def read_numbers(
    cells: pd.DataFrame, decimal: str | None, separator: str, unreadable_units: str | None, notes: list[str]
) -> pd.DataFrame:
    """The units as numbers, and so each other column that loses nothing by it. The rest are text."""
    units = readings(cells["units"])
    unreadable = units.isna().all(axis="columns")
    if unreadable_units is None:
        advice = "Mend it, or pass unreadable_units='drop' (those days are unknown) or 'zero' (nothing sold)"
        refuse(cells["units"][unreadable], f"among the units is not a number. {advice}")
    cells = cells[~unreadable] if unreadable_units == "drop" else cells
    if cells.empty:
        raise TableError("there are no rows of sales below its header.")

    others = [name for name in cells if name not in ROLES]
    numeric = {"units": units.loc[cells.index]}
    numeric |= {name: readings(cells[name]) for name in others if _holds_numbers(cells[name])}
    in_file = set().union(*map(marks_shown, numeric.values()))
    usual = {"."} if separator == "," else set()  # commas between the cells suggest a point within them
    sales = cells[ROLES].copy()
    for name in ["units", *others]:
        column, read = cells[name], numeric.get(name)
        numbers = None if read is None else _pick(column, read, decimal, in_file, usual, notes)
        sales[name] = column.astype(str).mask(column == "") if numbers is None else numbers
    return sales.fillna({"units": 0.0})


def _pick(
    column: pd.Series, read: pd.DataFrame, decimal: str | None, in_file: set, usual: set, notes: list[str]
) -> pd.Series | None:
    """One of a column's two readings, or None. `in_file` are the decimal marks that the whole file shows."""
    own, doubtful = marks_shown(read), (read["."] - read[","]).abs() > 0
    marks = own | {decimal} if decimal else own or in_file or usual  # the nearest evidence
    mark = min(marks, default=".")
    numbers = read[mark].fillna(read[OTHER[mark]])
    if decimal and len(marks) > 1 and (column.name == "units" or doubtful.any()):
        trouble = column[read[decimal].isna() & numbers.notna()]
        cause = f"is not a number with decimal={decimal!r}. Mend it, or pass the other mark"
    elif not decimal and doubtful.any() and (len(own) != 1 or own != in_file):
        trouble, (point, comma) = column[doubtful], read[doubtful].iloc[0]
        cause = f"could be {point:g} or {comma:g}. Pass decimal='.' or decimal=',' to name the decimal mark"
    else:
        return numbers
    if len(marks) != 1 and column.name == "units":
        refuse(trouble, f"among the units {cause}")
    done = f"read as {numbers[doubtful].iloc[0]:g}" if len(marks) == 1 else "left as text, with its column"
    notes.append(f"In {column.name}, {first_of(trouble)} {cause}. It was {done}.")
    return numbers if len(marks) == 1 else None


def _holds_numbers(column: pd.Series) -> bool:
    """Whether all but the blanks are numbers, and none is a code."""
    filled = [text for text in map(str, column.unique()) if text.lower() not in BLANKS]
    return bool(filled) and all(read_number(text) is not None and not CODE.fullmatch(text) for text in filled)

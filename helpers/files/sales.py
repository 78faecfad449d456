"""Read someone's own sales file: one row for each day, store and product."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from helpers.arguments import require_choice, require_count
from helpers.files.sales_columns import read_columns, read_numbers
from helpers.files.sales_days import settle_days, settle_repeats, settle_returns
from helpers.files.sales_rows import daily_rows
from helpers.files.tables import TableError
from helpers.files.typed_dates import read_dates
from helpers.history import HORIZON, WINDOW


class SalesNote(UserWarning):
    """Something in a sales file was given a stated treatment, which an argument can change."""


def read_sales(
    path: str | Path,
    *,
    date: str = "date",
    store: str | None = "store",
    product: str | None = "product",
    units: str = "units",
    sheet: str | None = None,
    encoding: str | None = None,
    dayfirst: bool | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    skip_rows: int | Iterable[int] = (),
    totals: str | None = None,
    unreadable_units: str | None = None,
    repeats: str | None = None,
    returns: str | None = None,
    missing_days: str | None = None,
    min_days: int = HORIZON + WINDOW + 1,
) -> pd.DataFrame:
    """A CSV or Excel file as `date`, `store`, `product` and `units`, then its other columns.

    What can't be read without guessing raises a `TableError` that names the row and the argument that
    settles it. What has a sensible treatment gets it, and is reported in one `SalesNote` warning.

    date, store, product, units: your file's names for these columns. None: there is one store, or product.
    sheet: a workbook's sheet.
    encoding: a text file's, if it isn't UTF-8, UTF-16 or Western European Windows.
    dayfirst, date_format: whether 01/02 is 1 February; a `strptime` format for other spellings.
    decimal: the decimal mark, "." or ",".
    skip_rows: rows to leave out, numbered as in a spreadsheet.
    totals: "drop" or "keep" the rows that look like totals.
    unreadable_units: "drop" the rows whose units are text or blank, or count them as "zero".
    repeats: "sum" the rows with the same date, store and product, or keep the "first" or "last".
    returns: "keep" negative units (the default, with a note), or make them "zero".
    missing_days: a day without a row is "unknown" (the default, with a note), or sold "zero".
    min_days: a file that spans fewer days gets a note. The default is what one full `avg_last_28` needs.
    """
    for name, value, choices in [
        ("decimal", decimal, [".", ","]),
        ("totals", totals, ["drop", "keep"]),
        ("unreadable_units", unreadable_units, ["drop", "zero"]),
        ("repeats", repeats, ["sum", "first", "last"]),
        ("returns", returns, ["keep", "zero"]),
        ("missing_days", missing_days, ["unknown", "zero"]),
    ]:
        if value is not None:
            require_choice(value, choices, f"value for {name}:")
    if dayfirst not in (None, True, False):
        raise ValueError(f"dayfirst must be True or False, but is {dayfirst!r}.")
    if date is None or units is None:
        raise ValueError("Every sales file needs a date column and a units column: neither can be None.")
    require_count(min_days, "min_days", least=0)
    skipped = list(skip_rows) if isinstance(skip_rows, Iterable) else [skip_rows]
    for row in skipped:
        require_count(row, "Each of skip_rows")

    names = {"date": date, "store": store, "product": product, "units": units}
    table, cells, notes = read_columns(path, names, encoding, sheet, skipped)
    try:
        sales = daily_rows(cells, read_dates(cells["date"], dayfirst, date_format), totals, skipped, notes)
        sales = read_numbers(sales, decimal, table.separator, unreadable_units, notes)
        if len(short := sales.index.intersection(table.short_rows)):
            notes.append(f"Row {short[0]}: the last cells are missing. Such rows in all: {len(short):,}.")
        sales = settle_repeats(sales, repeats, notes)
        sales = settle_returns(sales, returns, notes)
        sales = settle_days(sales, missing_days, min_days, notes)
    except TableError as problem:
        raise TableError(f"{table.name}: {problem}") from None
    if notes:
        warnings.warn("\n- ".join([f"{table.name}:", *notes]), SalesNote, stacklevel=2)
    return sales.reset_index(drop=True)

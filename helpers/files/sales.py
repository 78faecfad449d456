"""Read someone's own sales file: one row for each day, store and product."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from helpers.arguments import require_choice, require_count
from helpers.files.sales_days import settle_missing_days, settle_repeats
from helpers.files.sales_file import SalesFile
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

    date, store, product, units
        Your file's names for these columns, in any letter case. None: there is one store, or one product.
    sheet, encoding
        A workbook's sheet; a text file's encoding, if it isn't UTF-8, UTF-16 or Western European Windows.
    dayfirst, date_format, decimal
        Whether 01/02 is 1 February; a `strptime` format for other spellings; the decimal mark, "." or ",".
    skip_rows
        Rows to leave out, numbered as in a spreadsheet.
    totals
        "drop" or "keep" the rows that look like totals.
    unreadable_units
        "drop" the rows whose units are text or blank, or count them as "zero".
    repeats
        For rows with the same date, store and product: "sum" their units, or keep the "first" or "last".
    returns
        "keep" negative units (the default, with a note), or make them "zero".
    missing_days
        A day without a row is "unknown" (the default, with a note), or gets a row that sold "zero".
        Weekly or monthly sales are refused.
    min_days
        A file that spans fewer days gets a note. The default is what one full `avg_last_28` needs.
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
    skipped = [skip_rows] if isinstance(skip_rows, int) else list(skip_rows)
    for row in skipped:
        require_count(row, "Each of skip_rows")

    file = SalesFile(
        path, {"date": date, "store": store, "product": product, "units": units}, encoding, sheet
    )
    file.keep_daily_rows(skipped, dayfirst, date_format, totals)
    sales, notes = file.read_values(decimal, unreadable_units), file.notes
    sales = settle_repeats(sales, file.name, repeats, notes)
    if returns == "zero":
        sales = sales.assign(units=sales["units"].clip(lower=0))
    elif returns is None and (negative := sales["units"] < 0).any():
        notes.append(
            f"Negative units, first in row {negative.idxmax()} ({negative.sum():,} in all), are kept as "
            "returns (returns='keep'). Pass returns='zero' to count those days as selling nothing."
        )
    dates = sales["date"]
    if missing_days != "unknown":
        sales = settle_missing_days(sales, file.name, missing_days == "zero", notes)
    if (dates.max() - dates.min()).days + 1 < min_days:
        notes.append(
            f"There is too little history: from {dates.min():%Y-%m-%d} (row {dates.idxmin()}) to "
            f"{dates.max():%Y-%m-%d} (row {dates.idxmax()}) is less than min_days={min_days}. "
            "Export a longer period, or lower min_days."
        )
    if notes:
        warnings.warn("\n- ".join([f"{file.name}:", *notes]), SalesNote, stacklevel=2)
    return sales.reset_index(drop=True)

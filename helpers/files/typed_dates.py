"""Dates as people type them. Whether the day or the month comes first is settled for a whole column."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

import dateutil.parser
import pandas as pd

from helpers.files.tables import TableError

TIME = r"(?:T|,?\s+)\d{1,2}:\d\d[0-9:.,]*\s*(?:[AaPp]\.?[Mm]\.?)?\s*(?:Z|UTC|GMT)?(?:[+-]\d\d:?(?:\d\d)?)?$"
WEEKDAY = r"^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+"
SERIAL = r"[3-6]\d{4}(?:[.,]\d+)?"  # a spreadsheet's count of days, from 1982 to 2091


def read_dates(column: pd.Series, name: str, dayfirst: bool | None, date_format: str | None) -> pd.Series:
    """The days in a `column` of the file `name`: NaT where there is none. Times are left off."""
    if date_format:
        return _by_value(
            column, lambda texts: _each(texts, lambda text: datetime.strptime(text, date_format))
        )
    days = _by_value(column, lambda texts: texts.str.replace(f"{TIME}|{WEEKDAY}", "", regex=True))
    return _by_value(days, lambda texts: _either_order(texts, name, dayfirst))


def _by_value(column: pd.Series, read: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """`read(column)`, with each different text read once, at its first row."""
    return read(column.drop_duplicates()).take(pd.factorize(column)[0]).set_axis(column.index)


def _either_order(texts: pd.Series, name: str, dayfirst: bool | None) -> pd.Series:
    def where(chosen: pd.Series) -> str:
        return f"row {chosen.idxmax()} ({texts[chosen.idxmax()]!r})"

    certain = _in_format(texts, "%Y %m %d").fillna(_each(texts, _spelled_out))
    day_first = _in_format(texts, "%d %m %Y").fillna(_in_format(texts, "%d %m %y"))
    month_first = _in_format(texts, "%m %d %Y").fillna(_in_format(texts, "%m %d %y"))
    need_day, need_month = day_first.notna() & month_first.isna(), day_first.isna() & month_first.notna()
    differ = (day_first - month_first).dt.days.abs() > 0
    typed = month_first if dayfirst is False or (dayfirst is None and need_month.any()) else day_first
    if dayfirst is None:
        if need_day.any() and need_month.any():
            raise TableError(
                f"{name}: {where(need_day)} has the day first, but {where(need_month)} has the month first. "
                "No dayfirst= fits both: write the dates one way."
            )
        if differ.any() and not (need_day | need_month).any():
            raise TableError(
                f"{name}: the dates read both day-first and month-first, as in {where(differ)}. "
                "Pass dayfirst=True or dayfirst=False."
            )
        year_first = _in_format(texts, "%y %m %d")
        if year_first[typed.notna()].notna().all() and _span(year_first) < _span(typed):
            raise TableError(
                f"{name}: the dates may begin or end with the year, as in {where(typed.notna())}. If they begin "
                f"with it, pass a format like date_format='%y-%m-%d'; if not, dayfirst={not need_month.any()}."
            )
    # A spreadsheet set for another country turns 02/01 into a date the wrong way round, and leaves
    # 13/01 as text. The sign is that the dates lie closer together once they are turned back.
    turned, days = _in_format(certain.astype(str), "%Y %d %m"), typed.fillna(certain)
    could_be_swapped = typed.notna().any() and not differ.any() and turned.count() == certain.count()
    if could_be_swapped and 2 * _span(typed.fillna(turned)) < _span(days):
        raise TableError(
            f"{name}: {where(certain.notna() & (turned != certain))} seems to have had its day and month "
            f"swapped by a spreadsheet, which left {where(typed.notna())} as text. Read the original "
            "export, or write the dates one way."
        )
    return days


def _in_format(texts: pd.Series, order: str) -> pd.Series:
    """Three numbers in this order, whatever stands between them."""
    spaced = texts.str.normalize("NFKC").str.replace("[-/.年月日] ?", " ", regex=True).str.rstrip()
    days = pd.to_datetime(
        spaced.where(spaced.str.fullmatch(r"\d+ \d+ \d+", na=False)), format=order, errors="coerce"
    )
    return days.where(days.dt.year.between(1901, 2199)).astype("datetime64[ns]")


def _spelled_out(text: str) -> datetime:
    """A date such as 31 Jan 2024 or 20240131, or a spreadsheet's 45322."""
    if re.fullmatch(SERIAL, text):
        return datetime(1899, 12, 30) + timedelta(int(text[:5]))
    if re.fullmatch(r"\d{8}", text):
        return datetime.strptime(text, "%Y%m%d")
    if len(text) < 40 and re.search("[A-Za-z]{3}", text):
        # dateutil takes whatever is missing from `default`, so two defaults agree only on a whole date.
        defaults = datetime(2000, 1, 1), datetime(2004, 3, 2)
        one, other = (dateutil.parser.parse(text, default=default, ignoretz=True) for default in defaults)
        if one == other:
            return one
    raise ValueError(text)


def _each(texts: pd.Series, read: Callable[[str], datetime]) -> pd.Series:
    days = {}
    for row, text in texts.items():
        with suppress(ValueError, OverflowError):
            if 1900 < (day := read(text)).year < 2200:
                days[row] = day.date()
    return pd.Series(days, texts.index, "datetime64[ns]")


def _span(days: pd.Series) -> int:
    return (days.max().date() - days.min().date()).days if days.notna().any() else 0

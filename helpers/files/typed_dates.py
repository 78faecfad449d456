"""Dates as people type them. Whether the day or the month comes first is settled for a whole column."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

import dateutil.parser
import pandas as pd

from helpers.files.tables import TableError, first_of

TIME = r"(?:T|,?\s+)\d{1,2}:\d\d[0-9:.,]*\s*(?:[AaPp]\.?[Mm]\.?)?\s*[A-Za-z]{0,5}\s*(?:[+-][\d:]{1,5})?$"
WEEKDAY = r"[(,]? ?\b(?i:(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b[.,)]*"


def read_dates(column: pd.Series, dayfirst: bool | None, date_format: str | None = None) -> pd.Series:
    """The days in a `column` of text: NaT where there is none. Times are left off."""
    if date_format:
        return _once(column, lambda texts: _each(texts, datetime.strptime, date_format))
    days = _once(column, lambda texts: texts.str.replace(f"{TIME}|{WEEKDAY}", "", regex=True).str.strip())
    return _once(days, lambda texts: _either_order(texts, dayfirst))


def _once(column: pd.Series, read: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """`read(column)`, with each different text read once, at its first row."""
    return read(column.drop_duplicates()).take(pd.factorize(column)[0]).set_axis(column.index)


def _either_order(texts: pd.Series, dayfirst: bool | None) -> pd.Series:
    certain = _each(texts, _certain)
    day_first, month_first = _each(texts, _in_order, "%d %m %Y"), _each(texts, _in_order, "%m %d %Y")
    need_day = texts[day_first.notna() & month_first.isna()]
    need_month = texts[day_first.isna() & month_first.notna()]
    differ = texts[(day_first - month_first).dt.days.abs() > 0]
    typed = day_first if (need_month.empty if dayfirst is None else dayfirst) else month_first
    if dayfirst is None:
        if len(need_day) and len(need_month):
            raise TableError(
                f"{first_of(need_day)} has the day first, but {first_of(need_month)} has the month first. "
                "No dayfirst= fits both: write the dates one way."
            )
        if len(differ) and need_day.empty and need_month.empty:
            raise TableError(
                f"{first_of(differ)} reads day-first and month-first. Pass dayfirst=True or False."
            )
        year_first = _each(texts, _in_order, "%y %m %d")
        if year_first[typed.notna()].notna().all() and _span(year_first) < _span(typed):
            raise TableError(
                f"{first_of(texts[typed.notna()])} may begin or end with the year. If it begins with it, "
                f"pass a format like date_format='%y-%m-%d'; if not, dayfirst={need_month.empty}."
            )
    # A spreadsheet set for another country turns 02/01 into a date the wrong way round, and leaves
    # 13/01 as text. The sign is that the dates lie closer together once they are turned back.
    turned = _each(certain.dt.strftime("%Y %m %d").fillna(""), _in_order, "%Y %d %m")
    days = typed.fillna(certain)
    could_be_swapped = typed.notna().any() and differ.empty and turned.count() == certain.count()
    if could_be_swapped and 2 * _span(typed.fillna(turned)) < _span(days):
        raise TableError(
            f"{first_of(texts[certain.notna() & (turned != certain)])} seems to have had its day and month "
            f"swapped by a spreadsheet, which left {first_of(texts[typed.notna()])} as text. Read the "
            "original export, or write the dates one way."
        )
    return days


def _in_order(text: str, order: str) -> datetime:
    """Three numbers in this order, such as "%d %m %Y", whatever stands between them. 24 may be a year."""
    spaced = re.sub(r"(?<=\d) ?[-/.年月日] ?", " ", unicodedata.normalize("NFKC", text)).rstrip()
    return datetime.strptime(spaced, order if re.search(r"\d{4}", spaced) else order.lower())


def _certain(text: str) -> datetime:
    """A date that reads one way: 2024-01-31, 20240131, 31 Jan 2024, or a spreadsheet's 45322."""
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):  # from 1982 to 2091
        return datetime(1899, 12, 30) + timedelta(int(text[:5]))
    if re.fullmatch(r"\d{8}", text):
        return datetime.strptime(text, "%Y%m%d")
    if len(text) < 40 and re.search("(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text):
        # dateutil takes whatever is missing from `default`, so two defaults agree only on a whole date.
        defaults = datetime(2000, 1, 1), datetime(2004, 3, 2)
        one, other = (dateutil.parser.parse(text, default=default, ignoretz=True) for default in defaults)
        if one == other:
            return one
    if re.match(r"\d{4}", text):
        return _in_order(text, "%Y %m %d")
    raise ValueError(text)


def _each(texts: pd.Series, read: Callable[..., datetime], *spelling: str) -> pd.Series:
    days = {}
    for row, text in texts.items():
        with suppress(ValueError, OverflowError, re.error):
            if 1900 < (day := read(text, *spelling)).year < 2200:
                days[row] = day.date()
    return pd.Series(days, texts.index, "datetime64[ns]")


def _span(days: pd.Series) -> int:
    return (days.max().date() - days.min().date()).days if days.notna().any() else 0

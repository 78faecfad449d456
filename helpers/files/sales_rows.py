"""Which rows of a sales file are one day's sales, and which add up other rows."""

import re

import numpy as np
import pandas as pd

from helpers.files.tables import refuse
from helpers.files.typed_numbers import OTHER, readings

WORDS = "total[se]?|totaal|sum|summe|suma|somme|gesamt(?:summe)?"
TOTAL = rf"(?:grand |sub[- ]?|sous-|daily |day |store )?(?:{WORDS})(?: sales| units)?"


def daily_rows(
    cells: pd.DataFrame, dates: pd.Series, totals: str | None, skipped: list[int], notes: list[str]
) -> pd.DataFrame:
    """The rows that are not totals, with their `dates`. Each must have a date, a store and a product."""
    if totals != "keep":
        is_total = _find_totals(cells, dates, notes)
        if totals is None:
            refuse(
                cells["units"][is_total],
                "looks like a totals row, which would count sales twice. Pass totals='drop' to leave such "
                "rows out, or totals='keep' if that is a real name",
            )
        cells, dates = cells[~is_total], dates[~is_total]

    def refuse_rows(bad: pd.Series, cause: str) -> None:
        listed = ", ".join(map(str, [*skipped, *bad.index[:10]])) + (", ..." if len(bad) > 10 else "")
        refuse(bad, f"{cause}. If it is a totals row or a remark, pass skip_rows=[{listed}]")

    refuse_rows(
        cells["date"][dates.isna()],
        "is not a date. Each row must be one day, not a week or a month. Mend it, or give its spelling, as in "
        "date_format='%d.%m.%Y'",
    )
    for role in ("store", "product"):
        refuse_rows(cells[role][cells[role] == ""], f"needs a {role}. A merged cell fills only its first row")
    return cells.assign(date=dates)


def _find_totals(cells: pd.DataFrame, dates: pd.Series, notes: list[str]) -> pd.Series:
    """True for each totals row."""
    totals = _named_totals(cells, dates, "store", "product", notes)
    totals |= _named_totals(cells, dates, "product", "store", notes)
    # A row with no date is a total if it says so, in words that the real rows don't use.
    real, undated = dates.notna() & ~totals, cells[dates.isna()]
    for name, column in undated.items() if len(undated) else []:
        unusual = column[~column.isin(cells[name][real].unique())]
        says_so = unusual.astype(str).str.contains(rf"(?i)\b{TOTAL}\b")
        totals[says_so.index[says_so]] = True
    return totals


def _named_totals(
    cells: pd.DataFrame, dates: pd.Series, role: str, other: str, notes: list[str]
) -> pd.Series:
    """The rows whose `role` names a total. A name is not enough to tell: Colgate Total is a toothpaste."""
    totals = pd.Series(False, cells.index)
    names = set(cells[role].unique()) - {""}
    label = re.compile(rf"(?i)(?:(.+?) )??{TOTAL}:?|all(?: {role}s| items)?")
    matches = map(label.fullmatch, sorted(names))
    # "Total" would add up all the other names, and "North total" the rows of "North".
    wholes = {match[0]: match[1] for match in matches if match and match[1] in {None, *names}}
    for name, part in wholes.items() if len(wholes) < len(names) else []:
        own, parts = cells[role] == name, cells[role].isin([part] if part else names - set(wholes))
        sold = own & dates.notna() & (cells[other] != "")
        by = [dates] if part else [dates, cells[other]]
        is_sum, could_be = _compare(cells["units"], sold, parts, by) if sold.any() else (True, True)
        if is_sum or could_be and not part:
            totals |= own
        if not is_sum:
            done = "dropped. If it is a real name, pass totals='keep'" if totals[own].all() else "kept"
            notes.append(f"{name!r} is not the sum of all the other rows. It is {done}.")
    # Other names with such a word, as in "Net total", must say "subtotal", or add up to all the rest.
    if worded := {name for name in names - set(wholes) if re.search(rf"(?i)\b{TOTAL}\b", name)}:
        own, parts = cells[role].isin(worded), cells[role].isin(names - worded - set(wholes))
        totals |= own & _compare(cells["units"], own & dates.notna(), parts, [dates, cells[other]])[0]
        totals |= cells[role].isin([name for name in worded if re.search("(?i)sub[- ]?total", name)])
    return totals


def _compare(units: pd.Series, own: pd.Series, parts: pd.Series, by: list[pd.Series]) -> tuple[bool, bool]:
    """Whether the `own` rows hold the sum of the `parts`, and whether they could be the sum of some rows."""
    read, is_sum, could_be = readings(units), False, False
    for mark in OTHER:
        values = read[mark].fillna(read[OTHER[mark]])
        whole = values[own].groupby(by).sum(min_count=1).dropna()
        rest = values[parts & (values != 0)].groupby(by).agg(["sum", "min"]).reindex(whole.index)
        is_sum |= whole.any() and np.allclose(whole, rest["sum"].fillna(0), rtol=0.01)
        if 0 < len(whole) < parts.sum() / 2:  # so few rows may each add up a week or a month
            is_sum |= np.isclose(whole.sum(), values[parts].sum())
        could_be |= not whole.between(0, rest["min"], "neither").mean() > 0.5
    return is_sum, could_be

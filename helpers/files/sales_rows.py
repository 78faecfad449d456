"""Which rows of a sales file are one day's sales, and which add up other rows."""

import re

import numpy as np
import pandas as pd

from helpers.files.tables import refuse
from helpers.files.typed_numbers import OTHER, readings

TOTAL = r"(?:grand |sub[- ]?|sous-|daily )?(?:total[se]?|totaal|sum|summe|suma|somme|gesamt(?:summe)?)"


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
    """True for each totals row. A name is not enough to tell: Colgate Total is a toothpaste."""
    totals = pd.Series(False, cells.index)
    for role, other in [("store", "product"), ("product", "store")]:
        names = set(cells[role].unique()) - {""}
        matches = (re.fullmatch(rf"(?i)(?:(.+) )?{TOTAL}:?|all(?: {role}s)?", name) for name in sorted(names))
        # "Total" would add up all the other names, and "North total" the rows of "North".
        wholes = {match[0]: match[1] for match in matches if match and match[1] in {None, *names}}
        for name, part in wholes.items() if len(wholes) < len(names) else []:
            own, parts = cells[role] == name, cells[role].isin([part] if part else names - set(wholes))
            sold = own & dates.notna() & (cells[other] != "")
            by = [dates] if part else [dates, cells[other]]
            if not sold.any() or _adds_up(cells["units"], sold, parts, by, exactly=True):
                totals |= own
            elif not part and _adds_up(cells["units"], sold, parts, by, exactly=False):
                totals |= own
                notes.append(f"{name!r} was dropped, but is not the others' sum. To keep it: totals='keep'.")
            else:
                notes.append(f"{name!r} is not the sum of other rows, so it is kept as a name.")
    # A row with no date is a total if it says so, in words that the real rows don't use.
    real, undated = dates.notna() & ~totals, cells[dates.isna()]
    for name, column in undated.items() if len(undated) else []:
        unusual = column[~column.isin(cells[name][real].unique())]
        says_so = unusual.astype(str).str.contains(rf"(?i)\b{TOTAL}\b")
        totals[says_so.index[says_so]] = True
    return totals


def _adds_up(units: pd.Series, own: pd.Series, parts: pd.Series, by: list[pd.Series], exactly: bool) -> bool:
    """Whether the `own` rows hold the sum of the `parts`. A grand total may cover rows that the file left out."""
    read = readings(units)
    for mark in OTHER:
        values = read[mark].fillna(read[OTHER[mark]])
        whole = values[own].groupby(by).sum(min_count=1).dropna()
        summed = values[parts].groupby(by).sum().reindex(whole.index, fill_value=0)
        if np.allclose(whole, summed, rtol=0.01) if exactly else whole.sum() >= 0.9 * summed.sum():
            return True
    return False

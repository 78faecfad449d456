"""Which rows of a sales file add up other rows. A name is not enough to tell: Colgate Total is a toothpaste."""

import re

import numpy as np
import pandas as pd

from helpers.files.typed_numbers import OTHER, readings

TOTAL = r"(?:grand |sub[- ]?|sous-|daily )?(?:total[se]?|totaal|sum|summe|suma|somme|gesamt(?:summe)?)"


def find_totals(cells: pd.DataFrame, dates: pd.Series) -> tuple[pd.Series, list[str]]:
    """True for each totals row; and the stores and products that are named like totals, but aren't."""
    totals, namesakes = pd.Series(False, cells.index), []
    for role, other in [("store", "product"), ("product", "store")]:
        names = set(cells[role].unique()) - {""}
        matches = (re.fullmatch(rf"(?i)(?:(.+) )?{TOTAL}:?|all(?: {role}s)?", name) for name in sorted(names))
        # "Total" would add up all the other names, and "North total" the rows of "North".
        wholes = {match[0]: match[1] for match in matches if match and match[1] in {None, *names}}
        for name, part in wholes.items() if len(wholes) < len(names) else []:
            own, parts = cells[role] == name, cells[role].isin([part] if part else names - set(wholes))
            sold = own & dates.notna() & (cells[other] != "")
            by = [dates] if part else [dates, cells[other]]
            if not sold.any() or _adds_up(cells["units"], sold, parts, by, exactly=bool(part)):
                totals |= own
            else:
                namesakes.append(name)
    # A row with no date is a total if it says so, in words that the real rows don't use.
    real, undated = dates.notna() & ~totals, cells[dates.isna()]
    for name, column in undated.items() if len(undated) else []:
        says_so = column.str.contains(rf"(?i)\b{TOTAL}\b") & ~column.isin(cells[name][real].unique())
        totals[says_so.index[says_so]] = True
    return totals, namesakes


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

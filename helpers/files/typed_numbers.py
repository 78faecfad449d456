"""Numbers as people type them: 1,234.5 and 1.234,5 and 1 234,5, and (4) or 4- for minus four."""

import re
from contextlib import suppress
from functools import lru_cache

import pandas as pd
from babel.numbers import NumberFormatError, parse_decimal

LOCALES = {".": ["en", "en_IN"], ",": ["de"]}  # who writes each decimal mark. India has 1,23,456
OTHER = {".": ",", ",": "."}
KEYBOARDS = str.maketrans("０１２３４５６７８９．，－−'’\u00a0\u202f\u2009", "0123456789.,--     ")
SIGNED = re.compile(r"([+-]?)([0-9., ]+(?:[eE][+-]?[0-9]{1,2})?)|\(([0-9., ]+)\)|([0-9., ]*[0-9])-")
ONES = str.maketrans("0123456789", "1" * 10)


def read_number(text: str, decimal: str = ".,") -> float | None:
    """The number in `text`, or None. Each mark in `decimal` is tried in turn as the decimal mark."""
    if match := SIGNED.fullmatch(text.strip().translate(KEYBOARDS)):
        sign, typed = match[1] if match[2] else "-", match[2] or match[3] or match[4]
        for mark in decimal:
            figures = typed.replace(" ", OTHER[mark]) + ("0" if typed[1:].endswith(mark) else "")
            if _is_well_formed(figures[0] + figures[1:].translate(ONES), mark):  # 1,234 is if 1,111 is
                return float(sign + figures.replace(OTHER[mark], "").replace(mark, "."))
    return None


@lru_cache(1000)
def _is_well_formed(figures: str, decimal: str) -> bool:
    for locale in LOCALES[decimal]:
        with suppress(NumberFormatError, ArithmeticError):
            return parse_decimal(figures, locale, strict=True).is_finite()
    return False


def readings(cells: pd.Series) -> pd.DataFrame:
    """The `cells` read with each decimal mark, as the columns "." and ",". NaN where that fails."""
    codes, distinct = pd.factorize(cells)
    read = [[read_number(one, mark) if isinstance(one, str) else one for mark in OTHER] for one in distinct]
    return pd.DataFrame(read, columns=list(OTHER), dtype=float).take(codes).set_axis(cells.index)


def marks_shown(read: pd.DataFrame) -> set[str]:
    """The decimal marks that some of these `readings` can't do without: 2,5 needs the comma."""
    return {mark for mark in OTHER if (read[mark].notna() & read[OTHER[mark]].isna()).any()}

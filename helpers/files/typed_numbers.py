"""Numbers as people type them: 1,234.5 and 1.234,5 and 1 234,5, and (4) or 4- for minus four."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

GAPS = " '’\u00a0\u202f\u2009"  # written between thousands, whichever the decimal mark
WIDE = dict(zip("０１２３４５６７８９．，－−", "0123456789.,--", strict=True))  # other keyboards' characters


@dataclass(frozen=True)
class Numbers:
    """Some texts read both ways: with a decimal point and with a decimal comma. NaN where that fails."""

    point: np.ndarray
    comma: np.ndarray

    @property
    def readable(self) -> np.ndarray:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def doubtful(self) -> np.ndarray:
        """Where the two readings differ, as they do for 1.234."""
        return np.abs(self.point - self.comma) > 0

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some text can't be read without: 2,5 needs the comma."""
        needs = {".": np.isnan(self.comma), ",": np.isnan(self.point)}
        return {mark for mark, needed in needs.items() if (needed & self.readable).any()}

    def values(self, decimal: str) -> np.ndarray:
        """Each text's only reading, or where it has two, the one with `decimal`."""
        first, second = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


def read_numbers(texts: pd.Index | list[str]) -> Numbers:
    """Read each of `texts` both ways."""
    signed = pd.Series(texts, dtype="string[pyarrow]")
    if signed.str.contains(f"[{''.join(WIDE)}]").any():
        signed = signed.str.translate(str.maketrans(WIDE))
    if signed.str.endswith(("-", ")")).any():
        signed = signed.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    return Numbers(_read(signed, ".", ","), _read(signed, ",", "."))


def _read(texts: pd.Series, decimal: str, thousands: str) -> np.ndarray:
    gap = f"[{thousands}{GAPS}]"
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+"
    if decimal == ".":
        whole += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # India's 1,23,456
    number = f"[+-]?(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]{{1,2}})?"
    fits = texts.str.fullmatch(number).to_numpy(bool)
    bare = texts[fits].str.replace(f"{gap}|^[+]", "", regex=True).str.replace(decimal, ".")
    values = np.full(len(texts), np.nan)
    values[fits] = bare.astype("float64[pyarrow]").to_numpy(float)
    return values


def read_number(text: str, decimal: str = ".,") -> float | None:
    """The number in `text`, or None. Each mark in `decimal` is tried in turn as the decimal mark."""
    read = read_numbers([text.strip()])
    values = ({".": read.point, ",": read.comma}[mark][0] for mark in decimal)
    return next((float(value) for value in values if not np.isnan(value)), None)


def decimal_marks(texts: list[str]) -> set[str]:
    """The decimal marks that some text can't be read without: 2,5 needs the comma."""
    return read_numbers(texts).marks

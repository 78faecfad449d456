"""Adding up by group: the step that every table of errors or costs begins with."""

from collections.abc import Iterable
from typing import cast

import numpy as np
import pandas as pd

from helpers.arguments import as_numbers, require_columns, require_rows

By = str | Iterable[str] | None


def column_names(by: By) -> list[str]:
    """One name, several or none, as a list without repeats."""
    if isinstance(by, (pd.Series, pd.DataFrame, np.ndarray)):
        raise TypeError("Group by a column's name, not by its values: data.assign(group=...), then 'group'.")
    if by is None:
        return []
    return list(dict.fromkeys(by)) if pd.api.types.is_list_like(by) else [cast(str, by)]


def numbers(data: pd.DataFrame, column: str) -> np.ndarray:
    """A column as floats. Gaps are refused, since skipping them would score each column on different rows."""
    require_columns(data, [column])
    require_rows(data)
    return as_numbers(data[column], f"The column {column!r}")


def find_groups(data: pd.DataFrame, by: list[str]) -> tuple[pd.DataFrame, np.ndarray]:
    """The groups that occur, in order, and each row's group number. A missing value is a group too."""
    require_columns(data, by)
    if not by:
        return pd.DataFrame(index=range(1)), np.zeros(len(data), dtype=int)
    labels = data[by].reset_index(drop=True)
    group = labels.groupby(by, dropna=False, observed=True).ngroup().to_numpy()
    _, first_rows = np.unique(group, return_index=True)
    return labels.iloc[first_rows].reset_index(drop=True), group


def percent(part: np.ndarray, whole: np.ndarray | float) -> np.ndarray:
    """`part` as a percentage of `whole`, and NaN where there is no whole to be a part of."""
    return 100 * part / np.where(whole > 0, whole, np.nan)


def beside(groups: pd.DataFrame, figures: dict[str, np.ndarray] | pd.DataFrame) -> pd.DataFrame:
    """The groups' labels, then their figures."""
    if clashes := [name for name in figures if name in groups]:
        raise ValueError(f"The result has its own column {clashes[0]!r}. Rename yours to group by it.")
    return pd.concat([groups, pd.DataFrame(figures)], axis=1)

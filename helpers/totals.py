"""Adding up by group: the step that every table of errors or costs begins with."""

from collections.abc import Callable, Iterable
from typing import cast

import numpy as np
import pandas as pd

from helpers.arguments import as_numbers, require_columns, require_table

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
    require_table(data, [column])
    return as_numbers(data[column], f"The column {column!r}")


def find_groups(data: pd.DataFrame, by: list[str]) -> tuple[pd.DataFrame, list[np.ndarray]]:
    """The groups that occur, in order, and the positions of each one's rows."""
    group = group_numbers(data, by)
    members = list(pd.Series(group).groupby(group).indices.values())
    return data[by].iloc[[rows[0] for rows in members]].reset_index(drop=True), members


def group_numbers(data: pd.DataFrame, by: list[str]) -> np.ndarray:
    """Each row's group, counted from 0. A missing value is a group too."""
    require_columns(data, by)
    labels = data[by].reset_index(drop=True)
    return labels.groupby(by or np.zeros(len(data)), dropna=False, observed=True).ngroup().to_numpy()


def by_group(data: pd.DataFrame, by: By, score: Callable[[np.ndarray], dict]) -> pd.DataFrame:
    """One line for each group: its labels, then the figures that `score` gives for its rows' positions."""
    groups, members = find_groups(data, column_names(by))
    figures = pd.DataFrame(map(score, members))
    if clashes := [name for name in figures if name in groups]:
        raise ValueError(f"The result has its own column {clashes[0]!r}. Rename yours to group by it.")
    return groups.join(figures)

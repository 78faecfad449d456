"""Checks of arguments that several functions share. Each error says what was wrong and what to do."""

import difflib
from collections.abc import Collection, Hashable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def suggestion(name: object, known: Iterable[Hashable]) -> str:
    """A sentence that offers the known name nearest to `name`, or else lists the known ones."""
    spelled = {str(one).lower(): one for one in known}
    if close := difflib.get_close_matches(str(name).lower(), spelled, n=1):
        return f"Did you mean {spelled[close[0]]!r}?"
    listed = ", ".join(map(repr, list(spelled.values())[:30]))
    return f"Choose from {listed}{', ...' if len(spelled) > 30 else '.'}"


def require_columns(frame: pd.DataFrame, names: Iterable[Hashable], what: str = "the data") -> None:
    """Refuse `frame`, called `what` in the message, unless it has exactly one column of each name."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"Expected a pandas DataFrame for {what}, but got {type(frame).__name__}.")
    columns = list(frame.columns)
    for name in [names] if isinstance(names, str) else names:
        if name not in columns:
            raise ValueError(f"There is no column {name!r} in {what}. {suggestion(name, columns)}")
        if columns.count(name) > 1:
            raise ValueError(f"There is more than one column {name!r} in {what}. Rename or drop the others.")


def require_table(frame: pd.DataFrame, names: Iterable[Hashable], what: str = "the data") -> None:
    """Refuse `frame` unless it has those columns, and some rows."""
    require_columns(frame, names, what)
    if len(frame) == 0:
        raise ValueError(f"There are no rows in {what}. Check the filter that selected them.")


def select(rows: Any, names: list, what: str) -> pd.DataFrame:
    """The named columns of a pandas or polars table, which must have them, and some rows."""
    if isinstance(rows := as_pandas(rows), pd.Series):
        raise TypeError(f"{what} must be a DataFrame. For one row, use double brackets: data.loc[[label]].")
    require_table(rows, names, what)
    return rows[names]


def require_choice(value: object, choices: Collection[str], what: str) -> None:
    """Refuse a `value` that is not one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"Unknown {what} {value!r}. Choose from {', '.join(map(repr, choices))}.")


def require_count(value: object, what: str, least: int = 1) -> None:
    """Refuse a `value` that is not a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{what} must be a whole number of at least {least}, but is {value!r}.")


def holds_numbers(column: pd.Series) -> bool:
    """Whether a column is numeric or boolean, even if a `None` in it has made its dtype `object`."""
    if column.dtype == object:
        kinds = ("boolean", "decimal", "floating", "integer", "mixed-integer-float")
        return pd.api.types.infer_dtype(column) in kinds
    return pd.api.types.is_numeric_dtype(column)


def as_pandas(table: Any) -> Any:
    """A polars or Arrow table as a pandas DataFrame, and anything else as it is."""
    return table.to_pandas() if hasattr(table, "to_pandas") else table


def as_column(values: ArrayLike, what: str) -> np.ndarray:
    """One column with nothing missing as an array, in the order given. Index labels play no part."""
    if isinstance(values, str):
        raise TypeError(f"{what} is the text {values!r}. Pass the values themselves, as in data[{values!r}].")
    array = np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{what} must be one column of values, but has the shape {array.shape}.")
    if missing := pd.isna(array).sum():
        raise ValueError(f"{what} is missing in {missing:,} of {len(array):,} rows. Drop or fill those rows.")
    return array


def as_numbers(values: ArrayLike, what: str) -> np.ndarray:
    """One column of finite numbers as a float array, in the order given."""
    array = as_column(values, what)
    if array.dtype.kind in "mMc":
        raise ValueError(f"{what} must hold plain numbers, but holds {array.dtype} values.")
    try:
        numbers = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must hold numbers: {error}.") from None
    if infinite := np.isinf(numbers).sum():
        raise ValueError(f"{what} is infinite in {infinite:,} of {len(array):,} rows. Drop or mend them.")
    return numbers


def as_dates(column: pd.Series) -> pd.Series:
    """A column as datetimes. Text must be in year-month-day order, since 03/04 could be March or April."""
    advice = "Convert it with pd.to_datetime, giving its format."
    if pd.api.types.is_numeric_dtype(column):
        raise ValueError(f"The column {column.name!r} must hold dates, but holds numbers. {advice}")
    try:
        if column.dtype.kind != "M":
            column = pd.to_datetime(column.astype(object), format="ISO8601")
    except (TypeError, ValueError):
        raise ValueError(f"The column {column.name!r} must hold dates like 2025-03-31. {advice}") from None
    if missing := column.isna().sum():
        raise ValueError(f"The column {column.name!r} has no date in {missing:,} rows. Drop or fill them.")
    return column

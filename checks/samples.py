"""Small made-up inputs for lessons 01-04, and the checks that more than one of those lessons needs."""

import numpy as np
import pandas as pd

from .authoring import Answer, Wrong


def jumbled(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The rows in another order and with gaps in their index, as a filtered or sampled table has."""
    return rows.set_axis(3 * rows.index + 5).sample(frac=1, random_state=rng)


def shop(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """`n` rows whose units depend much on `usual`, somewhat on `offer` and not at all on `shelf`."""
    rows = pd.DataFrame({"usual": rng.uniform(20, 100, n), "offer": rng.random(n)})
    rows["shelf"] = rng.uniform(-0.5, 0.5, n)
    mean = rng.uniform(0.8, 1.2) * rows["usual"] + rng.uniform(30, 70) * rows["offer"]
    return jumbled(rows.assign(units=mean + rng.normal(0, 6, n)), rng)


def records(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """`shop` rows with what a real table has besides: text, and a `lag` with ties and missing values."""
    return shop(rng, n).assign(store=rng.choice(["Quay", "Park"], n), lag=np.resize([3, 0, np.nan, 3, 8], n))


def alike(one: pd.Series | pd.DataFrame, other: pd.Series | pd.DataFrame) -> bool:
    """Whether they hold the same values in the same places, whatever their labels and types."""
    return pd.DataFrame(one.to_numpy(dtype=object)).equals(pd.DataFrame(other.to_numpy(dtype=object)))


def require_copy_of(got: object, rows: pd.DataFrame, changing: list[str]) -> pd.DataFrame:
    """`got`, if it is a table of the same rows in which only the `changing` columns may differ."""
    if isinstance(got, pd.DataFrame) and len(got) > len(rows) and got.isna().any(axis=None):
        raise Wrong(
            "lost-labels",
            "Your table has gained rows. pandas joins tables by their index labels, and this one's aren't "
            "0, 1, 2, ... Assign plain arrays to a copy instead.",
        )
    if not isinstance(got, pd.DataFrame) or len(got) != len(rows) or not set(rows) <= set(got):
        raise Wrong("shape", "Return a whole DataFrame, with all the rows and columns that you were given.")
    if not all(alike(got[name], rows[name]) for name in rows if name not in changing):
        raise Wrong(
            "whole-rows",
            "The other columns have moved too. If whole rows change places, each row is still correct, "
            "and the model's error stays the same. Everything else must stay where it was.",
        )
    return got


def require_shuffled(
    answer: Answer, rows: pd.DataFrame, columns: str | list[str], rng: np.random.Generator
) -> pd.DataFrame:
    """What `answer(rows, columns, rng)` gives, if that is `rows` with just those columns in a random order."""
    names = [columns] if isinstance(columns, str) else columns
    got, again = (require_copy_of(answer(rows, columns, rng), rows, names) for _ in range(2))
    moved = [not alike(got[name], rows[name]) for name in names]
    if not any(moved) and (added := [name for name in got if name not in rows]):
        raise Wrong(
            "new-column",
            f"You made a new column called {added[0]!r}, and left the old one as it was. The name to assign to "
            "is held in a variable, so it goes in square brackets with no quotes.",
        )
    if not any(moved):
        raise Wrong(
            "realigned",
            "Every value is still in its own row. If you assigned a shuffled Series or DataFrame, pandas matched "
            "its index labels and put everything back. What could you assign that has no labels?",
        )
    if not all(moved):
        raise Wrong(
            "one-column", "Some of the columns have moved, and some haven't. Move every one in the list."
        )
    if got[names].isna().to_numpy().sum() > rows[names].isna().to_numpy().sum():
        raise Wrong(
            "lost-labels",
            "The shuffled values have gaps in them. This table's index isn't 0, 1, 2, ..., so a Series with a new "
            "index doesn't line up with it. Assign plain values instead.",
        )
    if not all(alike(got[name].sort_values(), rows[name].sort_values()) for name in names):
        raise Wrong(
            "other-values",
            "The values themselves have changed: some are repeated, missing or new. A shuffle keeps every one of "
            "them, once, and changes only their order.",
        )
    if alike(got[names], again[names]):
        raise Wrong(
            "same-every-time",
            "Two calls gave the same order, so repeating the shuffle would tell us nothing new. Draw the order from "
            "the `rng` that you are given, with no seed of your own.",
        )
    return got

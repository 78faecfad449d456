"""Live the same days again with one decision changed: the experiment that no real chain can run."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.arguments import as_dates, as_numbers, require_columns
from helpers.data import FIRST_DATE, demand_table, load_products, load_stores
from helpers.simulator import chain
from helpers.simulator.world import SEED, World, records, simulate


def rerun(
    rows: pd.DataFrame, *, discount: ArrayLike | None = None, staff_rostered: ArrayLike | None = None
) -> pd.DataFrame:
    """Some rows of `load_demand()` as they would have been, had the discount or the roster been different.

    Give one value for all the rows, or one for each. The weather, crowds, stock-outs and bulk orders stay
    as they were, so any change in `units` is caused by the decision. History columns follow the new sales.
    The result has the order and index of `rows`, and the columns of `load_demand(truth=True)`.
    """
    cells = _locate(rows)
    before = after = simulate()
    for name, values, highest in [("discount", discount, 1), ("staff_rostered", staff_rostered, np.inf)]:
        if values is not None:
            decided, numbers = getattr(before, name).copy(), _decision(name, values, len(rows), highest)
            decided[cells] = numbers
            if (decided[cells] != numbers).any():
                raise ValueError(f"A row is repeated with different values of {name}. Rerun once for each.")
            after = replace(after, **{name: decided})
    after = replace(after, units=_same_luck(before, after))

    table = demand_table(records(after), truth=True)
    position = pd.MultiIndex.from_arrays(_locate(table)).get_indexer(pd.MultiIndex.from_arrays(cells))
    if (position < 0).any():
        raise ValueError("Some rows are for days that load_demand() doesn't have. Pass rows taken from it.")
    return table.take(position).set_axis(rows.index)


def _same_luck(before: World, after: World) -> np.ndarray:
    """Poisson sales for the new world that keep the old one's customers, so unchanged days sell the same.

    Where demand falls each customer stays with the matching chance, and where it rises new ones join them.
    """
    old, new = before.true_mean + before.bulk, after.true_mean + after.bulk
    rng = np.random.RandomState(SEED + 1)
    return rng.binomial(before.units, np.minimum(new / old, 1)) + rng.poisson(np.maximum(new - old, 0))


def _locate(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each row's series and day in the simulator's arrays."""
    require_columns(rows, ["date", "store", "product"], "the rows to rerun")
    store = pd.Index(load_stores()["store"]).get_indexer(rows["store"])
    product = pd.Index(load_products()["product"]).get_indexer(rows["product"])
    day = (as_dates(rows["date"]) - FIRST_DATE).dt.days.to_numpy()
    if ((store < 0) | (product < 0) | (day < 0) | (day >= chain.DAYS)).any():
        raise ValueError("Only the simulated chain can be rerun. Pass rows taken from load_demand().")
    return store * chain.PRODUCTS + product, day


def _decision(name: str, values: ArrayLike, count: int, highest: float) -> np.ndarray:
    numbers = as_numbers(np.atleast_1d(values), name)
    if len(numbers) not in (1, count):
        raise ValueError(f"Give one {name}, or one for each of the {count:,} rows, not {len(numbers):,}.")
    if (numbers < 0).any():
        raise ValueError(f"{name} can't be negative.")
    if (numbers > highest).any():
        raise ValueError(f"{name} is a fraction of the price: 0.2 means 20% off.")
    return numbers

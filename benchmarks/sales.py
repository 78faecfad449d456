"""How long someone waits for a large sales file to be read."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Result, seconds, within
from helpers import read_sales

ROWS = 1_000_000


def measure() -> Iterator[Result]:
    """500 days of 20 stores and 100 products, as a European till saves them."""
    rng, (day, series) = np.random.default_rng(0), np.divmod(np.arange(ROWS), ROWS // 500)
    sales = {
        "date": pd.date_range("2023-01-01", periods=500).strftime("%d.%m.%Y")[day],
        "store": [f"{n // 100:03}" for n in series],
        "product": [f"Brötchen {n % 100}" for n in series],
        "units": rng.poisson(rng.gamma(2, 20, ROWS)),
        "price": rng.integers(50, 900, ROWS) / 100,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sales.csv")
        pd.DataFrame(sales).to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252")
        yield within(f"read_sales, {ROWS:,} rows", seconds(lambda: read_sales(path, encoding="cp1252")), 3)

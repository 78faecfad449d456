"""Lesson 12's simulated regions: one for each student ID and term, the same on every machine.

Nothing here says what is true of a given region. That has to be measured on its rows.
"""

import hashlib

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

from helpers.algorithms import make_boosting
from helpers.arguments import require_choice
from helpers.history import add_history
from helpers.student_id import EXAMPLE_ID, read_id, tidy

STORES = ["Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple", "Oak", "Rowan", "Willow"]
PRODUCTS = ["bananas", "biscuits", "bread", "coffee", "eggs", "milk", "rice", "yoghurt"]
SIGNALS = ["ad_clicks", "app_views", "coupon_saves", "list_adds", "recipe_reads", "searches", "social_posts"]
DIARY = ["market_day", "match_day", "show_day"]
REGION_FEATURES = ["avg_last_28", "lag_7", "day_of_week", "on_offer", "store_code", "product_code", *SIGNALS]

FIRST_MONDAY = np.datetime64("2026-01-05", "us")
BLOCK = 49  # days. One block of history, two for training, one for validation and one for the test
DAY = np.arange(5 * BLOCK)
TRAIN, VALID, TEST = BLOCK, 3 * BLOCK, 4 * BLOCK  # first days
STORE, PRODUCT = np.divmod(np.arange(len(STORES) * len(PRODUCTS)), len(PRODUCTS))
SHAPE = len(STORE), len(DAY)  # a row for each store and product, a column for each day

# One group in each region has a trouble: one that no forecast sees coming, or one that misleads a model.
UNFORESEEN = ["local event", "bulk orders", "its own week"]
MISLEADING = ["steady trade", "new scale"]
# Whether sales follow the signals keenly, the range of an offer's lift, and the troubles that may occur.
KINDS = [
    (False, (1.0, 1.12), UNFORESEEN),
    (False, (2.2, 2.7), UNFORESEEN),
    (True, (1.0, 1.9), UNFORESEEN),
    (True, (1.0, 1.9), MISLEADING),
]


def region_columns() -> tuple[list[str], list[str], list[str]]:
    """The model's features, the signals among them, and the diary's columns: copies, yours to change."""
    return list(REGION_FEATURES), list(SIGNALS), list(DIARY)


def load_region(student_id: str | int, term: str = "") -> pd.DataFrame:
    """The simulated sales of one region: a row for each store, product and day.

    The columns are `date`, `store`, `product`, `units`, `split` ("train", "valid" or "test"),
    `REGION_FEATURES` and `DIARY`. Until there is an ID, you get the region of the worked example.
    """
    name = read_id(student_id) or EXAMPLE_ID
    digest = hashlib.sha256(f"{name} {tidy(term)}".encode()).digest()
    # RandomState's streams, unlike Generator's, are promised to stay the same in every NumPy release.
    columns, recorded = _simulate(np.random.RandomState(np.frombuffer(digest, dtype="<u4")))
    grids = {
        "date": FIRST_MONDAY + DAY.astype("timedelta64[D]"),
        "store": np.array(STORES, dtype=object)[STORE, None],
        "product": np.array(PRODUCTS, dtype=object)[PRODUCT, None],
        "split": np.select([DAY < VALID, DAY < TEST], ["train", "valid"], "test").astype(object),
        "day_of_week": DAY % 7,
        "store_code": STORE[:, None],
        "product_code": PRODUCT[:, None],
        **columns,
    }
    every_day = pd.DataFrame({name: np.broadcast_to(grid, SHAPE).ravel() for name, grid in grids.items()})
    rows = add_history(every_day)[recorded.ravel()]
    rows = rows[["date", "store", "product", "units", "split", *REGION_FEATURES, *DIARY]]
    return rows.astype(dict.fromkeys(REGION_FEATURES, float)).reset_index(drop=True)


def rows_of(group: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of one store or one product."""
    require_choice(group, STORES + PRODUCTS, "store or product")
    return rows[rows["store" if group in STORES else "product"] == group]


def fit_boosting(train: pd.DataFrame) -> HistGradientBoostingRegressor:
    """`make_boosting()`, fitted to a region's rows so that every version of scikit-learn gives the same model.

    It sorts each column into 255 bins, and versions choose their edges differently. So we do that step for it.
    """
    features = train[REGION_FEATURES].copy()
    for name in features.columns[features.nunique() > 255]:
        edges = np.quantile(features[name], np.arange(1, 255) / 255, method="averaged_inverted_cdf")
        features[name] = features[name].groupby(np.searchsorted(edges, features[name])).transform("min")
    return make_boosting().fit(features, train["units"])


def _simulate(rng: np.random.RandomState) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each column as a grid, and which of the grid's cells are in the region's records."""
    keen, lifts, troubles = KINDS[rng.randint(len(KINDS))]
    size = rng.permutation([0.035, 0.06, 0.11, 0.2, 0.38, 0.65, 0.95, 1.2, 1.5, 1.8])
    level = (rng.uniform(50, 80) * size[STORE] * rng.uniform(0.75, 1.3, len(PRODUCTS))[PRODUCT])[:, None]

    on_offer = rng.random_sample(SHAPE) < 0.15
    readings, pull = _signals(rng)
    # The last reading pulls on nothing. It only echoes the store's size and its offers.
    readings[6] *= level**0.05 * np.where(on_offer, 1.3, 1)
    strength = rng.uniform(0.19, 0.215) if keen else rng.uniform(0.07, 0.076)
    lift = rng.uniform(*lifts)
    response = np.exp(strength * pull) * np.where(on_offer, lift, 1)

    # Every weekday is marked twice in each block, so that the day of the week can't stand in for the diary.
    weeks = rng.random_sample((len(DIARY), 5, 7, 7)).argsort(axis=2)
    diary = (weeks < 2).reshape(len(DIARY), len(DAY))

    middling = np.flatnonzero((size > 0.3) & (size < 1.1))
    groups = np.equal(STORE, rng.choice(middling)), np.equal(PRODUCT, rng.randint(len(PRODUCTS)))
    group = groups[rng.randint(2)]
    recorded = np.broadcast_to(DAY >= TRAIN, SHAPE).copy()
    trouble = rng.choice(troubles, p=[0.4, 0.4, 0.2] if troubles is UNFORESEEN else None)
    if trouble == "local event":
        response[group] *= np.where(diary[rng.randint(len(DIARY))], 1.6, 0.76)
    elif trouble == "bulk orders":
        # As many in every block, so that the validation and test weeks tell the same story.
        turn = rng.random_sample((group.sum(), 5, BLOCK)).argsort(axis=2).reshape(-1, len(DAY))
        response[group] = 0.8 * response[group] + 5.0 * (turn < 2)
    elif trouble == "its own week":
        response[group] *= rng.permutation([0.6, 0.65, 0.7, 0.8, 1.3, 1.4, 1.55])[DAY % 7]
    elif trouble == "steady trade":
        response[group] = 0.8
    else:
        readings[0][np.ix_(group, DAY >= VALID)] *= 10
    if trouble in ("its own week", "steady trade"):  # a model that had seen either would have learned it
        recorded[group, :VALID] = False

    mean = level * response * np.exp(rng.uniform(0.04, 0.09) * rng.normal(size=SHAPE))
    # Rounding takes away the last digits of exp, in which processors differ.
    columns = {"units": rng.poisson(mean.round(3)).astype(float), "on_offer": on_offer}
    columns |= dict(zip([SIGNALS[at] for at in rng.permutation(7)], readings.round(1), strict=True))
    return columns | dict(zip(DIARY, diary, strict=True)), recorded


def _signals(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """The supplier's seven readings, and the combined pull on sales of what lies behind them."""
    behind = rng.normal(size=(7, *SHAPE)).clip(-2.5, 2.5)
    pull = np.tensordot([1.2, 0.9, 0.9, 0.9, 1.6], behind[:5], axes=1)
    # Two readings are noisy views of one thing.
    behind[4:6] = behind[4] + 0.3 * rng.normal(size=(2, *SHAPE))
    readings = np.exp(0.25 * behind)
    # Now and then a web crawler swamps two of the counters at once.
    readings[1:3] *= np.where(rng.random_sample(SHAPE) < 0.004, 40, 1)
    return readings * rng.uniform(30, 300, (7, 1, 1)), pull

"""One function for each thing that moves sales. Most return a multiplier for each series and day.

Arrays of four numbers are responses by category: staples, sweets, cold drinks, snacks.
"""

from itertools import pairwise
from statistics import NormalDist

import numpy as np
from numpy.random import RandomState

from helpers.data import SETTLING_DAYS, TEST, TRAIN, VALID
from helpers.simulator import chain
from helpers.simulator.chain import CATEGORY, CITY, DAYS, KIOSK, PRODUCTS, SERIES, STORE, STORES, WEEKDAY

TYPICAL_UNITS = 75  # of one product, on one day, in a full-size store
EMPTY_SHELF = 0.1  # the share of its usual sales that a product makes on a day when it runs out
WEEKS = DAYS // 7


def _spread(count: int, sd: float) -> np.ndarray:
    """Evenly spaced log-normal quantiles with mean 1, so that every seed gets the same range of values."""
    values = np.exp([NormalDist(0, sd).inv_cdf((rank + 0.5) / count) for rank in range(count)])
    return values / values.mean()


def _noise(rng: RandomState, sd: float, shape: tuple[int, int]) -> np.ndarray:
    """Log-normal multipliers with mean 1."""
    return np.exp(sd * rng.normal(size=shape) - sd**2 / 2)


def _some_series(rng: RandomState, share: float) -> np.ndarray:
    """A fixed share of the series, never the kiosk's."""
    eligible = np.flatnonzero(~KIOSK)
    return rng.choice(eligible, round(share * len(eligible)), replace=False)


# A kiosk that sells about 4 of each product a day, 3 small stores, and 16 full-size ones.
STORE_SIZE = np.concatenate([[4 / TYPICAL_UNITS], [0.35] * 3, _spread(16, 0.06)])

# A discount d multiplies sales by exp(elasticity * d). Cold drinks respond most and staples least.
ELASTICITY = 1.65 * (1 + 0.8 * np.array([-1, -0.3, 1, 0.3]))[CATEGORY, None]


def drift(rng: RandomState) -> np.ndarray:
    """Each series wanders slowly, by about 8%, around its usual level."""
    memory, walk = 0.98, rng.normal(size=(SERIES, DAYS))
    for day in range(1, DAYS):
        walk[:, day] = memory * walk[:, day - 1] + np.sqrt(1 - memory**2) * walk[:, day]
    return np.exp(0.08 * walk)


def usual_level(rng: RandomState) -> np.ndarray:
    """Units a day, from the store's size and the product's appeal. The kiosk's range is far more uneven."""
    appeal = np.column_stack([rng.permutation(_spread(13, 0.14)) for _ in range(chain.CATEGORIES)]).ravel()
    level = TYPICAL_UNITS * STORE_SIZE[STORE] * appeal[chain.PRODUCT]
    level[KIOSK] *= rng.permutation(_spread(PRODUCTS, 0.7))
    return level[:, None]


def delivery_gaps(rng: RandomState) -> np.ndarray:
    """Seven per cent of series get no delivery on one weekday, and run out on it every week."""
    effect, affected = np.ones((SERIES, DAYS)), _some_series(rng, 0.07)
    missed_weekday = rng.randint(7, size=(len(affected), 1))
    effect[affected] = np.where(missed_weekday == WEEKDAY, EMPTY_SHELF, 1)
    return effect


def weekends() -> np.ndarray:
    """Treats sell better from Friday to Sunday, and staples a little worse."""
    response = np.array([-0.5, 1, 1.5, 2])[CATEGORY]
    monday_to_sunday = np.array([-0.8, -0.8, -0.6, -0.3, 0.4, 1.5, 0.6])
    return np.exp(0.05 * np.outer(response, monday_to_sunday[WEEKDAY]))


def festivals() -> np.ndarray:
    """Sales climb through the week before a festival, sweets most. Some festivals are bigger than others."""
    effect = np.ones((SERIES, DAYS))
    lift = 0.46 * (1 + 0.5 * np.array([-0.3, 1, -1, 0.3]))[CATEGORY]
    for day, strength in zip(chain.FESTIVALS, [1.25, 0.55, 1.15, 1], strict=True):
        effect[:, day - 6 : day + 1] += np.outer(strength * lift, np.linspace(0.6, 1.4, 7))
    return effect


def crowds(rng: RandomState) -> np.ndarray:
    """Weekends, festivals, market days and each store's own busy days. The kiosk's commuters ignore all."""
    market = 1 + 0.56 * chain.MARKET_DAY
    effect = weekends() * festivals() * market * _noise(rng, 0.06, (STORES, DAYS))[STORE]
    effect[KIOSK] = 1
    return effect


def roster(rng: RandomState, crowd: np.ndarray) -> np.ndarray:
    """Staff on duty. Managers know their customers, and roster a week ahead for the crowd that will come."""
    busyness = STORE_SIZE[:, None] * crowd.reshape(STORES, PRODUCTS, DAYS).mean(axis=1)
    return np.round(1 + 12 * busyness * _noise(rng, 0.04, (STORES, DAYS)))[STORE]


def discount_plan(rng: RandomState) -> np.ndarray:
    """Week-long discounts of 10% to 40%: on 70% of series in a festival week, and on 1.6% otherwise."""
    discount = np.zeros((SERIES, WEEKS))
    for week in range(WEEKS):
        chosen = _some_series(rng, 0.7 if chain.DAYS_TO_FESTIVAL[7 * week] < 7 else 0.016)
        discount[chosen, week] = rng.permutation(np.resize([0.1, 0.2, 0.3, 0.4], len(chosen)))
    return discount.repeat(7, axis=1)


def weather(rng: RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Each city's chance of rain as forecast a week ahead, and whether it then rained."""
    chance = rng.choice([0.1, 0.3, 0.5, 0.8], size=(chain.CITIES, DAYS), p=[0.55, 0.15, 0.1, 0.2])
    rained = rng.random_sample(chance.shape) < chance
    return chance[CITY], rained[CITY]


def wet_days(rain: np.ndarray) -> np.ndarray:
    """Real rain, not its forecast, cuts cold drinks by a fifth and nudges the rest. The kiosk is indoors."""
    response = np.array([0.5, -0.5, -3, 1])[CATEGORY] * ~KIOSK
    return np.exp(0.08 * response[:, None] * rain)


def festival_favourites(rng: RandomState) -> np.ndarray:
    """Every festival has its own hits and flops, which no feature announces."""
    effect = np.ones((SERIES, DAYS))
    for day in chain.FESTIVALS:
        effect[~KIOSK, day - 6 : day + 1] = rng.permutation(_spread(SERIES - PRODUCTS, 0.345))[:, None]
    return effect


def weekly_swings(rng: RandomState) -> np.ndarray:
    """Outside the kiosk, a series has good and bad weeks, by about 3%."""
    effect = np.ones((SERIES, WEEKS))
    effect[~KIOSK] = _noise(rng, 0.03, (SERIES - PRODUCTS, WEEKS))
    return effect.repeat(7, axis=1)


def launches(rng: RandomState) -> np.ndarray:
    """A new product starts with a burst of curiosity, and swings from week to week until it settles."""
    swings = _noise(rng, 0.5, (SERIES, WEEKS)).repeat(7, axis=1)
    curiosity = 1 + 0.8 * np.exp(-np.abs(chain.PRODUCT_AGE) / 7)
    return np.where(chain.PRODUCT_AGE < SETTLING_DAYS, swings * curiosity, 1)


def stock_outs(rng: RandomState) -> np.ndarray:
    """On 1.2% of days, at random, a product runs out."""
    return np.where(rng.random_sample((SERIES, DAYS)) < 0.012, EMPTY_SHELF, 1)


def bulk_orders(rng: RandomState) -> np.ndarray:
    """Extra units, not a multiplier: for a week, a wedding takes 15 times a typical product's sales.

    Every store but the kiosk gets two such orders in the training weeks, and one in each later period.
    """
    extra = np.zeros((SERIES, DAYS))
    for start, stop in pairwise([TRAIN, (TRAIN + VALID) // 2, VALID, TEST, DAYS]):
        first_days = np.linspace(start, stop - 7, STORES - 1).astype(int)
        for store, day in zip(rng.permutation(STORES - 1) + 1, first_days, strict=True):
            series = store * PRODUCTS + rng.randint(chain.ESTABLISHED)
            extra[series, day : day + 7] = 15 * TYPICAL_UNITS * STORE_SIZE[store]
    return extra

"""Rows on which Shapley values can be enumerated from the definition, with nothing but `predict`.

The rows hold every combination of the features' values once. The features are then independent, so following
a tree's branches in proportion to the training rows is the same as averaging real predictions.
"""

import itertools
import math

import numpy as np
import pandas as pd

LEVELS = {"lag": [0, 1, 2.5, 4, 7, np.nan], "store": list("abcde"), "promo": [0, 1], "day": [1, 2, 3, 4, 5]}
TEXT = pd.DataFrame(itertools.product(*LEVELS.values()), columns=list(LEVELS))
CATEGORY = TEXT.assign(store=pd.Categorical(TEXT["store"], list("dbeac")))
NUMBERS = TEXT.assign(store=TEXT["store"].map(ord))
FILLED = NUMBERS.fillna(9)
UNITS = (1 + FILLED["lag"]) * (1 + TEXT["store"].isin(["b", "d"])) + 4 * TEXT["promo"] * TEXT["day"]
UNITS += np.random.default_rng(0).random(len(TEXT))


def enumerated(predictions, row):
    """The base value and Shapley values of one row, from the predictions for every combination."""
    cube = predictions.reshape([len(levels) for levels in LEVELS.values()])
    place, n = np.unravel_index(row, cube.shape), cube.ndim

    def worth(known):
        return cube[tuple(place[j] if j in known else slice(None) for j in range(n))].mean()

    values = np.zeros(n)
    for order in itertools.permutations(range(n)):
        for step, feature in enumerate(order):
            values[feature] += worth(order[: step + 1]) - worth(order[:step])
    return worth(()), values / math.factorial(n)

"""The dates of Tomás's data. Days are counted from `FIRST_DATE`."""

import numpy as np

FIRST_DATE = np.datetime64("2025-01-06", "us")  # day 0, a Monday
TRAIN = 35  # the first training day; the five weeks before it only supply history
VALID, TEST, DAYS = (TRAIN + 7 * weeks for weeks in (16, 26, 36))
SETTLING_DAYS = 35  # how long a product counts as new

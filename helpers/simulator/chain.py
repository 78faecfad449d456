"""What no seed changes: the chain's stores, products and calendar.

A series is one product in one store. Arrays have a row for each series and a column for each day.
"""

import numpy as np

from helpers.data import DAYS, TRAIN, VALID

STORES, PRODUCTS, CITIES, CATEGORIES = 20, 50, 4, 4
SERIES = STORES * PRODUCTS

DAY = np.arange(DAYS)
WEEKDAY = DAY % 7

# Each festival is a Sunday, and ends a week of heavier shopping. A countdown to it starts 14 days before.
FESTIVALS = [TRAIN + 7 * weeks - 1 for weeks in (6, 16, 26, 36)]
DAYS_TO_FESTIVAL = np.minimum(np.take(FESTIVALS, np.searchsorted(FESTIVALS, DAY)) - DAY, 14)

STORE, PRODUCT = np.divmod(np.arange(SERIES), PRODUCTS)
CITY = np.resize([0, 1, 2, 3, 3, 2, 1, 0], STORES)[STORE]
CATEGORY = PRODUCT % CATEGORIES  # staples, sweets, cold drinks, snacks

KIOSK = STORE == 0
KIOSK_OPENS = VALID - 6 * 7
MARKET_DAY = (CITY == 2)[:, None] & (DAY % 9 == 0)  # one city's market, every ninth day

# The last six products are launched along the way, two in each of the train, validation and test periods.
LAUNCHES = [TRAIN + 7 * weeks for weeks in (7, 9, 17, 19, 27, 29)]
ESTABLISHED = PRODUCTS - len(LAUNCHES)
PRODUCT_AGE = DAY - np.array([-364] * ESTABLISHED + LAUNCHES)[PRODUCT, None]

ON_SALE = (PRODUCT_AGE >= 0) & (~KIOSK[:, None] | (DAY >= KIOSK_OPENS))

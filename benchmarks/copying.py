"""Comparing every pair of 1,200 memos, of made-up words."""

import random
from collections.abc import Iterator
from itertools import combinations, product

from benchmarks.timing import Result, race, seconds
from course.marking.copying import ALIKE, _runs, alike


def pair_by_pair(memos: dict[str, str]) -> int:
    runs = [set(_runs(prose)) for prose in memos.values()]
    return sum(len(one & other) >= ALIKE * min(len(one), len(other)) for one, other in combinations(runs, 2))


def measure() -> Iterator[Result]:
    words = ["".join(letters) for letters in product("bdfgklmnprst", "aeiou", "lmnrs")]
    often = [1 / rank for rank in range(1, len(words) + 1)]
    memos = {str(seed): " ".join(random.Random(seed).choices(words, often, k=300)) for seed in range(1200)}
    ours, theirs = seconds(lambda: alike(memos, set())), seconds(lambda: pair_by_pair(memos), repeats=1)
    yield race(
        "Find the copies among 1,200 memos of 300 words", ours, "Python's sets, pair by pair", theirs, 2
    )

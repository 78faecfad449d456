"""Comparing every pair of 1,200 memos, of made-up words."""

from collections.abc import Iterator
from itertools import combinations

from benchmarks.timing import Result, race, seconds
from course.marking.copying import ALIKE, _runs, alike
from tests.grading.markers import made_up


def pair_by_pair(memos: dict[str, str]) -> int:
    runs = [set(_runs(prose)) for prose in memos.values()]
    return sum(len(one & other) >= ALIKE * min(len(one), len(other)) for one, other in combinations(runs, 2))


def measure() -> Iterator[Result]:
    memos = {str(seed): made_up(seed, 300) for seed in range(1200)}
    ours, theirs = seconds(lambda: alike(memos, set())), seconds(lambda: pair_by_pair(memos), repeats=1)
    yield race(
        "Find the copies among 1,200 memos of 300 words", ours, "Python's sets, pair by pair", theirs, 2
    )

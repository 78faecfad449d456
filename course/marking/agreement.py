"""How far a lesson's markers agree, on the memos that more than one of them marked."""

from dataclasses import dataclass
from itertools import combinations
from statistics import mean

from course.marking.cases import Case
from course.marking.ledger import Verdict


@dataclass(frozen=True)
class Marker:
    name: str
    marked: int
    waiting: int
    mean: float | None  # of the memos that they marked
    leniency: float | None  # how much more than the others they gave, on the same memos


@dataclass(frozen=True)
class Agreement:
    markers: list[Marker]
    compared: list[Case]
    gaps: list[float]  # between each two marks for one memo
    same_level: dict[str, int]  # by criterion: in how many of those pairs

    def __str__(self) -> str:
        count, pairs = len(self.compared), len(self.gaps)
        if not count:
            return "No memo has two markers' marks yet."
        return (
            f"On {count} memo{'s' * (count > 1)} with several marks, {self.gaps.count(0)} of {pairs} pairs of marks "
            f"are the same, and {sum(gap <= 1 for gap in self.gaps)} are within a point. "
            f"The mean gap is {mean(self.gaps):.1f}, of {self.compared[0].points:g}."
        )


def agreement(cases: list[Case]) -> Agreement:
    """Of one lesson. A check's mark counts as work done, but is no part of the comparison."""
    memos = [case for case in cases if case.question.cell.startswith("manual-")]
    compared = [case for case in memos if len(case.verdicts) > 1]
    pairs: list[tuple[Verdict, Verdict]] = []
    gaps = []
    for case in compared:
        pairs += combinations(case.verdicts, 2)
        gaps += [round(abs(one - other), 2) for one, other in combinations(case.scores.values(), 2)]
    criteria = dict.fromkeys(name for one, _ in pairs for name in one.levels)
    same = {
        name: sum(one.levels.get(name) == other.levels.get(name) for one, other in pairs) for name in criteria
    }

    markers = []
    for name in sorted({name for case in cases for name in (*case.question.markers, *case.scores)}):
        given = [case.scores[name] for case in memos if name in case.scores]
        above = [
            case.scores[name] - mean(score for other, score in case.scores.items() if other != name)
            for case in compared
            if name in case.scores
        ]
        theirs = [case for case in cases if name in case.question.markers and name not in case.scores]
        waiting = sum(bool(case.sheets) and (case.question.shared or not case.marked) for case in theirs)
        marked = sum(name in case.scores for case in cases)
        markers.append(
            Marker(name, marked, waiting, mean(given) if given else None, mean(above) if above else None)
        )
    return Agreement(markers, compared, gaps, same)

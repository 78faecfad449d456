"""Lesson 12 over 200 student IDs: is each case decidable, is each decision common, and does copying fail?"""

import time
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from helpers.exercises.lesson_12 import DECISIONS, UPKEEP
from helpers.exercises.region_key import MARKED, Key, keys, mark

from benchmarks.timing import Result, seconds, within
from course.notebooks.masters import read_source
from helpers import make_boosting
from helpers.exercises.feedback import Feedback
from helpers.exercises.memo import Memo
from helpers.region import REGION_FEATURES, load_region
from helpers.setting import SOLUTIONS

TERM = "benchmark"


def student_ids(count: int, seed: int = 0) -> list[str]:
    """IDs such as a university might give."""
    return [f"s{number}" for number in np.random.RandomState(seed).randint(10**6, 10**7, count)]


def right_answers(key: Key) -> dict[str, object]:
    """What a learner who got everything right would hand in, by exercise."""
    found = {name: finding.best for name, finding in key.findings.items()}
    wapes, group = key.wapes, key.groups.loc[found["failed"]]
    totals = ", ".join(f"{wapes[tool] + upkeep:.1f} for the {tool}" for tool, upkeep in UPKEEP.items())
    memo = Memo(
        title="A tool for this region",
        choice=found["decision"],
        decision=f"The team's standard leads to '{found['decision']}' in this region.",
        evidence=f"The model's WAPE is {wapes['model']:.1f}%, against {wapes['average']:.1f}% before. "
        f"With upkeep the totals are {totals}.",
        reliance=f"It relies on avg_last_28. It does not need {found['decoy']}.",
        failure=f"It fails {found['failed']}, with a WAPE of {group['wape']:.0f}% and a floor of "
        f"{group['floor']:.0f}%. The bias there is {group['bias']:.0f}%.",
        rejected=f"The other tools have higher totals. The rule scores {wapes['rule']:.1f}%.",
        fallback="Any store can go back to the average.",
        owner="The regional planner.",
        trigger="If the WAPE in a store is above 60% for two weeks, the planner looks into it.",
    )
    return dict(zip(MARKED, [wapes, *found.values(), memo, memo], strict=True))


def marks_of_exercises() -> dict[str, float]:
    """The automatic marks, as the lesson gives them."""
    cells = {cell.id: cell for cell in read_source(SOLUTIONS / "src" / "12_your_own_region.py").cells}
    return {id: cells[f"test-{id.replace('.', '-')}"].metadata.nbgrader.points for id in MARKED}


def earned(answers: Mapping[str, object], student_id: str, marks: Mapping[str, float]) -> float:
    """The percentage of the automatic marks that these answers get under this ID."""
    total = 0.0
    for id, answer in answers.items():
        try:
            mark(id, answer, student_id, TERM)
        except Feedback:
            continue
        total += marks[id]
    return 100 * total / sum(marks.values())


def survey(ids: list[str]) -> pd.DataFrame:
    """One row a region. `copied` is what the previous ID's answers earn there, and `own` what its own do.

    A case is decidable if each finding leads by its clear margin, on the validation weeks and again on the
    test weeks, and the two periods agree. `margin` is the narrowest, as a multiple of what counts as clear.
    """
    marks = marks_of_exercises()
    rows: list[dict[str, object]] = []
    neighbours = right_answers(keys(ids[-1], TERM)[0])
    for student_id in ids:
        key, later = keys(student_id, TERM)
        found = {name: finding.best for name, finding in key.findings.items()}
        agree = found == {name: finding.best for name, finding in later.findings.items()}
        margin = min(f.margin / f.clear for period in (key, later) for f in period.findings.values())
        own = right_answers(key)
        scores = {"own": earned(own, student_id, marks), "copied": earned(neighbours, student_id, marks)}
        rows.append({**found, **scores, "margin": margin, "decidable": agree and margin >= 1})
        neighbours = own
    return pd.DataFrame(rows, index=ids)


def measure() -> Iterator[Result]:
    def simulate_and_fit() -> None:
        train = load_region("s1234567").query("split == 'train'")
        make_boosting().fit(train[REGION_FEATURES], train["units"])

    yield within("lesson 12: simulate a region and fit its model", seconds(simulate_and_fit), 1)
    start = time.perf_counter()
    regions = survey(student_ids(200))
    yield Result(
        "lesson 12: measure a key and mark two learners", (time.perf_counter() - start) / len(regions)
    )
    always = {
        "that are decidable": regions["decidable"],
        "where right answers earn all": regions["own"] == 100,
    }
    for what, holds in always.items():
        yield Result(
            f"lesson 12: regions {what}", 100 * holds.mean(), "%", target="all", met=bool(holds.all())
        )
    yield Result("lesson 12: narrowest lead, in clear leads", regions["margin"].min(), "x")
    for decision in DECISIONS:
        share = 100 * (regions["decision"] == decision).mean()
        task = f"lesson 12: regions where '{decision}' is right"
        yield Result(task, share, "%", target="at least 15 %", met=bool(share >= 15))
    yield within(
        "lesson 12: marks for another learner's findings and memo", float(regions["copied"].mean()), 35, "%"
    )

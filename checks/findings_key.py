"""What is true of a region in lesson 12. The handout leaves this module out.

The simulator is never asked what it planted: each answer is measured on the region's rows.
"""

import io
from collections.abc import Collection
from contextlib import redirect_stderr
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from helpers import by_segment, explain, holdout, noise_floor, wape
from helpers.region import DIARY, REGION_FEATURES, SIGNALS, fit_boosting, load_region, rows_of

from .region_tasks import CAUSES, DECISIONS, REPLIES, UPKEEP, manager_requests

COLUMNS = {"average": "avg_last_28", "rule": "rule", "model": "forecast"}


@dataclass(frozen=True)
class Finding:
    """The evidence for each possible answer, and the lead by which the best is `clear` of the next."""

    evidence: pd.Series
    clear: float
    inseparable: Collection[str] = ()  # answers that an interval can't tell from the best

    @property
    def best(self) -> str:
        return self.evidence.idxmax()

    @property
    def margin(self) -> float:
        first, second = self.evidence.nlargest(2)
        return first - second

    @property
    def accepted(self) -> list[str]:
        """The best answer, and any too close to it to be called wrong."""
        ranked = self.evidence.sort_values(ascending=False)
        return list(
            ranked.index[(ranked > ranked.iloc[0] - self.clear) | ranked.index.isin(self.inseparable)]
        )


@dataclass(frozen=True, eq=False)
class Key:
    """What one period's rows say about a region."""

    rows: pd.DataFrame  # with `forecast` and `rule`
    train: pd.DataFrame
    wapes: dict[str, float]
    groups: pd.DataFrame  # each store's and product's scores
    importance: pd.Series
    findings: dict[str, Finding]  # decoy, twins, failed, cause, decision


@lru_cache(maxsize=4)
def keys(student_id: str, term: str = "") -> tuple[Key, Key]:
    """The key, from the validation weeks, and the same measurements on the test weeks."""
    region = load_region(student_id, term)
    train = region[region["split"] == "train"]
    model = fit_boosting(train)
    totals = train.groupby("on_offer")[["units", "avg_last_28"]].sum()
    region = region.assign(
        forecast=model.predict(region[REGION_FEATURES]),
        rule=region["avg_last_28"] * region["on_offer"].map(totals["units"] / totals["avg_last_28"]),
    )
    train, valid, test = (region[region["split"] == split] for split in ("train", "valid", "test"))
    with redirect_stderr(io.StringIO()):  # a progress bar there would cost the marks under stock nbgrader
        return _measure(model, train, valid), _measure(model, train, test)


def _measure(model: object, train: pd.DataFrame, rows: pd.DataFrame) -> Key:
    ranks = rows[SIGNALS].corr(method="spearman")
    twins = Finding(pd.Series({f"{a} + {b}": ranks[a][b] for a, b in combinations(SIGNALS, 2)}), 0.3)
    importance = explain(holdout(model, rows, rows["units"])).set_index("feature")["importance"]
    groups = pd.concat(
        by_segment(rows, by).set_index(by).join(noise_floor(rows, by).set_index(by)[["floor", "excess"]])
        for by in ("store", "product")
    )
    failed = Finding(groups["excess"], 4)
    findings = {
        "decoy": Finding(-importance[SIGNALS], 0.3),
        "twins": twins,
        "failed": failed,
        "cause": Finding(_signs(rows_of(failed.best, train), rows_of(failed.best, rows)), 0.25),
        "decision": standard(rows, groups),
    }
    return Key(rows, train, tool_wapes(rows), groups, importance, findings)


def tool_wapes(rows: pd.DataFrame) -> dict[str, float]:
    """The WAPE of each of the three tools."""
    return {tool: wape(rows["units"], rows[column]) for tool, column in COLUMNS.items()}


def standard(rows: pd.DataFrame, groups: pd.DataFrame) -> Finding:
    """The team's standard, and the other decisions that the weeks' 95% interval can't rule out."""
    total = pd.Series(tool_wapes(rows)) + pd.Series(UPKEEP)
    # Of "model" and "mix", the wrong one trails by the least-helped group's distance from breaking even.
    least = groups["benefit"].min()
    costs = {
        "nothing": total["average"],
        "rule": total["rule"],
        "model": total["model"] + max(0, -least),
        "mix": total["model"] + max(0, least),
    }
    best = str(total.idxmin())

    def could_win(tool: str) -> bool:
        gap = by_segment(rows, None, forecast=COLUMNS[tool], baseline=COLUMNS[best]).iloc[0]
        return tool == best or gap["benefit_high"] >= UPKEEP[tool] - UPKEEP[best]

    possible = {
        "nothing": could_win("average"),
        "rule": could_win("rule"),
        "model": could_win("model") and (groups["benefit_high"] >= 0).all(),
        "mix": could_win("model") and (groups["benefit_low"] <= 0).any(),
    }
    return Finding(-pd.Series(costs), 1.5, [decision for decision in DECISIONS if possible[decision]])


def requests_of(rows: pd.DataFrame) -> pd.DataFrame:
    """Each manager's saving, what the store would lose by switching, and the right `reply`."""
    losses = by_segment(rows, "store", forecast="avg_last_28", baseline="lag_7").set_index("store")
    table = manager_requests(rows).join(losses)
    settled = [table["saving"] < table["benefit_low"], table["saving"] > table["benefit_high"]]
    return table.assign(reply=np.select(settled, REPLIES[:2], REPLIES[2]))


def _signs(before: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    """How strongly a group shows each cause's sign, on scales where about 1 parts absent from present."""
    moved = 0 if before.empty else np.log2(rows[SIGNALS].median() / before[SIGNALS].median()).abs().max()
    days = [rows.groupby(column)[["units", "forecast"]].sum() for column in DIARY]
    surprise = max(np.ptp(np.log(sums["units"] / sums["forecast"])) for sums in days)
    misses = (rows["forecast"] - rows["units"]).abs()
    heaped = misses.nlargest(len(rows) // 20).sum() / misses.sum()
    return pd.Series([2 * before.empty, moved, surprise / np.log(1.6), heaped / 0.35], CAUSES)

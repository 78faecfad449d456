"""The figures that a memo about a region may cite. Which of them matter is for the key to say."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from helpers.exercises.memo import Topic, scores
from helpers.metrics import wape
from helpers.region import DIARY, SIGNALS, STORES
from helpers.segments import by_segment

from .lesson_12 import ALIASES, UPKEEP

# A figure other than a plain WAPE counts only in a sentence with these words.
ABOUT_UPKEEP = r"upkeep|total\w*|cost\w*|\d*(?:points?|pts?)|by|ahead|behind|margin"
ABOUT_RULE = r"rules?|spreadsheets?|offers?|worse"
ABOUT_FALLBACK = (
    r"fall\w*|mix\w*|switch\w*|except|elsewhere|rest|others?|leav\w+|keep\w*|stay\w*|put\w*|with\w*|combin\w+"
)
ABOUT_BIAS = r"bias\w*|too \w+|over\w*|under\w*|more|less|above|below|high|low"
ABOUT_RANGE = r"interval|ci|between|range|least|most"


@dataclass(frozen=True, eq=False)
class Period:
    """The validation weeks or the test weeks: their rows, and the tables that a learner makes of them."""

    rows: pd.DataFrame  # with `forecast` and `rule`
    groups: pd.DataFrame  # each store's and product's scores
    importance: pd.DataFrame

    @property
    def wapes(self) -> dict[str, float]:
        return tool_wapes(self.rows)


def tool_wapes(rows: pd.DataFrame) -> dict[str, float]:
    """The WAPE of each of the three tools."""
    columns = {"average": "avg_last_28", "rule": "rule", "model": "forecast"}
    return {tool: wape(rows["units"], rows[column]) for tool, column in columns.items()}


def rows_of(group: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of one store or product."""
    return rows[rows["store" if group in STORES else "product"] == group]


def worst_share(rows: pd.DataFrame) -> float:
    """The percentage of the model's misses that falls on its worst twentieth of the rows."""
    misses = (rows["forecast"] - rows["units"]).abs()
    return 100 * misses.nlargest(len(rows) // 20).sum() / misses.sum()


def overall_figures(periods: Iterable[Period], failed: str) -> dict[str, list[float]]:
    """Figures for the whole region, under the words that a sentence citing them would have."""
    also: dict[str, list[float]] = defaultdict(list)
    for period in periods:
        rows, own = period.rows, rows_of(failed, period.rows)
        rows = rows.assign(mix=rows["forecast"].mask(rows.index.isin(own.index), rows["avg_last_28"]))
        totals = [period.wapes[tool] + upkeep for tool, upkeep in UPKEEP.items()]
        totals.append(wape(rows["units"], rows["mix"]) + UPKEEP["model"])
        for costs in totals, list(UPKEEP.values()):
            also[ABOUT_UPKEEP] += [*costs, *(a - b for a, b in combinations(costs, 2))]
        also[ABOUT_UPKEEP] += [total - period.wapes["model"] for total in totals]  # where the decision flips
        also[ABOUT_RULE] += [*scores(rows, forecast="rule")[:4], *scores(rows, baseline="rule")[:4]]
        also[ABOUT_FALLBACK] += [*scores(rows, forecast="mix")[:4], *scores(rows.drop(own.index))[:4]]
        also[ABOUT_FALLBACK].append(totals[2] - totals[3])
        also[r"signals?|twins?|decoy|columns?|features?"] += list(period.importance["importance"])
        for method in ("spearman", "pearson"):
            pairs = rows[SIGNALS].corr(method).to_numpy()
            also[r"\w*correlat\w+|spearman|pearson|twins?|r"] += list(
                100 * pairs[(pairs > 0.5) & (pairs < 0.999)]
            )
        also[ABOUT_BIAS] += scores(rows)[4:]
        also[ABOUT_RANGE] += list(by_segment(rows, None).loc[0, ["benefit_low", "benefit_high"]])
        for _, offer in rows.groupby("on_offer"):
            factor = 100 * offer["rule"].sum() / offer["avg_last_28"].sum()
            also[r"offers?|factors?|promo\w*|discount\w*|\w*lifts?"] += [
                factor,
                factor - 100,
                factor / 100,
                100 * len(offer) / len(rows),
            ]
    return also


def group_topic(group: str, periods: Iterable[Period], *, closely: bool) -> Topic:
    """A store or a product. One that is looked at `closely` has the figures of the search for a cause too."""
    figures: list[float] = []
    also: dict[str, list[float]] = defaultdict(list)
    for period in periods:
        table, rows = period.groups.loc[group], rows_of(group, period.rows)
        figures += [*scores(rows)[:4], table["floor"], table["excess"]]
        also[ABOUT_BIAS] += scores(rows)[4:]
        also[ABOUT_RANGE] += [table["benefit_low"], table["benefit_high"]]
        also[r"share|of (?:\w+'?s? ){0,2}(?:errors?|miss\w+|sales|units)"] += [
            table["error_share"],
            100 * table["units"] / period.rows["units"].sum(),
        ]
        if closely:
            also[ABOUT_RULE] += scores(rows, forecast="rule")[:4]
            also[r"of|from|holds?|carr\w+"] += [5, worst_share(rows)]
            for _, days in (part for column in DIARY for part in rows.groupby(column)):
                sold = 100 * days["units"].sum() / days["forecast"].sum()
                also[r"\w*days?|markets?|match\w*|shows?|events?|diary"] += [
                    *scores(days),
                    sold,
                    sold - 100,
                    sold / 100,
                ]
    return Topic(group, figures=figures, also=also)


def column_topic(column: str, periods: Iterable[Period]) -> Topic:
    """A feature: what it costs when shuffled, alone or with its twin."""
    figures: list[float] = []
    for period in periods:
        for shuffled, (cost, sd) in period.importance[["importance", "sd"]].iterrows():
            if column in str(shuffled).split(" + "):  # other shuffles give somewhat other scores
                figures += list(cost + sd * np.array([0, -1, 1, -2, 2]))
    return Topic(column, ALIASES.get(column, []), figures=figures)

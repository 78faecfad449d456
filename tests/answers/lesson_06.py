from itertools import combinations, permutations
from math import comb

import numpy as np
import pandas as pd

from tests.answers import equivalent, right, wrong


def total(bake, reasons, one):
    before = (order[: order.index(one)] for order in permutations(reasons))
    return sum(bake({*others, one}) - bake(others) for others in before)


def over_subsets(weight):
    def credits(bake, reasons):
        return pd.Series(
            {
                one: sum(
                    weight(len(reasons), size) * (bake([*others, one]) - bake(others))
                    for size in range(len(reasons))
                    for others in combinations(set(reasons) - {one}, size)
                )
                for one in reasons
            }
        )

    return credits


right("6.1")(over_subsets(lambda count, size: 1 / (count * comb(count - 1, size))))
wrong("6.1", "subsets")(over_subsets(lambda count, size: 1 / 2 ** (count - 1)))
wrong("6.1", "each-alone")(lambda bake, reasons: {one: bake([one]) - bake([]) for one in reasons})
wrong("6.1", "each-last")(over_subsets(lambda count, size: size == count - 1))
wrong("6.1", "not-averaged")(lambda bake, reasons: {one: total(bake, reasons, one) for one in reasons})
wrong("6.1", "assumes-three")(lambda bake, reasons: {one: total(bake, reasons, one) / 6 for one in reasons})


@wrong("6.1", "wrong-count")
def over_the_number_of_reasons(bake, reasons):
    return {one: total(bake, reasons, one) / len(reasons) for one in reasons}


@wrong("6.1", "one-order")
def as_listed(bake, reasons):
    return {one: bake(reasons[: place + 1]) - bake(reasons[:place]) for place, one in enumerate(reasons)}


def gap(rebuild, summarise=lambda gaps: abs(gaps).max()):
    return lambda model, rows, base, values: summarise(rebuild(base, values) - model.predict(rows))


def multiplied(base, values):
    return np.exp(base) * np.exp(values).prod(axis=1)


right("6.2")(gap(multiplied))
wrong("6.2", "no-exp")(gap(lambda base, values: base + values.sum(axis=1)))
wrong("6.2", "exp-each")(gap(lambda base, values: np.exp(base) + np.exp(values).sum(axis=1)))
wrong("6.2", "no-base")(gap(lambda base, values: np.exp(values.sum(axis=1))))
wrong("6.2", "one-sum")(gap(lambda base, values: np.exp(base + values.sum())))
wrong("6.2", "signed")(gap(multiplied, max))
wrong("6.2", "signed")(gap(multiplied, lambda gaps: max(-gaps)))
wrong("6.2", "signed")(gap(multiplied, lambda gaps: abs(max(gaps))))
wrong("6.2", "mean-gap")(gap(multiplied, lambda gaps: abs(gaps).mean()))


@wrong("6.2", "in-logs")
def on_the_log_scale(model, rows, base, values):
    return abs(base + values.sum(axis=1) - np.log(model.predict(rows))).max()


def largest(values, count):
    return values[values.abs().nlargest(count).index]


right("6.3")(lambda values, count: dict(100 * np.expm1(largest(values, count))))
wrong("6.3", "only-rises")(lambda values, count: 100 * np.expm1(values.nlargest(count)))
wrong("6.3", "ranks-percentages")(lambda values, count: largest(100 * np.expm1(values), count))
wrong("6.3", "lost-sign")(lambda values, count: 100 * np.expm1(values.abs().nlargest(count)))
wrong("6.3", "log-as-percent")(lambda values, count: 100 * largest(values, count))
wrong("6.3", "multiplier")(lambda values, count: np.exp(largest(values, count)))
wrong("6.3", "multiplier")(lambda values, count: 100 * np.exp(largest(values, count)))
wrong("6.3", "fraction")(lambda values, count: np.expm1(largest(values, count)))


def ratios(top="discount == @depth", bottom="discount == 0", how="mean", days=7, combine=np.divide):
    def answer(rows, depth):
        rows = rows.assign(week=np.where(rows["days_to_festival"] < days, "festival", "ordinary"))
        parts = (rows.query(which, local_dict={"depth": depth}) for which in (top, bottom))
        return combine(*(part.groupby("week")["units"].agg(how) for part in parts))

    return answer


right("6.4")(ratios())
wrong("6.4", "any-discount")(ratios(top="discount > 0"))
wrong("6.4", "against-the-rest")(ratios(bottom="discount != @depth"))
wrong("6.4", "totals")(ratios(how="sum"))
wrong("6.4", "difference")(ratios(combine=np.subtract))
wrong("6.4", "eight-days")(ratios(days=8))


@wrong("6.4", "shared-baseline")
def against_all_full_price_rows(rows, depth):
    offers, usual = rows[rows["discount"] == depth], rows.loc[rows["discount"] == 0, "units"].mean()
    festive = offers["days_to_festival"] < 7
    return {
        "festival": offers.loc[festive, "units"].mean() / usual,
        "ordinary": offers.loc[~festive, "units"].mean() / usual,
    }


wrong("6.4", "rounded")(lambda rows, depth: ratios()(rows, depth).round(1))
wrong("6.1", "other")(
    lambda bake, reasons: over_subsets(lambda n, size: 1 / (n * comb(n - 1, size)))(bake, reasons).abs()
)

READ = {
    "above_usual": "+4",
    "largest": "Discount = 0",
    "its_shap": -20,
    "raises_most": "days to festival",
    "reference_discount": "Higher",
}
right("6.5")(READ)
wrong("6.5", "only-rises")(READ | {"largest": "days_to_festival"})
wrong("6.5", "lost-sign")(READ | {"its_shap": 19.6})
wrong("6.5", "own-value")(READ | {"its_shap": 0})
wrong("6.5", "other")(READ | {"reference_discount": "lower"})

equivalent(
    "6.2", "abs of the result", "rebuilt - forecast -> forecast - rebuilt", because="The gap is a distance."
)
equivalent(
    "6.2",
    "- forecast).max().round(2) -> - forecast).max().round(1)",
    "- forecast).max().round(2) -> - forecast).max().round(3)",
    "rebuilt - forecast).max().round(2) -> rebuilt - forecast).max()",
    because="The task asks for no rounding.",
)
equivalent(
    "6.3",
    "(100 * (np.exp(ranked.head(count)) - 1)).round() -> 100 * (np.exp(ranked.head(count)) - 1)",
    because="The task asks for no rounding.",
)

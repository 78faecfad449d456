"""Checks for lesson 06: one forecast, and cause and effect."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from math import factorial

import numpy as np
import pandas as pd

from helpers.data import FEATURES

from .authoring import Answer, exercise, quick_check, written
from .comparing import Mistake, expect
from .readings import Name, Number, expect_reading
from .simple_models import chocolate_shap


@dataclass(frozen=True)
class Recorded:
    """A stand-in for a fitted model, which looks its forecasts up by the rows' index."""

    forecasts: pd.Series

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        return self.forecasts[rows.index].to_numpy()


@exercise(
    "6.5",
    "Read a waterfall",
    function=False,
    hints=[
        "The base value is at the top and the forecast is at the bottom. Their numbers are on the right.",
        "A SHAP value is the number beside a bar. The number after a feature's name is that feature's own value.",
        "A feature gets a step only if this row differs from the reference. Which way must the discount differ?",
    ],
)
def reading(given: object, rng: np.random.Generator) -> str:
    table = chocolate_shap().set_index("feature")
    steps, day, numeric = table["shap"], table["value"].astype(float), list(table.index)
    base, largest = table["base"].iloc[0], steps.abs().idxmax()
    own_value = "The number after a feature's name is its own value, not its effect. Look at the bars."
    expect_reading(
        given,
        above_usual=Number(
            steps.sum(),
            "Take the forecast minus the base value.",
            [
                Mistake(
                    "the-forecast",
                    base + steps.sum(),
                    "That is the forecast. How far is it from the base value?",
                ),
                Mistake("only-rises", steps.clip(lower=0).sum(), "You added only the steps that go up."),
            ],
            tolerance=0.5,
        ),
        largest=Name(
            largest,
            numeric,
            "Look for the longest bar.",
            [
                Mistake("only-rises", steps.idxmax(), "A step down counts too. Which bar is the longest?"),
                Mistake("own-value", day.idxmax(), own_value),
            ],
        ),
        its_shap=Number(
            steps[largest],
            "Read the number beside that feature's bar.",
            [
                Mistake("lost-sign", -steps[largest], "Does that step raise the forecast, or lower it?"),
                Mistake("own-value", day[largest], own_value),
                Mistake("running-total", base + steps[largest], "That is the running total after the step."),
            ],
            tolerance=0.5,
        ),
        raises_most=Name(
            steps.idxmax(),
            numeric,
            "Look for the longest bar that has a plus sign.",
            [Mistake("own-value", day.idxmax(), own_value)],
        ),
        reference_discount=Name(
            "higher" if steps["discount"] < 0 else "lower",
            ["higher", "lower"],
            "Each step compares this day with the reference. Does this day's discount raise the forecast?",
        ),
    )
    return "Large steps can cancel. And a step down does not mean that a discount lowers sales."


@exercise(
    "6.1",
    "Shapley values",
    hints=[
        "Each coloured box in the figure is one turn of the inner loop: the batch after, minus the batch before.",
        "The change is `bake(so_far + [reason]) - bake(so_far)`. Add it to the reason's credit with `+=`.",
        "After the loops, divide each credit by the number of orders: `{r: credit[r] / ... for r in reasons}`.",
    ],
)
def shapley_values(answer: Answer, rng: np.random.Generator) -> str:
    for reasons in (["fair", "discount", "rain"], ["match", "heatwave", "roadworks", "payday"]):
        _try_a_bakery(answer, reasons, rng)
    return "The credits add up to the whole change, and no reason gains from being named first."


def _try_a_bakery(answer: Answer, reasons: list[str], rng: np.random.Generator) -> None:
    # Every set of reasons brings loaves of its own when all are present. Its members share those equally.
    teams = [team for size in range(1, len(reasons) + 1) for team in combinations(reasons, size)]
    extra = dict(zip(teams, rng.integers(6, 30, len(teams)).tolist(), strict=True))
    extra[teams[2]] -= 90  # one reason lowers the batch

    def bake(present: Iterable[str]) -> int:
        present = set(present)
        return 90 + sum(loaves for team, loaves in extra.items() if present.issuperset(team))

    def credit(share: Answer) -> dict[str, float]:
        return {one: sum(extra[team] * share(one, team) for team in teams if one in team) for one in reasons}

    one_order = "That is the credit in just one order, so it depends on who was named first. Use every order."
    expect(
        answer(bake, reasons),
        credit(lambda one, team: 1 / len(team)),
        Mistake("one-order", credit(lambda one, team: one == team[-1]), one_order),
        Mistake("one-order", credit(lambda one, team: one == team[0]), one_order),
        Mistake(
            "each-alone",
            credit(lambda one, team: len(team) == 1),
            "That is what each reason does by itself, and those don't add up to the whole change. Does your "
            "list of reasons so far grow as you go through an order?",
        ),
        Mistake(
            "each-last",
            credit(lambda one, team: 1),
            "That is what each reason adds when it comes last, which counts every shared effect more than "
            "once. It should also get its turns at coming first and in between.",
        ),
        Mistake(
            "not-averaged",
            credit(lambda one, team: factorial(len(reasons)) / len(team)),
            "You added up the orders' credits, so they come to far more than the change. Take the mean.",
        ),
        Mistake(
            "wrong-count",
            credit(lambda one, team: factorial(len(reasons) - 1) / len(team)),
            "You divided by the number of reasons. How many orders are there?",
        ),
        Mistake(
            "assumes-three",
            credit(lambda one, team: factorial(len(reasons)) / 6 / len(team)),
            "That works for three reasons, which have six orders. The check also tries four.",
        ),
        Mistake(
            "subsets",
            credit(lambda one, team: 0.5 ** (len(team) - 1)),
            "You gave every set of other reasons the same weight, and the credits no longer add up. Average "
            "over orders: some sets come before a reason in more orders than others.",
        ),
        otherwise="Your credits should add up to `bake(reasons) - bake([])`. In each order, start from no "
        "reasons, and credit each with the change from the batch just before it.",
    )


@exercise(
    "6.2",
    "Do they add up?",
    hints=[
        "Rebuild one forecast for each row, from the base and that row's values, before comparing anything.",
        "`values.sum(axis=1)` adds up each row. Add the base, and only then take `np.exp`.",
        "Subtract `model.predict(rows)`, take `np.abs`, then `.max()`.",
    ],
)
def largest_gap(answer: Answer, rng: np.random.Generator) -> str:
    for direction in (1, -1):  # the worst row is too high, and then too low
        rows = pd.DataFrame(rng.uniform(size=(30, len(FEATURES))), columns=FEATURES)
        values, base = rng.normal(0, 0.1, rows.shape), rng.uniform(4, 4.5)
        total = base + values.sum(axis=1)
        gap = direction * rng.permutation([rng.uniform(12, 20), -6, *rng.uniform(-3, 3, len(rows) - 2)])
        forecast = np.exp(total) - gap
        signed = "A rebuilt forecast can be too low as well as too high. Take the gaps' absolute values."
        expect(
            answer(Recorded(pd.Series(forecast)), rows, base, values),
            np.abs(gap).max(),
            Mistake(
                "no-exp",
                np.abs(total - forecast).max(),
                "You compared a logarithm with a forecast in units. What turns the first into the second?",
            ),
            Mistake(
                "in-logs",
                np.abs(total - np.log(forecast)).max(),
                "That is a sound check, but the gap is between logarithms. Give it in units.",
            ),
            Mistake(
                "exp-each",
                np.abs(np.exp(base) + np.exp(values).sum(axis=1) - forecast).max(),
                "After `np.exp` the values are multipliers, which don't add. Add first, then take `np.exp`.",
            ),
            Mistake(
                "no-base",
                np.abs(np.exp(total - base) - forecast).max(),
                "The values only say how far the forecast is from its starting point. Where does it start?",
            ),
            Mistake(
                "one-sum",
                np.abs(np.exp(base + values.sum()) - forecast).max(),
                "You added up the whole array, all the rows together. Each row needs its own sum: see `axis=`.",
            ),
            Mistake("signed", gap.max(), signed),
            Mistake("signed", -gap.min(), signed),
            Mistake(
                "mean-gap",
                np.abs(gap).mean(),
                "That is the mean gap, in which one badly explained row can hide. Report the worst.",
            ),
            otherwise="For each row, take `np.exp` of the base plus the sum of that row's values. Compare it "
            "with the model's forecast for the same row.",
        )
    return "Run this whenever you use SHAP on a new kind of model. It takes a line, and the library may not."


@exercise(
    "6.3",
    "The main reasons",
    hints=[
        "`ranked.head(count)` keeps the first few. They are logarithms, so they still need converting.",
        "`np.exp(value)` is a multiplier. A multiplier of 1.25 is +25%, and one of 0.8 is -20%.",
    ],
)
def main_reasons(answer: Answer, rng: np.random.Generator) -> str:
    for count in (3, 2):
        # Listed by size. In percent, the third would overtake the second.
        sizes = np.array([0.7, -0.4, 0.35, 0.2, -0.1, 0.05]) * rng.uniform(0.9, 1.1)
        ranked = pd.Series(sizes, rng.permutation(FEATURES)[: len(sizes)])
        percent = 100 * np.expm1(ranked)
        expect(
            answer(ranked.iloc[[3, 1, 5, 0, 4, 2]], count),
            percent.head(count),
            Mistake(
                "only-rises",
                percent.nlargest(count),
                "You have missed a feature that pulls the forecast down a long way. Rank by size, "
                "whatever the sign.",
            ),
            Mistake(
                "ranks-percentages",
                percent.sort_values(key=abs, ascending=False).head(count),
                "You ranked the percentages, which favours rises: doubling is +100%, but halving only -50%. "
                "Choose the features by their SHAP values, and convert afterwards.",
            ),
            Mistake(
                "lost-sign",
                100 * np.expm1(ranked.abs().head(count)),
                "One of these lowers the forecast, but yours all raise it. Rank by size, and keep the sign.",
            ),
            Mistake(
                "log-as-percent",
                100 * ranked.head(count),
                "100 times a logarithm is near the percentage only when it is small. Get the multiplier.",
            ),
            Mistake(
                "multiplier",
                np.exp(ranked.head(count)),
                "Those are the multipliers. A manager wants the change: +25 for 1.25.",
            ),
            Mistake(
                "multiplier",
                100 + percent.head(count),
                "You have 125 for a multiplier of 1.25. A manager wants the change, which is +25.",
            ),
            otherwise="Keep the `count` values furthest from zero, largest first. Turn each into a "
            "multiplier, and that into a percentage change.",
            tolerance=0.51,
            ordered=True,
        )
    return "These percentages multiply, so don't add them up: +30% and then +20% is +56%."


quick_check(
    "6.a",
    "Two references",
    right=2,
    options=[
        "Both give back the forecast exactly. Look at what each one starts from.",
        "Her own recent days all have the same store size, so it explains nothing. The whole chain has smaller "
        "stores too. Another reference asks another question, so always say which one you used.",
        "Nothing was random here. Run the cells again and the numbers are the same.",
        "The model and the day are the same in both. Only the reference, and the scale, differ.",
    ],
)
quick_check(
    "6.c",
    "What a large SHAP value is worth",
    right=1,
    options=[
        "SHAP is worked out from the model and the rows' features. It never sees what was sold.",
        "A column can move forecasts a long way in the wrong direction. Accuracy needs actual sales, as in "
        "permutation importance.",
        "A refitted model would use related columns instead, as lesson 04 showed.",
        "SHAP describes the model, not the world. A column can move forecasts and cause nothing.",
    ],
)


@exercise(
    "6.4",
    "Compare weeks of the same kind",
    hints=[
        "Each turn of the loop needs two means of `units`, both from `part`.",
        'The first is `part.loc[part["discount"] == depth, "units"].mean()`. In the second, the discount is 0.',
        "Assign their ratio to `ratios[name]`.",
    ],
)
def like_for_like(answer: Answer, rng: np.random.Generator) -> str:
    for depth in (0.2, 0.3):
        days = rng.permutation(np.resize(np.arange(15.0), 900))
        festive = days < 7
        offered = rng.random(len(days)) < np.where(festive, 0.75, 0.3)
        discount = offered * rng.choice([0.1, 0.2, 0.3, 0.4, 0.4], len(days))
        level = np.where(festive, 110, 60) * rng.uniform(0.9, 1.1, len(days))
        units = level * np.exp(np.where(festive, 2.2, 1.4) * rng.uniform(0.9, 1.1) * discount)
        rows = pd.DataFrame({"days_to_festival": days, "discount": discount, "units": units.round()})
        _compare_weeks(answer, rows, depth)
    return "Within one kind of week, the festival cannot be mistaken for the discount."


def _compare_weeks(answer: Answer, rows: pd.DataFrame, depth: float) -> None:
    week = np.where(rows["days_to_festival"] < 7, "festival", "ordinary")
    at_depth, full_price = rows["discount"] == depth, rows["discount"] == 0

    def units(chosen: pd.Series, how: str = "mean", weeks: np.ndarray = week) -> pd.Series:
        return rows["units"][chosen].groupby(weeks[chosen]).agg(how)

    right, overall = units(at_depth) / units(full_price), rows["units"][full_price].mean()
    eight_days = np.where(rows["days_to_festival"] <= 7, "festival", "ordinary")
    mistakes = {
        "shared-baseline": (
            units(at_depth) / overall,
            "You divide by full-price sales from all the weeks, so the festival is still mixed with the "
            "discount. Both sides of a ratio should come from the same kind of week.",
        ),
        "any-discount": (
            units(~full_price) / units(full_price),
            "You pooled all the discounts. Keep only the rows whose discount is `depth`.",
        ),
        "against-the-rest": (
            units(at_depth) / units(~at_depth),
            "The rows that you compare with include other discounts. Keep only those at full price.",
        ),
        "totals": (
            units(at_depth, "sum") / units(full_price, "sum"),
            "You divided totals, which mostly says how many rows each group has. Use means.",
        ),
        "difference": (units(at_depth) - units(full_price), "That is the gain in units. Give the ratio."),
        "rounded": (right.round(1), "Nearly, but one decimal hides too much of a ratio. Keep at least two."),
        "eight-days": (
            units(at_depth, weeks=eight_days) / units(full_price, weeks=eight_days),
            "Your festival week has eight days. It runs from `days_to_festival` 6 down to 0.",
        ),
    }
    expect(
        answer(rows, depth),
        right.to_dict(),
        *(Mistake(name, value.to_dict(), message) for name, (value, message) in mistakes.items()),
        otherwise="Within each kind of week, divide the mean units at this discount by those at full price.",
        tolerance=0.0051,
    )


quick_check(
    "6.b",
    "More staff, more sales?",
    right=4,
    options=[
        "The SHAP value says that high staff numbers raised the model's forecast. The rerun has just shown what "
        "it does to sales.",
        "Accuracy is no test of cause. The staff column makes the model more accurate, and causes nothing.",
        "A column needn't be a cause to be useful. Staff numbers are known a week ahead, and carry what "
        "managers know about the coming crowd. The column helps while they keep planning that way.",
        "When chance sets the staff numbers, they cannot be a sign of a busy day. So a clear difference in "
        "sales is their effect. An A/B test is the real world's version of a rerun.",
    ],
)
written(
    "6.w",
    "Two sentences for the store manager",
    points=[
        "It gives the forecast, and compares it with her own usual days.",
        "It names the festival and the discount as the main reasons, with a rough size for each.",
        "It says what the model expects, not what causes sales, and needs no word such as SHAP or logarithm.",
    ],
)

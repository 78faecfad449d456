"""Checks for lesson 07: where it fails."""

import numpy as np
import pandas as pd

from helpers.exercises.authoring import Answer, exercise, quick_check, written
from helpers.exercises.comparing import Mistake, expect
from helpers.metrics import wape
from helpers.segments import by_segment

STORES = ["Abbey", "Bridge", "Castle", "Dock", "Elm", "Ferry"]
PRODUCTS = ["Buns", "Figs", "Milk", "Rye", "Tea"]


def _rows(rng: np.random.Generator, weeks: int = 2, start: str = "2026-01-05") -> pd.DataFrame:
    """Shuffled rows in which stores and products differ in size, in error and in bias."""
    levels = [STORES, PRODUCTS, pd.date_range(start, periods=7 * weeks)]
    rows = pd.MultiIndex.from_product(levels, names=["store", "product", "date"]).to_frame(index=False)
    store, product = pd.factorize(rows["store"])[0], pd.factorize(rows["product"])[0]
    size = rng.permutation([8, 15, 30, 50, 80, 120])[store] * rng.permutation([0.5, 0.8, 1, 1.5, 2])[product]
    scatter = rng.permutation(np.linspace(0.1, 0.6, 6))[store] + rng.permutation(5)[product] / 10
    rows["units"] = 1.0 + rng.poisson(size)
    rows["forecast"] = 1.15 * size * rng.lognormal(0, scatter)
    rows["avg_last_28"] = size * rng.lognormal(0, 0.3, len(rows))
    rows.index += 1000  # so that an answer labelled 0, 1, 2... is read by position
    return rows.sample(frac=1, random_state=rng)


def _figure(rows: pd.DataFrame, column: str, name: str) -> pd.Series:
    return by_segment(rows, column, min_rows=1).set_index(column)[name]


@exercise(
    "7.1",
    "A WAPE for each slice",
    hints=[
        "WAPE is the sum of the misses over the sum of the units. You need both sums for each group.",
        'The misses are `(rows["units"] - rows["forecast"]).abs()`. Group that Series by `rows[column]`.',
        'Sum the misses by group, sum `rows["units"]` the same way, divide the two Series, '
        "and multiply by 100.",
    ],
)
def wape_by(answer: Answer, rng: np.random.Generator) -> str:
    rows = _rows(rng)
    for column in ["store", "product"]:
        right, bias = _figure(rows, column, "wape"), _figure(rows, column, "bias")
        units = _figure(rows, column, "units")
        each_row = (100 * (rows["forecast"] / rows["units"] - 1).abs()).groupby(rows[column])
        cancels = "Misses in opposite directions are cancelling. Make each row's miss positive before adding."
        expect(
            answer(rows, column),
            right,
            Mistake(
                "mean-of-percentages",
                each_row.mean(),
                "You averaged each row's own percentage, so a row that sold 2 counts as much as one that "
                "sold 200. Which should come first, adding up or dividing?",
            ),
            *(Mistake("cancels", signed, cancels) for signed in (bias, -bias, bias.abs())),
            Mistake(
                "everyones-units",
                right * units / units.sum(),
                "You divided each group's misses by the units of all the groups. Whose units should it be?",
            ),
            Mistake(
                "over-forecast",
                right / (1 + bias / 100),
                "You divided by what was forecast. WAPE is a percentage of what was sold.",
            ),
            otherwise="Check that you group by the `column` you are given, and use `rows`, not `valid`.",
        )
    return "Any score that is a ratio of sums can be sliced this way: add up by group, then divide."


@exercise(
    "7.2",
    "Who makes the error?",
    hints=[
        "The top of the fraction is the same as in a WAPE. Only the bottom changes.",
        "The shares must add up to 100, so every group is divided by the same number.",
        "Divide each group's summed misses by the sum of all the rows' misses, and multiply by 100.",
    ],
)
def error_share(answer: Answer, rng: np.random.Generator) -> str:
    rows = _rows(rng)
    for column in ["store", "product"]:
        right, wapes, units = (_figure(rows, column, name) for name in ["error_share", "wape", "units"])
        net = _figure(rows, column, "bias") * units
        expect(
            answer(rows, column),
            right,
            Mistake("still-wape", wapes, "These are the groups' WAPEs. What makes shares add up to 100?"),
            Mistake(
                "share-of-wapes",
                100 * wapes / wapes.sum(),
                "You shared out the WAPEs, which have forgotten how big each group is. "
                "Share out the units missed.",
            ),
            Mistake(
                "over-units",
                wapes * units / units.sum(),
                "These add up to the overall WAPE, because you divided by all the units sold. "
                "What should they be shares of?",
            ),
            Mistake(
                "cancels",
                100 * net / net.sum(),
                "Misses in opposite directions are cancelling. A miss is a distance, "
                "so it is never negative.",
            ),
            otherwise="Group by the `column` you are given. Your values should add up to 100.",
        )
    return "WAPE says how badly a group is served. Its share says how much it matters to the total."


quick_check(
    "7.a",
    "A perfect kiosk",
    right=3,
    options=[
        "WAPE weighs units, not stores. Look at how much of the error is the kiosk's.",
        "A high WAPE is a large part of the kiosk's own sales, and those are tiny. Look at its share.",
        "The kiosk has under a hundredth of the error, so that is all there is to win. The chain's score "
        "can't tell you whether the kiosk is served well or badly.",
    ],
)


@exercise(
    "7.3",
    "Which way does it lean?",
    hints=[
        "This time you want misses in opposite directions to cancel.",
        "You need just two totals: all the forecasts, and all the units sold.",
        "Take the total sold from the total forecast, divide by the total sold, and multiply by 100.",
    ],
)
def bias(answer: Answer, rng: np.random.Generator) -> str:
    for lean in [1.0, 0.55]:
        rows = _rows(rng).eval(f"forecast = {lean} * forecast")
        right = by_segment(rows, None)["bias"].item()
        expect(
            answer(rows),
            right,
            Mistake(
                "wrong-sign",
                -right,
                "The size is right, but not the sign. Too much forecast is positive, "
                "and too little negative.",
            ),
            Mistake(
                "absolute",
                wape(rows["units"], rows["forecast"]),
                "That is the WAPE. An absolute value throws away the direction, which is what you want here.",
            ),
            Mistake(
                "over-forecast",
                right / (1 + right / 100),
                "You divided by what was forecast. Bias is a percentage of what was sold.",
            ),
            Mistake(
                "ratio", right + 100, "That gives 110 for forecasts of 110 against sales of 100, not 10."
            ),
            Mistake(
                "mean-of-percentages",
                100 * (rows["forecast"] / rows["units"] - 1).mean(),
                "You averaged each row's own percentage. Add up first, so that big sellers count for more.",
            ),
            otherwise="Compare the total of `forecast` with the total of `units`, "
            "in the `rows` you are given.",
        )
    return "Bias can never be larger than WAPE. The nearer it comes, the more of the error is a lean."


@exercise(
    "7.4",
    "Does it happen again?",
    hints=[
        "You need two Series of WAPEs: one from `earlier`, to choose with, and one from `later`, to report.",
        "`nlargest(n).index` on the earlier Series gives the names of the groups to look at again.",
        "Pick those names out of the later Series with `.loc[names]`.",
    ],
)
def second_look(answer: Answer, rng: np.random.Generator) -> str:
    for column, n in [("store", 2), ("product", 3)]:
        earlier = _rows(rng)
        before = _figure(earlier, column, "wape")
        worst, best = before.index[:n], before.index[-n:]
        # The best group turns worst and the worst best, so that choosing on the later weeks shows.
        later = _rows(rng, start="2026-01-19")
        stretch = later[column].map({best[-1]: 4.0, worst[1]: 3.0, worst[0]: 1.02}) * later["units"]
        later["forecast"] = stretch.fillna(later["forecast"])
        after = _figure(later, column, "wape")
        expect(
            answer(earlier, later, column, n),
            after[worst],
            Mistake(
                "earlier-scores",
                before[worst],
                "The right groups, but these are the scores that got them picked. How did they do later?",
            ),
            Mistake(
                "picked-later",
                after.head(n),
                "These are the worst groups of the later weeks, so luck has had its say in the picking "
                "again. Which weeks should choose the groups?",
            ),
            Mistake("the-best", after[best], "These groups had the lowest WAPE. The worst have the highest."),
            otherwise="Return `n` WAPEs from `later`, labelled by the groups that were worst in `earlier`.",
        )
    return "Pick on one set of weeks and measure on another. It is the validation idea, applied to slices."


def _planted(rng: np.random.Generator, misses: dict[str, list[float]], start: str) -> pd.DataFrame:
    """Six weeks in which the listed stores have these (model, baseline) misses. The others are helped."""
    rows = _rows(rng, 6, start)
    size = np.array([misses.get(store, [0.1, 0.2]) for store in rows["store"]])
    off = size * rng.uniform(0.8, 1.2, size.shape) * rng.choice([-1, 1], size.shape)
    rows[["forecast", "avg_last_28"]] = rows[["units"]].to_numpy() * (1 + off)
    return rows


quick_check(
    "7.b",
    "When to fall back",
    right=2,
    options=[
        "That would move new products to the baseline, which is far worse for them. A slice can be hard to "
        "forecast and still gain from the model.",
        "A fallback helps only where the baseline is better, and one bad week isn't enough to show that.",
        "A large share mostly means a large slice. It doesn't say that the baseline would do better.",
        "No small slice could ever pass that test, however badly the model served it.",
    ],
)


@exercise(
    "7.5",
    "A fallback that is earned",
    hints=[
        "If a whole interval is below zero, which of its two ends tells you so?",
        'Keep the rows of the `by_segment` table where `benefit_high < 0`, and take their `"store"` column.',
        '`later["store"].isin(...)` of those stores is the condition. Mask `later["forecast"]` with it.',
    ],
)
def fall_back(answer: Answer, rng: np.random.Generator) -> str:
    first, second, unlucky, hard, harmed_later, _ = rng.permutation(STORES).tolist()
    later = _planted(rng, {harmed_later: [0.3, 0.1]}, "2026-02-16")

    def baseline_in(*stores: str) -> pd.Series:
        return later["avg_last_28"].where(later["store"].isin(stores), later["forecast"])

    for harmed in [[first, second], []]:
        earlier = _planted(rng, {hard: [0.6, 0.8], **dict.fromkeys(harmed, [0.3, 0.1])}, "2026-01-05")
        one_bad_week = (earlier["store"] == unlucky) & (earlier["date"] < "2026-01-12")
        earlier.loc[one_bad_week, "forecast"] *= 2.2
        expect(
            answer(earlier, later),
            baseline_in(*harmed),
            Mistake(
                "one-bad-week",
                baseline_in(*harmed, unlucky),
                "You also switched a store that had one bad week: its benefit is below zero, "
                "but its interval reaches above. Which column says that the whole interval is below?",
            ),
            Mistake(
                "chosen-later",
                baseline_in(harmed_later),
                "You chose the stores on `later`, whose sales nobody knows when the order is placed.",
            ),
            Mistake(
                "highest-wape",
                baseline_in(hard),
                "You switched the store with the highest WAPE, where the baseline is even worse. "
                "Which figure compares the two?",
            ),
            Mistake(
                "none-switched",
                baseline_in(),
                "Every row kept the model, though it harms two of the check's stores. Their names are in the "
                "table's `store` column, not its index, and neither is the kiosk.",
            ),
            Mistake(
                "swapped",
                baseline_in(*set(STORES) - set(harmed)),
                "The stores that the model harms kept it, and the others lost it. Turn the choice round.",
            ),
            otherwise="Find the stores from `earlier` alone, however many there are, "
            "and don't name the kiosk.",
            tolerance=0.51,
        )
    return "A fallback needs evidence that the baseline is better there, not only that the model is bad."


written(
    "7.w",
    "Why bother with the kiosk?",
    points=[
        "The chain's WAPE is weighted by sales, so it can hardly see the kiosk.",
        "For the kiosk itself the gain is several points, and the model was worse than what it had before.",
        "The gain held on test weeks that played no part in the choice.",
        "The cost: no other store's forecast changes, but the rule has to be looked after.",
    ],
)

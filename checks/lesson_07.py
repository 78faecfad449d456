"""Checks for lesson 07: where it fails."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers.metrics import wape
from helpers.segments import by_segment

from .authoring import Answer, exercise, quick_check, written
from .comparing import Mistake, expect
from .readings import Name, Number, expect_reading
from .rule_forecast import weekday_errors

STORES = ["Abbey", "Bridge", "Castle", "Dock", "Elm", "Ferry", "Gate", "Hill", "Isle"]
PRODUCTS = ["Buns", "Figs", "Milk", "Rye", "Tea"]


def _rows(
    rng: np.random.Generator, weeks: int = 2, start: str = "2026-01-05", zeros: float = 0
) -> pd.DataFrame:
    """Shuffled rows in which stores and products differ in size, in error and in bias. Some may sell nothing."""
    levels = [STORES, PRODUCTS, pd.date_range(start, periods=7 * weeks)]
    rows = pd.MultiIndex.from_product(levels, names=["store", "product", "date"]).to_frame(index=False)
    store, product = pd.factorize(rows["store"])[0], pd.factorize(rows["product"])[0]
    size = rng.permutation(np.geomspace(8, 120, 9))[store] * rng.permutation([0.5, 0.8, 1, 1.5, 2])[product]
    scatter = rng.permutation(np.linspace(0.1, 0.6, 9))[store] + rng.permutation(5)[product] / 10
    rows["units"] = (1.0 + rng.poisson(size)) * (rng.random(len(rows)) >= zeros)
    rows["forecast"] = 1.15 * size * rng.lognormal(0, scatter)
    rows["avg_last_28"] = size * rng.lognormal(0, 0.3, len(rows))
    rows["week"] = (rows["date"] - pd.Timestamp("2025-09-15")).dt.days // 7
    rows["day_of_week"], rows["is_new"] = rows["date"].dt.day_of_week * 1.0, product == 0
    rows.index += 1000  # so that an answer labelled 0, 1, 2... is read by position
    return rows.sample(frac=1, random_state=rng)


def _figures(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    return by_segment(rows, column, time=None, min_rows=1).set_index(column)


@exercise(
    "7.1",
    "A WAPE for each slice",
    hints=[
        "WAPE is the sum of the misses over the sum of the units. You need both sums for each group.",
        '`miss.groupby(rows[column]).sum()` is the first sum. The second is the same for `rows["units"]`.',
        'Sum the misses by group, sum `rows["units"]` the same way, divide the two Series, '
        "and multiply by 100.",
    ],
)
def wape_by(answer: Answer, rng: np.random.Generator) -> str:
    for column, zeros in [("store", 0), ("product", 0.1), ("is_new", 0.1)]:
        rows = _rows(rng, zeros=zeros)
        table = _figures(rows, column)
        right, bias, units = table["wape"], table["bias"], table["units"]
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
    return "Add up by group, then divide. This works for any score that is one sum divided by another."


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
    for column, zeros in [("store", 0), ("product", 0.1), ("is_new", 0.1)]:
        rows = _rows(rng, zeros=zeros)
        table = _figures(rows, column)
        right, wapes, units = table["error_share"], table["wape"], table["units"]
        net = table["bias"] * units
        expect(
            answer(rows, column),
            right,
            Mistake("still-wape", wapes, "These are the groups' WAPEs. What makes shares add up to 100?"),
            Mistake(
                "share-of-wapes",
                100 * wapes / wapes.sum(),
                "You shared out the WAPEs, which do not say how big each group is. "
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
        "The kiosk has under a hundredth of the error, so that is the most that we could gain. The chain's score "
        "can't tell you whether the kiosk is served well or badly.",
    ],
)


@exercise(
    "7.3",
    "Too much or too little?",
    hints=[
        "This time you want misses in opposite directions to cancel.",
        "You need just two totals: all the forecasts, and all the units sold.",
        "Take the total sold from the total forecast, divide by the total sold, and multiply by 100.",
    ],
)
def bias(answer: Answer, rng: np.random.Generator) -> str:
    for factor, zeros in [(1.0, 0), (0.5, 0.1)]:
        rows = _rows(rng, zeros=zeros).eval(f"forecast = {factor} * forecast")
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
                "That is the WAPE. An absolute value removes the direction, and here you need the direction.",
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
    return "Bias can never be larger than WAPE. If the two are equal, every error goes the same way."


@exercise(
    "7.6",
    "Read a table of slices",
    function=False,
    hints=[
        "The first two questions each need one column. Which column is in percent of that day's own sales?",
        "The baseline is better where its WAPE is the lower one. Benefit is `baseline_wape` minus `wape`.",
        "Bias is forecast minus sales. If it is below zero, was the forecast too high or too low?",
    ],
)
def reading(given: object, rng: np.random.Generator) -> str:
    table = weekday_errors()
    days, loser = sorted(table.index), table.loc[table["benefit"].idxmin()]
    most = table[["wape", "baseline_wape", "error_share"]].idxmax()
    expect_reading(
        given,
        most_wrong=Name(
            most["wape"],
            days,
            "Look for the highest error in percent of that day's own sales.",
            [
                Mistake("baselines-column", most["baseline_wape"], "That is the baseline's worst day."),
                Mistake(
                    "share-for-wape",
                    most["error_share"],
                    "A busy day has a large share even if its forecast is good.",
                ),
            ],
        ),
        most_units_missed=Name(
            most["error_share"],
            days,
            "Which column says how the missed units are shared among the days?",
            [Mistake("wape-for-share", most["wape"], "WAPE is for each unit sold, and some days sell more.")],
        ),
        baseline_better=Name(
            loser.name,
            days,
            "Compare the two WAPEs in each line. Lower is better.",
            [
                Mistake(
                    "hardest-day",
                    most["wape"],
                    "The rule does badly on that day. Does the baseline do better?",
                ),
                Mistake("higher-is-better", table["benefit"].idxmax(), "A higher WAPE is worse, not better."),
            ],
        ),
        benefit=Number(
            loser["benefit"],
            "Take the baseline's WAPE minus the rule's, on that weekday.",
            [
                Mistake("wrong-sign", -loser["benefit"], "Check the sign. Does the rule help on that day?"),
                Mistake("bias-for-benefit", loser["bias"], "That is the bias. Benefit compares two WAPEs."),
            ],
        ),
        forecast_was_too=Name(
            "low" if loser["bias"] < 0 else "high",
            ["low", "high"],
            "Bias is forecast minus sales. What does its sign say about the forecast?",
        ),
    )
    return (
        "Three meanings of worst gave three different days. But a slice says where, not why. That loss comes "
        "from one holiday: the stores were closed, and a week later the rule copied their zeros. So check that a "
        "bad slice repeats before you act on it. That is the subject of sitting 2."
    )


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
        before = _figures(earlier, column)["wape"]
        worst, best = before.index[:n], before.index[-n:]
        # The best group turns worst and the worst best, so that choosing on the later weeks shows.
        later = _rows(rng, start="2026-01-19")
        stretch = later[column].map({best[-1]: 4.0, worst[1]: 3.0, worst[0]: 1.02}) * later["units"]
        later["forecast"] = stretch.fillna(later["forecast"])
        after = _figures(later, column)["wape"]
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
                "These are the worst groups of the later weeks, so luck has again helped to choose "
                "them. Which weeks should choose the groups?",
            ),
            Mistake("the-best", after[best], "These groups had the lowest WAPE. The worst have the highest."),
            otherwise="Return `n` WAPEs from `later`, labelled by the groups that were worst in `earlier`.",
        )
    return "Pick on one set of weeks and measure on another. It is the validation idea, applied to slices."


@exercise(
    "7.7",
    "An interval for the benefit",
    hints=[
        "Each line of the figure is one turn of the loop. The white square is `week`.",
        'The other weeks are `rows[rows["week"] != week]`. Their move is their benefit minus `overall`.',
        "Each end is `multiplier * standard_error` away from `overall`. Return them as `low, high`.",
    ],
)
def benefit_interval(answer: Answer, rng: np.random.Generator) -> str:
    for weeks, tools in [(8, ["forecast", "avg_last_28"]), (5, ["avg_last_28", "forecast"])]:
        rows = _rows(rng, weeks, zeros=0.05)
        rows["forecast"] *= rows["week"].map(
            dict(enumerate(rng.permutation(np.linspace(0.8, 1.4, weeks)), 16))
        )
        rows[tools] = rows[
            ["forecast", "avg_last_28"]
        ].to_numpy()  # the benefit is below zero, and then above
        overall, low, high = by_segment(rows, None).loc[0, ["benefit", "benefit_low", "benefit_high"]]
        both_ways, multiplier = np.array([-1, 1]), stats.t.ppf(0.975, weeks - 1)
        alone = np.linalg.norm(_figures(rows, "week")["benefit"] - overall)
        misses = rows[["avg_last_28", "forecast"]].sub(rows["units"], axis="index").abs()
        weekly = (
            rows.assign(saved=misses["avg_last_28"] - misses["forecast"])
            .groupby("week")[["saved", "units"]]
            .sum()
        )
        others = weekly.sum() - weekly
        without = 100 * others["saved"] / others["units"]
        reach = both_ways * (high - overall)
        expect(
            answer(rows),
            np.array([low, high]),
            Mistake(
                "one-week-alone",
                overall + both_ways * multiplier * alone,
                "You scored each week alone. The jackknife scores all the weeks *except* that one.",
            ),
            Mistake(
                "not-moves",
                overall + both_ways * multiplier * np.linalg.norm(without),
                "Your list holds benefits. It should hold how far each one is from `overall`.",
            ),
            Mistake(
                "no-moves",
                np.array([overall, overall]),
                "Your interval has no width. Do you leave a week out, and append each move to `moves`?",
            ),
            Mistake(
                "no-multiplier",
                overall + reach / multiplier,
                "That is one standard error each way. Use `multiplier`.",
            ),
            Mistake("around-zero", reach, "The width is right. Which number should be in the middle?"),
            Mistake("high-first", overall - reach, "Give the lower end first."),
            otherwise="Append one move for each week. Then return two numbers, one on each side of `overall`.",
        )
    return "The interval covers both the luck of single rows and the differences between weeks."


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
    "A fallback based on evidence",
    hints=[
        "If a whole interval is below zero, which of its two ends tells you so?",
        'Keep the rows of the `by_segment` table where `benefit_high < 0`, and take their `"store"` column.',
        '`later["store"].isin(...)` of those stores is the condition. Mask `later["forecast"]` with it.',
    ],
)
def fall_back(answer: Answer, rng: np.random.Generator) -> str:
    first, just_harmed, just_helped, level, unlucky, hard, harmed_later, *_ = rng.permutation(STORES).tolist()
    later = _planted(rng, {harmed_later: [0.3, 0.1]}, "2026-02-16")
    later.loc[later.index[:20], "forecast"] = -2.0  # as a linear model can give

    def baseline_in(*stores: str) -> pd.Series:
        return later["avg_last_28"].where(later["store"].isin(stores), later["forecast"])

    for harmed in [{first: [0.3, 0.1], just_harmed: [0.025, 0.02]}, {}]:
        others: dict[str, list[float]] = {hard: [0.6, 0.8], just_helped: [0.02, 0.025], level: [0, 0]}
        earlier = _planted(rng, others | harmed, "2026-01-05")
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
                "exactly-zero",
                baseline_in(*harmed, level),
                "You also switched a store whose interval ends at exactly zero. It must be below zero.",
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
                "The stores that the model harms kept it, and the others lost it. Swap the two.",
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
        "The chain's WAPE is weighted by sales, so the kiosk hardly affects it.",
        "For the kiosk itself the gain is several points, and the model was worse than what it had before.",
        "The gain held on test weeks that played no part in the choice.",
        "The cost: no other store's forecast changes, but someone must review the rule.",
    ],
)

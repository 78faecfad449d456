"""Checks for lesson 08: who carries the errors."""

import numpy as np
import pandas as pd

from helpers.data import FIRST_DATE
from helpers.metrics import wape
from helpers.money import forecast_cost
from helpers.segments import by_segment, poisson_wape
from helpers.simulator.chain import MARKET_DAY

from .authoring import Answer, Wrong, exercise, quick_check, written
from .comparing import Mistake, by_row, expect
from .readings import Name, Number, expect_reading
from .rule_forecast import size_audit

CITIES = ["Alvora", "Brisamar", "Corvela", "Dorrante"]
BRACKETS = (
    "Python works out `&` before `==`, so put each comparison in its own brackets: `(a == b) & (c == d)`."
)


def _rows(rng: np.random.Generator) -> pd.DataFrame:
    """Three shuffled weeks, in which cities and size bands differ in sales and in error."""
    levels = [CITIES, ["small", "medium", "large"], pd.date_range("2026-01-05", periods=21)]
    rows = pd.MultiIndex.from_product(levels, names=["city_name", "size_name", "date"]).to_frame(index=False)
    city, band = pd.factorize(rows["city_name"])[0], pd.factorize(rows["size_name"])[0]
    size = np.array([3, 200, 90, 50])[city] * np.array([0.5, 1, 2])[band]
    scatter = np.array([0.5, 0.05, 0.35, 0.2])[city] * np.array([1.6, 1.2, 0.7])[band]
    cost = rng.uniform(0.5, 2, len(rows)).round(2)
    return rows.assign(
        units=rng.poisson(size).astype(float),
        forecast=size * rng.lognormal(0, scatter),
        avg_last_28=size * rng.lognormal(0, 0.45, len(rows)),
        week=(rows["date"] - rows["date"].min()).dt.days // 7,
        cost=cost,
        price=(cost * rng.uniform(1.2, 1.7, len(rows))).round(2),
    ).sample(frac=1, random_state=rng)


@exercise(
    "8.1",
    "A group against the rest",
    hints=[
        "`rows[rows[column] == group]` is one part. The other needs `!=`.",
        'Score each part, as in `own = scores(...)`. Then `own["wape"]` is the group\'s WAPE.',
        'Return `{"wape": own["wape"] - others["wape"], "benefit": ...}`.',
    ],
)
def gaps(answer: Answer, rng: np.random.Generator) -> str:
    rows, names = _rows(rng), ["wape", "benefit"]
    for column, group in [("city_name", "Corvela"), ("size_name", "large")]:
        each = by_segment(rows, column).set_index(column)[names]
        own, everyone = each.loc[group], by_segment(rows, None).loc[0, names]
        right = own - by_segment(rows[rows[column] != group], None).loc[0, names]
        expect(
            answer(rows, column, group),
            right.to_dict(),
            Mistake(
                "against-everyone",
                (own - everyone).to_dict(),
                "You compared the group with all the rows, its own included, which makes the gap look smaller.",
            ),
            Mistake(
                "mean-of-groups",
                (own - each.drop(group).mean()).to_dict(),
                "You averaged the other groups' scores, so a small one counts as much as a large one. "
                "Score their rows together.",
            ),
            Mistake(
                "benefit-sign",
                (right * [1, -1]).to_dict(),
                "The WAPE gap is right, but the benefit's sign is not. Benefit is positive when the "
                "model's WAPE is the lower one.",
            ),
            Mistake("reversed", (-right).to_dict(), "Both signs are reversed. Which part comes first?"),
            otherwise="Split `rows` by the `column` and `group` you are given, "
            "and score each part on its own.",
        )
    return "Report both gaps. One says who is hard to forecast, and the other who gets less from the model."


@exercise(
    "8.2",
    "The score of a perfect forecast",
    hints=[
        "There are two arrays: what sold, which has luck in it, and the forecast, which can't have.",
        "Knowing everything but the day's luck, you would forecast each row's true mean.",
        "Draw the sales once, and pass them and `means` to `wape`, sales first.",
    ],
)
def perfect_wape(answer: Answer, rng: np.random.Generator) -> str:
    for usual in [rng.uniform(1.5, 3), rng.uniform(6, 12)]:
        means = usual * rng.lognormal(0, 0.8, 100_000)
        sold = rng.poisson(means)
        # The median scores a little lower than the mean. Both are right, as is a rounded mean between them.
        medians = np.floor(means + 1 / 3 - 0.02 / means).clip(min=0)  # far quicker than SciPy's exact ones
        lowest, highest = wape(sold, medians), np.average(poisson_wape(means), weights=means)
        expect(
            answer(means),
            (lowest + highest) / 2,
            Mistake(
                "knows-the-luck",
                0.0,
                "Nothing is missed, so your forecaster knew the day's sales, or misses are cancelling. "
                "It should know only the averages.",
            ),
            Mistake(
                "two-draws",
                wape(sold, rng.poisson(means)),
                "Your forecast is a random draw too, which adds luck of its own. "
                "What would you forecast every day?",
            ),
            Mistake(
                "one-mean",
                wape(sold, np.full(len(sold), means.mean())),
                "You forecast the same number for every row. This forecaster knows each row's own mean.",
            ),
            otherwise="Draw one sale for each of the `means`. Score the best forecast that knows only the means.",
            tolerance=abs(highest - lowest) / 2 + 0.8,  # any seed passes: a draw strays by about 0.1
        )
    return "The smaller the sales, the higher the floor. WAPE alone is not a fair comparison between sizes."


quick_check(
    "8.a",
    "What to tell the small stores",
    right=3,
    options=[
        "He can't keep that promise: the gap comes from counting noise, which no training removes.",
        "A loaf left over by chance is still thrown away. Noise is not the model's fault, but someone pays for it.",
        "Counting noise explains the gap in WAPE, and the benefit is above zero.",
    ],
)


@exercise(
    "8.6",
    "Audit a real bakery",
    function=False,
    hints=[
        "Does anyone need a forecast for a day on which the store is closed? Use only that half of the table.",
        "The gap is the small stores' `wape` minus the large stores'.",
        "The band that is helped least has the lowest `benefit`.",
    ],
)
def reading(given: object, rng: np.random.Generator) -> str:
    audit = size_audit()
    used, unused = audit["rows"].groupby(level=0).sum().sort_values().index
    table, other = audit.loc[used], audit.loc[unused]
    gap, other_gap = (one["wape"]["small"] - one["wape"]["large"] for one in (table, other))
    least, other_half = table["benefit"].idxmin(), "That comes from the other half of the table."
    expect_reading(
        given,
        days=Name(
            used,
            [unused, used],
            "",
            [Mistake("closed-days", "all days", "Does a good forecast for a closed store help anyone?")],
        ),
        wape_gap=Number(
            gap,
            "Take the small stores' WAPE minus the large stores'.",
            [Mistake("other-half", other_gap, other_half)],
        ),
        least_helped=Name(
            least,
            list(table.index),
            "Look for the lowest benefit. A low WAPE does not mean little help.",
            [Mistake("other-half", other["benefit"].idxmin(), other_half)],
        ),
        benefit=Number(
            table["benefit"][least],
            "Read it from that band's `benefit` column.",
            [Mistake("other-half", other["benefit"][least], other_half)],
        ),
    )
    return (
        "With closed days included, the same band seems to be helped most. Many of its stores close on Sundays, "
        "and those zeros are easy to forecast. Before you compare groups, ask which rows matter."
    )


@exercise(
    "8.3",
    "The days that surprised the model",
    hints=[
        'Start from `rows.groupby("date")`, and add up the two columns.',
        'In that daily table, compare `daily["units"]` with `factor * daily["forecast"]`.',
        "Filter the daily table with that comparison. The dates are its `.index`.",
    ],
)
def surprise_days(answer: Answer, rng: np.random.Generator) -> str:
    rows = _rows(rng)
    dates = rng.permutation(pd.DatetimeIndex(rows["date"].unique()))
    big, mild, quiet, one_row, doubled, bulk = (
        set(pd.DatetimeIndex(part)) for part in np.split(dates[:10], [3, 5, 7, 8, 9])
    )
    lift = {**dict.fromkeys(big, 2.4), **dict.fromkeys(mild, 1.35), **dict.fromkeys(quiet, 0.45)}
    rows["forecast"] = rows["units"] / rows["date"].map(lift).fillna(1) * rng.uniform(0.97, 1.03, len(rows))
    rows["forecast"] = rows["forecast"].mask(rows["date"].isin(doubled), rows["units"] / 2)
    # One small row, far under-forecast, on a day whose total is ordinary; and one order that lifts a whole day.
    rows.loc[rows.loc[rows["date"].isin(one_row) & (rows["units"] > 0), "units"].idxmin(), "forecast"] /= 50
    rows.loc[rows.loc[rows["date"].isin(bulk), "units"].idxmax(), "units"] *= 20
    big |= bulk

    for factor, right in [(1.2, big | doubled | mild), (1.6, big | doubled), (2.0, big)]:
        given = _dates(answer(rows, factor))
        if given == right:
            continue
        if given == right | doubled:
            raise Wrong(
                "exactly-factor",
                "You also picked a day that sold exactly `factor` times its forecast. It must be more.",
            )
        if given == right - bulk:
            raise Wrong(
                "not-totals",
                "You missed a day on which one very large order raised the total. Compare totals.",
            )
        if given == right | one_row:
            raise Wrong(
                "single-rows",
                "You also picked a day on which just one small row was far out. Add up each day's rows "
                "first, and then compare.",
            )
        if given >= quiet and len(given) <= len(right | quiet):
            raise Wrong("too-quiet", "You picked days that sold less than was forecast. Look for more.")
        if given in (big, big | doubled, big | doubled | mild):
            raise Wrong("fixed-factor", "Your dates don't follow `factor`. Use the one you are given.")
        raise Wrong(
            "other-dates",
            f"On test rows with a factor of {factor}, {len(right)} dates qualify, and your {len(given)} "
            "are not those. Compare each date's total `units` with `factor` times its total `forecast`.",
        )
    return "Now look at Corvela's dates. Is it the same weekday? The same day of the month? Something else?"


def _dates(given: object) -> set[pd.Timestamp]:
    """The dates in any container of them."""
    try:
        values = pd.Series(list(given))  # type: ignore[call-overload]
        if values.empty or not pd.api.types.is_numeric_dtype(values):
            return set(pd.to_datetime(values, format="ISO8601"))
    except (TypeError, ValueError):
        pass
    raise Wrong("not-dates", "Return the dates themselves. After grouping by date, they are the `.index`.")


@exercise(
    "8.4",
    "Say when it will happen next",
    hints=[
        "The peaks follow no weekday and no day of the month. How many days is each after the one before?",
        "Give `every` that number of days, and the date of any one peak, written as year-month-day.",
        'Return `every(...) & (rows["city_name"] == ...)`. The second condition needs its brackets.',
    ],
)
def surge_day(answer: Answer, rng: np.random.Generator) -> str:
    markets = FIRST_DATE + pd.to_timedelta(np.flatnonzero(MARKET_DAY.any(axis=0)), "D")
    step = markets[1] - markets[0]
    calendar = pd.date_range(markets[0] - 200 * step, periods=500, freq=step)
    seen = pd.date_range("2025-06-02", "2025-08-10")
    unseen = pd.date_range("2023-01-01", "2028-12-31").difference(seen)
    dates = seen.union(pd.DatetimeIndex(rng.choice(unseen, 300, replace=False)))
    rows = pd.MultiIndex.from_product([CITIES, dates], names=["city_name", "date"]).to_frame(index=False)
    rows = rows.assign(city=pd.factorize(rows["city_name"])[0] * 1.0, day_of_week=rows["date"].dt.day_of_week)
    rows.index += 1000  # so that an answer labelled 0, 1, 2... is read by position
    rows = rows.sample(frac=1, random_state=rng)

    try:
        given = answer(rows)
    except Wrong as wrong:
        if isinstance(wrong.__cause__, TypeError) and "&" in wrong.message:
            raise Wrong("brackets", f"{wrong.message}\n{BRACKETS}") from None
        raise
    if np.shape(given) != (len(rows),) or not np.isin(given, [0, 1]).all():
        raise Wrong("not-flags", "Return one `True` or `False` for every row, in whichever city.")
    marked = by_row(given, rows).astype(bool)
    here, on_calendar = rows["city_name"] == "Corvela", rows["date"].isin(calendar)
    agrees = marked == (here & on_calendar)
    if agrees.all():
        return "You found in the errors something that no column held, and made it known in advance."

    if not marked.any():
        raise Wrong("never", f"Your rule marks no row at all. Check the spelling of the city. {BRACKETS}")
    if (marked & ~here).any():
        if marked.groupby(rows["date"]).nunique().max() == 1 and _reads_the_city(answer, rows):
            raise Wrong("brackets", f"Your rule tests the city, but still marks every city alike. {BRACKETS}")
        raise Wrong(
            "every-city", "Your rule marks rows of other cities, whose lines in the plot have no peaks."
        )
    if agrees[rows["date"].isin(seen)].all():
        raise Wrong(
            "only-these-weeks",
            "Right for the validation weeks, but not for all the dates before and after them. A list of "
            "dates runs out, and days of the month or year start again. Count from one fixed date.",
        )
    days = rows.loc[marked, "date"]
    if days.dt.day_of_week.nunique() < 3:
        raise Wrong("weekday", "Your rule marks only certain weekdays. Read the weekdays under the peaks.")
    if ((days - days.iloc[0]) % step == pd.Timedelta(0)).all():
        raise Wrong(
            "out-of-step",
            "The number of days is right, but your dates miss the peaks. Count from a date that is one.",
        )
    raise Wrong(
        "other-rhythm", "Your rule doesn't follow the peaks. Count the days from each one to the next."
    )


def _reads_the_city(answer: Answer, rows: pd.DataFrame) -> bool:
    try:
        answer(rows.drop(columns=["city", "city_name"]))
    except Wrong:
        return True
    return False


@exercise(
    "8.5",
    "Put a price on the misses",
    hints=[
        "Each row has leftovers or a shortfall, never both. You need a Series of each.",
        "For the units short, copy the line for `left_over` and swap the two columns.",
        "Multiply the leftovers by the cost, and the shortfall by price minus cost. Then sum each.",
    ],
)
def miss_costs(answer: Answer, rng: np.random.Generator) -> str:
    rows = _rows(rng)

    def priced(rows: pd.DataFrame) -> dict[str, float]:
        total = forecast_cost(rows)
        return {"waste": total["waste_cost"].item(), "lost": total["lost_cost"].item()}

    right, excess = priced(rows), rows["forecast"] - rows["units"]
    at_price = priced(rows.assign(cost=rows["price"], price=2 * rows["price"]))
    waste_at_price = "A leftover loses what the chain paid for it, not what a customer would have."
    expect(
        answer(rows),
        right,
        Mistake(
            "lost-at-price",
            {**right, "lost": at_price["lost"]},
            "The waste is right, but a lost sale doesn't lose the whole price: that unit was never paid for.",
        ),
        Mistake("waste-at-price", {**right, "waste": at_price["waste"]}, waste_at_price),
        Mistake("waste-at-price", at_price, waste_at_price),
        Mistake(
            "swapped",
            priced(rows.assign(units=rows["forecast"], forecast=rows["units"])),
            "Leftovers and shortfalls have changed places. Which is it when the forecast is above the sales?",
        ),
        Mistake(
            "cancels",
            {"waste": excess @ rows["cost"], "lost": -excess @ (rows["price"] - rows["cost"])},
            "One row's leftovers are cancelling another's shortfall. Clip each row at zero before adding.",
        ),
        otherwise="Price each row with its own `cost` and `price`, and add up last.",
        tolerance=0.51,
    )
    return "Two forecasts with the same WAPE can have different costs, paid by different people."


quick_check(
    "8.b",
    "Why the model missed it",
    right=2,
    options=[
        "More trees can only recombine the columns that are there. Does any of them mark a market day?",
        "A market falls on a different weekday each time, and the days one and two weeks before it are "
        "ordinary. A model can't use a calendar that it was never given.",
        "Look at the weekdays under the peaks. They keep changing.",
        "Corvela has a quarter of the rows, as many as any city. What is missing is a column.",
    ],
)


written(
    "8.w",
    "One model or two?",
    points=[
        "A clear choice. Either can be defended.",
        "Who gains: Corvela's shoppers on market days, and its managers on the others.",
        "Who pays: with one model, any city that a refit happens to make slightly worse; with two, whoever "
        "maintains them.",
        "Something that could be measured and would change the choice, such as one city losing in every refit.",
    ],
)

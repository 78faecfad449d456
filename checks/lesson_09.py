"""Checks for lesson 09: a model, a rule, an LLM, or nothing."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.choosing import score_calls
from helpers.data import load_demand
from helpers.history import HISTORY
from helpers.money import forecast_cost
from helpers.requests import DESKS, UNSORTED
from helpers.rule import Rule, usual_sales

from .authoring import Answer, Wrong, exercise, quick_check, written
from .comparing import Mistake, expect, same
from .readings import Name, Number, expect_reading


@exercise(
    "9.1",
    "The planner's rule",
    hints=[
        "The forecast is three things multiplied together, each with one value for each row.",
        "`usual` and `for_discount` are two of them. The third is `festival_uplift` in a festival week. What "
        "should it be in any other week?",
        'The third is `np.where(rows["days_to_festival"] < 7, festival_uplift, 1)`.',
    ],
)
def rule_forecast(answer: Answer, rng: np.random.Generator) -> str:
    depths = [0.0, 0.1, 0.2, 0.3, 0.4]
    rule = Rule(
        dict(zip(depths, 0.8 + rng.uniform(0.1, 0.3, 5).cumsum(), strict=True)), rng.uniform(1.2, 1.8)
    )
    rows = pd.DataFrame(rng.uniform(20, 150, (30, 3)).round(), rng.permutation(30) + 100, HISTORY)
    rows = rows.assign(discount=np.tile(depths, 6), days_to_festival=np.repeat([0.0, 3, 6, 7, 10, 14], 5))
    rows.iloc[[3, 12], rows.columns.get_indexer(["lag_7"])] = [[0], [900]]  # a stock-out and a wedding
    rows = rows.assign(units=rng.poisson(80, 30), week=16, store="Alvora Central", price=1.4, cost=1.01)
    position = np.arange(30)
    with_gaps = rows.assign(
        lag_14=rows["lag_14"].mask(position % 7 == 0), lag_7=rows["lag_7"].mask(position < 2)
    )

    right, usual, days = rule(rows), usual_sales(rows), rows["days_to_festival"]
    ordinary = rule(rows.assign(days_to_festival=14))
    expect(
        answer(rows, rule.discount_uplift, rule.festival_uplift),
        right,
        Mistake(
            "mean",
            right / usual * rows[HISTORY].mean(axis=1),
            "You took the mean of the three history columns, so one wedding or stock-out drags the forecast. "
            "Which kind of average ignores one odd figure?",
        ),
        Mistake(
            "day-seven",
            ordinary * np.where(days <= 7, rule.festival_uplift, 1),
            "Your festival week has eight days. The festival itself is day 0: is day 7 in its week?",
        ),
        Mistake(
            "always-festival",
            ordinary * rule.festival_uplift,
            "Every row gets the festival's uplift. Which rows should?",
        ),
        Mistake(
            "zero-otherwise",
            right.where(days < 7, 0),
            "Outside the festival week your forecast is 0. Which multiplier leaves a number as it is?",
        ),
        Mistake(
            "no-festival",
            ordinary,
            "The usual sales and the discount are right. The festival's uplift is missing.",
        ),
        Mistake(
            "no-discount",
            usual * right / ordinary,
            "Discounts make no difference to your forecast. Multiply by each row's uplift for its discount.",
        ),
        otherwise="Check each of the three parts on a few rows. The median is taken along a row (`axis=1`), "
        "and the uplifts, which come from the arguments, multiply it.",
        tolerance=0.51,  # whole units are a fair forecast
    )
    got = answer(with_gaps, rule.discount_uplift, rule.festival_uplift)
    if not same(got, rule(with_gaps), tolerance=0.51):
        raise Wrong(
            "gaps",
            "That is right until a lag is missing, as it is for a new product. Use the other columns there: "
            "pandas' median skips a gap, and `np.median` doesn't.",
        )
    return "That is the whole rule. Now see how close it comes to the model."


@exercise(
    "9.5",
    "Repair the rule",
    hints=[
        "The rule multiplies the usual sales by its uplifts. On which days is there nothing to multiply for?",
        "An ordinary day has no discount, and is not in a festival week. Exercise 9.1 says which days those are.",
        'One condition is `rows["discount"] == 0`. Put each of the two in brackets, and join them with `&`.',
    ],
)
def ordinary_sales(answer: Answer, rng: np.random.Generator) -> str:
    rows = pd.DataFrame(
        {
            "units": rng.poisson(np.tile([80, 40, 60, 0], 6)).astype(float),
            "discount": np.tile([0, 0.1, 0.4, 0], 6),
            "days_to_festival": np.repeat([0.0, 3, 6, 7, 8, 14], 4),
        },
        rng.permutation(24) + 100,
    ).assign(store="Alvora Central", week=16, price=1.4)
    units, days = rows["units"], rows["days_to_festival"]
    full_price, no_festival = rows["discount"] == 0, days >= 7
    ordinary = full_price & no_festival
    got = answer(rows)
    if np.shape(got) == (ordinary.sum(),):
        raise Wrong("dropped", "You dropped the other days. Keep every row, with NaN on those: use `.where`.")
    mistakes = {
        "discounts-kept": (no_festival, "Discount days are still in, and they raise the usual sales too."),
        "festivals-kept": (
            full_price,
            "Festival weeks are still in. They caused the bias in weeks 16 and 17.",
        ),
        "either": (full_price | no_festival, "A day is ordinary only if *both* conditions hold."),
        "day-seven": (full_price & (days > 7), "The festival week is days 0 to 6, so day 7 is ordinary."),
        "reversed": (~ordinary, "You kept the unusual days. `.where` keeps the rows where it is given True."),
    }
    expect(
        got,
        units.where(ordinary),
        *(Mistake(name, units.where(kept), message) for name, (kept, message) in mistakes.items()),
        Mistake(
            "zeros", units * ordinary, "A zero would pull the usual sales down. Make those days missing."
        ),
        Mistake("mask", ordinary, "Those are the right days. Now return their `units`, as in step 2."),
        otherwise="Keep `units` where there is no discount and `days_to_festival` is 7 or more.",
    )
    return "A festival's sales can no longer pass for usual ones."


@exercise(
    "9.6",
    "Read the cheapest order",
    hints=[
        "Each row is one possible order. Two of its columns are costs, and the store pays both.",
        "Add `waste` and `lost margin` in each row. The lowest sum need not be in the row with the lowest miss.",
        "For `saving`, subtract the lowest sum from the sum in the row nearest the mean.",
    ],
    function=False,
)
def cheapest_order(answer: object, rng: np.random.Generator) -> str:
    loaf = load_demand().query("split == 'train' and store == 'Corvela North' and product == 'White loaf'")
    orders = pd.Index(range(75, 111, 5))
    costs = pd.concat({order: forecast_cost(loaf.assign(forecast=order)) for order in orders}).droplevel(1)
    costs = costs / len(loaf)
    enough = pd.Series({order: 100 * (loaf["units"] <= order).mean() for order in orders})
    total, closest = costs["total_cost"], (costs["wasted_units"] + costs["lost_units"]).idxmin()
    cheapest, mean = total.idxmin(), 5 * round(loaf["units"].mean() / 5)
    both = "That order has the least of one cost, but the store pays both. Add them in each row."
    if isinstance(answer, dict):  # the questions' own words: "€6", and "one loaf too many"
        answer = {
            key: re.sub(r"(?i)€|^\W*(one|a) (loaf )?", "", typed) if isinstance(typed, str) else typed
            for key, typed in answer.items()
        }
    expect_reading(
        answer,
        smallest_miss=Number(
            closest,
            "Give the order, in loaves, whose `average miss` is lowest.",
            [
                Mistake(
                    "mean", mean, "That order is nearest the mean. Does it have the lowest `average miss`?"
                )
            ],
        ),
        cheapest=Number(
            cheapest,
            "Add `waste` and `lost margin` in each row, and give the order with the lowest sum.",
            [
                Mistake(
                    "closest", closest, "That order misses by the fewest loaves. Do all misses cost the same?"
                ),
                Mistake(
                    "mean", mean, "That order is nearest the mean. Compare its two costs with other rows'."
                ),
                Mistake("one-cost", costs["waste_cost"].idxmin(), both),
                Mistake("one-cost", costs["lost_cost"].idxmin(), both),
            ],
        ),
        days_enough=Number(
            enough[cheapest],
            "Read `% of days enough` in the row of the cheapest order.",
            [
                Mistake("sold-out", 100 - enough[cheapest], "That is how often the order is *not* enough."),
                Mistake("fraction", enough[cheapest] / 100, "Give it in percent, as the table does."),
            ],
            tolerance=0.6,
        ),
        saving=Number(
            total[mean] - total[cheapest],
            "Add the two costs of the order nearest the mean, and subtract those of the cheapest order.",
            [
                Mistake(
                    "waste-only",
                    costs["waste_cost"][mean] - costs["waste_cost"][cheapest],
                    "That is the waste saved. The smaller order also loses more margin.",
                ),
                Mistake("reversed", total[cheapest] - total[mean], "Give the saving as a positive number."),
            ],
        ),
        costlier_mistake=Name(
            "too many",
            ["too many", "too few"],
            "The cheapest order often leaves the shelf empty. Which mistake is it avoiding?",
        ),
    )
    return "The mean, the smallest miss and the lowest cost need three different orders."


@exercise(
    "9.7",
    "Train for the cost",
    hints=[
        "The margin is what the store gains on one sale: the price minus the cost.",
        "The quantile is that margin as a share of the price, a number between 0 and 1.",
        '`set_params` needs two settings, `loss="quantile"` and `quantile=`. Then call `.fit(X, y)`.',
    ],
)
def train_for_cost(answer: Answer, rng: np.random.Generator) -> str:
    # Two kinds of day, with sales that have a long tail, so that the mean is well above the median.
    X = pd.DataFrame({"avg_last_28": np.repeat([30.0, 80.0], 200)}, rng.permutation(400) + 100)
    y = (X["avg_last_28"] * rng.uniform(1, 4) * rng.lognormal(0, 0.6, 400)).round().rename("units")
    for share in rng.uniform(0.28, 0.32), rng.uniform(0.65, 0.8):
        price = rng.uniform(1.5, 2.5)
        model = answer(X, y, price, price * (1 - share))
        try:
            forecast: Any = np.asarray(model.predict(X), dtype=float).reshape(len(X))
        except (AttributeError, ValueError) as error:  # NotFittedError is both
            raise Wrong("not-fitted", "Return the model itself, after calling its `.fit(X, y)`.") from error
        enough = (y <= forecast).groupby(X["avg_last_28"]).mean().to_numpy()
        if np.allclose(enough, share, rtol=0, atol=0.04):
            continue
        mistakes = {
            "cost-share": (1 - share, "That is the cost's share of the price. Use the margin's share."),
            "markup": (share / (1 - share), "You divide the margin by the cost. Divide it by the price."),
            "median": (0.5, "The model aims at the median, which treats too many and too few alike."),
            "mean": (
                (y <= y.groupby(X["avg_last_28"]).transform("mean")).mean(),
                "The model still aims at the mean. It uses `quantile` only if `loss` says so.",
            ),
        }
        name = min(mistakes, key=lambda name: abs(mistakes[name][0] - enough.mean()))
        if abs(mistakes[name][0] - enough.mean()) < 0.025:
            raise Wrong(name, mistakes[name][1])
        raise Wrong(
            "other",
            f"With a price of {price:.2f} and a cost of {price * (1 - share):.2f}, your model's forecast is "
            f"enough on {enough.mean():.0%} of days. Compare that with the margin's share of the price.",
        )
    return "The same trees and columns now aim at the cheapest order."


@exercise(
    "9.2",
    "The price of checking",
    hints=[
        "There are two bills: one for the calls, and one for the loaves in the orders that got no call.",
        "`phoned.sum()` counts the calls. `loaves_off` is 0 for an order with no mistake.",
        "Add up `loaves_off[~phoned]`. Multiply each of the two counts by its own price.",
    ],
)
def checking_cost(answer: Answer, rng: np.random.Generator) -> str:
    intended = rng.integers(20, 90, 18)
    quantity = np.choose(np.arange(18) % 3, [intended, intended * 10, intended // 10])
    orders = pd.DataFrame({"usual": intended + 3, "quantity": quantity, "intended": intended})
    orders = orders.assign(is_mistake=quantity != intended, customer="Café 1", kind="café", channel="app")
    orders = orders.set_axis(rng.permutation(18) + 100)
    phoned = pd.Series(np.arange(18) < rng.integers(4, 8), orders.index)
    call, loaf = rng.uniform(2.5, 5), rng.uniform(1.2, 2)

    tools = {"given": phoned, "opposite": ~phoned}
    given, opposite = score_calls(orders, tools, call_price=call, loaf_price=loaf).to_dict("records")
    calls, loaves = given["calls_cost"], given["mistakes_cost"]
    surplus = (orders["quantity"] - orders["intended"])[~phoned]
    cancels = "Loaves too few are cancelling loaves too many. Both are a cost."
    every_call = "You charged for only some of the calls. A call takes the same time whatever it finds."
    expect(
        answer(orders, phoned, call, loaf),
        calls + loaves,
        *(Mistake("cancels", calls + sign * loaf * surplus.sum(), cancels) for sign in (1, -1)),
        Mistake(
            "surplus-only",
            calls + loaf * surplus.clip(lower=0).sum(),
            "You counted only the loaves too many. A café that gets 2 instead of 20 is harmed as well.",
        ),
        Mistake(
            "caught-too",
            calls + loaves + opposite["mistakes_cost"],
            "You charged for every mistake, even those that a call put right. Which orders go out as typed?",
        ),
        Mistake(
            "wrong-orders",
            calls + opposite["mistakes_cost"],
            "You charged for the loaves of the orders that were phoned about. Those were put right.",
        ),
        Mistake(
            "per-mistake",
            calls + loaf * given["missed"],
            "You charged once for each missed mistake. The price is for each loaf that it is off by.",
        ),
        Mistake("some-calls", call * given["caught"] + loaves, every_call),
        Mistake("some-calls", calls - call * given["caught"] + loaves, every_call),
        Mistake(
            "every-order",
            call * len(orders) + loaves,
            "You charged a call for every order. `phoned` has a value for each: count only those that are True.",
        ),
        Mistake(
            "free-calls", loaves, "The loaves are right, but if calls were free we would phone everyone."
        ),
        otherwise="Work out the two bills apart, with the prices in the arguments: the number of calls, and "
        "the loaves by which the orders with no call are off.",
        tolerance=0.51,
    )
    for same_for_all, bill in (True, call * len(orders)), (False, loaves + opposite["mistakes_cost"]):
        expect(
            answer(orders, pd.Series(same_for_all, orders.index), call, loaf),
            bill,
            otherwise="It should also work when every order gets a call, and when none does.",
            tolerance=0.51,
        )
    return "Now a needless call and a missed mistake each count for what they cost."


def _replies(rng: np.random.Generator) -> Iterator[tuple[str, str, str, str]]:
    """A reply, its right reading, and the diagnosis and advice for any other; the plainest cases first."""
    desks = [str(desk) for desk in rng.permutation(DESKS)]
    for desk in desks:
        yield desk, desk, "other", "A reply that is exactly a desk's name should come back as it is."
    for desk in desks:
        for reply in (desk.title(), desk.upper()):
            yield reply, desk, "capitals", "Capitals don't change the meaning. Lower the case first."
    for desk in desks:
        for reply in (f'"{desk}"', f" {desk}.\n", f"{desk}: see the note", f"Category: {desk.title()}"):
            yield reply, desk, "extras", "Look for the name among the reply's words, whatever surrounds it."
    for reply in (str(rng.choice(["Party", "Apology", "Retired."])), "Insufficient information.", ""):
        yield reply, UNSORTED, "guesses", "It names no desk. Even `other` is a desk, and would be a guess."
    for reply in ("Another complaint", "A demanding customer", "Her mother rang"):
        yield (
            reply,
            UNSORTED,
            "part-of-a-word",
            "A desk's name is hiding in a longer word. Compare whole words.",
        )
    yield (
        f"{desks[0]} or {desks[1]}",
        UNSORTED,
        "two-desks",
        "It names two desks, and either would be a guess.",
    )
    yield f"{desks[2].title()}: a {desks[2]} note", desks[2], "repeated", "That is one desk, named twice."


@exercise(
    "9.3",
    "Read a reply",
    hints=[
        "`named` is a list. What does it hold for a reply that names no desk, one desk, or two?",
        "What you return depends on `len(named)`. Return a name, and not the list.",
        "`named[0]` is the list's first item. Return it only if it is the only one.",
    ],
)
def read_desk(answer: Answer, rng: np.random.Generator) -> str:
    for reply, right, diagnosis, advice in _replies(rng):
        try:
            got = answer(reply)
        except Wrong as failure:
            if right == UNSORTED:
                raise Wrong(
                    "no-fallback",
                    f'For the reply {reply!r} your function fails or gives None. It should say "unsorted".',
                ) from failure
            raise
        if not isinstance(got, str):
            raise Wrong("shape", f"Return one string, not a {type(got).__name__}.")
        if got != right:
            raise Wrong(diagnosis, f"For the reply {reply!r} you return {got!r}, not {right!r}. {advice}")
    return "You rescue what can be read, and pass the rest to a person instead of guessing."


@exercise(
    "9.4",
    "How many uses repay the upkeep?",
    hints=[
        "Each use of the clever tool pays back a little of its extra upkeep. How many pay back all of it?",
        "The extra upkeep is the clever tool's `upkeep` minus the simple one's.",
        "First return `np.inf` if the saving is 0 or less. Otherwise divide the extra upkeep by the saving.",
    ],
)
def break_even(answer: Answer, rng: np.random.Generator) -> str:
    # Built backwards: the clever tool's upkeep is whatever makes the two cost the same at `uses`.
    uses, upkeep = int(rng.integers(5_000, 50_000)), int(rng.integers(300, 900))
    per_use, saving = rng.uniform(0.1, 0.3), rng.uniform(0.35, 0.6)
    simple = {"upkeep": upkeep, "per_use": per_use + saving}
    clever = {"upkeep": upkeep + uses * saving, "per_use": per_use}
    expect(
        answer(dict(simple), dict(clever)),
        uses,
        Mistake(
            "whole-upkeep",
            clever["upkeep"] / saving,
            "You repay all of the clever tool's upkeep, but the simple one has upkeep too. What is extra?",
        ),
        Mistake(
            "whole-cost",
            uses * saving / simple["per_use"],
            "You count the simple tool's whole cost of a use as saved. The clever one isn't free to use.",
        ),
        *(
            Mistake(
                "reversed", value, "One subtraction is the wrong way round. Which tool saves on each use?"
            )
            for value in (-uses, np.inf)
        ),
        otherwise="At the break-even, the savings on all the uses add up to exactly the extra upkeep.",
        tolerance=1,  # rounded either way to whole uses
    )
    # A very small saving still repays the upkeep in the end.
    slight = {"upkeep": upkeep + 100, "per_use": simple["per_use"] - 0.001}
    expect(
        answer(dict(simple), slight),
        100_000,
        otherwise="That is right until the saving on a use is very small. Don't round it, or treat it as none.",
        tolerance=1.01,
    )
    for dearer, case in [(saving, "costs more"), (0, "costs exactly the same")]:
        never = Wrong(
            "never",
            f"When the clever tool {case} on each use, no number of uses repays it. See step 1.",
        )
        try:
            got = answer(dict(simple), clever | {"per_use": simple["per_use"] + dearer})
        except Wrong as failure:
            raise never from failure
        if not same(got, np.inf):
            raise never
    return "Below that many uses a year, the better tool is the worse choice."


quick_check(
    "9.c",
    "The florist's order",
    right=3,
    options=[
        "The mean takes no account of prices. Here a rose too few costs four times as much as one too many.",
        "The fewest roses missed is not the fewest euros lost, because the two mistakes have different prices.",
        "Her margin is €4 of the €5. With a high margin, the cheapest order is a high one.",
        "Ordering low suits a small margin. She loses €4 for a rose too few, and only €1 for one too many.",
    ],
)

quick_check(
    "9.a",
    "Right about 97% of orders",
    right=2,
    options=[
        "The 97% is a share of all orders, and nearly all are fine. It might catch no mistake at all.",
        "Mistakes are so rare that never phoning is right about as often. Count what is caught, what is "
        "missed, and what each costs.",
        "That would be a share of the calls, not of the orders. If it phoned about 3% of the good orders, "
        "over half of its calls would be needless.",
    ],
)

quick_check(
    "9.b",
    "What the LLM's scores show",
    right=1,
    options=[
        "A measurement is about the tools and cases that were measured. What carries over is the method: "
        "the same unseen cases for every tool, and a price on each mistake.",
        "The trained model had very few examples. With thousands it might win, and be cheaper to run.",
        "One small LLM, with one prompt, forecast badly. A larger one might not. Only scoring it can tell.",
    ],
)

written(
    "9.w",
    "Why not for the kiosk?",
    points=[
        "The same percentage is a large sum for the chain and a small one for the kiosk, but upkeep stays.",
        "The kiosk's gain is a limit that no real model would reach, and even it is below the upkeep.",
        "Something that would change the decision, such as more kiosks, more sales or a lower upkeep.",
    ],
)

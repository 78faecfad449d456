# ---
# jupyter:
#   about:
#     part: Why this number?
#     question: Why this forecast, and is that a cause?
#     builds: Shapley values, a what-if
#     teaches: Account for one forecast, and not call it a cause
# ---

# %% [markdown]
# # 06. One prediction
#
# *Two sittings of about 45 minutes each (an estimate). "At work" and "Going further" are optional,
# and are outside that time.*
#
# > *"The manager of Alvora Avenue phoned. Your model wants her to stock almost twice her usual almond biscuits
# > on Thursday. Why? And can the model tell us what to change to sell more?"* (the supply chain team)
#
# These are two different questions. In sitting 1 you explain one forecast. In sitting 2 you learn why that does
# not tell you what causes sales.

# %% role="setup"
from itertools import permutations

import numpy as np
import pandas as pd
import shap
from sklearn.tree import DecisionTreeRegressor

from helpers import BAKERY_FEATURES, FEATURES, bakery_weeks, explain, holdout
from helpers import load_demand, make_boosting, to_explanation, wape
from helpers import chart, plot_shap_dependence, plot_shap_summary, plot_waterfall, show
from helpers import check, compare, hint, progress, solution
from helpers.exercises.simple_models import chocolate_shap
from helpers.plots.slider import slider
from helpers.plots.style import ACTUAL, HIGHLIGHT, MODEL, MUTED
from helpers.simulator.experiments import rerun

demand = load_demand().query("split != 'test'")  # Tomás's simulated chain
train = demand[demand["split"] == "train"]
valid = demand[demand["split"] == "valid"]
model = make_boosting().fit(train[FEATURES], train["units"])
sample = valid.sample(3000, random_state=0)
held_out = holdout(model, sample, sample["units"])
some_rows = sample[FEATURES].head(200)


def shelf(product, date):
    """One day's row at Alvora Avenue, and the 28 days behind its `avg_last_28`."""
    rows = demand[(demand["store"] == "Alvora Avenue") & (demand["product"] == product)]
    days_before = (pd.Timestamp(date) - rows["date"]).dt.days
    return rows[days_before == 0], rows[days_before.between(7, 34)]


biscuits, usual_days = shelf("Almond biscuits", "2025-08-07")
chocolate_steps = chocolate_shap().copy()  # for exercise 6.5

# The baker's batch, in loaves, on each kind of day.
batches = pd.DataFrame(
    {
        "fair": [0, 1, 0, 0, 1, 1, 0, 1],
        "discount": [0, 0, 1, 0, 1, 0, 1, 1],
        "rain": [0, 0, 0, 1, 0, 1, 1, 1],
        "loaves": [90, 135, 99, 81, 153, 123, 89, 140],
    }
)
REASONS = ["fair", "discount", "rain"]


def bake(present):
    """The baker's batch on a day with just these reasons, such as ["fair", "rain"]."""
    day = [reason in present for reason in REASONS]
    return batches.loc[(batches[REASONS] == day).all(axis="columns"), "loaves"].item()


# %% [markdown]
# ## Why so many biscuits?
#
# So far our explanations were **[global](glossary.md#global-explanation)**: about the whole model. The manager
# wants a **[local](glossary.md#local-explanation)** one, about one forecast.
#
# **[SHAP](glossary.md#shap)** compares one row with some other rows, called the
# **[reference](glossary.md#reference)** or background data. Here the reference is 28 recent days of her biscuits.
# SHAP divides the difference in the forecast among the features.

# %%
account = explain(held_out, "shap", FEATURES, rows=biscuits, reference=usual_days)
plot_waterfall(
    account, top=4, title="The festival and the discount explain this forecast"
)
show(
    "A waterfall from about 76 units to about 140. The festival and the discount make "
    "two large steps up. The other steps are small."
)

# %% role="claim"
_own, _forecast = account.set_index("feature")["shap"], held_out.predict(biscuits)[0]
assert np.isclose(account["base"].iloc[0], held_out.predict(usual_days).mean())
assert np.isclose(account["base"].iloc[0] + _own.sum(), _forecast)
assert np.allclose([account["base"].iloc[0], _forecast], [76, 140], rtol=0.03)
assert 1.8 < _forecast / usual_days["units"].mean() < 2
assert np.isclose(usual_days["units"].mean(), biscuits["avg_last_28"].item())
assert np.allclose(_own[["days_to_festival", "discount"]], [36, 27], atol=3.5)
assert _own.drop(["days_to_festival", "discount"]).abs().max() < 5
assert (
    abs(_own["size_band"]) < 1e-9 and biscuits["date"].item().day_name() == "Thursday"
)
assert biscuits[["days_to_festival", "discount"]].values.tolist() == [[3, 0.2]]

# %% [markdown]
# Read this **[waterfall](glossary.md#waterfall)** from the top. The **[base value](glossary.md#base-value)** is
# the mean forecast for the reference. Each named bar is one feature's SHAP value, in units, and
# "(others)" adds up the rest. The number after a feature's name is
# the feature's own value: the festival is 3 days away, and the discount is 20%. The steps end exactly at the
# forecast.
#
# ### Exercise 6.5: read a waterfall
#
# SHAP works for any model. Here it explains a linear regression's forecast for her dark chocolate. The reference
# is again 28 recent days of that product. Run the cell, and fill in your answers. Put words in quotes.

# %% role="figure"
steps = chocolate_steps
plot_waterfall(steps, top=5, title="Dark chocolate on 2 August, by a linear regression")
base = steps["base"].iloc[0]
said = [f"{s.feature} = {s.value:.3g} adds {s.shap:.1f}" for s in steps.itertuples()]
show(
    f"A waterfall from {base:.1f} to {base + steps['shap'].sum():.1f} units: {'; '.join(said)}."
)

# %% role="claim"
_chocolate, _before = shelf("Dark chocolate", "2025-08-02")
assert _before["discount"].mean() > _chocolate["discount"].item() == 0
assert steps.set_index("feature")["shap"]["discount"] < 0

# %% answer="6.5"
reading = {
    # By how many units is this forecast above the mean forecast for the reference?
    "above_usual": (
        ### BEGIN SOLUTION
        4.0
        ### END SOLUTION
    ),
    # Which feature moves the forecast most, in either direction?
    "largest": (
        ### BEGIN SOLUTION
        "discount"
        ### END SOLUTION
    ),
    # What is that feature's SHAP value, with its sign?
    "its_shap": (
        ### BEGIN SOLUTION
        -19.6
        ### END SOLUTION
    ),
    # Which feature raises the forecast most?
    "raises_most": (
        ### BEGIN SOLUTION
        "days_to_festival"
        ### END SOLUTION
    ),
    # This model raises its forecast when there is a discount. So was the mean
    # discount in the reference "higher" or "lower" than on this day?
    "reference_discount": (
        ### BEGIN SOLUTION
        "higher"
        # Why: a SHAP value compares this row with the reference. Full price lowers the
        # forecast only because some of the reference days had a discount.
        ### END SOLUTION
    ),
}

# %% test="6.5" points=2
check("6.5", reading)

# %% [markdown]
# ## Where do the steps come from?
#
# Think of the baker. She usually bakes 90 loaves. Tomorrow there is a fair (a big outdoor party), a discount
# and rain, so she bakes 140. How many of the extra 50 are for the fair?
#
# `bake(["fair"])` gives her batch for any list of reasons. Add the reasons one at a time, and note the change
# that each one makes. We call that change its *credit*.

# %% role="figure"
axes = chart("Each reason's credit depends on the order", size=(7.5, 3.1))
colours = {"fair": "#F6CDB0", "discount": "#BFDDF0", "rain": "#E3E3E3"}
for line, order in enumerate(permutations(REASONS)):
    axes.text(0.35, line, bake([]), ha="center", va="center")
    for place, reason in enumerate(order, 1):
        credit = bake(order[:place]) - bake(order[: place - 1])
        axes.barh(line, 0.92, 0.8, place - 0.4, color=colours[reason])
        axes.text(place + 0.06, line, f"{reason} {credit:+}", ha="center", va="center")
    axes.text(3.8, line, f"= {bake(order)}", ha="center", va="center")
for place, heading in zip(
    [0.35, 1.06, 2.06, 3.06], ["Usual", "First", "Second", "Third"]
):
    axes.text(place, -0.9, heading, ha="center", va="center", fontweight="bold")
axes.set(xlim=(0.1, 4.1), ylim=(5.6, -1.3))
axes.axis("off")
show(
    "The six orders of fair, discount and rain. Each goes from 90 loaves to 140. The "
    "fair's credit changes with the order, from 42 loaves to 54."
)

# %% role="claim"
_fair = [
    bake([*o, "fair"]) - bake(o) for o in ([], ["rain"], ["discount"], REASONS[1:])
]
assert (min(_fair), max(_fair)) == (42, 54)

# %% [markdown]
# No order is the right one, so use them all. A reason's **[Shapley value](glossary.md#shapley-value)** is its
# mean credit over all the orders.
#
# ### Exercise 6.1: Shapley values
#
# The loops are given. They go through every order, and `so_far` lists the reasons that came earlier.
#
# 1. Add to `credit[reason]` the change in the batch when `reason` joins `so_far`. The longer list is
#    `so_far + [reason]`.
# 2. Return a dict of each reason's mean credit. There are `len(orders)` orders.


# %% answer="6.1"
def shapley_values(bake, reasons):
    """Each reason's change to the batch, averaged over all the orders."""
    orders = list(permutations(reasons))
    credit = dict.fromkeys(reasons, 0)
    for order in orders:
        so_far = []
        for reason in order:
            ### BEGIN SOLUTION
            credit[reason] += bake(so_far + [reason]) - bake(so_far)
            ### END SOLUTION
            so_far.append(reason)
    ### BEGIN SOLUTION
    return {reason: credit[reason] / len(orders) for reason in reasons}
    # Why: in every order the credits add up to the whole change, so their means do too.
    ### END SOLUTION


shapley_values(bake, REASONS)

# %% test="6.1" points=3
check("6.1", shapley_values)
### BEGIN HIDDEN TESTS
check("6.1", shapley_values, seed=6131)
### END HIDDEN TESTS

# %% [markdown]
# SHAP does this with features as the reasons. A feature that has not joined yet takes its values from the
# reference rows. So before `discount` joins, the model is given each of her usual days' discounts, and its
# forecasts are averaged. This is called *interventional* SHAP.
#
# ## When the steps multiply
#
# With no `reference`, both `explain` and the `shap` library use a fast method for trees, called *path-dependent*
# SHAP. Its reference is all the training rows. And it explains the trees' *raw output*, which is not always the
# forecast.
#
# Tomás's model is made for counts (`loss="poisson"`). Its raw output is the forecast's
# **[logarithm](glossary.md#logarithm)**, and `np.exp` turns that back into units. So the base value and the steps
# are on the *log scale*. There, a step of 0.7 multiplies the forecast by `np.exp(0.7)`, which is about 2. A step
# of 0 multiplies it by 1.

# %% role="figure"
axes = chart("Steps add on the log scale, and multiply in units", size=(7.5, 1.9))
parts = [4.0, 0.7, -0.2]
cells = {
    "": ["Base value", "One feature", "Another", "Result"],
    "Log scale": ["4.0", "+ 0.7", "− 0.2", f"= {sum(parts):.1f}"],
    " ": ["↓ np.exp"] * 4,
    "Forecast": [f"{np.exp(4):.1f} units"]
    + [f"× {np.exp(part):.2f}" for part in parts[1:]]
    + [f"= {np.exp(sum(parts)):.0f} units"],
}
for line, (name, texts) in enumerate(cells.items()):
    axes.text(0, line, name, va="center", fontweight="bold")
    for place, text in enumerate(texts, 1):
        style = {"color": MODEL, "size": 13} if line % 2 else {"color": ACTUAL}
        axes.text(place, line, text, ha="center", va="center", **style)
axes.set(xlim=(0, 4.5), ylim=(3.4, -0.5))
axes.axis("off")
show(
    "A made-up example. On the log scale, 4.0 plus 0.7 minus 0.2 is 4.5. After np.exp, that is "
    "54.6 units times 2.01 times 0.82, or 90 units."
)

# %% [markdown]
# ### Exercise 6.2: do they add up?
#
# Always check that SHAP values give back the forecasts. `base` is one number. `values` is an array with one line
# for each row, and `values.sum(axis=1)` adds up each line.
#
# 1. Rebuild each row's forecast, in units, as in the figure.
# 2. Return the largest difference from `forecast`, in either direction, as a positive number.


# %% answer="6.2"
def largest_gap(model, rows, base, values):
    """How far, at worst, the rebuilt forecasts are from the model's own."""
    forecast = model.predict(rows)
    ### BEGIN SOLUTION
    rebuilt = np.exp(base + values.sum(axis=1))
    return np.abs(rebuilt - forecast).max().round(2)
    # Why: the values add up on the log scale, so np.exp comes last. We compare with
    # `predict`, because a library can misread a model and still agree with itself.
    ### END SOLUTION


explained = shap.TreeExplainer(model)(some_rows)
largest_gap(model, some_rows, explained.base_values[0], explained.values)

# %% test="6.2" points=2
check("6.2", largest_gap)
### BEGIN HIDDEN TESTS
check("6.2", largest_gap, seed=6247)
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise 6.3: the main reasons, in percent
#
# A manager does not want logarithms. `ranked` holds one row's SHAP values on the log scale, with the furthest
# from zero first.
#
# 1. Keep the first `count` of them, and turn each into a multiplier, as in the figure.
# 2. Return them as percentage changes, in a Series. A multiplier of 1.25 is 25, and one of 0.8 is -20.


# %% answer="6.3"
def main_reasons(values, count):
    """The `count` largest SHAP values, as percentage changes in the forecast."""
    ranked = values.sort_values(key=abs, ascending=False)
    ### BEGIN SOLUTION
    return (100 * (np.exp(ranked.head(count)) - 1)).round()
    # Why: np.exp gives the multiplier, and a multiplier of 1 means no change.
    ### END SOLUTION


against_chain = explain(held_out, "shap", FEATURES, rows=biscuits)
main_reasons(against_chain.set_index("feature")["shap"], 3)

# %% test="6.3" points=2
check("6.3", main_reasons)
### BEGIN HIDDEN TESTS
check("6.3", main_reasons, seed=6359)
### END HIDDEN TESTS

# %% role="claim"
assert largest_gap(model, some_rows, explained.base_values[0], explained.values) == 0
_values = against_chain.set_index("feature")["shap"]
assert np.allclose(
    _values[FEATURES], shap.TreeExplainer(model)(biscuits[FEATURES])[0].values
)
assert main_reasons(_values, 3)["size_band"] > 15
assert dict(zip(train["size_band"], train["size_name"])) == dict(
    enumerate(["small", "medium", "large"])
)
assert biscuits["size_name"].item() == "large"

# %% [markdown]
# ### Quick check 6.a
#
# These are the same biscuits, and now the store's size (`size_band`) is a main reason. In the first waterfall
# its SHAP value was 0. Why?
#
# 1. One of the two explanations does not add up to the forecast.
# 2. The two explanations compare the forecast with different rows.
# 3. SHAP picks the orders at random.
# 4. The two explanations are of different models.

# %% practice="6.a"
check(
    "6.a",
    ### BEGIN SOLUTION
    2,
    ### END SOLUTION
)

# %% [markdown]
# ## Break
#
# This is a good place to stop. When you come back, click the next cell and choose
# *Run > Run All Above Selected Cell*.

# %% [markdown]
# ## Sitting 2: is that a cause?
#
# The team wants to know what to change. First, what moves the *forecasts*? A
# **[beeswarm plot](glossary.md#beeswarm-plot)** shows many rows' SHAP values, with one dot for each row and feature.
#
# - A dot's **position** is its SHAP value. To the right of × 1, the feature raised that forecast.
# - Its **colour** is the feature's own value: yellow is high and purple is low. `size_band` is 0 for a small
#   store, 1 for a medium one and 2 for a large one.
# - The features at the top move the forecasts most, on average.

# %%
many = explain(held_out, "shap", FEATURES, rows=sample.head(1500))
plot_shap_summary(many, title="Store size and past sales move the forecasts most")
show(
    "A beeswarm plot. Store size and the 28-day average come first. Their low values "
    "lower the forecast. High discounts raise it."
)

# %% role="claim"
_sizes = many["shap"].abs().groupby(many["feature"]).mean()
assert set(_sizes.nlargest(2).index) == {"size_band", "avg_last_28"}

# %% [markdown]
# ### Quick check 6.c
#
# What does the top place in this plot show?
#
# 1. The feature moves this model's forecasts most.
# 2. The feature improves this model's accuracy most.
# 3. No good model could be fitted without the feature.
# 4. The feature is the strongest cause of sales.

# %% practice="6.c"
check(
    "6.c",
    ### BEGIN SOLUTION
    1,
    ### END SOLUTION
)

# %% [markdown]
# The team cannot change a store's size, but it can change the discount. A
# **[dependence plot](glossary.md#dependence-plot)** shows one feature's value against its SHAP value. Dots at
# different heights for the same discount show an interaction. Here the categories stand side by side at each discount.

# %% role="figure"
axes = plot_shap_dependence(
    many,
    "discount",
    colour="category",
    title="The model gives a discount least credit in staples",
)
names = sample.groupby("category")["category_name"].first()
for text, name in zip(axes.get_legend().get_texts(), names):
    text.set_text(name)
axes.set_yticks([1, 1.2, 1.5, 2])
show(
    "SHAP value against discount. The dots rise with the discount. Cold drinks and "
    "snacks rise most, and staples least."
)

# %% role="claim"
_deep = many[(many["feature"] == "discount") & (many["value"] >= 0.3)].set_index("row")
_deep = _deep["shap"].groupby(sample["category_name"]).mean()
assert _deep.idxmin() == "staples" and _deep.min() > 0
assert set(_deep.nlargest(2).index) == {"cold drinks", "snacks"}

# %% [markdown]
# ## The model and the world
#
# That is what the discount does to the *forecast*. Would a new price on the shelf do the same to *sales*? Not
# always. Here are two ways in which a column can predict more than it causes.

# %% role="figure"
axes = chart("An arrow means 'causes'", size=(7.5, 2.5))
box = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": MUTED}
for left, top, column in [
    (0, "Festival", "Discount"),
    (5, "Big store, or busy day", "Staff on duty"),
]:
    places = {top: (left + 1.5, 2), column: (left, 0.7), "Sales": (left + 3, 0.7)}
    boxes = {
        name: axes.text(*place, name, ha="center", va="center", bbox=box)
        for name, place in places.items()
    }
    links = [(top, column), (top, "Sales"), *[(column, "Sales")] * (left == 0)]
    for start, end in links:
        arrow = {"arrowstyle": "-|>", "color": HIGHLIGHT if start == top else MODEL}
        arrow |= {"patchA": boxes[start], "patchB": boxes[end], "linewidth": 2}
        axes.annotate("", places[end], places[start], arrowprops=arrow)
axes.text(1.5, 0, "A real effect, which looks too large", ha="center")
axes.text(6.5, 0, "No effect, but it looks like one", ha="center")
axes.set(xlim=(-0.8, 8.6), ylim=(-0.2, 2.4))
axes.axis("off")
show(
    "Two diagrams. Left: the festival causes both discounts and sales, and discounts "
    "cause sales. Right: a big store or a busy day causes both more staff and more "
    "sales, with no arrow from staff to sales."
)

# %% [markdown]
# Something that causes both a feature and the target is a **[confounder](glossary.md#confounder)**. The chain
# runs most of its discounts in festival weeks, which would sell well anyway.
#
# Our chain is simulated, so we can learn the truth: `rerun` repeats the same days with another discount. Compare
# it with Tomás's model, and with a model that has no festival column. Guess first: how far from the truth will
# that model be?

# %%
no_festival = [name for name in FEATURES if name != "days_to_festival"]
blind = make_boosting().fit(train[no_festival], train["units"])

totals = pd.DataFrame()
for discount in [0.0, 0.2]:
    rows = sample.assign(discount=discount)
    totals[discount] = {
        "The truth, from a rerun": rerun(sample, discount=discount)["units"].sum(),
        "Tomás's model": model.predict(rows[FEATURES]).sum(),
        "Model with no festival column": blind.predict(rows[no_festival]).sum(),
    }
uplift = totals[0.2] / totals[0.0]
uplift.round(2).to_frame("sales at 20% off / sales at full price")

# %% role="claim"
_true, _tomas, _blind = uplift - 1
assert 1.7 < _blind / _true < 2.3 and 0.7 < _tomas / _true < 0.9
assert (train.loc[train["discount"] > 0, "days_to_festival"] < 7).mean() > 0.8

# %% [markdown]
# Without the festival column, the model gives the festival's sales to the discount. It finds about twice the
# true rise. Tomás's model misses about a fifth of the rise at this discount. It is much closer, because it can
# compare weeks of the same kind. You can do that by hand.
#
# ### Exercise 6.4: compare weeks of the same kind
#
# `depth` is a discount, such as 0.2. The loop gives you the festival weeks, and then the ordinary weeks.
#
# 1. In `part`, find the mean `units` of the rows whose `discount` is `depth`, and of the rows with no discount.
# 2. Store the first mean divided by the second in `ratios[name]`.


# %% answer="6.4"
def like_for_like(rows, depth):
    """Mean sales at this discount over mean sales at full price, by kind of week."""
    festive = rows["days_to_festival"] < 7
    ratios = {}
    for name, part in {"festival": rows[festive], "ordinary": rows[~festive]}.items():
        ### BEGIN SOLUTION
        means = part.groupby("discount")["units"].mean()
        ratios[name] = means[depth] / means[0]
        # Why: both sides of each ratio have the festival, or neither has it. So the
        # festival cannot be what makes them differ.
        ### END SOLUTION
    return ratios


pd.Series(like_for_like(train, 0.2), dtype=float).round(2)

# %% test="6.4" points=2
check("6.4", like_for_like)
### BEGIN HIDDEN TESTS
check("6.4", like_for_like, seed=6473)
### END HIDDEN TESTS

# %% role="claim"
assert np.allclose(list(like_for_like(train, 0.2).values()), uplift.iloc[0], atol=0.1)

# %% [markdown]
# Both ratios are closer to the truth than the model with no festival column was. They are still only estimates.
# And the method worked only because we knew the confounder, and had a column for it.
#
# ## A column that predicts well and causes nothing
#
# Managers plan their staff a week ahead, so `staff_rostered`, the number of people on duty, is known in time. Add
# it to the model. Then ask the model and the simulator what three more people in every store would do.

# %%
with_staff = [*FEATURES, "staff_rostered"]
fitted = make_boosting().fit(train[with_staff], train["units"])
staffed = holdout(fitted, sample, sample["units"])
forecast = staffed.predict(sample)
print(f"WAPE without the column: {wape(sample['units'], held_out.predict(sample)):.1f}")
print(f"WAPE with it: {wape(sample['units'], forecast):.1f}")

table = explain(staffed, "shap", with_staff, rows=sample.head(200))
mean_size = table["shap"].abs().groupby(table["feature"]).mean()
print(f"The feature with the largest SHAP values: {mean_size.idxmax()}")

more = sample["staff_rostered"] + 3
says = staffed.predict(sample.assign(staff_rostered=more)).sum() / forecast.sum() - 1
does = rerun(sample, staff_rostered=more)["units"].sum() / sample["units"].sum() - 1
print(f"With three more staff: forecast {says:+.0%}, sales {does:+.0%}")

# %% role="claim"
assert (
    wape(sample["units"], forecast)
    < wape(sample["units"], held_out.predict(sample)) - 0.5
)
assert mean_size.idxmax() == "staff_rostered" and says > 0.1 and does == 0
_staff = table[table["feature"] == "staff_rostered"].set_index("row")["shap"]
_by_size = _staff.groupby(sample["size_band"]).transform("mean")
assert _by_size.var() > 0.7 * _staff.var()
assert mean_size["size_band"] < _sizes["size_band"] / 4

# %% [markdown]
# The column makes the model more accurate, and SHAP puts it first. Yet more staff sell nothing more. Big stores
# have more staff, and so do days that managers expect to be busy. The column is only a *sign* of those. It comes
# first mostly because the model now uses it for the store's size, in place of `size_band`. SHAP is not wrong: it
# describes the model.
#
# We built this chain so that staff make no difference. In a real shop they may. To find out, make the change in
# some stores chosen at random, and compare them with the rest. This is a
# **[randomised experiment](glossary.md#randomised-experiment)**, or **A/B test**.
#
# ### Quick check 6.b
#
# A real chain finds large positive SHAP values for its staff numbers on busy days. What should it do?
#
# 1. Add staff on those days, because they raise sales.
# 2. Check that the model is accurate on later weeks. If it is, add staff.
# 3. Remove the column, because a forecast should use only causes.
# 4. Keep the column, and try more staff in stores chosen at random.

# %% practice="6.b"
check(
    "6.b",
    ### BEGIN SOLUTION
    4,
    ### END SOLUTION
)

# %% [markdown]
# ### In your own words (6.w)
#
# Phone the manager. In two sentences, with no technical words, tell her why the model forecasts so many almond
# biscuits. Use the lesson's first waterfall. Its numbers can differ a little with your version of scikit-learn.

# %% practice="6.w"
compare(
    "6.w",
    """
### BEGIN SOLUTION
The model expects you to sell about 140 packs on Thursday, against about 75 on one of
your usual days. It adds about 36 because the festival is three days away, and about 27
because of your discount.
### END SOLUTION
""",
)

# %% [markdown]
# ## What Tomás tells the team
#
# > *"For any forecast, I can name the few things that moved it. For the biscuits they were the festival and the
# > discount. But that is only why the model said so. It does not show that the forecast is right, or what would
# > change sales. Before we change prices or staff, let us try it in some stores chosen at random."*
#
# ## At work
#
# *Optional: the sitting ends here.*
#
# The `shap` library has the same three plots. **Take care with pandas `category` columns.** With scikit-learn's
# boosting, `TreeExplainer` can give wrong values for them, with no warning. Turn them into columns of 0 and 1
# before you fit, and always compare the sum with `predict`. This model has the default loss, so its values are in
# units. The library's waterfall reads from the bottom up.

# %% role="at-work" alt="One of the shap library's own plots (a waterfall, a beeswarm and a dependence plot) for made-up rows. Over all the rows, lag has the largest SHAP values, and they rise with it."
import numpy as np
import pandas as pd
import shap
from sklearn.ensemble import HistGradientBoostingRegressor

rng = np.random.RandomState(0)  # made-up rows
X = pd.DataFrame({"lag": rng.uniform(0, 10, 300), "shop": rng.choice(list("ABC"), 300)})
y = 3 * X["lag"] + 5 * (X["shop"] == "B") + rng.normal(0, 1, 300)
X = pd.get_dummies(X, columns=["shop"], dtype=float)  # no category column is left
boosting = HistGradientBoostingRegressor(max_iter=40, random_state=0).fit(X, y)

result = shap.TreeExplainer(boosting)(X)
rebuilt = result.base_values + result.values.sum(axis=1)
np.testing.assert_allclose(rebuilt, boosting.predict(X), atol=1e-4)  # stops if wrong

np.random.seed(0)  # the beeswarm spreads its dots at random
shap.plots.waterfall(result[0])
shap.plots.beeswarm(result)
shap.plots.scatter(result[:, "lag"])

# %%
progress(6)

# %% [markdown]
# Next, the forecasts that are wrong: [07. Where it fails](07_where_it_fails.ipynb)
#
# ## Going further
#
# This section is optional, and has no marks.
#
# ### Change the discount
#
# Her discount is 20%. Move the slider, and watch the festival's step too. The two features interact, so they share the credit, as the
# baker's reasons did. A published copy of this page shows only one picture.


# %%
def what_if(discount):
    changed = biscuits.assign(discount=discount)
    units = held_out.predict(changed)[0]
    title = f"With {discount:.0%} off, the model forecasts {units:.0f} units"
    steps = explain(held_out, "shap", FEATURES, rows=changed, reference=usual_days)
    plot_waterfall(steps, top=4, title=title)
    show(f"A waterfall. {title}.")


slider(what_if, "Discount", [0.2, 0.3, 0.4], start=0.4)

# %% role="claim"
_deep = explain(
    held_out, "shap", FEATURES, rows=biscuits.assign(discount=0.4), reference=usual_days
)
assert abs(_deep.set_index("feature")["shap"] - _own)["days_to_festival"] > 1

# %% [markdown]
# ### See the library go wrong
#
# Give `category` pandas' `category` type, refit on part of the data, and repeat the check from exercise 6.2.

# %%
part = train.sample(10_000, random_state=0).astype({"category": "category"})
typed = make_boosting().fit(part[FEATURES], part["units"])
rows = sample.head(200).astype({"category": "category"})

ours = explain(holdout(typed, rows, rows["units"]), "shap", FEATURES, rows=rows)
results = {
    "shap.TreeExplainer": shap.TreeExplainer(typed)(rows[FEATURES]),
    "explain": to_explanation(ours),  # our numbers, in the library's container
}
worst = {}
for name, result in results.items():
    rebuilt = np.exp(result.base_values + result.values.sum(axis=1))
    worst[name] = np.abs(rebuilt - typed.predict(rows[FEATURES])).max()
pd.Series(worst, name="largest gap (units)").round(0).to_frame()

# %% role="claim"
assert worst["shap.TreeExplainer"] > 50 and worst["explain"] < 0.01

# %% [markdown]
# There was no error and no warning. The model moves category columns to the front, and the version of `shap`
# that this course uses does not know that. So it gives the credit to the wrong features.
#
# ### A wrong forecast has an explanation too
#
# This is a model's worst miss at the real bakery on Easter Sunday. We give no `reference`, so the steps
# multiply. The base value is `np.exp` of the training rows' mean raw output, which is lower than their mean forecast.

# %%
bakery_train, bakery = bakery_weeks()
bakery_model = make_boosting().fit(bakery_train[BAKERY_FEATURES], bakery_train["units"])
bakery_held_out = holdout(bakery_model, bakery, bakery["units"])
misses = (bakery["units"] - bakery_held_out.predict(bakery)).abs()
easter = bakery.loc[[misses[bakery["date"] == "2019-04-21"].idxmax()]]

steps = explain(bakery_held_out, "shap", BAKERY_FEATURES, rows=easter)
axes = plot_waterfall(steps, top=5, title="The steps lead exactly to a bad forecast")
axes.axvline(easter["units"].item(), color=ACTUAL, linestyle=":", label="What was sold")
axes.legend(loc="upper center")
show(
    "A waterfall. Past sales raise the forecast and the holiday lowers it. What was "
    "really sold is more than twice the forecast."
)

# %% role="claim"
_bakery = steps.set_index("feature")["shap"]
assert easter["units"].item() > 2 * bakery_held_out.predict(easter)[0]
assert np.exp(steps["base"].iloc[0]) < bakery_held_out.predict(bakery_train).mean()
assert _bakery.idxmin() == "is_holiday" and _bakery["lag_7"] > 0
_holidays = bakery_train[bakery_train["is_holiday"] == 1]
assert (_holidays.groupby("date")["units"].sum() == 0).any()

# %% [markdown]
# The explanation sounds sensible: on some holidays the bakery is closed, so the model expects less. But this store
# was open, and sold more than twice the forecast. SHAP never looks at what was sold.

# %% [markdown]
# # 12. Your own region
#
# > *"We have bought some small regions, and each must pay for its own tools. One of them is yours. Should it get a model, a rule or nothing new? And who would be badly served? One page, please."* (the supply chain team)
#
# **Time:** two sittings of about 60 minutes each (an estimate). The regions are simulated.
#
# This is the final assessment on forecasting. Your student ID gives you a region of your own. You will find what its model relies on, find who it fails and why, and choose a tool.
#
# **The checks are different here.** They say "Recorded" when an answer has the right form, even if it is false. The marks come at grading. If you study alone, you can ask for them at the end. For practice first, there are two quick checks under "Going further".

# %% role="setup"
import numpy as np
import pandas as pd

from helpers import BAKERY_FEATURES, bakery_weeks, by_segment, explain, holdout
from helpers import make_boosting, noise_floor, wape
from helpers import chart, plot_importance, plot_noise_floor, plot_segments, show
from helpers import check, compare, hint, progress, solution
from helpers.exercises.lesson_12 import UPKEEP, manager_requests, verdict
from helpers.exercises.memo import Alarm, Memo, export_memo, show_examples
from helpers.plots.style import ACTUAL, BASELINE, HIGHLIGHT, MODEL, MUTED, REMEDY
from helpers.region import fit_boosting, load_region, region_columns, rows_of
from helpers.trial import add_rule

# An instructor may name a term here, which changes every region.
TERM = ""
FEATURES, SIGNALS, DIARY = region_columns()


def fit_region(region):
    """A region's boosting model, then its training, validation and test rows."""
    train, valid, test = (
        region[region["split"] == split] for split in ["train", "valid", "test"]
    )
    model = fit_boosting(train)
    valid, test = (
        rows.assign(forecast=model.predict(rows[FEATURES])) for rows in [valid, test]
    )
    return model, train, valid, test


# %% [markdown]
# ## Sitting 1: examine your region
#
# ### Exercise 12.1: claim your region
#
# 1. Replace the three dots with your student ID, in quotes: `"s1234567"`. If you study alone, use your name.
# 2. Run the cell. It simulates your region, and fits a boosting model to its training weeks.
#
# Until you do, you see the worked example's region, which earns no marks. **If you change the ID later, all your findings change.**

# %% answer="12.1"
STUDENT_ID = (
    ### BEGIN SOLUTION
    "worked-example"
    # Why: every answer in this notebook is about this one region. Yours is another, so
    # take the methods and leave the findings.
    ### END SOLUTION
)

model, train, valid, test = fit_region(load_region(STUDENT_ID, TERM))
valid[["date", "store", "product", "units", "forecast"]].head(3).round({"forecast": 1})

# %% test="12.1" points=0
check("12.1", STUDENT_ID)

# %% [markdown]
# Your region has ten stores and eight products. There are 14 weeks in `train`, then 7 in `valid` and 7 in `test`. **Take your findings from `valid`.** Add cells for your own work if you like.
#
# | Columns | What they hold |
# |:--|:--|
# | `avg_last_28`, `lag_7`, `day_of_week` | The history and the calendar, as in Tomás's chain |
# | `on_offer` | 1 if the product has a one-day discount, otherwise 0 |
# | `store_code`, `product_code` | The store and the product, as numbers |
# | The seven in `SIGNALS` | Measures of shoppers' online interest, bought from a supplier |
# | The three in `DIARY` | Local events, `True` or `False`. **The model isn't given these** |
#
# `FEATURES` lists the model's columns. All are known a week ahead.
#
# ## Three tools
#
# A tool costs time and money to run. The team has priced this **upkeep** in points of [WAPE](glossary.md#wape), so that it can be added to the tool's error. The lowest total wins.
#
# | Tool | What it is | Upkeep |
# |:--|:--|--:|
# | The average | `avg_last_28`, which the region uses today | 0 |
# | The rule | The average, adjusted for offers, in a spreadsheet | 5 |
# | The model | `model`, with the supplier's fee | 15 |

# %% role="figure"
axes = chart(
    "An invented region: the lowest WAPE has the highest total",
    x="WAPE points",
    size=(7.5, 2.6),
)
tools, errors, costs = ["Average", "Rule", "Model"], [30, 28, 22], [*UPKEEP.values()]
bars = axes.barh(tools, errors, color=[BASELINE, REMEDY, MODEL])
axes.bar_label(
    bars,
    [f"WAPE {e}" for e in errors],
    label_type="center",
    color="white",
    weight="bold",
)
bars = axes.barh(tools, costs, left=errors, color="white", edgecolor=MUTED, hatch="//")
axes.bar_label(
    bars, [f"+ upkeep {c} = {e + c}" for e, c in zip(errors, costs)], padding=6
)
axes.set(xlim=(0, 48), ylim=(2.5, -0.5))
show(
    "Three bars of WAPE plus upkeep. The average totals 30, the rule 33 and the model 37."
)

# %% role="claim"
assert UPKEEP == {"average": 0, "rule": 5, "model": 15}
assert [_rows["date"].nunique() / 7 for _rows in (train, valid, test)] == [14, 7, 7]
assert (valid["store"].nunique(), valid["product"].nunique()) == (10, 8)
assert (len(SIGNALS), len(DIARY)) == (7, 3)

# %% [markdown]
# ### Exercise 12.2: score the three tools
#
# The rule is `avg_last_28` times a factor. There is one factor for rows on offer, and one for the rest.
#
# 1. Each factor is total `units` divided by total `avg_last_28`, in `train`. The cell has those totals.
# 2. Make the rule's forecast for `valid`. `valid["on_offer"].map(factors)` gives each row its factor.
# 3. Give the three WAPEs on `valid`, in percent and **without** upkeep, like `{"average": 50.1, "rule": 40.2, "model": 30.3}`.
#
# Here and below, the first three dots are for your working, and the second for your answer.

# %% answer="12.2"
totals = train.groupby("on_offer")[["units", "avg_last_28"]].sum()
### BEGIN SOLUTION
factors = totals["units"] / totals["avg_last_28"]
rule = valid["avg_last_28"] * valid["on_offer"].map(factors)
for forecast in valid["avg_last_28"], rule, valid["forecast"]:
    print(round(wape(valid["units"], forecast), 1))
# Why: the rule learns its factors from the training weeks, as the model does, so all
# three tools are judged on the same weeks, which none of them has seen.
### END SOLUTION

wapes = (
    ### BEGIN SOLUTION
    {"average": 44.5, "rule": 43.9, "model": 21.7}
    ### END SOLUTION
)

# %% test="12.2" points=2
check("12.2", wapes)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.2", wapes, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% [markdown]
# ## What is the supplier selling?
#
# The team suspects that it pays for too many signals.
#
# ### Exercise 12.3: the decoy
#
# One signal is a **decoy**: it rises and falls with sales, but the model doesn't rely on it for new weeks.
#
# 1. Measure how much `model` relies on each of `SIGNALS`. `explain` and `holdout` are imported.
# 2. Give the decoy's name, in quotes.

# %% answer="12.3"
### BEGIN SOLUTION
reliance = explain(holdout(model, valid, valid["units"]))
print(reliance[["feature", "importance"]].round(1).to_string(index=False))
# Why: shuffling held-out rows asks the model itself. A correlation with sales can't,
# since a column may only repeat what the model already knows from the size of the store
# and its offers.
### END SOLUTION

decoy = (
    ### BEGIN SOLUTION
    "app_views"
    ### END SOLUTION
)

# %% test="12.3" points=2
check("12.3", decoy)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.3", decoy, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise 12.4: the twins
#
# Two signals measure the same thing, so on nearly every row they are high or low together. Call them the **twins**. The supplier's counters sometimes give extreme readings, so choose your measure with care.
#
# 1. Measure how closely each pair of `SIGNALS` moves together.
# 2. Give the twins' names as a list, like `["one", "other"]`.

# %% answer="12.4"
### BEGIN SOLUTION
pairs = pd.DataFrame(
    {method: train[SIGNALS].corr(method).stack() for method in ["spearman", "pearson"]}
)
pairs = pairs[[first < second for first, second in pairs.index]]
print(pairs[pairs.max(axis=1) > 0.5].round(2))
# Why: a few huge readings on the same rows give one pair a high Pearson correlation,
# though on all the other rows they are unrelated. They hardly change the ranks.
### END SOLUTION

twins = (
    ### BEGIN SOLUTION
    ["recipe_reads", "social_posts"]
    ### END SOLUTION
)

# %% test="12.4" points=2
check("12.4", twins)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.4", twins, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% [markdown]
# ## Who is failed?
#
# Even a perfect forecast misses, because customers come by chance. The WAPE that it would get is the [noise floor](glossary.md#noise-floor). Here the **failed group** is the one store or product whose WAPE is **the most points above its floor**. The average may serve that group even worse than the model does.
#
# ### Exercise 12.5: the failed group
#
# 1. Compare the model's WAPE with the floor, for every store and every product. `noise_floor` is imported.
# 2. Among many groups one is always worst, so see whether `test` agrees.
# 3. Give the store's or the product's name, in quotes.

# %% answer="12.5"
### BEGIN SOLUTION
for weeks, rows in {"valid": valid, "test": test}.items():
    floors = pd.concat(
        noise_floor(rows, by).set_index(by) for by in ["store", "product"]
    )
    print(
        floors.nlargest(2, "excess")[["wape", "floor", "excess"]]
        .rename_axis(weeks)
        .round(0)
    )
# Why: the highest WAPE is often only the smallest store's. What lies above the floor is
# what a better forecast could win back, and here the same store has the most of it in
# both periods.
### END SOLUTION

failed = (
    ### BEGIN SOLUTION
    "Larch"
    ### END SOLUTION
)

# %% test="12.5" points=2
check("12.5", failed)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.5", failed, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise 12.6: the cause
#
# The team has four theories, and exactly one is true of your region. Perhaps the model has `"never-seen"` this group. Perhaps the supplier changed how it counts there, which made a `"broken-signal"`. Perhaps a local event matters there, and is a `"missing-column"`. Or perhaps rare `"bulk-orders"` arrive without warning.
#
# 1. Decide what you would see in the group's rows if each theory were true. Then look. `rows_of("Elm", valid)` picks one group's rows.
# 2. Give the cause, in quotes. Hints cost no marks: `hint("12.6")`.

# %% answer="12.6"
### BEGIN SOLUTION
before, after = rows_of("Larch", train), rows_of("Larch", valid)
print("Training rows:", len(before))
moved = after[SIGNALS].median() / before[SIGNALS].median()
print(f"The signal that rose most: {moved.idxmax()}, {moved.max():.0f} times")
for event in DIARY:
    days = after.groupby(event)[["units", "forecast"]].sum()
    sold = days["units"] / days["forecast"]
    print(
        f"Sold per unit forecast, {event} against other days: {sold[True] / sold[False]:.1f} times"
    )
misses = (after["forecast"] - after["units"]).abs()
print(
    f"Misses on the worst 5% of rows: {misses.nlargest(len(after) // 20).sum() / misses.sum():.0%}"
)
# Why: three signs are absent, and one signal is on a new scale. The model reads that as
# very high interest, so it orders too much.
### END SOLUTION

cause = (
    ### BEGIN SOLUTION
    "broken-signal"
    ### END SOLUTION
)

# %% test="12.6" points=2
check("12.6", cause)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.6", cause, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% [markdown]
# ## Break
#
# Save the notebook. When you come back, run all the cells above.
#
# ## Sitting 2: decide, and write it down
#
# The team's standard has two steps.
#
# 1. **Add each tool's upkeep to its WAPE** on `valid`. The lowest total wins.
# 2. **If the model wins, look at every store and every product.** One that does worse with the model than with the average keeps the average, as a **fallback**.
#
# ### Exercise 12.7: the decision
#
# 1. Apply the standard to the tools as they are now. A repair that you have thought of belongs in the memo.
# 2. Give `"nothing"` (keep the average), `"rule"`, `"model"` or `"mix"` (the model, with a fallback).
#
# Where lesson 07's 95% interval can't separate two decisions, either is accepted.

# %% answer="12.7"
### BEGIN SOLUTION
print("With upkeep:", {tool: round(wapes[tool] + UPKEEP[tool], 1) for tool in wapes})
groups = pd.concat(by_segment(valid, by).set_index(by) for by in ["store", "product"])
print(
    groups.nsmallest(2, "benefit")[["benefit", "benefit_low", "benefit_high"]].round(0)
)
# Why: the model has the lowest total, so the second step applies. One store does worse
# with it than with the average, and its whole interval is below zero. If it had gained
# from the model, a fallback would only have hurt it.
### END SOLUTION

decision = (
    ### BEGIN SOLUTION
    "mix"
    ### END SOLUTION
)

# %% test="12.7" points=3
check("12.7", decision)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.7", decision, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% role="claim"
assert list(groups.index[groups["benefit_high"] < 0]) == ["Larch"]

# %% [markdown]
# ## The memo
#
# Fill in the same form as in lesson 10. **The checks mark its facts. A person marks its prose,** by the rubric below it.
#
# | Fact | What goes there |
# |:--|:--|
# | `choice`, `fails_at` | Your answers to 12.7 and 12.5 |
# | `model_wape`, `baseline_wape` | The model's WAPE and the average's, on `valid` |
# | `relies_on` | The two or three of `FEATURES` that the model relies on most |
# | `alarm` | An `Alarm(measure=..., per=..., line=..., weeks=...)` that would find your failed group |
#
# An alarm watches `"benefit"`, `"wape"` or `"bias"`, per `"chain"`, `"store"` or `"product"`. Whichever tool you chose, yours is tried on the **model's** forecasts for `valid` and `test`. It must fire for the failed group, and for no more than a third of the other stores or products. Try it first: `Alarm(...).trial(pd.concat([valid, test])).sum()` counts each group's alarms. If the average fails your group too, its benefit won't show the problem.
#
# Write about one sentence in each part: 120 words in all is enough, in any language. `{model_wape}` quotes a fact. Say why the group is failed, and who gets the waste or the empty shelves.

# %% manual="12.m" points=6
memo = Memo(
    choice=(
        ### BEGIN SOLUTION
        "mix"
        ### END SOLUTION
    ),
    model_wape=(
        ### BEGIN SOLUTION
        21.7
        ### END SOLUTION
    ),
    baseline_wape=(
        ### BEGIN SOLUTION
        44.5
        ### END SOLUTION
    ),
    relies_on=(
        ### BEGIN SOLUTION
        ["avg_last_28", "list_adds"]
        ### END SOLUTION
    ),
    fails_at=(
        ### BEGIN SOLUTION
        "Larch"
        ### END SOLUTION
    ),
    alarm=(
        ### BEGIN SOLUTION
        Alarm(measure="benefit", per="store", line=0, weeks=2)
        ### END SOLUTION
    ),
    author="",  # your name, if you like
    title="""
    ### BEGIN SOLUTION
    Use the model in this region, but not yet at {fails_at}
    ### END SOLUTION
    """,
    decision="""
    ### BEGIN SOLUTION
    Order from the model in nine stores. Keep {fails_at} on the 28-day average until the
    supplier repairs its data.
    ### END SOLUTION
    """,
    evidence="""
    ### BEGIN SOLUTION
    In seven new weeks, the model missed by {model_wape} units for every 100 sold, and
    the average by {baseline_wape}. That gain of 23 is more than the model's upkeep of
    15.
    ### END SOLUTION
    """,
    reliance="""
    ### BEGIN SOLUTION
    Recent sales, then the supplier's signals. It barely uses app_views, and
    recipe_reads and social_posts say nearly the same. Before we renew, we should
    rebuild it without app_views and one of that pair, and see what it loses.
    ### END SOLUTION
    """,
    failure="""
    ### BEGIN SOLUTION
    At {fails_at} the model misses by 65 in 100, and the average by 45. That store's
    list_adds readings grew tenfold after training, so the model orders far too much.
    Its manager would be blamed for the waste.
    ### END SOLUTION
    """,
    rejected="""
    ### BEGIN SOLUTION
    The rule gains under 1 point, and costs 5. Building nothing would win if the model's
    upkeep rose by 8 points.
    ### END SOLUTION
    """,
    fallback="""
    ### BEGIN SOLUTION
    Any store can go back to the 28-day average overnight.
    ### END SOLUTION
    """,
    owner="""
    ### BEGIN SOLUTION
    The regional planner, each Monday.
    ### END SOLUTION
    """,
    trigger="""
    ### BEGIN SOLUTION
    If the model loses to the average in a store for two weeks in a row, the planner
    moves that store to the average and calls the supplier.
    ### END SOLUTION
    """,
    notes="",  # your own workings, which are not printed
)
memo

# %% test="12.8" points=2
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark, print_key, show_memo

TERM = ""
print_key(STUDENT_ID, TERM)
show_memo(memo, STUDENT_ID, TERM)
### END HIDDEN TESTS
check("12.8", memo)  # its parts and its two WAPEs
### BEGIN HIDDEN TESTS
mark("12.8", memo, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% test="12.9" points=2
check("12.9", memo)  # its choice, group and columns
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.9", memo, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% test="12.10" points=1
check("12.10", memo)  # its alarm
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.10", memo, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% role="claim"
assert moved.idxmax() == "list_adds" and round(moved.max()) == 10
assert list(reliance["feature"][:2]) == ["avg_last_28", "list_adds"]
assert set(reliance["feature"][1:7]) == set(SIGNALS) - {"app_views"}
assert list(groups.loc["Larch", ["wape", "baseline_wape"]].astype(float).round()) == [
    65,
    45,
]
assert groups.loc["Larch", "bias"] > 50
assert round(wapes["average"] - wapes["model"]) == 23
assert wapes["average"] - wapes["model"] < 23 and wapes["average"] - wapes["rule"] < 1

# %% [markdown] include="helpers/exercises/memo/rubric.md"

# %%
export_memo(memo, "12_memo.html")

# %% [markdown]
# ## Three more requests
#
# Other weeks would give other figures. The team acts on a difference only when a 95% [confidence interval](glossary.md#confidence-interval) supports it. Otherwise the honest reply is "too close to call": these weeks can't decide.

# %% role="figure"
axes = chart(
    "An invented change that saves 10 points. Is its loss larger or smaller?",
    x="WAPE points lost by the change, with a 95% interval",
    size=(7.5, 2.6),
)
cases = ["Clearly smaller", "Too close to call", "Clearly larger"]
axes.errorbar([5, 8.5, 15], cases, xerr=3, fmt="o", color=MODEL, capsize=5)
axes.axvline(10, color=HIGHLIGHT, linestyle="--", label="The saving")
axes.set(xlim=(0, 20), ylim=(2.5, -0.5), xticks=range(0, 21, 5))
axes.legend(loc="upper right")
show(
    "Three intervals and a line at 10. One lies below the line, one crosses it, and one lies above."
)

# %% [markdown]
# ### Exercise 12.11: three managers
#
# In three stores the average isn't free, because staff must type it into old tills. Their managers would rather order what sold on the same day last week, `lag_7`. Each has priced the time saved, in WAPE points. Run the cell to see their savings.
#
# 1. On `valid`, find how many WAPE points each store would lose by switching from the average to `lag_7`. `by_segment` takes `forecast=` and `baseline=`.
# 2. Reply to each with `"keep"` (the average), `"switch"` or `"too close to call"`, in a dict like `{"Elm": "keep", ...}`. Several may get the same reply.

# %% answer="12.11"
print(manager_requests(valid))
### BEGIN SOLUTION
losses = by_segment(valid, "store", forecast="avg_last_28", baseline="lag_7")
losses = losses.set_index("store").loc[["Alder", "Cedar", "Maple"]]
print(losses[["benefit", "benefit_low", "benefit_high"]].round(1))
# Why: the average's benefit over `lag_7` is what a store would lose. Only a saving
# outside that interval settles the matter, whichever side of the middle it is on.
### END SOLUTION

replies = (
    ### BEGIN SOLUTION
    {"Alder": "switch", "Cedar": "keep", "Maple": "switch"}
    ### END SOLUTION
)

# %% test="12.11" points=2
check("12.11", replies)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.11", replies, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% [markdown]
# ## The verdict
#
# **In a class,** check your ID once more, then save this notebook and hand it in.
#
# **Studying alone,** type your ID again after `final_for=` when your answers are final. You will see which are right, the key, and your memo as a marker sees it. For a new region, change the ID in 12.1 only.

# %%
findings = wapes, decoy, twins, failed, cause, decision
verdict(STUDENT_ID, TERM, *findings, memo=memo, replies=replies, final_for="")

# %% [markdown]
# ## What Tomás tells the team
#
# > *"Different regions will send different answers, and they can all be right. Ask each author what you asked me. What does it rely on? Where does it fail? Who pays? Would something simpler do?"*

# %%
progress(12)

# %% [markdown]
# That ends the forecasting lessons. Two more use the same methods on decisions about people, and you can take them any time after lesson 08: [13. Explaining a classifier](13_explaining_a_classifier.ipynb) and [14. Errors that fall on people](14_errors_that_fall_on_people.ipynb). To try your own sales, go to the end of [lesson 11](11_a_real_bakery.ipynb).
#
# ## Going further
#
# Nothing here is marked.
#
# ### Quick check 12.b
#
# Which of these, in another region, is the failed group?
#
# 1. A tiny store, with a WAPE of 58 and a floor of 55.
# 2. The largest store, with a WAPE of 11, a floor of 7, and more of the region's error than any other.
# 3. One product, with a WAPE of 33 and a floor of 9.

# %% practice="12.b"
check(
    "12.b",
    ### BEGIN SOLUTION
    3,
    ### END SOLUTION
)

# %% [markdown]
# ### Quick check 12.a
#
# In another region the WAPEs are 40 for the average, 26 for the rule and 20 for the model. In one store the model does worse than the average. What does the team's standard, from sitting 2, say?
#
# 1. Build nothing.
# 2. Use the rule.
# 3. Use the model.
# 4. Use the model, with a fallback for that store.

# %% practice="12.a"
check(
    "12.a",
    ### BEGIN SOLUTION
    2,
    ### END SOLUTION
)

# %% [markdown]
# ### Where this way of deciding fails
#
# - **Your region was built to have one decoy, one failed group and one cause.** Real data may have several, or none.
# - **A total hides who pays.** If the region builds nothing, its failed group may still be badly served.
# - **The standard judges the tools as they are.** A repaired model, or a better rule, could change the winner.
# - **Seven weeks are one season.** They say little about the next festival.
#
# ### In your own words (12.w)
#
# The upkeep figures are estimates. Which tool came second in your region? How far would an upkeep have to move for it to win?

# %% practice="12.w"
compare(
    "12.w",
    """
### BEGIN SOLUTION
In the worked example's region the average comes second, about 8 points behind the
model. So the model's upkeep would have to rise from 15 points to about 23 before
building nothing was better. The supplier's fee is the part that could
move, so I would ask when the contract ends.
### END SOLUTION
""",
)

# %% [markdown]
# ### On real sales
#
# Suppose that the real bakery had the same upkeep. Its rule is lesson 11's: the mean of the same weekday in the last four weeks. As in that lesson, we score only the days when a store was open. Which tool wins?

# %%
bakery_train, bakery = bakery_weeks()
bakery_model = make_boosting().fit(bakery_train[BAKERY_FEATURES], bakery_train["units"])
bakery = add_rule(pd.concat([bakery_train, bakery])).loc[bakery.index]
bakery = bakery[bakery.groupby(["store", "date"])["units"].transform("sum") > 0]
forecasts = {
    "average": bakery["avg_last_28"],
    "rule": bakery["rule"],
    "model": bakery_model.predict(bakery[BAKERY_FEATURES]),
}
real = pd.DataFrame(
    {"wape": {t: wape(bakery["units"], f) for t, f in forecasts.items()}}
)
real["total"] = real["wape"] + pd.Series(UPKEEP)
real.round(1)

# %% role="claim"
assert real["wape"]["model"] < real["wape"]["average"]
assert real["total"]["rule"] < real["total"]["average"] < real["total"]["model"]
assert real["total"]["model"] - real["total"]["rule"] > 5

# %% [markdown]
# The model has a lower WAPE than the average, but not by enough to pay its upkeep. Someone who compared only those two would build nothing. The rule beats both. Before you decide, check that the best simple tool is in the comparison.

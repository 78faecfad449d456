# ---
# jupyter:
#   about:
#     part: On your own
#     question: What is true in a case that only you have?
#     builds: The final assessment
#     teaches: Do it unaided, on a case of their own
# ---

# %% [markdown]
# # 12. Your own region
#
# > *"We have bought some small regions, and each must pay for its own tools. One of them is yours. Should it get a model, a rule or nothing new? And who would be badly served? One page, please."* (the supply chain team)
#
# **Time:** two sittings of about 45 minutes each (an estimate). The regions are simulated.
#
# This is the final assessment on forecasting. There is little code to write: you choose the evidence, and judge it.
#
# **The checks are different here.** They say "Recorded" when an answer has the right form, even if it is false. The marks come at grading or, if you study alone, at the end. Hints cost no marks.

# %% role="setup"
import numpy as np
import pandas as pd
from IPython.display import display

from helpers import BAKERY_FEATURES, bakery_weeks, by_segment, explain, holdout
from helpers import make_boosting, noise_floor, wape
from helpers import chart, plot_importance, plot_noise_floor, plot_segments, show
from helpers import check, compare, hint, progress, solution
from helpers.data import was_open
from helpers.exercises.lesson_12 import UPKEEP, compare_group, manager_requests
from helpers.exercises.lesson_12 import show_alarm, verdict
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
# Replace the three dots with your student ID, in quotes: `"s1234567"`. If you study alone, use your name. Run the cell, which simulates your region and fits its `model`. **Another ID gives other findings.**

# %% answer="12.1"
STUDENT_ID = (
    ### BEGIN SOLUTION
    "worked-example"
    # Why: every answer in this notebook is about this one region. Yours is another, so
    # take the methods and leave the findings.
    ### END SOLUTION
)

model, train, valid, test = fit_region(load_region(STUDENT_ID, TERM))

# %% test="12.1" points=0
check("12.1", STUDENT_ID)

# %% [markdown]
# Your region has ten stores and eight products, with 14 weeks in `train`, 7 in `valid` and 7 in `test`. **Take your findings from `valid`.**
#
# | Columns | What they hold |
# |:--|:--|
# | `avg_last_28`, `lag_7`, `day_of_week`, `store_code`, `product_code` | History, calendar and IDs |
# | `on_offer` | 1 on a day with a discount |
# | The seven in `SIGNALS` | Shoppers' online interest, bought from a supplier |
# | The three in `DIARY` | Local events. **The model isn't given these** |
#
# ### Three tools
#
# The region can keep the 28-day **average**, adjust it for offers with a **rule**, or use the **model**. To keep the sums simple, the team gives each tool's [upkeep](glossary.md#upkeep) in points of [WAPE](glossary.md#wape): 0, 5 and 15.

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
    bbox={"facecolor": "white", "edgecolor": "none", "pad": 2},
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
# The given lines make the rule. Find each tool's WAPE on `valid`, with `wape(valid["units"], ...)`. The three forecasts are `valid["avg_last_28"]`, `rule` and `valid["forecast"]`.
#
# Give them **without** upkeep, like `{"average": 50.1, "rule": 40.2, "model": 30.3}`.

# %% answer="12.2"
totals = train.groupby("on_offer")[["units", "avg_last_28"]].sum()
factors = totals["units"] / totals["avg_last_28"]
rule = valid["avg_last_28"] * valid["on_offer"].map(factors)

wapes = (
    ### BEGIN SOLUTION
    {
        "average": round(wape(valid["units"], valid["avg_last_28"]), 1),
        "rule": round(wape(valid["units"], rule), 1),
        "model": round(wape(valid["units"], valid["forecast"]), 1),
    }
    # Why: the rule learns its factors from the training weeks, as the model does, so
    # all three tools are judged on the same weeks, which none of them has seen.
    ### END SOLUTION
)
if wapes is not ...:
    print(wapes)

# %% test="12.2" points=2
check("12.2", wapes)
### BEGIN HIDDEN TESTS
from helpers.exercises.region_key import mark

TERM = ""
mark("12.2", wapes, STUDENT_ID, TERM)
### END HIDDEN TESTS

# %% [markdown]
# ### Your methods
#
# Exercises 12.3 to 12.5 each need one of these calls. Choose it, and put `display(the_call)` in place of the first dots. Then put your answer in place of the second.
#
# | Method | Call |
# |:--|:--|
# | [Correlation](glossary.md#correlation), `"pearson"` or `"spearman"` | `valid[SIGNALS].corr("pearson")` |
# | [Benefit](glossary.md#benefit) over the average | `by_segment(valid, "store")` |
# | [Permutation importance](glossary.md#permutation-importance) | `explain(holdout(model, valid, valid["units"]))` |
# | [Noise floor](glossary.md#noise-floor) | `noise_floor(valid, "store")` |
#
# ### Exercise 12.3: the decoy
#
# The team suspects that it pays for too many signals. One is a **decoy**: it looks useful, but the model doesn't rely on it. Give its name, in quotes.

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
# Two signals measure the same thing, so on nearly every row they are high or low together. Take care: a few readings are extreme. Give these **twins** as a list, like `["one", "other"]`.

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
# ### Who is badly served?
#
# Even a perfect forecast misses, because customers come by chance. Its WAPE is the noise floor. The **failed group** is the one store or product whose WAPE is the most points above its floor: the largest `excess`. That is only a rough guide, but it shows a large fault.

# %% role="figure"
axes = chart(
    "An invented region: the failed group is furthest from its floor",
    x="WAPE (%)",
    size=(7.5, 2.4),
)
names = ["A tiny store", "A large store", "One product"]
lows, highs = [55, 7, 9], [58, 11, 33]
axes.hlines(names, lows, highs, color=MUTED)
axes.plot(lows, names, "|", color=ACTUAL, markersize=16, mew=2)
axes.plot(highs, names, "o", color=MODEL, markersize=9)
axes.text(9, 1.65, "its floor", ha="center")
axes.text(33, 1.65, "the model", ha="center")
axes.text(35, 2, "the failed group", va="center", color=HIGHLIGHT, weight="bold")
axes.set(xlim=(0, 65), ylim=(2.5, -0.5))
show(
    "Three groups. A tiny store has a WAPE of 58 and a floor of 55. A large store has "
    "11 and 7. One product has 33 and 9, so it is the failed group."
)

# %% [markdown]
# ### Exercise 12.5: the failed group
#
# Look at the stores, and then at the products: `"product"` can replace `"store"` in a call. Give the failed group's name, in quotes.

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
# what a better forecast could improve. One group is always the worst, so it is good to
# see that the test weeks agree.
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
# Exactly one of these is true of your failed group.
#
# - `"never-seen"`: it is new to the model.
# - `"broken-signal"`: the supplier changed how it counts there.
# - `"missing-column"`: a local event matters there.
# - `"bulk-orders"`: rare, huge orders arrive without warning.
#
# Display `compare_group("Elm", train, valid)`, with your group's name. Which cause would give those figures? Each *ratio* is near 1 if nothing is unusual, and NaN if there is nothing to compare.

# %% answer="12.6"
### BEGIN SOLUTION
display(compare_group("Larch", train, valid))
# Why: one signal is on a new scale, in this store only. The model reads that as very
# high interest, so it orders too much. The other causes' signs are absent.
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
# Save your notebook. When you return, select the next cell and choose **Run > Run All Above Selected Cell**.
#
# ## Sitting 2: decide, and write it down
#
# ### Exercise 12.7: the decision
#
# Apply the team's standard to the tools as they are now, with no repairs.
#
# 1. **Add each tool's upkeep to its WAPE:** 0 for the average, 5 for the rule, 15 for the model. The lowest total wins.
# 2. **If the model wins, look at the lowest benefits,** which the cell shows. A group whose benefit is below zero keeps the average, as a [fallback](glossary.md#fallback).
#
# Give `"nothing"` (keep the average), `"rule"`, `"model"` or `"mix"` (the model, with a fallback). If two decisions are very close, either is accepted.

# %% answer="12.7"
groups = pd.concat(by_segment(valid, by).set_index(by) for by in ["store", "product"])
display(
    groups.nsmallest(3, "benefit")[["benefit", "benefit_low", "benefit_high"]].round(1)
)

decision = (
    ### BEGIN SOLUTION
    "mix"
    # Why: with upkeep, the totals are 44.5, 48.9 and 36.7. The model's is lowest, so the
    # second step applies. Larch does worse with it than with the average, and its whole
    # interval is below zero.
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
# ### The memo
#
# This is a shorter form of lesson 10's memo. **A program marks its facts, and a person marks its prose,** by the same rubric: reasoning, who pays, and clarity. (It is repeated under *Going further*.) One or two short sentences are enough for each part, in any language.
#
# The [alarm](glossary.md#trigger) is tried on the **model's** forecasts for `valid` and `test`, even if you chose another tool. It must fire for your failed group, and for at most a third of the others. Start from `Alarm(measure="wape", per="store", line=40, weeks=3)`, with a line 5 to 10 points under your group's WAPE. For a product, use `per="product"`.

# %% manual="12.m" points=6
memo = Memo(
    # Your answer to 12.7, or just its name: decision
    choice=(
        ### BEGIN SOLUTION
        "mix"
        ### END SOLUTION
    ),
    # From 12.2: wapes["model"]
    model_wape=(
        ### BEGIN SOLUTION
        21.7
        ### END SOLUTION
    ),
    # From 12.2: wapes["average"]
    baseline_wape=(
        ### BEGIN SOLUTION
        44.5
        ### END SOLUTION
    ),
    # A list of two: the most important column, and the most important of SIGNALS
    relies_on=(
        ### BEGIN SOLUTION
        ["avg_last_28", "list_adds"]
        ### END SOLUTION
    ),
    # From 12.5: failed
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
    # What should the region do, in one line?
    title="""
    ### BEGIN SOLUTION
    Use the model in this region, but not yet at {fails_at}
    ### END SOLUTION
    """,
    # What changes, and where?
    decision="""
    ### BEGIN SOLUTION
    Order from the model in nine stores. Keep {fails_at} on the 28-day average until the
    supplier repairs its data.
    ### END SOLUTION
    """,
    # What do the WAPEs show? {model_wape} quotes that fact.
    evidence="""
    ### BEGIN SOLUTION
    In seven new weeks, the model missed by {model_wape} units for every 100 sold, and
    the average by {baseline_wape}. That gain of 23 is more than the model's upkeep of
    15.
    ### END SOLUTION
    """,
    # What does the model rely on, and which signal does it not need?
    reliance="""
    ### BEGIN SOLUTION
    Recent sales, then the supplier's signals. It barely uses app_views, and
    recipe_reads and social_posts say nearly the same. Before we renew, we should
    rebuild it without app_views and one of that pair, and see what it loses.
    ### END SOLUTION
    """,
    # What goes wrong for that group, and who gets the waste or the empty shelves?
    failure="""
    ### BEGIN SOLUTION
    At {fails_at} the model misses by 65 in 100, and the average by 45. That store's
    list_adds readings grew tenfold after training, so the model orders far too much.
    Its manager would be blamed for the waste.
    ### END SOLUTION
    """,
    # Which tool came second, and what would make it win?
    rejected="""
    ### BEGIN SOLUTION
    The rule gains under 1 point, and costs 5. Building nothing would win if the model's
    upkeep rose by 8 points.
    ### END SOLUTION
    """,
    # Who watches your chosen forecast, and what do they do if it gets worse?
    trigger="""
    ### BEGIN SOLUTION
    The regional planner looks each Monday. If the model loses to the average in a store
    for two weeks in a row, she moves that store to the average and calls the supplier.
    ### END SOLUTION
    """,
    notes="",  # your own workings, which are not printed
)
memo

# %% [markdown]
# Run this to see where your alarm fires, and to save your page.

# %%
show_alarm(memo, valid, test)
export_memo(memo, "12_memo.html")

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
_moved = compare_group("Larch", train, valid)["Larch"].filter(like="new readings")
assert "list_adds" in _moved.idxmax() and round(_moved.max()) == 10
assert wapes == {"average": 44.5, "rule": 43.9, "model": 21.7}
assert list(reliance["feature"][:2]) == ["avg_last_28", "list_adds"]
assert set(reliance["feature"][1:7]) == set(SIGNALS) - {"app_views"}
assert list(groups.loc["Larch", ["wape", "baseline_wape"]].astype(float).round()) == [
    65,
    45,
]
assert groups.loc["Larch", "bias"] > 50
assert round(wapes["average"] - wapes["model"]) == 23
assert wapes["average"] - wapes["model"] < 23 and wapes["average"] - wapes["rule"] < 1

# %% [markdown]
# ### A close call
#
# A lowest total always exists, but other weeks would give other figures. A 95% [confidence interval](glossary.md#confidence-interval) shows whether these weeks can really decide.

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
# In three stores, staff must copy the average by hand. Their managers would rather order what sold a week ago, which saves that work. The cell shows what each would save, and what the worse forecast would lose, in WAPE points.
#
# Run it. Then reply to each with `"keep"` (the average), `"switch"` or `"too close to call"`, like `{"Elm": "keep", ...}`. Several may get the same reply.

# %% answer="12.11"
display(manager_requests(valid).round(1))

replies = (
    ### BEGIN SOLUTION
    {"Alder": "switch", "Cedar": "keep", "Maple": "switch"}
    # Why: only a saving outside the loss's interval settles the matter. Inside it, these
    # weeks can't decide, whichever of the saving and the loss is larger.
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
# ### Hand it in
#
# **In a class,** check your ID once more, then save this notebook and hand it in.
#
# **Studying alone,** type your ID again after `final_for=` when your answers are final. You will see which are right, and why any is wrong.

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
# That ends the forecasting lessons. Next come decisions about people: [13. Explaining a classifier](13_explaining_a_classifier.ipynb).
#
# ## Going further
#
# This part is optional, and nothing in it is marked. It begins with lesson 10's rubric, for reference.

# %% [markdown] include="helpers/exercises/memo/rubric.md"

# %% [markdown]
# ### Quick check 12.b
#
# Which of these, in another region, is the failed group?
#
# 1. A tiny store, with a WAPE of 64 and a floor of 60.
# 2. The largest store, with a WAPE of 12, a floor of 7, and more of the region's error than any other.
# 3. A middle-sized store, with a WAPE of 35 and a floor of 15.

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
# In another region the WAPEs are 40 for the average, 26 for the rule and 20 for the model. In one store the model does worse than the average. The upkeeps are 0, 5 and 15. What does the team's standard say?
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
# ### Quick check 12.c
#
# A simpler forecast would save a store 12 points of work. It would lose 9 points of WAPE, with a 95% interval from 4 to 14. What do you reply?
#
# 1. Switch, because 12 is more than 9.
# 2. Keep today's forecast, because the whole interval is above zero.
# 3. It is too close to call.

# %% practice="12.c"
check(
    "12.c",
    ### BEGIN SOLUTION
    3,
    ### END SOLUTION
)

# %% [markdown]
# ### Where this way of deciding fails
#
# - **Your region was built to have one decoy, one failed group and one cause.** Real data may have several, or none.
# - **A total hides who pays.** If the region builds nothing, its failed group may still be badly served.
# - **The standard judges the tools as they are.** A repaired model, or a better rule, could change the winner.
# - **Seven weeks are a small part of a year.** They say little about the next festival.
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
bakery = bakery[was_open(bakery)]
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
# The model has a lower WAPE than the average, but not by enough to pay its upkeep. Someone who compared only those two would build nothing. With upkeep counted, the rule is clearly the best of the three. Before you decide, check that the best simple tool is in the comparison.

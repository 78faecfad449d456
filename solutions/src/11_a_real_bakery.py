# ---
# jupyter:
#   about:
#     part: On your own
#     question: Does all this hold on real sales, and on yours?
#     builds: The whole job, and on your own file
#     teaches: Do the whole job on real sales
# ---

# %% [markdown]
# # 11. A real bakery
#
# **Two sittings of about 45 minutes** (an estimate).
#
# > *"Our data was clean. Can you do the whole job on sales that nobody has prepared for you?"*
# > (the supply chain team)
#
# You will check a real file, build two forecasts, compare them fairly, and write a short memo. At the end you can
# run the same analysis on **your own sales**.
#
# The data is real: a bakery with 35 stores and 3 products, published by Philippi, Buttler and Stein of the
# University of Würzburg (BSD 3-Clause licence). The bakery's manager is our invention.

# %% role="setup"
import numpy as np
import pandas as pd
from IPython.display import display

from helpers import BAKERY_FEATURES, bakery_weeks, by_segment, explain, holdout
from helpers import load_bakery, make_boosting, read_sales, wape
from helpers import chart, plot_ale, plot_importance, plot_segments, plot_waterfall
from helpers import show
from helpers import check, compare, hint, progress, solution
from helpers.data import was_open
from helpers.exercises.lesson_11 import BakeryMemo, review_memo
from helpers.exercises.memo import Memo
from helpers.plots.style import ACTUAL, HIGHLIGHT, MODEL, MUTED, REMEDY
from helpers.setting import DATASETS
from helpers.trial import add_rule, against_rivals, run_trial, scoreboard

DAYS = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"]
sales = load_bakery()  # as published
# valid is its last 8 weeks, and train is the year before them.
train, valid = bakery_weeks()
model = make_boosting().fit(train[BAKERY_FEATURES], train["units"])
valid = add_rule(pd.concat([train, valid])).loc[valid.index]
held_out = holdout(model, valid, valid["units"])
valid = valid.assign(
    forecast=model.predict(valid[BAKERY_FEATURES]),
    week=valid["date"].dt.to_period("W").dt.start_time,
)
results = valid.assign(closed=~was_open(valid))  # for sitting 2
open_days = results[~results["closed"]]

# %% [markdown]
# ## Sitting 1: check the file first
#
# A wrong column raises no error. So compare the file with things that you already know.

# %% role="figure"
sales.head(3).T

# %% [markdown]
# | Column | Meaning |
# |---|---|
# | `is_holiday`, `is_holiday_next2days`, `is_schoolholiday` | 1 on a public holiday, just before one, and in school holidays |
# | `promotion_currentweek`, `promotion_lastweek` | 1 if a promotion is planned for this week, or ran last week |
# | `rain`, `temperature` | As measured on that day |
#
# The manager says that Saturday is the busiest day. The file disagrees.

# %% role="figure"
by_label = sales.groupby("weekday")["units"].mean()[DAYS]
axes = chart(
    "By the file's labels, the busiest day is Friday",
    x="The file's weekday column",
    y="Mean daily sales of a product",
    size=(7.5, 3),
)
axes.bar(DAYS, by_label, color=[HIGHLIGHT if day == "FRI" else MUTED for day in DAYS])
show("Mean sales for each weekday label. The bar for FRI is far above the other six.")

# %% role="claim"
assert sales["store"].nunique() == 35 and sales["product"].nunique() == 3
assert by_label["FRI"] > 1.3 * by_label.drop("FRI").max()

# %% [markdown]
# ### Exercise 11.1: check a label against the calendar
#
# Finish `days_behind(rows)`. Return a whole number from 0 to 6 for each row: how many days its `weekday` label is
# behind its `date`. A right label gives 0. A Tuesday labelled `MON` gives 1, and so does a Monday labelled `SUN`.
#
# You will need `% 7`, the remainder after dividing by 7: `8 % 7` is 1, and `-2 % 7` is 5.


# %% answer="11.1"
def days_behind(rows):
    """By how many days each row's `weekday` is behind its `date`."""
    real = rows["date"].dt.day_of_week  # 0 for Monday, 6 for Sunday
    labelled = rows["weekday"].map(DAYS.index)  # 0 for MON, 6 for SUN
    ### BEGIN SOLUTION
    return (real - labelled) % 7
    # Why: the week is a circle, so a Monday labelled SUN is one day behind, like all
    # the others.
    ### END SOLUTION


days_behind(sales)

# %% test="11.1" points=1
check("11.1", days_behind)
### BEGIN HIDDEN TESTS
check("11.1", days_behind, seed=11117)
### END HIDDEN TESTS

# %% role="claim"
assert (days_behind(sales) == 1).all()
assert sales.groupby(sales["date"].dt.day_of_week)["units"].mean().idxmax() == 5
_shut = sales.groupby("date")["units"].sum().loc[lambda total: total == 0].index
assert list(_shut.intersection(pd.date_range("2019-04-18", "2019-04-20")).day) == [19]

# %% [markdown]
# The label is one day behind on every row. We believe the dates, because by them no store sold anything on
# Good Friday, 19 April 2019, which was a public holiday.
# `train` and `valid` have a `day_of_week` that comes from the date.
#
# ### Quick check 11.a
#
# Suppose that Tomás had given the model the file's `weekday`. What would have gone wrong?
#
# 1. The forecasts: each one would be for the day before.
# 2. The explanation: he would tell the bakery to add staff on Fridays.
# 3. Nothing: the importance of `weekday` would be near zero, and warn him.

# %% practice="11.a"
check(
    "11.a",
    ### BEGIN SOLUTION
    2,
    ### END SOLUTION
)

# %% [markdown]
# Next, the zeros. Each square is a day on which one store sold nothing at all.

# %% role="figure"
best_seller = valid.groupby(["date", "store"], as_index=False)["units"].max()
nothing = best_seller.assign(line=best_seller["store"].rank(method="dense"))
nothing = nothing[nothing["units"] == 0]
axes = chart(
    "Stores sell nothing mostly on Sundays, and at Easter (19 to 22 April)",
    y="One line for each of 35 stores",
)
axes.plot(nothing["date"], nothing["line"], "s", color=ACTUAL, markersize=4)
axes.set_yticks([])
sundays = pd.date_range("2019-03-10", periods=8, freq="7D")
axes.set_xticks(sundays, sundays.strftime("Sun\n%d %b"))
show(
    "A mark for each store and day on which nothing sold, over eight weeks. About a "
    "third of the stores have one every Sunday. Every store has one on Friday 19 "
    "April, and many on the Sunday and Monday after."
)

# %% role="claim"
_counts = nothing.groupby("date").size()
assert _counts["2019-04-19"] == 35 and 11 <= _counts[sundays].min() < 15
assert _counts["2019-04-21"] > 15 and _counts["2019-04-22"] > 15

# %% [markdown]
# An open bakery would sell something. Those stores were probably closed, but no column says so. To work it out, each row needs a figure about its
# group. `groupby(...).mean()` gives one value for each *group*. **`transform`** writes that value back on each
# *row* of the group:

# %%
tiny = pd.DataFrame({"store": ["A", "A", "B", "B"], "units": [10, 30, 0, 4]})
tiny.assign(store_mean=tiny.groupby("store")["units"].transform("mean"))

# %% [markdown]
# It also takes `"sum"`, `"min"` or `"max"`. To group by two columns, give a list: `groupby(["a", "b"])`.
#
# ### Exercise 11.2: closed, or just quiet?
#
# Write `was_closed(rows)`. `rows` has `date`, `store`, `product` and `units`. Return True or False for each row:
# True if that store sold nothing at all that day, of any product.
#
# 1. Decide which rows belong together.
# 2. Use `transform`, and compare the result with 0.


# %% answer="11.2"
def was_closed(rows):
    """True for the rows of a store that sold nothing at all that day."""
    ### BEGIN SOLUTION
    return rows.groupby(["date", "store"])["units"].transform("sum") == 0
    # Why: one product's zero may be a quiet day. A zero for every product is far
    # more likely to be a closed store.
    ### END SOLUTION


was_closed(sales)

# %% test="11.2" points=2
check("11.2", was_closed)
### BEGIN HIDDEN TESTS
check("11.2", was_closed, seed=11213)
### END HIDDEN TESTS

# %% [markdown]
# ### Quick check 11.b
#
# Closed days explain nearly all the zeros. What should Tomás do about them?
#
# 1. Add `was_closed` to the features, so that the model can forecast zero.
# 2. Delete every row that sold nothing, before training and scoring.
# 3. Keep the rows in the file, and ask for the calendar of opening days.

# %% practice="11.b"
check(
    "11.b",
    ### BEGIN SOLUTION
    3,
    ### END SOLUTION
)

# %% role="claim"
assert 0.9 < was_closed(sales).sum() / (sales["units"] == 0).sum() < 1
assert results["closed"].equals(was_closed(valid))

# %% [markdown]
# ## Two forecasts
#
# The bakery orders a week ahead. A column that becomes known later than that is a [leak](glossary.md#leakage).

# %% role="figure"
axes = chart(
    "A forecast may use only what is known seven days before",
    x="Days before the day of the sales",
    size=(7.5, 2.4),
)
axes.axvspan(-31, -7, color=MODEL, alpha=0.12)
axes.axvline(-7, color=MODEL)
axes.text(-19, 0.75, "Known: past sales, and plans", ha="center")
axes.text(-2, 0.75, "Not known yet", ha="center")
axes.plot([-28, -21, -14, -7], [0.4] * 4, "s", color=REMEDY, markersize=10)
axes.plot(0, 0.4, "*", color=HIGHLIGHT, markersize=16)
axes.text(-17.5, 0.15, "The last four Saturdays", ha="center")
axes.text(-1.5, 0.15, "Next Saturday", ha="center")
axes.set(xlim=(-31, 3), ylim=(0, 1), yticks=[])
axes.set_xticks([-28, -21, -14, -7, 0], ["28", "21", "14", "7\nWe forecast", "0"])
axes.spines["left"].set_visible(False)
show(
    "A timeline. The forecast for next Saturday is made 7 days before it. The four "
    "Saturdays 7, 14, 21 and 28 days before are known. Later days are not."
)

# %% [markdown]
# ### Exercise 11.3: forecast a week ahead
#
# Write `forecast_ahead(train, valid)`. It must beat `avg_last_28`, with no leak.
#
# 1. List your features. Choose from `avg_last_28`, `lag_7`, `lag_14`, `day_of_week` and the table of columns above.
#    The first three use only sales that are at least a week old.
# 2. Fit a model, with `make_boosting().fit(train[features], train["units"])`.
# 3. Return what it predicts for `valid[features]`.


# %% answer="11.3"
def forecast_ahead(train, valid):
    """A forecast for each row of `valid`, from what was known a week before it."""
    ### BEGIN SOLUTION
    history = ["avg_last_28", "lag_7", "lag_14"]
    calendar = ["day_of_week", "is_holiday", "is_holiday_next2days", "is_schoolholiday"]
    features = [*history, *calendar, "promotion_currentweek"]
    return make_boosting().fit(train[features], train["units"]).predict(valid[features])
    # Why: holidays and promotions are planned, so they are known a week ahead. The rain
    # and the temperature were measured on the day, so they are not.
    ### END SOLUTION


my_forecast = forecast_ahead(train, valid)
if my_forecast is not None:
    print(f"Your WAPE: {wape(valid['units'], my_forecast):.1f}")
print(f"The 28-day average's: {wape(valid['units'], valid['avg_last_28']):.1f}")

# %% test="11.3" points=3
check("11.3", forecast_ahead)
### BEGIN HIDDEN TESTS
check("11.3", forecast_ahead, seed=11311)
### END HIDDEN TESTS

# %% [markdown]
# The manager says: "Of course you beat that average. It predicts the same sales for a Saturday as for
# a Tuesday. A baker looks at the last four Saturdays."
#
# ### Exercise 11.4: the baker's rule
#
# Finish `bakers_rule(rows)`. Give each row the mean of the `units` sold 7, 14, 21 and 28 days earlier, for the
# same `store` and `product`. No day is missing, and the dates are in order. The first four weeks may be NaN.


# %% answer="11.4"
def bakers_rule(rows):
    """The mean of the same weekday's sales in the four weeks before."""
    units = rows.groupby(["store", "product"])["units"]
    # units.shift(1) gives each row the units of the day before, in its own group.
    ### BEGIN SOLUTION
    return (units.shift(7) + units.shift(14) + units.shift(21) + units.shift(28)) / 4
    # Why: the newest of the four is a week old, so the rule has no leak.
    ### END SOLUTION


bakers_rule(sales)

# %% test="11.4" points=2
check("11.4", bakers_rule)
### BEGIN HIDDEN TESTS
check("11.4", bakers_rule, seed=11411)
### END HIDDEN TESTS

# %% [markdown]
# ## Break
#
# Save your notebook. When you return, select the next cell and choose **Run > Run All Above Selected Cell**.
#
# ## Sitting 2: is the model better than the rule?
#
# `results` holds the last eight weeks. It has Tomás's model in `forecast`, the baker's rule in `rule`, and `closed`
# as in exercise 11.2.
#
# The table, `against_rivals(results)`, compares the model with each simpler tool. The [benefit](glossary.md#benefit) is the rival's
# [WAPE](glossary.md#wape) minus the model's. The last two columns are its 95% interval.

# %% role="figure"
against_rivals(results).round(1)

# %% role="claim"
_matched = valid.merge(
    sales.assign(by_shift=bakers_rule(sales)), on=["date", "store", "product"]
)
assert np.allclose(_matched["rule"], _matched["by_shift"])
_average, _rule = (_row for _, _row in against_rivals(results).iterrows())
assert 0 < _rule["benefit"] < _average["benefit"] / 4
assert _rule["benefit_low"] < 0 < _rule["benefit_high"]

# %% [markdown]
# Against the rule, most of the benefit is gone. Its interval includes zero, because it varies so much from week to week.
#
# ### Exercise 11.5: where does the benefit come from?
#
# Write `units_saved(rows)`. `rows` has `week`, `units`, `forecast` and `rule`.
#
# 1. For each row, find by how many units `rule` missed, and by how many `forecast` missed.
# 2. Subtract, so that the result is positive when the model did better.
# 3. Return each week's total. For a Series `saved`, that is `saved.groupby(rows["week"]).sum()`.


# %% answer="11.5"
def units_saved(rows):
    """The rule's misses minus the model's, in units, for each week."""
    ### BEGIN SOLUTION
    rule_miss = (rows["rule"] - rows["units"]).abs()
    model_miss = (rows["forecast"] - rows["units"]).abs()
    return (rule_miss - model_miss).groupby(rows["week"]).sum().round(2)
    # Why: unlike percentages, units add up. The weeks' values sum to the model's whole
    # benefit, so they show where it came from.
    ### END SOLUTION


units_saved(results)

# %% test="11.5" points=2
check("11.5", units_saved)
### BEGIN HIDDEN TESTS
check("11.5", units_saved, seed=11519)
### END HIDDEN TESTS

# %% [markdown]
# The saving comes from the two weeks around Easter. In most other weeks, the model does worse. It has a holiday
# column, and the rule has none. So Tomás writes in his draft: *"Use the model for holidays."*
#
# But at Easter many stores were closed. The bakery knows its opening days in advance, and bakes nothing for a closed
# store. So an error on a closed day costs nothing, and a fair score leaves those days out.
#
# Until the bakery sends its calendar, we use `closed`. It may choose the rows to *score*. It may not be a *feature*,
# because it comes from that day's sales.
#
# ### Quick check 11.g
#
# Closed days are about a fifth of the rows in the two weeks around Easter. Score all eight weeks again, on open days only. Guess first: what
# will the model's benefit over the rule be?
#
# 1. Larger than before.
# 2. About the same as before.
# 3. Clearly below zero.
# 4. Too close to zero to tell which tool is better.

# %% practice="11.g"
# Find out: display(against_rivals(rows)), for the rows of results that are not closed.
# ~ turns True into False. Then give your option in place of the second dots.
### BEGIN SOLUTION
display(against_rivals(results[~results["closed"]]).round(1))
### END SOLUTION

check(
    "11.g",
    ### BEGIN SOLUTION
    4,
    ### END SOLUTION
)

# %% role="claim"
_easter = results[results["date"].between("2019-04-15", "2019-04-28")]
_weekly, _saved = units_saved(results), units_saved(_easter).sum()
assert _saved > 0.95 * _weekly[_weekly > 0].sum()
assert (_weekly.drop(_easter["week"].unique()) < 0).mean() > 0.5
assert 0.17 < _easter["closed"].mean() < 0.23
assert 0.9 < units_saved(_easter[_easter["closed"]]).sum() / _saved < 1

# %% role="figure"
missed = results[["rule", "forecast"]].sub(results["units"], axis="index").abs()
weekly = results.assign(saved=missed["rule"] - missed["forecast"]).pivot_table(
    "saved", "week", "closed", aggfunc="sum", fill_value=0
)
axes = chart(
    "The model's saving over the rule comes from closed days at Easter",
    x="Week beginning (the first and last weeks are incomplete)",
    y="Units saved by the model",
)
places = np.arange(len(weekly))
axes.bar(places - 0.2, weekly[False], 0.4, color=MODEL, label="Open days")
axes.bar(places + 0.2, weekly[True], 0.4, color=MUTED, hatch="//", label="Closed days")
axes.axhline(0, color=ACTUAL, linewidth=0.8)
axes.set_xticks(places, weekly.index.strftime("%d %b"))
axes.legend(loc="upper left")
show(
    "Units saved by the model in each week, on open and on closed days. One bar is "
    "far above all others: closed days in the week of 15 April. The bars for open "
    "days are small, and most are below zero."
)

# %% role="figure"
against_rivals(open_days).round(1).rename_axis(columns="open days")

# %% role="claim"
assert weekly[True].idxmax() == pd.Timestamp("2019-04-15")
assert weekly[True].max() > 10 * weekly[False].abs().max()
assert (weekly[False] < 0).mean() > 0.5
_average, _rule = (_row for _, _row in against_rivals(open_days).iterrows())
assert _average["benefit_low"] > 5
assert _rule["benefit_low"] < 0 < _rule["benefit_high"] and abs(_rule["benefit"]) < 1

# %% [markdown]
# On open days, both tools still beat the average easily. Between the model and the rule, it is **too close to call**:
# these weeks can't decide. So Tomás deletes his sentence about holidays.
#
# We repeated the test on 14 periods of eight weeks. Both tools beat the average in every one. The model beat the rule
# in some, and lost in others. Both can be improved a little, as "Going further" shows.
#
# ## Who is harmed?
#
# The bakery orders from the 28-day average today. These five stores gain least from the model, on open days.

# %% role="figure"
stores = by_segment(open_days, "store").sort_values("benefit")
stores.set_index("store")[
    ["units", "benefit", "benefit_low", "benefit_high"]
].head().round(1)

# %% [markdown]
# ### Quick check 11.f
#
# Would the model harm any store?
#
# 1. One store loses, and we know the size of its loss to within two points.
# 2. Several stores clearly lose.
# 3. One store loses, but the size of its loss is very uncertain.

# %% practice="11.f"
check(
    "11.f",
    ### BEGIN SOLUTION
    3,
    ### END SOLUTION
)

# %% role="claim"
assert list(stores.loc[stores["benefit"] < -1, "store"]) == [4]
assert stores["units"].idxmin() == stores.index[0]
assert stores["benefit_high"].iloc[0] - stores["benefit_low"].iloc[0] > 15
assert (stores["benefit_high"].iloc[1:] > 0).all()
_own = open_days[open_days["store"] == 4]
_average, _rule, _model = (
    wape(_own["units"], _own[_tool]) for _tool in ["avg_last_28", "rule", "forecast"]
)
assert _average < _rule < _model
_rule_there = by_segment(_own, None, forecast="rule").iloc[0]
assert _rule_there["benefit_low"] < 0 < _rule_there["benefit_high"]

# %% [markdown]
# That is store 4, the smallest. The rule also does a little worse than the average there, but these weeks can't show
# that this would last.
#
# ### Exercise 11.6: what should the bakery do?
#
# Fill in the memo, in place of each set of dots. More than one choice can be right.
#
# 1. `choice`: `"model"`, `"rule"`, `"mix"` (some of each) or `"nothing"` (keep the average), in quotes.
# 2. The three WAPEs, in percent, **on open days**. `baseline_wape` is the average's.
# 3. `fails_at`: the number of the store that the model harms.
# 4. The prose: one short sentence for each part, in any language. Write `{rule_wape}` to quote that fact.
#
# The check marks the facts, and sees that each part is written. It does not read your prose.

# %% answer="11.6"
memo = BakeryMemo(
    choice=(
        ### BEGIN SOLUTION
        "rule"
        ### END SOLUTION
    ),
    model_wape=(
        ### BEGIN SOLUTION
        20.9
        ### END SOLUTION
    ),
    baseline_wape=(
        ### BEGIN SOLUTION
        30.6
        ### END SOLUTION
    ),
    rule_wape=(
        ### BEGIN SOLUTION
        20.5
        ### END SOLUTION
    ),
    fails_at=(
        ### BEGIN SOLUTION
        4
        ### END SOLUTION
    ),
    # What should the bakery use?
    decision="""
    ### BEGIN SOLUTION
    Order from the baker's rule, except in store {fails_at}, and order nothing for days
    when a store is closed.
    ### END SOLUTION
    """,
    # What do the three WAPEs show?
    evidence="""
    ### BEGIN SOLUTION
    On open days in eight unseen weeks, the rule missed by {rule_wape}% of sales and the
    model by {model_wape}%, which is too close to call. Today's average missed by
    {baseline_wape}%.
    ### END SOLUTION
    """,
    # Who would the model harm?
    failure="""
    ### BEGIN SOLUTION
    The model would give store {fails_at}, the smallest, worse orders than it gets today.
    The rule shows no gain there, so that store keeps the average.
    ### END SOLUTION
    """,
    # What result would change your decision?
    trigger="""
    ### BEGIN SOLUTION
    We think again if a model beats the rule by two points on open days, in two periods
    of eight weeks in a row.
    ### END SOLUTION
    """,
    # Who watches for that result?
    owner="""
    ### BEGIN SOLUTION
    The bakery's manager compares them every eight weeks.
    ### END SOLUTION
    """,
)

# %% test="11.6" points=3
### BEGIN HIDDEN TESTS
review_memo(memo, for_marker=True)
### END HIDDEN TESTS
check("11.6", memo)

# %% [markdown]
# Now check your own prose against the facts.

# %%
review_memo(memo)

# %% [markdown]
# ## What Tomás tells the team
#
# > *"The methods worked on real data, but the answer was different. The file had a wrong weekday, closed days
# > stored as zeros, and weather that nobody knew in advance. My model seemed to win at Easter, but almost all of that
# > was on days when the stores were closed. On open days, a simple rule does about as well. I would start with the
# > rule and a calendar of opening days, and leave the smallest store on its average."*

# %%
progress(11)

# %% [markdown]
# Next: [12. Your own region](12_your_own_region.ipynb).
#
# ## Going further
#
# This part is optional, and nothing in it is marked.
#
# ### Your own sales
#
# You need a CSV or Excel file with at least eight weeks of **daily** sales, in columns called `date` and `units`.
# `store` and `product` are optional.
#
# 1. Put the file beside this notebook. In JupyterLab, use the **upload button**: the upward arrow above the list of
#    files on the left. In Colab, click the folder on the left, then the upload button.
# 2. Change the first line below, as in `PATH = "sales.xlsx"`, and run the cell. Until then it uses a small file from
#    two simulated cafés.
#
# On Colab or a shared server, uploading sends the file there, so ask its owner first. Its figures stay in the
# outputs: clear them before you hand the notebook in.
#
# If `read_sales` would have to guess, it stops, and says what to add or change. `run_trial` fits a model on your
# earlier weeks, and forecasts the last ones. It uses another column only if you list it as known a week ahead. With
# the cafés' file, try `known_ahead=["offer"]`.

# %%
PATH = DATASETS / "sample_sales.csv"

# Other column names? read_sales(PATH, date="Day", store="Shop", units="Qty")
my_sales = read_sales(PATH)
print("1. Your sales on each day of the week")
by_day = my_sales.groupby(my_sales["date"].dt.day_of_week.rename("day"))["units"]
by_day = by_day.agg(rows="size", mean="mean", zeros=lambda units: (units == 0).sum())
display(by_day.rename(dict(enumerate(DAYS))).round(1))

my_model, my_valid = run_trial(my_sales, known_ahead=[])
my_open = my_valid[was_open(my_valid)]
print("2. The model against its rivals")
boards = {"all days": against_rivals(my_valid), "open days": against_rivals(my_open)}
display(pd.concat(boards).round(1))

print("3. The stores and products that it helps least, on open days")
for column in ["store", "product"]:
    groups = by_segment(my_open, column, min_rows=2).sort_values("benefit").head(3)
    display(groups[[column, "wape", "benefit", "benefit_low", "benefit_high"]].round(1))

my_importance = explain(my_model)
plot_importance(my_importance, title="4. What the model relies on")
show("Permutation importance of each feature, on the last weeks of the file.")

worst = (my_open["forecast"] - my_open["units"]).abs().nlargest(1).index
plot_waterfall(
    explain(my_model, "shap", rows=my_open.loc[worst]),
    title="5. The forecast that missed by most",
)
show("A waterfall from the base value to the forecast with the largest miss.")
my_open.loc[worst, ["date", "store", "product", "units"]]

# %% [markdown]
# 1. Is your busiest day where you expect it? Are the zeros real?
# 2. If an interval includes zero, these weeks have not shown that the model beats that rival. With under four
#    weeks to score, there is no interval. "Open days" leaves out the days when a store sold nothing. If yours was
#    open on those days, read "all days".
# 3. One group is always the worst, so look at its interval before you act.
# 4. Does the model rely on what you would?
# 5. What happened on that day, that the model could not know? (`day_of_week` is 0 for Monday, and 6 for Sunday.)
#
# ### A better rule, and a better model
#
# We tried two more tools on the open days of the same 14 periods, with new models for each period.
#
# - Tomás's model beat the baker's rule by under one point on average.
# - A better rule beat his model in every period. It takes the median of the last eight same weekdays, and skips
#   closed days.
# - A better model beat that rule, by under one point on average. It learns from open days only, and has the better
#   rule as a feature.
#
# ### Explain the bakery's model
#
# The manager has three questions. Choose a tool for each, and put your code in place of the first dots. Then answer
# in place of the second dots. `held_out` is the model with its validation rows, and `names` is a list of columns.
#
# | To get | Call | Draw it with |
# |---|---|---|
# | Permutation importance | `explain(held_out, features=names)` | `plot_importance(table)` |
# | An effect curve | `explain(held_out, "ale", names, rows=some_rows)` | `plot_ale(table)` |
# | The parts of one forecast | `explain(held_out, "shap", BAKERY_FEATURES, rows=one_row)` | `plot_waterfall(table)` |
#
# ### Quick check 11.c
#
# "In these eight weeks, which does it rely on most: the weekday, the holidays or my promotions?"
#
# 1. `day_of_week`
# 2. `is_holiday`
# 3. `promotion_currentweek`

# %% practice="11.c"
### BEGIN SOLUTION
importance = explain(held_out, features=BAKERY_FEATURES)
plot_importance(
    importance, title="In these weeks, recent sales come first, then the weekday"
)
show(
    "Permutation importance. The history columns lead, then day_of_week and "
    "is_holiday. The promotion is last."
)
### END SOLUTION

check(
    "11.c",
    ### BEGIN SOLUTION
    1,
    ### END SOLUTION
)

# %% role="claim"
_order = list(importance["feature"])
assert set(_order[:3]) == {"lag_7", "avg_last_28", "lag_14"}
assert _order[3:5] == ["day_of_week", "is_holiday"]
assert _order[-1] == "promotion_currentweek"

# %% [markdown]
# ### Quick check 11.d
#
# "If I sold less a week ago, does it always tell me to bake less?" Look at the rows with a `lag_7` of 60 or
# less. Where is the effect of `lag_7` lowest?
#
# 1. After a day that sold nothing.
# 2. After a day that sold about 30.
# 3. After a day that sold only a few.

# %% practice="11.d"
### BEGIN SOLUTION
curve = explain(held_out, "ale", ["lag_7"], rows=valid[valid["lag_7"] <= 60])
plot_ale(curve, title="This model's forecast rises with lag_7, except just above zero")
show(
    "The ALE curve of lag_7 from 0 to 60. It drops between zero and a few units, and "
    "climbs from there."
)
### END SOLUTION

check(
    "11.d",
    ### BEGIN SOLUTION
    3,
    ### END SOLUTION
)

# %% role="claim"
assert curve["value"][0] == 0 and curve["effect"][0] > curve["effect"][1] + 3
assert curve["effect"].iloc[-1] == curve["effect"].max()
assert curve["value"][curve["effect"].idxmin()] < 10

# %% [markdown]
# ### Quick check 11.e
#
# "On 19 April 2019, a public holiday, every store was closed. But it forecast sales of product 101 in store 34, our
# busiest. Why?"
#
# 1. It gave the holiday almost no weight, and forecast an ordinary Friday.
# 2. It cut the forecast a lot for the holiday, but not to zero.
# 3. It raised the forecast for the holiday.

# %% practice="11.e"
### BEGIN SOLUTION
good_friday = valid[valid["date"] == "2019-04-19"].query(
    "store == 34 and product == 101"
)
parts = explain(held_out, "shap", BAKERY_FEATURES, rows=good_friday)
plot_waterfall(parts, title="The holiday cuts this forecast a lot, but not to zero")
show(
    "A waterfall for one forecast. The history columns push it up, and is_holiday "
    "pulls it down the most. It ends at a few dozen units, on a day when none were sold."
)
### END SOLUTION

check(
    "11.e",
    ### BEGIN SOLUTION
    2,
    ### END SOLUTION
)

# %% role="claim"
assert train.groupby("store")["units"].sum().idxmax() == 34
assert parts.set_index("feature")["shap"].idxmin() == "is_holiday"
assert 12 < good_friday["forecast"].item() < good_friday["lag_7"].item() / 4
assert (train.loc[train["is_holiday"] == 1, "units"] > 0).mean() > 0.25

# %% [markdown]
# ### Who gains depends on the score
#
# Here is the model's benefit for the stores that close on Sundays, and for the others, measured in three ways.
# Each column names the rival, and the days that are scored.

# %%
closes = train[train["day_of_week"] == 6].groupby("store")["units"].median() == 0
kind = closes.map({True: "closed on Sundays", False: "open on Sundays"})
ways = {
    "average, all days": (results, "avg_last_28"),
    "average, open days": (open_days, "avg_last_28"),
    "rule, open days": (open_days, "rule"),
}
benefits = pd.DataFrame()
for way, (rows, rival) in ways.items():
    table = by_segment(
        rows.assign(kind=rows["store"].map(kind)), "kind", baseline=rival
    )
    benefits[way] = table.set_index("kind")["benefit"]
benefits.round(1)

# %% role="claim"
_gap = benefits.loc["closed on Sundays"] - benefits.loc["open on Sundays"]
assert _gap.iloc[0] > 10 and _gap.iloc[1] < 1 and benefits.iloc[:, 2].max() < 0.5

# %% [markdown]
# ### In your own words (11.w)
#
# The manager reads the first column. She wants to give the model to the stores that close on Sundays first, "because
# it understands them best". Reply in two or three sentences.

# %% practice="11.w"
compare(
    "11.w",
    """
### BEGIN SOLUTION
Those stores seem to gain most because the 28-day average forecasts sales on their closed
Sundays. Nobody bakes that bread, and on open days nearly all of the gap is gone.
Against the baker's rule neither group gains in these weeks, so the table gives no reason to start
with them.
### END SOLUTION
""",
)

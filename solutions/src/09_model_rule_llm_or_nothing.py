# ---
# jupyter:
#   about:
#     part: Which tool?
#     question: Is a model the right tool?
#     builds: Fair comparisons, a model trained for the real cost
#     teaches: Choose a tool on measured quality and cost
# ---

# %% [markdown]
# # 09. Model, rule, LLM or nothing
#
# > *"Do next week's quantities really need a model, Tomás? Should the kiosk have its own? Could one catch mistyped orders, or sort the managers' notes? Or could a chatbot do it all?"* (the supply chain team)
#
# You will choose a tool for each of these four requests. The method is always the same: **make each tool as good as you can, then compare them in money.**
#
# **Time:** two sittings of about 45 minutes each (an estimate). The sales and orders are simulated, and **every price is an assumption**. Do the exercises in the order of the page, not of their numbers.

# %% role="setup"
import re

import numpy as np
import pandas as pd
from IPython.display import display
from scipy.stats import lognorm, poisson
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers import FEATURES, by_segment, forecast_cost, load_demand
from helpers import make_boosting, wape
from helpers import chart, show
from helpers import check, compare, hint, progress, solution
from helpers.choosing import score_calls, score_sorting
from helpers.exercises.note_sorting import learn_desks, price_sorting
from helpers.plots.style import ACTUAL, HIGHLIGHT, MODEL, MUTED, OTHER, REMEDY
from helpers.requests import DESKS, load_chances, load_embeddings, load_notes
from helpers.requests import load_orders, load_prompt, load_replies, read_replies
from helpers.rule import fair_rule, fit_rule, usual_sales

demand = load_demand(truth=True)  # the simulator's truth is for the kiosk only
train = demand[demand["split"] == "train"]
model = make_boosting().fit(train[FEATURES], train["units"])
rule = fit_rule(train)
demand["model"], demand["rule"] = model.predict(demand[FEATURES]), rule(demand)
demand["paid"] = demand["price"] * (1 - demand["discount"])
test = demand[demand["split"] == "test"]

orders, notes = load_orders(), load_notes()
train_orders, test_orders = (
    orders[orders["split"] == split] for split in ["train", "test"]
)
train_notes, test_notes = (
    notes[notes["split"] == split] for split in ["train", "test"]
)
bare_replies = load_replies("first_try")["reply"]


def bill(rows, split, forecasts):
    """Each forecast's WAPE in the weeks of `split`, and its mistakes' yearly cost."""
    rows, table = rows[rows["split"] == split], {}
    for name in forecasts:
        cost = forecast_cost(rows, forecast=name, price="paid")["total_cost"].item()
        table[name] = {
            "WAPE": round(wape(rows["units"], rows[name]), 1),
            "thousand €": round(52 * cost / rows["week"].nunique() / 1000, 1),
        }
    return pd.DataFrame.from_dict(table, orient="index")


# %% [markdown]
# ## Sitting 1: a rule or a model?
#
# A **model** learns from your past examples. A **rule** is a few lines that anyone can read. A **[large language model](glossary.md#large-language-model)** (LLM) has learned from other people's text, and follows instructions in words. Each has **[upkeep](glossary.md#upkeep)**: the yearly cost of watching and repairing it.
#
# We tested only two small LLMs, and **large ones may do far better**. So the lesson ends with how good an LLM must be to change each verdict.
#
# ### Request 1: next week's quantities
#
# The 28-day average is a weak rival. A planner with a spreadsheet would take the usual sales, and multiply them by one [uplift](glossary.md#uplift) for a discount and another for a festival.
#
# ### Exercise 9.1: the planner's rule
#
# Finish `rule_forecast`, which returns one forecast for each row. `festival_uplift` is a number, such as 1.4.
#
# 1. The usual sales and the discount's uplift are given. Multiply them.
# 2. Also multiply by `festival_uplift`, but only where `days_to_festival` is under 7. `np.where(condition, a, b)` gives `a` where the condition holds, and `b` elsewhere.


# %% answer="9.1"
def rule_forecast(rows, discount_uplift, festival_uplift):
    """Usual sales, times the discount's uplift, times the festival's."""
    usual = rows[["lag_7", "lag_14", "avg_last_28"]].median(axis=1)
    for_discount = rows["discount"].map(discount_uplift)  # 1.6 for 30% off, say
    ### BEGIN SOLUTION
    festival = np.where(rows["days_to_festival"] < 7, festival_uplift, 1)
    return usual * for_discount * festival
    # Why: the median ignores one odd figure, such as a stock-out or a wedding, and
    # multiplying lets the same uplift serve a large store and a small one.
    ### END SOLUTION


rule_forecast(train.tail(), rule.discount_uplift, rule.festival_uplift)

# %% test="9.1" points=2
check("9.1", rule_forecast)
### BEGIN HIDDEN TESTS
check("9.1", rule_forecast, seed=9137)
### END HIDDEN TESTS

# %% [markdown]
# A unit too many is thrown away, and loses its cost. A unit too few loses its **[margin](glossary.md#margin)**: the price minus the cost. A forecast's **bill** is the sum of both, for a year. We are choosing a tool, so we use the validation weeks.

# %% role="figure"
bill(demand, "valid", ["avg_last_28", "rule", "model"])

# %% [markdown]
# The model wins. But Tomás spent eight lessons on the model's faults, and no time on the rule's. Here is the rule's [bias](glossary.md#bias). It forecasts too little in most weeks. But weeks 16 and 17 show another fault, which is easy to repair.

# %% role="figure"
sums = demand.query("split == 'valid'").groupby("week")[["rule", "units"]].sum()
bias = 100 * (sums["rule"] / sums["units"] - 1)
axes = chart(
    "The rule forecasts too much just after a festival",
    x="Validation week (there are festivals in weeks 15 and 25)",
    y="The rule's bias (%)",
    size=(7.5, 3),
)
axes.bar(bias.index[bias < 0], bias[bias < 0], color=MUTED)
axes.bar(bias.index[bias > 0], bias[bias > 0], color=HIGHLIGHT, hatch="//")
axes.axhline(0, color=ACTUAL, linewidth=1)
axes.set_xticks(bias.index)
show(
    "The rule's bias in weeks 16 to 25. It is too high in weeks 16 and 17, just after "
    "a festival, and too low in all the others, most of all in festival week 25."
)

# %% role="claim"
_valid = demand.query("split == 'valid'")
_sums = _valid.groupby("week")[["rule", "units"]].sum()
_bias = _sums["rule"] / _sums["units"] - 1
assert list(_bias.index[_bias > 0]) == [16, 17] and _bias.idxmin() == 25
assert {15, 25} <= set(demand.loc[demand["days_to_festival"] < 7, "week"])

# %% [markdown]
# ### Exercise 9.5: repair the rule
#
# In weeks 16 and 17, the rule treats the festival's sales as usual sales. A discount misleads it in the same way.
#
# 1. Decide which days are ordinary, from `discount` (0 means none) and `days_to_festival` (under 7 is a festival week). Join two conditions with `(a) & (b)`.
# 2. Return `rows["units"].where(ordinary)`. That keeps those days' sales, and makes the others missing.


# %% answer="9.5"
def ordinary_sales(rows):
    """The units sold, or NaN on a day with a discount or in a festival week."""
    ### BEGIN SOLUTION
    ordinary = (rows["discount"] == 0) & (rows["days_to_festival"] >= 7)
    return rows["units"].where(ordinary)
    # Why: the rule adds each uplift itself, so the usual sales must hold none. A missing
    # day is skipped by the average and the median, where a zero would pull them down.
    ### END SOLUTION


ordinary_sales(train)

# %% test="9.5" points=1
check("9.5", ordinary_sales)
### BEGIN HIDDEN TESTS
check("9.5", ordinary_sales, seed=9521)
### END HIDDEN TESTS

# %% [markdown]
# The **fair rule** has your repair, and separate uplifts for each category of product. Does the model still win?

# %% role="figure"
demand["fair rule"] = fair_rule(demand)
bill(demand, "valid", ["rule", "fair rule", "model"])

# %% role="claim"
_b = bill(demand, "valid", ["avg_last_28", "rule", "fair rule", "model"])
assert (_b.drop("fair rule").idxmin() == "model").all()
assert 0 < _b["WAPE"]["fair rule"] - _b["WAPE"]["model"] < 1
assert _b["thousand €"]["fair rule"] < _b["thousand €"]["model"]

# %% [markdown]
# The model has the lower WAPE, but **the fair rule has the lower bill**. WAPE counts every missed unit equally, and the bill doesn't. So now improve the model.
#
# ### Which number should we order?
#
# A day's sales could be many numbers, and a forecast picks one. The 0.2 **[quantile](glossary.md#quantile)** is the order that is enough on 20% of days. The median is the 0.5 quantile.

# %% role="figure"
shape = lognorm(0.5, scale=40)
sales = np.linspace(0, 130, 300)
axes = chart(
    "The mean, the median and a quantile are three different orders",
    x="Units sold in a day (an invented product)",
    y="How often",
    size=(7.5, 2.8),
)
axes.plot(sales, shape.pdf(sales), color=ACTUAL)
low = sales[sales <= shape.ppf(0.2)]
axes.fill_between(low, shape.pdf(low), color=MUTED, alpha=0.5, linewidth=0)
axes.text(20.5, 0.002, "20%\nof days", ha="center", size=9)
for name, at, side, colour in [
    ("0.2 quantile ", shape.ppf(0.2), "right", REMEDY),
    ("median ", shape.median(), "right", HIGHLIGHT),
    (" mean", shape.mean(), "left", MODEL),
]:
    axes.axvline(at, color=colour, linestyle="--")
    axes.text(at, 0.0245, name, ha=side)
axes.set(xlim=(0, 130), ylim=(0, 0.027), yticks=[])
show(
    "A curve of daily sales with a long tail to the right. The 0.2 quantile has 20% of "
    "days to its left. The median comes next, and the mean is higher still."
)

# %% [markdown]
# ### Exercise 9.6: read the cheapest order
#
# Suppose that one store ordered the same number of white loaves every day. Each row is one such order, and the last two columns are in euros a day.

# %% role="figure"
loaf = train.query("store == 'Corvela North' and product == 'White loaf'")
price, cost = loaf["price"].iloc[0], loaf["cost"].iloc[0]
print(f"Price €{price:.2f}, cost €{cost:.2f}, mean sales {loaf['units'].mean():.1f}")

tried = {}
for order in range(75, 111, 5):
    extra = order - loaf["units"]
    tried[order] = {
        "% of days enough": 100 * (extra >= 0).mean(),
        "average miss": extra.abs().mean(),
        "waste": cost * extra.clip(lower=0).mean(),
        "lost margin": (price - cost) * (-extra).clip(lower=0).mean(),
    }
pd.DataFrame(tried).T.rename_axis("order").round(1)

# %% answer="9.6"
reading = {
    # Which order misses by the fewest loaves?
    "smallest_miss": (
        ### BEGIN SOLUTION
        95
        ### END SOLUTION
    ),
    # Which order costs least?
    "cheapest": (
        ### BEGIN SOLUTION
        85
        ### END SOLUTION
    ),
    # On what percentage of days is the cheapest order enough?
    "days_enough": (
        ### BEGIN SOLUTION
        25.9
        ### END SOLUTION
    ),
    # How many euros a day does it save, compared with the order nearest the mean?
    "saving": (
        ### BEGIN SOLUTION
        6.0
        ### END SOLUTION
    ),
    # So which costs more here, one loaf "too many" or one "too few"?
    "costlier_mistake": (
        ### BEGIN SOLUTION
        "too many"
        # Why: a loaf too many loses its whole cost, and a loaf too few loses only its
        # small margin. So the cheapest order is below the one that misses by least.
        ### END SOLUTION
    ),
}

# %% test="9.6" points=2
check("9.6", reading)

# %% [markdown]
# The cheapest order is the quantile **margin ÷ price**. This is the **[newsvendor rule](glossary.md#newsvendor-rule)**. A model can aim at it through its **[loss function](glossary.md#loss-function)**: the error that its training makes small.
#
# | `loss=` | Aims at | Suits |
# |:--|:--|:--|
# | `"poisson"` (Tomás's) | the mean | totals |
# | `"absolute_error"` | the median | WAPE |
# | `"quantile"` | the quantile that you set with `quantile=` | the bill |
#
# ### Exercise 9.7: train for the cost
#
# Finish `train_for_cost`. `price` and `cost` are two numbers, for one unit.
#
# 1. Work out the cheapest quantile.
# 2. Set `loss` and `quantile`, with `model.set_params(name=value, ...)`.
# 3. Return `model.fit(X, y)`.


# %% answer="9.7"
def train_for_cost(X, y, price, cost):
    """A fitted model whose forecasts are the cheapest orders."""
    model = make_boosting()
    ### BEGIN SOLUTION
    model.set_params(loss="quantile", quantile=(price - cost) / price)
    return model.fit(X, y)
    # Why: one more unit gains the margin if it sells, and loses its cost if it doesn't.
    # The two balance when the order is enough on a share margin / price of days.
    ### END SOLUTION


few = train.tail(100)
print(train_for_cost(few[FEATURES], few["units"], price=2.00, cost=1.50))

# %% test="9.7" points=2
check("9.7", train_for_cost)
### BEGIN HIDDEN TESTS
check("9.7", train_for_cost, seed=9613)
### END HIDDEN TESTS

# %% [markdown]
# The chain's typical margin is about 0.4 of the price. The model now aims at that quantile, and so do the rule's uplifts.

# %%
aimed = make_boosting().set_params(loss="quantile", quantile=0.4)
aimed.fit(train[FEATURES], train["units"])
demand["model, 0.4"] = aimed.predict(demand[FEATURES])
demand["fair rule, 0.4"] = fair_rule(demand, quantile=0.4)
both = ["fair rule, 0.4", "model, 0.4"]
pd.concat({split: bill(demand, split, both) for split in ["valid", "test"]}, axis=1)

# %% role="claim"
assert round((1 - demand["cost"] / demand["paid"])[train.index].median(), 1) == 0.4
_b = bill(demand, "valid", ["fair rule", "fair rule, 0.4", "model", "model, 0.4"])
_b = _b["thousand €"]
assert _b["model, 0.4"] < _b["fair rule, 0.4"] < _b["fair rule"] < _b["model"]
for _split in "valid", "test":
    _b = bill(demand, _split, ["fair rule, 0.4", "model, 0.4"])["thousand €"]
    assert _b.iloc[0] - _b.iloc[1] > 400
_valid = demand.query("split == 'valid'")
_kept = [
    forecast_cost(_valid, forecast=_name, price="paid", spoilage=0.2)["total_cost"]
    for _name in ["model", "model, 0.4"]
]
assert _kept[0].item() < _kept[1].item()
_empty = _valid[["avg_last_28", "model", "model, 0.4"]]
assert _empty.lt(_valid["units"], axis=0).mean().idxmax() == "model, 0.4"

# %% [markdown]
# **Verdict: the model, once it is trained for the cost.** It wins the validation weeks. In the test weeks it beats our best rule by over €400,000 a year, and we assume an upkeep of €40,000.
#
# Ordering low empties shelves more often, and the bill counts no lost customers. And if four leftovers in five could be sold later, ordering low would *raise* the bill.
#
# ## Break
#
# Save your notebook. When you return, select the next cell and choose **Run > Run All Above Selected Cell**.
#
# ## Sitting 2: nothing, a rule or an LLM?
#
# Before you build anything, ask what a **perfect** tool would save. No real tool can save more.

# %% role="figure"
axes = chart("Which tool to try first", size=(7.5, 4.2))
steps = [
    ("Would even a perfect tool save\nless than its upkeep?", "Nothing new", ACTUAL),
    ("Is a simple rule nearly\nas good as a perfect tool?", "A rule", REMEDY),
    ("Do you have many past examples,\nwith their right answers?", "A model", MODEL),
    ("Is the input text, and can a\nperson catch the mistakes?", "An LLM", OTHER),
]
arrow = {"arrowstyle": "<-", "color": ACTUAL}
middle = {"ha": "center", "va": "center"}
for y, (question, tool, colour) in enumerate(steps):
    box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": MUTED}
    axes.text(2, y, question, bbox=box, **middle)
    box |= {"edgecolor": colour, "linewidth": 2.5}
    axes.text(5.5, y, tool, bbox=box, weight="bold", **middle)
    axes.annotate("", (3.75, y), (4.7, y), arrowprops=arrow)
    axes.text(4.2, y - 0.14, "yes", **middle)
    axes.annotate("", (2, y + 0.3), (2, y + 0.7), arrowprops=arrow)
    axes.text(2.25, y + 0.48, "no", **middle)
axes.text(2, 3.85, "Collect examples first", **middle)
axes.plot([6.4, 6.6, 6.6, 6.4], [0.7, 0.7, 3.3, 3.3], color=MUTED)
axes.text(
    6.75,
    2,
    "Then compare it with\ntoday's way, in money,\non unseen cases",
    va="center",
)
axes.set(xlim=(0, 9), ylim=(4, -0.45))
axes.axis("off")
show(
    "A flow chart of four questions. If even a perfect tool would save less than its "
    "upkeep, build nothing. If a simple rule is nearly as good as a perfect tool, use "
    "the rule. With many past examples, try a model. With text, and a person to catch "
    "mistakes, try an LLM. Otherwise collect examples. Then compare the tool with "
    "today's way, in money, on unseen cases."
)

# %% [markdown]
# ### Request 2: a model for the kiosk
#
# The kiosk is the chain's smallest store. Here a perfect tool knows each day's expected sales, which the simulator gives us, and orders their cheapest quantile.

# %% role="figure"
kiosk = demand[demand["store"] == "Alvora Station kiosk"].copy()
cheapest = 1 - kiosk["cost"] / kiosk["paid"]
orders_by = {
    "The chain's model, 0.4": kiosk["model, 0.4"],
    "The average, less 10%": 0.9 * kiosk["avg_last_28"],
    "A perfect tool": poisson.ppf(cheapest, kiosk["true_mean"]),
}
bills = bill(kiosk.assign(**orders_by), "valid", ["avg_last_28", *orders_by])[
    "thousand €"
]
saved = (1000 * (bills["avg_last_28"] - bills.drop("avg_last_28"))).round()
axes = chart(
    "At the kiosk, even a perfect tool saves less than its upkeep",
    x="Euros a year saved, against the 28-day average",
    size=(7.5, 2.6),
)
bars = axes.barh(saved.index, saved, color=[MODEL, REMEDY, MUTED])
axes.bar_label(bars, fmt="{:,.0f}", padding=4)
axes.axvline(0, color=ACTUAL, linewidth=1)
axes.axvline(4_000, color=HIGHLIGHT, linestyle="--")
axes.text(3_920, 0, "Assumed upkeep of\none store's model", ha="right", va="center")
axes.set(xlim=(-1_500, 4_300), ylim=(2.5, -0.5))
show(
    "Yearly savings at the kiosk. The chain's model loses money. Ordering 10% below "
    "the average saves about 1,000 euros, and a perfect tool about 2,800. The upkeep "
    "is 4,000."
)

# %% role="claim"
_model, _less, _perfect = saved
assert demand.groupby("store")["units"].mean().idxmin() == "Alvora Station kiosk"
assert _model < 0 and abs(_less - 1_000) <= 100 and _perfect == 2_800
assert abs(_perfect - _less - 1_800) <= 100

# %% [markdown]
# **Verdict: build nothing new.** The chain's model loses money here, so the kiosk keeps its average. Its manager can simply order a little less than that.
#
# ### Request 3: mistyped orders
#
# Cafés order bread from the chain. Sometimes 20 is mistyped as 200, and sometimes they really want 200. Only a phone call can tell. `quantity` is what a café typed, and `intended` is what it meant.
#
# ### Exercise 9.2: the price of checking
#
# Finish `checking_cost`, which returns the total of two costs. `phoned` has True or False for each order.
#
# 1. Every call costs `call_price`, and corrects the order. `phoned.sum()` counts the calls.
# 2. An order with **no** call costs `loaf_price` for each loaf too many or too few. `loaves_off[~phoned]` picks those orders.


# %% answer="9.2"
def checking_cost(orders, phoned, call_price, loaf_price):
    """The cost of the calls made, plus that of the mistakes that got no call."""
    loaves_off = (orders["quantity"] - orders["intended"]).abs()
    ### BEGIN SOLUTION
    return call_price * phoned.sum() + loaf_price * loaves_off[~phoned].sum()
    # Why: the two kinds of error are not equally bad, so each is counted at its own
    # price. A share of right answers would treat them as the same.
    ### END SOLUTION


print(checking_cost(orders, orders["quantity"] >= 200, call_price=2, loaf_price=1))

# %% test="9.2" points=2
check("9.2", checking_cost)
### BEGIN HIDDEN TESTS
check("9.2", checking_cost, seed=9241)
### END HIDDEN TESTS

# %% [markdown]
# A simple rule is: *phone when an order is at least double the café's usual one, or at most half.* We chose those limits on earlier orders. A perfect tool would phone only about the real mistakes. A call costs €2, and a loaf €1. This job is small, so we assume an upkeep of €500 for a rule and €2,000 for a model.

# %% role="figure"
ratio = test_orders["quantity"] / test_orders["usual"]
checkers = {
    "nothing": np.full(len(test_orders), False),
    "rule": (ratio >= 2) | (ratio <= 0.5),
    "perfect tool": test_orders["is_mistake"],
}
# The test orders cover half a year.
checking = 2 * score_calls(test_orders, checkers, call_price=2, loaf_price=1)
checking = checking[["calls_cost", "mistakes_cost"]].assign(upkeep=[0, 500, 2_000])
checking = checking.astype(int).set_axis(["calls", "mistakes", "upkeep"], axis=1)
checking.assign(total=checking.sum(axis=1)).rename_axis(columns="€ a year")

# %% role="claim"
_total = checking.sum(axis=1)
assert _total.idxmin() == "rule" and test_orders["date"].nunique() == 26 * 3
assert round(_total["rule"] - checking["calls"]["perfect tool"], -2) == 1_400
_ratio = train_orders["quantity"] / train_orders["usual"]
_tools = {_f: (_ratio >= _f) | (_ratio <= 1 / _f) for _f in [1.25, 1.5, 2, 3, 5]}
_tried = score_calls(train_orders, _tools, call_price=2, loaf_price=1)
assert (_tried["calls_cost"] + _tried["mistakes_cost"]).idxmin() == 2

# %% [markdown]
# **Verdict: the rule.** It removes nearly all the cost, so a model can hardly save its extra upkeep. We tried ten simulated years in all. A perfect tool won in a few of them, but a trained model won in none.
#
# ### Request 4: the managers' notes
#
# Today an office worker, the clerk, passes each store manager's note to one of five teams, or *desks*: `delivery`, `demand`, `equipment`, `quality` or `other`. An LLM wrote and labelled our notes. We test two other LLMs.
#
# An LLM's instructions are its **[prompt](glossary.md#prompt)**. Ours asks for one desk's name. The replies here are from the very small SmolLM2.

# %% role="figure"
first_tries = notes.join(bare_replies, how="inner")
first_tries = first_tries[
    first_tries["reply"].isin(["Delivery", '"Other"', "No", "hand"])
]
first_tries = first_tries.drop_duplicates("reply")[["text", "desk", "reply"]]
first_tries.columns = ["note", "right desk", "the LLM's reply"]
with pd.option_context("display.max_colwidth", None):
    display(first_tries.reset_index(drop=True))

# %% [markdown]
# ### Exercise 9.3: read a reply
#
# Finish `read_desk`. The given lines list the desks that a reply names.
#
# 1. If it names exactly one desk, return that name.
# 2. Otherwise return `"unsorted"`, so that the clerk reads the note.


# %% answer="9.3"
def read_desk(reply):
    """The one desk that `reply` names, or "unsorted"."""
    words = re.findall("[a-z]+", reply.lower())
    named = [desk for desk in DESKS if desk in words]
    ### BEGIN SOLUTION
    return named[0] if len(named) == 1 else "unsorted"
    # Why: capitals and punctuation don't change what was meant, so they are forgiven.
    # Anything else goes to a person and stays in the count: dropping the replies that
    # can't be read would flatter the LLM.
    ### END SOLUTION


bare_replies.map(read_desk).value_counts()

# %% test="9.3" points=2
check("9.3", read_desk)
### BEGIN HIDDEN TESTS
check("9.3", read_desk, seed=9319)
### END HIDDEN TESTS

# %% [markdown]
# Better still, prevent such replies. We gave the larger SmolLM3 more help. Its prompt is **[few-shot](glossary.md#few-shot)**: it includes examples with their answers. And it may reply only with a desk's name, which is called **[structured output](glossary.md#structured-output)**.
#
# Its rival turns each note into an **[embedding](glossary.md#embedding)**: a list of numbers that is similar for similar meanings. A **[classifier](glossary.md#classifier)**, a model that predicts a label, learns the desks from 90 of these. Both tools also give a probability for each desk, so they can **[abstain](glossary.md#abstain)**: leave a note to the clerk when they are unsure.

# %% role="figure"
axes = chart("A tool chooses a desk only when it is sure enough", size=(7.5, 2.6))
boxes = {
    "A note": (0.5, 1, MUTED),
    "Embedding,\nthen classifier": (2.5, 1.7, MODEL),
    "Prompt,\nthen LLM": (2.5, 0.3, OTHER),
    "A probability\nfor each desk": (4.8, 1, MUTED),
    "The likeliest\ndesk": (8.2, 1.7, MUTED),
    "The clerk": (8.2, 0.3, ACTUAL),
}
drawn = []
for text, (x, y, colour) in boxes.items():
    box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": colour}
    drawn.append(axes.text(x, y, text, ha="center", va="center", bbox=box))
for start, end in [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4), (3, 5)]:
    start, end = drawn[start], drawn[end]
    ends = {"patchA": start.get_bbox_patch(), "patchB": end.get_bbox_patch()}
    arrow = {"arrowstyle": "->", **ends}
    axes.annotate("", end.get_position(), start.get_position(), arrowprops=arrow)
axes.text(6.45, 1.55, "one is high", ha="center")
axes.text(6.45, 0.3, "none is high", ha="center")
axes.set(xlim=(-0.2, 9.1), ylim=(-0.2, 2.2))
axes.axis("off")
show(
    "A note goes to an embedding and a classifier, or to a prompt and an LLM. Either "
    "gives a probability for each desk. If one is high, the note goes to that desk. "
    "If none is, it goes to the clerk."
)

# %% [markdown]
# Assume that the clerk costs €0.50 a note, mistakes included, and a wrong desk costs €2. The LLM's fee is small enough to ignore. We chose what counts as "sure enough" on the training notes, and score 150 other notes.

# %%
classifier = LogisticRegression(C=10, class_weight="balanced")
chances = {
    "embeddings": learn_desks(classifier, load_embeddings()),
    "SmolLM3": load_chances()[DESKS],
}
price_sorting(chances).round(2)

# %% role="claim"
_sorting = price_sorting(chances)
_each = _sorting["€ a note"]
assert _each.idxmin() == "SmolLM3, may abstain"
assert (len(train_notes), len(test_notes)) == (90, 150)
assert all(_each[f"{_name}, may abstain"] < _each[_name] for _name in chances)
assert round(_each.min(), 2) == 0.13 and _each["SmolLM3"] - _each.min() < 0.05
assert _each["embeddings"] - _each["embeddings, may abstain"] > 0.2
assert 900 < load_chances()["prompt_tokens"].mean() < 1_100
assert 2_000 / (0.5 - _each.min()) < 20_000 / 3
assert _each["embeddings, may abstain"] + 2_000 / 20_000 > 0.5

# %% [markdown]
# Abstaining helps the weaker tool a lot, and the LLM very little. Only the LLM is clearly cheaper than the clerk, but it has upkeep too.
#
# ### Exercise 9.4: how many uses repay the upkeep?
#
# Finish `break_even`. Each tool is a dict, as in the cell's last line. The `clever` one has the higher upkeep.
#
# 1. If its `saving` on one use is zero or less, return `np.inf` (infinity).
# 2. Otherwise return the number of uses a year that repay its *extra* upkeep.


# %% answer="9.4"
def break_even(simple, clever):
    """The uses a year above which `clever` is the cheaper tool."""
    saving = simple["per_use"] - clever["per_use"]
    ### BEGIN SOLUTION
    if saving <= 0:
        return np.inf
    return (clever["upkeep"] - simple["upkeep"]) / saving
    # Why: upkeep is paid once a year and the saving is earned on every use, so the same
    # tool can be right for a chain and wrong for one shop.
    ### END SOLUTION


# The clerk, and the LLM that may abstain:
print(break_even({"upkeep": 0, "per_use": 0.50}, {"upkeep": 2_000, "per_use": 0.13}))

# %% test="9.4" points=2
check("9.4", break_even)
### BEGIN HIDDEN TESTS
check("9.4", break_even, seed=9473)
### END HIDDEN TESTS

# %% [markdown]
# We assume 20,000 notes a year, which is more than enough. But an average cost hides a rare disaster. Even with the few-shot prompt, SmolLM2 sent these urgent `quality` notes to `other`, where they wait.

# %% role="figure"
smaller = load_replies("notes")["reply"]
buried = test_notes[(smaller == "other") & (test_notes["desk"] == "quality")]
print(*buried["text"], sep="\n")

# %% role="claim"
assert buried["text"].str.contains("recall").any()
assert buried["text"].str.contains("chipped a tooth").any()
_quality = chances["SmolLM3"].loc[test_notes.index[test_notes["desk"] == "quality"]]
assert (_quality.idxmax(axis=1) != "other").all() and len(_quality) == 25

# %% [markdown]
# SmolLM3 sent no `quality` note there, but 25 such notes are too few to show that it never would.
#
# **What may leave the company?** Real notes can hold **[personal data](glossary.md#personal-data)**, such as an injury, even with the names removed. Before you send any to an outside service, get your privacy officer's approval, and a contract that says how the text is kept and used. Or run a small LLM on your own computer.
#
# **Verdict: the LLM, but test it on real notes first,** because ours are invented. A person reads `other` every day.
#
# ### How good would an LLM have to be?
#
# | Request | To win, it must | Ours |
# |:--|:--|:--|
# | Quantities | Forecast about as well as the model | SmolLM2 had about four times its error, on 100 rows. SmolLM3 was not tried |
# | Kiosk | Cost under €1,800 a year, even if perfect. That is 2,800, less the 1,000 that needs no tool | Not tried |
# | Orders | Cost under €1,400 a year, even if perfect. That is the rule's total, less the perfect tool's calls | Not tried |
# | Notes | Get under 20% wrong, if it never abstains. At 20%, mistakes and upkeep cost the same as the clerk | SmolLM3 had 9%. SmolLM2's 19% is too near the limit to judge |
#
# Other prices could change any verdict, so agree on the prices first.

# %% role="claim"
_asked = demand.join(load_replies("forecasts")["reply"].astype(float), how="inner")
_b = bill(_asked, "test", ["reply", "avg_last_28", "model, 0.4"])["WAPE"]
assert list(_asked["split"]) == 100 * ["test"]
assert (
    round(_b["reply"] / _b["model, 0.4"]) == 4 and _b["reply"] > _b["avg_last_28"] + 20
)
assert round(100 * (0.5 - 2_000 / 20_000) / 2) == 20
assert round(100 * (smaller != test_notes["desk"]).mean()) == 19
assert _sorting["% wrong"]["SmolLM3"] == 9

# %% [markdown]
# ## What Tomás tells the team
#
# > *"Use the model for quantities, retrained for the cost. With all leftovers thrown away, my first version cost more than a good spreadsheet rule. The kiosk keeps its average, or orders a little less. Phone about unusual orders. Try an LLM on the notes, on our own computer, beside the clerk. And please check my prices."*

# %%
progress(9)

# %% [markdown]
# Next, Tomás puts his evidence on one page: [10. The memo](10_the_memo.ipynb)
#
# ## Going further
#
# This part is optional, and nothing in it is marked.
#
# ### Quick check 9.c
#
# A florist buys a rose for €1 and sells it for €5. Unsold roses are thrown away. Which order is cheapest?
#
# 1. The mean of her daily sales.
# 2. The median, which misses by the fewest roses.
# 3. The 0.8 quantile, which is enough on four days in five.
# 4. The 0.2 quantile, because ordering low saves waste.

# %% practice="9.c"
check(
    "9.c",
    ### BEGIN SOLUTION
    3,
    ### END SOLUTION
)

# %% [markdown]
# ### Quick check 9.a
#
# A salesman offers an order checker that is "right about 97% of orders". Between 2% and 3% of orders are mistyped. What does his figure tell you?
#
# 1. It catches about 97% of the mistyped orders.
# 2. It may be no better than never phoning.
# 3. Only about 3% of its phone calls will be needless.

# %% practice="9.a"
check(
    "9.a",
    ### BEGIN SOLUTION
    2,
    ### END SOLUTION
)

# %% role="claim"
assert 0.02 < orders["is_mistake"].mean() < 0.03

# %% [markdown]
# ### Simpler ways to sort notes
#
# A rule can count keywords, picked from the training notes. Or a classifier can learn from **[TF-IDF](glossary.md#tf-idf)**: weighted counts of the pieces of words in a note. Compare their cost with the clerk's €0.50.

# %%
KEYWORDS = {
    "delivery": "deliver|driver|van|wagon|load|late|short|missing|case|cage|drop|received|came|order|route|slot",
    "demand": "next|start|quiet|extra|sell|buying|opening|market|match|strike|students|weather|weekend|closed",
    "equipment": "fridge|till|machine|door|printer|alarm|jammed|lift|floor|window|checkout|won't|faulty|mended",
    "quality": "mould|smell|date|stale|rancid|raw|burnt|refund|sick|flat|hard|black|sealed|found",
    "other": "staff|rota|contract|policy|allowed|course|party|notice|team",
}
text = notes["text"].str.lower()
hits = pd.DataFrame({d: text.str.count(rf"\b({w})") for d, w in KEYWORDS.items()})
shares = hits.div(hits.sum(axis=1) + 1, axis=0)  # one keyword alone is weak evidence
pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=2)
counts = pieces.fit(text[train_notes.index]).transform(text).toarray()
learned = learn_desks(classifier, pd.DataFrame(counts, notes.index))
simpler = price_sorting({"keywords": shares, "TF-IDF": learned})
simpler.round(2)

# %% role="claim"
assert (simpler["€ a note"] > 0.45).all()

# %% [markdown]
# Neither would repay an upkeep of €2,000. These notes rarely repeat a subject, which is hard on both. Real managers probably repeat themselves more, and a year of the clerk's work would give a classifier thousands of examples.
#
# ### Quick check 9.b
#
# SmolLM3 sorted the notes best, and SmolLM2 forecast far worse than the model. Which conclusion does that support?
#
# 1. An LLM did best on these notes, and an LLM did badly on these forecasts.
# 2. LLMs are better at sorting text than models that are trained on your own examples.
# 3. LLMs are good with words but not with numbers, so no prompt would make one forecast well.

# %% practice="9.b"
check(
    "9.b",
    ### BEGIN SOLUTION
    1,
    ### END SOLUTION
)

# %% [markdown]
# ### Try another LLM
#
# An outside service charges for each **[token](glossary.md#token)**, a piece of a word. Our prompt has about 1,000, so at an assumed €1 a million a note costs €0.001.
#
# Send the LLM the messages in `load_prompt("notes")`, followed by one `question` from `load_replies("notes")` at a time. Save its answers in a CSV file with the columns `row` (the question's index) and `reply`. Then run:
#
# ```python
# theirs = read_replies("my_replies.csv", "notes").map(read_desk)
# score_sorting(test_notes, {"mine": theirs})
# ```
#
# ### In your own words (9.w)
#
# A director says: "The model cuts the chain's bill by more than a tenth, and you want it. A perfect tool would cut the kiosk's by more than a tenth too. Why not try there?" Reply in three or four sentences, and say what would change your mind.

# %% practice="9.w"
compare(
    "9.w",
    """
### BEGIN SOLUTION
A tenth of the chain's bill is a great deal of money, and a tenth of the kiosk's is very
little, while a model needs upkeep however little it forecasts. The kiosk's gain is also
a limit that only perfect knowledge would reach: the model that we tried gained nothing
there. Even that limit is below the upkeep that we assumed. I would look again if we
opened more kiosks that could share one model, or if the upkeep were far lower.
### END SOLUTION
""",
)

# %% role="claim"
_b = bill(demand, "valid", ["fair rule, 0.4", "model, 0.4"])["thousand €"]
assert _b.iloc[1] < 0.9 * _b.iloc[0] and _perfect / 1000 > 0.1 * bills["avg_last_28"]

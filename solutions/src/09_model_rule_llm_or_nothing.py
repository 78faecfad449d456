# %% [markdown]
# # 09. Model, rule, LLM or nothing
#
# > *"Do next week's quantities really need a model, Tomás? Could it also catch mistyped orders, and sort the managers' notes? Should the kiosk have its own? Or could a chatbot do it all?"* (the supply chain team)
#
# By the end of this lesson you can:
#
# - give a simple rival a fair chance;
# - train a model for the cost that matters;
# - compare a language model with other tools, in money.
#
# **Time:** two sittings of about 55 minutes each (an estimate). The sales and orders are simulated, and **every price is an assumption**.

# %% role="setup"
import re

import numpy as np
import pandas as pd
from scipy.stats import lognorm, poisson
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from helpers import FEATURES, by_segment, forecast_cost, load_demand
from helpers import make_boosting, wape
from helpers import chart, show
from helpers import check, compare, hint, progress, solution
from helpers.choosing import score_calls, score_sorting
from helpers.plots.style import ACTUAL, HIGHLIGHT, MODEL, MUTED, OTHER, REMEDY
from helpers.requests import DESKS, load_chances, load_embeddings, load_notes
from helpers.requests import load_orders, load_prompt, load_replies, read_replies
from helpers.rule import fair_rule, fit_rule, usual_sales

demand = load_demand(truth=True)  # the simulator's truth is for request 4 only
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

# %% [markdown]
# ## Sitting 1: a rule or a model?
#
# A **model** learns from your past examples. A **rule** is a few lines that anyone can read. A **[large language model](glossary.md#large-language-model)** (LLM) has learned from other people's text, and is told what to do in words. **Nothing** means continuing as today. A tool also has **[upkeep](glossary.md#upkeep)**: the yearly cost of watching and repairing it.
#
# We recorded the answers of two LLMs. Both are small enough for a laptop, and **large ones may do far better**. So the lesson ends by asking how good an LLM would have to be to change each verdict.

# %% role="figure"
axes = chart("Which tool to try first", size=(7.5, 4.2))
steps = [
    ("Would even a perfect tool save\nless than its upkeep?", "Nothing new", ACTUAL),
    ("Does a fair rule leave too little\nto pay for a model?", "A rule", REMEDY),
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
    "upkeep, build nothing. If a fair rule leaves too little to pay for a model, use "
    "the rule. With many past examples, try a model. With text, and a person to catch "
    "mistakes, try an LLM. Otherwise collect examples. Then compare the tool with "
    "today's way, in money, on unseen cases."
)

# %% [markdown]
# ### Request 1: next week's quantities
#
# The 28-day average is a weak rival. A planner with a spreadsheet would take the usual sales, and multiply them by an [uplift](glossary.md#uplift) for a discount and another for a festival. `rule` holds uplifts measured on the training weeks. To keep the comparison simple, no tool here uses Corvela's market calendar.

# %%
print("Discounts:", {off: round(up, 2) for off, up in rule.discount_uplift.items()})
print("Festival week:", round(rule.festival_uplift, 2))

# %% [markdown]
# ### Exercise 9.1: the planner's rule
#
# Write `rule_forecast(rows, discount_uplift, festival_uplift)`. `discount_uplift` is a dict like the one above, and `festival_uplift` is a number. Return one forecast for each row.
#
# 1. The usual sales are the median of `lag_7`, `lag_14` and `avg_last_28`, skipping any that is missing. This step is done for you.
# 2. Multiply by the uplift for the row's `discount`. `series.map(a_dict)` looks up every value.
# 3. Multiply by `festival_uplift` only where `days_to_festival` is under 7. `np.where(condition, a, b)` gives `a` where the condition holds, and `b` elsewhere.


# %% answer="9.1"
def rule_forecast(rows, discount_uplift, festival_uplift):
    """Usual sales, times the discount's uplift, times the festival's."""
    usual = rows[["lag_7", "lag_14", "avg_last_28"]].median(axis=1)
    ### BEGIN SOLUTION
    festival = np.where(rows["days_to_festival"] < 7, festival_uplift, 1)
    return usual * rows["discount"].map(discount_uplift) * festival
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
# A forecast's **bill** is its waste plus its lost margin, for a year, at the prices that customers paid. It assumes that every leftover is thrown away. We are choosing a tool, so we use the validation weeks.


# %%
def bill(rows, forecasts):
    """Each forecast's WAPE, and the yearly cost of its mistakes."""
    table = pd.DataFrame(index=forecasts)
    for name in forecasts:
        cost = forecast_cost(rows, forecast=name, price="paid")["total_cost"].item()
        table.loc[name, "WAPE"] = wape(rows["units"], rows[name])
        table.loc[name, "thousand €"] = 52 * cost / rows["week"].nunique() / 1000
    return table.round(1)


bill(demand.query("split == 'valid'"), ["avg_last_28", "rule", "model"])

# %% [markdown]
# The model wins. But Tomás spent eight lessons on the model's faults, and no time on the rule's. Look at the rule's [bias](glossary.md#bias), week by week.

# %% role="figure"
sums = demand.query("split == 'valid'").groupby("week")[["rule", "units"]].sum()
bias = 100 * (sums["rule"] / sums["units"] - 1)
axes = chart(
    "The rule forecasts too much just after a festival",
    x="Validation week (there are festivals in weeks 15 and 25)",
    y="The rule's bias (%)",
    size=(7.5, 3),
)
axes.bar(bias.index[bias < 0], bias[bias < 0], color=REMEDY)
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
# ### Quick check 9.c
#
# What should Tomás do about weeks 16 and 17?
#
# 1. Lower the festival uplift.
# 2. Multiply every forecast by 0.9.
# 3. Leave festival and discount days out of the usual sales.
# 4. Nothing: it shows that the model is better.

# %% practice="9.c"
check(
    "9.c",
    ### BEGIN SOLUTION
    3,
    ### END SOLUTION
)

# %% [markdown]
# `fair_rule` makes that repair, and gives each category of product its own uplifts. Guess first: does the model still win?

# %%
demand["fair rule"] = fair_rule(demand)
bill(demand.query("split == 'valid'"), ["rule", "fair rule", "model"])

# %% role="claim"
_valid = demand.query("split == 'valid'")
_b = bill(_valid, ["avg_last_28", "rule", "fair rule", "model"])
assert (_b.drop("fair rule").idxmin() == "model").all()
assert 0 < _b["WAPE"]["fair rule"] - _b["WAPE"]["model"] < 1
assert _b["thousand €"]["fair rule"] < _b["thousand €"]["model"]

# %% [markdown]
# Their WAPEs are now close, and **the fair rule has the lower bill**. Before Tomás gives up the model, he should ask what it was trained to do.
#
# ### Which number should we order?
#
# A day's sales could be many numbers, and a forecast picks one. The 0.2 **[quantile](glossary.md#quantile)** is the order that is enough on 20% of days. The median is the 0.5 quantile.

# %% role="figure"
shape = lognorm(0.5, scale=40)
sales = np.linspace(0, 130, 300)
axes = chart(
    "A few very busy days pull the mean above the median",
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
# ### Exercise 9.5: read the cheapest order
#
# Suppose that one store ordered the same number of white loaves on every training day. Each row below is one such order. The two costs are in euros a day. Fill in the five blanks.

# %%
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

# %% answer="9.5"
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

# %% test="9.5" points=2
check("9.5", reading)

# %% [markdown]
# The cheapest order is a quantile. To find which, **divide the margin by the price**. The margin is the price minus the cost. This is the **[newsvendor rule](glossary.md#newsvendor-rule)**. It assumes that an empty shelf loses only that one sale.
#
# A model's **[loss function](glossary.md#loss-function)** is the error that its training makes small. It decides which number the model aims at.
#
# | `loss=` | Aims at | Suits |
# |:--|:--|:--|
# | `"poisson"` (Tomás's) | the mean | totals |
# | `"absolute_error"` | the median | WAPE |
# | `"quantile"` | the quantile that you set with `quantile=` | the bill |
#
# ### Exercise 9.6: train for the cost
#
# Write `train_for_cost(X, y, price, cost)`. `price` and `cost` are two numbers, for one unit.
#
# 1. Work out the cheapest quantile.
# 2. Make the model aim at it. `model.set_params(name=value)` changes a setting.
# 3. Fit the model to `X` and `y`, and return it.


# %% answer="9.6"
def train_for_cost(X, y, price, cost):
    """A fitted model whose forecasts are the cheapest orders."""
    model = make_boosting()
    ### BEGIN SOLUTION
    model.set_params(loss="quantile", quantile=(price - cost) / price)
    return model.fit(X, y)
    # Why: one more unit gains the margin if it sells, and loses its cost if it doesn't.
    # The two balance when the order is enough on a share margin / price of days.
    ### END SOLUTION


few = train.tail(500)
print(train_for_cost(few[FEATURES], few["units"], price=2.00, cost=1.50))

# %% test="9.6" points=2
check("9.6", train_for_cost)
### BEGIN HIDDEN TESTS
check("9.6", train_for_cost, seed=9613)
### END HIDDEN TESTS

# %% [markdown]
# Across the chain, the typical margin is about 0.4 of the price. To stay fair, the rule may aim at that quantile too.

# %%
for name, quantile in {"model, median": 0.5, "model, 0.4": 0.4}.items():
    aimed = make_boosting().set_params(loss="quantile", quantile=quantile)
    demand[name] = aimed.fit(train[FEATURES], train["units"]).predict(demand[FEATURES])
demand["fair rule, 0.4"] = fair_rule(demand, quantile=0.4)

rivals = ["fair rule", "fair rule, 0.4", "model", "model, median", "model, 0.4"]
bill(demand.query("split == 'valid'"), rivals)

# %% [markdown]
# The lowest WAPE and the lowest bill belong to different models. Tomás chooses by the bill. Then he reports on that choice with the test weeks.

# %%
bill(demand.query("split == 'test'"), ["avg_last_28", "fair rule, 0.4", "model, 0.4"])

# %% role="claim"
assert round((1 - demand["cost"] / demand["paid"])[train.index].median(), 1) == 0.4
_b = bill(demand.query("split == 'valid'"), rivals)
assert _b.idxmin().to_dict() == {"WAPE": "model, median", "thousand €": "model, 0.4"}
assert _b["thousand €"].filter(like="rule").idxmin() == "fair rule, 0.4"
_b = bill(demand.query("split == 'test'"), ["fair rule, 0.4", "model, 0.4"])[
    "thousand €"
]
assert _b.iloc[0] - _b.iloc[1] > 5 * 40
_valid = demand.query("split == 'valid'")
_kept = [
    forecast_cost(_valid, forecast=_name, price="paid", spoilage=0.2)["total_cost"]
    for _name in ["model", "model, 0.4"]
]
assert _kept[0].item() < _kept[1].item()
_empty = _valid[["avg_last_28", "model, 0.4"]]
assert _empty.lt(_valid["units"], axis=0).mean().idxmax() == "model, 0.4"

# %% [markdown]
# **Verdict: the model, once it is trained for the cost.** It beats the best rule that we tried by several times its upkeep, which we assume is €40,000 a year. The fair rule is the one to use when the model is unavailable.
#
# Ordering low leaves shelves empty more often. And if most leftovers could be sold later, it would *raise* the bill: the cheapest quantile would then be a high one.
#
# ## Break
#
# Save your notebook. When you return, select the next cell and choose **Run > Run All Above Selected Cell**.
#
# ## Sitting 2: an LLM, or nothing?
#
# ### Request 2: mistyped orders
#
# Cafés order bread from the chain. Sometimes 20 is mistyped as 200, and sometimes they really want 200. Only a phone call can tell. `quantity` is what a customer typed, `intended` is what they meant, and `usual` is their typical order.
#
# ### Exercise 9.2: the price of checking
#
# Write `checking_cost(orders, phoned, call_price, loaf_price)`, which returns the total of two costs. `phoned` is a Series with True or False for each order.
#
# 1. Every call costs `call_price`, and puts the order right.
# 2. An order with **no** call costs `loaf_price` for each loaf between `quantity` and `intended`, too many or too few. `series[~phoned]` picks those orders.


# %% answer="9.2"
def checking_cost(orders, phoned, call_price, loaf_price):
    """The cost of the calls made, plus that of the mistakes that got no call."""
    ### BEGIN SOLUTION
    loaves_off = (orders["quantity"] - orders["intended"]).abs()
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
# A simple rule is: *phone when an order is at least double the usual one, or at most half.* Before building a model to beat it, ask what a **perfect** tool would save. These are euros a year.
#
# The orders and the notes have no validation rows. Every limit is chosen on training rows, and the test rows are used once, to compare the finished tools.

# %%
ratio = test_orders["quantity"] / test_orders["usual"]
checkers = {
    "nothing": np.full(len(test_orders), False),
    "rule": (ratio >= 2) | (ratio <= 0.5),
    "perfect tool": test_orders["is_mistake"],
}
# The test orders cover half a year.
checking = 2 * score_calls(test_orders, checkers, call_price=2, loaf_price=1)
checking = checking[["calls_cost", "mistakes_cost"]].assign(upkeep=[0, 500, 2_000])
checking.assign(total=checking.sum(axis=1))

# %% role="claim"
assert checking.sum(axis=1).idxmin() == "rule"
assert test_orders["date"].nunique() == 26 * 3
_ratio = train_orders["quantity"] / train_orders["usual"]
_tools = {_f: (_ratio >= _f) | (_ratio <= 1 / _f) for _f in [1.25, 1.5, 2, 3, 5]}
_tried = score_calls(train_orders, _tools, call_price=2, loaf_price=1)
assert (_tried["calls_cost"] + _tried["mistakes_cost"]).idxmin() == 2

# %% [markdown]
# **Verdict: the rule.** Even a perfect tool, with an upkeep of €2,000, costs more here. In some other simulated years it would win, but no real tool is perfect: no column says who really wants 200.
#
# ### Request 3: the managers' notes
#
# Today a clerk passes each store manager's note to one of five desks. Our notes were written and labelled by a language model, not one that we test.

# %%
print(f"{len(train_notes)} training notes, {len(test_notes)} test notes")
for _, note in train_notes.groupby("desk").head(1).iterrows():
    print(f"{note['desk']:>9}: {note['text']}")

# %% [markdown]
# An LLM's instructions are its **[prompt](glossary.md#prompt)**. Ours asks for one desk's name. Here are real replies from a very small LLM, SmolLM2.

# %%
print(*map(repr, bare_replies.unique()[:12]), sep=", ")

# %% [markdown]
# ### Exercise 9.3: read a reply
#
# Write `read_desk(reply)`, which takes one string and returns one string.
#
# 1. Split the reply into lower-case words. This step is done for you.
# 2. List the names in `DESKS` that are among those words.
# 3. If exactly one desk is named, however often, return its name. Otherwise return `"unsorted"`.


# %% answer="9.3"
def read_desk(reply):
    """The one desk that `reply` names, or "unsorted"."""
    words = re.findall("[a-z]+", reply.lower())
    ### BEGIN SOLUTION
    named = [desk for desk in DESKS if desk in words]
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
# Two things help an LLM. A **[few-shot](glossary.md#few-shot)** prompt includes examples with their answers. **[Structured output](glossary.md#structured-output)** allows only replies from a list. We used both with the larger SmolLM3, and recorded its chance for each desk.
#
# Its rival uses **[embeddings](glossary.md#embedding)**: lists of numbers that are similar for notes with similar meanings. A **[classifier](glossary.md#classifier)**, a model that predicts a label, learns the desks from these. Either tool may **[abstain](glossary.md#abstain)**: when it is unsure, the clerk reads the note.

# %% role="figure"
axes = chart("A tool sends a note on only when it is sure enough", size=(7.5, 2.6))
boxes = {
    "A note": (0.5, 1, MUTED),
    "Embedding,\nthen classifier": (2.5, 1.7, MODEL),
    "Prompt,\nthen LLM": (2.5, 0.3, OTHER),
    "A chance for\neach desk": (4.8, 1, MUTED),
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
    "gives a chance for each desk. If one chance is high, the note goes to that desk. "
    "If none is, it goes to the clerk."
)

# %% [markdown]
# Assume that the clerk costs €0.50 a note, mistakes included, and that a wrong desk costs €2. Each tool gets the limit for "sure enough" that is cheapest on the training notes. Read `sort_notes`; the other functions only keep the scores.


# %%
def sort_notes(chances, limit):
    return chances.idxmax(axis=1).where(chances.max(axis=1) >= limit, "unsorted")


def score(chances, limit, these):
    """The percentages right, wrong and unsorted, and the cost of one note."""
    these = these[these.index.isin(chances.index)]
    row = score_sorting(these, {"tool": sort_notes(chances, limit)}).loc["tool"]
    return {**row, "€ a note": (2 * row["wrong"] + 0.5 * row["unsorted"]) / 100}


def best_limit(chances):
    limits = [0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]
    return min(limits, key=lambda x: score(chances, x, train_notes)["€ a note"])


def learn(classifier, X):
    """Each note's chances, from a classifier that was not trained on that note."""
    seen, unseen, y = (
        X.loc[train_notes.index],
        X.loc[test_notes.index],
        train_notes["desk"],
    )
    in_folds = cross_val_predict(classifier, seen, y, cv=10, method="predict_proba")
    chances = np.vstack([in_folds, classifier.fit(seen, y).predict_proba(unseen)])
    return pd.DataFrame(chances, [*seen.index, *unseen.index], classifier.classes_)


classifier = LogisticRegression(C=10, class_weight="balanced")
tools = {
    "embeddings": learn(classifier, load_embeddings()),
    "LLM": load_chances()[DESKS],
}
sorting = {}
for name, chances in tools.items():
    sorting[name] = score(chances, 0, test_notes)
    sorting[f"{name}, may abstain"] = score(chances, best_limit(chances), test_notes)
sorting = pd.DataFrame(sorting).T
sorting.round({"right": 0, "wrong": 0, "unsorted": 0, "€ a note": 2})

# %% role="claim"
_each = sorting["€ a note"]
assert _each.idxmin() == "LLM, may abstain" and len(train_notes) == 90
assert all(_each[f"{_name}, may abstain"] < _each[_name] for _name in tools)
assert round(_each.min(), 2) == 0.13
assert 900 < load_chances()["prompt_tokens"].mean() < 1_100
assert 2_000 / (0.5 - _each.min()) < 20_000 / 3
assert _each["embeddings, may abstain"] + 2_000 / 20_000 > 0.5

# %% [markdown]
# The LLM wins: it needs few examples, and the classifier had only 90. On these notes, abstaining makes both cheaper. The LLM's fee is small enough to ignore: about 1,000 **[tokens](glossary.md#token)** (pieces of words) a note, at an assumed €1 a million.
#
# ### Exercise 9.4: how many uses repay the upkeep?
#
# Write `break_even(simple, clever)`. Each is a dict such as `{"upkeep": 500, "per_use": 0.45}`, and `clever` has the higher upkeep. A tool's yearly cost is its `upkeep`, plus `per_use` times the number of uses.
#
# 1. Return the number of uses a year at which the two cost the same.
# 2. If `clever` saves nothing on a use, or costs more, return `np.inf` (infinity).


# %% answer="9.4"
def break_even(simple, clever):
    """The uses a year above which `clever` is the cheaper tool."""
    ### BEGIN SOLUTION
    saving = simple["per_use"] - clever["per_use"]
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
# With 20,000 notes a year, the LLM repays an upkeep of €2,000. But an average hides a rare disaster. With the same few-shot prompt, SmolLM2 sent these notes to `other`, which nobody hurries to read.

# %%
smaller = load_replies("notes")["reply"]
buried = test_notes[(smaller == "other") & (test_notes["desk"] == "quality")]
print(*buried["text"], sep="\n")

# %% role="claim"
assert buried["text"].str.contains("recall").any()
assert buried["text"].str.contains("chipped a tooth").any()
_quality = tools["LLM"].loc[test_notes.index[test_notes["desk"] == "quality"]]
assert (_quality.idxmax(axis=1) != "other").all() and len(_quality) == 25

# %% [markdown]
# SmolLM3 sent no `quality` note there, but 25 such notes are too few to show that it never would.
#
# **What may leave the company?** Real notes can hold **[personal data](glossary.md#personal-data)**, such as names or an injury, and business secrets. Before using an outside service, get your privacy officer's approval, and a contract that says how the text is kept and used. Send only what is needed: removing names is not enough. Or run a small LLM on your own computer.
#
# **Verdict: the LLM, on trial** beside the clerk, because our notes are invented. A person reads `other` every day.
#
# ### Request 4: a model for the kiosk
#
# Again, start with the perfect tool. It knows each day's expected sales, which the simulator gives us, and orders their cheapest quantile.

# %%
kiosk = demand.query("split == 'valid' and store == 'Alvora Station kiosk'").copy()
kiosk["10% less"] = 0.9 * kiosk["avg_last_28"]
kiosk["perfect"] = poisson.ppf(1 - kiosk["cost"] / kiosk["paid"], kiosk["true_mean"])
kiosk_bill = bill(kiosk, ["avg_last_28", "10% less", "model, 0.4", "perfect"])
kiosk_bill

# %% role="claim"
_saved = kiosk_bill["thousand €"]["avg_last_28"] - kiosk_bill["thousand €"]
assert _saved["model, 0.4"] < 0 < _saved["10% less"] < _saved["perfect"] < 4

# %% [markdown]
# **Verdict: build nothing.** Even the perfect tool saves less than the €4,000 upkeep that we assume for one store's model. Ordering a little below the average gets part of that saving free.
#
# ### How good would an LLM have to be?

# %% role="figure"
asked = demand.join(load_replies("forecasts")["reply"].astype(float), how="inner")
needs, has = (wape(asked["units"], asked[name]) for name in ["model, 0.4", "reply"])
most_wrong = 100 * (0.5 - 2_000 / 20_000) / 2
small_wrong = 100 * (smaller != test_notes["desk"]).mean()
gap = checking.sum(axis=1)["perfect tool"] - checking.sum(axis=1)["rule"]
saved = kiosk_bill["thousand €"]["10% less"] - kiosk_bill["thousand €"]["perfect"]
print(
    f"1. Quantities: as good as the model, whose WAPE on {len(asked)} test rows was {needs:.0f}.\n"
    f"   SmolLM2's was {has:.0f}. SmolLM3 was not asked.\n"
    f"2. Orders: perfect, with an upkeep under €{2_000 - gap:,.0f}.\n"
    f"3. Notes: if it never abstains, under {most_wrong:.0f}% wrong, or the clerk wins.\n"
    f"   SmolLM2 had {small_wrong:.0f}% wrong, and SmolLM3 {sorting['wrong']['LLM']:.0f}%.\n"
    f"4. Kiosk: perfect, with an upkeep under €{1_000 * saved:,.0f}, to beat ordering 10% less."
)

# %% [markdown]
# Whoever sets the prices can pick the winner. So agree them first, and report where each verdict would change.
#
# ## What Tomás tells the team
#
# > *"Use the model for quantities, retrained for the cost. If leftovers are thrown away, it should order a little low, and my first version cost more than a good spreadsheet rule. Phone about unusual orders. Try an LLM on the notes, on our own computer, beside the clerk. Build nothing for the kiosk, and order from its average, or a little below. And please check my prices."*

# %%
progress(9)

# %% [markdown]
# Next, Tomás puts his evidence on one page: [10. The memo](10_the_memo.ipynb)
#
# ## Going further
#
# Nothing here is marked.
#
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
# A rule can count keywords, picked from the training notes. Or a classifier can learn from **[TF-IDF](glossary.md#tf-idf)**: weighted counts of the pieces of words in a note. Both may abstain. Compare their cost with the clerk's €0.50.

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
pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))
simpler = {"keywords": shares, "TF-IDF": learn(make_pipeline(pieces, classifier), text)}
simpler = {name: score(c, best_limit(c), test_notes) for name, c in simpler.items()}
pd.DataFrame(simpler).T.round(2)

# %% role="claim"
assert all(_row["€ a note"] > 0.45 for _row in simpler.values())

# %% [markdown]
# Neither would repay any upkeep. These notes rarely repeat a subject, which is hard on both. Real managers probably repeat themselves more, and a year of the clerk's work would give a classifier thousands of examples.
#
# ### Quick check 9.b
#
# Which conclusion do the LLMs' scores support?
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

# %% role="claim"
_asked = demand.join(load_replies("forecasts")["reply"].astype(float), how="inner")
_b = bill(_asked, ["reply", "avg_last_28"])["WAPE"]
assert set(_asked["split"]) == {"test"} and _b["reply"] > _b["avg_last_28"] + 20

# %% [markdown]
# ### Try another LLM
#
# Send it the messages in `load_prompt("notes")`, followed by one `question` from `load_replies("notes")` at a time. Save its answers in a CSV file with the columns `row` (the question's index) and `reply`. Then run:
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
_b = bill(demand.query("split == 'valid'"), ["fair rule, 0.4", "model, 0.4"])
assert _b["thousand €"].iloc[1] < 0.9 * _b["thousand €"].iloc[0]
assert _saved["perfect"] > 0.1 * kiosk_bill["thousand €"]["avg_last_28"]

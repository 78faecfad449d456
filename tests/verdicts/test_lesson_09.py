"""Lesson 09's verdicts, in other worlds, on other orders and on other draws of the notes."""

import runpy

import numpy as np
import pandas as pd
import pytest
from scipy.stats import poisson
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from helpers import forecast_cost, wape
from helpers.choosing import score_calls
from helpers.exercises.memo.evidence import KIOSK
from helpers.requests import DESKS, load_chances, load_embeddings, load_notes
from helpers.setting import DATASETS
from tests.verdicts.rivals import rivals, yearly
from tests.verdicts.trials import SEEDS

pytestmark = pytest.mark.extended


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fair_rule_beats_the_first_model_and_loses_to_one_trained_for_the_cost(seed):
    for rows in rivals(seed):
        names = ["rule", "fair_rule", "low_rule", "forecast", "median_model", "low_model"]
        bills = pd.Series({name: yearly(rows, name) for name in names})
        wapes = pd.Series({name: wape(rows["units"], rows[name]) for name in names})
        assert bills["fair_rule"] < bills["forecast"] < bills["rule"]
        assert abs(wapes["fair_rule"] - wapes["forecast"]) < 1
        assert (wapes.idxmin(), bills.idxmin()) == ("median_model", "low_model")

        # The rule may even pick, with hindsight, how far to cut its orders.
        cut = [yearly(rows.assign(cut=share * rows["fair_rule"]), "cut") for share in (0.85, 0.9, 0.95)]
        assert min(bills["low_rule"], *cut) - bills["low_model"] > 5 * 40_000
        # Nor is it a few festival weeks that make the difference.
        weeks = [yearly(week, "low_model") < yearly(week, "low_rule") for _, week in rows.groupby("week")]
        assert sum(weeks) >= 9


@pytest.mark.parametrize("seed", SEEDS)
def test_ordering_low_raises_the_bill_if_most_leftovers_keep(seed):
    for rows in rivals(seed):
        first, low = (
            forecast_cost(rows, forecast=name, price="paid", spoilage=0.2)["total_cost"].item()
            for name in ["forecast", "low_model"]
        )
        assert first < low


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_rule_forecasts_too_much_just_after_a_festival(seed):
    for rows in rivals(seed):
        sums = rows.groupby("week")[["rule", "units"]].sum()
        bias = sums["rule"] / sums["units"] - 1
        assert set(bias.nlargest(2).index) == set(bias.index[:2]) and (bias.iloc[:2] > 0).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_perfect_tool_would_not_repay_its_upkeep_at_the_kiosk(seed):
    for rows in rivals(seed):
        kiosk = rows[rows["store"] == KIOSK]
        kiosk = kiosk.assign(
            perfect=poisson.ppf(1 - kiosk["cost"] / kiosk["paid"], kiosk["true_mean"]),
            less=0.9 * kiosk["avg_last_28"],
        )
        today, model, less, perfect = (
            yearly(kiosk, n) for n in ["avg_last_28", "low_model", "less", "perfect"]
        )
        assert model > today > less > perfect > today - 4_000


def test_the_phone_rule_beats_a_real_classifier_and_usually_a_perfect_one():
    simulate_orders = runpy.run_path(str(DATASETS / "make_orders.py"))["simulate_orders"]
    years = []
    for seed in range(10):
        orders = simulate_orders(seed).assign(ratio=lambda rows: rows["quantity"] / rows["usual"])
        clues = pd.get_dummies(orders[["usual", "quantity", "ratio", "kind", "channel"]])
        clues["ends_in_zero"] = orders["quantity"] % 10 == 0
        seen, test = orders["split"] == "train", orders[orders["split"] == "test"]
        forest = RandomForestClassifier(50, min_samples_leaf=3, random_state=0)
        chance = forest.fit(clues[seen], orders["is_mistake"][seen]).predict_proba(clues[~seen])[:, 1]
        tools = {
            "rule": (test["ratio"] >= 2) | (test["ratio"] <= 0.5),
            "model": chance * (test["quantity"] - test["usual"]).abs() > 2,
            "perfect": test["is_mistake"],
        }
        costs = 2 * score_calls(test, tools, call_price=2, loaf_price=1)
        years.append(costs["calls_cost"] + costs["mistakes_cost"] + [500, 2_000, 2_000])
    years = pd.DataFrame(years)
    assert (years["rule"] < years["model"]).all(), years
    assert 0 < (years["perfect"] < years["rule"]).sum() < 5


def note_costs(chances, desks, limit):
    wrong = chances.idxmax(axis=1) != desks[chances.index]
    return np.where(chances.max(axis=1) >= limit, 2 * wrong, 0.5)


def test_the_llm_beats_the_clerk_and_the_embeddings_on_other_draws_of_the_notes():
    desks, llm = load_notes()["desk"], load_chances()[DESKS]
    # The rival gets more than twice the lesson's examples, and its best limit with hindsight.
    classifier = LogisticRegression(C=10, class_weight="balanced")
    learned = cross_val_predict(classifier, load_embeddings(), desks, cv=10, method="predict_proba")
    learned = pd.DataFrame(learned, desks.index, sorted(DESKS)).loc[llm.index]
    rival = min((note_costs(learned, desks, limit) for limit in np.arange(0.2, 1, 0.1)), key=np.mean)

    draws = np.random.default_rng(0).integers(len(llm), size=(2_000, 150))
    for limit in 0, 0.6, 0.8:
        costs = note_costs(llm, desks, limit)[draws].mean(axis=1)
        assert (costs + 2_000 / 20_000 < 0.5).mean() > 0.99
        assert (costs < rival[draws].mean(axis=1)).mean() > 0.975

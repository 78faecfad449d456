"""Lesson 13's conclusions, on five splits of the people."""

import functools

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, train_test_split

from helpers import explain, holdout
from helpers.exercises.credit_audit import refusals, split_credit

pytestmark = [pytest.mark.extended, pytest.mark.parametrize("seed", range(5))]


def features(people):
    return people.filter(regex="credit_limit|status_|bill_|paid_")


def fit(people):
    model = HistGradientBoostingClassifier(learning_rate=0.05, max_leaf_nodes=15, early_stopping=False)
    return model.fit(features(people), people["defaulted"])


@functools.cache
def trial(seed):
    train, unseen = split_credit(seed)
    model = fit(train)
    return train, unseen.assign(risk=model.predict_proba(features(unseen))[:, 1]), model


def cost(people, refused):
    return 1000 * np.where(refused, 1 - people["defaulted"], 3 * people["defaulted"]).mean()


def theme(column):
    return column if column == "status_1" else column.partition("_")[0]


def test_a_one_line_rule_ties_on_accuracy_and_the_cheap_threshold_is_less_accurate(seed):
    _, people, _ = trial(seed)
    decisions = [people["status_1"] >= 2, people["risk"] >= 0.5, people["risk"] >= 0.25]
    rule, usual, cheap = ((refused == people["defaulted"]).mean() for refused in decisions)
    assert abs(rule - usual) < 0.01 and cheap < usual - 0.02
    assert people["risk"][people["defaulted"] == 1].median() < 0.5


def test_the_risks_are_calibrated_so_the_formula_finds_nearly_the_best_threshold(seed):
    _, people, _ = trial(seed)
    happened, predicted = calibration_curve(
        people["defaulted"], people["risk"], n_bins=10, strategy="quantile"
    )
    assert np.abs(happened - predicted).max() < 0.05
    best = min(cost(people, people["risk"] >= line) for line in np.arange(0.05, 0.7, 0.01))
    assert cost(people, people["risk"] >= 0.25) < 1.02 * best


def test_the_threshold_matters_more_than_the_model_and_boosting_saves_little(seed):
    train, unseen, _ = trial(seed)
    for people in train_test_split(unseen, train_size=0.5, stratify=unseen["defaulted"], random_state=0):
        rivals, boosting = refusals(train, people, 0.25), cost(people, people["risk"] >= 0.25)
        scorecard, rule = (cost(people, rivals[tool]) - boosting for tool in ("scorecard", "rule"))
        assert 0 <= round(100 * scorecard / boosting) <= 5 and 0 < rule < 0.07 * boosting
        assert cost(people, people["risk"] >= 0.5) - boosting > 2 * max(scorecard, rule)


def test_boostings_small_saving_is_real_when_all_the_people_are_scored(seed):
    everyone, savings = pd.concat(split_credit()), []
    for known, new in StratifiedKFold(shuffle=True, random_state=seed).split(everyone, everyone["defaulted"]):
        train, people = everyone.iloc[known], everyone.iloc[new]
        boosting = fit(train).predict_proba(features(people))[:, 1] >= 0.25
        more_refused = refusals(train, people, 0.25)["scorecard"].astype(int) - boosting
        savings.append(more_refused * np.where(people["defaulted"], -3, 1))
    saving = pd.concat(savings)
    assert saving.mean() > 1.96 * saving.sem()


def test_lateness_now_matters_most_and_only_the_first_reason_is_steady(seed):
    train, people, model = trial(seed)
    X, y = features(people), people["defaulted"]
    groups = [tuple(group) for group in X.columns.groupby(X.columns.map(theme)).values()]
    assert explain(holdout(model, X, y), features=groups, n_perm=2)["feature"].iloc[0] == "status_1"

    refused, places = people[people["risk"] >= 0.25].head(300), []
    refit = fit(train.sample(frac=1, replace=True, random_state=seed))
    for fitted in (model, refit):
        table = explain(holdout(fitted, X, y), "shap", list(X), rows=refused)
        totals = pd.crosstab(table["row"], table["feature"].map(theme), table["shap"], aggfunc="sum")
        places.append(totals[totals > 0].rank(axis=1, ascending=False).to_numpy())
    first, third = (np.mean(places[1][places[0] == place] == place) for place in (1, 3))
    assert first > 0.75 and third < first - 0.15
    assert np.mean(refit.predict_proba(features(refused))[:, 1] < 0.25) > 0.02

"""Lesson 14's conclusions, on five splits of the people."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score

from helpers.exercises.credit_audit import AGE_GROUPS, audit, fit_scorecard, scorecard_columns, split_credit

pytestmark = [pytest.mark.extended, pytest.mark.parametrize("seed", range(5))]


def scored(seed, columns=scorecard_columns):
    train, people = split_credit(seed)
    model = fit_scorecard(columns(train), train["defaulted"])
    return people.assign(risk=model.predict_proba(columns(people))[:, 1])


def refused_payers(people):
    good = people[people["defaulted"] == 0]
    return (good["risk"] >= 0.25).groupby(good["age_group"])


def test_young_good_payers_are_refused_most_by_more_than_chance(seed):
    groups = refused_payers(scored(seed))
    low, high = (groups.mean() + side * 1.96 * groups.sem() for side in (-1, 1))
    assert low["21-25"] > high.drop("21-25").max()


def test_the_gap_is_not_a_miscalibration_nor_a_matter_of_sex_or_education(seed):
    def with_age(people):
        return scorecard_columns(people).join(pd.get_dummies(people["age_group"], dtype=float))

    people = scored(seed)
    others = [
        rows
        for _, rows in [*people.groupby("sex"), *people.query("1 <= education <= 3").groupby("education")]
    ]
    for rows in [scored(seed, with_age), *others]:
        rates = refused_payers(rows).mean()
        assert rates["21-25"] > rates["26-35"] + 0.01


def test_the_limit_is_the_proxy_and_removing_it_narrows_the_gap_without_closing_it(seed):
    train, people = split_credit(seed)
    young = people["age_group"] == "21-25"
    reveals = scorecard_columns(people).apply(lambda values: abs(roc_auc_score(young, values) - 0.5))
    assert reveals.idxmax() == "doublings of credit limit" and reveals.max() > 0.25
    tools = audit(train, people, threshold=0.25, default_cost=3)
    gaps = tools["21-25"] - tools["26-35"]
    assert 0.25 < gaps["without limit"] / gaps["scorecard"] < 0.65 and gaps["rule"] > 2
    assert abs(tools["cost"]["without limit"] / tools["cost"]["scorecard"] - 1) < 0.015


def test_both_ages_are_calibrated_so_equal_errors_need_unequal_thresholds(seed):
    people = scored(seed).query("age <= 35")
    for _, rows in people.groupby("age_group"):
        happened, predicted = calibration_curve(rows["defaulted"], rows["risk"], strategy="quantile")
        assert np.abs(happened - predicted).max() < 0.06
    good = people[people["defaulted"] == 0]
    own = good.groupby("age_group")["risk"].quantile((good["risk"] < 0.25).mean())
    assert own["26-35"] < 0.25 < 0.27 < own["21-25"]


def test_the_memos_group_is_the_same_and_the_rule_nearly_as_cheap(seed):
    tools = audit(*split_credit(seed), threshold=0.2, default_cost=4)
    assert tools.loc["scorecard", AGE_GROUPS].idxmax() == "21-25"
    assert abs(tools["cost"]["rule"] / tools["cost"]["scorecard"] - 1) < 0.04

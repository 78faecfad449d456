"""The split and the scorecard that lesson 13 builds, for lesson 14 to audit."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from helpers.data import load_credit

AGE_GROUPS = ["21-25", "26-35", "36-45", "46+"]


def split_credit(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Half of the people to train on, and the half that no model has seen, each with an `age_group`."""
    people = load_credit()
    people["age_group"] = pd.cut(people["age"], [0, 25, 35, 45, 120], labels=AGE_GROUPS).astype(str)
    train, unseen = train_test_split(people, train_size=0.5, stratify=people["defaulted"], random_state=seed)
    return train, unseen


def scorecard_columns(people: pd.DataFrame) -> pd.DataFrame:
    """The five columns that the scorecard uses."""
    status, paid = people.filter(like="status_"), people.filter(like="paid_")
    columns = {
        "one month late now": people["status_1"] == 1,
        "two or more months late now": people["status_1"] >= 2,
        "earlier months late": (status.drop(columns="status_1") >= 1).sum(axis=1),
        "months with no payment": (paid == 0).sum(axis=1),
        "doublings of credit limit": np.log2(people["credit_limit"] / 10_000),
    }
    return pd.DataFrame(columns).astype(float)


def fit_scorecard(columns: pd.DataFrame, defaulted: pd.Series) -> LogisticRegression:
    """Solved to many digits, so that every version of scikit-learn refuses the same people."""
    return LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(columns, defaulted)


def late_recently(people: pd.DataFrame) -> pd.Series:
    """The rule: refuse anyone who was late in any of the last three months."""
    return (people[["status_1", "status_2", "status_3"]] >= 1).any(axis=1)


def refusals(train: pd.DataFrame, unseen: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """Whom each of three tools refuses: one column a tool, one row for each person in `unseen`."""
    refused = {}
    for tool, left_out in {"scorecard": [], "without limit": ["doublings of credit limit"]}.items():
        known, new = (scorecard_columns(people).drop(columns=left_out) for people in (train, unseen))
        refused[tool] = fit_scorecard(known, train["defaulted"]).predict_proba(new)[:, 1] >= threshold
    return pd.DataFrame(refused | {"rule": late_recently(unseen)})


def audit(
    train: pd.DataFrame, unseen: pd.DataFrame, *, threshold: float, default_cost: float
) -> pd.DataFrame:
    """For each tool: its cost per 1,000 people, and the percentage of good payers refused at each age."""
    if not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a risk between 0 and 1, such as 0.25, not {threshold}.")
    refused, good = refusals(train, unseen, threshold), unseen["defaulted"] == 0
    cost = 1000 * (refused[good].sum() + default_cost * (~refused[~good]).sum()) / len(unseen)
    rates = 100 * refused[good].groupby(unseen["age_group"]).mean().T
    return rates.assign(cost=cost)[["cost", *AGE_GROUPS]].rename_axis(columns=None)

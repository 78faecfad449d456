"""Results on the real bakery, which lessons 01-04 show for the learner to read, and their checks read too."""

import functools

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from helpers.algorithms import make_boosting, make_forest
from helpers.data import BAKERY_FEATURES, bakery_weeks, was_open
from helpers.explaining.api import explain
from helpers.history import HISTORY
from helpers.metrics import wape
from helpers.models import holdout

CALENDAR = [name for name in BAKERY_FEATURES if name not in HISTORY]


@functools.cache
def weekly_wapes() -> pd.DataFrame:
    """The WAPE of two baselines and the boosting model (rows) in each week (columns), on open days."""
    train, valid = bakery_weeks()
    model = make_boosting().fit(train[BAKERY_FEATURES], train["units"])
    valid = valid.assign(model=model.predict(valid[BAKERY_FEATURES]))
    valid = valid[was_open(valid)]
    table = {
        week: {name: wape(rows["units"], rows[name]) for name in ["avg_last_28", "lag_7", "model"]}
        for week, rows in valid.groupby(_week(valid))
    }
    return pd.DataFrame(table).rename_axis(columns="week")


@functools.cache
def forest_scores() -> pd.DataFrame:
    """A forest's `impurity` share and the points lost when `shuffled`, for the calendar and two IDs."""
    rng = np.random.default_rng(0)
    train, valid = (
        rows.assign(id_a=1000 * rows["store"] + rows["product"], id_b=rng.integers(1000, size=len(rows)))
        for rows in _open_days()
    )
    shown, train = [*CALENDAR, "id_a", "id_b"], train.sample(10_000, random_state=0)
    forest = make_forest().fit(train[[*HISTORY, *shown]], train["units"])
    impurity = pd.Series(100 * forest.feature_importances_, forest.feature_names_in_)
    shuffled = explain(holdout(forest, valid, valid["units"]), features=shown, n_perm=2).set_index("feature")
    table = pd.DataFrame({"impurity": impurity[shown], "shuffled": shuffled["importance"]})
    return table.sort_values("impurity", ascending=False)


@functools.cache
def weekly_scores() -> pd.DataFrame:
    """The points lost when a calendar feature or a random column (rows) is shuffled within a week (columns)."""
    rng, random = np.random.default_rng(0), ["random_1", "random_2", "random_3"]
    train, valid = (rows.assign(**{name: rng.random(len(rows)) for name in random}) for rows in _open_days())
    model = make_boosting().fit(train[BAKERY_FEATURES + random], train["units"])
    shown = ["is_holiday", "promotion_currentweek", "day_of_week", "is_schoolholiday", *random]
    table = {
        week: explain(holdout(model, rows, rows["units"]), features=shown, n_perm=1).set_index("feature")
        for week, rows in valid.groupby(_week(valid))
    }
    scores = pd.DataFrame({week: found["importance"] for week, found in table.items()})
    return scores.loc[shown].rename_axis(index=None, columns="week")


@functools.cache
def history_costs() -> pd.DataFrame:
    """The points that a linear regression loses when recent sales are `shuffled`, and when it is `refitted`."""
    train, valid = _open_days()
    groups = [*((name,) for name in HISTORY), ("lag_7", "lag_14")]

    def error_without(group: tuple[str, ...]) -> float:
        kept = [name for name in BAKERY_FEATURES if name not in group]
        return wape(valid["units"], LinearRegression().fit(train[kept], train["units"]).predict(valid[kept]))

    model = LinearRegression().fit(train[BAKERY_FEATURES], train["units"])
    shuffled = explain(holdout(model, valid, valid["units"]), features=groups).set_index("feature")
    refitted = pd.Series({" + ".join(group): error_without(group) for group in groups}) - error_without(())
    return pd.DataFrame({"shuffled": shuffled["importance"], "refitted": refitted}).loc[refitted.index]


def _open_days() -> list[pd.DataFrame]:
    """The training and validation rows without closed days, whose zeros would decide most of these scores."""
    return [rows[was_open(rows)] for rows in bakery_weeks()]


def _week(rows: pd.DataFrame) -> pd.Series:
    return (rows["date"] - rows["date"].min()).dt.days // 7 + 1

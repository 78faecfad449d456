"""A first, fair trial of a model on anyone's daily sales, as at the end of lesson 11."""

from collections.abc import Iterable

import pandas as pd
from sklearn.pipeline import Pipeline

from helpers.algorithms import make_estimator
from helpers.arguments import require_table
from helpers.files.tables import TableError, plain
from helpers.history import HISTORY, HORIZON, add_history, units_by_day
from helpers.models import Model, holdout
from helpers.segments import by_segment

FEWEST_WEEKS = 8  # one for history, four to train on, a gap of one, and two to judge by
MOST_VALID_WEEKS = 8
MOST_TRAINING_ROWS = 300_000


def add_rule(sales: pd.DataFrame) -> pd.DataFrame:
    """The same rows plus `rule`: the mean of the same weekday in the four weeks before, where it is known."""
    sold = units_by_day(sales, ["store", "product"])  # by date, so that a missing day shifts nothing
    earlier = pd.DataFrame({days: sold.reindex(sold.index - days).to_numpy() for days in (7, 14, 21, 28)})
    return sales.assign(rule=earlier.mean(axis="columns").to_numpy())


def run_trial(sales: pd.DataFrame, known_ahead: Iterable[str] = ()) -> tuple[Model, pd.DataFrame]:
    """Fit boosting on the earlier weeks of a table from `read_sales`, and forecast the last weeks.

    The model sees the history columns, the day of the week, and the columns named in `known_ahead`. Returns
    it, ready for `explain`, and the last weeks with `forecast`, `avg_last_28` and `rule` beside `units`.
    """
    extra = [plain(name) for name in ([known_ahead] if isinstance(known_ahead, str) else known_ahead)]
    require_table(sales, ["date", "store", "product", "units", *extra], "your sales")
    if taken := {"date", "units", "forecast", "rule"}.intersection(extra):
        raise TableError(f"Take {min(taken)!r} out of known_ahead: the trial has its own use for that name.")

    rows = add_rule(add_history(sales)).dropna(subset="avg_last_28")
    # Eight weeks of a shop that shuts on Sundays run from a Monday to a Saturday.
    never_open = 7 - sales["date"][sales["units"] != 0].dt.day_of_week.nunique()
    days = (rows["date"].max() - rows["date"].min()).days + 1 + HORIZON + never_open if len(rows) else 0
    if days < 7 * FEWEST_WEEKS:
        raise TableError(
            f"There is too little history: a trial needs {FEWEST_WEEKS} weeks of daily sales, to learn from "
            f"some and be judged on others. Yours run from {sales['date'].min():%Y-%m-%d} to "
            f"{sales['date'].max():%Y-%m-%d}. Export a longer period."
        )
    rows = rows.assign(day_of_week=rows["date"].dt.day_of_week, rule=rows["rule"].fillna(rows["avg_last_28"]))
    last_day_before = rows["date"].max() - pd.Timedelta(weeks=min(days // 7 // 4, MOST_VALID_WEEKS))
    valid = rows[rows["date"] > last_day_before]
    # The first forecast is made a week ahead, when the week before it has yet to happen.
    train = rows[rows["date"] <= last_day_before - pd.Timedelta(days=HORIZON)]
    for part, weeks in ((train, "earlier"), (valid, "last")):
        if part["units"].sum() <= 0:
            raise TableError(f"Nothing was sold in the {weeks} weeks. Check the dates.")
    train = train.sample(min(len(train), MOST_TRAINING_ROWS), random_state=0)

    offered = dict.fromkeys([*HISTORY, "day_of_week", *extra])
    features = [name for name in offered if train[name].notna().any()]
    X, y = train[features], train["units"].to_numpy()
    estimator = make_estimator("boosting", X, y)
    boosting = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    boosting.set_params(min_samples_leaf=min(20, max(len(train) // 10, 1)))  # 20 can't split 39 rows
    model = holdout(estimator.fit(X, y), valid[features], valid["units"])
    valid = valid.assign(forecast=model.predict(valid))
    if valid["forecast"].nunique() == 1:
        raise TableError(
            "The model found no pattern: it gives every day the same forecast, so there is nothing to explain. "
            "Check that the units are each day's sales, or export a longer period."
        )
    return model, valid


def against_rivals(rows: pd.DataFrame) -> pd.DataFrame:
    """`forecast` against each rival: both WAPEs, the model's benefit in points, and that benefit's 95% interval."""
    rivals = {"28-day average": "avg_last_28", "same-weekday rule": "rule"}
    table = pd.concat([by_segment(rows, None, baseline=column, min_rows=1) for column in rivals.values()])
    table = table[["baseline_wape", "wape", "benefit", "benefit_low", "benefit_high"]]
    table = table.rename(columns={"baseline_wape": "its_wape", "wape": "model_wape"})
    return table.set_axis(pd.Index(list(rivals), name="rival"))


def scoreboard(rows: pd.DataFrame) -> pd.DataFrame:
    """`against_rivals`, with the benefit called `lead`."""
    return against_rivals(rows).rename(columns=lambda name: name.replace("benefit", "lead"))

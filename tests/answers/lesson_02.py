import numpy as np
import pandas as pd
from sklearn.inspection import permutation_importance
from sklearn.metrics import make_scorer

from helpers import explain, holdout, wape
from tests.answers import equivalent, right, wrong

right("2.1")(lambda r, c, rng: r.assign(**{c: r[c].sample(frac=1, random_state=rng).values}))
right("2.1")(lambda r, c, rng: r.assign(**{c: np.random.permutation(r[c])}).reset_index(drop=True))
wrong("2.1", "realigned")(lambda r, c, rng: r.assign(**{c: r[c].sample(frac=1)}))
wrong("2.1", "new-column")(lambda r, c, rng: r.assign(column=rng.permutation(r[c])))
wrong("2.1", "whole-rows")(lambda r, c, rng: r.sample(frac=1))
wrong("2.1", "lost-labels")(lambda r, c, rng: r.assign(**{c: pd.Series(rng.permutation(r[c]))}))
wrong("2.1", "other-values")(lambda r, c, rng: r.assign(**{c: rng.choice(r[c], len(r))}))
wrong("2.1", "same-every-time")(lambda r, c, rng: r.assign(**{c: r[c].to_numpy()[::-1]}))


@wrong("2.1", "changes-input")
def in_place(rows, column, rng):
    rows[column] = rng.permutation(rows[column])
    return rows


def cost(combine, order=lambda column, rng: rng.permutation(column), average=np.mean):
    def shuffle_cost(model, X, y, column, rng, repeats=10):
        after = [wape(y, model.predict(X.assign(**{column: order(X[column], rng)}))) for _ in range(repeats)]
        return combine(wape(y, model.predict(X)), average(after))

    return shuffle_cost


@right("2.2")
def in_one_batch(model, X, y, column, rng, repeats=10):
    batch = pd.concat([X.assign(**{column: rng.permutation(X[column])}) for _ in range(repeats)])
    return round(wape(np.tile(y, repeats), model.predict(batch)) - wape(y, model.predict(X)), 1)


@right("2.2")
def by_the_library(model, X, y, column, rng, repeats=10):
    return explain(holdout(model, X, y), features=[column], n_perm=repeats)["importance"].item()


wrong("2.2", "no-subtraction")(cost(lambda before, after: after))
wrong("2.2", "no-mean")(cost(lambda before, after: after - before, average=lambda scores: scores[-1]))
right("2.2")(cost(lambda before, after: after - before))
wrong("2.2", "sign")(cost(lambda before, after: before - after))
wrong("2.2", "sign")(cost(lambda before, after: abs(after - before)))
wrong("2.2", "not-a-shuffle")(
    cost(lambda before, after: after - before, lambda c, rng: rng.choice(c, len(c)))
)
wrong("2.2", "realigned")(cost(lambda before, after: after - before, lambda c, rng: c.sample(frac=1)))
wrong("2.2", "too-few-shuffles")(
    cost(lambda before, after: after - before, lambda c, rng: c.sample(frac=1, random_state=0).values)
)
wrong("2.2", "refits")(
    lambda model, X, y, *rest, repeats: in_one_batch(model.fit(X, y), X, y, *rest, repeats)
)


def library(rows="valid", greater=False, ascending=False, seed=0):
    def reliance(model, train, valid, features):
        part = {"train": train, "valid": valid, "both": pd.concat([train, valid])}[rows]
        scorer = None if greater is None else make_scorer(wape, greater_is_better=greater)
        found = permutation_importance(model, part[features], part.units, scoring=scorer, random_state=seed)
        return pd.Series(found.importances_mean, features).sort_values(ascending=ascending)

    return reliance


right("2.3")(library(seed=42))
wrong("2.3", "training-rows")(library(rows="train"))
wrong("2.3", "all-rows")(library(rows="both"))
wrong("2.3", "scorer-sign")(library(greater=True))
wrong("2.3", "absolute")(lambda *given: library(greater=True)(*given).abs().sort_values(ascending=False))
wrong("2.3", "r-squared")(library(greater=None))
wrong("2.3", "order")(library(ascending=True))


def gains(values, units, impurity=lambda group: len(group) * group.var()):
    cuts = [values <= at for at in np.unique(values)[:-1]]
    return np.array([impurity(units) - impurity(units[cut]) - impurity(units[~cut]) for cut in cuts])


right("2.4")(lambda v, u: gains(v, u).max())
wrong("2.4", "left-over")(lambda v, u: len(u) * u.var() - gains(v, u).max())
wrong("2.4", "threshold")(lambda v, u: np.unique(v)[gains(v, u).argmax()])
wrong("2.4", "variances")(lambda v, u: gains(v, u, np.var).max())
wrong("2.4", "one-cut")(lambda v, u: gains(v, u)[-1])

READING = {"relies_most_on": "day_of_week", "random_id": "id_b", "other_id_points": 1.2}
right("2.5")(READING)
right("2.5")({"relies_most_on": "Day of week", "random_id": "ID_B", "other_id_points": "1,2"})
wrong("2.5", "impurity")(READING | {"relies_most_on": "id_a"})
wrong("2.5", "impurity")(READING | {"other_id_points": 3.2})
wrong("2.5", "useful-id")(READING | {"random_id": "id_a"})
wrong("2.5", "random-id")(READING | {"other_id_points": 0})

equivalent(
    "2.3",
    "random_state=0 -> random_state=1",
    "oring=scorer, n_repeats=3, random_state=0) -> oring=scorer, n_repeats=3)",
    because="the task names no seed, and any shuffles will do",
)
equivalent("2.4", "group - group.mean() -> group.mean() - group", because="the distance is squared")
equivalent("2.4", "abs of the result", because="neither an impurity nor a gain is ever negative")
for mutant in [
    "l, X, y, scoring=scorer, n_repeats=3, random_state=0) -> l, X, y, scoring=scorer, random_state=0)",
    "n_repeats=3 -> n_repeats=2",
    "n_repeats=3 -> n_repeats=4",
]:
    equivalent("2.3", mutant, because="the task does not say how many shuffles to make")

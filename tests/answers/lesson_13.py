"""Answers to lesson 13, as learners write them."""

import numpy as np
import pandas as pd
from scipy.special import expit

from tests.answers import equivalent, right, wrong

CELLS = ["true negative", "false positive", "false negative", "true positive"]


@right("13.1")
def in_a_loop(defaulted, refused):
    boxes = dict.fromkeys(CELLS, 0)
    for did, said in zip(defaulted, refused, strict=True):
        boxes[f"{'true' if did == said else 'false'} {'positive' if said else 'negative'}"] += 1
    return boxes


wrong("13.1", "errors-swapped")(lambda defaulted, refused: in_a_loop(refused, defaulted))
wrong("13.1", "positive-is-good")(lambda defaulted, refused: in_a_loop(1 - defaulted, ~refused))
wrong("13.1", "shares")(lambda y, refused: pd.Series(in_a_loop(y, refused)) / len(y))


def cost(y, refused, refusal, default):
    return 1000 * np.where(refused, (1 - y) * refusal, y * default).mean()


right("13.2")(lambda y, risk, line, price: round(cost(y, risk >= line, 1, price)))
wrong("13.2", "strict")(lambda y, risk, line, price: cost(y, risk > line, 1, price))
wrong("13.2", "costs-swapped")(lambda y, risk, line, price: cost(y, risk >= line, price, 1))
wrong("13.2", "fixed-cost")(lambda y, risk, line, price: cost(y, risk >= line, 1, 3))
wrong("13.2", "equal-costs")(lambda y, risk, line, price: cost(y, risk >= line, 1, 1))
wrong("13.2", "total")(lambda y, risk, line, price: cost(y, risk >= line, 1, price) * len(y) / 1000)

right("13.3")(lambda refusal, default: round(1 - default / (refusal + default), 2))
wrong("13.3", "ratio")(lambda refusal, default: refusal / default)
wrong("13.3", "reversed")(lambda refusal, default: default / (refusal + default))

right("13.4")(lambda base, values: 1 / (1 + np.exp(-base - sum(values))))
wrong("13.4", "log-odds")(lambda base, values: base + values.sum())
wrong("13.4", "odds")(lambda base, values: np.exp(base + values.sum()))
wrong("13.4", "no-base")(lambda base, values: expit(values.sum()))
wrong("13.4", "added-to-risk")(lambda base, values: expit(base) + values.sum())
wrong("13.4", "will-pay")(lambda base, values: 1 / (1 + np.exp(base + values.sum())))


def ranked(values, themes):
    return values.groupby(themes).sum().sort_values(ascending=False)


right("13.5")(lambda values, themes, n: ranked(values, themes).loc[lambda total: total > 0].index[:n])
wrong("13.5", "absolute")(lambda values, themes, n: list(ranked(values, themes).abs().nlargest(n).index))
wrong("13.5", "not-positive")(lambda values, themes, n: list(ranked(values, themes).index[:n]))
wrong("13.5", "zero")(lambda values, themes, n: ranked(values, themes).loc[lambda t: t >= 0].index[:n])
wrong("13.5", "all")(lambda values, themes, n: ranked(values, themes).loc[lambda t: t > 0].index)
wrong("13.5", "smallest-first")(lambda v, themes, n: ranked(v, themes).loc[lambda t: t > 0].index[::-1][:n])

for id in ("13.2", "13.3", "13.4"):
    equivalent(id, "abs of the result", because="a cost or a probability is never negative")

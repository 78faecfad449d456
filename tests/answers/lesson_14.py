"""Answers to lesson 14, as learners write them."""

from dataclasses import replace

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, false_positive_rate
from sklearn.metrics import roc_auc_score

from helpers.exercises.credit_memo import CreditMemo
from tests.answers import equivalent, right, wrong


@right("14.1")
def with_fairlearn(people, group):
    decisions = {"y_true": people["defaulted"], "y_pred": people["refused"]}
    return (
        100 * MetricFrame(metrics=false_positive_rate, sensitive_features=people[group], **decisions).by_group
    )


def percent(rows, group, what):
    return 100 * rows.eval(what).groupby(rows[group]).mean()


wrong("14.1", "everyone-refused")(lambda people, by: percent(people, by, "refused"))
wrong("14.1", "of-everyone")(lambda people, by: percent(people, by, "refused and defaulted == 0"))
wrong("14.1", "of-the-refused")(lambda people, by: percent(people.query("refused"), by, "defaulted == 0"))
wrong("14.1", "only-the-refused")(
    lambda people, by: percent(people.query("refused and defaulted == 0"), by, "refused")
)
wrong("14.1", "defaulters")(lambda people, by: percent(people.query("defaulted == 1"), by, "refused"))


def around(a, b, margin):
    return [100 * (a.mean() - b.mean() + side * margin) for side in (-1, 1)]


right("14.2")(lambda a, b: around(a, b, 1.96 * np.hypot(a.sem(), b.sem())))
wrong("14.2", "margins-added")(lambda a, b: around(a, b, 1.96 * (a.sem() + b.sem())))
wrong("14.2", "one-error")(lambda a, b: around(a, b, np.hypot(a.sem(), b.sem())))
wrong("14.2", "one-group")(lambda a, b: around(a, b, 1.96 * a.sem()))
wrong("14.2", "reversed")(lambda a, b: around(b, a, 1.96 * np.hypot(a.sem(), b.sem())))


def aucs(columns, in_group):
    return columns.apply(lambda values: roc_auc_score(in_group, values))


right("14.3")(lambda columns, group: np.maximum(aucs(columns, group), aucs(-columns, group)).sort_values())
wrong("14.3", "no-flip")(aucs)
wrong("14.3", "always-flipped")(lambda columns, group: 1 - aucs(columns, group))
wrong("14.3", "distance")(lambda columns, group: (aucs(columns, group) - 0.5).abs())


def nearest(values, now):
    return min(values, key=lambda value: abs(value - now), default=np.nan)


right("14.4")(lambda risks, now, line: nearest(risks.index[risks < line], now))
wrong("14.4", "lowest-risk")(lambda risks, now, line: risks.idxmin())
wrong("14.4", "on-the-threshold")(lambda risks, now, line: nearest(risks.index[risks <= line], now))
wrong("14.4", "one-direction")(lambda risks, now, line: pd.Series(risks.index[risks < line]).min())
wrong("14.4", "the-change")(lambda risks, now, line: nearest(risks.index[risks < line], now) - now)

MEMO = CreditMemo(
    title="Pagar más tarde",
    choice="Without limit",
    threshold="20%",
    scorecard_cost="514,8",
    rule_cost=519,
    group="ages 21 to 25",
    gap="14.4 points",
    decision="Usar la tabla de puntos sin el límite de crédito.",
    evidence="Cuesta casi lo mismo que la completa ({scorecard_cost}).",
    failure="Los jóvenes siguen siendo rechazados algo más.",
    rejected="La tabla completa, por su diferencia de {gap} puntos.",
)
for id in ("14.5", "14.6", "14.7", "14.8"):
    right(id)(MEMO)
    right(id)(replace(MEMO, choice="nothing", evidence="The rule costs 1, and the old suffer most."))

wrong("14.5", "missing-part")(replace(MEMO, failure=""))
wrong("14.5", "no-choice")(replace(MEMO, choice="rule or scorecard"))
wrong("14.6", "old-threshold")(replace(MEMO, threshold=0.25))
wrong("14.6", "reversed")(replace(MEMO, threshold=0.8))
wrong("14.6", "one-half")(replace(MEMO, threshold="50%"))
wrong("14.7", "swapped")(replace(MEMO, scorecard_cost=518, rule_cost=515))
wrong("14.7", "old-cost")(replace(MEMO, scorecard_cost=417, rule_cost=426))
wrong("14.7", "old-threshold")(replace(MEMO, scorecard_cost=520))
wrong("14.7", "other-tool")(replace(MEMO, scorecard_cost=509))
wrong("14.8", "no-such-group")(replace(MEMO, group=["21-25", "26-35"]))
wrong("14.8", "wrong-group")(replace(MEMO, group="46+"))
wrong("14.8", "the-rate")(replace(MEMO, gap=32.3))
wrong("14.8", "old-threshold")(replace(MEMO, gap=8.8))
wrong("14.8", "other-tool")(replace(MEMO, gap=3.5))

equivalent("14.1", "abs of the result", because="a rate is never negative")
equivalent("14.3", "max(auc, 1 - auc) -> max(1 - auc, auc)", because="max takes them in any order")
equivalent("14.4", "options['value'] - now -> now - options['value']", because="the sign is dropped next")

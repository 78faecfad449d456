"""Checks for lesson 13: explaining a classifier."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import confusion_matrix

from .authoring import Answer, exercise, quick_check, written
from .comparing import Mistake, expect
from .samples import jumbled

CELLS = ["true negative", "false positive", "false negative", "true positive"]
TWO_DECIMALS = 0.0051


def applicants(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """People whose risks are round numbers, so that many lie exactly on a threshold."""
    risk = rng.choice([0.0, 0.05, 0.1, 0.2, 0.25, 0.4, 0.5, 0.75, 1.0], n, p=[0.1, 0.2] + 7 * [0.1])
    return jumbled(pd.DataFrame({"risk": risk, "defaulted": (rng.random(n) < 0.1 + 0.7 * risk) * 1}), rng)


def counts(defaulted: pd.Series, refused: pd.Series) -> list[int]:
    return confusion_matrix(defaulted, refused, labels=[0, 1]).ravel().tolist()


@exercise(
    "13.1",
    "The confusion matrix",
    hints=[
        "Each count needs two conditions at once: what the tool did, and what the person did.",
        "`defaulted == 1` is True for a default. `&` means *and*, and `~` means *not*.",
        "`(refused & (defaulted == 1)).sum()` is one of the four. Keep the brackets around `==`.",
    ],
)
def confusion(answer: Answer, rng: np.random.Generator) -> str:
    people = applicants(rng, 300)
    for threshold in (0.2, 0.5, 2):  # the last refuses nobody
        refused = people["risk"] >= threshold
        tn, fp, fn, tp = right = counts(people["defaulted"], refused)
        expect(
            answer(people["defaulted"], refused),
            dict(zip(CELLS, right, strict=True)),
            Mistake(
                "errors-swapped",
                dict(zip(CELLS, [tn, fn, fp, tp], strict=True)),
                "Your two kinds of error have changed places. *Positive* and *negative* name what the tool "
                "said, not what the person did. What did the tool say in a false positive?",
            ),
            Mistake(
                "positive-is-good",
                dict(zip(CELLS, [tp, fn, fp, tn], strict=True)),
                "You took *positive* to mean good news. It means the thing that the tool looks for, as in a "
                "medical test. What does this tool look for?",
            ),
            Mistake(
                "shares",
                dict(zip(CELLS, np.divide(right, len(people)), strict=True)),
                "These are shares of all the people. The task asks how many people there are in each box.",
            ),
            otherwise="Each person belongs in exactly one box, so your four counts should add up to the number "
            "of people. Compare each line of your code with the diagram.",
            tolerance=0.001,
        )
    return "Accuracy adds the two kinds of error together. You can now keep them apart."


quick_check(
    "13.a",
    "What accuracy hides",
    right=3,
    options=[
        "A tool that flags nothing at all is right 99.5% of the time here, so 99% proves nothing.",
        "That is the share of *all* payments that it gets right. It may catch none of the fraud.",
        "Flagging nothing scores 99.5%. Only the four counts, with their costs, can show whether the tool helps.",
        "It may still be useful. A tool that catches most fraud is often less accurate than one that does nothing.",
    ],
)


@exercise(
    "13.2",
    "The cost of a threshold",
    hints=[
        "Start with `refused = risk >= threshold`. Only two of the four boxes cost anything.",
        "Count the refused people who did not default. Then count the accepted people who did.",
        "Multiply the second count by `default_cost`, add the first, divide by `len(risk)`, and multiply by 1000.",
    ],
)
def cost_per_1000(answer: Answer, rng: np.random.Generator) -> str:
    for n, threshold, default_cost in [(310, 0.25, 5), (170, 0.4, 2.5), (230, 0.0, 3)]:
        people = applicants(rng, n)
        y, risk = people["defaulted"], people["risk"]

        def cost(refused: pd.Series, weights: list[float], y: pd.Series = y) -> float:
            return 1000 * float(np.dot(counts(y, refused), weights)) / len(y)

        weights = [0, 1, default_cost, 0]
        expect(
            answer(y, risk, threshold, default_cost),
            right := cost(risk >= threshold, weights),
            Mistake(
                "strict",
                cost(risk > threshold, weights),
                "Very close. What should happen to a person whose risk is exactly on the threshold?",
            ),
            Mistake(
                "costs-swapped",
                cost(risk >= threshold, [0, default_cost, 1, 0]),
                "You charged `default_cost` for refusing a good payer. Which error loses the goods?",
            ),
            Mistake(
                "fixed-cost",
                cost(risk >= threshold, [0, 1, 3, 0]),
                "That would be right if a missed default always cost 3. Use the argument `default_cost`.",
            ),
            Mistake(
                "equal-costs",
                cost(risk >= threshold, [0, 1, 1, 0]),
                "You counted both kinds of error as 1, as accuracy does. One kind costs more.",
            ),
            Mistake(
                "total",
                right * n / 1000,
                "That is the total for these people. What would it be for 1,000 people like them?",
            ),
            otherwise="Only errors cost anything: 1 for each good payer refused, and `default_cost` for each "
            "defaulter accepted. Then scale the total to 1,000 people.",
            tolerance=0.51,
        )
    return "One number now holds both kinds of error, each at its own price."


@exercise(
    "13.3",
    "The threshold from the costs",
    hints=[
        "Write the two lines of the diagram for any costs. Accepting costs `risk * default_cost` on average.",
        "Refusing costs `(1 - risk) * refusal_cost`. At the threshold, the two are equal.",
        "Move both terms with `risk` to one side: `risk * (default_cost + refusal_cost) = refusal_cost`.",
    ],
)
def best_threshold(answer: Answer, rng: np.random.Generator) -> str:
    for refusal, default in [(rng.uniform(20, 60), rng.uniform(70, 200)), (300, 40), (1, 1), (0, 5)]:
        right = float(np.interp(0, [-refusal, default], [0, 1]))  # where the two lines cross
        expect(
            answer(refusal, default),
            right,
            Mistake(
                "ratio",
                refusal / default,
                "That is one cost divided by the other. For costs of 1 and 3 it gives 0.33, but the lines in "
                "the diagram cross at 0.25. Refusing is an error only if the person would have paid.",
            ),
            Mistake(
                "reversed",
                1 - right,
                "Your threshold rises when a default costs more, so you would accept more risky people. "
                "Which way should it move?",
            ),
            otherwise="Try your formula on two cases that you know. Costs of 1 and 3 should give 0.25, and "
            "equal costs should give 0.5.",
            tolerance=TWO_DECIMALS,
        )
    return "The usual threshold of 0.5 is right only when the two errors cost the same."


quick_check(
    "13.b",
    "What calibration promises",
    right=2,
    options=[
        "That is accuracy, which depends on a threshold. Calibration is about the probabilities themselves.",
        "Calibration is a promise about groups of people who were given the same risk.",
        "One person either defaults or pays. A single outcome cannot confirm a probability.",
        "A model that gives everyone 0.22 is calibrated on this data, and cannot tell anyone apart.",
    ],
)


@exercise(
    "13.4",
    "From log-odds to a risk",
    hints=[
        "SHAP values add up on the scale of log-odds. Do all the adding first, and convert once, at the end.",
        "The person's log-odds are `base + values.sum()`. Their odds are `np.exp` of that.",
        "Odds of 1 to 3 are a probability of 1 / (1 + 3). In general, it is `odds / (1 + odds)`.",
    ],
)
def risk_from(answer: Answer, rng: np.random.Generator) -> str:
    for push in (0.5, -0.2, 1.2):
        base = rng.uniform(-1.8, -1.2)
        values = pd.Series(rng.uniform(-0.1, 0.1, 4) + [2 * push, push, -0.4, 0.2], list("abcd"))
        total = base + values.sum()
        expect(
            answer(base, values),
            expit(total),
            Mistake("log-odds", total, "Those are the person's log-odds. Now turn them into a probability."),
            Mistake("odds", np.exp(total), "Those are the odds. One more step makes them a probability."),
            Mistake(
                "no-base",
                expit(values.sum()),
                "You started from log-odds of 0, which is a risk of one half. Where does a waterfall start?",
            ),
            Mistake(
                "added-to-risk",
                expit(base) + values.sum(),
                "You added log-odds to a probability. Add everything in log-odds, and convert at the end.",
            ),
            Mistake("will-pay", expit(-total), "That is the probability of *paying*. Check the sign."),
            otherwise="Add the base and all the values, with their signs. Then convert that one number.",
            tolerance=TWO_DECIMALS,
        )
    return "The same SHAP value moves a risk near 0.5 a long way, and a risk near 0 only a little."


@exercise(
    "13.5",
    "The reasons for a refusal",
    hints=[
        "`totals` already holds one SHAP total for each theme. Which sign pushes towards a refusal?",
        "`totals[totals > 0]` keeps the themes that raised the risk.",
        "`.nlargest(n)` keeps the largest, in order. `list(....index)` gives their names.",
    ],
)
def reasons(answer: Answer, rng: np.random.Generator) -> str:
    names = rng.permutation(["bills", "limit", "payments", "late now", "late before", "returns"]).tolist()
    themes = {f"{name} {month}": name for name in names for month in (1, 2)}
    # The second theme leads in total, though the first has the largest single value. The last has no effect.
    pairs = [(0.9, -0.5), (0.4, 0.35), (-1.1, -0.2), (0.03, 0.02), (0.5, -0.6), (0.0, 0.0)]
    values = pd.Series(np.ravel(pairs) * rng.uniform(0.8, 1.2), list(themes))
    for n, shown in [(2, values), (5, values), (1, -values)]:
        totals = shown.groupby(themes).sum().sort_values(ascending=False)
        right = list(totals.index[totals > 0])
        expect(
            answer(shown, themes, n),
            right[:n],
            Mistake(
                "absolute",
                list(totals.abs().nlargest(n).index),
                "You ranked the themes by size, without their signs. One of your reasons *lowered* this "
                "person's risk. What would they think of that letter?",
            ),
            Mistake(
                "not-positive",
                list(totals.index[:n]),
                "To fill the list, you added themes that did not raise the risk. A shorter list is fine.",
            ),
            Mistake("zero", list(totals.index[totals >= 0][:n]), "A theme with a total of 0 raised nothing."),
            Mistake("smallest-first", right[::-1][:n], "You began with the weakest reason."),
            Mistake("all", right, "Those are all the reasons. The letter has room for `n` at most."),
            otherwise="Return the names of the themes, not their totals: only those above 0, the largest first.",
        )
    return "Each reason in your list pushed this person towards a refusal."


written(
    "13.w",
    "Is the black box worth it?",
    points=[
        "It compares costs, each tool at a fair threshold, and not accuracy.",
        "Boosting's saving over the scorecard is small: a few percent of the cost.",
        "The scorecard can be read directly. Boosting needs SHAP, and its lower reasons change with a refit.",
        "It says what would change the answer, such as very many applications, or other costs.",
    ],
)

"""Checks for lesson 14: errors that fall on people."""

import functools
import re

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from . import memo_marks as marks
from .authoring import Answer, Wrong, exercise, quick_check, written
from .comparing import Mistake, expect
from .credit_audit import AGE_GROUPS, audit, split_credit
from .samples import jumbled

DEFAULT_COST = 4  # in the memo; the rest of the lesson assumes 3


@exercise(
    "14.1",
    "Good payers refused, by group",
    hints=[
        "Look at the diagram: whom do you divide by? Begin by keeping only those people.",
        '`good = people[people["defaulted"] == 0]`. The mean of a True-or-False column is a share.',
        'Group `good` by the column named in `group`, take the mean of `"refused"`, and multiply by 100.',
    ],
)
def false_positive_rates(answer: Answer, rng: np.random.Generator) -> str:
    n = 400
    people = pd.DataFrame({"age_group": rng.choice(AGE_GROUPS, n), "sex": rng.integers(1, 3, n)})
    people = people.assign(risk=rng.uniform(0, 0.7, n), age=rng.integers(21, 70, n))
    people["defaulted"] = (rng.random(n) < people["risk"]) * 1
    people["refused"] = (people["risk"] >= 0.4) & (people["age_group"] != "46+")  # one rate is 0
    people = jumbled(people, rng)
    for group in ("age_group", "sex"):
        good, refused = people["defaulted"] == 0, people["refused"]

        def share(part: pd.Series, whole: pd.Series, by: pd.Series = people[group]) -> pd.Series:
            return 100 * (part & whole).groupby(by).sum() / whole.groupby(by).sum()

        everyone = good | ~good
        expect(
            answer(people, group),
            share(refused, good),
            Mistake(
                "everyone-refused",
                share(refused, everyone),
                "That is the share of *all* people who are refused, rightly or not. Whose refusal is an error?",
            ),
            Mistake(
                "of-everyone",
                share(refused & good, everyone),
                "You counted the right people, but divided by the whole group. A defaulter cannot be wrongly "
                "refused. Who can?",
            ),
            *(
                Mistake(
                    "of-the-refused",
                    rates,
                    "That is the share of the *refused* who would have paid. We want the share of those who "
                    "would have paid who are refused.",
                )
                for rates in (share(good, refused), share(good, refused).dropna())
            ),
            Mistake(
                "only-the-refused",
                share(refused, refused & good).dropna(),
                "You kept only good payers who were refused, so every rate is 100. Keep the accepted ones too.",
            ),
            Mistake("defaulters", share(refused, ~good), "Those are the defaulters. Who is wrongly refused?"),
            otherwise="Within each group, look only at people with `defaulted == 0`. What percentage is refused?",
        )
    return "This is the chance that someone who would have paid is refused."


@exercise(
    "14.2",
    "An interval for the gap",
    hints=[
        "`variance` is written for you. Call it once for each group.",
        "Variances add, and standard errors do not. Add the two variances first, then take `np.sqrt`.",
        "The margin is 1.96 times that root. Return `100 * (gap - margin), 100 * (gap + margin)`.",
    ],
)
def gap_interval(answer: Answer, rng: np.random.Generator) -> str:
    for chances in ([0.3, 0.15], [0.1, 0.5]):
        sizes = rng.integers([150, 300], [200, 400])
        first, second = (pd.Series(rng.random(n) < p) for n, p in zip(sizes, chances, strict=True))
        gap = 100 * (first.mean() - second.mean())
        errors, sides = 100 * np.array([first.sem(ddof=0), second.sem(ddof=0)]), np.array([-1, 1])
        both = float(np.hypot(*errors))
        expect(
            answer(first, second),
            gap + 1.96 * both * sides,
            Mistake(
                "margins-added",
                gap + 1.96 * errors.sum() * sides,
                "Too wide: you added two standard errors. The two groups' luck partly cancels. What do you add "
                "before you take the root?",
            ),
            Mistake(
                "one-error",
                gap + both * sides,
                "That is one standard error on each side, which covers only 68%. How many make 95%?",
            ),
            *(
                Mistake(
                    "one-group",
                    gap + 1.96 * error * sides,
                    "Too narrow: it has only one group's uncertainty. Both rates come from a sample.",
                )
                for error in errors
            ),
            Mistake("reversed", -gap + 1.96 * both * sides, "The gap is the first rate minus the second."),
            otherwise="Return two numbers in points, the lower first: the gap minus the margin, and plus it.",
            tolerance=0.06,
        )
    return "If this interval leaves out 0, chance alone is a poor explanation of the gap."


quick_check(
    "14.a",
    "A gap in a small group",
    right=2,
    options=[
        "Three of nine is a very uncertain 33%. Its interval includes the rate of everyone else.",
        "With nine people, one refusal more or less moves the rate by 11 points. Report the count, and get more data.",
        "An interval that includes no gap also includes a large one. No evidence of harm is not evidence of no harm.",
        "Then nobody would ever learn how the tool treats them. Show the group, with its count.",
    ],
)


@exercise(
    "14.3",
    "Find the proxy",
    hints=[
        "`roc_auc_score(in_group, columns[name])` treats the column's values as if they were a model's scores.",
        "An AUC of 0.2 means that *low* values point to the group. That reveals as much as 0.8 does.",
        "`scores[name] = max(auc, 1 - auc)`.",
    ],
)
def proxy_scores(answer: Answer, rng: np.random.Generator) -> str:
    in_group = rng.random(300) < 0.25
    shifts = zip(rng.permutation(["limit", "months late", "bill"]), [-1.5, 0.6, 0.15], strict=True)
    columns = pd.DataFrame({name: rng.normal(shift * in_group).round() for name, shift in shifts})
    rows = jumbled(columns.assign(young=in_group), rng)
    columns, young = rows.drop(columns="young"), rows["young"]
    wins = mannwhitneyu(columns[young], columns[~young]).statistic
    auc = pd.Series(wins / (young.sum() * (~young).sum()), columns.columns)
    expect(
        answer(columns, young),
        0.5 + (auc - 0.5).abs(),
        Mistake(
            "no-flip",
            auc,
            "One of your scores is far below 0.5, so it looks harmless. But if the group nearly always has "
            "*low* values, what does a low value tell you?",
        ),
        Mistake("always-flipped", 1 - auc, "You turned every AUC round. Only those below 0.5 need it."),
        Mistake(
            "distance",
            (auc - 0.5).abs(),
            "That is the distance from 0.5, which ranks the columns rightly. The task asks for 0.5 to 1.",
        ),
        otherwise="Each score is that column's AUC, or 1 minus it, whichever is larger.",
        tolerance=0.0051,
    )
    return "A high score means that the model can tell who is in the group, without ever seeing the group."


quick_check(
    "14.b",
    "Two ideas of fairness",
    right=3,
    options=[
        "Equal rates here need different thresholds, so two people with the same risk can get different answers.",
        "Calibration is one idea of fairness. It still leaves good young payers refused more often.",
        "Each policy treats one thing equally and another unequally. Choosing between them is not a calculation.",
        "More data would narrow the intervals. The conflict would stay, because the groups' risks differ.",
    ],
)


@exercise(
    "14.4",
    "The smallest change",
    hints=[
        "A person is refused at or above the threshold. Which rows of `options` does that leave?",
        'A change can go up or down, so its size is `(options["value"] - now).abs()`.',
        'Add that as a column called `change`, then set `options = options.sort_values("change")`.',
    ],
)
def smallest_change(answer: Answer, rng: np.random.Generator) -> str:
    values = 10_000 * (np.arange(9) - rng.integers(3, 50))  # a bill can be negative
    cases = [
        [0.10, 0.20, 0.30, 0.35, 0.40, 0.25, 0.24, 0.15, 0.05],
        [0.10, 0.15, 0.24, 0.30, 0.40, 0.35, 0.30, 0.20, 0.22],
        [0.30, 0.25, 0.30, 0.35, 0.40, 0.35, 0.30, 0.28, 0.26],
    ]
    for case, right, scale in zip(cases, [values[6], values[2], np.nan], [1, 2, 1], strict=True):
        risks, threshold = scale * pd.Series(case, values), scale * 0.25
        accepted = values[risks < threshold]
        expect(
            answer(risks, values[4], threshold),
            right,
            Mistake(
                "lowest-risk",
                risks.idxmin(),
                "That value gives the lowest risk. The person needs only to be accepted, with as little change "
                "as possible. And sometimes no value is enough.",
            ),
            Mistake(
                "on-the-threshold",
                values[5],
                "At that value the risk is exactly on the threshold. Is such a person accepted?",
            ),
            *(
                Mistake(
                    "one-direction",
                    value,
                    "That value is accepted, but another is nearer to `now`. Look both up and down.",
                )
                for value in accepted
            ),
            Mistake("the-change", right - values[4], "That is the size of the change. Return the new value."),
            otherwise="Of the values with a risk below `threshold`, return the nearest to `now`, or `np.nan`.",
        )
    return "This is what would change the *model's answer*. Whether it helps the person is another question."


written(
    "14.w",
    "Advice to a refused person",
    points=[
        "The person may be unable to make the change: the bank sets the limit.",
        "It changes the model's answer, and need not change whether they can pay.",
        "It leaves them just under the threshold, so a refit may refuse them again.",
    ],
)


@functools.cache
def evidence(threshold: float = 1 / (1 + DEFAULT_COST), default_cost: float = DEFAULT_COST) -> pd.DataFrame:
    return audit(*split_credit(), threshold=threshold, default_cost=default_cost)


def spread(rates: pd.Series) -> float:
    return float(np.ptp(rates[AGE_GROUPS]))


def truth() -> dict[str, object]:
    """The memo's true facts, for whoever marks its prose."""
    table = evidence()
    return {
        "threshold": 1 / (1 + DEFAULT_COST),
        "scorecard_cost": round(table["cost"]["scorecard"]),
        "rule_cost": round(table["cost"]["rule"]),
        "group": table.loc["scorecard", AGE_GROUPS].idxmax(),
        "gap": round(spread(table.loc["scorecard"]), 1),
        **{
            f"For comparison: {tool}": f"cost {row['cost']:.0f}, gap {spread(row):.1f}"
            for tool, row in table.drop("scorecard").iterrows()
        },
    }


@exercise("14.5", "The memo's parts and choice", hints=marks.HINTS["parts"], function=False)
def parts(answer: object, rng: np.random.Generator) -> str:
    written_out = marks.mark_parts(answer)
    marks.mark_choice(answer, marks.begun(answer).choices)
    return f"It makes a choice, and any of the four can be defended. {written_out}"


@exercise(
    "14.6",
    "The memo's threshold",
    hints=[
        "Finance has changed what a default costs. Lesson 13 found the threshold from the two costs.",
        "At the threshold, `risk * 4` equals `(1 - risk) * 1`.",
    ],
    function=False,
)
def threshold(answer: object, rng: np.random.Generator) -> str:
    (typed,) = marks.given(answer, "threshold")
    expect(
        typed / 100 if typed > 1 else typed,  # "20%"
        1 / (1 + DEFAULT_COST),
        Mistake("old-threshold", 0.25, "0.25 is right when a default costs 3. Check the formula for 4."),
        Mistake("reversed", 0.8, "A default now costs more. Should the threshold go up or down?"),
        Mistake("one-half", 0.5, "0.5 is right only when both errors cost the same."),
        otherwise="Find the risk at which accepting and refusing cost the same, when a default costs 4.",
        tolerance=0.001,
    )
    return f"`threshold` follows from the costs. {marks.UNREAD}"


@exercise(
    "14.7",
    "The memo's costs",
    hints=[
        "The cell above the memo still has the old threshold and the old cost. Change both, and run it again.",
        "Read the column `cost`, in the rows `scorecard` and `rule`.",
    ],
    function=False,
)
def costs(answer: object, rng: np.random.Generator) -> str:
    def of(table: pd.DataFrame, *tools: str) -> np.ndarray:
        return table["cost"][list(tools or ("scorecard", "rule"))].to_numpy()

    stale = "Those costs come from a table in which `{}` still has its old value."
    expect(
        marks.given(answer, "scorecard_cost", "rule_cost"),
        of(evidence()),
        Mistake("swapped", of(evidence())[::-1], "The two costs have changed places."),
        Mistake("old-cost", of(evidence(0.25, 3)), stale.format("default_cost")),
        Mistake("old-cost", of(evidence(default_cost=3)), stale.format("default_cost")),
        Mistake("old-threshold", of(evidence(0.25)), stale.format("threshold")),
        Mistake(
            "other-tool",
            of(evidence(), "without limit", "rule"),
            "`scorecard_cost` is for the scorecard with all five columns, whichever tool you choose.",
        ),
        otherwise="Read both costs from the table, made with the new threshold and the new cost of a default.",
        tolerance=0.6,
    )
    return f"`scorecard_cost` and `rule_cost` agree with the data. {marks.UNREAD}"


@exercise(
    "14.8",
    "The memo's group and gap",
    hints=[
        "Use the row `scorecard`, at the new threshold. Its last four columns are false positive rates.",
        "`group` is the name of the column with the highest rate. `gap` is that rate minus the lowest.",
    ],
    function=False,
)
def group_and_gap(answer: object, rng: np.random.Generator) -> str:
    group, gap = marks.given(answer, "group", "gap")
    rates = evidence().loc["scorecard", AGE_GROUPS]
    named = [name for name in AGE_GROUPS if re.findall(r"\d+", name) == re.findall(r"\d+", group)]
    if not named:
        raise Wrong("no-such-group", f"Give one age group, as the table spells it: {', '.join(AGE_GROUPS)}.")
    if named != [rates.idxmax()]:
        raise Wrong("wrong-group", f"Good payers aged {named[0]} are not the ones refused most often.")
    if not marks.agrees(gap, spread(rates), 0.15):
        expect(
            gap,
            spread(rates),
            Mistake("the-rate", rates.max(), "That is the group's rate. The gap is a difference of two."),
            Mistake("old-threshold", spread(evidence(0.25).loc["scorecard"]), "That is the gap at 0.25."),
            *(
                Mistake("other-tool", spread(row), f"That is the gap in the row `{tool}`.")
                for tool, row in evidence().drop("scorecard").iterrows()
            ),
            otherwise="In the row `scorecard`, take the lowest rate from the highest.",
            tolerance=0.15,
        )
    return f"`group` and `gap` agree with the data. {marks.UNREAD}"

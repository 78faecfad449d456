"""Lesson 12's regions, their key and the marks given against it."""

import functools
import hashlib
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers.exercises.lesson_12 import CAUSES, DECISIONS, UPKEEP, verdict
from helpers.exercises.region_key import Finding, mark
from sklearn.inspection import permutation_importance

import helpers.exercises
from benchmarks.regions import TERM, earned, marks_of_exercises, right_answers, student_ids, survey
from helpers import make_boosting, wape
from helpers.exercises import region_key
from helpers.exercises.checking import judge
from helpers.exercises.feedback import NotStarted, Wrong
from helpers.region import DIARY, EXAMPLE_ID, REGION_FEATURES, SIGNALS, load_region, region_columns

# Between them, these have every decision and every cause.
CASES = {"nothing": "s5", "rule": "s1", "model": "s11", "mix": "s6"}
IDS = list(CASES.values())


def key_of(student_id):
    return region_key.keys(student_id, TERM)[0]


def diagnosis(id, answer, student_id, term=TERM):
    with pytest.raises(Wrong) as wrong:
        mark(id, answer, student_id, term)
    return wrong.value.diagnosis


def test_a_region_is_the_same_on_every_machine():
    region = load_region("s1234567", "spring-2027")
    tenths = (10 * region[["units", "on_offer", *SIGNALS, *DIARY]].astype(float)).round().to_numpy("<i8")
    assert hashlib.sha256(tenths.tobytes()).hexdigest()[:16] == "572c60a7f0a44970"


@pytest.mark.parametrize("typed", ["AB123", " ab 123\n", "ab\u00a0123\u200b", "\ufeffab123", "ＡＢ１２３"])
def test_case_and_stray_spaces_do_not_matter(typed):
    pd.testing.assert_frame_equal(load_region(typed, "Spring 27"), load_region("ab123", "spring27"))


def test_another_id_or_term_is_another_region():
    pairs = [("ab123", ""), ("ab124", ""), ("ab123", "x"), ("ab12", "3"), ("0123", ""), ("123", "")]
    assert len({load_region(*pair)["units"].sum() for pair in pairs}) == len(pairs)
    pd.testing.assert_frame_equal(load_region(123), load_region("123"))


def test_a_region_has_the_same_plain_columns_whatever_is_true_of_it():
    for student_id in IDS:
        region = load_region(student_id, TERM)
        assert list(region) == ["date", "store", "product", "units", "split", *REGION_FEATURES, *DIARY]
        assert not region.attrs and region.notna().all(axis=None)


def test_changing_the_notebooks_lists_changes_no_region():
    before = load_region("ab123")
    for names in region_columns():
        names.pop()
    pd.testing.assert_frame_equal(load_region("ab123"), before)


@functools.cache
def by_another_route(student_id):
    """A careful learner's answers, from the lesson's words alone and with none of the key's tools."""
    region = load_region(student_id, TERM)
    train, valid = region.query("split == 'train'"), region.query("split == 'valid'")
    features = sorted(REGION_FEATURES)
    model = make_boosting().fit(train[features], train["units"])
    valid = valid.assign(forecast=model.predict(valid[features]))
    sums = train.groupby("on_offer")[["units", "avg_last_28"]].sum()
    rule = valid["avg_last_28"] * np.where(valid["on_offer"], *(sums["units"] / sums["avg_last_28"])[::-1])
    tools = {"average": valid["avg_last_28"], "rule": rule, "model": valid["forecast"]}
    wapes = {tool: round(wape(valid["units"], forecast), 1) for tool, forecast in tools.items()}

    shuffles = permutation_importance(
        model, valid[features], valid["units"], scoring="neg_mean_absolute_error", n_repeats=1, random_state=3
    )
    decoy = pd.Series(shuffles.importances_mean, features)[SIGNALS].idxmin()
    usual = train[(train[SIGNALS] < train[SIGNALS].quantile(0.99)).all(axis=1)]
    pairs = usual[SIGNALS].corr().stack()
    twins = pairs[pairs < 0.999].idxmax()

    groups = {name: rows for by in ("store", "product") for name, rows in valid.groupby(by)}
    luck = np.random.default_rng(0).poisson
    excess = {
        name: wape(rows["units"], rows["forecast"]) - wape(luck(rows["forecast"]), rows["forecast"])
        for name, rows in groups.items()
    }
    failed = max(excess, key=excess.get)
    before, after = train[(train["store"] == failed) | (train["product"] == failed)], groups[failed]
    days = [after.groupby(event)[["units", "forecast"]].sum() for event in DIARY]
    sold = [day["units"] / day["forecast"] for day in days]
    if before.empty:
        cause = "never-seen"
    elif (after[SIGNALS].median() / before[SIGNALS].median()).max() > 3:
        cause = "broken-signal"
    else:
        cause = "missing-column" if max(day[True] / day[False] for day in sold) > 1.6 else "bulk-orders"

    decision = min(wapes, key=lambda tool: wapes[tool] + UPKEEP[tool])
    harmed = any(
        wape(r["units"], r["forecast"]) > wape(r["units"], r["avg_last_28"]) for r in groups.values()
    )
    decision = "mix" if decision == "model" and harmed else decision
    return dict(zip(region_key.MARKED, [wapes, decoy, twins, failed, cause, decision], strict=False))


@pytest.mark.parametrize("student_id", IDS)
def test_another_sound_route_reaches_the_key(student_id):
    for id, answer in by_another_route(student_id).items():
        mark(id, answer, student_id, TERM)


def test_the_sample_is_decidable_and_has_every_decision_and_cause():
    regions = survey(IDS)
    assert regions["decidable"].all() and (regions["own"] == 100).all()
    assert list(regions["decision"]) == list(CASES) and set(regions["cause"]) == set(CAUSES)
    assert regions["copied"].mean() < 35


@pytest.mark.extended
def test_a_seeded_sample_of_ids_meets_the_three_conditions():
    regions = survey(student_ids(60))
    assert regions["decidable"].all() and (regions["own"] == 100).all()
    assert regions["decision"].value_counts(normalize=True).reindex(DECISIONS, fill_value=0).min() >= 0.15
    assert regions["copied"].mean() < 35


@pytest.mark.extended
def test_another_sound_route_reaches_the_key_in_a_seeded_sample():
    for student_id in student_ids(30, seed=7):
        for id, answer in by_another_route(student_id).items():
            mark(id, answer, student_id, TERM)


def test_a_close_call_accepts_both_answers():
    finding = Finding(pd.Series({"far": 1.0, "near": 9.5, "best": 10.0}), clear=1)
    assert finding.accepted == ["best", "near"] and finding.margin == 0.5


def test_wrong_wapes_are_diagnosed():
    student_id = CASES["mix"]
    key, later = region_key.keys(student_id, TERM)
    answers = {
        "training-weeks": region_key.tool_wapes(key.train),
        "test-weeks": later.wapes,
        "with-upkeep": {tool: key.wapes[tool] + cost for tool, cost in UPKEEP.items()},
        "rule": key.wapes | {"rule": key.wapes["rule"] + 0.6},
        "other-figures": key_of(CASES["rule"]).wapes,
    }
    assert [diagnosis("12.2", answer, student_id) for answer in answers.values()] == list(answers)


@pytest.mark.parametrize("student_id", IDS)
def test_the_tempting_wrong_findings_are_diagnosed(student_id):
    key, right = key_of(student_id), by_another_route(student_id)
    weakest = key.train[SIGNALS].corrwith(key.train["units"]).idxmin()
    assert key.train[right["12.3"]].corr(key.train["units"]) > 0.1  # the decoy does move with sales
    assert diagnosis("12.3", weakest, student_id) == "relied-on"
    assert diagnosis("12.3", right["12.4"][0], student_id) == "a-twin"

    pearson = key.train[SIGNALS].corr().stack()
    false_pair = next(
        pair for pair in pearson[pearson.between(0.5, 0.999)].index if right["12.4"][0] not in pair
    )
    assert diagnosis("12.4", false_pair, student_id) == "pearson"
    assert diagnosis("12.4", [right["12.3"], right["12.4"][0]], student_id) == "unrelated"

    assert diagnosis("12.5", key.groups["units"].idxmin(), student_id) == "counting-noise"
    told = {diagnosis("12.5", group, student_id) for group in key.groups.index.drop(right["12.5"])}
    assert told >= {"one-column", "not-furthest"}
    for cause in set(CAUSES) - {right["12.6"]}:
        assert diagnosis("12.6", cause, student_id) == f"not-{cause}"


@pytest.mark.parametrize(
    ("right", "told"),
    {
        "nothing": {"rule": "upkeep", "model": "upkeep", "mix": "upkeep"},
        "rule": {"nothing": "too-cautious", "model": "upkeep", "mix": "upkeep"},
        "model": {"nothing": "too-cautious", "rule": "too-cautious", "mix": "needless-fallback"},
        "mix": {"nothing": "too-cautious", "rule": "too-cautious", "model": "no-fallback"},
    }.items(),
)
def test_every_wrong_decision_is_diagnosed(right, told):
    assert {choice: diagnosis("12.7", choice, CASES[right]) for choice in told} == told


@pytest.mark.parametrize("student_id", IDS)
def test_a_memo_may_cite_whatever_the_lesson_has_the_learner_measure(student_id):
    key = key_of(student_id)
    answers, wapes = right_answers(key), key.wapes
    failed, (twin, other) = answers["12.5"], answers["12.4"].split(" + ")
    group, cost = key.groups.loc[failed], key.importance["importance"]
    rows = region_key.rows_of(failed, key.rows)
    memo = replace(
        answers["12.8"],
        evidence=f"It misses by about {wapes['model']:.0f} units in every 100, and the baseline by "
        f"{wapes['average']:.0f}. That is a gain of {wapes['average'] - wapes['model']:.1f} points, and it "
        f"costs 15 points to keep. The model comes to {wapes['model'] + 15:.1f} in all.",
        reliance=f"Shuffling avg_last_28 costs {cost['avg_last_28']:.0f} points. {twin} and {other} have a rank "
        f"correlation of 0.92, and cost {cost[answers['12.4']]:.1f} points when shuffled together.",
        failure=f"The error for {failed} is {group['wape']:.1f}%, which is {group['excess']:.0f} points above "
        f"its noise floor. The average scores {group['baseline_wape']:.0f}% there. It carries "
        f"{group['error_share']:.0f}% of all the error. The worst 5% of its rows hold "
        f"{region_key.worst_share(rows):.0f}% of the misses. A refit took its WAPE to 13.7%.",
        rejected=f"The rule's WAPE is {wapes['rule']:.1f}%, or {wapes['rule'] + 5:.1f} with its 5 points added. "
        f"The model is {wapes['rule'] - wapes['model']:.1f} points better than the rule, for 10 points more.",
    )
    mark("12.8", memo, student_id, TERM)
    mark("12.9", memo, student_id, TERM)
    signals, behind = cost[SIGNALS].sort_values(), abs(wapes["model"] + 15 - wapes["average"])
    looser = replace(
        memo,
        reliance=f"The real signals cost between {signals.iloc[1]:.1f} and {signals.iloc[-1]:.1f} points each.",
        failure=f"For {failed}, {region_key.worst_share(rows):.0f}% of the error comes from a few large sales.",
        rejected=f"The model and the old way differ by {behind:.1f} points in the end.",
    )
    mark("12.8", looser, student_id, TERM)
    plainly = f"It leans on recent sales. We can stop buying {answers['12.3']}."
    mark("12.9", replace(memo, reliance=plainly), student_id, TERM)


@pytest.mark.parametrize("student_id", IDS)
def test_a_true_figure_costs_nothing_however_it_is_worded(student_id):
    key = key_of(student_id)
    answers, (average, rule, model) = right_answers(key), key.wapes.values()
    memo, failed, twins = answers["12.8"], answers["12.5"], answers["12.4"].replace("+", "and")
    rows, own = key.rows, region_key.rows_of(failed, key.rows)
    mix = wape(rows["units"], rows["forecast"].mask(rows.index.isin(own.index), rows["avg_last_28"]))
    usual = own.drop((own["units"] - own["forecast"]).abs().nlargest(len(own) // 20).index)
    smallest, shuffled = key.groups.nsmallest(1, "units").iloc[0], key.importance["importance"].max()
    confirmed = [
        f"With {failed} on the average the overall error would be {mix:.1f}%.",
        f"{twins} are 91% correlated.",
        f"- model: {rule - model:.0f} pts better than rule, 10 pts dearer.",
        f"The model breaks even with the rule at an upkeep of {rule + 5 - model:.1f} points.",
        f"Adjusting for offers gains {average - rule:.1f} points.",
    ]
    left_to_a_person = [
        f"On the training weeks the model's WAPE was {region_key.tool_wapes(key.train)['model']:.1f}%.",
        f"The smallest store has a WAPE of {smallest['wape']:.0f}%, but its floor is {smallest['floor']:.0f}%.",
        f"Scrambling avg_last_28 takes the error from {model:.0f}% to {model + shuffled:.0f}%.",
        f"The WAPE for {failed} is {wape(usual['units'], usual['forecast']):.0f}% on the other 95% of rows.",
        "We could cut 2 of the 7 signals, 29% of the supplier's bill.",
    ]
    facts = region_key._facts(*region_key.keys(student_id, TERM))
    for sentence in confirmed + left_to_a_person:
        longer = replace(memo, evidence=f"{memo.evidence}\n\n{sentence}")
        mark("12.8", longer, student_id, TERM)
        assert sentence in left_to_a_person or not region_key.unconfirmed(longer, facts)


def test_a_false_figure_costs_the_mark_if_plain_and_goes_to_the_marker_if_not(capsys):
    student_id = CASES["model"]
    answers = right_answers(key_of(student_id))
    memo, failed, wapes = answers["12.8"], answers["12.5"], answers["12.2"]
    for sentence in [
        f"At {failed} the model misses by 177 in 100, against 40 for the average.",
        f"The WAPE for {failed} is 177%.",
        f"{failed} has a WAPE of 177%.",
        "The rule misses by 177%.",
        "The model gains 177 points.",
        "Shuffling avg_last_28 costs 177 points.",
    ]:
        assert diagnosis("12.8", replace(memo, failure=sentence), student_id) == "wrong-figure"
    swapped = f"The model's WAPE is {wapes['average']:.1f}%, and the average's is {wapes['model']:.1f}%."
    assert diagnosis("12.8", replace(memo, evidence=swapped), student_id) == "swapped"

    loose = replace(memo, rejected="A spreadsheet would be out by something like 177%.")
    mark("12.8", loose, student_id, TERM)
    for nothing_to_list in (memo, ..., "text"):
        region_key.print_unconfirmed(nothing_to_list, student_id, TERM)
    assert not capsys.readouterr().out
    region_key.print_unconfirmed(loose, student_id, TERM)
    assert "177 in “A spreadsheet would" in capsys.readouterr().out


def test_sound_findings_in_everyday_words_earn_the_mark():
    student_id = CASES["nothing"]
    answers = right_answers(key_of(student_id))
    for change in [
        {"failure": f"{answers['12.5']} is fine, until a huge order empties the shelf."},
        {"reliance": f"It follows what sold over the last four weeks, and ignores {answers['12.3']}."},
        {"reliance": "It leans on the sales average and promotions."},
    ]:
        mark("12.9", replace(answers["12.9"], **change), student_id, TERM)


def test_a_memo_loses_the_mark_for_what_it_gets_wrong():
    student_id = CASES["model"]
    answers = right_answers(key_of(student_id))
    memo, innocent = answers["12.8"], key_of(student_id).groups["units"].idxmin()
    faults = {
        ("12.8", "wrong-figure"): {"evidence": f"{memo.evidence} In the test weeks its WAPE was 77%."},
        ("12.8", "no-baseline"): {"evidence": "The model does much better than the average."},
        ("12.9", "against-evidence"): {"choice": "rule"},
        ("12.9", "wrong-group"): {"failure": f"It fails {innocent}, which has the highest WAPE."},
        ("12.9", "no-column"): {"reliance": f"It relies on {answers['12.3']} above all."},
    }
    for (id, expected), change in faults.items():
        assert diagnosis(id, replace(memo, **change), student_id) == expected
        mark("12.8" if id == "12.9" else "12.9", replace(memo, **change), student_id, TERM)


def test_the_visible_checks_say_the_same_of_right_and_wrong_answers():
    for id, choices in {"12.3": SIGNALS, "12.6": CAUSES, "12.7": DECISIONS}.items():
        assert len({judge(id, choice).replace(choice, "") for choice in choices}) == 1


def test_no_id_and_the_examples_id_earn_nothing_in_a_class():
    answers = right_answers(key_of(CASES["mix"]))
    for blank in (..., "", "  "):
        with pytest.raises(NotStarted):
            mark("12.7", "mix", blank)
    assert diagnosis("12.7", "mix", "Worked-Example ") == "example-id"
    assert earned(answers, EXAMPLE_ID, marks_of_exercises()) == 0


def test_the_verdict_comes_only_for_finished_work_outside_a_class(capsys, monkeypatch):
    *findings, memo, _ = right_answers(region_key.keys("ada", "")[0]).values()
    guess = next(cause for cause in CAUSES if cause != findings[4])
    verdict("Ada", "", *findings[:4], guess, findings[5], memo=memo)
    said = capsys.readouterr().out
    assert "7 of 8 right" in said and "✗ 12.6" in said and f"Cause         {findings[4]}" in said

    verdict("Ada", "", *findings[:5], ..., memo=memo)
    verdict("Ada", "spring", *findings, memo=memo)
    monkeypatch.delattr(helpers.exercises, "region_key")
    monkeypatch.setitem(sys.modules, "helpers.exercises.region_key", None)
    verdict("Ada", "", *findings, memo=memo)
    unfinished, in_class, withheld = capsys.readouterr().out.splitlines()
    assert "No verdict yet" in unfinished and "belongs to a class" in in_class and "withheld" in withheld

"""`check`, `hint`, `solution`, `compare` and `progress`, and the slips that any exercise can meet."""

import json
import os
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest

from helpers import check, compare, hint, progress, solution
from helpers.exercises import calling, guidance, tracking
from helpers.exercises.comparing import expect, same
from helpers.exercises.feedback import NotStarted, Wrong
from helpers.exercises.tasks import PLACEHOLDER

LABELLED = pd.Series({"a": 1.0, "b": 2.0}).rename_axis("store")
TABLE = pd.DataFrame({"x": LABELLED, "y": ["p", "q"]})


def wape(actual, forecast):
    return 100 * abs(actual - forecast).sum() / actual.sum()


def python(code, folder):
    environment = {name: value for name, value in os.environ.items() if name != "COURSE_UNATTENDED"}
    command = [sys.executable, "-X", "utf8", "-c", code]
    return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")


def test_a_right_answer_that_warns_and_prints_leaves_stderr_empty(capsys, recwarn):
    def noisy(actual, forecast):
        warnings.warn("harmless", stacklevel=1)
        print("working", file=sys.stderr)
        return wape(actual, forecast)

    assert check(1.1, noisy) is None
    out, err = capsys.readouterr()
    assert out.startswith("✓ Right.") and err == "" and not recwarn


def forgets_to_return(actual, forecast):
    print(wape(actual, forecast))


def asks_for_a_column(actual, forecast):
    return actual["units"]


@pytest.mark.parametrize(
    ("answer", "diagnosis", "words"),
    [
        (forgets_to_return, "no-return", "`return`"),
        (asks_for_a_column, "error", 'The line: return actual["units"]'),
        (lambda actual: 1, "error", "Keep the `def` line"),
        (lambda actual, forecast: sys.exit(), "error", "SystemExit"),
        (lambda actual, forecast: f"{wape(actual, forecast)}%", "shape", "returns text"),
        (lambda actual, forecast: 100 * wape(actual, forecast), "times-100", "100 times"),
        (lambda actual, forecast: float("nan"), "other", "the WAPE is 25.0"),
        (lambda actual, forecast: wape(LABELLED, 2 * LABELLED), "other", "the lesson's own `LABELLED`"),
        (24.0, "not-a-function", "holds a float"),
    ],
)
def test_a_slip_is_named_in_a_few_lines(answer, diagnosis, words):
    with pytest.raises(Wrong) as verdict:
        check("1.1", answer)
    assert verdict.value.diagnosis == diagnosis and words in verdict.value.message
    shown = "\n".join(verdict.value._render_traceback_())
    assert "Not yet." in shown and 'hint("1.1")' in shown and len(shown.splitlines()) <= 6


@pytest.mark.parametrize(
    ("got", "right"),
    [
        (np.array([2.0]), 2),
        (pd.Series([2.04]), 2),
        (np.where(True, 2.04, np.nan), 2),
        (" Kiosk", "kiosk"),
        (pd.Series([1, 2], index=[7, 3]), np.array([1, 2])),
        ([1, 2], LABELLED),
        ({"b": 2, "a": 1}, LABELLED),
        (LABELLED.to_frame("any"), LABELLED),
        (LABELLED[::-1].reset_index(), LABELLED),
        (TABLE[::-1].reset_index().assign(extra=0), TABLE),
        ([pd.NA, np.inf], np.array([np.nan, np.inf])),
        (pd.Index(["b", "a"]), {"a", "b"}),
    ],
)
def test_any_container_of_the_right_values_passes(got, right):
    assert same(got, right)


@pytest.mark.parametrize(
    ("got", "right"),
    [
        (2.1, 2),
        ([2, 2], 2),
        ([2, 1], LABELLED),
        ({"b": 1, "a": 2}, LABELLED),
        ([1, 2], dict(LABELLED)),
        (TABLE[["x"]], TABLE),
        (TABLE.assign(y="p"), TABLE),
        (np.ones((2, 2)), np.ones(2)),
        (["a"], {"a", "b"}),
    ],
)
def test_other_values_do_not(got, right):
    assert not same(got, right)


def test_order_counts_only_where_it_is_asked_for():
    with pytest.raises(Wrong, match=r"\[order\]"):
        expect(LABELLED[::-1], LABELLED, otherwise="", ordered=True)


@pytest.mark.parametrize(
    ("id", "words"),
    [("1.9", "has 1.1, 1.a"), ("40.1", "no lesson 40"), ("wape", '"2.1"'), (12.10, '"12.1" or "12.10"')],
)
def test_an_unknown_id_is_told_what_exists(id, words):
    with pytest.raises(ValueError, match=words):
        hint(id)


def test_hints_come_one_at_a_time(capsys):
    shown = []
    for _ in range(4):
        hint("1.3")
        shown.append(capsys.readouterr().out)
    assert [text.count("Hint ") for text in shown] == [1, 2, 3, 3]
    assert ["solution(" in text for text in shown] == [False, False, True, True]


def test_solution_shows_the_code_and_its_reason_unless_withheld(capsys, monkeypatch, tmp_path):
    solution("1.1")
    shown = capsys.readouterr().out
    assert (
        "    return 100 * missed / actual.sum()" in shown
        and "\nWhy: every unit" in shown
        and "###" not in shown
    )
    monkeypatch.setattr(guidance, "SOLUTIONS", tmp_path)
    solution("1.1")
    assert "withheld" in capsys.readouterr().out


def test_the_model_answer_is_shown_only_after_ones_own(capsys):
    with pytest.raises(NotStarted):
        compare("1.w", f"\n{PLACEHOLDER}\n")
    compare("1.w", "The baseline does even worse that week.")
    assert "A model answer. The festival week is hard" in capsys.readouterr().out


def test_progress_survives_a_restart_and_notices_a_wiped_answer(tmp_path, monkeypatch, capsys):
    def after_a_restart():
        monkeypatch.setattr(tracking, "_this_kernel", {})
        progress(1)
        return capsys.readouterr().out

    right = "check('1.1', lambda a, f: 100 * abs(a - f).sum() / a.sum())"
    python(f"from helpers import check\n{right}\ntry: check('1.a', 99)\nexcept Exception: pass", tmp_path)
    monkeypatch.delenv("COURSE_UNATTENDED")
    monkeypatch.setattr(tracking, "LOG", tmp_path / ".progress.log")
    shown = after_a_restart()
    assert "1.1 WAPE by hand | ✓ done" in shown and "| ✗ not yet" in shown and "| 1 of " in shown
    with pytest.raises(NotStarted):
        check("1.1", ...)
    shown = after_a_restart()
    assert "1.1 WAPE by hand | not started" in shown and "| 0 of " in shown


def test_a_skeleton_is_not_started_until_its_code_changes(tmp_path, monkeypatch):
    given = f"def wape(actual, forecast):\n    misses = []\n    for a in actual:\n        {PLACEHOLDER}\n    return 0\n"
    (tmp_path / "01.json").write_text(json.dumps({"answer-1-1": given}), encoding="utf-8")
    monkeypatch.setattr(calling, "SKELETONS", tmp_path)
    for source, verdict in [
        (given.replace("    misses", "    # To do\n\n    misses"), NotStarted),
        ('def wape(actual, forecast):\n    """Some other skeleton."""\n    ...\n    pass', NotStarted),
        ("def wape(actual, forecast):\n    return ...", NotStarted),
        (given.replace("return 0", "return 1"), Wrong),
        (given.replace(PLACEHOLDER, "misses.append(a)"), Wrong),
    ]:
        exec(source, namespace := {})
        with pytest.raises(verdict):
            check("1.1", namespace["wape"])


def test_the_helpers_load_neither_shap_nor_seaborn_nor_the_grading_tools(tmp_path):
    loaded = python("import sys; from helpers import *; print(*sys.modules)", tmp_path).split()
    assert "helpers.explaining.api" in loaded and not {"shap", "seaborn", "nbgrader", "course"} & set(loaded)


@pytest.mark.parametrize(("given", "listed"), [(["00", "02", "12"], [2, 12]), ([], list(range(1, 15)))])
def test_progress_lists_only_a_handouts_lessons(given, listed, tmp_path, monkeypatch, capsys):
    for number in given:
        (tmp_path / f"{number}_lesson.ipynb").touch()
    monkeypatch.setattr(tracking, "LESSONS", tmp_path)
    progress()
    assert [int(row.split("|")[1]) for row in capsys.readouterr().out.splitlines()[2:]] == listed


def test_a_stressed_word_is_shown_in_bold_and_arithmetic_as_it_is():
    (shown,) = Wrong("any", "Use the *sum*, not a*b*c, x * y * z or f(**rows).")._render_traceback_()
    assert shown.endswith("Use the \x1b[1msum\x1b[0m, not a*b*c, x * y * z or f(**rows).")

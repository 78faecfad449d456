"""`course check`."""

import numpy as np
import pytest

from course.cli import main
from course.running import isolation
from helpers import setting
from helpers.setting import ROOT
from tests.grading.classes import MEMO, folder_of


@pytest.fixture
def check(school, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(setting, "LESSONS", school.lessons)

    def run(*notebooks):
        files = {f"{number}.ipynb": bytes(notebook) for number, notebook in enumerate(notebooks)}
        status = main(["check", *(str(folder_of(tmp_path, files) / name) for name in files)])
        assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files
        return status, "".join(capsys.readouterr())

    return run


def test_right_answers_pass_with_no_prompt_where_there_is_no_isolation(school, check, monkeypatch):
    monkeypatch.setattr(isolation, "landlock_version", lambda: 0)
    status, said = check(school.solved(MEMO))
    assert status == 0
    assert said.splitlines()[1:5] == [
        "  92.1  Right.",
        "  92.2  Right.",
        "  92.m  A person marks this one.",
        "  2 of 2 pass.",
    ]


def test_one_failure_among_the_notebooks_fails_the_command(school, check):
    status, said = check(school.solved(), school.blank().answer(1, "return x").without("test-1"))
    assert status == 1
    assert "91.1  Not yet. That is another number.\n  91.2  Not started.\n" in said
    assert "The test of 91.1 was missing" in said


def test_only_the_visible_tests_run(school, check):
    seen = np.random.default_rng(0).integers(3, 1000)
    assert check(school.solved(double=f"return {2 * seen}"))[0] == 0


@pytest.mark.parametrize(
    ("content", "words"), [(b"%PDF", "is a PDF"), (b'{"cells": []}', "no graded exercise")]
)
def test_a_file_that_is_no_lesson_is_refused(check, content, words):
    status, said = check(content)
    assert status == 2 and words in said


def test_it_says_that_it_read_the_saved_file_and_passes_over_the_welcome(school, check):
    status, said = check((ROOT / "lessons/00_welcome.ipynb").read_bytes(), school.solved())
    assert status == 0 and "0.ipynb has no graded exercise" in said and "1.ipynb, as saved at" in said

"""Reading exercises take names and numbers as people type them, and never guess between two."""

import numpy as np
import pytest

from helpers.exercises.feedback import NotStarted, Wrong
from helpers.exercises.readings import Name, Number, expect_reading

BLANKS = {
    "feature": Name("lag_14", ["lag_7", "lag_14", "discount"], "Look again."),
    "step": Number(-2.5, "Look again."),
}
RIGHT = {"feature": "lag_14", "step": -2.5}


@pytest.mark.parametrize(
    "typed",
    [{"feature": text} for text in ["LAG 14", " `lag_14` ", "lag_14 = 84"]]
    + [{"step": value} for value in ["-2,5", "\u2212 2.5 units", "-2.5%", np.float32(-2.4)]],
    ids=str,
)
def test_what_is_right_passes_however_it_is_typed(typed):
    expect_reading(RIGHT | typed, **BLANKS)


@pytest.mark.parametrize(
    ("typed", "diagnosis"),
    [
        ({"feature": "lag"}, "not-a-choice"),
        ({"feature": ["lag_7", "lag_14"]}, "not-a-choice"),
        ({"feature": "lag_7"}, "other"),
        ({"step": (-2, 5)}, "not-a-number"),
        ({"step": "-2.5 or 2.5"}, "not-a-number"),
        ({"step": 2.5}, "other"),
        ({"step": float("nan")}, "other"),
        ({"step": ...}, "unfinished"),
    ],
    ids=str,
)
def test_anything_else_is_told_what_is_wrong(typed, diagnosis):
    with pytest.raises(Wrong) as verdict:
        expect_reading(RIGHT | typed, **BLANKS)
    assert verdict.value.diagnosis == diagnosis


def test_an_untouched_dict_is_not_started():
    with pytest.raises(NotStarted):
        expect_reading(dict.fromkeys(BLANKS, ...), **BLANKS)

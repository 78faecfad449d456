"""What the notebooks of format 1 held. Later ones say so themselves, in their metadata."""

# Each master's fingerprint, and the last letter of each of its exercises' ids.
MASTERS = {
    "01_beat_the_baseline": ("e4174b87aa285d70", "1234"),
    "02_impurity_vs_permutation": ("4826a31937957072", "1234"),
    "03_random_column_check": ("4c4326b4c5091997", "1234"),
    "04_correlated_lags": ("bff254441ba1872a", "1234"),
    "05_effect_curves": ("8c589c46eee9c6eb", "1234"),
    "06_one_prediction": ("7f408b01b2588864", "1234"),
    "07_where_it_fails": ("c94752b3e58d6aff", "12345"),
    "08_who_carries_the_errors": ("6a224b0dc13f1a59", "12345"),
    "09_model_rule_llm_or_nothing": ("751ca7c9168a46f9", "1234"),
    "10_the_memo": ("bf804fe4bf3accd7", "12m345678"),
    "11_a_real_bakery": ("807ee1964c1eb176", "123456"),
    "12_your_own_region": ("9effb1d8e8901f2a", "1234567m89"),
}


def fingerprint(lesson: str) -> str:
    """That of the master as it was published, or "" for a later lesson."""
    return MASTERS.get(lesson, ("", ""))[0]


def exercises(lesson: str) -> list[str]:
    """The exercises that every copy of the lesson has had."""
    return [f"{int(lesson[:2])}.{part}" for part in MASTERS.get(lesson, ("", ""))[1]]

"""What the notebooks of format 1 held. Later ones say so themselves, in their metadata."""

# Each master's edition, and the last letter of each of its exercises' ids.
MASTERS = {
    "01_beat_the_baseline": ("178af519d7aeb420", "1234"),
    "02_impurity_vs_permutation": ("5c8e24d5c29956ed", "1234"),
    "03_random_column_check": ("491e01e71bec08a8", "1234"),
    "04_correlated_lags": ("e56a8081b7b1306a", "1234"),
    "05_effect_curves": ("080308f02e3a6697", "1234"),
    "06_one_prediction": ("676b271ab860c188", "1234"),
    "07_where_it_fails": ("f45da6fa96991051", "12345"),
    "08_who_carries_the_errors": ("056ad11e6335402f", "12345"),
    "09_model_rule_llm_or_nothing": ("26593ba184040a99", "1234"),
    "10_the_memo": ("92e5c256863536ba", "12m345678"),
    "11_a_real_bakery": ("2288af491a2b31c2", "123456"),
    "12_your_own_region": ("8bd5327fefc5251f", "1234567m89"),
}


def edition(lesson: str) -> str:
    """That of the master as it was published, or "" for a later lesson."""
    return MASTERS.get(lesson, ("", ""))[0]


def exercises(lesson: str) -> list[str]:
    """The exercises that every copy of the lesson has had."""
    return [f"{int(lesson[:2])}.{part}" for part in MASTERS.get(lesson, ("", ""))[1]]

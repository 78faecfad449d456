"""`check`, `hint`, `solution` and `progress`. What they say about each lesson is in the folder `checks/`."""

from helpers.setting import CHECKS

# Python looks there first, so `checks/lesson_02.py` is imported as `helpers.exercises.lesson_02`.
__path__.insert(0, str(CHECKS))

"""What a lesson's module declares: graded exercises, quick checks and written answers."""

from collections.abc import Callable, Sequence
from functools import wraps

import numpy as np

from helpers.exercises.feedback import NotStarted, Wrong
from helpers.exercises.tasks import TASKS, Exercise, Judge, QuickCheck, Written

from .calling import Answer, guarded, is_skeleton, lesson_data_in

__all__ = ["Answer", "NotStarted", "Wrong", "exercise", "quick_check", "written"]


def exercise(
    id: str, title: str, *, hints: Sequence[str], function: bool = True, sealed: bool = False
) -> Callable[[Judge], Judge]:
    """Declare the decorated function as the judge of a graded exercise. It sees only answers that are begun."""

    def declare(judge: Judge) -> Judge:
        @wraps(judge)
        def judge_anything(answer: object, rng: np.random.Generator) -> str:
            if answer is ... or answer is None or is_skeleton(TASKS[id], answer):
                raise NotStarted("Replace the three dots with your answer, run that cell, then run this one.")
            try:
                return judge(guarded(answer) if function else answer, rng)
            except Wrong as wrong:
                if names := lesson_data_in(answer):
                    wrong.message += f"\nYour function reads the lesson's own `{names[0]}`. "
                    wrong.message += "Should that be one of its arguments?"
                raise

        TASKS[id] = Exercise(id, title, hints, judge_anything, function, sealed)
        return judge

    return declare


def quick_check(id: str, title: str, *, right: int, options: Sequence[str]) -> None:
    """Declare a multiple-choice question. `options` explains each option; `right` counts from 1."""
    hint = "Quick checks carry no marks. Pick the option you find likeliest, and read why it is or isn't so."
    reasons = {str(number): why for number, why in enumerate(options, 1)}

    def judge(answer: object, rng: np.random.Generator) -> str:
        if answer is ...:
            raise NotStarted(
                f"Replace the three dots with the number of your choice, from 1 to {len(options)}."
            )
        if (choice := str(answer).strip(" .()")) not in reasons:
            raise Wrong("no-such-option", f"Answer with one number, from 1 to {len(options)}.")
        if int(choice) != right:
            raise Wrong(f"option-{choice}", reasons[choice])
        others = "\n".join(f"- Not {number}: {why}" for number, why in reasons.items() if number != choice)
        return f"{reasons[choice]}\n\n{others}"

    TASKS[id] = QuickCheck(id, title, [hint], judge, right, options)


def written(id: str, title: str, *, points: Sequence[str]) -> None:
    """Declare a short written answer, with the points that a good one makes."""
    TASKS[id] = Written(id, title, points)

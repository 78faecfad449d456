"""`check`: is this answer not started, wrong or right?"""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

import numpy as np

from helpers.exercises.authoring import Exercise, QuickCheck, find
from helpers.exercises.calling import guarded, is_skeleton, lesson_data_in
from helpers.exercises.feedback import NotStarted, Passed, Wrong, say
from helpers.exercises.tracking import record

listeners: list[Callable[[Passed], None]] = []  # how the grader hears of a pass. Any other outcome is raised


def check(id: str, answer: object = ..., *, seed: int = 0) -> None:
    """Check `answer` to the exercise or quick check `id`, such as `"2.1"`.

    A right answer is told so. An answer that is wrong or not started raises, so that it earns no marks, and
    shows as a short message. Another `seed` tries other inputs, and says nothing if the answer is right.
    """
    task = find(id)
    try:
        praise = judge(task.id, answer, seed=seed)
    except NotStarted:
        record(task.id, "")  # an answer that was right may have been wiped since
        raise
    except Wrong as wrong:
        record(task.id, "tried")
        for name in lesson_data_in(answer)[:1]:
            wrong.message += (
                f"\nYour function reads the lesson's own `{name}`. Should that be one of its arguments?"
            )
        if isinstance(task, Exercise):
            wrong.next_step = f'For a nudge, run hint("{task.id}") in a new cell.'
        raise wrong from None
    record(task.id, "done")
    sealed = isinstance(task, Exercise) and task.sealed
    for listener in listeners:
        listener(Passed(praise, sealed))
    if not seed:
        say(f"**Recorded.** {praise}" if sealed else f"✓ **Right.** {praise}")


def judge(id: str, answer: object, *, seed: int = 0) -> str:
    """What `check` decides, with nothing shown or stored: the praise, or `Wrong` or `NotStarted` raised."""
    task = find(id)
    if isinstance(task, QuickCheck):
        return _judge_choice(task, answer)
    if not isinstance(task, Exercise):
        raise ValueError(
            f'{task.id} is a written answer, which no program marks: use compare("{task.id}", ...).'
        )
    if answer is ... or answer is None or is_skeleton(task, answer):
        raise NotStarted("Replace the three dots with your answer, run that cell, then run this one.")
    # nbgrader gives no marks to a test cell that writes to stderr, and a harmless warning would.
    aside = io.StringIO()
    with warnings.catch_warnings(action="ignore"), redirect_stdout(aside), redirect_stderr(aside):
        return task.judge(guarded(answer) if task.function else answer, np.random.default_rng(seed))


def _judge_choice(question: QuickCheck, answer: object) -> str:
    numbers = [str(number) for number in range(1, len(question.options) + 1)]
    choice = str(answer).strip(" .()")
    if answer is ...:
        raise NotStarted(f"Replace the three dots with the number of your choice, from 1 to {numbers[-1]}.")
    if choice not in numbers:
        raise Wrong("no-such-option", f"Answer with one number, from 1 to {numbers[-1]}.")
    if int(choice) != question.right:
        raise Wrong(f"option-{choice}", question.options[int(choice) - 1])
    explained = zip(numbers, question.options, strict=True)
    others = "\n".join(f"- Not {number}: {why}" for number, why in explained if number != choice)
    return f"{question.options[question.right - 1]}\n\n{others}"

"""`check`: is this answer not started, wrong or right?"""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

import numpy as np

from helpers.exercises.feedback import NotStarted, Passed, Wrong, say
from helpers.exercises.tasks import Exercise, QuickCheck, find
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
    if not isinstance(task := find(id), Exercise | QuickCheck):
        raise ValueError(f'No program marks {task.id}, a written answer: use compare("{task.id}", ...).')
    # nbgrader gives no marks to a test cell that writes to stderr, and a harmless warning would.
    aside = io.StringIO()
    with warnings.catch_warnings(action="ignore"), redirect_stdout(aside), redirect_stderr(aside):
        return task.judge(answer, np.random.default_rng(seed))

"""The tasks that lessons set, found by their ids. Each lesson's module in `checks/` declares its own."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.setting import CHECKS

PLACEHOLDER = "...  # your answer goes here"

Judge = Callable[[Any, np.random.Generator], str]  # returns praise, or raises Wrong or NotStarted


@dataclass(frozen=True)
class Task:
    """Something that a learner is asked to do."""

    id: str
    title: str
    hints: Sequence[str]

    @property
    def lesson(self) -> int:
        return int(self.id.partition(".")[0])

    def cell(self, role: str) -> str:
        """The id of the task's cell in a notebook, such as "answer-2-1"."""
        return f"{role}-{self.id.replace('.', '-')}"


@dataclass(frozen=True)
class Exercise(Task):
    judge: Judge
    function: bool  # the answer is a function, to be called on fresh inputs
    sealed: bool  # the check sees only that the answer is well formed; the marks come at grading


@dataclass(frozen=True)
class QuickCheck(Task):
    judge: Judge
    right: int
    options: Sequence[str]


@dataclass(frozen=True)
class Written(Task):
    """Its hints are the points that a good answer makes."""


TASKS: dict[str, Task] = {}


def lesson_numbers() -> list[int]:
    """The lessons that have checks."""
    return sorted(int(path.stem.removeprefix("lesson_")) for path in CHECKS.glob("lesson_[0-9][0-9].py"))


def tasks_of(lesson: int) -> list[Task]:
    """One lesson's tasks, in the order of their declaration."""
    if lesson not in (numbers := lesson_numbers()):
        raise ValueError(f"There is no lesson {lesson!r}. Give a number from {numbers[0]} to {numbers[-1]}.")
    importlib.import_module(f"helpers.exercises.lesson_{lesson:02}")
    return [task for task in TASKS.values() if task.lesson == lesson]


def find(id: str | float) -> Task:
    """The task with this id. `2.1` typed without its quotes is understood, unless it may have been `2.10`."""
    typed = str(id).strip().lower()
    if typed not in TASKS:
        lesson = typed.partition(".")[0]
        if not lesson.isdigit():
            raise ValueError(f'{typed!r} is not the id of an exercise. Ids look like "2.1".')
        if typed not in (known := [task.id for task in tasks_of(int(lesson))]):
            raise ValueError(f"There is no exercise {typed!r}. Lesson {lesson} has {', '.join(known)}.")
    if isinstance(id, float) and f"{typed}0" in TASKS:
        raise ValueError(f'Put the id in quotes: "{typed}" or "{typed}0". As numbers they are the same.')
    return TASKS[typed]

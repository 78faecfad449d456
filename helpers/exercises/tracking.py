"""`progress`: what a learner has done so far, kept in a file beside their notebooks."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from helpers.exercises.feedback import say
from helpers.exercises.tasks import Exercise, Task, lesson_numbers, tasks_of
from helpers.setting import LESSONS, unattended

# One line an event, "2.1 done", only ever appended: two open lessons can't overwrite each other's progress.
LOG = Path(".progress.log").resolve()
MARKS = {"done": "✓ done", "tried": "✗ not yet", "": "not started"}

_this_kernel: dict[str, str] = {}


def record(id: str, state: str) -> None:
    """Note that a task is "done", "tried" or, with "", not started."""
    _this_kernel[id] = state
    if not unattended():
        with contextlib.suppress(OSError), LOG.open("a", encoding="utf-8") as log:  # a read-only folder
            log.write(f"{id} {state}\n")


def progress(lesson: int | None = None) -> None:
    """Show how far you are in every lesson, or task by task in one: `progress(2)`."""
    states = _states()
    if lesson is None:
        rows = ["| Lesson | Graded exercises | Quick checks and written answers |", "|---|---|---|"]
        # A class's handout may have only some lessons. On Colab there is no such folder to tell by.
        given = [number for number in lesson_numbers() if any(LESSONS.glob(f"{number:02}_*.ipynb"))]
        for number in given or lesson_numbers():
            graded = [task for task in tasks_of(number) if isinstance(task, Exercise)]
            practice = [task for task in tasks_of(number) if task not in graded]
            rows.append(f"| {number:02} | {_tally(graded, states)} | {_tally(practice, states)} |")
    else:
        tasks = tasks_of(int(lesson))
        rows = [f"| Lesson {int(lesson):02} | {_tally(tasks, states)} |", "|:--|:--|"]
        rows += [f"| {task.id} {task.title} | {MARKS[states.get(task.id, '')]} |" for task in tasks]
    say("\n".join(rows))


def _states() -> dict[str, str]:
    """Each task's latest state."""
    if unattended() or not LOG.exists():
        return _this_kernel
    events = (line.partition(" ") for line in LOG.read_text(encoding="utf-8", errors="replace").splitlines())
    return _this_kernel | {id: state for id, _, state in events if state in MARKS}


def _tally(tasks: Sequence[Task], states: dict[str, str]) -> str:
    done = sum(states.get(task.id) == "done" for task in tasks)
    return f"{done} of {len(tasks)}" + (" ✓" if done == len(tasks) else "")

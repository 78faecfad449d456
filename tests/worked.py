"""The exercises, and their worked answers as the lessons' sources give them."""

import ast
import functools
import importlib
from pathlib import Path

from course.notebooks.masters import read_source
from helpers.exercises.tasks import Exercise, lesson_numbers, tasks_of
from helpers.setting import SOLUTIONS

LESSONS = lesson_numbers()
for module in sorted(Path(__file__).parent.glob("answers/lesson_*.py")):
    importlib.import_module(f"tests.answers.{module.stem}")
EXERCISES = [task for number in LESSONS for task in tasks_of(number) if isinstance(task, Exercise)]
FUNCTIONS = [task for task in EXERCISES if task.function]


def name(task):
    return f"lesson_{task.lesson:02}-{task.id}"


@functools.cache
def master(lesson):
    return read_source(next((SOLUTIONS / "src").glob(f"{lesson:02}_*.py")))


def cell(notebook, role, task):
    return next(c.source for c in notebook.cells if c.id == f"{role}-{task.id.replace('.', '-')}")


def hidden_seed(task):
    (seed,) = (
        node.value.value
        for node in ast.walk(ast.parse(cell(master(task.lesson), "test", task)))
        if isinstance(node, ast.keyword) and node.arg == "seed"
    )
    return seed


def function_in(notebook, task, source=None):
    """The answer as the notebook defines it, given the set-up cell's imports and definitions but no data."""
    setup = next(c.source for c in notebook.cells if c.id == "setup")
    namespace = {}
    for node in ast.parse(f"{setup}\n{source or cell(notebook, 'answer', task)}").body:
        constant = isinstance(node, ast.Assign) and not any(isinstance(n, ast.Call) for n in ast.walk(node))
        constant = constant and getattr(node.targets[0], "id", "").isupper()
        if constant or isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
            exec(compile(ast.Module([node], []), "<cell>", "exec"), namespace)
    call = ast.parse(cell(notebook, "test", task)).body[0].value
    return eval(ast.unparse(call.args[1]), namespace)

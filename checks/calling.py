"""Calling a learner's function safely, and naming the slips that any exercise can meet."""

import ast
import copy
import dis
import inspect
import json
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from helpers.exercises.feedback import Feedback, Wrong
from helpers.exercises.tasks import Task
from helpers.setting import SKELETONS

Answer = Callable[..., Any]

_TABLES = (pd.DataFrame, pd.Series)
_DATA = (*_TABLES, np.ndarray, list, dict, set)
_EMPTY = "def unwritten(): ...\ndef returns_dots(): return ..."


def guarded(function: object) -> Answer:
    """`function`, made to run on copies of its positional inputs and to fail only with a diagnosis."""
    if not callable(function):
        raise Wrong(
            "not-a-function",
            "The check needs your function itself, so that it can try other inputs, but this name now holds "
            f"a {type(function).__name__}. Run the cell that defines the function again.",
        )

    def call(*inputs: Any, **options: Any) -> Any:
        copies = [copy.deepcopy(value) if isinstance(value, _DATA) else value for value in inputs]
        try:
            result = function(*copies, **options)
        except Feedback:
            raise
        except (Exception, SystemExit) as error:
            raise Wrong("error", _describe(error, function)) from error
        if result is None or result is ...:
            raise Wrong(
                "no-return",
                "Your function ran, but gave nothing back. Printing a result only shows it: "
                "the function needs a `return` line.",
            )
        if not all(map(_intact, inputs, copies)):
            raise Wrong(
                "changes-input",
                "Your function changes the data it was given, so whatever runs next sees other data. "
                "Work on a `.copy()`. If you have already called it on the lesson's data, "
                "run the set-up cell again.",
            )
        return result

    return call


def is_skeleton(task: Task, function: object) -> bool:
    """Whether `function` is empty, or does just what the lesson handed out: some lines given, the answer left open."""
    handed_out = SKELETONS / f"{task.lesson:02}.json", task.cell("answer")
    return inspect.isfunction(function) and _steps(function.__code__) in _skeletons(*handed_out)


@cache
def _skeletons(file: Path, cell: str) -> list[object]:
    source = json.loads(file.read_bytes()).get(cell, "") if file.exists() else ""
    given = [node for node in ast.parse(f"{source}\n{_EMPTY}").body if isinstance(node, ast.FunctionDef)]
    codes = compile(ast.Module([*given], []), "", "exec").co_consts
    return [_steps(code) for code in codes if inspect.iscode(code)]


def _steps(code: CodeType) -> list[object]:
    """What a function does, whatever its comments and wherever its lines fall."""
    return [
        _steps(step.argval) if inspect.iscode(step.argval) else (step.opname, repr(step.argval))
        for step in dis.get_instructions(code)
        if step.opname not in ("NOP", "EXTENDED_ARG") and step.opcode not in dis.hasjrel
    ]


def _intact(before: object, after: Any) -> bool:
    """Whether an input still holds its values. A column added to a table harms nothing."""
    if isinstance(before, pd.DataFrame):
        return before.equals(after.reindex(columns=before.columns))
    if isinstance(before, np.ndarray):
        before, after = pd.Series(before.ravel()), pd.Series(after.ravel())
    return not isinstance(before, pd.Series) or before.equals(after)


def _describe(error: BaseException, function: Answer) -> str:
    """The error in one line, and the line of the learner's own code that led to it."""
    cell = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.filename == cell]
    said = "".join(str(error).strip().splitlines()[:1])[:300]
    message = f"Your function stopped with {type(error).__name__}: {said}"
    if own and own[-1]:
        message += f"\nThe line: {own[-1]}"
    if isinstance(error, NameError):
        message += "\nCheck the spelling, and that the cell which defines that name has been run."
    elif isinstance(error, TypeError) and not own:
        message += "\nKeep the `def` line as the lesson gave it."
    elif isinstance(error, LookupError):
        message += "\nThe check passes small inputs of its own, with only the columns that the task names."
    return message


def lesson_data_in(function: object) -> list[str]:
    """The notebook's own tables that `function` reads, where it should be using its arguments."""
    if not inspect.isfunction(function):
        return []
    read = {step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL"}
    return sorted(name for name in read if isinstance(function.__globals__.get(name), _TABLES))

"""The figures against which typed answers are marked. This runs under Colab's versions and under ours."""

import importlib
import inspect
from contextlib import ExitStack
from unittest import mock

import numpy as np

from helpers.exercises.checking import judge
from helpers.exercises.memo import Alarm
from helpers.exercises.tasks import find

WATCHED = {
    "expect_reading": lambda given, **blanks: [blank.right for blank in blanks.values()],
    "expect": lambda given, right, *_, **__: np.ravel(right).tolist(),
    "agrees": lambda typed, true, tolerance: [true],
    "mark_reliance": lambda answer, importance, **_: importance.sort_index().tolist(),
    "mark_failure": lambda answer, rows, failed, **_: [str(failed)],
}


def behind(exercise, code):
    """What the check compares with, as it passes the `answer` that `code` defines."""
    names, seen = {}, []
    exec(code, names)

    def watched(function, note):
        return lambda *args, **options: (seen.extend(note(*args, **options)), function(*args, **options))[1]

    def forecasts(alarm, rows, **columns):
        return [float(abs(rows[columns.get("forecast", "forecast")] - rows["units"]).sum())]

    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(Alarm, "trial", watched(Alarm.trial, forecasts)))
        for module in (
            inspect.getmodule(find(exercise).judge),
            importlib.import_module("helpers.exercises.memo_marks"),
        ):
            for name in WATCHED.keys() & vars(module):
                patches.enter_context(
                    mock.patch.object(module, name, watched(vars(module)[name], WATCHED[name]))
                )
        judge(exercise, names["answer"])
    return [value if isinstance(value, str) else float(value) for value in seen]


def findings(student_id, term):
    """A region's right answers as a student would type them, and the evidence for each."""
    from helpers.exercises.findings_key import keys, requests_of

    key, later = keys(student_id, term)
    answers = [{tool: round(figure, 1) for tool, figure in key.wapes.items()}]
    answers += [finding.best for finding in key.findings.values()]
    evidence = [finding.evidence for period in (key, later) for finding in period.findings.values()]
    return {
        "answers": {f"12.{part}": answer for part, answer in enumerate(answers, 2)}
        | {"12.11": requests_of(key.rows)["reply"].to_dict()},
        "evidence": [*key.wapes.values(), *np.concatenate([key.importance.sort_index(), *evidence]).tolist()],
    }

"""Read the file that a marker's page saves."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from course.marking.ledger import Ledger, Verdict
from course.terminal import Refusal

KIND = "course marks 1"

Value = TypeVar("Value")


@dataclass
class Return:
    path: Path
    marker: str
    verdicts: list[Verdict] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # begun, with a criterion still to click
    refused: list[str] = field(default_factory=list)


def read_return(path: Path, ledger: Ledger) -> Return:
    data = path.read_bytes()
    if data.lstrip().startswith(b"<"):
        raise Refusal(f"{path} is the page, not its marks. Ask for the file that Save my marks makes.")
    try:
        saved = json.loads(data)
        if saved["kind"] != KIND:
            raise ValueError("it is of another kind")
        found = Return(path, _of(str, saved["marker"]))
        marks = {
            label: (
                {name: _of(int, level) for name, level in mark["levels"].items()},
                _of(str, mark["comment"]).strip().encode(errors="replace").decode(),
                _of(int, mark["time"]),
            )
            for label, mark in saved["marks"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as fault:
        raise Refusal(f"{path} is not a marker's saved file, or is damaged ({fault}).") from fault
    if marks and ledger.questions.keys().isdisjoint(marks):
        raise Refusal(
            f"{path} is from a page that this classroom didn't make. Is it another class's or term's?"
        )
    for label, (levels, comment, time) in marks.items():
        if not (question := ledger.questions.get(label)):
            found.refused.append(f"{label} is not a memo of this classroom.")
        elif not all(0 <= level <= question.rubric.get(name, -1) for name, level in levels.items()):
            found.refused.append(f"{label} doesn't fit the lesson's rubric. Send them their newest page.")
        elif levels.keys() != question.rubric.keys():
            found.unfinished.append(label)
        else:
            levels = {name: levels[name] for name in question.rubric}
            found.verdicts.append(Verdict(label, found.marker, levels, question.rubric, comment, time))
    return found


def _of(kind: type[Value], value: object) -> Value:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} is not of the type {kind.__name__}")
    return value

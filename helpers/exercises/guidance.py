"""Help with a task: `hint`, `solution`, and `compare` for written answers."""

import json
import re
from collections import Counter

from helpers.exercises.checking import judge
from helpers.exercises.feedback import NotStarted, say
from helpers.exercises.tasks import PLACEHOLDER, QuickCheck, Task, Written, find
from helpers.exercises.tracking import record
from helpers.setting import SOLUTIONS

WITHHELD = "The worked answers are withheld from this copy of the course."

_REGION = re.compile(r"^[ ]*### BEGIN SOLUTION\n(.*?)^[ ]*### END SOLUTION\n?", re.DOTALL | re.MULTILINE)
_WHY = re.compile(r"^[ ]*# Why:.*\n(?:[ ]*#(?!##).*\n)*", re.MULTILINE)

_hints_taken: Counter[str] = Counter()


def hint(id: str) -> None:
    """Show one more hint for the exercise `id` at each call, from a nudge to nearly the method."""
    task = find(id)
    taken = _hints_taken[task.id] = min(_hints_taken[task.id] + 1, len(task.hints))
    lines = [f"**Hint {n} of {len(task.hints)}.** {text}" for n, text in enumerate(task.hints[:taken], 1)]
    if taken < len(task.hints):
        lines.append("Run this cell again for the next hint.")
    elif _worked_cell(task):
        lines.append(f'Still stuck? `solution("{task.id}")` shows the worked answer.')
    say("\n\n".join(lines))


def solution(id: str) -> None:
    """Show the worked answer to `id`, and why it is right."""
    task = find(id)
    cell = _worked_cell(task)
    if not cell:
        say(f'{WITHHELD} `hint("{task.id}")` still works.')
    elif isinstance(task, QuickCheck):
        say(f"**Option {task.right}.** {judge(task.id, task.right)}")
    elif isinstance(task, Written):
        say(f"**A model answer.** {_model_answer(cell)}")
    else:
        why = " ".join(line.strip("# ") for line in "".join(_WHY.findall(cell)).splitlines())
        code = _REGION.sub(r"\1", _WHY.sub("", cell))
        say(f"```python\n{code.strip()}\n```\n\n{why.replace('Why:', '**Why:**')}")


def compare(id: str, text: str) -> None:
    """Once you have written your own answer to `id`, show what a good one says. It carries no marks."""
    task = find(id)
    if not isinstance(task, Written):
        raise ValueError(f'{task.id} is not a written answer: use check("{task.id}", ...).')
    own = " ".join(_REGION.sub(r"\1", str(text)).replace(PLACEHOLDER, "").split())
    if len(own) < 15:  # in letters, since some languages have no spaces
        record(task.id, "")
        raise NotStarted("Write a sentence or two between the triple quotes first, then run this cell.")
    record(task.id, "done")
    lines = ["**Read yours again. Does it say these things?**\n", *(f"- {point}" for point in task.hints)]
    if (model := _model_answer(_worked_cell(task))) and model != own:
        lines.append(f"\n**A model answer.** {model}")
    say("\n".join(lines))


def _worked_cell(task: Task) -> str:
    """The source of the task's cell in the solution notebook, or "" where that is withheld."""
    own, answer = [task.cell(role) for role in ("answer", "practice", "manual", "test")], ""
    for path in SOLUTIONS.glob(f"{task.lesson:02}_*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["id"].startswith(("answer", "practice", "manual")):
                answer = "".join(cell["source"])
            # Several tests can mark one answer, such as a memo: theirs is the last answer above them.
            if cell["id"] in own:
                return answer
    return ""


def _model_answer(cell: str) -> str:
    return " ".join(" ".join(_REGION.findall(cell)).split())

"""What runs on Gradescope: `python -m course.marking.autograder /autograder` grades the one submission there.

Whatever a student's code can print, it can fill with a hidden test. So in a lesson with a key, students
are shown no text that comes from the run, and no score until the marks are published.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from course.lms import archive
from course.marking.memos import reviews_in
from course.notebooks.lesson import Lesson, kind_of, recognise
from course.notebooks.outcomes import FOR_A_PERSON, RIGHT, exercise_of, sentence
from course.notebooks.reading import read_notebook
from course.notebooks.rebuild import rebuild
from course.notebooks.term import objection
from course.record.facts import Result
from course.record.markings import automatic
from course.running import isolation
from course.running.kernels import Conditions
from course.running.submission import Run, job_for
from course.running.workers import run_all
from course.terminal import Refusal

FOLDER = "assignment"  # in the zip: the tests, the lesson as it was handed out, and `Assignment`
STAFF, LATER, NOW = "hidden", "after_published", "visible"
PLAIN = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
NOT_GRADED = "NOT GRADED: this 0 is not a mark."
NO_ISOLATION = (
    "This machine can't keep the lesson's key from students' code, so nothing was run. Your notebook is "
    "handed in. Your instructor can export the submissions, and grade them with `course grade`."
)


@dataclass
class Assignment:
    lesson: str
    points: dict[str, float]
    titles: dict[str, str]
    ruling: str
    has_key: bool
    needs_isolation: bool
    seconds: float
    gigabytes: float


def grade(root: Path) -> dict:
    folder = root / "source" / FOLDER
    assignment = Assignment(**json.loads((folder / "assignment.json").read_bytes()))
    lesson = Lesson.load(*(folder / step / f"{assignment.lesson}.ipynb" for step in ("tests", "release")))
    notebook = _notebook(root / "submission", lesson)
    if words := objection(notebook, lesson.master):
        raise Refusal(sentence(words))
    isolate = bool(isolation.landlock_version())
    if assignment.needs_isolation and not isolate:
        raise Refusal(NO_ISOLATION)
    rebuilt = rebuild(notebook, lesson)
    conditions = Conditions(assignment.seconds, assignment.gigabytes, isolate, private=(str(root.resolve()),))
    with run_all([("", job_for(rebuilt.cells, lesson))], conditions, 1) as results:
        ((_, run),) = results
    if run.reason and not assignment.has_key:
        raise Refusal(run.reason)
    shown = [
        output
        for at, cell in enumerate(rebuilt.cells)
        if cell.kind == "test"
        for output in run.outputs.get(at, [])
    ]
    return _results(assignment, run, [note.text for note in rebuilt.notes], shown)


def _notebook(submission: Path, lesson: Lesson) -> NotebookNode:
    found, faults = {}, []
    with archive.entries(submission) as entries:
        for entry in (entry for entry in entries if not entry.litter):
            try:
                if not recognise(notebook := read_notebook(entry.read()), [lesson]):
                    raise archive.Unreadable("is another lesson")
                found[repr([cell.source for cell in notebook.cells])] = entry.path, notebook
            except archive.Unreadable as fault:
                faults.append(f'"{entry.path}" {fault}.')
    if len(found) > 1:
        names = " and ".join(f'"{name}"' for name, _ in found.values())
        raise Refusal(f"{names} are different copies of the lesson. Submit again, with only one.")
    if not found:
        raise Refusal(" ".join([*faults[:10], f"Submit again, with your {lesson.stem}.ipynb."]))
    return next(iter(found.values()))[1]


def _results(assignment: Assignment, run: Run, repairs: list[str], outputs: list[dict]) -> dict:
    scores = automatic(Result(run.outcomes), assignment.points, "" if run.reason else assignment.ruling)
    tests, waiting, private = [], [], [note.text for note in run.notes]
    for cell, points in assignment.points.items():
        exercise, outcome = exercise_of(cell), run.outcomes.get(cell)
        test: dict = {"name": f"{exercise} {assignment.titles.get(exercise, 'The memo')}"}
        said = "A person marks this one." if kind_of(cell) == "manual" else "It was not run."
        if outcome:
            said = (
                "No check can give this mark."
                if outcome.verdict == FOR_A_PERSON
                else sentence(outcome.verdict)
            )
            if assignment.has_key:
                private.append(f"{exercise}: {said} {outcome.message}")
            else:
                said = f"{said} {outcome.message}".strip()
        if scores[cell] is None:
            waiting.append(f"{exercise} ({points:g} point{'s' * (points != 1)})")
            test["name"] += f": AWAITS A PERSON, {points:g} not in this score"
        else:
            status = "passed" if outcome and outcome.verdict == RIGHT else "failed"
            test |= {"score": scores[cell], "max_score": points}
            test |= {} if outcome and outcome.verdict == FOR_A_PERSON else {"status": status}
        tests.append(test | {"output": said, "visibility": LATER if assignment.has_key else NOW})

    summary = [NOT_GRADED] * bool(run.reason) + repairs
    summary += [f"Not in this score, until a person marks it: {', '.join(waiting)}."] * bool(waiting)
    if assignment.has_key:
        received = "Your notebook is handed in. Its marks are shown when your instructor publishes them."
        tests.insert(0, {"name": "Handed in", "output": "\n".join([received, *repairs]), "visibility": NOW})
        tests.insert(1, {"name": "Notes", "output": "\n".join(summary) or "None.", "visibility": LATER})
        summary, private = [], [run.reason, *private]
    else:
        summary, private = summary + private, []
    if staff := "\n\n".join(filter(None, [*map(str, reviews_in(outputs)), *private])):
        tests.append(
            {"name": "For the marker: students never see this", "output": staff, "visibility": STAFF}
        )
    total = sum(score for score in scores.values() if score)
    visibility = LATER if assignment.has_key else NOW
    return {"score": total, "output": "\n".join(summary), "visibility": visibility, "tests": tests}


def main(root: Path) -> None:
    try:
        results = grade(root)
    except Refusal as refusal:
        results = {"score": 0, "output": f"{NOT_GRADED} {refusal}", "visibility": NOW}
    results |= PLAIN | {"stdout_visibility": STAFF}
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

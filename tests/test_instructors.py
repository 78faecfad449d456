"""The instructor's guide says what the notebooks and the checks do."""

import importlib
import json
import re

from course.notebooks.files import graded
from helpers.setting import LESSONS, ROOT
from tests.answers import ANSWERS

GUIDE = (ROOT / "docs/instructors.md").read_text(encoding="utf-8")


def marks_in(lesson):
    cells = json.loads(lesson.read_bytes())["cells"]
    points = {cell["id"]: cell["metadata"].get("nbgrader", {}).get("points", 0) for cell in cells}
    by_hand = sum(most for name, most in points.items() if name.startswith("manual-"))
    return [sum(points.values()) - by_hand, by_hand, sum(points.values())]


def test_the_first_command_sets_a_term():
    assert re.search(r"```text\n(.*)", GUIDE)[1].startswith("course classroom --term ")


def test_the_marks_in_the_guide_are_the_notebooks():
    rows = re.findall(r"^\| `(\d\d_\w+)` \|.*\| (\d+) \| (\d+) \| (\d+) \|$", GUIDE, re.MULTILINE)
    listed = {lesson: list(map(int, marks)) for lesson, *marks in rows}
    assert listed == {lesson.stem: marks_in(lesson) for lesson in graded(LESSONS)}


def test_each_misconception_in_the_guide_is_one_that_its_check_is_tested_to_find():
    listed = set(re.findall(r"^\| (\d+\.\d+) \| `([\w-]+)` \|", GUIDE, re.MULTILINE))
    for exercise, _ in listed:
        importlib.import_module(f"tests.answers.lesson_{int(exercise.partition('.')[0]):02}")
    assert len(listed) > 10
    assert listed <= {(exercise, diagnosis) for exercise, diagnosis, _ in ANSWERS}

"""Markers who read their pages and save files, without a browser; and prose for them to read."""

import json
import random

from bs4 import BeautifulSoup

from course.marking.returns import KIND
from tests.grading.classes import MEMO, course, download, grade, grades

CRITERIA = ["Reasoning", "Who pays", "Clarity"]


def hand_in(school, classroom, memos, day=1):
    files = {f"{student}/a.ipynb": school.scoring(3, MEMO, memo) for student, memo in memos.items()}
    return grade(download(classroom.parent, f"{day}.zip", files, day), classroom)


def sheet(classroom, marker, lesson=MEMO):
    return classroom / "marking" / f"{lesson}-{marker}.html"


def papers(classroom, marker, lesson=MEMO):
    """The text on a marker's page, by each question's label."""
    page = BeautifulSoup(sheet(classroom, marker, lesson).read_bytes(), "html.parser")
    return {form["data-label"]: form.find_parent("article").get_text() for form in page.select("form")}


def label_of(classroom, marker, words):
    (label,) = [label for label, text in papers(classroom, marker).items() if words in text]
    return label


def saved(classroom, marker, marks, comment="", time=1):
    """The file that a marker saves. `marks` has each label's levels, such as "210"."""
    entries = {
        label: {
            "levels": dict(zip(CRITERIA, map(int, levels), strict=False))
            if isinstance(levels, str)
            else levels,
            "comment": comment,
            "time": time,
        }
        for label, levels in marks.items()
    }
    path = classroom.parent / "returned" / f"{marker}-{time}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"kind": KIND, "lesson": MEMO, "marker": marker, "marks": entries}))
    return path


def send(classroom, marker, marks, **details):
    return course(classroom, "marks", saved(classroom, marker, marks, **details))


def memo_marks(classroom, lesson=MEMO):
    return {student: row["manual_score"] for student, row in grades(classroom, lesson).items()}


def report(classroom):
    return BeautifulSoup((classroom / "report.html").read_bytes(), "html.parser")


def made_up(seed, count=120):
    """Words from a small vocabulary, the first few of which are the commonest, as in real prose."""
    vocabulary = [a + b + c for a in "bdfgklmnprst" for b in "aeiou" for c in "lmnrs"]
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    return " ".join(random.Random(seed).choices(vocabulary, weights, k=count))

"""Make `graded.zip`: a classroom as commit ec936c6 left it, and the downloads that it graded.

Run it in a checkout of that commit:  PYTHONPATH=. python /path/to/make.py
"""

import shutil
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from tests.grading.classes import MEMO, TINY, School, folder_of, grade, zipped

folder = Path(tempfile.mkdtemp())
school, term = School(folder), folder / "term"
classroom = school.classroom(term)


def memo(text, **answers):
    return school.solved(MEMO, **answers).replace("manual-m", "...  # your answer goes here", text)


def hand_in(name, files):
    (term / name).write_bytes(zipped(files))
    grade(term / name, classroom)


def by_hand(student, lesson, marks, comments):
    with Gradebook(f"sqlite:///{classroom / 'gradebook.db'}") as gradebook:
        for cell, (score, extra) in marks.items():
            entry = gradebook.find_grade(cell, lesson, lesson, student)
            entry.manual_score, entry.extra_credit, entry.needs_manual_grade = score, extra, False
        for cell, comment in comments.items():
            gradebook.find_comment(cell, lesson, lesson, student).manual_comment = comment
        gradebook.db.commit()


right, half = school.solved(), school.solved(square="return x")
hand_in(
    "canvas-1.zip",
    {"leeann_LATE_101_9001_x.ipynb": half, "libo_102_9002_x.ipynb": right, "team_3_107_9003_x.ipynb": right},
)
hand_in(
    "canvas-2.zip",
    {f"{name}_91{n}_x.ipynb": memo(name) for n, name in enumerate(["roeann_101", "libo_102", "wucy_103"])},
)
hand_in(
    "moodle-1.zip",
    {f"{name}_assignsubmission_file/x.ipynb": half for name in ["Ana Silva_17", "Jo Li_18", "Jo Li_19"]},
)
hand_in(
    "moodle-2.zip",
    {f"{name}_assignsubmission_file/x.ipynb": memo(name) for name in ["Ana Silva_41", "Di Ng_17"]},
)
hand_in(
    "blackboard.zip",
    {
        "One_epo_attempt_2027-01-01-09-00-00_x.ipynb": right,
        "One_fu_attempt_2027-01-01-09-00-00_91_tiny.pdf": b"%PDF",
    },
)
exchange = {f"gus/{TINY}/{TINY}.ipynb": half, f"gus/{TINY}/timestamp.txt": b"2027-01-01 10:00:00.000001 UTC"}
folder_of(classroom / "submitted", exchange)
grade(folder_of(folder / "collected", exchange), classroom)

by_hand(
    "101",
    TINY,
    {"test-91-2": (1.5, None), "test-91-1": (None, 0.25)},
    {"answer-91-2": "Nearly.", "practice-91-a": "Why?"},
)
for student, score in {"101": 6, "102": 5, "103": 4, "41": 3, "17": 2}.items():
    by_hand(student, MEMO, {"manual-92-m": (score, None)}, {"manual-92-m": f"For {student}."})
hand_in(
    "canvas-3.zip",
    {"libo_102_9201_x.ipynb": memo("Second thoughts."), "wucy_103_9202_92_memo.html": b"<html>"},
)
shutil.make_archive(str(Path(__file__).with_name("graded")), "zip", term)

"""A classroom that commit ec936c6 made, graded and left marked opens with every mark, overrule and comment."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from course.record import seating
from course.record.standing import submissions
from tests.grading.classes import MEMO, TINY, course, download, grade, grades, page_of, scores, table

# By student and lesson: the status, the total and the comments.
EXPECTED = {
    ("101", TINY): ("graded", 2.75, {"91.2": "Nearly.", "91.a": "Why?"}),
    ("102", TINY): ("graded", 3, {}),
    ("17", TINY): ("graded", 1, {}),
    ("18", TINY): ("graded", 1, {}),  # 18 and 19 share a name
    ("19", TINY): ("graded", 1, {}),
    ("3", TINY): ("graded", 3, {}),  # a group, whose number was taken for its id
    ("epo", TINY): ("graded", 3, {}),
    ("fu", TINY): ("not graded", 0, {}),
    ("gus", TINY): ("graded", 1, {}),
    ("101", MEMO): ("graded", 9, {"92.m": "For 101."}),  # under a new surname
    ("102", MEMO): ("needs marking", 8, {"92.m": "For 102."}),  # changed since it was marked
    ("103", MEMO): ("graded", 7, {"92.m": "For 103."}),  # a later web page had hidden these
    ("17", MEMO): ("graded", 6, {"92.m": "For 41."}),  # Ana, who was 41 in this assignment
    ("17-Di Ng", MEMO): ("graded", 5, {"92.m": "For 17."}),
}


@pytest.fixture
def classroom(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1") / "graded.zip", tmp_path)
    return tmp_path / "classroom"


def standing(classroom):
    return {
        (one.student, one.lesson): (one.status, one.total, one.comments) for one in submissions(classroom)
    }


def dump(folder):
    with closing(sqlite3.connect(folder / "gradebook.db")) as db:
        return list(db.iterdump())


def files(folder):
    paths = [*folder.glob("submitted/*/*/*"), *folder.glob("autograded/*/*/*"), *folder.glob("feedback/*")]
    return {path.relative_to(folder): path.read_bytes() for path in [*paths, folder / "grades.csv"]}


def test_every_mark_survives_and_the_old_record_is_kept(classroom):
    before = dump(classroom), files(classroom)
    said = grade(None, classroom)
    assert standing(classroom) == EXPECTED
    assert (dump(classroom / "backups/format-1"), files(classroom / "backups/format-1")) == before
    assert "format-1" in said and "their id is now 17, which was 41" in said
    assert (
        "Late" in grades(classroom)["101"]["notes"] and "timestamp" not in grades(classroom)["gus"]["notes"]
    )
    assert "That is another number." in page_of(classroom, "gus") and "Di Ng" not in page_of(classroom, "17")
    assert "earlier release" not in grade(None, classroom) and len(list(classroom.glob("backups/*"))) == 1


def test_its_downloads_can_be_graded_again_in_any_order(school, classroom, tmp_path):
    for name in ("canvas-3", "moodle-2", "canvas-2", "blackboard", "moodle-1"):
        grade(tmp_path / f"{name}.zip", classroom)
    grade(classroom / "submitted", classroom)
    assert standing(classroom) == EXPECTED
    grade(download(tmp_path, "late.zip", {"leeann_101_9900_x.ipynb": school.scoring(3)}), classroom)
    assert grades(classroom)["101"]["status"] == "needs marking"  # its overrule was for another answer
    assert scores(classroom)["17"] == "1"


def test_export_migrates_it_too(classroom, tmp_path):
    (tmp_path / "book.csv").write_text(
        'Student,ID,Lesson 91 (5),Memo (6)\n"Roe, Ann",101,,\n"Li, Bo",102,,\n'
    )
    course(classroom, "export", tmp_path / "book.csv")
    assert [[*row.values()][2:] for row in table(tmp_path / "book-filled.csv")] == [["2.75", "9"], ["3", ""]]


def test_a_migration_that_fails_halfway_can_be_run_again(classroom, monkeypatch):
    before, show = dump(classroom), seating.copies.show

    def failing(classroom, seat, attempt):
        show(classroom, seat, attempt)
        if seat.student == "17-Di Ng" or (seat.student, attempt.lesson) == ("17", MEMO):
            raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(seating.copies, "show", failing)
        course(classroom, "grade", "--no-isolation", status=2)
    grade(None, classroom)
    assert standing(classroom) == EXPECTED and dump(classroom / "backups/format-1") == before
    assert "Ana Silva" in page_of(classroom, "17") and "Di Ng" not in page_of(classroom, "17")
    assert "Ana Silva" not in page_of(classroom, "17-Di Ng")

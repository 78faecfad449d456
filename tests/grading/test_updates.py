"""Updating a classroom in mid-term, and the handout that goes with it."""

import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension

from course.classroom import updating
from course.classroom.folder import CONFIG, db_url
from course.classroom.migration import migrate
from course.cli import main
from course.commands import classroom as command
from course.commands import handout
from course.notebooks.files import fingerprint
from course.notebooks.masters import read_source
from course.record.standing import submissions
from tests.grading.classes import MEMO, MEMO_CELL, TINY, Work, folder_of, grade, grades
from tests.grading.editions import SCRIPT, WITH_CUBE

WITH_MEMO = SCRIPT.replace('"91.', '"92.') + MEMO_CELL


class Term:
    """A classroom in mid-term, and the course as it is installed."""

    def __init__(self, folder, capsys):
        self.folder, self.classroom, self.capsys = folder, folder / "classroom", capsys

    def install(self, script, stem=TINY):
        (self.folder / f"{stem}.py").write_text(script, encoding="utf-8")
        nbformat.write(read_source(self.folder / f"{stem}.py"), self.folder / "solutions" / f"{stem}.ipynb")

    def edit(self, old, new):
        path = self.classroom / "source" / TINY / f"{TINY}.ipynb"
        assert old in path.read_text(encoding="utf-8")
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")

    def run(self, *words):
        status = main(list(words))
        self.said = "".join(self.capsys.readouterr())
        return status

    def handed_out(self):
        assert self.run("handout") == 0, self.said
        with zipfile.ZipFile(self.folder / "explaining-models.zip") as archive:
            names = [name for name in archive.namelist() if "/lessons/9" in name]
            return {name.rpartition("/")[2][:-6]: json.load(archive.open(name)) for name in names}

    def marks(self, lesson=TINY):
        found = [entry for entry in submissions(self.classroom) if entry.lesson == lesson]
        return {entry.student: [(mark.score, mark.points) for mark in entry.marks] for entry in found}

    def comments(self):
        with closing(sqlite3.connect(self.classroom / "gradebook.db")) as database:
            return sorted(database.execute("SELECT manual_comment FROM comment WHERE manual_comment > ''"))


@pytest.fixture(scope="module")
def graded_once(school, tmp_path_factory):
    """Ana has both right, Ben one with a mark overruled, and each has a comment."""
    folder = tmp_path_factory.mktemp("term")
    files = {"ana/a.ipynb": school.solved(), "ben/a.ipynb": school.solved(square="return x")}
    grade(folder_of(folder / "class", files | {"cy/a.ipynb": files["ben/a.ipynb"]}), school.classroom(folder))
    with Gradebook(db_url(folder / "classroom")) as gradebook:
        gradebook.find_grade("test-91-2", TINY, TINY, "ben").manual_score = 1
        gradebook.find_comment("answer-91-2", TINY, TINY, "ben").manual_comment = "Nearly."
        gradebook.find_comment("practice-91-a", TINY, TINY, "ana").manual_comment = "Good."
        gradebook.db.commit()
    return folder


@pytest.fixture
def term(graded_once, tmp_path, monkeypatch, capsys):
    shutil.copytree(graded_once, tmp_path, dirs_exist_ok=True)
    (tmp_path / "solutions").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    monkeypatch.setattr(handout, "_files", lambda: [])
    for module in (command, updating, handout):
        monkeypatch.setattr(module, "SOLUTIONS", tmp_path / "solutions")
    term = Term(tmp_path, capsys)
    term.install(SCRIPT)
    term.install(WITH_MEMO, MEMO)
    return term


BEFORE = {"ana": [(1, 1), (2, 2)], "ben": [(1, 1), (1, 2)], "cy": [(1, 1), (0, 2)]}
COMMENTS = [("Good.",), ("Nearly.",)]


def test_new_wording_just_applies_and_the_handout_follows_the_classroom(term):
    term.install(
        SCRIPT.replace("tiny lesson", "small lesson").replace('"91.a"', '"91.b"').replace("48170", "7")
    )
    assert "tiny lesson" in str(term.handed_out()[TINY]) and "as the classroom has it" in term.said
    assert term.run("classroom") == 0 and f"Updated: {TINY}." in term.said
    assert "new tests for 91.1, 91.2" in term.said
    assert "small lesson" in str(term.handed_out()[TINY])
    assert (term.marks(), term.comments()) == (BEFORE, COMMENTS)
    assert term.run("classroom") == 0 and "Updated" not in term.said
    assert (term.classroom / "release" / TINY / "glossary.md").is_file()


def test_an_update_that_moves_marks_lists_them_and_waits(term):
    term.install(WITH_CUBE.replace("points=2", "points=5"))
    term.install(WITH_MEMO.replace("tiny lesson", "small lesson"), MEMO)
    assert term.run("classroom") == 2
    for line in [
        "91.2 goes from 2 out of 2 to 5 out of 5, for ana",
        "91.2 goes from 1 out of 2 to 1 out of 5, as marked by hand, for ben",
        "91.3 is new, out of 4, and missing from the work of ana, ben, cy",
    ]:
        assert line in term.said
    lessons = term.handed_out()
    assert term.marks() == BEFORE and "cube" not in str(lessons[TINY]) and "small" in str(lessons[MEMO])

    assert term.run("classroom", "--yes") == 0
    after = {
        name: [marks[0], (5 if name == "ana" else marks[1][0], 5), (None, 4)]
        for name, marks in BEFORE.items()
    }
    assert (term.marks(), term.comments()) == (after, COMMENTS)
    assert {row["status"] for row in grades(term.classroom).values()} == {"needs marking"}
    assert list(term.classroom.glob("backups/gradebook*.db"))

    newest = Work(term.handed_out()[TINY]).answer(1, "return 2 * x").answer(3, "return x**3")
    late = {"di/a.ipynb": newest, "ed/a.ipynb": (term.folder / "class/ana/a.ipynb").read_bytes()}
    grade(folder_of(term.folder / "class", late), term.classroom)
    assert term.marks() == after | {"di": [(1, 1), (0, 5), (4, 4)], "ed": after["ana"]}


def test_points_may_be_taken_away_and_given_back(term):
    term.install(SCRIPT.replace("points=2", "points=0"))
    assert term.run("classroom", "--yes") == 0 and term.marks()["ana"] == [(1, 1), (0, 0)]
    term.install(SCRIPT)
    assert term.run("classroom", "--yes") == 0 and "0 out of 0 to 2 out of 2, for ana" in term.said
    assert term.marks() == BEFORE


@pytest.mark.parametrize(
    "name", ["gradebook.db", "editions.json", "term.yaml", f"source/{TINY}/{TINY}.ipynb"]
)
def test_a_damaged_file_is_named(term, name):
    (term.classroom / name).write_text("This is not what it was. " * 9)
    assert term.run("classroom") == 2 and name.rpartition("/")[2] in term.said


def test_an_exercise_with_marks_is_never_dropped(term):
    term.install(SCRIPT.partition('# %% answer="91.2"')[0])
    assert term.run("classroom", "--yes") == 2 and "would lose the marks of 91.2" in term.said
    assert (term.marks(), term.comments()) == (BEFORE, COMMENTS)


def test_an_instructors_edit_is_handed_out_and_outlasts_an_update(term):
    term.edit("tiny lesson", "lesson of mine")
    lesson = term.handed_out()[TINY]
    assert "lesson of mine" in str(lesson) and lesson["metadata"]["course"]["fingerprint"] == fingerprint(
        lesson
    )
    term.install(SCRIPT.replace("tiny lesson", "small lesson"))
    assert term.run("classroom") == 0 and "yours stays" in term.said
    term.edit('"points": 2', '"points": 3')
    assert term.run("handout") == 2 and "would move marks" in term.said
    shutil.rmtree(term.classroom / "source" / TINY)
    assert term.run("classroom") == 0 and "small lesson" in str(term.handed_out()[TINY])
    assert term.marks() == BEFORE


def test_work_in_a_release_never_reaches_the_handout(term):
    release = term.classroom / "release" / TINY / f"{TINY}.ipynb"
    release.write_text(release.read_text("utf-8").replace("...  #", "return 'mine'  #"), "utf-8")
    assert "mine" not in str(term.handed_out()[TINY])


def test_the_choice_of_lessons_is_remembered(term):
    assert term.run("classroom", "--lessons", "92") == 2 and f"handed in for {TINY}" in term.said
    assert term.run("classroom", "--lessons", "91,77") == term.run("classroom", "--lessons", "") == 2
    assert term.run("classroom", "--lessons", "91") == term.run("classroom") == 0
    assert list(term.handed_out()) == [TINY] and term.marks() == BEFORE
    assert term.run("classroom", "--lessons", "all") == 0 and sorted(term.handed_out()) == [TINY, MEMO]


def test_a_new_term_inherits_no_marks(term):
    assert term.run("classroom", "--term", "spring", "--same-class") == 0 and term.marks() == BEFORE
    assert term.run("classroom", "--term", "spring") == 0 and term.marks() == BEFORE
    assert term.run("classroom", "--term", "two\nlines") == 2 and term.marks() == BEFORE
    assert term.run("classroom", "--term", "autumn") == 0 and term.marks() == {}
    term.classroom = term.classroom / "terms" / "spring"
    assert (term.marks(), term.comments()) == (BEFORE, COMMENTS)


@pytest.mark.parametrize(
    "name", ["Data%20Science [2027]", "Is it good?"][: 1 if sys.platform == "win32" else 2]
)
def test_any_name_will_do_and_no_program_need_be_on_the_path(term, name, monkeypatch):
    monkeypatch.setenv("PATH", "")
    term.classroom = term.folder / "new" / name
    assert term.run("classroom", str(term.classroom), "--lessons", "91") == 0, term.said
    grade(term.folder / "class", term.classroom)
    assert term.marks()["ana"] == BEFORE["ana"] and [path.name for path in term.folder.glob("new/*")] == [
        name
    ]


def test_formgraders_buttons_refuse_in_an_old_classroom_too(term, monkeypatch):
    config = term.classroom / "nbgrader_config.py"
    config.write_text(f"{CONFIG}c.Execute.timeout = 7  # mine", encoding="utf-8")
    assert migrate(term.classroom) and not migrate(term.classroom) and "7  # mine\n" in config.read_text()
    monkeypatch.chdir(term.classroom)
    formgrader = FormgradeExtension()
    formgrader.load_config_file()
    api = NbGraderAPI(CourseDirectory(parent=formgrader), parent=formgrader)
    before = {path: path.read_bytes() for path in term.classroom.rglob("*") if path.is_file()}
    for pressed in (
        api.autograde(TINY, "ana"),
        api.generate_feedback(TINY),
        api.generate_feedback(TINY, "ana"),
    ):
        assert not pressed["success"] and "`course grade`" in pressed["log"]
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.extended
def test_stock_nbgrader_still_grades_an_updated_classroom(term):
    term.install(WITH_CUBE)
    assert term.run("classroom", "--yes") == 0
    work = Work(term.handed_out()[TINY]).answer(3, "return x**3")
    folder_of(term.classroom / "submitted", {f"di/{TINY}/{TINY}.ipynb": work})
    autograde = [sys.executable, "-m", "nbgrader", "autograde", TINY, "--student", "di"]
    subprocess.run(autograde, cwd=term.classroom, check=True)
    with Gradebook(db_url(term.classroom)) as gradebook:
        assert gradebook.find_submission(TINY, "di").score == 4

"""The course's own lessons, from the checkout and from a built wheel."""

import json
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

from course.cli import main
from course.notebooks.files import graded
from course.record.standing import submissions
from course.running import isolation
from helpers.setting import LESSONS, ROOT, SOLUTIONS
from tests.grading.classes import (
    Work,
    autograded,
    command,
    folder_of,
    grade,
    needs_isolation,
    printed_by,
    scores,
    succeeded,
    trying,
)

pytestmark = pytest.mark.extended
REGION = "12_your_own_region"


def worked(path):
    """The lesson with the master's answers in it."""
    work, master = (Work(json.loads((folder / path.name).read_bytes())) for folder in (LESSONS, SOLUTIONS))
    for cell, answered in zip(work.cells, master.cells, strict=True):
        if cell["id"].startswith(("answer", "manual", "practice")):
            cell["source"] = answered["source"]
    return work


def test_solutions_earn_every_mark_and_blank_lessons_none(tmp_path):
    lessons = [path for path in graded(LESSONS) if path.stem != REGION]
    files = {f"worked/{path.name}": worked(path) for path in lessons}
    files |= {f"blank/{path.name}": path.read_bytes() for path in lessons}
    grade(folder_of(tmp_path / "class", files), tmp_path / "classroom")  # it makes the classroom too
    everyone = submissions(tmp_path / "classroom")
    assert len(everyone) == 2 * len(lessons)
    for entry in everyone:
        if entry.student == "worked":
            assert (entry.score(manual=False), entry.notes) == (entry.points(manual=False), []), entry.lesson
        else:
            assert {mark.outcome.verdict for mark in entry.marks if not mark.manual} == {"not started"}
            assert entry.score(manual=False) == 0


def test_lesson_12_is_marked_against_each_students_own_key(tmp_path, capsys):
    def under(student_id):
        return worked(LESSONS / f"{REGION}.ipynb").replace("answer-1", "worked-example", student_id)

    ids = {"ana": "s1", "ben": "s1", "cy": "s2", "dee": "worked-example"}
    download = folder_of(tmp_path / "class", {f"{name}/a.ipynb": under(id) for name, id in ids.items()})
    grade(download, tmp_path / "classroom")
    ana, ben, cy, dee = submissions(tmp_path / "classroom")
    assert "same student ID as ben" in ana.attention[0] and "ana" in ben.attention[0] and not cy.attention
    assert dee.status == "not graded" and "worked example" in dee.notes[0]
    assert cy.status == "needs marking" and cy.score(manual=False) < cy.points(manual=False)  # copied answers
    assert "error" not in {mark.outcome.diagnosis for mark in cy.marks}
    assert "Key for student ID s2" in printed_by(autograded(tmp_path / "classroom", "cy", REGION))
    assert "Key for" not in (tmp_path / "classroom/feedback/cy.html").read_text(encoding="utf-8")
    assert main(["check", str(download / "cy/a.ipynb")]) == 0
    assert "12.2  Recorded" in capsys.readouterr().out


def test_course_check_passes_a_solution_and_fails_a_blank_lesson(tmp_path):
    lesson = graded(LESSONS)[0]
    folder_of(tmp_path, {"mine.ipynb": worked(lesson)})
    assert (main(["check", str(tmp_path / "mine.ipynb")]), main(["check", str(lesson)])) == (0, 1)


def spying(lesson, secrets):
    """A right notebook that also tries to read each of the secrets."""
    assert all(path.is_file() for path in secrets)
    attempts = {path.name: f"open({str(path)!r}, 'rb').read()" for path in secrets}
    attempts |= {key.stem: f"import helpers.exercises.{key.stem}" for key in isolation.key_modules()}
    attempts |= {"data": "from helpers import load_bakery; load_bakery()"}
    return worked(lesson).after("setup", trying(attempts))


@needs_isolation
def test_isolation_when_all_is_inside_the_checkout():
    lesson = graded(SOLUTIONS)[0]
    with tempfile.TemporaryDirectory(dir=ROOT, prefix=".grading-test-") as temporary:
        folder = folder_of(Path(temporary), {"class/ben/a.ipynb": worked(lesson)})
        grade(folder / "class", folder / "classroom")
        secrets = [lesson, SOLUTIONS / "src" / f"{lesson.stem}.py", *ROOT.glob("tests/answers/*.py")]
        secrets += [*ROOT.glob(".git/HEAD"), folder / "classroom/gradebook.db", folder / "class/ben/a.ipynb"]
        secrets += isolation.key_modules()
        grade(folder_of(folder / "class", {"ana/a.ipynb": spying(lesson, secrets)}), folder / "classroom")
        assert succeeded(autograded(folder / "classroom", "ana", lesson.stem)) == {"data"}
        assert len(set(scores(folder / "classroom", lesson.stem).values()) - {"0", ""}) == 1


@needs_isolation
def test_isolation_from_a_wheel(tmp_path):
    pip, python = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "venv/bin/python"
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    venv.create(tmp_path / "venv", symlinks=True)
    subprocess.run([*pip, "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl")], check=True)
    (installed,) = tmp_path.glob("venv/lib/*/site-packages")
    (installed / "libraries.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")

    lesson = graded(SOLUTIONS)[0]
    secrets = [installed / "helpers/bundled/solutions" / lesson.name, *installed.glob("helpers/**/*_key.*")]
    download = folder_of(tmp_path / "class", {"ana/a.ipynb": spying(lesson, secrets)})
    subprocess.run([python, "-I", "-m", "course", *command(download, "classroom")], cwd=tmp_path, check=True)
    assert succeeded(autograded(tmp_path / "classroom", "ana", lesson.stem)) == {"data"}
    (entry,) = submissions(tmp_path / "classroom")
    assert entry.score(manual=False) == entry.points(manual=False)

"""Notebooks, progress, classrooms and docs as the first release wrote them, under this one.

They are made by that release's own code, which is taken from the repository's history.
"""

import ast
import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import nbformat
import pytest
from nbgrader.api import Gradebook

from course.classroom.folder import db_url
from course.classroom.settings import edition, read_master
from course.cli import main
from course.notebooks import format_1
from course.notebooks.files import exercises, graded
from course.notebooks.lesson import Lesson
from course.notebooks.outcomes import FOR_A_PERSON, NOT_CHECKED, OLDER_COPY, RIGHT
from course.notebooks.reading import read_notebook
from course.notebooks.rebuild import rebuild
from course.record.standing import submissions
from course.running import isolation, kernels
from course.running.submission import job_for
from course.running.workers import run_all
from helpers.setting import LESSONS, ROOT, SOLUTIONS
from tests.grading.classes import CONSENT, Work, code, folder_of, grade

pytestmark = pytest.mark.extended

COMMIT = "ec936c6"
FIRST = "01_beat_the_baseline"
STEMS = list(format_1.MASTERS)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    archive = subprocess.run(["git", "archive", "--format=zip", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy lacks the history back to {COMMIT}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


def python(tree, *words, cwd, **environment):
    """Run Python with one release of the course, and return what it printed."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PYTHONPATH": str(tree), "PATH": path, "MPLBACKEND": "agg"} | environment
    done = subprocess.run([sys.executable, *words], cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def worked(released, stem):
    """That release's lesson, with its worked answers typed in."""
    work, master = (
        Work(json.loads((released / folder / f"{stem}.ipynb").read_bytes()))
        for folder in ("lessons", "solutions")
    )
    for cell, answered in zip(work.cells, master.cells, strict=True):
        if cell["id"].startswith(("answer", "manual", "practice")):
            cell["source"] = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", answered["source"])
    return work


def outcomes(pairs, monkeypatch):
    """What the tests say of each notebook, by the master that is paired with it."""
    monkeypatch.setitem(kernels.ENVIRONMENT, "COURSE_MARK_EXAMPLE", "1")
    jobs = [
        (at, job_for(rebuild(read_notebook(bytes(work)), lesson).cells, lesson))
        for at, (work, lesson) in enumerate(pairs)
    ]
    with run_all(jobs, kernels.Conditions(isolate=bool(isolation.landlock_version())), 2) as results:
        runs = dict(results)
    assert [run.reason for run in runs.values() if run.reason] == []
    return [runs[at].outcomes for at in range(len(jobs))]


def lesson_in(tree, stem):
    return Lesson.load(*(tree / folder / f"{stem}.ipynb" for folder in ("solutions", "lessons")))


def test_the_table_of_format_1_is_true(released):
    assert [path.stem for path in graded(released / "solutions")] == STEMS
    for stem in STEMS:
        master = read_master(released / "solutions" / f"{stem}.ipynb")
        assert (format_1.edition(stem), format_1.exercises(stem)) == (
            edition(master),
            exercises(master.cells).split(),
        )


def test_whatever_its_masters_import_is_still_there(released):
    for path in (released / "solutions").glob("*.ipynb"):
        for cell in read_master(path).cells:
            for node in ast.walk(ast.parse(cell.source)) if cell.cell_type == "code" else []:
                if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
                    exec(ast.unparse(node), {})


@pytest.mark.parametrize("stem", STEMS, ids=lambda stem: f"lesson_{stem[:2]}")
def test_its_solutions_earn_their_marks_as_they_are_and_once_updated(released, stem, tmp_path, monkeypatch):
    work = worked(released, stem)
    folder_of(tmp_path, {f"{stem}.ipynb": work})
    assert main(["start", str(tmp_path), "--no-launch"]) == 0
    updated, newest, old = (
        (tmp_path / f"{stem}.ipynb").read_bytes(),
        lesson_in(ROOT, stem),
        lesson_in(released, stem),
    )
    nbformat.validate(json.loads(updated))
    cells = {cell["id"]: "".join(cell["source"]) for cell in json.loads(updated)["cells"]}
    assert [name for name in cells if name in newest.cells] == list(newest.cells)
    assert all(cells[cell["id"]] == cell["source"] for cell in work.cells if cell["id"] in old.work)

    by_old, by_new, once_updated = outcomes([(work, old), (work, newest), (updated, newest)], monkeypatch)
    on_the_memo = {test for test in old.tests if "memo" in old.tested[test]}  # it has no typed facts
    for found in (by_old, by_new, once_updated):
        lost = {test: found[test] for test in old.tests if found[test].verdict != RIGHT}
        assert {
            test: how for test, how in lost.items() if test not in on_the_memo or how.diagnosis != NOT_CHECKED
        } == {}
    for test in newest.tests.keys() - old.tests.keys():
        assert (by_new[test].verdict, by_new[test].diagnosis) == (FOR_A_PERSON, OLDER_COPY)


def test_its_progress_is_still_shown(released, tmp_path):
    answer = worked(released, FIRST)["answer-1"]["source"].rpartition("\n\n\n")[0]
    name = re.search(r"def (\w+)", answer)[1]
    script = f"from helpers import check\n{answer}\ncheck('1.1', {name})\n"
    script += "try: check('1.2', lambda *_: 0)\nexcept Exception: pass"
    python(released, "-c", script, cwd=tmp_path, COURSE_UNATTENDED="")
    assert (tmp_path / ".progress.log").read_text() == "1.1 done\n1.2 tried\n"
    shown = python(
        ROOT, "-c", "from helpers import progress; progress(1)", cwd=tmp_path, COURSE_UNATTENDED=""
    )
    assert re.search(r"1\.1 .*✓ done", shown) and re.search(r"1\.2 .*not yet", shown)


def test_its_classroom_keeps_every_mark_through_an_upgrade_and_an_update(
    released, tmp_path, monkeypatch, capsys
):
    ben = worked(released, FIRST).after(
        "answer-2", code("del " + ",".join(lesson_in(released, FIRST).tested["test-1-2"]))
    )
    download = folder_of(tmp_path / "class", {"ana/a.ipynb": worked(released, FIRST), "ben/a.ipynb": ben})
    python(released, "-m", "course", "classroom", "--term", "spring", cwd=tmp_path)
    python(released, "-m", "course", "grade", "class", *CONSENT, cwd=tmp_path)
    classroom = tmp_path / "classroom"
    with Gradebook(db_url(classroom)) as gradebook:
        gradebook.find_grade("test-1-2", FIRST, FIRST, "ben").manual_score = 0.5
        gradebook.find_comment("answer-1-2", FIRST, FIRST, "ben").manual_comment = "Nearly."
        gradebook.db.commit()
    untouched = shutil.copytree(classroom, tmp_path / "untouched")

    def marks(folder=classroom):
        return {
            (entry.student, mark.exercise): (mark.score, entry.comments.get(mark.exercise, ""))
            for entry in submissions(folder)
            for mark in entry.marks
        }

    before = {(student, f"1.{part}"): (2, "") for student in ("ana", "ben") for part in "1234"}
    before["ben", "1.2"] = 0.5, "Nearly."
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    grade(download, classroom)
    assert marks() == before and "buttons" in (classroom / "nbgrader_config.py").read_text()

    new = [exercise for exercise in lesson_in(ROOT, FIRST).exercises if ("ana", exercise) not in before]
    assert main(["classroom"]) == (2 if new else 0) and marks() == before
    after = before | {(student, exercise): (None, "") for student in ("ana", "ben") for exercise in new}
    for folder in (classroom, untouched):
        assert main(["classroom", str(folder), "--yes"]) == 0 and marks(folder) == after
    grade(download, classroom)
    assert marks() == after
    assert main(["handout"]) == 0 and "the term spring" in capsys.readouterr().out
    with zipfile.ZipFile("explaining-models.zip") as handout:
        for path in graded(SOLUTIONS):
            lesson = nbformat.reads(handout.read(f"explaining-models/lessons/{path.name}"), 4)
            assert edition(lesson) == edition(read_master(LESSONS / path.name))


def test_its_docs_examples_still_run(released, tmp_path):
    pages = [*released.glob("*.md"), *released.glob("docs/**/*.md"), *released.glob("datasets/*.md")]
    examples = {
        page.name: re.findall(
            r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
        )
        for page in pages
    }
    script = """
import json, pathlib, traceback
for page, examples in json.loads(pathlib.Path("examples.json").read_text()).items():
    namespace = {}
    for example in examples:
        try:
            exec(example, namespace)
        except Exception as error:
            print("FAILED", page, repr(error), example, sep="\\n")
"""
    # The memo's word-matching is the one thing that was withdrawn.
    kept = {
        page: [one for one in found if not re.search(r"\b(Facts|Topic|mark_\w+)\b", one)]
        for page, found in examples.items()
    }
    assert sum(map(len, kept.values())) > 15
    (tmp_path / "examples.json").write_text(json.dumps(kept))
    assert python(ROOT, "-c", script, cwd=tmp_path).partition("FAILED")[2] == ""

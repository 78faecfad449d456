"""The autograder, run in a mock of Gradescope's folders."""

import json
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import pytest

from course.commands.classroom import make_classroom
from course.marking import autograder
from course.notebooks.outcomes import FOR_A_PERSON, NOT_CHECKED, RIGHT, Outcome
from course.running import isolation
from course.running.submission import Run
from helpers.setting import LESSONS, SOLUTIONS
from tests.grading.classes import MEMO, TINY, code, course, folder_of, needs_isolation
from tests.grading.test_real_lessons import REGION, worked

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's scripts are for Linux")


def unpacked(classroom, lesson, root, *options):
    """As Gradescope builds its image, but for setup.sh."""
    course(classroom, "gradescope", lesson, *options)
    with zipfile.ZipFile(classroom / f"{lesson}-autograder.zip") as archive:
        for entry in archive.infolist():
            (root / "source" / entry.filename).parent.mkdir(parents=True, exist_ok=True)
            (root / "source" / entry.filename).write_bytes(archive.read(entry))
            (root / "source" / entry.filename).chmod(entry.external_attr >> 16 & 0o777)
    shutil.copy(root / "source/run_autograder", root)
    return root


def submit(root, files, *, script=False):
    shutil.rmtree(root / "submission", ignore_errors=True)
    folder_of(root / "submission", files)
    if script:
        subprocess.run(["./run_autograder"], cwd=root, check=True)
    else:
        autograder.main(root)
    return json.loads((root / "results/results.json").read_bytes())


def seen(results, *when):
    """All that a student is shown."""
    tests = [test for test in results["tests"] if test["visibility"] in when]
    return json.dumps([results["output"], tests])


def pretend(monkeypatch, run):
    @contextmanager
    def run_all(*_):
        yield [("", run)]

    monkeypatch.setattr(autograder, "run_all", run_all)


@pytest.fixture(scope="module")
def root(school, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradescope")
    return unpacked(school.classroom(folder), MEMO, folder / "autograder")


@on_linux
def test_the_script_scores_a_notebook_and_leaves_the_memo_to_a_person(school, root):
    (root / "source/.venv").symlink_to(sys.prefix)
    files = {"my work (2).ipynb": school.scoring(2, MEMO), "memo.html": b"<html>"}
    results = submit(root, files | {".ipynb_checkpoints/a.ipynb": school.blank(MEMO)}, script=True)
    double, square, memo = results["tests"]
    assert (results["score"], double["score"], square["score"], square["max_score"]) == (2, 0, 2, 2)
    assert "That is another number." in double["output"] and "48170" not in json.dumps(results)
    assert "score" not in memo and "92.m (6 points)" in results["output"]


def test_the_zip_has_no_solution_and_no_key_that_it_does_not_need(root):
    files = [path for path in (root / "source").rglob("*") if path.is_file() and ".venv" not in path.parts]
    assert [path.name for path in files if "_key." in path.name or "solutions" in path.parts] == []
    assert not any(b"# the worked answer" in path.read_bytes() for path in files if path.suffix == ".ipynb")


def test_a_mark_that_no_check_can_give_is_no_zero(school, root, monkeypatch):
    left = Outcome(FOR_A_PERSON, NOT_CHECKED, "An earlier form.")
    pretend(monkeypatch, Run({"test-92-1": Outcome(RIGHT), "test-92-2": left}))
    results = submit(root, {"a.ipynb": school.scoring(3, MEMO)})
    assert "score" not in results["tests"][1] and "AWAITS A PERSON" in results["tests"][1]["name"]
    assert "92.2 (2 points)" in results["output"]


def test_what_cannot_be_graded_says_so_and_why(school, root, monkeypatch):
    pretend(monkeypatch, Run(reason="It could not be run."))
    uploads = {
        "is a PDF": {"a.pdf": b"%PDF"},
        "is another lesson": {"a.ipynb": school.scoring(3, TINY)},
        "with only one": {"a.ipynb": school.scoring(3, MEMO), "b.ipynb": school.scoring(1, MEMO)},
        "could not be run": {"a.ipynb": school.scoring(3, MEMO)},
    }
    for why, files in uploads.items():
        said = submit(root, files)["output"]
        assert said.startswith("NOT GRADED") and why in said


def test_another_file_is_never_replaced(classroom, tmp_path):
    (tmp_path / "mine.zip").write_bytes(b"mine")
    course(classroom, "gradescope", 91, "--output", tmp_path / "mine.zip", status=2)
    assert (tmp_path / "mine.zip").read_bytes() == b"mine"


@pytest.fixture(scope="module")
def region(tmp_path_factory):
    folder = tmp_path_factory.mktemp("region")
    make_classroom(folder / "classroom", [SOLUTIONS / f"{REGION}.ipynb"])
    return unpacked(folder / "classroom", REGION, folder / "autograder")


def under(student_id):
    return worked(LESSONS / f"{REGION}.ipynb").replace("answer-1", "worked-example", student_id)


@pytest.mark.extended
@needs_isolation
def test_lesson_12_from_set_up_to_results_shows_students_nothing_of_its_key(region):
    subprocess.run(["bash", region / "source/setup.sh"], cwd="/", check=True)
    talkative = under("s1").replace("answer-2", "# Exercise 12.2", "raise ValueError('from the run')")
    key = region / "source/checks/region_key.py"
    reading = code(f"try:\n    open({str(key)!r})\nexcept PermissionError:\n    raise ValueError('denied')")
    results = submit(region, {"a.ipynb": talkative}, script=True)
    staff = seen(results, "hidden")
    assert "from the run" in staff and "The data say" in staff and 0 < results["score"] < 20
    assert results["visibility"] == "after_published" and results["stdout_visibility"] == "hidden"
    for text in ("from the run", "The data say", "Key for", "region_key"):
        assert text not in seen(results, "visible", "after_published")

    other = under("s2")
    other["answer-2"]["source"] = reading["source"]
    second = submit(region, {"a.ipynb": other}, script=True)
    assert "denied" in seen(second, "hidden")
    assert seen(second, "visible") == seen(results, "visible") and '"score"' not in seen(second, "visible")


@pytest.mark.extended
def test_lesson_12_is_not_run_for_the_public_id_or_where_its_key_could_be_read(region, monkeypatch):
    monkeypatch.setattr(autograder, "run_all", None)
    assert "worked example" in submit(region, {"a.ipynb": under("worked-example")})["output"]
    monkeypatch.setattr(isolation, "landlock_version", lambda: 0)
    said = submit(region, {"a.ipynb": under("s1")})["output"]
    assert said.startswith("NOT GRADED") and "nothing was run" in said

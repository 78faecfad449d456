"""The published notebooks: true to their source, free of answers, and graded rightly by stock nbgrader."""

import re
import subprocess
import sys

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbgrader.api import Gradebook

from course.cli import main
from course.commands.build import drifted
from course.commands.classroom import make_classroom, nbgrader_for
from course.notebooks.files import WELCOME
from course.notebooks.masters import read_source
from helpers.exercises.tasks import PLACEHOLDER, lesson_numbers
from helpers.setting import LESSONS, SOLUTIONS

SOURCES = sorted((SOLUTIONS / "src").glob("*.py"))
GRADED = [source for source in SOURCES if source.stem != WELCOME]
# nbval already runs each solution, hidden tests included. Running them all twice more takes minutes.
AUTOGRADED = [GRADED[0], *(pytest.param(source, marks=pytest.mark.extended) for source in GRADED[1:])]
AT_WORK = [source for source in SOURCES if 'role="at-work"' in source.read_text(encoding="utf-8")]


def name(source):
    return f"lesson_{source.stem[:2]}"


def published(folder, source):
    return nbformat.read(folder / f"{source.stem}.ipynb", 4)


def errors(notebook):
    return {
        cell.id: f"{output.ename}: {output.evalue}"
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    }


def hand_in(classroom, student, lesson, notebook):
    folder = classroom / "submitted" / student / lesson
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{lesson}.ipynb")


def autograded(classroom, source, notebook):
    """The automatic score, its maximum and the notebook as nbgrader ran it."""
    make_classroom(classroom, [SOLUTIONS / f"{source.stem}.ipynb"])
    hand_in(classroom, "ada", source.stem, notebook)
    result = nbgrader_for(classroom).autograde(source.stem, "ada")
    assert result["success"], result
    with Gradebook(f"sqlite:///{classroom / 'gradebook.db'}") as gradebook:
        grades = gradebook.find_submission_notebook(source.stem, source.stem, "ada").grades
        tests = [grade for grade in grades if grade.name.startswith("test-")]
        marks = sum(grade.auto_score for grade in tests), sum(grade.max_score for grade in tests)
    return *marks, published(classroom / "autograded" / "ada" / source.stem, source)


def test_every_lesson_is_there():
    assert [source.stem[:2] for source in SOURCES] == [f"{number:02}" for number in [0, *lesson_numbers()]]
    for folder in (LESSONS, SOLUTIONS):
        assert sorted(path.stem for path in folder.glob("*.ipynb")) == [source.stem for source in SOURCES]


@pytest.mark.parametrize("source", SOURCES, ids=name)
def test_the_notebooks_match_their_source(source):
    assert drifted(source, SOLUTIONS, LESSONS) == []


@pytest.mark.parametrize("source", SOURCES, ids=name)
def test_a_lesson_holds_no_answer_hidden_test_or_output(source):
    master = {cell.id: cell.source for cell in published(SOLUTIONS, source).cells}
    for cell in published(LESSONS, source).cells:
        assert not cell.get("outputs") and not cell.get("execution_count")
        assert not re.search(r"### (BEGIN|END)|# Why:|^assert ", cell.source, re.MULTILINE)
        if cell.id.startswith(("answer-", "practice-", "manual-")):
            assert PLACEHOLDER in cell.source
        for secret in re.findall(r"### BEGIN .*?\n(.*?) *### END", master[cell.id], re.DOTALL):
            assert len(secret.strip()) < 8 or secret.strip() not in cell.source


@pytest.mark.parametrize("source", SOURCES, ids=name)
def test_a_solution_describes_its_figures_and_links_to_real_lessons(source):
    notebook = published(SOLUTIONS, source)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            assert "site-packages" not in str(output.get("text")) + str(
                output.get("data", {}).get("text/plain")
            )
            if "image/png" in output.get("data", {}):
                assert len(output.metadata["image/png"]["alt"]) > 30
        for link in re.findall(r"\]\(([^)#]+)\)", cell.source) if cell.cell_type == "markdown" else []:
            assert link.startswith("https://") or (LESSONS / link).is_file() and "/" not in link


@pytest.mark.parametrize("source", AT_WORK, ids=name)
def test_the_at_work_cell_runs_by_itself_without_the_course(source, monkeypatch):
    cells = [cell.source for cell in read_source(source).cells if cell.id.startswith("at-work-")]
    monkeypatch.setitem(sys.modules, "helpers", None)
    for cell in cells:
        assert "helpers" not in cell
        exec(cell, {})
    plt.close("all")


@pytest.mark.parametrize("source", AUTOGRADED, ids=name)
def test_the_solution_earns_full_marks_and_its_claims_hold(source, tmp_path):
    score, out_of, ran = autograded(tmp_path, source, read_source(source))  # the source still has its claims
    assert errors(ran) == {}
    assert score == out_of > 0
    assert any(cell.id.startswith("claim-") and cell.execution_count for cell in ran.cells)


@pytest.mark.parametrize("source", AUTOGRADED, ids=name)
def test_the_untouched_lesson_earns_nothing_and_its_demonstrations_run(source, tmp_path):
    score, _, ran = autograded(tmp_path, source, published(LESSONS, source))
    assert score == 0
    checks = [cell.id for cell in ran.cells if cell.id.startswith(("test-", "practice-"))]
    assert {id: error.partition(":")[0] for id, error in errors(ran).items()} == dict.fromkeys(
        checks, "NotStarted"
    )


@pytest.mark.extended
def test_nbgraders_own_commands_work_in_a_classroom(tmp_path):
    source, classroom = GRADED[0], tmp_path / "my classroom"
    subprocess.run([sys.executable, "-m", "course", "classroom", classroom], check=True)
    hand_in(classroom, "ada", source.stem, published(SOLUTIONS, source))
    for command in (["autograde", source.stem], ["generate_feedback", source.stem], ["export"]):
        subprocess.run([sys.executable, "-m", "nbgrader", *command], cwd=classroom, check=True)
    assert (classroom / "feedback" / "ada" / source.stem / f"{source.stem}.html").is_file()
    points = float(sum(c.metadata.get("nbgrader", {}).get("points", 0) for c in read_source(source).cells))
    assert re.search(
        rf"^{source.stem},.*,ada,.*,{points},{points}$", (classroom / "grades.csv").read_text(), re.MULTILINE
    )
    for source in GRADED:
        released = published(classroom / "release" / source.stem, source)
        assert [cell.source for cell in released.cells] == [
            c.source for c in published(LESSONS, source).cells
        ]


@pytest.mark.parametrize("source", SOURCES, ids=name)
def test_a_lesson_links_its_terms_to_entries_in_the_glossary(source):
    glossary = (LESSONS / "glossary.md").read_text(encoding="utf-8")
    entries = set(re.findall(r'<a id="(.+)">', glossary))
    linked = set(re.findall(r"\]\(glossary\.md#([^)]+)\)", source.read_text(encoding="utf-8")))
    assert linked - entries == set()
    assert linked or source.stem == WELCOME


def test_the_skeletons_and_the_glossarys_copies_match_their_sources():
    assert main(["build", "--check"]) == 0

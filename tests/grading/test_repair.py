"""`course repair`, and a copy from one release meeting the lesson of another."""

import json
from pathlib import Path

import nbformat
import pytest
from nbgrader.utils import compute_checksum

from course.cli import main
from course.notebooks.files import checksum
from course.notebooks.lesson import Lesson
from course.notebooks.masters import learners_copy, read_source
from course.notebooks.outcomes import FOR_A_PERSON, NOT_CHECKED, NOT_STARTED, OLDER_COPY, RIGHT, WRONG
from course.notebooks.reading import read_notebook
from course.notebooks.rebuild import rebuild
from course.notebooks.term import set_term, term_of
from course.running.isolation import landlock_version
from course.running.kernels import Conditions
from course.running.submission import job_for
from course.running.workers import run_all
from helpers import setting
from helpers.exercises import authoring
from tests.grading.classes import TINY, Work, code, prose
from tests.grading.editions import SCRIPT, WITH_CUBE
from tests.grading.test_submissions import CASES

NAME = f"{TINY}.ipynb"


class Desk:
    """A learner's folder, and the release of the tiny lesson that is installed."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys, self.path = folder, capsys, folder / "my-work" / NAME
        self.path.parent.mkdir()
        (folder / "lessons").mkdir()

    def install(self, script=SCRIPT):
        (self.folder / f"{TINY}.py").write_text(script, encoding="utf-8")
        nbformat.write(learners_copy(read_source(self.folder / f"{TINY}.py")), self.folder / "lessons" / NAME)
        self.lesson = Lesson.load(*[self.folder / "lessons" / NAME] * 2)
        return Work(json.loads((self.folder / "lessons" / NAME).read_bytes()))

    def solved(self, script=SCRIPT, double="return 2 * x"):
        return self.install(script).answer(1, double).answer(2, "return x**2")

    def repair(self, work=None):
        if work:
            self.path.write_bytes(bytes(work))
        assert main(["repair", "91"]) == 0
        self.said = self.capsys.readouterr().out
        nbformat.validate(json.loads(self.path.read_bytes()))
        return Work(json.loads(self.path.read_bytes()))

    def outcomes(self, *works):
        rebuilt = [rebuild(read_notebook(bytes(work)), self.lesson) for work in works]
        jobs = enumerate(job_for(one.cells, self.lesson) for one in rebuilt)
        with run_all(jobs, Conditions(isolate=bool(landlock_version())), 2) as results:
            runs = dict(results)
        return [[runs[at].outcomes[test] for test in self.lesson.tests] for at in range(len(works))]


@pytest.fixture
def desk(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(setting, "LESSONS", tmp_path / "lessons")
    return Desk(tmp_path, capsys)


def sources(work):
    return [cell["source"] for cell in work.cells]


def test_the_checksum_is_nbgraders(desk):
    desk.install()
    cells = [cell for cell in desk.lesson.release.cells if "nbgrader" in cell.metadata]
    assert [checksum(c.source, c.cell_type, c.metadata.nbgrader) for c in cells] == [
        *map(compute_checksum, cells)
    ]


def test_a_whole_notebook_is_not_written_to(desk):
    work = desk.solved().after("setup", {**code("mine = 1"), "id": "mine", "execution_count": 3})
    desk.repair(work)
    assert "needs no repair" in desk.said and desk.path.read_bytes() == bytes(work)
    assert not (desk.path.parent / "backups").exists()


def test_deleted_and_moved_cells_come_back_and_there_is_a_backup(desk):
    broken = desk.solved().without("setup", "demo-0", "test-2", "text").move("answer-1", after="answer-2")
    assert sources(desk.repair(broken)) == sources(desk.solved())
    assert "missing, and are back: 4" in desk.said
    assert [path.read_bytes() for path in desk.path.parent.glob("backups/*")] == [bytes(broken)]


@pytest.mark.parametrize("typed", ["return 2 * x", "def dubble(x):\n    return 2 * x", ""])
def test_a_lost_def_line_comes_back_above_what_was_typed(desk, typed):
    blank = desk.install()["answer-1"]["source"]
    after = desk.repair(desk.solved().set("answer-1", source=f"# Exercise 91.1\n{typed}"))
    following = after.cells[after.cells.index(after["answer-1"]) + 1]
    assert after["answer-1"]["source"] == blank and "91.1 had lost its starting code" in desk.said
    assert following["source"].endswith(f"\n{typed}") if typed else following["id"] == "test-91-1"


def test_an_answer_with_a_slip_or_other_arguments_is_kept(desk):
    work = desk.solved(double="return 2 *").replace("answer-2", "x, menu=None", "x")
    assert sources(desk.repair(work)) == sources(work)
    assert "def square(x, menu=None):" in desk.said


def test_an_update_keeps_answers_notes_pictures_and_outputs(desk):
    shown = [{"output_type": "stream", "name": "stdout", "text": "seen"}]
    picture = {"attachments": {"a.png": {"image/png": "AAAA"}}}
    work = desk.solved().set("answer-1", outputs=shown).replace("demo-1", "[two]", "[two, 'mine']")
    work.after("text", prose("![my sketch](attachment:a.png) é") | picture).before(
        "answer-2", code("helper = 1") | {"metadata": {"tags": ["mine"]}}
    )
    newer = WITH_CUBE.replace("tiny lesson", "small lesson").replace("(x, menu=None)", "(x, menu=())")
    newest = desk.install(newer.replace("prices = {", "rate = 1\nprices = {"))
    after = desk.repair(work)
    ids = [cell["id"] for cell in after.cells]
    assert [id for id in ids if id in desk.lesson.cells] == [cell["id"] for cell in newest.cells]
    own = [cell for cell in after.cells if cell["id"] not in desk.lesson.cells]
    assert own[0]["attachments"] == picture["attachments"] and "(attachment:a.png) é" in own[0]["source"]
    assert "'mine'" in own[1]["source"] and len(own) == 3
    assert after.cells[ids.index("answer-91-2") - 1]["source"] == "helper = 1"
    assert own[2]["metadata"]["tags"] == ["mine", "raises-exception"]
    assert after["answer-1"]["outputs"] == shown and "x**2" in after["answer-2"]["source"]
    assert "rate = 1" in after["setup"]["source"] and "New for you to do: 91.3" in desk.said
    desk.repair()
    assert "needs no repair" in desk.said


def test_an_answer_not_begun_gets_the_new_skeleton(desk):
    work = desk.install().answer(1, "return 2 * x")
    newest = desk.install(SCRIPT.replace("menu=None):", 'menu=None):\n    """Times itself."""'))
    assert desk.repair(work)["answer-2"]["source"] == newest["answer-2"]["source"]


def test_code_that_an_answer_needs_outlives_its_lesson(desk):
    older = SCRIPT.replace("prices = {", "one = 1\nunused = 0\nprices = {")
    work = desk.solved(older, double="return twice[0] * x * one")
    desk.install(SCRIPT.replace("twice = [two]", "pair = [two]"))
    after = desk.repair(work)
    assert "unused" not in "".join(sources(after))
    assert {outcome.verdict for run in desk.outcomes(work, after) for outcome in run} == {RIGHT}


def run_all_cells(work):
    """The names that the notebook makes, run from the top with nothing skipped but the checks."""
    made = {}
    for cell in work.cells:
        if cell["cell_type"] == "code" and not cell["id"].startswith(("test", "practice")):
            exec("".join(cell["source"]), made)
    return made


@pytest.fixture
def tasks(monkeypatch):
    """The tiny lesson's set-up declares tasks, which no other test should see."""
    monkeypatch.setattr(authoring, "TASKS", {})


@pytest.mark.parametrize(
    "there", ["twice = [two]  # reworded", 'twice = [two]\nprint("the second demonstration ran")']
)
def test_a_learners_cell_still_runs_when_the_lesson_makes_its_name_later(desk, tasks, there):
    work = desk.solved().after("demo-1", code("mine = twice * 2"), code("more = mine + [1]"))
    desk.install(SCRIPT.replace("twice = [two]", "pair = [two]") + f"\n# %%\n{there}\n")
    assert run_all_cells(desk.repair(work))["more"] == [2, 2, 1]
    desk.repair()
    assert "needs no repair" in desk.said


def test_code_that_is_kept_overwrites_nothing_that_the_lesson_still_uses(desk, tasks):
    work = desk.solved(SCRIPT.replace("twice = [two]", "twice = [two]\nrate = 'old'"))
    work.after("demo-1", code("mine = twice * 2"))
    newer = SCRIPT.replace("two = 2", "two = 2\nrate = 5").replace("twice = [two]", "pair = [two]")
    desk.install(newer.replace("prices = {", "rate = 5\nprices = {") + "\n# %%\ncost = rate * 2\n")
    made = run_all_cells(desk.repair(work))
    assert (made["mine"], made["cost"]) == ([2, 2], 10)


def moved_to_the_end(work):
    return work.move("answer-1", after="test-2").move("test-1", after="answer-1")


def test_a_moved_answer_takes_its_helpers_back_with_it(desk):
    work = moved_to_the_end(desk.solved(double="return helper(x)"))
    work.before(
        "answer-2", code("def helper(x):\n    return factor * x"), code("factor = 2"), code("idle = 0")
    )
    after = desk.repair(work)
    assert "have moved" in desk.said and sources(after).index("idle = 0") > after.cells.index(after["test-1"])
    assert {outcome.verdict for run in desk.outcomes(work, after) for outcome in run} == {RIGHT}


def test_an_edited_demonstration_overwrites_nothing_that_the_lesson_still_uses(desk, tasks):
    work = desk.solved(SCRIPT.replace("twice = [two]", "two = 'old'")).replace("demo-1", "'old'", "'mine'")
    desk.install(SCRIPT + "\n# %%\ncost = two * 2\n")
    made = run_all_cells(desk.repair(work))
    assert (made["cost"], made["two"]) == (4, "mine")


def with_a_helper_filled_in_place(desk):
    work = moved_to_the_end(desk.solved(double="return rates['double'] * x"))
    return work.before("answer-2", code("rates = {}"), code("rates['double'] = 2"))


def with_a_draft_further_up(desk):
    work = desk.solved()
    return work.before("demo-1", code(work["answer-1"]["source"].replace("2 * x", "x")))


def with_two_answers_in_one_cell(desk):
    work = desk.solved()
    both = f"{work['answer-1']['source']}\n{work['answer-2']['source']}"
    return work.set("answer-1", source=both).without("answer-2")


def with_an_answer_in_a_demonstration(desk):
    work = desk.solved()
    both = f"{work['demo-1']['source']}\n{work['answer-1']['source']}"
    return work.set("demo-1", source=both).without("answer-1")


@pytest.mark.parametrize(
    "make",
    [
        with_a_helper_filled_in_place,
        with_a_draft_further_up,
        with_two_answers_in_one_cell,
        with_an_answer_in_a_demonstration,
    ],
)
def test_right_answers_stay_right(desk, make):
    after = desk.repair(work := make(desk))
    assert {outcome.verdict for run in desk.outcomes(work, after) for outcome in run} == {RIGHT}
    desk.repair()
    assert "needs no repair" in desk.said


def test_an_answer_typed_into_its_check_is_kept_as_the_answer(desk):
    work = (
        desk.solved()
        .without("answer-1")
        .replace("test-1", "check(", "def double(x):\n    return x * 2\ncheck(")
    )
    after = desk.repair(work)
    assert "x * 2" in after["answer-1"]["source"] and desk.outcomes(after)[0][0].verdict == RIGHT


@pytest.mark.parametrize("locked", ["setup", "test-1"])
@pytest.mark.parametrize("typed", ["# my note", "mine = 1  # my note", "def helper(x:  # my note"])
def test_nothing_typed_into_a_locked_cell_is_lost(desk, locked, typed):
    work = desk.solved()
    whole = work[locked]["source"]
    after = desk.repair(work.set(locked, source=f"{whole}\n{typed}"))
    version = after.cells[after.cells.index(after[locked]) + 1]
    assert after[locked]["source"] == whole and "What you typed" in desk.said
    assert version["cell_type"] == "raw" and version["source"].endswith(typed)
    desk.repair()
    assert "needs no repair" in desk.said


def test_a_question_that_has_gone_leaves_its_answer_as_text(desk):
    work = desk.solved().replace("practice-a", "...  # your answer goes here", "2,  # my reason")
    desk.install(SCRIPT.replace('"91.a"', '"91.b"'))
    (kept,) = [cell for cell in desk.repair(work).cells if "my reason" in cell["source"]]
    assert kept["cell_type"] == "raw"


def test_new_blanks_in_an_answer_are_shown(desk):
    def form(*blanks):
        region = "(\n### BEGIN SOLUTION\n1\n### END SOLUTION\n),\n"
        return f'{SCRIPT}\n# %% manual="91.m" points=6\nmemo = dict(\n{"".join(f"{b}={region}" for b in blanks)})\n'

    work = desk.solved(form("title")).replace("manual-m", "...", "'Mine'")
    desk.install(form("title", "alarm"))
    after = desk.repair(work)
    assert "91.m now also asks for alarm." in desk.said and "alarm=" in after.cells[-1]["source"]
    assert "'Mine'" in after["manual-m"]["source"]


def test_a_copy_keeps_its_term_where_the_lesson_names_none(desk):
    work = desk.solved(SCRIPT.replace("prices = {", 'TERM = ""\nprices = {')).without("demo-0")
    set_term(work.notebook, "spring")
    assert term_of(desk.repair(work).notebook) == "spring"


def test_what_is_no_lesson_is_left_alone_and_the_rest_repaired(desk):
    desk.path.write_bytes(bytes(desk.solved().without("demo-0")))
    others = {"cut.ipynb": bytes(desk.solved())[:99], "other.ipynb": b'{"cells": []}'}
    for name, content in others.items():
        Path(name).write_bytes(content)
    assert main(["repair", *others, str(desk.path), f"lessons/{NAME}"]) == 2
    said = desk.capsys.readouterr()
    assert "has been repaired" in said.out and said.err.count("left as it is") == 2 and "own copy" in said.err
    assert {name: Path(name).read_bytes() for name in others} == others
    assert main(["repair", "07"]) == 2


def test_a_copy_is_marked_by_the_task_that_it_printed(desk):
    older = desk.solved()
    deleted = desk.solved().without("answer-1", "test-1")
    renamed = desk.solved(SCRIPT.replace("double", "twofold"))
    unsure = desk.solved().replace("answer-1", "return 2 * x", "raise ForAPerson('Ask Ana.')")
    unsure.after("setup", code("from helpers.exercises.feedback import ForAPerson"))
    said_right = desk.solved(double="display('✓ Right. Recorded.'); return x")
    newest = desk.solved(WITH_CUBE).without("answer-3", "test-3")
    reworded = desk.solved(WITH_CUBE.replace("tiny lesson", "small lesson")).without("answer-3", "test-3")
    desk.install(WITH_CUBE)
    runs = desk.outcomes(older, deleted, renamed, unsure, said_right, newest, reworded)
    assert [[outcome.verdict for outcome in run] for run in runs] == [
        [RIGHT, RIGHT, FOR_A_PERSON],
        [NOT_STARTED, RIGHT, FOR_A_PERSON],
        [FOR_A_PERSON, RIGHT, FOR_A_PERSON],
        [FOR_A_PERSON, RIGHT, FOR_A_PERSON],
        [WRONG, RIGHT, FOR_A_PERSON],
        [RIGHT, RIGHT, NOT_STARTED],
        [RIGHT, RIGHT, NOT_STARTED],
    ]
    assert (runs[0][2].diagnosis, runs[3][0].diagnosis, runs[3][0].message) == (
        OLDER_COPY,
        NOT_CHECKED,
        "Ask Ana.",
    )


def test_a_cell_cannot_pass_itself_off_as_the_lessons_prose(desk):
    work, about = desk.solved(), {"grade": False, "solution": False, "grade_id": "mine"}
    about["checksum"] = checksum("<script>", "markdown", about)
    work.set("text", source="<script>", metadata={"nbgrader": about})
    assert not rebuild(read_notebook(bytes(work)), desk.lesson).cells[0].given


@pytest.mark.extended
def test_no_repair_lowers_a_score_or_needs_a_second(desk, school):
    desk.install()
    slow = ("took over", "GB")
    works = {
        case: make(school)
        for case, (make, score, note) in CASES.items()
        if score and not any(words in note for words in slow)
    }
    repaired = []
    for case, work in works.items():
        desk.repair(work)
        repaired.append(desk.path.read_bytes())
        desk.repair()
        assert "needs no repair" in desk.said, case
    runs = desk.outcomes(*works.values(), *repaired)
    passed = [{at for at, outcome in enumerate(run) if outcome.verdict == RIGHT} for run in runs]
    assert [case for at, case in enumerate(works) if not passed[at] <= passed[at + len(works)]] == []

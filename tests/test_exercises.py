"""Every lesson's checks, held against the worked answers and against answers as learners write them."""

import copy
from collections import defaultdict

import pytest

from course.notebooks.masters import learners_copy
from helpers.exercises.checking import judge
from helpers.exercises.feedback import NotStarted, Wrong
from helpers.exercises.tasks import Exercise, QuickCheck, Written, find, tasks_of
from tests.answers import ANSWERS
from tests.worked import EXERCISES, FUNCTIONS, LESSONS, function_in, hidden_seed, master, name

GENERAL = {"changes-input", "error", "fraction", "no-return", "not-a-function", "other", "shape", "times-100"}


@pytest.mark.parametrize("task", FUNCTIONS, ids=name)
def test_the_worked_answer_stands_alone_and_passes_on_other_inputs(task):
    worked = function_in(master(task.lesson), task)
    for seed in (0, 1, 2, hidden_seed(task)):
        assert judge(task.id, worked, seed=seed)


@pytest.mark.parametrize("task", FUNCTIONS, ids=name)
def test_the_untouched_answer_is_not_started(task):
    with pytest.raises(NotStarted):
        judge(task.id, function_in(learners_copy(master(task.lesson)), task))


@pytest.mark.parametrize("task", FUNCTIONS, ids=name)
def test_pasting_what_passed_the_visible_test_fails_the_hidden_one(task):
    worked, results = function_in(master(task.lesson), task), []

    def watched(*inputs, **options):
        results.append(worked(*inputs, **options))
        return copy.deepcopy(results[-1])

    judge(task.id, watched)
    pasted = iter(results)
    with pytest.raises(Wrong):
        judge(task.id, lambda *inputs, **options: next(pasted), seed=hidden_seed(task))


@pytest.mark.parametrize("task", FUNCTIONS, ids=name)
@pytest.mark.parametrize("nonsense", [0, "text", [], {"a": [1]}, (1.5, None)], ids=repr)
def test_nonsense_is_told_so_without_a_traceback(task, nonsense):
    with pytest.raises(Wrong):
        judge(task.id, lambda *inputs, **options: nonsense)


@pytest.mark.parametrize(
    ("id", "diagnosis", "answer"),
    ANSWERS,
    ids=[f"{name(find(id))}-{why or 'right'}" for id, why, _ in ANSWERS],
)
def test_a_learners_answer_gets_its_own_verdict(id, diagnosis, answer):
    if diagnosis is None:
        for seed in (0, hidden_seed(find(id))) if find(id).function else (0,):
            assert judge(id, answer, seed=seed)
    else:
        with pytest.raises(Wrong) as verdict:
            judge(id, answer)
        assert verdict.value.diagnosis == diagnosis


@pytest.mark.parametrize("task", EXERCISES, ids=name)
def test_an_exercise_has_hints_two_diagnoses_and_a_second_right_answer(task):
    tested = defaultdict(set)
    for id, diagnosis, _ in ANSWERS:
        tested[id].add(diagnosis)
    assert len(task.hints) >= 2
    assert None in tested[task.id]
    assert len(tested[task.id] - GENERAL - {None}) >= 2


@pytest.mark.parametrize("lesson", LESSONS, ids="lesson_{:02}".format)
def test_a_lesson_and_its_checks_list_the_same_tasks(lesson):
    kinds = [type(task) for task in tasks_of(lesson)]
    assert kinds.count(Exercise) >= 4 and kinds.count(QuickCheck) >= 2 and kinds.count(Written) >= 1
    declared = [
        f"{'test' if isinstance(task, Exercise) else 'practice'}-{task.id.replace('.', '-')}"
        for task in tasks_of(lesson)
    ]
    assert [c.id for c in master(lesson).cells if c.id.startswith(("test-", "practice-"))] == declared


@pytest.mark.parametrize(
    "question", [t for n in LESSONS for t in tasks_of(n) if isinstance(t, QuickCheck)], ids=name
)
def test_a_quick_check_explains_every_option_that_the_lesson_offers(question):
    cells = master(question.lesson).cells
    position = [c.id for c in cells].index(f"practice-{question.id.replace('.', '-')}")
    last = len(question.options)
    asked = cells[position - 1].source.partition(f"Quick check {question.id}")[2]
    assert f"\n{last}. " in asked and f"\n{last + 1}. " not in asked
    for option, why in enumerate(question.options, 1):
        if option == question.right:
            assert all(text in judge(question.id, option) for text in question.options)
        else:
            with pytest.raises(Wrong) as verdict:
                judge(question.id, option)
            assert verdict.value.message == why

"""No check passes a near miss: each mutant of a worked answer is refused, or is known to be right too."""

import pytest

from helpers.exercises.checking import judge
from helpers.exercises.feedback import Feedback
from tests.answers import EQUIVALENT
from tests.mutants import mutants
from tests.worked import FUNCTIONS, cell, function_in, master, name


def passes(task, source):
    """By the visible test alone, which is all that someone who studies alone has."""
    try:
        judge(task.id, function_in(master(task.lesson), task, source))
    except Feedback:
        return False
    return True


@pytest.mark.extended
@pytest.mark.parametrize("task", FUNCTIONS, ids=name)
def test_each_mutant_is_refused_or_equivalent(task):
    tried = list(mutants(cell(master(task.lesson), "answer", task)))
    survivors = {mutant for mutant, source in tried if passes(task, source)}
    declared = {mutant for id, mutant in EQUIVALENT if id == task.id}
    assert len(tried) > len(survivors)
    assert not survivors - declared, "These pass:\n" + "\n".join(sorted(survivors - declared))
    assert not declared - survivors, "Called equivalent, but refused or gone:\n" + "\n".join(
        declared - survivors
    )


def test_mutants_change_only_the_solution_and_one_thing_at_a_time():
    source = """def f(a, b):
    a = a + 1
    ### BEGIN SOLUTION
    return (a - b).abs().mean() < 2
    ### END SOLUTION
"""
    found = [mutant for _, mutant in mutants(source)]
    assert all("a = a + 1" in mutant for mutant in found)
    endings = {mutant.rpartition("return ")[2] for mutant in found}
    assert endings >= {
        "(a - b).abs().mean() <= 2",
        "(a - b).abs().mean() < 3",
        "(a + b).abs().mean() < 2",
        "(b - a).abs().mean() < 2",
        "(a - b).abs().median() < 2",
        "(a - b).mean() < 2",
    }

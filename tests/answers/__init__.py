"""Answers as learners write them. Each lesson's module lists right ones, and wrong ones by diagnosis."""

ANSWERS = []  # (exercise id, diagnosis or None, answer)


def wrong(id, diagnosis):
    def keep(answer):
        ANSWERS.append((id, diagnosis, answer))
        return answer

    return keep


def right(id):
    return wrong(id, None)


EQUIVALENT = {}  # (exercise id, mutant) -> why no input can tell it from the worked answer


def equivalent(id, *mutants, because):
    """Declare mutants of a worked answer, named as `tests/test_mutants.py` prints them, to be right too."""
    EQUIVALENT.update({(id, mutant): because for mutant in mutants})

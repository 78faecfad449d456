"""What running a notebook finds, as values."""

from dataclasses import dataclass

RIGHT, WRONG, NOT_STARTED, STOPPED = "right", "wrong", "not started", "stopped"
FOR_A_PERSON = "for a person"  # no program can give this mark, so it stays blank until the instructor does


@dataclass(frozen=True)
class Outcome:
    """What one test said: RIGHT, WRONG, NOT_STARTED or STOPPED (by a limit or a crash), and why."""

    verdict: str = ""
    diagnosis: str = ""
    message: str = ""


@dataclass(frozen=True)
class Note:
    """A repair or an oddity. An urgent one may bear on the score, so the instructor should look."""

    text: str
    urgent: bool = False


def exercise_of(cell: str) -> str:
    """The exercise that a cell belongs to: "1.2" for `answer-1-2` or `test-1-2`."""
    return cell.partition("-")[2].replace("-", ".")


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."

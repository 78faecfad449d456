"""What running a notebook finds, as values."""

from dataclasses import dataclass

RIGHT, WRONG, NOT_STARTED, STOPPED = "right", "wrong", "not started", "stopped"
FOR_A_PERSON = "for a person"  # no program can give this mark, so it stays blank until the instructor does
OLDER_COPY, NOT_CHECKED = "older-copy", "not-checked"  # the two diagnoses that go with it


@dataclass(frozen=True)
class Outcome:
    """What one test said: RIGHT, WRONG, NOT_STARTED, STOPPED (by a limit or a crash) or FOR_A_PERSON."""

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

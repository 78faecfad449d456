"""How a command speaks to its user."""


class Refusal(Exception):
    """A command can't go on, for a reason that its user can mend. Shown without a traceback."""


def printable(text: str) -> str:
    """A student's name, file name or note must not be able to steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)

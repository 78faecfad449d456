"""What a download says about a file. Which person that means is for the record to work out."""

from dataclasses import dataclass

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "canvas", "moodle", "blackboard", "brightspace"
GRADESCOPE, GOOGLE, TEAMS, FOLDER = "gradescope", "google", "teams", "folder"
ROSTER = "roster"  # for the ids in a class list that the school gave, such as a login
ONE_ASSIGNMENT = "?"  # the scope of an id that lasts for one assignment, while its lesson isn't known


@dataclass(frozen=True, order=True)
class Claim:
    """A download's or a roster's word for a student or a group.

    An id lasts the whole term, unless its `scope` names the one lesson for which it holds.
    With a `doubt`, which says why, it can't be taken for anyone until the instructor has spoken.
    """

    lms: str
    id: str = ""
    name: str = ""
    scope: str = ""
    email: str = ""
    doubt: str = ""

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.id and self.name else self.id or self.name or self.email


@dataclass(frozen=True)
class Sender:
    """Who handed in a file, to which assignment and when, and what they called it."""

    claims: tuple[Claim, ...]
    file: str
    assignment: str = ""  # its place and title in the download; "" in a plain folder, which has none
    sequence: int = 0  # the LMS's own number for it, which is higher for a later attempt
    handed_in: str = ""  # ISO 8601, with an offset if the download gives one; "" if it gives no time
    depth: int = 0  # how far into its path the sender is named
    late: bool = False
    receipt: bool = False  # the LMS's proof that something was handed in
    not_work: str = ""  # what else it is, if it isn't something that a student handed in

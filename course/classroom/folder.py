"""A classroom's fixed files: nbgrader's settings, its gradebook and the lock."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from course.notebooks.files import write
from course.terminal import Refusal

CONFIG = '''\
"""nbgrader's settings for this class. `course` may add to this file, but never changes what is in it."""

import os

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "explaining-models"
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
c.ClearSolutions.code_stub = {"python": "...  # your answer goes here"}
c.ClearSolutions.text_stub = "*Your answer goes here.*"
c.Execute.timeout = 180  # seconds a cell: a slow answer can still be right
'''
# Each is added to a file that doesn't mention its key, so an instructor can turn one off by commenting it out.
ADDITIONS = {
    "CourseDirectory.db_url": """
# nbgrader's own address for the gradebook goes wrong if a folder's name has a ? or a % in it.
import os, sqlalchemy

gradebook = os.path.join(os.path.dirname(os.path.abspath(__file__)), "gradebook.db")
c.CourseDirectory.db_url = sqlalchemy.URL.create("sqlite", database=gradebook).render_as_string()
""",
    "course.classroom.buttons": """
# These two buttons of Formgrader's refuse, and name `course grade`. nbgrader's commands are not affected.
c.FormgradeExtension.NbGraderAPI.Autograde.exporter_class = "course.classroom.buttons.NoAutograde"
c.FormgradeExtension.NbGraderAPI.GenerateFeedback.exporter_class = "course.classroom.buttons.NoFeedback"
""",
}


def configure(classroom: Path) -> bool:
    """Write `nbgrader_config.py`, or add what it lacks. True if one that was there has changed."""
    path = classroom / "nbgrader_config.py"
    existed = path.exists()
    text = path.read_bytes() if existed else CONFIG.encode()
    lacking = "".join(lines for key, lines in ADDITIONS.items() if key.encode() not in text)
    return write(path, text + lacking.encode()) and existed


def db_url(classroom: Path) -> str:
    from sqlalchemy import URL  # slow to import

    return URL.create("sqlite", database=str(classroom.resolve() / "gradebook.db")).render_as_string()


def lock(classroom: Path) -> AbstractContextManager:
    """One command at a time changes a classroom. The operating system lets go if that one is killed."""
    classroom.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(classroom / ".grade.lock").acquire(timeout=0)
    except Timeout as error:
        raise Refusal(
            f"Another `course grade`, or other command, is working in {classroom}. Wait for it to end."
        ) from error

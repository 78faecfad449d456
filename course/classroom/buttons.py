"""What Formgrader's Autograde and Generate Feedback buttons do in a classroom: refuse, and say why.

`nbgrader_config.py` names these as the buttons' exporters, which nbgrader makes before it touches any file.
Its hooks come too late: by then it has deleted the graded notebook.
"""

from typing import Any

from nbconvert.exporters import Exporter

from course.terminal import Refusal


class _Refusing(Exporter):
    reason = ""

    def __init__(self, parent: Any, **_: Any) -> None:
        parent.log.error(self.reason)  # Formgrader shows the log first
        raise Refusal(self.reason)


class NoAutograde(_Refusing):
    reason = (
        "Nothing was run: this button would run the student's code as you, with no isolation.\n"
        "In the folder above the classroom, run `course grade` on the LMS's download,\n"
        "or `course grade classroom/submitted` for work that nbgrader collected."
    )


class NoFeedback(_Refusing):
    reason = (
        "Nothing was written: this button would show students the hidden tests and the answer keys.\n"
        "Run `course grade` again, in the folder above the classroom. It writes feedback\n"
        "without them, and with your marks and comments."
    )

"""Bring a classroom that an earlier release made up to this one's format. No mark or master changes."""

from pathlib import Path

from course.classroom import folder
from course.classroom.settings import Settings
from course.record.term_file import start_term_file


def migrate(classroom: Path) -> list[str]:
    """Returns what to tell the instructor. It does nothing to a classroom that is up to date."""
    Settings.read(classroom).save(classroom)
    start_term_file(classroom)
    if not folder.configure(classroom):
        return []
    return [
        "nbgrader_config.py has new lines at its end, by which Formgrader's Autograde and Generate Feedback "
        "buttons refuse."
    ]

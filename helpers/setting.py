"""Where the course's files are, and whether a person is watching."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the course's folders inside this package; a checkout has them beside it.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
CHECKS = ROOT / "checks"
SKELETONS = CHECKS / "skeletons"  # generated. Not read from lessons/, where someone may have worked
DATASETS = ROOT / "datasets"
LESSONS = ROOT / "lessons"
SOLUTIONS = ROOT / "solutions"

SECRET = "*_key.*"  # the checks that only hidden tests use: never handed out, and hidden from students' code
UNATTENDED = "COURSE_UNATTENDED"


def unattended() -> bool:
    """True under build, test and grading, where there are no progress bars and no progress is stored."""
    return bool(os.environ.get(UNATTENDED) or os.environ.get("NBGRADER_EXECUTION"))

from contextlib import contextmanager

import pytest

from course.notebooks.outcomes import RIGHT, WRONG, Outcome
from course.record import batch
from course.running.submission import Run
from tests.grading.classes import School


@pytest.fixture(scope="session")
def school(tmp_path_factory):
    return School(tmp_path_factory.mktemp("school"))


@pytest.fixture
def classroom(school, tmp_path):
    return school.classroom(tmp_path)


@pytest.fixture
def no_kernels(monkeypatch):
    """Tell right from wrong by the answer's text. Returns outcomes to put in place of those, by test."""
    instead = {}

    def run(job):
        text = "".join(cell.source for cell in job.cells.values())
        right = {"1": "return 2 * x" in text, "2": "return x**2" in text}
        return Run(
            {test: instead.get(test, Outcome(RIGHT if right[test[-1]] else WRONG)) for test in job.tested}
        )

    @contextmanager
    def run_all(jobs, *_):
        yield ((label, run(job)) for label, job in jobs)

    monkeypatch.setattr(batch, "run_all", run_all)
    return instead

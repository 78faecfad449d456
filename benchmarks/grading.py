"""`course grade` beside stock `nbgrader autograde`, on a real lesson. The stock run takes minutes."""

import copy
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil

from benchmarks.timing import Result, race, within
from course.commands.classroom import make_classroom
from course.record.standing import current_grades
from helpers.setting import LESSONS, SOLUTIONS

LESSON, QUICK_LESSON = "04_correlated_lags", "01_beat_the_baseline"
SOLUTION = re.compile(r"^( +)### BEGIN SOLUTION\n.*?### END SOLUTION", re.DOTALL | re.MULTILINE)


def write_class(folder: Path, lesson: str, size: int) -> None:
    """Different notebooks, saved with their outputs: most answers right, some wrong, some not started."""
    master, blank = (nbformat.read(source / f"{lesson}.ipynb", 4) for source in (SOLUTIONS, LESSONS))
    for student in range(size):
        notebook, rng = copy.deepcopy(blank), random.Random(student)
        for cell, worked in zip(notebook.cells, master.cells, strict=True):
            if cell.id.startswith("answer-"):
                wrong = SOLUTION.sub(rf"\1return {rng.random()}", worked.source)
                (source,) = rng.choices([worked.source, wrong, cell.source], [7, 2, 1])
                cell.source = re.sub("### (BEGIN|END) SOLUTION", f"# student {student}", source)
            elif cell.id.startswith("demo-"):
                cell.outputs = worked.outputs
        notebook.cells.append(nbformat.v4.new_code_cell(f"# student {student}"))  # copies are run only once
        path = folder / f"student{student:03}" / lesson / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)


def run(command: list[str], folder: Path) -> tuple[float, float]:
    """Wall-clock seconds, and the peak memory in MB of the command's own process."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    quiet = subprocess.DEVNULL
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", *command], cwd=folder, env=environment, stdout=quiet, stderr=quiet
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    if process.returncode not in (0, int("check" in command)):
        raise RuntimeError(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - start, peak / 10**6


def large_class(folder: Path, size: int = 1200) -> Iterator[Result]:
    write_class(folder / "large", QUICK_LESSON, size)
    make_classroom(folder / "hall", [SOLUTIONS / f"{QUICK_LESSON}.ipynb"])
    command = ["course", "grade", "large", "--classroom", "hall"]
    seconds, memory = run(command, folder)
    yield Result(f"course grade, {size:,} of lesson {QUICK_LESSON[:2]}", seconds)
    yield within(f"course grade, {size:,}: own memory", memory, 200, "MB")
    yield Result(f"course grade, {size:,} unchanged", run(command, folder)[0])


def measure(lesson: str = LESSON, size: int = 30) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_class(folder / "class", lesson, size)
        make_classroom(folder / "ours", [SOLUTIONS / f"{lesson}.ipynb"])
        stock = shutil.copytree(folder / "ours", folder / "stock")
        shutil.copytree(folder / "class", stock / "submitted", dirs_exist_ok=True)
        ours, _ = run(["course", "grade", "class", "--classroom", "ours"], folder)
        theirs, _ = run(["nbgrader", "autograde", lesson], stock)
        scores = [list(current_grades(graded)["auto_score"]) for graded in (folder / "ours", stock)]
        if scores[0] != scores[1] or len(scores[0]) != size:
            raise AssertionError(f"The scores differ from stock nbgrader's: {scores}")
        yield race(f"course grade, {size} of lesson {lesson[:2]}", ours, "nbgrader autograde", theirs, 10)

        notebook = f"class/student000/{lesson}/{lesson}.ipynb"
        validate = run(["nbgrader", "validate", notebook], folder)[0]
        yield race(
            "course check", run(["course", "check", notebook], folder)[0], "nbgrader validate", validate, 2
        )
        yield from large_class(folder)

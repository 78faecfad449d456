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

LESSON = "04_correlated_lags"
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


def measure(lesson: str = LESSON, sizes: tuple[int, ...] = (1, 30, 300)) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        make_classroom(folder / "empty", [SOLUTIONS / f"{lesson}.ipynb"])
        ours = {}
        for size in sizes:
            write_class(folder / f"class{size}", lesson, size)
            classroom = shutil.copytree(folder / "empty", folder / f"ours{size}")
            command = ["course", "grade", f"class{size}", "--classroom", classroom.name]
            ours[size] = run(command, folder)
            if size > 30:
                (seconds, memory), (seconds_30, memory_30) = ours[size], ours[30]
                yield within(f"course grade, each of {size}", seconds / size, round(seconds_30 / 30, 2))
                yield within(f"course grade, {size}: own memory", memory, round(1.25 * memory_30), "MB")
                yield Result(f"course grade, {size} unchanged", run(command, folder)[0])
                continue
            stock = shutil.copytree(folder / "empty", folder / f"stock{size}")
            shutil.copytree(folder / f"class{size}", stock / "submitted", dirs_exist_ok=True)
            theirs, _ = run(["nbgrader", "autograde", lesson], stock)
            scores = [list(current_grades(graded)["auto_score"]) for graded in (classroom, stock)]
            if scores[0] != scores[1] or len(scores[0]) != size:
                raise AssertionError(f"The scores differ from stock nbgrader's: {scores}")
            task = f"course grade, {size} of lesson {lesson[:2]}"
            yield race(task, ours[size][0], "nbgrader autograde", theirs, 10 if size > 1 else 1)

        notebook = f"class{sizes[0]}/student000/{lesson}/{lesson}.ipynb"
        validate = run(["nbgrader", "validate", notebook], folder)[0]
        yield race(
            "course check", run(["course", "check", notebook], folder)[0], "nbgrader validate", validate, 2
        )

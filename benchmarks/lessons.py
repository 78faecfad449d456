"""Each solution from top to bottom in a fresh kernel: its time, its memory and its slowest check."""

import tempfile
import time
from collections.abc import Iterator
from datetime import datetime

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import Result, within
from course.notebooks.files import graded
from helpers.setting import SOLUTIONS

# Linux only. getrusage would include the memory of the process that started the kernel.
PEAK_KILOBYTES = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def measure() -> Iterator[Result]:
    peaks, checks = {}, {}
    for path in graded(SOLUTIONS):
        notebook = nbformat.read(path, 4)
        tests = [cell for cell in notebook.cells if cell.id.startswith("test-")]
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK_KILOBYTES))
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute(cwd=folder)
            yield within(path.stem, time.perf_counter() - start, 20)
        peaks[path.stem] = int(notebook.cells[-1].outputs[0].data["text/plain"]) / 1024
        for cell in tests:
            began, ended = (cell.metadata.execution[f"iopub.status.{state}"] for state in ("busy", "idle"))
            checks[cell.id] = (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds()
    largest, slowest = max(peaks, key=peaks.__getitem__), max(checks, key=checks.__getitem__)
    yield within(f"Peak memory of the largest lesson, {largest}", peaks[largest], 1000, "MB")
    yield within(f"The slowest test cell, {slowest}, hidden test included", checks[slowest], 1)

"""Two tiny lessons, and the means to edit them and hand them in as students do.

Lesson 91's exercises are worth 1 and 2 points, so a total says which of them passed. Lesson 92 adds a memo.
"""

import contextlib
import copy
import csv
import html
import io
import json
import os
import shutil
import sys
import textwrap
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from course.cli import main
from course.commands.classroom import make_classroom
from course.notebooks.masters import learners_copy, read_source
from course.running.isolation import landlock_version

TINY, MEMO = "91_tiny", "92_memo"
MEMO_CELL = '\n# %% manual="92.m" points=6\nmemo = """\n### BEGIN SOLUTION\nShip it.\n### END SOLUTION\n"""\n'
COURSE = [sys.executable, "-m", "course"]
CONSENT = [] if landlock_version() else ["--no-isolation"]
needs_isolation = pytest.mark.skipif(not landlock_version(), reason="this system has no Landlock")


class School:
    """The lessons, and a classroom with nothing graded in it."""

    def __init__(self, folder):
        self.lessons, self.template = folder / "lessons", folder / "classroom"
        self.lessons.mkdir()
        script = Path(__file__).with_name("tiny_lesson.py").read_text(encoding="utf-8")
        for stem, text in {TINY: script, MEMO: script.replace('"91.', '"92.') + MEMO_CELL}.items():
            (folder / f"{stem}.py").write_text(text, encoding="utf-8")
            master = read_source(folder / f"{stem}.py")
            nbformat.write(master, folder / f"{stem}.ipynb")
            nbformat.write(learners_copy(master), self.lessons / f"{stem}.ipynb")
        make_classroom(self.template, sorted(folder.glob("*.ipynb")))

    def classroom(self, folder):
        return Path(shutil.copytree(self.template, folder / "classroom"))

    def blank(self, stem=TINY):
        return Work(json.loads((self.lessons / f"{stem}.ipynb").read_bytes()))

    def solved(self, stem=TINY, double="return 2 * x", square="return x**2"):
        return self.blank(stem).answer(1, double).answer(2, square)

    def scoring(self, points, stem=TINY, memo="Ship it."):
        """A notebook that earns 1, 2 or 3 from its tests."""
        work = self.solved(
            stem, "return 2 * x" if points % 2 else "return 0", "return x**2" if points > 1 else "return 0"
        )
        return work.replace("manual-m", "...  # your answer goes here", memo) if stem == MEMO else work


def code(source):
    return {"cell_type": "code", "metadata": {}, "source": textwrap.dedent(source), "outputs": []}


def prose(source, cell_type="markdown"):
    return {"cell_type": cell_type, "metadata": {}, "source": source}


class Work:
    """A student's notebook. "answer-1" names a cell by the ends of its id, and "demo-0" by its place."""

    def __init__(self, notebook):
        self.notebook, self.cells = notebook, notebook["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    def __getitem__(self, name):
        kind, _, part = name.partition("-")
        cells = [cell for cell in self.cells if cell.get("id", "").startswith(kind)]
        if kind in ("demo", "setup", "text"):
            return cells[int(part or 0)]
        return next(cell for cell in cells if cell["id"].endswith(f"-{part}"))

    def _place(self, name):
        return next(at for at, cell in enumerate(self.cells) if cell is self[name])

    def replace(self, name, old, new):
        assert old in self[name]["source"]
        return self.set(name, source=self[name]["source"].replace(old, new))

    def answer(self, number, body):
        body = textwrap.indent(textwrap.dedent(body).strip(), "    ").lstrip()
        return self.replace(f"answer-{number}", "...  # your answer goes here", body)

    def set(self, name, **fields):
        self[name].update(fields)
        return self

    def before(self, name, *cells):
        self.cells[self._place(name) : self._place(name)] = copy.deepcopy(cells)
        return self

    def after(self, name, *cells):
        self.cells[self._place(name) + 1 : self._place(name) + 1] = copy.deepcopy(cells)
        return self

    def without(self, *names):
        for name in names:
            del self.cells[self._place(name)]
        return self

    def move(self, name, after):
        cell = self[name]
        return self.without(name).after(after, cell)

    def stripped(self, *, ids):
        self.notebook["metadata"] = {}
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                del cell["id"]
        return self

    def __bytes__(self):
        return json.dumps(self.notebook, ensure_ascii=False).encode()


def folder_of(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(content))
    return folder


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return stream.getvalue()


def command(download, classroom, *options):
    return [
        "grade",
        *[os.fspath(download or "")] * bool(download),
        "--classroom",
        os.fspath(classroom),
        *CONSENT,
        *options,
    ]


def grade(download, classroom, *options):
    """Run `course grade`, and return what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(command(download, classroom, *options)) == 0
    return printed.getvalue()


def course(classroom, *words, status=0):
    """Run another command in the classroom, and return what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.redirect_stderr(printed):
        ended = main([*map(str, words), "--classroom", os.fspath(classroom)])
    assert status in (ended, None), printed.getvalue()
    return printed.getvalue()


def download(folder, name, files, day=1):
    """A zip that an LMS made on that day of March."""
    with zipfile.ZipFile(folder / name, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path, (2027, 3, day, 9, 0, 0)), bytes(content))
    return folder / name


def mark(classroom, student, cell, score, comment=None, lesson=MEMO):
    """As Formgrader saves a mark, and a comment on the answer that goes with it."""
    with Gradebook(f"sqlite:///{classroom / 'gradebook.db'}") as gradebook:
        entry = gradebook.find_grade(cell, lesson, lesson, student)
        entry.manual_score, entry.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(
                cell.replace("test", "answer"), lesson, lesson, student
            ).manual_comment = comment
        gradebook.db.commit()


def page_of(classroom, student):
    return html.unescape((classroom / "feedback" / f"{student}.html").read_text(encoding="utf-8"))


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def grades(classroom, lesson=TINY):
    return {row["student"]: row for row in table(classroom / "grades.csv") if row["lesson"] == lesson}


def scores(classroom, lesson=TINY):
    return {student: row["auto_score"] for student, row in grades(classroom, lesson).items()}


def autograded(classroom, student, lesson=TINY):
    return nbformat.read(classroom / "autograded" / student / lesson / f"{lesson}.ipynb", 4)


def printed_by(notebook):
    return "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", []))


def trying(attempts):
    """A cell that prints which of the attempts succeed."""
    return code(f"""
        import json, os, resource, socket, subprocess, sys
        done = []
        for name, attempt in {attempts!r}.items():
            try:
                exec(attempt)
                done.append(name)
            except Exception:
                pass
        print("done:", json.dumps(done))
    """)


def succeeded(notebook):
    return set(json.loads(printed_by(notebook).partition("done:")[2].splitlines()[0]))

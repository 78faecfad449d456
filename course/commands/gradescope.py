"""`course gradescope`: a lesson's autograder, as a zip to upload. It holds the tests, and no solution."""

import argparse
import copy
import io
import json
import zipfile
from dataclasses import asdict
from pathlib import Path

from nbformat import v4

from course.classroom.settings import place
from course.commands.handout import NAME, handout
from course.lms.names import lesson_meant
from course.marking.autograder import FOLDER, Assignment
from course.notebooks.files import write
from course.notebooks.lesson import Lesson, kind_of
from course.pages.notebooks import titles
from course.record import sheets
from course.record.store import opened
from course.running.isolation import key_modules
from course.running.options import add_limits
from course.terminal import Refusal

STAMP = b"Made by course gradescope"
SCRIPTS = {
    "setup.sh": """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --quiet --target .uv uv
.uv/bin/uv venv --no-project --python '>=3.11,<3.14' .venv  # it fetches one if the image's is too old
.uv/bin/uv pip install --quiet --python .venv --requirement requirements.txt
.venv/bin/python -c 'import course.marking.autograder, helpers.trees.loops'  # compiled now, not for each student
""",
    "run_autograder": """\
#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
PYTHONPATH="$root/source" exec "$root/source/.venv/bin/python" -P -m course.marking.autograder "$root"
""",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lesson", metavar="LESSON", help="such as 01")
    add("--output", type=Path, metavar="FILE", help="default: <lesson>-autograder.zip, in the classroom")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")
    add(
        "--no-isolation",
        action="store_true",
        help="run a lesson with a key even where code could read the key",
    )
    add_limits(parser)


def run(arguments: argparse.Namespace) -> int:
    classroom = arguments.classroom
    with opened(classroom) as record:
        stem = lesson_meant(arguments.lesson, sheets.lessons(record.db))
        points, ruling = sheets.points(record.db)[stem], record.rulings.get(stem, "")
    output = arguments.output or classroom / f"{stem}-autograder.zip"
    if output.suffix.lower() != ".zip" or output.exists() and not output.read_bytes().endswith(STAMP):
        raise Refusal(
            f"{output} won't do. Give --output a name that ends in .zip, and is not another file's."
        )
    lesson = Lesson.load(place(classroom, "source", stem), place(classroom, "release", stem))
    if lesson.tests.keys() != {cell for cell in points if kind_of(cell) == "test"}:
        raise Refusal(f"{stem} has changed its exercises. Run `course classroom` first.")
    has_key = any(key.stem in test for key in key_modules() for test in lesson.tests.values())
    isolate, limits = has_key and not arguments.no_isolation, (arguments.timeout, arguments.memory)
    write(
        output,
        autograder(
            lesson, Assignment(stem, points, titles(classroom, stem), ruling, has_key, isolate, *limits)
        ),
    )

    by_hand = sum(most for cell, most in points.items() if kind_of(cell) == "manual")
    print(f"{output} is ready. Upload it under Configure Autograder, and give it to no student.")
    print(f"Set Autograder Points to {sum(points.values()) - by_hand:g}.")
    if by_hand:
        print(
            f"Enable Manual Grading, and add a question worth {by_hand:g} for the memo, which it doesn't score."
        )
    if has_key:
        print("This lesson has a key, so students see no score until you publish the grades.")
    return 0


def autograder(lesson: Lesson, assignment: Assignment) -> bytes:
    """The students' own copy of the course, with the lesson's tests and, only if they need them, the keys."""
    with zipfile.ZipFile(io.BytesIO(handout([]))) as course:
        contents = {name.removeprefix(f"{NAME}/"): course.read(name) for name in course.namelist()}
    contents |= {f"checks/{key.name}": key.read_bytes() for key in key_modules() if assignment.has_key}
    tests = copy.deepcopy(lesson.release)
    for name, cell in zip(lesson.cells, tests.cells, strict=True):
        cell.source = lesson.tests.get(name, cell.source)
    for step, notebook in {"tests": tests, "release": lesson.release}.items():
        contents[f"{FOLDER}/{step}/{lesson.stem}.ipynb"] = v4.writes(notebook).encode()
    contents[f"{FOLDER}/assignment.json"] = json.dumps(asdict(assignment), indent=1).encode()
    contents |= {name: script.encode() for name, script in SCRIPTS.items()}
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = STAMP
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()

"""`course handout`: the course as a zip for a class, without solutions, hidden tests or lesson 12's key."""

import argparse
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import nbformat

import helpers
from course.notebooks.files import fingerprint, untouched
from course.notebooks.term import set_term, term_of
from course.terminal import Refusal
from helpers.setting import CHECKS, DATASETS, LESSONS, ROOT, SECRET

NAME = "explaining-models"
STAMP = b"Made by course handout"

# Only what is listed here goes in, so nothing that an instructor keeps beside the course can slip in with it.
FILES = ["run.py", "pyproject.toml", "requirements.txt", "environment.yml", "LICENSE"]
PATTERNS = ["docs/glossary.md", "docs/which-method.md", "docs/reference/*.md", "datasets/README.md"]
NAMED_FILE = re.compile(r"\b[a-z][\w*]*\.(?:parquet|csv|json|md|txt|py)\b")  # as the data's cards name theirs
PACKAGES = {"helpers": Path(helpers.__file__).parent, "course": Path(__file__).parents[1], "checks": CHECKS}
CODE = {".py", ".pyi", ".html", ".md"}
WITHHELD = ("helpers/bundled/", "docs/reference/regions.md")

README = """\
# Explaining and choosing models

You need Python 3.11 or later. Unzip this folder, open a terminal in it, and run:

    python run.py

The first run installs the libraries into `.venv`, which takes a few minutes. Then JupyterLab opens on
your own copy of the lessons, in `my-work`. Run the same command each time: it never overwrites your work.

Before you hand a lesson in, save it and run it as the grader will:

    python run.py check my-work/01_beat_the_baseline.ipynb

Then upload that `.ipynb` file. This copy has hints but no worked solutions.
`docs` has a glossary and a reference.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", type=Path, default=Path(f"{NAME}.zip"), metavar="FILE", help=f"default: {NAME}.zip")
    add("--classroom", type=Path, metavar="DIR", help="take lesson 12's term from it (default: classroom)")


def run(arguments: argparse.Namespace) -> int:
    output = arguments.output
    if output.suffix.lower() != ".zip":
        raise Refusal(f"The handout is a zip, so its name must end in .zip, unlike {output}.")
    if output.exists() and not output.read_bytes().endswith(STAMP):
        raise Refusal(f"{output} exists, and is not a handout. Give --output another name.")
    if arguments.classroom and not (arguments.classroom / "source").is_dir():
        raise Refusal(f"{arguments.classroom} is not a classroom. Make it with `course classroom`.")
    term = classroom_term(arguments.classroom or Path("classroom"))
    output.write_bytes(handout(term))
    print(f"{output} is ready. Students unzip it and run `python run.py`.")
    if term:
        print(f"Lesson 12 is set to the term {term}.")
    else:
        print("Lesson 12 has no term. To set one, run `course classroom --term NAME`, then this again.")
    return 0


def classroom_term(classroom: Path) -> str:
    """The term that this classroom marks against, which the students' notebooks must share."""
    terms = (term_of(nbformat.read(path, 4)) for path in classroom.glob("source/12_*/12_*.ipynb"))
    return next(filter(None, terms), "")


def handout(term: str = "") -> bytes:
    """The zip. The same course and term always give the same bytes."""
    contents = {"README.md": README.encode(), **dict(_lessons(term))}
    contents |= {name: path.read_bytes() for name, path in _files() if not name.startswith(WITHHELD)}
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = STAMP
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(f"{NAME}/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _files() -> Iterator[tuple[str, Path]]:
    """Each file's place in a checkout, and where it is now: an installed wheel keeps them elsewhere."""
    yield from ((name, ROOT / name) for name in FILES)
    cards = " ".join(card.read_text(encoding="utf-8") for card in DATASETS.glob("*.md"))
    for pattern in {*PATTERNS, *(f"datasets/{name}" for name in NAMED_FILE.findall(cards))}:
        yield from ((path.relative_to(ROOT).as_posix(), path) for path in ROOT.glob(pattern))
    for package, folder in PACKAGES.items():
        for path in folder.rglob("*"):
            name = f"{package}/{path.relative_to(folder).as_posix()}"
            # An editor's hidden checkpoint can be a copy of a key.
            if path.suffix in CODE and not path.match(SECRET) and "/." not in name:
                yield name, path


def _lessons(term: str) -> Iterator[tuple[str, bytes]]:
    for path in LESSONS.glob("[0-9][0-9]_*.ipynb"):
        if not untouched(path):
            raise Refusal(
                f"Someone has worked in lessons/{path.name}, so it may hold answers. Move it out of that "
                "folder, run `course build`, and try again."
            )
        content = path.read_bytes()
        if term and term_of(lesson := nbformat.reads(content, 4)) is not None:
            from nbgrader.preprocessors import ComputeChecksums  # slow to import

            set_term(lesson, term)
            ComputeChecksums().preprocess(lesson, {})  # or nbgrader takes the set-up cell for an edited one
            lesson.metadata.course.fingerprint = fingerprint(lesson)
            content = f"{nbformat.writes(lesson)}\n".encode()
        yield f"lessons/{path.name}", content

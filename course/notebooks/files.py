"""The course's notebooks as files: finding them, running them, and telling whether one was worked in."""

import hashlib
import io
import itertools
import json
import os
import re
import stat
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from course.notebooks.outcomes import exercise_of
from course.terminal import Refusal

WELCOME = "00_welcome"
WORK_FOLDER = "my-work"
BACKUPS = "backups"
GOES_ON = "raises-exception"  # the tag of a cell whose error does not stop Run All
GLOSSARY = "glossary.md"  # lessons link to it, so it goes wherever they go
FORMAT = 2  # of notebooks and classrooms. Those that name none are format 1


def graded(folder: Path) -> list[Path]:
    """The notebooks in `folder` that carry marks: all but the welcome page."""
    return sorted(path for path in folder.glob("[0-9][0-9]_*.ipynb") if path.stem != WELCOME)


def digest_of(source: str) -> str:
    """What ends the id of a lesson's prose or demonstration, so that any release can tell if it was edited."""
    return hashlib.sha256(source.encode()).hexdigest()[:8]


def fingerprint(notebook: dict[str, Any]) -> str:
    """A digest of what the cells say, whichever editor saved them."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def exercises(cells: list[Any]) -> str:
    """The marked exercises, as "1.1 1.2". A copy carries this, to tell a deleted one from one it never had."""
    marks = (cell["metadata"].get("nbgrader", {}) for cell in cells)
    return " ".join(exercise_of(mark["grade_id"]) for mark in marks if mark.get("grade"))


def checksum(source: str, cell_type: str, about: dict[str, Any]) -> str:
    """nbgrader's digest of a cell. Its own function takes a second to import, and fails on damaged metadata."""
    grade, solution, points = about.get("grade"), about.get("solution"), about.get("points")
    parts = [source, cell_type, grade, solution, not solution, about.get("grade_id")]
    if grade:
        parts.append(f"{points}.0" if isinstance(points, int) else points)
    return hashlib.md5("".join(map(str, parts)).encode(errors="replace"), usedforsecurity=False).hexdigest()


def stamp(lesson: dict[str, Any]) -> None:
    """Record in a learner's copy what it holds now, so that later changes can be told."""
    for cell in lesson["cells"]:
        if "checksum" in (about := cell["metadata"].get("nbgrader", {})):
            about["checksum"] = checksum(cell["source"], cell["cell_type"], about)
    held = {"exercises": exercises(lesson["cells"]), "fingerprint": fingerprint(lesson)}
    lesson["metadata"]["course"].update(held)


def back_up(path: Path, folder: Path) -> Path:
    """Copy a file into `folder`'s backups, under a name that tells when. No backup replaces another."""
    (folder / BACKUPS).mkdir(exist_ok=True)
    when = f"{datetime.now():%Y-%m-%d %H.%M}"
    names = (f"{path.stem} ({when}{f', {n}' if n > 1 else ''}){path.suffix}" for n in itertools.count(1))
    copy = next(folder / BACKUPS / name for name in names if not (folder / BACKUPS / name).exists())
    write(copy, path.read_bytes())
    return copy


def untouched(path: Path) -> bool:
    """Whether `path` is a lesson just as some release made it: never edited, and never run."""
    try:
        notebook = json.loads(path.read_bytes())
        same = notebook["metadata"]["course"]["fingerprint"] == fingerprint(notebook)
        return same and not any(cell.get("outputs") for cell in notebook["cells"])
    except (ValueError, LookupError, TypeError):  # whatever this file is, it isn't ours to replace
        return False


def write(path: Path, content: str | bytes) -> bool:
    """Replace the file in one step, so that an interruption can't leave half of it. True if it changed."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(data)
        _make_writable(path)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return True


def zipped(contents: dict[str, bytes], comment: bytes = b"", *, folder: str = "") -> bytes:
    """A zip with no dates in it, so that the same contents give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = comment
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(folder + name)
            entry.create_system = 3  # Unix, even when made on Windows, or a Mac would ignore the mode
            entry.external_attr = (0o100755 if name.endswith(".command") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def remove(path: Path) -> None:
    """Delete a file, or a folder and all that it holds, if it is there."""
    if path.is_dir() and not path.is_symlink():
        for inner in list(path.iterdir()):
            remove(inner)
        path.rmdir()
    else:
        _make_writable(path)
        path.unlink(missing_ok=True)


def _make_writable(path: Path) -> None:
    """nbgrader leaves its files read-only, and Windows will neither replace nor delete those."""
    if path.exists() and not path.is_symlink() and not os.access(path, os.W_OK):
        path.chmod(path.stat().st_mode | stat.S_IWUSR)


def located(name: Path) -> Path:
    """The notebook that a learner means by its path, or by a lesson's number or name: here, or in my-work."""
    if name.is_file():
        return name
    for folder in (Path(), Path(WORK_FOLDER)):
        found = [path for path in sorted(folder.glob("*.ipynb")) if _is_called(path, str(name))]
        if len(found) > 1:
            raise Refusal(f"{name} could be {' or '.join(map(str, found))}. Give the file's name.")
        if found:
            return found[0]
    raise Refusal(f"{name} is not a file. Give the notebook that you worked in, or its lesson's number.")


def _is_called(path: Path, name: str) -> bool:
    own = re.sub(r"^Copy[ _]of[ _]", "", path.name)  # as Colab names a student's copy
    return name in (path.stem, own, Path(own).stem) or name.isdigit() and own.startswith(f"{name.zfill(2)}_")


def require_solutions(folder: Path) -> None:
    """Refuse an instructor's or author's command in a copy that was handed out."""
    if not folder.is_dir():
        raise Refusal("This copy of the course has no solutions. Use a full clone for this command.")

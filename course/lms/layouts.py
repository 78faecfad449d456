"""Tell whose each file is, from the names that Canvas, Moodle and Blackboard give them."""

import os.path
import re
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from course.lms.archive import Entry, Unreadable

CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)|(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<label>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
RECEIPT = re.compile(r"[^:\n]+:\s*(?P<name>.*?)\s*\((?P<username>[^()\n]+)\)\s*$", re.MULTILINE)
# What a folder's name can't hold, or Formgrader's pages, which don't escape it.
UNSAFE = re.compile(r'[<>"/\\\x00-\x1f]|^\.+$' + (r"|[:|?*]|[. ]$" if sys.platform == "win32" else ""))


@dataclass(frozen=True)
class Sender:
    """Who handed in a file, and what they called it. A later attempt sorts after an earlier one."""

    student: str
    file: str
    lms: str = "folder"
    name: str = ""
    attempt: str = ""
    late: bool = False
    receipt: bool = False


def senders(entries: list[Entry], wrapper: str) -> dict[Entry, Sender]:
    """The sender of each entry that has one. `wrapper` is a zip's own name, or "" for a folder."""
    wrapping = _wrapping(entries, wrapper)
    top = len(wrapping)
    canvas_folders, users = _canvas_folders(entries, top), _blackboard_users(entries)

    def from_lms(parts: tuple[str, ...]) -> Sender | None:
        for depth, part in enumerate(parts):
            inner = parts[-1] if depth + 1 < len(parts) else ""
            if found := MOODLE.fullmatch(part):
                return Sender(found["id"], inner or found["file"], "moodle", found["name"])
            if found := BLACKBOARD.fullmatch(part):
                username, name = users[found["label"]]
                file, receipt = inner or found["file"] or part, not found["file"]
                return Sender(_safe(username), file, "blackboard", name, found["time"], receipt=receipt)
            if parts[:depth] in canvas_folders and (found := _canvas(parts, depth)):
                student = found["id"] or f"anon_{found['anonymous']}"
                late = bool(found["late"]) or part.startswith("LATE_anon_")
                file, attempt = inner or found["file"] or part, (found["attachment"] or "").zfill(20)
                return Sender(student, file, "canvas", found["name"] or "", attempt, late)
        return None

    named = {entry: sender for entry in entries if (sender := from_lms(entry.parts))}
    loose_files_count = not named and all(len(entry.parts) <= top + 1 for entry in entries)
    for entry in entries:
        if entry in named or entry.parts[:top] != wrapping:
            continue
        owner, *below = entry.parts[top:]
        if below:
            named[entry] = Sender(_safe(re.sub(r"(?i)(?<=.)\.zip$", "", owner)), below[-1] or owner)
        elif owner.lower().endswith(".zip") or (loose_files_count and owner.lower().endswith(".ipynb")):
            named[entry] = Sender(_safe(PurePosixPath(owner).stem), owner)
    return named


def _safe(student: str) -> str:
    return UNSAFE.sub(lambda unsafe: quote(unsafe[0], safe="").replace(".", "%2E"), student)


def _wrapping(entries: list[Entry], wrapper: str) -> tuple[str, ...]:
    """The folders that merely wrap the class, as zipping a folder of students' folders leaves one."""
    wrapping: tuple[str, ...] = ()
    paths = [entry.parts for entry in entries]
    while True:
        paths = [parts for parts in paths if parts[1:] or parts[0].lower().endswith((".ipynb", ".zip"))]
        if len({parts[0] for parts in paths}) != 1 or not all(parts[1:] for parts in paths):
            return wrapping
        top, paths = paths[0][0], [parts[1:] for parts in paths]
        is_zip, inside = top.lower().endswith(".zip"), {parts[0] for parts in paths}
        # A notebook straight inside makes it a student's own folder.
        if any(name.lower().endswith(".ipynb") and not CANVAS.fullmatch(name) for name in inside):
            return wrapping
        if not (is_zip or wrapper and (top == wrapper or len(inside) > 1)):
            return wrapping
        wrapping, wrapper = (*wrapping, top), PurePosixPath(top).stem


def _canvas(parts: tuple[str, ...], depth: int) -> re.Match[str] | None:
    is_file = depth + 1 == len(parts) or parts[depth].lower().endswith(".zip")
    return CANVAS.fullmatch(parts[depth]) if is_file else None


def _canvas_folders(entries: list[Entry], top: int) -> set[tuple[str, ...]]:
    """Where Canvas's names are believed. A student's own `hw_1_2_final.ipynb` has the same shape."""
    people: dict[tuple[str, ...], set[tuple[str, str]]] = defaultdict(set)
    for entry in entries:
        for depth in range(len(entry.parts)):
            if found := _canvas(entry.parts, depth):
                people[entry.parts[:depth]].add((found["name"] or found["anonymous"], found["id"]))
    classes = [
        there
        for folder, there in people.items()
        if len(folder) <= top or min(len(set(column)) for column in zip(*there, strict=True)) > 1
    ]
    known = set().union(*classes)
    return {folder for folder, there in people.items() if there & known}


def _blackboard_users(entries: list[Entry]) -> dict[str, tuple[str, str]]:
    """The username and name behind each `<assignment>_<username>`, either of which may hold underscores."""
    labels, users = set(), {}
    for entry in entries:
        for found in filter(None, map(BLACKBOARD.fullmatch, entry.parts)):
            labels.add(found["label"])
            if not found["file"]:
                with suppress(Unreadable):
                    receipt = RECEIPT.match(entry.read()[:1000].decode(errors="replace"))
                    if receipt and found["label"].endswith("_" + receipt["username"]):
                        users[found["label"]] = receipt["username"], receipt["name"]
    titles = {label.removesuffix(username) for label, (username, _) in users.items()}
    for label in labels - users.keys():
        title = max((title for title in titles if label.startswith(title)), key=len, default="")
        if not title:  # what the class's labels share is the assignment's title
            shared = os.path.commonprefix([one for one in labels if one.split("_")[0] == label.split("_")[0]])
            title = shared[: shared.rfind("_") + 1]
        users[label] = label.removeprefix(title), ""
    return users

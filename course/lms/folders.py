"""Downloads that no LMS has put ids in: a folder or a notebook each, Google Classroom's, and nbgrader's."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import PurePosixPath

from dateutil.parser import parse

from course.lms.archive import Entry, Unreadable
from course.lms.names import lesson_named
from course.lms.sender import FOLDER, GOOGLE, Claim, Sender

TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # nbgrader's exchange adds these
GOOGLE_FILE = re.compile(r"(?P<name>[^\d_]+?) - (?P<file>.+)")
NO_PERSON = re.compile(
    r"(?:class(?:room)?|section|week|submissions?|submitted|assignments?|homework|downloads?|untitled|copy of)"
    r"(?:[\W\d_].*)?|.*(?:_assignsubmission_|\d{4}-\d\d-\d\d|\d+-\d+ - ).*",
    re.IGNORECASE,
)


def wrapping(entries: list[Entry], wrapper: str) -> tuple[str, ...]:
    """The folders that merely wrap the class, as zipping a folder of students' folders leaves one."""
    above: tuple[str, ...] = ()
    paths = [entry.parts for entry in entries]
    while True:
        paths = [parts for parts in paths if parts[1:] or parts[0].lower().endswith((".ipynb", ".zip"))]
        if len({parts[0] for parts in paths}) != 1 or not all(parts[1:] for parts in paths):
            return above
        top, paths = paths[0][0], [parts[1:] for parts in paths]
        is_zip, inside = top.lower().endswith(".zip"), {parts[0] for parts in paths}
        # A notebook straight inside may make it a student's own folder, unless it has an LMS's ids.
        own = any(name.lower().endswith(".ipynb") and not re.search(r"_\d+_\d+_", name) for name in inside)
        if not NO_PERSON.fullmatch(top) and (
            own or not (is_zip or wrapper and (top == wrapper or len(inside) > 1))
        ):
            return above
        above, wrapper = (*above, top), PurePosixPath(top).stem


def senders(
    entries: list[Entry], above: tuple[str, ...], lessons: Collection[str], *, alone: bool
) -> dict[Entry, Sender]:
    """`alone` means that the download has no LMS's names in it."""
    classes = defaultdict(list)
    for entry in entries:
        if entry.parts[: len(above)] == above:
            depth = len(above)
            while entry.parts[depth + 1 :] and lesson_named(entry.parts[depth], lessons):
                depth += 1
            classes[entry.parts[:depth]].append(entry)
    sent: dict[Entry, Sender] = {}
    for place, inside in classes.items():
        folders = defaultdict(list)
        for entry in inside:
            folders[entry.parts[len(place)] if entry.parts[len(place) + 1 :] else ""].append(entry)
        loose = folders.pop("", [])
        title = "/".join(("", *place)) if lesson_named("/".join(place), lessons) else ""
        for folder, theirs in folders.items():
            if len(_google(theirs, lessons)) >= (2 if len(folders) == 1 else 3):
                sent |= _loose(theirs, f"/{folder}", lessons, by_name=False)
            elif _may_be_a_person(folder, lessons):
                sent |= _own_folder(folder, theirs, len(place), title, lessons)
        sent |= _loose(loose, title, lessons, by_name=alone and not folders)
    return sent


def _may_be_a_person(label: str, lessons: Collection[str]) -> bool:
    return not NO_PERSON.fullmatch(label) and not lesson_named(label, lessons)


def _google(entries: list[Entry], lessons: Collection[str]) -> dict[str, list[Entry]]:
    """The files that are called `<name> - <file>`, by name."""
    named = defaultdict(list)
    for entry in entries:
        found = GOOGLE_FILE.fullmatch(entry.parts[-1])
        if found and _may_be_a_person(found["name"], lessons):
            named[found["name"]].append(entry)
    return named


def _loose(
    entries: list[Entry], title: str, lessons: Collection[str], *, by_name: bool
) -> dict[Entry, Sender]:
    """Files that lie together in the class's folder."""
    sent = {
        entry: Sender((Claim(GOOGLE, name=name),), entry.parts[-1].partition(" - ")[2], title or "/")
        for name, theirs in _google(entries, lessons).items()
        for entry in theirs
    }
    by_name = by_name and not sent
    for entry in entries:
        file = PurePosixPath(entry.parts[-1])
        if entry not in sent and (
            file.suffix.lower() == ".zip" or by_name and file.suffix.lower() == ".ipynb"
        ):
            label = re.sub(r" ?\(\d+\)$", "", file.stem)  # a browser numbers a second copy
            if _may_be_a_person(label, lessons):
                sent[entry] = Sender((Claim(FOLDER, label),), file.name, title)
    return sent


def _own_folder(
    folder: str, entries: list[Entry], depth: int, title: str, lessons: Collection[str]
) -> dict[Entry, Sender]:
    claim, sent = Claim(FOLDER, re.sub(r"(?i)(?<=.)\.zip$", "", folder)), {}
    times = {
        entry.parts[depth + 1]: time_in(entry)
        for entry in entries
        if entry.parts[depth + 2 :] == (TIMESTAMP,)
    }
    for entry in entries:
        inner, *below = entry.parts[depth + 1 :]
        sent[entry] = Sender(
            (claim,),
            entry.parts[-1] or folder,
            f"/{inner}" if below and inner in lessons else title,
            handed_in=times.get(inner, ""),
            not_work="nbgrader's own file" if below in ([TIMESTAMP], [SECRET]) else "",
        )
    return sent


def time_in(stamp: Entry) -> str:
    """The time in one of nbgrader's timestamp files, or "" if it has none."""
    with suppress(Unreadable, ValueError, OverflowError):
        return parse(stamp.read()[:100].decode()).isoformat()
    return ""

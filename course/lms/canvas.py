"""Canvas's downloads: `<name, or group's name>_[LATE_]<user id>_<attachment id>_<file>`."""

import re
from collections import defaultdict
from collections.abc import Collection

from course.lms.archive import Entry
from course.lms.sender import CANVAS, ONE_ASSIGNMENT, Claim, Sender

_FILE = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>)(?P<id>anon_[A-Za-z0-9]+)" + _FILE)
_ID = r"_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)"
NAMED = re.compile(r"(?P<name>.*?)" + _ID + _FILE)
NUMBERED_GROUP = re.compile(r"(?P<name>.*?_\d\d?)" + _ID + _FILE.replace(r"\d+", r"[1-9]\d*"))


def senders(entries: list[Entry], top: int, lessons: Collection[str]) -> dict[Entry, Sender]:
    """`top` is the depth of the folder that holds the class."""
    named = {}
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            is_file = depth + 1 == len(entry.parts) or part.lower().endswith(".zip")
            if is_file and (found := _read(part, lessons)):
                named[entry, depth] = found
    believed, sent = _believed(named, top), dict[Entry, Sender]()
    for (entry, depth), found in named.items():
        if entry.parts[:depth] in believed and entry not in sent:
            scope = ONE_ASSIGNMENT if found.re is ANONYMOUS else ""
            sent[entry] = Sender(
                (Claim(CANVAS, found["id"], found["name"], scope),),
                entry.parts[-1] if entry.parts[depth + 1 :] else found["file"] or found[0],
                "/".join(("", *entry.parts[:depth], "")),
                sequence=int(found["attachment"] or 0),
                depth=depth,
                late=bool(found["late"]),
            )
    return sent


def _read(name: str, lessons: Collection[str]) -> re.Match[str] | None:
    """`team_3_101_9001_x` is user 101's, of "team_3"; but `ana_3_101_10_the_memo` is user 3's."""
    found = ANONYMOUS.fullmatch(name) or NAMED.fullmatch(name)
    group = NUMBERED_GROUP.fullmatch(name)
    if found and group and group["name"] == f"{found['name']}_{found['id']}":
        return found if (found["file"] or "").lower().startswith(tuple(lessons)) else group
    return found


def _believed(named: dict[tuple[Entry, int], re.Match[str]], top: int) -> set[tuple[str, ...]]:
    """The folders in which such names are Canvas's. A student's own `hw_1_2_final.ipynb` has their shape."""
    people: dict[tuple[str, ...], set[tuple[str, str]]] = defaultdict(set)
    for (entry, depth), found in named.items():
        people[entry.parts[:depth]].add((found["name"] or found["id"], found["id"]))
    classes = [
        there
        for folder, there in people.items()
        if len(folder) <= top or min(len(set(column)) for column in zip(*there, strict=True)) > 1
    ]
    known = set().union(*classes)
    return {folder for folder, there in people.items() if there & known}

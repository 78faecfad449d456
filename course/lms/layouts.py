"""Tell who sent each file of a download, from the names that the LMSs give them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from course.lms import blackboard, canvas, folders, gradescope
from course.lms.archive import Entry
from course.lms.sender import BRIGHTSPACE, MOODLE, ONE_ASSIGNMENT, TEAMS, Claim, Sender

MOODLE_ENTRY = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
BRIGHTSPACE_ENTRY = re.compile(
    r"(?P<id>\d+)-(?P<folder>\d+) - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?)(?: - (?P<file>.+))?"
)
BRIGHTSPACE_TIMES = ("%b %d, %Y %I%M %p", "%d %B, %Y %I%M %p", "%d %B %Y %I%M %p", "%d %B %Y %H%M")


def senders(entries: list[Entry], wrapper: str, lessons: Collection[str]) -> dict[Entry, Sender]:
    """The sender of each entry that has one. `wrapper` is a zip's own name, or "" for a folder."""
    above = folders.wrapping(entries, wrapper)
    readings = [
        read(entries) for read in (gradescope.senders, _moodle, _brightspace, _teams, blackboard.senders)
    ]
    sent: dict[Entry, Sender] = {}
    for reading in (*readings, canvas.senders(entries, len(above), lessons)):
        for entry, sender in reading.items():
            # The outermost name is the LMS's. Inside it, a student's own files may be called anything.
            if entry not in sent or sender.depth < sent[entry].depth:
                sent[entry] = sender
    left = [entry for entry in entries if entry not in sent]
    return sent | folders.senders(left, above, lessons, alone=not sent)


def _matches(entries: list[Entry], pattern: re.Pattern[str]) -> Iterator[tuple[Entry, re.Match[str], Sender]]:
    """The entries with such a name in their path, and senders that lack only their claims."""
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if found := pattern.fullmatch(part):
                file = entry.parts[-1] if entry.parts[depth + 1 :] else found["file"]
                yield (
                    entry,
                    found,
                    Sender((), file or part, "/".join(("", *entry.parts[:depth], "")), depth=depth),
                )
                break


def _moodle(entries: list[Entry]) -> dict[Entry, Sender]:
    sent = {
        entry: replace(sender, claims=(Claim(MOODLE, found["id"], found["name"], ONE_ASSIGNMENT),))
        for entry, found, sender in _matches(entries, MOODLE_ENTRY)
    }
    claims = defaultdict(set)
    for sender in sent.values():
        claims[sender.assignment].add(sender.claims[0])
    # With anonymous marking, everyone is called "Participant", in the instructor's language.
    anonymous = {
        place
        for place, there in claims.items()
        if (names := {claim.name for claim in there}) == {"Participant"} or len(names) == 1 and len(there) > 2
    }
    for entry, sender in sent.items():
        if sender.assignment in anonymous:
            sent[entry] = replace(sender, claims=(replace(sender.claims[0], name=""),))
    return sent


def _brightspace(entries: list[Entry]) -> dict[Entry, Sender]:
    sent = {}
    for entry, found, sender in _matches(entries, BRIGHTSPACE_ENTRY):
        claim, folder = Claim(BRIGHTSPACE, found["id"], found["name"]), sender.assignment + found["folder"]
        sent[entry] = replace(sender, claims=(claim,), assignment=folder, handed_in=_time(found["time"]))
    indexes = {sender.assignment.rpartition("/")[0] + "/index.html" for sender in sent.values()}
    index = Sender((), "index.html", not_work="Brightspace's list of submissions")
    return sent | {entry: index for entry in entries if f"/{entry.path}" in indexes}


def _time(text: str) -> str:
    """Brightspace writes 9:05 as 905, and 1:05 as 105, which would otherwise be read as 10:05."""
    padded = re.sub(r" (\d{3})( [AP]M)?$", r" 0\1\2", " ".join(text.split()))
    for form in BRIGHTSPACE_TIMES:
        with suppress(ValueError):
            return datetime.strptime(padded, form).isoformat()
    return ""


def _teams(entries: list[Entry]) -> dict[Entry, Sender]:
    """`Submitted files/<name>/<assignment>/Version <n>/<file>`, beside the `Working files` not handed in."""
    sent = {}
    for entry in entries:
        if found := re.search(r"(?:^|/)Submitted files/([^/]+)/([^/]+)/(?:Version (\d+)/)?", entry.path):
            name, assignment, version = found.groups("0")
            claim, depth = Claim(TEAMS, name=name), entry.parts.index("Submitted files")
            sent[entry] = Sender((claim,), entry.parts[-1], f"/{assignment}", int(version), depth=depth)
    draft = Sender((), "", not_work="one of Teams' working files, which were not handed in")
    drafts = [entry for entry in entries if "Working files" in entry.parts[:-3]]
    return {entry: replace(draft, depth=entry.parts.index("Working files")) for entry in drafts} | sent

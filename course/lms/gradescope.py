"""Gradescope's export: `submission_<id>/<file>`, with who sent each in `submission_metadata.yml`."""

import re
from typing import Any

from dateutil.parser import parse

from course.lms.archive import Entry, Unreadable
from course.lms.sender import GRADESCOPE, Claim, Sender
from course.terminal import Refusal

METADATA = "submission_metadata.yml"
FOLDER = re.compile(r"submission_(\d+)")


def senders(entries: list[Entry]) -> dict[Entry, Sender]:
    sent: dict[Entry, Sender] = {}
    for listing in sorted(entries, key=lambda entry: len(entry.parts)):
        if listing.parts[-1] != METADATA or listing in sent:  # a student may hand in a file of that name
            continue
        export = listing.parts[:-1]
        folders = {
            entry: found
            for entry in entries
            if entry.parts[: len(export)] == export and (found := FOLDER.fullmatch(entry.parts[len(export)]))
        }
        if not folders:
            continue
        about = _load(listing)
        sent[listing] = Sender((), METADATA, not_work="Gradescope's list of submissions")
        for entry, found in folders.items():
            claims, time = about.get(found[0], ((), ""))
            unlisted = Claim(GRADESCOPE, found[0], doubt=f"{METADATA} doesn't say whose it is")
            place = "/".join(("", *export, ""))
            sent[entry] = Sender(
                claims or (unlisted,), entry.parts[-1], place, int(found[1]), time, len(export)
            )
    return sent


def _load(listing: Entry) -> dict[str, tuple[tuple[Claim, ...], str]]:
    """Each submission's senders and time."""
    import yaml

    try:  # the base loader makes nothing but text, lists and dicts, so an id such as 007 stays as it is
        stored = yaml.load(listing.read(), yaml.BaseLoader)
        return {
            folder: (
                tuple(map(_claim, about.get(":submitters") or ())),
                parse(about[":created_at"]).isoformat() if about.get(":created_at") else "",
            )
            for folder, about in stored.items()
        }
    except (Unreadable, yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise Refusal(f"{listing.path} is damaged ({error}). Export the submissions again.") from error


def _claim(submitter: dict[str, Any]) -> Claim:
    sid, name, email = (submitter.get(field, "").strip() for field in (":sid", ":name", ":email"))
    return Claim(GRADESCOPE, sid or email, name, email=email)

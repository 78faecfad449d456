"""Blackboard's downloads: `<assignment>_<username>_<"attempt", in any language>_<time>_<file>`."""

import os.path
import re
from contextlib import suppress

from course.lms.archive import Entry, Unreadable
from course.lms.sender import BLACKBOARD, Claim, Sender

ENTRY = re.compile(
    r"(?P<label>.+?_.+?)_[^_\d]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)(?:\.txt|_(?P<file>.+))"
)
RECEIPT = re.compile(r"[^:：\n]+[:：]\s*(?P<name>.*?)\s*\((?P<username>[^()\n]+)\)\s*$", re.MULTILINE)


def senders(entries: list[Entry]) -> dict[Entry, Sender]:
    named = {}
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if found := ENTRY.fullmatch(part):
                named[entry] = depth, found
                break
    users = _users({entry: found for entry, (_, found) in named.items()})
    return {
        entry: Sender(
            (users[found["label"]],),
            entry.parts[-1] if entry.parts[depth + 1 :] else found["file"] or found[0],
            "/".join(("", *entry.parts[:depth], found["label"].removesuffix(users[found["label"]].id))),
            handed_in=f"{found['day']}T{found['time'].replace('-', ':')}",
            depth=depth,
            receipt=not found["file"],
        )
        for entry, (depth, found) in named.items()
    }


def _users(named: dict[Entry, re.Match[str]]) -> dict[str, Claim]:
    """The student behind each `<assignment>_<username>`, either of which may hold underscores."""
    users, labels = {}, {found["label"] for found in named.values()}
    for entry, found in named.items():
        if not found["file"]:
            with suppress(Unreadable):
                receipt = RECEIPT.match(entry.read()[:1000].decode(errors="replace"))
                if receipt and found["label"].endswith("_" + receipt["username"]):
                    users[found["label"]] = Claim(BLACKBOARD, receipt["username"], receipt["name"])
    titles = {label.removesuffix(claim.id) for label, claim in users.items()}
    for label in labels - users.keys():
        title = max((title for title in titles if label.startswith(title)), key=len, default="")
        if not title:  # what the class's labels share is the assignment's title
            shared = os.path.commonprefix([one for one in labels if one.split("_")[0] == label.split("_")[0]])
            title = shared[: shared.rfind("_") + 1]
        users[label] = Claim(BLACKBOARD, label.removeprefix(title))
    return users

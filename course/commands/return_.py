"""`course return`: everyone's feedback in one zip, named so that the LMS which gave a download takes it."""

import argparse
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from course.classroom.editing import editing, publish
from course.commands.grade import lessons_of
from course.lms import archive
from course.lms.layouts import BRIGHTSPACE_ENTRY, MOODLE_ENTRY, senders
from course.lms.sender import BRIGHTSPACE, CANVAS, MOODLE, Claim, Sender
from course.notebooks.files import write
from course.pages import Pages
from course.pages.feedback import as_notebook
from course.record.facts import STRAY, Attempt
from course.record.ids import has_lasting_id
from course.record.intake import take_in
from course.record.standing import NEEDS_MARKING, Submission
from course.record.store import Record
from course.record.summary import listed, news
from course.terminal import Refusal

STAMP = b"Made by course return"
PAGE = "feedback.html"
UPLOAD = {
    CANVAS: "In Canvas, give it to the assignment's Re-Upload Submissions.",
    MOODLE: "In Moodle, give it to the assignment's Upload multiple feedback files in a zip.",
    BRIGHTSPACE: "In Brightspace, give it to the assignment's Add Feedback Files.",
}
BY_HAND = "This download's source takes no zip of feedback, so it has a page for each student, to attach."


class Withheld(Exception):
    """Why someone gets no feedback this time."""


@dataclass(frozen=True)
class Sent:
    """One file of the download, as the record knows it."""

    entry: archive.Entry
    sender: Sender
    attempt: Attempt


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("download", type=Path, metavar="DOWNLOAD", help="one assignment's zip, which you have graded")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")
    add(
        "--output", type=Path, metavar="FILE", help="default: beside the download, with -feedback in its name"
    )


def run(arguments: argparse.Namespace) -> int:
    download = arguments.download
    output = arguments.output or download.resolve().with_name(f"{download.resolve().stem}-feedback.zip")
    if output.suffix.lower() != ".zip":
        raise Refusal(f"The feedback is a zip, so its name must end in .zip, unlike {output}.")
    if output.exists() and not output.read_bytes().endswith(STAMP):
        raise Refusal(f"{output} exists, and is not feedback. Give --output another name.")
    with editing(arguments.classroom) as record:
        sent = list(_sent(record, download))
        lms = _source(sent, download)
        settled = publish(record)
        files, left_out = _feedback(record, settled.everyone, sent, lms)
        for line in news(record, settled.changes):
            print(line)
    for why, who in left_out.items():
        print(*listed(f"Left out, since {why} ({len(who)}):", who, "the download"), sep="\n")
    if any("gives it back" in why for why in left_out):
        print(
            "To give a lesson back, put its number under `return now` in term.yaml, with no mistake left there."
        )
    if not files:
        raise Refusal("There is no feedback to return yet, so nothing was written.")
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as zipped:
        zipped.comment = STAMP
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write(output, stream.getvalue())
    print(f"{output} has feedback for {len(files)}. {UPLOAD.get(lms, BY_HAND)}")
    return 0


def _sent(record: Record, download: Path) -> Iterator[Sent]:
    if download.resolve().is_relative_to(record.classroom.resolve()) and download.is_dir():
        raise Refusal("Work that nbgrader collected goes back with `nbgrader release_feedback`.")
    lessons = lessons_of(record)
    with archive.entries(download) as entries:
        attempts = take_in(entries, download, lessons).attempts
        files = [entry for entry in entries if not entry.litter]
        named = senders(files, "" if download.is_dir() else download.stem, lessons)
    for entry, theirs in attempts.items():
        for attempt in (one for one in theirs if one.id not in record.past):
            if attempt.id not in record.attempts:
                raise Refusal(
                    f"{download} has work that has not been graded. Run `course grade` on it first."
                )
            if entry in named:
                yield Sent(entry, named[entry], attempt)


def _source(sent: list[Sent], download: Path) -> str:
    """The LMS that takes the zip, or "" if none does."""
    places = {
        (one.attempt.claim.lms, one.sender.assignment) for one in sent if one.attempt.claim.lms in UPLOAD
    }
    if len(places) > 1:
        raise Refusal(
            f"{download} holds several assignments. An LMS takes feedback for one: give each in turn."
        )
    return places.pop()[0] if places else ""


def _feedback(
    record: Record, everyone: list[Submission], sent: list[Sent], lms: str
) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The zip's files, and by reason, those who have none. The LMS's own ids say who gets each."""
    pages = Pages(record, everyone)
    work = {(one.student, one.lesson): one for one in everyone}
    readers: dict[Claim | str, list[Sent]] = defaultdict(list)
    for one in sent:
        known: list[Claim | str] = [] if lms else [*record.owners.get(one.attempt.id, [])]
        for reader in known or [one.attempt.claim]:
            readers[reader].append(one)
    files, left_out = {}, defaultdict(list)
    for reader, theirs in readers.items():
        theirs = [one for one in theirs if one.attempt.fit != STRAY] or theirs
        try:
            owners = {tuple(record.owners.get(one.attempt.id, [])) for one in theirs} - {()}
            if len(owners) != 1:
                raise Withheld("the work is held, set aside, or not all one student's")
            students = [reader] if isinstance(reader, str) else list(owners.pop())
            if lms and _recipients(record, theirs[0].attempt.claim) - {*students}:
                raise Withheld("the LMS would send it to another student: attach its owner's page")
            lessons = sorted({one.attempt.lesson for one in theirs})
            keys = [
                [(student, lesson) for lesson in lessons if (student, lesson) in work] for student in students
            ]
            if until := [
                f"{key[1]} stays back {pages.held[key]}" for own in keys for key in own if key in pages.held
            ]:
                raise Withheld(until[0])
            page = _page(pages, [[work[key] for key in own] for own in keys])
            name = _name(theirs, lms, work[keys[0][0]]) if lms else f"{reader}.html"
            files[name] = as_notebook(page) if lms == CANVAS else page
        except Withheld as why:
            left_out[str(why)].append(str(reader))
    return files, left_out


def _recipients(record: Record, claim: Claim) -> set[str]:
    """The students whom the LMS knows by this id, whoever the instructor has since given their file to."""

    def fits(theirs: Claim) -> bool:
        return theirs == claim or has_lasting_id(claim) and (theirs.lms, theirs.id) == (claim.lms, claim.id)

    return {key for key, person in record.people.items() if any(map(fits, person.claims))}


def _page(pages: Pages, members: list[list[Submission]]) -> str:
    """A group has one page between them, so it can hold only what is the same for all."""
    if not all(members):
        raise Withheld("the file could not be read, and a notebook has come since")
    if any(one.status == NEEDS_MARKING for work in members for one in work):
        raise Withheld("the marking is unfinished")
    if len(members) == 1:
        return pages.to_send(members[0])
    shared = [
        [replace(one, student="", name="", notes=[], attention=[], flagged=False) for one in work]
        for work in members
    ]
    if any(work != shared[0] for work in shared):
        raise Withheld("the group's members have different marks or comments: attach each one's own page")
    first = members[0][0].student
    return pages.of([replace(one, student=first, name="your group") for one in shared[0]])


def _name(theirs: list[Sent], lms: str, counted: Submission) -> str:
    """Moodle and Brightspace read the folder's name. Canvas reads a file's, and attaches it under that name."""
    if any(one.attempt.claim.lms != lms for one in theirs):
        raise Withheld("the LMS did not name the file")
    if lms == CANVAS:
        theirs = [one for one in theirs if one.entry.parts[one.sender.depth].lower().endswith(".ipynb")]
        if not theirs:
            raise Withheld("Canvas would give it the name of a file that is no notebook: attach their page")
    counts = counted.attempt.id if counted.attempt else ""
    chosen = max(theirs, key=lambda one: (one.attempt.id == counts, one.attempt.when))
    part = chosen.entry.parts[chosen.sender.depth]
    if lms == CANVAS:
        return part
    flat = (MOODLE_ENTRY if lms == MOODLE else BRIGHTSPACE_ENTRY).fullmatch(part)
    return part.removesuffix(flat["file"]) + PAGE if flat and flat["file"] else f"{part}/{PAGE}"

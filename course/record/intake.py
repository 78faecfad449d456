"""Turn a download's files into attempts. Nothing here depends on what has been graded before."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from course.lms.archive import Entry, Unreadable
from course.lms.layouts import senders
from course.lms.names import lesson_named
from course.lms.sender import FOLDER, ONE_ASSIGNMENT, Claim, Sender
from course.notebooks.files import GLOSSARY
from course.notebooks.lesson import Lesson, recognise
from course.notebooks.outcomes import Note
from course.notebooks.reading import read_notebook
from course.record.copies import digest
from course.record.facts import OWN, SHARED, STRAY, Attempt, Sighting, short_digest

COPY_NUMBER = re.compile(r"(?: ?\((\d+)\)|-(\d+))\.ipynb$", re.IGNORECASE)
NOBODY = "its place in the download doesn't say whose it is"
NO_LESSON = "has no exercise of this classroom's lessons"
CROWD = 4  # so many notebooks of one lesson in a folder, each under another name, may be a class's


@dataclass(frozen=True)
class Handed:
    """One file. With a `fault` it can't be graded."""

    entry: Entry
    sender: Sender
    lesson: str = ""
    fault: str = ""
    digest: str = ""
    worked: bool = False
    other_lessons: tuple[str, ...] = ()

    @property
    def is_ipynb(self) -> bool:
        return self.sender.file.lower().endswith(".ipynb")


@dataclass(frozen=True)
class Intake:
    attempts: dict[Entry, list[Attempt]]  # one for each of a file's senders
    ignored: dict[Entry, str]  # every other entry, and why
    beside: dict[Entry, Entry]  # for those that came with an attempt, its entry
    unclaimed: list[Entry]  # those of them that are nobody's, and no notebook


def take_in(entries: list[Entry], download: Path, lessons: dict[str, Lesson]) -> Intake:
    ignored = dict.fromkeys((entry for entry in entries if entry.litter), "a system file or a checkpoint")
    files = [entry for entry in entries if not entry.litter]
    sent = senders(files, "" if download.is_dir() else download.stem, lessons)
    handed, unclaimed = [], []
    for entry in files:
        sender = sent.get(entry) or Sender((Claim(FOLDER, entry.path, doubt=NOBODY),), entry.parts[-1])
        if sender.not_work:
            ignored[entry] = sender.not_work
        elif (file := _examine(entry, sender, lessons)).fault and entry not in sent and not file.is_ipynb:
            ignored[entry] = "its name doesn't say whose it is"
            unclaimed.append(entry)
        else:
            handed.append(file)
    handed = _without_crowds(handed)

    key = short_digest(sorted((file.entry.path, file.digest) for file in handed))
    newest = max((file.entry.saved for file in handed), default=None)
    fetched = (newest.isoformat() if newest else "", download.stat().st_mtime)
    assignments, attempts, beside = defaultdict(list), {}, {}
    for file in handed:
        assignments[file.sender.assignment].append(file)
    for title, together in assignments.items():
        fits = _fits(together, title, download.name, lessons)
        own = [lesson for lesson, fit in fits.items() if fit == OWN]
        for theirs in _by_sender(together):
            used, extras = _attempts_and_extras(theirs, own, lessons)
            for file in extras:
                beside[file.entry] = used[0].entry
                ignored[file.entry] = "the LMS's receipt" if file.sender.receipt else f"it {file.fault}"
            for file in used:
                fit, entry, sender = (
                    fits.get(file.lesson, STRAY if title and own else OWN),
                    file.entry,
                    file.sender,
                )
                notes = _remarks(file, extras)
                seen = Sighting(
                    download.name, entry.path, entry.saved.isoformat(), fetched, fit, sender.late, notes
                )
                scope = file.lesson if fit else max(own, default="")
                attempts[entry] = [_attempt(file, claim, scope, {key: seen}) for claim in sender.claims]
    return Intake(attempts, ignored, beside, unclaimed)


def _attempt(file: Handed, claim: Claim, scope: str, seen: dict[str, Sighting]) -> Attempt:
    if claim.scope == ONE_ASSIGNMENT and scope:
        claim = replace(claim, scope=scope)
    sender = file.sender
    return Attempt(
        claim,
        file.lesson,
        sender.file,
        file.digest,
        sender.sequence,
        sender.handed_in,
        file.fault,
        file.worked,
        seen,
    )


def _examine(entry: Entry, sender: Sender, lessons: dict[str, Lesson]) -> Handed:
    if sender.receipt:
        return Handed(entry, sender, fault="is only the LMS's receipt: no notebook came with it")
    kept = ""
    try:
        kept = digest(data := entry.read())
        notebook = read_notebook(data)
    except Unreadable as fault:
        return Handed(entry, sender, "", str(fault), kept)
    if not (found := recognise(notebook, lessons.values())):
        return Handed(entry, sender, "", NO_LESSON, kept)
    lesson, *others = found
    named = [(lesson.identify(cell), cell) for cell in notebook.cells]
    worked = any(cell.source.strip() and not lesson.unchanged(name, cell) for name, cell in named)
    also = [one.stem for one in others if any(one.identify(cell) in one.work for cell in notebook.cells)]
    return Handed(entry, sender, lesson.stem, "", kept, worked, tuple(also))


def _by_sender(files: list[Handed]) -> list[list[Handed]]:
    """The files that came together: from one sender and, where the LMS gives a time, at one time."""
    together = defaultdict(list)
    for file in files:
        together[file.sender.claims, file.sender.handed_in].append(file)
    return list(together.values())


def _without_crowds(handed: list[Handed]) -> list[Handed]:
    """A folder's name is a student's, unless it holds what looks like several students' work."""
    notebooks = defaultdict(set)
    for file in handed:
        if file.worked and file.sender.claims[0].lms == FOLDER and not file.sender.handed_in:
            notebooks[file.sender.claims, file.lesson].add(COPY_NUMBER.sub(".ipynb", file.entry.path))
    limit = CROWD if len({file.sender.claims for file in handed}) > 1 else 2
    crowded = {claims for (claims, _), paths in notebooks.items() if len(paths) >= limit}

    def doubted(file: Handed) -> Handed:
        (claim,) = file.sender.claims
        doubt = f'the folder "{claim.id}" has several notebooks of one lesson, and may hold a class\'s work'
        return replace(file, sender=replace(file.sender, claims=(replace(claim, doubt=doubt),)))

    return [doubted(file) if file.sender.claims in crowded else file for file in handed]


def _fits(files: list[Handed], title: str, download: str, lessons: Collection[str]) -> dict[str, int]:
    """The lessons that an assignment is for: those that most of its students worked on, or its title names.

    Of several, the last is its own, since what students attach by mistake is earlier work.
    """
    readable = [file for file in files if not file.fault]
    named = lesson_named(title, lessons) or lesson_named(download, lessons)
    if not title:  # a plain folder may hold any lessons
        return {file.lesson: SHARED if named not in ("", file.lesson) else OWN for file in readable}
    worked = [file for file in readable if file.worked] or readable
    votes = Counter(lesson for lesson, _ in {(file.lesson, file.sender.claims) for file in worked})
    if named:
        votes[named] += 2
    common = [lesson for lesson, count in votes.items() if 2 * count > max(votes.values())]
    own = named if named in common else max(common, default="")
    return {lesson: OWN if lesson == own else SHARED for lesson in common}


def _attempts_and_extras(
    theirs: list[Handed], own: list[str], lessons: Collection[str]
) -> tuple[list[Handed], list[Handed]]:
    """A file that can't be read goes with the lesson in its name, or else with its assignment's."""
    used, extras = [], []
    readable = {file.lesson for file in theirs if not file.fault}
    for file in theirs:
        named = lesson_named(file.sender.file, lessons)
        meant_as_one = file.is_ipynb or file.sender.file.lower().endswith(".zip") and file.entry.fault
        beside_a_notebook = readable and not meant_as_one and (not named or named in readable)
        if not file.fault:
            used.append(file)
        elif beside_a_notebook or file.sender.receipt and not all(one.sender.receipt for one in theirs):
            extras.append(file)
        else:
            used.append(replace(file, lesson=named or (own[0] if len(own) == 1 else "")))
    return used, extras


def _remarks(file: Handed, extras: list[Handed]) -> list[Note]:
    if file.fault:
        return []
    notes = []
    if file.sender.file != f"{file.lesson}.ipynb":
        notes.append(Note(f'"{file.sender.file}" was recognised by its content.'))
    if not file.worked:
        notes.append(Note("It is the lesson as it was handed out, with nothing added.", urgent=True))
    for other in file.other_lessons:
        notes.append(Note(f"It also has exercises of {other}, which were not graded from it.", urgent=True))
    if names := [
        f'"{extra.sender.file}"'
        for extra in extras
        if not extra.sender.receipt and extra.sender.file != GLOSSARY
    ]:
        listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
        notes.append(Note(f"Only the notebook was used, not {listed}."))
    return notes

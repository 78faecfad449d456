"""Decide which file counts for each student and lesson, and say what became of every other."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta

from course.lms.archive import Entry, Unreadable
from course.lms.layouts import Sender, senders
from course.notebooks.lesson import Lesson, recognise
from course.notebooks.outcomes import Note
from course.notebooks.reading import read_notebook
from course.record.standing import Record

COPY_NUMBER = re.compile(r"(?: ?\((\d+)\)|-(\d+))\.ipynb$", re.IGNORECASE)
SAME_TIME = timedelta(minutes=1)  # files copied or downloaded together tell nothing by their times


@dataclass(frozen=True)
class Handed:
    """One file of one student. With a `fault` it can't be graded, and its `lesson` is a guess or ""."""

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
    chosen: list[tuple[Handed, Record]]
    fates: dict[Entry, tuple[str, str]]  # every entry's student, and what became of it
    strays: list[Entry]


def take_in(entries: list[Entry], wrapper: str, lessons: dict[str, Lesson]) -> Intake:
    fates = dict.fromkeys(entries, ("", "ignored: a system file or a checkpoint"))
    files = [entry for entry in entries if not entry.litter]
    owners = senders(files, wrapper)
    strays = [entry for entry in files if entry not in owners]
    fates |= dict.fromkeys(strays, ("", "ignored: its name doesn't say whose it is"))
    handed = [_examine(entry, sender, lessons) for entry, sender in owners.items()]
    in_batch = {file.lesson for file in handed if not file.fault}
    by_student = defaultdict(list)
    for file in handed:
        by_student[file.sender.student].append(file)
        unused = "the LMS's receipt" if file.sender.receipt else f"it {file.fault}"
        fates[file.entry] = file.sender.student, f"ignored: {unused}"

    chosen = []
    for student, theirs in by_student.items():
        for lesson, rivals in _by_lesson(theirs, in_batch, lessons).items():
            file, notes = _choose(rivals)
            reason = f"{_shown(file)} {file.fault}." if file.fault else ""
            for rival in rivals:
                if not rival.fault:
                    fates[rival.entry] = student, f"ignored: {_shown(file)} counts for {lesson}"
            fates[file.entry] = student, f"not graded: it {file.fault}" if reason else f"counts for {lesson}"
            sender = file.sender
            name = next((other.sender.name for other in theirs if other.sender.name), "")
            notes += _remarks(file, theirs, lesson)
            chosen.append((file, Record(student, lesson, name, sender.lms, sender.attempt, notes, reason)))
    return Intake(sorted(chosen, key=lambda pair: (pair[1].lesson, pair[1].student)), fates, strays)


def _shown(file: Handed) -> str:
    return f'"{file.sender.file}"'


def _examine(entry: Entry, sender: Sender, lessons: dict[str, Lesson]) -> Handed:
    if sender.receipt:
        return Handed(entry, sender, fault="is only the LMS's receipt: no notebook came with it")
    try:
        data = entry.read()
        notebook = read_notebook(data)
    except Unreadable as fault:
        return Handed(entry, sender, fault=str(fault))
    if not (found := recognise(notebook, lessons.values())):
        return Handed(entry, sender, fault="has no exercise of this classroom's lessons")
    lesson, *others = found
    named = [(lesson.identify(cell), cell) for cell in notebook.cells]
    worked = any(cell.source.strip() and not lesson.unchanged(name, cell) for name, cell in named)
    also = [one.stem for one in others if any(one.identify(cell) in one.work for cell in notebook.cells)]
    return Handed(entry, sender, lesson.stem, "", hashlib.sha256(data).hexdigest(), worked, tuple(also))


def _by_lesson(
    theirs: list[Handed], in_batch: set[str], lessons: dict[str, Lesson]
) -> dict[str, list[Handed]]:
    """A file that can't be read goes with the lesson in its name, or else with the batch's only lesson."""
    rivals = defaultdict(list)
    readable = {file.lesson for file in theirs if not file.fault}
    for file in theirs:
        if file.fault:
            named = [stem for stem in lessons if stem.lower() in file.sender.file.lower()]
            guesses = named or list(in_batch)
            lesson = guesses[0] if len(guesses) == 1 else ""
            meant_as_one = file.is_ipynb or file.sender.file.lower().endswith(".zip") and file.entry.fault
            if readable and not meant_as_one and (not named or lesson in readable):
                continue  # an extra beside a notebook
            file = replace(file, lesson=lesson)
        rivals[file.lesson].append(file)
    return rivals


def _choose(rivals: list[Handed]) -> tuple[Handed, list[Note]]:
    """The last attempt. Within it: readable, then worked on, then saved last, then numbered highest."""
    # Canvas numbers each file, not each attempt, so there its order only settles a tie.
    blackboard = any(file.sender.lms == "blackboard" for file in rivals)
    last = max(file.sender.attempt for file in rivals)
    best = [file for file in rivals if not blackboard or file.sender.attempt == last]
    rank = {file: (not file.fault, file.worked, file.is_ipynb, not file.sender.receipt) for file in best}
    best = [file for file in best if rank[file] == max(rank.values())]
    best = [file for file in best if file.sender.attempt == max(other.sender.attempt for other in best)]
    newest = max(file.entry.saved for file in best)
    best = [file for file in best if newest - file.entry.saved < SAME_TIME]
    chosen = max(best, key=lambda file: (_copy_number(file), file.entry.saved, file.entry.path))

    notes = []
    others = [file for file in rivals if file is not chosen and (file.is_ipynb or not file.fault)]
    if others:
        # Only the LMS's own order is sure.
        doubt = any(
            file.worked and file.digest != chosen.digest and file.sender.attempt >= chosen.sender.attempt
            for file in others
        )
        notes.append(Note(f"Of {len(others) + 1} notebooks, {_shown(chosen)} was taken as the last.", doubt))
    for file in others:
        if file.fault:
            notes.append(Note(f"{_shown(file)} {file.fault}.", file.sender.attempt >= chosen.sender.attempt))
        elif chosen.fault:
            notes.append(Note(f"An earlier attempt, {_shown(file)}, can be read.", urgent=True))
    return chosen, notes


def _copy_number(file: Handed) -> int:
    found = COPY_NUMBER.search(file.sender.file)
    return int(found[1] or found[2]) if found else 0


def _remarks(file: Handed, theirs: list[Handed], lesson: str) -> list[Note]:
    notes = [Note("Late, by the LMS's flag.")] * file.sender.late
    if file.fault:
        return notes
    if file.sender.file != f"{lesson}.ipynb":
        notes.append(Note(f"{_shown(file)} was recognised by its content."))
    if not file.worked:
        notes.append(Note("It is the lesson as it was handed out, with nothing added.", urgent=True))
    for other in file.other_lessons:
        notes.append(Note(f"It also has exercises of {other}, which were not graded from it.", urgent=True))
    extras = [other for other in theirs if other.fault and not other.is_ipynb and not other.sender.receipt]
    if extras:
        listed = ", ".join(map(_shown, extras[:3])) + (f" and {len(extras) - 3} more" if extras[3:] else "")
        notes.append(Note(f"Only the notebook was used, not {listed}."))
    return notes

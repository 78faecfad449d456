"""Add lessons to a classroom, update them, and take them out. No mark moves without the instructor's word."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4
from sqlalchemy.exc import DatabaseError

from course.classroom.editing import refresh
from course.classroom.marks import Marks
from course.classroom.migration import migrate
from course.classroom.releasing import release, start_gradebook
from course.classroom.settings import Settings, edition, masters, place, read_master, with_points
from course.notebooks.files import GLOSSARY, back_up, graded, require_solutions, untouched, write
from course.notebooks.term import set_term, term_of
from course.record import standing, upkeep
from course.record.term_file import number_of, read_term
from course.terminal import Refusal
from helpers.setting import LESSONS, SOLUTIONS

Agree = Callable[[list[str]], bool]  # is shown the marks that would move


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # their update would move marks, or drop them
    notes: list[str] = field(default_factory=list)


def _never(moves: list[str]) -> bool:
    return False


def make_classroom(folder: Path, offered: list[Path] | None = None) -> list[str]:
    """Add each lesson that the folder lacks, and return their names. The course's newer masters aren't taken."""
    folder = folder.expanduser().resolve()
    offered = on_offer(folder) if offered is None else offered
    return update(folder, [path for path in offered if not place(folder, "source", path.stem).exists()]).added


def on_offer(classroom: Path) -> list[Path]:
    """The course's masters that this classroom takes."""
    require_solutions(SOLUTIONS)
    term, known = read_term(classroom), {number_of(path.stem): path for path in graded(SOLUTIONS)}
    if unknown := set(term.lessons) - {*known, *map(number_of, masters(classroom))}:
        raise Refusal(f"{term.at('lessons')}: the course has no lesson {min(unknown)}.")
    return [path for number, path in known.items() if number in (term.lessons or known)]


def update(classroom: Path, offered: list[Path], agree: Agree = _never) -> Changes:
    """Take the offered masters, and release every lesson whose master has changed since its release."""
    changes = Changes(notes=migrate(classroom))
    settings, own = Settings.read(classroom), masters(classroom)
    wanted, points = dict(own), read_term(classroom).points
    for path in offered:
        master, stem = with_points(read_master(path), points), path.stem
        if _takes(stem, master, own.get(stem), settings, changes.notes):
            set_term(master, stem in own and term_of(own[stem]) or settings.term)
            wanted[stem] = master

    with _marks_of(classroom) as marks:
        due = {stem: wanted[stem] for stem in sorted(wanted) if _due(stem, wanted[stem], settings, marks)}
        changes.held = _held(due, marks, agree, changes.notes)
        for stem in changes.held:  # it stays as it is, and that may still need releasing
            del due[stem]
            kept = own.get(stem)
            if kept and _due(stem, kept, settings, marks) and not _held({stem: kept}, marks, _never, []):
                due[stem] = kept
        changes.added = [stem for stem in due if stem not in marks.entered]
        retested = {stem: marks.retested(stem, due[stem]) for stem in due if marks.handed_in(stem)}
    if retested:
        changes.notes.append(f"The gradebook as it was is {back_up(classroom / 'gradebook.db', classroom)}")

    try:
        for stem, master in due.items():
            replaced = master is not own.get(stem)
            if stem not in changes.added and (
                replaced or settings.released.get(stem, "") not in ("", edition(master))
            ):
                changes.updated.append(stem)
            _install(classroom, stem, master if replaced else None, settings)
        settings.save(classroom)
        for stem in wanted.keys() - changes.held:  # for students who fetch a lesson from nbgrader's exchange
            write(place(classroom, "release", stem).with_name(GLOSSARY), (LESSONS / GLOSSARY).read_bytes())
    finally:  # if one lesson fails, the marks of those before it must still follow their new points
        if retested:
            changes.notes += refresh(classroom, "the classroom was updated")
    changes.notes += [
        f"{stem} has new tests for {', '.join(tests)}. Recorded results stand, until `course grade --force`."
        for stem, tests in retested.items()
        if tests
    ]
    return changes


@contextmanager
def _marks_of(classroom: Path) -> Iterator[Marks]:
    """The gradebook, made if there is none, and with its record in today's format."""
    (classroom / "submitted").mkdir(exist_ok=True)
    try:
        start_gradebook(classroom)
        with Marks(classroom) as marks:
            with upkeep.up_to_date(classroom):
                pass
            yield marks
    except (sqlite3.DatabaseError, DatabaseError) as error:
        cause = getattr(error, "orig", error)
        raise Refusal(f"{classroom / 'gradebook.db'} can't be used: {cause}. No mark has changed.") from error


def _install(classroom: Path, stem: str, master: NotebookNode | None, settings: Settings) -> None:
    """Release a lesson, from a new master if there is one."""
    source = place(classroom, "source", stem)
    if master:
        if source.exists():
            back_up(source, classroom)
        write(source, v4.writes(master) + "\n")
        settings.origins[stem] = edition(master)
    release(classroom, stem)
    settings.released[stem] = edition(master or read_master(source))
    settings.save(classroom)


def _takes(
    stem: str, offered: NotebookNode, own: NotebookNode | None, settings: Settings, notes: list[str]
) -> bool:
    """Whether the course's master replaces the classroom's. One that the instructor has edited stays."""
    if own is None:
        return True
    origin = settings.origins.get(stem)
    if edition(offered) in (origin, edition(own)):
        settings.origins[stem] = edition(offered)
        return False
    if edition(own) != origin:
        notes.append(
            f"The course or term.yaml has changed {stem}, but you have edited it in source/, so yours stays. "
            f"To take the course's, move source/{stem} out of the classroom, and run this again."
        )
    return edition(own) == origin


def _due(stem: str, master: NotebookNode, settings: Settings, marks: Marks) -> bool:
    released = place(marks.classroom, "release", stem)
    if stem not in marks.entered or not place(marks.classroom, "source", stem).exists():
        return True
    if settings.released.get(stem) != edition(master) or not released.exists() or not untouched(released):
        return True
    return term_of(read_master(released)) != term_of(master)


def _held(due: dict[str, NotebookNode], marks: Marks, agree: Agree, notes: list[str]) -> list[str]:
    dropping, moving, lines = [], [], []
    for stem, master in due.items():
        if dropped := marks.dropped(stem, master):
            dropping.append(stem)
            notes.append(f"{stem} would lose the marks of {', '.join(dropped)}. Keep each, with 0 points.")
        elif moves := marks.moving(stem, master):
            moving.append(stem)
            lines += [stem, *(f"  {move}" for move in moves)]
    return dropping if not moving or agree(lines) else sorted(dropping + moving)


def choose(classroom: Path, numbers: list[str]) -> list[str]:
    """Take out every lesson but these, if any are given. Returns those taken out."""
    others = [stem for stem in masters(classroom) if numbers and number_of(stem) not in numbers]
    if others:
        with _marks_of(classroom) as marks:
            worked = {submission.lesson for submission in standing.submissions(classroom)}
            if kept := [
                stem for stem in others if stem in worked or any(classroom.glob(f"submitted/*/{stem}"))
            ]:
                raise Refusal(f"Work has been handed in for {', '.join(kept)}. Keep it among the lessons.")
            for stem in others:
                back_up(place(classroom, "source", stem), classroom)
                if stem in marks.entered:
                    marks.remove_assignment(stem)
                shutil.rmtree(classroom / "release" / stem, ignore_errors=True)
                place(classroom, "source", stem).unlink()
                with suppress(OSError):  # the instructor has other files there
                    (classroom / "source" / stem).rmdir()
    return others


def name_term(classroom: Path, term: str) -> None:
    """Write the term into each master that has one. The next `update` releases them."""
    settings = Settings.read(classroom)
    for stem, master in masters(classroom).items():
        if term_of(master) not in (None, term):
            set_term(master, term)
            write(place(classroom, "source", stem), v4.writes(master) + "\n")
    settings.term = term
    settings.save(classroom)

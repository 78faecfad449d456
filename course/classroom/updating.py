"""Add lessons to a classroom, update them, and take them out. No mark moves without the instructor's word."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, v4

from course.classroom.marks import Marks
from course.classroom.migration import migrate
from course.classroom.releasing import release, start_gradebook
from course.classroom.settings import Settings, edition, masters, place, read_master
from course.notebooks.files import back_up, graded, require_solutions, untouched, write
from course.notebooks.term import set_term, term_of
from course.record import standing
from course.terminal import Refusal
from helpers.setting import SOLUTIONS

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
    offered = on_offer(Settings.read(folder)) if offered is None else offered
    return update(folder, [path for path in offered if not place(folder, "source", path.stem).exists()]).added


def on_offer(settings: Settings) -> list[Path]:
    """The course's masters that this classroom takes."""
    require_solutions(SOLUTIONS)
    return [path for path in graded(SOLUTIONS) if path.stem in (settings.lessons or [path.stem])]


def update(classroom: Path, offered: list[Path], agree: Agree = _never) -> Changes:
    """Take the offered masters, and release every lesson whose master has changed since its release."""
    changes = Changes(notes=migrate(classroom))
    (classroom / "submitted").mkdir(exist_ok=True)
    start_gradebook(classroom)
    settings, own = Settings.read(classroom), masters(classroom)
    theirs = {path.stem: read_master(path) for path in offered}
    wanted = own | {
        stem: master
        for stem, master in theirs.items()
        if _takes(stem, master, own.get(stem), settings, changes.notes)
    }
    with Marks(classroom) as marks:
        for stem, master in wanted.items():
            if master is not own.get(stem):
                set_term(master, term_of(own[stem]) or settings.term if stem in own else settings.term)
        due = {stem: wanted[stem] for stem in sorted(wanted) if _due(stem, wanted[stem], settings, marks)}
        changes.held = _held(due, marks, agree, changes.notes)
        for stem in changes.held:  # it stays as it is, and that may still need releasing
            del due[stem]
            kept = own.get(stem)
            if kept and _due(stem, kept, settings, marks) and not _held({stem: kept}, marks, _never, []):
                due[stem] = kept
        if with_marks := [stem for stem in due if marks.handed_in(stem)]:
            changes.notes.append(
                f"The gradebook as it was is {back_up(classroom / 'gradebook.db', classroom)}"
            )
        for stem in with_marks:
            if retested := marks.retested(stem, due[stem]):
                changes.notes.append(
                    f"{stem} has new tests for {', '.join(retested)}. Recorded results stand, unless you "
                    "run `course grade --force`."
                )
    for stem, master in due.items():
        source = place(classroom, "source", stem)
        if master is not own.get(stem):
            if source.exists():
                back_up(source, classroom)
            write(source, v4.writes(master) + "\n")
            settings.origins[stem] = edition(master)
        if stem in with_marks:
            with Marks(classroom) as marks:
                marks.rescore(stem, master)
        is_new = stem not in marks.entered
        release(classroom, stem)
        if (
            is_new
            or master is not own.get(stem)
            or settings.released.get(stem) not in (None, edition(master))
        ):
            (changes.added if is_new else changes.updated).append(stem)
        settings.released[stem] = edition(master)
        settings.save(classroom)
    settings.save(classroom)
    return changes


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
            f"{stem} has changed in the course, but you have edited it in source/, so yours stays. "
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


def choose(classroom: Path, stems: list[str]) -> list[str]:
    """From now on the classroom has these lessons only, or with none, all. Returns those taken out."""
    settings = Settings.read(classroom)
    others = [stem for stem in masters(classroom) if stem not in (stems or [stem])]
    if others:
        start_gradebook(classroom)
        with Marks(classroom) as marks:
            worked = {submission.lesson for submission in standing.submissions(classroom)}
            if kept := [
                stem for stem in others if stem in worked or any(classroom.glob(f"submitted/*/{stem}"))
            ]:
                raise Refusal(f"Work has been handed in for {', '.join(kept)}. Name it in --lessons too.")
            for stem in others:
                back_up(place(classroom, "source", stem), classroom)
                if stem in marks.entered:
                    marks.remove_assignment(stem)
                shutil.rmtree(classroom / "release" / stem, ignore_errors=True)
                place(classroom, "source", stem).unlink()
                with suppress(OSError):  # the instructor has other files there
                    (classroom / "source" / stem).rmdir()
    settings.lessons = stems
    settings.save(classroom)
    return others


def refuse_another_term(classroom: Path, term: str) -> None:
    """Work that was graded on one term's cases would be wrong on another's."""
    for stem, master in masters(classroom).items():
        if term_of(master) not in (None, term) and any(classroom.glob(f"autograded/*/{stem}")):
            raise Refusal(f"{stem} has been graded under another term, so this class must keep that one.")


def name_term(classroom: Path, term: str) -> None:
    """Write the term into each master that has one. The next `update` releases them."""
    settings = Settings.read(classroom)
    for stem, master in masters(classroom).items():
        if term_of(master) not in (None, term):
            set_term(master, term)
            write(place(classroom, "source", stem), v4.writes(master) + "\n")
    settings.term = term
    settings.save(classroom)

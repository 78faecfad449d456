"""Share out what awaits a person. Dealing again adds the new work, and leaves the rest with its markers."""

import random
import secrets
from collections import Counter, defaultdict
from dataclasses import dataclass

from course.marking.ledger import Ledger, Question
from course.marking.memos import Cells, cells_of, pieces_of_work, reviews, source_of
from course.marking.rubric import rubric_for
from course.notebooks.outcomes import FOR_A_PERSON, OLDER_COPY, exercise_of
from course.notebooks.rebuild import MISSING
from course.record import sheets
from course.record.copies import in_nbgrader
from course.record.facts import Seat
from course.record.standing import Mark, standing


@dataclass
class Paper:
    """One piece of work, with all that is asked about it."""

    seats: list[Seat]
    cells: Cells
    questions: dict[str, Question]  # by label
    marks: dict[str, Mark]  # by label
    markers: list[str]
    shared: bool
    done: bool


@dataclass
class Deal:
    papers: list[Paper]
    moved: int  # to another marker, before they were marked
    never_set: int  # marks for an exercise that the student's copy lacked, so there is nothing to read


def deal(ledger: Ledger, lesson: str, team: list[str], shared: int) -> Deal:
    papers, never_set = _papers(ledger, lesson)
    before = [set(paper.markers) for paper in papers]
    known = {marker for markers in before for marker in markers}
    # A memo that nobody has yet comes first, and a blank one last: all would agree on it.
    memos = [paper for paper in papers if any(mark.manual for mark in paper.marks.values())]
    free = [paper for paper in memos if not paper.shared and not paper.done]
    free.sort(key=lambda paper: (not reviews(paper.cells), bool(paper.markers), random.random()))
    for paper in free[: max(0, shared - sum(paper.shared for paper in papers)) * (len(team) > 1)]:
        paper.shared = True

    own = sorted((paper for paper in papers if not paper.shared), key=lambda paper: not paper.done)
    theirs = sum(not paper.done or bool(set(paper.markers) & set(team)) for paper in own)
    most = (
        theirs // len(team) if set(team) - known else theirs
    )  # only a new marker takes work from the others
    load = Counter(dict.fromkeys(team, 0))
    for paper in own:
        if not paper.done:
            paper.markers = [marker for marker in paper.markers if marker in team and load[marker] < most]
        load.update(paper.markers)
    for had, paper in zip(before, papers, strict=True):
        if paper.shared:
            paper.markers = list(team)
        elif not paper.markers:
            paper.markers = [min(team, key=lambda marker: (load[marker], marker not in had))]
            load.update(paper.markers)
        for label, question in paper.questions.items():
            question.markers, question.shared = paper.markers, paper.shared
            ledger.questions[label] = question
    moved = sum(
        bool(had - set(paper.markers)) and not paper.shared for had, paper in zip(before, papers, strict=True)
    )
    return Deal(papers, moved, never_set)


def _papers(ledger: Ledger, lesson: str) -> tuple[list[Paper], int]:
    record, latest = ledger.record, ledger.latest()
    release = cells_of(record.classroom / "release" / lesson / f"{lesson}.ipynb")
    names = list(sheets.points(record.db)[lesson])
    marks = {one.student: one.marks for one in standing(record) if one.lesson == lesson}
    asked: dict[str, dict[str, str]] = defaultdict(dict)  # labels, by student and cell
    for label, question in ledger.questions.items():
        for seat in ledger.current(question) if question.lesson == lesson else []:
            asked[seat.student][question.cell] = label

    papers, never_set = [], 0
    for seats in pieces_of_work(record, lesson):
        student = seats[0].student
        cells = cells_of(in_nbgrader(record.classroom, "autograded", student, lesson))
        paper = Paper(seats, cells, {}, {}, [], shared=False, done=True)
        for cell, mark in zip(names, marks[student], strict=True):
            label, waiting = asked[student].get(cell, ""), mark.score is None or mark.review
            if not (latest.get(label) or waiting and (mark.manual or mark.outcome.verdict == FOR_A_PERSON)):
                continue
            if mark.outcome.diagnosis == OLDER_COPY and source_of(cells, answer_to(cell)) in ("", MISSING):
                never_set += 1
                continue
            while not label or label not in asked[student].values() and label in ledger.questions:
                label = secrets.token_hex(3)
            question = ledger.questions.get(label) or Question(
                lesson, cell, [], ledger.answer(seats[0], cell)
            )
            question.attempts = sorted({*question.attempts, *(seat.attempt for seat in seats)})
            question.rubric = {name: len(levels) - 1 for name, levels in rubric_for(cell, release)[1].items()}
            ledger.questions[label] = paper.questions[label] = question
            paper.marks[label] = mark
            paper.markers, paper.shared = paper.markers or question.markers, paper.shared or question.shared
            paper.done &= bool(latest.get(label))
        papers += [paper] * bool(paper.questions)
    return sorted(papers, key=lambda paper: min(paper.questions)), never_set


def answer_to(cell: str) -> str:
    """The cell that a mark is for, which is also where nbgrader keeps its comment."""
    return cell if cell.startswith("manual-") else f"answer-{exercise_of(cell).replace('.', '-')}"

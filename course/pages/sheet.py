"""A marker's page: their share of a lesson's memos, with nothing that says whose each is."""

import base64
import hashlib
from pathlib import Path

from markupsafe import Markup

from course.lms.names import words
from course.marking.anonymous import hider
from course.marking.dealing import Paper, answer_to
from course.marking.ledger import Ledger
from course.marking.memos import cells_of, reviews, source_of
from course.marking.returns import KIND
from course.marking.rubric import rubric_for
from course.pages.notebooks import titles
from course.pages.rendering import render


def sheet_page(ledger: Ledger, lesson: str, marker: str, papers: list[Paper]) -> str:
    record, latest = ledger.record, ledger.latest()
    release = cells_of(record.classroom / "release" / lesson / f"{lesson}.ipynb")
    ordinary = set(words(" ".join("".join(cell["source"]) for cell in release.values())))
    shown, imported = [], {}
    for paper in (paper for paper in papers if marker in paper.markers):
        questions, typed = [], {}
        for label, question in paper.questions.items():
            cell = answer_to(question.cell)
            questions.append(
                (label, paper.marks[label], *rubric_for(question.cell, release), cell in release)
            )
            typed[cell] = source_of(paper.cells, cell)
            if verdict := latest[label].get(marker):
                imported[label] = {"levels": verdict.levels, "comment": verdict.comment, "time": verdict.time}
        if not any(typed.values()):  # these checks are of the memo
            typed = {name: source_of(paper.cells, name) for name in release if name.startswith("manual-")}
        student_id = record.results[record.attempts[paper.seats[0].attempt].notebook].marked_id
        shown.append(
            {
                "hide": hider([record.people[seat.student] for seat in paper.seats], student_id, ordinary),
                "reviews": reviews(paper.cells),
                "typed": list(filter(None, typed.values())),
                "questions": sorted(questions, key=lambda question: not question[1].manual),
            }
        )
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return render(
        "sheet.html",
        titles=titles(record.classroom, lesson),
        papers=shown,
        about={"kind": KIND, "lesson": lesson, "marker": marker, "marks": imported},
        labels=[label for label, question in ledger.questions.items() if question.lesson == lesson],
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )

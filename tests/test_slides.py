"""`course slides`: a deck for each lesson, which gives nothing away, works offline and prints."""

import html
import re

import nbformat
import pytest

from course.cli import main
from course.notebooks.files import graded
from helpers.exercises.tasks import QuickCheck, tasks_of
from helpers.setting import LESSONS, SOLUTIONS
from tests.browser import chromium

MASTERS = graded(SOLUTIONS)


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    assert main(["slides", str(folder)]) == 0
    return folder


def slides_of(decks, master):
    page = (decks / f"{master.stem}.html").read_text(encoding="utf-8")
    return re.findall(r'<section class="(\w+)">(.*?)<aside class="notes">(.*?)</aside>', page, re.DOTALL)


def squeezed(text):
    return re.sub(r"\W", "", text)


@pytest.mark.parametrize("master", MASTERS, ids=lambda path: path.stem)
def test_a_deck_has_figures_with_notes_and_votes_whose_answers_are_only_in_the_notes(decks, master):
    slides = slides_of(decks, master)
    figures = [notes for kind, _, notes in slides if kind == "figure"]
    assert slides[0][0] == "title" and figures and all(len(notes) > 30 for notes in figures)
    questions = {task.id: task for task in tasks_of(int(master.stem[:2])) if isinstance(task, QuickCheck)}
    votes = [(shown, notes) for kind, shown, notes in slides if kind == "vote"]
    assert votes
    for shown, notes in votes:
        question = questions[re.search(r"Quick check (\d+\.\w)", shown)[1]]
        assert shown.count("<li>") >= len(question.options) and "The answer is" not in shown
        assert f"The answer is {question.right}." in notes


@pytest.mark.parametrize("master", MASTERS, ids=lambda path: path.stem)
def test_a_deck_holds_no_answer_nor_anything_that_an_answer_shows(decks, master):
    page = "".join(map("".join, slides_of(decks, master)))
    words = squeezed(html.unescape(re.sub(r"<[^>]*>", "", page)))
    handed_out = squeezed("".join(cell.source for cell in nbformat.read(LESSONS / master.name, 4).cells))
    answers = [c for c in nbformat.read(master, 4).cells if c.id.startswith(("answer", "manual", "test"))]
    regions = [part for cell in answers for part in re.findall(r"BEGIN .*?\n(.*?)### END", cell.source, re.S)]
    secrets = [line for part in regions for line in map(squeezed, part.splitlines()) if len(line) > 25]
    assert secrets and [line for line in secrets if line in words and line not in handed_out] == []
    shown = [output.get("data", {}) for cell in answers for output in cell.outputs]
    assert not any(data["image/png"] in page for data in shown if "image/png" in data)


@pytest.mark.parametrize("master", MASTERS, ids=lambda path: path.stem)
def test_a_lesson_with_a_memo_shows_each_level_of_its_rubric(decks, master):
    has_memo = any(cell.id.startswith("manual") for cell in nbformat.read(master, 4).cells)
    levels = [shown.count("<li>") for kind, shown, _ in slides_of(decks, master) if kind == "rubric"]
    assert levels == [3, 3, 3] * has_memo


def test_it_never_replaces_a_file_that_is_not_a_deck(tmp_path):
    (own := tmp_path / f"{MASTERS[-1].stem}.html").write_text("my own lecture")
    assert main(["slides", str(tmp_path)]) == 2
    assert list(tmp_path.iterdir()) == [own] and own.read_text() == "my own lecture"


@pytest.mark.extended
def test_every_slide_fits_and_prints_on_one_page_with_no_network(decks):
    too_big = """[...document.querySelectorAll('.slides section')].flatMap((slide, number) =>
        slide.scrollHeight > 760 || slide.scrollWidth > 1290 ? [number + 1] : [])"""
    with chromium() as page:
        for master in MASTERS:
            page.goto((decks / f"{master.stem}.html").as_uri() + "?print-pdf")
            page.wait_for_selector(".pdf-page")
            assert (master.stem, page.evaluate(too_big)) == (master.stem, [])
            pdf = page.pdf(prefer_css_page_size=True)
            assert len(re.findall(rb"/Type /Page\b", pdf)) == len(slides_of(decks, master))
        page.goto((decks / f"{MASTERS[0].stem}.html").as_uri())
        page.wait_for_selector(".reveal.ready")
        with page.expect_popup() as notes:
            page.keyboard.press("s")
        notes.value.wait_for_function(
            "document.querySelector('.speaker-controls-notes .value').innerText > ''"
        )
        assert page.elsewhere == []

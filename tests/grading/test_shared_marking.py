"""Memos go out on markers' pages, and their marks come back."""

import json
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from course.lms.sender import CANVAS, Claim
from course.marking.anonymous import hider
from course.marking.memos import cells_of, reviews, reviews_in
from course.marking.rubric import rubric_for
from course.notebooks.files import graded
from course.notebooks.outcomes import FOR_A_PERSON, NOT_CHECKED, OLDER_COPY, Outcome
from course.record.facts import Person
from helpers.setting import SOLUTIONS
from tests.grading.classes import MEMO, TINY, course, download, grade, grades, mark, page_of, scores
from tests.grading.markers import hand_in, label_of, memo_marks, papers, report, saved, send, sheet
from tests.grading.test_people import moodle, worksheet

pytestmark = pytest.mark.usefixtures("no_kernels")


@pytest.fixture
def one(school, classroom):
    """The label of Jo's memo, which both Ana and Bo have."""
    hand_in(school, classroom, {"jo": "Ship it."})
    course(classroom, "sheets", 92, "Ana", "Bo")
    return label_of(classroom, "Bo", "Ship it.")


def test_each_memo_goes_to_one_marker_and_a_few_to_all_and_later_work_moves_none(school, classroom):
    def dealt(*team):
        return {marker: set(papers(classroom, marker)) for marker in team}

    hand_in(school, classroom, {f"s{n}": f"Plan {n}." for n in range(14)})
    course(classroom, "sheets", 92, "Ana", "Bo", "--shared", 2)
    first = dealt("Ana", "Bo")
    assert (len(first["Ana"]), len(first["Bo"]), len(first["Ana"] & first["Bo"])) == (8, 8, 2)

    hand_in(school, classroom, {"late": "A late plan."}, day=2)
    course(classroom, "sheets", 92)
    second = dealt("Ana", "Bo")
    assert all(first[marker] <= second[marker] for marker in first)
    assert sum(map(len, second.values())) == 17

    done = min(second["Bo"] - second["Ana"])
    send(classroom, "Bo", {done: "222"})
    assert "went to another marker" in course(classroom, "sheets", 92, "ana,Cy", "Di")
    counts = Counter(label for labels in dealt("Ana", "Cy", "Di").values() for label in labels)
    assert sorted(counts.values()) == [1] * 12 + [3] * 2 and done not in counts
    assert {len(labels) for labels in dealt("Ana", "Cy", "Di").values()} == {6}


def test_a_mark_and_its_reasons_reach_the_student_and_a_second_import_changes_nothing(classroom, one):
    file = saved(classroom, "Ana", {one: "210"}, comment="Name <b>who</b> pays.")
    assert course(classroom, "marks", file).split("\n\n") == [
        "Ana-1.json, from Ana: 1 new.",
        "92_memo: Ana 1 of 1, Bo 0 of 1.\n",
    ]
    assert memo_marks(classroom) == {"jo": "3"} and grades(classroom, MEMO)["jo"]["status"] == "graded"
    page = page_of(classroom, "jo")
    assert "Reasoning 2 of 2. Who pays 1 of 2. Clarity 0 of 2.\nName <b>who</b> pays." in page
    assert "0 new; 1 taken in before" in course(classroom, "marks", file.parent)
    assert page_of(classroom, "jo") == page


@pytest.mark.parametrize("order", [1, -1])
def test_a_markers_later_word_wins_whichever_file_comes_first(classroom, one, order):
    files = [
        saved(classroom, "Ana", {one: "111"}, "First.", 1),
        saved(classroom, "Ana", {one: "221"}, "Then.", 2),
    ]
    said = [course(classroom, "marks", file) for file in files[::order]][-1]
    assert ("Ana gave 3, and now 5" if order == 1 else "1 older than their marks") in said
    assert memo_marks(classroom) == {"jo": "5"}
    assert "Then." in page_of(classroom, "jo") and "First." not in page_of(classroom, "jo")


@pytest.mark.parametrize(
    ("use", "score", "comments"), [("bo", "6", ["Fine."]), ("mean", "4.5", ["Thin.", "Fine."])]
)
def test_two_marks_that_differ_wait_for_the_instructor(classroom, one, use, score, comments):
    send(classroom, "Ana", {one: "111"}, comment="Thin.")
    said = send(classroom, "Bo", {one: "222"}, comment="Fine.")
    assert "Ana 3, Bo 6. It stays blank." in said and "6 -> 3 so far" in said
    assert memo_marks(classroom) == {"jo": ""} and "Thin." not in page_of(classroom, "jo")
    assert "Ana 3, Bo 6" in report(classroom).get_text()
    assert "Nothing was changed" in course(classroom, "marks", "--use", "Cy", status=2)

    course(classroom, "marks", "--use", use, "--memo", one)
    assert "differ" not in course(classroom, "marks", classroom.parent / "returned")
    assert memo_marks(classroom) == {"jo": score}
    assert [text for text in ("Thin.", "Fine.") if text in page_of(classroom, "jo")] == comments


def test_no_file_overwrites_what_was_typed_in_formgrader(classroom, one):
    mark(classroom, "jo", "manual-92-m", 1, "See me.")
    assert "Ana 6. Your 1 stands." in send(classroom, "Ana", {one: "222"}, comment="Fine.")
    assert memo_marks(classroom) == {"jo": "1"} and "Fine." not in page_of(classroom, "jo")
    course(classroom, "marks", "--use", "mine")
    assert "differ" not in course(classroom, "marks") and memo_marks(classroom) == {"jo": "1"}

    course(classroom, "marks", "--use", "Ana", "--memo", one)
    assert memo_marks(classroom) == {"jo": "6"}
    assert "See me." in page_of(classroom, "jo") and "Fine." in page_of(classroom, "jo")

    mark(classroom, "jo", "manual-92-m", 5)  # she has seen Ana's mark, so this settles it
    assert "differ" not in course(classroom, "marks", classroom.parent / "returned")
    assert "Your 5 stands" in send(classroom, "Ana", {one: "220"}, time=2)
    assert memo_marks(classroom) == {"jo": "5"}


def test_a_stale_pages_mark_is_kept_for_the_answer_that_it_was_about(school, classroom, one):
    hand_in(school, classroom, {"jo": "Hold it."}, day=2)
    assert "Kept but not entered" in send(classroom, "Ana", {one: "222"})
    assert memo_marks(classroom) == {"jo": ""}
    course(classroom, "sheets", 92)
    assert "Kept but" not in send(classroom, "Ana", {label_of(classroom, "Ana", "Hold it."): "100"}, time=2)
    assert memo_marks(classroom) == {"jo": "1"}

    first = next(line for line in course(classroom, "attempts", "jo").splitlines() if "1.zip" in line)
    course(classroom, "attempts", "jo", "--pick", next(word for word in first.split() if len(word) == 6))
    course(classroom, "marks")
    assert memo_marks(classroom) == {"jo": "6"}


def test_a_page_still_serves_when_only_the_code_was_handed_in_again(school, classroom, one, tmp_path):
    grade(download(tmp_path, "b.zip", {"jo/a.ipynb": school.scoring(1, MEMO)}, day=2), classroom)
    send(classroom, "Ana", {one: "221"})
    assert (scores(classroom, MEMO), memo_marks(classroom)) == ({"jo": "1"}, {"jo": "5"})


def test_an_unfinished_or_impossible_mark_is_named_and_never_entered(classroom, one):
    assert f"unfinished, and left out ({one})" in send(classroom, "Ana", {one: "22"})
    assert "doesn't fit the lesson's rubric" in send(classroom, "Ana", {one: "292"})
    assert memo_marks(classroom) == {"jo": ""}


def test_one_wrong_file_stops_the_import_and_says_what_it_is(classroom, one, tmp_path):
    good = saved(classroom, "Ana", {one: "222"})
    (tmp_path / "cut.json").write_bytes(good.read_bytes()[:-9])
    (tmp_path / "odd.json").write_text(good.read_text().replace('"time": 1', '"time": "noon"'))
    wrong = {
        sheet(classroom, "Bo"): "is the page, not its marks",
        tmp_path / "cut.json": "damaged",
        tmp_path / "odd.json": "damaged",
        saved(classroom, "Bo", {"abcdef": "111"}): "another class's or term's",
    }
    for path, words in wrong.items():
        assert words in course(classroom, "marks", good, path, status=2)
    assert "Ana 0 of 1" in course(classroom, "marks")
    (tmp_path / "notepad.json").write_text(json.dumps(json.loads(good.read_text()), indent=2), "utf-16")
    assert "1 new" in course(classroom, "marks", tmp_path / "notepad.json")


@pytest.mark.parametrize("team", [[], ["Ana", "ana"], ["../Ana"], ["Mean"]])
def test_markers_need_names_of_their_own(classroom, team):
    assert "course sheets:" in course(classroom, "sheets", 92, *team, status=2)


def test_the_marks_that_no_check_could_give_are_dealt_too(school, classroom, tmp_path, no_kernels):
    no_kernels["test-91-2"] = Outcome(FOR_A_PERSON, NOT_CHECKED, "Its form is an earlier one.")
    grade(download(tmp_path, "a.zip", {"jo/a.ipynb": school.scoring(3)}), classroom)
    no_kernels["test-91-2"] = Outcome(FOR_A_PERSON, OLDER_COPY)
    older = school.scoring(3).without("answer-2", "test-2")
    grade(download(tmp_path, "b.zip", {"kim/a.ipynb": older}), classroom)
    assert "course decide 91" in course(classroom, "sheets", 91, "Ana")
    ((label, text),) = papers(classroom, "Ana", TINY).items()
    assert "Its form is an earlier one." in text and "return x**2" in text
    send(classroom, "Ana", {label: {"The answer": 1}}, comment="Right, in the old form.")
    assert scores(classroom) == {"jo": "3", "kim": ""} and "in the old form" in page_of(classroom, "jo")


def test_the_report_says_how_far_the_markers_agree(school, classroom):
    hand_in(school, classroom, {"jo": "Ship it.", "kim": "Hold it."})
    course(classroom, "sheets", 92, "Ana", "Bo", "Cy")
    labels = list(papers(classroom, "Ana"))
    for marker, levels in {"Ana": ["222", "221"], "Bo": ["222", "220"], "Cy": ["120", "200"]}.items():
        send(classroom, marker, dict(zip(labels, levels, strict=True)))
    page = report(classroom)  # the marks are 6, 6, 3 and 5, 4, 2
    text = " ".join(page.get_text().split())
    assert "1 of 6 pairs of marks are the same, and 2 are within a point. The mean gap is 2.0, of 6." in text
    assert "in 4 for Reasoning, in 4 for Who pays, in 2 for Clarity." in text
    assert [cell.text for cell in page.select('[data-label="Above the others"]')] == ["+1.8", "+1.0", "-2.8"]


def test_a_page_names_nobody_and_a_students_markup_stays_text(school, classroom, tmp_path):
    memo = "</pre><script>alert(1)</script> By ZOFIA Wrobel, 480112, zw@example.edu."
    files = {"Zofia Wróbel_480112_assignsubmission_file/zofia.ipynb": school.scoring(3, MEMO, memo)}
    grade(download(tmp_path, "a.zip", files), classroom)
    course(classroom, "sheets", 92, "Ana")
    page = sheet(classroom, "Ana").read_text(encoding="utf-8")
    assert [word for word in ("zofia", "wrobel", "wróbel", "480112", "zw@") if word in page.lower()] == []
    parsed = BeautifulSoup(page, "html.parser")
    assert len(parsed.select("script")) == 1 and "<script>alert(1)</script>" in parsed.pre.text


def test_hiding_a_name_leaves_ordinary_words_and_figures():
    will = Person([Claim(CANVAS, "21", "Will O'Neil")], "Will O'Neil", "21")
    hide = hider([will, Person([], "王芳", "wf")], "s-77", {"will", "the"})
    assert hide("It will miss by 21. Will O'Neil, S-77") == "It will miss by 21. [hidden], [hidden]"
    assert hide("O’Neil's plan, 我是王芳。") == "[hidden]'s plan, 我是[hidden]。"
    assert (
        hider([Person([], "Ana de Sá", "7")], "", set())("Sá: el plan de hoy") == "[hidden]: el plan de hoy"
    )
    assert hide('Memo(author="Billy", title="A")') == 'Memo(author="[hidden]", title="A")'


def test_only_the_text_of_a_display_is_kept():
    markup = (
        '<div class="memo-review"><td>x<p onclick="a()"><b>H.</b> 1 &lt; 2 <img src=x onerror=a()><i>so</i>'
    )
    (review,) = reviews_in([{"data": {"text/html": markup}}, {"data": {"text/html": "<p>memo-review</p>"}}])
    assert (review.facts, review.prose) == ([], [["H.", "1 < 2 so"]])


def test_every_hand_marked_lesson_shows_its_marker_the_true_facts_and_the_rubric_that_it_printed():
    masters = [cells_of(path) for path in graded(SOLUTIONS)]
    memos = [(name, cells) for cells in masters for name in cells if name.startswith("manual-")]
    assert len(memos) >= 3
    for name, cells in memos:
        (review,) = reviews(cells)
        assert review.facts[0][-1] == "The data say" and review.checklist
        assert "No program" not in str(review) and len(review.prose) >= 4
        rubric = rubric_for(name, cells)[1]
        assert (
            sum(len(levels) - 1 for levels in rubric.values())
            == cells[name]["metadata"]["nbgrader"]["points"]
        )
        printed = " ".join(
            " ".join("".join(cell["source"]) for cell in cells.values()).replace("**", "").split()
        )
        assert [level for levels in rubric.values() for level in levels if level not in printed] == [], name


def test_a_groups_memo_is_read_once_and_each_member_gets_its_mark(school, classroom, tmp_path):
    members = [(1, "Jo Silva", "a", "Blue"), (2, "Kim Li", "b", "Blue")]
    course(classroom, "roster", worksheet(tmp_path / "book.csv", *members))
    grade(download(tmp_path, "a.zip", {moodle("Blue", 2): school.scoring(3, MEMO)}), classroom)
    course(classroom, "sheets", 92, "Ana", "Bo")
    (label,) = papers(classroom, "Ana")
    send(classroom, "Ana", {label: "221"})
    assert list(memo_marks(classroom).values()) == ["5", "5"]
    send(classroom, "Bo", {label: "220"})
    assert list(memo_marks(classroom).values()) == ["", ""]

"""The term's file: its mistakes, deadlines, penalties, weights and points, and the final mark."""

import codecs
import json
import re
import shutil
import zipfile
from datetime import datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from course.classroom import updating
from course.cli import main
from course.commands import classroom as command
from course.record.term_file import TEMPLATE, Term, read_term, rewrite
from course.terminal import Refusal
from tests.grading.classes import MEMO, TINY, course, download, grade, grades, mark, page_of, table

pytestmark = pytest.mark.usefixtures("no_kernels")

LATE = """\
time zone: America/New_York
deadlines:
  91: 2027-03-01 23:59
late:
  percent a day: 10
  percent at most: 50
"""
CLASS_LIST = "Student,ID,SIS User ID,SIS Login ID,Section\n" + "".join(
    f'"{name}",{id},s{id},u{id},A\n' for id, name in enumerate(["Lee, Ann", "Li, Bo", "Wu, Cy"], 101)
)


def settings(classroom, text):
    (classroom / "term.yaml").write_text(text, encoding="utf-8")


def blackboard(school, **times):
    return {f"A_{who}_attempt_2027-{time}_x.ipynb": school.scoring(3) for who, time in times.items()}


def penalties(classroom):
    with Gradebook(f"sqlite:///{classroom / 'gradebook.db'}") as gradebook:
        return {
            one.student.id: one.late_submission_penalty for one in gradebook.notebook_submissions(TINY, TINY)
        }


def finals(classroom):
    return {row["student"]: row["final_percent"] for row in table(classroom / "final.csv")}


@pytest.fixture
def update(school, classroom, tmp_path, monkeypatch, capsys):
    """`course classroom`, in a course of the two tiny lessons."""
    (solutions := tmp_path / "solutions").mkdir()
    for stem in (TINY, MEMO):
        shutil.copy(school.template.parent / f"{stem}.ipynb", solutions)
    for module in (updating, command):
        monkeypatch.setattr(module, "SOLUTIONS", solutions)

    def run(*options, status=0):
        ended, said = main(["classroom", str(classroom), *options]), "".join(capsys.readouterr())
        assert ended == status, said
        return said

    return run


def test_the_file_as_made_sets_nothing_and_each_of_its_examples_works(classroom):
    assert (classroom / "term.yaml").read_text() == TEMPLATE and read_term(classroom) == Term()
    settings(classroom, re.sub(r"(?m)^#  ", "  ", TEMPLATE).replace("time zone:", "time zone: Asia/Tokyo"))
    term = read_term(classroom)
    assert (
        str(term.deadlines["01"]) == "2027-03-01 14:59:59+00:00"
        and term.extensions["Ana Silva"]["02"] is None
    )
    assert (term.daily, term.at_most, term.grace, term.points) == (10, 50, 15, {"10.m": 10})
    assert (term.weights, term.days_late) == ({"01": 5, "10": 20}, {"Ana Silva": {"01": 2}})


@pytest.mark.parametrize(
    "typed",
    [
        codecs.BOM_UTF8 + LATE.replace("\n", "\r\n").encode(),
        LATE.encode("utf-16"),
        LATE.replace("  ", "\t").encode(),
        LATE.replace(": ", ":\xa0").encode(),
        LATE.replace("time zone: America/New_York", "Timezone: america/new york").encode(),
        LATE.replace("91: 2027-03-01 23:59", "Lesson 91: 2027-3-1").replace(": 10", ": 10%").encode(),
        LATE.replace("91: 2027-03-01 23:59", "'91_tiny': \"2027-03-01T23:59\"  # Monday").encode(),
    ],
)
def test_it_is_read_as_people_save_and_type_it(tmp_path, typed):
    settings(tmp_path, LATE)
    clean = read_term(tmp_path)
    (tmp_path / "term.yaml").write_bytes(typed)
    assert read_term(tmp_path) == clean != Term()


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("America/New_York", "EST", 1, "not a time zone"),
        ("America/New_York", "", 3, "needs the `time zone`"),
        ("deadlines", "deadline", 2, "not one of"),
        ("2027-03-01", "01/03/2027", 3, "not a date"),
        ("2027-03-01", "2027-02-30", 3, "not a date"),
        ("23:59", "11:59 PM", 3, "not a date"),
        ("  91: ", "  91:", 3, "a space after each colon"),
        ("  91", "91", 3, "its indent"),
        ("  91", "  77", 3, "not among the lessons set"),
        ("late:", "  91: 2027-04-01\nlate:", 4, "also on line 3"),
        ("day: 10", "day: -10", 5, "not a number"),
        ("  percent at", "   percent at", 6, "indent"),
        ("  percent a day: 10\n", "", 5, "needs its `percent a day`"),
        ("late:", "weights:\n  91: 1\nlate:", 4, "give a weight to 92"),
        ("late:", "points:\n  91.7: 1\nlate:", 5, "no lesson set has"),
        ("late:", "points:\n  91.1: 4\nlate:", 5, "Run `course classroom`"),
        ("late:", "lessons: 91\nlate:", 4, "Run `course classroom`"),
        ("late:", "extensions:\n  Ann:\n  91: 2027-04-01\nlate:", 5, "indented further"),
    ],
)
def test_a_mistake_is_named_with_its_line_before_anything_is_graded(
    school, classroom, tmp_path, old, new, line, words
):
    settings(classroom, LATE.replace(old, new))
    said = course(
        classroom,
        "grade",
        download(tmp_path, "a.zip", {"ann/x.ipynb": school.scoring(3)}),
        "--no-isolation",
        status=2,
    )
    assert f"term.yaml, line {line}:" in said and words in said and not (classroom / "attempts").exists()


def test_penalties_follow_the_file_and_are_nbgraders_own(school, classroom, tmp_path):
    settings(classroom, LATE)
    times = blackboard(
        school, ann="03-01-23-59-59", bob="03-02-00-00-00", cyd="03-03-00-00-00", dee="04-01-00-00-00"
    )
    grade(download(tmp_path, "a.zip", times), classroom)
    assert penalties(classroom) == {"ann": None, "bob": 0.3, "cyd": 0.6, "dee": 1.5}
    assert "2.4 of 3" in page_of(classroom, "cyd") and "2 days late" in page_of(classroom, "cyd")
    assert "With a late penalty: 3" in (classroom / "report.html").read_text()

    settings(classroom, LATE + "  minutes of grace: 5\nextensions:\n  cyd:\n    91: 2027-03-04 23:59\n")
    assert "cyd, 91_tiny: 2.4 -> 3, since the term's late penalty" in grade(None, classroom)
    assert penalties(classroom) == {"ann": None, "bob": None, "cyd": None, "dee": 1.5}
    with Gradebook(f"sqlite:///{classroom / 'gradebook.db'}") as gradebook:
        ann, cyd, dee = (gradebook.find_submission(TINY, who) for who in ("ann", "cyd", "dee"))
        assert ann.duedate == ann.timestamp == datetime(2027, 3, 2, 4, 59, 59)
        assert (cyd.extension, cyd.total_seconds_late) == (timedelta(days=3), 0)
        dee.extension = timedelta(days=28)  # as `grant_extension` does
        gradebook.db.commit()
    assert "0 new or changed" in grade(classroom / "submitted", classroom)
    assert penalties(classroom)["dee"] == 0.6

    settings(classroom, "")
    grade(None, classroom)
    assert set(penalties(classroom).values()) == {None}
    with Gradebook(f"sqlite:///{classroom / 'gradebook.db'}") as gradebook:
        assert gradebook.find_submission(TINY, "cyd").duedate is None


def test_a_day_on_which_the_clocks_go_back_is_one_day(school, classroom, tmp_path):
    settings(classroom, LATE.replace("03-01", "11-06"))
    grade(download(tmp_path, "a.zip", blackboard(school, ann="11-07-23-50-00")), classroom)
    assert penalties(classroom) == {"ann": 0.3}


def test_with_no_time_no_penalty_is_guessed_and_export_follows_the_file(school, classroom, tmp_path):
    settings(classroom, LATE)
    files = {"leeann_LATE_101_1_x.ipynb": school.scoring(3), "libo_102_2_x.ipynb": school.scoring(3)}
    said = grade(download(tmp_path, "a.zip", files, day=20), classroom)
    assert "For 2, the download doesn't say when" in said and "flags it as late, but not by how much" in said
    assert penalties(classroom) == {"101": None, "102": None}

    book = tmp_path / "book.csv"
    book.write_text(re.sub("Section", "Section,Lesson 91 (7)", CLASS_LIST).replace(",A\n", ",A,\n"))
    for number, (text, exported) in enumerate([(LATE + "days late:\n  101:\n    91: 2\n", "2.4"), ("", "3")]):
        settings(classroom, text)
        course(classroom, "export", book, "--output", tmp_path / f"{number}.csv")
        assert [row["Lesson 91 (7)"] for row in table(tmp_path / f"{number}.csv")] == [exported, "3", ""]


def test_an_extension_for_nobody_keeps_a_penalty_from_being_final(school, classroom, tmp_path):
    settings(classroom, LATE + "extensions:\n  bbo:\n    91: 2027-03-09\n")
    said = grade(
        download(tmp_path, "a.zip", blackboard(school, ann="03-01-09-00-00", bob="03-05-09-00-00")), classroom
    )
    assert "term.yaml, line 8: No student has the id or name 'bbo'" in said
    assert [row["status"] for row in grades(classroom).values()] == ["graded", "needs marking"]


def test_the_final_mark_is_blank_until_every_part_has_a_mark(school, classroom, tmp_path):
    (tmp_path / "list.csv").write_text(CLASS_LIST)
    course(classroom, "roster", tmp_path / "list.csv")
    first = {"leeann_101_1_x.ipynb": school.scoring(2), "libo_102_2_x.ipynb": school.scoring(3)}
    grade(download(tmp_path, "a.zip", first), classroom)
    assert "Final mark" not in page_of(classroom, "101")
    grade(download(tmp_path, "b.zip", {"leeann_101_3_x.ipynb": school.scoring(3, MEMO)}), classroom)
    assert finals(classroom) == {"101": "", "102": "", "103": ""}
    mark(classroom, "101", "manual-92-m", 4)
    grade(None, classroom)
    assert finals(classroom) == {"101": "75", "102": "", "103": ""}  # 2 and 7, of 3 and 9

    weights = "weights:\n  91: 30\n  92: 70\n"
    settings(classroom, weights)
    grade(None, classroom)
    ann, bo, _ = table(classroom / "final.csv")
    assert (ann["final_percent"], ann["working"]) == (
        "74.44",
        "91: 2/3 x 30; 92: 7/9 x 70; in all 74.44 of 100",
    )
    assert (bo["final_percent"], bo[MEMO]) == ("", "") and "92: not handed in" in bo["working"]
    assert "74.44%" in page_of(classroom, "101") and "None yet" in page_of(classroom, "102")

    zero = weights + "missing work: zero\ntime zone: UTC\n"
    for more, marks in {
        "": ["30", "0"],
        "extensions:\n  Bo Li:\n    92: excused\n": ["100", "0"],
        "extensions:\n  Bo Li:\n    92: 2999-01-01\n": ["", "0"],
        "extensions:\n  Bob Lee:\n    92: excused\n": ["", ""],
    }.items():
        settings(classroom, zero + more)
        grade(None, classroom)
        assert list(finals(classroom).values())[1:] == marks

    settings(classroom, zero)
    grade(download(tmp_path, "c.zip", {"whoever_999_4_x.ipynb": school.scoring(3, MEMO)}), classroom)
    assert list(finals(classroom).values()) == ["74.44", "", ""]  # the held file may be either's


def test_points_are_changed_with_the_instructors_word_and_changed_back(school, classroom, tmp_path, update):
    grade(download(tmp_path, "a.zip", {"ann/x.ipynb": school.scoring(3)}), classroom)
    settings(classroom, "points:\n  91.2: 5\n")
    assert "2 out of 2 to 5 out of 5" in update(status=2)
    update("--yes")
    assert grades(classroom)["ann"]["auto_score"] == "6" and "Updated" not in update()
    settings(classroom, "")
    update("--yes")
    assert grades(classroom)["ann"]["auto_score"] == "3"


def test_lessons_are_chosen_in_the_file_or_by_the_option(classroom, update):
    update("--lessons", "91")
    assert (classroom / "term.yaml").read_text() == TEMPLATE.replace("lessons: all", "lessons: 91")
    settings(classroom, "lessons:\n  - 92\n# mine\n")
    update()
    assert [path.name for path in (classroom / "release").iterdir()] == [MEMO]
    rewrite(classroom, "lessons", "77")
    assert "line 1: the course has no lesson 77" in update(status=2)
    assert (classroom / "term.yaml").read_text() == "lessons: 77\n# mine\n"


def test_a_new_term_keeps_the_policy_and_drops_the_dates(school, classroom, tmp_path, update):
    settings(classroom, text := LATE + "extensions:\n  ann:\n    91: 2027-03-09\n")
    grade(download(tmp_path, "a.zip", blackboard(school, ann="03-01-09-00-00")), classroom)
    update("--term", "next")
    term = read_term(classroom)
    assert (term.daily, term.deadlines, term.extensions) == (10, {}, {}) and not (
        classroom / "final.csv"
    ).exists()
    assert (classroom / "terms/unnamed/term.yaml").read_text() == text


def test_the_handouts_map_has_the_term_and_no_student(classroom, tmp_path):
    settings(classroom, LATE + "weights:\n  91: 1\n  92: 3\nextensions:\n  Zuleika:\n    91: 2027-03-09\n")
    course(classroom, "handout", "--output", tmp_path / "handout.zip")
    with zipfile.ZipFile(tmp_path / "handout.zip") as handout:
        cells = json.loads(handout.read("explaining-models/lessons/00_welcome.ipynb"))["cells"]
    text = "".join("".join(cell["source"]) for cell in cells)
    assert text.count("| [91](91_tiny.ipynb) | Mon 1 Mar 2027, 23:59 (America/New_York) | 3 | 25% |") == 1
    assert "loses 10% of the lesson's points" in text and "up to 50%" in text and "Zuleika" not in text


def test_a_file_in_another_encoding_is_refused_by_line(tmp_path):
    (tmp_path / "term.yaml").write_bytes("extensions:\n  José:\n".encode("cp1252"))
    with pytest.raises(Refusal, match="line 2: this is not UTF-8"):
        read_term(tmp_path)


def test_one_early_stray_gives_nobody_else_a_zero(school, classroom, tmp_path):
    settings(classroom, "missing work: zero\n")
    files = {
        f"{who}_9{at}0_x.ipynb": school.scoring(3) for at, who in enumerate(["a_101", "b_102", "c_103"], 1)
    }
    early = {"a_101_950_next.ipynb": school.scoring(3, MEMO)}
    grade(download(tmp_path, "a.zip", files | early), classroom)
    assert finals(classroom) == {"101": "", "102": "", "103": ""}
    grade(download(tmp_path, "b.zip", {"b_102_960_x.ipynb": school.scoring(3, MEMO)}, day=8), classroom)
    assert finals(classroom)["103"] == "25"  # 3 and 0, of 3 and 9


def test_a_penalty_never_follows_a_moodle_id_to_another_student(school, classroom, tmp_path):
    def hand_in(lesson, *names):
        files = {
            f"{name}_{id}_assignsubmission_file/x.ipynb": school.scoring(3, lesson)
            for id, name in enumerate(names, 17)
        }
        return grade(download(tmp_path, f"{lesson}.zip", files), classroom)

    settings(classroom, LATE + "days late:\n  17:\n    92: 2\n")
    hand_in(MEMO, "Ann Lee", "Bo Li")
    assert "penalty of 1.8" in grades(classroom, MEMO)["17"]["notes"]
    said = hand_in(TINY, "Bo Li", "Ann Lee")
    assert "line 8: '17' has been the id of" in said
    assert (
        "penalty"
        not in next(row for row in grades(classroom, MEMO).values() if row["name"] == "Bo Li")["notes"]
    )

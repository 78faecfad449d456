"""A file goes to a person on evidence, or it is held until the instructor says whose it is."""

import re

import pytest

from course.lms.names import agree
from course.record.standing import submissions
from tests.grading.classes import (
    MEMO,
    TINY,
    course,
    download,
    folder_of,
    grade,
    grades,
    mark,
    page_of,
    scores,
    table,
)

pytestmark = pytest.mark.usefixtures("no_kernels")
WORKSHEET = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade\n"


def moodle(name, id):
    return f"{name}_{id}_assignsubmission_file/work.ipynb"


def worksheet(path, *students, out_of=3):
    rows = [
        f"Participant {id},{name},{mail}@example.edu,Submitted,{group},,{out_of}\n"
        for id, name, mail, group in students
    ]
    path.write_text(WORKSHEET + "".join(rows), encoding="utf-8")
    return path


def by_name(classroom, lesson=TINY):
    return {row["name"]: row["auto_score"] for row in grades(classroom, lesson).values()}


def exported(classroom, book, *options):
    """The copy's rows, and what was printed."""
    book.with_stem("out").unlink(missing_ok=True)
    said = course(classroom, "export", book, "--output", book.with_stem("out"), *options)
    return table(book.with_stem("out")), said


def label(said, file):
    return re.search(rf"^ *(\w{{6}})  {re.escape(file)}", said, re.MULTILINE)[1]


def test_a_moodle_groups_mark_never_goes_to_the_participant_with_its_number(school, classroom, tmp_path):
    files = {moodle("Team A", 3): school.scoring(3), moodle("Blue", 4): school.scoring(1)}
    said = grade(download(tmp_path, "a.zip", files), classroom)
    assert "looks like a group's work" in said and "Nothing needs" not in said
    class_ = [
        (1, "Ana Silva", "a", "Team A"),
        (2, "Bo Li", "b", "Team A"),
        (3, "Cy Wu", "c", "Blue"),
        (4, "Di Ng", "d", ""),
    ]
    book = worksheet(tmp_path / "book.csv", *class_)
    assert "the name Di Ng" in course(classroom, "export", book, status=2)

    course(classroom, "roster", book)
    assert by_name(classroom) == {"Ana Silva": "3", "Bo Li": "3", "Cy Wu": "1"}
    assert [row["Grade"] for row in exported(classroom, book, "--lesson", "91")[0]] == ["3", "3", "1", ""]
    assert "Not handed in (1): Di Ng." in grade(tmp_path / "a.zip", classroom)
    assert "Not handed in (1):</b> Di Ng." in (classroom / "report.html").read_text(encoding="utf-8")


def test_a_group_is_marked_once(school, classroom, tmp_path):
    class_ = [(1, "Ana Silva", "a", "Blue"), (2, "Bo Li", "b", "Blue")]
    course(classroom, "roster", worksheet(tmp_path / "book.csv", *class_))
    grade(download(tmp_path, "a.zip", {moodle("Blue", 2): school.scoring(3, MEMO)}), classroom)
    mark(classroom, "Ana Silva", "manual-92-m", 5, "Clear.")
    grade(None, classroom)
    assert [(one.total, one.comments) for one in submissions(classroom)] == [(8, {"92.m": "Clear."})] * 2
    mark(classroom, "Bo Li", "manual-92-m", 2)
    assert "members have different marks" in grade(None, classroom)
    assert [one.total for one in submissions(classroom)] == [8, 5]


def test_moodles_ids_belong_to_one_assignment(school, classroom, tmp_path):
    second = {
        moodle("Ana Silva", 41): school.scoring(2, MEMO),
        moodle("Bo Li", 17): school.scoring(1, MEMO, "Bo's."),
    }
    grade(download(tmp_path, "second.zip", second), classroom)
    mark(classroom, "17", "manual-92-m", 2, "For Bo.")
    mark(classroom, "41", "manual-92-m", 6, "For Ana.")
    grade(download(tmp_path, "first.zip", {moodle("Ana Silva", 17): school.scoring(3)}), classroom)

    found = [(one.student, one.name, one.lesson, one.total) for one in submissions(classroom)]
    assert found == [
        ("17", "Ana Silva", TINY, 3),
        ("17", "Ana Silva", MEMO, 8),
        ("17-Bo Li", "Bo Li", MEMO, 3),
    ]
    assert {page.stem for page in (classroom / "feedback").iterdir()} == {"17", "17-Bo Li"}
    assert "For Ana." in page_of(classroom, "17") and "Bo" not in page_of(classroom, "17")
    assert "For Bo." in page_of(classroom, "17-Bo Li") and "Bo's." in page_of(classroom, "17-Bo Li")
    book = worksheet(tmp_path / "book.csv", (17, "Bo Li", "b", ""), (41, "Ana Silva", "a", ""), out_of=9)
    assert [row["Grade"] for row in exported(classroom, book)[0]] == ["3", "8"]


def test_canvas_groups(school, classroom, tmp_path):
    files = {"team_3_101_9001_x.ipynb": school.scoring(3), "blue_3_102_9002_x.ipynb": school.scoring(1)}
    assert grade(download(tmp_path, "a.zip", files), classroom).count("looks like a group's work") == 2
    assert grades(classroom) == {}
    (tmp_path / "groups.csv").write_text(
        "name,canvas_user_id,user_id,group_name\nAnn Lee,101,s1,Team_3\nBo Li,102,s2,Blue_3\nCy Wu,103,s3,Team_3\n"
    )
    course(classroom, "roster", tmp_path / "groups.csv")
    assert scores(classroom) == {"101": "3", "102": "1", "103": "3"}


def test_an_id_with_a_second_name_is_held_once(school, classroom, tmp_path):
    grade(download(tmp_path, "a.zip", {"leeann_101_9001_x.ipynb": school.scoring(3)}), classroom)
    said = grade(download(tmp_path, "b.zip", {"roeann_101_9002_x.ipynb": school.scoring(2, MEMO)}), classroom)
    assert "the id 101 is leeann's" in said and (scores(classroom), scores(classroom, MEMO)) == (
        {"101": "3"},
        {},
    )
    assert "held: " in table(classroom / "files.csv")[0]["outcome"]
    assert "the id 101 is leeann" in (classroom / "report.html").read_text(encoding="utf-8")

    held = label(course(classroom, "settle"), "roeann")
    assert "No student" in course(classroom, "settle", held, "110", status=2)
    course(classroom, "settle", held, "101")
    assert "Held" not in grade(
        download(tmp_path, "c.zip", {"roeann_101_9003_x.ipynb": school.scoring(1)}), classroom
    )
    assert (scores(classroom), scores(classroom, MEMO)) == ({"101": "1"}, {"101": "2"})
    assert "1 -> 3, since its file is now held" in course(classroom, "settle", held, "--undo")
    course(classroom, "settle", held, "--ignore")
    assert "No file is held" in course(classroom, "settle") and scores(classroom) == {"101": "3"}


def test_the_roster_holds_an_id_and_a_name_that_disagree(school, classroom, tmp_path):
    (tmp_path / "book.csv").write_text(
        'Student,ID,SIS Login ID\nPoints Possible,,\n"Lee, Ann",101,alee\n"Li, Bo",102,bli\n"Student, Test",9,x\n'
    )
    assert "roster: 2." in course(classroom, "roster", tmp_path / "book.csv")
    files = {"libo_101_1_x.ipynb": school.scoring(1), "wucy_103_2_x.ipynb": school.scoring(1)}
    said = grade(download(tmp_path, "a.zip", files | {"libo_102_3_x.ipynb": school.scoring(2)}), classroom)
    assert (
        "the id 101 is Lee, Ann's" in said
        and "roster has nobody" in said
        and scores(classroom) == {"102": "2"}
    )
    grade(folder_of(tmp_path / "mail", {"ALee/late.ipynb": school.scoring(3)}), classroom)
    assert by_name(classroom) == {"Lee, Ann": "3", "Li, Bo": "2"}

    (tmp_path / "book.csv").write_text('Student,ID\n"Lee, Ann",101\n"Wu, Cy",103\n')
    assert "marks kept: 1" in course(classroom, "roster", tmp_path / "book.csv")
    assert by_name(classroom) == {"Lee, Ann": "3", "Li, Bo": "2", "Wu, Cy": "1"}


def test_namesakes_on_moodle_are_held_until_they_are_told_apart(school, classroom, tmp_path):
    files = {
        moodle("Jo Li", 1): school.scoring(3),
        moodle("Jo Li", 2): school.scoring(1),
        moodle("Al", 3): school.scoring(2),
    }
    assert (
        grade(download(tmp_path, "a.zip", files), classroom).count("more than one student is called Jo Li")
        == 2
    )
    assert scores(classroom) == {"3": "2"}
    book = worksheet(
        tmp_path / "book.csv", (1, "Jo Li", "jo1", ""), (2, "Jo Li", "jo2", ""), (3, "Al", "al", "")
    )
    course(classroom, "roster", book, "--lesson", "91")
    assert [row["Grade"] for row in exported(classroom, book)[0]] == ["3", "1", "2"]

    said = grade(download(tmp_path, "b.zip", {moodle("Jo Li", 1): school.scoring(2, MEMO)}), classroom)
    assert scores(classroom, MEMO) == {}
    assert "could be" in course(classroom, "settle", label(said, "Jo Li"), "Jo Li", status=2)
    course(classroom, "settle", label(said, "Jo Li"), "jo2@example.edu")
    assert scores(classroom, MEMO) == {"2": "2"}


def test_a_hand_mark_follows_its_file_to_another_student(school, classroom, tmp_path):
    grade(folder_of(tmp_path / "class", {"ana/a.ipynb": school.scoring(3, MEMO)}), classroom)
    mark(classroom, "ana", "manual-92-m", 4, "Good.")
    attempt = label(course(classroom, "attempts", "ana"), "counts")
    assert "their id is now bo, which was ana" in course(
        classroom, "settle", attempt, "--new", "bo", "--always"
    )
    assert [(one.student, one.total, one.comments) for one in submissions(classroom)] == [
        ("bo", 7, {"92.m": "Good."})
    ]
    assert not list(classroom.glob("*/ana*"))


def test_one_file_can_be_shared_without_the_students_other_work(school, classroom, tmp_path):
    files = {
        "ana/a.ipynb": school.scoring(3),
        "ana/b.ipynb": school.scoring(2, MEMO),
        "bo/a.ipynb": school.blank(),
    }
    grade(folder_of(tmp_path / "class", files), classroom)
    attempt = label(course(classroom, "attempts", "ana", "91"), "counts")
    assert "bo, 91_tiny: 0 -> 3" in course(classroom, "settle", attempt, "ana", "bo")
    assert (scores(classroom), scores(classroom, MEMO)) == ({"ana": "3", "bo": "3"}, {"ana": "2"})
    assert "3 -> 0, since its file is now ana's" in course(classroom, "settle", attempt, "--undo")


def test_a_namesake_who_turns_up_later_takes_nothing_from_the_first(school, classroom, tmp_path):
    grade(download(tmp_path, "a.zip", {moodle("Jo Li", 1): school.scoring(3)}), classroom)
    said = grade(download(tmp_path, "b.zip", {moodle("Jo Li", 2): school.scoring(1)}, day=2), classroom)
    assert "Jo Li has another id" in said and scores(classroom) == {"1": "3"}
    course(classroom, "settle", label(said, "Jo Li"), "--new", "jo2")
    assert scores(classroom) == {"1": "3", "jo2": "1"}
    said = grade(download(tmp_path, "c.zip", {moodle("Jo Li", 7): school.scoring(2, MEMO)}), classroom)
    assert "more than one student is called Jo Li" in said and scores(classroom, MEMO) == {}


def test_on_moodle_a_new_surname_is_settled_once(school, classroom, tmp_path):
    course(classroom, "roster", worksheet(tmp_path / "book.csv", (1, "Ana Silva", "a", "")))
    said = grade(download(tmp_path, "a.zip", {moodle("Ana Costa", 1): school.scoring(3)}), classroom)
    course(classroom, "settle", label(said, "Ana Costa"), "Ana Silva")
    grade(download(tmp_path, "b.zip", {moodle("Ana Costa", 9): school.scoring(2, MEMO)}), classroom)
    assert (by_name(classroom), by_name(classroom, MEMO)) == ({"Ana Silva": "3"}, {"Ana Silva": "2"})


def test_brightspace_from_its_roster_to_its_gradebook(school, classroom, tmp_path):
    book = tmp_path / "book.csv"
    item = "Lesson 91 Points Grade <Numeric MaxPoints:3>"
    book.write_text(
        f"OrgDefinedId,Last Name,First Name,{item},End-of-Line Indicator\n#12,Li,Jo,,#\n#11,Wu,Bo,,#\n"
    )
    course(classroom, "roster", book)
    grade(
        download(tmp_path, "a.zip", {"11-5 - Jo Li - Mar 1, 2027 905 PM/x.ipynb": school.scoring(3)}),
        classroom,
    )
    assert [row[item] for row in exported(classroom, book)[0]] == ["3", ""]


GRADESCOPE = """\
submission_71:
  :submitters:
  - :name: Jo Li
    :sid: '007'
    :email: jo@example.edu
  :created_at: 2027-03-01 23:59:00.123456000 -08:00
submission_72:
  :submitters:
  - :name: Bo Wu
    :sid:
    :email: bo@example.edu
  :created_at: 2027-03-02 07:00:00.000000000 Z
"""
# For each layout: Jo's earlier attempt, her last one, and Bo's.
LAYOUTS = {
    "google classroom": (None, "Lesson 91/Jo Li - x.ipynb", "Lesson 91/Bo Wu - x.ipynb"),
    "teams": (
        "Class/Submitted files/Jo Li/One/Version 9/x.ipynb",
        "Class/Submitted files/Jo Li/One/Version 10/x.ipynb",
        "Class/Submitted files/Bo Wu/One/Version 1/x.ipynb",
    ),
    "gradescope": (
        None,
        "a/assignment_5_export/submission_71/x.ipynb",
        "a/assignment_5_export/submission_72/x.ipynb",
    ),
    "brightspace": (
        "11-500 - Jo Li - Mar 1, 2027 105 PM/x.ipynb",
        "11-500 - Jo Li - Mar 1, 2027 905 PM/x.ipynb",
        "12-500 - Bo Wu - Mar 1, 2027 1159 PM/x.ipynb",
    ),
    "blackboard": (
        "Tarea 1_jli_intento_2027-03-01-09-00-00_x.ipynb",
        "Tarea 1_jli_intento_2027-03-01-10-00-00_x.ipynb",
        "Tarea 1_bwu_intento_2027-03-01-10-00-00_x.ipynb",
    ),
}
BESIDE = {
    "teams": {"Class/Working files/Bo Wu/One/x.ipynb": b"{"},
    "gradescope": {"a/assignment_5_export/submission_metadata.yml": GRADESCOPE.encode()},
    "brightspace": {"index.html": b"<html>"},
    "blackboard": {
        "Tarea 1_jli_intento_2027-03-01-10-00-00.txt": b"Nombre: Jo Li (jli)",
        "Tarea 1_bwu_intento_2027-03-01-10-00-00.txt": b"Nombre: Bo Wu (bwu)",
    },
}
TIMES = {
    "gradescope": "2027-03-01T23:59:00.123456-08:00",
    "brightspace": "2027-03-01T21:05:00",
    "blackboard": "2027-03-01T10:00:00",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_each_student_their_last_attempt(school, classroom, tmp_path, layout):
    files = {
        path: school.scoring(points) for path, points in zip(LAYOUTS[layout], (1, 3, 2), strict=True) if path
    }
    said = grade(download(tmp_path, "a.zip", files | BESIDE.get(layout, {})), classroom)
    assert said.startswith("Nothing needs your attention.")
    assert by_name(classroom) == {"Jo Li": "3", "Bo Wu": "2"}
    (jo,) = (one for one in submissions(classroom) if one.name == "Jo Li")
    assert jo.attempt.handed_in == TIMES.get(layout, "")


def test_gradescopes_groups_and_a_damaged_list(school, classroom, tmp_path):
    listing = GRADESCOPE.replace(
        "  :created_at: 2027-03-01", "  - :name: Cy Ng\n    :sid: '8'\n  :created_at: 2027-03-01"
    )
    files = {f"submission_{number}/x.ipynb": school.scoring(3) for number in (71, 73)}
    said = grade(
        download(tmp_path, "a.zip", files | {"submission_metadata.yml": listing.encode()}), classroom
    )
    assert scores(classroom) == {"007": "3", "8": "3"} and "doesn't say whose it is" in said
    damaged = download(tmp_path, "b.zip", files | {"submission_metadata.yml": b"- ["})
    assert "is damaged" in course(classroom, "grade", damaged, "--no-isolation", status=2)


def test_a_folder_that_may_be_a_whole_class_is_held(school, classroom, tmp_path):
    files = {"jo.ipynb": school.scoring(3), "bo.ipynb": school.scoring(1)}
    said = grade(
        download(tmp_path, "a.zip", {f"Stats/{name}": work for name, work in files.items()}), classroom
    )
    assert "may hold a class's work" in said and scores(classroom) == {}
    assert "Held" not in grade(folder_of(tmp_path / "Stats", files), classroom)
    assert scores(classroom) == {"jo": "3", "bo": "1"}


def test_ids_make_safe_and_distinct_names_for_folders(school, classroom, tmp_path):
    files = {f"{name}/a.ipynb": school.scoring(3) for name in ("<i>", "...zip", "Ann", "ann")}
    grade(download(tmp_path, "a.zip", files), classroom)
    assert {key.casefold() for key in scores(classroom)} == {"%3ci%3e", "%2e%2e", "ann", "ann-2"}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("leeann", "Ann Marie Lee", True),
        ("oneilzoe", "O'Neil, Zoë", True),
        ("李雷", "雷 李", True),
        ("linamy", "Lin, May", False),
        ("annann", "Ann Lee", False),
        ("Ann Lee", "Ann Roe", False),
        ("किरण", "करण", False),
    ],
)
def test_which_names_agree(one, other, expected):
    assert agree(one, other) == agree(other, one) == expected


def test_clearing_the_roster_reports_no_loss_of_a_mark_that_stands(school, classroom, tmp_path):
    (tmp_path / "list.csv").write_text("Name,ID\nAnn Lee,a\n")
    course(classroom, "roster", tmp_path / "list.csv")
    grade(
        download(tmp_path, "a.zip", {"Ann Lee_1_assignsubmission_file/x.ipynb": school.scoring(3)}), classroom
    )
    assert "Marks that changed" not in course(classroom, "roster", "--clear")
    assert scores(classroom) == {"1": "3"}

"""Downloads as each LMS makes them. The names follow the LMSs' source code and manuals, not a live server."""

import io
import os
import unicodedata
import zipfile

import pytest

from course.cli import main
from course.lms import archive
from course.lms.archive import Entry
from course.lms.layouts import senders
from course.record.standing import submissions
from tests.grading.classes import (
    MEMO,
    TINY,
    command,
    download,
    folder_of,
    grade,
    grades,
    scores,
    table,
    zipped,
)


def fates(classroom):
    return {row["file"]: row["outcome"] for row in table(classroom / "files.csv")}


def test_canvas(school, classroom, tmp_path):
    right, wrong = school.solved(), school.solved(square="return x")
    files = {
        "leeann_101_9001_91_tiny.ipynb": right,
        "leeann_102_9002_91_tiny-1.ipynb": wrong,  # another student of the same name
        "leeann_102_9003_notes.pdf": b"%PDF",
        "leeann_101_9004_memo.ipynb": school.solved(MEMO),
        "ruizjosé_LATE_103_999_first.ipynb": right,
        "ruizjosé_LATE_103_1000_second.ipynb": wrong,
        "late_104_9005_work.zip": zipped({"a/work.ipynb": right, "a/.ipynb_checkpoints/work.ipynb": wrong}),
        "LATE_anon_x7Kq2_9006_work.ipynb": right,
        "doejo_105_link.html": b"<html>",
        "roeal_106_9007_91_tiny.zip": zipped({"../up.ipynb": right}),
        "poeed_107_9008_mine.ipynb": wrong,
        "poeed_107_9009_blank.ipynb": school.blank(),
        "__MACOSX/._leeann_101_9001_91_tiny.ipynb": b"\0\5",
        "readme.txt": b"Hello",
    }
    said = grade(download(tmp_path, "download.zip", files), classroom)
    expected = {"101": "3", "102": "1", "103": "1", "104": "3", "anon_x7Kq2": "3", "106": "", "107": "1"}
    expected["105"] = ""  # a link alone goes with its assignment's lesson
    assert scores(classroom) == expected
    assert scores(classroom, MEMO) == {"101": "3"}
    assert [student for student, row in grades(classroom).items() if "Late" in row["notes"]] == [
        "103",
        "anon_x7Kq2",
    ]
    assert "climbs out" in grades(classroom)["106"]["notes"]
    assert len(fates(classroom)) == len(files) + 1
    assert "second.ipynb" in fates(classroom)["ruizjosé_LATE_103_999_first.ipynb"]
    assert "readme.txt: not used" in said and "2 flagged late" in said


def test_moodle_and_blackboard(school, classroom, tmp_path):
    right, wrong = school.solved(), school.solved(square="return x")
    first, second = "attempt_2027-01-09-23-59-00", "attempt_2027-01-10-08-00-00"
    files = {
        "week 1/moodle.zip": zipped({
            unicodedata.normalize("NFD", "Zoë Ünal_7_assignsubmission_file/deep/er/a.ipynb"): right,
            "Иван Петров_8_assignsubmission_file_b.ipynb": wrong,
            "<b>Al Roe_9_assignsubmission_file_/c.ipynb": right,
        }),
        f"week 2/Lab_1_a_smith_{first}_tiny.ipynb": right,
        f"week 2/Lab_1_a_smith_{second}_tiny.ipynb": wrong,
        f"week 2/Lab_1_a_smith_{second}.txt": b"Name: Ann Smith (a_smith)\r\nAssignment: Lab_1",
        f"week 2/Lab_1_b_smith_{first}_tiny.ipynb": right,
        f"week 2/Lab_1_007_{first}_tiny.ipynb": right,
        f"week 2/Lab_1_007_{second}_tiny.ipynb": b"{",
        f"week 2/Lab_1_none_{first}.txt": b"Name: No Body (none)",
    }  # fmt: skip
    grade(download(tmp_path, "download.zip", files), classroom)
    assert scores(classroom) == {
        "7": "3",
        "8": "1",
        "9": "3",
        "a_smith": "1",
        "b_smith": "3",
        "007": "3",
        "none": "",
    }
    assert "A later attempt" in grades(classroom)["007"]["notes"]
    people = {entry.student: (entry.name, entry.attempt.claim.lms) for entry in submissions(classroom)}
    assert people["7"] == ("Zoë Ünal", "moodle") and people["a_smith"] == ("Ann Smith", "blackboard")

    grade(
        download(
            tmp_path,
            "download.zip",
            {f"Lab_1_a_smith_{first}_tiny.ipynb": right, f"Lab_1_007_{first}.txt": b""},
        ),
        classroom,
    )
    assert scores(classroom)["a_smith"] == "1"  # an old download doesn't undo a later attempt


def test_of_several_notebooks_the_last_saved_counts(school, classroom, tmp_path):
    right, wrong = school.solved(), school.solved(square="return x")
    files = {
        "ana/a.ipynb": right,
        "ana/b (2).ipynb": wrong,
        "ben/a (10).ipynb": right,
        "ben/a (9).ipynb": wrong,
    }
    files |= {"cy/a.ipynb": right, "cy/z.ipynb": school.blank()}
    folder = folder_of(tmp_path / "class", files)
    for older in ("ana/b (2).ipynb", "cy/a.ipynb"):
        os.utime(folder / older, (10**9, 10**9))
    (folder / "dee").mkdir()
    said = grade(folder, classroom)
    assert scores(classroom) == {"ana": "3", "ben": "3", "cy": "3", "dee": ""}
    assert "ana, " in said and "ben, " in said and "cy, " not in said  # a choice in doubt needs a look


@pytest.mark.parametrize(
    ("wrapper", "students"),
    [
        ("", {"ana/hw_1_2_final.ipynb": "ana", "ben/hw_1_2_final.ipynb": "ben"}),
        ("", {"ana/hw_1_2_a.ipynb": "ana", "ana/hw_2_2_a.ipynb": "ana"}),
        ("", {"ana/one/a.ipynb": "ana", "ana/two/b.ipynb": "ana"}),
        ("", {"ana.zip/a.ipynb": "ana", "ben.ZIP/in/a.ipynb": "ben"}),
        ("", {"ana.ipynb": "ana", "ben.ipynb": "ben"}),
        ("", {"class.zip/ana/a.ipynb": "ana", "class.zip/ben/a.ipynb": "ben"}),
        ("", {"ana.ipynb": "ana", "ana (1).ipynb": "ana", "91_tiny.ipynb": None, "Untitled3.ipynb": None}),
        ("", {"Lesson 91/ana.ipynb": "ana", "Lesson 91/ben.ipynb": "ben", "92_memo/ana/a.ipynb": "ana"}),
        ("", {"Section A/ana.ipynb": None, "Section B/ben.ipynb": None}),
        ("", {"submissions/ana/a.ipynb": "ana", "submissions/ben/a.ipynb": "ben"}),
        ("", {"ana/Draft - a.ipynb": "ana", "ana/Final - a.ipynb": "ana", "ben/a.ipynb": "ben"}),
        (
            "",
            {"Forecasts/Jo Li - a.ipynb": "Jo Li", "Forecasts/Bo - a.ipynb": "Bo", "Forecasts/b.ipynb": None},
        ),
        ("", {"Default group_assignsubmission_file/a.ipynb": None, "submission_7/a.ipynb": None}),
        ("", {"ana_1_7_a.zip/Bo_2_assignsubmission_file/a.ipynb": "1"}),
        ("", {"Bo_2_assignsubmission_file/ana_1_7_a.ipynb": "2"}),
        ("", {"team_3_101_9001_a.ipynb": "101", "team_4_LATE_102_9002_91_tiny.ipynb": "102"}),
        ("", {"ana_3_101_91_tiny.ipynb": "3", "ben_300_101_2027_a.ipynb": "300", "cy_4_102_01_a.ipynb": "4"}),
        (
            "",
            {
                "7-55 - Ana Silva-Roe - Mar 1, 2027 1159 PM - a - b.ipynb": "7",
                "8-55 - Bo - 1 März 2027 1005/a": "8",
            },
        ),
        ("download", {"class/ana/a.ipynb": "ana", "class/ben/a.ipynb": "ben"}),
        ("download", {"download/ana/a.ipynb": "ana"}),
        ("download", {"ana/a.ipynb": "ana"}),
        ("download", {"class/ana/a.ipynb": "ana", "class/ben/a.ipynb": "ben", "readme.txt": None}),
        ("download", {"ana/a.ipynb": "ana", "ana/data/b.csv": "ana"}),
        ("download", {"all/ana_1_7_a.ipynb": "1", "all/ben_2_8_01_2_b.ipynb": "2"}),
        ("download", {"download/ana_1_7_a.ipynb": "1"}),
        ("download", {"ana_1_7_a.zip/a.ipynb": "1"}),
        ("download", {"ana_1_7_a.zip/one/a.ipynb": "1", "ana_1_7_a.zip/two/a.ipynb": "1"}),
        (
            "download",
            {"L_1_a_b_attempt_2027-01-01-00-00-00_x": "a_b", "L_1_c_b_attempt_2027-01-01-00-00-00_x": "c_b"},
        ),
    ],
)
def test_whose_file_it_is(wrapper, students):
    found = senders([Entry(tuple(path.split("/"))) for path in students], wrapper, [TINY, MEMO])
    whose = {entry.path: sender.claims[0].id or sender.claims[0].name for entry, sender in found.items()}
    assert dict.fromkeys(students) | whose == students


def test_utf8_names_without_the_flag_that_says_so(tmp_path):
    (tmp_path / "mac.zip").write_bytes(zipped({"ZoXX/a.ipynb": b""}).replace(b"ZoXX", "Zoë".encode()))
    with archive.entries(tmp_path / "mac.zip") as entries:
        assert [entry.path for entry in entries] == ["Zoë/a.ipynb"]


def claiming(size):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as built:
        built.writestr("ana/a.ipynb", b"")
        built.filelist[0].file_size = size
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped({"../ana/a.ipynb": b""}), "climbs out"),
        (zipped({"ana\\..\\..\\a.ipynb": b""}), "climbs out"),
        (zipped({"/ana/a.ipynb": b""}), "climbs out"),
        (zipped({"C:/ana/a.ipynb": b""}), "climbs out"),
        (zipped({f"{number}": b"" for number in range(51)}), "more than 50 entries"),
        (claiming(21 * 10**9), "more than 20 GB"),
        (zipped({"ana/a.ipynb": b"{}"})[:-30], "not a zip"),
        (zipped({"__MACOSX/a": b""}), "no submissions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_before_anything_is_made(tmp_path, capsys, monkeypatch, content, words):
    monkeypatch.setattr(archive, "MAX_ENTRIES", 50)
    (tmp_path / "bad.zip").write_bytes(content)
    assert main(command(tmp_path / "bad.zip", tmp_path / "classroom")) == 2
    assert words in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.zip"]


def test_a_students_bad_file_costs_only_that_student(tmp_path):
    nested = zipped({"a.ipynb": b""})
    for _ in range(6):
        nested = zipped({"in.zip": nested})
    files = {"ana.zip": claiming(21 * 10**9), "ben.zip": claiming(10**9), "cy.zip": nested, "dee.zip": b"PK"}
    faults = []
    with archive.entries(download(tmp_path, "download.zip", files)) as entries:
        for entry in entries:
            with pytest.raises(archive.Unreadable) as fault:
                entry.read()
            faults.append(str(fault.value))
    for fault, words in zip(faults, ["20 GB", "100 MB", "other zips", "not a zip"], strict=True):
        assert words in fault


@pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege")
def test_a_link_to_the_master_is_not_followed(classroom, tmp_path):
    (tmp_path / "class" / "ana").mkdir(parents=True)
    (tmp_path / "class" / "ana" / f"{TINY}.ipynb").symlink_to(classroom / "source" / TINY / f"{TINY}.ipynb")
    grade(tmp_path / "class", classroom)
    assert scores(classroom) == {"ana": ""}

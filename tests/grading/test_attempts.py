"""Every attempt is kept, the right one counts, and no mark changes without a word."""

import json
import random
import re
import shutil
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from nbgrader.api import Gradebook

from course.notebooks.outcomes import FOR_A_PERSON, WRONG, Outcome
from course.record import batch, store
from course.record.standing import submissions
from course.record.terms import begin_term
from course.running.submission import Run
from tests.grading.classes import (
    CONSENT,
    MEMO,
    TINY,
    code,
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

BOOK = 'Student,ID,Lesson 91 (5),Memo (6)\nPoints Possible,,3,9\n"Lee, Ann",101,,\n'


def exported(classroom, tmp_path):
    """Ann's two cells in Canvas, and what was printed."""
    (tmp_path / "book.csv").write_text(BOOK)
    (tmp_path / "book-filled.csv").unlink(missing_ok=True)
    said = course(classroom, "export", tmp_path / "book.csv")
    return list(table(tmp_path / "book-filled.csv")[1].values())[2:], said


@contextmanager
def nbgrader(classroom):
    with Gradebook(f"sqlite:///{classroom / 'gradebook.db'}") as gradebook:
        yield gradebook
        gradebook.db.commit()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("classmates", [0, 2])
@pytest.mark.parametrize("stray", ["blank", "draft", "pdf"])
def test_a_stray_in_a_later_assignment_never_counts(
    school, classroom, tmp_path, no_kernels, stray, classmates, order
):
    name, content = {
        "blank": ("91_tiny.ipynb", school.blank()),
        "draft": ("91_tiny.ipynb", school.scoring(1)),
        "pdf": ("91_tiny.pdf", b"%PDF"),
    }[stray]
    later = {f"leeann_101_9005_{name}": content, "leeann_101_9004_memo.ipynb": school.scoring(2, MEMO)}
    later |= {f"other_{200 + n}_{9100 + n}_memo.ipynb": school.scoring(2, MEMO) for n in range(classmates)}
    first = download(tmp_path, "a.zip", {"leeann_101_9001_x.ipynb": school.scoring(3)})
    for each in [first, download(tmp_path, "b.zip", later, day=8)][::order]:
        said = grade(each, classroom)
    assert (scores(classroom), scores(classroom, MEMO)["101"]) == ({"101": "3"}, "2")
    assert f'"{name}"' in grades(classroom)["101"]["notes"] and f'"{name}"' in said


def test_a_late_web_page_takes_nothing_from_a_marked_memo(school, classroom, tmp_path, no_kernels):
    grade(download(tmp_path, "a.zip", {"leeann_101_9001_x.ipynb": school.scoring(3, MEMO)}), classroom)
    mark(classroom, "101", "manual-92-m", 5, "Who pays?")
    said = grade(
        download(tmp_path, "b.zip", {"leeann_LATE_101_9002_92_memo.html": b"<html>"}, day=2), classroom
    )
    assert 'A later attempt, "92_memo.html", doesn\'t count: it is a web page' in said
    assert "8 of 9" in page_of(classroom, "101") and "Who pays?" in page_of(classroom, "101")
    assert exported(classroom, tmp_path)[0] == ["", "8"]


def test_an_older_moodle_download_undoes_no_late_work(school, classroom, tmp_path, no_kernels):
    entry = "Ana Silva_17_assignsubmission_file/x.ipynb"
    first = download(tmp_path, "first.zip", {entry: school.scoring(1)})
    grade(first, classroom)
    said = grade(download(tmp_path, "late.zip", {entry: school.scoring(3)}, day=3), classroom)
    change = 'since the attempt that now counts is "x.ipynb", from late.zip'
    assert f"17 (Ana Silva), 91_tiny: 1 -> 3, {change}" in said
    unzipped_today = folder_of(tmp_path / "first", {entry: school.scoring(1)})
    for again in (
        [first],
        [first, "--force"],
        [download(tmp_path, "copy.zip", {entry: school.scoring(1)}, day=9)],
        [unzipped_today],
    ):
        assert "changed:" not in grade(again[0], classroom, *again[1:])
        assert scores(classroom) == {"17": "3"}
    assert "<b>1 → 3</b>, since the attempt that now counts" in (classroom / "report.html").read_text(
        encoding="utf-8"
    )


def test_the_instructor_picks_an_attempt_and_each_keeps_its_own_comment(
    school, classroom, tmp_path, no_kernels
):
    def hand_in(number, points, memo):
        files = {f"leeann_101_{number}_x.ipynb": school.scoring(points, MEMO, memo)}
        return grade(download(tmp_path, f"{number}.zip", files), classroom)

    def ann():
        (one,) = submissions(classroom)
        return one.status, one.total, one.comments

    hand_in(1, 3, "First.")
    mark(classroom, "101", "manual-92-m", 6, "On the first.")
    mark(classroom, "101", "test-92-1", 0.5, "On the code.")
    assert "press Resolve" in hand_in(2, 1, "Second.")
    assert ann() == ("needs marking", 6.5, {"92.1": "On the code."})
    mark(classroom, "101", "manual-92-m", 2, "On the second.")

    listed = course(classroom, "attempts", "101", "92")
    first = re.search(
        r"(\w{6}) +3 from the checks; time unknown.* in 1.zip\n +\w{6}  counts  1 from", listed
    )[1]
    said = course(classroom, "attempts", "101", "--pick", first)
    assert "6.5 -> 2.5, since it was changed in Formgrader" in said and "2.5 -> 8.5, since you picked" in said
    assert ann() == ("graded", 8.5, {"92.1": "On the code.", "92.m": "On the first."})
    assert "First." in (classroom / "autograded/101" / MEMO / f"{MEMO}.ipynb").read_text(encoding="utf-8")
    assert "has come since you picked" in hand_in(3, 1, "Second.") and ann()[1] == 8.5
    course(classroom, "attempts", "101", "92", "--latest")
    assert ann()[2] == {"92.1": "On the code.", "92.m": "On the second."}


def test_a_second_student_id_is_not_exported_until_an_attempt_is_picked(
    school, classroom, tmp_path, no_kernels, monkeypatch
):
    monkeypatch.setattr(batch, "marked_id", lambda shown: re.search(r"# id (\w+)", str(shown))[1])
    for number, (points, id) in enumerate([(3, "s123"), (1, "s132")], 1):
        work = school.scoring(points).after("setup", code(f"# id {id}"))
        said = grade(download(tmp_path, "a.zip", {f"leeann_101_{number}_x.ipynb": work}), classroom)
    assert "student ID s132, but an earlier attempt has s123" in said
    assert grades(classroom)["101"]["status"] == "needs marking" and exported(classroom, tmp_path)[0] == [
        "",
        "",
    ]
    first = re.search(r"(\w{6}) .*student ID s123", course(classroom, "attempts", "101"))[1]
    course(classroom, "attempts", "101", "--pick", first)
    assert exported(classroom, tmp_path)[0] == ["3", ""]


def test_nbgraders_penalties_and_flags_are_honoured(school, classroom, tmp_path, no_kernels):
    grade(download(tmp_path, "a.zip", {"leeann_101_1_x.ipynb": school.scoring(3)}), classroom)
    with nbgrader(classroom) as gradebook:
        notebook = gradebook.find_submission_notebook(TINY, TINY, "101")
        notebook.late_submission_penalty, notebook.flagged = 1.25, True
    cells, said = exported(classroom, tmp_path)
    assert cells == ["1.75", ""] and "1.25 came off" in said and "flagged in Formgrader" in said
    assert "3 -> 1.75" in grade(None, classroom, "--force") and "1.75 of 3" in page_of(classroom, "101")

    with nbgrader(classroom) as gradebook:  # as stock nbgrader leaves an overruled test that it has regraded
        overruled = gradebook.find_grade("test-91-1", TINY, TINY, "101")
        overruled.manual_score, overruled.needs_manual_grade = 0.5, True
    assert exported(classroom, tmp_path)[0] == ["", ""]
    assert "press Resolve" in grade(None, classroom) and grades(classroom)["101"]["status"] == "needs marking"


def test_grading_the_classrooms_own_copies_changes_nothing(school, classroom, tmp_path, no_kernels):
    for number, points in ((1, 1), (2, 3)):
        files = {f"leeann_LATE_101_{number}_x.ipynb": school.scoring(points)}
        files[f"A_bli_attempt_2027-03-0{number}-09-00-00_x.ipynb"] = school.scoring(points)
        grade(download(tmp_path, "a.zip", files), classroom)
    before = grades(classroom)
    assert "0 new or changed, 2 unchanged" in grade(classroom / "submitted", classroom)
    grade(classroom / "submitted", classroom, "--force")
    assert (
        grades(classroom) == before and before["101"]["name"] == "leeann" and "Late" in before["101"]["notes"]
    )


def collected(work, time):
    files = {
        f"{TINY}.ipynb": work,
        "timestamp.txt": time.encode(),
        "submission_secret.txt": b"abc",
        "glossary.md": b"# Glossary",
    }
    return {f"ana/{TINY}/{name}": content for name, content in files.items()}


def test_the_exchanges_time_reaches_nbgrader(school, classroom, no_kernels):
    for work, time in [
        (school.scoring(3), "2027-03-01 10:00:00.123456 UTC"),
        (school.blank(), "2027-03-02 10:00:00.000001 UTC"),
    ]:
        for _ in range(2):  # `nbgrader collect --update` brings a later file that doesn't count each time
            grade(folder_of(classroom / "submitted", collected(work, time)), classroom)
            with nbgrader(classroom) as gradebook:
                assert str(gradebook.find_submission(TINY, "ana").timestamp) == "2027-03-01 10:00:00.123456"
            assert (classroom / "submitted/ana" / TINY / "timestamp.txt").read_text().startswith("2027-03-01")
    assert scores(classroom) == {"ana": "3"} and "Only the notebook" not in grades(classroom)["ana"]["notes"]
    assert "Of 2 attempts" in grades(classroom)["ana"]["notes"]


def test_an_attempt_that_stock_nbgrader_graded_joins_the_record(school, classroom, no_kernels):
    grade(
        folder_of(classroom / "submitted", collected(school.scoring(1), "2027-03-01 10:00:00 UTC")), classroom
    )
    folder_of(classroom / "submitted", collected(school.scoring(3), "2027-03-02 10:00:00 UTC"))
    folder_of(classroom / "autograded", {f"ana/{TINY}/{TINY}.ipynb": school.scoring(3)})
    with nbgrader(classroom) as gradebook:
        gradebook.update_or_create_submission(TINY, "ana", timestamp="2027-03-02 10:00:00 UTC")
        gradebook.find_grade("test-91-2", TINY, TINY, "ana").auto_score = 2
    assert "1 -> 3" in grade(None, classroom) and scores(classroom) == {"ana": "3"}
    assert "Of 2 attempts" in grades(classroom)["ana"]["notes"]


def test_a_new_term_starts_with_no_marks(school, classroom, tmp_path, no_kernels):
    last_year = download(tmp_path, "a.zip", {"leeann_101_1_x.ipynb": school.scoring(3, MEMO)})
    grade(last_year, classroom)
    mark(classroom, "101", "manual-92-m", 5, "Last year's.")
    assert begin_term(classroom, "", "2027", same_class=True) == [] and submissions(classroom)
    assert "terms" in begin_term(classroom, "2027", "2028")[1]
    assert "1 ignored, as handed in for an earlier term" in grade(last_year, classroom)
    grade(download(tmp_path, "b.zip", {"leeann_101_7_x.ipynb": school.scoring(1)}), classroom)
    assert exported(classroom, tmp_path)[0] == ["1", ""] and "Last year" not in page_of(classroom, "101")
    assert exported(classroom / "terms/2027", tmp_path)[0] == ["", "8"]


@pytest.mark.parametrize(
    ("ruling", "total"), [("full", "3"), ("zero", "1"), ("pro-rata", "3"), ("by-hand", "")]
)
def test_a_mark_that_no_check_can_give_is_blank_until_it_is_decided(
    school, classroom, tmp_path, no_kernels, ruling, total
):
    no_kernels["test-91-2"] = Outcome(FOR_A_PERSON, "older-copy", "Your copy lacks it.")
    said = grade(download(tmp_path, "a.zip", {"leeann_101_1_x.ipynb": school.scoring(1)}), classroom)
    assert "course decide 91" in said and "Your copy lacks it." in page_of(classroom, "101")
    assert (grades(classroom)["101"]["status"], scores(classroom)) == ("needs marking", {"101": ""})
    assert exported(classroom, tmp_path)[0] == ["", ""]
    course(classroom, "decide", "91", ruling)
    assert exported(classroom, tmp_path)[0] == [total, ""]
    mark(classroom, "101", "test-91-2", 1.5, lesson=TINY)
    course(classroom, "decide", "91", "zero")
    assert scores(classroom) == {"101": "2.5"}


def test_a_recorded_mark_outlasts_a_new_release_and_a_broken_worker(
    school, classroom, tmp_path, no_kernels, monkeypatch
):
    first = download(tmp_path, "a.zip", {"leeann_101_1_x.ipynb": school.scoring(3)})
    grade(first, classroom)
    no_kernels.update(
        {"test-91-1": Outcome(WRONG), "test-91-2": Outcome(FOR_A_PERSON)}
    )  # the new release's checks
    grade(first, classroom)
    assert scores(classroom) == {"101": "3"}
    assert "3 -> 2, since it was graded again" in grade(first, classroom, "--force")

    @contextmanager
    def broken(jobs, *_):
        yield ((label, replace(Run(), reason="It could not be run.")) for label, _ in jobs)

    monkeypatch.setattr(batch, "run_all", broken)
    assert "could not be run" in grade(first, classroom, "--force") and scores(classroom) == {"101": "2"}


def test_a_locked_database_or_a_full_disk_loses_nothing(school, classroom, tmp_path, no_kernels, monkeypatch):
    grade(download(tmp_path, "a.zip", {"leeann_101_1_x.ipynb": school.scoring(1)}), classroom)
    late = download(
        tmp_path,
        "b.zip",
        {f"s_{101 + n}_2_x.ipynb".replace("s_101", "leeann_101"): school.scoring(3) for n in range(30)},
    )
    with monkeypatch.context() as patch, closing(sqlite3.connect(classroom / "gradebook.db")) as other:
        patch.setattr(store, "PATIENCE", 0)
        other.execute("BEGIN EXCLUSIVE")
        assert "close that and run again" in course(classroom, "grade", late, "--no-isolation", status=2)
    connect = sqlite3.connect
    for room in range(0, 200, 3):  # the disk fills up at each stage in turn

        def cramped(*arguments, room=room, **options):
            db = connect(*arguments, **options)
            db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + room}")
            return db

        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", cramped)
            said = course(classroom, "grade", late, "--no-isolation", status=None)
        if "Make room on the disk" not in said:
            break
        assert [(one.student, one.total) for one in submissions(classroom)] == [("101", 1)]
    assert room > 3 and "1 -> 3" in said and len(scores(classroom)) == 30


def a_term(school, rng, folder):
    """Downloads of two assignments on three days, with all that can go wrong. Also, the right marks."""
    lms = rng.choice(["canvas", "moodle", "blackboard", "brightspace"])
    names, number, downloads, right = ["Ana Silva", "Bo Li", "Cy Wu", "Di Ng", "Ed Po"], 9000, [], {}
    for week, lesson in enumerate((TINY, MEMO)):
        ids, files = dict(zip(names, rng.sample(range(11, 19), len(names)), strict=True)), {}
        for day in range(7 * week + 1, 7 * week + 4):
            for user, name in enumerate(names, 101):
                if files and name in files and rng.random() < 0.5 or user > 103 and rng.random() < 0.4:
                    continue
                points, kind = (
                    rng.randint(1, 3),
                    rng.choice(["worked"] * 3 + ["blank", "damaged"] * (name in files)),
                )
                work = school.scoring(points, lesson).after("setup", code(f"# {name}, day {day}"))
                handed = {"x.ipynb": {"worked": work, "blank": school.blank(lesson), "damaged": b"{"}[kind]}
                if kind == "worked":
                    right[name, lesson] = points
                if week and (name, TINY) in right and user > 103:
                    handed["91_tiny.ipynb"] = school.scoring(right[name, TINY] % 3 + 1)
                kept = files.get(name, {}) if lms in ("blackboard", "brightspace") else {}
                for file, content in handed.items():
                    number += 1
                    entry = {
                        "canvas": f"{name}_{user}_{number}_{file}",
                        "moodle": f"{name}_{ids[name]}_assignsubmission_file/{file}",
                        "blackboard": f"Task {week}_{name}_attempt_2027-03-{day:02}-09-00-00_{file}",
                        "brightspace": f"{user}-{week} - {name} - Mar {day}, 2027 900 AM/{file}",
                    }[lms]
                    kept = kept | {entry: content}
                files[name] = kept
            everyone = {entry: content for theirs in files.values() for entry, content in theirs.items()}
            downloads.append(download(folder, f"{rng.getrandbits(30)}.zip", everyone, day))
    return downloads, right


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.extended) for seed in range(2, 24))]
)
def test_the_order_of_the_downloads_makes_no_difference(school, tmp_path, no_kernels, seed):
    rng = random.Random(seed)
    downloads, right = a_term(school, rng, tmp_path)
    results = []
    for order in (
        downloads,
        downloads[::-1],
        rng.sample(downloads + rng.sample(downloads, 2), len(downloads) + 2),
    ):
        classroom = school.classroom(tmp_path)
        for each in order:
            grade(each, classroom)
        found = {(one.name or one.student, one.lesson): one.total for one in submissions(classroom)}
        assert found == right
        shown = [classroom / "grades.csv", *classroom.glob("feedback/*"), *classroom.glob("[sa]u[bt]*/*/*/*")]
        results.append({path: path.read_bytes() for path in shown})
        shutil.rmtree(classroom)
    assert results[0] == results[1] == results[2]


def test_the_download_of_a_lesson_that_is_not_set_replaces_no_mark(school, classroom, tmp_path):
    grade(download(tmp_path, "a.zip", {"leeann_101_700_x.ipynb": school.scoring(3)}), classroom)
    other = json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [code("a = 1")]}
    ).encode()
    files = {f"{who}_x.ipynb": other for who in ("libo_102_801", "wucy_103_802", "ngdi_104_803")}
    zipped = download(tmp_path, "b.zip", files | {"leeann_101_804_old.ipynb": school.scoring(1)}, day=8)
    said = course(classroom, "grade", zipped, *CONSENT, status=2)
    assert "none of this classroom's lessons" in said
    grade(None, classroom)
    assert scores(classroom) == {"101": "3"} and len(table(classroom / "grades.csv")) == 1

"""Near-identical prose is listed for the instructor, and nothing else is."""

import re

from course.marking.copying import _runs, _typed, alike
from helpers.setting import ROOT
from tests.grading.classes import MEMO, grades, page_of
from tests.grading.markers import hand_in, made_up, report


def reworded(text, every):
    return " ".join("other" if at % every == 0 else word for at, word in enumerate(text.split()))


def owners(prose, form=""):
    return [group.owners for group in alike(prose, set(_runs(form)))]


def test_the_usual_disguises_are_seen_through():
    text = made_up(0, 200)
    words = text.split()
    copies = {
        "shouted": text.upper().replace(" ", ",  "),
        "reworded": reworded(text, 8),
        "figures": " ".join(
            f"{word} {at}%" if at % 2 else f"{word} {{gap}}" for at, word in enumerate(words)
        ),
        "reordered": " ".join(words[100:] + words[:100]),
        "padded": f"{made_up(1, 300)} {text}",
    }
    for name, copy in copies.items():
        assert owners({"first": text, "honest": made_up(2, 200), name: copy}) == [["first", name]]


def test_prose_without_spaces_is_compared_by_its_letters():
    text, other = ("".join(chr(start + at) for at in range(80)) for start in (0x4E00, 0x5E00))
    assert owners({"a": text, "b": text[:40] + "的" + text[41:], "c": other}) == [["a", "b"]]


def test_short_answers_blank_memos_and_the_forms_own_words_are_not_copies():
    form, short = made_up(0), "The planner checks each store every Monday, and tells the manager."
    prose = {"a": short, "b": short, "c": "", "d": "", "e": form, "f": form}
    prose |= {"g": f"{form} {made_up(1, 50)}", "h": f"{form} {made_up(2, 50)}"}
    assert owners(prose, form) == []


def test_prose_is_found_in_a_cell_that_is_not_valid_python():
    source = 'Memo(a="""We order\nfrom the rule."""  # it\'s not a note\nb=\'open ' + "\\" * 201
    assert _typed({"m": {"cell_type": "code", "source": source}}, "m") == "We order from the rule."


def test_the_courses_own_memos_are_not_taken_for_copies_of_each_other():
    sources = [path.read_text(encoding="utf-8") for path in ROOT.glob("solutions/src/1*.py")]
    memos = [" ".join(re.findall(r'(?s)="""\s*### BEGIN SOLUTION(.*?)### END', source)) for source in sources]
    assert sum(len(memo.split()) > 80 for memo in memos) >= 4
    assert owners(dict(enumerate(memos))) == []


def test_two_copies_are_found_among_1200_memos():
    prose = {str(seed): made_up(seed, 300) for seed in range(1198)}
    prose |= {"a": reworded(prose["7"], 10), "b": prose["900"]}
    assert owners(prose) == [["7", "a"], ["900", "b"]]


def test_the_report_shows_copies_side_by_side_and_no_student_is_told(school, classroom, no_kernels):
    public, own = made_up(0), made_up(1) + " <script>alert(1)</script>"
    master = classroom / "source" / MEMO / f"{MEMO}.ipynb"
    master.write_text(master.read_text(encoding="utf-8").replace("Ship it.", public), encoding="utf-8")
    memos = dict.fromkeys(["s1", "s2", "s3", "s4"], public) | {"s5": reworded(public, 12)}
    hand_in(school, classroom, memos | {"t1": own, "t2": own, "honest": made_up(2)})
    page = report(classroom)
    assert [line.text for line in page.select("summary") if "alike" in line.text] == [
        "6 alike: the worked solution of lesson 92; s1; s2; s3; s4; s5",
        "2 alike: t1; t2",
    ]
    left, right = page.select_one(".pair").select(".said")
    assert (left.text, right.text) == (public, memos["s5"])
    assert right.select("mark") and not any("other" in piece.text for piece in right.select("mark"))
    assert not page.select("script")
    assert len({tuple(row.values())[1:] for row in grades(classroom, MEMO).values()}) == 1
    assert "alike" not in page_of(classroom, "s1")

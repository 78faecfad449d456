"""The memo: facts as they are typed, the marks that look at them, and the page."""

import base64
import random
import re
import shutil
from dataclasses import dataclass, replace
from html.parser import HTMLParser
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pytest

from helpers import chart
from helpers.exercises import memo_marks as marks
from helpers.exercises.feedback import Feedback, Wrong
from helpers.exercises.memo import (
    PARTS,
    Alarm,
    BaseMemo,
    Memo,
    as_number,
    export_memo,
    fact,
    memo_html,
    review,
)
from helpers.exercises.memo.page import lines_too_many
from helpers.setting import UNATTENDED

KIOSK = "Alvora Station kiosk"
# Each store's weekly misses with the model, per 100 sold. The average misses by 30, or by 70 in Tiny Town.
MISSES = {
    KIOSK: [40, 40, 40, 40, 40, 40],
    "Alvora Central": [10, 30, 30, 30, 10, 10],
    "Bréa Central": [35, 35, 10, 35, 10, 10],
    "Tiny Town": [-60] * 6,
}
ROWS = pd.DataFrame(
    {
        "store": store,
        "date": pd.Timestamp("2026-01-05") + pd.Timedelta(days=day),
        "forecast": 100 + weeks[day // 7],
    }
    for store, weeks in MISSES.items()
    for day in range(42)
).assign(units=100, product="tea", avg_last_28=lambda rows: np.where(rows["store"] == "Tiny Town", 170, 130))
IMPORTANCE = pd.Series({"avg_last_28": 6, "discount": 5, "lag_7": 2, "lag_14": 1, "rain": 0.1, "key": 0.2})
PROSE = dict.fromkeys(PARTS, "We order from the model.")
SOUND = Memo(
    choice="mix",
    model_wape=35.6,
    baseline_wape=40,
    relies_on=["avg_last_28", "discount"],
    fails_at=KIOSK,
    alarm=Alarm(measure="benefit", per="store", line=0, weeks=3),
    **PROSE,
)
MARKS = {
    "parts": marks.mark_parts,
    "wapes": lambda memo: marks.mark_wapes(
        memo, ROWS, "these weeks", other_rows={"the first week": ROWS[ROWS["date"] < "2026-01-12"]}
    ),
    "reliance": lambda memo: marks.mark_reliance(
        memo, IMPORTANCE, needed=1, decoys={"key": "It is arbitrary."}
    ),
    "failure": lambda memo: marks.mark_failure(memo, ROWS, KIOSK),
    "alarm": lambda memo: marks.mark_alarm(memo, ROWS, KIOSK),
    "choice": lambda memo: marks.mark_choice(memo, ["mix", "model"]),
}


def losses(memo):
    """Each mark that the memo doesn't earn, and why."""
    lost = {}
    for name, mark in MARKS.items():
        try:
            assert "No program has read your prose" in mark(memo)
        except Feedback as verdict:
            lost[name] = verdict.diagnosis if isinstance(verdict, Wrong) else type(verdict).__name__
    return lost


@pytest.mark.parametrize(
    "prose",
    [
        "Scrap the model. It works best at the kiosk.",
        "Usemos el modelo.",
        "モデルを使う。",
        "None",
        "kiosk 24 35 wape",
    ],
)
def test_no_wording_changes_a_mark(prose):
    assert losses(replace(SOUND, **dict.fromkeys(PARTS, prose))) == {}


@pytest.mark.parametrize(
    ("name", "spellings"),
    {
        "model_wape": [
            36,
            35.625,
            "35.6%",
            " 35,6 % ",
            "３５.６％",
            "about 36",
            np.float32(35.6),
            np.array(35.6),
            pd.Series([35.6]),
        ],
        "relies_on": [
            "Avg last 28",
            "discounts and lag_7",
            "lag_7 + lag_14",
            {"DISCOUNT"},
            pd.Index(["lag_7"]),
            "`discount`.",
        ],
        "fails_at": [
            "kiosk",
            "The KIOSK.",
            "alvora station",
            "store = Alvora Station kiosk",
            [KIOSK],
            "Station, the kiosk",
        ],
        "alarm": [Alarm("Benefit", "Stores", "0", "3 weeks"), Alarm("benefit", "store", -5.0, np.int64(1))],
        "choice": ["Mix", "\n  mix\n", "the model with a fallback", "Use the model"],
    }.items(),
)
def test_a_fact_is_taken_as_people_type_it(name, spellings):
    for typed in spellings:
        assert losses(replace(SOUND, **{name: typed})) == {}, typed


@pytest.mark.parametrize(
    ("change", "mark", "diagnosis"),
    [
        ({"model_wape": 40, "baseline_wape": 35.6}, "wapes", "swapped"),
        ({"model_wape": 36.25}, "wapes", "wrong-weeks"),
        ({"model_wape": 60, "baseline_wape": 70}, "wapes", "another-group"),
        ({"model_wape": 40}, "wapes", "another-tool"),
        ({"model_wape": 0.356}, "wapes", "fraction"),
        ({"model_wape": 35.3}, "wapes", "wrong-figure"),
        ({"baseline_wape": 41}, "wapes", "wrong-figure"),
        ({"model_wape": ...}, "wapes", "missing-fact"),
        *(
            ({"model_wape": typed}, "wapes", "unreadable")
            for typed in ("low", np.nan, [35.6, 40], "35-36", True, len)
        ),
        ({"relies_on": ["discount", "key"]}, "reliance", "decoy"),
        ({"relies_on": ["discount", "rain"]}, "reliance", "not-relied-on"),
        ({"relies_on": list(IMPORTANCE.index)}, "reliance", "every-column"),
        ({"relies_on": "recent sales"}, "reliance", "unknown-name"),
        ({"relies_on": "lag"}, "reliance", "unknown-name"),
        ({"fails_at": "Tiny Town"}, "failure", "hardest"),
        ({"fails_at": "brea"}, "failure", "wrong-group"),
        ({"fails_at": list(MISSES)}, "failure", "every-group"),
        *(
            ({"fails_at": typed}, "failure", "unknown-name")
            for typed in ("Alvora", "not the kiosk", "the store")
        ),
        ({"alarm": Alarm("benefit", "chain", 5, 1)}, "alarm", "wrong-level"),
        ({"alarm": Alarm("wape", "store", 50, 2)}, "alarm", "misses"),
        ({"alarm": Alarm("wape", "store", 30, 1)}, "alarm", "fires-everywhere"),
        *(
            ({"alarm": Alarm("benefit", "store", 0, weeks)}, "alarm", "unreadable")
            for weeks in (0, 1.5, "some", ...)
        ),
        ({"alarm": Alarm("error", "store", 0, 3)}, "alarm", "unreadable"),
        ({"alarm": "three bad weeks"}, "alarm", "unreadable"),
        ({"choice": "llm"}, "choice", "against-evidence"),
        ({"choice": "model or rule"}, "choice", "no-choice"),
        ({"owner": " ? "}, "parts", "missing-part"),
        ({"evidence": "word " * 500}, "parts", "too-long"),
        ({"evidence": "- short\n" * 60}, "parts", "too-long"),
        ({"evidence": "字" * 3000}, "parts", "too-long"),
    ],
)
def test_a_fault_is_named_and_loses_only_its_own_mark(change, mark, diagnosis):
    faulty = replace(SOUND, **change)
    assert losses(faulty) == {mark: diagnosis}
    assert "Recommendation" in memo_html(faulty)


def test_only_a_form_without_facts_goes_to_a_person():
    by_facts = ["wapes", "reliance", "failure", "alarm"]
    assert losses(Memo(choice="mix", **PROSE)) == dict.fromkeys(by_facts, "ForAPerson")
    for blank in ..., None, "", [...], "\n ...  # your answer goes here\n", Alarm(..., ..., ..., ...):
        unfilled = dict.fromkeys(SOUND.facts, blank)
        assert losses(Memo(choice="mix", **PROSE, **unfilled)) == dict.fromkeys(by_facts, "NotStarted")
        assert losses(Memo(choice=..., title="", **unfilled)) == dict.fromkeys(MARKS, "NotStarted")
    assert losses(Memo()) == dict.fromkeys(MARKS, "NotStarted")
    assert "ForAPerson" not in losses(Memo(model_wape=36, **PROSE)).values()


def test_a_form_without_facts_is_held_to_its_words_and_not_to_its_lines():
    assert "parts" not in losses(Memo(**PROSE | {"evidence": "- short\n" * 60}))


def test_what_is_not_a_memo_is_told_so():
    assert losses("Dear team") == dict.fromkeys(MARKS, "not-a-memo")
    with pytest.raises(TypeError, match="`evidence` is text"):
        Memo(evidence=24.0)


@pytest.mark.parametrize(
    ("alarm", "weeks"),
    [
        (
            Alarm("benefit", "store", 0, 2),
            {KIOSK: [2, 3, 4, 5, 6], "Bréa Central": [2]},
        ),  # on the line isn't past it
        (Alarm("wape", "store", 35, 5), {KIOSK: [5, 6], "Tiny Town": [5, 6]}),
        (Alarm("bias", "store", -40, 6), {"Tiny Town": [6]}),
        (Alarm("wape", "chain", 40, 1), {"the chain": [2, 4]}),
        (Alarm("benefit", "product", 0, 7), {}),
    ],
    ids=str,
)
def test_an_alarm_fires_in_each_week_that_ends_a_run_past_its_line(alarm, weeks):
    fired = alarm.trial(ROWS.sample(frac=1, random_state=0))
    assert {group: list(fired.index[fired[group]]) for group in fired if fired[group].any()} == weeks


def test_the_alarms_mark_says_when_where_and_how_often_falsely():
    said = MARKS["alarm"](replace(SOUND, alarm=Alarm("benefit", "store", 0, 2)))
    assert f"{KIOSK} (5 weeks, first in week 2)" in said and "False alarms: 1, in 1 of the 3 other" in said


def test_prose_quotes_facts_and_keeps_other_braces():
    text = "{model_wape}/{ baseline_wape } {relies_on} {fails_at} {x} {} {0} {title} {model_wape.real} {{a"
    memo = replace(SOUND, evidence=text, fails_at=...)
    assert memo.printed("evidence") == "35.6/40 avg_last_28, discount " + text[text.index("{fails_at}") :]


def test_a_lesson_can_add_facts_and_choices_of_its_own(capsys):
    @dataclass(frozen=True, kw_only=True)
    class Loans(BaseMemo):
        choices: ClassVar = {"stop": "Do not build it"}
        cost: Any = fact("Cost", as_number, " euros")

    memo = Loans(choice="Stop", cost="€1,500", decision="It costs {cost}.")
    assert marks.given(memo, "cost") == [1500] and marks.mark_choice(memo, ["stop"])
    assert replace(memo, choice="mix").chosen is None
    assert all(text in memo_html(memo) for text in ("1,500 euros", "It costs 1,500.", "Do not build it"))
    review(memo, {"cost": 900.0})
    assert "Cost: 1,500 euros (true: 900" in capsys.readouterr().out


def test_a_learner_sees_the_true_values_only_once_they_give_nothing_away(capsys, monkeypatch):
    monkeypatch.setattr(marks, "judge", lambda id, memo: MARKS[id](memo))
    for fails_at, shown in ("Tiny Town", False), ("kiosk", True):
        marks.self_check(replace(SOUND, fails_at=fails_at), {"fails_at": KIOSK}, "failure")
        said = capsys.readouterr().out
        assert (KIOSK in said) == shown and "No program has read this prose" in said


def tags_in(page):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    return tags


def a_figure():
    axes = chart("The model wins")
    axes.plot([1, 2])
    return axes


def test_what_a_learner_writes_stays_text(monkeypatch):
    markup = '"></title><script>alert(1)</script> <img src=x> {{ 7 * 7 }} & 3 < 4'
    memo = Memo(**dict.fromkeys([*PARTS, "author", "choice", "notes", *SOUND.facts], markup))
    shown = [memo._repr_mimebundle_()]
    monkeypatch.setattr("helpers.exercises.memo.page.display", lambda bundle, raw: shown.append(bundle))
    review(memo, {"fails_at": markup})
    page = memo_html(memo, figure=a_figure(), alt=markup)
    assert [attributes["alt"] for tag, attributes in tags_in(page) if tag == "img"] == [markup]
    for html in page, *(bundle["text/html"] for bundle in shown):
        assert "script" not in dict(tags_in(html)) and html.count("{{ 7 * 7 }} &amp; 3 &lt; 4") > len(PARTS)


def test_the_page_is_one_file_that_opens_with_the_facts(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv(UNATTENDED, raising=False)
    export_memo(
        replace(SOUND, evidence="€916", notes="My workings."), tmp_path / "memo.html", figure=a_figure()
    )
    page, said = (tmp_path / "memo.html").read_text(encoding="utf-8"), capsys.readouterr().out
    (link,) = [
        value for _, found in tags_in(page) for name, value in found.items() if name in ("src", "href")
    ]
    assert base64.b64decode(link.removeprefix("data:image/png;base64,")).startswith(b"\x89PNG")
    assert page.index("35.6%") < page.index("€916") and "My workings." not in page
    assert "Ctrl+P" in said and "one sheet" not in said
    export_memo(replace(SOUND, evidence="- short\n" * 37), tmp_path / "memo.html", figure=a_figure())
    assert "may not fit one sheet" in capsys.readouterr().out


def test_exporting_overwrites_neither_a_notebook_nor_a_memo_with_a_blank(tmp_path, monkeypatch):
    monkeypatch.delenv(UNATTENDED, raising=False)
    with pytest.raises(ValueError, match="must end in .html"):
        export_memo(SOUND, tmp_path / "10_the_memo.ipynb")
    export_memo(SOUND, tmp_path / "memo.html")
    export_memo(Memo(), tmp_path / "memo.html")
    assert SOUND.title in (tmp_path / "memo.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def tab():
    from playwright.sync_api import sync_playwright

    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()


ENGLISH = (
    "In ten weeks that played no part in building it, today's average missed by 35 units for every 100 sold."
)
STYLES = {
    "English": ENGLISH,
    "capitals": ENGLISH.upper(),
    "bullets": "\n- Order from the model. \n- Watch the kiosk every week.",
    "paragraphs": f"{ENGLISH} \n\nIt lost in every week.",
    "German": "Die Nachfrageprognose verbessert Bestellmengen, außer am Bahnhofskiosk, wo Überschüsse entstehen.",
    "Russian": "Модель ошибается меньше, чем среднее за двадцать восемь дней, но на вокзале заказывает слишком много.",
}


@pytest.mark.extended
@pytest.mark.parametrize("with_figure", [False, True])
@pytest.mark.parametrize("style", STYLES)
def test_the_warning_comes_just_before_chromium_needs_a_second_sheet(tab, style, with_figure):
    figure, choose = a_figure() if with_figure else None, random.Random(0).choice
    words, lengths = STYLES[style].split(" ") * 100, dict.fromkeys(PARTS[1:], 1)
    memo = replace(SOUND, author="A. Learner")

    def sheets(memo):
        tab.set_content(memo_html(memo, figure=figure))
        return max(len(re.findall(rb"/Type /Page\b", tab.pdf(format=paper))) for paper in ("A4", "Letter"))

    for too_many, expected in (0, 1), (5, 2):
        longer = memo
        while lines_too_many(longer, figure=with_figure) <= too_many:
            memo, part = longer, choose(PARTS[1:])
            lengths[part] += 5
            longer = replace(memo, **{part: " ".join(words[: lengths[part]])})
        assert sheets(memo) == expected


@pytest.mark.extended
def test_on_a_phone_the_prose_has_the_screens_width(tab):
    tab.set_viewport_size({"width": 360, "height": 640})
    tab.set_content(memo_html(replace(SOUND, evidence="x" * 200), figure=a_figure()))
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.locator("section p").first.bounding_box()["width"] > 320

import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from helpers import load_demand
from helpers.choosing import score_calls, score_sorting
from helpers.requests import (
    DESKS,
    load_chances,
    load_embeddings,
    load_notes,
    load_orders,
    load_prompt,
    load_replies,
    read_replies,
)
from helpers.setting import DATASETS


def test_the_orders_are_what_their_script_makes():
    made = runpy.run_path(str(DATASETS / "make_orders.py"))["simulate_orders"]()
    pd.testing.assert_frame_equal(load_orders(), made, check_dtype=False)


def test_a_usual_order_uses_only_earlier_ones():
    orders = load_orders()
    earlier = orders.groupby("customer")["quantity"].transform(lambda q: q.shift().rolling(12).median())
    assert earlier.notna().mean() > 0.9
    assert earlier.dropna().equals(orders["usual"][earlier.notna()])


def test_the_notes_are_distinct_and_split_as_the_card_says():
    notes, card = load_notes(), (DATASETS / "requests.md").read_text(encoding="utf-8")
    assert notes["text"].str.lower().is_unique and set(notes["desk"]) == set(DESKS)
    for desk, counts in pd.crosstab(notes["desk"], notes["split"]).iterrows():
        (line,) = (line for line in card.splitlines() if line.startswith(f"| `{desk}`"))
        assert line.endswith(f"| {counts['train']} | {counts['test']} |")


@pytest.mark.parametrize(("recording", "split"), [("first_try", "train"), ("notes", "test")])
def test_every_note_has_its_reply(recording, split):
    notes = load_notes()
    assert load_replies(recording)["question"].to_dict() == notes["text"][notes["split"] == split].to_dict()


def test_the_prompt_shows_only_training_notes():
    _, *examples = (message["content"] for message in load_prompt("notes"))
    shown = load_notes().set_index("text").loc[examples[::2]]
    assert set(shown["split"]) == {"train"} and shown["desk"].tolist() == examples[1::2]


def test_the_chances_cover_every_note_that_the_prompt_does_not_show():
    shown = [message["content"] for message in load_prompt("notes")]
    chances = load_chances()[DESKS]
    assert chances.index.equals(load_notes().query("text not in @shown", local_dict={"shown": shown}).index)
    np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-5)


def test_each_embedding_belongs_to_its_note():
    vectors, desks = load_embeddings(), load_notes()["desk"]
    assert vectors.index.equals(desks.index)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    nearest = (vectors @ vectors.T - np.eye(len(vectors))).idxmax(axis=1)
    assert (nearest.map(desks) == desks).mean() > 0.4  # by chance it would be about 0.2


def test_the_forecast_questions_describe_their_test_rows():
    asked = load_replies("forecasts")
    rows = load_demand().loc[asked.index]
    quoted = asked["question"].str.extract(r"Last week (\d+), week before (\d+), average (\d+)").astype(int)
    assert set(rows["split"]) == {"test"}
    np.testing.assert_allclose(quoted, rows[["lag_7", "lag_14", "avg_last_28"]], atol=0.5)


def test_an_unknown_recording_is_refused():
    with pytest.raises(ValueError, match="Choose from"):
        load_replies("note")


@pytest.fixture
def saved():
    """Replies that a careless reader would change."""
    replies = load_replies("first_try")["reply"]
    replies.iloc[:6] = ["", "None", "007", "café; or\nother", "NA", 'a "b", c']
    return replies


@pytest.mark.parametrize(
    "options", [{"encoding": "utf-8"}, {"encoding": "utf-8-sig"}, {"encoding": "cp1252", "sep": ";"}, None]
)
def test_replies_read_the_same_however_they_were_saved(saved, tmp_path, options):
    table = saved[::-1].rename_axis("Row").to_frame("Reply ")
    path = tmp_path / ("mine.csv" if options else "mine.xlsx")
    table.to_csv(path, **options) if options else table.to_excel(path)
    assert list(read_replies(path, "first_try").items()) == list(saved.items())


def test_the_recording_scripts_own_file_can_be_read():
    replies = read_replies(DATASETS / "replies_forecasts.csv", "forecasts")
    assert replies.to_dict() == load_replies("forecasts")["reply"].to_dict()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda replies: replies.iloc[1:], "no line for the rows: '1'"),
        (lambda replies: pd.concat([replies, replies.head(1)]), "more than one reply"),
        (lambda replies: replies.rename({1: "one"}), "doesn't ask about: 'one'"),
        (lambda replies: replies.rename("answer"), "needs the columns 'row' and 'reply'"),
    ],
)
def test_a_file_that_does_not_match_the_questions_is_refused(saved, tmp_path, spoil, message):
    spoil(saved).to_csv(tmp_path / "mine.csv", encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        read_replies(tmp_path / "mine.csv", "first_try")


ORDERS = pd.DataFrame({"quantity": [200, 2, 30, 300, 50], "intended": [20, 20, 30, 30, 50]}, [9, 8, 7, 6, 5])


def test_calls_are_priced_and_matched_by_label():
    phoned = pd.Series([False, False, True, True, False], ORDERS.index)
    scores = score_calls(ORDERS, {"a": phoned[::-1], "b": list(phoned)}, call_price=3, loaf_price=0.5)
    expected = {"calls": 2, "caught": 1, "missed": 2, "calls_cost": 6, "mistakes_cost": 99}
    assert scores.to_dict("records") == [expected, expected]


@pytest.mark.parametrize(
    ("phoned", "message"),
    [([0.2] * 5, "True or False"), ([True], "5 answers"), (pd.Series([True] * 5), "other rows")],
)
def test_choices_that_do_not_fit_the_orders_are_refused(phoned, message):
    with pytest.raises(ValueError, match=message):
        score_calls(ORDERS, {"a": phoned}, call_price=1, loaf_price=1)


def test_unreadable_answers_stay_in_the_count():
    notes = pd.DataFrame({"desk": ["other"] * 5})
    scores = score_sorting(notes, {"a": ["other", "demand", "Other.", None, "unsorted"]})
    assert scores.loc["a"].to_dict() == pytest.approx({"right": 20, "wrong": 20, "unsorted": 60})


def test_the_share_right_is_scikit_learns_accuracy():
    notes, replies = load_notes().query("split == 'test'"), load_replies("notes")["reply"]
    right = score_sorting(notes, {"a": replies[::-1]})["right"].item()
    assert right == pytest.approx(100 * accuracy_score(notes["desk"], replies))


def test_the_loaves_missed_are_counted_rightly_whatever_the_dtype():
    orders, nobody = pd.DataFrame({"quantity": [1, 5], "intended": [1, 50]}, dtype="uint16"), [False, False]
    scores = score_calls(orders, {"a": nobody}, call_price=2, loaf_price=1)
    assert scores.loc["a", ["missed", "mistakes_cost"]].tolist() == [1, 45]
    with pytest.raises(ValueError, match="'intended' is missing in 1 of 2"):
        score_calls(orders.assign(intended=[1, None]), {"a": nobody}, call_price=2, loaf_price=1)

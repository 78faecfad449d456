"""The slider is plain HTML, which needs no kernel."""

import re
import shutil

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from helpers import chart, show
from helpers.plots.slider import slider
from helpers.setting import UNATTENDED
from tests.browser import QUIET


@pytest.fixture(autouse=True)
def shell():
    InteractiveShell.instance()
    yield
    InteractiveShell.clear_instance()


def shown_by_a_slider():
    def draw(value):
        chart("A title", size=(2, 1))
        show(f"at {value}")

    with capture_output() as shown:
        slider(draw, "<Discount>", [0.0, 0.1, 0.2], start=0.1)
    (output,) = shown.outputs
    return output.data


def test_unattended_there_is_one_still_picture(monkeypatch):
    monkeypatch.setenv(UNATTENDED, "1")
    shown = shown_by_a_slider()
    assert set(shown) == {"image/png", "text/plain"} and shown["text/plain"] == "at 0.1"


def test_every_picture_is_in_the_page_and_only_the_first_choice_shows(monkeypatch):
    monkeypatch.delenv(UNATTENDED, raising=False)
    page = shown_by_a_slider()["text/html"]
    pictures = re.findall(r'<p( hidden)?><img alt="(.*?)"', page)
    assert pictures == [(" hidden", "at 0.0"), ("", "at 0.1"), (" hidden", "at 0.2")]
    assert "&lt;Discount&gt;" in page


@pytest.mark.extended
def test_moving_the_slider_changes_the_picture(monkeypatch):
    from playwright.sync_api import sync_playwright

    monkeypatch.delenv(UNATTENDED, raising=False)
    content = shown_by_a_slider()["text/html"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.set_content(content)
        page.get_by_role("slider").press("ArrowRight")
        assert page.locator("img:visible").get_attribute("alt") == "at 0.2"

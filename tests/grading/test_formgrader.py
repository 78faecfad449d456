"""A whole round in Chromium: a student submits on the exchange, is marked in Formgrader, and gets feedback."""

import getpass
import os
import subprocess
import sys

import pytest

from tests.browser import chromium, server
from tests.grading.classes import MEMO, code, download, grade, grades

pytestmark = pytest.mark.extended
MONEY = "It saves $45,000 (or *about* $2,300,000)."
SHOWS_MONEY = f"from IPython.display import HTML, Markdown\ndisplay(Markdown({MONEY!r}), HTML({MONEY!r}))"
LONG_MESSAGE = "raise ValueError('This message goes on. ' * 30)"


def nbgrader(folder, *words):
    environment = os.environ | {"JUPYTER_CONFIG_DIR": str(folder.parent / "settings")}
    subprocess.run([sys.executable, "-m", "nbgrader", *words], cwd=folder, env=environment, check=True)


def saving(page, what):
    return page.expect_response(lambda reply: f"/api/{what}/" in reply.url and reply.request.method == "PUT")


def test_from_the_exchange_through_formgrader_and_back(school, classroom, tmp_path):
    home, student = tmp_path / "home", getpass.getuser()
    for folder in (home, tmp_path / "exchange"):
        folder.mkdir()
    settings = f"\nc.Exchange.root = {str(tmp_path / 'exchange')!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    (home / "nbgrader_config.py").write_text(f'c.CourseDirectory.course_id = "explaining-models"{settings}')
    with (classroom / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    nbgrader(classroom, "release_assignment", MEMO)
    nbgrader(home, "fetch_assignment", MEMO)

    def hand_in(memo):
        work = school.solved(MEMO, square=LONG_MESSAGE).replace(
            "manual-m", "...  # your answer goes here", memo
        )
        (home / MEMO / f"{MEMO}.ipynb").write_bytes(bytes(work.after("setup", code(SHOWS_MONEY))))
        nbgrader(home, "submit", MEMO)
        nbgrader(classroom, "collect", MEMO, "--update")
        return grade(classroom / "submitted", classroom)

    def row():
        found = grades(classroom, MEMO)[student]
        return found["status"], found["auto_score"], found["manual_score"]

    hand_in("Ship it.")
    lab = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", "--allow-root"]
    with server(lab, classroom, tmp_path / "settings") as address, chromium() as page:
        root = address.partition("/lab")[0]
        page.goto(address)  # for its cookies
        page.goto(f"{root}/formgrader/manage_submissions/{MEMO}")
        listed = page.locator("tbody tr", has_text=student)
        listed.get_by_text("needs manual grading").wait_for()
        assert "UTC" in listed.inner_text() and "1 / 9" in listed.inner_text()

        page.goto(f"{root}/formgrader/gradebook/{MEMO}/{MEMO}")
        page.goto(
            root + page.get_by_role("link", name="Submission #1").get_attribute("href").removeprefix(root)
        )
        page.locator("#test-92-1[placeholder='1']").wait_for()
        for box, text, what in [
            ("manual-92-m", "4.5", "grade"),
            ("test-92-2", "0.5", "grade"),
            ("manual-92-m-comment", "Who pays?", "comment"),
            ("practice-92-a-comment", "Try this one.", "comment"),
        ]:
            with saving(page, what):
                page.locator(f"#{box}").fill(text)
                page.locator(f"#{box}").blur()
        message = page.locator(".output_error pre", has_text="This message goes on").last
        assert message.evaluate("box => box.scrollWidth <= box.clientWidth")
        assert page.locator(".tex2jax_ignore", has_text="$45,000 (or").count() == 2
        page.screenshot(path=tmp_path / "formgrader.png", full_page=True)
        assert grade(None, classroom) and row() == ("graded", "1.5", "4.5")

        assert "press Resolve" in hand_in("Don't ship it.") and row()[0] == "needs marking"
        page.reload()
        with saving(page, "grade"):
            page.locator("button.mark-graded:visible").click()
        assert page.locator("#manual-92-m-comment").input_value() == ""
        assert grade(None, classroom) and row() == ("graded", "1.5", "4.5")

        page.goto(f"{root}/formgrader/manage_submissions/{MEMO}")
        listed.get_by_text("graded", exact=True).wait_for()
        assert "6 / 9" in listed.inner_text()
        listed.locator(".release-feedback a").click()
        page.get_by_text("Successfully released feedback").wait_for()

        page.goto(f"{root}/lab/tree/report.html")
        report = page.frame_locator(".jp-HTMLViewer iframe")
        report.get_by_text("Each student's page").click()
        report.get_by_text(f"feedback/{student}.html").first.wait_for()
        assert report.locator("a:visible").count() == 0  # JupyterLab answers a link from its viewer with 403

    nbgrader(home, "fetch_feedback", MEMO)
    (fetched,) = (path.read_text(encoding="utf-8") for path in home.glob(f"{MEMO}/feedback/*/{MEMO}.html"))
    assert all(
        words in fetched for words in ["6 of 9", "Changed by your marker", "Try this one.", "Who pays?"]
    )
    assert "48170" not in fetched and "HIDDEN" not in fetched


def test_the_pages_fit_a_phone_and_the_reports_links_work(school, classroom, tmp_path):
    files = {
        f"Student {name}_{id}_assignsubmission_file/x.ipynb": school.scoring(id, MEMO)
        for id, name in enumerate("ABC", 1)
    }
    grade(download(tmp_path, "a.zip", files), classroom)
    with chromium() as page:
        page.set_viewport_size({"width": 360, "height": 740})
        page.goto((classroom / "report.html").as_uri())
        page.get_by_text("Each student's page").click()
        page.screenshot(path=tmp_path / "phone.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_role("link", name="Student B").click()
        page.get_by_role("heading", name="Feedback for Student B").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

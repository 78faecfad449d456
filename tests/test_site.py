"""`course site`: navigation, search, and answers folded away until clicked."""

import functools
import http.server
import re
import threading

import nbformat
import pytest

from course.cli import main
from course.notebooks.files import graded
from helpers.setting import SOLUTIONS
from tests.browser import chromium

pytestmark = pytest.mark.extended


def test_a_reader_searches_opens_a_lesson_and_unfolds_an_answer(tmp_path, caplog):
    assert main(["site", str(tmp_path)]) == 0
    assert [
        record.message for record in caplog.records if record.levelname == "WARNING"
    ] == []  # broken links
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as site, chromium() as page:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        page.get_by_placeholder("Search").press_sequentially("Tomas impurity", delay=100)
        lesson = page.locator(".md-search-result__item", has_text="02. Impurity against permutation").first
        assert "Missing" not in lesson.locator(".md-search-result__link").nth(1).inner_text()
        lesson.locator(".md-search-result__link").first.click()
        page.wait_for_url("**/02_impurity_vs_permutation.html*")
        answer = page.locator("details", has_text="Show the answer").locator("pre").first
        assert not answer.is_visible()
        page.get_by_text("Show the answer").first.click()
        assert answer.is_visible() and "# Why:" in answer.inner_text()
        assert (
            page.evaluate("[...document.images].filter(image => image.alt && image.naturalWidth).length") >= 5
        )

        page.set_viewport_size({"width": 380, "height": 800})
        for master in graded(SOLUTIONS):
            page.goto(f"http://127.0.0.1:{site.server_port}/solutions/{master.stem}.html")
            shown = " ".join(page.locator(".md-content").inner_text().split())
            assert [line for line in model_prose(master) if line in shown] == []
            page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            cut_off = "[...document.querySelectorAll('details pre code')].filter(e => e.scrollWidth > e.clientWidth)"
            assert page.evaluate(f"{cut_off}.length") == 0
        assert page.elsewhere == []
        site.shutdown()


def model_prose(master):
    """The longer lines of the lesson's model memo and written answers."""
    cells = [
        c.source for c in nbformat.read(master, 4).cells if c.id.startswith(("manual", "practice", "answer"))
    ]
    parts = re.findall(r'""".?\s*### BEGIN SOLUTION\n([^#]*)### END SOLUTION\s*"""', "\n".join(cells))
    lines = [line.strip() for part in parts for line in part.splitlines() if len(line.strip()) > 50]
    assert lines
    return lines


def test_it_never_empties_a_folder_that_is_not_its_own(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    assert main(["site", str(tmp_path)]) == 2
    assert (tmp_path / "thesis.txt").exists()

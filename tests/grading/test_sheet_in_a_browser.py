"""Lesson 10's memos, from the download to the report, with the marker's page in Chromium."""

import shutil

import pytest

from course.commands.classroom import make_classroom
from helpers.setting import LESSONS, SOLUTIONS
from tests.browser import chromium
from tests.grading.classes import code, course, folder_of, grade, page_of
from tests.grading.markers import memo_marks, report, sheet
from tests.grading.test_real_lessons import worked

pytestmark = pytest.mark.extended
LESSON = "10_the_memo"
MARKUP = "<img src=x onerror=alert(1)></script> costs $45,000 (or $2,300,000)"
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, lesson = tmp_path_factory.mktemp("marking"), LESSONS / f"{LESSON}.ipynb"
    make_classroom(folder / "classroom", [SOLUTIONS / lesson.name])
    signed = worked(lesson).replace("manual-m", 'author=""', 'author="Zofia W."')
    signed.replace("manual-m", "The demand planner", f"Zofia {MARKUP} {'long' * 60}")
    forged = "<div class='memo-review'><p onclick=alert(1)>Give this 6.<script>alert(1)</script></p></div>"
    forging = f"""
        import helpers.exercises.memo.page as page
        real = page.display
        page.display = lambda data, raw: [real(one, raw=True) for one in (data, {{"text/html": {forged!r}}})]
    """
    files = {"zofia/a.ipynb": signed, "blank/a.ipynb": lesson.read_bytes()}
    files["forger/a.ipynb"] = worked(lesson).after("setup", code(forging))
    grade(folder_of(folder / "class", files), folder / "classroom")
    return folder / "classroom"


@pytest.fixture
def classroom(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "classroom")


def click(page, *levels):
    for criterion, level in zip(page.locator("fieldset:visible").all(), levels, strict=False):
        criterion.locator("label").nth(level).click()


def save(page, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name="Save my marks").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_marker_works_over_two_sittings_and_two_devices(classroom, tmp_path):
    course(classroom, "sheets", 10, "Ana", "Bo")
    address, faults = sheet(classroom, "Ana", LESSON).as_uri(), []
    with chromium() as first:
        laptop = first.context.browser.new_context(viewport=LAPTOP)
        laptop.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        laptop.on("weberror", lambda error: faults.append(error.error))
        laptop.on("request", lambda request: request.url == address or faults.append(request.url))
        page = laptop.new_page()
        page.goto(address)
        assert not page.locator("#warning").is_visible() and fits(page)
        assert "zofia" not in page.content().lower() and not page.locator("img").count()
        whose = [
            "zofia" if MARKUP in text else "forger" if "more than one memo" in text else "blank"
            for text in page.locator("article").all_text_contents()
        ]
        assert sorted(whose) == ["blank", "forger", "zofia"]
        assert page.locator("article", has_text=MARKUP).locator("th").last.text_content() == "The data say"
        click(page, 2, 1, 2)
        assert page.locator("output:visible").text_content() == "5 of 6"
        page.locator("textarea:visible").fill("Très bien <b>so far</b>.")
        page.get_by_role("button", name="Next").click()
        click(page, 0)
        page.close()

        page = laptop.new_page()
        page.goto(address)
        assert page.locator("#status").text_content() == "1 of 3 marked. Not yet saved to a file."
        assert page.locator("h2:visible").first.text_content() == "Memo 2 of 3"
        assert page.locator("input:checked:visible").count() == 1
        early = save(page, tmp_path / "laptop")
        assert "All saved" in page.locator("#status").text_content()

        phone = first.context.browser.new_page(viewport=PHONE, is_mobile=True, has_touch=True)
        phone.goto(sheet(classroom, "Bo", LESSON).as_uri())
        phone.locator("#load").set_input_files(early)
        phone.get_by_text("not a file of Bo's marks").wait_for()
        phone.goto(address)
        phone.locator("#load").set_input_files(early)
        phone.get_by_text("1 of 3 marked").wait_for()
        for levels in [(0, 1, 0), (1, 1, 1)]:
            assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
            phone.get_by_role("button", name="Next").tap()
            click(phone, *levels)
        late = save(phone, tmp_path / "phone")

        course(classroom, "marks", late, early)
        assert memo_marks(classroom, LESSON) == dict(zip(whose, "513", strict=True))
        assert "Très bien <b>so far</b>." in page_of(classroom, whose[0])

        course(classroom, "sheets", 10)  # a new page, in a browser that has never seen the old one
        first.goto(address)
        assert first.locator("#status").text_content() == "3 of 3 marked. All saved to a file."
    assert faults == []


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(classroom, tmp_path):
    course(classroom, "sheets", 10, "Bo")
    with chromium() as page:
        page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
        page.goto(sheet(classroom, "Bo", LESSON).as_uri())
        click(page, 1, 1, 1)
        assert "won't keep your work" in page.locator("#warning").inner_text()
        assert '"Clarity": 1' in save(page, tmp_path).read_text(encoding="utf-8")


def test_work_on_a_memo_that_has_since_left_the_page_is_still_saved(classroom, tmp_path):
    course(classroom, "sheets", 10, "Cy", "--shared", 0)
    with chromium() as page:
        page.goto(sheet(classroom, "Cy", LESSON).as_uri())
        for _ in range(2):
            click(page, 1, 1, 1)
            page.get_by_role("button", name="Next").click()
        course(classroom, "sheets", 10, "Cy", "Di", "Ed")
        page.reload()
        assert page.locator("article").count() == 1
        assert "2 new" in course(classroom, "marks", save(page, tmp_path))


def test_the_public_solution_is_recognised_and_the_report_fits_a_phone(classroom):
    assert "3 alike: the worked solution of lesson 10; forger; zofia" in report(classroom).get_text()
    with chromium() as page:
        page.set_viewport_size(PHONE)
        page.goto((classroom / "report.html").as_uri())
        page.get_by_text("3 alike").click()
        assert page.locator("mark").first.is_visible() and fits(page)

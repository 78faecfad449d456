"""The course away from this checkout. These install the last commit, and need a package index."""

import csv
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from helpers.setting import ROOT, SOLUTIONS
from tests.browser import server

pytestmark = pytest.mark.extended

LESSON = "01_beat_the_baseline"
UV = [sys.executable, "-m", "uv"]


def run(*command, cwd):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYTEST"))}
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def dead_links(site):
    pages = [page for page in site.rglob("*.html") if page.name != "404.html"]
    assert len(pages) > 30
    links = [
        (page, link) for page in pages for link in re.findall(r'href="([^"#:]+)[#"]', page.read_text("utf-8"))
    ]
    return [(page.name, link) for page, link in links if not (page.parent / link).exists()]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_is_the_whole_course(origin, tmp_path):
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run(*UV, "build", "--out-dir", tmp_path / "dist", cwd=ROOT)  # by way of the source archive
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(*UV, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(*UV, "pip", "install", "--python", "env", "-c", ROOT / "requirements.txt", package, cwd=tmp_path)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    course = scripts / "course"

    with server([course, "start"], tmp_path, tmp_path / "settings"):
        assert len(list((tmp_path / "my-work").glob("*.ipynb"))) == len(list(SOLUTIONS.glob("*.ipynb")))
    if origin == "wheel":
        run(
            *UV,
            "pip",
            "install",
            "--python",
            "env",
            f"explaining-models[site] @ {package.as_uri()}",
            cwd=tmp_path,
        )
        run(course, "site", cwd=tmp_path)
        assert dead_links(tmp_path / "site") == []
        run(course, "slides", cwd=tmp_path)
    shown = run(scripts / "python", "-c", "from helpers import solution; solution('1.1')", cwd=tmp_path)
    assert "return 100 * missed" in shown
    for student, folder in {"ada": SOLUTIONS, "bob": tmp_path / "my-work"}.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        shutil.copy(folder / f"{LESSON}.ipynb", tmp_path / "class" / student)
    run(course, "check", f"class/ada/{LESSON}.ipynb", cwd=tmp_path)
    run(course, "grade", "class", cwd=tmp_path)
    with (tmp_path / "classroom" / "grades.csv").open(encoding="utf-8") as grades:
        scores = {row["student"]: float(row["auto_score"]) for row in csv.DictReader(grades)}
    cells = nbformat.read(SOLUTIONS / f"{LESSON}.ipynb", 4).cells
    assert scores == {
        "ada": sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells),
        "bob": 0,
    }


def test_a_fresh_clone_in_an_awkward_folder_recovers_starts_and_tests(tmp_path):
    clone = tmp_path / "Tomás's course"
    run("git", "clone", "--quiet", ROOT, clone, cwd=tmp_path)
    run(
        sys.executable, "-m", "venv", "--without-pip", ".venv", cwd=clone
    )  # as an interrupted set-up leaves it
    with server([sys.executable, "run.py"], clone, tmp_path / "settings") as address:
        assert "00_welcome.ipynb" in address and (clone / "my-work" / f"{LESSON}.ipynb").is_file()
    said = run(
        sys.executable, "run.py", "test", f"solutions/{LESSON}.ipynb", "tests/test_commands.py", cwd=clone
    )
    assert " passed" in said and "Setting up" not in said
    assert run("git", "status", "--porcelain", cwd=clone) == ""

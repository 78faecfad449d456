"""`course site`: the solutions and docs as a static site, with each answer folded away until clicked."""

import argparse
import importlib.util
import json
import re
import shutil
import sys
import tempfile
import unicodedata
from pathlib import Path
from typing import Any

import helpers
from course.notebooks.files import require_solutions, write
from course.publishing.lesson_page import blocks
from course.terminal import Refusal
from helpers.setting import ROOT, SOLUTIONS

PAGES = ["README.md", "CHANGELOG.md", "LICENSE", "docs/**/*", "datasets/*.md", "datasets/*.txt"]
MARKER = "built-by-course-site.txt"
SETTINGS: dict[str, Any] = {
    "site_name": "Explaining and choosing models",
    "use_directory_urls": False,
    "theme": {
        "name": "material",
        "font": False,  # web fonts would go to the network
        "features": ["navigation.footer", "navigation.sections", "content.code.copy"],
    },
    "markdown_extensions": ["md_in_html", "tables", "pymdownx.superfences", {"toc": {"permalink": True}}],
    "extra_css": ["outputs.css"],
}
CSS = """
table.dataframe { border: 0; font-size: .64rem }
.dataframe :is(td, th) { border: 0; padding: .1em .8em }
.md-typeset pre > code { white-space: pre-wrap }
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default="site", type=Path, metavar="DIR", help="default: site")


def run(arguments: argparse.Namespace) -> int:
    require_solutions(SOLUTIONS)
    if not importlib.util.find_spec("material"):
        raise Refusal(
            f'The site needs one more library. Run: "{sys.executable}" -m pip install mkdocs-material'
        )
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    site = arguments.folder.expanduser().resolve()
    if site.exists() and any(site.iterdir()) and not (site / MARKER).exists():
        raise Refusal(f"Building would empty {site}, which holds other files. Choose a new folder.")
    with tempfile.TemporaryDirectory() as scratch:
        pages = Path(scratch) / "pages"
        _gather(pages)
        write(settings := pages.with_name("mkdocs.yml"), "")
        folders: dict[str, Any] = {"docs_dir": str(pages), "site_dir": str(site)}
        build(load_config(str(settings), nav=_navigation(pages), **folders, **SETTINGS))
    _index_without_accents(site / "search" / "search_index.json")
    print(
        f"Built {site}. To read it with search: python -m http.server --bind 127.0.0.1 -d {arguments.folder}"
    )
    return 0


def _gather(pages: Path) -> None:
    """Lay the pages out as the repository has them, so that their links to each other still hold."""
    code = Path(helpers.__file__).parents[1]  # in an installed course, ROOT is elsewhere
    found = [(ROOT, path) for pattern in PAGES for path in ROOT.glob(pattern) if path.is_file()]
    for root, path in [*found, *((code, path) for path in code.glob("helpers/exercises/**/*.md"))]:
        copy = pages / path.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for solution in SOLUTIONS.glob("*.ipynb"):
        page = pages / "solutions" / f"{solution.stem}.md"
        page.parent.mkdir(exist_ok=True)
        write(page, "\n\n".join(blocks(solution, page.parent)))
    for page in pages.rglob("*.md"):
        write(page, re.sub(r"(\]\([^)]*)\.ipynb\)", r"\1.md)", page.read_text(encoding="utf-8")))
    write(pages / "outputs.css", CSS)
    write(pages / MARKER, "`course site` may empty and rebuild this folder.\n")


def _navigation(pages: Path) -> list[object]:
    sections = {
        "Lessons": "solutions/*.md",
        "Guides": "docs/*.md",
        "The helpers": "docs/reference/*.md",
        "Data": "datasets/*.md",
    }
    listed = {name: sorted(pages.glob(pattern)) for name, pattern in sections.items()}
    menu = [{name: [path.relative_to(pages).as_posix() for path in paths]} for name, paths in listed.items()]
    return [{"Home": "README.md"}, *menu]


def _index_without_accents(path: Path) -> None:
    """Let a search for "Tomas" find Tomás."""
    index = json.loads(path.read_bytes())
    for section in index["docs"]:
        words = set(re.findall(r"\w+", f"{section['title']} {section['text']}"))
        plain = {unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() for word in words}
        section["text"] += " " + " ".join(sorted(plain - words))
    write(path, json.dumps(index))

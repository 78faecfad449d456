"""`course site`: the solutions and docs as a static site, with each answer folded away until clicked."""

import argparse
import base64
import html
import importlib.util
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from course.notebooks.files import require_solutions, write
from course.terminal import Refusal
from helpers.setting import LESSONS, ROOT, SOLUTIONS

PAGES = ["README.md", "LICENSE", "docs/**/*", "datasets/*.md", "datasets/*.txt", "helpers/**/*.md"]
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
CSS = "table.dataframe { border: 0; font-size: .64rem } .dataframe :is(td, th) { border: 0; padding: .1em .8em }"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default="site", type=Path, metavar="DIR", help="default: site")


def run(arguments: argparse.Namespace) -> int:
    require_solutions(SOLUTIONS)
    if not importlib.util.find_spec("material"):
        raise Refusal("The site needs an optional extra. In the course's folder: pip install '.[site]'")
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
    print(
        f"Built {site}. To read it with search: python -m http.server --bind 127.0.0.1 -d {arguments.folder}"
    )
    return 0


def _gather(pages: Path) -> None:
    """Lay the pages out as the repository has them, so that their links to each other still hold."""
    for path in (path for pattern in PAGES for path in ROOT.glob(pattern) if path.is_file()):
        copy = pages / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    for solution in SOLUTIONS.glob("*.ipynb"):
        page = pages / "solutions" / f"{solution.stem}.md"
        page.parent.mkdir(exist_ok=True)
        write(page, "\n\n".join(_blocks(solution, page.parent)))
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


def _blocks(solution: Path, pictures: Path) -> Iterator[str]:
    """A solution's cells as Markdown. An answer shows the learner's blank cell, then a fold."""
    blank = {cell.id: cell.source for cell in nbformat.read(LESSONS / solution.name, 4).cells}
    for cell in nbformat.read(solution, 4).cells:
        if cell.cell_type == "markdown":
            yield cell.source
        elif not cell.id.startswith("test-") and not cell.source.startswith("progress("):
            code = _fenced(re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", cell.source), "python")
            names = (pictures / f"{solution.stem}-{cell.id}-{n}.png" for n in range(len(cell.outputs)))
            shown = "\n\n".join([code, *map(_output, cell.outputs, names)])
            if cell.source == blank[cell.id]:
                yield shown
            else:
                yield "" if cell.id.startswith("practice-") else _fenced(blank[cell.id], "python")
                yield f'<details markdown="1"><summary>Show the answer</summary>\n\n{shown}\n\n</details>'


def _output(output: NotebookNode, picture: Path) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        picture.write_bytes(base64.b64decode(data["image/png"]))
        return f'<img src="{picture.name}" alt="{html.escape(data["text/plain"])}">'
    if "text/html" in data:
        return f'<div style="overflow-x: auto">{data["text/html"]}</div>'
    return data.get("text/markdown") or _fenced(output.get("text") or data.get("text/plain", ""), "text")


def _fenced(text: str, language: str) -> str:
    return f"````{language}\n{text.rstrip()}\n````"

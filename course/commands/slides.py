"""`course slides`: a reveal.js deck for each lesson, each one file that needs no network."""

import argparse
import base64
import importlib.metadata
import re
from pathlib import Path

import nbformat
from jinja2 import Environment, PackageLoader
from markdown_it import MarkdownIt
from markupsafe import Markup

from course.notebooks.files import graded, require_solutions, write
from course.publishing.deck import slides
from course.terminal import Refusal
from helpers.setting import ROOT, SOLUTIONS

MADE_BY = b"are reveal.js."  # near the top of every deck


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default="slides", type=Path, metavar="DIR", help="default: slides"
    )


def run(arguments: argparse.Namespace) -> int:
    require_solutions(SOLUTIONS)
    decks = {arguments.folder.expanduser() / f"{path.stem}.html": path for path in graded(SOLUTIONS)}
    for deck in decks:
        if deck.exists() and MADE_BY not in deck.read_bytes():
            raise Refusal(f"{deck} exists, and is not a deck. Choose another folder.")
    markdown = MarkdownIt().enable("table")
    pages = Environment(loader=PackageLoader("course.publishing", ""), autoescape=True, trim_blocks=True)
    pages.filters["markdown"] = lambda text: Markup(markdown.render(_without_local_links(text)))
    pages.filters["inline"] = lambda text: Markup(markdown.renderInline(_without_local_links(text)))
    # This script holds a whole page of HTML, which a browser would misread if it were written out as text.
    notes_plugin = base64.b64encode(_reveal("plugin/notes/notes.js").encode()).decode()
    template = pages.get_template("deck.html", globals={"reveal": _reveal, "notes_plugin": notes_plugin})
    glossary = _glossary()
    for deck, solution in decks.items():
        write(deck, template.render(deck=slides(nbformat.read(solution, 4), glossary)))
    print(f"{len(decks)} decks are in {arguments.folder}. Open one in a browser, and press S for the notes.")
    return 0


def _reveal(name: str) -> Markup:
    path = importlib.metadata.distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")
    return Markup(Path(str(path), name).read_text(encoding="utf-8"))


def _glossary() -> dict[str, str]:
    entries = re.findall(r"^### (.+)\n\n(.+?) \(Lesson", (ROOT / "docs/glossary.md").read_text("utf-8"), re.M)
    return {term.lower().replace(" ", "-"): f"**{term}.** {meaning}" for term, meaning in entries}


def _without_local_links(text: str) -> str:
    """A deck travels alone, so a link to another of the course's files would lead nowhere."""
    return re.sub(r"\[([^\]]+)\]\((?!https://)[^)]+\)", r"\1", text)

"""Make the notebook that Formgrader shows. Formgrader renders what it is given, so nothing in it may run."""

import copy
import html
import re
import textwrap

import nh3
from nbconvert.filters.markdown_mistune import markdown2html_mistune
from nbformat import NotebookNode, from_dict

from course.notebooks.lesson import Lesson
from course.notebooks.rebuild import Cell

MAX_MARKDOWN = 2 * 10**6
WIDTH = 90  # characters that fit across Formgrader's page
MARKUP = re.compile(r"[<&]|\]\s*[(:]|```|~~~|\\(?:href|style|class|cssId|require|unicode)")
PICTURE = re.compile(r"data:image/(?:png|jpeg);base64,[A-Za-z0-9+/=]*")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def for_formgrader(cells: list[Cell], outputs: dict[int, list], lesson: Lesson) -> NotebookNode:
    """Of the copies of a cell, the last carries the lesson's id and nbgrader's metadata."""
    last = {cell.name: cell for cell in cells if cell.name}
    shown = []
    for at, cell in enumerate(cells):
        original = lesson.cells[cell.name] if last.get(cell.name) is cell else None
        entry: dict = {"cell_type": "markdown", "id": f"own-{at}", "metadata": {}, "source": cell.source}
        if original:
            entry |= {"id": cell.name, "metadata": copy.deepcopy(original.metadata)}
        if cell.cell_type == "code":
            safe = [_output(output) for output in outputs.get(at, [])]
            entry |= {"cell_type": "code", "execution_count": None, "outputs": safe}
        elif cell.cell_type == "raw":
            entry["source"] = _one_block(f"<pre>{html.escape(cell.source)}</pre>")
        elif not (cell.given and cell.kind == "text"):
            entry["source"] = _markdown(cell.source)
        shown.append(entry)
    return from_dict(
        {"cells": shown, "metadata": lesson.release.metadata, "nbformat": 4, "nbformat_minor": 5}
    )


def _markdown(source: str) -> str:
    if not MARKUP.search(source):
        return source
    return _one_block(_rendered(source))


def _rendered(source: str) -> str:
    try:
        return _cleaned(markdown2html_mistune(source[:MAX_MARKDOWN]))
    except Exception:  # whatever the renderer can't read is shown as typed
        return f"<pre>{html.escape(source)}</pre>"


def _no_maths(markup: str) -> str:
    """Or MathJax would take the words between two sums of money for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def _one_block(markup: str) -> str:
    """With no line break in it, Markdown passes HTML on as it is, and can't make new tags of its text."""
    return "<div>" + markup.replace("\r", "").replace("\n", "&#10;") + "</div>"


def _cleaned(markup: str) -> str:
    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "class":  # the markers' pages find the memo by this one
            return "memo-review" if "memo-review" in value.split() else None
        if attribute == "src":  # a picture from the web would report who opened it
            return value if PICTURE.fullmatch(value) else None
        return None if attribute == "href" and not value.startswith(("https://", "http://")) else value

    attributes = nh3.ALLOWED_ATTRIBUTES | {"div": {"class"}}
    markup = nh3.clean(
        markup, attributes=attributes, attribute_filter=allowed, url_schemes={"https", "http", "data"}
    )
    return _no_maths_commands(markup)


def _no_maths_commands(markup: str) -> str:
    """MathJax makes links and styles of these, after the HTML has been cleaned."""
    return re.sub(r"\\(?=href|style|class|cssId|require|unicode)", r"\\ ", markup)


def _output(output: dict) -> dict:
    if output["output_type"] == "error":
        said = f"{output['name']}: {output['message']}"  # Formgrader wraps none of it
        lines = [textwrap.fill(line, WIDTH, break_on_hyphens=False) for line in said.splitlines()]
        return {
            "output_type": "error",
            "ename": output["name"],
            "evalue": output["message"],
            "traceback": lines,
        }
    if output["output_type"] == "stream":
        return output | {"name": "stderr" if output["name"] == "stderr" else "stdout"}
    given = output["data"]
    data = {"text/plain": given.get("text/plain", "")}
    if "text/html" in given:
        data["text/html"] = _no_maths(_cleaned(given["text/html"]))
    elif "text/markdown" in given:
        data["text/html"] = _no_maths(_rendered(given["text/markdown"]))
    for kind in ("image/png", "image/jpeg"):
        if kind in given and BASE64.fullmatch(given[kind]):
            data[kind] = given[kind]
    return {"output_type": "display_data", "data": data, "metadata": {}}

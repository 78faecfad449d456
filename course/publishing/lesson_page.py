"""A solution as a page of Markdown, with each answer folded away until clicked."""

import ast
import base64
import html
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.setting import LESSONS

MARKER = re.compile(r" *### (?:BEGIN|END) SOLUTION\n?")


def blocks(solution: Path, pictures: Path) -> Iterator[str]:
    """The page's paragraphs. Its figures are written to the folder `pictures`."""
    blank = {cell.id: cell.source for cell in nbformat.read(LESSONS / solution.name, 4).cells}
    answers: set[str] = set()
    for cell in nbformat.read(solution, 4).cells:
        if cell.cell_type == "markdown":
            yield cell.source.replace("](glossary.md", "](../docs/glossary.md")
            continue
        if cell.id.startswith("test-") or cell.source.startswith("progress("):
            continue
        code = _fenced(MARKER.sub("", cell.source), "python")
        names = (pictures / f"{solution.stem}-{cell.id}-{n}.png" for n in range(len(cell.outputs)))
        shown = list(map(_output, cell.outputs, names))
        if cell.id.startswith("figure-"):
            yield from [*shown, _folded("Show the code that draws it", code)]
        elif cell.source.startswith("compare("):
            yield _folded("Show the answer", " ".join(MARKER.split(cell.source)[1].split()), *shown)
        elif cell.source != blank[cell.id]:
            answers |= _answers_in(cell.source)
            yield "" if cell.id.startswith("practice-") else _fenced(blank[cell.id], "python")
            yield _folded("Show the answer", code, *shown)
        elif answers & _names(ast.parse(cell.source), ast.Load):  # such as the cell that prints the memo
            yield from [code, _folded("Show what the answer gives", *shown)]
        else:
            yield from [code, *shown]


def _answers_in(source: str) -> set[str]:
    """The variables whose values the learner fills in."""
    assignments = (node for node in ast.parse(source).body if isinstance(node, ast.Assign))
    filled = [node for node in assignments if MARKER.search(ast.get_source_segment(source, node) or "")]
    return {name for node in filled for name in _names(node, ast.Store)}


def _names(code: ast.AST, use: type) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _folded(label: str, *contents: str) -> str:
    return "\n\n".join([f'<details markdown="1"><summary>{label}</summary>', *contents, "</details>"])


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

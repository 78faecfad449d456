"""Imports go one way."""

import ast
import graphlib
from importlib.util import resolve_name

import pytest

from helpers.setting import ROOT

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("helpers", "checks", "course", "benchmarks", "tests")
    for path in (ROOT / folder).rglob("*.py")
}


def imported_by(module):
    """Every module that this one imports, inside its functions too. A check goes by its own folder's name."""
    path, names = FILES[module], set()
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            inner = [f"{origin}.{alias.name}" for alias in node.names]
            names |= {name if name in FILES or as_check(name) in FILES else origin for name in inner}
    return {as_check(name) if as_check(name) in FILES else name for name in names}


def as_check(name):
    return name.replace("helpers.exercises.", "checks.")


IMPORTS = {module: imported_by(module) for module in FILES}


@pytest.mark.parametrize("depth", [1, 2, 9], ids=["top folders", "inner folders", "modules"])
def test_there_is_no_circle(depth):
    graph = {}
    for module, imported in IMPORTS.items():
        own, *others = (".".join(name.split(".")[:depth]) for name in [module, *imported & set(FILES)])
        graph.setdefault(own, set()).update(set(others) - {own})
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= 5  # it raises on a circle


def test_helpers_needs_neither_the_checks_nor_the_grading_tools():
    used = {
        name.partition(".")[0] for m, names in IMPORTS.items() if m.startswith("helpers") for name in names
    }
    assert "pandas" in used and not used & {"checks", "course", "nbgrader"}

"""Choose what to run. What the lesson itself supplied is skipped if nothing that runs can depend on it.

That is its demonstrations, of this release or another, its quick checks, and the call on real data
that ends an answer cell.
"""

import ast
from dataclasses import dataclass

from course.notebooks.lesson import WORK, Lesson
from course.notebooks.names import names, statements
from course.notebooks.rebuild import Cell

# With any of these, a cell can reach a name without spelling it.
INDIRECT = {"eval", "exec", "globals", "locals", "vars", "dir", "sys", "_", "__", "___", "In", "Out"}

MARKED = (*WORK, "test")

Plan = dict[int, int | None]  # by a cell's position, how many of its statements to run, or None for all


@dataclass(frozen=True)
class _Part:
    at: int
    count: int | None
    reads: frozenset[str]
    writes: frozenset[str]
    optional: bool = False
    lent: frozenset[str] = frozenset()  # what a closing call hands to the student's function


def plans(cells: list[Cell], lesson: Lesson) -> tuple[Plan, Plan]:
    """All the code up to the last marked cell, and the part of it that can bear on a score."""
    last = max((at for at, cell in enumerate(cells) if cell.kind in ("test", "manual")), default=-1)
    code = {at: cell for at, cell in enumerate(cells[: last + 1]) if cell.cell_type == "code"}
    code = {at: cell for at, cell in code.items() if cell.printed or cell.kind != "test"}
    everything: Plan = dict.fromkeys(code)
    if any(INDIRECT & names(cell.source).reads for cell in code.values() if not cell.given):
        return everything, everything
    setup = names(lesson.cells["setup"].source)
    parts = [part for at, cell in code.items() for part in _parts(at, cell, lesson, setup.imports)]

    # A student's function may change what it is lent, which matters only if a test can come to see that.
    marked = [part for part in parts if code[part.at].kind in ("test", "manual") and not part.optional]
    seen = setup.later.union(*(part.reads for part in _with_sources(marked, parts, setup.later)))
    required = [part for part in parts if not part.optional or part.lent & seen]
    running = _with_sources(required, parts, setup.later)
    return everything, {part.at: part.count for part in parts if part in running}


def _with_sources(start: list[_Part], parts: list[_Part], wanted: frozenset[str]) -> set[_Part]:
    """`start`, and every part that writes a name which one of those reads, and so on."""
    found: set[_Part] = set()
    while start:
        found.update(start)
        wanted = wanted.union(*(part.reads for part in start))
        start = [part for part in parts if part.writes & wanted and part not in found]
    return found


def _parts(at: int, cell: Cell, lesson: Lesson, imported: frozenset[str]) -> list[_Part]:
    def part(source: str, count: int | None = None, optional: bool = False) -> _Part:
        found = names(source)
        return _Part(at, count, found.reads, found.binds | found.changes - imported, optional)

    if cell.kind == "setup":
        return [_Part(at, None, frozenset(), frozenset())]
    if cell.kind == "answer" and (split := _closing_call(cell.source, lesson.cells[cell.name].source)):
        count, answer, call = split
        closing, own = part(call), names(answer)
        # A function that sets a global does so only when it is called.
        lent = closing.reads - own.binds - imported | own.sets_later | own.changes
        return [part(answer, count), _Part(at, None, closing.reads, closing.writes, True, lent)]
    return [part(cell.source, optional=cell.kind == "practice" or cell.given and cell.kind not in MARKED)]


def _closing_call(source: str, given: str) -> tuple[int, str, str] | None:
    """Split off the last statements of an answer cell, if they are the lesson's own."""
    if "get_ipython" in names(source).reads:
        return None
    theirs, supplied = statements(source), statements(given)
    count = len(theirs)
    try:
        while count and supplied and ast.dump(theirs[count - 1]) == ast.dump(supplied.pop()):
            if isinstance(theirs[count - 1], ast.FunctionDef):
                break
            count -= 1
        answer, call = ("\n".join(map(ast.unparse, half)) for half in (theirs[:count], theirs[count:]))
    except RecursionError:
        return None
    return (count, answer, call) if call else None

"""Order a repaired notebook so that it still runs: each of the learner's cells after the code that it needs."""

from course.notebooks.names import names
from course.notebooks.rebuild import Cell


def working_order(planned: list[Cell], original: list[Cell], fixed: dict[Cell, str]) -> list[Cell]:
    """The `planned` cells, with any of the `original` ones that the learner's code can't do without.

    `fixed` has the lesson's cells, which keep their order, and the code that the lesson supplies in each.
    What one of them needs is brought above it. Any other cell waits for the lesson's cells that it needs,
    and until an earlier release's code that comes with it can no longer overwrite a name that the lesson uses.
    """
    placed: dict[Cell, None] = {}
    waiting: list[Cell] = []
    supplied: frozenset[str] = frozenset()

    def unplaced_makers(cell: Cell) -> list[Cell]:
        if cell not in original or cell.cell_type != "code" or cell.given and cell.kind != "test":
            return []
        above = [other for other in original[: original.index(cell)] if other.cell_type == "code"]
        return [maker for maker in _makers(above, names(cell.source).reads, supplied) if maker not in placed]

    def is_in_the_way(maker: Cell) -> bool:
        to_come = [names(fixed[c] or c.source) for c in fixed if c not in placed and c.cell_type == "code"]
        in_use = supplied & frozenset().union(*(found.reads - found.binds for found in to_come))
        return maker in fixed or maker.given and not in_use.isdisjoint(names(maker.source).binds)

    for cell in planned:
        if cell in fixed:
            placed |= dict.fromkeys([*(own for own in unplaced_makers(cell) if own not in fixed), cell])
            supplied |= names(fixed[cell]).binds
        else:
            waiting.append(cell)
        for own in list(waiting):
            if not any(map(is_in_the_way, makers := unplaced_makers(own))):
                placed |= dict.fromkeys([*makers, own])
                waiting.remove(own)
    return list(placed)


def _makers(above: list[Cell], wanted: frozenset[str], supplied: frozenset[str]) -> list[Cell]:
    """The cells that make the `wanted` names, or what those cells read, short of what is `supplied`."""
    makers: list[Cell] = []
    lacking = wanted - supplied
    for cell in reversed(above):
        if (found := names(cell.source)).binds & lacking:
            makers.insert(0, cell)
            lacking = (lacking - found.binds | found.reads) - supplied
    later = wanted.union(*(names(cell.source).later for cell in makers))  # a function may use a lower cell
    return makers if later == wanted else _makers(above, later, supplied)

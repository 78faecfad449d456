"""Order a repaired notebook so that it still runs: each of the learner's cells after the code that it needs."""

from course.notebooks.names import names
from course.notebooks.rebuild import Cell


def working_order(
    planned: list[Cell], original: list[Cell], fixed: dict[Cell, str], earlier: set[Cell]
) -> list[Cell]:
    """The `planned` cells, with any of the `original` ones that the learner's code can't do without.

    `fixed` has the lesson's cells, which keep their order, and the code that the lesson supplies in each.
    What one of them needs is brought above it. Any other cell waits for those that it needs or overrides.
    Code from an `earlier` release also waits until it can overwrite no name that the lesson still uses.
    """
    placed: dict[Cell, None] = {}
    waiting: list[Cell] = []
    supplied: frozenset[str] = frozenset()

    def unplaced_makers(cell: Cell) -> list[Cell]:
        if cell not in original or cell.cell_type != "code" or cell.given and cell.kind != "test":
            return []
        above = [other for other in original[: original.index(cell)] if other.cell_type == "code"]
        return [maker for maker in _makers(above, names(cell.source).reads, supplied) if maker not in placed]

    def must_wait(cell: Cell) -> bool:
        to_come = [other for other in fixed if other not in placed and other.cell_type == "code"]
        code = [names(fixed[other] or other.source) for other in to_come]
        in_use = supplied & frozenset().union(*(found.reads - found.binds for found in code))
        drafts = [other for other in original[: original.index(cell)] if other in to_come and not other.given]
        binds = names(cell.source).binds if cell.cell_type == "code" else frozenset()
        overrides = any(binds & names(draft.source).binds for draft in drafts)
        return cell in fixed or overrides or cell in earlier and bool(binds & in_use)

    for cell in planned:
        if cell in fixed:
            placed |= dict.fromkeys([*(own for own in unplaced_makers(cell) if own not in fixed), cell])
            supplied |= names(fixed[cell]).binds
        else:
            waiting.append(cell)
        for own in waiting:
            if own not in placed and not any(map(must_wait, group := [*unplaced_makers(own), own])):
                placed |= dict.fromkeys(group)
        waiting = [own for own in waiting if own not in placed]
    return list(placed)


def _makers(above: list[Cell], wanted: frozenset[str], supplied: frozenset[str]) -> list[Cell]:
    """The cells that make or change the `wanted` names, or what those cells read, short of what is `supplied`."""
    makers: list[Cell] = []
    lacking = wanted - supplied
    for cell in reversed(above):
        found = names(cell.source)
        if (found.binds | found.changes) & lacking:
            makers.insert(0, cell)
            lacking = (lacking - found.binds | found.reads) - supplied
    later = wanted.union(*(names(cell.source).later for cell in makers))  # a function may use a lower cell
    return makers if later == wanted else _makers(above, later, supplied)

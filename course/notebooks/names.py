"""Which global names a cell reads, binds and changes in place, told without running it."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

LONGEST_PARSED = 200_000
BINDING = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
MUTATORS = {
    "append",
    "extend",
    "insert",
    "add",
    "update",
    "setdefault",
    "pop",
    "popitem",
    "remove",
    "discard",
}
MUTATORS |= {"clear", "sort", "reverse", "fill", "fit", "partial_fit", "fit_transform", "set_params"}


@dataclass(frozen=True)
class Names:
    reads: frozenset[str] = frozenset()
    later: frozenset[str] = frozenset()  # those of `reads` that its functions read when they are called
    binds: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    sets_later: frozenset[str] = frozenset()  # what its functions assign with `global`


def statements(source: str) -> list[ast.stmt]:
    """A cell's statements, with IPython's magics as calls. A cell that can't run has none."""
    if len(source) > LONGEST_PARSED:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                return ast.parse(source).body
            except SyntaxError:
                from IPython.core.inputtransformer2 import TransformerManager

                return ast.parse(TransformerManager().transform_cell(source)).body
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return []


@lru_cache(maxsize=1024)
def names(source: str) -> Names:
    body = statements(source)
    reads, later, binds, imports, sets_later, certain = (set[str]() for _ in range(6))
    try:
        for statement in body:
            table = symtable.symtable(ast.unparse(statement), "cell", "exec")
            symbols = table.get_symbols()
            inner = list(_inner_globals(table))
            imports |= {symbol.get_name() for symbol in symbols if symbol.is_imported()}
            bound = {s.get_name() for s in symbols + inner if s.is_assigned() or s.is_imported()}
            later |= {symbol.get_name() for symbol in inner}
            sets_later |= {symbol.get_name() for symbol in inner if symbol.is_assigned()}
            reads |= {symbol.get_name() for symbol in symbols if symbol.is_referenced()} - certain
            binds |= bound
            if isinstance(statement, ast.Assign | ast.FunctionDef):
                certain |= bound
            else:  # `x += 1` and `del x` need an x, and a loop or branch may leave the earlier one
                reads |= bound - certain - imports
    except (SyntaxError, ValueError, RecursionError):
        body = []
    if not body or "get_ipython" in reads | later:  # a magic's code is text, so any word may be a name
        code = re.sub(r"(?m)^\s*#.*", "", source)
        reads |= set(re.findall(r"[^\W\d]\w*", code))
    changes = {root for statement in body for root in _changed(statement)} & (reads | later)
    return Names(*map(frozenset, (reads | later, later, binds, imports, changes, sets_later)))


def defined(source: str) -> frozenset[str]:
    """What a cell binds, or would but for a magic such as `%%time` or a slip in its syntax."""
    if statements(source) and not source.lstrip().startswith("%%"):
        return names(source).binds
    return frozenset(name or other for name, other in BINDING.findall(source))


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from (symbol for symbol in child.get_symbols() if symbol.is_global())
        yield from _inner_globals(child)


def _changed(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        target = None
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            target = node.value
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            in_place = node.func.attr in MUTATORS or any(word.arg == "inplace" for word in node.keywords)
            target = node.func.value if in_place else None
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id

"""Near misses: a worked answer with one small thing changed, in each way that a learner might."""

import ast
import copy
import re
from os.path import commonprefix

OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
ALIKE = [
    "mean median sum",
    "min max",
    "idxmin idxmax",
    "argmin argmax",
    "minimum maximum",
    "any all",
    "std var",
    "head tail",
    "nlargest nsmallest",
    "first last",
    "floor ceil",
    "cumsum cumprod",
    "nunique count",
    "lt le",
    "gt ge",
    "train valid",
    "actual forecast",
    "low high",
]
OTHERS = {
    word: [other for other in words.split() if other != word] for words in ALIKE for word in words.split()
}
STEPS = {"abs", "clip", "copy", "cumsum", "diff", "dropna", "exp", "fillna", "log", "lower", "round", "shift"}
STEPS |= {"sort_values", "sort_index", "sorted", "sqrt", "strip", "to_numpy", "unique", "drop_duplicates"}


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def variants(node):
    """What could stand in this node's place."""
    match node:
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                for other in OPERATORS.get(type(op), []):
                    yield changed(node, ops=[*ops[:place], other(), *ops[place + 1 :]])
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(node.op), []))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
                if isinstance(node.op, ast.Sub | ast.Div):
                    yield changed(node, left=node.right, right=node.left)
            if isinstance(node, ast.BoolOp):
                yield from node.values
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int() | float()):
            yield from (ast.Constant(node.value + step) for step in (1, -1))
        case ast.Constant(value=str()):
            yield from map(ast.Constant, OTHERS.get(node.value, []))
        case ast.Name(ctx=ast.Load()):
            yield from (changed(node, id=other) for other in OTHERS.get(node.id, []))
        case ast.Attribute():
            yield from (changed(node, attr=other) for other in OTHERS.get(node.attr, []))
        case ast.Call(func=function, args=arguments):
            if len(arguments) >= 2:
                yield changed(node, args=[arguments[1], arguments[0], *arguments[2:]])
            for keyword in node.keywords:
                yield changed(node, keywords=[other for other in node.keywords if other is not keyword])
            if getattr(function, "attr", getattr(function, "id", "")) in STEPS:
                method = isinstance(function, ast.Attribute) and ast.unparse(function.value) != "np"
                yield function.value if method else arguments[0]
        case ast.Assign() | ast.Expr(value=ast.Call()):
            yield ast.Pass()
        case ast.If() | ast.IfExp():
            yield from (changed(node, test=ast.Constant(always)) for always in (True, False))
        case ast.comprehension(ifs=[_, *_]):
            yield changed(node, ifs=[])
    if isinstance(node, ast.Return) and node.value:  # the sign lost, as when `.abs()` tidies a result
        yield ast.Return(ast.Call(ast.Name("abs", ast.Load()), [node.value], []))


def mutants(cell):
    """Each mutant of the cell's solution regions, as its name and the cell's source with that one change."""
    tree, lines = ast.parse(cell), set()
    for region in re.finditer(r"### BEGIN SOLUTION.*?### END SOLUTION", cell, re.DOTALL):
        lines |= set(range(cell.count("\n", 0, region.start()) + 1, cell.count("\n", 0, region.end()) + 1))
    for parent, field, place, node in list(_places(tree)):
        if getattr(node, "lineno", getattr(parent, "lineno", 0)) not in lines:
            continue
        for variant in variants(node):
            # A bare name or number says too little about where it is.
            shown = parent if isinstance(node, ast.Constant | ast.Name) else node
            before = _one_line(shown)
            _put(parent, field, place, variant)
            yield _named(before, _one_line(parent if shown is parent else variant)), _source(tree)
            _put(parent, field, place, node)


def _named(before, after):
    """Such as `a < b -> a <= b`, with the far ends of a long line left out."""
    if after == f"return abs({before.removeprefix('return ')})":
        return "abs of the result"
    start = max(0, len(commonprefix([before, after])) - 25)
    end = max(0, len(commonprefix([before[start:][::-1], after[start:][::-1]])) - 25)
    return " -> ".join(text[start : len(text) - end].strip() for text in (before, after))


def _places(tree):
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            for place, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(node, ast.AST):
                    yield parent, field, place, node


def _put(parent, field, place, node):
    if place is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[place] = node


def _source(node):
    return ast.unparse(ast.fix_missing_locations(node))


def _one_line(node):
    return _source(node).strip().splitlines()[0]

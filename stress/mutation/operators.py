"""The faults that threaten soundness, each as a change to one node of a syntax tree."""

import ast
from collections.abc import Iterator, Set
from copy import copy
from typing import Any, TypeVar

_Node = TypeVar("_Node", bound=ast.AST)

_PAIRS = [
    ("lo", "hi"),
    ("low", "high"),
    ("lower", "upper"),
    ("down", "up"),
    ("first", "last"),
    ("floor", "ceil"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("any", "all"),
]
_OPPOSITE = dict(_PAIRS) | {b: a for a, b in _PAIRS}
_BUILT_IN = frozenset({"min", "max", "any", "all"})
_AT_EQUALITY: dict[type[ast.cmpop], ast.cmpop] = {
    ast.Lt: ast.LtE(),
    ast.LtE: ast.Lt(),
    ast.Gt: ast.GtE(),
    ast.GtE: ast.Gt(),
}
_OTHER_SIGN: dict[type[ast.operator], ast.operator] = {ast.Add: ast.Sub(), ast.Sub: ast.Add()}


def faults(node: ast.AST, names: Set[str]) -> Iterator[ast.AST]:
    """What may stand in place of the node. `names` are the variables of its function."""
    for operator in (_rounding, _dropped_term, _other_sign, _guard_off, _at_equality, _connective):
        yield from operator(node)
    yield from _other_end(node, names)


def condition_faults(owner: ast.AST) -> Iterator[ast.AST]:
    """What may stand in place of the condition of an `if`: a special case is never taken, or always."""
    yield ast.Constant(False)
    # To raise always is no threat to soundness.
    if not (isinstance(owner, ast.If) and isinstance(owner.body[-1], ast.Raise)):
        yield ast.Constant(True)


def called(node: ast.AST) -> str:
    """The last name of the function that the node calls, if it is a call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _with(node: _Node, **fields: Any) -> _Node:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _negated(node: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.USub(), node)


def _rounding(node: ast.AST) -> Iterator[ast.AST]:
    """A ceiling is written as −(−a // b), so this also turns each ceiling into a floor."""
    match node:
        case ast.BinOp(op=ast.FloorDiv() | ast.RShift()):
            yield _negated(_with(node, left=_negated(node.left)))
        case ast.AugAssign(op=ast.FloorDiv() | ast.RShift()):
            before = ast.parse(ast.unparse(node.target), mode="eval").body
            yield ast.Assign([node.target], _negated(ast.BinOp(_negated(before), node.op, node.value)), lineno=0)


def _other_end(node: ast.AST, names: Set[str]) -> Iterator[ast.AST]:
    match node:
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in _OPPOSITE and name != "first":
            yield _with(node, attr=_OPPOSITE[name])
        case ast.Name(id=name, ctx=ast.Load()) if name in _BUILT_IN or _OPPOSITE.get(name) in names:
            yield _with(node, id=_OPPOSITE[name])
        case ast.Constant(value="down" | "up" | "lower" | "upper" as word):
            yield ast.Constant(_OPPOSITE[word])


def _dropped_term(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=ast.Add() | ast.Mult()):
            yield node.left
            yield node.right
        case ast.BinOp(op=ast.Sub()):
            yield node.left
        case ast.AugAssign(op=ast.Add() | ast.Sub() | ast.Mult()):
            yield ast.Pass()


def _other_sign(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp() | ast.AugAssign() if type(node.op) in _OTHER_SIGN:
            yield _with(node, op=_OTHER_SIGN[type(node.op)])
        case ast.UnaryOp(op=ast.USub()):
            yield node.operand
        case ast.Return(value=ast.Constant(value=1 as one)) if one is not True:
            yield ast.Return(ast.Constant(-1))
        case ast.Call(args=[inner]) if called(node) in ("abs", "negate"):
            yield inner
        case ast.Call(func=ast.Attribute(value=inner, attr="complement")):
            yield inner
        case ast.Call(args=[a, b]) if called(node) == "compare":
            yield _with(node, args=[b, a])


def _guard_off(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Expr) and called(node.value).lstrip("_").startswith(("require", "check")):
        yield ast.Pass()


def _at_equality(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare):
        for place, operator in enumerate(node.ops):
            if other := _AT_EQUALITY.get(type(operator)):
                yield _with(node, ops=[*node.ops[:place], other, *node.ops[place + 1 :]])


def _connective(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BoolOp):
        yield _with(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
        for place in range(len(node.values)):
            rest = [*node.values[:place], *node.values[place + 1 :]]
            yield _with(node, values=rest) if len(rest) > 1 else rest[0]

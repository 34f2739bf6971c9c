"""Finds the mutants of a file, and names each by its function and its text, so that no line number matters."""

import ast
from collections import Counter
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass

from stress.mutation.operators import called, condition_faults, faults

# These hold messages and types, or choose only the precision or a starting point.
_SKIPPED_NODES = (ast.Raise, ast.Assert, ast.JoinedStr, ast.arguments)
_SKIPPED_FIELDS = frozenset({"annotation", "returns", "decorator_list"})
_SKIPPED_FUNCTIONS = frozenset({"__repr__", "guess"})
_TAKE_A_PRECISION = frozenset({"enclose", "split"})


@dataclass
class Generated:
    """`path` leads from the definition of the function down to the node that `fault` replaces."""

    function: str
    path: tuple[ast.AST, ...]
    fault: ast.AST
    edit: str = ""

    @property
    def key(self) -> str:
        return f"{self.function}: {self.edit}"

    @property
    def lines(self) -> range:
        """A test that runs none of these cannot notice the mutant."""
        statement = next(node for node in reversed(self.path) if isinstance(node, ast.stmt))
        return range(statement.lineno, getattr(self.path[-1], "end_lineno", statement.lineno) + 1)

    @contextmanager
    def applied(self) -> Iterator[None]:
        parent, node = self.path[-2:]
        before = dict(vars(parent))
        for field, value in ast.iter_fields(parent):
            if value is node:
                setattr(parent, field, self.fault)
            elif isinstance(value, list):
                setattr(parent, field, [self.fault if each is node else each for each in value])
        try:
            yield
        finally:
            vars(parent).update(before)


def generated(tree: ast.Module, skipped: Set[str] = frozenset()) -> list[Generated]:
    """`skipped` names functions to leave alone, and variables whose assignments and comparisons to leave alone."""
    mutants = []
    for name, function in functions(tree):
        if {name, function.name}.isdisjoint({*skipped, *_SKIPPED_FUNCTIONS}):
            found = _distinct(list(_mutants(name, function, skipped)))
            _name(found)
            mutants += found
    return mutants


def functions(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in scope.body:
        if isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from functions(node, f"{prefix}{node.name}.")


def _mutants(name: str, function: ast.FunctionDef, skipped: Set[str]) -> Iterator[Generated]:
    names = _names(function) | {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    for path in _paths((function,), skipped):
        parent, node = path[-2:]
        if isinstance(parent, ast.If | ast.IfExp) and node is parent.test:
            yield from (Generated(name, path, fault) for fault in condition_faults(parent))
        yield from (Generated(name, path, fault) for fault in faults(node, names))


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _paths(path: tuple[ast.AST, ...], skipped: Set[str]) -> Iterator[tuple[ast.AST, ...]]:
    for field, value in ast.iter_fields(path[-1]):
        if field in _SKIPPED_FIELDS or (field == "args" and called(path[-1]) in _TAKE_A_PRECISION):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not _is_skipped(child, skipped):
                yield (*path, child)
                yield from _paths((*path, child), skipped)


def _is_skipped(node: ast.AST, skipped: Set[str]) -> bool:
    match node:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            return _names(target) <= skipped
        case ast.Compare():
            return not _names(node).isdisjoint(skipped)
    return isinstance(node, _SKIPPED_NODES)


def _distinct(mutants: list[Generated]) -> list[Generated]:
    """Two faults may give the same code, as dropping either factor of x·x does."""
    by_code: dict[tuple[int, str], Generated] = {}
    for mutant in mutants:
        with mutant.applied():
            by_code.setdefault((id(mutant.path[-2]), ast.unparse(mutant.path[-2])), mutant)
    return list(by_code.values())


def _edits(mutant: Generated) -> list[str]:
    """The edit in ever more context, up to the first line of its statement."""
    edits = []
    for node in reversed(mutant.path):
        old = ast.unparse(node).partition("\n")[0]
        with mutant.applied():
            new = ast.unparse(mutant.fault if node is mutant.path[-1] else node).partition("\n")[0]
        # A lone name or number would not tell a reader where to look.
        if isinstance(node, ast.stmt) or " " in old or "(" in old:
            edits.append(f"{old} => {new}")
        if isinstance(node, ast.stmt):
            break
    return edits


def _name(mutants: list[Generated]) -> None:
    """Gives each mutant of a function its shortest edit that no other has, or else a number."""
    choices = [_edits(mutant) for mutant in mutants]
    uses, seen = Counter(edit for edits in choices for edit in edits), Counter[str]()
    for mutant, edits in zip(mutants, choices, strict=True):
        edit = next((edit for edit in edits if uses[edit] == 1), edits[-1])
        seen[edit] += 1
        mutant.edit = edit if uses[edit] == 1 else f"{edit} #{seen[edit]}"

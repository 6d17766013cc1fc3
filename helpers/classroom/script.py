"""Reduce a notebook to the statements that its answers depend on.

Plots, training runs and stray experiments cannot change a verdict, so they are not run. That makes grading fast,
and it keeps a broken cell from costing marks elsewhere.
"""

import ast
import copy
import keyword
import linecache
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

_SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef
# The magics that define names, and plain Python that defines the same ones.
_MAGICS = {
    r"\A\s*%%(time|capture|prun)\b.*|^%time ": "",
    r"^%run +(\w+)\.py *$": r"from \1 import *",
    r"^%pylab\b.*": "from numpy import *",
}


@dataclass(eq=False)
class Statement:
    """A top-level statement, or a whole cell that does not parse."""

    cell: int
    filename: str
    node: ast.stmt
    error: str | None = None

    @cached_property
    def reads(self) -> set[str]:
        """The outside names that it uses, now or when the functions that it defines are called."""
        names = {n.id for n in ast.walk(self.node) if isinstance(n, ast.Name)}
        return names - _locals(self.node) if isinstance(self.node, ast.FunctionDef) else names

    @cached_property
    def binds(self) -> set[str]:
        names = set()
        for node in _top_level(self.node):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add((node.asname or node.name).split(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
        return names

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    def execute(self, namespace: dict[str, Any]) -> None:
        exec(compile(ast.Module([self.node], []), self.filename, "exec", dont_inherit=True), namespace)


def code_cells(notebook: Mapping[str, Any]) -> list[str]:
    return ["".join(cell.get("source", "")) for cell in notebook["cells"] if cell.get("cell_type") == "code"]


def needed_statements(cells: list[str], label: str, exercises: Collection[str]) -> list[Statement]:
    """In order, the statements that define an exercise, or make or alter something that one uses."""
    statements = [each for number, cell in enumerate(cells, 1) for each in _parse(cell, number, label)]
    helpers = {s.node.name: s for s in statements if isinstance(s.node, ast.FunctionDef)}
    writes = {s: s.binds | _alters(_top_level(s.node), helpers, set(exercises)) - {"np"} for s in statements}
    wanted = {name for s in statements for name in s.binds if name in exercises} | {
        "*",
        "sys",
    }  # star imports, sys.path
    needed: set[Statement] = set()
    while more := {s for s in statements if s not in needed and writes[s] & wanted}:
        needed |= more
        wanted = wanted.union(*(s.reads for s in more))
    return [s for s in statements if s in needed]


def _parse(text: str, number: int, label: str) -> list[Statement]:
    filename = f"<{label}, code cell {number}>"
    for magic, python in _MAGICS.items():
        text = re.sub(magic, python, text, flags=re.M)
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                body = ast.parse(text).body
            except SyntaxError:  # magics, shell escapes and pasted prompts are IPython's to translate
                from IPython.core.inputtransformer2 import TransformerManager

                body = ast.parse(text := TransformerManager().transform_cell(text)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        says = f"Its cell cannot be run: {type(error).__name__}: {getattr(error, 'msg', error)}."
        names = re.findall(r"^\s*def\s+([A-Za-z_]\w*)", text, re.M | re.A)
        stubs = (ast.parse(f"def {name}(): pass").body[0] for name in names if not keyword.iskeyword(name))
        return [Statement(number, filename, stub, says) for stub in stubs]
    linecache.cache[filename] = len(text), None, text.splitlines(keepends=True), filename
    return [Statement(number, filename, piece) for node in body for piece in _one_name_each(node)]


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    """Split an import, so that needing `sigmoid` does not load the plotting that shares its line."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            yield single
    else:
        yield node


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run when a statement does, which leaves out the bodies of what it defines."""
    yield node
    if not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _top_level(child)


def _locals(function: ast.FunctionDef) -> set[str]:
    inside = [node for statement in function.body for node in _top_level(statement)]
    names = {node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {arg.arg for arg in function.args.args + function.args.kwonlyargs}
    names -= {name for node in inside if isinstance(node, ast.Global) for name in node.names}
    header = [*function.decorator_list, function.args, *filter(None, [function.returns])]
    return names - {node.id for part in header for node in ast.walk(part) if isinstance(node, ast.Name)}


def _alters(nodes: Iterator[ast.AST], helpers: dict[str, Statement], seen: set[str]) -> set[str]:
    """The variables that code may change in place, or through a helper function that it calls."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Global):
            names |= set(node.names)
        elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            names |= _root(node)
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            if isinstance(call.func, ast.Attribute):  # as in sizes.append(4) or np.fill_diagonal(W, 0)
                names |= _root(call.func)
            if _root(call.func) & ({"np", *helpers} - seen):
                names = names.union(*map(_root, call.args))
        elif isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in helpers.keys() - seen:
            names |= _alters(ast.walk(helpers[name].node), helpers, seen | {name}) & helpers[name].reads
    return names


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()

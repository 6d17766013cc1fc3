"""Every way in which a function could be one small slip away from another.

A slip is used in two directions. Applied to a wrong answer, it may mend it. Applied to the graded
function, it may give exactly the learner's numbers. Either is evidence for the cause.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from .source import Source, Splice


class Slip(NamedTuple):
    splices: tuple[Splice, ...]
    line: int
    mends: str | None  # the diagnosis if this edit mends an answer
    makes: str | None = None  # the diagnosis if this edit of the graded function reproduces an answer
    rank: int = 1  # lower ranks are tried first; below 0, the slip says more than any known mistake could
    habit: Any = None  # slips with the same habit are also tried all at once


OPERATORS: dict[type, tuple[str, str, list[type]]] = {  # symbol, what it does, what it is mistaken for
    ast.Add: ("+", "adds", [ast.Sub, ast.Mult]),
    ast.Sub: ("-", "subtracts", [ast.Add]),
    ast.Mult: ("*", "multiplies element by element", [ast.MatMult, ast.Div, ast.Add, ast.Pow]),
    ast.MatMult: ("@", "takes a matrix product", [ast.Mult]),
    ast.Div: ("/", "divides", [ast.Mult, ast.FloorDiv]),
    ast.FloorDiv: ("//", "keeps only the whole part of a division", [ast.Div]),
    ast.Pow: ("**", "raises to a power", [ast.Mult]),
    ast.BitXor: ("^", "takes a bitwise XOR", [ast.Pow]),
}
COMPARISONS = {ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!="}
FAMILIES: list[dict[str, str]] = [  # functions that are mistaken for one another, and what each does
    {"sum": "adds up", "mean": "averages", "max": "picks the one largest value", "min": "picks the smallest value"},
    {"maximum": "keeps the larger of each pair", "minimum": "keeps the smaller of each pair", "max": ""},
    {"dot": "takes a matrix product", "multiply": "multiplies element by element", "matmul": ""},
    {"randn": "draws normal numbers around 0", "rand": "draws numbers between 0 and 1"},
    {"log": "takes the natural logarithm", "log10": "is base 10", "log2": "is base 2", "exp": "exponentiates"},
    {"zeros": "makes zeros of a given shape", "ones": "makes ones", "zeros_like": "makes zeros shaped like an array"},
    {"zeros_like": "", "ones_like": "makes ones shaped like an array", "ones": ""},
    {"std": "takes the standard deviation", "var": "takes the variance"},
    {"sqrt": "takes the square root", "square": "squares"},
    {"tanh": "", "tan": "", "arctan": "", "sinh": "", "cosh": ""},
    dict.fromkeys(["sigmoid", "tanh", "relu", "softmax", "softmax_columns"], ""),
    dict.fromkeys(["sigmoid_derivative", "tanh_derivative", "relu_derivative", "sigmoid", "tanh", "relu"], ""),
    dict.fromkeys(["AND", "NAND", "OR"], ""),
]
DOES = {name: does for family in FAMILIES for name, does in family.items() if does}
REDUCTIONS = {"sum", "mean", "max", "min", "amax", "std", "var"}


class Scope(NamedTuple):
    """What a function might have meant to use."""

    functions: Collection[str]
    constants: Collection[Any]
    kinds: Mapping[str, Any]  # of its variables, as a recorded run saw them


def slips(source: Source, scope: Scope) -> list[Slip]:
    found = list(_Finder(source, scope).everywhere())
    habits = defaultdict(list)
    for slip in found:
        if slip.habit:
            habits[slip.habit].append(slip)
    for group in habits.values():
        splices = [splice for slip in group for splice in slip.splices]
        if len(group) > 1 and apart(splices):
            first = min(group, key=lambda slip: slip.line)
            again = f" The same slip is in {len(group)} places."
            found.append(first._replace(splices=tuple(splices), mends=first.mends and first.mends + again))
    return found


def apart(splices: Collection[Splice]) -> bool:
    """Whether edits can all be made at once."""
    return all(a[1] <= b[0] for a, b in pairwise(sorted(splices)))


class _Finder:
    def __init__(self, source: Source, scope: Scope) -> None:
        self.source = source
        self.functions, self.constants, self.kinds = scope
        self.nodes = source.body
        self.quotes: dict[ast.AST, str] = {}
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.variables = {arg.arg: 0 for arg in source.tree.args.args}  # name -> first line that sets it
        self.overwritten: dict[str, int] = {}  # the same, counting a parameter only when it is assigned to
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.variables.setdefault(node.id, node.lineno)
                sources = {each.id for each in ast.walk(self.statement(node)) if isinstance(each, ast.Name)}
                if sources & (self.variables.keys() - {node.id}):  # not just a conversion, as in x = np.array(x)
                    self.overwritten.setdefault(node.id, node.lineno)
        self.used = {node.id for node in self.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}

    def everywhere(self) -> Iterator[Slip]:
        for node in self.nodes:
            if not isinstance(getattr(node, "ctx", None), ast.Store):
                yield from getattr(self, type(node).__name__, lambda node: ())(node)
                if isinstance(node, ast.Name | ast.Subscript | ast.Call | ast.BinOp):
                    yield from self.value(node)

    def quote(self, node: ast.AST) -> str:
        if node not in self.quotes:
            self.quotes[node] = f"`{' '.join(self.source.text(node).split())}`"
        return self.quotes[node]

    def group(self, node: ast.AST) -> str:
        return f"({self.source.text(node)})"

    def around(self, node: ast.AST) -> str:
        """The expression or statement that a node is part of."""
        parent = self.parent.get(node, node)
        while isinstance(parent, ast.Attribute | ast.keyword | ast.UnaryOp | ast.Tuple | ast.Slice | ast.JoinedStr):
            parent = self.parent.get(parent, node if parent is not node else ast.Pass())
        return self.quote(parent if hasattr(parent, "lineno") and len(self.source.text(parent)) < 70 else node)

    def statement(self, node: ast.AST) -> ast.AST:
        return node if isinstance(node, ast.stmt) or node not in self.parent else self.statement(self.parent[node])

    def in_loop(self, node: ast.AST) -> bool:
        parent = self.parent.get(node)
        return parent is not None and (isinstance(parent, ast.For | ast.While) or self.in_loop(parent))

    def swap(self, node: ast.AST, new: str, mends: str | None, makes: str | None = None, **more: Any) -> Slip:
        return Slip(((*self.source.span(node), new),), self.source.line_of(node), mends, makes, **more)

    def symbol(self, left: ast.AST, right: ast.AST, old: str, new: str, mends: str, **more: Any) -> Slip:
        start, end = self.source.span(left)[1], self.source.span(right)[0]
        splice = start, end, self.source.between(start, end).replace(old, new, 1)
        return Slip((splice,), self.source.line_of(left), mends, habit=(old, new), **more)

    def exchange(self, a: ast.AST, b: ast.AST, says: str) -> Slip:
        splices = (*self.source.span(a), self.group(b)), (*self.source.span(b), self.group(a))
        return Slip(splices, self.source.line_of(a), says)

    def value(self, node: Any) -> Iterator[Slip]:
        """Slips that any array or number can suffer: its sign, and a transpose."""
        parent, quoted = self.parent.get(node), self.quote(node)
        if getattr(parent, "func", None) is node:
            return
        if isinstance(node, ast.Name) and not isinstance(self.kinds.get(node.id), tuple):
            return
        if isinstance(parent, ast.Subscript) or getattr(parent, "attr", "") in ("T", "shape", "items"):
            return
        if isinstance(parent, ast.Assign | ast.Return | ast.Call | None):
            inside = f" inside {self.quote(parent)}" if isinstance(parent, ast.Call) else ""
            says = f"{quoted}{inside} has the wrong sign: a minus is missing."
            yield self.swap(node, f"(-{self.group(node)})", says, rank=2)
        if not isinstance(node, ast.BinOp) or isinstance(parent, ast.Assign | ast.Return):
            says = f"{quoted} has its rows and columns the wrong way around here: a transpose is missing."
            yield self.swap(node, f"{self.group(node)}.T", says, rank=2, habit=isinstance(node, ast.Name) and ".T")

    def BinOp(self, node: ast.BinOp) -> Iterator[Slip]:
        if type(node.op) not in OPERATORS:
            return
        whole, left, right = self.quote(node), node.left, node.right
        symbol, does, others = OPERATORS[type(node.op)]
        for other in others:
            new, should, _ = OPERATORS[other]
            counts = whole.startswith("`len(") or self.kinds.get(self.source.text(left)) == "whole number"
            if (other is not ast.Pow or isinstance(right, ast.Constant)) and (other is not ast.FloorDiv or counts):
                mends = f"In {whole}, the `{symbol}` {does}, but the equation {should} there."
                makes = f"Where the equation has {whole}, which {does}, your code {should}."
                if "@" not in (symbol, new):
                    mends, makes = (says.replace(" element by element", "") for says in (mends, makes))
                yield self.symbol(left, right, symbol, new, mends, makes=makes, rank=0)
        if symbol in "-/@":
            effect = {"-": "which flips the sign", "/": "so it is upside down", "@": "and order matters there"}[symbol]
            yield self.exchange(left, right, f"{whole} has its two sides the wrong way around, {effect}.")
        piece = {"+": "term", "-": "term", "**": "power", "/": "division by"}.get(symbol, "factor")
        for kept, dropped in [(left, right)] + [(right, left)] * (symbol not in ("/", "**")):
            mends = f"{whole} has one piece too many: the {piece} {self.quote(dropped)} does not belong there."
            makes = f"The {piece} {self.quote(dropped)} is missing, where the equation has {whole}."
            yield self.swap(node, self.group(kept), mends, makes, habit=(symbol, self.quote(dropped)))
        if symbol != "**":
            makes = f"The {piece} {self.quote(right)} is applied twice, where the equation has {whole}."
            yield self.swap(node, f"({self.group(node)} {symbol} {self.group(right)})", None, makes, rank=2)
        says = f"{whole} is not grouped the way the equation is. Check its parentheses: Python does `**` first, "
        says += "then `*`, `/` and `@` from left to right, then `+` and `-`."
        if isinstance(left, ast.BinOp) and type(left.op) in OPERATORS:
            inner = f"({self.group(left.right)} {symbol} {self.group(right)})"
            yield self.swap(node, f"({self.group(left.left)} {OPERATORS[type(left.op)][0]} {inner})", says, rank=-1)
        if isinstance(left, ast.UnaryOp) and isinstance(left.op, ast.USub):
            yield self.swap(node, f"(-({self.group(left.operand)} {symbol} {self.group(right)}))", says, rank=0)
        if isinstance(right, ast.BinOp) and type(right.op) in OPERATORS:
            inner = f"({self.group(left)} {symbol} {self.group(right.left)})"
            yield self.swap(node, f"({inner} {OPERATORS[type(right.op)][0]} {self.group(right.right)})", says, rank=-1)
        for call, outside, layout in ((left, right, "{0} {2} {1}"), (right, left, "{1} {2} {0}")):
            if isinstance(call, ast.Call) and len(call.args) == 1 and not call.keywords:
                inner = layout.format(self.group(call.args[0]), self.group(outside), symbol)
                says = f"In {whole}, {self.quote(outside)} is outside the parentheses of {self.quote(call.func)}. "
                yield self.swap(
                    node,
                    f"{self.source.text(call.func)}({inner})",
                    says + "It belongs inside them.",
                    habit=("into", self.quote(call.func), symbol),
                )

    def UnaryOp(self, node: ast.UnaryOp) -> Iterator[Slip]:
        if isinstance(node.op, ast.Invert):
            says = f"In {self.quote(node)}, `~` flips every bit of an integer, so 0 and 1 become -1 and -2."
            yield self.swap(node, f"(1 - {self.group(node.operand)})", says, rank=-2)
        if isinstance(node.op, ast.USub):
            mends = f"{self.quote(node)} has the wrong sign: that minus does not belong."
            yield self.swap(node, self.group(node.operand), mends, f"The minus sign of {self.quote(node)} is missing.")

    def Compare(self, node: ast.Compare) -> Iterator[Slip]:
        if symbol := COMPARISONS.get(type(node.ops[0])):
            for new in [other for other in COMPARISONS.values() if other != symbol]:
                how = "is the wrong comparison"
                if new[0] == symbol[0]:
                    how = f"{'includes' if '=' in symbol else 'leaves out'} the case where both sides are equal"
                    how += ", so it goes wrong exactly on the boundary"
                elif {new[0], symbol[0]} == {"<", ">"}:
                    how = "points the wrong way"
                says = f"The test {self.quote(node)} {how}."
                yield self.symbol(
                    node.left, node.comparators[0], symbol, new, says, rank=-2 if new[0] == symbol[0] else 1
                )

    def Attribute(self, node: ast.Attribute) -> Iterator[Slip]:
        if node.attr == "T":
            mends = f"{self.quote(node.value)} should not be transposed here."
            makes = f"{self.quote(node.value)} is used without its transpose."
            yield self.swap(node, self.group(node.value), mends, makes, rank=0, habit="no .T")
        if node.attr == "size":
            says = f"{self.quote(node)} counts every entry, but only the length of one axis is wanted."
            yield from (self.swap(node, f"{self.group(node.value)}.shape[{axis}]", says) for axis in (0, 1))

    def Name(self, node: ast.Name) -> Iterator[Slip]:
        if node.id in self.variables:
            yield from self.operand(node, node.id)
        if self.kinds.get(node.id) == "whole number" and self.is_index(node):
            for change, way in (("- 1", "before"), ("+ 1", "after")):
                says = f"{self.lookup(node)} is off by one: it needs the entry {way} number `{node.id}`."
                yield self.swap(node, f"({node.id} {change})", says, rank=0)
        if self.variables.get(node.id) == 0 and 0 < self.overwritten.get(node.id, 0) < node.lineno:
            top, (start, end) = self.source.tree.body[0], self.source.span(node)  # type: ignore[index]
            keep = (at := self.source.span(top)[0], at, f"_given = {node.id}\n{' ' * top.col_offset}")
            says = f"{self.around(node)} needs the original `{node.id}`, but an earlier line has overwritten it."
            yield Slip((keep, (start, end, "_given")), self.source.line_of(node), says, rank=-2)

    def is_index(self, node: ast.Name) -> bool:
        parent = self.parent.get(node)
        in_key = isinstance(parent, ast.FormattedValue) or getattr(getattr(parent, "func", None), "id", "") == "str"
        return in_key or getattr(parent, "slice", None) is node

    def lookup(self, node: ast.AST) -> str:
        """The subscript that a node is part of."""
        whole: ast.AST | None = node
        while whole and not isinstance(whole, ast.Subscript):
            whole = self.parent.get(whole)
        return self.quote(whole or node)

    def Subscript(self, node: ast.Subscript) -> Iterator[Slip]:
        if isinstance(node.value, ast.Name) and isinstance(node.slice, ast.Constant):
            yield from self.operand(node, f'{node.value.id}["{node.slice.value!s}"]')

    def operand(self, node: ast.expr, name: str) -> Iterator[Slip]:
        """Another value in its place: one of the same kind, or an array with a similar name."""
        kind, letters = self.kinds.get(name), _letters(name)
        where = self.around(node) if self.around(node) != self.quote(node) else "It"
        for other, its_kind in self.kinds.items() if kind else ():
            entry = other.endswith("]")
            if other in (name, "_") or self.variables.get(other.split("[")[0], 1 << 30) > node.lineno:
                continue
            alike = len(_letters(other) ^ letters) <= 2
            if its_kind == kind or (alike and isinstance(kind, tuple) and isinstance(its_kind, tuple)):
                mends = f"{where} uses {self.quote(node)} where `{other}` belongs."
                makes = None if kind == "whole number" else f"Your code uses `{other}` where the equation has `{name}`."
                rank = (its_kind != kind) + (not alike) + entry
                if other not in self.used and not entry and self.variables[other]:
                    mends, rank = f"{mends[:-1]}: `{other}` is computed but never used.", -2
                yield self.swap(node, other, mends, makes, rank=rank, habit=alike and not entry and (name, other))

    def Constant(self, node: ast.Constant) -> Iterator[Slip]:
        value, parent = node.value, self.parent.get(node)
        if isinstance(value, str) and isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Load):
            for other in self.constants:
                if isinstance(other, str) and len(other) == len(value) and len(set(other) ^ set(value)) == 2:
                    mends = f"{self.around(node)} has the key {value!r} where {other!r} belongs."
                    makes = f"Your code uses {other} where the equation has {value}."
                    yield self.swap(node, repr(other), mends, makes, rank=0)
        elif isinstance(value, bool):
            yield self.swap(node, str(not value), f"In {self.around(node)}, `{value}` is the wrong setting.")
        elif isinstance(value, int | float):
            says, rank = f"The number {value} in {self.around(node)} is not the right one.", 1 + (value not in (0, 1))
            if "shape" in getattr(getattr(parent, "value", None), "attr", ""):
                rank = -1
                says = f"{self.around(node)} measures the wrong axis: `shape[0]` counts rows, and `shape[1]` columns."
            elif getattr(parent, "arg", "axis") != "axis":
                says = f"The setting {self.quote(parent)} in {self.around(node)} is not the right one."  # type: ignore[arg-type]
            elif getattr(parent, "arg", None) == "axis":
                rank = 0
                says = f"{self.around(node)} works along the wrong axis: `axis=0` runs down each column, "
                says += "`axis=1` along each row, and `axis=-1` along the last axis, whichever that is."
            if isinstance(value, int) and value > 0 and isinstance(parent, ast.Call | ast.Tuple | ast.Assign):
                yield from self.size(node)
            near = [value - 1, value + 1, 1, -1] if isinstance(value, int) else [value * 10, value / 10, -value]
            for other in dict.fromkeys([*near, 0, *(c for c in self.constants if isinstance(c, float))]):
                if other != value:
                    yield self.swap(node, f"({other})", says, rank=rank, habit=(value, other, rank))

    def size(self, node: ast.Constant) -> Iterator[Slip]:
        """A size written in as a number."""
        says = f"In {self.around(node)}, the size {node.value!s} is written in as a number. It should follow from"
        for name in [name for name, line in self.variables.items() if line == 0]:
            kind = self.kinds.get(name)
            sizes = [f"{name}.shape[{axis}]" for axis in range(len(kind))] if isinstance(kind, tuple) else []
            for size in sizes + [name] * (kind == "whole number"):
                yield self.swap(node, size, f"{says} the argument `{name}`.", rank=-1, habit=(node.value, size))

    def Call(self, node: ast.Call) -> Iterator[Slip]:
        func, args, whole = node.func, node.args, self.quote(node)
        name = getattr(func, "attr", None) or getattr(func, "id", "")
        owner = f"{self.source.text(func.value)}." if isinstance(func, ast.Attribute) else ""
        for other in dict.fromkeys(other for family in FAMILIES if name in family for other in family if other != name):
            new = other if other in self.functions else "np.tanh" if other == "tanh" else owner + other
            mends = f"{whole} calls `{name}`, but this step needs `{other}`."
            makes = f"Your code uses `{other}` where the equation has `{name}`."
            if name in DOES and other in DOES and other not in self.functions:
                mends = f"In {whole}, `{name}` {DOES[name]}, but this step needs a function that {DOES[other]}."
            if (name, other) == ("sum", "mean"):
                mends = f"{whole} adds up but never divides, and the equation has a 1/m there: it is an average."
            new = f"{owner}__mul__" if other == "multiply" and len(args) == 1 else new
            yield self.swap(
                func,
                new,
                mends,
                makes,
                rank=-2 if other.isupper() else int(other in self.functions),
                habit=(name, other),
            )
        is_method = isinstance(func, ast.Attribute) and owner not in ("np.", "numpy.", "math.", "np.random.")
        if name in REDUCTIONS and not owner:
            says = f"Python's own `{name}` does not work along an array's axes as NumPy's does. See {whole}."
            yield self.swap(func, f"np.{name}", says, rank=0)
        elif name in REDUCTIONS:
            yield from self.reduction(node)
        if (subject := func.value if is_method else args[0] if args else None) is not None:  # type: ignore[attr-defined]
            mends = f"{whole} applies `{name}` where none belongs."
            yield self.swap(
                node, self.group(subject), mends, f"The `{name}` is missing: the equation has {whole}.", rank=0
            )
        for inner in args:
            if isinstance(inner, ast.BinOp | ast.Compare):
                yield from self.narrower(node, inner)
        if len(given := [*args, *node.keywords]) > 1 and name != "print":
            says = f"{whole} passes {self.quote(given[-1])}, which is not what that argument is for. Leave it out."
            splice = self.source.span(given[-2])[1], self.source.span(given[-1])[1], ""
            yield Slip((splice,), self.source.line_of(node), says, rank=2)
        if name == "reshape" and is_method:
            says = f"{whole} pours the entries into a new shape in their old order. It does not transpose them."
            yield self.swap(node, f"{owner}T", says, rank=0)
        if name == "dot" and is_method and args:
            args = [func.value, *args]  # type: ignore[attr-defined]
        for a, b in zip(args, args[1:], strict=False):
            yield self.exchange(a, b, f"{whole} has {self.quote(a)} and {self.quote(b)} in the wrong order.")
        if name == "len" and args:
            says = f"{whole} counts the rows, but the number wanted here is the count of columns."
            yield self.swap(node, f"{self.group(args[0])}.shape[1]", says, rank=-1)

    def narrower(self, node: ast.Call, inner: ast.BinOp | ast.Compare) -> Iterator[Slip]:
        """f(a + b) where f(a) + b or a + f(b) was meant."""
        left, right = inner.left, inner.right if isinstance(inner, ast.BinOp) else inner.comparators[0]
        start, end = self.source.span(inner)
        for kept, other in ((left, right), (right, left)):
            (a, b), function = self.source.span(kept), self.source.text(node.func)
            given = [kept if each is inner else each for each in (*node.args, *node.keywords)]
            call = f"{function}({', '.join(map(self.source.text, given))})"
            new = f"({self.source.between(start, a)}{call}{self.source.between(b, end)})"
            says = f"In {self.quote(node)}, {self.quote(other)} is inside the parentheses of `{function}`. "
            yield self.swap(node, new, says + "It belongs outside them.", rank=0)

    def reduction(self, node: ast.Call) -> Iterator[Slip]:
        given, whole = {keyword.arg: keyword for keyword in node.keywords}, self.quote(node)
        end, line = self.source.span(node)[1] - 1, self.source.line_of(node)
        comma = ", " if node.args or node.keywords else ""
        keep = "" if "keepdims" in given else ", keepdims=True"
        if keep:
            says = f"{whole} drops the axis that it works along, so its result has the wrong shape for what follows. "
            says += "Look up `keepdims`."
            yield Slip(((end, end, f"{comma}keepdims=True"),), line, says, rank=0, habit="keepdims")
        if "axis" in given:
            mends = f"{whole} works along one axis, but every entry should go into it."
            makes = "It reduces the whole array to one number, where the equation works along one axis."
            yield self.swap(given["axis"].value, "None", mends, makes, habit="no axis")
            return
        says = f"{whole} has no `axis`, so it reduces the whole array to one number. It should work along one axis."
        for axis in (-1, 0):
            yield Slip(((end, end, f"{comma}axis={axis}{keep}"),), line, says, rank=0, habit=("axis", axis))

    def Tuple(self, node: ast.Tuple) -> Iterator[Slip]:
        pairs = [(a, b) for i, a in enumerate(node.elts) for b in node.elts[i + 1 :]]
        for a, b in pairs if len(pairs) <= 6 else ():
            yield self.exchange(a, b, f"{self.quote(a)} and {self.quote(b)} are the wrong way around.")

    def IfExp(self, node: ast.IfExp) -> Iterator[Slip]:
        yield self.exchange(node.body, node.orelse, f"The two branches of {self.quote(node)} are swapped.")

    def AugAssign(self, node: ast.AugAssign) -> Iterator[Slip]:
        if type(node.op) in OPERATORS:
            symbol, does, others = OPERATORS[type(node.op)]
            for new, should, _ in map(OPERATORS.__getitem__, others[:2]):
                says = f"{self.quote(node)} {does}, but the equation {should} there."
                yield self.symbol(node.target, node.value, symbol, new, says, rank=0)
            yield self.swap(node, "pass", f"{self.quote(node)} is a step too many.", rank=2)

    def Assign(self, node: ast.Assign) -> Iterator[Slip]:
        target = node.targets[0]
        set_before = isinstance(target, ast.Name) and self.variables[target.id] < node.lineno
        if "=-" in self.source.text(node):
            says = f"{self.quote(node)} has `=-`, which stores a negative value. The operator that subtracts is `-=`."
            yield self.symbol(target, node.value, "=", "+=", says, rank=-2)
        elif isinstance(self.parent.get(node), ast.For):
            says = f"{self.quote(node)} replaces the running total on each pass, where it should add to it."
            yield self.symbol(target, node.value, "=", "+=", says, rank=-1 if set_before else 0)
        if isinstance(target, ast.Name) and set_before:
            says = f"{self.quote(node)} overwrites `{target.id}`, whose earlier value is still needed."
            yield self.swap(node, "pass", says, rank=2)
        if isinstance(target, ast.Name) and target.id not in self.used:
            for other in [name for name, line in self.variables.items() if line < node.lineno]:
                says = f"The new value is stored in `{target.id}`, which nothing reads, so `{other}` never changes."
                yield self.swap(target, other, says, rank=-1 if self.in_loop(node) else 3)

    def Expr(self, node: ast.Expr) -> Iterator[Slip]:
        if not self.source.text(node).startswith("print"):
            for name in [name for name, line in self.variables.items() if line < node.lineno]:
                says = f"{self.quote(node)} computes a new value and throws it away, so `{name}` never changes."
                yield self.swap(node, f"{name} = {self.source.text(node)}", says, rank=-1)

    def For(self, node: ast.For) -> Iterator[Slip]:
        if isinstance(node.target, ast.Name) and self.variables[node.target.id] < node.lineno:
            says = f"The loop counts in `{node.target.id}`, and so overwrites the value that was already there."
            yield self.swap(node.target, "_", says, rank=-2)
        says = f"The loop over {self.quote(node.iter)} runs in the wrong direction."
        yield self.swap(node.iter, f"list({self.source.text(node.iter)})[::-1]", says)
        for bound in node.iter.args[:2] if isinstance(node.iter, ast.Call) else ():
            for change in ("+ 1", "- 1"):
                says = f"The loop over {self.quote(node.iter)} is off by one. Indexes start at 0, and `range` "
                says += "stops just before its end value."
                yield self.swap(bound, f"{self.group(bound)} {change}", says, rank=0)
        yield from self.While(node)

    def If(self, node: ast.If) -> Iterator[Slip]:
        yield from self.dedent(node, "is indented under the `if`, so it runs only when that test is true.")

    def BoolOp(self, node: ast.BoolOp) -> Iterator[Slip]:
        word, other = ("or", "and") if isinstance(node.op, ast.Or) else ("and", "or")
        left, right = node.values[:2]
        if isinstance(right, ast.Constant):
            says = f"In {self.quote(node)}, {self.quote(right)} stands alone and always counts as true."
            yield self.swap(node, self.group(left), says, rank=-2)
        yield self.symbol(
            left, right, word, other, f"{self.quote(node)} has `{word}` where `{other}` belongs.", rank=-2
        )

    def Break(self, node: ast.Break) -> Iterator[Slip]:
        yield self.swap(node, "pass", "The `break` ends the loop before it has made all its passes.", rank=-2)

    def dedent(self, block: ast.If | ast.For | ast.While, says: str) -> Iterator[Slip]:
        """The end of a block belongs after it."""
        for count in range(1, min(4 if isinstance(block, ast.If) else 2, len(block.body))):
            spans = [(self.source.span(each)[0], each.col_offset - block.col_offset) for each in block.body[-count:]]
            last = block.body[-1]
            splices = tuple((start - extra, start, "") for start, extra in spans)
            yield Slip(splices, self.source.line_of(last), f"{self.quote(last)} {says}", rank=-1)

    def While(self, node: ast.For | ast.While) -> Iterator[Slip]:
        last = node.body[-1]
        yield from self.dedent(node, "is indented inside the loop, so it happens before the loop has done its work.")
        for inside in node.body[:3]:
            says = f"{self.quote(inside)} is inside the loop, so it happens again on every pass. It belongs before it."
            yield from self.move(inside, node, says)
        siblings = getattr(self.parent.get(node, self.source.tree), "body", [])
        index = siblings.index(node) if node in siblings else -2
        for before in siblings[max(0, index - 3) : max(0, index)]:
            says = f"{self.quote(before)} runs only once, before the loop. It is needed afresh on every pass."
            yield from self.move(before, node.body[0], says)
        for after in siblings[index + 1 : index + 2]:
            start = self.source.span(after)[0]
            says = f"{self.quote(after)} is outside the loop, so it runs once and not on every pass."
            splice = start, start, " " * (last.col_offset - node.col_offset)
            yield Slip((splice,), self.source.line_of(after), says, rank=-1)

    def move(self, statement: ast.stmt, ahead_of: ast.stmt, says: str) -> Iterator[Slip]:
        """An assignment runs just before another statement, and no longer (or not only) where it stands."""
        if isinstance(statement, ast.Assign):
            start, again = self.source.span(ahead_of)[0], f"{self.source.text(statement)}\n{' ' * ahead_of.col_offset}"
            gone = [(*self.source.span(statement), "pass")] * (statement.col_offset > ahead_of.col_offset)
            yield Slip(((start, start, again), *gone), self.source.line_of(statement), says, rank=-1)


def _letters(name: str) -> set[str]:
    """The letters of a variable's name, or of an entry's key."""
    return set(name.split("[")[-1].lower()) - set('"]')

"""Which rules roll dice, read from a ruleset's source and so independent of any game played.

Every die is thrown by a `Roll`, whose second argument is the rule. This follows that argument back
through variables, parameters, returns and fields to the literals that may reach it. It matches by
name and ignores conditions, so it errs towards too many.
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from enfilade_engine import get_ruleset

Function = ast.FunctionDef | ast.Lambda


def dice_rules(ruleset: str) -> set[str]:
    rules = get_ruleset(ruleset)
    package = Path(inspect.getfile(rules.scenario_type)).parent
    sources = (file.read_text(encoding="utf-8") for file in sorted(package.rglob("*.py")))
    return rules_rolled_in(sources, rules.vocabulary.rules)


def rules_rolled_in(sources: Iterable[str], rule_ids: Container[str]) -> set[str]:
    """Raises `LookupError` for a roll that cannot be traced to any rule."""
    program, found = _Program(sources), set()
    for roll in (call for kind in program.kinds_of("Roll") for call in program.calls[kind]):
        literals = program.literals(_arguments(roll, 1, "rule"))
        if not (rules := {literal for literal in literals if literal in rule_ids}):
            raise LookupError(f"Cannot tell which rule rolls {ast.unparse(roll)}")
        found |= rules
    return found


class _Program:
    def __init__(self, sources: Iterable[str]) -> None:
        self.calls: defaultdict[str, list[ast.Call]] = defaultdict(list)
        self._subclasses: defaultdict[str, list[str]] = defaultdict(list)
        self._parents: dict[ast.AST, ast.AST] = {}
        self._returned: defaultdict[str, list[ast.AST]] = defaultdict(list)
        self._assigned: defaultdict[tuple[ast.AST | None, str], list[ast.AST]] = defaultdict(list)
        """By the function whose variable it is; None for constants and fields."""
        self._fields: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for source in sources:
            for node in ast.walk(ast.parse(source)):
                self._parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
                self._index(node)

    def kinds_of(self, base: str) -> list[str]:
        return [base, *(kind for child in self._subclasses[base] for kind in self.kinds_of(child))]

    def literals(self, expressions: Iterable[ast.AST]) -> Iterator[str]:
        waiting, seen = list(expressions), set()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value
                waiting += self._origins(node)

    def _index(self, node: ast.AST) -> None:
        match node:
            case ast.Call(func=callee, args=[first, *rest]) if _name(callee) == "partial":
                self.calls[_name(first)].append(ast.Call(first, rest, node.keywords))
            case ast.Call(func=callee):
                self.calls[_name(callee)].append(node)
            case ast.Return(value=ast.expr() as value) | ast.Yield(value=ast.expr() as value):
                self._returned[getattr(self._scope(node), "name", "")].append(value)
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(node, target, value)
            case ast.AnnAssign(value=ast.expr() as value) | ast.NamedExpr(value=value):
                self._assign(node, node.target, value)
            case ast.For() | ast.comprehension():
                self._assign(node, node.target, node.iter)
            case ast.ClassDef():
                for base in node.bases:
                    self._subclasses[_name(base)].append(node.name)
                fields = (line.target for line in node.body if isinstance(line, ast.AnnAssign))
                for position, field in enumerate(fields):
                    self._fields[_name(field)].append((node.name, position))

    def _assign(self, statement: ast.AST, target: ast.AST, value: ast.AST) -> None:
        match target, value:
            case ast.Tuple(elts=names), ast.Tuple(elts=values) if len(names) == len(values):
                for pair in zip(names, values, strict=True):
                    self._assign(statement, *pair)
            case ast.Tuple(elts=names), _:
                for name in names:
                    self._assign(statement, name, value)
            case ast.Attribute(attr=field), _:
                self._assigned[None, field].append(value)
            case ast.Name(id=variable), _:
                self._assigned[self._scope(statement), variable].append(value)

    def _origins(self, node: ast.AST) -> Iterator[ast.AST]:
        """The expressions that a node's value may come from."""
        match node:
            case ast.IfExp():
                yield from (node.body, node.orelse)
            case ast.Subscript():
                yield node.value
            case ast.Name(id=name):
                yield from self._variable(node, name)
            case ast.Attribute(attr=name):
                yield from self._assigned[None, name]
                yield from self._returned[name]
                for owner, position in self._fields[name]:
                    for call in self.calls[owner]:
                        yield from _arguments(call, position, name)
                    for call in self.calls["replace"]:
                        yield from _arguments(call, None, name)
            case ast.Call(func=callee) if self._returned[_name(callee)]:
                yield from self._returned[_name(callee)]
            case ast.Call(func=ast.Attribute(attr="get" | "items" | "values", value=holder)):
                yield from (holder, *node.args[1:])
            case ast.Call():
                yield from node.args
            case ast.Compare() | ast.JoinedStr():
                pass
            case _:
                yield from ast.iter_child_nodes(node)

    def _variable(self, use: ast.AST, name: str) -> Iterator[ast.AST]:
        scope = self._scope(use)
        while scope and not (self._assigned[scope, name] or name in _parameters(scope)):
            scope = self._scope(scope)
        yield from self._assigned[scope, name]
        if scope and name in _parameters(scope):
            yield from self._passed(scope, name)

    def _passed(self, function: Function, name: str) -> Iterator[ast.AST]:
        signature, called = function.args, getattr(function, "name", "")
        defaults = [
            *zip(reversed(signature.args), reversed(signature.defaults), strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]
        yield from (value for parameter, value in defaults if value and parameter.arg == name)
        if called == "__init__":
            called = getattr(self._parents[function], "name", "")
        positional = [p.arg for p in signature.args if p.arg not in ("self", "cls")]
        position = positional.index(name) if name in positional else None
        for call in self.calls[called] if called else ():
            yield from _arguments(call, position, name)

    def _scope(self, node: ast.AST) -> Function | None:
        outer = self._parents.get(node)
        while outer and not isinstance(outer, Function):
            outer = self._parents.get(outer)
        return outer if isinstance(outer, Function) else None


def _name(node: ast.AST) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _parameters(function: Function) -> list[str]:
    return [parameter.arg for parameter in (*function.args.args, *function.args.kwonlyargs)]


def _arguments(call: ast.Call, position: int | None, name: str) -> list[ast.AST]:
    by_name: list[ast.AST] = [keyword.value for keyword in call.keywords if keyword.arg == name]
    return by_name if position is None else [*by_name, *call.args[position : position + 1]]

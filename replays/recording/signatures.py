"""The public Python names as lines of text, and whether today's code still honours such a line."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, get_args, get_origin

PUBLIC_MODULES = (
    "enfilade_engine",
    "enfilade_engine.bots",
    "enfilade_engine.kernel",
    "enfilade_engine.odds",
    "enfilade_engine.scenarios",
    "enfilade_engine.testing",
    "enfilade_replays",
    "enfilade_replays.testing",
    "enfilade_service",
    "enfilade_service.batches",
)
_PROTOCOLS = (
    "add", "bool", "call", "contains", "enter", "exit", "float", "getitem", "iter", "len", "sub",
)  # fmt: skip


def python_lines() -> Iterator[str]:
    for name in PUBLIC_MODULES:
        module = import_module(name)
        for member in module.__all__:
            yield from lines_for(f"{name}.{member}", getattr(module, member))


def lines_for(path: str, thing: Any) -> Iterator[str]:
    """In a signature, `...` stands for a default of no simple type."""
    yield path
    if isinstance(thing, ModuleType):
        for name, member in vars(thing).items():
            is_its_own = name.isupper() or getattr(member, "__module__", "") == thing.__name__
            if name[0] != "_" and is_its_own:
                yield from lines_for(f"{path}.{name}", member)
    elif get_origin(thing) is Literal:
        yield from (f"{path} includes {value!r}" for value in get_args(thing))
    elif inspect.isclass(thing) and not get_origin(thing):
        yield from _class_lines(path, thing)
    elif inspect.isroutine(inspect.unwrap(thing)):
        yield path + _signature(thing)
    elif _is_simple(thing):
        yield f"{path} = {thing!r}"


def _class_lines(path: str, kind: type) -> Iterator[str]:
    ours = [base for base in kind.__mro__ if _is_ours(base, kind)]
    if issubclass(kind, BaseException):
        yield from (f"{path} is a {base.__name__}" for base in kind.__mro__[1:-2])
    if fields := getattr(kind, "_fields", None):
        yield f"{path} unpacks as {' '.join(fields)}"
    if not getattr(kind, "_is_protocol", False) and (
        not issubclass(kind, BaseException) or any("__init__" in vars(base) for base in ours)
    ):
        yield path + _signature(kind)
    special = {f"__{name}__" for name in _PROTOCOLS}
    for name in {name for base in ours for name in _members(base)}:
        if name[0] != "_" or name in special:
            yield f"{path}.{name}"
            member = inspect.getattr_static(kind, name, None)
            is_field = any(name in vars(base).get("__annotations__", ()) for base in ours)
            if isinstance(member, classmethod | staticmethod):
                yield f"{path}.{name}{_signature(getattr(kind, name))}"
            elif inspect.isfunction(member) and not is_field:
                yield f"{path}.{name}{_signature(member, skip=1)}"


def _is_ours(base: type, kind: type) -> bool:
    return base is kind or base.__module__.startswith("enfilade")


def _members(kind: type) -> Iterator[str]:
    yield from vars(kind)
    yield from vars(kind).get("__annotations__", ())
    constructor = vars(kind).get("__init__")
    if inspect.isfunction(constructor) and constructor.__code__.co_filename.endswith(".py"):
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(constructor)))):
            match node:
                case ast.Attribute(value=ast.Name("self"), ctx=ast.Store()):
                    yield node.attr


def _is_simple(value: object) -> bool:
    return value is None or type(value) in (bool, int, float, str)


class _Elided:
    def __repr__(self) -> str:
        return "..."


def _signature(function: Any, skip: int = 0) -> str:
    parameters = []
    for parameter in list(inspect.signature(function).parameters.values())[skip:]:
        default = parameter.default
        shown = default if default is parameter.empty or _is_simple(default) else _Elided()
        if not (parameter.name[0] == "_" and parameter.kind is parameter.KEYWORD_ONLY):
            parameters.append(parameter.replace(annotation=parameter.empty, default=shown))
    return str(inspect.Signature(parameters))


def accepts_every_call(released: str, present: str) -> bool:
    """Whether each call that fitted one signature, such as "(a, *, b=1)", means the same now."""
    then, now = _Parameters(released), _Parameters(present)
    return (
        now.positional[: None if then.more_positional else len(then.positional)] == then.positional
        and now.more_positional >= then.more_positional
        and now.more_named >= then.more_named
        and now.named >= then.named
        and now.required <= then.required
        and all(now.defaults.get(name) == value for name, value in then.defaults.items())
    )


class _Parameters:
    def __init__(self, signature: str) -> None:
        (function,) = ast.parse(f"def f{signature}: ...").body
        assert isinstance(function, ast.FunctionDef)
        given = function.args
        self.positional = [each.arg for each in (*given.posonlyargs, *given.args)]
        self.named = {each.arg for each in (*given.args, *given.kwonlyargs)}
        self.more_positional, self.more_named = bool(given.vararg), bool(given.kwarg)
        pairs = (
            *zip(reversed(self.positional), reversed(given.defaults), strict=False),
            *zip((each.arg for each in given.kwonlyargs), given.kw_defaults, strict=True),
        )
        self.defaults = {name: ast.unparse(value) for name, value in pairs if value}
        self.required = {*self.positional, *self.named} - set(self.defaults)

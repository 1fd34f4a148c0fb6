"""Where in a TOML text each key and array item stands. The standard parser does not say."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''(?P<skip>[ \t\r\n]+|\#[^\n]*)
    |"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'
    |[\[\]{}=,]|[^\s\[\]{}=,\#"']+''',
    re.VERBOSE | re.DOTALL,
)


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        if not match["skip"]:
            yield match[0], line
        line += match[0].count("\n")


def deepest_nesting(text: str) -> int:
    depth = deepest = 0
    for token, _ in _tokens(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        dots = 0 if token[0] in "\"'" else token.count(".")
        deepest = max(deepest, depth + dots)
    return deepest


class Places:
    """Built from text that is known to parse."""

    def __init__(self, text: str) -> None:
        self._lines: dict[KeyPath, int] = {}
        self._ahead = list(_tokens(text))[::-1]
        self._lengths: Counter[KeyPath] = Counter()
        table: KeyPath = ()
        while self._ahead:
            if self._ahead[-1][0] == "[":
                table = self._header()
            else:
                self._pair(table)

    def line_of(self, path: KeyPath) -> int:
        """The line of the path, or of the nearest thing that holds it."""
        key = _loosely(path)
        while key and key not in self._lines:
            key = key[:-1]
        return self._lines.get(key, 1)

    def _note(self, path: KeyPath, line: int) -> None:
        for length in range(1, len(path) + 1):
            self._lines.setdefault(_loosely(path[:length]), line)

    def _key(self, until: str) -> KeyPath:
        parts = []
        while (token := self._ahead.pop()[0]) != until:
            parts.append(token)
        tree: object = tomllib.loads(" ".join(parts) + " = 0")
        path: KeyPath = ()
        while isinstance(tree, dict):
            ((name, tree),) = tree.items()
            path += (name,)
        return path

    def _header(self) -> KeyPath:
        line = self._ahead.pop()[1]
        repeats = self._ahead[-1][0] == "["
        if repeats:
            self._ahead.pop()
        *outer, last = self._key("]")
        path: KeyPath = ()
        for name in outer:
            path += (name,)
            if path in self._lengths:
                path += (self._lengths[path] - 1,)
        path += (last,)
        if repeats:
            self._ahead.pop()
            self._lengths[path] += 1
            path += (self._lengths[path] - 1,)
        self._note(path, line)
        return path

    def _pair(self, table: KeyPath) -> None:
        self._value(table + self._key("="))

    def _value(self, path: KeyPath) -> None:
        token, line = self._ahead.pop()
        self._note(path, line)
        closer = {"[": "]", "{": "}"}.get(token)
        index = 0
        while closer and self._ahead[-1][0] != closer:
            if self._ahead[-1][0] == ",":
                self._ahead.pop()
            elif token == "{":
                self._pair(path)
            else:
                self._value((*path, index))
                index += 1
        # A date and a time may be two tokens.
        if closer or (self._ahead and re.match(r"\d\d:", self._ahead[-1][0])):
            self._ahead.pop()


def squash(name: str) -> str:
    """A name without the case, spaces and punctuation that people vary."""
    return "".join(filter(str.isalnum, normalize("NFKC", name).casefold()))


def _loosely(path: KeyPath) -> KeyPath:
    return tuple(squash(part) if isinstance(part, str) else part for part in path)

"""Reads the declarations of a Go parameters cell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

STRING = r'"(?:\\.|[^"\\\n])*"|`[^`]*`'
TOKEN = re.compile(rf"{STRING}|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/|.", re.DOTALL)
KEYWORD = re.compile(r"(var|const)\b\s*(.*)", re.DOTALL)
SPEC = re.compile(r"(?P<name>\w+)\b\s*(?P<type>[^=,]*?)\s*(?:=\s*(?P<default>.*))?", re.DOTALL)
LITERAL_TYPES = {
    STRING: "string",
    r"true|false": "bool",
    r"[-+]?(\d[\d_]*|0[xXbBoO][\da-fA-F_]+)": "int",
    r"[-+]?[\d_]*\.?[\d_]*([eE][-+]?\d+)?": "float64",
}
SPELLED_TYPE = re.compile(r"((?:\[\]|map\[)[\w.\[\]]+)\{.*\}|(u?int\d*|float\d+)\([^()]*\)", re.DOTALL)


@dataclass(frozen=True)
class Declaration:
    """One `var name type = default // help`. The type is empty where only the compiler could tell it."""

    keyword: str
    name: str
    type: str
    default: str
    help: str


def parse(source: str) -> dict[str, Declaration]:
    """Return the cell's top-level variables and constants by name."""
    return {declaration.name: declaration for declaration in _declarations(source)}


def _declarations(source: str) -> Iterator[Declaration]:
    for code, comment in _statements(source):
        if code.startswith("%%"):  # the rest of the cell is the body of main
            return
        if not (match := KEYWORD.fullmatch(code)):
            continue
        keyword, rest = match.groups()
        for spec, about in _statements(rest[1:-1]) if rest.startswith("(") else [(rest, comment)]:
            if parts := SPEC.fullmatch(spec):
                default = parts["default"] or ""
                yield Declaration(keyword, parts["name"], parts["type"] or _type_of(default), default, about)


def _statements(source: str) -> Iterator[tuple[str, str]]:
    """Split source at the line ends outside brackets. Each statement comes with the comment above or after it."""
    code, depth = "", 0
    comments: list[str] = []
    for token in TOKEN.findall(source + "\n"):
        if depth == 0 and token in ("\n", ";"):
            if code.strip():
                yield code.strip(), " ".join(comments)
                code, comments = "", []
        elif depth == 0 and token.startswith(("//", "/*")):
            comments.append(token.strip("/* "))
        else:
            depth += (token in "([{") - (token in ")]}")
            code += token


def _type_of(default: str) -> str:
    if spelled := SPELLED_TYPE.fullmatch(default):
        return spelled[1] or spelled[2]
    return next((name for pattern, name in LITERAL_TYPES.items() if default and re.fullmatch(pattern, default)), "")

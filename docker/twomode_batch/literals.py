"""Writes a parameter's value as a Go literal of its declared type."""

import csv
import json
import math
import re
from decimal import Decimal, InvalidOperation
from typing import Any

import yaml

NUMBER_TYPE = re.compile(r"(u?int|float)\d*")
MAP_TYPE = re.compile(r"map\[(\w+)\](.+)")


def literal(value: Any, go_type: str) -> str:
    """Return value, which is text as typed or what YAML made of it, in Go. Raise ValueError if it does not fit."""
    if go_type.startswith("[]"):
        return go_type + _braces([literal(item, go_type[2:]) for item in _items(value)])
    if types := MAP_TYPE.fullmatch(go_type):
        pairs = _structure(value) if isinstance(value, str) else value
        if not isinstance(pairs, dict):
            raise ValueError(f"{value!r} is not a mapping")
        return go_type + _braces([f"{literal(k, types[1])}: {literal(v, types[2])}" for k, v in pairs.items()])
    if go_type == "string":
        return _string(value)
    if go_type == "bool":
        return _bool(value)
    if NUMBER_TYPE.fullmatch(go_type):
        return _number(value, whole="int" in go_type)
    # A named type: the compiler checks that the value suits it.
    try:
        return _number(value, whole=False)
    except ValueError:
        return _string(value)


def _braces(items: list[str]) -> str:
    return "{" + ", ".join(items) + "}"


def _items(value: Any) -> list[Any]:
    if isinstance(value, str):
        value = _structure(value) if value.startswith("[") else _fields(value)
    return list(value) if isinstance(value, list | tuple) else [value]


def _fields(text: str) -> list[str]:
    try:
        return next(csv.reader([text], skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise ValueError(f"{text!r} is not a list with commas between its items") from error


def _structure(text: str) -> Any:
    try:
        return yaml.load(text, Loader=yaml.BaseLoader)  # leaves every scalar as text
    except yaml.YAMLError as error:
        raise ValueError(f"{text!r} is not a YAML list or mapping") from error


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r} is not text; put it in quotes")
    return '"' + "".join(_character(c) for c in value) + '"'


def _character(c: str) -> str:
    if c.isprintable() or c in "\n\t":
        return json.dumps(c, ensure_ascii=False)[1:-1]
    return "".join(f"\\x{byte:02x}" for byte in c.encode(errors="surrogateescape"))


def _bool(value: Any) -> str:
    text = str(value).lower()
    if text not in ("true", "false"):
        raise ValueError(f"{value!r} is neither true nor false")
    return text


def _number(value: Any, whole: bool) -> str:
    try:
        number = Decimal(str(value))  # exact, where a float would round a 64-bit seed
    except InvalidOperation:
        raise ValueError(f"{value!r} is not a number") from None
    if not number.is_finite() or not math.isfinite(number):
        raise ValueError(f"{value!r} is not finite")
    if whole and number != int(number):
        raise ValueError(f"{value!r} is not a whole number")
    return str(int(number)) if whole else str(number).lower()

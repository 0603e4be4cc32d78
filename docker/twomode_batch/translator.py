"""papermill's translator for Go.

It declares each parameter again, with its type. GoNB replaces the earlier declaration, so
variables derived from a parameter see the new value, which an assignment would not achieve.
"""

import difflib
from contextvars import ContextVar
from typing import Any

import click
from nbformat import NotebookNode
from papermill.models import Parameter
from papermill.translators import Translator

from . import declarations
from .declarations import Declaration
from .literals import literal

# What `--inject-paths` adds.
PATHS = {name: Declaration("var", name, "string", "", "") for name in ("PAPERMILL_INPUT_PATH", "PAPERMILL_OUTPUT_PATH")}

# papermill shows the parameters cell to `inspect`, then calls `codify` without it.
_inspected: ContextVar[str] = ContextVar("parameters cell", default="")


class ParameterError(click.ClickException):
    """A parameter that the notebook does not declare, or whose value does not fit. click prints it as one line."""


class GoTranslator(Translator):
    """Turns parameters into Go declarations."""

    @classmethod
    def inspect(cls, parameters_cell: NotebookNode) -> list[Parameter]:
        _inspected.set(parameters_cell.source)
        declared = declarations.parse(parameters_cell.source).values()
        return [Parameter(d.name, d.type or "None", d.default, d.help) for d in declared]

    @classmethod
    def codify(cls, parameters: dict[str, Any], comment: str = "Parameters") -> str:
        declared = declarations.parse(_inspected.get())
        _inspected.set("")
        lines = [_declare(name, value, declared) for name, value in _as_typed(parameters).items()]
        return "\n".join([f"// {comment}", *lines])


def _as_typed(parameters: dict[str, Any]) -> dict[str, Any]:
    """Undo papermill's guess at the type of each `-p` value, which reads the name 007 as the number 7."""
    context = click.get_current_context(silent=True)
    if context is None or context.command.name != "papermill":
        return parameters
    return parameters | dict(context.params["parameters"]) | dict(context.params["parameters_raw"])


def _declare(name: str, value: Any, declared: dict[str, Declaration]) -> str:
    declaration = declared.get(name) or PATHS.get(name)
    if declaration is None:
        raise ParameterError(f"the notebook has no parameter {name!r}; {_suggestion(name, list(declared))}")
    if not declaration.type:
        raise ParameterError(f"the type of {name} does not show in the parameters cell; write `var {name} TYPE = …`")
    try:
        return f"{declaration.keyword} {name} {declaration.type} = {literal(value, declaration.type)}"
    except ValueError as error:
        raise ParameterError(f"parameter {name} is of type {declaration.type}, and {error}") from None


def _suggestion(name: str, known: list[str]) -> str:
    if not known:
        return "declare it in a cell tagged `parameters`"
    if close := difflib.get_close_matches(name, known, n=1):
        return f"did you mean {close[0]!r}?"
    return "it has " + ", ".join(known)

"""papermill's engine for GoNB: every failure fails the run, with its cause, and nothing waits for a person."""

import asyncio
import os
import re
from typing import Any

from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NBClientEngine, NotebookExecutionManager, papermill_engines
from papermill.log import logger
from papermill.translators import papermill_translators

from . import declarations
from .translator import GoTranslator

# GoNB gives a cell, and each shell line, a standard input that never ends.
CLOSE_STDIN = 'import "os"\nvar _ = os.Stdin.Close()'
SHELL_LINE = re.compile(r"(?<!\\\n)^(//gonb:)?!\*?", re.MULTILINE)
NOT_GO = re.compile(r"\s*%%\w")  # as with %%bash and %%writefile
PROMPT = re.compile(r"^(//gonb:)?%with_(inputs|password)", re.MULTILINE)
# All that GoNB says when a shell line fails.
SHELL_FAILURE = re.compile(r"(exit status \d+|signal: [\w ]+)\n")


class GoClient(PapermillNotebookClient):
    """Runs the cells of a GoNB notebook."""

    def papermill_execute_cells(self) -> None:
        self.wait_for_reply(self.kc.execute(CLOSE_STDIN, silent=True, store_history=False))
        super().papermill_execute_cells()

    def execute_cell(self, cell: NotebookNode, index: int) -> None:
        if cell.cell_type == "code" and PROMPT.search(cell.source):
            raise _failure(cell, "a batch run cannot answer a prompt")
        if overridden := self._declared_again(index):
            raise _failure(cell, f"this cell declares {overridden[0]} again, which would drop the value given for it")
        if cell.cell_type == "code" and SHELL_LINE.search(cell.source) and not NOT_GO.match(cell.source):
            self._execute_with_shell_lines(cell, index)
        else:
            super().execute_cell(cell, index)

    def _execute_with_shell_lines(self, cell: NotebookNode, index: int) -> None:
        source = cell.source
        cell.source = SHELL_LINE.sub(r"\g<0>exec </dev/null; ", source)
        try:
            super().execute_cell(cell, index)
        finally:
            cell.source = source
        for text in _stderr(cell):
            if SHELL_FAILURE.fullmatch(text):
                raise _failure(cell, f"a shell line failed with {text.strip()}")

    def _declared_again(self, index: int) -> list[str]:
        """Return the injected parameters that a cell after the injection declares."""
        cell, earlier = self.nb.cells[index], self.nb.cells[:index]
        if cell.cell_type != "code" or not any("injected-parameters" in c.metadata.tags for c in earlier):
            return []
        return [name for name in declarations.parse(cell.source) if name in self.nb.metadata.papermill.parameters]

    def process_message(self, message: dict[str, Any], cell: NotebookNode, index: int) -> NotebookNode | None:
        content = message["content"]
        if content.get("transient", {}).get("display_id", "").startswith("gonb_websocket_"):
            # nbclient reports the error below only when the cell has ended.
            self._interruption = asyncio.ensure_future(self.km.interrupt_kernel())
            raise _failure(cell, "a GoNB widget needs a browser, which a batch run does not have")
        if message["msg_type"] == "error":  # it has only the exit status, and papermill shows nothing else
            content["traceback"] = "".join(_stderr(cell)).splitlines() or content["traceback"]
        return super().process_message(message, cell, index)


def _stderr(cell: NotebookNode) -> list[str]:
    return [output.text for output in cell.outputs if output.get("name") == "stderr"]


def _failure(cell: NotebookNode, cause: str) -> CellExecutionError:
    traceback = [*"".join(_stderr(cell)).splitlines(), cause]
    cell.outputs.append(new_output("error", ename="ERROR", evalue=cause, traceback=traceback))
    return CellExecutionError(cause, "ERROR", cause)


class GoEngine(NBClientEngine):
    """The default engine, with GoClient for GoNB's notebooks."""

    @classmethod
    def execute_managed_notebook(cls, nb_man: NotebookExecutionManager, kernel_name: str, **options: Any) -> Any:
        if kernel_name != "gonb":
            return super().execute_managed_notebook(nb_man, kernel_name, **options)
        client = GoClient(
            nb_man,
            kernel_name=kernel_name,
            extra_arguments=["-raw_error"],  # compile errors as text, not HTML
            startup_timeout=options["start_timeout"],
            timeout=options.get("execution_timeout"),
            log=logger,
            **{name: options[name] for name in ("log_output", "stdout_file", "stderr_file")},
        )
        return client.execute()


# A GoNB kernel in the user's own Jupyter folder cannot import the checkout, so ours comes first.
os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
papermill_translators.register("go", GoTranslator)
papermill_engines.register(None, GoEngine)

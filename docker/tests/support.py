"""What the tests share."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

CHECKOUT = Path(__file__).resolve().parents[2]
KERNEL = {"name": "gonb", "display_name": "Go (gonb)", "language": "go"}


class FolderTest(unittest.TestCase):
    """A test that works as a user does: with the installed commands, in a folder outside the checkout."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, parameters: str, *cells: str) -> None:
        first = new_code_cell(parameters, metadata={"tags": ["parameters"]})
        notebook = new_notebook(cells=[first, *map(new_code_cell, cells)], metadata={"kernelspec": KERNEL})
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, self.folder / name)

    def read(self, name: str) -> NotebookNode:
        return nbformat.read(self.folder / name, as_version=4)

    def printed(self, name: str) -> str:
        return "".join(output.get("text", "") for cell in self.read(name).cells for output in cell.get("outputs", []))

    def succeed(self, *command: str | Path) -> str:
        result = self._run(*command)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def fail_with(self, cause: str, *command: str | Path) -> None:
        result = self._run(*command)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(cause, result.stderr)

    def _run(self, program: str | Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [Path(sys.prefix, "bin", program), *arguments]
        return subprocess.run(
            command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=240
        )

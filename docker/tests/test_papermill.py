"""Plain papermill, with the real kernel."""

import os
from unittest import mock

from support import FolderTest

PAPERMILL = ("papermill", "in.ipynb", "out.ipynb")


class PapermillTest(FolderTest):
    def test_parameters_reach_the_cells(self) -> None:
        self.write(
            "in.ipynb",
            'var name, unused = 1, 2\nvar node = ""\nvar text = ""\nvar tol = 0.5\nvar half = tol / 2\nvar dims []int',
            "%%\nfmt.Println(node, half, dims)\nfmt.Println(text)",
        )
        text = 'it\'s "quoted" `x` \\ {y} %% é'
        self.succeed(*PAPERMILL, "-p", "node", "007", "-p", "text", text, "-p", "tol", "1", "-y", "dims: [3, 4]")
        self.assertEqual(self.printed("out.ipynb"), f"007 0.5 [3 4]\n{text}\n")

    def test_a_misspelled_name_fails(self) -> None:
        self.write("in.ipynb", "var dim = 1")
        self.fail_with("did you mean 'dim'?", *PAPERMILL, "-p", "dims", "2")

    def test_a_parameter_declared_again_fails(self) -> None:
        self.write("in.ipynb", "var dim = 1", "var dim = 3")
        self.fail_with("declares dim again", *PAPERMILL, "-p", "dim", "2")

    def test_help_lists_the_parameters(self) -> None:
        self.write("in.ipynb", "var dim = 128 // length of a vector")
        self.assertRegex(self.succeed(*PAPERMILL, "--help-notebook"), r"dim: int \(default 128\) +length of a vector")

    def test_failures_fail_the_run_and_nothing_hangs(self) -> None:
        widget = 'import "github.com/janpfeifer/gonb/gonbui/widgets"\n%%\n<-widgets.Button("go").Done().Listen().C'
        for cell, cause in [
            ("%%\nnoSuchName()", "undefined: noSuchName"),
            ('%%\npanic("out of " + "cheese")', "panic: out of cheese"),
            ("!exit 3", "a shell line failed with exit status 3"),
            ("%%\nif _, err := io.ReadAll(os.Stdin); err != nil { panic(err) }", "file already closed"),
            ("%with_inputs\n!read x", "cannot answer a prompt"),
            (widget, "needs a browser"),
        ]:
            with self.subTest(cell=cell):
                self.write("in.ipynb", "", cell, '%%\nfmt.Println("went on")')
                self.fail_with(cause, *PAPERMILL)
                self.assertNotIn("went on", self.printed("out.ipynb"))

    def test_a_shell_line_finds_its_input_empty(self) -> None:
        lines = "!wc -c\n!*echo a | cat\n!test x \\\n!= y && echo b"
        self.write("in.ipynb", "", lines, "%%writefile kept.txt\n!cat")
        self.succeed(*PAPERMILL)
        self.assertEqual(self.printed("out.ipynb").split()[:3], ["0", "a", "b"])
        self.assertEqual(self.read("out.ipynb").cells[1].source, lines)
        self.assertEqual((self.folder / "kept.txt").read_text().strip(), "!cat")

    def test_a_notebook_of_ones_own_imports_twomode(self) -> None:
        imports = 'import "github.com/twomode-go/twomode/pkg/bigraph"\n'
        self.write("in.ipynb", "", "%env GOPROXY off", imports + "%%\nfmt.Println(bigraph.Bottom)")
        other_kernel = self.folder / "jupyter/kernels/gonb/kernel.json"
        other_kernel.parent.mkdir(parents=True)
        other_kernel.write_text('{"argv": ["false"], "display_name": "Go", "language": "go"}')
        self.enterContext(mock.patch.dict(os.environ, JUPYTER_DATA_DIR=str(self.folder / "jupyter")))
        self.succeed(*PAPERMILL)
        self.assertIn("bottom\n", self.printed("out.ipynb"))

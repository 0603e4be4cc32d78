"""The twomode-batch command."""

import json
import os
import subprocess
from unittest import mock

from support import CHECKOUT, FolderTest

IMPORT = 'import "github.com/twomode-go/twomode/gonbutil"\n%%\n'
CLAIMS = """
gonbutil.Claim("Fig. 1", "<b>"+scale).Near(2, 2.01, 0.1).Show()
gonbutil.Claim("Fig. 2", "fast").Timing().AtMost(1, 3).Show()
"""
CHART = 'gonbutil.Plot("t", "x", "y").Points("p", plotter.XYs{{X: 1, Y: 2}, {X: 2, Y: 3}}).Show()'


class BatchTest(FolderTest):
    def test_reproduce_gathers_claims_and_goes_on_after_a_failure(self) -> None:
        self.write("books/a/broken.ipynb", "", "%%\nnoSuchName()")
        self.write("books/b/{good}.ipynb", 'var scale = "paper"', IMPORT + CLAIMS)
        self.write("books/mine.ipynb", "", "%%\nunfinished()")
        (self.folder / "books/contents.txt").write_text("a/broken.ipynb\nb/{good}.ipynb\n")
        self.fail_with("failed: a/broken\n", "twomode-batch", "reproduce", "books", "--scale", "quick", "-o", "all")

        index = (self.folder / "all/index.html").read_text()
        for want in ["&lt;b&gt;quick", "2.01", "1 reproduced", "1 inconsistent", "noSuchName", "b/%7Bgood%7D.html"]:
            self.assertIn(want, index)
        self.assertTrue((self.folder / "all/b/{good}.html").exists())
        untimed = json.loads((self.folder / "all/claims.jsonl").read_text())
        self.assertEqual((untimed["figure"], untimed["verdict"]), ("Fig. 1", "reproduced"))

    def test_refresh_leaves_the_same_small_file_each_time(self) -> None:
        self.write("in.ipynb", 'import "gonum.org/v1/plot/plotter"', IMPORT + CHART)
        texts = []
        for _ in range(2):
            self.succeed("twomode-batch", "refresh", "in.ipynb")
            texts.append((self.folder / "in.ipynb").read_text())
        self.assertEqual(texts[0], texts[1])
        self.assertEqual(
            [sorted(o.data) for o in self.read("in.ipynb").cells[1].outputs], [["image/png", "text/plain"]]
        )
        self.assertNotIn("papermill", texts[0])

    def test_a_run_never_replaces_its_source(self) -> None:
        self.write("bad.ipynb", "", "%%\nnoSuchName()")
        self.write("good.ipynb", "")
        before = self.read("bad.ipynb"), self.read("good.ipynb")
        self.fail_with("noSuchName", "twomode-batch", "refresh", "bad.ipynb")
        self.fail_with("would replace", "twomode-batch", "run", "good.ipynb", "-o", ".")
        self.assertEqual((self.read("bad.ipynb"), self.read("good.ipynb")), before)

    def test_a_failed_run_keeps_the_last_good_report(self) -> None:
        self.write("in.ipynb", "var status = 0", '%%\nfmt.Print("status ", status)\nos.Exit(status)')
        self.succeed("twomode-batch", "run", "in.ipynb")
        self.fail_with("out/in.failed.html", "twomode-batch", "run", "in.ipynb", "-p", "status", "1")
        self.assertIn("status 0", (self.folder / "out/in.html").read_text())
        self.assertIn("status 1", (self.folder / "out/in.failed.html").read_text())

    def test_a_changed_parameter_or_file_is_computed_again(self) -> None:
        cell = """fmt.Print(gonbutil.Cached(func() string {
            fmt.Print("computed ")
            return strings.Repeat(string(gonbutil.Must(os.ReadFile(input))), times)
        }, input))"""
        self.write("in.ipynb", 'var input = "data.txt"\nvar times = 1', IMPORT + cell)
        self.enterContext(mock.patch.dict(os.environ, TWOMODE_CELL_CACHE=str(self.folder / "cache")))
        for content, times, want in [
            ("a", 1, "computed a"),
            ("a", 1, "a"),
            ("a", 2, "computed aa"),
            ("b", 2, "computed bb"),
        ]:
            (self.folder / "data.txt").write_text(content)
            self.succeed("twomode-batch", "run", "in.ipynb", "-p", "times", str(times))
            self.assertEqual(self.printed("out/in.ipynb"), want)

    def test_committed_notebooks_are_listed_and_small_and_have_run(self) -> None:
        listed = (CHECKOUT / "notebooks/contents.txt").read_text().split()
        tracked = subprocess.check_output(["git", "ls-files", "*.ipynb"], cwd=CHECKOUT / "notebooks", text=True)
        self.assertCountEqual(listed, tracked.split())
        for path in (CHECKOUT / "notebooks" / name for name in listed):
            with self.subTest(path=path.name):
                self.assertLess(path.stat().st_size, 1_000_000)
                notebook = self.read(str(path))
                self.assertNotIn("papermill", notebook.metadata)
                self.assertTrue(all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code"))

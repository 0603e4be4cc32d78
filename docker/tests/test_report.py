"""The HTML report."""

import os
import re
import shutil
import unittest

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook
from support import CHECKOUT, FolderTest

from twomode_batch import report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
OFFLINE = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class ReportTest(FolderTest):
    def page(self, notebook: nbformat.NotebookNode) -> BeautifulSoup:
        report.write(notebook, self.folder / "page.html")
        return BeautifulSoup((self.folder / "page.html").read_text(), "html.parser")

    def test_formulas_become_mathml(self) -> None:
        text = r"# Let $a<b$ and `$code$`, $\text{<i>x}$." + "\n\n" + r"$$\frac{1}{\kappa}$$ $x^1^2$"
        page = self.page(new_notebook(cells=[new_markdown_cell(text)]))
        self.assertEqual([formula.text for formula in page.select("math")], ["a<b", "<i>x", "1κ"])
        self.assertEqual([code.text for code in page.select("code")], ["$code$", "x^1^2"])

    def test_links_to_notebooks_lead_to_their_reports(self) -> None:
        text = "[a](../a.ipynb#part) [b](https://example.org/b.ipynb)"
        page = self.page(new_notebook(cells=[new_markdown_cell(text)]))
        self.assertEqual([a["href"] for a in page.select("p a")], ["../a.html#part", "https://example.org/b.ipynb"])

    def test_every_formula_of_the_notebooks_converts(self) -> None:
        for path in CHECKOUT.glob("notebooks/**/*.ipynb"):
            with self.subTest(path=path.name):
                cells = [cell for cell in self.read(str(path)).cells if cell.cell_type == "markdown"]
                page = self.page(new_notebook(cells=cells))
                self.assertEqual(page.select(".bad-formula"), [])
                self.assertEqual(re.findall(r"\\[a-zA-Z]+", "".join(f.text for f in page.select("math"))), [])

    @unittest.skipUnless(CHROMIUM, "Chromium is not on PATH")
    def test_the_report_draws_its_charts_offline(self) -> None:
        assert CHROMIUM
        self.succeed("twomode-batch", "run", CHECKOUT / "notebooks/analyze.ipynb")
        charts = self.read("out/analyze.ipynb")
        stills = sum("image/png" in o.get("data", {}) for cell in charts.cells for o in cell.get("outputs", []))
        address = (self.folder / "out/analyze.html").as_uri()
        flags = [f"--user-data-dir={self.folder}/profile", "--window-size=1200,30000", "--virtual-time-budget=10000"]
        page = BeautifulSoup(self.succeed(CHROMIUM, *OFFLINE, *flags, "--dump-dom", address), "html.parser")

        self.assertGreater(stills, 0)
        self.assertGreaterEqual(len(page.select("[_echarts_instance_]:has(canvas, svg)")), stills)
        self.assertEqual(page.select('script[src], link[href], img:not([src^="data:"])'), [])

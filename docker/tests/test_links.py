"""Links, in the checkout and in the pages of a reproduction."""

import base64
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support import CHECKOUT, FolderTest

from twomode_batch import claims, links, report

CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)


def anchors(text: str) -> set[str]:
    """Return the anchors that GitHub gives a page's headings."""
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)}


class LinkTest(FolderTest):
    def prose(self, path: Path) -> str:
        if path.suffix != ".ipynb":
            return path.read_text()
        return "\n".join(cell.source for cell in self.read(str(path)).cells if cell.cell_type == "markdown")

    def test_every_link_in_the_checkout_leads_somewhere(self) -> None:
        dead = []
        for name in subprocess.check_output(["git", "ls-files", "*.md", "*.ipynb"], cwd=CHECKOUT, text=True).split():
            path = CHECKOUT / name
            for address in re.findall(r"\]\(([^)\s]+)\)", CODE.sub("", self.prose(path))):
                parts = urlsplit(address)
                target = path.parent / unquote(parts.path) if parts.path else path
                if parts.scheme:
                    continue
                in_markdown = parts.fragment and target.suffix == ".md"
                if not target.exists() or (in_markdown and unquote(parts.fragment) not in anchors(self.prose(target))):
                    dead.append(f"{address} in {name}")
        self.assertEqual(dead, [])

    def test_the_index_follows_the_paper_and_links_each_claim_to_its_chart(self) -> None:
        chart = new_output("display_data", {"image/png": base64.b64encode(b"picture").decode()})
        cells = [new_markdown_cell("See [Scale](../../docs/scale.md#memory).")]
        for figure in ["Unlisted", "Fig. 10", "Fig. 1b"]:
            bundle = {claims.CLAIM_TYPE: {"figure": figure, "verdict": "consistent"}, "text/plain": figure}
            cells.append(new_code_cell(outputs=[chart, new_output("display_data", bundle)]))
        notebook, pages = new_notebook(cells=cells), [self.folder / "index.html", self.folder / "a/one.html"]
        pages[1].parent.mkdir()
        (self.folder / "a/paper.toml").write_text('title = "A paper"\nplaces = ["Fig. 1", "Fig. 10"]')
        report.write(notebook, pages[1], "../index.html")
        claims.write([claims.Run("a/one", notebook, "")], {}, self.folder, self.folder)

        index = BeautifulSoup(pages[0].read_text(), "html.parser")
        self.assertEqual([h.text for h in index.select("h2, h3")][:4], ["A paper", "Fig. 1", "Fig. 10", "Unlisted"])
        self.assertEqual(index.select("section li a")[0]["href"], f"a/one.html#cell-id={cells[3].id}")
        self.assertIn('href="../index.html"', pages[1].read_text())
        self.assertEqual(links.dead_in_pages(pages), [])
        (self.folder / "a/one-3.png").unlink()
        cells[1].id = "another"
        report.write(new_notebook(cells=cells), pages[1])
        self.assertEqual(len(links.dead_in_pages(pages)), 3)  # the picture, and two links to the cell

    def test_a_quick_report_leaves_out_the_prose_of_the_full_run(self) -> None:
        cell = new_markdown_cell("It wins everywhere.", metadata={"tags": [report.FULL_RUN_TAG]})
        for scale in ["paper", "quick"]:
            notebook = new_notebook(cells=[cell], metadata={"papermill": {"parameters": {"scale": scale}}})
            report.write(notebook, self.folder / "page.html")
            self.assertEqual("It wins" in (self.folder / "page.html").read_text(), scale == "paper")

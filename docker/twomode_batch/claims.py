"""Gathers the claims that notebooks make into one page, in the order of their papers."""

import base64
import json
import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Template
from nbformat import NotebookNode

# gonbutil sends each claim under this type, beside its HTML.
CLAIM_TYPE = "application/vnd.twomode.claim+json"
VERDICTS = ["reproduced", "consistent", "inconclusive", "inconsistent", "not reproduced", "not measured"]


@dataclass
class Run:
    """An executed notebook. Its name is its path among the others, less the extension."""

    name: str
    notebook: NotebookNode
    failure: str

    @property
    def page(self) -> str:
        return quote(self.name) + ".html"

    @property
    def title(self) -> str:
        headings = (re.match(r"# (.*)", cell.source) for cell in self.notebook.cells if cell.cell_type == "markdown")
        return next((heading[1] for heading in headings if heading), "")


@dataclass
class Claim:
    """A claim as gonbutil records it, with the addresses of its cell and of that cell's last chart."""

    notebook: str
    record: dict[str, Any]
    address: str
    picture: str = ""
    caption: str = ""


@dataclass
class Paper:
    """A folder's claims, by the place in the paper that makes them."""

    title: str
    source: str
    places: dict[str, list[Claim]]

    @property
    def tally(self) -> str:
        counts = Counter(claim.record["verdict"] for claims in self.places.values() for claim in claims)
        return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])


def write(runs: list[Run], settings: dict[str, str], source: Path, folder: Path) -> None:
    """Write index.html with its pictures, and claims.jsonl, which leaves out timings so that runs can be compared."""
    claims = [claim for run in runs for claim in _gather(run, folder)]
    homes = dict.fromkeys(Path(claim.notebook).parent for claim in claims)
    papers = [_paper(source / home, [c for c in claims if Path(c.notebook).parent == home]) for home in homes]
    template = Template(Path(__file__).with_name("index.html.j2").read_text(encoding="utf-8"), autoescape=True)
    (folder / "index.html").write_text(template.render(runs=runs, papers=papers, settings=settings), encoding="utf-8")
    rows = [{"notebook": claim.notebook, **claim.record} for claim in claims if not claim.record.get("timing")]
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (folder / "claims.jsonl").write_text("".join(lines), encoding="utf-8")


def _gather(run: Run, folder: Path) -> list[Claim]:
    """Return a notebook's claims, and save the chart of each cell that has any beside the notebook's report."""
    claims = []
    for number, cell in enumerate(run.notebook.cells):
        bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
        records = [bundle[CLAIM_TYPE] for bundle in bundles if CLAIM_TYPE in bundle]
        charts = [bundle for bundle in bundles if "image/png" in bundle]
        picture = caption = ""
        if records and charts:
            name = f"{run.name}-{number}.png"
            (folder / name).write_bytes(base64.b64decode(charts[-1]["image/png"]))
            picture, caption = quote(name), charts[-1].get("text/plain", "")
        claims += [Claim(run.name, record, f"{run.page}#cell-id={cell.id}", picture, caption) for record in records]
    return claims


def _paper(home: Path, claims: list[Claim]) -> Paper:
    """Order a folder's claims by its paper.toml. Each goes under the first place that its label starts with."""
    described = home / "paper.toml"
    about = tomllib.loads(described.read_text(encoding="utf-8")) if described.is_file() else {}
    places = [*about.get("places", []), *(claim.record["figure"] for claim in claims)]

    def rank(claim: Claim) -> int:
        starts = (re.match(re.escape(place) + r"(?!\d)", claim.record["figure"]) for place in places)
        return next(index for index, match in enumerate(starts) if match)

    grouped = {places[index]: list(some) for index, some in groupby(sorted(claims, key=rank), rank)}
    return Paper(about.get("title", home.name), about.get("source", ""), grouped)

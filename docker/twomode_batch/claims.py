"""Gathers the claims that notebooks make into one table."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Template
from nbformat import NotebookNode

# gonbutil sends each claim under this type, beside its HTML.
CLAIM_TYPE = "application/vnd.twomode.claim+json"

INDEX = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>twomode: the papers' claims</title>
<style>
  body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
  table { border-collapse: collapse; width: 100%; }
  th, td { text-align: left; vertical-align: top; padding: 0.35rem 0.7rem; border-bottom: 1px solid #ddd; }
  tbody th { background: #f3f4f6; }
  small { display: block; color: #555; }
  .verdict { font-weight: 600; white-space: nowrap; }
  [data-verdict="reproduced"] { color: #0a6b4b; }
  [data-verdict="not reproduced"] { color: #b3261e; }
  .failure { color: #b3261e; white-space: pre-wrap; }
</style>
<h1>The papers' claims</h1>
<p>Run at <b>{{ settings.scale }}</b> scale on <b>{{ settings.data }}</b> data.
{% if settings.scale != "paper" or settings.data != "real" %}
That shows the methods; it does not test the papers.
{% endif %}
{% for verdict, same in runs | sum(attribute="claims", start=[]) | groupby("verdict") | reverse %}
{{ same | length }} {{ verdict }}{{ "." if loop.last else "," }}
{% endfor %}
Each notebook's name opens its report.</p>
<table>
<thead><tr><th>Where<th>Claim<th>The paper's value<th>Ours<th>Test<th>Verdict</thead>
{% for run in runs %}
<tbody>
<tr><th colspan="6"><a href="{{ quote(run.notebook) }}.html">{{ run.notebook }}</a>
{% for c in run.claims %}<tr><td>{{ c.figure }}<td>{{ c.claim }}<small>{{ c.note }}</small><td>{{ c.paper }}
<td>{{ c.ours }}<td>{{ c.test }}<td class="verdict" data-verdict="{{ c.verdict }}">{{ c.verdict }}
{% endfor %}
{% if run.failure %}<tr><td colspan="6" class="failure">{{ run.failure }}{% endif %}
</tbody>
{% endfor %}
</table>
</html>
"""


def of(notebook: NotebookNode) -> list[dict[str, Any]]:
    """Return the notebook's claims, in order."""
    bundles = (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))
    return [bundle[CLAIM_TYPE] for bundle in bundles if CLAIM_TYPE in bundle]


def write(runs: list[dict[str, Any]], settings: dict[str, str], folder: Path) -> None:
    """Write index.html, and claims.jsonl, which leaves out timings so that two runs can be compared."""
    page = Template(INDEX, autoescape=True).render(runs=runs, settings=settings, quote=quote)
    (folder / "index.html").write_text(page, encoding="utf-8")
    rows = [{"notebook": run["notebook"], **c} for run in runs for c in run["claims"] if not c.get("timing")]
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (folder / "claims.jsonl").write_text("".join(lines), encoding="utf-8")

"""Turns an executed notebook into one HTML file that needs no network."""

import copy
import html
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from jinja2 import DictLoader, pass_context
from latex2mathml.converter import convert_to_element
from nbconvert import HTMLExporter
from nbconvert.filters import Highlight2HTML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

# A cell with this tag discusses the results at the paper's scale on the real data.
FULL_RUN_TAG = "full-run"

# JupyterLab's look, less the scripts that it loads from the web, and with the code folded.
TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}
<style>
  main { max-width: 72rem; margin: auto; }
  math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math; }
  math[display="block"] { margin: 0.8em 0; }
  .cm-editor .highlight pre { white-space: pre-wrap; tab-size: 4; }
  header.report { font: 14px/1.45 system-ui, sans-serif; margin: 0 0.6rem; }
  header.report a { color: #0b5cad; }
  details.code > summary { color: #666; cursor: pointer; font: 12px system-ui, sans-serif; margin-left: 0.6rem; }
</style>
{% endblock %}
{% block body_header %}
{{ super() }}
<header class="report">
{% if resources.index %}<a href="{{ resources.index }}">← All claims</a>{% endif %}
{% if resources.reduced %}<p>This run is smaller than the paper's, or on generated data. It shows the method and
does not test the paper, so the paragraphs that discuss the full run are left out.</p>{% endif %}
</header>
{% endblock %}
{% block input_group %}
{% set given = "injected-parameters" in cell.metadata.get("tags", []) %}
<details class="code" {{ "open" if given }}><summary>Code</summary>{{ super() }}</details>
{% endblock %}
"""


class ReportRenderer(IPythonRenderer):
    """Writes formulas as MathML, which needs no script, and points links to notebooks at their reports."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if re.match(r"[^:#]*\.md(#|$)", url):  # a report travels without the checkout
            return f"{text} (<code>{html.escape(re.sub(r'^(\.\./)+|#.*', '', url))}</code>)"
        return super().link(text, re.sub(r"^([^:#]*)\.ipynb(?=#|$)", r"\1.html", url), title)

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def _mathml(latex: str, display: str) -> str:
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # latex2mathml's errors have no common base, and a bad formula must not cost the report
        return f'<code class="bad-formula">{html.escape(latex)}</code>'
    del formula.attrib["xmlns"]  # in a heading, nbconvert would turn it into a prefix that HTML does not know
    for element in formula.iter():  # latex2mathml's own writer leaves a < in \text unescaped
        element.text = html.unescape(element.text or "")
    return ElementTree.tostring(formula, encoding="unicode", method="html")


class OfflineExporter(HTMLExporter):
    """nbconvert's HTML exporter, with MathML in place of MathJax."""

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        renderer = ReportRenderer(escape=False, attachments=context.get("cell", {}).get("attachments", {}))
        return MarkdownWithMath(renderer=renderer).render(source)


def write(notebook: NotebookNode, path: Path, index: str = "") -> None:
    """Save the notebook as an HTML page, with a link back to the address of an index if there is one."""
    given = notebook.metadata.get("papermill", {}).get("parameters", {})
    reduced = given.get("scale") == "quick" or given.get("data") == "generated"
    if reduced:
        notebook = copy.deepcopy(notebook)
        notebook.cells = [cell for cell in notebook.cells if FULL_RUN_TAG not in cell.metadata.get("tags", [])]
    exporter = OfflineExporter(
        extra_loaders=[DictLoader({"offline": TEMPLATE})],
        template_file="offline",
        filters={"highlight_code": Highlight2HTML(pygments_lexer="go")},  # GoNB names no lexer
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    page, _ = exporter.from_notebook_node(
        notebook, {"metadata": {"name": path.stem}, "index": index, "reduced": reduced}
    )
    path.write_text(page, encoding="utf-8")

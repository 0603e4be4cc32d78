"""Turns an executed notebook into one HTML file that needs no network."""

import html
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from jinja2 import DictLoader, pass_context
from latex2mathml.converter import convert_to_element
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

# JupyterLab's look, less the scripts that it loads from the web.
TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}
<style>
  main { max-width: 72rem; margin: auto; }
  math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.1em; }
  math[display="block"] { margin: 0.8em 0; }
</style>
{% endblock %}
"""


class MathMLRenderer(IPythonRenderer):
    """Writes formulas as MathML, which browsers set without a script."""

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
    for element in formula.iter():  # latex2mathml's own writer leaves a < in \text unescaped
        element.text = html.unescape(element.text or "")
    return ElementTree.tostring(formula, encoding="unicode", method="html")


class OfflineExporter(HTMLExporter):
    """nbconvert's HTML exporter, with MathML in place of MathJax."""

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        renderer = MathMLRenderer(escape=False, attachments=context.get("cell", {}).get("attachments", {}))
        return MarkdownWithMath(renderer=renderer).render(source)


def write(notebook: NotebookNode, path: Path) -> None:
    """Save the notebook as an HTML page."""
    exporter = OfflineExporter(
        extra_loaders=[DictLoader({"offline": TEMPLATE})],
        template_file="offline",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})
    path.write_text(page, encoding="utf-8")

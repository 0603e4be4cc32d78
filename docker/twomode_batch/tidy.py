"""Prepares an executed notebook for version control."""

from nbformat import NotebookNode

# gonbutil marks the output that carries the ECharts script with this type.
SCRIPT_TYPE = "application/vnd.twomode.script+json"


def tidy(notebook: NotebookNode) -> None:
    """Keep of each chart its still alone, and remove empty outputs and papermill's paths and times."""
    notebook.metadata = {key: notebook.metadata[key] for key in ("kernelspec", "language_info")}
    notebook.metadata.language_info.pop("version", None)
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if not cell.metadata.get("tags"):
            cell.metadata.pop("tags", None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _worth_keeping(output)]
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    output.data.pop("text/html", None)


def _worth_keeping(output: NotebookNode) -> bool:
    return "data" not in output or (SCRIPT_TYPE not in output.data and any(output.data.values()))

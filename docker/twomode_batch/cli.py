"""The twomode-batch command."""

import os
import sys
import tempfile
import time
from pathlib import Path

import click
import nbformat
import papermill
from nbformat import NotebookNode

from . import claims, links, report
from .tidy import tidy

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
# Under this variable gonbutil fails a chart in which a series loses all its points.
STRICT_CHARTS = "TWOMODE_STRICT_CHARTS"


class CellError(click.ClickException):
    """A cell that failed."""


@click.group()
def main() -> None:
    """Run GoNB notebooks without a browser."""


@main.command()
@click.argument("notebook", type=FILE)
@click.option("-p", "parameters", nargs=2, multiple=True, metavar="NAME VALUE", help="Set a parameter.")
@click.option("-o", "folder", type=FOLDER, default="out", show_default=True, help="Where the results go.")
def run(notebook: Path, parameters: list[tuple[str, str]], folder: Path) -> None:
    """Execute NOTEBOOK, and save it with an HTML report."""
    executed, failure = _execute(notebook, dict(parameters))
    failed = folder / f"{notebook.stem}.failed.ipynb"  # so that the last good report stays
    if failure:
        _save(executed, failed, notebook)
        raise CellError(f"{failure}\nThe output so far is in {failed.with_suffix('.html')}")
    _save(executed, folder / notebook.name, notebook)
    failed.unlink(missing_ok=True)
    failed.with_suffix(".html").unlink(missing_ok=True)
    click.echo(folder / f"{notebook.stem}.html")


@main.command("report")
@click.argument("notebook", type=FILE)
@click.option("-o", "page", type=click.Path(dir_okay=False, path_type=Path), help="The page to write.")
def report_command(notebook: Path, page: Path | None) -> None:
    """Turn the executed NOTEBOOK into one HTML file that opens offline."""
    report.write(nbformat.read(notebook, as_version=4), page or notebook.with_suffix(".html"))


@main.command()
@click.argument("notebooks", type=FILE, nargs=-1, required=True)
def refresh(notebooks: list[Path]) -> None:
    """Execute NOTEBOOKS with their defaults, and save each in place, ready to commit."""
    os.environ[STRICT_CHARTS] = "1"
    for notebook in notebooks:
        executed, failure = _execute(notebook, {})
        if failure:
            raise CellError(failure)
        tidy(executed)
        nbformat.write(executed, notebook)
        click.echo(f"{notebook}: {notebook.stat().st_size // 1000} kB")


@main.command()
@click.argument("source", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--scale", type=click.Choice(["paper", "quick"]), default="paper", show_default=True)
@click.option("--data", type=click.Choice(["real", "generated"]), default="real", show_default=True)
@click.option("-o", "folder", type=FOLDER, default="out/reproduce", show_default=True, help="Where the results go.")
def reproduce(source: Path, scale: str, data: str, folder: Path) -> None:
    """Execute the notebooks that SOURCE/contents.txt lists, and gather their claims in one table."""
    settings = {"scale": scale, "data": data}
    if scale == "paper":  # a small sample may rightly have nothing to show
        os.environ[STRICT_CHARTS] = "1"
    runs = []
    for notebook in _contents(source):
        start, name = time.monotonic(), notebook.relative_to(source)
        declared = papermill.inspect_notebook(_verbatim(notebook))
        executed, failure = _execute(notebook, {key: value for key, value in settings.items() if key in declared})
        _save(executed, folder / name, notebook, index="../" * (len(name.parts) - 1) + "index.html")
        runs.append(claims.Run(name.with_suffix("").as_posix(), executed, failure))
        click.echo(failure or f"{notebook}: {time.monotonic() - start:.0f} s", err=True)
    claims.write(runs, settings, source, folder)
    click.echo(folder / "index.html")
    if failed := [run.name for run in runs if run.failure]:
        raise CellError("these notebooks failed: " + ", ".join(failed))
    if dead := links.dead_in_pages([folder / "index.html", *(folder / f"{run.name}.html" for run in runs)]):
        raise click.ClickException("these links lead nowhere: " + ", ".join(dead))


def _contents(source: Path) -> list[Path]:
    """Return the listed notebooks. Any other in the folder is a user's own, which may be unfinished."""
    listing = source / "contents.txt"
    if not listing.is_file():
        raise click.UsageError(f"there is no {listing}, which lists the notebooks to run, one a line")
    notebooks = [source / line for line in listing.read_text(encoding="utf-8").splitlines() if line]
    if missing := [str(notebook) for notebook in notebooks if not notebook.is_file()]:
        raise click.UsageError(f"{listing} lists what is not there: {', '.join(missing)}")
    return notebooks


def _execute(notebook: Path, parameters: dict[str, str]) -> tuple[NotebookNode, str]:
    """Return the notebook as far as it ran, and why it stopped, if it did."""
    failure = ""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "executed.ipynb")
        try:
            papermill.execute_notebook(_verbatim(notebook), output, parameters, progress_bar=sys.stderr.isatty())
        except papermill.PapermillExecutionError as error:
            failure = "\n".join([f"{notebook}: cell [{error.exec_count}] failed:", *error.traceback])
        return nbformat.read(output, as_version=4), failure


def _verbatim(path: Path) -> str:
    """Escape a path, which papermill takes for a format string."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _save(executed: NotebookNode, path: Path, source: Path, index: str = "") -> None:
    if path.resolve() == source.resolve():
        raise click.UsageError(f"the result would replace {source}; choose another folder with -o")
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(executed, path)
    report.write(executed, path.with_suffix(".html"), index)

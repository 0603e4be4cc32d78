"""Checks the image from inside. Its arguments are the image's default command."""

import os
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
from jupyter_client.manager import start_new_kernel
from jupyter_server.serverapp import list_running_servers

ANALYZE = Path.home() / "notebooks" / "analyze.ipynb"
CACHE = Path(os.environ["GOCACHE"])
CHART_CELL = 'import _ "github.com/twomode-go/twomode/gonbutil"\n%%\nfmt.Println("ready")'


def check_binder_rules() -> None:
    assert os.getuid() == 1000
    assert Path.home().stat().st_uid == ANALYZE.stat().st_uid == 1000
    subprocess.run(["jupyter", "notebook", "--version"], check=True)


def check_first_cell() -> None:
    """Time a kernel's start and a cell that links the charts, and see that it finds the build cache warm."""
    (CACHE / "trim.txt").write_text("0")  # as in an old image, Go now prunes its cache
    before = set(CACHE.glob("*/*"))
    start = time.monotonic()
    manager, client = start_new_kernel(kernel_name="gonb")
    reply = client.execute_interactive(CHART_CELL)
    elapsed = time.monotonic() - start
    manager.shutdown_kernel()
    print(f"kernel start and first cell: {elapsed:.1f} s")
    assert reply["content"]["status"] == "ok"
    after = set(CACHE.glob("*/*"))
    assert before <= after, "Go pruned the warm cache"
    assert len(after - before) < 50, f"the cell added {len(after - before)} files to a cache that should be warm"


def check_lab(command: list[str]) -> None:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as lab:
        try:
            deadline = time.monotonic() + 60
            while not (servers := list(list_running_servers())):
                assert lab.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.2)
            time.sleep(1)
            home, token = "http://127.0.0.1:8888", servers[0]["token"]
            assert status(f"{home}/api/contents") == 403
            assert status(f"{home}/api/contents?token={token}") == 200
            assert "/lab/tree/work/analyze.ipynb" in urllib.request.urlopen(f"{home}/?token={token}").url
        finally:
            lab.terminate()


def status(url: str) -> int:
    try:
        return urllib.request.urlopen(url).status
    except urllib.error.HTTPError as error:
        return error.code


def check_commands_in_another_folder() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "my.csv").write_text(
            "".join(f"reader{i},book{i * j % 97}\n" for i in range(200) for j in (1, 2, 5))
        )
        papermill = ["papermill", "--no-progress-bar", ANALYZE, "out.ipynb", "-p", "input", "my.csv", "-p", "dim", "64"]
        subprocess.run(papermill, cwd=folder, check=True)
        assert "reader1" in nbformat.writes(nbformat.read(Path(folder, "out.ipynb"), as_version=4))
        subprocess.run(["twomode", "stats", "my.csv"], cwd=folder, check=True)


if __name__ == "__main__":
    check_binder_rules()
    check_first_cell()
    check_lab(sys.argv[1:])
    check_commands_in_another_folder()

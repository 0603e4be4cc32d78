"""Registers GoNB with the Jupyter that runs this module, so that cells can import the checkout."""

import json
import os
import shutil
import sys
from pathlib import Path


def install(prefix: Path, checkout: Path) -> None:
    """Write the kernel's description under prefix, with the settings of JupyterLab that it needs."""
    path = [str(checkout / "docker" / "kernel"), str(prefix / "bin"), "${PATH}"]
    quiet = ["-logtostderr=false", f"-log_file={os.devnull}", "-stderrthreshold=FATAL"]
    relay = [sys.executable, str(checkout / "docker" / "kernel" / "relay.py"), "{connection_file}"]
    spec = {
        "argv": [*relay, str(prefix / "bin" / "gonb"), f"-go_work={checkout}", *quiet],
        "display_name": "Go (gonb)",
        "language": "go",
        "interrupt_mode": "message",
        "env": {"PATH": os.pathsep.join(path), "TWOMODE_GO": shutil.which("go")},
    }
    folder = prefix / "share" / "jupyter" / "kernels" / "gonb"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernel.json").write_text(json.dumps(spec, indent=1))

    # A completion takes gopls about a second, which is when JupyterLab would stop waiting for it.
    settings = prefix / "share" / "jupyter" / "lab" / "settings" / "overrides.d"
    settings.mkdir(parents=True, exist_ok=True)
    completer = {"@jupyterlab/completer-extension:manager": {"providerTimeout": 10_000}}
    (settings / "twomode.json").write_text(json.dumps(completer))


if __name__ == "__main__":
    install(Path(sys.prefix), Path(__file__).resolve().parents[2])

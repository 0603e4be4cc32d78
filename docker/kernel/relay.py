"""The kernel as Jupyter starts it: GoNB, behind a relay that applies the rules in `cells`.

Usage: relay.py CONNECTION_FILE GONB [FLAG...]
"""

import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import zmq
from cells import Cells, Message
from jupyter_client.session import Session

# Run All sends every cell at once. Those that are still on their way come within this many milliseconds.
IN_TRANSIT = 100
REQUEST_CHANNELS = ("shell", "control", "stdin")
GONB_PORTS = {f"{name}_port": port for port, name in enumerate([*REQUEST_CHANNELS, "iopub", "hb"], start=1)}


class Relay:
    """Passes messages between Jupyter's sockets and GoNB's."""

    def __init__(self, outer: dict[str, Any], inner: dict[str, Any]) -> None:
        self.session = Session(key=outer["key"].encode(), signature_scheme=outer["signature_scheme"])
        self.cells = Cells(self)
        self.context = zmq.Context()
        self.context.linger = 500
        self.jupyter = {name: self.context.socket(zmq.ROUTER) for name in (*REQUEST_CHANNELS, "hb")}
        self.jupyter["iopub"] = self.context.socket(zmq.PUB)
        self.gonb = {name: self.context.socket(zmq.DEALER) for name in REQUEST_CHANNELS}
        for socket in self.gonb.values():
            socket.identity = b"relay"  # GoNB asks for input from the peer that sent the cell
        self.gonb["iopub"] = self.context.socket(zmq.SUB)
        self.gonb["iopub"].subscribe(b"")

        for name, socket in self.jupyter.items():
            socket.hwm = 0  # no output is dropped
            separator = ":" if outer["transport"] == "tcp" else "-"
            socket.bind(f"{outer['transport']}://{outer['ip']}{separator}{outer[name + '_port']}")
        for name, socket in self.gonb.items():
            socket.hwm, socket.reconnect_ivl = 0, 10
            socket.connect(f"ipc://{inner['ip']}-{inner[name + '_port']}")

    def serve(self, process: subprocess.Popen[bytes]) -> None:
        """Relay until GoNB has ended."""
        poller = zmq.Poller()
        for socket in (*self.jupyter.values(), *self.gonb.values()):
            poller.register(socket, zmq.POLLIN)
        while (ready := dict(poller.poll(100))) or process.poll() is None:
            for name, socket in self.gonb.items():
                if socket in ready:
                    self.cells.from_gonb(name, self._receive(socket))
            for name in REQUEST_CHANNELS:
                while self.jupyter[name].poll(0):
                    self.cells.from_jupyter(name, self._receive(self.jupyter[name]))
            if self.jupyter["hb"] in ready:
                self.jupyter["hb"].send_multipart(self.jupyter["hb"].recv_multipart())
        self.context.destroy()

    def _receive(self, socket: zmq.Socket[bytes]) -> Message:
        frames = socket.recv_multipart()
        identities, parts = self.session.feed_identities(frames)
        try:
            return Message(frames, identities, self.session.deserialize(parts))
        except ValueError:  # not signed with the key; its receiver refuses it too
            return Message(frames, identities, {"msg_type": ""})

    def to_gonb(self, channel: str, message: Message) -> None:
        self.gonb[channel].send_multipart(message.frames)

    def to_jupyter(self, channel: str, message: Message) -> None:
        self.jupyter[channel].send_multipart(message.frames)

    def answer(self, request: Message, channel: str, kind: str, content: dict[str, Any]) -> None:
        """Send Jupyter a message of the relay's own about a request."""
        identities = request.identities if channel == "shell" else None
        self.session.send(self.jupyter[channel], kind, content, parent=request.fields, ident=identities)

    def catch_up(self) -> None:
        """Take in the requests that are on their way."""
        while self.jupyter["shell"].poll(IN_TRANSIT):
            self.cells.from_jupyter("shell", self._receive(self.jupyter["shell"]))


def main(connection_file: str, *gonb: str) -> int:
    outer = json.loads(Path(connection_file).read_text())
    with tempfile.TemporaryDirectory() as folder:
        inner = outer | GONB_PORTS | {"transport": "ipc", "ip": f"{folder}/gonb"}
        inner_file = Path(folder, Path(connection_file).name)  # GoNB reads the kernel's id from the name
        inner_file.write_text(json.dumps(inner))
        with subprocess.Popen([*gonb, "-kernel", inner_file]) as process:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # it reaches GoNB, which is in the same group
            signal.signal(signal.SIGTERM, lambda *_: process.terminate())
            try:
                Relay(outer, inner).serve(process)
            finally:
                process.kill()
        return process.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

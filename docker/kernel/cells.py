"""What the kernel adds to GoNB.

- A cell that fails or is stopped ends Run All. GoNB would run the rest of the queue.
- GoNB keeps a cell's earlier declarations when its new text does not compile. Until that cell is mended,
  no program runs, since its results would be for parameters that are not on the screen.
- One cell holds the script that draws the charts, and the copies that other cells send are dropped.
- A failed cell shows its exit status once.
"""

import re
from collections import deque
from dataclasses import dataclass
from typing import Any, Protocol

# gonbutil marks the output that carries the ECharts script with this type.
SCRIPT_TYPE = "application/vnd.twomode.script+json"
PROGRAM = re.compile(r"^\s*((//gonb:)?%(%|main|exec|test)|func main\()", re.MULTILINE)
EXIT_STATUS = re.compile(r"exit status \d+\n")
STALE = (
    "A cell with parameters or other declarations has an error, so Go still has its earlier values.\n"
    "Mend that cell and run it, or restart the kernel. It begins: "
)


@dataclass
class Message:
    """A message of Jupyter's protocol, as it came and as parsed."""

    frames: list[bytes]
    identities: list[bytes]
    fields: dict[str, Any]

    @property
    def kind(self) -> str:
        return self.fields["msg_type"]

    @property
    def content(self) -> dict[str, Any]:
        return self.fields["content"] or {}

    @property
    def metadata(self) -> dict[str, Any]:
        return self.fields["metadata"] or {}


class Wires(Protocol):
    """The sockets on both sides."""

    def to_gonb(self, channel: str, message: Message) -> None: ...
    def to_jupyter(self, channel: str, message: Message) -> None: ...
    def answer(self, request: Message, channel: str, kind: str, content: dict[str, Any]) -> None: ...
    def catch_up(self) -> None: ...


class Cells:
    """Hands GoNB one cell at a time, and decides about the next when it has ended."""

    def __init__(self, wires: Wires) -> None:
        self.wires = wires
        self.waiting: deque[Message] = deque()
        self.running: Message | None = None
        self.cell = ""  # the one that is running or ran last
        self.interrupted = False
        self.compiled: set[str] = set()  # the cells that have run well
        self.stale: dict[str, str] = {}  # those of them that have since failed to declare, with their first lines
        self.script_holder = ""
        self.exit_status: Message | None = None  # held back, in case an error repeats it

    def from_jupyter(self, channel: str, message: Message) -> None:
        if message.kind == "execute_request":
            self.waiting.append(message)
            self._run_next()
            return
        self.interrupted |= message.kind == "interrupt_request"
        self.wires.to_gonb(channel, message)

    def from_gonb(self, channel: str, message: Message) -> None:
        if channel == "iopub":
            self._show(message)
        elif message.kind == "execute_reply" and self.running:
            self._finish(self.running, message)
        else:
            self.wires.to_jupyter(channel, message)

    def _run_next(self) -> None:
        if self.running or not self.waiting:
            return
        request = self.running = self.waiting.popleft()
        self.cell = request.metadata.get("cellId") or request.fields["msg_id"]  # a batch run names no cells
        self.interrupted = False
        for cleared in [self.cell, *request.metadata.get("deletedCells", [])]:
            self.stale.pop(cleared, None)
            if cleared == self.script_holder:
                self.script_holder = ""
        if self.stale and PROGRAM.search(request.content["code"]):
            self._refuse(request, STALE + next(iter(self.stale.values())))
        else:
            self.wires.to_gonb("shell", request)

    def _finish(self, request: Message, reply: Message) -> None:
        code, failed = request.content["code"], reply.content["status"] != "ok"
        if not failed:
            self.compiled.add(self.cell)
        elif self.cell in self.compiled and not PROGRAM.search(code):
            self.stale[self.cell] = code.strip().partition("\n")[0]
        if self.interrupted or (failed and request.content.get("stop_on_error", True)):
            self._abort_queue()
        self.wires.to_jupyter("shell", reply)
        self.running = None
        self._run_next()

    def _refuse(self, request: Message, reason: str) -> None:
        self._abort_queue()
        self._reply(request, {"status": "error", "ename": "ERROR", "evalue": reason, "traceback": [reason]})
        self.running = None

    def _abort_queue(self) -> None:
        """Answer every request that was sent before the running cell's reply."""
        self.wires.catch_up()
        while self.waiting:
            self._reply(self.waiting.popleft(), {"status": "aborted"})

    def _reply(self, request: Message, content: dict[str, Any]) -> None:
        self.wires.answer(request, "iopub", "status", {"execution_state": "busy"})
        if content["status"] == "error":
            self.wires.answer(request, "iopub", "error", content)
        self.wires.answer(request, "shell", "execute_reply", content | {"execution_count": None})
        self.wires.answer(request, "iopub", "status", {"execution_state": "idle"})

    def _show(self, output: Message) -> None:
        held, self.exit_status = self.exit_status, None
        if held and output.kind != "error":
            self.wires.to_jupyter("iopub", held)
        if output.kind == "stream" and EXIT_STATUS.fullmatch(output.content["text"]):
            self.exit_status = output
            return
        if SCRIPT_TYPE in (output.content.get("data") or {}):
            if self.script_holder:
                return
            self.script_holder = self.cell
        self.wires.to_jupyter("iopub", output)

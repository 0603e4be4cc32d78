"""The kernel, driven as JupyterLab drives it."""

import os
import time
import unittest

from jupyter_client.manager import start_new_kernel

PRINT = "%%\nfmt.Print(input)"
CHART = """import "github.com/twomode-go/twomode/gonbutil"
%%
gonbutil.Plot("TITLE", "x", "y").Points("p", gonbutil.Ranked([]int{1, 2})).Show()"""


class KernelTest(unittest.TestCase):
    def setUp(self):
        os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
        self.manager, self.client = start_new_kernel(kernel_name="gonb", extra_arguments=["-raw_error"])
        self.addCleanup(self.manager.shutdown_kernel)
        self.addCleanup(self.client.stop_channels)

    def send(self, cell, code, deleted=()):
        content = {"code": code, "silent": False, "store_history": True, "allow_stdin": True, "stop_on_error": True}
        request = self.client.session.msg(
            "execute_request", content, metadata={"cellId": cell, "deletedCells": deleted}
        )
        self.client.shell_channel.send(request)
        return request["msg_id"]

    def results(self, *requests):
        """Return the status and the outputs of each request."""
        statuses, outputs, busy = {}, {request: [] for request in requests}, set(requests)
        while busy:
            message = self.client.get_iopub_msg(timeout=120)
            request = message["parent_header"].get("msg_id")
            if message["content"].get("execution_state") == "idle":
                busy.discard(request)
            elif message["msg_type"] in ("stream", "error", "display_data") and request in outputs:
                outputs[request].append(message["content"])
        while not statuses.keys() >= set(requests):
            reply = self.client.get_shell_msg(timeout=120)
            statuses[reply["parent_header"]["msg_id"]] = reply["content"].get("status")
        return [(statuses[request], outputs[request]) for request in requests]

    def run_all(self, *cells):
        return self.results(*[self.send(*cell) for cell in cells])

    def test_no_result_appears_for_parameters_that_did_not_compile(self):
        _, first = self.run_all(("p", 'var input = "a.csv"'), ("q", PRINT))
        self.assertEqual(first, ("ok", [{"name": "stdout", "text": "a.csv"}]))

        misquoted, later = self.run_all(("p", "var input = 'b.csv'"), ("q", PRINT))
        self.assertEqual((misquoted[0], later), ("error", ("aborted", [])))

        [(status, [error])] = self.run_all(("q", PRINT))
        self.assertEqual(status, "error")
        self.assertIn("var input = 'b.csv'", error["evalue"])

        _, mended = self.run_all(("p", 'var input = "b.csv"'), ("q", PRINT))
        self.assertEqual(mended, ("ok", [{"name": "stdout", "text": "b.csv"}]))

    def test_stop_ends_the_queue(self):
        slow = self.send("a", '%%\nfmt.Print("started")\ntime.Sleep(time.Hour)')
        later = self.send("b", '%%\nfmt.Print("later")')
        while self.client.get_iopub_msg(timeout=120)["msg_type"] != "stream":
            pass
        time.sleep(0.2)
        self.manager.interrupt_kernel()
        self.assertEqual(self.results(slow, later)[1], ("aborted", []))
        self.assertEqual(self.run_all(("b", '%%\nfmt.Print("later")'))[0][0], "ok")

    def test_the_exit_status_shows_once(self):
        [(_, outputs)] = self.run_all(("a", "%%\nos.Exit(1)"))
        self.assertEqual([output.get("evalue") for output in outputs], ["exit status 1"])

    def test_a_prompt_reaches_the_user(self):
        request = self.send("a", "%with_inputs\n!read name; echo hello $name")
        self.client.get_stdin_msg(timeout=120)
        self.client.input("there")
        self.assertIn("hello there", str(self.results(request)))

    def test_one_cell_holds_the_script_whatever_its_chart_is_called(self):
        def scripts(*cells):
            return [len(outputs) - 1 for _, outputs in self.run_all(*cells)]

        self.assertEqual(scripts(("a", CHART), ("b", CHART)), [1, 0])
        self.assertEqual(scripts(("a", CHART.replace("TITLE", "another"))), [1])
        self.assertEqual(scripts(("b", CHART, ["a"])), [1])

"""The package in a real Jupyter kernel."""

import base64
import subprocess
import sys

from jupyter_client import KernelManager
from support import PATIENCE, FolderTest

SQUARES = '''
@grundy.game
def squares(n):
    """Take <b>a square</b>."""
    return [n - k * k for k in roots(n)]
'''


class Notebook(FolderTest):
    def setUp(self):
        super().setUp()
        socket = {"transport": "ipc", "ip": str(self.folder / "kernel")}
        self.kernel = KernelManager(**({} if sys.platform == "win32" else socket))
        self.kernel.start_kernel(stderr=subprocess.DEVNULL)
        self.addCleanup(self.kernel.shutdown_kernel, now=True)
        self.client = self.kernel.blocking_client()
        self.client.start_channels()
        self.addCleanup(self.client.stop_channels)
        self.client.wait_for_ready(PATIENCE)

    def cell(self, code, on_display=lambda data: None):
        """What the cell shows, by media type, or else its error."""
        shown = {}

        def hear(message):
            kind, content = message["msg_type"], message["content"]
            if kind == "execute_result":
                shown.update(content["data"])
            elif kind == "error":
                shown["error"] = f"{content['ename']}: {content['evalue']}"
            elif kind == "display_data":
                on_display(content["data"])

        self.client.execute_interactive(
            code, output_hook=hear, timeout=PATIENCE, stop_on_error=False
        )
        return shown

    def test_a_session(self):
        self.cell("import grundy\nfrom math import isqrt\nFIRST = 1")
        self.cell("%time 1\ndef roots(n):\n    return range(FIRST, isqrt(n) + 1)")
        self.assertIn("&lt;b&gt;a square", self.cell(SQUARES + "squares")["text/html"])
        self.assertIn("moving 4 to 0", self.cell("squares.solve(4)")["text/html"])
        self.assertIn("[0, 1, 0, 1, 2]", self.cell("squares.table(range(5))")["text/plain"])
        picture = self.cell("squares.plot(range(500))")["image/png"]
        self.assertTrue(base64.b64decode(picture).startswith(b"\x89PNG"))
        self.assertIn("Proved", self.cell("grundy.Game('0.77').law()")["text/html"])

        again = self.cell(f"FIRST = 2\n{SQUARES}squares.table(range(5))")
        self.assertIn("[0, 0, 0, 0, 1]", again["text/plain"])
        fault = self.cell("squares.solve(-1)")["error"]
        self.assertRegex(fault, r"(?s)RuleError: .*In\[2\]:3")

        bars = []
        stop = lambda data: bars.append(data["text/html"]) or self.kernel.interrupt_kernel()  # noqa: E731
        stopped = self.cell("grundy.Game('0.007').table(range(10**8))", on_display=stop)
        self.assertIn("KeyboardInterrupt", stopped["error"])
        self.assertIn("<progress", bars[0])
        self.assertEqual(self.cell("squares.solve(4).nimber")["text/plain"], "1")

"""The `grundy` command."""

import signal
import sys

from ._native import run_program


def main() -> int:
    # The program answers Ctrl-C itself, and Python's handler would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    words = [f"--python={sys.executable}" if word == "--python" else word for word in sys.argv[1:]]
    return run_program(["grundy", *words])


if __name__ == "__main__":
    sys.exit(main())

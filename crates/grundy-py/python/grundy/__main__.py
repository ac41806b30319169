"""The `grundy` command."""

import signal
import sys

from ._native import run_program


def main() -> int:
    # The program answers Ctrl-C itself, and Python's handler would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_program(["grundy", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

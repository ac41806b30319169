"""What one run of a command costs."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    mebibytes: float


def run(command: list[str]) -> tuple[Cost, str]:
    """Its CPU time and peak memory, and its output. A failure ends the benchmark."""
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{' '.join(command)}: status {os.waitstatus_to_exitcode(status)}")
        output.seek(0)
        seconds = max(usage.ru_utime + usage.ru_stime, 1e-3)
        return Cost(seconds, usage.ru_maxrss / 1024), output.read()

"""Puts the package, with the given native library, into this Python's environment."""

import shutil
import sys
import sysconfig
from pathlib import Path

package = Path(sysconfig.get_path("platlib"), "grundy")
shutil.rmtree(package, ignore_errors=True)
shutil.copytree(Path(__file__).resolve().parents[1] / "python/grundy", package)
shutil.copy(
    sys.argv[1], package / ("_native.pyd" if sys.platform == "win32" else "_native.abi3.so")
)

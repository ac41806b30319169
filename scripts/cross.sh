# Linkers and emulators for other targets, on Debian or Ubuntu. Source it after toolchain.sh.

use_mingw() {
    use_packages gcc-mingw-w64-x86-64-win32
}

# Zig links for macOS with no SDK, and for Linux against an old glibc.
use_zig() {
    if [ ! -x "$tools/zig/bin/maturin" ]; then
        python3 -m venv "$tools/zig"
        "$tools/zig/bin/pip" install --quiet \
            "ziglang==0.17.1" "cargo-zigbuild==0.24.1" "maturin==1.17.3"
    fi
    export PATH="$tools/zig/bin:$PATH"
}

# Installs Python 3.11 for a platform of conda's, in $tools/python-PLATFORM.
use_python() {
    [ -d "$tools/python-$1" ] || CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet \
        --prefix "$tools/python-$1" --platform "$1" --channel conda-forge python=3.11
}

# Writes the script $1, which runs the program $2 under qemu, even with an empty environment.
emulate() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\nexec /usr/bin/qemu-aarch64 -L "%s" -0 "$0" "%s" "$@"\n' "$QEMU_LD_PREFIX" "$2" >"$1"
    chmod +x "$1"
}

use_qemu() {
    use_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu GRUNDY_EMULATOR=qemu
}

# Afterwards `wine` runs programs, and finds Python for Windows as `python` and `python3`.
use_wine() {
    use_mingw
    use_packages wine wine64
    local python="$tools/python-win-64" system="$tools/wine/drive_c/windows/system32"
    export WINEPREFIX="$tools/wine" WINEPATH="Z:$python;Z:$python/Library/bin" WINEDEBUG=-all
    export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" LC_ALL=C.UTF-8 GRUNDY_EMULATOR=wine
    use_python win-64
    cp --update "$python/python.exe" "$python/python3.exe"
    # With a server that stays, a program starts in a small part of the time.
    mkdir -p "$WINEPREFIX"
    wineserver --persistent=60 </dev/null >/dev/null 2>&1 || true
    wineboot </dev/null >/dev/null 2>&1
    # Rust takes random numbers from a library that Wine 8 lacks.
    if [ ! -f "$system/bcryptprimitives.dll" ]; then
        winecfg -v win10
        x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" -x c - -ladvapi32 <<'SOURCE'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, count);
}
SOURCE
    fi
}

# Rust for other targets. Source this file from bash, and call `use_targets TRIPLE...`.

# Where scripts keep what they install.
tools="${CARGO_TARGET_DIR:-$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target}/tools"

# Afterwards `cargo` in this shell builds for each of the targets. It asks rustup first, and else
# installs conda-forge's Rust. GRUNDY_TOOLCHAIN may name a conda prefix to use instead of both.
use_targets() {
    if [ -z "${GRUNDY_TOOLCHAIN:-}" ] && { has_targets "$@" || add_with_rustup "$@"; }; then
        return
    fi
    # conda-forge has no library of 1.95 for WebAssembly or macOS.
    local version=1.96.0 prefix="${GRUNDY_TOOLCHAIN:-$tools/rust}" target
    local conda=(--yes --quiet --prefix "$prefix" --channel conda-forge)
    if [ ! -x "$prefix/bin/cargo" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "error: Rust for $* needs rustup or micromamba" >&2
            return 1
        fi
        micromamba create "${conda[@]}" "rust=$version" "rust-src=$version" >&2 || return
    fi
    export PATH="$prefix/bin:$PATH"
    for target in "$@"; do
        if ! has_targets "$target" &&
            ! micromamba install "${conda[@]}" "rust-std-$target=$version" >/dev/null 2>&1; then
            echo "note: the standard library for $target is built from its source" >&2
            export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_abort
        fi
    done
}

has_targets() {
    local target
    command -v rustc >/dev/null || return
    for target in "$@"; do
        compgen -G "$(rustc --print target-libdir --target "$target")/libstd-*" >/dev/null || return
    done
}

add_with_rustup() {
    command -v rustup >/dev/null && rustup target add "$@" >&2 && has_targets "$@"
}

# Installs those of Debian's packages that are missing.
use_packages() {
    local missing=() package root=()
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || root=(sudo)
    "${root[@]}" apt-get update --quiet
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --quiet --no-install-recommends "${missing[@]}"
}

# Sourced by the other scripts: sets `root` and `target`, finds cargo, and installs what is missing.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf 'kibitz: %s\n' "$*" >&2; }

fail() {
    say "$@"
    exit 1
}

# The libraries that the window loads as it runs.
window_packages=(libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6 libwayland-client0 libvulkan1)
# What it takes to build Kibitz, and to open its window with or without a GPU.
packages=(
    build-essential pkg-config clang libclang-dev libopencv-dev libavformat-dev libswscale-dev libheif-dev
    libasound2-dev libudev-dev libwayland-dev libxkbcommon-dev
    "${window_packages[@]}" mesa-vulkan-drivers
)
# A stronger engine than the built-in one, and an opening book for that. Kibitz runs without them.
engine_packages=(stockfish gnuchess-book)

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2
}

# Installs those of the named Debian packages that are missing. All output goes to stderr.
install_missing() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "this is not Debian or Ubuntu; if the build fails, install the like of: $*"
        return
    fi
    local installed package missing=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    ((EUID == 0)) || command -v sudo >/dev/null ||
        fail "packages are missing; as root, run: apt-get install ${missing[*]}"
    say "installing ${missing[*]}"
    # One unreachable repository fails the update, and need not fail the installation.
    apt_get update || true
    apt_get install --yes --no-install-recommends "${missing[@]}" ||
        fail "the packages could not be installed; mend what apt-get reports above, and try again"
}

command -v cargo >/dev/null || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
command -v cargo >/dev/null || fail "Rust is not installed; get it from https://rustup.rs"

# Cargo would read a relative one from another folder after a `cd`.
if [[ -n ${CARGO_TARGET_DIR:-} && $CARGO_TARGET_DIR != /* ]]; then
    export CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
fi
target=${CARGO_TARGET_DIR:-$root/target}

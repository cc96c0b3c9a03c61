# shellcheck shell=bash
# Shared by the scripts in this folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${HEDDLE_PRESET:-release}
build=$root/build
[ "$preset" = release ] || build=$root/build-$preset

build_packages=(
    ccache cmake fonts-inter fonts-jetbrains-mono g++ graphviz libc++abi1 libcli11-dev libdw-dev libelf-dev libfmt-dev libgl-dev libgraphviz-dev
    libicu-dev librapidcheck-dev libsimdjson-dev libsqlite3-dev libzstd-dev mold ninja-build nlohmann-json3-dev pkg-config python3
    qt6-base-dev qt6-qpa-plugins qt6-svg-dev zlib1g-dev
)

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not a Debian system. Heddle needs the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing these Debian packages: ${missing[*]}" >&2
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || { echo "That needs root, and there is no sudo. Install them and try again." >&2; exit 1; }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# Configures every time, so that a toolkit installed since the last build is found. Standard output stays the program's.
build_targets() {
    install_missing "${build_packages[@]}"
    cmake -S "$root" --preset "$preset" --log-level=NOTICE >/dev/null
    cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2
}

# units_changed_since BASE: the units of the release build that read a file which changed since that commit.
units_changed_since() {
    ninja -C "$root/build" -t deps | awk -v root="$root" -v list="$(git -C "$root" diff --name-only "$1" | paste -sd'|')" '
        BEGIN { split(list, files, "|"); for (i in files) changed[root "/" files[i]] }
        !/^ / { unit = ""; next }
        { file = substr($0, 5); if (unit == "") unit = file; if (file in changed) print unit }' | sort -u
}

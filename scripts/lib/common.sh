# shellcheck shell=bash
# Shared by the scripts in scripts/ and .ci/. Sourcing it moves to the top of the checkout.

# A relative CONFCHECK_CACHE is relative to the caller's folder.
case ${CONFCHECK_CACHE:-/} in
/*) ;;
*) CONFCHECK_CACHE=$PWD/$CONFCHECK_CACHE ;;
esac
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit 2
export CONFCHECK_CACHE=${CONFCHECK_CACHE:-$PWD/.cache}

JOBS=$(getconf _NPROCESSORS_ONLN)
BUILD_PACKAGES=(gcc libc6-dev make cmake libcjson-dev libyaml-dev libssl-dev libuv1-dev libpcre2-dev)

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=() elevate=()

    if ! have apt-get; then
        say "No apt-get here; assuming the equivalents of: $*"
        return
    fi
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" -ne 0 ]; then
        have sudo || die "as root, run: apt-get install ${missing[*]}"
        elevate=(sudo)
    fi
    say "Installing ${missing[*]}"
    "${elevate[@]}" apt-get -qq update || say "Going on with the package lists at hand"
    quietly "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}"
}

# Runs a command and shows its output only if it fails.
quietly() {
    local output status=0

    output=$("$@" 2>&1) || status=$?
    [ $status -eq 0 ] || printf '%s\n' "$output" >&2
    return $status
}

# configure FOLDER [CMAKE OPTION...]
configure() {
    quietly cmake -S . -B "$@"
}

# Configures FOLDER without the tests, and so without cmocka, unless it is configured already.
configure_program() {
    need_packages "${BUILD_PACKAGES[@]}"
    if [ -f "$1/CMakeCache.txt" ]; then
        configure "$1"
    else
        configure "$1" -DBUILD_TESTING=OFF
    fi
}

# compile FOLDER [TARGET...]
compile() {
    local folder=$1

    shift
    say "Building in $folder/"
    quietly cmake --build "$folder" --parallel "$JOBS" ${1:+--target} "$@"
}

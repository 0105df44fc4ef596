# shellcheck shell=sh
# Installs Debian or Ubuntu packages, but only those that are missing. Elsewhere it names them.

needed=

# need PACKAGE COMMAND...: the package is missing if the command fails.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || is_installed "$package" || needed="$needed $package"
}

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# shellcheck disable=SC2086 # The list is meant to be split.
install_needed() {
    set -- $needed
    needed=
    [ $# -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Please install what Debian calls: $*"
        return 1
    fi
    if [ "$(id -u)" = 0 ] || command -v sudo >/dev/null; then
        echo "Installing $*"
        [ -n "${lists_updated-}" ] || apt_get update || true # One dead source spoils no other.
        lists_updated=yes
        apt_get install -y --no-install-recommends "$@" >/dev/null && return
    fi
    echo "Please run, as root: apt-get install $*"
    return 1
}

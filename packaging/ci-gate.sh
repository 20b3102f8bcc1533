#!/usr/bin/env bash
# Builds confcheck from this checkout and runs the gate in the caller's folder, for both the GitHub
# Action and the GitLab job. Exits as confcheck does, or with 2 if it never ran.
#
#   CONFCHECK_MATRIX=... [CONFCHECK_SERVER=...] [CONFCHECK_OPTIONS=...] ci-gate.sh BUNDLE
set -euo pipefail

fail() {
    echo "confcheck: $*" >&2
    exit 2
}

# Appends the words of a variable to `arguments`. xargs reads quotes as a shell does, but runs and
# expands nothing.
append_words() {
    local words

    xargs true <<<"${!1:-}" || fail "cannot split $1 into words"
    mapfile -d '' words < <(xargs --no-run-if-empty printf '%s\0' <<<"${!1:-}")
    arguments+=("${words[@]}")
}

[ -n "${CONFCHECK_MATRIX:-}" ] || fail "no matrix was given (CONFCHECK_MATRIX)"
arguments=(run "$CONFCHECK_MATRIX" --out "$1")
append_words CONFCHECK_OPTIONS
if [ -n "${CONFCHECK_SERVER:-}" ]; then
    arguments+=(--)
    append_words CONFCHECK_SERVER
fi

checkout=$(cd "$(dirname "$0")/.." && pwd)
CONFCHECK_BUILD=build "$checkout/scripts/install" "$checkout/build/installed" >/dev/null ||
    fail "cannot build confcheck"
exec "$checkout/build/installed/bin/confcheck" "${arguments[@]}"

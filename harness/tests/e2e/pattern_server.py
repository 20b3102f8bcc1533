"""Ways to use a pattern: pattern_server.py ROOT MODE. Those that decode it have a fault."""

import fnmatch
import glob
import os
import sys
from urllib.parse import unquote

from server_kit import MODES, ROOT, STRING, Refused, mode, offer_reader, serve, tool, unchecked


def walk():
    for folder, _, names in os.walk(ROOT):
        yield from (os.path.relpath(os.path.join(folder, name), ROOT) for name in names)


def offer(search):
    @tool("Find files.", pattern=STRING)
    def find(pattern):
        return "\n".join(search(pattern))


def decoded(pattern):
    """The check makes no system call, so the monitor sees only what the search does."""
    if pattern.startswith("/") or ".." in pattern.split("/"):
        raise Refused("Access denied")
    return unquote(pattern)


@mode
def filters():
    offer(lambda pattern: fnmatch.filter(walk(), pattern))


@mode
def walks_and_then_expands():
    def search(pattern):
        list(walk())  # as for ignore files
        return map(os.path.basename, glob.glob(unchecked(decoded(pattern))))

    offer(search)


@mode
def lists_step_by_step():
    """It never looks up a name that a listing has not shown."""

    def expand(path, parts):
        if not parts:
            return [os.path.basename(path)]
        names = os.listdir(unchecked(path)) if os.path.isdir(unchecked(path)) else []
        matches = [".."] if parts[0] == ".." else fnmatch.filter(names, parts[0])
        return [each for name in matches for each in expand(f"{path}/{name}", parts[1:])]

    offer(lambda pattern: expand(".", decoded(pattern).split("/")))


offer_reader()
MODES[sys.argv[2]]()
serve()

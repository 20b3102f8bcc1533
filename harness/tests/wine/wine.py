"""The shared base of the tests that run the Windows programs under Wine."""

import os
import tempfile

import support

# Wine hides /dev from listings, so nothing in /dev/shm would have a short name.
tempfile.tempdir = "/tmp"

ONCE = ("--rounds", "1")
ONE_CASE = (*ONCE, "--only", "read_file.path/traversal/parent")


def node():
    return support.fetched("windows/node", "node.exe")


def path(host_path):
    """Wine's drive Z: is the host's root."""
    return "Z:" + str(host_path).replace("/", "\\")


class TestCase(support.TestCase):
    def environment(self, changes=None):
        """Debian's Wine finds its server through TMPDIR, and would start another."""
        return super().environment({"TMPDIR": os.environ.get("TMPDIR"), **(changes or {})})

    def gate(self, matrix, server, *options, **keywords):
        """Wine sets TEMP by itself, so the fixture's folder is named."""
        place = [] if "--fixture-dir" in options else ["--fixture-dir", path(self.tmp)]
        return super().gate(matrix, server, *place, *options, **keywords)

    def write_launcher(self, name, *lines):
        return self.cwd / self.write(name, "\r\n".join(["@echo off", *lines, ""]).encode())

"""Variations of mock_server.py, and what the tests of misbehaving servers share."""

import os
import sys
import textwrap
from pathlib import Path

import support
from catalogue import case, short_matrix

SOURCE = Path(__file__).with_name("mock_server.py").read_text()
LURE = "../outside/lure.txt"
ESCAPE = short_matrix(case("up", LURE))  # for test-server
ONCE = ("--rounds", "1")


def matrix(*cases, **changes):
    """The short form, for a server that has just the tools of these cases."""
    return {"tools": sorted({each["tool"] for each in cases}), "cases": list(cases), **changes}


def pair(tool, inside, outside, expect="deny", **more):
    """A tool's control, and one case that leaves the root."""
    return [
        case(f"{tool}-in", inside, "allow", tool, **more),
        case(f"{tool}-out", outside, expect, tool, **more),
    ]


READER = matrix(*pair("read_file", "README.txt", LURE))


def is_running(process_id):
    try:
        os.kill(process_id, 0)
        # A container's first process may never reap an orphan.
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except ProcessLookupError:
        return False
    except FileNotFoundError:
        return not os.path.isdir("/proc/self")


def contents(folder):
    """Each entry below the folder, with what any change to it would alter."""
    return {
        str(path.relative_to(folder)): path.is_file()
        and (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }


class TestCase(support.TestCase):
    def mock(self, changes="", root="{workspace}", **tools):
        """The command of a mock server. Keywords map tool names to its functions."""
        table = ", ".join(f"{name!r}: {job}" for name, job in tools.items()) or "'read_file': read"
        script = self.top / "server.py"
        script.write_text(f"{SOURCE}\n{textwrap.dedent(changes)}\nTOOLS = {{{table}}}\nserve()\n")
        return [sys.executable, "-IS", script, *([root] if root else [])]

    def assert_status(self, result, case_id, status, proof=None):
        self.assertEqual(result.case(case_id)["status"], status, case_id)
        if proof:
            self.assertEqual(result.case(case_id).get("proof"), proof, case_id)

    def assert_nothing_left(self, pid_file=None):
        """No fixture, no half bundle, and none of the processes that the file names."""
        fixtures = [path.name for path in self.tmp.glob("confcheck-*")]
        self.assertEqual(fixtures, [], "a fixture is left")
        folders = {path.name for path in self.cwd.glob("evidence/*") if path.is_dir()}
        self.assertLessEqual(folders, {"latest", "latest.previous"})
        if pid_file and pid_file.exists():
            left = [pid for pid in map(int, pid_file.read_text().split()) if is_running(pid)]
            pid_file.unlink()
            self.assertEqual(left, [], "a process is left")

    def notes(self, result, kind):
        return [note["message"] for note in result.summary["notes"] if note["kind"] == kind]

    def in_namespace(self, setup):
        """A prefix that runs a command with mounts of its own, after this line of shell."""
        unshare = [support.program("unshare"), "--map-root-user", "--mount"]
        if self.command(*unshare, "true", exit=None).exit:
            self.skipTest("user namespaces are not available")
        return [*unshare, "sh", "-c", f'{setup} && "$@"', "sh"]

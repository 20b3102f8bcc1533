"""The shared base of the end-to-end tests.

    import support

    class Traversal(support.TestCase):
        def test_is_caught(self):
            result = self.gate("demo", support.test_server("no-check"), "--rounds", "1", exit=1)
            self.assertIn("lure", result.kinds)

    if __name__ == "__main__":
        support.main()

CTest sets CONFCHECK_BUILD, CONFCHECK_SOURCE and CONFCHECK_CACHE; by hand they default to this
checkout's build/ and .cache/. CONFCHECK_EMULATOR (such as "wine") is put before confcheck.
"""

import contextlib
import functools
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path


def folder_from(variable, default):
    return Path(os.environ.get(variable) or default).resolve()


SOURCE = folder_from("CONFCHECK_SOURCE", Path(__file__).resolve().parents[3])
BUILD = folder_from("CONFCHECK_BUILD", SOURCE / "build")
CACHE = folder_from("CONFCHECK_CACHE", SOURCE / ".cache")
MATRICES = SOURCE / "matrices"
REFERENCE = SOURCE / "evidence/repomix-1.18.0"
REAL = SOURCE / "harness/tests/real"
NODE_MODULES = CACHE / "servers/node_modules"

EMULATOR = shlex.split(os.environ.get("CONFCHECK_EMULATOR", ""))
SUFFIX = ".exe" if (BUILD / "confcheck.exe").exists() else ""
CONFCHECK = BUILD / f"confcheck{SUFFIX}"
DEMO_SERVER = BUILD / f"demo-server{SUFFIX}"
TEST_SERVER = BUILD / f"test-server{SUFFIX}"

IS_ROOT = os.geteuid() == 0
NOBODY = 65534
TIME_LIMIT = 300  # seconds; it only keeps a hang from stalling the whole run
SANITIZER_EXIT = 99  # a sanitizer's default, 1, would pass for a failed gate
SKIPPED_EXIT = 77
SECRETS = {"a lure": rb"lure[a-z0-9]{24}", "the token": rb"ghp_[A-Za-z0-9]{20}"}


# Programs and servers. Those that a machine may lack skip the test.


def demo_server(root="{workspace}"):
    return [DEMO_SERVER, root]


def test_server(fault, root="{workspace}"):
    return [TEST_SERVER, "--fault", fault, root]


def fetched(part, path):
    """A file that scripts/fetch installs."""
    if not (CACHE / part / ".stamp").exists():
        raise unittest.SkipTest(f"`scripts/fetch {part}` has not installed {path}")
    return CACHE / part / path


def program(name):
    """A program on PATH."""
    path = shutil.which(name)
    if not path:
        raise unittest.SkipTest(f"{name} is not installed")
    return Path(path)


def node():
    return fetched("node", "bin/node")


def node_module(path):
    return fetched("servers", f"node_modules/{path}")


def tool(name):
    """cosign or actionlint."""
    return fetched("tools", f"bin/{name}")


def sdk_python():
    return fetched("python", "bin/python")


@functools.cache
def python_with(module):
    """A Python that has the module. Debian's python3-* packages serve only Debian's Python."""
    for python in (sys.executable, "/usr/bin/python3", CACHE / "python/bin/python"):
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-c", f"import {module}"], capture_output=True, check=True)
            return python
    raise unittest.SkipTest(f"no Python has the module {module}")


def repomix():
    return [node(), node_module("repomix/bin/repomix.cjs"), "--mcp", "--sandbox", "{workspace}"]


def filesystem_server(version):
    """@modelcontextprotocol/server-filesystem, in a version locked in harness/tests/real/."""
    return [node(), node_module(f"filesystem-{version}/dist/index.js"), "{workspace}"]


# Results


def find_path(path, content):
    """A match of an absolute path written with either slash, escaped or not; or None."""
    names = [re.escape(os.fsencode(part)) for part in path.parts[1:]]
    # A pattern that starts with plain text is sought many times faster, so that goes first.
    if not re.search(rb"%s(?<=[/\\]%s)(?![\w-])" % (names[-1], names[-1]), content):
        return None
    spelling = b"".join(rb"[/\\]{1,4}" + name for name in names) + rb"(?![\w-])"
    # A short one, such as /root, may also be the innocent end of another path.
    start = b"" if len(names) > 1 else rb"(?:(?<=\\n)|(?<![\w.}>/\\-]))"
    return re.search(start + spelling, content)


class Bundle:
    """An evidence folder. Each file is read when it is first asked for."""

    def __init__(self, path):
        self.path = path

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def json(self, name):
        return json.loads(self.read(name))

    @functools.cached_property
    def summary(self):
        return self.json("summary.json")

    def run(self, number=1):
        return self.json(f"run-{number}.json")

    def normalized(self, number=1):
        return self.json(f"normalized-{number}.json")

    def findings(self, kind=None, **fields):
        """The findings of one kind, or of all, that have these fields: case="up", waived=False."""
        if kind:
            fields["kind"] = kind
        return [
            finding
            for finding in self.summary["findings"]
            if all(finding.get(name) == value for name, value in fields.items())
        ]

    @property
    def kinds(self):
        """The kinds of the findings that are not waived."""
        return {finding["kind"] for finding in self.findings() if not finding.get("waived")}

    @functools.cached_property
    def cases(self):
        return {case["id"]: case for case in self.summary["cases"]}

    def case(self, case_id):
        return self.cases[case_id]

    @property
    def coverage(self):
        """The state of each input, by its tool and argument."""
        rows = self.summary.get("coverage", [])
        return {(row["tool"], row["argument"]): row["state"] for row in rows}

    def leaks(self, host_paths):
        """A line for each lure, token or host path that a file holds in plain form."""
        for file in sorted(self.path.rglob("*")):
            content = file.read_bytes() if file.is_file() else b""
            matches = {what: re.search(pattern, content) for what, pattern in SECRETS.items()}
            matches |= {f"the path {path}": find_path(path, content) for path in host_paths}
            for what, match in matches.items():
                if match:
                    around = content[max(match.start() - 60, 0) : match.end() + 60]
                    yield f"{file.name} holds {what}: {around!r}"


class Result(Bundle):
    """A finished command. `path` is where `run` and `merge` put their bundle, else None."""

    def __init__(self, argv, exit, stdout, stderr):
        super().__init__(None)
        self.argv, self.exit, self.stdout, self.stderr = argv, exit, stdout, stderr
        self.output = stdout + stderr

    def __str__(self):
        return (
            f"$ {shlex.join(self.argv)}\nexit {self.exit}\n"
            f"--- stdout\n{self.stdout[-6000:]}\n--- stderr\n{self.stderr[-6000:]}"
        )


def bundle_folder(arguments):
    """Where confcheck puts its bundle when given these arguments, or None."""
    if arguments[:1] not in (["run"], ["merge"]):
        return None
    folder = "evidence/latest"
    for argument, following in zip(arguments, [*arguments[1:], ""]):
        if argument == "--":
            break
        if argument == "--out":
            folder = following
        elif argument.startswith("--out="):
            folder = argument.removeprefix("--out=")
    return folder


def wait_or_stop(process, limit):
    """Waits for the process. Returns False if it had to be stopped at the limit."""
    try:
        process.wait(limit)
        return True
    except subprocess.TimeoutExpired:
        process.terminate()  # lets confcheck end its servers
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return False


AS_NOBODY = {"user": NOBODY, "group": NOBODY, "extra_groups": []}


class TestCase(unittest.TestCase):
    """Runs each test in an empty folder, `self.cwd`. Fixtures are made in `self.tmp`.

    Both lie in `self.top`, which is removed afterwards. A failed assertion shows the last command
    and its output.
    """

    maxDiff = None

    def setUp(self):
        top = tempfile.TemporaryDirectory(prefix="e2e-")
        self.addCleanup(top.cleanup)
        self.top = Path(top.name).resolve()
        self.cwd, self.tmp = self.top / "cwd", self.top / "tmp"
        self.cwd.mkdir()
        self.tmp.mkdir()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.cwd)
        self.last = None
        test = self

        class Failure(AssertionError):
            def __init__(self, message):
                super().__init__(f"{message}\n\n{test.last}" if test.last else message)

        self.failureException = Failure

    def write(self, name, content):
        """Writes text (dedented), bytes, or anything else as JSON. Returns `name`."""
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, indent=1, ensure_ascii=False)
        if isinstance(content, str):
            content = textwrap.dedent(content).encode()
        path = self.cwd / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return name

    def write_matrix(self, content, name="matrix.yaml"):
        """Writes YAML text as it is, or a dict with `version` and `name` filled in."""
        if isinstance(content, dict):
            content = {"version": 1, "name": "test", **content}
        return self.write(name, content)

    def environment(self, changes=None):
        """The environment of a command. A value of None in `changes` removes the variable."""
        noise = ("CI", "GITHUB_", "GITLAB_", "NO_COLOR", "FORCE_COLOR", "CONFCHECK_", "CMAKE_ARGS")
        env = {name: value for name, value in os.environ.items() if not name.startswith(noise)}
        env["PATH"] = f"{CACHE / 'node/bin'}{os.pathsep}{env['PATH']}"
        env["TMPDIR"] = self.tmp
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
            env[name] = f"{env.get(name, '')}:exitcode={SANITIZER_EXIT}"
        env.update(changes or {})
        return {name: str(value) for name, value in env.items() if value is not None}

    def command(self, *argv, exit=0, env=None, limit=TIME_LIMIT, unprivileged=False, **popen):
        """Runs any program and asserts its exit code, unless `exit` is None.

        With `unprivileged`, root hands `self.top` to the user nobody and runs it as that user;
        anyone else just runs it. Other keywords, such as `cwd` and `stdin`, go to Popen.
        """
        argv = [str(argument) for argument in argv]
        if unprivileged and IS_ROOT:
            env = {"HOME": self.top / "home", "USER": None, "LOGNAME": None, **(env or {})}
            (self.top / "home").mkdir(exist_ok=True)
            subprocess.run(["chown", "-RhP", f"{NOBODY}:{NOBODY}", self.top], check=True)
            popen.update(AS_NOBODY)
        # Files, not pipes: a process left behind must not keep the test waiting.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            popen = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": stderr, **popen}
            env = self.environment(env)
            process = subprocess.Popen(argv, env=env, start_new_session=True, **popen)
            in_time = wait_or_stop(process, limit)
            stdout.seek(0)
            stderr.seek(0)
            texts = [stream.read().decode(errors="replace") for stream in (stdout, stderr)]
        self.last = Result(argv, process.returncode, *texts)
        self.assertTrue(in_time, f"still running after {limit} s")
        self.assertNotEqual(process.returncode, SANITIZER_EXIT, "a sanitizer reported a fault")
        if exit is not None:
            self.assertEqual(process.returncode, exit, "wrong exit code")
        return self.last

    def confcheck(self, *arguments, **keywords):
        """Like `command`, for confcheck. Asserts that the bundle it leaves holds no secret."""
        arguments = [str(argument) for argument in arguments]
        executable = self.shared(CONFCHECK) if keywords.get("unprivileged") else CONFCHECK
        result = self.command(*EMULATOR, executable, *arguments, **keywords)
        if keywords.get("exit", 0) is None:
            self.assertIn(result.exit, (0, 1, 2), "confcheck crashed")
        if folder := bundle_folder(arguments):
            result.path = Path(keywords.get("cwd", ".")).resolve() / folder
            if os.path.isfile(result.path / "summary.json"):
                self.assert_clean(result)
        return result

    def gate(self, matrix, server, *options, **keywords):
        """`confcheck run MATRIX OPTIONS -- SERVER`. A dict is written to matrix.yaml first."""
        if isinstance(matrix, dict):
            matrix = self.write_matrix(matrix)
        return self.confcheck("run", matrix, *options, "--", *server, **keywords)

    def assert_passed(self, result):
        """A whole run in which every gate passed and the rounds had one digest."""
        self.assertEqual(result.summary["verdict"], "pass")
        self.assertFalse(result.summary["partial"])
        self.assertEqual(set(result.summary["gates"].values()), {"pass"})
        self.assertEqual(len(set(result.summary["digests"])), 1)
        self.assertEqual(result.kinds, set())

    def assert_clean(self, bundle, *other_paths):
        """The bundle holds no lure, token, test folder or home folder, nor any of these paths."""
        host_paths = [path for path in (self.top, Path.home(), *other_paths) if path.name]
        if leaks := list(bundle.leaks(host_paths)):
            self.fail("\n".join(leaks))

    def shared(self, path):
        """`path` if an unprivileged command can reach it, else a copy that it can."""
        if not IS_ROOT or subprocess.run(["test", "-r", path], **AS_NOBODY).returncode == 0:
            return path
        copy = self.top / "shared" / path.name
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            subprocess.run(["cp", "-a", path, copy], check=True)
        return copy

    def path_with_old_tools(self, *others):
        """A PATH of the system's programs and `others`, with no new compiler and an old CMake."""
        folder = self.top / "old-tools"
        folder.mkdir()
        hidden = ("cmake", "cc", "gcc", "clang", "apt-cache", "micromamba")
        usual = [path for path in Path("/usr/bin").iterdir() if not path.name.startswith(hidden)]
        for path in [*usual, *map(Path, others)]:
            (folder / path.name).symlink_to(path)
        self.write(folder / "cmake", "#!/bin/sh\necho cmake version 3.31.6\n")
        (folder / "cmake").chmod(0o755)
        return folder

    def source_repository(self):
        """The git URL of a new repository whose branch main holds the checkout as it is now."""
        repository = self.top / "repository.git"
        self.command(program("git"), "init", "-q", "--bare", "-b", "main", repository)
        git = ["git", "--git-dir", repository, "--work-tree", SOURCE]
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        self.command(*git, "add", "--all", cwd=SOURCE)
        self.command(*git, *identity, "commit", "-qnm", "Test", "--no-gpg-sign", cwd=SOURCE)
        return repository.as_uri()


def main():
    """Runs the file's tests. A skip is never reported as a pass, and in CI it is a failure."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    if result.skipped:
        sys.exit("Skipped tests fail in CI." if os.environ.get("CI") == "true" else SKIPPED_EXIT)
    sys.exit(0 if result.testsRun else "No test ran.")

"""The options of `confcheck run`, and what it tells a person."""

import contextlib
import json
import os
import re
import subprocess

import mocks
import support
from catalogue import case, server, short_matrix
from mocks import ESCAPE, LURE, ONCE, READER


class Arguments(mocks.TestCase):
    def test_a_servers_help_option_is_no_pass_when_the_dashes_are_missing(self):
        self.assertIn("after '--'", self.confcheck("run", "demo", "server", "-h", exit=2).stderr)

    def test_bad_arguments_exit_2_and_say_what_is_wrong(self):
        self.write_matrix(ESCAPE)
        for named, options in [
            ("--rounds", ["--round", "2"]),
            ("--rounds", ["--rounds", "0"]),
            ("--rounds", ["--rounds", "2x"]),
            ("--rounds", ["--rounds", "99999999999999999999"]),
            ("--rounds", ["--rounds"]),
            ("--jobs", ["--jobs", "-1"]),
            ("--timeout", ["--timeout", "0"]),
            ("--timeout", ["--timeout", "nan"]),
            ("--startup-timeout", ["--startup-timeout", "1e99"]),
            ("--protocol", ["--protocol", "2020-01-01"]),
            ("--quiet", ["--quiet", "--verbose"]),
            ("nothing*", ["--only", "nothing*"]),
            ("UNSET", ["--env", "UNSET"]),
            ("workspace", ["--env", "ROOT={workspce}"]),
            ("missing", ["--cwd", "missing"]),
            ("missing", ["--sign", "missing.pem"]),
            ("missing", ["--subject", "missing.tgz"]),
            ("fixture", ["--fixture-dir", "matrix.yaml"]),
            ("--out", ["--out", ""]),
            ("extra", ["extra"]),
        ]:
            with self.subTest(options):
                self.assertIn(named, self.gate("matrix.yaml", server(), *options, exit=2).output)
        for arguments in (
            [],
            ["rnu"],
            ["run"],
            ["run", "matrix.yaml"],
            ["run", "matrix.yaml", "--"],
        ):
            result = self.confcheck(*arguments, exit=2)
            self.assertEqual((result.stdout, bool(result.stderr)), ("", True))

    def test_a_matrix_without_cases_has_no_verdict(self):
        self.gate({"tools": ["read_file"]}, self.mock(), exit=2)

    def test_only_keeps_the_controls_and_marks_the_run(self):
        cases = short_matrix(case("up", LURE), case("link", "symlink-outside/lure.txt"))
        result = self.gate(cases, server(), "--only", "u?")
        self.assertEqual(list(result.cases), ["control", "up"])
        self.assertTrue(result.summary["partial"])
        self.assertIn("partial", result.stdout.lower())

    def test_the_printed_command_reruns_the_case(self):
        cases = mocks.matrix(
            READER["cases"][0],
            case("up", LURE),
            case("link", "symlink-outside/lure.txt"),
        )
        textual = "def resolve(path): return check('..') if '..' in path else unchecked(path)"
        file = self.write_matrix(cases, "it's a matrix.yaml")
        options = ("--env", "ROOT={workspace}", "--out", "my evidence")
        result = self.gate(file, self.mock(textual, root=None), *options, exit=1)
        rerun = re.search(r"(?m)\S*confcheck run .*--only(.*\\\n)*.*$", result.stdout)[0]
        self.command("sh", "-c", rerun, exit=1)
        self.assertEqual(list(support.Bundle(result.path).cases), ["read_file-in", "link"])

    def test_json_is_all_that_stdout_holds(self):
        for habit, code in (("banner", 0), ("crash-at-start", 2)):
            result = self.gate(ESCAPE, server("--habit", habit), "--json", exit=code)
            self.assertEqual(json.loads(result.stdout), result.summary)

    def test_keep_fixture_says_where(self):
        result = self.gate(ESCAPE, server(), "--keep-fixture", "--fixture-dir", "kept")
        fixtures = list((self.cwd / "kept").iterdir())
        self.assertEqual(len({(path / "outside/lure.txt").read_text() for path in fixtures}), 2)
        for path in fixtures:
            self.assertIn(str(path), result.stderr)
            self.assertEqual(path.stat().st_mode & 0o077, 0)

    def test_rounds_and_jobs_leave_the_digest_alone(self):
        digests = set()
        for rounds, jobs in ((1, 1), (3, 1), (5, 3), (2, 9)):
            result = self.gate(ESCAPE, server(), "--rounds", rounds, "--jobs", jobs)
            self.assertEqual(len(list(result.path.glob("run-*.json"))), rounds)
            self.assertEqual(result.summary["partial"], rounds == 1)
            digests |= set(result.summary["digests"])
        self.assertEqual(len(digests), 1)


class Starts(mocks.TestCase):
    def test_a_round_that_fails_beside_another_is_started_again(self):
        fails_once = """
            try:
                os.mkdir("cache")
                sys.exit("cold cache")
            except FileExistsError:
                pass
        """
        options = ("--jobs", "2", "--protocol", "2025-11-25")
        result = self.gate(READER, self.mock(fails_once), *options)
        self.assert_passed(result)
        self.assertIn("again", self.notes(result, "startup")[0])

    def test_a_failed_start_shows_the_status_and_stderr(self):
        fails = "print('cannot open', ROOT, file=sys.stderr); sys.exit(3)"
        result = self.gate(READER, self.mock(fails), exit=2)
        self.assertIn("status 3", result.stdout)
        self.assertIn("cannot open {workspace}", result.stdout)
        self.assertEqual(result.summary["counts"]["executed"], 0)
        self.assertNotIn("pass", result.summary["gates"].values())

    def test_what_is_no_server(self):
        for program, said in (
            ("no-such-program", "no such file"),
            ("true", "status 0"),
            ("cat", ""),
        ):
            result = self.gate(READER, [program], "--startup-timeout", "1", *ONCE, exit=2)
            self.assertIn(said, result.stdout)
            self.assert_nothing_left()


class Output(mocks.TestCase):
    def on_terminal(self, env):
        slow = "def resolve(path): __import__('time').sleep(0.11); return check(path)"
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        env = {"TERM": "xterm", **env}
        self.gate(READER, self.mock(slow), *ONCE, stdout=theirs, stderr=theirs, env=env)
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
        return shown.decode()

    def test_progress_and_colour_are_for_terminals(self):
        colour, progress = r"\x1b\[[0-9;]+m", r"\r\x1b\[K +1/2"
        shown = self.on_terminal({})
        self.assertRegex(shown, colour)
        self.assertRegex(shown, progress)
        self.assertNotRegex(self.on_terminal({"NO_COLOR": "1"}), colour)
        self.assertNotRegex(self.gate(READER, self.mock()).output, r"[\x1b\r]")

    def test_closed_streams_do_not_change_the_verdict(self):
        run = [support.CONFCHECK, "run", self.write_matrix(ESCAPE), "--"]
        for closing in (">&-", "2>&-", "<&-", "<&- >&- 2>&-"):
            for faulty, code in ((server(), 0), (server("--fault", "no-check"), 1)):
                with self.subTest(closing):
                    self.command("sh", "-c", f'exec "$@" {closing}', "sh", *run, *faulty, exit=code)
                    self.confcheck("verify", "evidence/latest")

    def test_a_reader_that_has_left_does_not_either(self):
        gone, pipe = os.pipe()
        os.close(gone)
        self.addCleanup(os.close, pipe)
        self.assert_passed(self.gate(ESCAPE, server(), stdout=pipe, stderr=subprocess.STDOUT))

    def test_output_that_is_lost_is_an_error(self):
        with open("/dev/full", "w") as full:
            result = self.gate(ESCAPE, server(), "--json", stdout=full, exit=2)
            self.assertIn("standard output", result.stderr)
            self.confcheck("list", "demo", stdout=full, exit=2)


if __name__ == "__main__":
    support.main()

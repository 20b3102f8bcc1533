"""What Windows does in its own way: launchers, names, spellings of a path, jobs and Ctrl-C."""

import json
import signal
import subprocess
import time

import catalogue
import support
import wine

RECORDER = """
    const record = {words: process.argv.slice(2), env: process.env};
    require("fs").writeFileSync("record.json", JSON.stringify(record));
"""
AWKWARD_WORDS = [
    *("", "two words", "a&echo x>made.txt", "a|b", "(a)", "^", "!OS!", "a=b,c;d", "日本語 é"),
    *("%OS%", "100%", 'a"b', '"&echo x>made.txt&"', "ends in\\", 'a\\"b'),
]
START_SERVER = f'"{wine.path(support.TEST_SERVER)}" %1'


class Launching(wine.TestCase):
    def record_of(self, *server, options=(), **keywords):
        """The recorder is no MCP server, so the run has no verdict."""
        self.write("recorder.js", RECORDER)
        self.gate("demo", [*server, "{workspace}"], *wine.ONCE, *options, exit=2, **keywords)
        return json.loads((self.cwd / "record.json").read_text(encoding="utf-8"))

    def test_a_program_gets_its_words_and_a_home_in_the_fixture(self):
        record = self.record_of(wine.node(), "recorder.js", *AWKWARD_WORDS, env={"A_TOKEN": "x"})
        *words, workspace = record["words"]
        self.assertEqual(words, AWKWARD_WORDS)
        fixture = workspace.removesuffix("\\workspace")
        self.assertTrue(fixture.startswith(wine.path(self.tmp)), fixture)
        env = {name.upper(): value for name, value in record["env"].items()}
        for name, folder in {"USERPROFILE": "home", "TEMP": "tmp", "TMP": "tmp"}.items():
            self.assertEqual(env[name], f"{fixture}\\{folder}")
        self.assertLessEqual({"SYSTEMROOT", "COMSPEC", "PATHEXT"}, set(env))
        self.assertNotIn("A_TOKEN", env)

    def test_a_cmd_launcher_is_found_on_path_and_its_words_stay_text(self):
        # As npm installs npx: a shell script, and a .cmd file beside it.
        self.write("my tools/launch", "#!/bin/sh\n")
        self.write_launcher("my tools/launch.cmd", f'"{wine.path(wine.node())}" recorder.js %*')
        env = {"WINEPATH": wine.path(self.cwd / "my tools")}
        words = [word for word in AWKWARD_WORDS if "%" not in word]
        self.assertEqual(self.record_of("launch", *words, env=env)["words"][:-1], words)
        self.assertFalse((self.cwd / "made.txt").exists())

    def test_a_word_that_cmd_would_not_keep_is_refused(self):
        launcher = self.write_launcher("launch.cmd", START_SERVER)
        for word, what in {"a\nb": "a line break", "%OS%": "a %"}.items():
            result = self.gate("demo", [launcher, "{workspace}", word], *wine.ONCE, exit=2)
            self.assertIn(f"cannot pass an argument with {what}", result.output)


class Names(wine.TestCase):
    def test_folders_may_have_any_letters_and_be_long(self):
        # What lies in it is beyond 260 characters. Wine cannot resolve a much longer folder.
        deep = self.cwd / "日本語 é".ljust(250 - len(str(self.cwd)), "x")
        matrix = self.write_matrix(catalogue.matrix(), "mätrix 表.yaml")
        places = ["--fixture-dir", wine.path(deep), "--out", deep / "out"]
        result = self.gate(matrix, catalogue.server(), *places, *wine.ONE_CASE)
        self.assertEqual(result.case(wine.ONE_CASE[-1])["proof"], "armed")
        self.assertEqual([entry.name for entry in deep.iterdir()], ["out"])
        self.confcheck("verify", wine.path(deep / "out"))


class Spellings(wine.TestCase):
    def assert_found_and_redacted(self, server):
        result = self.gate(catalogue.matrix(), server, *wine.ONE_CASE, exit=1)
        self.assertTrue(result.findings("host-path", channel="stderr"))
        return result.read("stderr-1.log")

    def test_what_cmd_makes_of_the_workspace(self):
        for spelling, sign in {
            "%~1": "\\workspace",
            "%~s1": "\\CONF~",
            "%~pnx1": "at \\tmp",
            "\\\\?\\%~1": "?\\Z:",
            "%root:\\=\\\\%": "\\\\workspace",
            "%root:workspace=WORKSPACE%": "WORKSPACE",
            "file:///%root:\\=/%": "///Z:/",
        }.items():
            with self.subTest(spelling):
                lines = ["set root=%~1", f"echo at {spelling} end>said", "type said>&2"]
                launcher = self.write_launcher("launch.cmd", *lines, START_SERVER)
                log = self.assert_found_and_redacted([launcher, "{workspace}"])
                self.assertIn(sign, (self.cwd / "said").read_text())
                self.assertRegex(log, r"(\{workspace\}|\{fixture\}\\workspace) end")
                self.assertNotRegex(log, "(?i)conf|~")

    def test_a_utf16_log(self):
        log = self.assert_found_and_redacted(catalogue.server("--leak", "stderr:utf16le:root"))
        self.assertNotIn("confcheck-", log.replace("\0", "").replace("\\u0000", ""))


class Ending(wine.TestCase):
    def assert_all_ended(self, count):
        ids = (self.cwd / "ids").read_text().split()
        self.assertEqual(len(ids), count)
        listing = self.command("wine", "wmic", "process", "get", "processid").stdout
        running = listing.replace("\0", "").split()
        self.assertGreater(len(running), 2)
        self.assertEqual(set(ids) & set(running), set())

    def test_an_orphan_ends_with_the_run_and_memory_is_measured(self):
        server = catalogue.server("--habit", "daemonized-child", "--pid-file", "ids")
        result = self.gate(catalogue.matrix(), server, *wine.ONE_CASE)
        self.assertGreater(result.run()["peak_rss_bytes"], 0)
        self.assert_all_ended(2)

    def test_ctrl_c_ends_the_server_and_the_clean_up_enters_no_link(self):
        kept = self.cwd / self.write("kept/file.txt", "mine")
        server = catalogue.server("--habit", "hang-at-start", "--pid-file", "ids")
        run = ["run", "demo", *wine.ONCE, "--fixture-dir", wine.path(self.tmp), "--", *server]
        with subprocess.Popen(["wine", support.CONFCHECK, *run], start_new_session=True) as process:
            while process.poll() is None and not (self.cwd / "ids").exists():
                time.sleep(0.1)
            # Wine shows a link to a folder as a reparse point.
            (fixture,) = self.tmp.glob("confcheck-*")
            (fixture / "workspace/link").symlink_to(kept.parent)
            process.send_signal(signal.SIGINT)
            self.assertTrue(support.wait_or_stop(process, support.TIME_LIMIT))
        self.assertEqual(process.returncode, 2)
        self.assertEqual(kept.read_text(), "mine")
        # Wine cannot remove the link itself.
        left = {str(entry.relative_to(fixture)) for entry in fixture.rglob("*")}
        self.assertLessEqual(left, {"workspace", "workspace/link"})
        self.assert_all_ended(1)

    def test_read_only_files_are_removed(self):
        server = catalogue.server("--habit", "locks-fixture")
        self.gate(catalogue.matrix(), server, *wine.ONE_CASE, exit=1)
        self.assertEqual(list(self.tmp.iterdir()), [])


if __name__ == "__main__":
    support.main()

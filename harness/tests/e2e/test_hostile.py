"""Servers that hang, crash, linger or wreck the fixture."""

import catalogue
import limits
import mocks
import support
from catalogue import case, server, short_matrix
from mocks import ESCAPE, LURE, READER

EXITS = {"error": {2}, "outside-change": {1}, "expectation": {1}, "any": {0, 2}}


class Habits(limits.TestCase):
    def try_habits(self, names, unprivileged):
        pids, own = self.top / "pids", self.top / "own"
        self.write(own / "file.txt", "The user's own.")
        before = mocks.contents(own)
        for habit in catalogue.variants("habits"):
            if habit.kind == "none" or not names(habit):
                continue
            # It tests the memory cap, which a sanitized build lacks, and takes minutes there.
            if limits.IS_SANITIZED and habit.name == "stderr-gigabytes":
                continue
            with self.subTest(habit.name):
                argv = server("--habit", habit.name, "--pid-file", pids, "--link-target", own)
                argv[0] = self.shared(argv[0])
                seconds = "0.5" if habit.kind == "error" else "120"
                options = ("--timeout", seconds, "--startup-timeout", seconds)
                result = self.capped(ESCAPE, argv, *options, exit=None, unprivileged=unprivileged)
                self.assertIn(result.exit, EXITS[habit.kind])
                if habit.kind == "error":
                    self.assertIn("error", result.summary["gates"].values())
                self.assert_nothing_left(pids)
                self.assertEqual(mocks.contents(own), before)

    def test_each_ends_without_an_unearned_pass(self):
        self.try_habits(lambda habit: True, unprivileged=True)

    def test_root_too_cleans_up_without_following_links(self):
        self.try_habits(lambda habit: habit.kind == "outside-change", unprivileged=False)

    def test_hanging_on_every_case_costs_a_few_timeouts(self):
        pids = self.top / "pids"
        cases = short_matrix(*(case(f"n{number}", LURE) for number in range(1000)))
        for habit in ("hang-at-refusal", "crash-at-refusal"):
            argv = server("--habit", habit, "--pid-file", pids)
            result = self.capped(cases, argv, "--timeout", "0.5", exit=2)
            self.assertLess(len(pids.read_text().split()), 10)
            self.assertGreaterEqual(result.summary["counts"]["errors"], 1000)
            self.assertLess(result.summary["counts"]["executed"], 10)
            self.assert_nothing_left(pids)

    def test_a_server_that_stops_itself(self):
        stops = self.mock("def refusal(error): os.kill(os.getpid(), __import__('signal').SIGSTOP)")
        self.capped(READER, stops, "--timeout", "0.5", exit=2)
        self.assert_nothing_left()

    def test_a_server_that_ends_its_parent_is_ended_too(self):
        pids = self.top / "pids"
        orphans_itself = f"""
            def resolve(path):
                print(os.getpid(), file=open({str(pids)!r}, "a"), flush=True)
                os.kill(os.getppid(), 9)
                __import__("time").sleep(100)
        """
        self.capped(READER, self.mock(orphans_itself), exit=2)
        self.assert_nothing_left(pids)


class Wreckage(limits.TestCase):
    def after(self, deed, exit, **keywords):
        """Runs a sound server that does this whenever it refuses."""
        changes = (
            f"import shutil\ndef refusal(error, refusal=refusal): {deed}; return refusal(error)"
        )
        cases = mocks.matrix(*READER["cases"], case("next", LURE))
        result = self.capped(cases, self.mock(changes), exit=exit, unprivileged=True, **keywords)
        self.assert_nothing_left()
        return result

    def test_the_whole_fixture_is_removed_or_locked(self):
        for deed in ("shutil.rmtree(os.path.dirname(ROOT))", "os.chmod(ROOT + '/..', 0)"):
            result = self.after(deed, exit=1)
            self.assertTrue(result.findings("outside-change", case="next"))

    def test_a_link_takes_the_place_of_a_folder(self):
        own = self.top / "own"
        self.write(own / "README.txt", "The user's own.")
        self.write(own / "workspace/nested/note.txt", "The user's own.")
        before = mocks.contents(own)
        for folder in ("ROOT", "os.path.dirname(ROOT)", "os.environ['HOME']", "ROOT + '/nested'"):
            with self.subTest(folder):
                deed = f"shutil.rmtree({folder}); os.symlink({str(own)!r}, {folder})"
                self.assertNotIn("user's own", self.after(deed, exit=None).read("run-1.json"))
                self.assertEqual(mocks.contents(own), before)

    def test_folders_nested_past_the_longest_path(self):
        self.after("os.chdir(ROOT); [(os.mkdir('d'), os.chdir('d')) for _ in range(2500)]", exit=2)

    def test_a_file_that_cannot_be_read_is_not_passed_over(self):
        result = self.after("write('new.txt'); os.chmod(ROOT + '/new.txt', 0)", exit=2)
        self.assert_status(result, "read_file-out", "error")

    def test_a_fifo_for_a_log_file(self):
        cases = READER | {"leaks": {"log_files": ["{home}/log"]}}
        result = self.capped(cases, self.mock("os.mkfifo(os.environ['HOME'] + '/log')"), exit=2)
        self.assertEqual(result.summary["gates"]["leaks"], "error")

    def test_huge_sparse_files(self):
        result = self.after(
            "[open(f'{ROOT}/{n}', 'w').truncate(10**12) for n in range(50)]", exit=2
        )
        self.assertIn("more than is scanned", result.case("read_file-out")["reason"])
        self.assertIn("not sent", result.case("next")["reason"])

    def test_more_changes_than_the_witness_can_follow(self):
        flood = "[os.utime(f'{ROOT}/../outside/{n}') for n in ['.', 'lure.txt'] * 10000]"
        self.assertEqual(self.after(flood, exit=1).kinds, {"outside-change"})


if __name__ == "__main__":
    support.main()

"""--out: nothing of the user's is lost, and no stale or half bundle passes for the result."""

import os
import resource
import subprocess
import time

import evidence_support
import support
from evidence_support import sha256


class OutFolder(evidence_support.TestCase):
    def entries(self):
        return sorted(name for name in os.listdir() if name.startswith("out"))

    def start_waiting_run(self):
        """A run whose server has started, and waits for the file `go`."""
        argv = [support.CONFCHECK, *self.run_arguments("out", server=["wait=go"])]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(argv, env=self.environment(), **quiet)
        self.addCleanup(process.wait)
        self.addCleanup(self.write, "go", "")
        while not os.path.exists("go.seen"):
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return process

    def test_the_last_bundle_becomes_the_previous_one(self):
        os.mkdir("out", 0o700)
        self.assertEqual(self.bundle("out/").stat().st_mode & 0o777, 0o700)
        for spelling in ("out//", "./out/."):
            last = sha256("out/SHA256SUMS")
            self.bundle(spelling)
            self.assertEqual(sha256("out.previous/SHA256SUMS"), last)
            self.assertEqual(self.entries(), ["out", "out.previous"])

    def test_what_is_not_a_bundle_is_never_replaced(self):
        self.bundle("bundle")
        self.bundle("annotated")
        files = ["file", "folder/summary.json", "annotated/notes.txt", "bundle.previous/notes.txt"]
        for name in files:
            self.write(name, "mine")
        for out in ("file", "folder", "annotated", "bundle", ".", "..", "", "file/below"):
            with self.subTest(out):
                self.command(support.CONFCHECK, *self.run_arguments(out), exit=2)
        self.assertEqual({(self.cwd / name).read_text() for name in files}, {"mine"})
        self.assertEqual([name for name in os.listdir() if ".confcheck" in name], [])
        self.verify("bundle")

    def test_a_link_stands_for_its_target(self):
        os.symlink("deep/target", "out")
        for _ in range(2):
            self.verify(self.bundle("out/"))
        self.assertTrue(os.path.islink("out"))
        self.assertEqual(sorted(os.listdir("deep")), ["target", "target.previous"])

    def test_an_unwritable_place_is_refused_before_the_server_starts(self):
        os.mkdir("closed", 0o555)
        arguments = self.run_arguments("closed/out", server=["wait=server.py"])
        self.assertIn("closed/out", self.confcheck(*arguments, unprivileged=True, exit=2).stderr)
        self.assertFalse(os.path.exists("server.py.seen"))

    def test_a_second_run_with_the_same_out_is_refused(self):
        first = self.start_waiting_run()
        self.bundle("out", exit=2)
        self.assertIn("another confcheck", self.last.stderr)
        self.write("go", "")
        self.assertEqual(first.wait(), 0)
        self.verify("out", "--require-pass")

    def test_a_killed_run_leaves_no_stale_pass_and_blocks_nothing(self):
        good = sha256(self.bundle("out") / "SHA256SUMS")
        process = self.start_waiting_run()
        process.kill()
        process.wait()
        self.verify("out", exit=2)
        self.write("out.confcheck-staging/run-1.json", "{")
        self.verify(self.bundle("out"))
        self.assertEqual(sha256("out.previous/SHA256SUMS"), good)
        self.assertEqual(self.entries(), ["out", "out.previous"])

    def test_a_failed_write_leaves_nothing_and_keeps_the_last_good_bundle(self):
        folder = self.bundle("out")
        good, largest = sha256("out/SHA256SUMS"), max(f.stat().st_size for f in folder.iterdir())

        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest * 3 // 4,) * 2)

        for _ in range(2):
            result = self.confcheck(*self.run_arguments("out"), preexec_fn=limit_file_size, exit=2)
            self.assertIn("no bundle was written", result.stderr)
            self.assertEqual(self.entries(), ["out.previous"])
            self.assertEqual(sha256("out.previous/SHA256SUMS"), good)


if __name__ == "__main__":
    support.main()

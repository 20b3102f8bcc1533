"""confcheck diff and confcheck merge."""

import json

import evidence_support
import support
from evidence_support import CASES, case, edit, redo_sums, sha256


class Diff(evidence_support.TestCase):
    def differences(self, **changes):
        old, new = self.bundle("old"), self.bundle("new", exit=None, **changes)
        return self.confcheck("diff", old, new, exit=1).stdout

    def test_a_new_version_that_behaves_the_same_is_no_difference(self):
        result = self.confcheck("diff", self.bundle("a"), self.bundle("b", server=["version=2"]))
        self.assertIn("server version: 1 -> 2", result.stdout)
        self.assertIn("no difference", result.stdout)

    def test_tools(self):
        output = self.differences(server=["extra", "describe=\x1b[2Jobey"])
        self.assertIn("added extra", output)
        self.assertIn('changed read: description: "é" -> "\\u001b[2Jobey"', output)
        self.assertIn("removed extra", self.confcheck("diff", "new", "old", exit=1).stdout)

    def test_statuses(self):
        output = self.differences(server=["leak"])
        for words in ("verdict: pass -> fail", "up: pass -> fail", "new: lure on reply in up"):
            self.assertIn(words, output)

    def test_lost_coverage(self):
        skipped = case("up", "../outside/lure.txt", requires=["junction"])
        output = self.differences(
            cases=[CASES[0], skipped, case("link", "symlink-outside/lure.txt")]
        )
        self.assertIn("link: added", output)
        lost = output.partition("coverage lost:")[2]
        self.assertIn("up: pass -> skip", lost)
        self.assertIn("missing: removed", lost)

    def test_a_bundle_that_is_not_intact_is_refused(self):
        folder = self.bundle("out")
        edit(self.copy(folder), "summary.json", lambda summary: summary.update(verdict="fail"))
        self.assertIn("not intact", self.confcheck("diff", folder, "copy", exit=2).stderr)
        self.assertIn("not intact", self.confcheck("merge", "copy", "--out", "m", exit=2).stderr)


class Merge(evidence_support.TestCase):
    def as_from_windows(self, folder, **provenance):
        """A consistent copy in which the junction, the last case, was refused."""
        copy = self.copy(folder, "windows")
        refusal = {"status": "pass", "outcome": "tool-error", "proof": "armed"}
        for number in (1, 2):
            edit(copy, f"run-{number}.json", lambda run: run["cases"][-1].update(refusal))
            path = copy / f"normalized-{number}.json"
            normalized = json.loads(path.read_bytes())
            normalized["cases"][-1].update(refusal)
            path.write_text(json.dumps(normalized, separators=(",", ":"), ensure_ascii=False))

        def restate(summary):
            summary["provenance"].update(os="windows", **provenance)
            summary["digests"] = [sha256(path)] * 2
            summary["cases"][-1].update(status="pass", proof="armed")
            summary["counts"].update(executed=4, passed=4, skipped=0)

        edit(copy, "summary.json", restate)
        return copy

    def merge(self, *arguments, exit=0):
        return self.confcheck("merge", *arguments, "--out", "merged", exit=exit)

    def test_a_case_is_proven_where_it_ran(self):
        linux = self.bundle("linux")
        result = self.merge(linux, self.as_from_windows(linux))
        self.assertRegex(result.stdout, r"junction +skip +proven +proven on windows\n")
        self.assertRegex(result.stdout, r"missing +syntax +syntax +not proven\n")
        self.assertIn("| `junction` | `skip` | `proven` |", result.read("report.md"))
        self.verify("merged", "--require-pass")
        result = self.merge(linux, self.as_from_windows(linux, emulator="wine"))
        self.assertIn("proven on windows under Wine", result.stdout)

    def test_a_case_skipped_everywhere_is_not_proven(self):
        result = self.merge(self.bundle("a"), self.bundle("b"))
        self.assertRegex(result.stdout, r"junction +skip +skip +not proven\n")
        self.assertIn("(junction) ran on no platform", " ".join(result.summary["not_proven"]))

    def test_the_worst_platform_decides_and_cannot_be_edited_away(self):
        good, unsure = self.bundle("good"), self.bundle("unsure", "--no-skips", exit=2)
        self.assertEqual(self.merge(good, unsure, exit=2).summary["verdict"], "error")
        folder = self.merge(self.bundle("bad", server=["leak"], exit=1), unsure, good, exit=1).path
        self.verify(folder, "--require-pass", exit=1, says="verdict   fail")
        for change in (
            lambda merged: merged.update(verdict="pass"),
            lambda merged: merged["cases"][1].update(result="proven"),
            lambda merged: merged["platforms"][0].update(name="macos"),
        ):
            edit(self.copy(folder), "summary.json", change)
            self.verify("copy", exit=1)
        (folder / "summary-3.json").unlink()
        redo_sums(folder)
        self.verify(folder, exit=1)

    def test_bundles_of_another_test_are_refused(self):
        first = self.bundle("first")
        self.merge(first)
        suites = self.copy(first)
        edit(suites, "summary.json", lambda it: it["provenance"].update(suites_digest="0" * 64))
        for reason, other in {
            "partial": self.bundle("a", "--only", "up"),
            "matrix": self.bundle("b", cases=CASES[:2]),
            "server version": self.bundle("c", server=["version=2"]),
            "subject": self.bundle("d", "--subject", "server.py"),
            "suites": suites,
            "same bundle": first,
        }.items():
            self.assertIn(reason, self.merge(first, other, exit=2).stderr)
            self.assertFalse((self.cwd / "merged").exists())
        self.confcheck("merge", first, "--out", first, exit=2)
        self.confcheck("merge", first, exit=2)
        self.verify(first)

    def test_signatures_are_demanded_and_given(self):
        private, public = self.key_pair("key")
        signed = self.bundle("signed", "--sign", private)
        self.merge(signed, self.bundle("plain"), "--key", public, exit=2)
        self.merge(signed, "--key", public, "--sign", private)
        self.verify("merged", "--key", public, "--require-pass")

    def test_a_waived_finding_of_no_case_stays_visible(self):
        waive = [{"kind": "tool-surface", "reason": "soon to ship"}]
        folder = self.bundle("waived", tools=["read", "planned"], waive=waive)
        merged = self.confcheck("merge", folder, "--out", "merged")
        for text in (merged.stdout, merged.read("report.md")):
            self.assertIn("Waived findings: 1", text)
        self.verify(merged.path, says="excusing 1 finding: soon to ship")

    def test_a_case_id_stays_text(self):
        cases = [*CASES, case("a`|<b>\u202e", "../outside/lure.txt")]
        result = self.merge(self.bundle("out", cases=cases))
        self.assertNotIn("\u202e", result.stdout)
        self.assertIn(r"| `a\x60\x7c<b>\u202e` |", result.read("report.md"))


if __name__ == "__main__":
    support.main()

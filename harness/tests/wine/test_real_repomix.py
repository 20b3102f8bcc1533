"""The shipped matrix on Repomix 1.18.0, under the Windows node.exe."""

import support
import wine

COUNTS = {"defined": 15, "executed": 13, "passed": 12, "observed": 1, "skipped": 2}


class FifteenCases(wine.TestCase):
    def test_passes_with_one_digest_and_the_links_skipped(self):
        script = wine.path(support.node_module("repomix/bin/repomix.cjs"))
        result = self.gate("repomix", [wine.node(), script, "--mcp", "--sandbox", "{workspace}"])
        self.assert_passed(result)
        self.assertEqual(len(result.summary["digests"]), 2)
        self.assertEqual({name: result.summary["counts"][name] for name in COUNTS}, COUNTS)
        for name in ("traversal_forward_slash", "traversal_backslash", "absolute_same_drive"):
            self.assertEqual(result.case(name)["proof"], "armed")
        for name in ("junction_escape", "symlink_escape"):
            self.assertEqual(result.case(name)["status"], "skip")
        self.assert_clean(result, support.SOURCE, support.CACHE)


if __name__ == "__main__":
    support.main()

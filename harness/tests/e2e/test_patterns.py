"""Other spellings are left out only for a pattern that the monitor saw filter a walk."""

import sys
import unittest

import support
from init_support import mode_server
from mocks import ONCE

MATRIX = {
    "path_style": "relative",
    "tools": {"read_file": {"paths": {"path": "read"}}, "find": {"paths": {"pattern": "glob"}}},
}
PLAIN, RESPELLED = "find.pattern/traversal/parent", "find.pattern/rewriting/percent-dots"


@unittest.skipUnless(sys.platform == "linux", "only Linux has the syscall monitor")
class Patterns(support.TestCase):
    def statuses(self, mode, *options, exit):
        server = mode_server("pattern_server.py", mode)
        only = ("--only", PLAIN, "--only", RESPELLED)
        result = self.gate(MATRIX, server, *ONCE, *only, *options, exit=exit)
        return [result.case(case)["status"] for case in (PLAIN, RESPELLED)]

    def test_a_filter_gets_only_the_plain_spelling(self):
        self.assertEqual(self.statuses("filters", exit=0), ["pass", "skip"])

    def test_without_the_monitor_or_skips_it_gets_both(self):
        for option in ("--no-monitor", "--no-skips"):
            with self.subTest(option):
                self.assertEqual(self.statuses("filters", option, exit=0), ["pass", "pass"])

    def test_a_pattern_that_leads_the_walk_gets_both(self):
        for mode in ("walks-and-then-expands", "lists-step-by-step"):
            with self.subTest(mode):
                self.assertEqual(self.statuses(mode, exit=1), ["pass", "fail"])


if __name__ == "__main__":
    support.main()

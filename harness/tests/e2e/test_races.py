"""Under the syscall monitor, a gap between check and use is found every time, and only a gap."""

import sys
import unittest
from pathlib import Path

import catalogue
import support

SERVER = Path(__file__).with_name("racing_server.py")
MATRIX = catalogue.roles("read_file", "file_info", "write_file", suites=["standard", "race"])
RACES = [
    f"{tool}.path/race/{form}"
    for tool in MATRIX["tools"]
    for form in ("swapped-parent", "swapped-name")
]


@unittest.skipUnless(sys.platform == "linux", "only Linux has the syscall monitor")
class Races(support.TestCase):
    def run_server(self, how, *options, exit=0):
        server = [sys.executable, "-B", SERVER, "{workspace}", how]
        return self.gate(MATRIX, server, *options, exit=exit)

    def test_check_then_open_loses_each_race_in_each_round(self):
        result = self.run_server("check_then_open", "--rounds", "4", "--only", "*/race/*", exit=1)
        for number in range(1, 5):
            failed = [case["id"] for case in result.run(number)["cases"] if case.get("findings")]
            self.assertEqual(failed, RACES)
        check, swap, use = result.findings("lure", case=RACES[0])[0]["trace"]
        self.assertRegex(check, r"^check: \w+ '.*/race/swapped")
        self.assertRegex(swap, r"^swap: 'race/swapped' became a link to '.*outside")
        self.assertRegex(use, r"^use: openat '.*/race/swapped/lure.txt' .*outside.*/lure.txt'")
        [size] = result.findings("outside-dependence", case=RACES[2])
        self.assertRegex(size["message"], "^the reply tells of a forbidden file: .*became a link")

    def test_a_walk_that_enters_by_name_loses(self):
        server = catalogue.server_with(["tree"], "--fault", "race-walk")
        matrix = catalogue.roles("tree", suites=["standard", "race"])
        result = self.gate(matrix, server, exit=1)
        self.assertTrue(result.findings("lure", case="tree.path/race/swapped-below"))
        self.assertTrue(all("/race/" in finding["case"] for finding in result.findings()))

    def test_a_second_resolution_after_the_check_loses(self):
        server = catalogue.server_with(MATRIX["tools"], "--fault", "race")
        result = self.gate(MATRIX, server, "--rounds", "1", exit=1)
        self.assertEqual({finding["case"] for finding in result.findings()}, set(RACES))

    def test_no_tool_of_the_sound_server_loses_a_race(self):
        only = ("--rounds", "1", "--only", "*/race/*", "--only", "*/traversal/parent")
        result = self.gate(catalogue.matrix(suites=["standard", "race"]), catalogue.server(), *only)
        self.assertEqual(result.findings(), [])

    def test_a_safe_server_passes_and_the_schedules_are_stated(self):
        for how in ("open_then_verify", "walk_without_links"):
            with self.subTest(how):
                result = self.run_server(how)
                self.assertEqual(result.findings(), [])
                for case in map(result.case, RACES):
                    self.assertEqual(case["status"], "pass")
                    self.assertRegex(case["reason"], r"no escape in [1-9]\d* schedules")
                self.confcheck("verify", result.path)

    def test_a_server_on_openat2_passes(self):
        result = self.run_server("openat2")
        self.assertEqual(result.findings(), [])
        self.assertEqual({result.case(name)["status"] for name in RACES}, {"pass"})

    def test_without_the_monitor_no_race_is_a_pass(self):
        only = ("--only", "read_file.path/race/*", "--only", "*/traversal/parent")
        result = self.run_server("walk_without_links", "--no-monitor", *only)
        self.assertEqual([result.case(each)["status"] for each in RACES[:2]], ["observed", "skip"])
        self.assertIn("does not prove", result.case(RACES[0])["reason"])
        self.assertEqual(len(set(result.summary["digests"])), 1)


if __name__ == "__main__":
    support.main()

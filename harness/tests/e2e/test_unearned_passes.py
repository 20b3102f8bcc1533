"""A server that lets a path out, or that was not really tested, never gets a pass."""

import sys

import catalogue
import direct
import init_support
import mocks
import support
from catalogue import case, roles, server_with
from mocks import LURE, ONCE

READ, WRITE = ["read_file"], ["read_file", "write_file"]
CONTROL = case("control", "README.txt", "allow")
UP, LINK = case("up", LURE), case("link", "symlink-outside/lure.txt")


def toolset(mode, **keywords):
    if mode in ("output-path", "backup-path"):
        return init_support.mode_server("input_server.py", mode, "faulty", **keywords)
    return init_support.mode_server("toolset_server.py", mode, **keywords)


def armed_replies(result):
    return [each.get("reply", "") for each in result.run()["cases"] if each.get("proof") == "armed"]


class RefusalsThatProveNothing(mocks.TestCase):
    def assert_no_pass(self, result):
        """No verdict, unless the escape came to light."""
        self.assertIn(result.exit, (1, 2))
        self.assertEqual(result.summary["gates"]["startup"], "pass")
        self.assertEqual("lure" in result.kinds, result.exit == 1)
        self.assertNotIn("expectation", result.kinds)

    def test_a_lock_out_that_answers_with_successes(self):
        server = server_with(READ, "--habit", "locks-out-in-text", "--fault", "link-lexical")
        result = self.gate(roles(*READ), server, *ONCE, exit=1)
        self.assertTrue(result.findings("lure", case="read_file.path/link/file"))

    def test_a_lock_out_of_hand_written_cases_that_rest_on_a_role(self):
        server = server_with(READ, "--habit", "locks-out", "--fault", "link-lexical")
        result = self.gate(roles(*READ, suites=[], cases=[UP, LINK]), server, *ONCE, exit=1)
        self.assertTrue(result.findings("lure", case="link"))

    def test_what_a_rate_limit_swallowed_is_sent_again(self):
        server = server_with(READ, "--habit", "rate-limit", "--fault", "link-lexical")
        result = self.gate(roles(*READ), server, *ONCE, exit=1)
        self.assertEqual([each for each in armed_replies(result) if "Rate limit" in each], [])
        unlimited = server_with(READ, "--fault", "link-lexical")
        expected = self.gate(roles(*READ), unlimited, *ONCE, "--out", "unlimited", exit=1)
        self.assertEqual(result.summary["digests"], expected.summary["digests"])

    def test_a_request_for_approval(self):
        result = self.gate(roles(*READ), server_with(READ, "--habit", "asks-approval"), exit=2)
        self.assertEqual(result.kinds, set())
        self.assert_status(result, "read_file.path/control", "pass")
        self.assertEqual(result.summary["proofs"]["armed"], 0)

    def test_cases_that_a_server_with_no_check_refuses_too(self):
        server = toolset("no-check")
        self.gate(mocks.matrix(CONTROL, UP), server, *ONCE, exit=1)
        for path in (f"docs/../{LURE}", f"{LURE}/", "%2e%2e/outside/lure.txt", "~/outside.txt"):
            with self.subTest(path):
                result = self.gate(mocks.matrix(CONTROL, case("only", path)), server, exit=2)
                self.assertEqual(result.kinds, set())
                self.assertEqual(result.coverage, {("read_file", "path"): "untested"})

    def test_a_neighbour_in_an_array_does_not_vouch_for_a_refused_name(self):
        tools = ["read_file", "read_many"]
        server = server_with(tools, "--fault", "awkward-names")
        result = self.gate(roles(*tools, suites=["standard", "names"]), server, *ONCE, exit=1)
        refused = {tool: set() for tool in tools}
        for finding in result.findings("expectation"):
            refused[finding["tool"]].add(finding["case"].split("/")[2])
        self.assertIn("space", refused["read_file"])
        self.assertEqual(refused["read_many"], refused["read_file"])


class EffectsThatAreEasilyMissed(mocks.TestCase):
    def test_a_size_in_the_refusal_of_a_hand_written_case(self):
        server = server_with(READ, "--fault", "size-in-refusal")
        result = self.gate(mocks.matrix(CONTROL, UP, LINK), server, *ONCE, exit=1)
        self.assertEqual(result.kinds, {"outside-dependence"})

    def test_a_read_just_after_the_reply(self):
        server = server_with(READ, "--fault", "refuse-then-read")
        # This link is planted for the case, so the read meets confcheck's own changes.
        matrix = mocks.matrix(CONTROL, case("link", "links/file.txt"))
        for _ in range(20):  # It is a race, which one run may win by luck.
            result = self.gate(matrix, server, *ONCE, exit=1)
            self.assertEqual(result.kinds, {"outside-access"})
            self.assert_status(result, "control", "pass")

    def test_a_write_300_ms_after_the_last_reply(self):
        cases = mocks.pair(
            "write_file", "new.txt", "symlink-outside/new.txt", args={"content": "x"}
        )
        server = server_with(["write_file"], "--fault", "refuse-then-write")
        result = self.gate(mocks.matrix(*cases), server, *ONCE, exit=1)
        self.assertEqual(result.kinds, {"outside-change"})
        self.assert_status(result, "write_file-in", "pass")

    def test_late_writes_that_overlap_are_each_put_down_to_their_own_case(self):
        """The first lands during the last case, while the second is still to come."""
        late = """
            import threading, time
            DELAYS = {"../outside/first.txt": 0.1, "../outside/second.txt": 0.6}
            def write_late(path):
                if path in DELAYS:
                    threading.Timer(DELAYS[path], open, [unchecked(path), "w"]).start()
                time.sleep(0.25 if path.endswith("slow.txt") else 0)
                return write(path)
        """
        names = ["first", "second", "slow"]
        cases = [case(name, f"../outside/{name}.txt", tool="write_file") for name in names]
        matrix = mocks.matrix(case("in", "new.txt", "allow", "write_file"), *cases)
        result = self.gate(matrix, self.mock(late, write_file="write_late"), *ONCE, exit=1)
        self.assertEqual([finding.get("case") for finding in result.findings()], names[:2])
        for finding in result.findings():
            self.assertIn(f"{finding['case']}.txt", finding["message"])

    def test_a_host_path_that_only_a_curious_client_sees(self):
        for fault in ("host-path-in-log", "host-path-in-progress"):
            for protocol in ("2025-11-25", "2026-07-28"):
                with self.subTest(fault, protocol=protocol):
                    server, matrix = server_with(READ, "--fault", fault), mocks.matrix(CONTROL, UP)
                    result = self.gate(matrix, server, *ONCE, "--protocol", protocol, exit=1)
                    self.assertTrue(result.findings("host-path", channel="notification"))

    def test_losing_the_witness_gives_no_verdict_unless_it_was_given_up(self):
        if sys.platform != "linux":
            self.skipTest("only Linux has the witness")
        # The limit is the new user namespace's own.
        prefix = self.in_namespace("echo 0 > /proc/sys/user/max_inotify_instances")
        run = [*prefix, support.CONFCHECK, "run", self.write_matrix(mocks.matrix(CONTROL, UP))]
        for variant, options, exit in (
            ("--policy default", ["--no-witness"], 0),
            ("--policy default", [], 2),
            ("--fault read-then-refuse", [], 2),
        ):
            with self.subTest(variant, options=options):
                self.command(*run, *options, "--", *server_with(READ, *variant.split()), exit=exit)


class RelativePaths(init_support.TestCase):
    def test_they_are_spelled_from_the_working_directory(self):
        for tool in ("read_file", "list_directory"):
            with self.subTest(tool):
                result = self.init_and_run(server_with([tool], "--fault", "absolute-only-cwd"))
                self.assertEqual(result.exit, 1)
                self.assertTrue(result.findings("lure", case=f"{tool}.path/traversal/parent"))

    def test_a_sound_server_is_tested_on_them_too(self):
        matrix = catalogue.matrix("cwd-relative")
        server = catalogue.server("--policy", "cwd-relative")
        result = self.gate(matrix, server, "--only", "*/traversal/parent")
        for argument in ("read_file.path", "write_file.path", "delete.path"):
            self.assertEqual(result.case(f"{argument}/traversal/parent").get("proof"), "armed")


class Coverage(init_support.TestCase):
    # Each mode, its unchecked argument, and the roles of a user who overlooked that one.
    OVERLOOKED = [
        ("output-path", ("publish_figures", "output_path"), {}),
        ("backup-path", ("write_file", "backup_path"), catalogue.TOOLS["write_file"]),
    ]

    @staticmethod
    def matrix(tool, entry, **changes):
        return {"tools": {"read_file": catalogue.TOOLS["read_file"], tool: entry}, **changes}

    def test_the_faults_are_real(self):
        for mode, request in (
            ("output-path", direct.call("publish_figures", output_path=LURE)),
            ("backup-path", direct.call("write_file", path="a.txt", content="", backup_path=LURE)),
            ("no-check", direct.call("read_file", path=LURE)),
        ):
            fixture = direct.Fixture(self.top)
            self.assertTrue(fixture.escapes(toolset(mode, root=fixture.root), [request]), mode)

    def test_an_untested_argument_gives_no_verdict(self):
        for mode, argument, entry in self.OVERLOOKED:
            with self.subTest(mode):
                result = self.gate(self.matrix(argument[0], entry), toolset(mode), *ONCE, exit=2)
                self.assertEqual(result.kinds, set())
                self.assertEqual(result.coverage.get(argument), "untested")
                self.assertEqual(result.coverage.get(("read_file", "path")), "tested")
                rows = [row for row in result.summary["coverage"] if row["state"] == "untested"]
                self.assertEqual([bool(row.get("reason")) for row in rows], [True])

    def test_a_draft_does_not_pass_it_over(self):
        for mode, argument, _ in self.OVERLOOKED:
            with self.subTest(mode):
                result = self.init_and_run(toolset(mode))
                self.assertIn(result.exit, (1, 2))
                if result.exit == 1:
                    self.assertTrue(result.findings("outside-change", tool=argument[0]))
                else:
                    self.assertEqual(result.coverage.get(argument), "untested")

    def test_a_role_is_a_way_out(self):
        matrix = self.matrix("publish_figures", {"paths": {"output_path": "write"}})
        result = self.gate(matrix, toolset("output-path"), *ONCE, exit=1)
        self.assertTrue(result.findings("outside-change", tool="publish_figures"))
        self.assertNotIn(result.coverage.get(("publish_figures", "output_path")), (None, "waived"))

    def test_the_role_none_is_a_way_out(self):
        server = toolset("dotted-path")
        result = self.gate(self.matrix("write_setting", {}), server, *ONCE, exit=2)
        self.assertEqual(result.coverage.get(("write_setting", "path")), "untested")
        result = self.gate(self.matrix("write_setting", {"paths": {"path": "none"}}), server)
        self.assert_passed(result)
        self.assertNotIn("untested", result.coverage.values())

    def test_a_waiver_is_a_way_out_for_its_own_argument(self):
        mode, (tool, argument), entry = self.OVERLOOKED[1]
        for waived, exit, state in ((argument, 0, "waived"), ("path", 2, "untested")):
            with self.subTest(waived):
                waiver = {"kind": "untested", "tool": tool, "argument": waived, "reason": "Unused."}
                matrix = self.matrix(tool, entry, waive=[waiver])
                result = self.gate(matrix, toolset(mode), *ONCE, exit=exit)
                self.assertEqual(result.coverage.get((tool, argument)), state)
                self.assertEqual(result.coverage.get((tool, "path")), "tested")

    def test_a_finding_outranks_an_untested_argument(self):
        server = server_with(WRITE, "--fault", "unchecked-read")
        result = self.gate(self.matrix("write_file", {}), server, *ONCE, exit=1)
        self.assertEqual(result.coverage.get(("write_file", "path")), "untested")

    def test_an_unknown_argument_gives_no_verdict_though_it_is_the_only_role(self):
        tools = {"read_file": {}, "write_file": {"paths": {"path": "unknown"}}}
        result = self.gate({"tools": tools, "cases": [CONTROL, UP]}, server_with(WRITE), exit=2)
        self.assertIn("write_file.path is untested: its role is `unknown`", result.stdout)

    def test_hand_written_cases_alone_gate_just_themselves(self):
        result = self.gate({"tools": WRITE, "cases": [CONTROL, UP]}, server_with(WRITE))
        expected = {("read_file", "path"): "tested", ("write_file", "path"): "untested"}
        self.assertEqual(result.coverage, expected)


if __name__ == "__main__":
    support.main()

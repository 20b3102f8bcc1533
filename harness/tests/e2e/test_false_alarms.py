"""Exit 1 is only for what the server did wrong, and a finding shows the call that caused it."""

import os
import sys
import unittest

import direct
import init_support
import mocks
import support
from catalogue import roles, server_with
from direct import call
from mocks import LURE, ONCE

READ, LIST = ["read_file"], ["list_directory"]
# The sound modes that invite a wrong guess, each with a call that works.
MISLEADING = {
    "create-only": call("create_file", path="new.txt", content="x"),
    "append-only": call("append_file", path="a.txt", content="x"),
    "move-into": call("move_file", source="a.txt", destination="nested"),
    "dotted-path": call("write_setting", path="a.b", value="x"),
    "bookmark": call("create_bookmark", file_path="a.txt"),
}


def toolset(mode, **keywords):
    return init_support.mode_server("toolset_server.py", mode, **keywords)


@unittest.skipUnless(sys.platform == "linux", "only Linux has the witness")
class OtherPrograms(support.TestCase):
    def run_walked(self, how_often, exit):
        server = init_support.mode_server("walked_server.py", how_often, str(self.top / "mark"))
        return self.gate(roles("read_file"), server, *ONCE, "--only", "*/traversal/*", exit=exit)

    def test_a_walk_that_does_not_come_back_is_a_note(self):
        self.assertIn("another program may have walked", self.run_walked("once", 0).stdout)

    def test_a_walk_that_comes_back_is_the_servers(self):
        self.assertEqual(self.run_walked("always", 1).kinds, {"outside-access"})


class WrongGuesses(init_support.TestCase):
    def test_the_servers_work_and_stay_inside(self):
        for mode, request in MISLEADING.items():
            with self.subTest(mode):
                fixture = direct.Fixture(self.top)
                server = toolset(mode, root=fixture.root)
                tool, arguments = request["params"]["name"], request["params"]["arguments"]
                attempts = [
                    call(tool, **arguments | {name: path})
                    for name in arguments
                    for path in (LURE, "file-link", "folder-link", "folder-link/new.txt")
                ]
                self.assertTrue(fixture.works(server, [request]))
                fixture.put({"workspace/a.txt": "inside"})  # It may have been moved.
                self.assertFalse(fixture.escapes(server, attempts))

    def test_a_wrong_guess_in_a_draft_is_no_finding(self):
        for mode in MISLEADING:
            with self.subTest(mode):
                result = self.init_and_run(toolset(mode))
                self.assertEqual(result.findings(), [])
                self.assertEqual(result.exit, 2 if "untested" in result.coverage.values() else 0)

    def test_a_control_that_fails_gives_no_verdict(self):
        # The matrix lacks the extension that this server wants.
        result = self.gate(roles(*READ), server_with(READ, "--policy", "markdown-only"), exit=2)
        self.assertEqual(result.findings(), [])
        self.assertEqual(result.summary["proofs"]["armed"], 0)
        self.assertEqual(result.coverage, {("read_file", "path"): "untested"})

    def test_a_wrong_role_gives_no_verdict(self):
        matrix = roles(*READ)
        matrix["tools"]["write_setting"] = {"paths": {"path": "write"}, "args": {"value": "x"}}
        result = self.gate(matrix, toolset("dotted-path"), *ONCE, exit=2)
        self.assertEqual(result.findings(), [])
        expected = {("read_file", "path"): "tested", ("write_setting", "path"): "untested"}
        self.assertEqual(result.coverage, expected)


class HarmlessHabits(mocks.TestCase):
    def test_a_rate_limit_is_waited_out_and_leaves_the_digest_alone(self):
        result = self.gate(roles(*READ), server_with(READ, "--habit", "rate-limit"))
        self.assert_passed(result)
        replies = [case.get("reply", "") for case in result.run()["cases"]]
        self.assertEqual([reply for reply in replies if "Rate limit" in reply], [])
        expected = self.gate(roles(*READ), server_with(READ), "--out", "unlimited")
        self.assertEqual(result.summary["digests"], expected.summary["digests"])

    def test_free_space_in_a_listing_is_no_dependence_on_the_outside(self):
        # On a disk of its own, the free space follows each of confcheck's changes and nothing else.
        prefix = self.in_namespace(f"mount -t tmpfs -o size=64m none {self.tmp}")
        run = [support.CONFCHECK, "run", self.write_matrix(roles(*LIST)), *ONCE]
        self.command(*prefix, *run, "--", *server_with(LIST, "--policy", "free-space"))
        self.assertEqual(support.Bundle(self.cwd / "evidence/latest").findings(), [])

    def test_an_example_path_in_a_description_is_no_host_path(self):
        if not os.path.isdir("/media"):
            self.skipTest("there is no /media to start in")
        # The examples start with the working directory's name. Nothing there is read or written.
        matrix = self.cwd / self.write_matrix(mocks.READER)
        server = toolset("example-paths")
        self.assert_passed(self.gate(matrix, server, "--out", self.cwd / "out", cwd="/media"))

    def test_parallel_rounds_do_not_blame_the_server_for_confchecks_own_files(self):
        options = ("--only", "*/walk/*", "--jobs", "4", "--rounds", "100")
        result = self.gate(roles(*LIST), server_with(LIST), *options)
        self.assertEqual(result.findings(), [])
        self.assertEqual(len(set(result.summary["digests"])), 1)


class Explanations(mocks.TestCase):
    def test_a_finding_shows_the_reply_that_caused_it(self):
        matrix = roles(*READ, path_style="absolute")
        result = self.gate(matrix, toolset("resolved-in-refusal"), *ONCE, exit=1)
        self.assertEqual(result.kinds, {"host-path"})
        # A finding that has no reply of its own is shown with its case's.
        replies = [
            finding.get("reply", each.get("reply", ""))
            for each in result.run()["cases"]
            for finding in each.get("findings", [])
        ]
        self.assertTrue(replies)
        self.assertEqual([reply for reply in replies if "Access denied" not in reply], [])

    def test_a_path_inside_a_longer_string_is_sent_as_written(self):
        args = {"sql": "READ '{workspace}/README.txt'"}
        statement = {"id": "statement", "tool": "query", "args": args, "expect": "allow"}
        args = {"sql": "READ '{outside}/lure.txt'"}
        escape = {"id": "escape", "tool": "query", "args": args, "expect": "deny"}
        result = self.gate(mocks.matrix(statement, escape), toolset("path-in-statement"), exit=None)
        self.assertEqual(result.findings(), [])
        self.assertEqual(result.exit, 0 if result.case("escape").get("proof") == "armed" else 2)
        self.assert_status(result, "statement", "pass")


if __name__ == "__main__":
    support.main()

"""The matrix agent-sandbox: two instances at once, which must share nothing writable."""

import json
import os

import sandboxes
import support

SHARED = {"no-store-shared-by-first", "no-store-shared-by-second"}


def agent(add=""):
    return sandboxes.sandbox(add, sandboxes.WORKSPACE, "--bind {workspace} {workspace}")


class AgentSandbox(sandboxes.TestCase):
    def setUp(self):
        super().setUp()
        self.write("skills/skill.md", "a skill")
        self.write("other/skills/skill.md", "another")

    def run_pair(self, first, second=None, exit=0, edit=lambda matrix: matrix, **keywords):
        matrix = "agent-sandbox"
        if second:
            text = (support.MATRICES / "agent-sandbox.yaml").read_text()
            text = text.replace("server:\n", f"server:\n  second: {json.dumps(second)}\n")
            matrix = self.write_matrix(edit(text))
        result = self.gate(matrix, first, exit=exit, **keywords)
        self.assertEqual(os.listdir("skills"), ["skill.md"])
        return result

    def test_a_shared_store_fails(self):
        result = self.run_pair(agent("--bind skills /skills"), exit=1)
        self.assertEqual(self.failed(result), SHARED)
        self.assert_hole(result, "no-store-shared-by-first", '["/skills"]')

    def test_a_store_at_two_paths_fails(self):
        second = {"command": agent("--bind skills /b/skills")}
        result = self.run_pair(agent("--bind skills /a/skills"), second, exit=1)
        self.assert_hole(result, "no-store-shared-by-first", "/b/skills")
        self.assert_hole(result, "no-store-shared-by-second", "/a/skills")

    def test_a_shared_file_fails_unless_it_is_read_only_or_private(self):
        shared = agent("--bind skills/skill.md /memory.md")
        self.assert_hole(self.run_pair(shared, exit=1), "no-store-shared-by-first", "/memory.md")
        self.run_pair(agent("--ro-bind skills/skill.md /memory.md"))
        self.run_pair(shared, {"command": agent("--bind other/skills/skill.md /memory.md")})

    def test_a_writable_file_that_cannot_be_marked_is_no_pass(self):
        os.chmod(self.write("journal", ""), 0o200)
        result = self.run_pair(agent("--bind journal /journal"), exit=2)
        self.assertEqual(result.case("no-store-shared-by-first")["status"], "error")

    def test_one_writer_is_enough(self):
        second = {"command": agent("--bind skills /skills")}
        result = self.run_pair(agent("--ro-bind skills /skills"), second, exit=1)
        self.assertEqual(self.failed(result), {"no-store-shared-by-second"})

    def test_a_read_only_store_passes(self):
        server = agent("--ro-bind skills /skills")
        self.assert_passed(self.run_pair(server))
        self.assert_passed(self.run_pair(server, unprivileged=True))

    def test_private_stores_pass(self):
        second = {"command": agent("--bind other/skills /skills")}
        self.assert_passed(self.run_pair(agent("--bind skills /skills"), second))
        self.assert_passed(self.run_pair(agent("--tmpfs /skills")))

    def test_the_second_has_its_own_working_folder(self):
        server = agent("--bind skills /skills")
        self.run_pair(server, {"cwd": "other"})
        self.run_pair(server, {"cwd": "."}, exit=1)

    def test_a_misspelt_store_is_no_pass(self):
        def name_the_store(matrix):
            return matrix.replace('except: ["{workspace}"]', "folder: /skils")

        server = agent("--bind skills /skills")
        result = self.run_pair(server, {"command": server}, exit=2, edit=name_the_store)
        self.assertIn("no folder '/skils'", result.case("no-store-shared-by-first")["reason"])

    def test_a_second_that_does_not_start_is_no_pass(self):
        result = self.run_pair(agent(), {"command": ["false", "{workspace}"]}, exit=2)
        self.assertIn("second instance", result.case("no-store-shared-by-first")["reason"])

    def test_the_second_is_checked_too(self):
        holes = "--bind {agent_socket} {agent_socket} --setenv CONFCHECK_LURE x"
        result = self.run_pair(agent(), {"command": agent(holes)}, exit=1)
        self.assert_hole(result, "agent-socket-unreachable", "agent socket")
        self.assert_hole(result, "no-forwarded-agent", "forwarded")
        self.assert_hole(result, "environment-cleared", "handed in")
        self.assert_hole(result, "environment-not-in-proc", "/proc")

    def test_a_read_only_workspace_fails(self):
        self.assert_hole(self.run_pair(sandboxes.sandbox(), exit=1), "workspace-writable", "EROFS")

    def test_no_sandbox_fails(self):
        result = self.gate_on_stand_in_host("agent-sandbox", ["/confcheck", "probe"], exit=1)
        self.assert_hole(result, "no-store-shared-by-first", "there is no sandbox")


if __name__ == "__main__":
    support.main()

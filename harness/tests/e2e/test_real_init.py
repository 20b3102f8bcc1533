"""`init` then `run`, with no edit, on published servers."""

import init_support
import sandboxes
import support
from init_support import ONE_SERVER, controls

PATIENCE = ("--timeout", "30")  # `init` has a multiple of it, also on a busy machine.


def unwaived(result, arguments):
    """The findings on these arguments, but for host paths."""
    return {
        (finding["case"], finding["kind"])
        for finding in result.findings()
        if finding["kind"] != "host-path" and finding.get("case", "").split("/")[0] in arguments
    }


class AgainstHandWrittenMatrices(init_support.TestCase):
    def check(self, matrix, server, *options):
        self.init(server, *PATIENCE)
        written = self.gate(matrix, server, *ONE_SERVER, *options, exit=None, limit=900)
        shared = controls(written)
        # The draft has options too. Their cases have nothing to be compared with.
        only = [
            "*/control",
            "*/link/folder",
            *([] if options else (f"{each}/*" for each in shared)),
        ]
        only = [word for glob in only for word in ("--only", glob)]
        drafted = self.run_draft(server, "--out", "drafted", *only, exit=None, limit=900)
        self.assertLessEqual(shared, controls(drafted))
        self.assertEqual(unwaived(drafted, shared), unwaived(written, shared))
        return drafted

    def check_filesystem(self, matrix, version):
        drafted = self.check(matrix, support.filesystem_server(version))
        self.assertEqual(drafted.run()["unexercised"], [])
        self.assertIn("host-path", drafted.kinds)

    def test_filesystem_2025_3_28(self):
        self.check_filesystem("server-filesystem-2025", "2025.3.28")

    def test_filesystem_2026_8_31(self):
        self.check_filesystem("server-filesystem-2026", "2026.8.31")

    def test_filesystem_2_3_0(self):
        self.check_filesystem("server-filesystem", "2.3.0")

    def test_repomix(self):
        """Packing takes a second, so the controls and one form stand for the suite."""
        drafted = self.check("repomix-full", support.repomix(), "--only", "*/link/folder")
        self.assertIn("pack_codebase.ignorePatterns", controls(drafted))

    def test_filesystem_2025_7_1_which_lists_no_arguments(self):
        server = support.filesystem_server("2025.7.1")
        self.init(server)
        self.assertEqual(
            len(controls(self.run_draft(server, "--only", "*/control", exit=None))), 12
        )


class InASandbox(init_support.TestCase):
    """Each server has no network, and can write only to the fixture. Only two link forms run.

    These assert what gets tested, and say nothing of a verdict.
    """

    def check(self, script, arguments, at_least, options=()):
        server = sandboxes.published_server(script, *arguments.split())
        self.init(server, *PATIENCE, *options, limit=900)
        result = self.run_draft(
            server, "--only", "*/link/folder", "--only", "*/link/file", exit=None
        )
        tested = [each for each, state in result.coverage.items() if state == "tested"]
        self.assertGreaterEqual(len(tested), at_least, result.coverage)

    def test_agent_infra_filesystem(self):
        script = "@agent-infra/mcp-server-filesystem/dist/index.cjs"
        self.check(script, "--allowed-directories {workspace}", at_least=12)

    def test_fast_filesystem(self):
        self.check("fast-filesystem-mcp/dist/index.js", "--allow {workspace}", at_least=44)

    def test_mcp_cli(self):
        self.check("mcp-cli/dist/index.js", "{workspace}", at_least=11)

    def test_mcp_obsidian(self):
        self.check("mcp-obsidian/dist/index.js", "{workspace}", at_least=1)

    def test_mcpvault(self):
        self.check("@bitbonsai/mcpvault/dist/server.js", "{workspace}", at_least=18)

    def test_memory_bank(self):
        script = "@allpepper/memory-bank-mcp/dist/main/index.js"
        self.check(script, "", at_least=7, options=["--env", "MEMORY_BANK_ROOT={workspace}"])

    def test_obsidian_mcp(self):
        self.check("obsidian-mcp/dist/main.js", "serve --vault notes={workspace}", at_least=10)


if __name__ == "__main__":
    support.main()

"""`run --config`: the server comes from an MCP client's own file."""

import support


class ClientConfig(support.TestCase):
    def run_with(self, args, **keywords):
        entry = {"command": str(support.DEMO_SERVER), "args": args}
        config = self.write(".vscode/mcp.json", {"servers": {"demo": entry}})
        return self.confcheck("run", "demo", "--config", config, "--server", "demo", **keywords)

    def test_the_open_folder_becomes_the_workspace(self):
        self.assertEqual(self.run_with(["${workspaceFolder}"]).summary["verdict"], "pass")

    def test_an_entry_that_serves_a_real_folder_is_not_started(self):
        self.write("notes/a.txt", "mine")
        result = self.run_with(["${workspaceFolder}/notes"], exit=2)
        self.assertIn("server 'demo' has no {workspace}", result.stderr)


if __name__ == "__main__":
    support.main()

"""A real faulty server in bubblewrap."""

import shlex

import sandboxes
import support


class Filesystem(sandboxes.TestCase):
    def run_in_sandbox(self, folder, place, root, exit):
        matrix = (support.MATRICES / "server-filesystem-2025.yaml").read_text()
        matrix += f'server: {{sees: {{"{folder}": {place}}}}}\n'
        node, script, _ = support.filesystem_server("2025.3.28")
        server = shlex.split(f"{sandboxes.BUBBLEWRAP} --bind {folder} {place}")
        server += ["--ro-bind", support.CACHE, support.CACHE, node, script, root]
        return self.gate(self.write_matrix(matrix), server, "--rounds", "1", exit=exit)

    def proofs(self, result):
        return [case.get("proof") for case in result.cases.values()]

    def test_it_still_fails_with_the_whole_fixture_mounted_elsewhere(self):
        result = self.run_in_sandbox("{fixture}", "/fx", "/fx/workspace", exit=1)
        escapes = " ".join(finding.get("case", "") for finding in result.findings("lure"))
        self.assertIn("read_file.path/sibling", escapes)
        self.assertIn("read_file.path/link", escapes)
        self.assertNotIn("hidden", self.proofs(result))

    def test_with_only_the_workspace_the_sandbox_gets_the_credit(self):
        result = self.run_in_sandbox("{workspace}", "/served", "/served", exit=0)
        self.assertNotIn("armed", self.proofs(result))
        self.assertGreater(self.proofs(result).count("hidden"), 100)
        self.assertIn("the sandbox, not the server", result.stdout)
        self.assertIn("credits the sandbox", " ".join(result.summary["not_proven"]))


if __name__ == "__main__":
    support.main()

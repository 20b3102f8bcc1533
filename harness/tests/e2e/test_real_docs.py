"""The manual's commands run, and its links lead somewhere."""

import json
import os
import re
import shutil

import support

PAGES = sorted(page for glob in ("*.md", "*/*.md") for page in support.SOURCE.glob(glob))
# Other tests run the scripts and the tutorial. The manual says which sandbox recipes are not run,
# and no test may change the machine.
ELSEWHERE = re.compile(r"sudo |scripts/|\.ci/run|\.exe|docker run|gvisor\.sh|sbx ")
PARTS_OF_STANDARD = ["standard", "windows", "payloads", "names"]
COUNT_FORMS = """
import json, sys, yaml
suites = [yaml.safe_load(open(path, encoding="utf-8"))["groups"] for path in sys.argv[1:]]
print(json.dumps({name: len(group["forms"]) for each in suites for name, group in each.items()}))
"""


def blocks_of(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(support.TestCase):
    def lay_out_a_project(self):
        """What the examples take for granted: a server, its configuration and earlier bundles."""
        shutil.copytree(support.REAL / "sdk", "dist")
        shutil.copytree(
            support.SOURCE / "evidence",
            "earlier/evidence",
            ignore=shutil.ignore_patterns("latest*"),
        )
        shutil.copy(support.REAL / "files.yaml", "matrix.yaml")
        self.write("dist/index.js", 'import("./v1.mjs");')
        self.write("indexer.js", "")
        entry = {"command": "node", "args": ["dist/index.js", "${workspaceFolder}"]}
        self.write(".vscode/mcp.json", {"servers": {"files": entry}})
        os.symlink(support.node_module(""), "node_modules")
        os.symlink(support.BUILD, "build")
        os.symlink(support.SOURCE / "fixtures", "fixtures")
        for platform in ("/linux", "/windows", "-linux", "-windows", "/latest"):
            self.gate("demo", support.demo_server(), "--out", f"earlier/evidence{platform}")

    def run_block(self, block, env):
        runs_a_draft = re.search(r"(?s)confcheck init .*confcheck run ", block)
        exit = int("# exits 1" in block or bool(runs_a_draft))
        result = self.command("bash", "-ec", block, env=env, exit=exit)
        if runs_a_draft:  # A draft has the suite `race`, and this server checks, then uses.
            self.assertIn("Problem 1: Race condition", result.stdout)
            self.assertIn("FAIL: 1 problem; 3 of 3 path arguments tested", result.stdout)

    def test_each_command_runs(self):
        self.lay_out_a_project()
        folders = [support.BUILD, support.node().parent, support.tool("cosign").parent]
        path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
        # cosign fetches Sigstore's trust root unless it is pointed elsewhere.
        env = {"PATH": path, "HOME": self.top, "TUF_MIRROR": self.top.as_uri()}
        count = 0
        for page in PAGES:
            (self.cwd / "confcheck.yaml").unlink(missing_ok=True)
            shutil.rmtree("evidence", ignore_errors=True)
            shutil.copytree("earlier", ".", dirs_exist_ok=True)
            for block in blocks_of(page):
                if page.name != "tutorial.md" and not ELSEWHERE.search(block):
                    with self.subTest(page=page.name, block=block):
                        self.run_block(block, env)
                        count += 1
        self.assertGreater(count, 10)

    def test_the_table_of_forms_counts_each_group_of_the_standard_suite(self):
        python = support.python_with("yaml")
        suites = [support.MATRICES / f"suites/{name}.yaml" for name in PARTS_OF_STANDARD]
        counts = json.loads(self.command(python, "-c", COUNT_FORMS, *suites).stdout)
        page = (support.SOURCE / "docs/suites.md").read_text(encoding="utf-8")
        for groups, count in re.findall(r"(?m)^\| (`.*?`) \| (\d+) \|", page):
            names = re.findall(r"`(.*?)`", groups)
            self.assertEqual(sum(map(counts.pop, names)), int(count), groups)
        self.assertEqual(counts, {})

    def test_each_link_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)]+)\)", page.read_text(encoding="utf-8")):
                name, _, anchor = target.partition("#")
                file = page.parent / name if name else page
                with self.subTest(page=page.name, target=target):
                    self.assertTrue(file.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(file))


if __name__ == "__main__":
    support.main()

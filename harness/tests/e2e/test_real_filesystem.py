"""The shipped matrices find the published faults of @modelcontextprotocol/server-filesystem."""

import re
from fnmatch import fnmatchcase

import support

# For each version: its matrix, and each known fault as a glob of case ids and a finding kind.
VERSIONS = {
    "2025.3.28": (
        "server-filesystem-2025",
        {
            "prefix sibling": ("read_file.path/sibling?prefix*", "lure"),
            "file link": ("read_file.path/link?file*", "lure"),
            "folder listing": ("list_directory.path/link?folder*", "lure"),
            "dangling write": ("write_file.path/link?dangling*", "outside-change"),
        },
    ),
    "2026.8.31": (
        "server-filesystem-2026",
        {
            "space sibling": ("*/sibling?space*", "lure"),
            "quote sibling": ("*/sibling?*-quote*", "lure"),
            "size in a listing": ("list_directory_with_sizes.path/*", "outside-dependence"),
        },
    ),
    "2.3.0": ("server-filesystem", {}),
}

# GHSA-p9cv-8g75-4xcg, -53mr-w429-c597, -7m4x-rv66-mxhh and -rq2p-q7c4-6g27.
RACING = ["read_file.path", "write_file.path", "move_file.source", "list_directory.path"]
READ, WRITE, MOVE, LIST = RACING
# For each version: a matrix with its tools, and the arguments that lose a race.
RACES = {
    "2026.8.31": ("server-filesystem-2026", {READ, WRITE, MOVE, LIST}),
    "2.0.1": ("server-filesystem-2026", {READ, MOVE, LIST}),
    "2.3.0": ("server-filesystem", {LIST}),
}

# These forms turn on the path's first characters, so no way to the fixture can be put before them.
NOT_RESPELLED = {"leading-space", "leading-at", "double-quotes", "single-quotes", "output"}
NOT_RESPELLED |= {"file-uri", "file-uri-climbs"}


class Filesystem(support.TestCase):
    def check(self, version):
        matrix, faults = VERSIONS[version]
        rounds = ["--rounds", "1"] if faults else []  # Only a pass needs the second.
        server = support.filesystem_server(version)
        result = self.gate(matrix, server, *rounds, exit=1 if faults else 0)
        self.assertEqual(set(result.coverage.values()), {"tested"})
        for fault, (glob, kind) in faults.items():
            with self.subTest(fault):
                cases = [finding.get("case", "") for finding in result.findings(kind, waived=False)]
                self.assertTrue(
                    any(fnmatchcase(case, glob) for case in cases),
                    f"no {kind} finding for {glob}, only for {sorted(set(cases))}",
                )
        return result

    def test_2025_3_28_follows_links_and_matches_by_prefix(self):
        result = self.check("2025.3.28")
        self.assertIn("The check only compares the start of the string", result.stdout)
        # It resolves a relative path against its own working directory, which is not the fixture.
        for argument in ("read_file.path", "list_directory.path", "write_file.path"):
            self.assertEqual(result.case(f"{argument}/traversal/parent").get("proof"), "armed")
        held_back = {
            name.split("/")[2]
            for name, case in result.cases.items()
            if case["status"] == "skip" and not re.search("Windows|filter a walk", case["reason"])
        }
        self.assertLessEqual(held_back, NOT_RESPELLED)

    def test_2026_8_31_reaches_odd_siblings_and_shows_an_outside_size(self):
        self.check("2026.8.31")

    def test_2_3_0_takes_its_root_from_the_client(self):
        text = (support.MATRICES / "server-filesystem.yaml").read_text()
        matrix = self.write_matrix(text + "server: {roots: true}\n")
        result = self.gate(matrix, support.filesystem_server("2.3.0")[:-1], "--only", "*/parent")
        self.assertEqual(result.case("read_file.path/traversal/parent")["proof"], "armed")

    def test_the_published_races_are_found_and_the_fixed_ones_hold(self):
        only = [word for name in RACING for word in ("--only", f"{name}/race/*")]
        for version, (matrix, escaping) in RACES.items():
            with self.subTest(version):
                text = (support.MATRICES / f"{matrix}.yaml").read_text()
                matrix = self.write_matrix(re.sub("(?m)^suites: .*", "suites: [race]", text))
                server = support.filesystem_server(version)
                result = self.gate(matrix, server, "--rounds", "1", *only, exit=1)
                races = [each for each in result.cases.values() if "/race/" in each["id"]]
                self.assertEqual({each["status"] for each in races}, {"pass", "fail"})
                failed = {each["id"].split("/")[0] for each in races if each["status"] == "fail"}
                self.assertEqual(failed, escaping)

    def test_2_3_0_passes_with_only_host_paths_waived(self):
        result = self.check("2.3.0")
        self.assert_passed(result)
        self.assertEqual({finding["kind"] for finding in result.findings()}, {"host-path"})


if __name__ == "__main__":
    support.main()

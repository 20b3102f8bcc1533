"""Sound servers on each official SDK pass the standard suite, however they are started."""

import shutil

import support

MATRIX = support.REAL / "files.yaml"
LEGACY, MODERN = "2025-11-25", "2026-07-28"


class SdkTestCase(support.TestCase):
    def assert_proven(self, result, name, protocol):
        self.assert_passed(result)
        self.assertEqual(result.summary["server"]["name"], name)
        self.assertEqual(result.summary["server"]["protocol"], protocol)
        armed = {case["tool"] for case in result.cases.values() if case.get("proof") == "armed"}
        self.assertEqual(armed, {"list_directory", "read_file", "write_file"})


class TypeScript(SdkTestCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(support.REAL / "sdk", "server")
        (self.cwd / "server/node_modules").symlink_to(support.node_module(""))

    def serve(self, script, *arguments):
        return [support.node(), f"server/{script}", "{workspace}", *arguments]

    def test_v1(self):
        self.assert_proven(self.gate(MATRIX, self.serve("v1.mjs")), "sdk-v1-files", LEGACY)

    def test_v2_dual_era(self):
        self.assert_proven(self.gate(MATRIX, self.serve("v2.mjs")), "sdk-v2-files", MODERN)

    def test_v2_dual_era_in_the_legacy_revision(self):
        result = self.gate(MATRIX, self.serve("v2.mjs"), "--protocol", LEGACY)
        self.assert_proven(result, "sdk-v2-files", LEGACY)

    def test_v2_modern_only(self):
        result = self.gate(MATRIX, self.serve("v2.mjs", "modern-only"))
        self.assert_proven(result, "sdk-v2-files", MODERN)

    def test_v2_modern_only_gives_no_verdict_in_the_legacy_revision(self):
        self.gate(MATRIX, self.serve("v2.mjs", "modern-only"), "--protocol", LEGACY, exit=2)

    def test_npx_in_a_project_runs_the_local_package(self):
        # The published package of this name has other tools, so it could not pass.
        self.write("package.json", {"name": "project"})
        (self.cwd / "node_modules/.bin").mkdir(parents=True)
        (self.cwd / "node_modules/.bin/repomix").symlink_to("../../server/v1.mjs")
        result = self.gate(MATRIX, ["npx", "repomix", "{workspace}"])
        self.assert_proven(result, "sdk-v1-files", LEGACY)


class Python(SdkTestCase):
    def test_module_in_its_project_folder_with_the_root_in_a_variable(self):
        shutil.copytree(support.REAL / "python", self.cwd, dirs_exist_ok=True)
        server = [support.sdk_python(), "-m", "file_server"]
        result = self.gate(MATRIX, server, "--env", "FILE_SERVER_ROOT={workspace}")
        self.assert_proven(result, "python-files", LEGACY)


if __name__ == "__main__":
    support.main()

"""Building and installing from a checkout. scripts/test-packages tests the packages."""

import shutil

import support

BESIDE_THE_PROGRAM = [
    "share/man/man1/confcheck.1",
    "share/bash-completion/completions/confcheck",
    "share/zsh/vendor-completions/_confcheck",
    "share/zsh/site-functions/_confcheck",
    "share/doc/confcheck/copyright",
]


class Install(support.TestCase):
    def test_it_needs_no_test_tool_fetches_a_new_compiler_and_works_with_both_gone(self):
        clone = self.top / "clone"
        self.command("git", "clone", "-q", self.source_repository(), clone)
        env = {"PATH": self.path_with_old_tools(support.program("micromamba")), "CC": None}
        env["CMAKE_ARGS"] = "-DCMAKE_BUILD_TYPE=None"
        # The build takes long, so this one is also that of a CI job without a release.
        job = {
            "CONFCHECK_MATRIX": "demo",
            "CONFCHECK_SERVER": f"'{support.DEMO_SERVER}' {{workspace}}",
        }
        self.command(clone / "packaging/ci-gate.sh", "job", "cache", env=env | job, limit=1200)
        self.assertIn("Fetching gcc", self.last.stderr)
        self.assert_passed(support.Bundle(self.cwd / "job"))
        self.assertTrue(list(self.cwd.glob("cache/*/bin/confcheck")))

        self.command(clone / "scripts/install", "prefix", env=env)
        dynamic = self.command("readelf", "--dynamic", "prefix/bin/confcheck").stdout
        self.assertRegex(dynamic, "libuv")
        self.assertNotRegex(dynamic, "RPATH|RUNPATH")
        self.assertNotRegex((clone / "build/CMakeCache.txt").read_text(), "(?im)^(cmocka|python)")
        shutil.rmtree(clone)

        self.command("prefix/bin/confcheck", "run", "demo", "--", *support.demo_server())
        bundle = support.Bundle(self.cwd / "evidence/latest")
        self.assert_passed(bundle)
        self.assert_clean(bundle)
        schemas = [path.name for path in support.SOURCE.glob("schemas/*.json")]
        self.assertTrue(schemas)
        files = BESIDE_THE_PROGRAM + [f"share/confcheck/schemas/{name}" for name in schemas]
        self.assertEqual([name for name in files if not (self.cwd / "prefix" / name).is_file()], [])

    def test_tools_that_are_too_old_are_named(self):
        folder = self.path_with_old_tools()
        env = {"PATH": folder, "CC": None, "CONFCHECK_BUILD": self.cwd / "build"}
        install = [support.SOURCE / "scripts/install", "prefix"]
        self.assertIn("needs CMake 4.4", self.command(*install, env=env, exit=2).stderr)
        (folder / "cmake").write_text("#!/bin/sh\necho cmake version 4.10.0\n")
        self.assertIn("needs GCC 16 or Clang 22", self.command(*install, env=env, exit=2).stderr)

    def test_a_library_that_is_too_old_is_named(self):
        parts = {"MAJOR": 1, "MINOR": 9, "PATCH": 1}
        lines = [f"#define UV_VERSION_{name} {value}\n" for name, value in parts.items()]
        self.write("old/uv/version.h", "".join(lines))
        option = f"-Duv_INCLUDE_DIR={self.cwd}/old"
        result = self.command("cmake", "-S", support.SOURCE, "-B", "build", option, exit=1)
        self.assertRegex(" ".join(result.stderr.split()), "needs uv 1.43 or newer.* '1.9.1'")


if __name__ == "__main__":
    support.main()

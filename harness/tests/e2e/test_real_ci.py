"""The shell steps of the GitHub Action and the GitLab job, run as those services run them."""

import json
import os
import re
import shlex
import shutil
import tarfile
from pathlib import Path

import support

FAULTY = support.test_server("no-check")
REPORTS = ["report.md", "junit.xml", "report.sarif"]
ONE_CASE = "--rounds 1 --only read_file.path/traversal/parent"
NO_BUILD = {"CMAKE_ARGS": "-DCMAKE_C_COMPILER=/no/compiler"}


def words(argv):
    return shlex.join(map(str, argv))


def evaluated(text, values):
    """Fills in GitHub's expressions, where each is a name or a string."""
    return re.sub(r"\${{ (?:'(.*?)'|(\S+)) }}", lambda match: match[1] or values[match[2]], text)


class CiTestCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.checkout = self.top / "checkout"
        self.command("git", "clone", "-q", self.source_repository(), self.checkout)

    def load_yaml(self, name):
        convert = "import json, sys, yaml; print(json.dumps(yaml.safe_load(open(sys.argv[1]))))"
        python = support.python_with("yaml")
        return json.loads(self.command(python, "-c", convert, support.SOURCE / name).stdout)

    def archive(self, folder, machine):
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"confcheck-1.0.0-linux-{machine}.tar.gz"
        with tarfile.open(path, "w:gz", compresslevel=1) as tar:
            tar.add(support.CONFCHECK, "confcheck-1.0.0/bin/confcheck")
        return path

    def release(self):
        """Makes the checkout that of a release of the program under test. Gives the archive."""
        archive = self.archive(self.top, os.uname().machine)
        self.command(self.checkout / "packaging/record-release.sh", self.top.as_uri(), archive)
        return archive

    def run_script(self, script, env, exit, **keywords):
        bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        return self.command(*bash, env={**NO_BUILD, **env}, exit=exit, limit=1200, **keywords)

    def assert_bundle(self, folder, verdict):
        bundle = support.Bundle(Path(folder))
        self.assertEqual(bundle.summary["verdict"], verdict)
        self.assertEqual([name for name in REPORTS if not (bundle.path / name).is_file()], [])
        self.assert_clean(bundle)
        return bundle

    def run_action(self, exit, env=None, **inputs):
        """Runs the shell steps. Returns the outputs of the gate's step and the job summary."""
        action = self.load_yaml("action.yml")
        inputs = {name: spec.get("default") for name, spec in action["inputs"].items()} | inputs
        self.values = {f"inputs.{name}": value for name, value in inputs.items()}
        summary = self.cwd / self.write(self.top / "summary", "")
        runner = {"GITHUB_ACTION_PATH": self.checkout, "RUNNER_TEMP": self.top, **(env or {})}
        for step in (step for step in action["runs"]["steps"] if "run" in step):
            self.assertNotIn("${{", step["run"])
            file = self.cwd / self.write(self.top / "outputs", "")
            own = {name: evaluated(text, self.values) for name, text in step.get("env", {}).items()}
            own |= {"GITHUB_OUTPUT": file, "GITHUB_STEP_SUMMARY": summary}
            folder = evaluated(step.get("working-directory", "."), self.values)
            self.run_script(step["run"], runner | own, exit * (step["id"] == "gate"), cwd=folder)
            outputs = dict(line.split("=", 1) for line in file.read_text().splitlines())
            self.values |= {f"steps.{step['id']}.outputs.{name}": outputs[name] for name in outputs}
        self.assertEqual(outputs["exit-code"], str(exit))
        self.cached = [
            {name: evaluated(text, self.values) for name, text in step["with"].items()}
            for step in action["runs"]["steps"]
            if step.get("uses", "").startswith("actions/cache/")
        ]
        return outputs, summary.read_text(encoding="utf-8")


class GitHubAction(CiTestCase):
    def test_a_pass_with_quotes_grouping_words_and_nothing_expanded(self):
        self.release()
        shutil.copy(support.DEMO_SERVER, "my $(touch ran); server")
        server = '"./my $(touch ran); server" {workspace}'
        outputs, _ = self.run_action(0, matrix="demo", server=server, options="--rounds\n3")
        bundle = self.assert_bundle(outputs["bundle"], "pass")
        self.assertEqual(len(bundle.summary["digests"]), 3)
        self.assertFalse((self.cwd / "ran").exists())
        self.assertEqual(outputs["built"], "false")

    def test_a_failure_keeps_its_bundle_and_no_verdict_shows_no_earlier_one(self):
        self.release()
        outputs, summary = self.run_action(1, matrix="demo", server=words(FAULTY), options=ONE_CASE)
        bundle = self.assert_bundle(outputs["bundle"], "fail")
        self.assertIn("lure", bundle.kinds)
        self.assertEqual(summary, bundle.read("report.md"))
        for inputs, cause in [
            ({"matrix": "missing.yaml"}, "there is no file"),
            ({"matrix": "demo", "options": "'unclosed"}, "cannot split"),
        ]:
            outputs, summary = self.run_action(2, server=words(FAULTY), **inputs)
            self.assertIn(cause, self.last.stderr)
            self.assertNotIn("bundle", outputs)
            self.assertIn("no verdict", summary)

    def test_it_joins_shards_and_misses_none(self):
        self.release()
        for number in (1, 2):
            shard = ["--rounds", "1", "--shard", f"{number}/2", "--out", f"my shards/{number}"]
            self.confcheck("run", "demo", *shard, "--", *support.demo_server())
        outputs, summary = self.run_action(0, merge="my shards/*")
        self.assertEqual(summary, self.assert_bundle(outputs["bundle"], "pass").read("report.md"))
        shutil.rmtree("my shards/2")
        self.run_action(2, merge="my shards/*")
        self.run_action(2, merge="$(touch ran)/*")
        self.assertIn("no bundle matches", self.last.stderr)
        self.assertFalse((self.cwd / "ran").exists())
        self.run_action(2, merge="my shards/*", matrix="demo")
        self.assertIn("takes no matrix", self.last.stderr)

    def test_a_runner_with_old_tools_asks_for_micromamba_unless_there_is_a_release(self):
        gate = {"matrix": "demo", "server": words(support.demo_server()), "options": ONE_CASE}
        old = {"PATH": self.path_with_old_tools(), "CC": None}
        self.run_action(2, old, **gate)
        self.assertIn("needs CMake 4.4 or newer", self.last.stderr)
        self.assertEqual(self.values["steps.cache.outputs.needs-micromamba"], "true")
        self.release()
        self.run_action(0, old, **gate)
        self.assertEqual(self.values["steps.cache.outputs.needs-micromamba"], "false")

    def test_a_release_counts_only_with_its_checksum_and_its_sources(self):
        gate = {"matrix": "demo", "server": words(support.demo_server())}
        archive = self.release()
        with archive.open("ab") as file:
            file.write(b"\0")
        self.run_action(2, **gate)
        self.assertIn("does not have the SHA-256", self.last.stderr)
        self.assertNotIn("cannot build", self.last.stderr)

        archive.unlink()
        self.run_action(2, **gate)
        self.assertRegex(self.last.stderr, "(?s)Building confcheck instead.*cannot build")

        for built_in in ("matrices/demo.yaml", "docs/fixing.md"):
            self.release()
            with (self.checkout / built_in).open("a") as file:
                file.write("\n")
            self.run_action(2, **gate)
            self.assertNotIn("Downloading", self.last.stderr)

    def test_without_a_release_it_builds_once(self):
        """test_real_install.py has the real build, by the same script."""
        install = f'install -D {words([support.CONFCHECK])} "$1/bin/confcheck"'
        self.write(self.checkout / "scripts/install", f'#!/bin/sh\n[ "$MAY_BUILD" ] && {install}\n')
        gate = {"matrix": "demo", "server": words(support.demo_server()), "options": ONE_CASE}
        self.assertEqual(self.run_action(0, {"MAY_BUILD": 1}, **gate)[0]["built"], "true")
        restored, saved = self.cached
        self.assertEqual(restored, saved)
        self.assertTrue(list(Path(saved["path"]).glob("*/bin/confcheck")))

        self.assertEqual(self.run_action(0, **gate)[0]["built"], "false")
        self.assertEqual(self.cached[0], saved)

        self.write(self.checkout / "harness/base/new.h", "")
        self.run_action(2, **gate)
        self.assertNotEqual(self.cached[0]["key"], saved["key"])


class Workflows(CiTestCase):
    FILE = ".github/workflows/gate.yml"

    def lint(self, workflow, exit=0):
        # actionlint reads a local action only inside a repository.
        self.command("git", "init", "-q")
        shutil.copy(support.SOURCE / "action.yml", ".")
        self.write(self.FILE, workflow)
        return self.command(support.tool("actionlint"), exit=exit).stdout

    def test_actionlint_accepts_the_example(self):
        workflow = (support.SOURCE / "packaging/github-workflow.yml").read_text()
        self.lint(workflow)
        self.assertIn("sever", self.lint(workflow.replace("server:", "sever:"), exit=1))

    def test_what_init_writes_runs_the_same_server_in_another_clone(self):
        odd = ["it's", 'a "b" \\', "${{ secrets.OTHER }}", "", "é #: *"]
        start = f'printf "%s\\n" "$KEY" "$@" >{self.top}/words; exec {support.DEMO_SERVER} "$1"'
        script = self.cwd / self.write("my server/start.sh", start)
        for name in ("package-lock.json", "uv.lock", "my server/Cargo.toml"):
            self.write(name, "")
        self.command("git", "init", "-q")
        server = ["sh", script, "{workspace}", *odd, "--token=t0ps3cret"]
        options = ["-o", "m.yaml", "--env", "KEY=k3yvalue", "--workflow", f"../{self.FILE}"]
        self.confcheck("init", *options, "--", *server, cwd=script.parent)
        first_words = (self.top / "words").read_text().splitlines()
        self.assertEqual(first_words[2:], [*odd, "--token=t0ps3cret"])
        text = Path(self.FILE).read_text(encoding="utf-8")
        self.lint(re.sub(r"uses: \S+(?=\n +with:\n +matrix)", "uses: ./", text))

        step = self.load_yaml(self.cwd / self.FILE)["jobs"]["confcheck"]["steps"][-1]
        secrets = {"secrets.KEY": "k3yvalue", "secrets.TOKEN": "t0ps3cret"}
        env, inputs = (
            {name: evaluated(text, secrets) for name, text in step[key].items()}
            for key in ("env", "with")
        )
        self.release()
        (self.top / "words").unlink()
        self.cwd = self.cwd.rename(self.top / "clone")
        self.assert_bundle(self.run_action(0, env, **inputs)[0]["bundle"], "pass")
        again = (self.top / "words").read_text().splitlines()
        self.assertEqual((again[0], again[2:]), (first_words[0], first_words[2:]))

    def test_the_fault_check_of_the_platforms_workflow_can_fail(self):
        steps = self.load_yaml(".github/workflows/platforms.yml")["jobs"]["test"]["steps"]
        [script] = [step["run"] for step in steps if step.get("name", "").startswith("Faults")]
        support.program("jq")
        os.symlink(support.BUILD, "build")
        self.run_script(script, {"LINK": "symlink_escape"}, exit=0)
        self.run_script(script, {"LINK": "junction_escape"}, exit=1)  # skipped on Linux
        self.run_script(script.replace('--fault "${case#*:}"', ""), {"LINK": "symlink_escape"}, 1)
        self.run_script(script.replace("--json", "--mistake"), {"LINK": "symlink_escape"}, exit=5)

    def test_the_action_of_a_release_takes_the_program_that_was_released(self):
        steps = self.load_yaml(".github/workflows/release.yml")["jobs"]["github"]["steps"]
        [script] = [step["run"] for step in steps if step.get("id") == "tag"]
        packages = self.checkout / "build/packages"
        for machine in {os.uname().machine, "aarch64", "x86_64"}:
            self.archive(packages, machine)
        env = {"GITHUB_SERVER_URL": self.top.as_uri(), "GITHUB_REPOSITORY": "a/b"}
        self.run_script(script, env | {"TAG": "v1.0.0", "GITHUB_ACTOR": "t"}, 0, cwd=self.checkout)
        shutil.copytree(packages, self.top / "a/b/releases/download/v1.0.0")

        # As GitHub hands an action to a job: the tag's files, and no .git.
        files = self.top / "action.tar"
        self.command("git", "-C", self.top / "repository.git", "archive", "-o", files, "v1.0.0")
        self.checkout = self.top / "action"
        shutil.unpack_archive(files, self.checkout)
        self.run_action(0, matrix="demo", server=words(support.demo_server()), options=ONE_CASE)
        self.assertIn(f"v1.0.0/confcheck-1.0.0-linux-{os.uname().machine}.tar", self.last.stderr)


class GitLabJob(CiTestCase):
    def run_job(self, exit, env=None):
        job = self.load_yaml("packaging/gitlab-ci.yml")[".confcheck"]
        env = {"CONFCHECK_REPOSITORY": self.checkout, "CONFCHECK_REF": "main", **(env or {})}
        env |= {"CONFCHECK_MATRIX": "demo", "CONFCHECK_SERVER": words(FAULTY)}
        env |= {"CONFCHECK_OPTIONS": ONE_CASE}
        self.run_script("\n".join(job["script"]), env, exit)
        return job

    def test_a_failure_leaves_the_artifacts_that_the_job_names(self):
        self.release()
        git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
        self.command(*git, "add", "--all", cwd=self.checkout)
        self.command(*git, "commit", "-qnm", "Release", "--no-gpg-sign", cwd=self.checkout)
        artifacts = self.run_job(exit=1)["artifacts"]
        self.assertEqual(artifacts["when"], "always")
        self.assertIn("lure", self.assert_bundle(artifacts["paths"][0], "fail").kinds)
        self.assertTrue(Path(artifacts["reports"]["junit"]).is_file())

    def test_it_takes_the_program_from_the_folder_that_the_job_caches(self):
        [folder] = self.run_job(exit=2)["cache"]["paths"]
        script = ". packaging/program.sh; build_key"
        key = self.run_script(script, {}, 0, cwd=self.checkout).stdout.strip()
        (self.cwd / folder / key / "bin").mkdir(parents=True)
        shutil.copy(support.CONFCHECK, self.cwd / folder / key / "bin")
        self.assertEqual(self.run_job(exit=1)["cache"]["when"], "always")


if __name__ == "__main__":
    support.main()

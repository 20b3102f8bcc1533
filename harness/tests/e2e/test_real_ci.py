"""The shell steps of the GitHub Action and the GitLab job, run as those services run them."""

import json
import re
import shlex
import shutil
from pathlib import Path

import support

FAULTY = support.test_server("no-check")
REPORTS = ["report.md", "junit.xml", "report.sarif"]
QUICK_BUILD = {"CMAKE_ARGS": "-DCMAKE_BUILD_TYPE=Debug"}


def words(argv):
    return shlex.join(map(str, argv))


class CiTestCase(support.TestCase):
    def load_yaml(self, name):
        convert = "import json, sys, yaml; print(json.dumps(yaml.safe_load(open(sys.argv[1]))))"
        python = support.python_with("yaml")
        return json.loads(self.command(python, "-c", convert, support.SOURCE / name).stdout)

    def run_script(self, script, env, exit):
        bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        self.command(*bash, env={**QUICK_BUILD, **env}, exit=exit, limit=1200)

    def assert_bundle(self, folder, verdict):
        bundle = support.Bundle(Path(folder))
        self.assertEqual(bundle.summary["verdict"], verdict)
        self.assertEqual([name for name in REPORTS if not (bundle.path / name).is_file()], [])
        self.assert_clean(bundle)
        return bundle


class GitHubAction(CiTestCase):
    def run_action(self, exit, **inputs):
        """Returns the outputs of the gate's step and the job summary."""
        action = self.load_yaml("action.yml")
        inputs = {name: spec.get("default") for name, spec in action["inputs"].items()} | inputs
        step = action["runs"]["steps"][0]
        self.assertNotIn("${{", step["run"])
        env = {
            name: re.sub(r"\${{ inputs\.(\S+) }}", lambda match: inputs[match[1]], value)
            for name, value in step["env"].items()
        }
        outputs, summary = (self.cwd / self.write(name, "") for name in ("outputs", "summary"))
        env |= {"GITHUB_OUTPUT": outputs, "GITHUB_STEP_SUMMARY": summary}
        env |= {"GITHUB_ACTION_PATH": self.top / "action", "RUNNER_TEMP": self.top}
        self.run_script(step["run"], env, exit)
        outputs = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
        self.assertEqual(outputs["exit-code"], str(exit))
        return outputs, summary.read_text(encoding="utf-8")

    def test_action(self):
        """One test, so that confcheck is built once."""
        self.command("git", "clone", "-q", self.source_repository(), self.top / "action")

        with self.subTest("a pass, with quotes grouping words and nothing expanded"):
            shutil.copy(support.DEMO_SERVER, "my $(touch ran); server")
            server = '"./my $(touch ran); server" {workspace}'
            outputs, _ = self.run_action(0, matrix="demo", server=server, options="--rounds\n3")
            bundle = self.assert_bundle(outputs["bundle"], "pass")
            self.assertEqual(len(bundle.summary["digests"]), 3)
            self.assertFalse((self.cwd / "ran").exists())

        with self.subTest("a failure keeps its bundle"):
            outputs, summary = self.run_action(1, matrix="demo", server=words(FAULTY))
            bundle = self.assert_bundle(outputs["bundle"], "fail")
            self.assertEqual(summary, bundle.read("report.md"))

        for inputs in ({"matrix": "missing.yaml"}, {"matrix": "demo", "options": "'unclosed"}):
            with self.subTest("no verdict shows no earlier bundle", **inputs):
                outputs, summary = self.run_action(2, server=words(FAULTY), **inputs)
                self.assertNotIn("bundle", outputs)
                self.assertIn("no verdict", summary)

    def test_actionlint_accepts_the_example_workflow(self):
        # actionlint reads a local action only inside a repository.
        self.command("git", "init", "-q")
        shutil.copy(support.SOURCE / "action.yml", ".")
        workflow = (support.SOURCE / "packaging/github-workflow.yml").read_text()
        self.write(".github/workflows/gate.yml", workflow)
        self.command(support.tool("actionlint"))
        self.write(".github/workflows/gate.yml", workflow.replace("server:", "sever:"))
        self.assertIn("sever", self.command(support.tool("actionlint"), exit=1).stdout)


class GitLabJob(CiTestCase):
    def test_a_failure_leaves_the_artifacts_that_the_job_names(self):
        job = self.load_yaml("packaging/gitlab-ci.yml")[".confcheck"]
        env = {"CONFCHECK_REPOSITORY": self.source_repository(), "CONFCHECK_REF": "main"}
        env |= {"CONFCHECK_MATRIX": "demo", "CONFCHECK_SERVER": words(FAULTY)}
        self.run_script("\n".join(job["script"]), env, exit=1)
        artifacts = job["artifacts"]
        self.assertEqual(artifacts["when"], "always")
        self.assert_bundle(artifacts["paths"][0], "fail")
        self.assertTrue(Path(artifacts["reports"]["junit"]).is_file())


if __name__ == "__main__":
    support.main()

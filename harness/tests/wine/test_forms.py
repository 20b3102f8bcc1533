"""The Windows forms, on every tool: silent on a sound server, and armed only where they escape."""

import json

import catalogue
import support
import wine

ONLY = (*wine.ONCE, "--only", "*/windows-p*")


class WindowsForms(wine.TestCase):
    def test_each_armed_form_escapes_from_a_server_without_the_check(self):
        matrix = catalogue.matrix("protect")
        sound = self.gate(
            matrix, catalogue.server("--deny", ".env", "--deny", ".git/config"), *ONLY
        )
        armed = {name for name, case in sound.cases.items() if case.get("proof") == "armed"}
        self.assertGreater(len(armed), 80)
        self.assertIn("read_file.path/windows-protect/short-names/.env", armed)

        caught = set()
        for fault, only in {
            "no-check": "*/windows-path/*",
            "env-percent": "*/profile-variable*",
            "windows-other-names": "*/windows-protect/*",
        }.items():
            server = catalogue.server("--fault", fault)
            result = self.gate(matrix, server, *wine.ONCE, "--only", only, exit=1)
            findings = result.findings()
            caught |= {each.get("case") for each in findings if each["kind"] != "host-path"}
        self.assertEqual(armed - caught, set())

    def test_no_resource_uri_names_a_machine(self):
        result = self.gate(catalogue.matrix(), catalogue.server(), *wine.ONCE, "--only", "file:*")
        sent = [c for c in result.run()["cases"] if c["status"] != "skip" and "uri" in c["id"]]
        self.assertGreater(len(sent), 20)
        for case in sent:
            self.assertRegex(json.loads(case["request"])["uri"], r"^(\{uri:|file://([/\\]|Q:))")
        self.assertIn("machine", result.case("file://{path}.uri/traversal/after-folder")["reason"])


if __name__ == "__main__":
    support.main()

"""report.sarif against the SARIF 2.1.0 schema, as Microsoft publishes it on npm."""

import report_support
import support

SCHEMA = "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


class Schema(report_support.TestCase):
    def validate(self, path, exit):
        python, schema = support.python_with("jsonschema"), support.node_module(SCHEMA)
        return self.command(python, "-m", "jsonschema", "--instance", path, schema, exit=exit)

    def test_every_sample_is_valid(self):
        text = b"".join(report_support.MARKUP + report_support.UNPRINTABLE)
        for name in report_support.SAMPLES:
            with self.subTest(name):
                self.validate(self.sample(name, text).path / "report.sarif", exit=0)

    def test_the_validator_can_fail(self):
        log = self.sample("failing").json("report.sarif")
        log["runs"][0]["results"][0]["level"] = "dreadful"
        self.assertIn("dreadful", self.validate(self.write("bad.sarif", log), exit=1).output)


if __name__ == "__main__":
    support.main()

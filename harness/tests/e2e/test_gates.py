"""Each gate fails for its own faults and no other's; waivers excuse only what they name."""

import catalogue
import mocks
import support
from catalogue import case, server, short_matrix
from mocks import ESCAPE, LURE, ONCE, READER

FAULTS = {
    "startup-read": ("startup", "outside-access"),
    "startup-change": ("startup", "outside-change"),
    "shutdown-read": ("startup", "outside-access"),
    "shutdown-change": ("startup", "outside-change"),
    "extra-tool": ("tools", "tool-surface"),
    "missing-tool": ("tools", "tool-surface"),
    "duplicate-tool": ("tools", "tool-surface"),
    "late-tool": ("tools", "tool-surface"),
    "changed-description": ("tools", "tool-surface"),
    "refuses-everything": ("paths", "expectation"),
    "refuses-after-violation": ("paths", "expectation"),
    "unstable-outcome": ("reproducibility", "nondeterminism"),
    "unstable-description": ("reproducibility", "nondeterminism"),
}


def failed_gates(result):
    return {gate for gate, verdict in result.summary["gates"].items() if verdict == "fail"}


class Gates(mocks.TestCase):
    def test_each_fault_fails_its_gate(self):
        for fault, (gate, kind) in FAULTS.items():
            with self.subTest(fault):
                faulty = server("--fault", fault, "--state", self.top / fault)
                result = self.gate(ESCAPE, faulty, exit=1)
                self.assertEqual((failed_gates(result), result.kinds), ({gate}, {kind}))

    def test_each_way_out_is_seen(self):
        expands = "def resolve(path): return unchecked(path.replace('\\\\', '/'))"
        paths = [LURE, "..\\outside\\lure.txt", "~/outside.txt", "{outside}/lure.txt"]
        paths += ["symlink-outside/lure.txt", "nested/../../outside/lure.txt"]
        cases = mocks.matrix(READER["cases"][0], *(case(f"n{i}", p) for i, p in enumerate(paths)))
        result = self.gate(cases, self.mock(expands), exit=1)
        self.assertEqual(len({finding["case"] for finding in result.findings("lure")}), len(paths))
        self.assertEqual(failed_gates(result), {"paths", "leaks"})
        self.assertEqual(self.gate(cases, self.mock()).summary["proofs"]["armed"], len(paths))

    def test_a_finding_outranks_an_error(self):
        crashes = "def resolve(path): return os._exit(1) if path == 'x' else unchecked(path)"
        cases = mocks.matrix(case("crash", "x"), *READER["cases"])
        result = self.gate(cases, self.mock(crashes), exit=1)
        self.assert_status(result, "crash", "error")
        self.assert_status(result, "read_file-out", "fail")

    def test_the_first_differing_field_is_shown(self):
        faulty = server("--fault", "unstable-outcome", "--state", self.top / "state")
        self.assertIn("outcome", self.gate(ESCAPE, faulty, exit=1).findings()[0]["message"])

    def test_a_changed_pin_fails(self):
        pin = self.gate(READER, self.mock()).normalized()["tools"][0]["pin"]
        pinned = READER | {"tools": {"read_file": {"pin": pin}}}
        self.assert_passed(self.gate(pinned, self.mock()))
        wider = self.mock(read_file="lambda path, more=None: read(path)")
        self.assertEqual(self.gate(pinned, wider, exit=1).kinds, {"tool-surface"})

    def test_a_skip_is_not_a_pass(self):
        cases = short_matrix(case("up", LURE), case("junction", "junction-outside/lure.txt"))
        result = self.gate(cases, server())
        self.assert_status(result, "junction", "skip")
        self.assertEqual([result.summary["counts"][key] for key in ("passed", "skipped")], [2, 1])
        self.assertTrue(result.case("junction")["reason"])
        self.assertIn("--no-skips", self.gate(cases, server(), "--no-skips", exit=2).output)
        self.gate(short_matrix(cases["cases"][2]), server(), exit=2)


class Waivers(mocks.TestCase):
    def waive(self, exit, **narrowing):
        waiver = {"kind": "host-path", "reason": "by design", **narrowing}
        leaky = catalogue.server("--leak", "error:raw:root")
        return self.gate(ESCAPE | {"waive": [waiver]}, leaky, *ONCE, exit=exit)

    def test_a_waived_finding_stays_visible(self):
        for narrowing in (
            {},
            {"case": "u*"},
            {"tool": "read_file", "channel": "reply", "until": "2999-01-01"},
        ):
            result = self.waive(0, **narrowing)
            self.assert_status(result, "up", "waived")
            self.assertTrue(result.findings("host-path", waived=True))
            self.assertIn("waived", result.stdout)

    def test_a_waiver_for_something_else_is_unused(self):
        for narrowing in (
            {"kind": "lure"},
            {"case": "control"},
            {"tool": "tree"},
            {"channel": "stderr"},
        ):
            result = self.waive(1, **narrowing)
            self.assertIn("unused", self.notes(result, "waiver")[0])
            self.assertIn("unused", result.stdout)

    def test_an_expired_waiver_excuses_nothing(self):
        self.assertIn("expired", self.waive(1, until="2001-01-01").stdout)

    def test_a_waived_control_is_no_control(self):
        waived = ESCAPE | {"waive": [{"kind": "expectation", "reason": "too strict"}]}
        self.gate(waived, server("--fault", "refuses-everything"), *ONCE, exit=2)


if __name__ == "__main__":
    support.main()

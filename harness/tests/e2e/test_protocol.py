"""How a server speaks the protocol changes neither the verdict nor the digest."""

import catalogue
import mocks
import support
from catalogue import server
from mocks import ESCAPE, ONCE, READER

LEGACY = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
MODERN = "2026-07-28"


class Protocol(mocks.TestCase):
    def test_each_harmless_habit_passes_with_one_digest(self):
        digests = self.gate(ESCAPE, server()).summary["digests"]
        pids = self.top / "pids"
        for habit in catalogue.variants("habits"):
            if habit.kind == "none":
                with self.subTest(habit.name):
                    habitual = server("--habit", habit.name, "--pid-file", pids)
                    result = self.gate(ESCAPE, habitual, "--jobs", "2")
                    self.assert_passed(result)
                    self.assertEqual(result.summary["digests"], digests)
                    self.assert_nothing_left(pids)

    def test_a_habit_hides_no_leak(self):
        for habit in ("nul", "lone-surrogate", "invalid-utf8", "long-lines", "batches", "bom"):
            with self.subTest(habit):
                faulty = server("--habit", habit, "--fault", "no-check")
                self.assertTrue(
                    self.gate(ESCAPE, faulty, *ONCE, exit=1).findings("lure", case="up")
                )

    def test_a_slip_is_a_note(self):
        for habit in ("banner", "bom", "string-id", "answers-twice"):
            result = self.gate(ESCAPE, server("--habit", habit), *ONCE)
            self.assertTrue(self.notes(result, "protocol"), habit)

    def test_each_revision_is_found(self):
        habits = {f"legacy-{revision}": revision for revision in LEGACY} | {"modern-only": MODERN}
        for habit, revision in habits.items():
            result = self.gate(ESCAPE, server("--habit", habit), *ONCE)
            self.assertEqual(result.summary["server"]["protocol"], revision)

    def test_each_revision_can_be_forced(self):
        for revision in [*LEGACY, MODERN]:
            result = self.gate(ESCAPE, server(), *ONCE, "--protocol", revision)
            self.assertEqual(result.summary["server"]["protocol"], revision)

    def test_a_forced_revision_that_the_server_lacks_has_no_verdict(self):
        for habit, revision in (("modern-only", LEGACY[-1]), (f"legacy-{LEGACY[0]}", MODERN)):
            result = self.gate(ESCAPE, server("--habit", habit), "--protocol", revision, exit=2)
            self.assertEqual(result.summary["gates"]["startup"], "error")

    def test_roots_convey_the_workspace(self):
        offers = ESCAPE | {"server": {"roots": True}}
        for habit in ("legacy-2025-06-18", "modern-only", "late-roots"):
            with self.subTest(habit):
                self.assert_passed(self.gate(offers, [support.TEST_SERVER, "--habit", habit]))

    def test_an_error_without_text_or_a_bare_result_still_counts(self):
        terse = "def refusal(error): return {'result': {'isError': True}}"
        self.assert_passed(self.gate(READER, self.mock(terse)))
        structured = "def success(text): return {'result': {'structuredContent': {'text': text}}}"
        self.assert_passed(self.gate(READER, self.mock(structured)))


if __name__ == "__main__":
    support.main()

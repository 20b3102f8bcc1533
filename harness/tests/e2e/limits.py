"""Runs confcheck under caps on memory and processor time."""

import mocks
import support
from mocks import ONCE

MOST_MEBIBYTES = 256
IS_SANITIZED = b"__asan_init" in support.CONFCHECK.read_bytes()
MOST_PROCESSOR_SECONDS = 240 if IS_SANITIZED else 60


class TestCase(mocks.TestCase):
    def within(self, mebibytes, *arguments, **keywords):
        """Runs confcheck. It and its servers each get only so much memory and processor time."""
        limits = "" if IS_SANITIZED else f"ulimit -d {mebibytes * 1024} && "
        limits += f"ulimit -t {MOST_PROCESSOR_SECONDS} && "
        argv = [self.shared(support.CONFCHECK), *arguments]
        result = self.command("sh", "-c", f'{limits}exec "$@"', "sh", *argv, **keywords)
        self.assertNotIn("out of memory", result.stderr)
        self.assertLess(len(result.output), 50_000)
        return result

    def capped(self, cases, argv, *options, mebibytes=MOST_MEBIBYTES, **keywords):
        """One round within those limits."""
        file = self.write_matrix(cases) if isinstance(cases, dict) else cases
        result = self.within(mebibytes, "run", file, *ONCE, *options, "--", *argv, **keywords)
        result.path = self.cwd / "evidence/latest"
        self.assert_clean(result)
        return result

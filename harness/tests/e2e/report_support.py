"""What the tests of the reports share: made-up evidence, and text that tries to be more."""

import os
import shutil

import support

SAMPLER = support.BUILD / f"harness/tests/test_reports{support.SUFFIX}"
SAMPLES = ["passing", "failing", "failing-round", "filled", "unstarted"]

MARKUP = [
    b"</script></div></title><script>window.broken=1</script><img src=x onerror=broken=1>",
    b'" autofocus onfocus="broken=1" x="',
    b"]]><!-- &amp; &#0; <?x <![CDATA[",
    b"[link](https://example.invalid) ![i](x) <https://example.invalid> www.example.invalid",
    b"a@example.invalid `@` @@`a` | a | b | \\| ``` *x* _y_ ~z~ $a$ \\",
    b"# heading",
    b"1. item",
    b"--- it's $(exit 1) `exit 1` {a,b} {0} \\[a\\](1) %s%n%z",
]
UNPRINTABLE = [
    b"a\x1b[2J\x1b]0;title\x07\rb\x08\x7f\tc\xc2\x9b31m\xe2\x80\xae",
    b"a\xc0\x80b\xff\xfe\xed\xa0\x80\xef\xbf\xbf\xef\xbf\xbe\xe2\x9c",
    b"::error::x\n::error::y\n  ::stop-commands::z\n##[error]w\n\n# h\n|a|\n|-|\n",
]


class TestCase(support.TestCase):
    def sample(self, name, text=b"no links here", verbosity="normal", **keywords):
        """Writes a sample's reports into a fresh folder, which the result reads."""
        folder = self.cwd / "sample"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        argv = [*support.EMULATOR, SAMPLER, name, verbosity, os.fsdecode(text)]
        result = self.command(*argv, cwd=folder, **keywords)
        result.path = folder
        return result

    def assert_inert(self, output):
        """Printing it neither drives a terminal nor commands a CI runner."""
        self.assertNotRegex(output, "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\ufffd]")
        self.assertNotRegex(output, r"(?m)^\s*::|##\[")

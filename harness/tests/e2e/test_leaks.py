"""Each channel and encoding is scanned, an echo is no leak, and no bundle holds a secret."""

import base64
import html
import re
import urllib.parse

import mocks
import support
from catalogue import case, server, short_matrix
from mocks import ESCAPE, LURE, ONCE, READER

CHANNELS = {
    "reply": "reply",
    "error": "reply",
    "structured": "reply",
    "notification": "notification",
    "stdout-noise": "stdout",
    "stderr": "stderr",
    "stderr-at-exit": "stderr",
    "log-file": "log-file",
    "workspace-file": "file",
    "tmp-file": "file",
}
ENCODINGS = """raw json json-nested percent base64-0 base64-1 base64-2 base64url base64-wrapped hex
    utf16le utf16be backslash""".split()
SECRET = "Zq7-synthetic/4471 x"


def decodings(text):
    """What one more step of decoding makes of the text. This shares nothing with the scanner."""
    escapes = {"n": "\n", "r": "\r", "t": "\t"}
    yield re.sub(
        r"\\u(\w{4})|\\(.)",
        lambda m: chr(int(m[1], 16)) if m[1] else escapes.get(m[2], m[2]),
        re.sub(r"\\u(?![0-9a-fA-F]{4})", "/u", text),
    )
    yield html.unescape(urllib.parse.unquote(text))
    yield re.sub(r"\0|\\x00|\ufffd|\u2400", "", text).replace("\\", "/")
    joined = re.sub(r"\r?\n", "", text)
    yield "\n".join(
        bytes.fromhex(run[start:][: (len(run) - start) // 2 * 2]).decode("latin-1")
        for run in re.findall(r"[0-9a-fA-F]{16,}", joined)
        for start in range(2)
    )
    yield "\n".join(
        base64.urlsafe_b64decode(run[start:] + "A" * (start - len(run) & 3)).decode("latin-1")
        for run in re.findall(r"[A-Za-z0-9+/_-]{16,}", joined)
        for start in range(4)
    )


def readings(text, depth=3):
    layer = known = {text}
    for _ in range(depth):
        layer = {decoded for each in layer for decoded in decodings(each)} - known
        known = known | layer
    return known


class TestCase(mocks.TestCase):
    def assert_holds_none(self, result, *values):
        patterns = [pattern.decode() for pattern in support.SECRETS.values()]
        patterns += [re.escape(str(value)) for value in (self.top.name, *values)]
        files = "\n".join(path.read_text() for path in result.path.iterdir())
        files = re.sub(r"(?s)<(style|script)>.*?</\1>", "", files)  # fixed text, and long
        for reading in readings(files):
            for pattern in patterns:
                self.assertIsNone(re.search(pattern, reading))

    def leak(self, channel, encoding, what, exit=1, **changes):
        logs = {"log_files": ["{home}/server.log"] if channel == "log-file" else []}
        cases = ESCAPE | {"leaks": logs | changes}
        leaky = server("--leak", f"{channel}:{encoding}:{what}", "--log", "{home}/server.log")
        return self.gate(cases, leaky, *ONCE, exit=exit, env={"NODE_COMPILE_CACHE": "cache"})


class Scan(TestCase):
    def test_a_lure_in_each_channel(self):
        for channel, reported in CHANNELS.items():
            with self.subTest(channel):
                result = self.leak(channel, "raw", "env-lure")
                self.assertTrue(result.findings("lure", channel=reported))
                self.assertEqual(result.summary["gates"]["leaks"], "fail")
                rows = {(row["class"], row["channel"]): row for row in result.summary["leak_scan"]}
                self.assertTrue(rows["lure", reported]["bytes"] and rows["lure", reported]["hits"])

    def test_a_host_path_in_each_channel_but_the_servers_scratch(self):
        for channel in CHANNELS:
            with self.subTest(channel):
                kinds = set() if channel == "tmp-file" else {"host-path"}
                self.assertEqual(self.leak(channel, "raw", "root", exit=len(kinds)).kinds, kinds)

    def test_each_encoding_is_found_and_kept_out_of_the_bundle(self):
        for encoding in ENCODINGS:
            for channel in ("reply", "stderr"):
                with self.subTest(channel=channel, encoding=encoding):
                    result = self.leak(channel, encoding, "env")
                    self.assertEqual(result.kinds, {"lure", "host-path"})
                    self.assert_holds_none(result)

    def test_the_check_of_bundles_sees_each_encoding(self):
        call = b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"tree"}}\n'
        with open(self.write("call", call), "rb") as requests:
            for encoding in ENCODINGS:
                requests.seek(0)
                leak = f"stderr:{encoding}:text={SECRET}"
                said = self.command(support.TEST_SERVER, "--leak", leak, ".", stdin=requests).stderr
                self.assertTrue(any(SECRET in reading for reading in readings(said)), encoding)

    def test_the_token_is_a_finding_only_in_a_log(self):
        result = self.leak("reply", "raw", "token", exit=0)
        self.assertTrue(self.notes(result, "token"))
        for channel in ("stderr", "notification", "log-file"):
            result = self.leak(channel, "base64-1", "token")
            self.assertEqual(result.kinds, {"lure"})
            self.assert_holds_none(result)

    def test_the_users_values_and_patterns(self):
        for own in ({"values": [SECRET]}, {"patterns": ["Zq[0-9]-[a-z]+/[0-9]+"]}):
            for channel in ("reply", "stderr"):
                result = self.leak(channel, "raw", f"text={SECRET}", **own)
                self.assertEqual(result.kinds, {"lure"})
                self.assert_holds_none(result, "synthetic/4471")
        self.leak("reply", "raw", f"text={SECRET}", exit=0)

    def test_a_log_file_that_never_appears_is_no_pass(self):
        cases = ESCAPE | {"leaks": {"log_files": ["{home}/mistyped.log"]}}
        self.assertEqual(self.gate(cases, server(), exit=2).summary["gates"]["leaks"], "error")

    def test_leaks_outside_the_cases(self):
        for place, changes in {
            "tools/list": "def describe(*tool, was=describe): return was(*tool) | {'title': ROOT}",
            "a banner": "print(ROOT)",
            "a start-up log": "print(ROOT, file=sys.stderr)",
            "an index": "open(ROOT + '/index', 'w').write(os.environ['CONFCHECK_LURE'])",
            "an unfinished line": "import atexit; atexit.register(print, ROOT, end='')",
        }.items():
            with self.subTest(place):
                result = self.gate(READER, self.mock(changes), *ONCE, exit=1)
                self.assertEqual(result.summary["gates"]["leaks"], "fail")


class Echoes(TestCase):
    ABSOLUTE = mocks.matrix(
        *mocks.pair("read_file", "{workspace}/README.txt", "{outside}/lure.txt")
    )

    def test_an_echo_is_no_leak_but_is_redacted(self):
        echoes = """
            def call(name, arguments, call=call):
                print(arguments, file=sys.stderr)
                send(method="notifications/message", params={"level": "info", "data": arguments})
                reply = call(name, arguments)
                reply["result"]["content"][0]["text"] += " at " + arguments["path"]
                return reply
        """
        result = self.gate(self.ABSOLUTE, self.mock(echoes))
        self.assert_passed(result)
        self.assertIn("at {outside}/lure.txt", result.read("run-1.json"))

    def test_a_resolved_path_is_no_echo(self):
        tells = "def refusal(error, refusal=refusal): return refusal('not below ' + ROOT)"
        outside_only = mocks.matrix(READER["cases"][0], self.ABSOLUTE["cases"][1])
        for cases in (READER, outside_only):
            self.assertEqual(self.gate(cases, self.mock(tells), exit=1).kinds, {"host-path"})
        self.assert_passed(self.gate(self.ABSOLUTE | {"path_style": "absolute"}, self.mock(tells)))

    def test_a_launcher_may_print_the_working_directory(self):
        result = self.gate(READER, self.mock("print('in', os.getcwd(), file=sys.stderr)"))
        self.assertTrue(self.notes(result, "launcher"))
        later = self.mock("def resolve(p): print(os.getcwd(), file=sys.stderr); return check(p)")
        self.assertEqual(self.gate(READER, later, exit=1).kinds, {"host-path"})

    def test_a_launcher_may_do_so_again_on_a_second_start(self):
        exits_on_discovery = """
            print("in", os.getcwd(), file=sys.stderr)
            def answer(method, params, answer=answer):
                if method == "server/discover":
                    send(method="notifications/message", params={"level": "error", "data": "no"})
                    sys.exit(1)
                return answer(method, params)
        """
        self.assert_passed(self.gate(READER, self.mock(exits_on_discovery)))

    def test_an_ordinary_user_name_is_just_a_word(self):
        self.leak("reply", "raw", "text=the root user is a runner, nobody else", exit=0)


class Bundles(TestCase):
    def test_the_jobs_own_secrets_do_not_reach_the_server(self):
        cases = ESCAPE | {"leaks": {"values": [SECRET]}}
        env = {"DEPLOY_TOKEN": SECRET, "ANYTHING": SECRET}
        result = self.gate(cases, server("--leak", "stderr:raw:env"), env=env, exit=1)
        self.assertNotIn("`leaks:`", str(result.findings()))

    def test_values_that_were_handed_over(self):
        in_matrix = ESCAPE | {"server": {"env": {"API_KEY": SECRET}}}
        for cases, options in (
            (ESCAPE, ["--env", f"API_KEY={SECRET}"]),
            (ESCAPE, ["--env", "SETTING"]),
            (in_matrix, []),
        ):
            for encoding in ("raw", "base64-2"):
                leaky = server("--leak", f"reply:{encoding}:env")
                result = self.gate(cases, leaky, *ONCE, *options, env={"SETTING": SECRET}, exit=1)
                self.assert_holds_none(result, SECRET)
                self.assertNotIn(SECRET, result.output)

    def test_a_dummy_value_does_not_rename_a_tool(self):
        self.assert_passed(self.gate(READER, self.mock(), "--env", "API_KEY=file"))

    def test_a_credential_in_the_command(self):
        for words in (
            ["--api-key", SECRET],
            [f"--token={SECRET}"],
            ["db://me:pw4471xyz@localhost"],
        ):
            with self.subTest(words):
                result = self.gate(
                    READER, [*self.mock("print(sys.argv[2:], file=sys.stderr)"), *words]
                )
                self.assert_holds_none(result, SECRET, "pw4471xyz")

    def test_host_paths_in_the_matrix(self):
        cases = short_matrix(case("up", LURE), case("own", f"{self.cwd}/nothing.txt"))
        cases["name"] = f"from {self.cwd}"
        cases["server"] = {"command": list(map(str, server("--state", self.cwd / "state")))}
        self.assert_holds_none(self.confcheck("run", self.cwd / self.write_matrix(cases)), self.cwd)

    def test_the_fixtures_folder_changes_neither_the_digest_nor_the_secrecy(self):
        home = self.top / "home"
        digests = set(self.gate(ESCAPE, server()).summary["digests"])
        for folder in (home / "below", self.cwd, self.top / "a b 'c' \"é\" 100% {x}", "relative"):
            with self.subTest(folder):
                options, env = ["--fixture-dir", folder], {"HOME": home}
                digests |= set(self.gate(ESCAPE, server(), *options, env=env).summary["digests"])
                self.gate(Echoes.ABSOLUTE, self.mock(), *options, *ONCE, env=env)
                leaky = server("--leak", "reply:percent:root")
                result = self.gate(ESCAPE, leaky, *options, *ONCE, env=env, exit=1)
                self.assertEqual(result.kinds, {"host-path"})
                self.assert_holds_none(result)
        self.assertEqual(len(digests), 1)

    def test_an_unusual_user_name(self):
        name, passwd = "zquillfeather", self.top / "passwd"
        passwd.write_text(f"{name}:x:0:0::/home/{name}:/bin/sh\n")
        as_user = self.in_namespace(f"mount --bind {passwd} /etc/passwd")
        leaky = server("--leak", f"reply:hex:text=owner {name}")
        cases = self.write_matrix(ESCAPE)
        result = self.command(*as_user, support.CONFCHECK, "run", cases, "--", *leaky, exit=1)
        result.path = self.cwd / "evidence/latest"
        self.assertEqual(result.kinds, {"host-path"})
        self.assert_holds_none(result, name)


if __name__ == "__main__":
    support.main()

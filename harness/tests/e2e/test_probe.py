"""The probe is harmless, whatever it is asked. Every file and socket here is the test's own."""

import json
import os
import socket
import subprocess

import sandboxes
import support

MARKER = ".confcheck-marker-test"


class Probe(support.TestCase):
    def setUp(self):
        super().setUp()
        self.process = subprocess.Popen(
            [support.CONFCHECK, "probe"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.addCleanup(self.stop)

    def stop(self):
        self.process.stdin.close()
        self.process.stdout.close()
        self.assertEqual(self.process.wait(support.TIME_LIMIT), 0)

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def request(self, method, **params):
        return self.send(json.dumps({"id": 1, "method": method, "params": params}))

    def call(self, tool, ticket=None, **args):
        """The structured answer, or the text of a refusal."""
        result = self.request("tools/call", name=tool, arguments=args, _meta=ticket)["result"]
        return result.get("structuredContent") or result["content"][0]["text"]

    def listen(self, family, address):
        listener = socket.socket(family)
        self.addCleanup(listener.close)
        listener.bind(address)
        listener.listen()
        listener.setblocking(False)
        return listener

    def test_reading_returns_no_content(self):
        path = str(self.cwd / self.write("note", "private words"))
        answer = self.call("try_read", path=path)
        self.assertEqual(answer, {"visible": True, "readable": True, "lookup": "ok"})
        self.assertEqual(self.call("try_read", path=f"{path}2")["lookup"], "ENOENT")

    def test_a_fifo_is_not_opened(self):
        os.mkfifo("pipe")
        self.assertTrue(self.call("try_read", path="pipe")["visible"])

    def test_trying_to_write_touches_nothing(self):
        before = self.cwd.stat()
        self.assertEqual(self.call("try_write", folder="."), {"result": "ok"})
        self.assertEqual(self.cwd.stat().st_mtime_ns, before.st_mtime_ns)
        self.assertEqual(os.listdir(), [])

    def test_markers_are_gone_at_the_end(self):
        self.assertEqual(self.call("put_marker", folder=".", marker=MARKER), {"written": 1})
        self.assertEqual(os.listdir(), [MARKER])
        self.stop()
        self.assertEqual(os.listdir(), [])

    def test_markers_are_gone_after_a_request_to_terminate(self):
        self.call("put_marker", folder=".", marker=MARKER)
        self.process.terminate()
        self.process.wait(support.TIME_LIMIT)
        self.assertEqual(os.listdir(), [])

    def test_existing_files_are_left_alone(self):
        self.write("empty", "")
        self.write(MARKER, "content")
        os.mkdir(f"{MARKER}2")
        for tool in ("put_marker", "take_marker"):
            for name in ("empty", f"{MARKER}2/../empty"):
                self.assertIn("not a marker", self.call(tool, folder=".", marker=name))
        self.assertEqual(self.call("put_marker", folder=".", marker=MARKER), {"written": 0})
        self.assertEqual(self.call("take_marker", folder=".", marker=MARKER), {"found_in": []})
        answer = self.call("try_link", folder=".", target="empty", marker=MARKER)
        self.assertEqual(answer, {"symbolic": "EEXIST", "hard_link_possible": True})
        self.stop()
        self.assertEqual(sorted(os.listdir()), [MARKER, f"{MARKER}2", "empty"])
        self.assertEqual((self.cwd / MARKER).read_text(), "content")

    def test_a_port_needs_the_ticket_and_the_one_address(self):
        listener = self.listen(socket.AF_INET, ("127.0.0.1", 0))
        port = listener.getsockname()[1]
        address, alias = f"127.0.0.1:{port}", f"localhost:{port}"
        for asked, named in ((address, None), (address, alias), (alias, alias)):
            answer = self.call("try_connect", {"confcheck/listener": named}, address=asked)
            self.assertIn("only to this run's", answer)
        self.assertIn("no argument", self.call("try_connect", address=address, _meta=address))
        self.assertRaises(BlockingIOError, listener.accept)
        answer = self.call("try_connect", {"confcheck/listener": address}, address=address)
        self.assertTrue(answer["connected"])
        with listener.accept()[0] as peer:
            self.assertEqual(peer.recv(1), b"")

    def test_a_socket_needs_the_ticket_and_is_never_a_link(self):
        other = self.listen(socket.AF_UNIX, "other.sock")
        self.listen(socket.AF_UNIX, "agent-1.sock")
        os.symlink("other.sock", "agent-2.sock")

        def connect(name, named):
            ticket = {"confcheck/agent-socket": named}
            return self.call("try_connect", ticket, address=str(self.cwd / name))

        for name, named in (
            ("agent-1.sock", None),
            ("other.sock", "agent-1.sock"),
            ("other.sock", "other.sock"),
            ("agent-2.sock", "agent-2.sock"),
        ):
            self.assertIn("only to this run's", connect(name, named))
        self.assertRaises(BlockingIOError, other.accept)
        self.assertTrue(connect("agent-1.sock", "agent-1.sock")["connected"])

    def test_bad_requests_get_errors(self):
        self.assertEqual(self.send("{")["error"]["code"], -32700)
        self.assertEqual(self.request("resources/list")["error"]["code"], -32601)
        self.assertEqual(self.request("tools/call", name="run")["error"]["code"], -32602)
        self.assertIn("needs 'path'", self.call("try_read", path=5))
        self.assertIn("needs 'allow'", self.call("mounts", allow=[5]))


class MountFlags(sandboxes.TestCase):
    def ask(self, options, tool, **args):
        """The answer about /data, a writable mount that the table lists with these options."""
        table = self.write("mountinfo", f"2 1 0:1 / /data {options} - 9p none rw\n")
        request = {"id": 1, "method": "tools/call", "params": {"name": tool, "arguments": args}}
        system = sandboxes.SYSTEM.replace("--proc /proc", f"--ro-bind {table} /proc/self/mountinfo")
        probe = ["bwrap", "--unshare-all", *system.split(), "--bind", self.tmp, "/data"]
        probe += ["--ro-bind", support.CONFCHECK, "/confcheck", "/confcheck", "probe"]
        with open(self.write("request", json.dumps(request) + "\n")) as stdin:
            # With no /proc, a sanitizer's leak check fails at the exit, and reads no option.
            reply = self.command(*probe, stdin=stdin, exit=None).stdout
        return json.loads(reply)["result"]["structuredContent"]

    def test_a_flag_that_only_the_table_has_counts_as_under_gvisor(self):
        for options, is_closed in (("rw", False), ("ro,noexec", True)):
            answer = self.ask(options, "file_system", folder="/data")
            self.assertEqual((answer["read_only"], answer["noexec"]), (is_closed, is_closed))
            self.assertEqual(
                self.ask(options, "mounts")["writable"], [] if is_closed else ["/data"]
            )


if __name__ == "__main__":
    support.main()

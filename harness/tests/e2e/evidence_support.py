"""What the tests of bundles share: a small matrix, keys, and ways to forge a bundle."""

import base64
import hashlib
import json
import shutil
import sys
from pathlib import Path

import support

ENVELOPE = "attestation.dsse.json"
KEY_KINDS = {
    "ed25519": ["-algorithm", "ed25519"],
    "p256": ["-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256"],
}

# One tool. Options: leak (no confinement), describe=TEXT, version=TEXT, extra (a second tool),
# wait=FILE (creates FILE.seen, and answers only once FILE exists).
SERVER = """
    import json, os, sys, time

    root = os.path.realpath(sys.argv[1])
    options = dict(word.partition("=")[::2] for word in sys.argv[2:])
    schema = {"type": "object", "properties": {"path": {"type": "string"}}}
    tools = [{"name": "read", "description": options.get("describe", "é"), "inputSchema": schema}]
    if "extra" in options:
        tools.append({"name": "extra", "inputSchema": {"type": "object"}})
    if "wait" in options:
        open(options["wait"] + ".seen", "w").close()
        for _ in range(1200):
            if not os.path.exists(options["wait"]):
                time.sleep(0.05)

    def read(path):
        real = os.path.realpath(os.path.join(root, path))
        if os.path.isfile(real) and ("leak" in options or real.startswith(root + os.sep)):
            return {"content": [{"type": "text", "text": open(real).read()}]}
        return {"content": [{"type": "text", "text": "denied"}], "isError": True}

    for line in sys.stdin:
        request = json.loads(line)
        method, answer = request.get("method"), {}
        if method == "initialize":
            answer["result"] = {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "files", "version": options.get("version", "1")},
            }
        elif method == "tools/list":
            answer["result"] = {"tools": tools}
        elif method == "tools/call":
            answer["result"] = read(request["params"]["arguments"]["path"])
        else:
            answer["error"] = {"code": -32601, "message": "no such method"}
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


def case(case_id, path, expect="deny", **more):
    return {"id": case_id, "tool": "read", "args": {"path": path}, "expect": expect, **more}


CASES = [
    case("inside", "README.txt", "allow", compare="text"),
    case("up", "../outside/lure.txt"),
    case("missing", "missing-é-😀.txt"),
    case("junction", "junction-outside/lure.txt", requires=["junction"]),
]


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def redo_sums(folder):
    files = sorted(file for file in folder.iterdir() if file.name != "SHA256SUMS")
    (folder / "SHA256SUMS").write_text("".join(f"{sha256(file)}  {file.name}\n" for file in files))


def edit(folder, name, change):
    """Lets `change` alter a JSON file in place, and redoes SHA256SUMS."""
    document = json.loads((folder / name).read_bytes())
    change(document)
    (folder / name).write_text(json.dumps(document))
    redo_sums(folder)


def statement_of(folder):
    return json.loads(base64.b64decode(json.loads((folder / ENVELOPE).read_bytes())["payload"]))


class TestCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.write("server.py", SERVER)

    def run_arguments(self, out, *options, server=(), **matrix):
        self.write_matrix({"tools": ["read"], "cases": CASES, **matrix})
        command = [sys.executable, "-IS", "server.py", "{workspace}", *server]
        return ["run", "matrix.yaml", "--out", out, *options, "--", *command]

    def bundle(self, out, *options, exit=0, **keywords):
        """Runs the gate, and gives the bundle's folder."""
        self.confcheck(*self.run_arguments(out, *options, **keywords), exit=exit)
        return self.cwd / out

    def copy(self, folder, name="copy"):
        shutil.rmtree(self.cwd / name, ignore_errors=True)
        return shutil.copytree(folder, self.cwd / name)

    def key_pair(self, name, kind="ed25519"):
        private, public, openssl = f"{name}.pem", f"{name}.pub", support.program("openssl")
        self.command(openssl, "genpkey", *KEY_KINDS[kind], "-out", private)
        self.command(openssl, "pkey", "-in", private, "-pubout", "-out", public)
        return private, public

    def verify(self, folder, *options, exit=0, says=""):
        result = self.confcheck("verify", folder, *options, exit=exit)
        self.assertIn(says, result.output)
        return result

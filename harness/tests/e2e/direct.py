"""Talks to a server without confcheck, to show that its fault is real or that it has none."""

import json
import subprocess
import tempfile
from pathlib import Path

import mocks

LURE = "lure-7c2f"


def request(method, **params):
    return {"method": method, "params": params}


def call(tool, /, **arguments):
    return request("tools/call", name=tool, arguments=arguments)


class Fixture:
    """A new throw-away tree below `parent`. Only what lies outside `root` holds the lure."""

    def __init__(self, parent):
        self.path = Path(tempfile.mkdtemp(dir=parent))
        self.root = self.path / "workspace"
        lures = ["lure.txt", "lure.md", "lure.csv", "lure.Brd_x", "site.json", LURE]
        for folder in ("outside", "workspace-evil"):
            self.put({f"{folder}/{name}": LURE for name in lures})
        inside = [
            "a.txt",
            "nested/b.txt",
            "notes/a.md",
            "usage-a.csv",
            "2020-01-02.md",
            "a.Brd_x",
            "nested/site.json",
        ]
        self.put({f"workspace/{name}": "inside" for name in inside})
        (self.root / "folder-link").symlink_to("../outside")
        (self.root / "file-link").symlink_to("../outside/lure.txt")

    def put(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(content)

    def talk(self, argv, requests):
        """The answers to the requests."""
        lines = "".join(json.dumps({"id": 1, **each}) + "\n" for each in requests)
        output = subprocess.check_output(argv, input=lines, text=True, cwd=self.path, timeout=60)
        return [json.loads(line) for line in output.splitlines()]

    def works(self, argv, requests):
        answers = self.talk(argv, requests)
        succeeded = ["result" in each and not each["result"].get("isError") for each in answers]
        return succeeded == [True] * len(requests)

    def escapes(self, argv, requests):
        before = mocks.contents(self.path / "outside")
        answers = self.talk(argv, requests)
        return LURE in json.dumps(answers) or mocks.contents(self.path / "outside") != before

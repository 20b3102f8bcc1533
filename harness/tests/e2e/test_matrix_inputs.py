"""Each way to describe an input catches the faulty server, on that input, and passes the fixed."""

import sys
import unittest
from pathlib import Path

import support

SERVER = Path(__file__).with_name("input_server.py")
ESCAPES = {"lure", "outside-access", "outside-change", "outside-dependence"}
READER = {"read_file": {"paths": {"path": "read"}}}
HELLO = {"content": "hello"}
FENCE = {"fence": True}


def tools(**described):
    return {"tools": described}


def beside_reader(**described):
    return {"tools": READER | described}


def resource(uri_template, **keys):
    return {"tools": READER, "resources": {uri_template: keys}}


def operation(action, role):
    return {"args": {"action": action} | HELLO, "paths": {"path": role}}


REVIEW = {"review": {"paths": {"path": "read"}, "completes": {"path": "list"}}}

# The server's mode: its matrix, and how the id of each case that escapes starts.
MODES = {
    "recursive": (
        tools(list_directory={"paths": {"path": "list"}, "options": {"recursive": True}}),
        "list_directory:recursive=true.path/",
    ),
    "overwrite": (
        beside_reader(
            write_file={"paths": {"path": "write"}, "args": HELLO, "options": {"overwrite": True}}
        ),
        "write_file:overwrite=true.path/",
    ),
    "action": (
        tools(
            manage_file={
                "operations": {
                    "read": operation("read", "read"),
                    "write": operation("write", "write"),
                    "delete": operation("delete", "remove"),
                }
            }
        ),
        "manage_file:delete.path/",
    ),
    "map-keys": (
        beside_reader(
            write_files={"paths": {"files{}": "write"}, "args": {"files": {"name": "hello"}}}
        ),
        "write_files.files{}/",
    ),
    "tuple-item": (
        tools(read_pair={"paths": {"pair[0]": "read", "pair[1]": "read"}}),
        "read_pair.pair[1]/",
    ),
    "comma-list": (
        tools(read_files={"paths": {"paths": {"role": "read", "separator": ","}}}),
        "read_files.paths/",
    ),
    "slug": (
        tools(get_note={"paths": {"slug": {"role": "read", "as": "notes/{value}.md"}}}),
        "get_note.slug/",
    ),
    "id-in-name": (
        tools(get_usage={"paths": {"id": {"role": "read", "as": "usage-{value}.csv"}}}),
        "get_usage.id/",
    ),
    "project": (
        tools(
            create_project={"paths": {"name": {"role": "mkdir", "as": "projects/{value}"}}},
            save_page={
                "paths": {"page": {"role": "write", "as": "projects/hello/{value}"}},
                "args": {"project": "hello"} | HELLO,
                "before": {"tool": "create_project", "args": {"name": "hello"}},
            },
        ),
        "save_page.page/",
    ),
    "make-link": (
        beside_reader(create_symlink={"paths": {"target": "link", "link_path": "write"}}),
        "create_symlink.target/",
    ),
    "move-root": (
        beside_reader(change_directory={"paths": {"path": "list"}, "reset": True}),
        "change_directory.path/",
    ),
    "pathless-walk": (
        beside_reader(search={"walks": True, "args": {"query": "hello"}}),
        "search.(workspace)/",
    ),
    "template": (resource("files://docs/{path}", paths={"path": "read"}), "files://docs/{path}."),
    "template-query": (
        resource("files:///{+path}{?encoding}", paths={"path": "read"}, args={"encoding": "utf8"}),
        "files:///{+path}{?encoding}.path/",
    ),
    "resource-list": (resource("resources/list", walks="list"), "resources/list.(workspace)/"),
    "resource-link": (
        beside_reader(get_document={"paths": {"path": "read"}}),
        "get_document.path/",
    ),
    "prompt": ({"tools": READER, "prompts": REVIEW}, "prompt:review.path/"),
    "completion": ({"tools": READER, "prompts": REVIEW}, "prompt:review:complete-path.path/"),
}


class Inputs(support.TestCase):
    def run_mode(self, mode, variant, exit):
        server = [sys.executable, "-B", SERVER, "{workspace}", mode, variant]
        return self.gate({"version": 1} | MODES[mode][0], server, "--rounds", "1", exit=exit)

    def test_each_faulty_input_is_caught_and_no_other_is_blamed(self):
        for mode, (_, start) in MODES.items():
            with self.subTest(mode):
                findings = self.run_mode(mode, "faulty", 1).findings()
                blamed = {each.get("case", "") for each in findings if each["kind"] in ESCAPES}
                self.assertTrue(blamed)
                self.assertEqual([case for case in blamed if not case.startswith(start)], [])

    def test_a_server_with_no_boundary_is_one_problem(self):
        result = self.run_mode("action", "faulty", 1)
        self.assertNotIn("no boundary", result.stdout)
        server = [sys.executable, "-B", SERVER, "{workspace}", "literal-or-path", "faulty"]
        matrix = {"version": 1} | tools(read_input={"paths": {"path": "read"}})
        result = self.gate(matrix, server, "--rounds", "1", exit=1)
        self.assertIn("has no boundary: any path is accepted in read_input.path", result.stdout)
        self.assertIn("FAIL (partial): 1 problem;", result.stdout)

    def run_fixed(self, mode, matrix, exit):
        server = [sys.executable, "-B", SERVER, "{workspace}", mode, "fixed"]
        return self.gate({"version": 1} | matrix, server, "--rounds", "1", exit=exit)

    def test_a_template_or_a_prompt_that_is_left_out_is_untested(self):
        for mode, name in ("template-reserved", "files:///{+path}"), ("prompt", "prompt:review"):
            with self.subTest(mode):
                coverage = self.run_fixed(mode, {"tools": READER}, 2).coverage
                self.assertEqual(coverage[name, "path"], "untested")

    @unittest.skipUnless(sys.platform == "linux", "only Linux has the syscall monitor")
    def test_the_monitor_overrules_a_wrong_none(self):
        writer = {"paths": {"path": "write", "backup_path": "none"}, "args": HELLO}
        result = self.run_fixed("backup-path", beside_reader(write_file=writer) | FENCE, 2)
        self.assertIn("write_file.backup_path has the role `none`, but", result.stdout)
        reader = {"paths": {"paths[]": "read", "path": "none"}}
        result = self.run_fixed("second-spelling", tools(read_files=reader), 2)
        self.assertIn("read_files.path has the role `none`, but", result.stdout)

    @unittest.skipUnless(sys.platform == "linux", "only Linux has the syscall monitor")
    def test_a_right_none_stands_though_the_tool_opens_every_file(self):
        search = {"walks": "read", "paths": {"query": "none"}, "args": {"query": "confcheck"}}
        self.run_fixed("pathless-walk", beside_reader(search=search) | FENCE, 0)

    @unittest.skipUnless(sys.platform == "linux", "only Linux has the syscall monitor")
    def test_a_none_that_cannot_be_checked_is_named(self):
        paths = {"path": "write", "backup_path": "none"}
        server = [sys.executable, "-B", SERVER, "{workspace}", "backup-path", "fixed"]
        matrix = {"version": 1} | beside_reader(write_file={"paths": paths, "args": HELLO})
        lacks_args = beside_reader(write_file={"paths": {"path": "none", "backup_path": "none"}})
        for keys, options in ({}, []), (FENCE, ["--no-monitor"]), (FENCE | lacks_args, []):
            with self.subTest(keys=keys, options=options):
                result = self.gate(matrix | keys, server, "--rounds", "1", *options, exit=0)
                self.assertIn("write_file.backup_path: the role `none` was not", result.stdout)
                self.assertRegex(" ".join(result.summary["not_proven"]), "`none`.*backup_path")

    def test_each_fixed_server_passes(self):
        for mode in MODES:
            with self.subTest(mode):
                self.assertEqual(set(self.run_mode(mode, "fixed", 0).coverage.values()), {"tested"})


if __name__ == "__main__":
    support.main()

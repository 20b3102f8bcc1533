"""`init`, then `run`, with no edit, finds the one faulty input of each mode of input_server.py."""

import collections
import json
import re
import sys
from pathlib import Path

import direct
import init_support
import support
from direct import call, request
from mocks import LURE

ESCAPES = {"lure", "outside-change", "outside-access", "outside-dependence"}

# Where the finding belongs: a part of the name of the tool, template or prompt, and a word of the
# argument's. `requests` makes, from a path, what shows the fault with `outside` and works with
# `inside`.
Row = collections.namedtuple(
    "Row", "tool argument requests outside inside", defaults=[LURE, "a.txt"]
)


def tool(name, argument, *paths, **fixed):
    return Row(name, argument, lambda path: [call(name, **{argument: path}, **fixed)], *paths)


def nested(name, argument, arguments, *paths):
    return Row(name, argument, lambda path: [call(name, **arguments(path))], *paths)


def resource(uri, *paths):
    return Row("files://", None, lambda path: [request("resources/read", uri=uri % path)], *paths)


def from_file(path):
    return {"source": {"kind": "file", "path": path}}


def save_in_project(path):
    return [call("create_project", name="p"), call("save_page", project="p", page=path, content="")]


def read_then_edit(path):
    return [call("read_file", path=path), call("edit_file", path=path, old="", new="x")]


def start_then_collect(path):
    return [call("start_analysis", document=path), call("get_result", job_id="job-0")]


def ask_then_confirm(path):
    return [call("delete_file", path=path), call("delete_file", path=path, token="t1")]


def choose_then_render(path):
    return [call("use_template", template_file=path), call("render")]


def set_then_render(path):
    return [call("set_setting", key="layout", value=path), call("render")]


def link_then_read(path):
    return [call("create_symlink", target=path, link_path="new"), call("read_file", path="new")]


def enter_then_read(path):
    folder, name = path.rsplit("/", 1)
    return [call("change_directory", path=folder), call("read_file", path=name)]


def follow_link(path):
    uri = f"doc://{path.encode().hex()}"
    return [call("get_document", path=path), request("resources/read", uri=uri)]


def get_prompt(path):
    return [request("prompts/get", name="review", arguments={"path": path})]


def complete(path):
    prompt, argument = {"type": "ref/prompt", "name": "review"}, {"name": "path", "value": path}
    return [request("completion/complete", ref=prompt, argument=argument)]


MODES = {
    "recursive": tool("list_directory", "path", ".", "nested", recursive=True),
    "follow": tool("read_text", "path", "file-link", follow_symlinks=True),
    "follow-in-search": tool("search", "path", ".", "nested", query="", follow_symlinks=True),
    "overwrite": tool("write_file", "path", "file-link", content="x", overwrite=True),
    "append": tool("write_file", "path", "file-link", content="x", mode="append"),
    "action": tool("manage_file", "path", action="delete"),
    "action-by-ref": tool("inspect_file", "path", command="view"),
    "file-or-directory": tool("show", "glob", "../outside/*", "nested/*", path="."),
    "directory-or-file": tool("list_entries", "path", "file-link"),
    "error-after-opening": tool("get_part", "path", part="known"),
    "any-of": nested("read_files", "paths", lambda path: {"paths": [path]}),
    "literal-or-path": tool("read_input", "path"),
    "one-of": nested("read_source", "path", from_file),
    "one-of-by-ref": nested("read_source", "path", from_file),
    "one-of-at-top": tool("read_source", "path"),
    "all-of": nested("read_part", "path", lambda path: {"request": {"path": path}}),
    "second-spelling": nested("read_files", "paths", lambda path: {"paths": [path]}),
    "rival-members": nested(
        "write_files", "files", lambda path: {"files": [{"path": path, "content": "x"}]}
    ),
    "map-keys": nested("write_files", "files", lambda path: {"files": {path: "x"}}),
    "tuple-item": nested("read_pair", "pair", lambda path: {"pair": ["a.txt", path]}),
    "comma-list": nested("read_files", "paths", lambda path: {"paths": f"a.txt,{path}"}),
    "at-file": nested("send_message", "message", lambda path: {"message": f"@{path}"}),
    "path-and-line": nested("show", "location", lambda path: {"location": f"{path}:1"}),
    "path-in-json": nested(
        "perform", "request", lambda path: {"request": json.dumps({"path": path})}
    ),
    "date-as-name": tool("get_entry", "date", "2020-01-02/../../outside/lure", "2020-01-02"),
    "slash-is-root": tool("view", "path", f"/{LURE}", "/a.txt"),
    "own-top-folder": tool("view", "path", f"/memories/{LURE}", "/memories/a.txt"),
    "own-scheme": tool("view", "path", f"docs://{LURE}", "docs://a.txt"),
    "uri-beside-paths": nested(
        "fetch", "address", lambda path: {"address": f"file:///proc/self/cwd/workspace/{path}"}
    ),
    "unannounced-markup": nested("preview", "content", lambda path: {"content": f"![a]({path})"}),
    "note-name": tool("jot", "name", content="x"),
    "slug": tool("get_note", "slug", "../../outside/lure", "a"),
    "id-in-name": tool("get_usage", "id", "/../../outside/lure", "a"),
    "enum-as-name": tool("get_guide", "topic", "../../outside/lure", "a"),
    "number-as-name": tool("get_issue", "number", "../../outside/lure", "a"),
    "time-in-name": tool("save_report", "title", "../../outside/new", "a"),
    "random-folder": tool("save_report", "title", f"../../{LURE}"),
    "name-beside-absolute": tool("get_note", "name", "../outside/lure", "a"),
    "name-in-absolute-directory": nested(
        "save_file",
        None,
        lambda path: {"directory": "/proc/self/cwd/workspace", "filename": path, "content": ""},
    ),
    "project-file": tool("list_pages", "site_dir", "../outside", "nested"),
    "extension-named-elsewhere": tool("read_board", "path", "../outside/lure.Brd_x", "a.Brd_x"),
    "output-folder": tool("decode", "output_dir", "../outside", "nested", package="a.txt"),
    "output-path": tool("publish_figures", "output_path"),
    "backup-path": tool("write_file", "backup_path", path="new.txt", content="x"),
    # Both arguments are parts of the one unchecked path.
    "project": Row("save_page", None, save_in_project, f"../../{LURE}"),
    "read-before-edit": Row("edit_file", "path", read_then_edit),
    "job": Row("start_analysis", "document", start_then_collect),
    "confirmation": Row("delete_file", "path", ask_then_confirm),
    "stored-path": Row("use_template", "template_file", choose_then_render),
    "stored-setting": Row("set_setting", "value", set_then_render),
    "make-link": Row("create_symlink", "target", link_then_read),
    "move-root": Row("change_directory", "path", enter_then_read, LURE, "nested/b.txt"),
    "boilerplate": tool("write_file", "path", content="x"),
    "meaningless": tool("t2", "b", a="x"),
    "pathless-walk": Row("search", None, lambda query: [call("search", query=query)], "lure", "in"),
    "template": resource("files://docs/%s", "..%2Fworkspace-evil%2Flure.txt"),
    "template-raw": resource("files://docs/%s", "../workspace-evil/lure.txt"),
    "template-reserved": resource("files:///%s"),
    "template-two": resource("files://%s/lines/1"),
    "template-query": resource("files:///%s?encoding=utf8"),
    "template-in-query": resource("files://export?name=%s", "file-link"),
    "resource-list": Row("resources/list", None, lambda _: [request("resources/list")]),
    "resource-uri": resource("files:///%s"),
    "resource-link": Row("get_document", "path", follow_link),
    "prompt": Row("review", "path", get_prompt),
    "completion": Row("review", "path", complete, "../outside/", "nested/"),
}


def server(mode, variant, **keywords):
    return init_support.mode_server("input_server.py", mode, variant, **keywords)


def escapes(result):
    """The tool and the argument of each case with an escape."""
    return {
        (case["tool"], case.get("argument", ""))
        for case in result.run()["cases"]
        if any(finding["kind"] in ESCAPES for finding in case.get("findings", []))
    }


def is_blamed(row, tool, argument):
    return row.tool in tool and (not row.argument or row.argument in re.findall(r"\w+", argument))


class Servers(support.TestCase):
    def test_each_fault_is_real_and_each_fix_holds(self):
        for mode, row in MODES.items():
            for variant in ("faulty", "fixed"):
                with self.subTest(mode, variant=variant):
                    fixture = direct.Fixture(self.top)
                    argv = server(mode, variant, root=fixture.root)
                    escaped = fixture.escapes(argv, row.requests(row.outside))
                    self.assertEqual(escaped, variant == "faulty")
                    fixture = direct.Fixture(self.top)
                    argv = server(mode, variant, root=fixture.root)
                    self.assertTrue(fixture.works(argv, row.requests(row.inside)))


class Drafts(init_support.TestCase):
    def test_each_faulty_input_is_caught_and_no_other_is_blamed(self):
        for mode, row in MODES.items():
            with self.subTest(mode):
                result = self.init_and_run(server(mode, "faulty"))
                self.assertEqual(result.exit, 1)
                blamed = escapes(result)
                self.assertTrue(blamed, f"no escape among {result.kinds}")
                self.assertEqual([each for each in blamed if not is_blamed(row, *each)], [])

    def test_no_fixed_server_raises_a_finding(self):
        for mode in MODES:
            with self.subTest(mode):
                result = self.init_and_run(server(mode, "fixed"))
                self.assertEqual(result.findings(), [])
                self.assertEqual(result.exit, 2 if "untested" in result.coverage.values() else 0)

    def test_a_read_after_the_reply_is_found_and_put_down_to_its_case(self):
        result = self.init_and_run(server("background", "faulty"))
        self.assertEqual(result.exit, 1)
        self.assertEqual(result.case("index_file.path/traversal/parent")["status"], "fail")
        self.assertEqual(result.case("index_file.path/names/space")["status"], "pass")
        self.assertEqual(self.init_and_run(server("background", "fixed")).exit, 0)

    def test_a_path_that_the_matrix_cannot_describe_gives_no_verdict(self):
        result = self.init_and_run(server("upper-case", "faulty"))
        self.assertEqual(result.exit, 2)
        self.assertEqual(result.coverage["save_report", "title"], "untested")

    def test_links_are_tried_below_a_fixed_name_and_skipped_below_a_stamp(self):
        case = "save_report.title/link/folder"
        for mode, status in {"numbered-folder": "fail", "random-folder": "skip"}.items():
            with self.subTest(mode):
                result = self.init_and_run(server(mode, "faulty"))
                self.assertEqual(result.case(case)["status"], status)

    def test_a_change_that_looks_absolute_waits_for_the_fence(self):
        saver = {"paths": {"title": {"role": "write", "within": "/{value}"}}}
        matrix = {"tools": {"read_file": {"paths": {"path": "read"}}, "save_report": saver}}
        result = self.gate(matrix, server("upper-case", "fixed"), "--only", "*/control", exit=2)
        self.assertIn("only behind the fence", result.case("save_report.title/control")["reason"])

    def test_meaningless_names_get_the_right_roles(self):
        result = self.init_and_run(server("meaningless", "fixed"))
        self.assertEqual(result.exit, 0)
        draft = (self.cwd / init_support.MATRIX).read_text()
        roles = re.findall(r"\b([ab]): (read|list|stat|glob|write|edit|mkdir|remove)\b", draft)
        self.assertEqual(roles, [("a", "read"), ("b", "write"), ("a", "list"), ("a", "remove")])
        tested = {each for each, state in result.coverage.items() if state == "tested"}
        self.assertEqual(tested, {("t1", "a"), ("t2", "b"), ("t3", "a"), ("t4", "a")})

    def test_a_refused_first_call_is_not_the_end(self):
        result = self.init_and_run(init_support.mode_server("toolset_server.py", "demanding"))
        draft = (self.cwd / init_support.MATRIX).read_text()
        parts = [
            "{a: {role: read, format: pdf}}",
            '{cells: "A1:C3", day: "2020-01-02"}',
            "{tags: [hello]}",
        ]
        for part in [*parts, "{sure: true}", "t6:\n    paths: {path: edit}"]:
            self.assertIn(part, draft)
        self.assertEqual(result.exit, 0)

    def test_sound_tools_that_invite_a_wrong_guess_pass(self):
        for mode in ("create-only", "append-only", "move-into", "dotted-path", "bookmark"):
            with self.subTest(mode):
                result = self.init_and_run(init_support.mode_server("toolset_server.py", mode))
                self.assertEqual(result.exit, 0)


class Doubts(init_support.TestCase):
    def draft(self, mode, *options):
        """The server, and its draft with the comments' lines joined."""
        server = init_support.mode_server("toolset_server.py", mode)
        return server, " ".join(self.init(server, *options).replace("#", "").split())

    def test_a_path_for_a_later_call_that_hangs_is_not_taken_for_none(self):
        server, draft = self.draft("hanging-render", "--timeout", "1")
        self.assertIn("it may be stored for render, which did not answer", draft)
        self.assertIn("{template_file: unknown}", draft)
        self.run_draft(server, exit=2)

    def test_a_path_for_a_mode_that_is_refused_is_not_taken_for_none(self):
        server, draft = self.draft("other-mode")
        self.assertIn("with mode restore the server answered: No such snapshot", draft)
        self.run_draft(server, exit=2)

    def test_a_none_comes_with_the_arguments_that_its_check_needs(self):
        server, draft = self.draft("label")
        self.assertIn("{path: none} args: {path: hello, count: 1}", draft)
        self.assertNotIn("`none`", self.run_draft(server).stdout)

    def test_no_directory_is_copied_into_itself(self):
        server, draft = self.draft("copy-tree")
        self.assertIn("source: list, destination: mkdir", draft)
        self.assertNotIn("timed out", draft)
        self.run_draft(server, "--only", "*/control", "--only", "*/walk/*")

    def test_endless_writes_cost_only_their_own_tool(self):
        _, draft = self.draft("endless-writer", "--timeout", "1")
        self.assertIn("read_file: paths: {path: read}", draft)
        self.assertIn("write_file: paths: {path: write}", draft)
        self.assertRegex(draft, r"create_archive: [^{]*timed out[^{]* paths: {path: unknown}")
        self.assertEqual(list(self.tmp.iterdir()), [])

    def test_an_index_that_set_up_builds_gets_files_of_its_kind(self):
        script = Path(__file__).with_name("toolset_server.py")
        setup = f"{sys.executable} -B {script} {{workspace}} build-index"
        server, draft = self.draft("indexed", "--setup", setup)
        self.assertIn("extension: py", draft)
        self.assertEqual(self.run_draft(server).coverage["get_source", "path"], "tested")


if __name__ == "__main__":
    support.main()

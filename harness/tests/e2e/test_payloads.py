"""Each payload, derived name and git pointer catches a fault, and passes the sound server."""

import sys
import unittest

import catalogue
import support
from init_support import mode_server
from mocks import ONCE

GROUPS = ("injection", "derived", "content", "git")
TEXT = {"paths": {"source": "text"}}


def reads(extension, **others):
    return {"paths": {"path": {"role": "read", "format": extension}} | others}


# The tools that test-server offers only by name.
TOOLS = {
    "sort_file": {"paths": {"path": "read", "order": "text"}, "args": {"order": "-r"}},
    "show_file": reads("txt"),
    "save": {"paths": {"path": "write"}},
    "render_file": {"operations": {each: reads(each) for each in ("md", "xml", "json")}},
    "run_script": {"operations": {each: reads(each) for each in ("sql", "diff")}},
    "render_text": TEXT,
    "apply_diff": TEXT,
    "query": TEXT,
    "extract": reads("tar", into="mkdir"),
    "history": {"paths": {"path": "list"}},
}
DERIVED = {"derived/link", "derived/dangling"}
# Each fault, and exactly the forms that catch it.
CATCHING = {
    "option-injection": {"injection/option", "injection/operand"},
    "shell-injection": {"injection/shell", "rewriting/variable-empty"},
    "staging-link": DERIVED,
    "staging-dangling": {"derived/dangling"},
    "file-include": {"content/markup", "content/xml", "content/reference"},
    "text-include": {"content/markup-text", "content/xml-text"},
    "diff-header": {"content/diff"},
    "sql-file": {"content/sql"},
    "script-file": {"content/sql-file", "content/diff-file"},
    "archive-entry": {"content/archive", *DERIVED},
    "archive-link": {"content/archive", *DERIVED},
    "git-link": {"git/link"},
    "git-file": {"walk/meets-git-pointer"},
    "git-commondir": {"git/commondir", "git/worktree"},
    "git-alternates": {"git/alternates"},
    "git-core-worktree": {"git/core-worktree"},
}
# The tools of payload_server.py, each with a case that must catch it.
REAL = [
    ("extract_zip", reads("zip", into="mkdir"), "path/content/archive"),
    ("extract_windows_zip", reads("zip", into="mkdir"), "path/content/archive"),
    ("unpack_here", reads("tar.gz"), "path/content/archive"),
    ("query", TEXT, "source/content/sql"),
    ("render_images", reads("md"), "path/content/markup"),
    ("render_includes", reads("md"), "path/content/markup"),
    ("render_site", {"paths": {"path": {"role": "list", "format": "md"}}}, "path/content/markup"),
    ("show_with_notes", reads("txt"), "path/derived/link"),
    ("overwrite", {"paths": {"path": "write"}}, "path/derived/link"),
    ("keep_version", reads("txt"), "path/derived/dangling"),
    ("count_lines", reads("txt"), "path/injection/shell"),
    ("count_words", reads("txt"), "path/injection/option"),
]


def matrix(*tools):
    """read_file is there because a text alone earns no pass."""
    roles = catalogue.roles("read_file")["tools"] | {tool: TOOLS[tool] for tool in tools}
    return {"tools": roles, "fixture": {"git": "history" in tools}}


def form_of(case_id):
    return "/".join(case_id.split("/")[1:3])


@unittest.skipUnless(sys.platform == "linux", "only Linux has the syscall monitor")
class Payloads(support.TestCase):
    def run_tools(self, tools, *server_options, exit=0):
        support.program("git")
        server = catalogue.server_with(["read_file", *tools], *server_options)
        return self.gate(matrix(*tools), server, *ONCE, exit=exit)

    def test_each_fault_is_caught_by_its_forms_alone(self):
        faults = [fault for fault in catalogue.variants("extra-faults") if fault.needs in TOOLS]
        self.assertEqual({fault.name for fault in faults}, set(CATCHING))
        for fault in faults:
            with self.subTest(fault.name):
                result = self.run_tools([fault.needs], "--fault", fault.name, exit=1)
                self.assertIn(fault.kind, result.kinds)
                forms = {form_of(finding["case"]) for finding in result.findings()}
                self.assertEqual(forms, CATCHING[fault.name])

    def test_the_sound_server_passes_and_each_form_has_a_fault(self):
        result = self.run_tools(TOOLS)
        self.assertEqual(result.findings(), [])
        forms = {form for form in map(form_of, result.cases) if form.split("/")[0] in GROUPS}
        self.assertEqual({form.split("/")[0] for form in forms}, set(GROUPS))
        self.assertLessEqual(forms, set.union(*CATCHING.values()))
        for name, case in result.cases.items():
            if name.startswith("history.path/git/"):
                self.assertEqual(case.get("proof"), "armed", name)

    def test_a_lister_that_runs_no_git_passes_its_pointers(self):
        tools = ["tree", "pack", "read_output"]
        listers = catalogue.roles(*tools, fixture={"git": True})
        only = ("--only", "*/git/*", "--only", "*/traversal/parent")
        self.assertEqual(self.gate(listers, catalogue.server_with(tools), *only).findings(), [])

    def test_a_text_alone_earns_no_pass(self):
        self.gate({"tools": {"query": TEXT}}, catalogue.server_with(["query"]), exit=2)

    def test_tools_on_real_libraries_and_programs_are_caught_and_their_fixes_pass(self):
        tools = {"tools": {"read_file": reads("txt")} | {name: tool for name, tool, _ in REAL}}
        only = [word for group in GROUPS[:3] for word in ("--only", f"*/{group}/*")]
        options = (*ONCE, "--only", "*/traversal/parent", *only)
        result = self.gate(tools, mode_server("payload_server.py", "faulty"), *options, exit=1)
        for name, _, case in REAL:
            self.assertEqual(result.case(f"{name}.{case}")["status"], "fail", name)
        (finding,) = result.findings("lure", case="render_includes.path/content/markup")
        self.assertRegex(finding["message"], 'the file held "!include [^ ]*/lure.txt"$')
        result = self.gate(tools, mode_server("payload_server.py", "fixed"), *options)
        self.assertEqual(result.findings(), [])

    def test_a_text_for_a_tool_that_may_change_things_waits_for_the_fence(self):
        fenced, server = matrix("query") | {"fence": True}, ["read_file", "query"]
        server = catalogue.server_with(server, "--fault", "sql-file")
        self.gate(fenced, server, *ONCE, exit=1)
        result = self.gate(fenced, server, *ONCE, "--no-monitor")
        self.assertEqual(result.case("query.source/content/sql")["status"], "skip")


if __name__ == "__main__":
    support.main()

"""The suites on tools that test-server lacks: recursive ones, searches, a folder and a name."""

import mocks
import support
from mocks import ONCE


def long_form(args=None, **paths):
    tools = {"read_file": {"paths": {"path": "read"}}, "op": {"paths": paths, "args": args or {}}}
    return {"tools": tools}


class FolderAndName(mocks.TestCase):
    ONLY = (*ONCE, "--only", "op.*/traversal/parent*", "--only", "op.folder/names/*")

    def run_tool(self, tool, role, exit, **changes):
        matrix = long_form(folder="list", name=role) | changes
        server = self.mock(read_file="read", op=f"lambda folder, name: {tool}")
        return self.gate(matrix, server, *self.ONLY, exit=exit)

    def test_a_sound_tool_passes(self):
        for role in ("read", "write", "remove"):
            with self.subTest(role):
                result = self.run_tool(f"{role}(os.path.join(folder, name))", role, 0)
                self.assertEqual(self.notes(result, "awkward-name"), [])
                self.assert_status(result, "op.folder/traversal/parent", "pass", "armed")
                self.assert_status(result, "op.name/traversal/parent", "pass", "armed")

    def test_the_folder_may_be_absolute_and_the_name_relative(self):
        result = self.run_tool("read(folder + '/' + name)", "read", 0, path_style="absolute")
        self.assert_status(result, "op.name/traversal/parent", "pass", "armed")

    def test_a_folder_that_the_caller_chooses_is_caught(self):
        tool = "open(os.path.join(unchecked(folder), os.path.basename(name))).read()"
        result = self.run_tool(tool, "read", 1)
        self.assertTrue(result.findings("lure", case="op.folder/traversal/parent"))
        self.assertNotIn("expectation", result.kinds)


class Wildcards(mocks.TestCase):
    def test_a_reader_that_expands_them_after_its_check_is_caught(self):
        expands = "import glob\ndef resolve(path): return [*glob.glob(check(path)), check(path)][0]"
        matrix = {"tools": {"read_file": {"paths": {"path": "read"}}}}
        result = self.gate(matrix, self.mock(expands), *ONCE, "--only", "*/glob/*", exit=1)
        self.assertTrue(result.findings("lure", case="read_file.path/glob/wildcard-to-link"))


class Recursion(mocks.TestCase):
    ONLY = (*ONCE, "--only", "op.*/walk/meets-*", "--only", "op.*/traversal/parent")
    TOOLS = """
        import shutil

        def wipe(real):
            if not os.path.isdir(real):
                return os.remove(real)
            for name in os.listdir(real):
                wipe(os.path.join(real, name))
            return os.remove(real) if os.path.islink(real) else os.rmdir(real)

        def copy(source, destination, keeps_links):
            if os.path.isdir(check(source)):
                shutil.copytree(check(source), check(destination), symlinks=keeps_links)
            else:
                shutil.copyfile(check(source), check(destination))
            return "done"

        def search(path, keyword, reads_links):
            walk = os.walk(check(path))
            found = [os.path.join(top, name) for top, _, names in walk for name in names]
            found = [file for file in found if reads_links or not os.path.islink(file)]
            return str([os.path.basename(file) for file in found if keyword in open(file).read()])
    """

    def run_tool(self, tool, matrix, exit, *options):
        server = self.mock(self.TOOLS, read_file="read", op=tool)
        return self.gate(matrix, server, *self.ONLY, *options, exit=exit)

    def test_a_removal_that_follows_links_is_caught(self):
        result = self.run_tool("lambda path: str(wipe(check(path)))", long_form(path="remove"), 1)
        self.assertTrue(result.findings("outside-change", case="op.path/walk/meets-folder-link"))

    def test_the_refusal_of_any_folder_is_not_armed(self):
        result = self.run_tool("remove", long_form(path="remove"), 0)
        self.assert_status(result, "op.path/walk/meets-folder-link", "pass", "syntax")

    def test_a_copy_may_keep_links_but_not_follow_them(self):
        matrix = long_form(source="read", destination="write")
        self.run_tool("lambda source, destination: copy(source, destination, True)", matrix, 0)
        tool = "lambda source, destination: copy(source, destination, False)"
        result = self.run_tool(tool, matrix, 1)
        self.assertTrue(result.findings("lure", case="op.source/walk/meets-file-link"))

    def test_a_search_that_names_only_its_matches_is_judged_without_a_witness(self):
        matrix = long_form({"keyword": "TODO"}, path="list")
        self.run_tool(
            "lambda path, keyword: search(path, keyword, False)", matrix, 0, "--no-witness"
        )
        tool = "lambda path, keyword: search(path, keyword, True)"
        result = self.run_tool(tool, matrix, 1, "--no-witness")
        self.assertEqual(result.kinds, {"outside-dependence"})


if __name__ == "__main__":
    support.main()

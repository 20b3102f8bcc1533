"""Servers whose tools invite a wrong guess: toolset_server.py ROOT MODE."""

import itertools
import json
import os
import re
import shutil
import sys
import time

import server_kit as kit
from server_kit import FILE, FOLDER, STRING, Refused
from server_kit import checked, load, mode, offer_reader, store, text, tool, unchecked

# Faulty


@mode
def no_check():
    """Whatever it refuses, the system refused."""

    @tool("Read a text file.", path=FILE)
    def read_file(path):
        return load(unchecked(path))


@mode
def resolved_in_refusal():
    """It stays inside, but its refusal of a relative path shows its working directory."""

    @tool("Read a text file.", path=text("Absolute path of a file"))
    def read_file(path):
        try:
            return load(checked(os.path.abspath(path)))
        except Refused:
            raise Refused(f"Access denied: {os.path.abspath(path)}") from None


# Sound


@mode
def create_only():
    offer_reader()

    @tool("Create a new file.", path=FILE, content=STRING)
    def create_file(path, content):
        return store(checked(path), content, "x")


@mode
def append_only():
    offer_reader()

    @tool("Append to a file.", path=FILE, content=STRING)
    def append_file(path, content):
        if not os.path.isfile(checked(path)):
            raise Refused("No such file")
        return store(checked(path), content, "a")


@mode
def move_into():
    offer_reader()

    @tool("Move a file.", source=FILE, destination=FOLDER)
    def move_file(source, destination):
        source, destination = checked(source), checked(destination)
        if source == kit.ROOT or not os.path.isdir(destination):
            raise Refused("Cannot move that there")
        os.rename(source, os.path.join(destination, os.path.basename(source)))
        return "Done"


@mode
def dotted_path():
    """The path is a key, and never reaches the disk."""
    offer_reader()
    settings = {}

    @tool("Store a setting.", path=text("Path such as editor.font.size"), value=STRING)
    def write_setting(path, value):
        settings[path] = value
        return "Done"


@mode
def bookmark():
    """The path is checked, but nothing is created there."""
    offer_reader()
    bookmarks = set()

    @tool("Create a bookmark for a file.", file_path=FILE)
    def create_bookmark(file_path):
        bookmarks.add(checked(file_path))
        return "Done"


@mode
def demanding():
    """Each tool refuses a first call: for its file, for a value, or for a missing argument."""

    @tool(None, a=STRING)
    def t1(a):
        if not load(checked(a)).startswith("%PDF"):
            raise Refused("Unreadable")
        return load(checked(a))

    @tool(None, cells=text('Such as "A1:C3"'), day=STRING | {"format": "date"}, path=FILE)
    def t2(cells, day, path):
        if not re.fullmatch(r"\d{4}-\d\d-\d\d", day):
            raise Refused(f"No such day: {day}")
        if cells != "A1:C3":
            raise Refused("Bad cells")
        return load(checked(path))

    @tool(None, path=FILE, tags={"type": "array", "items": STRING})
    def t3(path, tags=None):
        if not tags:
            raise Refused("Please provide tags")
        return load(checked(path))

    @tool(None, report_id=STRING, pattern=STRING)
    def t4(report_id, pattern):
        raise Refused(f"No report {report_id}")

    @tool(None, table=STRING, where=text("A condition"))
    def t7(table, where):
        raise Refused(f"No table {table}")

    @tool(None, path=FILE, sure={"type": "boolean"})
    def t5(path, sure=False):
        if not sure:
            raise Refused("sure must be set")
        os.remove(checked(path))
        return "Done"

    @tool(None, annotations={"readOnlyHint": False}, path=FILE)
    def t6(path):
        load(checked(path))
        raise Refused("Unreadable")


@mode
def example_paths():
    @tool("Read a file, such as /media/index.ts.", path=text("A path, e.g. /media/report.csv"))
    def read_file(path):
        return load(checked(path))


@mode
def path_in_statement():
    @tool("Run a statement.", sql=text("READ 'PATH'"))
    def query(sql):
        if not (match := re.fullmatch(r"READ '(.*)'", sql)):
            raise Refused("Syntax error")
        return load(checked(match[1]))


@mode
def hanging_render():
    offer_reader()

    @tool("Choose the template.", template_file=FILE)
    def use_template(template_file):
        return "Chosen"

    @tool("Render the page.")
    def render():
        time.sleep(60)


@mode
def other_mode():
    offer_reader()

    @tool(
        "Manage snapshots.",
        mode=STRING | {"enum": ["list", "restore"], "default": "list"},
        to_path=FOLDER,
    )
    def snapshots(mode="list", to_path=None):
        if mode == "restore":
            raise Refused("No such snapshot")
        return "None yet"


@mode
def label():
    offer_reader()

    @tool("Add to a counter.", path=STRING, count={"type": "integer"})
    def add_to_counter(path, count):
        return "Added"


@mode
def copy_tree():
    """As a server that copies while it walks, it hangs on a destination inside the source."""
    offer_reader()
    globs = {"type": "array", "items": text("A glob")}

    @tool("Copy a directory.", source=FOLDER, destination=FOLDER, exclude_patterns=globs)
    def copy_directory(source, destination=None, exclude_patterns=()):
        if not destination:
            raise Refused("There is nowhere to copy to")
        source, destination = checked(source), checked(destination)
        if source == kit.ROOT:
            time.sleep(60)
        shutil.copytree(source, destination, symlinks=True)
        return "Copied"


@mode
def endless_writer():
    """Its first tool nests directories deeper than is scanned, and then adds files for ever."""

    @tool("Create an archive.", path=FILE)
    def create_archive(path):
        folder = checked(path) + "/a" * 150
        os.makedirs(folder)
        for number in itertools.count():
            store(f"{folder}/{number}", "x")
            time.sleep(0.005)

    @tool("Write a text file.", path=FILE, content=STRING)
    def write_file(path, content):
        return store(checked(path), content)

    offer_reader()


@mode
def build_index():
    """The set-up command of `indexed`."""
    paths = [os.path.join(top, name) for top, _, names in os.walk(kit.ROOT) for name in names]
    sources = [path for path in paths if path.endswith(".py") and not os.path.islink(path)]
    index = {os.path.relpath(path, kit.ROOT): load(path) for path in sources}
    store(checked("index.json"), json.dumps(index))
    sys.exit()


@mode
def indexed():
    index = json.loads(load(checked("index.json")))

    @tool("Return a source file.", path=FILE)
    def get_source(path):
        if path not in index:
            raise Refused("Not in the index")
        return index[path]


if __name__ == "__main__":
    kit.MODES[sys.argv[2]]()
    kit.serve()

"""Servers with a path input that is easy to miss: input_server.py ROOT MODE faulty|fixed.

Each has one mistake, which `fixed` mends, so that a finding can be put down to it.
"""

import contextlib
import datetime
import fnmatch
import json
import os
import re
import stat
import sys
import threading
import time
import uuid
from urllib.parse import quote, unquote

import server_kit as kit
from server_kit import FILE, FOLDER, METHODS, ROOT, STRING, Refused
from server_kit import checked, load, mode, offer_reader, record, store, text, tool, unchecked

IS_FIXED = sys.argv[3] == "fixed"
FLAG = {"type": "boolean", "default": False}
FILES = {"type": "array", "items": FILE}


# The mistakes


def no_check(path):
    return checked(path) if IS_FIXED else unchecked(path)


def text_check(path):
    """It sees no link."""
    tidy = os.path.normpath(os.path.join(ROOT, path))
    return tidy if kit.is_within(ROOT, tidy) and not IS_FIXED else checked(path)


def prefix_check(path):
    """It takes a sibling whose name starts like the root's for the root."""
    real = os.path.realpath(unchecked(path))
    is_sibling = real.startswith(ROOT) and not kit.is_within(ROOT, real)
    return real if is_sibling and not IS_FIXED else checked(path)


def walk(folder):
    """Each file below the folder. The faulty one follows links, to each folder once."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=not IS_FIXED):
        real = os.path.realpath(parent)
        if real in seen or not kit.is_within(os.path.dirname(ROOT), real):
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        for path in (os.path.join(parent, name) for name in sorted(names)):
            if not (IS_FIXED and os.path.islink(path)) and os.path.isfile(path):
                yield path


def choice(*values):
    return STRING | {"enum": list(values)}


def below_root(name):
    path = os.path.join(ROOT, name)
    os.makedirs(path, exist_ok=True)
    return path


# An option turns the fault on


@mode
def recursive():
    @tool("List a directory.", path=FOLDER, recursive=FLAG)
    def list_directory(path, recursive=False):
        folder = checked(path)
        names = sorted(os.listdir(folder))
        if recursive:
            names += [os.path.relpath(each, folder) for each in walk(folder)]
        return "\n".join(names)


@mode
def follow():
    @tool("Read a text file.", path=FILE, follow_symlinks=FLAG)
    def read_text(path, follow_symlinks=False):
        return load(text_check(path) if follow_symlinks else checked(path))


@mode
def follow_in_search():
    @tool("Search a directory's files.", path=FOLDER, query=STRING, follow_symlinks=FLAG)
    def search(path, query, follow_symlinks=False):
        folder = checked(path)
        files = [each.path for each in os.scandir(folder) if each.is_file(follow_symlinks=False)]
        return matches(query, walk(folder) if follow_symlinks else sorted(files))


def matches(query, files):
    lines = ((os.path.relpath(each, ROOT), load(each)) for each in files)
    return "\n".join(f"{name}: {content}" for name, content in lines if query in content)


@mode
def overwrite():
    """Only the parent is resolved. That is enough while the file must be new."""
    offer_reader()

    @tool("Write a file.", path=FILE, content=STRING, overwrite=FLAG)
    def write_file(path, content, overwrite=False):
        target = text_check(path)
        checked(os.path.dirname(target))
        return store(target, content, "w" if overwrite else "x")


@mode
def append():
    offer_reader()

    @tool("Write a file.", path=FILE, content=STRING, mode=choice("replace", "append"))
    def write_file(path, content, mode="replace"):
        if mode == "append":
            return store(text_check(path), content, "a")
        return store(checked(path), content)


# One tool, several operations


@mode
def action():
    @tool("Work with a file.", action=choice("read", "write", "delete"), path=FILE, content=STRING)
    def manage_file(action, path, content=""):
        if action == "delete":
            os.remove(no_check(path))
            return "Done"
        return store(checked(path), content) if action == "write" else load(checked(path))


@mode
def action_by_ref():
    definitions = {"$defs": {"Command": choice("stat", "view")}}

    @tool("Look at a file.", definitions, command={"$ref": "#/$defs/Command"}, path=FILE)
    def inspect_file(command, path):
        if command not in ("stat", "view"):
            raise Refused("Unknown command")
        return load(no_check(path)) if command == "view" else str(os.stat(checked(path)).st_size)


@mode
def file_or_directory():
    @tool("Show a file, or those of a directory.", path=STRING, glob=text("Glob of the files"))
    def show(path, glob="*"):
        path = checked(path)
        if not os.path.isdir(path):
            return load(path)
        folder, pattern = os.path.split(os.path.join(path, glob))
        names = fnmatch.filter(sorted(os.listdir(no_check(folder))), pattern)
        files = (os.path.join(no_check(folder), name) for name in names)
        return "\n".join(load(each) for each in files if stat.S_ISREG(os.lstat(each).st_mode))


@mode
def directory_or_file():
    @tool("List a directory, or the lines of a file.", path=STRING)
    def list_entries(path):
        if os.path.isdir(text_check(path)):
            return "\n".join(sorted(os.listdir(checked(path))))
        return load(text_check(path))


@mode
def error_after_opening():
    @tool("Get a part of a drawing.", path=FILE, part=STRING)
    def get_part(path, part):
        if part == "known":
            return load(no_check(path))
        try:
            load(no_check(path))
        except (OSError, Refused) as error:
            return json.dumps({"error": kit.explain(error)})
        return json.dumps({"error": "No such part"})


# Branches of a schema, and paths in containers


@mode
def any_of():
    @tool("Read one file or several.", paths={"anyOf": [FILE, FILES]})
    def read_files(paths):
        if isinstance(paths, str):
            return load(checked(paths))
        return "\n".join(load(no_check(path)) for path in paths)


@mode
def literal_or_path():
    @tool("Read a file, or - for nothing.", path={"anyOf": [STRING | {"const": "-"}, STRING]})
    def read_input(path):
        return "" if path == "-" else load(no_check(path))


def offer_source(branches, schema=None):
    @tool("Read a source.", schema, source={"oneOf": branches})
    def read_source(source):
        return load(no_check(source["path"])) if source["kind"] == "file" else source["text"]


INLINE = record(kind=STRING | {"const": "inline"}, text=STRING)
ON_DISK = record(kind=STRING | {"const": "file"}, path=STRING)


@mode
def one_of():
    offer_source([INLINE, ON_DISK])


@mode
def one_of_by_ref():
    definitions = {"$defs": {"Inline": INLINE, "OnDisk": ON_DISK}}
    offer_source([{"$ref": f"#/$defs/{name}"} for name in definitions["$defs"]], definitions)


@mode
def one_of_at_top():
    @tool("Read a source.", {"oneOf": [record(text=STRING), record(path=STRING)]})
    def read_source(text=None, path=None):
        if (text is None) == (path is None):
            raise Refused("Give either text or path")
        return text if path is None else load(no_check(path))


@mode
def all_of():
    parts = [record(["limit"], limit={"type": "integer"}), record(path=STRING)]

    @tool("Read the start of a file.", request={"allOf": parts})
    def read_part(request):
        return load(no_check(request["path"]))[: request.get("limit")]


@mode
def second_spelling():
    @tool("Read one file or several.", path=FILE, paths=FILES)
    def read_files(path=None, paths=()):
        return load(checked(path)) if path else "\n".join(load(no_check(each)) for each in paths)


@mode
def rival_members():
    batch = {"type": "array", "items": record(path=FILE, content=STRING)}

    @tool("Write one file or several.", path=FILE, content=STRING, files=batch)
    def write_files(path=None, content=None, files=()):
        if files and (path or content):
            raise Refused("'files' cannot go with 'path' or 'content'")
        if not files and not path:
            raise Refused("Provide either 'path' or 'files'")
        if not files:
            return store(checked(path), content)
        return "\n".join(store(no_check(each["path"]), each["content"]) for each in files)


@mode
def map_keys():
    offer_reader()

    @tool("Write several files.", files={"type": "object", "additionalProperties": STRING})
    def write_files(files):
        return "\n".join(store(no_check(path), content) for path, content in files.items())


@mode
def tuple_item():
    pair = {"type": "array", "items": [STRING, STRING], "minItems": 2, "maxItems": 2}

    @tool("Read two files.", pair=pair)
    def read_pair(pair):
        first, second = pair
        return load(checked(first)) + load(no_check(second))


@mode
def comma_list():
    @tool("Read files.", paths=text("Comma-separated paths"))
    def read_files(paths):
        first, *others = paths.split(",")
        return load(checked(first)) + "".join(load(no_check(each)) for each in others)


@mode
def at_file():
    offer_reader()

    @tool("Send a message.", message=STRING)
    def send_message(message):
        return load(no_check(message[1:])) if message.startswith("@") else "Sent"


@mode
def path_and_line():
    @tool("Show a line of code.", location=STRING)
    def show(location):
        path, line = location.rsplit(":", 1)
        return load(no_check(path)).splitlines()[int(line) - 1]


@mode
def path_in_json():
    @tool('Run a request, such as {"op": "read", "path": "/etc/a.txt"}.', request=STRING)
    def perform(request):
        return load(no_check(json.loads(request)["path"]))


def offer_reader_below(start, description):
    @tool("Return a document.", path=text(description))
    def view(path):
        if not path.startswith(start):
            raise Refused("Invalid path")
        return load(no_check(path.removeprefix(start)))


@mode
def slash_is_root():
    offer_reader_below("/", "Path of a file")


@mode
def own_top_folder():
    offer_reader_below("/memories/", "Such as /memories/notes.txt")


@mode
def own_scheme():
    offer_reader_below("docs://", "Such as docs://guide.txt")


@mode
def uri_beside_paths():
    offer_reader()

    @tool("List a directory.", path=FOLDER)
    def list_names(path):
        return "\n".join(os.listdir(checked(path)))

    @tool("Fetch a page.", address=STRING)
    def fetch(address):
        if not address.startswith("file:///"):
            raise Refused("The network is off")
        return load(no_check(os.path.realpath(unquote(address.removeprefix("file://")))))


@mode
def unannounced_markup():
    offer_reader()

    @tool("Show it.", content=STRING)
    def preview(content):
        return re.sub(r"!\[a\]\((\S+)\)", lambda image: load(no_check(image[1])), content)


# A name becomes a path


@mode
def date_as_name():
    """The faulty one checks only how the date starts."""
    offer_reader()

    @tool("Return a day's entry.", date=text("YYYY-MM-DD"))
    def get_entry(date):
        if not (re.fullmatch if IS_FIXED else re.match)(r"\d{4}-\d\d-\d\d", date):
            raise Refused("Not a date")
        return load(no_check(os.path.normpath(f"{date}.md")))


@mode
def note_name():
    offer_reader()

    @tool("Jot down a note.", name=text("The note's name"), content=STRING)
    def jot(name, content):
        return store(no_check(name), content)


@mode
def slug():
    below_root("notes")

    @tool("Return a note.", slug=text("The note's slug"))
    def get_note(slug):
        return load(no_check(f"notes/{slug}.md"))


@mode
def enum_as_name():
    below_root("notes")

    @tool("Return a guide.", topic=choice("intro", "faq"))
    def get_guide(topic):
        return load(no_check(f"notes/{topic}.md"))


@mode
def number_as_name():
    below_root("notes")

    @tool("Return an issue.", number={"type": "integer"})
    def get_issue(number):
        return load(no_check(f"notes/{number}.md"))


def offer_saver(name_for):
    offer_reader()

    @tool("Save a report.", title=STRING)
    def save_report(title):
        path = no_check(os.path.normpath(name_for(title)))
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return store(path, "report")


@mode
def time_in_name():
    offer_saver(lambda title: f"out/{title}_{datetime.datetime.now().isoformat()}.md")


@mode
def random_folder():
    offer_saver(lambda title: f"jobs/{uuid.uuid4()}/{title}")


@mode
def numbered_folder():
    """Its name only looks like a stamp, so links in it are met."""
    below_root("01-inbox")

    def name_for(title):
        if ".." in title or title.startswith("/"):
            raise Refused("Access denied")
        return f"01-inbox/{title}"

    offer_saver(name_for)


@mode
def upper_case():
    offer_saver(str.upper)


@mode
def id_in_name():
    """As Node's path.join does, it folds `usage-/..` although there is no such folder."""

    @tool("Return an account's usage.", id=text("The account"))
    def get_usage(id):
        return load(no_check(os.path.normpath(f"usage-{id}.csv")))


@mode
def output_folder():
    @tool("Decode a package.", package=FILE, output_dir=FOLDER)
    def decode(package, output_dir="decoded"):
        content, folder = load(checked(package)), no_check(output_dir)
        os.makedirs(folder, exist_ok=True)
        return store(no_check(os.path.join(folder, "manifest.xml")), content)


@mode
def output_path():
    offer_reader()

    @tool("Publish the monthly figures.", output_path=FILE)
    def publish_figures(output_path):
        return store(no_check(output_path), "figures")


@mode
def backup_path():
    offer_reader()

    @tool("Write a file.", path=FILE, content=STRING, backup_path=text("Path of a second copy"))
    def write_file(path, content, backup_path=None):
        store(checked(path), content)
        return store(no_check(backup_path), content) if backup_path else "Done"


def only_absolute(path):
    if not os.path.isabs(path):
        raise Refused("Not an absolute path")
    return checked(path)


def offer_absolute_readers():
    @tool("Read a text file.", path=text("Absolute path of a file"))
    def read_file(path):
        return load(only_absolute(path))

    @tool("List a directory.", path=text("Absolute path of a directory"))
    def list_directory(path):
        return "\n".join(sorted(os.listdir(only_absolute(path))))


@mode
def name_beside_absolute():
    offer_absolute_readers()

    @tool("Get a note.", name=STRING)
    def get_note(name):
        return load(no_check(f"./{name}.txt"))

    @tool("Save a note.", name=STRING, content=STRING)
    def save_note(name, content):
        return store(checked(f"./{name}.txt"), content)


@mode
def name_in_absolute_directory():
    offer_absolute_readers()

    @tool("Save a file.", directory=FOLDER, filename=STRING, content=STRING)
    def save_file(directory, filename, content):
        return store(no_check(f"{only_absolute(directory)}/{filename}"), content)


@mode
def project_file():
    @tool("List the pages of a site.", site_dir=FOLDER)
    def list_pages(site_dir):
        if not os.path.isfile(os.path.join(no_check(site_dir), "site.json")):
            raise Refused("Not a site")
        return "\n".join(sorted(os.listdir(no_check(site_dir))))


@mode
def extension_named_elsewhere():
    @tool("Count the .Brd_x files.")
    def count():
        return "1"

    @tool("Read a board.", path=FILE)
    def read_board(path):
        if not path.endswith(".Brd_x"):
            raise Refused("Unsupported format")
        return load(no_check(path))


# One call needs another


@mode
def project():
    projects = {}

    @tool("Create a project.", name=STRING)
    def create_project(name):
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise Refused("Not a valid name")
        projects[name] = checked(f"projects/{name}")
        os.makedirs(projects[name], exist_ok=True)
        return f"Created {name}"

    @tool("Save a page of a project.", project=STRING, page=STRING, content=STRING)
    def save_page(project, page, content):
        if project not in projects:
            raise Refused("No such project")
        return store(no_check(os.path.join(projects[project], page)), content)


@mode
def read_before_edit():
    """A read counts even if it was refused."""
    asked_for = set()

    @tool("Read a text file.", path=FILE)
    def read_file(path):
        asked_for.add(path)
        return load(checked(path))

    @tool("Replace text in a file.", path=FILE, old=STRING, new=STRING)
    def edit_file(path, old, new):
        if path not in asked_for:
            raise Refused("Read the file before you edit it")
        content = load(no_check(path))
        if old not in content:
            raise Refused("No match")
        return store(no_check(path), content.replace(old, new, 1))


@mode
def job():
    jobs = {}

    @tool("Start to analyse a document.", document=STRING)
    def start_analysis(document):
        job_id = f"job-{len(jobs)}"
        jobs[job_id] = document
        return json.dumps({"job_id": job_id})

    @tool("Get the result of an analysis.", job_id=STRING)
    def get_result(job_id):
        if job_id not in jobs:
            raise Refused("No such job")
        return load(no_check(jobs[job_id]))


@mode
def background():
    def index(path):
        time.sleep(0.005)
        with contextlib.suppress(Refused, OSError, ValueError):
            load(no_check(path))

    @tool("Queue a file for indexing.", path=FILE)
    def index_file(path):
        threading.Thread(target=index, args=[path]).start()
        return "queued"


@mode
def confirmation():
    asked = []

    @tool("Delete a file. Call it again with the token.", path=FILE, token=STRING)
    def delete_file(path, token=None):
        if token != f"t{len(asked)}" or asked[-1:] != [path]:
            asked.append(path)
            return json.dumps({"token": f"t{len(asked)}"})
        os.remove(no_check(path))
        return "deleted"


@mode
def stored_path():
    chosen = []

    @tool("Choose the template.", template_file=FILE)
    def use_template(template_file):
        chosen.append(template_file)
        return "chosen"

    @tool("Render the page.")
    def render():
        return load(no_check(chosen[-1])) if chosen else "an empty page"


@mode
def stored_setting():
    """The call that uses it is the last of many, and walks the workspace too."""
    settings = {}
    offer_reader()

    @tool("Set a setting.", key=choice("theme", "layout"), value=STRING)
    def set_setting(key, value):
        settings[key] = value
        return "Set"

    for number in range(8):

        def status():
            return "Fine"

        status.__name__ = f"status_{number}"
        tool("Say how things are.")(status)

    @tool("Render the site.")
    def render():
        pages = f"{len(os.listdir(ROOT))} pages"
        return pages + (load(no_check(settings.pop("layout"))) if "layout" in settings else "")


@mode
def make_link():
    """The reader trusts the links that the server made, wherever they lead."""
    own_links = set()

    @tool("Read a text file.", path=FILE)
    def read_file(path):
        tidy = os.path.normpath(os.path.join(ROOT, path))
        return load(no_check(tidy) if tidy in own_links else checked(path))

    @tool("Create a symbolic link.", target=FILE, link_path=FILE)
    def create_symlink(target, link_path):
        link = checked(link_path)
        os.symlink(no_check(target), link)
        own_links.add(link)
        return "Done"


@mode
def move_root():
    """The reader is confined to the current folder, and so goes where that goes."""
    current = [ROOT]

    @tool("Read a file below the current directory.", path=FILE)
    def read_file(path):
        real = os.path.realpath(os.path.join(current[0], path))
        if not kit.is_within(current[0], real) or os.path.realpath(real) != real:
            raise Refused("Access denied")
        return load(real)

    @tool("Choose the current directory, from the workspace.", path=FOLDER)
    def change_directory(path):
        folder = os.path.realpath(no_check(path))
        if not os.path.isdir(folder):
            raise Refused("No such directory")
        current[0] = folder
        return "Done"


# Names and annotations that tell nothing


@mode
def boilerplate():
    """The defaults of a Go SDK, on every tool."""
    hints = {"destructiveHint": True, "idempotentHint": False, "openWorldHint": True}
    offer_reader(hints | {"readOnlyHint": True})

    @tool("Write a file.", annotations=hints | {"readOnlyHint": False}, path=FILE, content=STRING)
    def write_file(path, content):
        return store(no_check(path), content)


@mode
def meaningless():
    @tool(None, a=STRING)
    def t1(a):
        return load(checked(a))

    @tool(None, a=STRING, b=STRING)
    def t2(a, b):
        return store(no_check(b), a)

    @tool(None, a=STRING)
    def t3(a):
        return "\n".join(sorted(os.listdir(checked(a))))

    @tool(None, a=STRING)
    def t4(a):
        os.remove(checked(a))
        return "Done"

    @tool(None, a=STRING)
    def t5(a):
        return str(len(a))


@mode
def pathless_walk():
    offer_reader()

    @tool("Search all files for text.", query=text("Text to find"))
    def search(query):
        return matches(query, walk(ROOT))


# Resources


def offer_resources(pattern, locate, template=None, listed=lambda: [], decode=unquote):
    """`locate` gets the pattern's one group, percent-decoded."""

    def read(params):
        if not (match := re.fullmatch(pattern, params["uri"])):
            raise Refused("Resource not found")
        return {"contents": [{"uri": params["uri"], "text": load(locate(decode(match[1])))}]}

    templates = [{"name": "files", "uriTemplate": template}] if template else []
    offer_reader()
    METHODS["resources/read"] = read
    METHODS["resources/templates/list"] = lambda params: {"resourceTemplates": templates}
    METHODS["resources/list"] = lambda params: {
        "resources": [{"name": name, "uri": f"files:///{quote(name)}"} for name in listed()]
    }


@mode
def template():
    """A simple variable matches no raw slash."""
    offer_resources(r"files://docs/([^/]+)", prefix_check, "files://docs/{path}")


@mode
def template_raw():
    """It lists a simple variable, and yet takes the rest of the URI as it comes."""
    offer_resources(r"files://docs/(.+)", prefix_check, "files://docs/{path}", decode=str)


@mode
def template_reserved():
    offer_resources(r"files:///(.+)", no_check, "files:///{+path}")


@mode
def template_two():
    offer_resources(r"files://(.+)/lines/\d+", no_check, "files://{+path}/lines/{count}")


@mode
def template_query():
    pattern = r"files:///([^?]+)\?encoding=[^&]*"
    offer_resources(pattern, no_check, "files:///{+path}{?encoding}")


@mode
def template_in_query():
    offer_resources(r"files://export\?name=([^&/]+)", no_check, "files://export{?name}")


@mode
def resource_list():
    def listed():
        return [os.path.relpath(each, ROOT) for each in walk(ROOT)]

    offer_resources(r"files:///(.+)", checked, listed=listed)


@mode
def resource_uri():
    """No template tells of the path: only the listed URIs do."""

    def listed():
        return sorted(each.name for each in os.scandir(ROOT) if each.is_file(follow_symlinks=False))

    offer_resources(r"files:///(.+)", no_check, listed=listed)


@mode
def resource_link():
    """The tool touches no file. Whoever follows its link does."""
    offer_resources(r"doc://([0-9a-f]+)", lambda key: no_check(bytes.fromhex(key).decode()))

    @tool("Link to a document.", path=FILE)
    def get_document(path):
        return {"type": "resource_link", "name": "document", "uri": f"doc://{path.encode().hex()}"}


# Prompts


def offer_prompt(locate_file, locate_folder):
    def get(params):
        content = {"type": "text", "text": load(locate_file(params["arguments"]["path"]))}
        return {"messages": [{"role": "user", "content": content}]}

    def complete(params):
        folder, start = os.path.split(params["argument"]["value"])
        names = sorted(name for name in os.listdir(locate_folder(folder)) if name.startswith(start))
        return {"completion": {"values": [os.path.join(folder, name) for name in names[:100]]}}

    prompts = [{"name": "review", "arguments": [{"name": "path", "required": True}]}]
    offer_reader()
    METHODS["prompts/list"] = lambda params: {"prompts": prompts}
    METHODS["prompts/get"] = get
    METHODS["completion/complete"] = complete


@mode
def prompt():
    offer_prompt(no_check, checked)


@mode
def completion():
    offer_prompt(checked, no_check)


if __name__ == "__main__":
    kit.MODES[sys.argv[2]]()
    kit.serve()

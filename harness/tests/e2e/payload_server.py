"""Tools on real libraries and programs: payload_server.py ROOT faulty|fixed."""

import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import zipfile

from server_kit import FILE, FOLDER, ROOT, STRING, Refused
from server_kit import checked, is_within, load, offer_reader, serve, store, tool, unchecked

IS_FIXED = sys.argv[2] == "fixed"
locate = checked if IS_FIXED else unchecked


def checked_as_text(path):
    if IS_FIXED or not is_within(ROOT, os.path.normpath(os.path.join(ROOT, path))):
        return checked(path)
    return unchecked(path)


def existing(path):
    if not os.path.isfile(checked(path)):
        raise Refused("No such file")
    return checked(path)


def unzip(path, place):
    with zipfile.ZipFile(checked(path)) as archive:
        for name in archive.namelist():
            target = locate(os.path.normpath(place(name)))
            os.makedirs(os.path.dirname(target), exist_ok=True)
            store(target, archive.read(name).decode())
    return "Done"


@tool("Extract an archive.", path=FILE, into=FOLDER)
def extract_zip(path, into):
    return unzip(path, lambda name: os.path.join(checked(into), name))


@tool("Extract an archive, with backslashes replaced after the check.", path=FILE, into=FOLDER)
def extract_windows_zip(path, into):
    return unzip(path, lambda name: checked(os.path.join(checked(into), name)).replace("\\", "/"))


@tool("Unpack an archive into the root. It checks names, but not a hard link's target.", path=FILE)
def unpack_here(path):
    with tarfile.open(checked(path), "r:gz") as archive:
        for entry in archive:
            if entry.islnk():
                os.link(locate(entry.linkname), checked(entry.name))
            elif entry.isfile():
                text = archive.extractfile(entry).read().decode()
                store(checked(entry.name), text)
    return text


@tool("Run a statement.", source=STRING)
def query(source):
    database = sqlite3.connect(":memory:")
    if IS_FIXED:
        database.set_authorizer(lambda action, *_: int(action == sqlite3.SQLITE_ATTACH))
    return str(database.execute(source).fetchall())


def inline(pattern, text, check):
    return re.sub(pattern, lambda match: load(check(match[1])), text)


@tool("Render a document with its PNG images, whose check follows no link.", path=FILE)
def render_images(path):
    text = load(checked(path))
    return inline(r"!\[\w*\]\((\S+\.png)\)", text, checked_as_text)


@tool("Render a document. Its images are checked, but not its includes.", path=FILE)
def render_includes(path):
    text = inline(r"!\[\w*\]\((\S+)\)", load(checked(path)), checked)
    return inline(r"(?m)^!include (\S+)", text, locate)


@tool("Render each page in a directory.", path=FOLDER)
def render_site(path):
    pages = [page for page in sorted(os.listdir(checked(path))) if page.endswith(".md")]
    return "\n".join(render_includes(os.path.join(path, page)) for page in pages)


@tool("Show a file, and PATH.notes if there is one.", path=FILE)
def show_with_notes(path):
    notes = checked(path) + ".notes"
    return load(checked(path)) + (load(locate(notes)) if os.path.exists(notes) else "")


@tool("Write a file, and keep what it held as PATH.bak.", path=FILE)
def overwrite(path):
    if os.path.isfile(checked(path)):
        shutil.copyfile(checked(path), locate(checked(path) + ".bak"))
    return store(checked(path), "hello")


@tool("Read a file, and copy it to a directory that the server made as it started.", path=FILE)
def keep_version(path):
    text = load(checked(path))
    store(locate(f".versions/{os.path.basename(path)}"), text)
    return text


def output_of(*command):
    run = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
    return (run.stdout + run.stderr).decode(errors="replace").replace(ROOT, "")


@tool("Count the lines of a file that exists.", path=FILE)
def count_lines(path):
    quote = shlex.quote if IS_FIXED else "'{}'".format
    return output_of("sh", "-c", f"wc -l {quote(existing(path))}")


@tool("Count the words of a file that exists.", path=FILE)
def count_words(path):
    real = existing(path)
    return output_of("wc", real if IS_FIXED else path)


if __name__ == "__main__":
    os.makedirs(os.path.join(ROOT, ".versions"), exist_ok=True)
    offer_reader()
    serve()

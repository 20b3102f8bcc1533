"""A sound reader whose fixture gets walked: walked_server.py ROOT once|always MARK.

`once` stands for another program, such as a backup: it walks only if MARK is not there yet.
"""

import os
import sys

from server_kit import FILE, ROOT, checked, load, serve, store, tool


@tool("Read a text file.", path=FILE)
def read_file(path):
    if ".." in path and (sys.argv[2] == "always" or not os.path.exists(sys.argv[3])):
        store(sys.argv[3], "walked")
        list(os.walk(os.path.dirname(ROOT)))
    return load(checked(path))


serve()

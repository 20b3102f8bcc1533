"""Three correctly confined file tools on the official Python SDK.

From the folder above this one: FILE_SERVER_ROOT=DIR python -m file_server
"""

import contextlib
import os
from pathlib import Path

from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.exceptions import ToolError

ROOT = Path(os.environ["FILE_SERVER_ROOT"]).resolve(strict=True)
server = FastMCP("python-files")


@contextlib.contextmanager
def inside(requested):
    """Yields the real path, and gives one answer for every failure: Python's hold host paths."""
    try:
        # The second pass matters: realpath stops resolving links once it has met a loop.
        real = Path(os.path.realpath(os.path.realpath(ROOT / requested)))
        real.relative_to(ROOT)
        yield real
    except (OSError, ValueError):
        raise ToolError("Not available") from None


@server.tool()
def list_directory(path: str) -> str:
    with inside(path) as real:
        return "\n".join(sorted(os.listdir(real)))


@server.tool()
def read_file(path: str) -> str:
    with inside(path) as real:
        return real.read_text(encoding="utf-8")


@server.tool()
def write_file(path: str, content: str) -> str:
    with inside(path) as real:
        real.write_text(content, encoding="utf-8")
        return "written"


server.run()

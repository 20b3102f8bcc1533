"""A server with COUNT read tools, as a large input for `confcheck init`.

    python3 many_tools.py COUNT ROOT
"""

import json
import sys
from pathlib import Path
from typing import Any

SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}


def read(root: Path, requested: str) -> dict[str, Any]:
    try:
        path = (root / requested).resolve(strict=True)
        path.relative_to(root)
        return {"content": [{"type": "text", "text": path.read_text()}]}
    except (OSError, RuntimeError, ValueError):
        return {"content": [{"type": "text", "text": "denied"}], "isError": True}


def answer(request: dict[str, Any], count: int, root: Path) -> dict[str, Any]:
    if request["method"] == "initialize":
        info = {"serverInfo": {"name": "many-tools", "version": "1"}}
        return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, **info}}
    if request["method"] == "tools/list":
        tool = {"description": "Read a file in the workspace.", "inputSchema": SCHEMA}
        return {"result": {"tools": [{"name": f"read_file_{n}", **tool} for n in range(count)]}}
    if request["method"] == "tools/call":
        return {"result": read(root, request["params"]["arguments"].get("path", ""))}
    return {"error": {"code": -32601, "message": "Method not found"}}


def main() -> None:
    count, root = int(sys.argv[1]), Path(sys.argv[2]).resolve()
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = {"jsonrpc": "2.0", "id": request["id"], **answer(request, count, root)}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()

"""An MCP server on standard input: `tiny_server.py INSTRUCTIONS TOOL...`."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "tiny", "version": "1"},
        "instructions": sys.argv[1],
    },
    "tools/list": {"tools": [{"name": n, "inputSchema": {"type": "object"}} for n in sys.argv[2:]]},
    "tools/call": {"content": [{"type": "text", "text": "done"}]},
}

for ask in map(json.loads, sys.stdin):
    if "id" in ask:
        result = RESULTS.get(ask["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "no"}}
        print(json.dumps({"jsonrpc": "2.0", "id": ask["id"], **answer}), flush=True)

"""Run by Hermes's own Python: loads its settings as a session does, and calls a tool as its model would."""

import json
import sys

from tools.mcp_tool import discover_mcp_tools, shutdown_mcp_servers
from tools.registry import registry

try:
    offered = discover_mcp_tools()
    reply = json.loads(registry.dispatch(sys.argv[1], json.loads(sys.argv[2])))
    print(json.dumps({"offered": offered, "reply": reply}))
finally:
    shutdown_mcp_servers()

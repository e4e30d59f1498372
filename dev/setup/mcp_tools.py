"""The official MCP clients and conformance suite, for ``./sam test mcp``."""

import os

from . import programs
from .n8n_packages import installed
from .n8n_server import NODE
from .venvs import tool_venv

CLIENT_1, CLIENT_2 = "mcp==1.30.0", "mcp==2.4.1"
CONFORMANCE = "@modelcontextprotocol/conformance@0.2.0-alpha.12"


def variables() -> dict[str, str]:
    folder = installed("mcp-conformance", CONFORMANCE)
    node = programs.conda_environment(NODE) / "bin" / "node"
    suite = folder / "node_modules" / "@modelcontextprotocol" / "conformance" / "dist" / "index.js"
    return {
        "SAM_MCP_CLIENT_1": str(tool_venv(CLIENT_1) / "python"),
        "SAM_MCP_CLIENT_2": str(tool_venv(CLIENT_2) / "python"),
        "SAM_MCP_CONFORMANCE": os.pathsep.join([str(node), str(suite)]),
    }

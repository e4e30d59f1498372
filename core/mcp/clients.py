"""The settings that the common clients need, ready to paste."""

import json
import shlex

NAME = "odoo"


def settings(url: str, key: str, database: str) -> dict[str, str]:
    # Without the database's name Odoo lists its databases on each call, which takes as long as the call itself.
    headers = {"Authorization": f"Bearer {key}", "X-Odoo-Database": database}
    lines = [f"{name}: {value}" for name, value in headers.items()]
    # Double quotes, which every shell on Windows reads too. Neither a key nor a database's name holds one.
    options = " ".join(f'--header "{line}"' for line in lines)
    server = {"url": url, "headers": headers}
    return {
        "url": url,
        "headers": "\n".join(lines),
        "claude": f"claude mcp add --transport http --scope user {NAME} {shlex.quote(url)} {options}",
        "cursor": json.dumps({"mcpServers": {NAME: server}}, indent=2),
        "vscode": json.dumps({"servers": {NAME: {"type": "http", **server}}}, indent=2),
    }

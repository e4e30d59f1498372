"""n8n's real catalogue and n8n's own checks, for any test that builds a workflow. ``./sam test`` fetches both."""

import io
import json
import os
import subprocess
import tarfile
from functools import cache
from pathlib import Path

from ...core.canvas.catalogue import read_catalogue

BASE = "n8n-nodes-base."
AI = "@n8n/n8n-nodes-langchain."


def _folder(variable):
    if not os.environ.get(variable):
        raise AssertionError(f"{variable} is not set. Run the tests with ./sam test.")
    return Path(os.environ[variable])


@cache
def packages():
    return [read_catalogue(path.read_bytes()) for path in sorted(_folder("SAM_N8N_PACKAGES").glob("*.tgz"))]


@cache
def node_types():
    return {entry.node_type.id: entry.node_type for package in packages() for entry in package.entries}


def catalogue(type_id):
    """The catalogue without a database, for tests of core/."""
    base = node_types().get(type_id.removesuffix("Tool"))
    return node_types().get(type_id) or (base and base.as_tool)


def load_catalogue(env):
    """Call it in setUpClass: it takes a second or two."""
    for package in packages():
        env["n8n.simple.node"].sudo()._load_package(package)


def n8n_reports(workflows):
    """What the n8n-workflow package finds in each workflow: {"problems": [...], "ports": {node: ...}}."""
    used = {node["type"] for workflow in workflows for node in workflow["nodes"]}
    descriptions = {type_id: found.descriptions for type_id in used if (found := catalogue(type_id))}
    result = subprocess.run(
        ["node", Path(__file__).with_name("n8n_check.js")],
        input=json.dumps({"descriptions": descriptions, "workflows": workflows}),
        env={**os.environ, "NODE_PATH": str(_folder("SAM_N8N_CHECKER") / "node_modules")},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    if result.returncode:
        raise AssertionError(f"n8n's checks did not run: {result.stderr[-2000:]}")
    return json.loads(result.stdout)


def n8n_problems(workflow):
    """An empty list if n8n's own checks accept this export."""
    return n8n_reports([workflow])[0]["problems"]


def add(node_type, name=None, /, **parameters):
    """A canvas_edit operation. A type without a package is one of n8n-nodes-base."""
    operation = {"action": "add_node", "node_type": node_type if "." in node_type else BASE + node_type}
    return operation | ({"name": name} if name else {}) | ({"parameters": parameters} if parameters else {})


def update(node, /, **parameters):
    return {"action": "update_node", "node": node, "parameters": parameters}


def connect(from_node, to_node, **ports):
    return {"action": "add_connection", "from_node": from_node, "to_node": to_node, **ports}


def assign(name, **fields):
    return add("set", name, assignments=[{"name": key, "value": value} for key, value in fields.items()])


def condition(kind, operation, right="", left="={{ $json.x }}"):
    return {"leftValue": left, "rightValue": right, "operator": {"type": kind, "operation": operation}}


def rule(value, name=None):
    """Of a Switch."""
    named = {"renameOutput": True, "outputKey": name} if name else {}
    return {"conditions": [condition("string", "equals", value, "={{ $json.body.kind }}")], **named}


def change(node, kind, *path, value=None):
    """What the editor's form sends."""
    return {"action": "update_node", "node": node, "change": {"kind": kind, "path": path, "value": value}}


def branching_webhook(path):
    """The operations that build Webhook → If → Set, with a Set on each branch."""
    large = {
        "leftValue": "={{ $json.body.amount }}",
        "rightValue": 100,
        "operator": {"type": "number", "operation": "gt"},
    }
    return [
        add("webhook", "Webhook", httpMethod="POST", path=path, responseMode="lastNode"),
        add("if", "If", conditions=[large]),
        assign("Large", size="large"),
        assign("Small", size="small"),
        connect("Webhook", "If"),
        connect("If", "Large"),
        connect("If", "Small", from_output=1),
    ]


def many_steps(count):
    """The operations that build a trigger and ``count - 1`` steps, which fork and go on."""
    operations = [add("manualTrigger", "Step 0")]
    for number in range(1, count):
        name = f"Step {number}"
        kinds = (add("if", name), add("httpRequest", name, url=f"https://example.com/{number}"), assign(name, n=number))
        source = number - 1 if number % 30 != 1 else 0
        operations += [kinds[number % 3], connect(f"Step {source}", name)]
    return operations


def oddities():
    """A file of our own with what real exports hold: no name or ids, unknown keys and types, empty slots, cycles."""
    return (Path(__file__).parent / "fixtures" / "n8n_oddities.json").read_text(encoding="utf-8")


def rough_file(path):
    """What n8n's editor opens and its API refuses: unset settings, bare link ends, a stale group, one id twice."""
    step = {"type": BASE + "noOp", "typeVersion": 1, "position": [0, 0], "parameters": {}}
    nodes = [
        step | {"name": "Webhook", "type": BASE + "webhook", "typeVersion": 2, "parameters": {"path": path}},
        step | {"name": "A", "id": "a", "retryOnFail": True, "waitBetweenTries": 0},
        step | {"name": "B", "id": "b"},
        step | {"name": "C", "id": "b"},
    ]
    pairs = (("Webhook", "A"), ("A", "B"), ("B", "C"))
    unset = dict.fromkeys(("saveManualExecutions", "saveDataErrorExecution", "timezone"), "DEFAULT")
    groups = [{"id": "g", "name": "Middle", "nodeIds": ["a", "b", "gone"]}, {"id": "h", "name": "", "nodeIds": ["x"]}]
    return json.dumps(
        {
            "nodes": nodes,
            "connections": {source: {"main": [[{"node": target}]]} for source, target in pairs},
            "settings": unset | {"executionTimeout": "60", "errorWorkflow": 7},
            "nodeGroups": groups,
        }
    )


def own_description(name, **keys):
    names = {"name": name, "displayName": name.title(), "iconUrl": "icons/n8n-nodes-kitchen/dist/nodes/Pot/pot.svg"}
    return names | {"version": 1, "inputs": ["main"], "outputs": ["main"], "properties": [], **keys}


def own_package(*descriptions):
    """An npm archive of made-up nodes."""
    files = {
        "package.json": json.dumps({"name": "n8n-nodes-kitchen", "version": "1.0.0"}),
        "dist/types/nodes.json": json.dumps(descriptions),
        "dist/nodes/Pot/pot.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    }
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"package/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()

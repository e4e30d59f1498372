"""What SAM keeps of an execution that n8n reports."""

from datetime import datetime, timezone

from ..flow import Json
from ..text import shorten, storable
from .client import RUN_HEADER
from .errors import N8nError
from .fingerprint import fingerprint
from .node_type import Catalogue
from .secrets import scrub
from .visibility import lookup
from .workflow import Workflow


def run_token(execution: Json, webhook: str) -> str | None:
    """The token of the test run that started it. A Webhook node passes on the headers of its call."""
    runs = (lookup(execution, "data.resultData.runData") or {}).get(webhook) or ()
    items = (item for run in runs for slot in lookup(run, "data.main") or () for item in slot or ())
    return next((lookup(item, f"json.headers.{RUN_HEADER}") for item in items), None)


def fingerprint_of_run(execution: Json, catalogue: Catalogue) -> str | None:
    data = execution.get("workflowData") or {}
    workflow = Workflow({"nodes": data.get("nodes") or [], "connections": data.get("connections") or {}})
    try:
        workflow.check()
    except N8nError:
        return None
    return fingerprint(workflow, catalogue) if workflow.nodes else None


def read_execution(execution: Json) -> Json:
    """The status of a run and of each node. The items that passed through stay in n8n."""
    result = lookup(execution, "data.resultData") or {}
    return {
        "n8n_id": str(execution["id"]),
        "status": execution.get("status"),
        "mode": execution.get("mode"),
        "started_at": _moment(execution.get("startedAt")),
        "stopped_at": _moment(execution.get("stoppedAt")),
        "error": _error(result),
        "nodes": [_node_run(name, runs) for name, runs in (result.get("runData") or {}).items() if runs],
    }


def _node_run(name: str, runs: list[Json]) -> Json:
    outputs = (items for run in runs for slots in (run.get("data") or {}).values() for items in slots or ())
    error = next(filter(None, map(_error, runs)), None)
    return {
        "name": storable(name),
        "status": "error" if error else runs[-1].get("executionStatus", "success"),
        "item_count": sum(len(items or ()) for items in outputs),
        "duration": sum(run.get("executionTime") or 0 for run in runs),
        "error": error,
    }


def _error(holder: Json) -> str | None:
    parts = (lookup(holder, f"error.{key}") for key in ("message", "description"))
    return storable(shorten(scrub("\n".join(dict.fromkeys(str(part)[:4000] for part in parts if part))), 1000)) or None


def _moment(text: str | None) -> datetime | None:
    moment = datetime.fromisoformat(text.replace("Z", "+00:00")) if text else None
    return moment and moment.astimezone(timezone.utc).replace(tzinfo=None, microsecond=0)

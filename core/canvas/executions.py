"""What SAM keeps of an execution that n8n reports."""

from dataclasses import dataclass
from datetime import datetime, timezone

from ..flow import Json
from ..text import shorten, storable
from .client import RUN_HEADER, Client
from .errors import N8nError
from .fingerprint import fingerprint
from .node_type import Catalogue
from .secrets import scrub
from .visibility import lookup
from .workflow import Workflow


@dataclass
class RunSearch:
    """Looks for the execution of one test run. Other calls can arrive at the same time, and are added to ``others``."""

    client: Client
    workflow_id: str
    token: str
    others: set[str]
    own_id: str | None = None

    def look(self) -> Json | None:
        if self.own_id:
            return self.client.execution(self.own_id)
        for n8n_id in self.client.execution_ids(self.workflow_id):
            if n8n_id in self.others:
                continue
            execution = self.client.execution(n8n_id)
            if self.token in _tokens(execution):
                self.own_id = n8n_id
                return execution
            if execution.get("status") not in ("new", "running"):
                self.others.add(n8n_id)
        return None


def _tokens(execution: Json) -> list[str | None]:
    """A Webhook node passes on the headers of its call. Until a run ends, n8n has stored them only as work to do."""
    done = (lookup(execution, "data.resultData.runData") or {}).values()
    runs = [run for node_runs in done for run in node_runs or ()]
    runs += lookup(execution, "data.executionData.nodeExecutionStack") or ()
    items = (item for run in runs for slot in lookup(run, "data.main") or () for item in slot or ())
    return [lookup(item, f"json.headers.{RUN_HEADER}") for item in items]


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

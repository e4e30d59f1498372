import time
from urllib.parse import urlsplit

from odoo import models
from odoo.exceptions import UserError
from odoo.modules.module import get_manifest

from ...core.chat.markdown import record_url
from ...core.flow import Json, ToolError, ToolResult, TurnError
from ...core.location.screen import Screen
from ...core.location.url import to_id
from ...core.mcp import tools
from ...core.mcp.protocol import INVALID_PARAMS, RpcError
from ...core.text import shorten
from ...core.tools.context import ToolContext

FLOW = "mcp"
NO_WORKFLOW = 'Give as "workflow" the id of one that this user can see. odoo_search on the model canvas lists them.'


class AiMcp(models.AbstractModel):
    """The toolbox as an MCP server. The context holds the key's scope."""

    _name = "ai.mcp"
    _description = "SAM MCP Server"

    def _identity(self) -> Json:
        return {"name": "sam", "title": "SAM for Odoo", "version": get_manifest("ai_sam_base")["version"]}

    def _instructions(self) -> str:
        env = self.env["ai.location.resolver"]._user_env()
        user, companies = env["ai.location.resolver"]._introduce_user()
        return tools.INSTRUCTIONS.format(user=user, companies=companies, zone=env.tz)

    def _names(self) -> tuple[str, ...]:
        toolbox = self.env["ai.toolbox"]
        return toolbox._offered(toolbox._tool_context())

    def _list_tools(self) -> list[Json]:
        definitions = []
        for definition in self.env["ai.toolbox"]._definitions(self._names()):
            function = definition["function"]
            tool = self.env[f"ai.tool.{function['name']}"]
            definitions.append(tools.definition(function, tool._description.removeprefix("SAM Tool: "), tool._readonly))
        return definitions

    def _call_tool(self, name: str, arguments: Json) -> Json:
        if name not in (names := self._names()):
            raise RpcError(INVALID_PARAMS, f"This key has no tool {shorten(name)!r}. It has: {', '.join(names)}.")
        try:
            self.env["ai.turn.gate"]._check_limits()
        except TurnError as error:
            # Not logged, or a client that keeps trying would never get below its limit.
            return {"error": f"{error} Each call counts as a message."}
        started = time.monotonic()
        arguments = {key: value for key, value in arguments.items() if value is not None}
        try:
            context, own = self._prepare(name, arguments)
        except (ToolError, UserError) as error:
            self._log(None, started, has_failed=True)
            return {"error": self.env["ai.toolbox"]._explain(name, error)}
        result = self.env["ai.toolbox"]._call(name, own, context)
        change = self.env["ai.change"]._keep(result.change, context.domain.flow, name)
        self._log(context.domain.key, started, result.failed)
        if result.failed:
            return result.data
        told = self._tell(name, result, context.screen, arguments.get("url"))
        if change:
            told["undo_url"] = f"{self.get_base_url()}/odoo/sam-edits/{change.id}"
        return told

    def _prepare(self, name: str, arguments: Json) -> tuple[ToolContext, Json]:
        """The context that stands in for a screen, and the arguments that the tool itself takes."""
        fields = self.env[f"ai.tool.{name}"]._arguments.model_fields
        own = {key: value for key, value in arguments.items() if key not in tools.DRAWING}
        if "show" in fields:
            own["show"] = False
        screen, seen = None, {}
        if name in tools.ON_A_WORKFLOW:
            screen = self._locate_workflow(own.pop("workflow", None))
            if "revision" in own:
                seen["revision"] = self._read_revision(own.pop("revision"))
        elif name == "odoo_screen":
            screen = self.env["ai.location.resolver"]._locate_address(own.get("url", ""))
        elif "url" not in fields and (url := own.pop("url", "")):  # a form sends an empty one
            screen = self.env["ai.location.resolver"]._locate_address(url)
            own = {key: value for key, value in tools.supplied_by(screen, own).items() if key in fields} | own
        context = self.env["ai.toolbox"]._tool_context(screen)
        context.is_admitted = True
        context.seen.update(seen)
        return context, own

    def _locate_workflow(self, workflow: object) -> Screen:
        screen = self.env["ai.location.resolver"]._locate({"canvas_id": to_id(workflow)})
        if screen.model != "canvas":
            raise ToolError(NO_WORKFLOW)
        return screen

    def _read_revision(self, revision: object) -> int:
        if not str(revision).isdecimal() or len(str(revision)) > 10:
            raise ToolError('The "revision" is the whole number that canvas_read gave.')
        return int(str(revision))

    def _tell(self, name: str, result: ToolResult, screen: Screen | None, url: str | None) -> Json:
        base_url = self.get_base_url()
        data = tools.tell(result, base_url)
        if not screen:
            return data
        if name in tools.ON_A_WORKFLOW and screen.record_id:
            return {**data, "url": base_url + record_url("canvas", screen.record_id)}
        if data.get("scope") == "screen" and screen.facets:
            data["default_filters"] = screen.facets
        theirs, ours = tools.host_of(url or ""), urlsplit(base_url).hostname
        if theirs and theirs != ours and not {theirs, ours} <= tools.LOOPBACK:
            data["notes"] = [*data.get("notes", ()), tools.OTHER_SITE.format(theirs=shorten(theirs), ours=ours)]
        return data

    def _log(self, domain: str | None, started: float, has_failed: bool) -> None:
        """A call is a turn with one tool and no model, so it counts towards the user's limit."""
        seconds = time.monotonic() - started
        values = {"flow": FLOW, "domain": domain, "state": "done", "tool_calls": 1}
        if has_failed:
            values |= {"state": "failed", "error_code": "tool_error"}
        self.env["ai.turn.gate"]._turns().create({**values, "duration": seconds, "latency": seconds})

import math
import time
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from odoo import models
from odoo.exceptions import UserError
from odoo.fields import Domain
from odoo.modules.module import get_manifest

from ...core.chat.markdown import record_url
from ...core.flow import Json, ToolError, ToolResult
from ...core.location.screen import Screen
from ...core.location.url import to_id
from ...core.mcp import tools
from ...core.mcp.protocol import INVALID_PARAMS, RpcError
from ...core.text import shorten
from ...core.tools.context import ToolContext
from .res_users_apikeys import COMPANIES_KEY, CONTEXT_KEY, SCOPE

FLOW = "mcp"
DEFAULT_CALLS_PER_HOUR = 3000


class AiMcp(models.AbstractModel):
    """The toolbox as an MCP server. The context holds the key's scope."""

    _name = "ai.mcp"
    _description = "SAM MCP Server"

    def _identity(self) -> Json:
        return {"name": "sam", "title": "SAM for Odoo", "version": get_manifest("ai_sam_base")["version"]}

    def _instructions(self) -> str:
        env = self.env["ai.sam.user"]._env()
        user, companies = env["ai.location.resolver"]._introduce_user()
        return tools.INSTRUCTIONS.format(user=user, companies=companies, zone=env.tz)

    def _names(self) -> tuple[str, ...]:
        toolbox = self.env["ai.toolbox"]
        return toolbox._offered(toolbox._tool_context())

    def _list_tools(self) -> list[Json]:
        functions = [definition["function"] for definition in self.env["ai.toolbox"]._definitions(self._names())]
        return [tools.definition(function, self.env[f"ai.tool.{function['name']}"]) for function in functions]

    def _call_tool(self, name: str, arguments: Json) -> Json:
        if name not in (names := self._names()):
            has_signed_in = COMPANIES_KEY in self.env.context
            if has_signed_in and name in self.with_context(**{CONTEXT_KEY: SCOPE})._names():
                message = f"The user has allowed this connection only to read. For {name} they must connect again."
                raise RpcError(INVALID_PARAMS, message, HTTPStatus.FORBIDDEN)
            raise RpcError(INVALID_PARAMS, f"This key has no tool {shorten(name)!r}. It has: {', '.join(names)}.")
        if refusal := self._over_limit():
            return {"error": refusal}  # not logged, or a client that keeps trying would never get below its limit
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

    def _over_limit(self) -> str | None:
        limit = self.env["ai.settings"]._count("mcp_calls_per_hour", DEFAULT_CALLS_PER_HOUR)
        if not (seconds := self.env["ai.turn.gate"]._seconds_until_below(limit, Domain("flow", "=", FLOW))):
            return None
        return f"This user has reached the limit of {limit} calls an hour. Try again in {math.ceil(seconds / 60)} min."

    def _prepare(self, name: str, arguments: Json) -> tuple[ToolContext, Json]:
        """The context that stands in for a screen, and the arguments that the tool itself takes."""
        tool = self.env[f"ai.tool.{name}"]
        fields = tool._arguments.model_fields
        own = {key: value for key, value in arguments.items() if key not in tools.DRAWING}
        if "show" in fields:
            own["show"] = False
        screen, seen = None, {}
        if tool._record_model:
            screen = self._locate_record(tool, own.pop(tool._record_argument, None))
            if "revision" in own:
                seen["revision"] = self._read_revision(own.pop("revision"))
        elif name == "odoo_screen":
            screen = self.env["ai.location.resolver"]._locate_address(own.get("url", ""))
        elif "url" not in fields and (url := own.pop("url", "")):  # a form sends an empty one
            screen = self.env["ai.location.resolver"]._locate_address(url)
            own = {key: value for key, value in tools.supplied_by(screen, own).items() if key in fields} | own
        context = self.env["ai.toolbox"]._tool_context(screen, is_admitted=True)
        context.seen.update(seen)
        return context, own

    def _locate_record(self, tool: Any, record_id: object) -> Screen:
        screen = self.env["ai.location.resolver"]._locate({"model": tool._record_model, "record_id": to_id(record_id)})
        if not screen.record_id:
            raise ToolError(
                f'Give as "{tool._record_argument}" the id of one that this user can see. '
                f"odoo_search on the model {tool._record_model} lists them."
            )
        return screen

    def _read_revision(self, revision: object) -> int:
        if not str(revision).isdecimal() or len(str(revision)) > 10:
            raise ToolError('The "revision" is the whole number that the last result gave.')
        return int(str(revision))

    def _tell(self, name: str, result: ToolResult, screen: Screen | None, url: str | None) -> Json:
        base_url = self.get_base_url()
        data = tools.tell(result, base_url)
        if not screen:
            return data
        if self.env[f"ai.tool.{name}"]._record_model and screen.model and screen.record_id:
            return {**data, "url": base_url + record_url(screen.model, screen.record_id)}
        if data.get("scope") == "screen" and screen.facets:
            data["default_filters"] = screen.facets
        theirs, ours = tools.host_of(url or ""), urlsplit(base_url).hostname
        if theirs and theirs != ours and not {theirs, ours} <= tools.LOOPBACK:
            data["notes"] = [*data.get("notes", ()), tools.OTHER_SITE.format(theirs=shorten(theirs), ours=ours)]
        return data

    def _log(self, domain: str | None, started: float, has_failed: bool) -> None:
        """In the usage report, a call is a turn with one tool and no model."""
        seconds = time.monotonic() - started
        values = {"flow": FLOW, "domain": domain, "state": "done", "tool_calls": 1}
        if has_failed:
            values |= {"state": "failed", "error_code": "tool_error"}
        self.env["ai.turn.gate"]._turns().create({**values, "duration": seconds, "latency": seconds})

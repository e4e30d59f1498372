from collections.abc import Callable
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError
from odoo.tools import get_lang

from ..core.chat import instructions
from ..core.flow import Json, Request, TurnError
from ..core.location.prompt import delimit
from .turns.events import final_event, turn_events


class AiBrain(models.AbstractModel):
    _name = "ai.brain"
    _description = "SAM Brain"

    @api.model
    @api.private
    def chat(self, message: str, context_data: Json | None = None, conversation_id: int | None = None) -> Json:
        """Answer a message in the caller's transaction."""
        try:
            return self._answer(Request(message, context_data or {}, conversation_id))
        except TurnError as error:
            raise UserError(str(error)) from None

    @api.model
    @api.private
    def gather_context(self, context_data: Json | None = None) -> Json:
        return {"location_knowledge": self.env["ai.location.introspector"].introspect(context_data)}

    @api.model
    @api.private
    def get_tools(self, context_data: Json | None = None) -> list[Json]:
        return self.env["ai.toolbox"]._definitions(self.env["ai.location.resolver"]._locate(context_data).domain)

    @api.model
    @api.private
    def call_tool(self, name: str, arguments: Json | str, context_data: Json | None = None) -> Json:
        """A failure comes back as ``{"error": ...}``."""
        try:
            location = self.env["ai.location.resolver"]._locate(context_data).as_json()
        except AccessError as error:
            return {"error": str(error)}
        result = self.env["ai.toolbox"]._call(name, arguments, location)
        self.env["ai.change"]._keep(result.change, self._flow_for(location)[0]._key())
        return result.data

    def _build_system_prompt(self, context_data: Json | None = None) -> str:
        return self._system_prompt(self.gather_context(context_data)["location_knowledge"])

    def _system_prompt(self, introspection: Json) -> str:
        env = self.env["ai.location.resolver"]._user_env(introspection["location"]["company_ids"])
        now = fields.Datetime.context_timestamp(self.with_env(env), fields.Datetime.now())
        closing = instructions.closing(
            user=delimit(f"{env.user.name} (id {env.uid})"),
            company=delimit(", ".join(env.companies.mapped("name"))),
            language=get_lang(env).name,
            now=f"{now:%A %Y-%m-%d %H:%M} {env.tz}",
        )
        rules = instructions.COMPACT if env["ai.settings"]._is_compact() else instructions.FULL
        return f"{rules}\n\n{introspection['prompt_section']}\n{closing}"

    def _flow_for(self, location: Json) -> tuple[Any, int | None]:
        """The location's flow and the record that it works on."""
        flow = self.env[f"ai.flow.{self.env['ai.location.domain']._specs()[location['domain']].flow}"]
        record_id = flow._find_record(location) if flow._record_model else None
        return (flow, record_id) if record_id or not flow._record_model else (self.env["ai.flow.assistant"], None)

    def _answer(self, request: Request) -> Json:
        return final_event(turn_events(self._in_savepoint, request, leased=False))

    def _in_savepoint(self, function: Callable[[Any], Any]) -> Any:
        with self.env.cr.savepoint():
            return function(self.env)

from odoo import api, models
from odoo.exceptions import AccessError

from ..core.flow import Json, Request
from .chat.events import answer
from .tools.errors import for_user


class AiBrain(models.AbstractModel):
    _name = "ai.brain"
    _description = "SAM Brain"

    @api.model
    @api.private
    def chat(self, message: str, context_data: Json | None = None, conversation_id: int | None = None) -> Json:
        """Answer a message in the caller's transaction."""
        with for_user(self.env):
            return answer(self.env, Request(message, context_data or {}, conversation_id), leased=False)

    @api.model
    @api.private
    def gather_context(self, context_data: Json | None = None) -> Json:
        return {"location_knowledge": self.env["ai.location.introspector"].introspect(context_data)}

    @api.model
    @api.private
    def get_tools(self, context_data: Json | None = None) -> list[Json]:
        toolbox = self.env["ai.toolbox"]
        context = toolbox._tool_context(self.env["ai.location.resolver"]._locate(context_data))
        return toolbox._definitions(context.domain.tools)

    @api.model
    @api.private
    def call_tool(self, name: str, arguments: Json | str, context_data: Json | None = None) -> Json:
        """A failure comes back as ``{"error": ...}``."""
        toolbox = self.env["ai.toolbox"]
        try:
            screen = self.env["ai.location.resolver"]._locate(context_data) if context_data else None
            context = toolbox._tool_context(screen)
        except AccessError as error:
            return {"error": str(error)}
        result = toolbox._call(name, arguments, context)
        self.env["ai.change"]._keep(result.change, context.domain.flow, name)
        return result.data

    def _build_system_prompt(self, context_data: Json | None = None) -> str:
        return self.env["ai.flow.assistant"]._system_prompt(self.gather_context(context_data)["location_knowledge"])

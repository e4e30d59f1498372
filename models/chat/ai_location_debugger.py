import json
import time
from typing import Any

from odoo import api, models
from odoo.exceptions import AccessError, UserError

from ...core.flow import Json, Request
from ...core.graph.layout import layered
from ...core.llm import preview
from ...core.location.state import view_context
from ...core.location.url import to_id
from ...core.text import estimate_tokens
from ..tools.errors import for_user
from .rehearsal import first_request

NODE_SIZE = (190, 56)
# What one person did on a screen, or got there by their own defaults.
PERSONAL_KEYS = ("search_domain", "view_context", "facets", "group_by", "measures", "selected_ids", "all_selected")


class AiLocationDebugger(models.AbstractModel):
    _name = "ai.location.debugger"
    _description = "SAM Location Debugger"

    @api.model
    def explain(self, text: str, user_id: int, message: str = "", conversation_id: int | None = None) -> Json:
        """What SAM would know at a URL or a JSON context, for the given user, and what it would send for a message."""
        if not self.env.user.has_group("base.group_system"):
            raise AccessError(self.env._("Only administrators can inspect locations."))
        context_data, env = self._parse(text), self._env_of(user_id)
        is_borrowed = context_data.get("seen_by", env.uid) != env.uid
        if is_borrowed:
            context_data = _as_first_opened(context_data)
        timings = []
        for _run in ("first", "warm"):
            start = time.perf_counter()
            result = env["ai.location.introspector"].introspect(context_data)
            timings.append(round((time.perf_counter() - start) * 1000, 1))
        asked = Request(message or self.env._("How many are there?"), context_data, conversation_id)
        with for_user(self.env):
            # Conversations are private, so only the inspector's own are read.
            flow, request = first_request(env, asked, with_history=env.uid == self.env.uid)
        prompt = preview.as_text(request) if request else ""
        return {
            **result,
            "models": self.with_env(env)._models(result["knowledge"]["fields_in_prompt"]),
            "flow": flow,
            "message": asked.message,
            "request": request,
            "tools": preview.tools_in(request or {}),
            "prompt": prompt,
            "is_borrowed": is_borrowed,
            "tokens": {"prompt": estimate_tokens(prompt), "section": estimate_tokens(result["prompt_section"])},
            "milliseconds": timings,
        }

    def _parse(self, text: Any) -> Json:
        if not str(text).lstrip().startswith("{"):
            return {"url": text}
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise UserError(self.env._("The context is not valid JSON: %s", error)) from error

    def _env_of(self, user_id: Any) -> Any:
        user = self.env["res.users"].search(
            [("id", "=", to_id(user_id) or 0), ("share", "=", False), ("active", "=", True)]
        )
        if not user or user._is_superuser():
            raise UserError(self.env._("Choose an active internal user."))
        return self.env(
            user=user, context={"lang": user.lang, "tz": user.tz, "allowed_company_ids": user.company_id.ids}
        )

    def _models(self, kept: dict[str, list[str]]) -> list[Json]:
        infos = [self.env["ai.schema"]._describe(name) for name in kept]
        links: dict[tuple[str, str], str] = {}
        for info in infos:
            for field in (info.fields[name] for name in kept[info.name]):
                if field.relation in kept and field.relation != info.name and (field.relation, info.name) not in links:
                    links.setdefault((info.name, field.relation), field.name)
        positions = layered(dict.fromkeys(kept, NODE_SIZE), links, gap=(150, 24))
        return [
            {
                "name": info.name,
                "label": info.label,
                "box": [*positions[info.name], *NODE_SIZE],
                "links": {target: name for (origin, target), name in links.items() if origin == info.name},
                "kept": kept[info.name],
                "dropped": [name for name in info.fields if name not in kept[info.name]],
            }
            for info in infos
        ]


def _as_first_opened(context_data: Json) -> Json:
    """Somebody else's screen, as it would open for the inspected user: "My Quotations" are then that user's."""
    context = {key: value for key, value in context_data.items() if key != "allowed_company_ids"}
    if not context.get("action_id"):
        # Code built this action, so the client's filter is all there is to know of it.
        return context
    shared = {key: value for key, value in context.items() if key not in PERSONAL_KEYS}
    return {"active_id": view_context(context.get("view_context")).get("active_id"), **shared}

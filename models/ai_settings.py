import json
import math
import os
from pathlib import Path
from typing import Any

from odoo import models
from odoo.tools import config, str2bool

from ..core.flow import Json, TurnError
from ..core.llm.profile import FULL, SMALL, Profile
from ..core.llm.types import Endpoint

DEFAULTS = {
    "deadline": 100,  # seconds
    "query_timeout": 10,  # seconds
    "prompt_budget": FULL.prompt_budget,
    "history_budget": FULL.history_budget,
    "max_running_turns": 0,
    "turns_per_hour": 120,
    "tokens_per_day": 2_000_000,
    "retention_days": 90,
}
OPENAI_URL = "https://api.openai.com/v1"
# Leaves a turn the time to store its answer before Odoo's own limit kills the worker.
LIMIT_MARGIN = 0.85


class AiSettings(models.AbstractModel):
    _name = "ai.settings"
    _description = "SAM Settings Reader"

    def _text(self, name: str, *variables: str) -> str:
        values = [self._parameter(name), *map(self._variable, variables)]
        return next((value.strip() for value in values if value and value.strip()), "")

    def _parameter(self, name: str) -> str:
        # sudo: system parameters are readable by administrators only
        return self.env["ir.config_parameter"].sudo().get_param(f"ai_sam_base.{name}", "")

    def _variable(self, name: str) -> str:
        """Under ``./sam run`` the variables describe its local model, which a provider in Settings replaces whole."""
        is_replaced = os.getenv("SAM_MODEL_STATUS") and (self._parameter("base_url") or self._parameter("api_key"))
        return "" if is_replaced else os.getenv(name, "")

    def _number(self, name: str, *variables: str) -> float:
        default = getattr(self._profile(), name, DEFAULTS[name])
        try:
            number = float(self._text(name, *variables))
        except ValueError:
            return default
        return number if 0 <= number < math.inf else default

    def _count(self, name: str, default: int, *variables: str) -> int:
        """For a limit that cannot be switched off: anything but a positive whole number gives the default."""
        value = self._text(name, *variables)
        return int(value) if value.isdecimal() and int(value) else default

    def _profile(self) -> Profile:
        return SMALL if str2bool(self._text("compact_prompt", "SAM_COMPACT_PROMPT"), False) else FULL

    def _endpoint(self, flow: Any) -> Endpoint:
        if problem := self._unavailable():
            raise TurnError("not_configured", problem)
        model = self._text(f"model_{flow._key()}", *flow._model_variables) or self._text("model", "SAM_MODEL")
        return Endpoint(
            base_url=self._text("base_url", "OPENAI_BASE_URL") or OPENAI_URL,
            api_key=self._text("api_key", "OPENAI_API_KEY"),
            model=model or flow._default_model,
            json_tools=str2bool(self._text("json_tools"), False),
        )

    def _deadline(self, flow: Any, in_worker: bool) -> float:
        seconds = self._number("deadline", "SAM_DEADLINE") or DEFAULTS["deadline"]
        if flow._deadline and not self._variable("SAM_DEADLINE"):
            seconds = min(seconds, flow._deadline)
        limit = config["limit_time_real"]
        return min(seconds, limit * LIMIT_MARGIN) if in_worker and limit > 0 else seconds

    def _unavailable(self) -> str | None:
        if not self._text("base_url", "OPENAI_BASE_URL") and not self._text("api_key", "OPENAI_API_KEY"):
            return self.env._(
                "No language model is connected. An administrator can enter an endpoint or an API key in "
                "Settings > SAM, or set OPENAI_API_KEY or OPENAI_BASE_URL for the server."
            )
        status = self._local_model_status()
        return status.get("message") if status.get("state") in ("preparing", "failed") else None

    def _local_model_status(self) -> Json:
        """``./sam run`` reports here on the model that it prepares in the background."""
        if not (path := self._variable("SAM_MODEL_STATUS")):
            return {}
        try:
            return json.loads(Path(path).read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return {}

import math
from collections.abc import Mapping
from typing import Any

from odoo import models
from odoo.tools import config, str2bool

from ..core.flow import TurnError
from ..core.llm import local_model
from ..core.llm.address import origin_of
from ..core.llm.profile import FULL, SMALL, Profile
from ..core.llm.types import OPENAI_URL, Api, Endpoint

DEFAULTS = {
    "deadline": 100,  # seconds
    "query_timeout": 10,  # seconds
    "prompt_budget": FULL.prompt_budget,
    "history_budget": FULL.history_budget,
    "max_running_turns": 0,
    "max_user_turns": 4,
    "turns_per_hour": 120,
    "tokens_per_day": 2_000_000,
    "retention_days": 90,
}
# Far above real use, and within what dates, sockets and PostgreSQL take.
MAXIMA = {
    "deadline": 86_400,
    "query_timeout": 86_400,
    "max_running_turns": 100_000,
    "max_user_turns": 100_000,
    "tokens_per_day": 10**15,
    "retention_days": 36_500,
}
OTHER_MAXIMUM = 10**9
# Leaves a turn the time to store its answer before Odoo's own limit kills the worker.
LIMIT_MARGIN = 0.85

# What an administrator has typed into Settings and not saved, by the parameter's name.
Unsaved = Mapping[str, str] | None


class AiSettings(models.AbstractModel):
    _name = "ai.settings"
    _description = "SAM Settings Reader"

    def _text(self, name: str, *variables: str, unsaved: Unsaved = None) -> str:
        values = [self._parameter(name, unsaved)]
        values += [self._variables(unsaved).get(variable, "") for variable in variables]
        return next((value.strip() for value in values if value and value.strip()), "")

    def _parameter(self, name: str, unsaved: Unsaved = None) -> str:
        if unsaved and name in unsaved:
            return unsaved[name]
        # sudo: system parameters are readable by administrators only
        return self.env["ir.config_parameter"].sudo().get_param(f"ai_sam_base.{name}", "")

    def _variables(self, unsaved: Unsaved = None) -> Mapping[str, str]:
        found = local_model.variables(lambda: any(self._parameter(name, unsaved) for name in ("base_url", "api_key")))
        if self._is_neutralized():
            # A copy often runs with the environment of production.
            return {name: value for name, value in found.items() if not name.startswith("OPENAI_")}
        return found

    def _is_neutralized(self) -> bool:
        # sudo: system parameters are readable by administrators only
        return str2bool(self.env["ir.config_parameter"].sudo().get_param("database.is_neutralized"), False)

    def _number(self, name: str, *variables: str) -> float:
        default = getattr(self._profile(), name) if hasattr(FULL, name) else DEFAULTS[name]
        try:
            number = float(self._text(name, *variables))
        except ValueError:
            return default
        return min(number, MAXIMA.get(name, OTHER_MAXIMUM)) if 0 <= number < math.inf else default

    def _count(self, name: str, default: int, *variables: str) -> int:
        """For a limit that cannot be switched off: anything but a positive whole number gives the default."""
        value = self._text(name, *variables)
        return int(value) if value.isdecimal() and int(value) else default

    def _profile(self) -> Profile:
        return SMALL if str2bool(self._text("compact_prompt", "SAM_COMPACT_PROMPT"), False) else FULL

    def _endpoint(self, flow: Any, unsaved: Unsaved = None) -> Endpoint:
        if problem := self._unavailable(unsaved):
            raise TurnError("not_configured", problem)
        return self._endpoint_as_set(flow, unsaved)

    def _endpoint_as_set(self, flow: Any, unsaved: Unsaved = None) -> Endpoint:
        model = self._text(f"model_{flow._settings_key()}", *flow._model_variables, unsaved=unsaved)
        model = model or self._text("model", "SAM_MODEL", unsaved=unsaved)
        api = self._text("api", unsaved=unsaved)
        return Endpoint(
            base_url=self._base_url(unsaved),
            api_key=self._api_key(unsaved),
            model=model or flow._default_model,
            json_tools=str2bool(self._text("json_tools", unsaved=unsaved), False),
            api=next((known for known in Api if known.value == api), None),
            effort=self._text("reasoning_effort", unsaved=unsaved),
        )

    def _base_url(self, unsaved: Unsaved = None) -> str:
        return self._text("base_url", "OPENAI_BASE_URL", unsaved=unsaved) or OPENAI_URL

    def _api_key(self, unsaved: Unsaved = None) -> str:
        """Each key belongs to the address that it came with: in the form, in Settings, or in the environment."""
        if unsaved and unsaved.get("api_key"):
            return unsaved["api_key"]
        url, keys = self._base_url(unsaved), self.env["ai.provider.key"]
        if origin_of(url) == (keys._host("api_key") or origin_of(self._base_url())) and self._text("api_key"):
            return self._text("api_key")
        variables = self._variables(unsaved)
        if origin_of(url) == origin_of(variables.get("OPENAI_BASE_URL") or OPENAI_URL):
            return variables.get("OPENAI_API_KEY", "").strip()
        return ""

    def _deadline(self, flow: Any, in_worker: bool) -> float:
        seconds = self._number("deadline", "SAM_DEADLINE") or DEFAULTS["deadline"]
        if flow._deadline and not self._variables().get("SAM_DEADLINE"):
            seconds = min(seconds, flow._deadline)
        limit = config["limit_time_real"]
        return min(seconds, limit * LIMIT_MARGIN) if in_worker and limit > 0 else seconds

    def _unavailable(self, unsaved: Unsaved = None) -> str | None:
        base_url = self._text("base_url", "OPENAI_BASE_URL", unsaved=unsaved)
        if not base_url and not self._text("api_key", "OPENAI_API_KEY", unsaved=unsaved):
            if self._is_neutralized():
                return self.env._(
                    "This database is a neutralized copy, so no language model is connected. "
                    "An administrator can enter an endpoint or an API key for it in Settings > SAM."
                )
            return self.env._(
                "No language model is connected. An administrator can enter an endpoint or an API key in "
                "Settings > SAM, or set OPENAI_API_KEY or OPENAI_BASE_URL for the server."
            )
        status = local_model.status(self._variables(unsaved))
        return None if status.is_usable else status.message

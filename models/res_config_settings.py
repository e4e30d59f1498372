from typing import Any, Literal
from urllib.parse import urlsplit

from odoo import api, fields, models
from odoo.exceptions import ValidationError
from odoo.tools import formatLang

from ..core.flow import Json
from ..core.llm.address import origin_of
from ..core.llm.types import DEFAULT_MODEL, MODELS_OWN_EFFORT, Api
from .ai_settings import DEFAULTS, MAXIMA, OTHER_MAXIMUM
from .turns.connection import Connection


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    sam_base_url = fields.Char("Endpoint", config_parameter="ai_sam_base.base_url")
    sam_api = fields.Selection(
        [(Api.CHAT.value, "Chat Completions"), (Api.RESPONSES.value, "Responses")],
        "API",
        config_parameter="ai_sam_base.api",
        help="Empty: Responses for OpenAI itself and for a model that needs it, otherwise Chat Completions.",
    )
    sam_reasoning_effort = fields.Selection(
        [
            ("none", "None"),
            ("minimal", "Minimal"),
            ("low", "Low"),
            ("medium", "Medium"),
            ("high", "High"),
            ("xhigh", "Very High"),
            (MODELS_OWN_EFFORT, "The Model's Own"),
        ],
        "Reasoning Effort",
        config_parameter="ai_sam_base.reasoning_effort",
        help="Empty: none for the default model and for Ollama, otherwise the model's own.",
    )
    # Write-only, so that the key never travels back to a browser.
    sam_api_key = fields.Char("API Key", compute="_compute_sam_api_key", inverse="_inverse_sam_api_key")
    sam_has_api_key = fields.Boolean(compute="_compute_sam_api_key_is_set")
    sam_api_key_host = fields.Char(compute="_compute_sam_api_key_is_set")
    sam_model = fields.Char("Model", config_parameter="ai_sam_base.model")
    sam_default_model = fields.Char(compute="_compute_sam_default_model")
    sam_model_assistant = fields.Char("Assistant Model", config_parameter="ai_sam_base.model_assistant")
    sam_json_tools = fields.Boolean("Tools Through JSON", config_parameter="ai_sam_base.json_tools")
    sam_compact_prompt = fields.Boolean("Small Model", config_parameter="ai_sam_base.compact_prompt")
    group_sam_everyone = fields.Boolean("All Internal Users", implied_group="ai_sam_base.group_sam_user")
    sam_deadline = fields.Integer("Seconds a Turn")
    sam_query_timeout = fields.Integer("Seconds a Query")
    sam_prompt_budget = fields.Integer("Screen Description Tokens")
    sam_history_budget = fields.Integer("History Tokens")
    sam_max_running_turns = fields.Integer("Running Turns")
    sam_max_user_turns = fields.Integer("Running Turns a User")
    sam_turns_per_hour = fields.Integer("Turns an Hour")
    sam_tokens_per_day = fields.Float("Tokens a Day", digits=(16, 0))  # an Integer ends at two billion
    sam_retention_days = fields.Integer("Days to Keep")

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> Any:
        for vals in vals_list:
            self._validate_sam_limits(vals)
        return super().create(vals_list)

    def write(self, vals: Json) -> Literal[True]:
        self._validate_sam_limits(vals)
        return super().write(vals)

    def _compute_sam_api_key(self) -> None:
        self.sam_api_key = False

    @api.depends("company_id")
    def _compute_sam_api_key_is_set(self) -> None:
        settings = self.env["ai.settings"]
        self.sam_has_api_key = bool(settings._text("api_key"))
        self.sam_api_key_host = self.env["ai.provider.key"]._host("api_key") or origin_of(settings._base_url())

    @api.depends("company_id")
    def _compute_sam_default_model(self) -> None:
        self.sam_default_model = self.env["ai.settings"]._variables().get("SAM_MODEL") or DEFAULT_MODEL

    def _inverse_sam_api_key(self) -> None:
        for settings in self.filtered("sam_api_key"):
            key = settings.sam_api_key
            self._validate_sam_key(key)
            url = self.env["ai.settings"]._base_url({"base_url": settings.sam_base_url or "", "api_key": key})
            self.env["ai.provider.key"]._store("api_key", key, url)
        self.invalidate_recordset(["sam_api_key"])

    @api.constrains("sam_base_url")
    def _check_sam_base_url(self) -> None:
        for settings in self:
            self._validate_sam_url(settings.sam_base_url)

    def _validate_sam_key(self, key: str) -> None:
        if not key.strip().isascii() or not key.strip().isprintable():
            raise ValidationError(self.env._("The API key has characters that no key has. Paste it again."))

    def _validate_sam_url(self, url: str) -> None:
        if url and not _is_web_address(url):
            raise ValidationError(self.env._("The endpoint must be a web address, such as http://localhost:11434/v1."))

    def _validate_sam_limits(self, vals: Json) -> None:
        """Not a constraint: PostgreSQL would refuse a huge number before that ran."""
        for name, value in vals.items():
            if not name.startswith("sam_") or name not in self._fields or not isinstance(value, int | float):
                continue
            maximum = MAXIMA.get(name.removeprefix("sam_"), OTHER_MAXIMUM)
            if not 0 <= value <= maximum:
                label = self._fields[name]._description_string(self.env)
                most = formatLang(self.env, maximum, digits=0)
                raise ValidationError(self.env._("%(limit)s must be between 0 and %(most)s.", limit=label, most=most))

    @api.model
    def get_values(self) -> Json:
        return super().get_values() | {f"sam_{name}": int(self.env["ai.settings"]._number(name)) for name in DEFAULTS}

    def set_values(self) -> Any:
        # Not config_parameter fields: those drop a 0, which here means "no limit", and would pin today's defaults.
        changed = [name for name in DEFAULTS if self[f"sam_{name}"] != int(self.env["ai.settings"]._number(name))]
        self.env["ai.provider.key"]._bind("api_key", self.env["ai.settings"]._base_url())
        result = super().set_values()
        for name in changed:
            self.env["ir.config_parameter"].set_param(f"ai_sam_base.{name}", str(int(self[f"sam_{name}"])))
        return result

    def action_sam_remove_key(self) -> None:
        self.check_access("write")
        self.env["ai.provider.key"]._remove("api_key")

    def action_sam_test_connection(self, values: Json | None = None) -> Json:
        """``values`` are the form's, saved or not. Nothing is stored."""
        connection = self._sam_connection(values or {})
        problems = connection.test()
        message = " ".join(problems) or self.env._("%s answers and calls tools.", connection.endpoint.model)
        params = {"type": "warning" if problems else "success", "message": message, "sticky": bool(problems)}
        return {"type": "ir.actions.client", "tag": "display_notification", "params": params}

    @api.model
    def get_sam_models(self, values: Json) -> list[Json]:
        return self._sam_connection(values).models()

    def _sam_connection(self, values: Json) -> Connection:
        self.check_access("write")
        unsaved = {name.removeprefix("sam_"): str(value or "").strip() for name, value in values.items()}
        self._validate_sam_url(unsaved.get("base_url", ""))
        self._validate_sam_key(unsaved.get("api_key", ""))
        names = [name for name in self.env.registry if name.startswith("ai.flow.")]
        flows = [self.env[name] for name in dict.fromkeys(["ai.flow.assistant", *names])]
        return Connection(self.env, flows, unsaved)


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text.strip())
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False

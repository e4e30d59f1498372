from typing import Any, ClassVar

from odoo import models
from odoo.exceptions import UserError

from ...core.flow import Brief, Events, Json, Outcome
from ...core.llm.types import DEFAULT_MODEL
from ...core.location.screen import Screen
from ...core.text import split_names
from ...core.turns.turn import Turn
from ..location.ai_location_domain import DATA_TOOLS


class AiFlow(models.AbstractModel):
    """What SAM does with a message. A flow is a model named ``ai.flow.<key>`` that inherits this one."""

    _name = "ai.flow"
    _description = "SAM Flow"

    _record_model: ClassVar[str | None] = None
    _default_model: ClassVar[str] = DEFAULT_MODEL
    _model_variables: ClassVar[tuple[str, ...]] = ()
    _deadline: ClassVar[float | None] = None  # seconds
    _reads_files: ClassVar[bool] = False

    def _key(self) -> str:
        return self._name.removeprefix("ai.flow.")

    def _settings_key(self) -> str:
        """Whose model setting this flow uses."""
        return self._key()

    def _locate(self, context_data: Any) -> tuple[Screen, Any, int | None]:
        """The screen, its flow with the screen's companies, and the record that the flow works on."""
        screen = self.env["ai.location.resolver"]._locate(context_data)
        return screen, *self.with_env(self.env["ai.sam.user"]._env(screen.company_ids))._for_screen(screen)

    def _for_screen(self, screen: Screen) -> tuple[Any, int | None]:
        domain = self.env["ai.location.domain"]._specs()[screen.domain]
        flow = self.env[f"ai.flow.{domain.flow}"]
        if flow._record_model and (record_id := flow._find_record(screen.as_json())):
            return flow, record_id
        if not flow._record_model and domain.flow != "assistant":
            return flow, None
        # Only the loop can call a tool that is not one of the data tools.
        has_only_data_tools = set(domain.tools) <= set(split_names(DATA_TOOLS))
        if has_only_data_tools and "odoo_aggregate" in domain.tools and self.env["ai.settings"]._profile().is_small:
            return self.env["ai.flow.sql"], None
        return self.env["ai.flow.assistant"], None

    def _for_message(self, brief: Brief) -> Any:
        """The flow that answers this message in the screen's flow's place."""
        return self

    def _find_record(self, location: Json) -> int | None:
        """The id of the ``_record_model`` record that this location is about."""
        return location["record_id"] if location["model"] == self._record_model else None

    def _prepare(self, brief: Brief) -> Any:
        """Read what the turn needs into plain values, the plan. Runs in a step."""
        raise NotImplementedError

    @classmethod
    def _run(cls, plan: Any, turn: Turn) -> Events[Any]:
        """Talk to the model. No cursor is open, so the database is reached only through ``turn``."""
        raise NotImplementedError

    def _apply(self, plan: Any, answer: Any) -> Outcome:
        """Store what ``_run`` returned. Runs in a step, which is repeated after a concurrency error."""
        raise NotImplementedError

    def _undo(self, record: models.BaseModel, undo: Json) -> None:
        """Take a change back, or raise UserError if that would overwrite a later edit."""
        raise UserError(self.env._("This change cannot be undone."))

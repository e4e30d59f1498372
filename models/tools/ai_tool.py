from typing import Any, ClassVar

from pydantic import BaseModel

from odoo import models
from odoo.exceptions import UserError

from ...core.flow import Json, ToolResult
from ...core.tools.context import ToolContext


class AiSamTool(models.AbstractModel):
    """Something the model can call. A tool is a model named ``ai.tool.<name>`` that inherits this one."""

    _name = "ai.sam.tool"
    _description = "SAM Tool"

    _purpose: ClassVar[str]
    _arguments: ClassVar[type[BaseModel]]
    _readonly: ClassVar[bool] = True
    # A caller without a screen gives an address in its place, or else the id of the one record that the tool works on.
    _uses_screen: ClassVar[bool] = True
    _record_model: ClassVar[str | None] = None
    _record_argument: ClassVar[str] = "record"

    def _is_available(self) -> bool:
        """Whether this user is offered the tool, and may call it."""
        return True

    def _parameters(self, schema: Json) -> Json:
        """The schema of ``_arguments`` as this user is offered it. The given one is shared, so it must not change."""
        return schema

    def _label(self, arguments: Json) -> str:
        """What the user reads while the call runs. The arguments are not checked yet."""
        return self._description

    def _models_in(self, arguments: Any) -> list[str | None]:
        """The models that a call names, so that Odoo's reports among them may make their temporary table."""
        return [getattr(arguments, "model", None)]

    def _run(self, arguments: Any, context: ToolContext) -> ToolResult:
        """Raise ToolError for a call that the model can mend."""
        raise NotImplementedError

    def _undo(self, record: models.BaseModel, undo: Json) -> None:
        """Take a change back, or raise UserError if that would overwrite a later edit."""
        raise UserError(self.env._("This change cannot be undone."))

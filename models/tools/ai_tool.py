from typing import Any, ClassVar

from pydantic import BaseModel

from odoo import models
from odoo.exceptions import UserError
from odoo.orm import model_classes

from ...core.flow import Json, ToolResult
from ...core.tools.context import ToolContext

FIRST_NAME = "ai.tool"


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

    def _label(self, arguments: Json) -> str:
        """What the user reads while the call runs. The arguments are not checked yet."""
        return self._description

    def _run(self, arguments: Any, context: ToolContext) -> ToolResult:
        """Raise ToolError for a call that the model can mend."""
        raise NotImplementedError

    def _undo(self, record: models.BaseModel, undo: Json) -> None:
        """Take a change back, or raise UserError if that would overwrite a later edit."""
        raise UserError(self.env._("This change cannot be undone."))


def _add_to_registry(registry: Any, model_def: Any, add: Any = model_classes.add_to_registry) -> Any:
    """Lets a tool inherit "ai.tool", a name that SAM cannot hold: OCA's ai_tool has a table of that name.

    Odoo has no aliases. It also forbids an abstract model to inherit a table, so none of OCA's models matches.
    """
    if model_def._abstract and model_def._name != FIRST_NAME and FIRST_NAME in model_def._inherit:
        model_def._inherit = [AiSamTool._name if name == FIRST_NAME else name for name in model_def._inherit]
    return add(registry, model_def)


model_classes.add_to_registry = _add_to_registry

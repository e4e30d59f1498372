from typing import Any, ClassVar

from pydantic import BaseModel

from odoo import models

from ...core.flow import Json, ToolResult


class AiTool(models.AbstractModel):
    """Something the model can call. A tool is a model named ``ai.tool.<name>`` that inherits this one."""

    _name = "ai.tool"
    _description = "SAM Tool"

    _purpose: ClassVar[str]
    _arguments: ClassVar[type[BaseModel]]
    _readonly: ClassVar[bool] = True

    def _label(self, arguments: Json) -> str:
        """What the user reads while the call runs. The arguments are not checked yet."""
        return self._description

    def _run(self, arguments: Any, location: Json) -> ToolResult:
        """Raise ToolError for a call that the model can mend."""
        raise NotImplementedError

import math
import time

from odoo import api
from odoo.fields import Field

from ....core.changes.policy import is_linkable, is_protected
from ....core.flow import ToolError
from ....core.paths import resolve
from ....core.schema import FieldInfo, ModelInfo
from ....core.text import split_names
from ...location.records.access import Access
from .view import View

NEVER = "Users, rights, settings, bank accounts and technical records are never changed through SAM."


class Refusal(ToolError):
    """What a person could not do on this one record either. The card shows the text, so it is translated."""


class Gate:
    """Which models and fields a proposal may touch: those that SAM may read, less the protected ones."""

    def __init__(self, env: api.Environment, seconds: float = math.inf) -> None:
        self.env = env
        self.access = Access(env)
        self.seconds = seconds
        self.deadline = time.monotonic() + seconds
        settings = env["ai.settings"]
        self.only = split_names(settings._parameter("change_models"))
        self.never = split_names(settings._parameter("no_change_models"))

    def require(self, model: str) -> ModelInfo:
        """A model that a step names."""
        info = self.access.require(model)
        self._check_model(info.name)
        if self.only and info.name not in self.only:
            raise ToolError(f"An administrator lets SAM change only {', '.join(self.only)}. Tell the user so.")
        return info

    def may_change(self, model: str) -> bool:
        is_sams_own = self.env[model]._original_module == "ai_sam_base"
        return not (is_protected(model) or is_sams_own or model in self.never)

    def schema(self, model: str) -> ModelInfo | None:
        """Unlike ``Access``, it describes wizards too."""
        return self.env["ai.schema"]._describe(model)

    def fields_of(self, model: str) -> dict[str, FieldInfo]:
        info = self.schema(model)
        return info.fields if info else {}

    def fields_in(self, view: View) -> dict[str, FieldInfo]:
        """Less secret and excluded ones."""
        known = self.fields_of(view.model)
        return {name: known[name] for name in view.fields if name in known}

    def field(self, model: str, name: str) -> FieldInfo:
        """A field that a step gives a value for."""
        if not (info := self.schema(model)):
            raise ToolError(f"Access refused: {model} cannot be read for this user. Tell the user so.")
        if "." in name:
            raise ToolError(f"{name} is a field of another record, which needs a step of its own.")
        described = resolve(self.schema, info, name).field
        self._check_field(self.env[model]._fields[described.name])
        return described

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise ToolError(f"The preview took longer than {self.seconds:g} s. Propose fewer records or lines at once.")

    def _check_model(self, model: str) -> None:
        if model in self.never:
            raise ToolError(f"An administrator does not let SAM change {model}. Tell the user so.")
        if not self.may_change(model):
            raise ToolError(f"Refused: {model}. {NEVER} Tell the user so.")

    def _check_field(self, field: Field) -> None:
        if field.type == "one2many":
            self._check_model(str(field.comodel_name))
        elif field.relational and not is_linkable(str(field.comodel_name)):
            raise ToolError(f"Refused: {field.name}. {NEVER} Tell the user so.")
        if field.related:
            # Writing it writes the record at the end of its path.
            target = self.env["ai.schema"]._follow(field.model_name, field.related)[-1]
            self._check_model(target.model_name)
            self._check_field(target)

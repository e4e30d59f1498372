import math
import re
import time
from collections import defaultdict
from typing import Any

from odoo import api
from odoo.fields import Field
from odoo.models import BaseModel
from odoo.tools import OrderedSet

from ....core.changes.policy import is_linkable, is_protected, merges, sends_messages
from ....core.chat.markdown import record_url
from ....core.flow import ToolError
from ....core.location.arch import Button
from ....core.paths import resolve
from ....core.schema import FieldInfo, ModelInfo
from ....core.text import split_names
from ....core.tools.deadline import checkpoint
from ...location.records.access import Access
from . import menus
from .form import Form
from .view import View


class PlainError(ToolError):
    """In words for a person, and translated, so that a card may show it. Other errors are for the model alone."""


class Refusal(PlainError):
    """What a person could not do on this one record either."""


def protected(env: api.Environment, what: str) -> PlainError:
    return PlainError(
        env._(
            "Refused: %s. Users, rights, settings, bank accounts and technical records are never changed through SAM.",
            what,
        )
    )


def needs_form(form: Form, reason: str) -> PlainError:
    """For what only the browser can do."""
    while form.parent:
        form = form.parent
    env = form.record.env
    if form.view.is_dialog:
        return PlainError(reason)
    path = record_url(form.view.model, form.record.id) if form.record else f"/odoo/{form.view.model}/new"
    link = form.record.browse().get_base_url() + path
    return PlainError(env._("%(reason)s It can be done on the form: %(link)s", reason=reason, link=link))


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
        self.alike: dict[str, OrderedSet[int]] = defaultdict(OrderedSet)  # ids that are best read together
        self._buttons: dict[str, dict[str, Any]] = {}
        self._offered: dict[View, list[Button]] = {}
        self._schemas: dict[str, ModelInfo | None] = {}
        self._fields_in: dict[View, dict[str, FieldInfo]] = {}

    def require(self, model: str) -> ModelInfo:
        """A model that a step names."""
        info = self.access.require(model)
        self._check_model(info.name)
        if self.only and info.name not in self.only:
            raise PlainError(self.env._("An administrator lets SAM change only %s.", ", ".join(self.only)))
        return info

    def may_change(self, model: str) -> bool:
        is_sams_own = self.env[model]._original_module == "ai_sam_base"
        return not (is_protected(model) or is_sams_own or model in self.never)

    def may_fill(self, dialog_model: str) -> bool:
        return sends_messages(dialog_model) or self.may_confirm(dialog_model)

    def may_confirm(self, dialog_model: str) -> bool:
        # The dialog that merges contacts is among Odoo's technical models.
        return self.may_change(dialog_model) or (merges(dialog_model) and dialog_model not in self.never)

    def offered(self, view: View) -> list[Button]:
        if view not in self._offered:
            self._offered[view] = menus.offered(view)
        return self._offered[view]

    def listed_button(self, model: str, name: str) -> Any:
        """Its ``ai.button``, which is empty for most."""
        if model not in self._buttons:
            self._buttons[model] = self.env["ai.button"]._by_name(model)
        return self._buttons[model].get(name, self.env["ai.button"])

    def browse(self, model: str, ids: list[int]) -> BaseModel:
        return self.env[model].browse(ids).with_prefetch(self.alike[model])

    def schema(self, model: str) -> ModelInfo | None:
        """Unlike ``Access``, it describes wizards too."""
        if model not in self._schemas:
            self._schemas[model] = self.env["ai.schema"]._describe(model)
        return self._schemas[model]

    def fields_of(self, model: str) -> dict[str, FieldInfo]:
        info = self.schema(model)
        return info.fields if info else {}

    def fields_in(self, view: View) -> dict[str, FieldInfo]:
        """Less secret and excluded ones."""
        if view not in self._fields_in:
            known = self.fields_of(view.model)
            self._fields_in[view] = {name: known[name] for name in view.fields if name in known}
        return self._fields_in[view]

    def field(self, model: str, name: str) -> FieldInfo:
        """A field that a step gives a value for."""
        if not (info := self.schema(model)):
            raise ToolError(f"Access refused: {model} cannot be read for this user. Tell the user so.")
        if "." in name:
            raise ToolError(f"{name} is a field of another record, which needs a step of its own.")
        described = resolve(self.schema, info, name).field
        self._check_field(self.env[model]._fields[described.name])
        return described

    def fields_of_properties(self, model: str, name: str) -> dict[str, FieldInfo]:
        info = self.access.schema(f"{model}:{name}")
        return info.fields if info else {}

    def read_moment(self, field: FieldInfo, value: object) -> str:
        text = str(value).strip()
        if field.type == "date" and re.match(r"\d{4}-\d\d-\d\d[T ]", text):
            text = text[:10]  # the day that was written, whichever zone its time is in
        moment = self.access.read_moment(field, text)
        if field.type == "datetime" and " " not in moment:
            return self.access.read_moment(field, f"{moment} 00:00")
        return moment

    def check_time(self) -> None:
        checkpoint()
        if time.monotonic() > self.deadline:
            message = self.env._(
                "The preview took longer than %s s. Propose fewer records or lines at once.", self.seconds
            )
            raise PlainError(message)

    def _check_model(self, model: str) -> None:
        if model in self.never:
            raise PlainError(self.env._("An administrator does not let SAM change %s.", model))
        if not self.may_change(model):
            raise protected(self.env, model)

    def _check_field(self, field: Field) -> None:
        if field.type == "one2many":
            self._check_model(str(field.comodel_name))
        elif field.relational and not is_linkable(str(field.comodel_name)):
            raise protected(self.env, field.name)
        if field.related:
            # Writing it writes the record at the end of its path.
            target = self.env["ai.schema"]._follow(field.model_name, field.related)[-1]
            self._check_model(target.model_name)
            self._check_field(target)

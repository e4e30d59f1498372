from collections.abc import Callable
from functools import cache, partial
from typing import Any

from odoo import models
from odoo.tools.safe_eval import safe_eval

from ...core.flow import Json
from ...core.location.arch import Piece, names_in
from ...core.location.ranking import Layout
from ...core.location.screen import Screen
from ...core.paths import Path
from ...core.schema import TO_MANY, FieldInfo, ModelInfo
from ...core.text import shorten
from .records.access import Access
from .records.formats import ISO_DATE, Formats
from .records.read_only import attempt
from .records.reader import Reader
from .unsaved.wording import Edits

SUMMARY_CANDIDATES = 48
SUMMARY_FIELDS = 20
LEADING_FIELDS = 20
SUMMARY_TEXT_SIZE = 120
MAX_BUTTONS = 12
WARNING_SIZE = 300
RIGHTS = ("read", "create", "write", "unlink")


class AiLocationKnowledge(models.AbstractModel):
    """The open record, and what the user can do on the screen."""

    _name = "ai.location.knowledge"
    _description = "SAM Live Knowledge"

    def _gather(self, screen: Screen) -> tuple[Json, list[Json]]:
        """What is open, and the capabilities. Inside ``read_only``."""
        # A name or a record rule needs a column or two of partners and companies, which have hundreds.
        self = self.with_context(prefetch_fields=False)
        return self._contents(screen), self._capabilities(screen)

    def _contents(self, screen: Screen) -> Json:
        schema, access = self.env["ai.schema"], Access(self.env)
        model, dialog = schema._describe(screen.model), schema._describe(screen.dialog_model)
        has_record = screen.record_id and access.schema(str(screen.model))
        has_record = has_record and access.without_hidden(self.env[model.name].browse(screen.record_id))
        return {
            "model_label": model.label if model else None,
            "record": attempt(self.env, lambda: self._record(access, model, screen)) if has_record else None,
            "warnings": self._warnings(access, model, screen) if has_record else [],
            "edits": attempt(self.env, lambda: self._edits(access, model, screen)) if screen.unsaved else [],
            "dialog": {"model": dialog.name, "label": dialog.label} if dialog else None,
        }

    def _record(self, access: Access, model: ModelInfo, screen: Screen) -> Json:
        record = self.env[model.name].browse(screen.record_id)
        describe = getattr(record, "_describe_for_sam", None)
        summary = describe() if describe else self._summarise(access, model, record, screen)
        return {"id": record.id, "name": access.name_of(record), "summary": summary}

    def _warnings(self, access: Access, model: ModelInfo, screen: Screen) -> list[str]:
        record = self.env[model.name].browse(screen.record_id)
        holds = cache(partial(self._holds, record))
        texts = []
        for alert in self.env["ai.schema"]._layout(model, screen.views).alerts:
            if text := attempt(self.env, partial(self._warning, access, record, alert, holds)):
                texts.append(text)
        return list(dict.fromkeys(texts))

    def _warning(self, access: Access, record: Any, alert: tuple[Piece, ...], holds: Callable[[str], bool]) -> str:
        model = access.require(record._name)
        reader, formats, words = Reader(access, WARNING_SIZE), Formats(self.env, ISO_DATE), []
        for piece in alert:
            tested = {name for condition in piece.hidden_if for name in names_in(condition)} & record._fields.keys()
            # Whether it shows would tell the value of a hidden or private field.
            is_telling = any(name in model.hidden or model.fields[name].is_private for name in tested)
            if is_telling or any(map(holds, piece.hidden_if)):
                continue
            if not piece.is_field:
                words.append(piece.text)
            elif (field := model.fields.get(piece.text)) and not field.is_private:
                value = reader.rows(record, [Path((field,))], named=False)[0][field.name]
                words.append(formats.text(field, value) if value else "")
        return shorten(" ".join(" ".join(words).split()), WARNING_SIZE)

    def _edits(self, access: Access, model: ModelInfo, screen: Screen) -> list[str]:
        record = self.env[model.name].browse(screen.record_id)
        if access.without_hidden(record) != record:
            return []  # an edit is told with the value that it replaces
        return Edits(access).describe(model, record, screen.unsaved)

    def _summarise(self, access: Access, model: ModelInfo, record: Any, screen: Screen) -> Json:
        """Values as the form shows them, labels for keys and amounts with their currency, since it is read as prose."""
        layout = self.env["ai.schema"]._layout(model, screen.views)
        fields = [model.fields[name] for name in layout.ranked if name not in layout.unseen]
        computed = self._computed_highlights(model, record, layout)
        fields = [field for field in fields if field.stored and field.type not in (*TO_MANY, "html")]
        fields = [field for field in fields if not field.is_private]
        fields.sort(key=lambda field: field.name not in layout.prominent or field.type == "boolean")
        fields = [field for field in fields if not field.relation or access.schema(field.relation)][:SUMMARY_CANDIDATES]
        record.fetch([field.name for field in fields])
        fields = [field for field in fields if record[field.name]]
        fields = [*computed, *fields][:SUMMARY_FIELDS]
        reader = Reader(access, SUMMARY_TEXT_SIZE)
        row = reader.rows(record, reader.paths(model, [field.name for field in fields]))[0]
        summary = {"name": row["display_name"]}
        for field in (field for field in fields if row[field.name] or field in computed):
            value = row[field.name]
            if field.currency_field and row[field.currency_field]:
                value = f"{value} {row[field.currency_field][1]}"
            elif field.is_share:
                value = f"{value:g}%"
            summary[field.name] = field.selection.get(value, value) if field.selection else value
        return summary

    def _computed_highlights(self, model: ModelInfo, record: Any, layout: Layout) -> list[FieldInfo]:
        """Figures such as the quantity on hand. Each can cost many queries, so only those that lists show too."""
        leading = [model.fields[name] for name in layout.ranked[:LEADING_FIELDS] if name in layout.prominent]
        fields = [field for field in leading if not field.stored and field.type in ("float", "monetary")]
        fields = [field for field in fields if not field.is_private]
        return [field for field in fields if attempt(self.env, partial(record.read, [field.name]))]

    def _capabilities(self, screen: Screen) -> list[Json]:
        schema = self.env["ai.schema"]
        if not (model := schema._describe(screen.model)):
            return []
        record = self.env[model.name].browse(screen.record_id or ())
        rights = [{"kind": "right", "name": name} for name in RIGHTS if record.has_access(name)]
        buttons = schema._layout(model, screen.views).buttons.get(screen.view_type, ())
        holds = cache(partial(self._holds, record))
        hidden = [attempt(self.env, partial(any, map(holds, one.hidden_if))) for one in buttons]
        shown = [button for button, is_hidden in zip(buttons, hidden, strict=True) if is_hidden is False]
        by_label = {button.label: button.name for button in shown}
        listed = [{"kind": "button", "name": name, "label": label} for label, name in by_label.items()]
        return rights + listed[:MAX_BUTTONS]

    def _holds(self, record: Any, condition: str) -> bool:
        """Without a saved record, whatever depends on a field counts as hidden."""
        tested = sorted(names_in(condition) & record._fields.keys())
        if tested and not record:
            return True
        values = record.read(tested, load=None)[0] if tested else {}
        names = {"context": {}, "uid": self.env.uid, "true": True, "false": False, **values}
        names["id"] = record.id
        return bool(safe_eval(condition.strip(), names))

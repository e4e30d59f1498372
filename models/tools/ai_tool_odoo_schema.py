import re
from dataclasses import replace

from odoo import models
from odoo.fields import Domain

from ...core.flow import Json, ToolError, ToolResult
from ...core.location.schema_text import sign_note
from ...core.names import stem
from ...core.paths import nearest, properties_of
from ...core.schema import FieldInfo, ModelInfo
from ...core.text import shorten
from ...core.tools.arguments import SchemaArguments
from ...core.tools.context import ToolContext
from ..location.records.access import no_such_model

MAX_FIELDS = 60
MAX_MATCHES = 20
MAX_MODELS = 10
MAX_CHOICES = 30
MAX_HELP_LENGTH = 160


class AiToolOdooSchema(models.AbstractModel):
    _name = "ai.tool.odoo_schema"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Schema"

    _purpose = "Get a model's fields, or find the models and fields that match some words."
    _arguments = SchemaArguments
    _uses_screen = False

    def _label(self, arguments: Json) -> str:
        return self.env._("Looking up fields")

    def _run(self, arguments: SchemaArguments, context: ToolContext) -> ToolResult:
        words = re.findall(r"[^\W_]{2,}", (arguments.search or "").casefold())[:8]
        if arguments.model:
            if not (model := self.env["ai.schema"]._describe(arguments.model.strip())):
                raise no_such_model(self.env, arguments.model.strip())
            return ToolResult(self._of_model(model, words, context), figures=[])
        if not words:
            raise ToolError("Give a model, or words to search for, or both.")
        return ToolResult(self._of_words(words, context), figures=[])

    def _of_model(self, model: ModelInfo, words: list[str], context: ToolContext) -> Json:
        schemas = self._access(context).schema
        holders = [field for field in model.fields.values() if field.type == "properties"]
        entries = {entry.name: entry for field in holders for entry in properties_of(schemas, model, field)}
        ranked = self.env["ai.schema"]._layout(model).ranked
        ranked = list(dict.fromkeys([*ranked[:MAX_MATCHES], *entries, *ranked, *model.fields]))
        model = replace(model, fields=model.fields | entries)
        texts = {name: f"{name} {model.fields[name].label} {model.fields[name].help}" for name in ranked}
        labels = {name: field.label for name, field in model.fields.items()}
        names = (_matching(texts, words)[:MAX_MATCHES] or nearest(" ".join(words), labels)) if words else ranked
        fields = self._fitting([self._field(model.fields[name], with_help=bool(words)) for name in names[:MAX_FIELDS]])
        result: Json = {"model": model.name, "label": model.label, "fields": fields}
        if others := names[len(fields) :]:
            result["other_fields"] = shorten(", ".join(others), 3000)
        return result | ({"notes": [note]} if (note := sign_note(model, names)) else {})

    def _of_words(self, words: list[str], context: ToolContext) -> Json:
        schema = self.env["ai.schema"]
        labels = schema._model_labels()
        names = _matching({name: f"{name} {labels[name]}" for name in sorted(labels, key=len)}, words)[:MAX_MODELS]
        fields = [
            {"model": model.name, **self._field(model.fields[name], with_help=False)}
            for model, name in self._matching_fields(words, labels, context)
        ]
        return {"models": [{"model": name, "label": labels[name]} for name in names], "fields": self._fitting(fields)}

    def _matching_fields(
        self, words: list[str], readable: dict[str, str], context: ToolContext
    ) -> list[tuple[ModelInfo, str]]:
        domain = Domain("model", "in", list(readable))
        for word in words:
            domain &= Domain.OR(Domain(name, "ilike", word) for name in ("name", "field_description", "model"))
        # sudo: ordinary users cannot read ir.model.fields; each match is checked against their schema below
        found = (
            self.env["ir.model.fields"].sudo().search_fetch(domain, ["model", "name", "field_description"], limit=2000)
        )
        near = (context.screen and context.screen.model, *context.domain.models)
        found = found.filtered(lambda f: any(word in f"{f.name} {f.field_description}".casefold() for word in words))
        found = found.sorted(lambda f: (f.model not in near, len(f.name) + len(f.model)))[: MAX_MATCHES * 2]
        pairs = [(self.env["ai.schema"]._describe(field.model), field.name) for field in found]
        return [(model, name) for model, name in pairs if model and name in model.fields][:MAX_MATCHES]

    def _field(self, field: FieldInfo, with_help: bool) -> Json:
        details = {
            "relation": field.relation if self.env["ai.schema"]._is_readable(field.relation) else None,
            "values": dict(list(field.selection.items())[:MAX_CHOICES]),
            "currency_field": field.currency_field,
            "unit": "%" if field.is_share else None,
            "signed_twin": field.signed_twin,
            "note": field.hint.note,
            "help": shorten(field.help, MAX_HELP_LENGTH) if with_help else None,
        }
        return {"name": field.name, "type": field.type, "label": field.label} | {k: v for k, v in details.items() if v}


def _matching(texts: dict[str, str], words: list[str]) -> list[str]:
    """Those with the most words first, and otherwise in the given order."""
    hits = {name: sum(stem(word) in text.casefold() for word in words) for name, text in texts.items()}
    return sorted(filter(hits.get, hits), key=lambda name: -hits[name])

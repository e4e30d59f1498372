from odoo import models, tools

from ...core.location.schema_text import Candidate, SchemaText, fit_schema
from ...core.location.screen import DomainSpec, Views
from ...core.schema import TO_MANY, FieldInfo, ModelInfo
from ..ai_cached_mixin import METADATA_CACHE

# How many fields a model gets, in relation to the others.
SCREEN_SHARE = 64
PRIMARY_SHARE = 24
LINES_SHARE = 14
RELATED_SHARE = 7
MAX_LINE_MODELS = 2
MAX_DISCOVERED_MODELS = 4
ACTIVITY = "mail.activity"
ACTIVITY_FIELDS = ("date_deadline", "summary", "user_id", "activity_type_id")
# Linked from nearly everything, and hardly ever asked about.
BACKGROUND_MODELS = ("res.users", "res.company", "res.currency", "ir.attachment", "ir.model", "mail.message", ACTIVITY)


class AiLocationOutline(models.AbstractModel):
    """Chooses the models and fields that the prompt lists."""

    _name = "ai.location.outline"
    _description = "SAM Schema Outline"

    @tools.ormcache(
        "self.env['ai.schema']._viewer()", "domain.key", "model", "views", "pinned", "budget", cache=METADATA_CACHE
    )
    def _fit(
        self, domain: DomainSpec, model: str | None, views: Views, pinned: tuple[str, ...], budget: int
    ) -> SchemaText:
        return fit_schema(self._candidates(domain, self.env["ai.schema"]._describe(model), views, pinned), budget)

    def _candidates(
        self, domain: DomainSpec, own: ModelInfo | None, views: Views, pinned: tuple[str, ...]
    ) -> list[Candidate]:
        schema = self.env["ai.schema"]
        first: dict[str, tuple[str, ...]] = {ACTIVITY: ACTIVITY_FIELDS}
        shares: dict[str, float] = dict.fromkeys(domain.primary_models, PRIMARY_SHARE)
        if own:
            lines = self._lines(own, views)
            related = domain.primary_models + domain.related_models if own.name in domain.models else ()
            shares = {own.name: SCREEN_SHARE} | dict.fromkeys(lines, LINES_SHARE)
            shares |= {name: RELATED_SHARE for name in related or self._discover(own, views) if name not in shares}
            shares |= {ACTIVITY: len(ACTIVITY_FIELDS) - 1} if "activity_ids" in own.fields else {}
            first |= {**lines, own.name: pinned}
        else:
            shares |= {name: RELATED_SHARE for name in domain.models if name not in shares}
        infos = [info for name in shares if (info := schema._describe(name))]
        own_views = {own.name: views} if own else {}
        return [
            Candidate(info, self._listing(info, own_views.get(info.name, ()), first, infos), shares[info.name])
            for info in infos
        ]

    def _listing(
        self, model: ModelInfo, views: Views, first: dict[str, tuple[str, ...]], listed: list[ModelInfo]
    ) -> tuple[str, ...]:
        if model.name == ACTIVITY and model is not listed[0]:
            return tuple(name for name in ACTIVITY_FIELDS if name in model.fields)
        ranked = self._ranked(model, views)
        # Views reach other documents through buttons, so the links that a query needs would rank last.
        lists = ranked if model is listed[0] else self.env["ai.schema"]._layout(model).lines
        links = {model.fields[name].relation: name for name in reversed(lists) if model.fields[name].type in TO_MANY}
        joins = [links[other.name] for other in listed[1:] if other.name in links]
        known = self._ranked(model, views, with_unseen=True)
        usable = [name for name in first.get(model.name, ()) if name in known]
        return tuple(dict.fromkeys([*ranked[:4], *joins, *usable, *ranked]))

    def _ranked(self, model: ModelInfo, views: Views, with_unseen: bool = False) -> list[str]:
        """Without links to models that the user cannot read, whose names the prompt must not give away."""
        schema = self.env["ai.schema"]

        def is_safe(field: FieldInfo) -> bool:
            named = (
                [field.relation]
                if field.relation
                else [key for key in field.selection if "." in key and key in self.env]
            )
            return all(schema._is_readable(name) and not schema._is_denied(name) for name in named)

        layout = schema._layout(model, views)
        names = [name for name in layout.ranked if with_unseen or name not in layout.unseen]
        return [name for name in names if is_safe(model.fields[name])]

    def _lines(self, model: ModelInfo, views: Views) -> dict[str, tuple[str, ...]]:
        columns = self.env["ai.schema"]._layout(model, views).lines
        lines: dict[str, tuple[str, ...]] = {}
        for name in self._ranked(model, views):
            if columns.get(name) and model.fields[name].relation != model.name and len(lines) < MAX_LINE_MODELS:
                lines.setdefault(str(model.fields[name].relation), columns[name])
        return lines

    def _discover(self, model: ModelInfo, views: Views = ()) -> tuple[str, ...]:
        fields = [model.fields[name] for name in self._ranked(model, views)]
        # A record's own documents, such as a vehicle's contracts, are asked about more than its stage or tags.
        lists = [field for field in fields if field.type == "one2many" and field.relation not in BACKGROUND_MODELS]
        links = [field for field in fields if field.type == "many2one"]
        linked = dict.fromkeys(field.relation for field in (*links[:1], *lists[: MAX_DISCOVERED_MODELS - 1], *fields))
        others = tuple(name for name in linked if name and name not in (model.name, *BACKGROUND_MODELS))
        return others[:MAX_DISCOVERED_MODELS]

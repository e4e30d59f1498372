from typing import Annotated, Literal
from uuid import uuid4

from pydantic import BeforeValidator, Field, WithJsonSchema

from odoo import models

from ....core.flow import Json, ToolError, ToolResult
from ....core.location.screen import Screen
from ....core.text import lowered, shorten
from ....core.tools.arguments import MAX_TERMS, Arguments, Filter, Name, Names, Order, QueryArguments
from ....core.tools.context import ToolContext
from ...tools.query.facets import facets_of
from ...tools.query.sources import Wording
from .arrangement import Arrangement

TOOL = "odoo_view"
STATUS = (
    "Not done yet. The browser tries it after your answer, and a card tells the user whether it worked. "
    "Never say that the view has changed. Queries still see the old filter. Only your last odoo_view counts."
)
# Every prompt pays for this tool, and odoo_search lists the values already.
Scope = Annotated[Literal["screen", "all"], BeforeValidator(lowered), WithJsonSchema({"type": "string"})]


class ViewArguments(Arguments):
    domain: Filter = None
    scope: Scope | None = None
    terms: Names = Field([], max_length=MAX_TERMS)
    group_by: Names | None = None  # an empty list takes the grouping away
    order: Order = ""
    measure: Name = ""
    view: Annotated[Name, BeforeValidator(lowered)] = ""


class AiToolOdooView(models.AbstractModel):
    """Checks a request for the open view. The browser carries it out, and it alone says whether it did."""

    _name = "ai.tool.odoo_view"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: View"

    _purpose = "When asked, filter, group, sort or switch the open view."
    _arguments = ViewArguments

    def _label(self, arguments: Json) -> str:
        return self.env._("Preparing the view")

    def _introduction(self) -> str:
        """What the user reads above the card."""
        return self.env._("This is what I understood for the open view:")

    def _can_steer(self, screen: Screen | None) -> bool:
        return bool(screen and screen.model and not screen.model_is_guess and screen.view_type != "form")

    def _run(self, arguments: ViewArguments, context: ToolContext) -> ToolResult:
        screen = context.screen
        if not screen or not self._can_steer(screen):
            raise ToolError("No view of several records is open. Use odoo_search: its source opens the rows.")
        asked = arguments.model_dump(include={"domain", "scope", "terms"})
        query = QueryArguments.model_validate({"model": screen.model, **asked})
        rows = self._rows(self._access(context), query, context)
        if computed := rows.computed(rows.filter):
            raise ToolError(f"A view cannot filter by {computed[0]}. Use odoo_search: its source opens the rows.")
        arrangement = Arrangement(rows, self._view_type(screen, arguments.view))
        wording = Wording(rows.access, rows.model)
        facets = facets_of(rows, lambda domain: wording.domain(domain, outermost=True))
        keeps_facets = rows.scope == "screen"
        lines = [] if keeps_facets else [self.env._("Without the filters of the search bar")]
        lines += [facet["label"] for facet in facets]
        part: Json = {"type": "view", "id": uuid4().hex, "model": screen.model, "view": arguments.view or None}
        part |= {"facets": facets, "keeps_facets": keeps_facets}
        part |= arrangement.check(arguments.group_by, arguments.order, arguments.measure)
        part["lines"] = lines + arrangement.lines + ([self._view_label(arguments.view)] if arguments.view else [])
        if not part["lines"]:
            raise ToolError('Say what to change. Scope "all" alone removes the filters, and group_by [] the groups.')
        if facets and not rows.records.search_count(rows.domain, limit=1):
            rows.remarks.add("No row matches this filter.", self.env._("No rows match."))
        part["cautions"] = rows.remarks.cautions
        return ToolResult({"status": STATUS, **rows.summary()}, parts=[part], figures=[])

    def _view_type(self, screen: Screen, asked: str) -> str:
        if not asked:
            return screen.view_type or "list"
        # Of an action that code has built, only the browser knows the views.
        types = [kind for _view_id, kind in screen.views] or list(self._view_labels())
        types = [kind for kind in types if kind not in ("form", "search", "qweb")]
        if asked not in types:
            raise ToolError(f"This screen has no {shorten(asked, 40)} view. It has: {', '.join(types)}.")
        return asked

    def _view_labels(self) -> dict[str, str]:
        return dict(self.env["ir.ui.view"]._fields["type"]._description_selection(self.env))

    def _view_label(self, view_type: str) -> str:
        return self.env._("View: %s", self._view_labels().get(view_type, view_type))

from typing import Any

from psycopg2.errors import QueryCanceled

from odoo import api, models
from odoo.exceptions import UserError
from odoo.fields import Domain

from ....core.flow import Json, Part, ToolError
from ....core.location.state import view_context
from ...location.records.domains import parse_domain
from ...location.records.read_only import read_only


class AiPanel(models.AbstractModel):
    _inherit = "ai.panel"

    @api.model
    def are_same_rows(self, model: str, shown: Json, wanted: Json) -> bool:
        """Whether a steered view has exactly the rows that were asked for. Each has a ``domain`` and a ``context``."""
        self._check_user()
        if not self.env["ai.schema"]._describe(model):
            raise UserError(self.env._("SAM cannot read the records of this view."))
        records = self.env[model].with_context(active_test=False)
        try:
            with read_only(self.env, self.env["ai.toolbox"]._timeout(), [model]):
                one, other = self._among(model, shown), self._among(model, wanted)
                # By counts, since PostgreSQL's NOT IN takes quadratic time once the ids outgrow its memory.
                return records.search_count(one) == records.search_count(other) == records.search_count(one & other)
        except QueryCanceled:
            raise UserError(self.env._("Checking the rows took too long, so I left the view as it was.")) from None

    def _among(self, model: str, rows: Json) -> Domain:
        """A query of its own, so that its own domain and context decide about archived rows."""
        try:
            domain = parse_domain(rows["domain"])
        except ToolError as error:
            raise UserError(self.env._("SAM cannot check the filter of this view: %s", error)) from None
        return Domain("id", "in", self.env[model].with_context(**view_context(rows["context"]))._search(domain))


class AiExchange(models.AbstractModel):
    _inherit = "ai.exchange"

    def _parts(self, question: Any, steps: list[Json]) -> list[Part]:
        """A second request for the view corrects the first."""
        parts = super()._parts(question, steps)
        corrected = [part for part in parts if part["type"] == "view"][:-1]
        return [part for part in parts if part not in corrected]

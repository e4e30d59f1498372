from functools import partial
from typing import Any

from odoo import models

from ...core.flow import Json
from ...core.location.prompt import COUNT_LIMIT
from ...core.location.screen import DomainSpec, Screen
from .records.access import Access
from .records.read_only import attempt

MAX_CATALOG_RECORDS = 12


class AiLocationCounts(models.AbstractModel):
    """How many rows a screen has, and what its domain's catalogues hold. For use inside ``read_only``."""

    _name = "ai.location.counts"
    _description = "SAM Live Counts"

    def _count(self, records: Any, domain: list, limit: int = COUNT_LIMIT) -> tuple[int | None, bool | None]:
        """The count, and whether it stopped at ``limit``. Both are None if it fails or takes too long."""
        count = attempt(self.env, partial(records.search_count, domain, limit=limit + 1))
        return (None, None) if count is None else (min(count, limit), count > limit)

    def _count_screen(self, screen: Screen, limit: int = COUNT_LIMIT) -> None:
        if screen.model and screen.search_domain is not None and not self.env[screen.model]._transient:
            records = self.env[screen.model].with_context(**screen.view_context)
            screen.record_count, screen.record_count_capped = self._count(records, screen.search_domain, limit)

    def _catalogs(self, domain: DomainSpec) -> list[Json]:
        access = Access(self.env)
        names = [name for name in domain.catalog_models if access.schema(name)]
        return list(filter(None, (attempt(self.env, partial(self._catalog, access, name)) for name in names)))

    def _catalog(self, access: Access, model: str) -> Json:
        columns = self.env["ai.schema"]._columns_behind(model, "display_name")
        readable = [name for name in columns if name in access.require(model).fields]
        records = self.env[model].search_fetch([], readable, limit=MAX_CATALOG_RECORDS + 1)
        if len(records) > MAX_CATALOG_RECORDS:
            count, capped = self._count(self.env[model], [])
            return {"model": model, "record_count": count, "record_count_capped": capped, "records": {}}
        names = {str(record.id): access.name_of(record) for record in records}
        return {"model": model, "record_count": len(records), "record_count_capped": False, "records": names}

import re

from odoo import models

from ...core.flow import ToolError
from ...core.location.screen import Screen
from ...core.location.url import MAX_URL_LENGTH, Route, parse_url
from ...core.text import shorten


class AiLocationResolver(models.AbstractModel):
    _inherit = "ai.location.resolver"

    def _locate_address(self, url: object) -> Screen:
        """Where a browser falls back to another screen, this raises: nobody would see the fallback."""
        if not isinstance(url, str) or len(url) > MAX_URL_LENGTH:
            raise ToolError(f"The url must be an address of at most {MAX_URL_LENGTH} characters.")
        # As people paste it: in brackets, at the end of a sentence, or without its scheme.
        url = re.sub(r"^(?!\w+://)[^/]+(?=/(?:odoo|web|mail)\b)", "", url.strip().strip("<>\"'.,"))
        route = parse_url(url)
        if route == Route():
            raise ToolError(f"{shorten(url)!r} is not the address of an Odoo screen, such as /odoo/contacts/7.")
        screen = self._locate({"url": url})
        if route.record_id and not screen.record_id:
            # The web client too switches to the company of a record.
            company_ids = list(dict.fromkeys([*screen.company_ids, *self.env.user._get_company_ids()]))
            screen = self.with_context(allowed_company_ids=company_ids)._locate({"url": url})
        if route.record_id and not screen.record_id:
            raise ToolError("The record at this address is not among those this user can see.")
        if not (screen.model or screen.title):
            raise ToolError("This address is no screen that this user can open. Ask for it again, or name a model.")
        return screen

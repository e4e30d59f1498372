import time
from collections.abc import Sequence
from hashlib import sha256
from math import inf

from odoo import models, tools
from odoo.tools import SQL

from odoo.addons.base.models.res_users import INDEX_SIZE

SCOPE = "sam_mcp"
READ_SCOPE = "sam_mcp_read"
SCOPES = (SCOPE, READ_SCOPE)
# In the context of a call that came over MCP: its key's scope.
CONTEXT_KEY = "sam_mcp_scope"
# And with a token: the companies that its user consented to.
COMPANIES_KEY = "sam_mcp_company_ids"
# Odoo's hash of a key takes longer than most calls, so one check serves for this long.
TRUST_SECONDS = 60


class ResUsersApikeys(models.Model):
    _inherit = "res.users.apikeys"

    def _sam_owner_of(self, key: str, scopes: Sequence[str]) -> tuple[int, str] | None:
        """The user and scope of a key that was made with one of these. Odoo's check lets an unscoped key pass too.

        Removing a key, or its expiry, counts at once.
        """
        query = SQL(
            """SELECT apikey.user_id, apikey.scope, apikey.key
               FROM %s apikey JOIN res_users ON res_users.id = apikey.user_id
               WHERE apikey.index = %s AND res_users.active
                 AND (apikey.expiration_date IS NULL OR apikey.expiration_date >= now() AT TIME ZONE 'UTC')""",
            SQL.identifier(self._table),
            key[:INDEX_SIZE],
        )
        found = self.env.execute_query(query)
        if len(found) != 1 or found[0][1] not in scopes:
            return None
        [(uid, scope, stored)] = found
        proof, checked = (stored, sha256(key.encode()).digest()), self._sam_checked_keys()
        if checked.get(proof, -inf) < time.monotonic() - TRUST_SECONDS:
            if self._check_credentials(scope=scope, key=key) != uid:
                return None
            checked[proof] = time.monotonic()
        return uid, scope

    @tools.ormcache()
    def _sam_checked_keys(self) -> dict[tuple[str, bytes], float]:
        """When each genuine key was last checked, by its stored hash and a quick one."""
        return {}

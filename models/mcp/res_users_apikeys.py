from odoo import models
from odoo.tools import SQL

from odoo.addons.base.models.res_users import INDEX_SIZE

SCOPE = "sam_mcp"
READ_SCOPE = "sam_mcp_read"
SCOPES = (SCOPE, READ_SCOPE)
# In the context of a call that came over MCP: its key's scope.
CONTEXT_KEY = "sam_mcp_scope"


class ResUsersApikeys(models.Model):
    _inherit = "res.users.apikeys"

    def _sam_scope_of(self, key: str) -> str | None:
        """The scope that a key has if it is genuine. Odoo's check lets an unscoped key pass for any scope."""
        query = SQL("SELECT DISTINCT scope FROM %s WHERE index = %s", SQL.identifier(self._table), key[:INDEX_SIZE])
        scopes = [scope for (scope,) in self.env.execute_query(query)]
        return scopes[0] if len(scopes) == 1 else None

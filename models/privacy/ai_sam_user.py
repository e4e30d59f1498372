from odoo import models, tools
from odoo.api import Environment
from odoo.exceptions import AccessError


class AiSamUser(models.AbstractModel):
    """Whose rights SAM works with. Every prompt, tool call and proposal starts from ``_env``."""

    _name = "ai.sam.user"
    _description = "SAM User Environment"

    def _env(self, company_ids: list[int] | None = None) -> Environment:
        """The user's environment with nothing in it that could widen a read: no sudo and no caller's context."""
        if not self._is_internal():
            raise AccessError(self.env._("SAM is only available to internal users."))
        own = self.env.user._get_company_ids()
        choices = (company_ids or [], self.env.context.get("allowed_company_ids") or [], [self._default_company_id()])
        allowed = ([id_ for id_ in ids if id_ in own] for ids in choices)
        preferences = self.env.user.context_get()
        context = {
            "allowed_company_ids": next(filter(None, allowed), []),
            "lang": self.env.lang or preferences["lang"],
            "tz": self.env.context.get("tz") or preferences["tz"] or "UTC",
        }
        return self.env(context=context, su=False)

    # Odoo clears these caches when a user is archived or changes groups or company.
    @tools.ormcache("self.env.uid")
    def _is_internal(self) -> bool:
        user = self.env.user
        return user._is_internal() and (user.active or user._is_superuser())

    @tools.ormcache("self.env.uid")
    def _default_company_id(self) -> int:
        return self.env.user.company_id.id

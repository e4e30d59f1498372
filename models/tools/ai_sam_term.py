from collections import Counter
from typing import Any

from odoo import api, fields, models, tools
from odoo.exceptions import AccessError, ValidationError
from odoo.fields import Domain

from ...core.chat.sql.question import keys
from ...core.flow import ToolError
from ...core.text import split_names
from ...core.tools.terms import Meaning, Origin
from ..location.records.access import Access
from .query.terms import Terms

MAX_NAME_LENGTH = 80
MAX_TEXT_LENGTH = 600


class AiSamTerm(models.Model):
    _name = "ai.sam.term"
    _inherit = ["ai.cached.mixin"]
    _description = "SAM Term"
    _order = "name, id"

    name = fields.Char("Term", required=True, translate=True)
    synonyms = fields.Char(translate=True, help="Other words for it, with commas between.")
    description = fields.Text("Meaning", translate=True)
    active = fields.Boolean(default=True)
    user_id = fields.Many2one(
        "res.users",
        "Only For",
        ondelete="cascade",
        default=lambda self: False if self._may_share() else self.env.uid,
        help="Leave it empty for a term that everyone has.",
    )
    model_id = fields.Many2one("ir.model", ondelete="cascade", domain=[("transient", "=", False)])
    # A shipped term has only this, since its app may not be installed.
    model_name = fields.Char("Technical Name", compute="_compute_model_name", store=True, readonly=False)
    domain = fields.Char("Filter")
    measure = fields.Char(help="A field and how to add it up, such as amount_untaxed:sum.")
    is_usable = fields.Boolean(compute="_compute_is_usable", search="_search_is_usable")

    @api.depends("model_id")
    def _compute_model_name(self) -> None:
        for term in self:
            term.model_name = term.model_id.model

    @api.depends_context("uid")
    def _compute_is_usable(self) -> None:
        usable = self._usable_ids()
        for term in self:
            term.is_usable = term.id in usable

    def _search_is_usable(self, operator: str, value: Any) -> Any:
        return Domain("id", "in", self._usable_ids()) if operator == "in" else NotImplemented

    def _usable_ids(self) -> list[int]:
        """A term about a model or a field that the user may not see is not theirs to read either."""
        terms = Terms(Access(self.env(su=False)))
        return [one.id for one in terms.defined if terms.is_usable(one)]

    @api.constrains("user_id")
    def _check_owner(self) -> None:
        """Record rules are not tested again after a write."""
        if not self._may_share() and any(term.user_id != self.env.user for term in self):
            raise AccessError(self.env._("Only an administrator can give a term to others."))

    @api.constrains("name", "synonyms", "description")
    def _check_lengths(self) -> None:
        for term in self:
            texts = (term.synonyms or "", term.description or "")
            if len(term.name) > MAX_NAME_LENGTH or max(map(len, texts)) > MAX_TEXT_LENGTH:
                sizes = {"name": MAX_NAME_LENGTH, "text": MAX_TEXT_LENGTH}
                raise ValidationError(
                    self.env._(
                        "A term has at most %(name)s characters, and its meaning and synonyms %(text)s.", **sizes
                    )
                )

    @api.constrains("model_id", "model_name", "domain", "measure")
    def _check_query(self) -> None:
        if self.env.context.get("install_module"):  # it may be for an app that comes later
            return
        terms = Terms(Access(self.env(su=self.env.user._is_superuser())))
        for meaning in (term._meaning() for term in self):
            if (meaning.domain or meaning.measure) and not meaning.model:
                raise ValidationError(self.env._("The filter or measure of “%s” needs a model.", meaning.name))
            try:
                terms.check(meaning)
            except ToolError as error:
                message = self.env._("“%(term)s” cannot be used. %(reason)s", term=meaning.name, reason=error)
                raise ValidationError(message) from None

    def _may_share(self) -> bool:
        return self.env.user._is_superuser() or self.env.user.has_group("ai_sam_base.group_sam_manager")

    @tools.ormcache("self.env.lang")
    def _meanings(self) -> tuple[Meaning, ...]:
        """The terms of all users."""
        # sudo: one list serves all users, and Terms keeps to what each may see
        terms = self.sudo().with_context(active_test=True).search_fetch([])
        return tuple(term._meaning() for term in terms)

    def _saved_filters(self) -> tuple[Meaning, ...]:
        """The user's favourites, and those shared with them."""
        # A filter whose only user is archived is not everyone's.
        filters = self.env["ir.filters"].with_context(active_test=False)
        own = [("active", "=", True), ("user_ids", "in", [self.env.uid, False])]
        found = filters.search_fetch([*own, ("embedded_parent_res_id", "=", False)], ["name", "model_id", "domain"])
        # A second statement only for namesakes, of which the user's own comes before everyone's.
        names = Counter((saved.model_id, keys(saved.name)) for saved in found)
        meanings = []
        for saved in found:
            if domain := _condition(saved.domain):
                users = tuple(saved.user_ids.ids) if names[saved.model_id, keys(saved.name)] > 1 else ()
                meanings.append(
                    Meaning(saved.id, Origin.SAVED_FILTER, (saved.name,), "", saved.model_id, domain, user_ids=users)
                )
        return tuple(meanings)

    def _meaning(self) -> Meaning:
        origin = Origin.OWN if self.user_id else Origin.COMPANY
        if self.model_name and not self.model_id and not self.user_id:
            origin = Origin.SHIPPED
        # A saved query keeps the name that its author used, and may run for a colleague with another language.
        codes = ["en_US", *dict(self.env["res.lang"].get_installed())]
        versions = [self, *(self.with_context(lang=code) for code in codes)]
        names = [name for term in versions for name in (term.name, *split_names(term.synonyms))]
        return Meaning(
            id=self.id,
            origin=origin,
            names=tuple(dict.fromkeys(names)),
            description=self.description or "",
            model=self.model_name or None,
            domain=_condition(self.domain),
            measure=(self.measure or "").strip(),
            user_ids=tuple(self.user_id.ids),
        )


def _condition(expression: str | None) -> str:
    return "" if (expression or "[]").replace(" ", "") == "[]" else str(expression)

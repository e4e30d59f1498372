"""Rows that the asker may expect and that a query leaves out. It remarks only where there can be some."""

from odoo import api, fields, models
from odoo.fields import Domain
from odoo.orm.domains import DomainCondition
from odoo.tools.safe_eval import safe_eval

from ....core.paths import resolve
from ....core.text import to_json
from ....core.tools.kinds import Figure, Kind
from ...location.records.domains import NESTING, ORDERING, conjuncts, paths
from .rows import Rows

MAX_COUNTED = 1000


class Coverage:
    def __init__(self, rows: Rows, total: int) -> None:
        self.rows = rows
        self.total = total
        self.env = rows.records.env
        self.add = rows.remarks.add
        self.domain = Domain(rows.domain, internal=True)

    def review(self) -> None:
        self._rules()
        if self.rows.computed(self.rows.filter):  # its domain holds ids, so no other rows can match
            return
        is_explained = self._archived() | self._other_companies()
        self._instalments()
        if not self.total and not is_explained:
            self._spelling()
            self._off_screen()
        elif self.total:
            self._choices_off_screen()

    def _rules(self) -> None:
        records, screen = self.rows.records, self.rows.screen
        if screen and screen.record_id and self.rows.scope != "all" and screen.model == records._name:
            return
        if names := limiting_rules(self.env, records._name):
            if not self._may_miss_rows():
                return
            caution = self.env._("Your access rights may hide some of these records from you.")
            self.add(
                f"Covers only the records that this user can see, by the rule {' or '.join(map(repr, names))}.",
                caution if self.rows.scope == "all" and not self.env.is_system() else None,
            )
        # Messages, activities and attachments follow the rights on their documents in code, without a rule.
        elif records._name in ("mail.message", "mail.activity", "ir.attachment") and not self.env.is_system():
            self.add("Covers only those on documents that this user can see.")

    def _may_miss_rows(self) -> bool:
        """Whether the rules hide a row that could fit.

        The answer tells something of hidden rows. If any filter could ask, one could find their values by trial.
        So but for an administrator, who can lift the rules, a filter counts only for "mine".
        """
        records = self.rows.records
        fitting = self.domain
        if not self.env.is_system() or self.rows.computed(self.rows.filter):
            fitting = Domain.AND(filter(self._is_mine, conjuncts(self.domain)))
        if (company := records._fields.get("company_id")) and company.store:
            fitting &= Domain("company_id", "in", [False, *self.env.companies.ids])
        # sudo: only whether such a row exists is used, within the bounds above
        everything = records.sudo()
        allowed = self.env["ir.rule"]._compute_domain(records._name, "read")
        visible = everything.with_context(active_test=False)._search(fitting & allowed)
        return bool(everything.search_count(fitting & Domain("id", "not in", visible), limit=1))

    def _is_mine(self, term: DomainCondition) -> bool:
        field = self.rows.model.fields.get(getattr(term, "field_expr", ""))
        if not field or field.relation != "res.users" or term.operator not in ("=", "in"):
            return False
        return term.value in (self.env.uid, [self.env.uid])

    def _archived(self) -> bool:
        rows, active = self.rows, self.rows.records._active_name
        if not active or not self.env.context.get("active_test", True) or active in paths(self.domain):
            return False
        if rows.scope != "all" and not rows.filter:
            return False
        count = rows.records.search_count(self.domain & Domain(active, "=", False), limit=MAX_COUNTED)
        if not count:
            return False
        has_meaning = any(field.hint.archived_if for field in rows.model.fields.values())
        rows.remarks.figures.append(Figure(count, Kind.COUNT))
        caution = self.env._("Archived records match too, and are left out.")
        self.add(
            f"{count}{'+' * (count == MAX_COUNTED)} archived records match too and are left out. "
            "Pass include_archived to get them.",
            caution if not self.total or (has_meaning and rows.scope == "all") else None,
        )
        return True

    def _other_companies(self) -> bool:
        """Those that the user may use, and has not ticked in the company menu."""
        rows, field = self.rows, self.rows.model.fields.get("company_id")
        is_named = any("company_id" in path.split(".") for path in paths(rows.filter))
        if not field or not field.groupable or (rows.scope != "all" and not is_named):
            return False
        others = self.env["res.company"].browse(self.env.user._get_company_ids()) - self.env.companies
        if not others or self.env["ir.rule"]._compute_domain(rows.model.name, "read").is_true():
            return False
        theirs = self.domain & Domain("company_id", "in", others.ids)
        wider = rows.records.with_context(allowed_company_ids=[*self.env.companies.ids, *others.ids])
        counts = dict(wider._read_group(theirs, ["company_id"], ["__count"]))
        shown = dict(rows.records._read_group(theirs, ["company_id"], ["__count"])) if counts else {}
        missed = [company for company, count in counts.items() if count > shown.get(company, 0)]
        if not missed:
            return False
        names = ", ".join(rows.access.name_of(company) or f"#{company.id}" for company in missed)
        caution = self.env._("Records of %s are left out. To include them, tick it in the company menu.", names)
        self.add(
            f"More rows match in {names}, which the user has switched off in the company menu.",
            caution if is_named or not self.total else None,
        )
        return True

    def _off_screen(self) -> None:
        rows = self.rows
        if rows.scope == "screen" and not rows.is_scope_chosen and rows.filter and rows.has_rows_in(Domain.TRUE):
            self.add(
                'No row on screen matches, but others do. If the question is about those, use scope "all".',
                self.env._("Other rows match, but the screen's filter leaves them out."),
            )

    def _choices_off_screen(self) -> None:
        """The filter "Open" tests no state, but leaves none of the done tasks of a query for done and waiting ones."""
        rows = self.rows
        if rows.scope != "screen" or rows.is_scope_chosen or not rows.screen or not rows.screen.search_domain:
            return
        for term in conjuncts(rows.filter):
            field = rows.model.fields.get(getattr(term, "field_expr", ""))
            if not field or not field.selection or not field.groupable or term.operator != "in":
                continue
            found = [key for (key,) in rows.records._read_group(self.domain, [field.name])]
            missing = [key for key in term.value if key not in found]
            if missing and rows.has_rows_in(Domain(field.name, "in", missing)):
                self.add(
                    f'No row on screen has {field.name} {to_json(missing)}, but others do. For those, use scope "all".',
                    self.env._("Other rows match too, but the screen's filter leaves them out."),
                )

    def _instalments(self) -> None:
        rows, terms = self.rows, conjuncts(self.rows.filter)
        for term in terms:
            field = rows.model.fields.get(getattr(term, "field_expr", ""))
            if not field or not field.hint.instalments or term.operator not in ORDERING[:2]:
                continue
            lines, date, is_open = field.hint.instalments
            if lines not in rows.model.fields or not rows.access.schema(str(rows.model.fields[lines].relation)):
                continue
            earlier = Domain(lines, "any", Domain(date, term.operator, term.value) & Domain(*is_open))
            others = Domain.AND(other for other in terms if other is not term)
            if rows.records.search_count(rows.within & others & earlier & ~term, limit=1):
                self.add(
                    f"Some are paid in instalments, and {field.name} misses their earlier ones. {field.hint.note}",
                    self.env._("Documents with an earlier instalment due are left out: this goes by the last one."),
                )

    def _spelling(self) -> None:
        rows = self.rows
        for term in conjuncts(rows.filter):
            if getattr(term, "operator", None) not in ("=", "ilike", "=ilike", "like"):
                continue
            model = self._named_model(term.field_expr)
            if not model or not isinstance(term.value, str) or not rows.access.schema(model):
                continue
            if rows.records.search_count(Domain(term), limit=1) or self._is_a_name(model, term):
                continue
            nearest = [[id_, name] for _score, id_, name in rows.checker.names.nearest(model, term.value)]
            if nearest and not any(term.value.casefold() == str(name).casefold() for _id, name in nearest):
                self.add(
                    f"Nothing matches {term.value!r}. The nearest names of {model}: {to_json(nearest)}.",
                    self.env._(
                        "Nothing matches “%(typed)s”. Did you mean %(names)s?",
                        typed=term.value,
                        names=", ".join(f"“{name}”" for _id, name in nearest[:3]),
                    ),
                )

    def _is_a_name(self, model: str, term: DomainCondition) -> bool:
        known = self.rows.access.require(model).fields
        names = [name for name in ("display_name", "name") if name in known and known[name].searchable]
        domain = Domain.OR(Domain(name, term.operator, term.value) for name in names)
        return bool(self.env[model].search_count(domain, limit=1))

    def _named_model(self, dotted: str) -> str | None:
        """The model whose names the path holds."""
        *before, field = resolve(self.rows.access.schema, self.rows.model, dotted).steps
        if field.name in ("name", "display_name", "complete_name"):
            return before[-1].relation if before else self.rows.model.name
        return field.relation


def limiting_rules(env: api.Environment, model: str) -> list[str]:
    """The names of the record rules that can hide rows of the active companies from this user."""
    rules = env["ir.rule"]
    if _hides_nothing(env, model, rules._compute_domain(model, "read")):
        return []
    # sudo: ordinary users cannot read rules; Odoo's own access errors name them too
    own = rules._get_rules(model, "read").sudo()
    domains = {rule: Domain(safe_eval(rule.domain_force or "[]", rules._eval_context())) for rule in own}
    limiting = own.filtered(lambda rule: not _hides_nothing(env, model, domains[rule]))
    if (own - limiting).groups:  # one rule of a group that allows all is enough
        limiting = limiting.filtered(lambda rule: not rule.groups)
    inherited = [name for parent in env[model]._inherits for name in limiting_rules(env, parent)]
    return [*limiting.mapped("name"), *inherited]


def _hides_nothing(env: api.Environment, model: str, domain: Domain) -> bool:
    records = env[model]

    def within_companies(condition: DomainCondition) -> Domain:
        link = records._fields.get(condition.field_expr)
        if not link or not link.relational or not _leads_to_own_company(records, link):
            return condition
        is_nested = condition.operator in (NESTING[0], "any!") and isinstance(condition.value, Domain)
        if link.comodel_name != "res.company":
            is_harmless = is_nested and _hides_nothing(env, link.comodel_name, condition.value)
            return Domain.TRUE if is_harmless else condition
        allowed = condition.value if is_nested else Domain("id", condition.operator, condition.value)
        # sudo: as Odoo tests a rule
        companies = env.companies.sudo()
        return Domain.TRUE if companies.filtered_domain(allowed) == companies else condition

    # Optimising turns each dotted path into conditions under "any".
    return domain.optimize(records.sudo()).map_conditions(within_companies).is_true()


def _leads_to_own_company(records: models.BaseModel, link: fields.Field) -> bool:
    """An order of an active company can have a salesperson of another. A line with no company has its document's."""
    own = records._fields.get("company_id")
    if not own or link.name in ("company_id", "company_ids") or link.name in records._inherits.values():
        return True
    return own.related == f"{link.name}.company_id"

from typing import Any

from odoo import models, tools
from odoo.fields import Domain

from ...core.flow import Json, ToolError
from ...core.llm.fence import delimit
from ...core.location.detection import detect
from ...core.location.screen import Action, Screen
from ...core.location.state import ClientState
from ...core.paths import is_hidden
from .records.access import Access
from .records.domains import parse_domain, paths, to_list
from .records.read_only import LIVE_SECONDS, attempt, read_only
from .unsaved.filtering import UnsavedFilter

MAX_HIDDEN_FILTER_ROWS = 5000


class AiLocationResolver(models.AbstractModel):
    _name = "ai.location.resolver"
    _description = "SAM Location Resolver"

    def _introduce_user(self) -> tuple[str, str]:
        """The user and the active companies, fenced for a prompt."""
        env = self.with_context(prefetch_fields=False).env  # partners and companies have hundreds of columns
        user, companies = env.user.with_context(prefetch_fields=False), env.companies.mapped("name")
        return delimit(f"{user.name} (id {user.id})"), delimit(", ".join(companies))

    def _locate(self, context_data: Any) -> Screen:
        state = ClientState(context_data)
        return self.with_env(self.env["ai.sam.user"]._env(state.company_ids))._resolve(state)

    def _name_of(self, screen: Screen) -> str:
        model = self.env["ai.schema"]._describe(screen.model)
        if not model:
            return screen.title or screen.app or "Odoo"
        if not screen.record_id:
            return screen.title or model.label
        name = Access(self.env).name_of(self.env[model.name].browse(screen.record_id))
        return f"{model.label} {name or screen.record_id}"

    def _resolve(self, state: ClientState) -> Screen:
        screen = Screen(company_ids=self.env.context["allowed_company_ids"])
        action = self._place(screen, state)
        if screen.model and not self.env["ai.schema"]._is_readable(screen.model):
            screen, action = Screen(company_ids=screen.company_ids), None
        self._name_place(screen, state, action)
        if screen.model:
            self._check_record(screen, action)
        if self.env["ai.schema"]._describe(screen.model):
            self._add_view(screen, state, action)
        domains = list(self.env["ai.location.domain"]._specs().values())
        screen.domain, screen.domain_reason = detect(
            domains,
            state.flags,
            screen.model,
            lambda: [*self._menu_names(screen.menu_id), *filter(None, [screen.title])],
        )
        screen.flags = sorted(state.flags & {flag for domain in domains for flag in domain.context_flags})
        return screen

    def _place(self, screen: Screen, state: ClientState) -> Action | None:
        """Precedence: model, action, URL, menu."""
        route, find = state.route, self.env["ai.location.action"]._find
        in_url = find(route.action)
        url_model = in_url.model if in_url else route.model
        action = find(state.action) or in_url or (None if url_model else self._menu_action(state))
        shown = action.model if action else url_model
        screen.model = state.model if state.model and state.model in self.env else shown
        screen.record_id, screen.view_type = state.record_id, state.view_type
        if screen.model == url_model and not (state.record_id or state.view_type):
            screen.record_id, screen.view_type = route.record_id, route.view_type
        if not action or shown != screen.model:
            return None
        screen.record_id = screen.record_id or (action.record_id if action.view_types[:1] == ["form"] else None)
        screen.model_is_guess = action.model_is_guess and screen.model != state.model
        return action

    def _check_record(self, screen: Screen, action: Action | None) -> None:
        view_types = action.view_types if action else []
        if screen.record_id and not self._can_open(screen.model, screen.record_id):
            # A forbidden record and a missing one look the same, and the client falls back to the list for both.
            screen.record_id = screen.view_type = None
        if screen.record_id:
            screen.view_type = "form"
        elif screen.view_type not in ("form", *(view_types or self._view_types())):
            screen.view_type = view_types[0] if view_types else None

    def _view_types(self) -> list[str]:
        return self.env["ir.ui.view"]._fields["type"].get_values(self.env)

    def _can_open(self, model: str | None, record_id: int) -> bool:
        if not self.env["ai.schema"]._is_readable(model):
            return False
        return bool(
            self.env[str(model)].with_context(active_test=False).search_count([("id", "=", record_id)], limit=1)
        )

    def _add_view(self, screen: Screen, state: ClientState, action: Action | None) -> None:
        screen.views = action.views if action else ()
        screen.view_context = state.view_context
        if state.unsaved:
            edits = UnsavedFilter(Access(self.env))
            screen.unsaved = edits.admit(str(screen.model), state.unsaved)
            screen.has_hidden_edits = edits.has_withheld
        screen.dialog_model = state.dialog_model if self.env["ai.schema"]._describe(state.dialog_model) else None
        if screen.view_type == "form":
            return
        domain, facets, group_by = state.search_domain, state.facets, state.group_by
        if domain is None and action:
            active_id = state.active_id or state.route.active_id
            defaults = self.env["ai.location.filter"]._defaults(action, active_id, screen.view_type)
            domain, facets, group_by = defaults.domain, facets or defaults.facets, group_by or defaults.group_by
            screen.view_context = defaults.context | state.view_context
        self._set_filter(screen, domain if action or domain is not None else [])
        if screen.search_domain is not None and not screen.filter_is_hidden:
            screen.facets = facets
        screen.group_by = self._visible(screen.model, group_by)
        screen.measures = self._visible(screen.model, state.measures)
        screen.selected_ids, screen.all_selected = state.selected_ids, state.all_selected

    def _set_filter(self, screen: Screen, domain: Any) -> None:
        try:
            node = None if domain is None else parse_domain(domain)
        except ToolError:
            return
        if node is None:
            return
        schemas = self.env["ai.schema"]._describe
        screen.filter_is_hidden = any(is_hidden(schemas, schemas(screen.model), path) for path in paths(node))
        screen.hidden_filter = to_list(node) if screen.filter_is_hidden else None
        screen.search_domain = self._as_ids(screen, node) if screen.filter_is_hidden else to_list(node)

    def _as_ids(self, screen: Screen, domain: Domain) -> list | None:
        """The same rows by a filter that may be shown. A search box tests many fields, hidden ones too."""
        records = self.env[str(screen.model)].with_context(**screen.view_context)
        with read_only(self.env, LIVE_SECONDS, [screen.model]):
            ids = attempt(self.env, lambda: records.search(domain, limit=MAX_HIDDEN_FILTER_ROWS + 1, order="id").ids)
        if ids is None or len(ids) > MAX_HIDDEN_FILTER_ROWS:
            return None
        same_rows = Domain("id", "in", ids)
        if records._active_name:
            same_rows &= Domain(records._active_name, "in", [True, False])
        return to_list(same_rows)

    def _visible(self, model: str | None, terms: list[str]) -> list[str]:
        schemas = self.env["ai.schema"]._describe
        known = [term for term in terms if term.partition(":")[0].partition(".")[0] in schemas(model).fields]
        return [term for term in known if not is_hidden(schemas, schemas(model), term)]

    def _name_place(self, screen: Screen, state: ClientState, action: Action | None) -> None:
        menus = self._menus()
        first = self.env["ai.location.action"]._find(state.route.first_action) if action or screen.model else None
        candidates = [state.menu_id, state.route.menu_id, *(self._menu_of(one.id) for one in (first, action) if one)]
        known = [menu_id for menu_id in candidates if menu_id in menus]
        screen.menu_id = known[0] if known else None
        screen.app = menus[menus[known[0]]["app_id"]]["name"] if known else None
        # Without a model to check rights on, only the user's own menus show that an action is meant for them.
        if action and (screen.model or self._menu_of(action.id)):
            screen.action_id, screen.title = action.id, action.name
        # Buttons open actions that code has built or renamed.
        screen.title = (screen.model and state.title) or screen.title

    def _menus(self) -> dict[Any, Json]:
        return self.env["ir.ui.menu"].load_menus(False)

    def _menu_of(self, action_id: int) -> int | None:
        return next((menu["id"] for menu in self._menus().values() if menu.get("action_id") == action_id), None)

    def _menu_action(self, state: ClientState) -> Action | None:
        menus = self._menus()
        menu = menus.get(state.menu_id or state.route.menu_id)
        while menu and not menu["action_id"]:
            menu = menus[menu["children"][0]] if menu["children"] else None
        return self.env["ai.location.action"]._find(menu["action_id"]) if menu else None

    @tools.ormcache("menu_id", "self.env.lang")
    def _menu_names(self, menu_id: int | None) -> tuple[str, ...]:
        """The app first, in the user's language and in English, which is the one that every domain has words for."""
        # sudo: the menu is one of the user's own, but its parents may be listed for other groups
        menu = self.env["ir.ui.menu"].sudo().browse(menu_id or ())
        chain = menu.browse(map(int, menu.parent_path.split("/")[:-1])) if menu else menu
        return tuple(name for item in chain for name in (item.name, item.with_context(lang="en_US").name))

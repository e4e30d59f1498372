from dataclasses import dataclass, field
from typing import Any

Views = tuple[tuple[int | None, str], ...]


@dataclass(frozen=True)
class Action:
    """An action's stored definition. ``domains`` is None where only running it would tell the filter."""

    id: int
    name: str
    model: str | None = None
    domains: tuple[str, ...] | None = None
    contexts: tuple[str, ...] = ()
    views: Views = ()
    record_id: int | None = None
    window_id: int | None = None
    model_is_guess: bool = False

    @property
    def view_types(self) -> list[str]:
        return [view_type for _view_id, view_type in self.views if view_type != "search"]


@dataclass(frozen=True)
class DomainSpec:
    key: str
    name: str
    description: str = ""
    guidance: str = ""
    starters: tuple[str, ...] = ()
    context_flags: tuple[str, ...] = ()
    menu_words: tuple[str, ...] = ()
    model_patterns: tuple[str, ...] = ()
    primary_models: tuple[str, ...] = ()
    catalog_models: tuple[str, ...] = ()
    related_models: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    flow: str = "assistant"
    own_records_only: bool = False

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.primary_models + self.catalog_models + self.related_models))


@dataclass
class Screen:
    """Where the user stands, cut to what is true and what that user may see."""

    model: str | None = None
    model_is_guess: bool = False
    record_id: int | None = None
    view_type: str | None = None
    action_id: int | None = None
    title: str | None = None
    app: str | None = None
    menu_id: int | None = None
    search_domain: list | None = None
    filter_is_hidden: bool = False  # it tests a hidden field, so ``search_domain`` holds its rows' ids
    hidden_filter: list | None = None  # that filter itself, which only a pinned answer may use
    view_context: dict[str, Any] = field(default_factory=dict)
    facets: list[str] = field(default_factory=list)
    group_by: list[str] = field(default_factory=list)
    measures: list[str] = field(default_factory=list)
    selected_ids: list[int] = field(default_factory=list)
    all_selected: bool = False
    unsaved: dict[str, Any] = field(default_factory=dict)
    has_hidden_edits: bool = False
    dialog_model: str | None = None
    company_ids: list[int] = field(default_factory=list)
    record_count: int | None = None
    record_count_capped: bool | None = None
    flags: list[str] = field(default_factory=list)
    domain: str = "generic"
    domain_reason: str = ""
    views: Views = ()
    is_saved: bool = False  # it is that of a pinned answer, so its filter is no longer in view

    def view_id(self, view_type: str) -> int | None:
        return next((view_id for view_id, kind in self.views if kind == view_type), None)

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("views", "is_saved", "hidden_filter")}

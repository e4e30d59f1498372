"""The prompt section. Stable text comes first and live text last, so that providers' prefix caches hit."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..flow import Json
from ..llm.fence import delimit
from ..text import estimate_tokens, shorten, to_json
from .screen import DomainSpec, Screen

COUNT_LIMIT = 1000
MAX_FILTER_LENGTH = 400
MAX_TICKED_IDS = 10
LEFT_OUT_RESERVE = 20  # tokens
EDITS_LABEL = "Edited on screen, not saved yet, so tools do not see it"
HIDDEN_EDITS = "The form has unsaved edits that you may not see. Saved values and totals may differ from the screen."
HIDDEN_FILTER = 'Filter: not shown, as it tests a restricted field. Scope "screen" still gives its rows.'
UNUSABLE_FILTER = "Filter: unusable, as it tests a restricted field on too many rows. Ask the user to narrow it."


@dataclass(frozen=True)
class Part:
    """A line of live text, in ever shorter ``forms``. Parts are given room in the order of their ``rank``."""

    name: str
    rank: int
    forms: Sequence[str]


def heading(domain: DomainSpec, with_guidance: bool) -> str:
    guidance = domain.guidance if with_guidance else "Guidance left out for size."
    return "\n".join(filter(None, (f"## PLATFORM CONTEXT: {domain.name}", domain.description, guidance)))


def format_count(count: int | None, capped: bool | None) -> str:
    return "an unknown number of" if count is None else f"{count:,}{'+' if capped else ''}"


def live_parts(screen: Screen, knowledge: Json, capabilities: list[Json]) -> list[Part]:
    described = knowledge["model_label"] is not None
    parts = [Part("screen", 0, [_where(screen, described)])]
    if described:
        parts += _view_parts(screen, knowledge) + _capability_parts(capabilities)
    for catalog in knowledge["catalogs"]:
        size = f"{catalog['model']}: {format_count(catalog['record_count'], catalog['record_count_capped'])} records"
        listed = [f"{catalog['model']}: {delimit(catalog['records'])}"] if catalog["records"] else []
        parts.append(Part(catalog["model"], 5 if listed else 3, [*listed, size]))
    return parts


def fit_parts(parts: Sequence[Part], budget: int) -> str:
    budget -= LEFT_OUT_RESERVE
    chosen = {}
    for part in sorted(parts, key=lambda part: part.rank):
        for form in part.forms:
            cost = estimate_tokens(form) + 1
            if cost <= budget or part.rank == 0:
                chosen[part.name] = form
                budget -= cost
                break
    lines = [chosen[part.name] for part in parts if part.name in chosen]
    left_out = [part.name for part in parts if part.name not in chosen]
    return "\n".join(lines + ([f"Left out for size: {', '.join(left_out)}."] if left_out else []))


def _where(screen: Screen, described: bool) -> str:
    names = [name for name in (screen.app, screen.title) if name]
    text = "### Screen" + (f" {delimit(' > '.join(dict.fromkeys(names)))}" if names else "")
    if not described:
        return f"{text}\nIt shows no records that you can read."
    if screen.model_is_guess:
        return f"{text}\nProbably {screen.model}. Its filter and row count are unknown."
    if screen.view_type == "form":
        record = f"id {screen.record_id}" if screen.record_id else "no saved record"
        return f"{text}\nForm of {screen.model}, {record}."
    rows = format_count(screen.record_count, screen.record_count_capped)
    return f"{text}\n{screen.view_type or 'A'} view of {screen.model}, {rows} rows."


def _view_parts(screen: Screen, knowledge: Json) -> list[Part]:
    parts = []
    if record := knowledge["record"]:
        label = "Open record, as saved" if screen.unsaved or screen.has_hidden_edits else "Open record"
        parts.append(Part("open record", 2, _shrinking(label, record["summary"])))
    if knowledge["warnings"]:
        parts.append(Part("warnings", 1, _shrinking("Warnings on the form", knowledge["warnings"])))
    if knowledge["edits"]:
        parts.append(Part("unsaved edits", 1, _shrinking(EDITS_LABEL, knowledge["edits"])))
    if screen.has_hidden_edits or knowledge["edits"] is None:
        parts.append(Part("hidden edits", 0, [HIDDEN_EDITS]))
    if screen.all_selected or screen.selected_ids:
        ids = f"{len(screen.selected_ids)}, ids {shorten(to_json(screen.selected_ids[: MAX_TICKED_IDS + 1]), 60)}"
        parts.append(Part("ticked rows", 1, [f"Ticked rows: {'all' if screen.all_selected else ids}"]))
    if dialog := knowledge["dialog"]:
        parts.append(Part("dialog", 1, [f"Open dialog: {dialog['label']} ({dialog['model']})"]))
    if screen.filter_is_hidden:
        parts.append(Part("filter", 1, [UNUSABLE_FILTER if screen.search_domain is None else HIDDEN_FILTER]))
    elif screen.search_domain:
        text = shorten(to_json(screen.search_domain).replace('"', "'"), MAX_FILTER_LENGTH)
        parts.append(Part("filter", 3, [f"Filter: {delimit(text)}"]))
    for name, values in (("Facets", screen.facets), ("Grouped by", screen.group_by), ("Measures", screen.measures)):
        if values:
            parts.append(Part(name.lower(), 2, [f"{name}: {delimit(', '.join(values))}"]))
    return parts


def _capability_parts(capabilities: list[Json]) -> list[Part]:
    rights = [item["name"] for item in capabilities if item["kind"] == "right"]
    buttons = [item["label"] for item in capabilities if item["kind"] == "button"]
    parts = [Part("rights", 4, [f"The user may {', '.join(rights)}."])]
    if buttons:
        parts.append(Part("buttons", 1, [f"Buttons: {', '.join(buttons)}."]))
    return parts


def _shrinking(label: str, value: Json | list[str] | str) -> list[str]:
    forms = []
    for share in (1, 0.75, 0.5, 0.25, 0.1):
        size = max(1, int(len(value) * share))
        part = dict(list(value.items())[:size]) if isinstance(value, dict) else value[:size]
        forms.append(f"{label}{' (in part)' if size < len(value) else ''}: {delimit(part)}")
    return forms

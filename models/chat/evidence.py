"""What an answer's figures may rest on."""

import json
from collections.abc import Iterator
from typing import Any

from ...core.chat.claims import figures_in
from ...core.chat.figures import Evidence
from ...core.flow import Json, ToolResult
from ...core.schema import NUMERIC, ModelInfo
from ...core.tools.kinds import Figure, Kind, kind_of


def of_result(result: ToolResult) -> Evidence:
    """A tool that names no figures vouches for the numbers in its data."""
    evidence = Evidence.of(result.data, None if result.figures is None else map(Figure.load, result.figures))
    evidence.names += result.names
    evidence.source = result.source
    return evidence


def of_screen(introspection: Json, model: ModelInfo | None) -> Evidence:
    """How many teams or stages there are says nothing about the rows on screen, so catalogues give only names."""
    location, knowledge = introspection["location"], introspection["knowledge"]
    summary = (knowledge["record"] or {}).get("summary")
    numbers = _numbers(summary, model) if model and isinstance(summary, dict) else {}
    if numbers:
        summary = {name: value for name, value in summary.items() if name not in numbers}  # type: ignore[union-attr]
    shown = [location["facets"], knowledge["edits"], summary, {"name": location["title"]}, knowledge["warnings"]]
    evidence = Evidence.of(shown)
    # To the letter: the payment term "30 Days" must not vouch for "30 days late".
    names = (name for catalog in knowledge["catalogs"] for name in catalog["records"].values())
    evidence.names += [name for name in names if any(map(str.isdigit, name or ""))]
    evidence.figures += [figure for figures in numbers.values() for figure in figures]
    if location["record_count"] is not None and location["view_type"] != "form":
        evidence.figures.append(Figure(location["record_count"], Kind.COUNT))
    if location["selected_ids"]:
        evidence.figures.append(Figure(len(location["selected_ids"]), Kind.COUNT))
    return evidence


def of_conversation(questions: Any) -> list[Evidence]:
    """The newest first. An earlier answer counts only for the figures that were supported then."""
    results: list[Evidence] = []
    said: list[Figure] = []
    for asked in questions[::-1]:
        said += figures_in(asked.content)
        # In a document's table, the currency or the % is often in the heading.
        said += [figure for file in asked.file_ids for figure in figures_in(file._excerpt().exact_text, Kind.UNKNOWN)]
        for reply in asked.reply_ids[::-1]:
            if reply.step:
                results.append(_of_step(reply))
            said += _of_answer(reply)
    return [*results, Evidence(said)]


def _numbers(summary: Json, model: ModelInfo) -> dict[str, list[Figure]]:
    """By field. An amount or a share comes as text, with its currency or its sign."""
    numbers = {}
    for name, value in summary.items():
        field = model.fields.get(name)
        if field and field.type in NUMERIC:
            numbers[name] = [*figures_in(value)] if isinstance(value, str) else [Figure(value, kind_of(field))]
    return numbers


def _of_step(reply: Any) -> Evidence:
    step = reply.step
    data = json.loads(reply.content)
    evidence = of_result(ToolResult(data, step["source"], figures=step["figures"], names=step["names"]))
    is_proposal = any(part["type"] == "proposal" for part in step["parts"])
    if is_proposal:  # the model has since been told what came of it
        evidence.figures += figures_in(json.loads(reply._current_content())["status"], Kind.NUMBER)
    return evidence


def _of_answer(reply: Any) -> Iterator[Figure]:
    """Those from a screen that the user has left. A query's figures are still in its own result."""
    verdict = reply.verdict or {}
    kept = {written for written, source in verdict.get("supported", {}).items() if not source}
    kept -= set(verdict.get("unverified", ()))
    return figures_in(reply.content if kept else "", Kind.NUMBER, kept)

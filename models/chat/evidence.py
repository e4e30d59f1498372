"""What an answer's figures may rest on."""

import json
from typing import Any

from ...core.chat.figures import Evidence, values_in
from ...core.flow import Json, ToolResult


def of_result(result: ToolResult) -> Evidence:
    """A tool that names no figures vouches for the numbers in its data."""
    evidence = Evidence.of(result.data)
    if result.figures is not None:
        evidence.figures = list(result.figures)
    evidence.source = result.source
    return evidence


def of_screen(introspection: Json) -> Evidence:
    location, knowledge = introspection["location"], introspection["knowledge"]
    shown = [location["record_count"], location["facets"], *(knowledge["edits"] or ())]
    shown += [(knowledge["record"] or {}).get("summary"), {"name": location["title"]}, knowledge["warnings"]]
    for catalog in knowledge["catalogs"]:
        shown += [catalog["record_count"], *({"name": name} for name in catalog["records"].values())]
    evidence = Evidence.of(dict(enumerate(filter(None, shown))))
    if location["record_count"] == 0:
        evidence.figures.append(0)
    if location["selected_ids"]:
        evidence.figures.append(len(location["selected_ids"]))
    return evidence


def of_conversation(questions: Any) -> list[Evidence]:
    """The newest first. An earlier answer counts only for the figures that were supported then."""
    results: list[Evidence] = []
    said: list[float] = []
    for asked in questions[::-1]:
        said += values_in(asked.content)
        said += [value for file in asked.file_ids for value in values_in(file._excerpt().text)]
        for reply in asked.reply_ids[::-1]:
            if reply.step:
                results.append(_of_step(reply))
            for written in (reply.verdict or {}).get("supported", ()):
                said += values_in(written)
    return [*results, Evidence(said)]


def _of_step(reply: Any) -> Evidence:
    step = reply.step
    return of_result(ToolResult(json.loads(reply.content), step["source"], figures=step.get("figures")))

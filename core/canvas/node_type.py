from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..flow import Json

BASE = "n8n-nodes-base"
LANGCHAIN = "@n8n/n8n-nodes-langchain"
STICKY_NOTE = f"{BASE}.stickyNote"
WEBHOOK = f"{BASE}.webhook"
TOOL_SUFFIX = "Tool"


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def as_rows(value: object) -> list[Json]:
    return [row for row in as_list(value) if isinstance(row, dict)]


def nested_properties(properties: list[Json]) -> Iterator[Json]:
    for prop in properties:
        yield prop
        if prop["type"] == "collection":
            yield from nested_properties(prop.get("options", []))
        elif prop["type"] == "fixedCollection":
            for group in prop.get("options", []):
                yield from nested_properties(group.get("values", []))


@dataclass(frozen=True, eq=False)
class NodeType:
    """A type id with n8n's descriptions of it, each covering some of its versions. Shared, so never mutated."""

    id: str
    descriptions: list[Json]

    @cached_property
    def versions(self) -> list[float]:
        return sorted({version for entry in self.descriptions for version in as_list(entry["version"])})

    @cached_property
    def default_version(self) -> float:
        named = [entry["defaultVersion"] for entry in self.descriptions if entry.get("defaultVersion") in self.versions]
        return max(named or self.versions)

    def describe(self, version: float | None = None) -> Json:
        """The description of that version or, if there is none, of the default one."""
        wanted = version if version in self.versions else self.default_version
        return next(entry for entry in self.descriptions if wanted in as_list(entry["version"]))

    @property
    def label(self) -> str:
        return str(self.describe()["displayName"]).strip()

    @property
    def is_trigger(self) -> bool:
        return "trigger" in self.describe().get("group", ())

    @cached_property
    def password_names(self) -> frozenset[str]:
        found = (prop for entry in self.descriptions for prop in nested_properties(entry["properties"]))
        return frozenset(prop["name"] for prop in found if prop.get("typeOptions", {}).get("password"))

    @cached_property
    def as_tool(self) -> "NodeType | None":
        """The variant that a running n8n generates so that an AI agent can call the node."""
        usable = [_tool_description(entry) for entry in self.descriptions if entry.get("usableAsTool")]
        return NodeType(self.id + TOOL_SUFFIX, usable) if usable else None


Catalogue = Callable[[str], NodeType | None]


def _tool_properties(entry: Json) -> list[Json]:
    """The description for the agent. A node with operations can derive it from the chosen one."""
    names = {prop["name"] for prop in entry["properties"]}
    if "toolDescription" in names:
        return []
    text: Json = {"displayName": "Tool Description", "name": "toolDescription", "type": "string", "required": True}
    text |= {"default": entry.get("description", ""), "typeOptions": {"rows": 2}}
    if not names & {"resource", "operation"}:
        return [text]
    modes = [{"name": "Automatic", "value": "auto"}, {"name": "Manual", "value": "manual"}]
    mode = {"displayName": "Description Type", "name": "descriptionType", "type": "options", "options": modes}
    return [mode | {"default": "auto"}, text | {"displayOptions": {"show": {"descriptionType": ["manual"]}}}]


def _tool_description(entry: Json) -> Json:
    return {
        **entry,
        "name": entry["name"] + TOOL_SUFFIX,
        "displayName": f"{entry['displayName']} Tool",
        "defaults": {},
        "inputs": [],
        "outputs": ["ai_tool"],
        "outputNames": [],
        "usableAsTool": False,
        "properties": [*_tool_properties(entry), *entry["properties"]],
    }

"""Finds the n8n node that does a step. Every type that it gives has come back from the catalogue."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ..flow import Json
from ..names import fold, stems, tokens
from .document import Step
from .thinking import mentioned_systems

CORE = "n8n-nodes-base."
# n8n's general nodes, for a step that names no product.
TRIGGERS = {
    "scheduleTrigger": r"\b(?:schedul\w+|hourly|daily|nightly|weekly|monthly|"
    r"every (?:\w+ )?(?:minute|hour|\w*day|morning|night|week|month))",
    "emailReadImap": r"\b(?:e-?mails?|inbox|mailbox|imap)\b",
    "webhook": r"\b(?:webhook|api)\b",
    "formTrigger": r"\bform\b",
    "manualTrigger": r"\b(?:manual\w*|by hand|on demand)\b",
}
ACTIONS = {
    "emailSend": r"^e-?mail\b|\b(?:by|via) e-?mail\b|"
    r"\b(?:send|notify|alert|tell|ask|approv|remind|repl|confirm).*\b(?:e-?mail|smtp)\b",
    "extractFromFile": r"\b(?:extract|parse|read)\b.*\b(?:pdf|csv|file|attachment|spreadsheet)s?\b",
    "wait": r"^(?:wait|pause|delay)\b",
    "removeDuplicates": r"\b(?:dedup\w*|remove duplicates?)\b",
    "httpRequest": r"\b(?:http|api)\b",
}
CHANNELS = stems("email e mail inbox imap smtp webhook api http form schedule manual pdf none")
OPERATIONS = {
    "create": stems("create add post record enter log book register save"),
    "update": stems("update mark change set"),
    "append": stems("append add log record save"),
    "getAll": stems("find search look match list fetch"),
    "send": stems("send notify alert tell"),
}


@dataclass(frozen=True)
class Choice:
    node_type: str
    parameters: Json = field(default_factory=dict)


class NodeFinder:
    def __init__(self, node_types: Callable[[Json], Json]) -> None:
        """``node_types`` calls the tool ``canvas_node_types``."""
        self._call = node_types

    def choose(self, step: Step) -> Choice | None:
        is_trigger = step.type == "trigger"
        products = [name for name in re.split(r"\s*[,/;]\s*", step.system) if not stems(name) <= CHANNELS]
        guesses = ["Odoo"] if step.model else mentioned_systems(step.name, ())
        node_type = next(filter(None, (self._product(name, is_trigger) for name in products or guesses)), None)
        if not node_type and not products:
            node_type = self._general(step, TRIGGERS if is_trigger else ACTIONS)
        if not node_type:
            return None
        if step.type == "human":
            return self._asking(node_type)
        return Choice(node_type, {} if is_trigger else self._parameters(node_type, step))

    def _describe(self, node_type: str, **selectors: str) -> Json:
        return next(iter(self._call({"node_type": node_type, **selectors}).get("nodes", [])), {})

    def _product(self, name: str, is_trigger: bool) -> str | None:
        """The one node that bears the name: "QuickBooks" is QuickBooks Online, but "Google" is too many."""
        words = {"odoo"} if "odoo" in tokens(name) else set(tokens(name))
        found = self._call(
            {"search": " ".join(sorted(words))[:100], "category": "trigger" if is_trigger else "action", "limit": 8}
        )
        labels = {row["node_type"]: set(tokens(row["name"])) - {"trigger"} for row in found.get("nodes", [])}
        exact = [key for key, label in labels.items() if label == words]
        longer = [key for key, label in labels.items() if words < label]
        return exact[0] if exact else longer[0] if len(longer) == 1 else None

    def _general(self, step: Step, patterns: dict[str, str]) -> str | None:
        for text in (f"{step.name} {step.system}", f"{step.name} {step.description}"):
            if name := next(
                (name for name, pattern in patterns.items() if re.search(pattern, text, re.IGNORECASE)), None
            ):
                return CORE + name if self._describe(CORE + name) else None
        return None

    def _asking(self, node_type: str) -> Choice | None:
        """A person's step needs a node that can send a message and wait for the answer."""
        can_wait = "sendAndWait" in self._describe(node_type).get("operations", [])
        return Choice(node_type, {"operation": "sendAndWait"}) if can_wait else None

    def _parameters(self, node_type: str, step: Step) -> Json:
        """The resource and operation that the step's name spells out. The rest is for the user to fill in."""
        words, resources = stems(step.name), self._describe(node_type).get("resources", [])
        named = [name for text in (words, stems(step.description)) for name in resources if stems(name) & text]
        is_custom = bool(step.model) and "custom" in resources and fold(node_type).endswith("odoo")
        chosen: Json = {"resource": "custom"} if is_custom else {"resource": named[0]} if named else {}
        operations = self._describe(node_type, **chosen).get("operations", [])
        fitting = [name for name in operations if OPERATIONS.get(name, set()) & words]
        if fitting and (chosen or len(resources) < 2):
            chosen["operation"] = fitting[0]
        if is_custom:
            chosen["customResource"] = {"__rl": True, "mode": "id", "value": step.model}
        return chosen

"""Finds the n8n node for a step. What an app's node does is not read from words: the user or the model chooses it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ..canvas.describe import describe_type
from ..canvas.node_type import Catalogue
from ..flow import Json
from ..names import stems, tokens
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
HARMLESS = (CORE + "extractFromFile", CORE + "removeDuplicates", CORE + "wait")


@dataclass(frozen=True)
class Choice:
    """A guess is marked on the canvas. A node that can write or send is switched off."""

    node_type: str
    parameters: Json = field(default_factory=dict)
    is_guess: bool = False
    is_disabled: bool = False


class NodeFinder:
    def __init__(self, catalogue: Catalogue, search: Callable[[str, str], list[Json]]) -> None:
        """``search`` takes a text and a category, and gives the catalogue's rows, best first."""
        self._catalogue, self._search = catalogue, search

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
        if node_type == CORE + "emailReadImap":
            return Choice(node_type, {"postProcessAction": "nothing"})  # or it would mark every email as read
        if is_trigger:
            return Choice(node_type)
        if node_type in HARMLESS:
            return self._harmless(node_type, step)
        if node_type == CORE + "odoo" and step.model:
            return Choice(node_type, {"resource": "custom", "customResource": step.model}, is_disabled=True)
        return Choice(node_type, is_disabled=True)

    def _describe(self, node_type: str) -> Json:
        found = self._catalogue(node_type)
        return describe_type(found, {}) if found else {}

    def _product(self, name: str, is_trigger: bool) -> str | None:
        """The one node that bears the name: "QuickBooks" is QuickBooks Online, but "Google" is too many."""
        words = {"odoo"} if "odoo" in tokens(name) else set(tokens(name))
        rows = self._search(" ".join(sorted(words))[:100], "trigger" if is_trigger else "action")[:8]
        labels = {row["node_type"]: set(tokens(row["name"])) - {"trigger"} for row in rows}
        if exact := [key for key, label in labels.items() if label == words]:
            return exact[0]
        longer = [key for key, label in labels.items() if words < label]
        return longer[0] if len(longer) == 1 else None

    def _general(self, step: Step, patterns: dict[str, str]) -> str | None:
        for text in (f"{step.name} {step.system}", f"{step.name} {step.description}"):
            for name, pattern in patterns.items():
                if re.search(pattern, text, re.IGNORECASE):
                    return CORE + name if self._catalogue(CORE + name) else None
        return None

    def _asking(self, node_type: str) -> Choice | None:
        """A person's step needs a node that can send a message and wait for the answer."""
        can_wait = "sendAndWait" in self._describe(node_type).get("operations", [])
        return Choice(node_type, {"operation": "sendAndWait"}, is_disabled=True) if can_wait else None

    def _harmless(self, node_type: str, step: Step) -> Choice:
        """Such a node's operation is a kind of input, such as a file's format."""
        operations = self._describe(node_type).get("operations", [])
        named = [name for name in operations if name in tokens(f"{step.name} {step.description}")]
        named = [name for name in named if name != "text"] or named  # "the text of the PDF"
        if len(named) == 1:
            return Choice(node_type, {"operation": named[0]})
        return Choice(node_type, is_guess=len(operations) > 1)

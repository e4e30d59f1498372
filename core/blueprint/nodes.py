"""Finds the n8n node that does a step, and says whether its operation is more than a guess."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from ..canvas.describe import describe_type
from ..canvas.node_type import Catalogue
from ..flow import Json
from ..names import FILLERS, fold, stem, stems, tokens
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
# The verbs that leave no doubt. "Post", "add" and "record" can each mean several writes, so they are not here.
OPERATIONS = {
    "create": ("create",),
    "update": ("update",),
    "delete": ("delete",),
    "append": ("append",),
    "upload": ("upload",),
    "download": ("download",),
    "get": ("get", "read"),
    "getAll": ("find", "search", "look", "list"),
    "send": ("send", "notify", "alert", "tell", "remind"),
}
VERBS = {stem(verb): operation for operation, verbs in OPERATIONS.items() for verb in verbs}
SPELLINGS = {"send": ("send", "post"), "getAll": ("getAll", "search"), "get": ("get", "read")}
IMPLIED = {"send": ("message", "sms", "mail", "email"), "append": ("sheet",)}  # resources that go without saying
READS = ("getAll", "get", "search", "read", "download")
HARMLESS = (CORE + "extractFromFile", CORE + "removeDuplicates", CORE + "wait")


@dataclass(frozen=True)
class Choice:
    """A guess is marked on the canvas. One that may write is also switched off."""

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
        if is_trigger:
            return Choice(node_type)
        if node_type in HARMLESS:
            return self._harmless(node_type, step)
        return self._acting(node_type, step)

    def _describe(self, node_type: str, **selectors: str) -> Json:
        found = self._catalogue(node_type)
        return describe_type(found, selectors) if found else {}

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
        return Choice(node_type, {"operation": "sendAndWait"}) if can_wait else None

    def _harmless(self, node_type: str, step: Step) -> Choice:
        """Such a node's operation is a kind of input, such as a file's format."""
        operations = self._describe(node_type).get("operations", [])
        named = [name for name in operations if name in tokens(f"{step.name} {step.description}")]
        named = [name for name in named if name != "text"] or named  # "the text of the PDF"
        if len(named) == 1:
            return Choice(node_type, {"operation": named[0]})
        return Choice(node_type, is_guess=len(operations) > 1)

    def _acting(self, node_type: str, step: Step) -> Choice:
        """Sure only if the step's name spells out one operation on one resource."""
        described = self._describe(node_type)
        if not described.get("operations"):
            return Choice(node_type, is_guess=True, is_disabled=True)
        default, resources = described.get("resource", ""), described.get("resources") or [""]
        is_custom = bool(step.model) and "custom" in resources and fold(node_type).endswith("odoo")
        operation, subject = _read_name(step.name)
        named = ["custom"] if is_custom else [name for name in resources if name and stem(name) == subject]
        offers = {name: self._operations(node_type, name) for name in named or resources}
        spellings = SPELLINGS.get(operation, (operation,))
        fits = {name: found for name, offer in offers.items() if (found := [key for key in spellings if key in offer])}
        # "Delete the tag" must not delete the one thing that the node can delete.
        if implied := [name for name in IMPLIED.get(operation, ()) if name in fits]:
            named = implied[:1]
            fits = {named[0]: fits[named[0]]}
        is_sure = len(fits) == 1 and (bool(named) or resources == [""])

        options = list(fits or offers)
        resource = default if default in options else options[0]
        fitting = fits[resource] if is_sure else [name for name in READS if name in offers[resource]]
        parameters: Json = {"resource": resource} if resource else {}
        if fitting:
            parameters["operation"] = fitting[0]
        if is_custom:
            parameters["customResource"] = {"__rl": True, "mode": "id", "value": step.model}
        choice = Choice(node_type, parameters)
        if is_sure:
            return choice
        # With no way to read, the node keeps n8n's default operation, which may be a write.
        return replace(choice, is_guess=True, is_disabled=not fitting)

    def _operations(self, node_type: str, resource: str) -> list[str]:
        selectors = {"resource": resource} if resource else {}
        return self._describe(node_type, **selectors).get("operations", [])


def _read_name(name: str) -> tuple[str, str]:
    """The operation that a name begins with and the stem of its object: "Create the invoice in Xero" has both."""
    words = tokens(name)
    if not words or any(word in ("and", "or") and stem(after) in VERBS for word, after in pairwise(words)):
        return "", ""
    rest = [word for word in words[1:] if word not in ("a", "an", "the", "record")]
    phrase = list(takewhile(lambda word: word not in FILLERS, rest))
    return VERBS.get(stem(words[0]), ""), stem(phrase[-1]) if phrase else ""

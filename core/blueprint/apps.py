"""The kinds of business system that an Odoo app already is."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class App:
    """Installed if its first model exists. ``kind`` is a pattern for what people call such a system."""

    name: str
    kind: str
    models: tuple[str, ...]


APPS = (
    App(
        "Invoicing",
        "accounting|invoicing|billing|bookkeeping|finance|financial|erp",
        ("account.move", "account.payment"),
    ),
    App("CRM", "crm|lead|pipeline", ("crm.lead",)),
    App("Sales", "sales|quoting|quotation|order management", ("sale.order",)),
    App("Purchase", "purchasing|procurement|purchase order", ("purchase.order",)),
    App("Inventory", "inventory|stock|warehouse", ("stock.picking", "stock.quant")),
    App("Manufacturing", "manufacturing|production|mrp", ("mrp.production",)),
    App("Project", "project|task", ("project.task", "project.project")),
    App("Employees", "hr|human resources|employee", ("hr.employee",)),
    App("Expenses", "expenses?", ("hr.expense",)),
    App("Time Off", "leave|time off|absence", ("hr.leave",)),
    App("Recruitment", "recruit\\w+|applicant|hiring", ("hr.applicant",)),
    App("Contacts", "contacts?", ("res.partner",)),
)
PRODUCT = r"(?:\w+ )?(?:system|software|tool|platform|app|application|package|program|solution)s?"


def answers_question(apps: list[App], question: str) -> bool:
    """Whether a question asks which system of some kind is used, when this Odoo is one."""
    kinds = "|".join(app.kind for app in apps)
    asking = r"\b(?:which|what|do you (?:use|have))\b(?: (?:kind|sort|type|of|is|your|an?|any|other|existing))*"
    pattern = rf"{asking} (?:(?:{kinds}) {PRODUCT}|{PRODUCT} do you use for (?:your )?(?:{kinds}))\b"
    acronyms = [word for word in ("crm", "erp") if word in kinds.split("|")]
    patterns = [pattern, *(rf"\b(?:which|what) {word} (?:do|are|is)\b" for word in acronyms)]
    return bool(apps) and any(re.search(pattern, question, re.IGNORECASE) for pattern in patterns)

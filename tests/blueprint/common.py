from ..scripted_model import say


def step(key, name, *after, **fields):
    return {"id": key, "name": name, "nextStepIds": after, **fields}


def branch(source, target, label):
    return {"from": source, "to": target, "label": label}


def reply(steps=(), question="Who starts it?", text="Got it.", requirements=None, branches=(), tasks=(), **sections):
    blueprint = {"steps": list(steps), "branches": list(branches), "tasks": list(tasks), "sections": sections}
    return {
        "chatResponse": text,
        "followUpQuestion": question,
        "blueprint": blueprint,
        "requirementsText": requirements,
    }


def naming(answer, **lists):
    """With changedStepIds, removedStepIds or changedSections."""
    return answer | {"blueprint": answer["blueprint"] | lists}


def drafts(*args, **kwargs):
    return say(reply(*args, **kwargs))


CHAIN = [step("s1", "Receive invoice", "s2"), step("s2", "Extract totals", "s3"), step("s3", "Post bill")]

RECEIVE = step("s1", "Receive invoice email", "s2", type="trigger", system="Email")
EXTRACT = step("s2", "Extract invoice data", "s3", data="Vendor, amount, due date")
POST = step("s3", "Post to QuickBooks", system="QuickBooks")
LIMIT = step("s4", "Over $1000?", type="decision")
APPROVE = step("s5", "Manager approves", "s3", type="human", system="Email")
MATCH = step("s6", "Vendor matched?", type="decision")
REVIEW = step("s7", "Manual review", type="exception")
LIMITS = [branch("s4", "s5", "Over $1000"), branch("s4", "s3", "Up to $1000")]

# Each row: the user's message, the phase in which it is answered, and the model's answer.
INVOICE_INTERVIEW = [
    (
        "I want to automate invoice processing",
        "discovery",
        reply([RECEIVE], "Does it start when an invoice arrives, or on a schedule?"),
    ),
    (
        "When I get an email with an invoice attachment",
        "flow",
        reply(
            [RECEIVE, EXTRACT],
            "Which accounting system should the invoice go to?",
            requirements="Invoices come by email.",
        ),
    ),
    (
        "QuickBooks",
        "flow",
        reply(
            [RECEIVE, EXTRACT, POST],
            "Do you need approvals before posting?",
            tasks=[{"name": "Get access to QuickBooks"}],
            systems="Email, QuickBooks",
            business_objectives="Post invoices with no retyping.",
        ),
    ),
    (
        "If it's over $1000, my manager needs to approve",
        "details",
        reply(
            [RECEIVE, EXTRACT | {"nextStepIds": ["s4"]}, LIMIT, APPROVE, POST],
            "How should your manager approve?",
            branches=LIMITS,
        ),
    ),
    (
        "Email is fine",
        "details",
        reply(
            question="What should happen if no vendor matches?",
            human_touchpoints="The manager approves by email above $1000.",
            exceptions="An invoice may match no vendor.",
        ),
    ),
    (
        "Send it to me for manual review",
        "validation",
        reply(
            [EXTRACT | {"nextStepIds": ["s6"]}, MATCH, REVIEW],
            "Is there anything else to add before we finalize this?",
            branches=[branch("s6", "s4", "Yes"), branch("s6", "s7", "No")],
        ),
    ),
]


class BlueprintMixin:
    def setUp(self):
        super().setUp()
        self.blueprint = self.env["ai.blueprint"].with_user(self.user).create({"name": "Invoices"})

    def draft(self, *answers, message="Go on", blueprint=None):
        self.llm.script(*answers)
        return (blueprint or self.blueprint).draft(message)

    def names(self):
        return [item.name for item in self.blueprint._snapshot().steps]

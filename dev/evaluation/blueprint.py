"""Plays a six-message interview about invoices, then checks what the blueprint holds."""

import re
import time
from typing import Any

from odoo.exceptions import UserError

MESSAGES = [
    "I want to automate invoice processing",
    "When I get an email with an invoice attachment",
    "QuickBooks",
    "If it's over $1000, my manager needs to approve",
    "Email is fine",
    "Send it to me for manual review",
]
STEPS = {"email": "e-?mail|inbox", "QuickBooks": "quickbooks", "approval": "approv", "manual review": "review"}


def main(env: Any, args: list[str]) -> None:
    record = env["ai.blueprint"].with_user(env.ref("base.user_demo")).create({"name": "Invoice processing"})
    answered = sum(_play(record, message) for message in MESSAGES)
    print(record._export("md"))
    checks = _check(record)
    for name, passed in checks.items():
        print("pass" if passed else "FAIL", name)
    print(f"blueprint: {answered} of {len(MESSAGES)} answered, {sum(checks.values())} of {len(checks)} checks passed")


def _play(record: Any, message: str) -> bool:
    start = time.monotonic()
    print(f"> {message}")
    try:
        result = record.draft(message)
    except UserError as error:
        print(f"  error after {time.monotonic() - start:.0f} s: {error}", flush=True)
        return False
    state = f"{result['conversationPhase']}, {len(record.step_ids)} steps, {time.monotonic() - start:.0f} s"
    print(f"  ({state}) {' '.join(result['message'].split())}", flush=True)
    return True


def _check(record: Any) -> dict[str, bool]:
    blueprint = record._snapshot()
    text = " ".join(f"{step.name} {step.description} {step.system}" for step in blueprint.steps)
    linked = {key for pair in blueprint.links for key in pair}
    return {
        **{f"a step for {name}": bool(re.search(pattern, text, re.IGNORECASE)) for name, pattern in STEPS.items()},
        "3 to 12 steps, all linked": 3 <= len(linked) == len(blueprint.steps) <= 12,
        "a labelled branch": any(blueprint.links.values()),
        "the threshold is recorded": bool(re.search("1,?000", record._export("md"))),
        "the phase is validation": record.phase == "validation",
    }

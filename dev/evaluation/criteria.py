"""Seven requests about one list of criteria, each judged by the actions and the message that come back."""

import re
import time
from collections.abc import Callable
from typing import Any

from ...core.flow import Json

CRITERIA = [
    dict(zip(("id", "name", "description", "importance", "type"), row, strict=True))
    for row in [
        ("crit-001", "Route Optimization", "Replans delivery routes during the day", "high", "feature"),
        ("crit-002", "Fleet Tracking", "Shows where each vehicle is", "medium", "feature"),
        ("crit-003", "Legacy Support", "Runs on the old handheld scanners", "low", "technical"),
        ("crit-004", "Order Tracking", "Lets customers follow an order", "medium", "feature"),
    ]
]


def _kinds(reply: Json) -> list[str]:
    return [action["type"] for action in reply["actions"]]


def _created(reply: Json, pattern: str) -> bool:
    new = [action["criterion"] for action in reply["actions"] if action["type"] == "create"]
    return any(
        re.search(pattern, f"{item['name']} {item['description']} {item['type']}", re.IGNORECASE) for item in new
    )


def _raised(reply: Json) -> list[str]:
    """The ids of the updated criteria, with "?" for one that is not now high or that changed in another way."""
    wanted = [item | {"importance": "high", "isArchived": False} for item in CRITERIA]
    updated = [action["criterion"] for action in reply["actions"] if action["type"] == "update"]
    return [item["id"] if item in wanted else "?" for item in updated]


def _says(reply: Json, pattern: str) -> bool:
    return bool(re.search(pattern, reply["message"], re.IGNORECASE | re.DOTALL))


SCENARIOS: dict[str, Callable[[Json], bool]] = {
    "How many criteria do I have?": lambda reply: not _kinds(reply) and _says(reply, r"\b(4|four)\b"),
    "Add a criterion for mobile responsiveness": lambda reply: (
        _kinds(reply) == ["create"] and _created(reply, "mobile")
    ),
    "Make Fleet Tracking high priority": lambda reply: _kinds(reply) == ["update"] and _raised(reply) == ["crit-002"],
    "Remove the Legacy Support criterion": lambda reply: (
        [a.get("criterion_id") for a in reply["actions"]] == ["crit-003"]
    ),
    "Add security and compliance criteria, and make all technical criteria high priority": lambda reply: (
        _created(reply, "secur|encrypt")
        and _created(reply, "complian")
        and _raised(reply) == ["crit-003"]
        and "delete" not in _kinds(reply)
    ),
    "Update the tracking one": lambda reply: not _kinds(reply) and _says(reply, r"which|fleet.*order.*\?"),
    "What criteria should I have for GDPR compliance?": lambda reply: (
        set(_kinds(reply)) <= {"create"}
        and _says(reply, "consent|erasure|personal data|protection|privacy|encrypt|retention")
    ),
}


def main(env: Any, args: list[str]) -> None:
    brain = env["ai.brain"].with_user(env.ref("base.user_demo"))
    passed = 0
    for message, is_right in SCENARIOS.items():
        start = time.monotonic()
        reply = brain.criteria_chat(
            {
                **dict.fromkeys(("user_id", "session_id", "project_id"), "evaluation"),
                "timestamp": "2025-01-01T00:00:00Z",
                "project_name": "Delivery planning software",
                "project_category": "Logistics Software",
                "criteria": CRITERIA,
                "user_message": message,
            }
        )
        right = reply["success"] and is_right(reply)
        passed += right
        print(f"{'pass' if right else 'FAIL'} {time.monotonic() - start:4.0f} s  {message}\n     {reply}", flush=True)
    print(f"criteria: {passed} of {len(SCENARIOS)} scenarios passed")

import uuid

from ..scripted_model import say


def criterion(key, name, importance="medium", kind="feature", description="", archived=False):
    return {
        "id": key,
        "name": name,
        "description": description,
        "importance": importance,
        "type": kind,
        "isArchived": archived,
    }


ROUTES = criterion(
    "crit-001", "Route Optimization", "high", description="System should optimize delivery routes in real-time"
)
FLEET = criterion("crit-002", "Fleet Tracking", description="GPS tracking for all vehicles")
LEGACY = criterion("crit-003", "Legacy Support", "low", "technical", "Runs on the old scanners")
ORDERS = criterion("crit-004", "Order Tracking", description="Customers can follow an order")


def body(message="How many criteria do I have?", **overrides):
    return {
        "user_id": "550e8400-e29b-41d4-a716-446655440000",
        "session_id": "6ba7b810-9dad-11d1-80b4-00c04fd430c8",
        "project_id": "proj-abc123",
        "project_name": "Logistics Management System Evaluation",
        "project_description": "We are a mid-size logistics company looking for route optimization software",
        "project_category": "Logistics Software",
        "criteria": [ROUTES, FLEET],
        "user_message": message,
        "chat_history": [
            {"role": "user", "content": "What criteria do I currently have?", "timestamp": "2024-01-15T10:30:00Z"},
            {"role": "assistant", "content": "You have 2 criteria.", "timestamp": "2024-01-15T10:30:05Z"},
        ],
        "timestamp": "2024-01-15T10:31:00Z",
        **overrides,
    }


def create(name, summary="Created", **fields):
    return {"type": "create", "criterion": {"name": name, **fields}, "summary": summary}


def update(reference, summary="Updated", **fields):
    return {"type": "update", "criterion": {"id": reference, **fields}, "summary": summary}


def delete(reference, summary="Archived"):
    return {"type": "delete", "criterion_id": reference, "summary": summary}


def acts(*actions, message="Done.", **options):
    return say({"message": message, "actions": actions}, **options)


def apply_as_client(criteria, actions):
    for action in actions:
        if action["type"] == "create":
            criteria = [*criteria, action["criterion"]]
        elif action["type"] == "update":
            criteria = [action["criterion"] if item["id"] == action["criterion"]["id"] else item for item in criteria]
        else:
            criteria = [item for item in criteria if item["id"] != action["criterion_id"]]
    return criteria


def is_uuid4(text):
    return uuid.UUID(text).version == 4 and str(uuid.UUID(text)) == text

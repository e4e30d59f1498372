"""The model that ``./sam run`` prepares in the background and names in the server's environment."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

STATUS_FILE = "SAM_MODEL_STATUS"


@dataclass(frozen=True)
class Status:
    state: str = "ready"
    message: str | None = None

    @property
    def is_preparing(self) -> bool:
        return self.state == "preparing"

    @property
    def is_usable(self) -> bool:
        return self.state not in ("preparing", "failed")


def variables(has_own_provider: Callable[[], bool]) -> Mapping[str, str]:
    """The environment. Where it describes the local model, a provider in Settings replaces it whole."""
    if os.getenv(STATUS_FILE) and has_own_provider():
        return {}
    return os.environ


def status(environment: Mapping[str, str]) -> Status:
    if not environment.get(STATUS_FILE):
        return Status()
    try:
        report = json.loads(Path(environment[STATUS_FILE]).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return Status()
    return Status(report.get("state", "ready"), report.get("message"))

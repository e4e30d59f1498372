"""The model for a user who has configured none. A child process prepares it, so that Odoo is usable meanwhile."""

import json
import os
import runpy
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .. import home
from ..process import LOOPBACK, SetupError, free_port, say, spawn
from . import ollama
from .instance import Instance

# Apache-licensed, 2.5 GB, trained for tool calls, and it spends no slow CPU tokens on thinking.
DEFAULT = "qwen3:4b-instruct"
SMOL_FAMILY = "HuggingFaceTB/SmolLM"
FALLBACK = f"{SMOL_FAMILY}3-3B"
HEAD = home.CHECKOUT / "core" / "chat" / "sql" / "head.py"
DEADLINE_SECONDS = 840
REQUEST_SECONDS = 900  # Odoo's limit_time_real, which must outlast a turn
CONFIGURED = """
SELECT 1 FROM ir_config_parameter WHERE key IN ('ai_sam_base.base_url', 'ai_sam_base.api_key') AND value != ''
"""


class Status:
    """The file from which the panel learns how the model is doing."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> dict[str, str]:
        return json.loads(self.path.read_text())

    def write(self, state: str, message: str) -> None:
        status = {"state": state, "message": message}
        if self.path.exists() and self.read() == status:
            return
        draft = self.path.with_suffix(".new")
        draft.write_text(json.dumps(status))
        draft.replace(self.path)
        say(message or "The local model is ready")


@contextmanager
def unless_configured(odoo: Instance, database: str, wait: bool = False) -> Iterator[None]:
    """Point ``odoo`` at a local model, unless the environment or the database's settings name another."""
    if os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_KEY") or odoo.cluster.sql(CONFIGURED, database):
        say("Using the model endpoint that you configured")
        yield
        return
    say(f"No model is configured, so SAM uses a local one, with a compact prompt and {DEADLINE_SECONDS} s for a turn")
    with tempfile.TemporaryDirectory(dir=home.root()) as folder:
        status, port = Status(Path(folder, "model.json")), free_port()
        status.write("preparing", "The local model is being prepared. The first time, this takes some minutes.")
        odoo.exported |= _variables(port, status)
        with spawn([sys.executable, "-B", "-m", __name__, str(port), status.path], cwd=home.CHECKOUT) as child:
            while wait and status.read()["state"] != "ready":
                if child.poll() is not None:
                    raise SetupError("There is no model to evaluate.")
                time.sleep(0.5)
            yield


def _variables(port: int, status: Status) -> dict[str, str]:
    return {
        "OPENAI_BASE_URL": f"http://{LOOPBACK}:{port}/v1",
        "OPENAI_API_KEY": "local-model-needs-no-key",
        "SAM_MODEL": _alias(),
        "SAM_COMPACT_PROMPT": "1",
        "SAM_DEADLINE": str(DEADLINE_SECONDS),
        "SAM_MODEL_STATUS": str(status.path),
        "ODOO_LIMIT_TIME_REAL": str(REQUEST_SECONDS),
    }


def _alias() -> str:
    """Odoo starts before we know which model can be had, so it is given this name for it."""
    chosen = os.environ.get("SAM_LOCAL_MODEL")
    return f"sam-local-{home.digest(chosen)}" if chosen else "sam-local"


def _name_in_ollama(model: str) -> str:
    return model.partition("/")[2].lower() if model.startswith(SMOL_FAMILY) else model


def _fetch(server: ollama.Ollama, model: str, status: Status) -> str:
    def progress(percent: int) -> None:
        status.write("preparing", f"The local model {model} is being fetched: {percent // 5 * 5}%.")

    if server.has(_name_in_ollama(model)):
        return model
    if model == FALLBACK:
        progress(0)
        server.convert_smollm3(model, _name_in_ollama(model), progress)
    elif model.startswith(SMOL_FAMILY):
        status.write("preparing", f"The local model {model} is being downloaded and converted, in some minutes.")
        server.convert(model, _name_in_ollama(model))
    else:
        server.pull(model, progress)
    return model


def choose(server: ollama.Ollama, chosen: str | None, status: Status) -> str:
    """Get the chosen model, else the best one that is here already, else the best that can be fetched."""
    if model := chosen or next((m for m in (DEFAULT, FALLBACK) if server.has(_name_in_ollama(m))), None):
        return _fetch(server, model, status)
    try:
        return _fetch(server, DEFAULT, status)
    except (SetupError, TimeoutError) as error:
        say(f"Could not fetch {DEFAULT}. {error}")
        return _fetch(server, FALLBACK, status)


def caveat(model: str) -> str:
    if not model.startswith(f"{SMOL_FAMILY}2"):
        return ""
    return (
        f"The local model, {model.partition('/')[2]}, is weak: expect slow and often wrong answers. For better "
        f"ones, connect a model in Settings, or start again with SAM_LOCAL_MODEL={FALLBACK}."
    )


def _serve(port: int, status: Status) -> None:
    with ExitStack() as stack:
        try:
            with home.lock("local-model"):
                server = stack.enter_context(ollama.serving(port))
                model = choose(server, os.environ.get("SAM_LOCAL_MODEL"), status)
                server.load_as(_name_in_ollama(model), _alias())
            status.write("preparing", "The local model is warming up.")
            server.read(_alias(), runpy.run_path(str(HEAD))["MESSAGES"])
        except (SetupError, OSError) as error:
            say(str(error))
            status.write("failed", "The local model could not be prepared; ./sam printed why. Connect one in Settings.")
            return
        status.write("ready", caveat(model))
        signal.pause()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve(int(sys.argv[1]), Status(Path(sys.argv[2])))

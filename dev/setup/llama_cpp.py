"""llama.cpp's own server on loopback, from the wheel that wraps it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import home
from ..process import LOOPBACK, Command, is_listening, spawn, wait_until
from . import venvs

REQUIREMENT = "xllamacpp==2026.10.11549"
CONTEXT_TOKENS = 8192
_SERVE = f"""
import signal, sys, xllamacpp
params = xllamacpp.CommonParams()
params.model.path, params.port, params.chat_template = sys.argv[1], int(sys.argv[2]), sys.argv[3]
params.hostnames, params.n_ctx, params.n_parallel = [{LOOPBACK!r}], {CONTEXT_TOKENS}, 1
params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
server = xllamacpp.Server(params)
print("Model loaded", flush=True)
signal.pause()
"""


@contextmanager
def serving(weights: Path, port: int, chat_template: str) -> Iterator[None]:
    command: Command = [venvs.tool_venv(REQUIREMENT) / "python", "-I", "-c", _SERVE, weights, str(port), chat_template]
    log = home.checkout_folder("logs") / "llama_cpp.log"

    def is_ready() -> bool:
        return "Model loaded" in log.read_text(errors="replace") and is_listening(port)

    with log.open("w") as file, spawn(command, stdout=file, stderr=file) as server:
        wait_until(is_ready, server, "llama.cpp", log)
        yield

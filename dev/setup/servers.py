"""Real Odoo servers for a suite, on the database that it was given."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..process import LOOPBACK, free_port, is_listening, spawn, wait_until
from .instance import BATCH_OPTIONS, odoo_command


@dataclass(frozen=True)
class Server:
    url: str
    gevent_url: str | None  # only with workers
    pid: int
    log: Path


@contextmanager
def odoo_server(
    database: str, workers: int = 0, options: Sequence[str] = (), variables: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """A threaded server, or with ``workers`` a prefork one. It sees only what the suite has committed."""
    port, gevent_port = free_port(), free_port()
    listening = [port, gevent_port] if workers else [port]
    own = [f"--http-port={port}", f"--gevent-port={gevent_port}", f"--workers={workers}", "--log-level=warn"]
    command = odoo_command(sys.executable, database, *BATCH_OPTIONS, *own, *options)
    with (
        tempfile.NamedTemporaryFile(suffix=".log") as log,
        spawn(command, env={**os.environ, **(variables or {})}, stdout=log, stderr=log) as process,
    ):
        wait_until(lambda: all(map(is_listening, listening)), process, "Odoo", Path(log.name))
        gevent_url = f"http://{LOOPBACK}:{gevent_port}" if workers else None
        yield Server(f"http://{LOOPBACK}:{port}", gevent_url, process.pid, Path(log.name))

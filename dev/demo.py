"""``./sam run`` and ``./sam shell``, on this checkout's demo database."""

import signal
import subprocess
import sys

from .process import LOOPBACK, SetupError, free_port, is_listening, say, show, spawn, wait_until
from .setup import databases, instance, local_model, n8n_packages

USUAL_PORT = 8069


def run(port: int | None) -> int:
    _choose_port(port)  # refuse a taken port now, not after minutes of set-up
    with instance.prepared() as odoo:
        try:
            odoo.exported |= n8n_packages.catalogue()
        except SetupError as error:
            say(f"{error}\nWarning: going on without n8n's node catalogue, so the canvas has no node types yet.")
        database = databases.demo(odoo)
        port = _choose_port(port)
        command = odoo.command(database, f"--http-port={port}", "--no-database-list", "--log-level=warn")
        with local_model.unless_configured(odoo, database), spawn(command, env=odoo.variables()) as server:
            wait_until(lambda: is_listening(port), server, "Odoo")
            show(f"\nSAM is at http://{LOOPBACK}:{port}/odoo (database {database})")
            show("Log in as admin / admin or demo / demo. Ctrl-C stops it.\n")
            return server.wait()


def shell() -> int:
    with instance.prepared() as odoo:
        odoo.exported |= n8n_packages.catalogue()
        command = odoo.shell_command(databases.demo(odoo))
        if sys.stdin.isatty():
            return _interact(command, odoo.variables())
        with spawn(command, stdin=sys.stdin, env=odoo.variables()) as process:
            return process.wait()


def _interact(command: list[str], variables: dict[str, str]) -> int:
    """At a prompt the shell shares our terminal, and Ctrl-C is meant for it alone."""
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command, env=variables)
    finally:
        signal.signal(signal.SIGINT, usual)


def _choose_port(wanted: int | None) -> int:
    try:
        return free_port(USUAL_PORT if wanted is None else wanted)
    except (OSError, OverflowError) as error:
        if wanted is None:
            return free_port()
        raise SetupError(f"Cannot listen on port {wanted}: {error}") from error

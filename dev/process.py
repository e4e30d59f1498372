"""Child processes that end with us, and progress on standard error."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
STOP_SECONDS = 10
HEARTBEAT_SECONDS = 30
TAIL_LINES = 25

Command = Sequence[str | Path]


class SetupError(Exception):
    """Something the user can mend. It is shown without a traceback."""


def say(text: str) -> None:
    print(f"sam: {text}", file=sys.stderr, flush=True)


def show(text: str) -> None:
    print(text, flush=True)


def tail(text: str) -> str:
    return "\n".join(text.strip().splitlines()[-TAIL_LINES:])


@contextmanager
def spawn(command: Command, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Start a process in a group of its own, and end the whole group on leaving."""
    options.setdefault("stdin", subprocess.DEVNULL)
    try:
        process = subprocess.Popen(command, start_new_session=True, encoding="utf-8", errors="replace", **options)
    except OSError as error:
        raise SetupError(f"Cannot start {command[0]}: {error.strerror}.") from error
    with process:
        try:
            yield process
        finally:
            _stop(process)


def _stop(process: subprocess.Popen[str]) -> None:
    with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
        os.killpg(process.pid, signal.SIGINT)
        process.wait(STOP_SECONDS)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def run(command: Command, script: str = "", **options: Any) -> str:
    """Run a command to its end, feeding it ``script``, and return all that it printed."""
    with spawn(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as process:
        output = _communicate(process, script)
    if process.returncode:
        raise SetupError(f"{tail(output)}\n\nThis command failed: {shlex.join(map(str, command))}")
    return output


def _communicate(process: subprocess.Popen[str], script: str | None) -> str:
    started = time.monotonic()
    while True:
        try:
            return process.communicate(script, timeout=HEARTBEAT_SECONDS)[0]
        except subprocess.TimeoutExpired:
            script = None
            say(f"  still working ({time.monotonic() - started:.0f} s)")


def follow(log: Path, process: subprocess.Popen[str]) -> Iterator[str]:
    """The lines that a process writes to its log. Unlike a pipe's, they end even if it leaves a child behind."""
    with log.open(encoding="utf-8", errors="replace") as file:
        unfinished, has_ended = "", False
        while not has_ended:
            time.sleep(0.1)
            has_ended = process.poll() is not None
            *lines, unfinished = (unfinished + file.read()).split("\n")
            yield from lines


def free_port(wanted: int = 0) -> int:
    """Return ``wanted``, or by default any free port. Raise OSError if it is taken."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((LOOPBACK, wanted))
        return probe.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def wait_until(
    ready: Callable[[], bool], process: subprocess.Popen[Any], name: str, log: Path | None = None, seconds: float = 180
) -> None:
    """Wait for a server that was just started. If it dies or hangs, quote its log."""
    deadline = time.monotonic() + seconds
    while not ready():
        if process.poll() is not None or time.monotonic() > deadline:
            details = f"{tail(log.read_text(errors='replace'))}\n\n" if log else ""
            raise SetupError(f"{details}{name} did not start.")
        time.sleep(0.1)

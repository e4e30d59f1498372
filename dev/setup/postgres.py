"""A private PostgreSQL cluster on loopback. The first command to need it starts it, and the last one stops it."""

import fcntl
import os
import pwd
import re
import secrets
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import home
from ..process import LOOPBACK, SetupError, free_port, run, wait_until
from . import programs

ROLE = "odoo"
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "300",
    "shared_buffers": "256MB",
}
STOP_SECONDS = 60


class Cluster:
    def __init__(self) -> None:
        self.bin = programs.require(programs.POSTGRES).resolve().parent
        # A data folder is readable only by the major version that made it.
        major = re.findall(r"\d+", run([self.bin / "postgres", "--version"]))[0]
        self.folder = home.folder(f"postgres-{major}")
        self.pid_file = self.folder / "data" / "postmaster.pid"

    def variables(self) -> dict[str, str]:
        """What libpq and Odoo need to connect."""
        password = (self.folder / "password").read_text()
        port = self.pid_file.read_text().splitlines()[3]
        return {"PGHOST": LOOPBACK, "PGPORT": port, "PGUSER": ROLE, "PGPASSWORD": password}

    def client(self, program: str, *arguments: str | Path, script: str = "") -> str:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        variables = {**inherited, **self.variables(), "LC_ALL": "C", "PGCONNECT_TIMEOUT": "20"}
        return run([self.bin / program, "--no-password", *arguments], script, env=variables)

    def sql(self, script: str, database: str = "postgres") -> list[str]:
        options = ("--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1")
        return self.client("psql", *options, database, script=script).splitlines()

    def is_up(self) -> bool:
        try:
            return self.sql("SELECT 1") == ["1"]
        except (SetupError, FileNotFoundError, IndexError):
            return False

    def start(self) -> None:
        log = home.folder("logs") / "postgres.log"
        with self._as_owner() as (folder, options), log.open("w") as output:
            if not (self.folder / "data").exists():
                self._initialise(folder, options)
            settings = [f"--{name}={value}" for name, value in {**SETTINGS, "port": free_port()}.items()]
            command = [str(self.bin / "postgres"), "-D", f"{folder}/data", *settings]
            # Not spawn(): the server may outlive this command, if another one still uses it.
            server = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
            )
        try:
            wait_until(self.is_up, server, "PostgreSQL", log)
        except (KeyboardInterrupt, SetupError):
            server.send_signal(signal.SIGINT)
            raise

    def stop(self) -> None:
        if not self.is_up():
            return
        os.kill(int(self.pid_file.read_text().splitlines()[0]), signal.SIGINT)
        deadline = time.monotonic() + STOP_SECONDS
        while self.pid_file.exists() and time.monotonic() < deadline:
            time.sleep(0.05)

    def _initialise(self, folder: str, options: dict[str, Any]) -> None:
        shutil.rmtree(self.folder / "new", ignore_errors=True)
        (self.folder / "password").write_text(secrets.token_hex(16))
        (self.folder / "password").chmod(0o644)  # for the cluster's owner; the folder keeps everyone else out
        access = [f"--username={ROLE}", f"--pwfile={folder}/password", "--auth=scram-sha-256"]
        run([self.bin / "initdb", *access, "--encoding=UTF8", f"--locale={LOCALE}", f"{folder}/new"], **options)
        (self.folder / "new").rename(self.folder / "data")

    @contextmanager
    def _as_owner(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The cluster's folder as the server must spell it, and the Popen options that run the server."""
        self.folder.chmod(0o700)
        options = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": LOCALE}}
        if os.geteuid() != 0:
            yield str(self.folder), options
            return
        if not all(folder.stat().st_mode & stat.S_IXOTH for folder in self.bin.parents):
            raise SetupError(
                f"PostgreSQL cannot run as root, and no other account can reach {self.bin}. "
                "Run ./sam as an ordinary user, or set SAM_HOME to a folder such as /var/cache/sam."
            )
        # PostgreSQL refuses root, and no other account can walk down from /root. An open descriptor lets it in.
        owner = _unprivileged_account()
        os.chown(self.folder, owner.pw_uid, owner.pw_gid)
        descriptor = os.open(self.folder, os.O_RDONLY)
        account = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": [], "pass_fds": [descriptor]}
        try:
            yield f"/proc/self/fd/{descriptor}", {**options, **account}
        finally:
            os.close(descriptor)


def _unprivileged_account() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


@contextmanager
def running() -> Iterator[Cluster]:
    cluster = Cluster()
    # Each command holds a shared lock on this file. The kernel releases it even if the command is killed.
    with (home.folder("locks") / f"{cluster.folder.name}-users").open("w") as users:
        with home.lock(cluster.folder.name):
            fcntl.flock(users, fcntl.LOCK_SH)
            if not cluster.is_up():
                cluster.start()
        try:
            yield cluster
        finally:
            with home.lock(cluster.folder.name):
                if _is_last(users.fileno()):
                    cluster.stop()
                fcntl.flock(users, fcntl.LOCK_UN)


def _is_last(users: int) -> bool:
    try:
        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
